/* Lays out the octaves, and feeds positions to the kernels. */
#include "noise/noise.h"

#include "base/hash.h"
#include "base/scalar.h"
#include "noise/kernels.h"

enum {
    STRIP_WIDTH = 128, /* the terms of this many columns stay in the first-level cache */
    STRIP_SLACK = 32,  /* a last strip takes up to this many more, so that none is tiny */
    STRIP_HEIGHT = 1024
};

/* Where keeping a cell's gradients from row to row was measured to pay. */
enum { SLOW_ROWS_IN_CELL = 4, SHEET_LEAST_SLOW_OCTAVES = 3, SHEET_LEAST_ROWS = 8 };

static const double SMALLEST_CELL_M = 1e-3; /* keeps the farthest position under 2^51 cells */
static const double MOST_CELLS_IN_PERIOD = 0x1p27;
static const double SIMPLEX_ROW_HEIGHT = 0.8660254037844386;

/* The largest magnitude of one octave, with every gradient chosen for the worst, found by search over
 * a cell and rounded up. Dividing by it makes [-1, 1] a tight bound. */
static const double PEAK[] = {
    [FFL_BASIS_PERLIN] = 0.6609,    [FFL_BASIS_SIMPLEX] = 0.06199,    [FFL_BASIS_VALUE] = 1.0001,
    [FFL_BASIS_CELL_F1] = 1.0001,   [FFL_BASIS_CELL_EDGE] = 1.0001,   [FFL_BASIS_CELL_VALUE] = 1.0001,
    [FFL_BASIS_PERLIN_3D] = 1.0365, [FFL_BASIS_SIMPLEX_3D] = 0.01301,
};

/* A lattice repeats only after a whole number of cells, and a simplex lattice only after two rows or,
 * in 3D, three cells. Each octave's frequency moves to the nearest that fits. */
static ffl_status fit_period(ffl_octave *octave, const ffl_noise_settings *settings, ffl_error *error)
{
    for (int axis = 0; axis < FFL_AXES; axis++) {
        double step = settings->basis == FFL_BASIS_SIMPLEX_3D                      ? 3
                      : settings->basis == FFL_BASIS_SIMPLEX && axis == FFL_AXIS_Z ? 2
                                                                                   : 1;
        double cells =
            step * ffl_maxd(1, floor(settings->period * octave->frequency[axis] / step + 0.5));
        if (cells > MOST_CELLS_IN_PERIOD)
            return FFL_FAIL(error, FFL_ERROR_LIMIT, "period",
                            "period spans %.3g cells of the finest octave; the limit is 2^27", cells);
        octave->period[axis] = (int32_t)cells * (settings->basis == FFL_BASIS_SIMPLEX_3D ? 6 : 1);
        octave->frequency[axis] = cells / settings->period;
    }
    return FFL_OK;
}

static void place_octave(ffl_octave *octave, uint64_t seed, uint32_t doublings)
{
    octave->doublings = doublings;
    octave->fraction_bits = 31 - doublings;
    octave->fraction_mask = (1u << octave->fraction_bits) - 1;
    octave->fraction_unit = 1 / (float)(1u << octave->fraction_bits);
    for (int axis = 0; axis < FFL_AXES; axis++) {
        uint64_t dice = ffl_hash(seed, (uint64_t)axis);
        for (int i = 0; i < FFL_KEY_STEPS; i++)
            octave->key[axis][i] =
                (uint32_t)dice + (uint32_t)(FFL_FIRST_KEY_STEP + i) * ffl_key_stride(axis);
        /* From 1/16 to 5/16 of a cell: with the split's half, never a whole one. */
        octave->offset[axis] = ((1u << 27) + (uint32_t)(dice >> 35)) >> doublings;
    }
}

ffl_status ffl_noise_init(ffl_noise *noise, const ffl_noise_settings *settings, ffl_error *error)
{
    *noise = (ffl_noise){.basis = settings->basis,
                         .folded = settings->sum != FFL_SUM_FBM,
                         .octave_count = settings->octaves,
                         .period = settings->period};
    double total = 0, amplitude = 1, frequency = 1 / settings->scale;
    for (int i = 0; i < settings->octaves; i++, amplitude *= settings->persistence)
        total += amplitude;

    bool doubles = settings->lacunarity == 2 && settings->period == 0;
    amplitude = 1 / (total * PEAK[settings->basis]);
    for (int i = 0; i < settings->octaves; i++) {
        ffl_octave *octave = &noise->octaves[i];
        if (frequency * SMALLEST_CELL_M > 1)
            return FFL_FAIL(error, FFL_ERROR_LIMIT, i ? "octaves" : "scale",
                            "octave %d has cells under 1 mm; use a larger scale or fewer octaves",
                            i + 1);
        for (int axis = 0; axis < FFL_AXES; axis++)
            octave->frequency[axis] = frequency;
        if (settings->basis == FFL_BASIS_SIMPLEX)
            octave->frequency[FFL_AXIS_Z] /= SIMPLEX_ROW_HEIGHT;
        if (settings->period > 0)
            FFL_TRY(fit_period(octave, settings, error));
        place_octave(octave, ffl_hash(settings->seed, (uint64_t)i), doubles ? (uint32_t)i : 0);
        /* Subnormal floats are slow, and zero on some hosts. */
        octave->amplitude = amplitude < 1e-9 ? 0 : (float)amplitude;
        amplitude *= settings->persistence;
        frequency *= settings->lacunarity;
    }

    /* Magnitudes sum to m in [0, 1]: billow is 2m - 1 and ridged is 1 - 2m. */
    double sign = settings->sum == FFL_SUM_RIDGED ? -1 : 1;
    noise->gain = (float)(noise->folded ? 2 * sign * settings->factor : settings->factor);
    noise->bias =
        (float)(noise->folded ? settings->offset - sign * settings->factor : settings->offset);
    return FFL_OK;
}

static double wrapped(const ffl_noise *noise, double position)
{
    if (noise->period == 0)
        return position;
    return ffl_clampd(position - noise->period * floor(position / noise->period), 0, noise->period);
}

static void lay_out(const ffl_noise *noise, int64_t first, double spacing, int count, double *positions)
{
    int padded = (int)ffl_pad_lanes((size_t)count);
    for (int i = 0; i < padded; i++)
        positions[i] = ((double)first + i) * spacing;
    for (int i = 0; i < padded && noise->period > 0; i++)
        positions[i] = wrapped(noise, positions[i]);
}

ffl_status ffl_noise_grid(ffl_job *job, const ffl_noise *noise, const ffl_window *window, float *out,
                          size_t stride)
{
    const ffl_noise_grid_kernels *kernels = FFL_PICK_KERNELS(ffl_noise_grid, job->context);
    double x[STRIP_WIDTH + STRIP_SLACK], z[STRIP_HEIGHT];
    /* Simplex noise has twice as many terms as Perlin. */
    int width = noise->basis == FFL_BASIS_SIMPLEX ? STRIP_WIDTH / 2 : STRIP_WIDTH;
    ffl_noise_strip strip = {.x = x, .z = z, .stride = stride};
    for (int row = 0; row < window->height; row += strip.height) {
        strip.height = ffl_mini(window->height - row, STRIP_HEIGHT);
        lay_out(noise, window->row + row, window->spacing_z, strip.height, z);
        for (int column = 0; column < window->width; column += strip.width) {
            int left = window->width - column;
            strip.width = left > width + STRIP_SLACK ? width : left;
            strip.out = out + (size_t)row * stride + column;
            lay_out(noise, window->column + column, window->spacing_x, strip.width, x);
            ffl_mark mark = ffl_scratch_mark(job);
            FFL_TRY(kernels->strip(job, noise, &strip));
            ffl_scratch_rewind(job, mark);
        }
    }
    return FFL_OK;
}

static double apart(const double *x, const double *z, size_t i, size_t j)
{
    return fabs(x[i] - x[j]) + fabs(z[i] - z[j]);
}

/* Whether the points are worth taking as a sheet. A row ends where the next point is back beside the
 * first. Both kernels give the same bits for any points, so a wrong guess only costs time. */
static bool find_sheet(const ffl_noise *noise, const double *x, const double *z, size_t count,
                       ffl_noise_sheet *sheet)
{
    if (noise->basis != FFL_BASIS_PERLIN || noise->octave_count < 2 || !noise->octaves[1].doublings)
        return false;
    size_t width = 2, widest = count / SHEET_LEAST_ROWS;
    while (width <= widest && apart(x, z, width, 0) >= apart(x, z, width, width - 1) / 2)
        width++;
    if (width < FFL_MAX_LANES || width > widest)
        return false;
    *sheet = (ffl_noise_sheet){x, z, width, count / width, 0};
    size_t middle = sheet->height / 2 * width + width / 2;
    double step = (apart(x, z, width, 0) + apart(x, z, middle, middle - width)) / 2;
    double cells_in_step = step * noise->octaves[0].frequency[FFL_AXIS_X];
    for (; sheet->slow_octaves < noise->octave_count && cells_in_step * SLOW_ROWS_IN_CELL < 1;
         cells_in_step *= 2)
        sheet->slow_octaves++;
    return sheet->slow_octaves >= ffl_mini(noise->octave_count, SHEET_LEAST_SLOW_OCTAVES);
}

ffl_status ffl_noise_points(ffl_job *job, const ffl_noise *noise, const double *x, const double *y,
                            const double *z, size_t count, float *out)
{
    ffl_noise_sheet sheet;
    if (find_sheet(noise, x, z, count, &sheet)) {
        FFL_PICK_KERNELS(ffl_noise_sheet, job->context)->sheet(noise, &sheet, out);
        /* What is left is less than a row, and starts on a whole vector to stay within the padding. */
        size_t done = sheet.width * sheet.height / FFL_MAX_LANES * FFL_MAX_LANES;
        x += done, z += done, out += done, count -= done;
    }

    const bool is_solid = noise->basis >= FFL_BASIS_PERLIN_3D;
    const ffl_noise_point_kernels *kernels = is_solid ? FFL_PICK_KERNELS(ffl_noise_solid, job->context)
                                                      : FFL_PICK_KERNELS(ffl_noise_point, job->context);
    const double *at[FFL_AXES] = {x, z, y};
    size_t padded = ffl_pad_lanes(count);
    ffl_mark mark = ffl_scratch_mark(job);
    for (int axis = 0; noise->period > 0 && axis < (is_solid ? 3 : 2); axis++) {
        double *moved = FFL_SCRATCH(job, double, padded);
        if (!moved)
            return FFL_FAIL_MEMORY(job->error);
        for (size_t i = 0; i < padded; i++)
            moved[i] = wrapped(noise, at[axis][i]);
        at[axis] = moved;
    }
    kernels->points(noise, at, count, out);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
