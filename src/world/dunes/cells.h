/* Lattices and their dice, for the kernels of dunes. */
#ifndef FFL_WORLD_DUNES_CELLS_H
#define FFL_WORLD_DUNES_CELLS_H

#include "base/wide.h"

typedef struct spot {
    const double *x, *z;
    uint32_t salt;
} spot;

/* A cell of a lattice, and the place in it from 0 to 1. */
typedef struct cell {
    vu column, row;
    vf u, v;
} cell;

FFL_INLINE cell cell_at(spot at, float length, float breadth)
{
    cell c;
    vu u, v;
    vu_split(at.x, 1.0 / length, &c.column, &u);
    vu_split(at.z, 1.0 / breadth, &c.row, &v);
    c.u = vf_from_int((vi)(u >> 8)) * 0x1p-23f;
    c.v = vf_from_int((vi)(v >> 8)) * 0x1p-23f;
    return c;
}

FFL_INLINE vu stir(vu h)
{
    h = (h ^ h >> 16) * 0x2C1B3C6Du;
    h = (h ^ h >> 15) * 0x297A2D39u;
    return h ^ h >> 16;
}

FFL_INLINE vu roll(vu column, vu row, uint32_t salt)
{
    return stir((column * 0x9E3779B1u) ^ (row * 0x6C8E9CF5u + salt));
}

/* One of the four bytes of a roll, from -1 to 1. */
FFL_INLINE vf die(vu dice, int byte)
{
    return vf_from_int((vi)(dice >> 8 * byte & 255u)) * (2.0f / 255) - 1.0f;
}

FFL_INLINE vf positive(vf v)
{
    return vf_max(v, vf_all(0));
}

FFL_INLINE bool any_of(vf weight)
{
    return vm_any(vf_less(vf_all(0), weight));
}

FFL_INLINE vf length_of(vf x, vf z)
{
    return vf_sqrt(x * x + z * z + 1e-12f);
}

#endif
