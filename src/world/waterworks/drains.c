/* Leads away the water that a feature has stopped or gathered: a lake's, a river's that ends on dry
 * land, and that of each natural stream whose bed it has moved. */
#include "base/memory.h"
#include "erosion/channels.h"
#include "world/runoff.h"
#include "world/waterworks/draining.h"

/* A wide feature is drained a square at a time. */
static const double SQUARE_M = 8192;
static const double REACH_M = 250, BEHIND_BANKS_M = 40;
static const float LEAST_CATCHMENT_M2 = 1.5e6f;

static bool has_lost_spring(const ffl_draining *d, const ffl_bed *b)
{
    return b->starts_line && b->is_moved && !b->at.in_lake &&
           ffl_area_holds(d->square, b->at.x, b->at.z);
}

static ffl_status drain_lake(ffl_job *job, ffl_draining *d)
{
    const ffl_feature *lake = d->work->feature;
    const double span = ffl_area_span(lake->place.bounds);
    ffl_river_point from = {
        .catchment = (float)ffl_maxd(4 * span * span, ffl_mind(LEAST_CATCHMENT_M2, 400 * span * span))};
    FFL_TRY(ffl_lake_level(job, lake, &from.level));
    FFL_TRY(ffl_check_shore(job, d->works, lake, from.level));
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
        if (b->is_moved && b->at.level > from.level - 1 && ffl_area_holds(lake->area, b->at.x, b->at.z))
            inflow = ffl_maxf(inflow, b->at.catchment);
    from.catchment += inflow;
    from.width = ffl_river_width(from.catchment);
    return ffl_lead_away(job, d, FFL_STREAM, from, lake);
}

static ffl_status drain_mouth(ffl_job *job, ffl_draining *d, const ffl_runs *own)
{
    for (const ffl_run *run = own->runs; run < own->runs + own->count; run++) {
        const ffl_station *mouth = &run->stations[run->count - 1];
        if (run->kind == FFL_ORDERED_RIVER && run->ends && !mouth->is_open &&
            ffl_area_holds(d->square, mouth->x, mouth->z))
            FFL_TRY(ffl_lead_away(job, d, FFL_STREAM, ffl_point_of(mouth), NULL));
    }
    return FFL_OK;
}

static ffl_status drain_streams(ffl_job *job, ffl_draining *d)
{
    const ffl_feature *feature = d->work->feature;
    const bool is_lake = ffl_is_ordered_lake(feature), is_river = ffl_is_ordered_river(feature);
    const bool is_runoff = ffl_has_runoff(d->works->world);
    bool is_ours = is_lake || is_river || d->works->lowered.count;
    ffl_runs own;
    FFL_TRY(
        ffl_runs_near(job, d->works, FFL_AFTER_RIVERS, d->square, (ffl_whose){.only = feature}, &own));
    if (!is_ours)
        FFL_TRY(ffl_find_streams(job, d, ffl_area_grown(d->square, 4 * FFL_BED_SPACING_M)));
    for (size_t i = 0; !is_ours && i < d->streams.count; i++) {
        FFL_TRY(ffl_is_to_drain(job, d, &d->streams.beds[i], &is_ours));
        is_ours |= has_lost_spring(d, &d->streams.beds[i]);
    }
    if (!is_ours || (is_river && !own.count))
        return FFL_OK;
    FFL_TRY(ffl_find_streams(job, d, d->bounds));
    ffl_find_joins(&d->streams);
    if (!is_runoff)
        FFL_TRY(ffl_find_captured(job, d));
    const size_t natural = d->streams.count;
    FFL_TRY(is_lake && ffl_area_holds(d->square, feature->place.x, feature->place.z)
                ? drain_lake(job, d)
                : drain_mouth(job, d, &own));
    for (size_t i = 0; i < natural; i++) {
        const ffl_bed *b = &d->streams.beds[i];
        if (has_lost_spring(d, b) && !is_runoff)
            FFL_TRY(ffl_fill_old_bed(job, d, i, false));
        const bool was_dry = b->is_dry && ffl_is_stop(b) && !b->is_captured;
        FFL_TRY(ffl_is_to_drain(job, d, b, &is_ours));
        if (is_ours)
            FFL_TRY(ffl_lead_away(job, d, is_runoff ? FFL_DITCH : FFL_STREAM, b[-1].at, NULL));
        if ((is_ours || was_dry) && !is_runoff)
            FFL_TRY(ffl_fill_old_bed(job, d, i, ffl_keeps_water(d->work)));
    }
    return is_river && !is_runoff ? ffl_fill_taken_beds(job, d, natural) : FFL_OK;
}

/* A long river's overview is too coarse to show where its banks close a gully. */
static ffl_status drain_banks(ffl_job *job, const ffl_draining *d, const ffl_runs *own)
{
    for (size_t next = 0; next < own->count;) {
        ffl_area reach = own->runs[next++].channel;
        while (next < own->count &&
               ffl_area_span(ffl_area_joined(reach, own->runs[next].channel)) < REACH_M)
            reach = ffl_area_joined(reach, own->runs[next++].channel);
        if (ffl_area_span(reach) > 4 * REACH_M)
            continue;
        const ffl_mark mark = ffl_scratch_mark(job);
        ffl_overview view;
        FFL_TRY(ffl_look_over(job, d->works, d->work, ffl_area_grown(reach, BEHIND_BANKS_M), &view));
        FFL_TRY(ffl_drain_hollows(job, d->works, d->work, &view, d->plan));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status drain_square(ffl_job *job, ffl_draining *d)
{
    const ffl_feature *feature = d->work->feature;
    const ffl_world *world = d->works->world;
    ffl_area own = d->square;
    /* Ground that has no streams never drained. */
    bool has_hollows = world->water.count || ffl_has_runoff(world);
    ffl_runs river;
    FFL_TRY(ffl_runs_near(job, d->works, FFL_AFTER_RIVERS, own, (ffl_whose){.only = feature}, &river));
    has_hollows &= !ffl_is_ordered_river(feature) || river.count;
    d->works->lowered.count = 0;
    if (!has_hollows)
        return drain_streams(job, d);
    ffl_overview view;
    FFL_TRY(ffl_look_over(job, d->works, d->work, own, &view));
    FFL_TRY(ffl_find_lowered_lakes(job, d->works, &view, &d->works->lowered));
    if (d->works->lowered.count)
        FFL_TRY(ffl_look_over(job, d->works, d->work, own, &view));
    FFL_TRY(drain_streams(job, d));
    FFL_TRY(ffl_drain_hollows(job, d->works, d->work, &view, d->plan));
    return view.domain.window.spacing_x > FFL_HOLLOW_CELL_M ? drain_banks(job, d, &river) : FFL_OK;
}

ffl_status ffl_plan_drains(ffl_job *job, const ffl_waterworks *works, const ffl_work *work,
                           ffl_runs *plan)
{
    const ffl_area all = ffl_area_grown(work->feature->area, FFL_PAD_ROOM_M);
    const int64_t across = ffl_floor((all.east - all.west) / SQUARE_M) + 1;
    const int64_t down = ffl_floor((all.south - all.north) / SQUARE_M) + 1;
    const double wide = (all.east - all.west) / (double)across,
                 deep = (all.south - all.north) / (double)down;
    ffl_waterworks copy = *works;
    ffl_draining d = {&copy, work, plan, .streams = {FFL_ALLOC(job->context, ffl_bed, 1), 0, 1}};
    if (!d.streams.beds)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_status status = FFL_OK;
    for (int64_t row = 0; row < down; row++)
        for (int64_t column = 0; column < across && status == FFL_OK; column++) {
            d.square = (ffl_area){all.west + (double)column * wide, all.north + (double)row * deep,
                                  all.west + (double)(column + 1) * wide,
                                  all.north + (double)(row + 1) * deep};
            d.bounds = ffl_area_grown(d.square, work->margin - FFL_PAD_ROOM_M);
            if (ffl_is_ordered_lake(work->feature) &&
                ffl_area_holds(d.square, work->feature->place.x, work->feature->place.z))
                d.bounds = ffl_area_grown(work->feature->area, work->margin);
            status = drain_square(job, &d);
            ffl_scratch_rewind(job, mark);
        }
    ffl_free(job->context, d.streams.beds);
    return status;
}
