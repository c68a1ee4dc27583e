/* While someone drags a slider such as `lakes`, the same valleys are wanted again and again. At any
 * other time a copy of them would only crowd the cache. So they are kept once a second land asks. */
#include "erosion/valleys.h"

#include "base/memory.h"
#include "erosion/tiles.h"

#include <string.h>

typedef struct request {
    const ffl_land *land;
    ffl_landmass_name name;
} request;

static ffl_status note_first_land(ffl_job *job, const void *user, const ffl_cache_key *key,
                                  void **result, size_t *bytes)
{
    (void)key;
    uint64_t *first = *result = ffl_alloc(job->context, 1, *bytes = sizeof *first);
    if (!first)
        return FFL_FAIL_MEMORY(job->error);
    *first = ((const ffl_land *)user)->settings.landmass_key;
    return FFL_OK;
}

static size_t bytes_of(const ffl_terrain *t, int plane)
{
    return box_count(t->box) * t->planes.names[plane]->bytes;
}

/* The result is the terrain, and then its planes. */
static ffl_status make_copy(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    const request *r = user;
    ffl_terrain t;
    ffl_status status = ffl_solve_valleys(job, r->land, r->name, key->level, &t);
    *bytes = sizeof t;
    for (int i = 0; i < t.planes.count; i++)
        *bytes += bytes_of(&t, i);
    char *to = *result = status == FFL_OK ? ffl_alloc(job->context, *bytes, 1) : NULL;
    if (to) {
        memcpy(to, &t, sizeof t);
        to += sizeof t;
        for (int i = 0; i < t.planes.count; to += bytes_of(&t, i++))
            memcpy(to, t.planes.values[i], bytes_of(&t, i));
    }
    ffl_terrain_free(job->context, &t);
    return status == FFL_OK && !to ? FFL_FAIL_MEMORY(job->error) : status;
}

static ffl_status read_copy(ffl_job *job, const ffl_terrain *copy, ffl_terrain *t)
{
    const char *from = (const char *)(copy + 1);
    *t = *copy;
    for (int i = t->planes.count = 0; i < copy->planes.count; from += bytes_of(copy, i++)) {
        t->planes.values[i] = ffl_alloc(job->context, bytes_of(copy, i), 1);
        if (!t->planes.values[i])
            return FFL_FAIL_MEMORY(job->error);
        memcpy(t->planes.values[t->planes.count++], from, bytes_of(copy, i));
    }
    return FFL_OK;
}

ffl_status ffl_get_valleys(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                           ffl_terrain *t)
{
    const ffl_land_settings *s = &land->settings;
    if (!s->valleys_key)
        return ffl_solve_valleys(job, land, name, level, t);
    *t = (ffl_terrain){0};
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job,
                          &(ffl_cache_key){.source = s->valleys_key, .kind = FFL_CACHED_FIRST_LAND},
                          note_first_land, land, &cached));
    const bool is_first = *(const uint64_t *)cached.data == s->landmass_key;
    ffl_cache_release(job->context, &cached);
    if (is_first)
        return ffl_solve_valleys(job, land, name, level, t);

    const ffl_cache_key key = ffl_landmass_key(s->valleys_key, name, level);
    FFL_TRY(ffl_cache_get(job, &key, make_copy, &(request){land, name}, &cached));
    const ffl_status status = read_copy(job, cached.data, t);
    ffl_cache_release(job->context, &cached);
    return status;
}
