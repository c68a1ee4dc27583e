/* Noise on a strip of a grid. Each octave keeps its terms for every column, and remakes them only when
 * the row of samples enters another lattice cell. All octaves are then summed in registers. */
#include "base/bits.h"
#include "noise/basis_2d.h"
#include "noise/kernels.h"

enum {
    GROUP = 4,        /* vectors summed side by side, to share each row weight and hide latency */
    WIDE_GROUP = 8,   /* for the one blend that is short enough to leave the registers */
    PREFETCH_ROWS = 4 /* rows of the output are far apart, which defeats the processor's own guess */
};

typedef struct octave_state {
    vf *rows[MAX_ROWS]; /* the terms of each lattice row in use, north first, vector after vector */
    column *columns;
    vf *levels;     /* LEVEL summed over this octave and those before it */
    uint32_t *cell; /* of each row of samples */
    float *weights; /* MAX_WEIGHTS runs, each with one for every row of samples */
} octave_state;

typedef struct strip_state {
    octave_state octaves[FFL_MAX_OCTAVES];
    uint32_t *entered; /* for each row of samples, a bit for each octave that is in a new cell */
    int vectors, padded_height;
} strip_state;

static bool allocate(ffl_job *job, const ffl_noise *noise, strip_state *s)
{
    s->entered = FFL_SCRATCH(job, uint32_t, s->padded_height);
    bool all = s->entered;
    for (int o = 0; o < noise->octave_count; o++) {
        octave_state *state = &s->octaves[o];
        for (int r = 0; r < row_count(noise->basis); r++) {
            state->rows[r] = FFL_SCRATCH(job, vf, s->vectors * term_count(noise->basis));
            all = all && state->rows[r];
        }
        state->columns = FFL_SCRATCH(job, column, s->vectors);
        state->levels = FFL_SCRATCH(job, vf, s->vectors);
        state->cell = FFL_SCRATCH(job, uint32_t, s->padded_height);
        state->weights = FFL_SCRATCH(job, float, MAX_WEIGHTS * s->padded_height);
        all = all && state->columns && state->levels && state->cell && state->weights;
    }
    return all;
}

static void prepare_columns(const ffl_noise *noise, const double *x, strip_state *s)
{
    for (int i = 0; i < s->vectors; i++) {
        split from = {0};
        for (int o = 0; o < noise->octave_count; o++) {
            const ffl_octave *octave = &noise->octaves[o];
            make_column(&s->octaves[o].columns[i], noise->basis, octave,
                        locate(&from, octave, FFL_AXIS_X, x + i * FFL_LANES), noise->period > 0);
        }
    }
}

static void prepare_rows(const ffl_noise *noise, const double *z, strip_state *s)
{
    for (int row = 0; row < s->padded_height; row += FFL_LANES) {
        split from = {0};
        for (int o = 0; o < noise->octave_count; o++) {
            place at = locate(&from, &noise->octaves[o], FFL_AXIS_Z, z + row);
            vf weights[MAX_WEIGHTS];
            make_weights(weights, noise->basis, at.t);
            vu_store(s->octaves[o].cell + row, at.cell);
            for (int w = 0; w < MAX_WEIGHTS; w++)
                vf_store(s->octaves[o].weights + w * s->padded_height + row, weights[w]);
        }
    }
    for (int row = 1; row < s->padded_height; row += FFL_LANES) {
        vu entered = vu_all(0);
        for (int o = 0; o < noise->octave_count; o++) {
            const uint32_t *cell = s->octaves[o].cell + row;
            entered |= vu_select(vi_equal((vi)vu_load(cell), (vi)vu_load(cell - 1)), vu_all(0),
                                 vu_all(1u << o));
        }
        vu_store(s->entered + row, entered);
    }
    s->entered[0] = (1u << noise->octave_count) - 1;
}

/* Drops the northmost lattice row, and makes the one `step` lines from `cell` as the southmost. */
FFL_INLINE void push_row(ffl_basis basis, const ffl_octave *octave, octave_state *state, int vectors,
                         uint32_t cell, int step, bool join)
{
    int last = row_count(basis) - 1, terms = term_count(basis);
    vf *made = state->rows[0];
    for (int r = 0; r < last; r++)
        state->rows[r] = state->rows[r + 1];
    state->rows[last] = made;
    vf *north = state->rows[0];
    const column *columns = state->columns;
    const float amplitude = octave->amplitude;
    vu key = line_key(octave, FFL_AXIS_Z, vu_all(cell), step, octave->period[FFL_AXIS_Z] > 0);
    for (int i = 0; i < vectors; i++) {
        make_terms(made + i * terms, basis, &columns[i], amplitude, key, vu_all(cell + (uint32_t)step));
        if (join)
            join_rows(basis, north + i * terms, made + i * terms);
    }
}

FFL_INLINE void enter_cells(const ffl_noise *noise, variant v, strip_state *s, int row)
{
    int first = first_line(v.basis), last = first + row_count(v.basis) - 1, vectors = s->vectors;
    for (uint32_t left = s->entered[row]; left; left &= left - 1) {
        int o = ffl_lowest_bit(left);
        octave_state *state = &s->octaves[o];
        uint32_t cell = state->cell[row];
        /* In the very next cell, all lattice rows but one are already made. */
        if (row == 0 || cell != state->cell[row - 1] + 1)
            for (int step = first; step < last; step++)
                push_row(v.basis, &noise->octaves[o], state, vectors, cell, step, false);
        push_row(v.basis, &noise->octaves[o], state, vectors, cell, last, true);
    }
    for (int o = ffl_lowest_bit(s->entered[row]); v.levels_apart && o < noise->octave_count; o++) {
        const vf *north = s->octaves[o].rows[0], *before = o ? s->octaves[o - 1].levels : NULL;
        vf *levels = s->octaves[o].levels;
        for (int i = 0; i < vectors; i++)
            levels[i] = (before ? before[i] : vf_all(0)) + north[i * term_count(v.basis) + LEVEL];
    }
}

/* Writes `group` vectors of one row, from vector `first`; `room` is the columns left from there. */
FFL_INLINE void sum_group(const ffl_noise *noise, variant v, const strip_state *s, int row, int first,
                          int group, float *out, int room)
{
    vf sums[WIDE_GROUP];
    FFL_UNROLL
    for (int i = 0; i < group; i++)
        sums[i] = vf_all(0);
    for (int o = 0; o < noise->octave_count; o++) {
        const octave_state *state = &s->octaves[o];
        vf weights[MAX_WEIGHTS];
        FFL_UNROLL
        for (int w = 0; w < MAX_WEIGHTS; w++)
            weights[w] = vf_all(state->weights[w * s->padded_height + row]);
        FFL_UNROLL
        for (int i = 0; i < group; i++) {
            size_t at = ((size_t)first + i) * term_count(v.basis);
            const vf *const rows[MAX_ROWS] = {state->rows[0] + at, state->rows[1] + at,
                                              state->rows[row_count(v.basis) - 1] + at};
            sums[i] += blend(v, rows, weights, noise->octaves[o].amplitude, fold_mask(noise));
        }
    }
    const vf *levels = s->octaves[noise->octave_count - 1].levels + first;
    const vf gain = vf_all(noise->gain), bias = vf_all(noise->bias);
    FFL_UNROLL
    for (int i = 0; i < group; i++) {
        vf sum = v.levels_apart ? sums[i] + levels[i] : sums[i];
        vf_store_some(out + i * FFL_LANES, sum * gain + bias, group == 1 ? room : FFL_LANES);
    }
}

FFL_INLINE void sum_rows(const ffl_noise *noise, variant v, strip_state *s,
                         const ffl_noise_strip *strip)
{
    const int width = strip->width, floats_in_line = 16;
    for (int row = 0; row < strip->height; row++) {
        float *out = strip->out + (size_t)row * strip->stride;
        for (int i = 0; i < width && row + PREFETCH_ROWS < strip->height; i += floats_in_line)
            FFL_PREFETCH_WRITE(out + PREFETCH_ROWS * strip->stride + i);
        if (s->entered[row])
            enter_cells(noise, v, s, row);
        int i = 0;
        for (; v.levels_apart && FFL_LANES > 1 && (i + WIDE_GROUP) * FFL_LANES <= width;
             i += WIDE_GROUP)
            sum_group(noise, v, s, row, i, WIDE_GROUP, out + i * FFL_LANES, 0);
        for (; (i + GROUP) * FFL_LANES <= width; i += GROUP)
            sum_group(noise, v, s, row, i, GROUP, out + i * FFL_LANES, 0);
        for (; i < s->vectors; i++)
            sum_group(noise, v, s, row, i, 1, out + i * FFL_LANES, width - i * FFL_LANES);
    }
}

static ffl_status fill_strip(ffl_job *job, const ffl_noise *noise, const ffl_noise_strip *strip)
{
    strip_state s = {.vectors = (strip->width + FFL_LANES - 1) / FFL_LANES,
                     .padded_height = (int)ffl_pad_lanes((size_t)strip->height)};
    if (!allocate(job, noise, &s))
        return FFL_FAIL_MEMORY(job->error);
    prepare_columns(noise, strip->x, &s);
    prepare_rows(noise, strip->z, &s);
    WITH_VARIANT(noise, sum_rows(noise, v, &s, strip))
    return FFL_OK;
}

const ffl_noise_grid_kernels FFL_KERNELS(ffl_noise_grid) = {fill_strip};
