/* Planning is lazy. The ground at a road's points, which is quick to sound, says where its line may go,
 * and only a window that comes that near asks for the line. */
#include "base/hash.h"
#include "base/memory.h"
#include "rail/main/railway.h"
#include "rail/road/road.h"

#include <string.h>

enum { CACHED_STOPS, CACHED_LINE, CACHED_EDITION };

static const double TOUCH_M = 16;    /* lines that are farther apart do not meet */
static const double STRAY_M = 200;   /* how far hops may leave their fences as they are joined */
static const double CROWDED_M = 100; /* across the overlap of two lines' bounds */
static const double ALIKE_M = 0.01;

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

/* ---- Lines. One with no pegs holds a verdict instead. */

typedef struct verdict {
    ffl_error refusal; /* if there is none, the line is as edition 0 */
    bool is_crowded;   /* other roads are so near that a later edition may yet differ */
} verdict;

static const verdict *verdict_in(const ffl_line *line)
{
    return line->peg_count ? NULL : (const verdict *)(const void *)line->pegs;
}

/* Gives the cache the line if `status` is FFL_OK and there is one, and otherwise the verdict. */
static ffl_status hand_in(ffl_job *job, ffl_status status, ffl_line *line, verdict v, void **result,
                          size_t *bytes)
{
    if (status == FFL_OK && line) {
        *result = line;
        *bytes = line->bytes;
        return FFL_OK;
    }
    ffl_free(job->context, line);
    v.refusal.status = status;
    /* What another feature is to blame for may not last as long as this key. */
    if (status != FFL_OK && (status != FFL_ERROR_LIMIT || v.refusal.node != FFL_NO_NODE)) {
        if (job->error)
            *job->error = v.refusal;
        return status;
    }
    *result = line = ffl_alloc_zeroed(job->context, 1, *bytes = sizeof *line + sizeof v);
    if (!line)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(line->pegs, &v, sizeof v);
    return FFL_OK;
}

/* What a line is planned from. */
typedef struct setting {
    ffl_job *job;
    const ffl_feature *feature;
    const ffl_line *draft; /* its edition 0, unless that is what is planned */
    ffl_line **others;     /* copies of the lines near the draft */
    size_t count, capacity;
    uint64_t key;
    bool touches, is_crowded;
} setting;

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

static bool is_alike(const ffl_line *a, const ffl_line *b)
{
    for (int i = 0; i < a->peg_count; i++)
        if (fabs(a->pegs[i].y - b->pegs[i].y) > ALIKE_M ||
            a->pegs[i].is_over_track != b->pegs[i].is_over_track)
            return false;
    return a->info.stretch_count == b->info.stretch_count &&
           memcmp(a->info.stretches, b->info.stretches, a->info.stretch_count * sizeof(ffl_stretch)) ==
               0;
}

/* A draft keeps its course if new heights are enough to meet its neighbours. `line` stays NULL if it
 * needs no change. */
static ffl_status lay(ffl_job *job, const setting *s, ffl_line **line)
{
    const ffl_road *road = s->feature->state;
    ffl_brief brief = ffl_brief_of(&road->itinerary);
    brief.others = (const ffl_line *const *)s->others;
    brief.other_count = s->count;
    brief.meets_itself = road->itinerary.count > 2;
    ffl_xz trouble = {0, 0};
    if (s->draft)
        FFL_TRY(ffl_lay_again(job, &brief, s->draft, line, &trouble));
    if (!*line) {
        const ffl_status status = plan(job, road, &brief, line);
        return status != FFL_ERROR_LIMIT || !s->draft || job->error->node != FFL_NO_NODE
                   ? status
                   : FFL_FAIL(
                         job->error, status, "points",
                         "near %.0f,%.0f it runs into another line, which it can neither join nor pass "
                         "over or under; move its points, end it on that line, or raise `max_grade`",
                         brief.origin.x + trouble.x, brief.origin.z + trouble.z);
    }
    if (is_alike(*line, s->draft)) {
        ffl_free(job->context, *line);
        *line = NULL;
    }
    return FFL_OK;
}

static ffl_status make_line(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    const setting *s = user;
    ffl_error *const callers = job->error;
    verdict v = {.is_crowded = s->is_crowded};
    ffl_line *line = NULL;
    job->error = &v.refusal;
    const ffl_status status = lay(job, s, &line);
    job->error = callers;
    if (line) {
        line->identity = key->source;
        line->is_bedded = true;
    }
    return hand_in(job, status, line, v, result, bytes);
}

/* ---- Editions. Those with the same neighbours share one planning. */

static ffl_cache_maker make_edition;

static ffl_status get_edition(ffl_job *job, const ffl_feature *feature, int edition, ffl_cached *cached)
{
    const ffl_road *road = feature->state;
    const ffl_cache_key key = {.source = road->keys[edition],
                               .kind = edition ? CACHED_EDITION : CACHED_LINE,
                               .level = edition};
    return edition ? ffl_cache_get(job, &key, make_edition, feature, cached)
                   : ffl_cache_get(job, &key, make_line, &(setting){.feature = feature}, cached);
}

/* Trades an edition that is as edition 0 for that one. */
static ffl_status resolve(ffl_job *job, const ffl_feature *feature, ffl_cached *cached)
{
    const verdict *v = verdict_in(cached->data);
    if (!v || v->refusal.status != FFL_OK)
        return FFL_OK;
    ffl_cache_release(job->context, cached);
    return get_edition(job, feature, 0, cached);
}

static ffl_status add_neighbour(void *user, const ffl_line *line)
{
    setting *s = user;
    if (verdict_in(line))
        return FFL_OK;
    const ffl_area both =
        bounds_overlap(bounds_grown(line->info.bounds, TOUCH_M), s->draft->info.bounds);
    const double overlap = ffl_mind(both.east - both.west, both.south - both.north);
    if (overlap < 0)
        return FFL_OK;
    ffl_line **others = (ffl_line **)ffl_grow(s->job->context, (void *)s->others, &s->capacity,
                                              s->count + 1, sizeof(void *));
    if (!others)
        return FFL_FAIL_MEMORY(s->job->error);
    s->others = others;
    FFL_TRY(ffl_line_hand_out(s->job, line, &others[s->count]));
    s->count++;
    s->key = ffl_hash(s->key, line->identity);
    s->touches = s->touches || ffl_lines_touch(s->draft, line);
    s->is_crowded |= overlap > CROWDED_M;
    return FFL_OK;
}

/* A road that its own neighbours leave alone is followed no further back. */
static ffl_status add_road(setting *s, const ffl_feature *other, int edition)
{
    ffl_job *job = s->job;
    ffl_cached cached;
    FFL_TRY(get_edition(job, other, ffl_mini(edition, 1), &cached));
    const verdict *v = verdict_in(cached.data);
    if (edition > 1 && (!v || v->is_crowded || v->refusal.status != FFL_OK)) {
        ffl_cache_release(job->context, &cached);
        FFL_TRY(get_edition(job, other, edition, &cached));
    }
    FFL_TRY(resolve(job, other, &cached));
    const ffl_status status = add_neighbour(s, cached.data);
    ffl_cache_release(job->context, &cached);
    return status;
}

static ffl_status find_neighbours(setting *s, int edition)
{
    const ffl_road *road = s->feature->state;
    const ffl_features *list = list_of(s->feature);
    const ffl_area area = bounds_grown(s->draft->info.bounds, TOUCH_M);
    if (road->main_line) {
        s->key = ffl_hash(s->key, road->main_line->key);
        FFL_TRY(ffl_each_leg_within(s->job, road->main_line, area, add_neighbour, s));
    }
    ffl_found near;
    FFL_TRY(ffl_area_index_find(s->job, &list->index, area, &near));
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *other = &list->members[near.numbers[i]];
        bool may = false;
        if (is_earlier_road(other, s->feature))
            FFL_TRY(may_enter(s->job, other->state, area, &may));
        if (may)
            FFL_TRY(add_road(s, other, edition - 1));
    }
    return FFL_OK;
}

static ffl_status revise(setting *s, int edition, void **result, size_t *bytes)
{
    ffl_job *job = s->job;
    if (!verdict_in(s->draft))
        FFL_TRY(find_neighbours(s, edition));
    if (!s->touches)
        return hand_in(job, FFL_OK, NULL, (verdict){.is_crowded = s->is_crowded}, result, bytes);
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job, &(ffl_cache_key){.source = s->key, .kind = CACHED_LINE}, make_line, s,
                          &cached));
    const verdict *v = verdict_in(cached.data);
    ffl_line *copy = NULL;
    ffl_status status = v ? FFL_OK : ffl_line_copy(job, cached.data, &copy);
    if (status == FFL_OK)
        status = hand_in(job, v ? v->refusal.status : FFL_OK, copy,
                         v ? *v : (verdict){.is_crowded = false}, result, bytes);
    ffl_cache_release(job->context, &cached);
    return status;
}

static ffl_status make_edition(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                               size_t *bytes)
{
    ffl_cached draft;
    FFL_TRY(get_edition(job, user, 0, &draft));
    setting s = {job, user, draft.data, .key = ((const ffl_line *)draft.data)->identity};
    const ffl_status status = revise(&s, key->level, result, bytes);
    for (size_t i = 0; i < s.count; i++)
        ffl_line_destroy(s.others[i]);
    ffl_free(job->context, (void *)s.others);
    ffl_cache_release(job->context, &draft);
    return status;
}

ffl_status ffl_visit_road(ffl_job *job, const ffl_feature *feature, ffl_area area,
                          ffl_laid_visitor *visit, void *user)
{
    bool may;
    FFL_TRY(may_enter(job, feature->state, area, &may));
    if (!may)
        return FFL_OK;
    ffl_cached cached;
    FFL_TRY(get_edition(job, feature, FFL_EDITIONS - 1, &cached));
    FFL_TRY(resolve(job, feature, &cached));
    const ffl_line *line = cached.data;
    const ffl_error *refusal = verdict_in(line) ? &verdict_in(line)->refusal : NULL;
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
