#include "base/cache.h"
#include "base/hash.h"
#include "base/memory.h"
#include "world/features/peak.h"
#include "world/runoff.h"
#include "world/waterworks/planning.h"

/* Valleys may fall this steeply from the edge of a pad or from a summit, which they must leave whole.
 */
static const float HELD_SLOPE = 0.6f;
static const double HELD_REACH_M = 150;

/* ---- Compiling */

static ffl_work work_for(const ffl_feature *feature, bool has_streams)
{
    const double span = ffl_area_span(feature->place.bounds);
    const bool is_lake = ffl_is_ordered_lake(feature), is_river = ffl_is_ordered_river(feature);
    ffl_work work = {.feature = feature,
                     .margin = is_lake    ? ffl_clampd(5 * span, 300, 3000)
                               : is_river ? ffl_clampd(0.3 * span, 200, 1000)
                                          : ffl_clampd(0.5 * ffl_area_span(feature->area), 250, 1500),
                     .has_drains = has_streams || is_lake || is_river};
    work.area = ffl_area_grown(feature->area, work.margin + 2 * ffl_drain_valley(&work));
    return work;
}

typedef struct keying {
    const ffl_waterworks *works;
    ffl_works_step step;
    ffl_area area;
    uint64_t key;
} keying;

static void take_key(void *user, size_t number)
{
    keying *k = user;
    const ffl_work *work = &k->works->works[number];
    if (k->step == FFL_AFTER_DRAINS || ffl_areas_meet(work->feature->area, k->area))
        k->key = ffl_hash(k->key, work->keys[k->step]);
}

/* A step's plan depends on what the step before has built near it. */
static void settle_keys(ffl_waterworks *works, ffl_works_step step)
{
    const ffl_world *world = works->world;
    const uint64_t ground = ffl_hash_double(world->natural->key, world->info.sea_level);
    for (ffl_work *work = works->works; work < works->works + works->count; work++) {
        const bool is_drain = step == FFL_AFTER_DRAINS;
        keying near = {works, step - 1,
                       ffl_area_grown(is_drain ? work->area : work->feature->area, HELD_REACH_M),
                       .key = ffl_hash(ground, work->keys[step - 1])};
        const bool is_planned = is_drain ? work->has_drains : ffl_is_ordered_river(work->feature);
        if (is_planned)
            ffl_area_index_visit(&works->index, near.area, take_key, &near);
        work->keys[step] = is_planned ? near.key : work->keys[step - 1];
    }
}

ffl_status ffl_waterworks_gather(ffl_waterworks *works, const ffl_world *world, ffl_error *error)
{
    const ffl_features *list = &world->features;
    bool is_wet = world->water.count;
    for (size_t i = 0; i < list->listed; i++)
        is_wet |= ffl_is_ordered_lake(&list->members[i]) || ffl_is_ordered_river(&list->members[i]);
    const bool has_streams = world->water.count || ffl_has_runoff(world);
    if (!(is_wet || has_streams) || !list->listed)
        return FFL_OK;
    works->world = world;
    if (!(works->works = FFL_ALLOC(world->context, ffl_work, list->listed)))
        return FFL_FAIL_MEMORY(error);
    uint64_t key = 0;
    for (const ffl_feature *f = list->members; f < list->members + list->listed; f++)
        if (ffl_is_ordered_river(f) || (f->type->phase == FFL_PHASE_EARTH && f->type->shape)) {
            ffl_work *work = &works->works[works->count++];
            *work = work_for(f, has_streams);
            key = ffl_hash(key, work->keys[FFL_AFTER_EARTH] = f->key);
        }
    if (!works->count)
        return FFL_OK;
    FFL_TRY(ffl_area_index_build(world->context, &works->works->area, sizeof *works->works,
                                 works->count, &works->index, error));
    for (int step = FFL_AFTER_DRAFTS; step < FFL_WORKS_STEPS; step++)
        settle_keys(works, (ffl_works_step)step);
    FFL_TRY(ffl_find_water_paths(world->natural, &works->paths, error));
    ffl_paths_through_features(&works->paths, list, ffl_hash_double(key, world->info.sea_level));
    works->paths.is_wet = is_wet;
    return FFL_OK;
}

void ffl_waterworks_free(ffl_context *context, ffl_waterworks *works)
{
    ffl_free(context, works->works);
    ffl_free(context, works->index.entries);
    ffl_free(context, works->paths.steps);
}

uint64_t ffl_waterworks_key(const ffl_waterworks *works, ffl_area area)
{
    keying near = {works, FFL_AFTER_DRAINS, area, .key = 0};
    if (works->count)
        ffl_area_index_visit(&works->index, area, take_key, &near);
    return near.key;
}

/* ---- Plans */

typedef struct plan {
    size_t count;
    ffl_run runs[];
} plan;

typedef struct order {
    const ffl_waterworks *works;
    const ffl_work *work;
} order;

static ffl_status make_plan(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    const order *o = user;
    ffl_runs made = {FFL_ALLOC(job->context, ffl_run, 1), 0, 1};
    if (!made.runs)
        return FFL_FAIL_MEMORY(job->error);
    ffl_status status =
        key->kind == FFL_AFTER_DRAINS
            ? ffl_plan_drains(job, o->works, o->work, &made)
            : ffl_plan_river(job, o->works, o->work, (ffl_works_step)(key->kind - 1), &made);
    *bytes = sizeof(plan) + made.count * sizeof(ffl_run);
    plan *kept = *result = status == FFL_OK ? ffl_alloc(job->context, 1, *bytes) : NULL;
    if (kept)
        kept->count = made.count;
    for (size_t i = 0; kept && i < made.count; i++)
        kept->runs[i] = made.runs[i];
    ffl_free(job->context, made.runs);
    if (status != FFL_OK)
        return ffl_feature_blame(o->work->feature, job->error, status);
    return kept ? FFL_OK : FFL_FAIL_MEMORY(job->error);
}

static bool reaches(const ffl_run *run, ffl_area area)
{
    return ffl_areas_meet(run->valley, area) || ffl_areas_meet(run->channel, area);
}

static ffl_status take_runs(ffl_job *job, const order *o, ffl_works_step step, ffl_area area,
                            ffl_runs *near)
{
    ffl_cached cached;
    const ffl_cache_key key = {.source = o->work->keys[step], .kind = (int32_t)step};
    FFL_TRY(ffl_cache_get(job, &key, make_plan, o, &cached));
    const plan *p = cached.data;
    size_t count = near->count;
    for (size_t i = 0; i < p->count; i++)
        count += reaches(&p->runs[i], area);
    if (count > near->capacity) {
        ffl_run *runs = FFL_SCRATCH(job, ffl_run, near->capacity = 2 * count);
        near->runs = runs && near->count ? memcpy(runs, near->runs, near->count * sizeof *runs) : runs;
    }
    for (size_t i = 0; near->runs && i < p->count; i++)
        if (reaches(&p->runs[i], area))
            near->runs[near->count++] = p->runs[i];
    ffl_cache_release(job->context, &cached);
    return near->count == count ? FFL_OK : FFL_FAIL_MEMORY(job->error);
}

ffl_status ffl_runs_near(ffl_job *job, const ffl_waterworks *works, ffl_works_step step, ffl_area area,
                         ffl_whose whose, ffl_runs *near)
{
    *near = (ffl_runs){FFL_SCRATCH(job, ffl_run, 1), 0, 1};
    if (!near->runs)
        return FFL_FAIL_MEMORY(job->error);
    ffl_found found;
    FFL_TRY(ffl_area_index_find(job, &works->index, area, &found));
    for (size_t i = 0; step != FFL_AFTER_EARTH && i < found.count; i++) {
        const order o = {&works->world->features.waterworks, &works->works[found.numbers[i]]};
        if ((whose.only && o.work->feature != whose.only) || o.work->feature == whose.except)
            continue;
        if (ffl_is_ordered_river(o.work->feature) && ffl_areas_meet(o.work->feature->area, area))
            FFL_TRY(take_runs(job, &o, step == FFL_AFTER_DRAINS ? FFL_AFTER_RIVERS : step, area, near));
        if (step == FFL_AFTER_DRAINS && o.work->has_drains)
            FFL_TRY(take_runs(job, &o, step, area, near));
    }
    return FFL_OK;
}

/* ---- Ground */

static float held_under(float top, double past)
{
    return past <= 0 ? top : top - HELD_SLOPE * (float)(past / (1 - past / HELD_REACH_M));
}

/* Puts back what valleys have taken from pads and summits. */
static ffl_status spare_held(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                             const float *before, float *heights, float **past_pads)
{
    const size_t count = ffl_domain_count(domain);
    FFL_TRY(ffl_find_held(job, works, domain, HELD_REACH_M, past_pads));
    for (size_t i = 0; i < count; i++)
        if (heights[i] < before[i] && (*past_pads)[i] < HELD_REACH_M)
            heights[i] = ffl_maxf(heights[i], held_under(before[i], (*past_pads)[i]));
    const ffl_features *list = &works->world->features;
    ffl_found near;
    FFL_TRY(ffl_area_index_find(job, &list->index,
                                ffl_area_grown(ffl_domain_area(domain), HELD_REACH_M), &near));
    for (size_t n = 0; n < near.count; n++) {
        const ffl_footprint *summit = ffl_peak_summit(&list->members[near.numbers[n]]);
        if (!summit)
            continue;
        for (ffl_samples s = ffl_samples_in(domain, ffl_area_grown(summit->bounds, HELD_REACH_M));
             ffl_samples_next(&s);) {
            const double past = ffl_footprint_distance(summit, s.x, s.z, HELD_REACH_M);
            if (heights[s.index] < before[s.index] && past < HELD_REACH_M)
                heights[s.index] = ffl_maxf(heights[s.index], held_under(before[s.index], past));
        }
    }
    return FFL_OK;
}

/* Later features and valleys may have cut a lake's rim. A pad stays as it is. */
static ffl_status mend_rims(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                            float *heights)
{
    const ffl_features *list = &works->world->features;
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, domain, &near));
    const size_t count = ffl_domain_count(domain);
    float *mended = NULL, *past_pads = NULL;
    for (size_t i = 0; i < near.count; i++) {
        if (!ffl_is_ordered_lake(&list->members[near.numbers[i]]))
            continue;
        if (!mended) {
            if (!(mended = FFL_SCRATCH(job, float, count)))
                return FFL_FAIL_MEMORY(job->error);
            memcpy(mended, heights, count * sizeof *mended);
            FFL_TRY(ffl_find_held(job, works, domain, 1, &past_pads));
        }
        FFL_TRY(ffl_lake_mend_rim(job, &list->members[near.numbers[i]], domain, mended));
    }
    for (size_t i = 0; mended && i < count; i++)
        heights[i] = past_pads[i] <= 0 ? heights[i] : mended[i];
    return FFL_OK;
}

static ffl_status runs_over(ffl_job *job, const ffl_waterworks *works, ffl_works_step step,
                            const ffl_feature *except, const ffl_domain *domain, ffl_runs *near)
{
    const double spacing = ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
    return ffl_runs_near(job, works, step, ffl_area_grown(ffl_domain_area(domain), 2 * spacing),
                         (ffl_whose){.except = except}, near);
}

static ffl_status build_runs(ffl_job *job, const ffl_waterworks *works, ffl_runs near,
                             const ffl_domain *domain, float *heights, ffl_beside **channels)
{
    *channels = NULL;
    const size_t count = ffl_domain_count(domain);
    const double spacing = ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
    if (!near.count)
        return mend_rims(job, works, domain, heights);
    float *before = FFL_SCRATCH(job, float, count), *past_pads;
    if (!before)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(before, heights, count * sizeof *before);
    ffl_fill_courses(&near, FFL_OLD_BED, domain, heights);
    float *filled = FFL_SCRATCH(job, float, count);
    if (!filled)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(filled, heights, count * sizeof *filled);
    FFL_TRY(ffl_cut_course_valleys(job, &near, works->world->natural->seed, domain, filled, heights));
    ffl_fill_courses(&near, FFL_SILT, domain, heights);
    FFL_TRY(spare_held(job, works, domain, before, heights, &past_pads));
    FFL_TRY(mend_rims(job, works, domain, heights));
    FFL_TRY(ffl_find_channels(job, &near, domain, channels));
    const ffl_beside *beside = *channels;
    for (size_t i = 0; i < count; i++) {
        const bool is_held = past_pads[i] <= 0;
        heights[i] = is_held ? before[i] : heights[i];
        if (beside && beside[i].past < INFINITY && (!is_held || beside[i].is_ordered))
            heights[i] = ffl_channel_ground(&beside[i], spacing, heights[i]);
    }
    return FFL_OK;
}

static ffl_status build(ffl_job *job, const ffl_waterworks *works, ffl_works_step step,
                        const ffl_feature *except, const ffl_domain *domain, float *heights,
                        ffl_beside **channels)
{
    ffl_runs near;
    FFL_TRY(runs_over(job, works, step, except, domain, &near));
    return build_runs(job, works, near, domain, heights, channels);
}

ffl_status ffl_build_plan(ffl_job *job, const ffl_waterworks *works, const ffl_runs *made,
                          const ffl_domain *domain, float *heights)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_runs near;
    ffl_beside *beside;
    FFL_TRY(runs_over(job, works, FFL_AFTER_RIVERS, NULL, domain, &near));
    ffl_run *all = FFL_SCRATCH(job, ffl_run, near.count + made->count + 1);
    if (!all)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(all, near.runs, near.count * sizeof *all);
    for (size_t i = 0; i < made->count; i++)
        all[near.count++] = made->runs[i];
    near.runs = all;
    FFL_TRY(build_runs(job, works, near, domain, heights, &beside));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_waterworks_shape(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                                float *heights)
{
    ffl_beside *beside;
    return works->count ? build(job, works, FFL_AFTER_DRAINS, NULL, domain, heights, &beside) : FFL_OK;
}

ffl_status ffl_reshape(ffl_job *job, const ffl_waterworks *works, ffl_works_step step,
                       const ffl_feature *except, const ffl_domain *domain, float *heights,
                       ffl_beside **beside)
{
    FFL_TRY(ffl_features_shape(job, &works->world->features, FFL_PHASE_EARTH, domain, heights));
    return build(job, works, step, except, domain, heights, beside);
}

/* ---- Water */

ffl_status ffl_waterworks_fill(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                               bool with_runoff, float *water, float *flow, float *streams)
{
    const ffl_features *list = &works->world->features;
    const size_t count = ffl_domain_count(domain);
    const double spacing = ffl_maxd(domain->window.spacing_x, domain->window.spacing_z);
    ffl_runs near;
    ffl_beside *beside;
    ffl_found found;
    FFL_TRY(runs_over(job, works, FFL_AFTER_DRAINS, NULL, domain, &near));
    ffl_empty_old_beds(&near, domain, water);
    if (flow)
        ffl_empty_old_beds(&near, domain, streams);
    FFL_TRY(ffl_find_channels(job, &near, domain, &beside));
    FFL_TRY(ffl_features_near(job, list, domain, &found));
    bool is_wet = beside;
    for (size_t i = 0; i < found.count; i++)
        is_wet |= ffl_is_ordered_lake(&list->members[found.numbers[i]]);
    if (!is_wet)
        return FFL_OK;
    float *ground = FFL_SCRATCH(job, float, count), *surface = FFL_SCRATCH(job, float, count);
    if (!ground || !surface)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, list->natural, domain, ground));
    FFL_TRY(ffl_features_shape(job, list, FFL_PHASE_WATER, domain, ground));
    for (size_t i = 0; i < count; i++)
        surface[i] = FFL_DRY;
    FFL_TRY(ffl_find_lakes(job, works, domain, ground, surface, NULL));
    for (size_t i = 0; i < count; i++) {
        const ffl_beside *b =
            beside && beside[i].past < INFINITY && (with_runoff || !beside[i].is_ditch) ? &beside[i]
                                                                                        : NULL;
        if (b && ffl_channel_is_wet(b, spacing) && surface[i] == FFL_DRY)
            surface[i] = b->has_banks
                             ? b->level
                             : ffl_maxf(b->level, water[i] > 0 ? ground[i] + water[i] : FFL_DRY);
        if (surface[i] > ground[i])
            water[i] = surface[i] - ground[i];
        if (b && flow && ffl_channel_flows(b, spacing) && ground[i] <= b->level + 0.5f * (float)spacing)
            streams[i] = flow[i] = ffl_maxf(flow[i], b->catchment);
    }
    return FFL_OK;
}

ffl_status ffl_waterworks_trim_line(ffl_job *job, const ffl_waterworks *works, ffl_river_point *points,
                                    size_t count, ffl_line_visitor *visit, void *user)
{
    double *x, *z;
    ffl_domain probes;
    ffl_runs near;
    FFL_TRY(ffl_new_probes(job, count, 1, &x, &z, &probes));
    float *kept = FFL_SCRATCH(job, float, count);
    if (!kept)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        x[i] = points[i].x;
        z[i] = points[i].z;
        kept[i] = 1;
    }
    FFL_TRY(runs_over(job, works, FFL_AFTER_DRAINS, NULL, &probes, &near));
    ffl_empty_old_beds(&near, &probes, kept);
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && kept[end] > 0;)
            end++;
        if (end >= first + 2)
            FFL_TRY(visit(job, user, points + first, end - first));
    }
    return FFL_OK;
}

ffl_status ffl_waterworks_lines(ffl_job *job, const ffl_waterworks *works, const ffl_window *window,
                                ffl_line_visitor *visit, void *user)
{
    const double spacing = ffl_mind(window->spacing_x, window->spacing_z);
    ffl_runs near;
    FFL_TRY(runs_over(job, works, FFL_AFTER_DRAINS, NULL, &(ffl_domain){.window = *window}, &near));
    ffl_river_point *points = FFL_SCRATCH(job, ffl_river_point, near.count * FFL_RUN_STATIONS + 1);
    if (!points)
        return FFL_FAIL_MEMORY(job->error);
    size_t count = 0;
    for (const ffl_run *run = near.runs; run < near.runs + near.count; run++) {
        if (!ffl_holds_water(run) || run->kind == FFL_DITCH ||
            (run->kind == FFL_STREAM && spacing > 64))
            continue;
        const ffl_station *last = &run->stations[run->count - 1];
        const double step =
            ffl_segment_between(run->stations->x, run->stations->z, last->x, last->z).length /
            (run->count - 1);
        for (int i = count > 0; i < run->count; i++) {
            const ffl_station *s = &run->stations[i];
            if (i % (spacing > 4 * step   ? 8
                     : spacing > 2 * step ? 4
                     : spacing > step     ? 2
                                          : 1) ==
                    0 ||
                s == last)
                points[count++] = ffl_point_of(s);
        }
        const ffl_run *next = run + 1;
        if (!run->ends && next < near.runs + near.count && next->kind == run->kind && !next->starts &&
            next->stations->x == last->x && next->stations->z == last->z)
            continue;
        FFL_TRY(visit(job, user, points, count));
        count = 0;
    }
    return FFL_OK;
}
