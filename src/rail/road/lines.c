/* Planning is lazy. The ground at a road's points, which is quick to sound, says where its line may go,
 * and only a window that comes that near asks for the line. */
#include "base/hash.h"
#include "base/memory.h"
#include "rail/main/railway.h"
#include "rail/road/road.h"

#include <string.h>

enum { CACHED_STOPS, CACHED_LINE };

static const double TOUCH_M = 16;  /* lines that are farther apart do not meet */
static const double STRAY_M = 200; /* how far hops may leave their fences as they are joined */

typedef struct stops {
    ffl_error refusal;
    size_t count;
    ffl_stop stops[];
} stops;

static bool is_earlier_road(const ffl_feature *other, const ffl_feature *feature)
{
    return other->type == &ffl_road_feature && other < feature;
}

static const ffl_features *list_of(const ffl_feature *feature)
{
    return &((const ffl_road *)feature->state)->itinerary.country.world->features;
}

static void fold_in(void *user, size_t number)
{
    const ffl_feature *feature = user, *other = &list_of(feature)->members[number];
    ffl_road *road = feature->op->state;
    for (int n = 1; n < FFL_EDITIONS && is_earlier_road(other, feature); n++)
        road->keys[n] = ffl_hash(road->keys[n], ((const ffl_road *)other->state)->keys[n - 1]);
}

void ffl_road_settle_keys(ffl_feature *feature, const ffl_features *list)
{
    ffl_road *road = feature->op->state;
    const ffl_country *country = &road->itinerary.country;
    const uint64_t own =
        ffl_hash_double(ffl_hash_double(feature->key, country->sea_level), country->spacing);
    for (int n = 0; n < FFL_EDITIONS; n++)
        road->keys[n] = n && road->main_line ? ffl_hash(own, road->main_line->key) : own;
    ffl_area_index_visit(&list->index, feature->area, fold_in, feature);
    feature->key = road->keys[FFL_EDITIONS - 1];
}

/* ---- Stops. A refusal is kept like any result, since it is as slow to find. */

static ffl_status make_stops(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                             size_t *bytes)
{
    (void)key;
    const ffl_itinerary *it = &((const ffl_road *)user)->itinerary;
    stops *made =
        ffl_alloc_zeroed(job->context, 1, *bytes = sizeof *made + it->count * sizeof(ffl_stop));
    if (!made)
        return FFL_FAIL_MEMORY(job->error);
    ffl_error *const callers = job->error;
    job->error = &made->refusal;
    const ffl_status status = ffl_choose_stops(job, it, made->stops, &made->count);
    job->error = callers;
    if (status == FFL_OK || status == FFL_ERROR_LIMIT) {
        *result = made;
        return FFL_OK;
    }
    if (callers)
        *callers = made->refusal;
    ffl_free(job->context, made);
    return status;
}

static ffl_status get_stops(ffl_job *job, const ffl_road *road, ffl_cached *cached)
{
    const ffl_cache_key key = {.source = road->keys[0], .kind = CACHED_STOPS};
    return ffl_cache_get(job, &key, make_stops, road, cached);
}

static ffl_xz origin_of(const ffl_road *road)
{
    return (ffl_xz){road->itinerary.points[0], road->itinerary.points[1]};
}

static ffl_status may_enter(ffl_job *job, const ffl_road *road, ffl_area area, bool *may)
{
    ffl_cached cached;
    FFL_TRY(get_stops(job, road, &cached));
    const stops *s = cached.data;
    area = bounds_grown(bounds_from(area, origin_of(road)), s->count > 2 ? STRAY_M : 0);
    *may = s->refusal.status != FFL_OK;
    for (size_t i = 0; i + 1 < s->count && !*may; i++)
        *may = bounds_meet(s->stops[i].fence, area);
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

/* Windows agree only if a line is never where `may_enter` rules it out. */
static bool strays(const stops *s, const ffl_line *line)
{
    size_t hop = 0;
    for (int i = 0; i < line->peg_count; i++)
        for (size_t tried = 0; bounds_beyond(s->stops[hop].fence, line->pegs[i].at) > STRAY_M;
             tried++) {
            if (tried == s->count)
                return true;
            hop = (hop + 1) % (s->count - 1);
        }
    return false;
}

/* ---- Lines. One with no pegs holds an ffl_error instead: a refusal, or FFL_OK if it is as edition 0.
 */

static const ffl_error *error_in(const ffl_line *line)
{
    return line->peg_count ? NULL : (const ffl_error *)(const void *)line->pegs;
}

static ffl_cache_maker make_line;

static ffl_status get_line(ffl_job *job, const ffl_feature *feature, int edition, ffl_cached *cached)
{
    const ffl_road *road = feature->state;
    const ffl_cache_key key = {.source = road->keys[edition], .kind = CACHED_LINE, .level = edition};
    FFL_TRY(ffl_cache_get(job, &key, make_line, feature, cached));
    const ffl_error *error = error_in(cached->data);
    if (!error || error->status != FFL_OK)
        return FFL_OK;
    ffl_cache_release(job->context, cached);
    return get_line(job, feature, 0, cached);
}

/* Copies of the lines near a draft. */
typedef struct neighbours {
    ffl_job *job;
    const ffl_line *draft;
    ffl_line **lines;
    size_t count, capacity;
    bool touches; /* the draft touches one of them */
} neighbours;

static ffl_status add_neighbour(void *user, const ffl_line *line)
{
    neighbours *n = user;
    if (error_in(line) || !bounds_meet(bounds_grown(line->info.bounds, TOUCH_M), n->draft->info.bounds))
        return FFL_OK;
    ffl_line **lines = (ffl_line **)ffl_grow(n->job->context, (void *)n->lines, &n->capacity,
                                             n->count + 1, sizeof(void *));
    if (!lines)
        return FFL_FAIL_MEMORY(n->job->error);
    n->lines = lines;
    FFL_TRY(ffl_line_hand_out(n->job, line, &lines[n->count]));
    n->count++;
    n->touches = n->touches || ffl_lines_touch(n->draft, line);
    return FFL_OK;
}

static ffl_status find_neighbours(const ffl_feature *feature, int edition, neighbours *n)
{
    ffl_job *job = n->job;
    const ffl_road *road = feature->state;
    const ffl_features *list = list_of(feature);
    const ffl_area area = bounds_grown(n->draft->info.bounds, TOUCH_M);
    if (road->main_line)
        FFL_TRY(ffl_each_leg_within(job, road->main_line, area, add_neighbour, n));
    ffl_found near;
    FFL_TRY(ffl_area_index_find(job, &list->index, area, &near));
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *other = &list->members[near.numbers[i]];
        bool may = false;
        if (is_earlier_road(other, feature))
            FFL_TRY(may_enter(job, other->state, area, &may));
        if (!may)
            continue;
        ffl_cached cached;
        FFL_TRY(get_line(job, other, edition - 1, &cached));
        const ffl_status status = add_neighbour(n, cached.data);
        ffl_cache_release(job->context, &cached);
        FFL_TRY(status);
    }
    return FFL_OK;
}

static ffl_status plan(ffl_job *job, const ffl_road *road, const ffl_brief *brief, ffl_line **line)
{
    ffl_cached cached;
    FFL_TRY(get_stops(job, road, &cached));
    const stops *s = cached.data;
    ffl_status status = s->refusal.status;
    if (status != FFL_OK)
        *job->error = s->refusal;
    else
        status = ffl_lay_through(job, brief, s->stops, s->count, line);
    if (status == FFL_OK && strays(s, *line))
        status = FFL_FAIL(job->error, FFL_ERROR_LIMIT, "min_radius",
                          "its curves would take it far from its points; lower `min_radius`");
    ffl_cache_release(job->context, &cached);
    return status;
}

/* A draft keeps its course if new heights are enough to meet its neighbours. `line` stays NULL if it
 * needs no change. */
static ffl_status meet(const ffl_feature *feature, int edition, neighbours *n, ffl_line **line)
{
    const ffl_road *road = feature->state;
    FFL_TRY(find_neighbours(feature, edition, n));
    if (!n->touches)
        return FFL_OK;
    ffl_brief brief = ffl_brief_of(&road->itinerary);
    brief.others = (const ffl_line *const *)n->lines;
    brief.other_count = n->count;
    brief.meets_itself = road->itinerary.count > 2;
    FFL_TRY(ffl_lay_again(n->job, &brief, n->draft, line));
    return *line ? FFL_OK : plan(n->job, road, &brief, line);
}

static ffl_status lay(ffl_job *job, const ffl_feature *feature, int edition, ffl_line **line)
{
    const ffl_road *road = feature->state;
    if (edition == 0) {
        const ffl_brief brief = ffl_brief_of(&road->itinerary);
        return plan(job, road, &brief, line);
    }
    ffl_cached draft;
    FFL_TRY(get_line(job, feature, 0, &draft));
    neighbours n = {job, .draft = draft.data};
    const ffl_status status = error_in(n.draft) ? FFL_OK : meet(feature, edition, &n, line);
    for (size_t i = 0; i < n.count; i++)
        ffl_line_destroy(n.lines[i]);
    ffl_free(job->context, (void *)n.lines);
    ffl_cache_release(job->context, &draft);
    return status;
}

static ffl_status make_line(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    ffl_error *const callers = job->error, own = {.status = FFL_OK};
    ffl_line *line = NULL;
    job->error = &own;
    const ffl_status status = lay(job, user, key->level, &line);
    job->error = callers;
    if (status == FFL_OK && line) {
        *result = line;
        *bytes = line->bytes;
        return FFL_OK;
    }
    ffl_free(job->context, line);
    own.status = status;
    /* What another feature is to blame for may not last as long as this key. */
    if (status != FFL_OK && (status != FFL_ERROR_LIMIT || own.node != FFL_NO_NODE)) {
        if (callers)
            *callers = own;
        return status;
    }
    *result = line = ffl_alloc_zeroed(job->context, 1, *bytes = sizeof *line + sizeof own);
    if (!line)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(line->pegs, &own, sizeof own);
    return FFL_OK;
}

ffl_status ffl_visit_road(ffl_job *job, const ffl_feature *feature, ffl_area area,
                          ffl_laid_visitor *visit, void *user)
{
    bool may;
    FFL_TRY(may_enter(job, feature->state, area, &may));
    if (!may)
        return FFL_OK;
    ffl_cached cached;
    FFL_TRY(get_line(job, feature, FFL_EDITIONS - 1, &cached));
    const ffl_line *line = cached.data;
    const ffl_error *refusal = error_in(line);
    ffl_status status = FFL_OK;
    if (refusal && job->error)
        *job->error = *refusal;
    if (refusal)
        status = ffl_feature_blame(feature, job->error, refusal->status);
    else if (bounds_meet(line->info.bounds, area))
        status = visit(user, line);
    ffl_cache_release(job->context, &cached);
    return status;
}

ffl_status ffl_add_all_roads(const ffl_feature *feature, ffl_pieces *list)
{
    const ffl_features *features = list_of(feature);
    ffl_found near;
    FFL_TRY(ffl_area_index_find(list->job, &features->index, list->area, &near));
    for (size_t i = 0; i < near.count; i++)
        if (features->members[near.numbers[i]].type == &ffl_road_feature)
            FFL_TRY(ffl_visit_road(list->job, &features->members[near.numbers[i]], list->area,
                                   ffl_add_pieces, list));
    return FFL_OK;
}
