/* The finest zoom of Cesium's terrain, meshed on the world's own samples so that the error holds
 * against them. The lattice is meshed in square patches, which agree on the sides that they share. Each
 * tile is cut from those. */
#ifndef FFL_IO_EXPORT_QUILT_H
#define FFL_IO_EXPORT_QUILT_H

#include "io/export/globe/pyramid.h"

enum { IO_TOP_CODE = 32767 }; /* the steps that the format has across a tile */

typedef struct io_spot {
    int64_t u, v;         /* steps east and north */
    float height;         /* above the ellipsoid */
    float rise_u, rise_v; /* metres for each step */
} io_spot;

/* Triangles, counter-clockwise from above. The owner frees both arrays. */
typedef struct io_tin {
    io_spot *spots;
    uint32_t *indices;
    size_t spot_count, index_count;
} io_tin;

/* For one sample, along `stride`. A neighbour on the other side of the ground's edge is left out. */
static inline double io_rise(const float *heights, const uint8_t *outside, int32_t at, int32_t stride)
{
    int32_t before = outside[at - stride] == outside[at] ? stride : 0,
            after = outside[at + stride] == outside[at] ? stride : 0;
    double difference = (double)heights[at + after] - heights[at - before];
    return before && after ? difference / 2 : difference;
}

/* ---- quilt.c */

/* False where the lattice is too coarse, or bends too much against degrees, as it does near a pole. */
bool ffl_io_can_quilt(const io_export *job);

/* Holds the patches that a thread may need again. */
typedef struct io_quilt io_quilt;

/* For the next block. Makes one if `quilt` is NULL, and returns NULL without memory. */
io_quilt *ffl_io_quilt_resume(io_quilt *quilt, io_tile *block);
void ffl_io_quilt_close(void *quilt);

/* The steps count from the tile's south-west corner. */
ffl_status ffl_io_quilt_tile(io_quilt *quilt, int32_t column, int32_t row, io_tin *tile);

/* ---- trim.c */

enum { IO_RIM_CODES = 4 * (IO_TOP_CODE + 1) };

/* Adds the part of `patch` that lies in the tile whose south-west corner is at `west` and `south`.
 * Neighbours get the same spots on the side that they share. `rim` is scratch of IO_RIM_CODES numbers,
 * which is kept from one patch of a tile to the next, and need not be cleared between tiles. */
bool ffl_io_trim(const io_tin *patch, int64_t west, int64_t south, uint32_t *rim, io_tin *tile);

#endif
