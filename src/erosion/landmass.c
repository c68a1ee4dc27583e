/* Solved landmasses in the cache. */
#include "base/memory.h"
#include "base/store.h"
#include "erosion/geography.h"
#include "erosion/tiles.h"
#include "erosion/valleys.h"

#include <string.h>

/* With less cache than this, tiles of one request would evict each other's parents, and most
 * would be made twice. */
static const size_t WORKING_BYTES = (size_t)32 << 20;

typedef struct request {
    const ffl_land *land;
    ffl_landmass_name name;
} request;

/* A landmass is one block, which starts with this. All but its pointers can be stored. */
typedef struct packed {
    ffl_landmass landmass;
    int plane_numbers[FFL_MOST_LIVE_PLANES];
    int lake_count, node_count;
} packed;

static void *take(char *block, size_t *used, size_t count, size_t size)
{
    char *part = block ? block + *used : NULL;
    const size_t bytes = count * size, padding = 15 - (bytes + 15) % 16;
    if (part)
        memset(part + bytes, 0, padding); /* or old memory would go into the store */
    *used += bytes + padding;
    return part;
}

/* Sets the pointers, and returns the block's size. With a NULL `block`, that is all that it is for. */
static size_t lay_out(packed *p, char *block)
{
    ffl_landmass *m = &p->landmass;
    size_t used = 0;
    take(block, &used, 1, sizeof *p);
    for (int i = 0; i < m->planes.count; i++) {
        m->planes.names[i] = ffl_plane_numbered(p->plane_numbers[i]);
        m->planes.values[i] = take(block, &used, box_count(m->box), m->planes.names[i]->bytes);
    }
    m->height = ffl_plane_in(&m->planes, &ffl_height_plane);
    m->steepness = ffl_plane_in(&m->planes, &ffl_steepness_plane);
    m->area = ffl_plane_in(&m->planes, &ffl_catchment_plane);
    m->lake = ffl_plane_in(&m->planes, &ffl_lake_plane);
    m->lake_levels = take(block, &used, (size_t)p->lake_count, sizeof(float));
    m->river_lakes =
        take(block, &used, (size_t)(p->lake_count - m->first_river_lake), sizeof(ffl_river_lake));
    m->nodes = take(block, &used, (size_t)p->node_count, sizeof(ffl_river_node));
    m->row_nodes = take(block, &used, (size_t)m->box.h + 1, sizeof(int));
    return used;
}

static void relink(void *block)
{
    lay_out(block, block);
}

static void copy_waters(const ffl_terrain *t, const ffl_landmass *m)
{
    if (t->lake_levels)
        memcpy((float *)m->lake_levels, t->lake_levels, (size_t)t->lake_count * sizeof(float));
    for (int n = 0; n < t->river_lake_count; n++)
        ((ffl_river_lake *)m->river_lakes)[n] = t->river_lakes[n];
    ((int *)m->row_nodes)[t->box.h] = t->node_count;
}

static int first_node_from(const ffl_terrain *t, int sample)
{
    int low = 0;
    for (int high = t->node_count; low < high;) {
        const int middle = (low + high) / 2;
        if (t->nodes[middle].sample < sample)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ffl_status copy_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *landmass)
{
    (void)job;
    const ffl_landmass *m = landmass;
    for (int row = first / band.w, n = first_node_from(t, first); row < first / band.w + band.h; row++)
        for (((int *)m->row_nodes)[row] = n;
             n < t->node_count && t->nodes[n].sample < (row + 1) * band.w; n++)
            ((ffl_river_node *)m->nodes)[n] = t->nodes[n];
    const ffl_planes *to = &m->planes;
    for (int i = 0; i < to->count; i++) {
        size_t bytes = to->names[i]->bytes, at = (size_t)first * bytes;
        memcpy((char *)to->values[i] + at, (char *)t->planes.values[i] + at, box_count(band) * bytes);
    }
    return FFL_OK;
}

static ffl_status keep(ffl_job *job, ffl_terrain *t, void **result, size_t *bytes)
{
    packed p = {
        {.box = t->box, .planes = t->planes}, .lake_count = t->lake_count, .node_count = t->node_count};
    p.landmass.first_river_lake = t->lake_count - t->river_lake_count;
    for (int i = 0; i < t->planes.count; i++)
        p.plane_numbers[i] = ffl_plane_number(t->planes.names[i]);
    *bytes = lay_out(&p, NULL);
    *result = ffl_alloc(job->context, *bytes, 1);
    if (!*result)
        return FFL_FAIL_MEMORY(job->error);
    relink(memcpy(*result, &p, sizeof p));
    copy_waters(t, *result);
    ffl_status status = ffl_each_band(job, t, copy_band, *result);
    if (status != FFL_OK)
        ffl_free(job->context, *result);
    return status;
}

static ffl_status solve(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                        size_t *bytes)
{
    const request *r = user;
    ffl_terrain t;
    ffl_status status = ffl_get_valleys(job, r->land, r->name, key->level, &t);
    if (status == FFL_OK)
        status = ffl_finish_terrain(job, r->land, &t);
    if (status == FFL_OK)
        status = keep(job, &t, result, bytes);
    ffl_terrain_free(job->context, &t);
    return status;
}

ffl_status ffl_landmass_get(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                            ffl_cached *cached)
{
    const ffl_land_settings *s = &land->settings;
    const ffl_cache_key key = ffl_landmass_key(s->landmass_key ? s->landmass_key : s->key, name, level);
    static const ffl_storing STORING = {solve, .is_slow = true, .relink = relink};
    FFL_TRY(ffl_cache_get_stored(job, &key, s->is_lasting, &STORING, &(request){land, name}, cached));
    if (ffl_is_continent(land))
        ffl_cache_favour(job->context, cached);
    return FFL_OK;
}

ffl_status ffl_landmasses_near(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                               ffl_landmass_name **names, int *count)
{
    ffl_cache_reserve(job->context, WORKING_BYTES);
    return land->settings.geography->find(job, land, box, level, names, count);
}

ffl_status ffl_each_landmass_near(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                  ffl_landmass_visitor *visit, void *user)
{
    ffl_landmass_name *names;
    int count;
    FFL_TRY(ffl_landmasses_near(job, land, box, level, &names, &count));
    for (int i = 0; i < count; i++) {
        ffl_cached cached;
        FFL_TRY(ffl_landmass_get(job, land, names[i], level, &cached));
        const ffl_status status = visit(job, cached.data, names[i], user);
        ffl_cache_release(job->context, &cached);
        FFL_TRY(status);
    }
    return FFL_OK;
}
