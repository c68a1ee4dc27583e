/* Solved landmasses in the cache. */
#include "base/memory.h"
#include "erosion/solve.h"
#include "erosion/tiles.h"

#include <string.h>

/* With less cache than this, tiles of one request would evict each other's parents, and the work
 * would double with each level. */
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

static void pack_landmass(packer *p, const ffl_terrain *t, const ffl_waters *waters)
{
    size_t count = box_count(t->box);
    ffl_landmass *packed = pack(p, NULL, 1, sizeof *packed), m = {.box = t->box};
    m.height = pack(p, t->height, count, sizeof(float));
    m.steepness = pack(p, t->steepness, count, sizeof(float));
    m.area = pack(p, t->area, count, sizeof(float));
    m.lake = pack(p, waters->lake, count, sizeof(uint16_t));
    m.lake_levels = pack(p, waters->levels, (size_t)waters->lake_count, sizeof(float));
    m.nodes = pack(p, waters->nodes, (size_t)waters->node_count, sizeof(ffl_river_node));
    int *row_nodes = pack(p, NULL, (size_t)t->box.h + 1, sizeof(int));
    if (!packed || !row_nodes)
        return;
    for (int row = 0, n = 0; row <= t->box.h; row++) {
        while (n < waters->node_count && waters->nodes[n].sample < row * t->box.w)
            n++;
        row_nodes[row] = n;
    }
    m.row_nodes = row_nodes;
    *packed = m;
}

static ffl_status solve(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                        size_t *bytes)
{
    const request *r = user;
    ffl_terrain t;
    ffl_waters waters = {0};
    ffl_status status = ffl_erode(job, r->land, r->name, key->level, &t);
    if (status == FFL_OK)
        status = ffl_add_waters(job, &t, &waters);
    if (status == FFL_OK && r->land->finite)
        status = ffl_deepen_sea(job, &t);
    if (status == FFL_OK) {
        packer p = {0};
        pack_landmass(&p, &t, &waters);
        *bytes = p.used;
        *result = ffl_alloc(job->context, *bytes, 1);
        if (*result)
            pack_landmass(&(packer){*result, 0}, &t, &waters);
        else
            status = FFL_FAIL_MEMORY(job->error);
        ffl_cache_reserve(job->context, WORKING_BYTES + 2 * *bytes);
    }
    ffl_waters_free(job->context, &waters);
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
    if (!land->finite)
        return ffl_layout_find(job, land, box, level, names, count);
    *names = FFL_SCRATCH(job, ffl_landmass_name, 1);
    if (!*names)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_land_settings *s = &land->settings;
    double cell = cell_size(land->layout_level);
    int64_t x = ffl_floor(s->west / cell), z = ffl_floor(s->north / cell);
    **names = (ffl_box){x, z, (int)(ffl_floor(s->east / cell) - x) + 1,
                        (int)(ffl_floor(s->south / cell) - z) + 1};
    *count = 1;
    return FFL_OK;
}
