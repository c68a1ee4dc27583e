/* Noise at scattered positions: every octave from scratch, a vector of points at a time. */
#include "noise/basis_2d.h"
#include "noise/basis_3d.h"
#include "noise/kernels.h"

FFL_INLINE vf sum_2d(const ffl_noise *noise, variant v, bool periodic, const double *x, const double *z)
{
    split split_x = {0}, split_z = {0};
    vf sum = vf_all(0), levels = vf_all(0);
    for (int o = 0; o < noise->octave_count; o++) {
        const ffl_octave *octave = &noise->octaves[o];
        column c;
        make_column(&c, v.basis, octave, locate(&split_x, octave, FFL_AXIS_X, x), periodic);
        place row = locate(&split_z, octave, FFL_AXIS_Z, z);
        vf terms[MAX_ROWS][MAX_TERMS], weights[MAX_WEIGHTS];
        FFL_UNROLL
        for (int r = 0; r < row_count(v.basis); r++)
            make_terms(terms[r], v.basis, &c, octave->amplitude,
                       line_key(octave, FFL_AXIS_Z, row.cell, first_line(v.basis) + r, periodic),
                       row.cell + (uint32_t)r);
        join_rows(v.basis, terms[0], terms[1]);
        make_weights(weights, v.basis, row.t);
        const vf *const rows[MAX_ROWS] = {terms[0], terms[1], terms[2]};
        sum += blend(v, rows, weights, octave->amplitude, fold_mask(noise));
        if (v.levels_apart)
            levels += terms[0][LEVEL];
    }
    return v.levels_apart ? sum + levels : sum;
}

FFL_INLINE void points_2d(const ffl_noise *noise, variant v, const double *x, const double *z,
                          size_t count, float *out)
{
    /* Plain Perlin sums are what gets warped most, so they have a loop that knows of no period. */
    bool periodic = noise->period > 0;
    for (size_t i = 0; i < count; i += FFL_LANES) {
        vf sum = v.levels_apart && !periodic ? sum_2d(noise, v, false, x + i, z + i)
                                             : sum_2d(noise, v, periodic, x + i, z + i);
        vf_store(out + i, sum * noise->gain + noise->bias);
    }
}

static void points_3d(const ffl_noise *noise, const double *const at[FFL_AXES], size_t count,
                      float *out)
{
    for (size_t i = 0; i < count; i += FFL_LANES) {
        split splits[FFL_AXES] = {0};
        vf sum = vf_all(0);
        for (int o = 0; o < noise->octave_count; o++) {
            const ffl_octave *octave = &noise->octaves[o];
            place places[FFL_AXES];
            FFL_UNROLL
            for (int axis = 0; axis < FFL_AXES; axis++)
                places[axis] = locate(&splits[axis], octave, axis, at[axis] + i);
            vf value = noise->basis == FFL_BASIS_PERLIN_3D
                           ? perlin_3d(octave, places, noise->period > 0)
                           : simplex_3d(octave, places, noise->period > 0);
            sum += vf_from_bits(vf_bits(value * octave->amplitude) & fold_mask(noise));
        }
        vf_store(out + i, sum * noise->gain + noise->bias);
    }
}

static void points(const ffl_noise *noise, const double *const at[FFL_AXES], size_t count, float *out)
{
    if (noise->basis >= FFL_BASIS_PERLIN_3D) {
        points_3d(noise, at, count, out);
        return;
    }
    WITH_VARIANT(noise, points_2d(noise, v, at[FFL_AXIS_X], at[FFL_AXIS_Z], count, out))
}

const ffl_noise_point_kernels FFL_KERNELS(ffl_noise_point) = {points};
