/* Where there is no stream, a feature can still stop the rain: behind a peak, or a bank across a gully.
 * A deep hollow that it makes gets a dry valley, over its lowest sill and down to lower ground. What is
 * left after that is silted up. */
#include "base/heap.h"
#include "erosion/lattice.h"
#include "world/features/peak.h"
#include "world/waterworks/planning.h"

/* A hollow deeper than the second is cut open. If that fails, it is still filled, up to the third. */
static const float THINNEST_SILT_M = 0.05f, DEEPEST_SILT_M = 0.8f, MOST_SILT_M = 12;
static const float DEEPEST_DIMPLE_M = 0.2f; /* that is left, where no silt may go */
static const float FALL = 0.004f, MOST_SUNK_M = 1.5f;
/* The way out starts this far under the hollow, since its lowest point lies between samples. */
static const float UNDERCUT_SLOPE = 0.04f;

typedef struct flood {
    int width, count;
    bool *is_outlet;
    float *courses; /* the level of one that a sample is in or on the bank of, or FFL_DRY */
    float *level;   /* to which each sample would be flooded */
    int *next;      /* the way out, which at an outlet is the sample itself */
    int *order;     /* as they were reached */
} flood;

static ffl_status run_flood(ffl_job *job, flood *f, const float *ground)
{
    ffl_heap heap = {FFL_SCRATCH(job, uint64_t, f->count), 0};
    f->level = FFL_SCRATCH(job, float, f->count);
    f->next = FFL_SCRATCH(job, int, f->count);
    f->order = FFL_SCRATCH(job, int, f->count);
    if (!heap.entries || !f->level || !f->next || !f->order)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < f->count; i++) {
        f->level[i] = ground[i];
        f->next[i] = f->is_outlet[i] ? i : -1;
        if (f->is_outlet[i])
            ffl_heap_push(&heap, ground[i], i);
    }
    for (int n = 0; heap.count; n++) {
        const int i = f->order[n] = ffl_heap_pop(&heap);
        for (int way = 0; way < WAYS; way++) {
            /* The edges are outlets, so no step wraps round one. */
            const int j = i + way_offset(way, f->width);
            if (j < 0 || j >= f->count || f->next[j] >= 0)
                continue;
            f->next[j] = i;
            f->level[j] = ffl_maxf(ground[j], f->level[i]);
            ffl_heap_push(&heap, ground[j], j);
        }
    }
    return FFL_OK;
}

/* Water may end in other water, on a pad, or in a crater. */
static ffl_status find_outlets(ffl_job *job, const ffl_waterworks *works, const ffl_overview *view,
                               const ffl_runs *plan, flood *f)
{
    const ffl_domain *domain = &view->domain;
    const int w = domain->window.width, count = (int)ffl_domain_count(domain);
    const float cell = (float)domain->window.spacing_x;
    const ffl_features *list = &works->world->features;
    float *past_pads;
    ffl_beside *own;
    ffl_found near;
    FFL_TRY(ffl_find_held(job, works, domain, 2 * cell, &past_pads));
    FFL_TRY(ffl_find_channels(job, plan, domain, &own));
    FFL_TRY(ffl_features_near(job, list, domain, &near));
    const ffl_beside *others = view->found.beside;
    for (int i = 0; i < count; i++) {
        const ffl_beside *b = !own || (others && others[i].past < own[i].past) ? others : own;
        f->courses[i] = b && b[i].past < INFINITY ? b[i].level : FFL_DRY;
        f->is_outlet[i] = i < w || i >= count - w || i % w == 0 || i % w == w - 1 ||
                          view->found.surface[i] > FFL_DRY || past_pads[i] <= 0 ||
                          (b && ffl_channel_flows(&b[i], cell));
    }
    for (size_t n = 0; n < near.count; n++) {
        const ffl_footprint *top = ffl_peak_top(&list->members[near.numbers[n]]);
        if (!top)
            continue;
        for (ffl_samples s = ffl_samples_in(domain, top->bounds); ffl_samples_next(&s);)
            f->is_outlet[s.index] |= ffl_footprint_distance(top, s.x, s.z, 1) <= 0;
    }
    return FFL_OK;
}

static ffl_station station_at(const ffl_overview *view, int i, float level)
{
    const ffl_window *w = &view->domain.window;
    const int row = i / w->width;
    return (ffl_station){(double)(w->column + i % w->width) * w->spacing_x,
                         (double)(w->row + row) * w->spacing_z, .level = level};
}

static bool is_own(const ffl_overview *view, int i)
{
    const ffl_station at = station_at(view, i, 0);
    return ffl_areas_meet(view->own, (ffl_area){at.x, at.z, at.x, at.z});
}

/* Cuts from a pit, and lowers `ground` along the way, so that later ones may end there. */
static ffl_status drain_pit(ffl_job *job, const ffl_work *work, const ffl_overview *view,
                            const flood *f, int pit, float *ground, ffl_runs *plan)
{
    const float cell = (float)view->domain.window.spacing_x,
                top = ground[pit] - ffl_minf(UNDERCUT_SLOPE * cell, 0.5f);
    size_t count = 1;
    int end = pit;
    for (; f->next[end] != end; end = f->next[end], count++)
        if (ground[end] < top - ffl_minf(FALL * cell * (float)count, MOST_SUNK_M))
            break;
    /* Level ground may have no lower end in sight. */
    const float bottom = ffl_maxf(ground[end], ffl_maxf(view->found.surface[end], f->courses[end]));
    if (count < 2 || bottom > ground[pit] + 0.5f * (f->level[pit] - ground[pit]))
        return FFL_OK;
    ffl_station *s = FFL_SCRATCH(job, ffl_station, 2 * count);
    float *cuts = FFL_SCRATCH(job, float, 2 * count);
    if (!s || !cuts)
        return FFL_FAIL_MEMORY(job->error);
    const float fall = ffl_minf(ffl_maxf(top - bottom, 0) / (float)(count - 1), 4 * FALL * cell);
    float level = ffl_maxf(top, bottom);
    for (int i = pit, n = 0; n < (int)count; i = f->next[i], n++, level -= fall) {
        level = n + 1 == (int)count ? bottom : level;
        s[n] = station_at(view, i, level);
        cuts[n] = ground[i] - level + 0.15f * cell;
        ground[i] = ffl_minf(ground[i], level);
    }
    ffl_smooth_course(s, count);
    ffl_fit_valley(s, cuts, count, (float)ffl_drain_valley(work));
    return ffl_add_course(job, plan, FFL_SPILLWAY, s, count);
}

/* How deep a hollow the features have made at a sample. The natural ground may have had one, such as a
 * sinkhole, but no lake is left as one. */
static float depth_made(const ffl_overview *view, const flood *natural, const flood *built, int i)
{
    const ffl_sounding *found = &view->found;
    if (built->level[i] <= found->ground[i])
        return 0;
    const float had = found->natural_surface[i] > FFL_DRY ? 0 : natural->level[i] - found->natural[i];
    return built->level[i] - found->ground[i] - 1.2f * had;
}

/* A pit of a sample or two is more likely a gully that the samples have missed, which silt would dam.
 * Silt beside a lake or a natural stream would lift its water. */
static bool takes_silt(const ffl_overview *view, const flood *built, int i)
{
    int flooded = 0;
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, built->width);
        if (view->found.surface[j] > FFL_DRY)
            return false;
        flooded += built->level[j] > view->found.ground[j];
    }
    return flooded >= 2 || built->courses[i] > FFL_DRY;
}

static ffl_status cut_spillways(ffl_job *job, const ffl_work *work, const ffl_overview *view,
                                const flood *natural, const flood *built, ffl_runs *plan)
{
    float *ground = view->found.ground;
    /* A way out runs through the hollows that were reached before its own, so those are drained too. */
    for (int n = built->count - 1; n >= 0; n--) {
        const int i = built->order[n];
        const float depth = depth_made(view, natural, built, i);
        bool is_pit =
            depth > DEEPEST_SILT_M || (depth > DEEPEST_DIMPLE_M && !takes_silt(view, built, i));
        for (int way = 0; is_pit && way < WAYS; way++)
            is_pit = ground[i + way_offset(way, built->width)] >= ground[i];
        /* A course's banks would close the cut again. */
        if (is_pit && is_own(view, i) && built->courses[i] == FFL_DRY)
            FFL_TRY(drain_pit(job, work, view, built, i, ground, plan));
    }
    return FFL_OK;
}

/* A row at a time. */
static ffl_status lay_silt(ffl_job *job, const ffl_overview *view, const flood *natural,
                           const flood *built, ffl_runs *plan)
{
    ffl_station ends[2];
    for (int i = 0, length = 0; i < built->count; i++) {
        const float depth = depth_made(view, natural, built, i);
        const bool is_silted = depth > THINNEST_SILT_M && depth < MOST_SILT_M && is_own(view, i) &&
                               takes_silt(view, built, i);
        if (length && (!is_silted || built->level[i] != ends[0].level)) {
            FFL_TRY(ffl_add_course(job, plan, FFL_SILT, ends, 2));
            length = 0;
        }
        if (!is_silted)
            continue;
        ends[1] = station_at(view, i, built->level[i]);
        ends[1].width = (float)view->domain.window.spacing_x;
        if (!length++)
            ends[0] = ends[1];
    }
    return FFL_OK;
}

ffl_status ffl_drain_hollows(ffl_job *job, const ffl_waterworks *works, const ffl_work *work,
                             const ffl_overview *view, ffl_runs *plan)
{
    const int count = (int)ffl_domain_count(&view->domain);
    flood built = {view->domain.window.width, count, .is_outlet = FFL_SCRATCH(job, bool, count),
                   FFL_SCRATCH(job, float, count)},
          natural = built;
    float *ground = view->found.ground, *earth = FFL_SCRATCH(job, float, count);
    if (!built.is_outlet || !built.courses || !earth)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(earth, view->found.natural, (size_t)count * sizeof *earth);
    FFL_TRY(ffl_features_shape(job, &works->world->features, FFL_PHASE_EARTH, &view->domain, earth));
    memcpy(ground, earth, (size_t)count * sizeof *ground);
    FFL_TRY(ffl_build_plan(job, works, plan, &view->domain, ground));
    FFL_TRY(find_outlets(job, works, view, plan, &built));
    FFL_TRY(run_flood(job, &built, ground));
    bool has_hollows = false;
    for (int i = 0; i < count; i++)
        has_hollows |= built.level[i] > ground[i] + THINNEST_SILT_M;
    if (!has_hollows)
        return FFL_OK;
    FFL_TRY(run_flood(job, &natural, view->found.natural));
    const size_t planned = plan->count;
    FFL_TRY(cut_spillways(job, work, view, &natural, &built, plan));
    if (plan->count > planned) {
        memcpy(ground, earth, (size_t)count * sizeof *ground);
        FFL_TRY(ffl_build_plan(job, works, plan, &view->domain, ground));
        FFL_TRY(run_flood(job, &built, ground));
    }
    return lay_silt(job, view, &natural, &built, plan);
}
