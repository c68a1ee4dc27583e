/* Planes of four-byte values on a lattice, kept in the cache as square tiles. */
#ifndef FFL_EROSION_TILES_H
#define FFL_EROSION_TILES_H

#include "base/cache.h"
#include "erosion/lattice.h"

enum { FFL_TILE = 128, FFL_MOST_PLANES = 4 };

typedef enum ffl_cached_kind {
    FFL_CACHED_SEA_LEVEL,
    FFL_CACHED_LAYOUT,
    FFL_CACHED_GROUND,
    FFL_CACHED_FINISHED,
    FFL_CACHED_HEIGHTS,
    FFL_CACHED_USE,
    FFL_CACHED_LAKE_SPANS,
    FFL_CACHED_LAKE_LEVEL,
    FFL_CACHED_REACH,
    FFL_CACHED_SHELF,
    FFL_CACHED_SURVEY,
    FFL_CACHED_FIRST_LAND,
    FFL_CACHED_REGIONS,
    FFL_CACHED_LANDMASS /* and up: the rest of the number is the landmass's size */
} ffl_cached_kind;

static inline ffl_cache_key ffl_landmass_key(uint64_t source, ffl_box name, int level)
{
    return FFL_LITERAL(ffl_cache_key){source, FFL_CACHED_LANDMASS + name.w * 256 + name.h, level,
                                      name.x, name.z};
}

typedef struct ffl_tile_set {
    ffl_cached_kind kind;
    int planes;
    /* Fills each plane, packed, for one tile. */
    ffl_status (*make)(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                       float *const *planes);
} ffl_tile_set;

/* Copies a box of each plane that has somewhere to go, with rows `stride` floats apart. */
ffl_status ffl_tiles_read(ffl_job *job, const ffl_land *land, const ffl_tile_set *set, ffl_box box,
                          int level, float *const *planes, size_t stride);

/* From this level down tiles are many, and fresh memory for one costs about as much as making it. So
 * they keep only what some reader has shown a need for. */
enum { FFL_LEAN_LEVEL = 1 };

/* Whether a set has lately been read at a level, which is FFL_LEAN_LEVEL or finer. */
bool ffl_tiles_in_use(ffl_job *job, const ffl_land *land, const ffl_tile_set *set, int level);

/* Copies where two boxes overlap, unless `to` is NULL. */
void ffl_copy_box(const float *from, ffl_box from_box, float *to, ffl_box to_box, size_t to_stride);

#endif
