/* 2D noise at scattered positions: every octave from scratch. */
#include "noise/basis_2d.h"
#include "noise/kernels.h"

/* An octave of one vector is a long chain of operations that wait for each other. So several vectors
 * take each step together, as many as the registers hold. */
enum { GROUP = FFL_LANES == 16 ? 4 : FFL_LANES > 1 ? 2 : 1 };

#define EACH_IN_GROUP(group)                                                                           \
    FFL_UNROLL                                                                                         \
    for (int i = 0; i < (group); i++)

typedef struct running_sum {
    split from_x, from_z;
    vf sum, levels;
} running_sum;

FFL_INLINE void add_octave(const ffl_noise *noise, variant v, bool periodic, const ffl_octave *octave,
                           int group, running_sum *sums)
{
    column columns[GROUP];
    place across[GROUP], down[GROUP];
    vf terms[GROUP][MAX_ROWS][MAX_TERMS], weights[GROUP][MAX_WEIGHTS];
    EACH_IN_GROUP (group) {
        across[i] = place_of(&sums[i].from_x, octave, FFL_AXIS_X);
        down[i] = place_of(&sums[i].from_z, octave, FFL_AXIS_Z);
    }
    EACH_IN_GROUP (group)
        make_column(&columns[i], v.basis, octave, across[i], periodic);
    EACH_IN_GROUP (group)
        make_weights(weights[i], v.basis, down[i].t);
    FFL_UNROLL
    for (int r = 0; r < row_count(v.basis); r++) {
        EACH_IN_GROUP (group)
            make_terms(terms[i][r], v.basis, &columns[i], octave->amplitude,
                       line_key(octave, FFL_AXIS_Z, down[i].cell, first_line(v.basis) + r, periodic),
                       down[i].cell + (uint32_t)r);
    }
    EACH_IN_GROUP (group) {
        join_rows(v.basis, terms[i][0], terms[i][1]);
        const vf *const rows[MAX_ROWS] = {terms[i][0], terms[i][1], terms[i][2]};
        sums[i].sum += blend(v, rows, weights[i], octave->amplitude, fold_mask(noise));
        if (v.levels_apart)
            sums[i].levels += terms[i][0][LEVEL];
    }
}

FFL_INLINE void sum_2d(const ffl_noise *noise, variant v, bool periodic, int group, const double *x,
                       const double *z, float *out)
{
    running_sum sums[GROUP];
    EACH_IN_GROUP (group)
        sums[i] = FFL_LITERAL(running_sum){.sum = vf_all(0)};
    for (int o = 0; o < noise->octave_count; o++) {
        EACH_IN_GROUP (group) {
            advance(&sums[i].from_x, &noise->octaves[o], FFL_AXIS_X, x + i * FFL_LANES);
            advance(&sums[i].from_z, &noise->octaves[o], FFL_AXIS_Z, z + i * FFL_LANES);
        }
        add_octave(noise, v, periodic, &noise->octaves[o], group, sums);
    }
    EACH_IN_GROUP (group) {
        vf sum = v.levels_apart ? sums[i].sum + sums[i].levels : sums[i].sum;
        vf_store(out + i * FFL_LANES, sum * noise->gain + noise->bias);
    }
}

FFL_INLINE void points_2d(const ffl_noise *noise, variant v, const double *x, const double *z,
                          size_t count, float *out)
{
    /* Perlin noise is what gets warped most, so it has a loop that knows of no period. */
    bool periodic = noise->period > 0;
    size_t i = 0;
    for (; v.basis == FFL_BASIS_PERLIN && !periodic && i + GROUP * FFL_LANES <= count;
         i += GROUP * FFL_LANES)
        sum_2d(noise, v, false, GROUP, x + i, z + i, out + i);
    for (; i < count; i += FFL_LANES)
        sum_2d(noise, v, periodic, 1, x + i, z + i, out + i);
}

static void points(const ffl_noise *noise, const double *const at[FFL_AXES], size_t count, float *out)
{
    WITH_VARIANT(noise, points_2d(noise, v, at[FFL_AXIS_X], at[FFL_AXIS_Z], count, out))
}

const ffl_noise_point_kernels FFL_KERNELS(ffl_noise_point) = {points};
