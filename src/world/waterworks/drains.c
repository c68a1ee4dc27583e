/* Leads away the water that a feature has stopped or gathered: a lake's, a river's that ends on dry
 * land, and that of each natural stream whose bed it has moved. */
#include "base/memory.h"
#include "erosion/channels.h"
#include "world/runoff.h"
#include "world/water/water.h"
#include "world/waterworks/way_out.h"

enum { BATCH = 128 };

/* A wide feature is drained a square at a time. */
static const double SQUARE_M = 8192, LINE_SPACING_M = 8, PAD_ROOM_M = 10;
static const float LEAST_CATCHMENT_M2 = 1.5e6f, MOST_SPRING_MOVE_M = 10;

typedef struct draining {
    ffl_waterworks *works;
    const ffl_work *work;
    ffl_runs *plan;  /* NULL to find only which beds are dry */
    ffl_area square; /* it leads away the water that is stopped here */
    ffl_area bounds; /* and may lead it anywhere in here */
    ffl_beds streams;
} draining;

static bool holds(ffl_area area, double x, double z)
{
    return x >= area.west && x < area.east && z >= area.north && z < area.south;
}

static ffl_status add_line(ffl_job *job, void *user, ffl_river_point *points, size_t count)
{
    ffl_beds *to = user;
    ffl_bed *beds = ffl_grow(job->context, to->beds, &to->capacity, to->count + count, sizeof *beds);
    if (!beds)
        return FFL_FAIL_MEMORY(job->error);
    to->beds = beds;
    for (size_t i = 0; i < count; i++)
        beds[to->count++] = (ffl_bed){points[i], .starts_line = i == 0};
    return FFL_OK;
}

/* ---- Which streams are stopped, and by what */

/* Two heights in the middle of each bed: its floor, and just over its water. */
static ffl_status probe_beds(ffl_job *job, const ffl_bed *beds, size_t count, ffl_domain *probes,
                             float *heights)
{
    double *x, *z;
    FFL_TRY(ffl_new_probes(job, 2 * count, LINE_SPACING_M / 2, &x, &z, probes));
    for (size_t i = 0; i < 2 * count; i++) {
        const ffl_river_point *p = &beds[i / 2].at;
        x[i] = p->x;
        z[i] = p->z;
        heights[i] = p->level + (i % 2 ? 0.2f : -ffl_channel_depth(p->width));
    }
    return FFL_OK;
}

static bool has_moved(const ffl_river_point *p, const float heights[2])
{
    const float depth = ffl_channel_depth(p->width), least = 0.05f + 0.2f * depth;
    return fabsf(heights[0] - (p->level - depth)) > least ||
           fabsf(heights[1] - (p->level + 0.2f)) > least;
}

static bool is_taken(const ffl_runs *near, const ffl_river_point *p)
{
    const ffl_station *nearest = NULL;
    double least = INFINITY;
    for (const ffl_run *run = near->runs; run < near->runs + near->count; run++)
        for (int i = 0; run->kind == FFL_ORDERED_RIVER && i < run->count; i++) {
            const ffl_station *s = &run->stations[i];
            const double apart = ffl_segment_between(s->x, s->z, p->x, p->z).length;
            nearest = apart < least ? s : nearest;
            least = ffl_mind(least, apart);
        }
    return nearest && least < ffl_corridor(nearest->width) && !nearest->is_open && !p->in_lake &&
           p->width < nearest->width && p->level > nearest->level;
}

static ffl_status find_streams(ffl_job *job, draining *d, ffl_area area)
{
    ffl_beds *s = &d->streams;
    const int64_t column = ffl_floor(area.west / LINE_SPACING_M),
                  row = ffl_floor(area.north / LINE_SPACING_M);
    const ffl_window window = {column,
                               row,
                               (int32_t)(ffl_floor(area.east / LINE_SPACING_M) - column + 2),
                               (int32_t)(ffl_floor(area.south / LINE_SPACING_M) - row + 2),
                               LINE_SPACING_M,
                               LINE_SPACING_M};
    s->count = 0;
    const ffl_world *world = d->works->world;
    FFL_TRY((ffl_has_runoff(world) ? ffl_runoff_rivers : ffl_natural_rivers)(job, world, &window,
                                                                             add_line, s));
    const ffl_mark mark = ffl_scratch_mark(job);
    for (size_t first = 0, count; first < s->count; first += count) {
        for (count = 1;
             count < BATCH && first + count < s->count && !s->beds[first + count].starts_line;)
            count++;
        float heights[2 * BATCH + FFL_MAX_LANES], *past_pads;
        ffl_domain probes;
        ffl_beside *beside;
        FFL_TRY(probe_beds(job, s->beds + first, count, &probes, heights));
        FFL_TRY(ffl_reshape(job, d->works, FFL_AFTER_RIVERS, NULL, &probes, heights, &beside));
        FFL_TRY(ffl_find_held(job, d->works, &probes, 100 + PAD_ROOM_M, &past_pads));
        ffl_runs near;
        FFL_TRY(ffl_runs_near(job, d->works, FFL_AFTER_RIVERS, ffl_domain_area(&probes), (ffl_whose){0},
                              &near));
        for (size_t i = 0; i < count; i++) {
            ffl_bed *b = &s->beds[first + i];
            const bool is_by_pad = past_pads[2 * i] < 0.6 * b->at.width + PAD_ROOM_M;
            b->is_taken = is_taken(&near, &b->at);
            b->is_bared = b->at.in_lake && ffl_lowered_lake_at(&d->works->lowered, b->at.level) >= 0;
            b->is_moved = b->is_taken || b->is_bared || has_moved(&b->at, heights + 2 * i) || is_by_pad;
            /* A stream whose spring has moved only a little still rises there. */
            const float level = heights[2 * i + 1] - 0.2f;
            if (b->starts_line && b->is_moved && !b->is_taken && !is_by_pad && !b->at.in_lake &&
                heights[2 * i + 1] > heights[2 * i] &&
                fabsf(level - b->at.level) < MOST_SPRING_MOVE_M) {
                b->is_moved = false;
                b->at.level = level;
            }
        }
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status acts_on(ffl_job *job, const ffl_waterworks *works, const ffl_feature *feature,
                          const ffl_bed *b, bool *acts)
{
    const ffl_area at = {b->at.x, b->at.z, b->at.x, b->at.z};
    if (ffl_is_ordered_river(feature)) {
        ffl_runs near;
        FFL_TRY(ffl_runs_near(job, works, FFL_AFTER_RIVERS, at, (ffl_whose){.only = feature}, &near));
        *acts = near.count;
        return FFL_OK;
    }
    const double room = 0.6 * b->at.width + PAD_ROOM_M;
    float heights[2 + FFL_MAX_LANES];
    ffl_domain probes;
    FFL_TRY(probe_beds(job, b, 1, &probes, heights));
    const float floor = heights[0], top = heights[1];
    FFL_TRY(
        ffl_feature_blame(feature, job->error, feature->type->shape(job, feature, &probes, heights)));
    *acts = heights[0] != floor || heights[1] != top ||
            (feature->type->is_held &&
             ffl_footprint_distance(&feature->place, at.west, at.north, 2 * room) < room);
    return FFL_OK;
}

static bool is_stop(const ffl_bed *b)
{
    return !b->starts_line && b->is_moved && !b[-1].is_moved;
}

static bool has_lost_spring(const draining *d, const ffl_bed *b)
{
    return b->starts_line && b->is_moved && !b->at.in_lake && holds(d->square, b->at.x, b->at.z);
}

static bool keeps_water(const ffl_work *work)
{
    return ffl_is_ordered_lake(work->feature) || ffl_is_ordered_river(work->feature);
}

/* The work that leads away a stream which stops here, or NULL. Where several features act on it, the
 * one that may lead it furthest does. A river that is wider than that just flows by. */
static ffl_status find_owner(ffl_job *job, const draining *d, const ffl_bed *b, const ffl_work **owner)
{
    *owner = NULL;
    if (b->at.in_lake && b[-1].at.in_lake)
        return FFL_OK;
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_found near;
    FFL_TRY(ffl_area_index_find(job, &d->works->index, (ffl_area){b->at.x, b->at.z, b->at.x, b->at.z},
                                &near));
    for (size_t i = 0; i < near.count; i++) {
        const ffl_work *work = &d->works->works[near.numbers[i]];
        bool acts = false;
        if ((!*owner || work->margin > (*owner)->margin) &&
            holds(ffl_area_grown(work->feature->area, 100 + PAD_ROOM_M), b->at.x, b->at.z))
            FFL_TRY(acts_on(job, d->works, work->feature, b, &acts));
        *owner = acts ? work : *owner;
    }
    if (*owner &&
        b->at.width > ffl_mind(ffl_area_span((*owner)->feature->place.bounds), 0.5 * (*owner)->margin))
        *owner = NULL;
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* Whether the stream is stopped at this point, and is this work's to lead away. */
static ffl_status is_to_drain(ffl_job *job, const draining *d, const ffl_bed *b, bool *is_ours)
{
    const bool stops = is_stop(b) && !b[-1].is_dry;
    *is_ours =
        stops && b->is_bared && holds(ffl_area_grown(d->bounds, -4 * LINE_SPACING_M), b->at.x, b->at.z);
    if (*is_ours || !stops || !holds(d->square, b->at.x, b->at.z))
        return FFL_OK;
    const ffl_work *owner;
    FFL_TRY(find_owner(job, d, b, &owner));
    *is_ours = owner == d->work;
    return FFL_OK;
}

/* ---- New beds, and old ones */

/* One that finds no other water dwindles, and sinks into the ground. Later ones may join it. */
static ffl_status lead_away(ffl_job *job, draining *d, ffl_course_kind kind, ffl_river_point from,
                            const ffl_feature *lake)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_way_out way = {from, lake, .bounds = d->bounds};
    FFL_TRY(ffl_find_way_out(job, d->works, &d->streams, &way));
    if (!way.count)
        return FFL_OK;
    if (way.joins)
        way.joins->is_joined = true;
    for (size_t i = 0; i < way.count; i++) {
        const float left =
            way.end > FFL_DRY ? 1 : ffl_minf(4 * (float)(way.count - i) / (float)way.count, 1);
        way.stations[i].width =
            ffl_maxf(left * from.width * (1 + 0.15f * ffl_sway(way.count, (double)i / 5)), 0.1f);
        way.stations[i].catchment = from.catchment;
    }
    ffl_grade grade = {FFL_AFTER_RIVERS, NULL, from.level, way.end,
                       .most_valley = (float)ffl_drain_valley(d->work)};
    FFL_TRY(ffl_grade_course(job, d->works, &grade, way.stations, way.count));
    FFL_TRY(ffl_add_course(job, d->plan, kind, way.stations, way.count));
    ffl_river_point *points = FFL_SCRATCH(job, ffl_river_point, way.count);
    if (!points)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < way.count; i++)
        points[i] = ffl_point_of(&way.stations[i]);
    FFL_TRY(add_line(job, &d->streams, points, way.count));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* Marks the points at which one stream comes into another. */
static void find_joins(ffl_beds *s)
{
    for (const ffl_bed *end = s->beds; end < s->beds + s->count; end++) {
        if (end->is_moved || (end + 1 < s->beds + s->count && !end[1].starts_line))
            continue;
        for (ffl_bed *b = s->beds; b < s->beds + s->count; b++)
            b->is_joined |=
                b != end &&
                fabs(b->at.x - end->at.x) + fabs(b->at.z - end->at.z) < 2 * LINE_SPACING_M &&
                b->at.catchment > end->at.catchment;
    }
}

static ffl_status fill_beds(ffl_job *job, draining *d, ffl_course_kind kind, ffl_bed *beds,
                            size_t count)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_station *stations = FFL_SCRATCH(job, ffl_station, count);
    if (!stations)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        ffl_bed *b = &beds[i];
        b->is_dry = true;
        stations[i] = (ffl_station){b->at.x, b->at.z, b->at.level + 0.25f, .width = b->at.width};
    }
    for (size_t first = 0, end; d->plan && first < count; first = end + 1) {
        for (end = first; end < count && (!beds[end].at.in_lake || beds[end].is_bared);)
            end++;
        FFL_TRY(ffl_add_course(job, d->plan, kind, stations + first, end - first));
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

static ffl_status fill_taken_beds(ffl_job *job, draining *d, size_t natural)
{
    ffl_bed *beds = d->streams.beds;
    for (size_t first = 0, end; first < natural; first = end) {
        for (end = first + 1;
             end < natural && beds[first].is_taken && beds[end].is_taken && !beds[end].starts_line;)
            end++;
        if (end > first + 1 && holds(d->square, beds[first].at.x, beds[first].at.z))
            FFL_TRY(fill_beds(job, d, FFL_OLD_BED, beds + first, end - first));
    }
    return FFL_OK;
}

/* A stream's old bed is dry from where it was stopped, and beyond the feature as far as the next water
 * that comes in. */
static ffl_status fill_old_bed(ffl_job *job, draining *d, size_t stopped, bool is_kept)
{
    ffl_bed *const first = d->streams.beds + stopped, *const last =
                                                          d->streams.beds + d->streams.count - 1;
    const ffl_area within = ffl_area_grown(d->bounds, -2 * LINE_SPACING_M);
    ffl_bed *beyond = first;
    while (beyond < last && beyond->is_moved && !beyond[1].starts_line &&
           holds(within, beyond[1].at.x, beyond[1].at.z))
        beyond++;
    ffl_bed *end = beyond;
    while (end < last && !end[1].starts_line && !end->is_moved && !end->is_joined && !end->at.in_lake)
        end++;
    /* A pad or peak keeps no water, so the bed below it goes on as a stream, unless it is stopped
     * again. */
    end = holds(within, end->at.x, end->at.z) && (is_kept || end->is_moved) ? end : beyond;
    FFL_TRY(fill_beds(job, d, FFL_DRY_BED, first, (size_t)(beyond - first) + beyond->is_moved));
    return end == beyond
               ? FFL_OK
               : fill_beds(job, d, FFL_OLD_BED, beyond - 1, (size_t)(end - beyond) + 1 + end->is_moved);
}

/* Marks the beds that other lakes and rivers leave dry, so that none is led away or joined. */
static ffl_status find_captured(ffl_job *job, const draining *d)
{
    draining others = *d;
    others.plan = NULL;
    ffl_bed *const beds = d->streams.beds;
    for (size_t i = 0; i < d->streams.count; i++) {
        const ffl_work *owner = NULL;
        if (is_stop(&beds[i]) && !beds[i].is_dry)
            FFL_TRY(find_owner(job, d, &beds[i], &owner));
        if (is_stop(&beds[i]) && (beds[i].is_dry || (owner && owner != d->work && keeps_water(owner))))
            FFL_TRY(fill_old_bed(job, &others, i, true));
    }
    for (size_t i = 0; i < d->streams.count; i++)
        beds[i].is_captured = beds[i].is_dry;
    return FFL_OK;
}

/* ---- Lakes and rivers */

/* Refuses a lake whose water or rim needs ground that a lower pad has. */
static ffl_status check_pad(ffl_job *job, const ffl_waterworks *works, const ffl_feature *lake,
                            float level, const ffl_feature *pad)
{
    enum { SIDE = 33, CELLS = SIDE * SIDE };
    const ffl_area a = ffl_area_grown(lake->place.bounds, FFL_RIM_WIDTH_M), b = pad->place.bounds;
    if (!ffl_areas_meet(a, b))
        return FFL_OK;
    const ffl_area both = {ffl_maxd(a.west, b.west), ffl_maxd(a.north, b.north),
                           ffl_mind(a.east, b.east), ffl_mind(a.south, b.south)};
    const ffl_mark mark = ffl_scratch_mark(job);
    double *x, *z;
    ffl_domain probes;
    FFL_TRY(ffl_new_probes(job, CELLS, LINE_SPACING_M, &x, &z, &probes));
    for (int row = 0, i = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, i++) {
            x[i] = both.west + (both.east - both.west) * column / (SIDE - 1);
            z[i] = both.north + (both.south - both.north) * row / (SIDE - 1);
        }
    float *past;
    ffl_sounding found;
    FFL_TRY(ffl_lake_shore(job, lake, &probes, &past));
    FFL_TRY(ffl_sound(job, works, FFL_AFTER_EARTH, NULL, &probes, &found));
    const bool is_on_it =
        pad < lake && ffl_footprint_distance(&pad->place, lake->place.x, lake->place.z, 1) <= 0;
    for (int i = 0; i < CELLS; i++)
        if (past[i] < FFL_RIM_WIDTH_M && found.ground[i] < level &&
            ffl_footprint_distance(&pad->place, x[i], z[i], 1) < 0)
            return FFL_FAIL(job->error, FFL_ERROR_RECIPE, "level",
                            "its water at %g m would cover the pad on line %d. %s", level,
                            (int)pad->info.line,
                            is_on_it ? "Move them apart, or lay pads round the lake"
                                     : "Raise the pad, or move them apart");
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* Refuses a lake that something else would empty. */
static ffl_status check_shore(ffl_job *job, const ffl_waterworks *works, const ffl_feature *lake,
                              float level)
{
    enum { HALF = 64, SIDE = 2 * HALF + 1 };
    const double cell = ffl_area_span(lake->place.bounds) / (SIDE - 4);
    const ffl_domain over = {.window = {ffl_floor(lake->place.x / cell) - HALF,
                                        ffl_floor(lake->place.z / cell) - HALF, SIDE, SIDE, cell,
                                        cell}};
    float *past;
    FFL_TRY(ffl_lake_shore(job, lake, &over, &past));
    const ffl_features *list = &works->world->features;
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, &over, &near));
    for (size_t n = 0; n < near.count; n++) {
        const ffl_feature *other = &list->members[near.numbers[n]];
        float *other_past, other_level;
        if (other->type->is_held)
            FFL_TRY(check_pad(job, works, lake, level, other));
        if (other == lake || !ffl_is_ordered_lake(other))
            continue;
        FFL_TRY(ffl_lake_level(job, other, &other_level));
        FFL_TRY(ffl_lake_shore(job, other, &over, &other_past));
        for (int i = 0; other_level != level && i < SIDE * SIDE; i++)
            if (past[i] < 0 && other_past[i] < 0)
                return FFL_FAIL(
                    job->error, FFL_ERROR_RECIPE, "level",
                    "its water at %g m meets that of the lake on line %d, at %g m. Give them one "
                    "`level`, or move them apart",
                    level, (int)other->info.line, other_level);
    }
    return FFL_OK;
}

static ffl_status drain_lake(ffl_job *job, draining *d)
{
    const ffl_feature *lake = d->work->feature;
    const double span = ffl_area_span(lake->place.bounds);
    ffl_river_point from = {
        .catchment = (float)ffl_maxd(4 * span * span, ffl_mind(LEAST_CATCHMENT_M2, 400 * span * span))};
    FFL_TRY(ffl_lake_level(job, lake, &from.level));
    FFL_TRY(check_shore(job, d->works, lake, from.level));
    if (!ffl_lake_has_outflow(lake) || from.level <= d->works->world->info.sea_level)
        return FFL_OK;
    ffl_runs near;
    FFL_TRY(ffl_runs_near(job, d->works, FFL_AFTER_RIVERS, lake->place.bounds, (ffl_whose){0}, &near));
    for (const ffl_run *run = near.runs; run < near.runs + near.count; run++)
        for (const ffl_station *s = run->stations; s + 1 < run->stations + run->count; s++)
            if (s->is_open && !s[1].is_open && s->level == from.level)
                return FFL_OK; /* an ordered river leaves it */
    float inflow = 0;
    for (const ffl_bed *b = d->streams.beds; b < d->streams.beds + d->streams.count; b++)
        if (b->is_moved && b->at.level > from.level - 1 && holds(lake->area, b->at.x, b->at.z))
            inflow = ffl_maxf(inflow, b->at.catchment);
    from.catchment += inflow;
    from.width = ffl_river_width(from.catchment);
    return lead_away(job, d, FFL_STREAM, from, lake);
}

static ffl_status drain_mouth(ffl_job *job, draining *d, const ffl_runs *own)
{
    for (const ffl_run *run = own->runs; run < own->runs + own->count; run++) {
        const ffl_station *mouth = &run->stations[run->count - 1];
        if (run->kind == FFL_ORDERED_RIVER && run->ends && !mouth->is_open &&
            holds(d->square, mouth->x, mouth->z))
            FFL_TRY(lead_away(job, d, FFL_STREAM, ffl_point_of(mouth), NULL));
    }
    return FFL_OK;
}

/* ---- Squares */

static ffl_status drain_streams(ffl_job *job, draining *d)
{
    const ffl_feature *feature = d->work->feature;
    const bool is_lake = ffl_is_ordered_lake(feature), is_river = ffl_is_ordered_river(feature);
    const bool is_runoff = ffl_has_runoff(d->works->world);
    bool is_ours = is_lake || is_river || d->works->lowered.count;
    ffl_runs own;
    FFL_TRY(
        ffl_runs_near(job, d->works, FFL_AFTER_RIVERS, d->square, (ffl_whose){.only = feature}, &own));
    if (!is_ours)
        FFL_TRY(find_streams(job, d, ffl_area_grown(d->square, 4 * LINE_SPACING_M)));
    for (size_t i = 0; !is_ours && i < d->streams.count; i++) {
        FFL_TRY(is_to_drain(job, d, &d->streams.beds[i], &is_ours));
        is_ours |= has_lost_spring(d, &d->streams.beds[i]);
    }
    if (!is_ours || (is_river && !own.count))
        return FFL_OK;
    FFL_TRY(find_streams(job, d, d->bounds));
    find_joins(&d->streams);
    if (!is_runoff)
        FFL_TRY(find_captured(job, d));
    const size_t natural = d->streams.count;
    FFL_TRY(is_lake && holds(d->square, feature->place.x, feature->place.z)
                ? drain_lake(job, d)
                : drain_mouth(job, d, &own));
    for (size_t i = 0; i < natural; i++) {
        const ffl_bed *b = &d->streams.beds[i];
        if (has_lost_spring(d, b) && !is_runoff)
            FFL_TRY(fill_old_bed(job, d, i, false));
        const bool was_dry = b->is_dry && is_stop(b) && !b->is_captured;
        FFL_TRY(is_to_drain(job, d, b, &is_ours));
        if (is_ours)
            FFL_TRY(lead_away(job, d, is_runoff ? FFL_DITCH : FFL_STREAM, b[-1].at, NULL));
        if ((is_ours || was_dry) && !is_runoff)
            FFL_TRY(fill_old_bed(job, d, i, keeps_water(d->work)));
    }
    return is_river && !is_runoff ? fill_taken_beds(job, d, natural) : FFL_OK;
}

static ffl_status drain_square(ffl_job *job, draining *d)
{
    const ffl_feature *feature = d->work->feature;
    const ffl_world *world = d->works->world;
    ffl_area own = d->square;
    /* Ground that has no streams never drained. */
    bool has_hollows = world->water.count || ffl_has_runoff(world);
    if (has_hollows && ffl_is_ordered_river(feature)) {
        ffl_runs near;
        FFL_TRY(
            ffl_runs_near(job, d->works, FFL_AFTER_RIVERS, own, (ffl_whose){.only = feature}, &near));
        has_hollows = near.count;
    }
    d->works->lowered.count = 0;
    if (!has_hollows)
        return drain_streams(job, d);
    ffl_overview view;
    FFL_TRY(ffl_look_over(job, d->works, d->work, own, &view));
    FFL_TRY(ffl_find_lowered_lakes(job, d->works, &view, &d->works->lowered));
    if (d->works->lowered.count)
        FFL_TRY(ffl_look_over(job, d->works, d->work, own, &view));
    FFL_TRY(drain_streams(job, d));
    return ffl_drain_hollows(job, d->works, d->work, &view, d->plan);
}

ffl_status ffl_plan_drains(ffl_job *job, const ffl_waterworks *works, const ffl_work *work,
                           ffl_runs *plan)
{
    const ffl_area all = ffl_area_grown(work->feature->area, PAD_ROOM_M);
    const int64_t across = ffl_floor((all.east - all.west) / SQUARE_M) + 1;
    const int64_t down = ffl_floor((all.south - all.north) / SQUARE_M) + 1;
    const double wide = (all.east - all.west) / (double)across,
                 deep = (all.south - all.north) / (double)down;
    ffl_waterworks copy = *works;
    draining d = {&copy, work, plan, .streams = {FFL_ALLOC(job->context, ffl_bed, 1), 0, 1}};
    if (!d.streams.beds)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_status status = FFL_OK;
    for (int64_t row = 0; row < down; row++)
        for (int64_t column = 0; column < across && status == FFL_OK; column++) {
            d.square = (ffl_area){all.west + (double)column * wide, all.north + (double)row * deep,
                                  all.west + (double)(column + 1) * wide,
                                  all.north + (double)(row + 1) * deep};
            d.bounds = ffl_area_grown(d.square, work->margin - PAD_ROOM_M);
            if (ffl_is_ordered_lake(work->feature) &&
                holds(d.square, work->feature->place.x, work->feature->place.z))
                d.bounds = ffl_area_grown(work->feature->area, work->margin);
            status = drain_square(job, &d);
            ffl_scratch_rewind(job, mark);
        }
    ffl_free(job->context, d.streams.beds);
    return status;
}
