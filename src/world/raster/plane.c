/* Reading a plane through the cache. */
#include "world/raster/plane.h"

#include "base/cache.h"
#include "base/memory.h"
#include "base/scalar.h"

#include <string.h>

static ffl_rect tile_rect(const ffl_plane *plane, int64_t x, int64_t z)
{
    int side = plane->tile_side;
    ffl_rect rect = {x * side, z * side, side, side};
    if (plane->size[0]) {
        rect.width = (int)ffl_minl(side, plane->size[0] - rect.x);
        rect.height = (int)ffl_minl(side, plane->size[1] - rect.z);
    }
    return rect;
}

static ffl_status make_rect(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_status status = plane->make(job, plane, rect, out);
    ffl_scratch_rewind(job, mark);
    return status;
}

static ffl_status make_tile(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    const ffl_plane *plane = user;
    ffl_rect rect = tile_rect(plane, key->x, key->z);
    FFL_TRY(ffl_job_poll(job));
    *bytes = (size_t)rect.width * (size_t)rect.height * sizeof(float);
    float *values = ffl_alloc(job->context, *bytes, 1);
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    ffl_status status = make_rect(job, plane, rect, values);
    if (status == FFL_OK)
        *result = values;
    else
        ffl_free(job->context, values);
    return status;
}

static void copy_overlap(const float *values, ffl_rect tile, float *out, ffl_rect rect)
{
    int64_t west = ffl_maxl(tile.x, rect.x), east = ffl_minl(tile.x + tile.width, rect.x + rect.width);
    int64_t south = ffl_minl(tile.z + tile.height, rect.z + rect.height);
    for (int64_t z = ffl_maxl(tile.z, rect.z); z < south; z++)
        memcpy(out + (z - rect.z) * rect.width + (west - rect.x),
               values + (z - tile.z) * tile.width + (west - tile.x),
               (size_t)(east - west) * sizeof(float));
}

ffl_status ffl_plane_read(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    int side = plane->tile_side;
    if (!side)
        return make_rect(job, plane, rect, out);
    ffl_cache_key key = {plane->op->key, (int32_t)plane->kind, plane->level[0] << 8 | plane->level[1],
                         0, 0};
    for (key.z = ffl_floor_div(rect.z, side); key.z * side < rect.z + rect.height; key.z++)
        for (key.x = ffl_floor_div(rect.x, side); key.x * side < rect.x + rect.width; key.x++) {
            ffl_cached tile = {0};
            FFL_TRY(ffl_cache_get(job, &key, make_tile, plane, &tile));
            copy_overlap(tile.data, tile_rect(plane, key.x, key.z), out, rect);
            ffl_cache_release(job->context, &tile);
        }
    return FFL_OK;
}
