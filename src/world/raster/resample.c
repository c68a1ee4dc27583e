/* Separable resampling. A value is always summed down each column and then across, so that a grid and
 * a point agree to the bit. */
#include "base/scalar.h"
#include "world/raster/plane.h"

#include <string.h>

enum {
    MAX_TAPS = 4 * FFL_MAX_STRETCH,
    PHASES = 1 << 16,    /* positions snap to this share of a cell, so i * s / s falls on cell i */
    ROWS = 8,            /* of a grid, that are summed across side by side */
    POINT_BATCH = 256,   /* points whose taps are held at once */
    READ_PER_POINT = 256 /* cells; points that lie closer together than this share one read */
};

typedef struct taps {
    int64_t first;
    int count;
    float weights[MAX_TAPS];
} taps;

static double weight_at(ffl_kernel kernel, double d)
{
    if (kernel == FFL_TENT)
        return 1 - d;
    if (kernel == FFL_CATMULL_ROM)
        return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((-0.5 * d + 2.5) * d - 4) * d + 2;
    return d < 1 ? (3 * d - 6) * d * d + 4 : (2 - d) * (2 - d) * (2 - d);
}

/* A kernel that is stretched, or cut off by an edge, no longer centres on its position, and would
 * ripple a plain slope. This tilts the weights until it does, and makes them sum to 1. */
static void balance(const double *weights, double first_offset, taps *result)
{
    double sum = 0, moment = 0, mass = 0, mass_moment = 0, mass_square = 0;
    for (int k = 0; k < result->count; k++) {
        double offset = first_offset + k, size = fabs(weights[k]);
        sum += weights[k];
        moment += weights[k] * offset;
        mass += size;
        mass_moment += size * offset;
        mass_square += size * offset * offset;
    }
    double centre = mass_moment / mass, spread = mass_square - mass_moment * centre, scale = 1 / sum;
    double tilt = spread > 1e-9 * mass ? moment / spread : 0;
    for (int k = 0; k < result->count; k++)
        result->weights[k] =
            (float)((weights[k] - fabs(weights[k]) * (first_offset + k - centre) * tilt) * scale);
}

static void find_taps(const ffl_plane *plane, const ffl_filter *filter, int axis, double position,
                      taps *result)
{
    const struct ffl_filter_axis *along = &filter->axes[axis];
    double place = position / along->cell - along->first;
    place = plane->size[axis] ? ffl_clampd(place, 0, along->last) : ffl_clampd(place, -0x1p60, 0x1p60);
    int64_t whole = ffl_floor(place);
    int phase = (int)((place - (double)whole) * PHASES + 0.5);
    whole += phase / PHASES;
    double part = (double)(phase % PHASES) / PHASES;
    if (part == 0 && along->stretch == 1 && filter->kernel != FFL_B_SPLINE) {
        result->first = whole;
        result->count = 1;
        result->weights[0] = 1;
        return;
    }
    double reach = along->stretch * (filter->kernel == FFL_TENT ? 1 : 2), narrow = 1 / along->stretch;
    int64_t first = whole + ffl_floor(part - reach) + 1, last = whole - ffl_floor(-part - reach) - 1;
    if (plane->size[axis]) {
        first = ffl_maxl(first, 0);
        last = ffl_minl(last, plane->size[axis] - 1);
    }
    result->first = first;
    result->count = (int)(last - first + 1);
    double weights[MAX_TAPS], first_offset = (double)(first - whole) - part;
    for (int k = 0; k < result->count; k++)
        weights[k] = weight_at(filter->kernel, fabs(first_offset + k) * narrow);
    balance(weights, first_offset, result);
}

static void find_span(const taps *all, size_t count, int64_t *first, int64_t *length)
{
    int64_t end = all[0].first;
    *first = end;
    for (size_t i = 0; i < count; i++) {
        *first = ffl_minl(*first, all[i].first);
        end = ffl_maxl(end, all[i].first + all[i].count);
    }
    *length = end - *first;
}

static void sum_down(const float *values, int stride, const taps *down, int width, float *restrict sums)
{
    memset(sums, 0, (size_t)width * sizeof *sums);
    for (int k = 0; k < down->count; k++, values += stride)
        for (int i = 0; i < width; i++)
            sums[i] += down->weights[k] * values[i];
}

static float sum_across(const float *sums, const taps *across)
{
    float total = 0;
    for (int k = 0; k < across->count; k++)
        total += across->weights[k] * sums[k];
    return total;
}

/* As sum_across, for ROWS rows whose sums are interleaved. */
static void sum_rows_across(const float *sums, const taps *across, float *out, size_t stride)
{
    float totals[ROWS] = {0};
    for (int k = 0; k < across->count; k++, sums += ROWS)
        for (int row = 0; row < ROWS; row++)
            totals[row] += across->weights[k] * sums[row];
    for (int row = 0; row < ROWS; row++)
        out[(size_t)row * stride] = totals[row];
}

/* Whether the samples are cells in a row, but for any beyond the plane's ends, which repeat those. Then
 * `lead` is the number before its start. */
static bool is_copy(const taps *all, int count, int *lead)
{
    const int64_t first = all[0].first, last = all[count - 1].first;
    for (*lead = 0; *lead + 1 < count && all[*lead + 1].first == first;)
        ++*lead;
    for (int i = 0; i < count; i++)
        if (all[i].count != 1 || all[i].first != ffl_minl(first + ffl_maxi(i - *lead, 0), last))
            return false;
    return true;
}

static void copy_row(const float *cells, int cell_count, int lead, int count, float *out)
{
    for (int i = 0; i < lead; i++)
        out[i] = cells[0];
    memcpy(out + lead, cells, (size_t)cell_count * sizeof *out);
    for (int i = lead + cell_count; i < count; i++)
        out[i] = cells[cell_count - 1];
}

static ffl_status resample_grid(ffl_job *job, const ffl_plane *plane, const ffl_filter *filter,
                                const ffl_window *window, float *out)
{
    taps *across = FFL_SCRATCH(job, taps, window->width + window->height);
    if (!across)
        return FFL_FAIL_MEMORY(job->error);
    taps *down = across + window->width;
    for (int i = 0; i < window->width; i++)
        find_taps(plane, filter, 0, (double)(window->column + i) * window->spacing_x, &across[i]);
    for (int j = 0; j < window->height; j++)
        find_taps(plane, filter, 1, (double)(window->row + j) * window->spacing_z, &down[j]);
    int64_t x, z, width, height;
    find_span(across, (size_t)window->width, &x, &width);
    find_span(down, (size_t)window->height, &z, &height);
    ffl_rect rect = {x, z, (int)width, (int)height};
    int lead_across, lead_down;
    const bool copies =
        is_copy(across, window->width, &lead_across) && is_copy(down, window->height, &lead_down);
    if (copies && width == window->width && height == window->height)
        return ffl_plane_read(job, plane, rect, out);

    float *values = FFL_SCRATCH(job, float, width *height), *sums = FFL_SCRATCH(job, float, width),
          *columns = FFL_SCRATCH(job, float, width *ROWS);
    if (!values || !sums || !columns)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_plane_read(job, plane, rect, values));
    int j = 0;
    for (; copies && j < window->height; j++, out += window->width)
        copy_row(values + (down[j].first - z) * width, rect.width, lead_across, window->width, out);
    for (; j + ROWS <= window->height; j += ROWS, out += (size_t)window->width * ROWS) {
        for (int row = 0; row < ROWS; row++) {
            sum_down(values + (down[j + row].first - z) * width, rect.width, &down[j + row], rect.width,
                     sums);
            for (int i = 0; i < rect.width; i++)
                columns[i * ROWS + row] = sums[i];
        }
        for (int i = 0; i < window->width; i++)
            sum_rows_across(columns + (across[i].first - x) * ROWS, &across[i], out + i,
                            (size_t)window->width);
    }
    for (; j < window->height; j++) {
        sum_down(values + (down[j].first - z) * width, rect.width, &down[j], rect.width, sums);
        for (int i = 0; i < window->width; i++)
            *out++ = sum_across(sums + (across[i].first - x), &across[i]);
    }
    return FFL_OK;
}

static ffl_status resample_points(ffl_job *job, const ffl_plane *plane, const taps *across,
                                  const taps *down, size_t count, float *out)
{
    int64_t x, z, width, height;
    find_span(across, count, &x, &width);
    find_span(down, count, &z, &height);
    if (count > 1 && (double)width * (double)height > (double)count * READ_PER_POINT) {
        size_t half = count / 2;
        FFL_TRY(resample_points(job, plane, across, down, half, out));
        return resample_points(job, plane, across + half, down + half, count - half, out + half);
    }
    ffl_mark mark = ffl_scratch_mark(job);
    float *values = FFL_SCRATCH(job, float, width *height), sums[MAX_TAPS];
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_plane_read(job, plane, (ffl_rect){x, z, (int)width, (int)height}, values));
    for (size_t i = 0; i < count; i++) {
        sum_down(values + (down[i].first - z) * width + (across[i].first - x), (int)width, &down[i],
                 across[i].count, sums);
        out[i] = sum_across(sums, &across[i]);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

static ffl_status resample_scatter(ffl_job *job, const ffl_plane *plane, const ffl_filter *filter,
                                   const ffl_domain *domain, float *out)
{
    taps *across = FFL_SCRATCH(job, taps, 2 * POINT_BATCH);
    if (!across)
        return FFL_FAIL_MEMORY(job->error);
    taps *down = across + POINT_BATCH;
    size_t count = ffl_domain_count(domain);
    for (size_t done = 0; done < count; done += POINT_BATCH) {
        size_t batch = count - done < POINT_BATCH ? count - done : POINT_BATCH;
        for (size_t i = 0; i < batch; i++) {
            find_taps(plane, filter, 0, domain->x[done + i], &across[i]);
            find_taps(plane, filter, 1, domain->z[done + i], &down[i]);
        }
        FFL_TRY(resample_points(job, plane, across, down, batch, out + done));
    }
    return FFL_OK;
}

ffl_status ffl_plane_resample(ffl_job *job, const ffl_plane *plane, const ffl_filter *filter,
                              const ffl_domain *domain, float *out)
{
    FFL_TRY(domain->x ? resample_scatter(job, plane, filter, domain, out)
                      : resample_grid(job, plane, filter, &domain->window, out));
    float low = (float)plane->op->low, high = (float)plane->op->high;
    size_t count = ffl_domain_count(domain);
    for (size_t i = 0; i < count; i++)
        out[i] = ffl_clampf(out[i], low, high) + 0.0f; /* a copied -0 becomes the 0 that a sum gives */
    return FFL_OK;
}
