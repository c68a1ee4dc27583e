/* Gives each wet sample the graded level of its lake or river, and ends the flow that a lift blocks. */
#include "erosion/channels.h"
#include "erosion/continents/regions.h"
#include "erosion/water/grading.h"

enum { WIDEST_BATCH = 512 }; /* in cells of the landmass */

/* Flow is kept where the land's way down is still this steep, against the steepest way there is. */
static const float KEPT_SLOPE = 0.3f;

/* A wet sample, and the nearest point so far of a river's middle. */
typedef struct wet {
    size_t index;
    bool in_lake, runs;
    double x, z, apart;
    float drop; /* of the graded level under the lifted one */
} wet;

typedef struct settling {
    ffl_grading grading;
    const ffl_lifted *samples;
    wet *wets;
    size_t count;
} settling;

static int lake_around(const ffl_landmass *m, int level, double x, double z, float surface)
{
    ffl_box near = {ffl_floor(x / cell_size(level)) - 1, ffl_floor(z / cell_size(level)) - 1, 4, 4};
    near = box_overlap(near, m->box);
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++)
            if (ffl_is_lake(m, m->lake[box_index(m->box, column, row)], surface))
                return m->lake[box_index(m->box, column, row)];
    return 0;
}

static ffl_status fill_lakes(ffl_job *job, const ffl_landmass *m, ffl_landmass_name name, void *user)
{
    (void)name;
    settling *s = user;
    s->grading.landmass = m;
    const int level = ffl_solved_level(s->grading.land, s->grading.level);
    const ffl_lifted *at = s->samples;
    int known = 0;
    float stands = 0;
    for (wet *w = s->wets; w < s->wets + s->count; w++) {
        size_t i = w->index;
        int lake = lake_around(m, level, at->x[i], at->z[i], at->surface[i]);
        if (!lake)
            continue;
        if (lake != known)
            FFL_TRY(ffl_grade_lake(job, &s->grading, known = lake, &stands));
        w->in_lake = true;
        if (stands != at->surface[i] || stands != at->lifted_surface[i] ||
            at->ground[i] + at->water[i] != stands)
            at->water[i] = ffl_maxf(stands - at->ground[i], 0);
    }
    return FFL_OK;
}

/* An inland sea is too large to search its shore, so it rises or falls as its middle does. */
static ffl_status fill_inland_seas(ffl_job *job, const settling *s, ffl_box box, int level)
{
    const ffl_lifted *at = s->samples;
    ffl_inland_sea *seas;
    int count;
    FFL_TRY(ffl_find_inland_seas(job, s->grading.land->settings.continents, box, level, &seas, &count));
    for (const ffl_inland_sea *sea = seas; sea < seas + count; sea++) {
        double x[FFL_MAX_LANES] = {sea->x}, z[FFL_MAX_LANES] = {sea->z};
        float stands[2 * FFL_MAX_LANES] = {sea->level};
        bool is_lifted = false;
        for (wet *w = s->wets; w < s->wets + s->count; w++) {
            const size_t i = w->index;
            if (at->surface[i] != sea->level || !ffl_sea_around(sea, 1, at->x[i], at->z[i]))
                continue;
            if (!is_lifted)
                FFL_TRY(
                    s->grading.lift->apply(job, s->grading.lift->user, x, z, 1, at->spacing, stands));
            is_lifted = w->in_lake = true;
            at->water[i] = ffl_maxf(stands[0] - at->ground[i], 0);
        }
    }
    return FFL_OK;
}

static void find_nearest(const ffl_reach *reach, double x, double z, wet *w)
{
    for (const ffl_river_step *a = reach->steps, *b = a + 1; b < reach->steps + reach->count;
         a++, b++) {
        double dx = b->x - a->x, dz = b->z - a->z;
        double t = ffl_clampd(((x - a->x) * dx + (z - a->z) * dz) / (dx * dx + dz * dz + 1e-12), 0, 1);
        double east = a->x + t * dx - x, south = a->z + t * dz - z;
        /* From the bank, so that a wide river keeps its own water where a brook comes in. */
        double apart = sqrt(east * east + south * south) - 0.5f * a->width;
        if (apart >= w->apart)
            continue;
        w->apart = apart;
        w->x = x + east;
        w->z = z + south;
        w->runs = (ffl_is_wet(a) || ffl_is_wet(b)) && a->level > FFL_NOWHERE && b->level > FFL_NOWHERE;
        w->drop = ffl_lerp(a->lifted - a->level, b->lifted - b->level, (float)t);
    }
}

static ffl_status visit_node(ffl_job *job, const ffl_landmass *m, int node, ffl_box near, void *user)
{
    (void)near;
    settling *s = user;
    ffl_reach reach;
    ffl_lay_reach(s->grading.land, m, node, INFINITY, &reach);
    if (!reach.count)
        return FFL_OK;
    /* All the water of a reach lies this near its first step, wherever its bends go. */
    const ffl_river_step first = reach.steps[0], last = reach.steps[reach.count - 1];
    const double within = 1.5 * (fabs(last.x - first.x) + fabs(last.z - first.z)) +
                          ffl_maxf(first.width, last.width) + 2 * cell_size(s->grading.level) +
                          0.5 * cell_size(s->grading.land->solve_level);
    bool graded = false;
    for (wet *w = s->wets; w < s->wets + s->count; w++) {
        double x = s->samples->x[w->index], z = s->samples->z[w->index];
        if (w->in_lake || fabs(x - first.x) > within || fabs(z - first.z) > within)
            continue;
        if (!graded) {
            s->grading.landmass = m;
            FFL_TRY(ffl_grade_reach(job, &s->grading, node, &reach));
        }
        graded = true;
        find_nearest(&reach, x, z, w);
    }
    return FFL_OK;
}

/* A sample's surface is lifted as if it lay in the river's middle, which takes out any tilt from bank
 * to bank, and then dropped as the middle is. */
static ffl_status fill_rivers(ffl_job *job, const settling *s)
{
    const ffl_lifted *at = s->samples;
    size_t room = ffl_pad_lanes(s->count), count = 0;
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *levels = FFL_SCRATCH(job, float, room);
    if (!x || !z || !levels)
        return FFL_FAIL_MEMORY(job->error);
    for (const wet *w = s->wets; w < s->wets + s->count; w++)
        if (w->runs) {
            x[count] = w->x;
            z[count] = w->z;
            levels[count++] = at->surface[w->index];
        }
    if (count)
        FFL_TRY(s->grading.lift->apply(job, s->grading.lift->user, x, z, count, at->spacing, levels));
    for (const wet *w = s->wets; w < s->wets + s->count; w++) {
        size_t i = w->index;
        if (!w->runs) {
            at->water[i] = w->in_lake ? at->water[i] : 0;
            continue;
        }
        float top = ffl_minf(at->lifted_surface[i], *levels++ - w->drop);
        if (s->grading.level > FFL_CHANNEL_LEVEL) /* a film, which has no level of its own */
            at->water[i] = at->lifted_surface[i] > at->ground[i] ? at->water[i] : 0;
        else if (top != at->ground[i] + at->water[i])
            at->water[i] = ffl_maxf(top - at->ground[i], 0);
    }
    return FFL_OK;
}

static ffl_status settle(ffl_job *job, settling s)
{
    const ffl_land *land = s.grading.land;
    const int level = ffl_solved_level(land, s.grading.level);
    int64_t west = INT64_MAX, north = INT64_MAX, east = INT64_MIN, south = INT64_MIN;
    for (const wet *w = s.wets; w < s.wets + s.count; w++) {
        int64_t x = ffl_floor(s.samples->x[w->index] / cell_size(level)),
                z = ffl_floor(s.samples->z[w->index] / cell_size(level));
        west = ffl_minl(west, x);
        north = ffl_minl(north, z);
        east = ffl_maxl(east, x);
        south = ffl_maxl(south, z);
    }
    if (ffl_maxl(east - west, south - north) > WIDEST_BATCH) {
        size_t half = s.count / 2;
        FFL_TRY(settle(job, (settling){s.grading, s.samples, s.wets, half}));
        return settle(job, (settling){s.grading, s.samples, s.wets + half, s.count - half});
    }
    const ffl_box box = {west, north, (int)(east - west) + 2, (int)(south - north) + 2};
    ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(ffl_each_landmass_near(job, land, box, level, fill_lakes, &s));
    if (ffl_is_continent(land))
        FFL_TRY(fill_inland_seas(job, &s, box, level));
    if (level == land->solve_level)
        FFL_TRY(ffl_each_river_node(job, land, box, FFL_CHANNEL_REACH, visit_node, &s));
    FFL_TRY(fill_rivers(job, &s));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* `own` and `lifted` are heights of the eight neighbours, and then of the sample. */
static bool keeps_its_way(const float *own, const float *lifted)
{
    float steepest = 0, lifted_steepest = 0, kept = 0;
    for (int way = 0; way < WAYS; way++) {
        float slope = (own[WAYS] - own[way]) / way_length(way);
        float lifted_slope = (lifted[WAYS] - lifted[way]) / way_length(way);
        kept = slope > steepest ? lifted_slope : kept;
        steepest = ffl_maxf(steepest, slope);
        lifted_steepest = ffl_maxf(lifted_steepest, lifted_slope);
    }
    return steepest == 0 || (kept > 0 && kept >= KEPT_SLOPE * lifted_steepest);
}

/* Dry ground carries a stream's flow only while the lifted ground still leads the same way. */
static ffl_status block_flow(ffl_job *job, const ffl_land *land, const ffl_lift *lift,
                             const ffl_lifted *at, const size_t *streams, size_t count)
{
    enum { AROUND = WAYS + 1 };
    const double cell = cell_size(ffl_solved_level(land, ffl_level_for(at->spacing)));
    const size_t probes = count * AROUND, room = ffl_pad_lanes(probes);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *own = FFL_SCRATCH(job, float, room), *lifted = FFL_SCRATCH(job, float, room);
    if (!x || !z || !own || !lifted)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < probes; i++) {
        int way = (int)(i % AROUND);
        x[i] = at->x[streams[i / AROUND]] + (way < WAYS ? way_x(way) * cell : 0);
        z[i] = at->z[streams[i / AROUND]] + (way < WAYS ? way_z(way) * cell : 0);
    }
    FFL_TRY(ffl_land_points(job, land, x, z, probes, cell, (ffl_land_planes){own, lifted, NULL, true}));
    for (size_t i = 0; i < probes; i++)
        lifted[i] = own[i] += lifted[i];
    FFL_TRY(lift->apply(job, lift->user, x, z, probes, cell, lifted));
    for (size_t n = 0; n < count; n++)
        if (!keeps_its_way(own + n * AROUND, lifted + n * AROUND))
            at->flow[streams[n]] = land->river_area;
    return FFL_OK;
}

ffl_status ffl_regrade_water(ffl_job *job, const ffl_land *land, const ffl_lift *lift,
                             const ffl_lifted *samples)
{
    const ffl_lifted *at = samples;
    ffl_mark mark = ffl_scratch_mark(job);
    settling s = {
        {land, lift, NULL, ffl_level_for(at->spacing)}, at, FFL_SCRATCH(job, wet, at->count), 0};
    size_t *streams = FFL_SCRATCH(job, size_t, at->count), stream_count = 0;
    if (!s.wets || !streams)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < at->count; i++)
        if (at->water[i] > 0)
            s.wets[s.count++] = (wet){.index = i, .apart = INFINITY};
        else if (at->flow && at->flow[i] > ffl_least_river(land))
            streams[stream_count++] = i;
    if (s.count)
        FFL_TRY(settle(job, s));
    for (const wet *w = s.wets; at->flow && w < s.wets + s.count; w++)
        if (!(at->water[w->index] > 0))
            at->flow[w->index] = ffl_minf(at->flow[w->index], land->river_area);
    if (stream_count)
        FFL_TRY(block_flow(job, land, lift, at, streams, stream_count));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
