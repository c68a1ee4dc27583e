/* Which natural streams are stopped, and by what. */
#include "base/memory.h"
#include "erosion/channels.h"
#include "world/runoff.h"
#include "world/water/water.h"
#include "world/waterworks/draining.h"

enum { BATCH = 128 };

static const float MOST_SPRING_MOVE_M = 10;

ffl_status ffl_add_beds(ffl_job *job, void *user, ffl_river_point *points, size_t count)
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

/* Two heights in the middle of each bed: its floor, and just over its water. */
static ffl_status probe_beds(ffl_job *job, const ffl_bed *beds, size_t count, ffl_domain *probes,
                             float *heights)
{
    double *x, *z;
    FFL_TRY(ffl_new_probes(job, 2 * count, FFL_BED_SPACING_M / 2, &x, &z, probes));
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

ffl_status ffl_find_streams(ffl_job *job, ffl_draining *d, ffl_area area)
{
    ffl_beds *s = &d->streams;
    const int64_t column = ffl_floor(area.west / FFL_BED_SPACING_M),
                  row = ffl_floor(area.north / FFL_BED_SPACING_M);
    const ffl_window window = {column,
                               row,
                               (int32_t)(ffl_floor(area.east / FFL_BED_SPACING_M) - column + 2),
                               (int32_t)(ffl_floor(area.south / FFL_BED_SPACING_M) - row + 2),
                               FFL_BED_SPACING_M,
                               FFL_BED_SPACING_M};
    s->count = 0;
    const ffl_world *world = d->works->world;
    FFL_TRY((ffl_has_runoff(world) ? ffl_runoff_rivers : ffl_natural_rivers)(job, world, &window,
                                                                             ffl_add_beds, s));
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
        FFL_TRY(ffl_find_held(job, d->works, &probes, 100 + FFL_PAD_ROOM_M, &past_pads));
        ffl_runs near;
        FFL_TRY(ffl_runs_near(job, d->works, FFL_AFTER_RIVERS, ffl_domain_area(&probes), (ffl_whose){0},
                              &near));
        for (size_t i = 0; i < count; i++) {
            ffl_bed *b = &s->beds[first + i];
            const bool is_by_pad = past_pads[2 * i] < 0.6 * b->at.width + FFL_PAD_ROOM_M;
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
    const double room = 0.6 * b->at.width + FFL_PAD_ROOM_M;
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

/* Where several features act on a stream, the one that may lead it furthest does. A river that is wider
 * than that just flows by. */
ffl_status ffl_find_owner(ffl_job *job, const ffl_draining *d, const ffl_bed *b, const ffl_work **owner)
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
            ffl_area_holds(ffl_area_grown(work->feature->area, 100 + FFL_PAD_ROOM_M), b->at.x, b->at.z))
            FFL_TRY(acts_on(job, d->works, work->feature, b, &acts));
        *owner = acts ? work : *owner;
    }
    if (*owner &&
        b->at.width > ffl_mind(ffl_area_span((*owner)->feature->place.bounds), 0.5 * (*owner)->margin))
        *owner = NULL;
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_is_to_drain(ffl_job *job, const ffl_draining *d, const ffl_bed *b, bool *is_ours)
{
    const bool stops = ffl_is_stop(b) && !b[-1].is_dry;
    *is_ours = stops && b->is_bared &&
               ffl_area_holds(ffl_area_grown(d->bounds, -4 * FFL_BED_SPACING_M), b->at.x, b->at.z);
    if (*is_ours || !stops || !ffl_area_holds(d->square, b->at.x, b->at.z))
        return FFL_OK;
    const ffl_work *owner;
    FFL_TRY(ffl_find_owner(job, d, b, &owner));
    *is_ours = owner == d->work;
    return FFL_OK;
}
