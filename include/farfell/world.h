/* Worlds: immutable ground, safe to query from many threads at once.
 * Once a context's scratch memory and caches are warm, sampling allocates nothing. */
#ifndef FARFELL_WORLD_H
#define FARFELL_WORLD_H

#include "farfell/recipe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The farthest position on each axis, the range of spacings, and the most samples on a side. */
#define FFL_MAX_POSITION 2e12
#define FFL_MIN_SPACING 1e-4
#define FFL_MAX_SPACING 1e7
#define FFL_MAX_SIDE 1048576

/* A rectangle of samples. Sample (i, j) lies at x = (column + i) * spacing_x, z = (row + j) *
 * spacing_z, so windows of one spacing agree to the bit on the samples that they share. */
typedef struct ffl_window {
    int64_t column, row;
    int32_t width, height;
    double spacing_x, spacing_z;
} ffl_window;

/* FFL_OK if the window is within the limits above. */
FFL_API ffl_status ffl_window_check(const ffl_window *window, ffl_error *error);

/* A rectangle of ground, in metres. */
typedef struct ffl_area {
    double west, north, east, south;
} ffl_area;

typedef struct ffl_world ffl_world;

/* Checks and compiles the recipe, which may then be edited or destroyed. This is quick: slow work
 * such as erosion waits until a sample needs it. */
FFL_API ffl_status ffl_world_create(const ffl_recipe *recipe, ffl_world **world, ffl_error *error);
/* No other call on the world may be under way. */
FFL_API void ffl_world_destroy(ffl_world *world);

/* Owned by the world; may grow. */
typedef struct ffl_world_info {
    double low, high;  /* no height anywhere lies outside this range */
    double sea_level;  /* ground below it is under water */
    double spacing;    /* the reference spacing, for things that stand on the ground */
    uint64_t key;      /* worlds of one context with equal keys give equal layers */
    ffl_window extent; /* the samples of the world's heightmap; width 0 if the world is endless */
} ffl_world_info;

FFL_API const ffl_world_info *ffl_world_get_info(const ffl_world *world);

/* The rasters of the world's heightmap nodes. Counts from 0 and returns NULL past the end. */
FFL_API const ffl_raster *ffl_world_get_raster(const ffl_world *world, size_t index);

/* Completes a window that is worth looking at: a heightmap's whole extent, or fine land near the
 * origin. Sizes and spacings that are 0 get a default, others are kept; column and row are set. */
FFL_API ffl_status ffl_world_find_window(const ffl_world *world, ffl_window *window,
                                         const ffl_monitor *monitor, ffl_error *error);

/* How a window that was placed differs from what may have been meant. */
typedef struct ffl_placement {
    int32_t is_moved; /* 1 if the corner was not a multiple of the spacing */
    int32_t overhang; /* the most samples by which a side passes the edge of a heightmap */
} ffl_placement;

/* The same, for a window whose north-west sample is the one nearest to `x`, `z`. On a heightmap a size
 * of 0 reaches its far edge, and a window that misses it is refused. `placement` may be NULL. */
FFL_API ffl_status ffl_world_place_window(const ffl_world *world, double x, double z,
                                          ffl_window *window, ffl_placement *placement,
                                          ffl_error *error);

/* ---- Layers */

typedef enum ffl_layer {
    FFL_LAYER_HEIGHT,       /* 1 float: metres; under water, the bed */
    FFL_LAYER_NORMAL,       /* 3 floats: unit vector, from the four neighbouring samples */
    FFL_LAYER_SLOPE,        /* 1 float: degrees from level */
    FFL_LAYER_HILLSHADE,    /* 1 byte: light from the north-west, 45 degrees up */
    FFL_LAYER_COLOUR,       /* 4 bytes: the unlit ground in sRGB, and alpha 255 */
    FFL_LAYER_RELIEF,       /* 4 bytes: a shaded map with water in sRGB, and alpha 255 */
    FFL_LAYER_WATER,        /* 1 float: metres of sea, lake or river over the ground; 0 where dry */
    FFL_LAYER_FLOW,         /* 1 float: square metres that drain through it; see docs/water.md */
    FFL_LAYER_NODATA,       /* 1 byte: 255 where the world's heightmap has a void, which was filled */
    FFL_LAYER_BIOME,        /* 1 byte: an ffl_biome, from surface.h */
    FFL_LAYER_SPLAT,        /* 8 bytes that sum to 255: the weight of each ffl_material */
    FFL_LAYER_TEMPERATURE,  /* 1 float: the yearly mean in degrees Celsius */
    FFL_LAYER_MOISTURE,     /* 1 float: from 0, desert, to 1, rainforest */
    FFL_LAYER_STRATA_SHIFT, /* 1 float: metres to add to a height to find its rock band */
    FFL_LAYER_WEAR,         /* 1 float: metres that a carve node cut from its source */
    FFL_LAYER_DEPOSIT       /* 1 float: metres of scree and silt that it laid on what was left */
} ffl_layer;

typedef enum ffl_channel_type { FFL_CHANNEL_F32, FFL_CHANNEL_U8 } ffl_channel_type;

/* Owned by the library; may grow. */
typedef struct ffl_layer_info {
    const char *name;
    const char *help;
    int32_t type; /* an ffl_channel_type */
    int32_t channels;
    int32_t bytes; /* of one sample */
    int32_t reserved;
} ffl_layer_info;

/* Layers count from 0; returns NULL past the last. */
FFL_API const ffl_layer_info *ffl_layer_get_info(ffl_layer layer);

/* Where one layer goes. `data` and `row_stride` must be aligned for the layer's channel type. */
typedef struct ffl_target {
    int32_t layer; /* an ffl_layer */
    int32_t reserved;
    void *data;
    size_t row_stride; /* bytes from one row to the next; 0 if rows are packed */
} ffl_target;

/* Fills each target with width * height samples, north row first. Asking for several layers at once
 * shares the work. */
FFL_API ffl_status ffl_world_sample(const ffl_world *world, const ffl_window *window,
                                    const ffl_target *targets, size_t target_count,
                                    const ffl_monitor *monitor, ffl_error *error);

/* Heights at `count` scattered positions, with the bits that a window of that spacing gives there.
 * `y` may be NULL; otherwise it moves each point's slice through the recipe's 3D noise. */
FFL_API ffl_status ffl_world_points(const ffl_world *world, const double *x, const double *y,
                                    const double *z, size_t count, double spacing, float *heights,
                                    ffl_error *error);

/* ---- Rivers */

typedef struct ffl_river_point {
    double x, z;
    float level;     /* of the water; never rises downstream */
    float width;     /* metres */
    float catchment; /* square metres */
    int32_t in_lake; /* 1 where the river crosses a lake */
} ffl_river_point;

/* Gets one line, of two points or more in order downstream. They last until it returns. */
typedef void ffl_river_visitor(void *user, const ffl_river_point *points, size_t count);

/* Calls `visit`, on the calling thread, with the middle of each river that crosses the window, with
 * points about a sample apart or wider. A line runs from a spring or from just outside the window, to
 * the sea, to a point of the river that it joins, to where it runs dry, or to just outside. A coarse
 * window gets only the larger rivers, on its own ground; see docs/water.md. Rivers come from erosion
 * and from features. A window of up to 16,384 square samples on a side is never too wide. */
FFL_API ffl_status ffl_world_rivers(const ffl_world *world, const ffl_window *window,
                                    ffl_river_visitor *visit, void *user, const ffl_monitor *monitor,
                                    ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
