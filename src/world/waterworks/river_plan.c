/* The course of an ordered river, and the side valleys that run to it. */
#include "base/hash.h"
#include "base/memory.h"
#include "world/waterworks/planning.h"

enum { SIDE_STEPS = 24, FORK_DEPTH = 2 };
enum { AHEAD, TO_LEFT, TO_RIGHT, CHOICES };

static const double MEANDER_WIDTHS = 6.5; /* from one bend to the next */
/* A mouth on ground this far over the spring's means that the points were given the wrong way round. */
static const float MOST_RISE_M = 3;
/* The most by which two reaches of one river may differ where their waters touch. */
static const float MOST_STEP_M = 1;
/* A side valley needs ground that rises from the river. On a steep slope it would be only a slot. */
static const float LEAST_SIDE_SLOPE = 0.03f, MOST_SIDE_SLOPE = 0.27f;

typedef struct drawing {
    const ffl_waterworks *works;
    const ffl_feature *feature;
    const ffl_river_order *order;
    uint64_t seed;
    ffl_station *stations;
    size_t count;
    ffl_runs *plan;
} drawing;

/* ---- The river */

static double step_of(const ffl_river_order *order)
{
    return ffl_clampd(0.4 * order->width, 3, 40);
}

static double step_count(const ffl_river_order *order, const ffl_corner *from, const ffl_corner *to)
{
    return floor((to->along - from->along) / step_of(order)) + 1;
}

/* The corner of the curve at the next of the user's points. */
static const ffl_corner *next_point(const ffl_footprint *place, const ffl_corner *c, size_t point)
{
    do
        c++;
    while (c + 1 < place->corners + place->corner_count &&
           (c->x != place->points[2 * point] || c->z != place->points[2 * point + 1]));
    return c;
}

/* Bends that grow from nothing at each of the user's points, so that it passes through them. */
static double swing_at(const drawing *d, double along, double from_point, double span)
{
    const double bend = MEANDER_WIDTHS * (d->order->width + 3), turns = along / bend;
    const double phase = 0.5 * turns + 0.45 * ffl_sway(d->seed, 0.6 * turns);
    const double t = 2 * (phase - floor(phase)) - 1, wave = 4 * t * (1 - fabs(t));
    const double swing = wave * (0.6 + 0.4 * ffl_sway(d->seed + 1, 0.45 * turns)) * 0.36 +
                         0.6 * ffl_sway(d->seed + 2, turns / 2.7);
    const double eased = ffl_mind(from_point / bend, 1);
    return d->order->meander * swing * ffl_mind(bend, 0.3 * span) * eased * (2 - eased);
}

static void lay_span(drawing *d, const ffl_corner *from, const ffl_corner *to)
{
    const double steps = step_count(d->order, from, to), span = to->along - from->along;
    const ffl_corner *c = from, *end = d->feature->place.corners + d->feature->place.corner_count - 1;
    for (int i = 0; i < steps + (to == end); i++) {
        const double run = span * i / steps, along = from->along + run;
        while (c + 1 < to && c[1].along < along)
            c++;
        /* The heading turns evenly from chord to chord, or a swing would jump at each corner. */
        const ffl_corner *a = c - (c > from), *b = c + 1 + (c + 1 < to);
        const ffl_segment chord = ffl_segment_between(c->x, c->z, c[1].x, c[1].z);
        const ffl_segment in = ffl_segment_between(a->x, a->z, c[1].x, c[1].z);
        const ffl_segment out = ffl_segment_between(c->x, c->z, b->x, b->z);
        const double t = (along - c->along) / ffl_maxd(chord.length, 1e-9);
        const double swing = swing_at(d, along, ffl_mind(run, span - run), span);
        const float width = d->order->width;
        d->stations[d->count++] =
            (ffl_station){c->x + t * (c[1].x - c->x) - swing * (in.south + t * (out.south - in.south)),
                          c->z + t * (c[1].z - c->z) + swing * (in.east + t * (out.east - in.east)),
                          .width = width * (1 + 0.2f * d->order->meander *
                                                    ffl_sway(d->seed + 3, along / (3 * width + 9))),
                          .catchment = 1e6f * width * width / 9};
    }
}

static ffl_status lay_river(ffl_job *job, drawing *d)
{
    const ffl_footprint *place = &d->feature->place;
    const double length = place->corners[place->corner_count - 1].along;
    d->stations =
        FFL_SCRATCH(job, ffl_station, (size_t)(length / step_of(d->order)) + place->point_count + 2);
    if (!d->stations)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_corner *from = place->corners;
    for (size_t point = 1; point < place->point_count; point++) {
        const ffl_corner *to = next_point(place, from, point);
        lay_span(d, from, to);
        from = to;
    }
    return FFL_OK;
}

/* A river that does not come out of other water grows from a brook. */
static void taper_spring(const drawing *d)
{
    const size_t count =
        (size_t)ffl_mind(0.15 * (double)d->count, 30 * d->order->width / step_of(d->order));
    for (size_t i = 0; !d->stations->is_open && i < count; i++) {
        const float share = 0.25f + 0.75f * sqrtf((float)i / (float)count);
        d->stations[i].width *= share;
        d->stations[i].catchment *= share * share;
    }
}

static ffl_status check_climb(ffl_job *job, const drawing *d, const ffl_grade *grade)
{
    const ffl_station *s = d->stations;
    const size_t last = d->count - 1;
    const float rise = s[last].level + grade->cuts[last] - (s->level + grade->cuts[0]);
    if (rise > MOST_RISE_M && !d->order->may_climb)
        return FFL_FAIL(job->error, FFL_ERROR_RECIPE, "points",
                        "it would have to climb: its last point is %.0f m higher than its first. "
                        "`points` run from the spring down to the mouth",
                        rise);
    if (grade->lake_above)
        return FFL_FAIL(job->error, FFL_ERROR_RECIPE, "points",
                        "it would have to climb into the lake at %.0f, %.0f",
                        grade->lake_above->place.x, grade->lake_above->place.z);
    size_t worst = 0;
    for (size_t i = 0; i < d->count; i++)
        worst = grade->cuts[i] > grade->cuts[worst] ? i : worst;
    if (grade->cuts[worst] > d->order->max_cut + 2)
        return FFL_FAIL(
            job->error, FFL_ERROR_RECIPE, "points",
            "it would have to climb %.0f m, over the ground at %.0f, %.0f. Move its `points`, "
            "or raise `max_cut` from %g m for a gorge",
            grade->cuts[worst], s[worst].x, s[worst].z, d->order->max_cut);
    return FFL_OK;
}

/* `along` has the metres to each station. */
static ffl_status check_reaches(ffl_job *job, const drawing *d, const ffl_area_index *runs,
                                const double *along)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    for (size_t i = 0; i < d->count; i++) {
        const ffl_station *a = &d->stations[i];
        const double touch = a->width + step_of(d->order);
        ffl_found near;
        FFL_TRY(ffl_area_index_find(job, runs,
                                    ffl_area_grown((ffl_area){a->x, a->z, a->x, a->z}, touch), &near));
        for (size_t n = 0; n < near.count * (FFL_RUN_STATIONS - 1); n++) {
            const size_t j = near.numbers[n / (FFL_RUN_STATIONS - 1)] * (FFL_RUN_STATIONS - 1) +
                             n % (FFL_RUN_STATIONS - 1) + 1;
            if (j >= d->count || along[j] - along[i] < 4 * touch)
                continue;
            const ffl_station *b = &d->stations[j];
            if (a->level - b->level > MOST_STEP_M &&
                ffl_segment_between(a->x, a->z, b->x, b->z).length < touch)
                return FFL_FAIL(
                    job->error, FFL_ERROR_RECIPE, "points",
                    "it runs into itself at %.0f, %.0f, where it is %.0f m lower the second time. "
                    "Put its `points` in order, or move them apart",
                    a->x, a->z, a->level - b->level);
        }
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

/* Refuses a river that comes back to itself lower down. The plan holds only its own runs as yet. */
static ffl_status check_loops(ffl_job *job, const drawing *d)
{
    double *along = FFL_SCRATCH(job, double, d->count);
    if (!along)
        return FFL_FAIL_MEMORY(job->error);
    along[0] = 0;
    for (size_t i = 1; i < d->count; i++) {
        const ffl_station *s = &d->stations[i];
        along[i] = along[i - 1] + ffl_segment_between(s[-1].x, s[-1].z, s->x, s->z).length;
    }
    ffl_area_index runs = {0};
    ffl_status status = ffl_area_index_build(job->context, &d->plan->runs->channel,
                                             sizeof *d->plan->runs, d->plan->count, &runs, job->error);
    if (status == FFL_OK)
        status = check_reaches(job, d, &runs, along);
    ffl_free(job->context, runs.entries);
    return status;
}

/* ---- Side valleys. Each is traced upward, from its mouth. */

typedef struct branch {
    ffl_station mouth;
    double east, south, length;
    uint64_t seed;
    int depth;
} branch;

static void turn(double *east, double *south, double by)
{
    const ffl_segment turned = ffl_segment_between(0, 0, *east - by * *south, *south + by * *east);
    *east = turned.east;
    *south = turned.south;
}

/* Steps toward lower ground, so that it takes over a gully where there is one, and stops at a crest or
 * at other water. Returns the count of stations, and the ground at each. */
static ffl_status trace_branch(ffl_job *job, const drawing *d, branch b, ffl_station *stations,
                               float *ground, size_t *count)
{
    const double step = b.length / SIDE_STEPS;
    double *x, *z, bent = 0;
    ffl_domain probes;
    FFL_TRY(ffl_new_probes(job, CHOICES, 16, &x, &z, &probes));
    stations[0] = b.mouth;
    ground[0] = b.mouth.level;
    const ffl_mark mark = ffl_scratch_mark(job);
    for (*count = 1; *count <= SIDE_STEPS; ++*count) {
        const ffl_station *at = &stations[*count - 1];
        for (int k = 0; k < CHOICES; k++) {
            const double aside = k == AHEAD ? 0 : k == TO_LEFT ? -1.5 : 1.5;
            x[k] = at->x + step * (b.east - aside * b.south);
            z[k] = at->z + step * (b.south + aside * b.east);
        }
        ffl_sounding found;
        FFL_TRY(ffl_sound(job, d->works, FFL_AFTER_EARTH, NULL, &probes, &found));
        const float *h = found.ground;
        if (found.surface[AHEAD] > FFL_DRY || h[AHEAD] < b.mouth.level)
            break;
        stations[*count] = (ffl_station){x[AHEAD], z[AHEAD], .level = 0};
        ground[*count] = h[AHEAD];
        /* Where the ground only tilts, it heads up the slope; where it has a hollow, it keeps to that.
         */
        const double hollow = h[TO_LEFT] + h[TO_RIGHT] - 2 * h[AHEAD], tilt = h[TO_RIGHT] - h[TO_LEFT];
        const double by = ffl_clampd(tilt / step * (hollow > 0.05 * step ? -0.5 : 0.15), -0.2, 0.2) +
                          0.3 * ffl_sway(b.seed, (double)*count / 3) - 0.2 * bent;
        turn(&b.east, &b.south, by);
        bent += by;
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status add_branch(ffl_job *job, const drawing *d, branch b)
{
    ffl_station up[SIDE_STEPS + 1], down[SIDE_STEPS + 1];
    float ground[SIDE_STEPS + 1], cuts[SIDE_STEPS + 1];
    size_t count;
    const ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(trace_branch(job, d, b, up, ground, &count));
    ffl_scratch_rewind(job, mark);
    size_t head = 0;
    for (size_t i = 0; i < count; i++)
        head = ground[i] > ground[head] ? i : head;
    const float rise = ground[head] - b.mouth.level,
                length = (float)(b.length * (double)head / SIDE_STEPS);
    if (head < SIDE_STEPS / 3 || rise < LEAST_SIDE_SLOPE * length || rise > MOST_SIDE_SLOPE * length)
        return FFL_OK;
    float floor = INFINITY;
    for (size_t i = head + 1; i--;) {
        const float t = (float)i / (float)head, sag = ffl_minf(0.3f * rise, 0.07f * length);
        floor =
            ffl_minf(floor, ffl_minf(b.mouth.level + rise * t, ground[i]) - 2 * sag * t * (1 - t * t));
        up[i].level = ffl_maxf(floor, b.mouth.level + 0.01f * length * t);
        up[i].width = up[i].catchment = 0;
        up[i].is_open = false;
        down[head - i] = up[i];
        cuts[head - i] = ground[i] - up[i].level;
    }
    ffl_fit_valley(down, cuts, head + 1, (float)(0.45 * b.length));
    FFL_TRY(ffl_add_course(job, d->plan, FFL_SIDE_VALLEY, down, head + 1));
    for (uint64_t fork = 0; b.depth < FORK_DEPTH && fork < 3; fork++) {
        const uint64_t dice = ffl_hash(b.seed, fork);
        const double t = 0.2 + 0.2 * ((double)fork + ffl_hash_unit(dice));
        const ffl_station *at = &up[(size_t)(t * (double)head)];
        const ffl_segment way = ffl_segment_between(at->x, at->z, at[1].x, at[1].z);
        branch next = {*at, way.east, way.south, 0.6 * (1 - t) * length, dice, b.depth + 1};
        turn(&next.east, &next.south, (fork + b.seed) % 2 ? 1.1 : -1.1);
        if (next.length > 40)
            FFL_TRY(add_branch(job, d, next));
    }
    return FFL_OK;
}

static ffl_status add_side_valleys(ffl_job *job, const drawing *d)
{
    const double apart = ffl_maxd(0.45 * d->order->side, 30) / step_of(d->order);
    for (size_t n = 0; d->order->side > 40 && (double)n < 2 * (double)d->count / apart; n++) {
        const uint64_t dice = ffl_hash(d->seed, n);
        const size_t i = (size_t)(0.5 * apart * ((double)n + 0.9 * ffl_hash_unit(dice)));
        const size_t near = (size_t)(0.3 * apart) + 1;
        if (i < near || i + near >= d->count || d->stations[i].is_open)
            continue;
        const ffl_station *a = &d->stations[i - near], *b = &d->stations[i + near];
        const ffl_segment upstream = ffl_segment_between(b->x, b->z, a->x, a->z);
        branch side = {d->stations[i], upstream.east, upstream.south,
                       d->order->side * (0.45 + 0.55 * ffl_hash_unit(ffl_mix(dice))), .seed = dice};
        turn(&side.east, &side.south, n % 2 ? 1.7 : -1.7);
        FFL_TRY(add_branch(job, d, side));
    }
    return FFL_OK;
}

/* Side valleys are left out of a draft, so that no river sinks into those of another. */
ffl_status ffl_plan_river(ffl_job *job, const ffl_waterworks *works, const ffl_work *work,
                          ffl_works_step after, ffl_runs *plan)
{
    const ffl_feature *feature = work->feature;
    drawing d = {works, feature, feature->state, ffl_hash_text(feature->op->seed, feature->info.name),
                 .plan = plan};
    FFL_TRY(lay_river(job, &d));
    ffl_grade grade = {after, feature, INFINITY, -INFINITY, .most_valley = d.order->valley};
    FFL_TRY(ffl_grade_course(job, works, &grade, d.stations, d.count));
    FFL_TRY(check_climb(job, &d, &grade));
    taper_spring(&d);
    FFL_TRY(ffl_add_course(job, plan, FFL_ORDERED_RIVER, d.stations, d.count));
    if (after != FFL_AFTER_DRAFTS)
        return FFL_OK;
    FFL_TRY(check_loops(job, &d));
    return add_side_valleys(job, &d);
}
