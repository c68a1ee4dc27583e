/* The places where a prop may stand: one in each cell of a grid, whatever the ground is like. */
#ifndef FFL_WORLD_SURFACE_SPOTS_H
#define FFL_WORLD_SURFACE_SPOTS_H

#include "base/hash.h"
#include "world/surface/rules.h"

typedef struct ffl_spot {
    double x, z;
    float luck;   /* 0 to 1: a tree grows here if the chance of one is greater */
    float vigour; /* 0 to 1: how large */
    uint64_t dice;
} ffl_spot;

/* A spot keeps off its cell's east and south edges, so no two are closer than a quarter of a cell. Odd
 * rows lie half a cell further east, which hides the grid. */
static inline ffl_spot ffl_spot_in(const ffl_scatter_rules *rules, int64_t column, int64_t row)
{
    const double play = 0.75 / 65536;
    uint64_t dice = ffl_hash_cell(rules->seed, column, row);
    return (ffl_spot){
        ((double)column + ((double)(int32_t)(dice & 0xFFFF) * play + (row & 1 ? 0.5 : 0))) *
            rules->cell,
        ((double)row + (double)(int32_t)(dice >> 16 & 0xFFFF) * play) * rules->cell,
        (float)(int32_t)(dice >> 32 & 0xFFFF) * 0x1p-16f, (float)(int32_t)(dice >> 48) * 0x1p-16f,
        dice};
}

#endif
