#include "erosion/tiles.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/store.h"

#include <string.h>

/* A tile solves every landmass that it touches. From far off, a whole tile would take in several times
 * the land that is in sight, so it spans at most this many layout cells. */
enum { MOST_LAYOUT_CELLS = 16 };

typedef struct reading {
    const ffl_land *land;
    const ffl_tile_set *set;
    ffl_box box, tiles;
    int level, side, shift;
    float *const *planes;
    size_t stride;
} reading;

void ffl_copy_box(const float *from, ffl_box from_box, float *to, ffl_box to_box, size_t to_stride)
{
    ffl_box both = box_overlap(from_box, to_box);
    for (int64_t z = both.z; to && both.w && z < both.z + both.h; z++)
        memcpy(to + (size_t)(z - to_box.z) * to_stride + (both.x - to_box.x),
               from + box_index(from_box, both.x, z), (size_t)both.w * sizeof *to);
}

static int side_of(const ffl_land *land, const ffl_tile_set *set, int level)
{
    /* A close view of a continent should need few of its pieces. */
    if (ffl_is_continent(land) && set->kind == FFL_CACHED_GROUND && level >= land->solve_level - 3)
        return FFL_TILE >> (level == land->solve_level - 1 ? 2 : 1);
    if (ffl_is_continent(land))
        return FFL_TILE >> (level < land->solve_level        ? 0
                            : level == land->solve_level     ? 1
                            : level <= land->solve_level + 3 ? 2
                                                             : 3);
    const int finer = land->layout_level - level;
    if (land->settings.geography != &ffl_endless_geography || set->kind == FFL_CACHED_LAYOUT ||
        finer < 0)
        return FFL_TILE;
    return ffl_mini(MOST_LAYOUT_CELLS << ffl_mini(finer, 8), FFL_TILE);
}

static ffl_box box_of(const reading *r, const ffl_cache_key *key)
{
    return (ffl_box){key->x * r->side - r->shift, key->z * r->side - r->shift, r->side, r->side};
}

static ffl_status make_tile(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    const reading *r = user;
    FFL_TRY(ffl_job_poll(job));
    float *tile = FFL_ALLOC(job->context, float, r->set->planes * r->side * r->side),
          *planes[FFL_MOST_PLANES];
    if (!tile)
        return FFL_FAIL_MEMORY(job->error);
    for (int p = 0; p < r->set->planes; p++)
        planes[p] = tile + p * r->side * r->side;
    ffl_status status = r->set->make(job, r->land, box_of(r, key), key->level, planes);
    if (status != FFL_OK) {
        ffl_free(job->context, tile);
        return status;
    }
    *result = tile;
    *bytes = (size_t)r->set->planes * r->side * r->side * sizeof *tile;
    return FFL_OK;
}

static ffl_status read_tile(ffl_job *job, void *user, size_t i)
{
    const reading *r = user;
    const ffl_land_settings *s = &r->land->settings;
    const bool is_layout = r->set->kind == FFL_CACHED_LAYOUT;
    ffl_cache_key key = {is_layout ? s->layout_key : s->key, (int32_t)r->set->kind, r->level,
                         r->tiles.x + (int64_t)i % r->tiles.w, r->tiles.z + (int64_t)i / r->tiles.w};
    ffl_cached tile;
    /* Ground is only a step on the way to finished tiles, and would take their room in the store. Small
     * tiles are as quickly made as read. */
    const bool is_stored = s->is_lasting && r->set->kind != FFL_CACHED_GROUND && r->side == FFL_TILE;
    const ffl_storing storing = {.make = make_tile, .is_slow = is_layout};
    FFL_TRY(ffl_cache_get_stored(job, &key, is_stored, &storing, r, &tile));
    for (int p = 0; p < r->set->planes; p++)
        ffl_copy_box((const float *)tile.data + p * r->side * r->side, box_of(r, &key), r->planes[p],
                     r->box, r->stride);
    ffl_cache_release(job->context, &tile);
    return FFL_OK;
}

/* Use is recorded as an empty entry in the cache, which lapses with the tiles. */
static ffl_cache_key use_key(const ffl_land *land, const ffl_tile_set *set, int level)
{
    return (ffl_cache_key){land->settings.key, FFL_CACHED_USE, level, set->kind, 0};
}

static ffl_status make_nothing(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                               size_t *bytes)
{
    (void)job, (void)user, (void)key;
    *result = NULL;
    *bytes = 0;
    return FFL_OK;
}

bool ffl_tiles_in_use(ffl_job *job, const ffl_land *land, const ffl_tile_set *set, int level)
{
    const ffl_cache_key key = use_key(land, set, level);
    return ffl_cache_holds(job->context, &key);
}

/* The pieces of a continent are cached already, and whole tiles would reach more of them. */
static ffl_status read_pieces(ffl_job *job, const reading *r)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    float *planes[FFL_MOST_PLANES];
    for (int p = 0; p < r->set->planes; p++)
        if (!(planes[p] = FFL_SCRATCH(job, float, box_count(r->box))))
            return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(r->set->make(job, r->land, r->box, r->level, planes));
    for (int p = 0; p < r->set->planes; p++)
        if (r->planes[p])
            ffl_copy_box(planes[p], r->box, r->planes[p], r->box, r->stride);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_tiles_read(ffl_job *job, const ffl_land *land, const ffl_tile_set *set, ffl_box box,
                          int level, float *const *planes, size_t stride)
{
    if (level <= FFL_LEAN_LEVEL) {
        const ffl_cache_key key = use_key(land, set, level);
        ffl_cached use;
        FFL_TRY(ffl_cache_get(job, &key, make_nothing, NULL, &use));
        ffl_cache_release(job->context, &use);
    }
    const bool is_piecewise = ffl_is_continent(land) && set->kind == FFL_CACHED_GROUND;
    if (is_piecewise && level >= land->solve_level)
        return read_pieces(
            job, &(reading){land, set, box, .level = level, .planes = planes, .stride = stride});
    /* Shifted by half, no run of tiles lies across the middle of a piece, where it would need nine. */
    const int side = side_of(land, set, level),
              shift = is_piecewise && level >= land->solve_level - 2 ? side / 2 : 0;
    int64_t x = ffl_floor_div(box.x + shift, side), z = ffl_floor_div(box.z + shift, side);
    ffl_box tiles = {x, z, (int)(ffl_floor_div(box.x + shift + box.w - 1, side) - x) + 1,
                     (int)(ffl_floor_div(box.z + shift + box.h - 1, side) - z) + 1};
    reading r = {land, set, box, tiles, level, side, shift, planes, stride};
    return ffl_parallel_gets(job, box_count(tiles), read_tile, &r);
}
