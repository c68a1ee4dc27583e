/* Solved landmasses in the cache. */
#include "base/memory.h"
#include "erosion/geography.h"
#include "erosion/tiles.h"

#include <string.h>

/* With less cache than this, tiles of one request would evict each other's parents, and most
 * would be made twice. */
static const size_t WORKING_BYTES = (size_t)32 << 20;

typedef struct request {
    const ffl_land *land;
    ffl_landmass_name name;
} request;

/* Sizes a block on the first pass, when `block` is NULL, and fills it on the second. */
typedef struct packer {
    char *block;
    size_t used;
} packer;

static void *pack(packer *p, const void *from, size_t count, size_t size)
{
    char *to = p->block ? p->block + p->used : NULL;
    p->used += (count * size + 15) / 16 * 16;
    return to && from ? memcpy(to, from, count * size) : to;
}

static void pack_landmass(packer *p, const ffl_terrain *t)
{
    ffl_landmass *packed = pack(p, NULL, 1, sizeof *packed), m = {.box = t->box, .planes = t->planes};
    for (int i = 0; i < m.planes.count; i++)
        m.planes.values[i] = pack(p, NULL, box_count(t->box), m.planes.names[i]->bytes);
    m.height = ffl_plane_in(&m.planes, &ffl_height_plane);
    m.steepness = ffl_plane_in(&m.planes, &ffl_steepness_plane);
    m.area = ffl_plane_in(&m.planes, &ffl_catchment_plane);
    m.lake = ffl_plane_in(&m.planes, &ffl_lake_plane);
    m.lake_levels = pack(p, t->lake_levels, (size_t)t->lake_count, sizeof(float));
    m.nodes = pack(p, t->nodes, (size_t)t->node_count, sizeof(ffl_river_node));
    int *row_nodes = pack(p, NULL, (size_t)t->box.h + 1, sizeof(int));
    if (!packed || !row_nodes)
        return;
    for (int row = 0, n = 0; row <= t->box.h; row++) {
        while (n < t->node_count && t->nodes[n].sample < row * t->box.w)
            n++;
        row_nodes[row] = n;
    }
    m.row_nodes = row_nodes;
    *packed = m;
}

static ffl_status copy_planes(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *landmass)
{
    (void)job;
    const ffl_planes *to = &((ffl_landmass *)landmass)->planes;
    for (int i = 0; i < to->count; i++) {
        size_t bytes = to->names[i]->bytes, at = (size_t)first * bytes;
        memcpy((char *)to->values[i] + at, (char *)t->planes.values[i] + at, box_count(band) * bytes);
    }
    return FFL_OK;
}

static ffl_status keep(ffl_job *job, ffl_terrain *t, void **result, size_t *bytes)
{
    packer p = {0};
    pack_landmass(&p, t);
    *bytes = p.used;
    *result = ffl_alloc(job->context, *bytes, 1);
    if (!*result)
        return FFL_FAIL_MEMORY(job->error);
    pack_landmass(&(packer){*result, 0}, t);
    ffl_status status = ffl_each_band(job, t, copy_planes, *result);
    if (status != FFL_OK)
        ffl_free(job->context, *result);
    return status;
}

static ffl_status solve(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                        size_t *bytes)
{
    const request *r = user;
    ffl_terrain t;
    ffl_status status = ffl_solve_terrain(job, r->land, r->name, key->level, &t);
    if (status == FFL_OK)
        status = keep(job, &t, result, bytes);
    ffl_terrain_free(job->context, &t);
    return status;
}

ffl_status ffl_landmass_get(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                            ffl_cached *cached)
{
    ffl_cache_key key = {land->settings.key, FFL_CACHED_LANDMASS + name.w * 256 + name.h, level, name.x,
                         name.z};
    return ffl_cache_get(job, &key, solve, &(request){land, name}, cached);
}

ffl_status ffl_landmasses_near(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                               ffl_landmass_name **names, int *count)
{
    ffl_cache_reserve(job->context, WORKING_BYTES);
    return land->settings.geography->find(job, land, box, level, names, count);
}
