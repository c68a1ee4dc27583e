/* One octave of Perlin or simplex noise in 3D (Perlin 2001 and 2002). For kernel files. */
#ifndef FFL_NOISE_BASIS_3D_H
#define FFL_NOISE_BASIS_3D_H

#include "noise/lattice.h"

/* An offset times one of the twelve gradients that point to the edges of a cube. */
FFL_INLINE vf edge_gradient(vu keys, vf a, vf b, vf c)
{
    vu hash = full_hash(keys);
    /* Which third of its range the low half lies in picks the axis that is left out. */
    vi low = (vi)(hash & 0xFFFFu);
    vf first = vf_select(vi_less(vi_all(0xFFFF / 3), low), a, b);
    vf second = vf_select(vi_less(vi_all(0xFFFF / 3 * 2), low), b, c);
    return vf_from_bits(vf_bits(first) ^ (hash & 0x80000000u)) +
           vf_from_bits(vf_bits(second) ^ (hash << 1 & 0x80000000u));
}

FFL_INLINE vf perlin_3d(const ffl_octave *octave, const place at[FFL_AXES], bool periodic)
{
    vu keys[FFL_AXES][2];
    vf corners[8];
    FFL_UNROLL
    for (int i = 0; i < 2 * FFL_AXES; i++)
        keys[i / 2][i % 2] = line_key(octave, i / 2, at[i / 2].cell, i % 2, periodic);
    FFL_UNROLL
    for (int i = 0; i < 8; i++)
        corners[i] = edge_gradient(keys[0][i & 1] ^ keys[1][i >> 1 & 1] ^ keys[2][i >> 2],
                                   at[0].t - (float)(i & 1), at[1].t - (float)(i >> 1 & 1),
                                   at[2].t - (float)(i >> 2));
    FFL_UNROLL
    for (int axis = 0; axis < FFL_AXES; axis++) {
        vf weight = fade(at[axis].t);
        FFL_UNROLL
        for (int i = 0; i < 4 >> axis; i++)
            corners[i] = vf_lerp(corners[2 * i], corners[2 * i + 1], weight);
    }
    return corners[0];
}

FFL_INLINE vu if_stepped(int corner, vm taken, vu step)
{
    return corner == 0 ? vu_all(0) : corner == 3 ? step : vu_where(taken, step);
}

/* `at` is in the skewed lattice. A corner is hashed by its unskewed position, in sixths of a cell,
 * because that is where a period applies. */
FFL_INLINE vf simplex_3d(const ffl_octave *octave, const place at[FFL_AXES], bool periodic)
{
    vm ab = vf_less(at[0].t, at[1].t), ac = vf_less(at[0].t, at[2].t), bc = vf_less(at[1].t, at[2].t);
    /* The simplex's corners step along the axes in order of their fractions, largest first. The first
     * corner has taken no step and the last all three; these are the steps of the two between. */
    const vm stepped[2][FFL_AXES] = {{vm_not(ab | ac), ab & vm_not(bc), ac & bc},
                                     {vm_not(ab & ac), ab | vm_not(bc), ac | bc}};
    vu cells = at[0].cell + at[1].cell + at[2].cell;
    vf fractions = at[0].t + at[1].t + at[2].t, sum = vf_all(0);
    FFL_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        vf offset[FFL_AXES], falloff = vf_all(0.5f), unskew = (fractions - (float)corner) * (1.0f / 6);
        vu keys = vu_all(0);
        FFL_UNROLL
        for (int axis = 0; axis < FFL_AXES; axis++) {
            const vm taken = stepped[corner == 2][axis];
            const vu first = at[axis].cell * 6u - cells;
            const vf whole = vf_from_bits(if_stepped(corner, taken, vf_bits(vf_all(1))));
            offset[axis] = at[axis].t - whole - unskew;
            falloff -= offset[axis] * offset[axis];
            keys ^= !periodic ? line_key(octave, axis, first, -corner, false) +
                                    if_stepped(corner, taken, vu_all(6 * ffl_key_stride(axis)))
                              : line_key(octave, axis, first + if_stepped(corner, taken, vu_all(6)),
                                         -corner, true);
        }
        falloff = vf_max(falloff, vf_all(0));
        falloff *= falloff;
        sum += falloff * falloff * edge_gradient(keys, offset[0], offset[1], offset[2]);
    }
    return sum;
}

#endif
