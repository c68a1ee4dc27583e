#include "world/water/water.h"

#include "world/nodes/erosion.h"

#include <string.h>

/* What one path gives. `say` is how far the ground rises when the path's source rises a metre. */
typedef struct carried {
    float *water, *flow, *say;
} carried;

/* For a path that changes no height. */
static ffl_status take(ffl_job *job, const ffl_water_path *path, const ffl_domain *source,
                       float sea_level, carried out)
{
    const ffl_land *land = ffl_path_source(path);
    ffl_land_planes planes = {NULL, out.water, out.flow, false};
    if (sea_level >= land->settings.sea_level)
        return ffl_erosion_sample(job, path->through, source, planes);
    ffl_domain points;
    FFL_TRY(ffl_domain_points(job, source, &points));
    const size_t count = ffl_domain_count(source);
    if (!(planes.height = FFL_SCRATCH(job, float, count)))
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_erosion_sample(job, path->through, source, planes));
    return ffl_flood_shelf(job, land, sea_level, points.x, points.z, count,
                           ffl_mind(points.window.spacing_x, points.window.spacing_z), planes.height,
                           out.water);
}

static ffl_status carry(ffl_job *job, const ffl_water_path *path, const ffl_domain *domain,
                        float sea_level, carried out)
{
    ffl_domain *places, points;
    FFL_TRY(ffl_path_inward(job, path, domain, &places));
    const ffl_domain *source = &places[path->depth];
    if (!path->reshapes)
        return take(job, path, source, sea_level, out);
    const size_t count = ffl_domain_count(domain), bytes = count * sizeof(float);
    float *ground = FFL_SCRATCH(job, float, count), *surface = FFL_SCRATCH(job, float, count);
    float *lifted = FFL_SCRATCH(job, float, count);
    if (!ground || !surface || !lifted)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_erosion_sample(job, path->through, source,
                               (ffl_land_planes){ground, out.water, out.flow, false}));
    bool wet = false;
    for (size_t i = 0; i < count; i++) {
        surface[i] = ground[i] + out.water[i];
        wet |= out.water[i] > 0;
    }
    if (!wet && !out.flow)
        return FFL_OK;
    for (size_t i = 0; out.flow && i < count; i++)
        out.say[i] = ground[i] + 1;
    FFL_TRY(ffl_path_carry(job, path, places, ground));
    if (wet)
        FFL_TRY(ffl_path_carry(job, path, places, memcpy(lifted, surface, bytes)));
    if (out.flow)
        FFL_TRY(ffl_path_carry(job, path, places, out.say));
    for (size_t i = 0; out.flow && i < count; i++) {
        out.say[i] -= ground[i];
        out.flow[i] = out.say[i] > 0 || out.water[i] > 0 ? out.flow[i] : 0;
    }
    FFL_TRY(ffl_domain_points(job, source, &points));
    const ffl_lift lift = ffl_path_lift(path);
    FFL_TRY(ffl_regrade_water(
        job, ffl_path_source(path), &lift,
        &(ffl_lifted){count, ffl_mind(points.window.spacing_x, points.window.spacing_z), points.x,
                      points.z, surface, lifted, ground, out.water, out.flow}));
    for (size_t i = 0; out.flow && i < count; i++)
        out.flow[i] = out.say[i] > 0 || out.water[i] > 0 ? out.flow[i] : 0;
    return FFL_OK;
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
    bool first = true;
    for (size_t n = 0; n < world->water.count; n++) {
        const ffl_water_path *path = &world->water.steps[n];
        if (!ffl_path_source(path))
            continue;
        FFL_TRY(carry(job, path, domain, (float)world->info.sea_level, first ? all : one));
        ffl_scratch_rewind(job, mark);
        const float river_area = ffl_least_river(ffl_path_source(path));
        for (size_t i = 0; first && out.streams && i < count; i++)
            streams[i] = all.flow[i] > river_area ? all.flow[i] : 0;
        if (!first)
            combine(all, streams, one, river_area, count);
        first = false;
    }
    float *const planes[] = {out.water, out.flow, out.streams};
    for (int p = 0; first && p < 3; p++)
        if (planes[p])
            memset(planes[p], 0, count * sizeof(float));
    ffl_scratch_rewind(job, start);
    return FFL_OK;
}
