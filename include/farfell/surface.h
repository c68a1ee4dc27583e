/* What covers the ground: biomes, materials, rock strata, trees and boulders. The rules are the
 * recipe's sections "climate", "surface", "strata" and "scatter"; see docs/surface.md. */
#ifndef FARFELL_SURFACE_H
#define FARFELL_SURFACE_H

#include "farfell/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The values of FFL_LAYER_BIOME. */
typedef enum ffl_biome {
    FFL_BIOME_SEA,
    FFL_BIOME_FRESH_WATER,
    FFL_BIOME_BEACH,
    FFL_BIOME_DESERT,
    FFL_BIOME_SCRUBLAND,
    FFL_BIOME_GRASSLAND,
    FFL_BIOME_FOREST,
    FFL_BIOME_RAINFOREST,
    FFL_BIOME_TAIGA,
    FFL_BIOME_TUNDRA,
    FFL_BIOME_SNOWFIELD
} ffl_biome;

/* The channels of FFL_LAYER_SPLAT. */
typedef enum ffl_material {
    FFL_MATERIAL_GRASS,
    FFL_MATERIAL_FOREST,
    FFL_MATERIAL_SCRUB,
    FFL_MATERIAL_SOIL,
    FFL_MATERIAL_SAND,
    FFL_MATERIAL_SCREE,
    FFL_MATERIAL_ROCK,
    FFL_MATERIAL_SNOW
} ffl_material;

enum { FFL_MATERIAL_COUNT = 8, FFL_STRATA_ROWS = 256 };

/* Lower case, such as "fresh_water". Each counts from 0 and returns NULL past the last. */
FFL_API const char *ffl_biome_name(ffl_biome biome);
FFL_API const char *ffl_material_name(ffl_material material);

/* Owned by the world; may grow. */
typedef struct ffl_surface_info {
    /* sRGB, and alpha 255. FFL_LAYER_COLOUR is their blend by splat weight, with the strata in place of
     * rock, and plants tinted by the climate. */
    uint8_t colours[FFL_MATERIAL_COUNT][4];
    /* The rock of one period, lowest row first: sRGB, and alpha 255 in a hard band or 0 in a soft one.
     * As a repeating texture, read it at (height + shift) / strata_period, where the shift is
     * FFL_LAYER_STRATA_SHIFT. The shift is slow, so a vertex attribute can carry it. */
    uint8_t strata[FFL_STRATA_ROWS][4];
    double strata_period; /* metres */
    double strata_stain;  /* the share of the colour of soil and scree that is the strata's */
} ffl_surface_info;

FFL_API const ffl_surface_info *ffl_world_get_surface(const ffl_world *world);

/* ---- Scatter */

typedef enum ffl_prop_kind {
    FFL_PROP_BROADLEAF,
    FFL_PROP_CONIFER,
    FFL_PROP_BUSH,
    FFL_PROP_ROCK
} ffl_prop_kind;

typedef struct ffl_prop {
    double x, z;
    float y;       /* the ground, as ffl_world_probe finds it with the default diagonal */
    float size;    /* metres: a plant's height, or a rock's width */
    float turn;    /* radians about the vertical, 0 to 2 pi */
    float rank;    /* 0 to 1, evenly spread over the land: see `share` */
    int32_t kind;  /* an ffl_prop_kind */
    uint32_t dice; /* random bits of its own, for choosing a model or a tint */
} ffl_prop;

typedef struct ffl_scatter {
    uint32_t size;
    uint32_t reserved;
    /* Props with west <= x < east and north <= z < south, so rectangles that tile share none. */
    double west, north, east, south;
    /* Only props of a rank below this; default 1, all. A smaller share is a subset of a larger one. */
    double share;
    /* The ground that props stand on. Default 0: the world's reference spacing. A distant chunk may
     * give its own spacing, which is much quicker. A prop then keeps its x, z, rank and dice, but some
     * come and go, since coarser ground has other slopes and shores. */
    double spacing;
} ffl_scatter;

FFL_API void ffl_scatter_init(ffl_scatter *scatter, size_t size);

/* Sets `count` to the number of props, and writes the first `capacity` of them; `props` may be NULL if
 * that is 0. None stands in water. Their order is the same for any thread count. */
FFL_API ffl_status ffl_world_scatter(const ffl_world *world, const ffl_scatter *scatter,
                                     ffl_prop *props, size_t capacity, size_t *count,
                                     const ffl_monitor *monitor, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
