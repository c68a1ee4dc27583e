#include "world/water/water.h"

#include "world/nodes/erosion.h"

#include <string.h>

/* What one path gives. `say` is how far the ground rises when the path's source rises a metre. */
typedef struct carried {
    float *water, *flow, *say;
} carried;

/* Lifts `ground`, which `at` also points to, and the water on it. */
static ffl_status reshape(ffl_job *job, const ffl_water_path *path, const ffl_domain *places,
                          ffl_lifted at, float *ground, float *say)
{
    float *lifted = FFL_SCRATCH(job, float, at.count);
    if (!lifted)
        return FFL_FAIL_MEMORY(job->error);
    at.lifted_surface = memcpy(lifted, at.surface, at.count * sizeof *lifted);
    bool wet = false;
    for (size_t i = 0; i < at.count; i++) {
        wet |= at.water[i] > 0;
        say[i] = ground[i] + 1;
    }
    FFL_TRY(ffl_path_carry(job, path, places, ground));
    if (wet)
        FFL_TRY(ffl_path_carry(job, path, places, lifted));
    if (at.flow)
        FFL_TRY(ffl_path_carry(job, path, places, say));
    for (size_t i = 0; at.flow && i < at.count; i++) {
        say[i] -= ground[i];
        at.flow[i] = say[i] > 0 || at.water[i] > 0 ? at.flow[i] : 0;
    }
    const ffl_lift lift = ffl_path_lift(path);
    FFL_TRY(ffl_regrade_water(job, ffl_path_source(path), &lift, &at));
    for (size_t i = 0; at.flow && i < at.count; i++)
        at.flow[i] = say[i] > 0 || at.water[i] > 0 ? at.flow[i] : 0;
    return FFL_OK;
}

static ffl_status carry(ffl_job *job, const ffl_water_path *path, const ffl_domain *domain,
                        float sea_level, bool is_survey, carried out)
{
    const ffl_land *land = ffl_path_source(path);
    const bool bares = sea_level < land->settings.sea_level;
    ffl_domain *places, points;
    FFL_TRY(ffl_path_inward(job, path, domain, &places));
    const ffl_domain *source = &places[path->depth];
    ffl_land_planes own = {NULL, out.water, out.flow, false};
    if (!path->reshapes && !bares)
        return ffl_erosion_sample(job, path->through, source, own);
    const size_t count = ffl_domain_count(domain);
    float *ground = own.height = FFL_SCRATCH(job, float, count),
          *surface = FFL_SCRATCH(job, float, count);
    if (!ground || !surface)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_erosion_sample(job, path->through, source, own));
    bool wet = false;
    for (size_t i = 0; i < count; i++) {
        surface[i] = ground[i] + out.water[i];
        wet |= out.water[i] > 0;
    }
    if (!wet && !out.flow && !bares)
        return FFL_OK;
    FFL_TRY(ffl_domain_points(job, source, &points));
    const double spacing = ffl_mind(points.window.spacing_x, points.window.spacing_z);
    ffl_lifted at = {count, spacing, points.x, points.z, surface, surface, ground, out.water, out.flow};
    if (path->reshapes)
        FFL_TRY(reshape(job, path, places, at, ground, out.say));
    if (is_survey)
        at.spacing = ffl_maxd(spacing, cell_size(land->solve_level));
    const ffl_lift lift = ffl_path_lift(path);
    return bares ? ffl_flood_shelf(job, land, path->reshapes ? &lift : NULL, sea_level, &at) : FFL_OK;
}

/* A sample has the deepest water of any path, and the flow of that path. A dry one has the flow of the
 * path with the most say in its height. */
static void combine(carried all, float *streams, carried one, float river_area, size_t count)
{
    for (size_t i = 0; all.flow && i < count; i++)
        if (one.water[i] > all.water[i] || (all.water[i] == 0 && one.say[i] > all.say[i])) {
            all.flow[i] = one.flow[i];
            all.say[i] = one.say[i];
            streams[i] = one.flow[i] > river_area ? one.flow[i] : 0;
        }
    for (size_t i = 0; i < count; i++)
        all.water[i] = ffl_maxf(all.water[i], one.water[i]);
}

static float *plane_or(ffl_job *job, float *given, size_t count)
{
    return given ? given : FFL_SCRATCH(job, float, count);
}

ffl_status ffl_sample_water(ffl_job *job, const ffl_world *world, const ffl_domain *domain,
                            ffl_water_planes out)
{
    const size_t count = ffl_domain_count(domain);
    const bool flows = out.flow || out.streams;
    ffl_mark start = ffl_scratch_mark(job);
    carried all = {plane_or(job, out.water, count), plane_or(job, out.flow, count),
                   FFL_SCRATCH(job, float, count)};
    carried one = {FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, count),
                   FFL_SCRATCH(job, float, count)};
    float *streams = plane_or(job, out.streams, count);
    if (!all.water || !all.flow || !all.say || !one.water || !one.flow || !one.say || !streams)
        return FFL_FAIL_MEMORY(job->error);
    if (!flows)
        all.flow = one.flow = NULL;
    ffl_mark mark = ffl_scratch_mark(job);
    const float sea_level = (float)world->info.sea_level;
    bool first = true;
    const ffl_waterworks *works = &world->features.waterworks;
    const bool has_works = works->count && !out.is_natural;
    const ffl_water_paths *paths = has_works ? &works->paths : &world->water;
    for (size_t n = 0; n < paths->count; n++) {
        const ffl_water_path *path = &paths->steps[n];
        if (!ffl_path_source(path))
            continue;
        FFL_TRY(carry(job, path, domain, sea_level, out.is_survey, first ? all : one));
        ffl_scratch_rewind(job, mark);
        const float river_area = ffl_least_river(ffl_path_source(path));
        for (size_t i = 0; first && out.streams && i < count; i++)
            streams[i] = all.flow[i] > river_area ? all.flow[i] : 0;
        if (!first)
            combine(all, streams, one, river_area, count);
        first = false;
    }
    float *const planes[] = {all.water, all.flow, out.streams};
    for (int p = 0; first && p < 3; p++)
        if (planes[p])
            memset(planes[p], 0, count * sizeof(float));
    if (has_works)
        FFL_TRY(ffl_waterworks_fill(job, works, domain, false, all.water, all.flow, streams));
    ffl_scratch_rewind(job, start);
    return FFL_OK;
}
