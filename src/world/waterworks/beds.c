/* New beds for water that has been stopped, and what becomes of the old ones. */
#include "world/waterworks/draining.h"

/* One that finds no other water dwindles, and sinks into the ground. Later ones may join it. */
ffl_status ffl_lead_away(ffl_job *job, ffl_draining *d, ffl_course_kind kind, ffl_river_point from,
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
    FFL_TRY(ffl_add_beds(job, &d->streams, points, way.count));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

void ffl_find_joins(ffl_beds *s)
{
    for (const ffl_bed *end = s->beds; end < s->beds + s->count; end++) {
        if (end->is_moved || (end + 1 < s->beds + s->count && !end[1].starts_line))
            continue;
        for (ffl_bed *b = s->beds; b < s->beds + s->count; b++)
            b->is_joined |=
                b != end &&
                fabs(b->at.x - end->at.x) + fabs(b->at.z - end->at.z) < 2 * FFL_BED_SPACING_M &&
                b->at.catchment > end->at.catchment;
    }
}

static ffl_status fill_beds(ffl_job *job, ffl_draining *d, ffl_course_kind kind, ffl_bed *beds,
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

ffl_status ffl_fill_taken_beds(ffl_job *job, ffl_draining *d, size_t natural)
{
    ffl_bed *beds = d->streams.beds;
    for (size_t first = 0, end; first < natural; first = end) {
        for (end = first + 1;
             end < natural && beds[first].is_taken && beds[end].is_taken && !beds[end].starts_line;)
            end++;
        if (end > first + 1 && ffl_area_holds(d->square, beds[first].at.x, beds[first].at.z))
            FFL_TRY(fill_beds(job, d, FFL_OLD_BED, beds + first, end - first));
    }
    return FFL_OK;
}

/* A stream's old bed is dry from where it was stopped, and beyond the feature as far as the next water
 * that comes in. */
ffl_status ffl_fill_old_bed(ffl_job *job, ffl_draining *d, size_t stopped, bool is_kept)
{
    ffl_bed *const first = d->streams.beds + stopped, *const last =
                                                          d->streams.beds + d->streams.count - 1;
    const ffl_area within = ffl_area_grown(d->bounds, -2 * FFL_BED_SPACING_M);
    ffl_bed *beyond = first;
    while (beyond < last && beyond->is_moved && !beyond[1].starts_line &&
           ffl_area_holds(within, beyond[1].at.x, beyond[1].at.z))
        beyond++;
    ffl_bed *end = beyond;
    while (end < last && !end[1].starts_line && !end->is_moved && !end->is_joined && !end->at.in_lake)
        end++;
    /* A pad or peak keeps no water, so the bed below it goes on as a stream, unless it is stopped
     * again. */
    end = ffl_area_holds(within, end->at.x, end->at.z) && (is_kept || end->is_moved) ? end : beyond;
    FFL_TRY(fill_beds(job, d, FFL_DRY_BED, first, (size_t)(beyond - first) + beyond->is_moved));
    return end == beyond
               ? FFL_OK
               : fill_beds(job, d, FFL_OLD_BED, beyond - 1, (size_t)(end - beyond) + 1 + end->is_moved);
}

ffl_status ffl_find_captured(ffl_job *job, const ffl_draining *d)
{
    ffl_draining others = *d;
    others.plan = NULL;
    ffl_bed *const beds = d->streams.beds;
    for (size_t i = 0; i < d->streams.count; i++) {
        const ffl_work *owner = NULL;
        if (ffl_is_stop(&beds[i]) && !beds[i].is_dry)
            FFL_TRY(ffl_find_owner(job, d, &beds[i], &owner));
        if (ffl_is_stop(&beds[i]) &&
            (beds[i].is_dry || (owner && owner != d->work && ffl_keeps_water(owner))))
            FFL_TRY(ffl_fill_old_bed(job, &others, i, true));
    }
    for (size_t i = 0; i < d->streams.count; i++)
        beds[i].is_captured = beds[i].is_dry;
    return FFL_OK;
}
