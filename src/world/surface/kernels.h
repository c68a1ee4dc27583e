/* The surface's sample-by-sample work. Fields may be read, and written, a vector past a row's end. */
#ifndef FFL_WORLD_SURFACE_KERNELS_H
#define FFL_WORLD_SURFACE_KERNELS_H

#include "base/simd.h"
#include "world/surface/site.h"

/* For each sample along one side of a tile: the first of its four coarse samples, and where it lies
 * between the middle two. 0 past the tile's end. */
typedef struct ffl_spline_axis {
    int32_t first[FFL_TILE_MOST];
    float t[FFL_TILE_MOST];
} ffl_spline_axis;

typedef struct ffl_field_kernels {
    /* `rows` is work space: FFL_TILE_MOST floats for each coarse row. */
    void (*spread)(const ffl_tile *tile, const ffl_window *coarse, const float *values,
                   const ffl_spline_axis *across, const ffl_spline_axis *down, float *rows, float *out);
    /* Adds `lifts`, read between its FFL_STRATA_ROWS + 1 entries at each shifted height. */
    void (*ledges)(const float *height, const float *shift, const float *amount, const float *lifts,
                   float period, size_t count, float *out);
} ffl_field_kernels;

/* Writes row `j` of a layer to memory that is aligned, and has room for whole vectors. */
typedef void ffl_surface_row(const ffl_site *site, int j, void *out);

typedef struct ffl_cover_kernels {
    ffl_surface_row *temperature, *moisture, *biome, *splat, *colour;
    /* As `colour`, but with the forest's weight for alpha. */
    ffl_surface_row *ground;
} ffl_cover_kernels;

/* One row of props seen from above. Each is drawn by taking maxima, so their order does not matter. */
typedef struct ffl_canopy {
    float shadow[FFL_TILE_MOST + FFL_MAX_LANES], cover[FFL_TILE_MOST + FFL_MAX_LANES];
    int32_t crown[FFL_TILE_MOST + FFL_MAX_LANES]; /* a colour, with its height in the top byte */
} ffl_canopy;

/* Distances are counted from the disc's own first sample, so they are the same in any tile. */
typedef struct ffl_disc_axis {
    int start, first, end; /* samples of the tile: the disc's first, and the range to draw */
    float offset, step;    /* metres from the centre to `start`, and between samples */
} ffl_disc_axis;

typedef struct ffl_disc {
    ffl_disc_axis x, z;
    float radius, edge; /* metres; the edge is a fade */
} ffl_disc;

/* What relief reads besides the site. */
typedef struct ffl_scene {
    ffl_surround near, far;
    const float *shadow_top; /* ground below this height is in the shadow of other ground */
    const float *flow; /* for rivers that the ground has no channels for; NULL if there are none */
    const ffl_canopy *canopy; /* a row for each of the tile's; NULL if props are too small to draw */
    float grain;              /* and then, how rough forest looks instead: 0 to 1 */
} ffl_scene;

typedef struct ffl_relief_kernels {
    void (*shadow)(const ffl_disc *disc, ffl_canopy *canopy);
    /* `height` is from 0 to 1. */
    void (*crown)(const ffl_disc *disc, const float colour[3], float height, ffl_canopy *canopy);
    /* Turns a row of `ground` into relief, in place. */
    void (*light)(const ffl_site *site, const ffl_scene *scene, int j, uint32_t *pixels);
} ffl_relief_kernels;

FFL_DECLARE_KERNELS(ffl_field_kernels, ffl_field);
FFL_DECLARE_KERNELS(ffl_cover_kernels, ffl_cover);
FFL_DECLARE_KERNELS(ffl_relief_kernels, ffl_relief);

#endif
