/* What a planner learns of the ground and the water that are already there. */
#include "world/water/water.h"
#include "world/waterworks/planning.h"

/* Natural water is still there if features have moved its bed by less than the first, or have raised it
 * and left the second. */
static const float UNMOVED_M = 0.1f, STILL_DEEP_M = 1;

ffl_status ffl_new_probes(ffl_job *job, size_t count, double spacing, double **x, double **z,
                          ffl_domain *probes)
{
    const size_t room = ffl_pad_lanes(count) + FFL_MAX_LANES;
    if (!(*x = FFL_SCRATCH(job, double, 2 * room)))
        return FFL_FAIL_MEMORY(job->error);
    *z = (double *)memset(*x, 0, 2 * room * sizeof **x) + room;
    *probes = (ffl_domain){{0, 0, (int32_t)count, 1, spacing, spacing}, *x, NULL, *z};
    return FFL_OK;
}

ffl_status ffl_find_lakes(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                          const float *ground, float *surface, const ffl_feature **lake)
{
    const ffl_features *list = &works->world->features;
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, domain, &near));
    const ffl_mark mark = ffl_scratch_mark(job);
    for (size_t n = 0; n < near.count; n++) {
        const ffl_feature *feature = &list->members[near.numbers[n]];
        if (!ffl_is_ordered_lake(feature))
            continue;
        float *past, level;
        FFL_TRY(ffl_lake_shore(job, feature, domain, &past));
        FFL_TRY(ffl_lake_level(job, feature, &level));
        for (size_t i = 0; i < ffl_domain_count(domain); i++) {
            if (past[i] >= 0 || ground[i] >= level)
                continue;
            surface[i] = level;
            if (lake)
                lake[i] = feature;
        }
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

ffl_status ffl_find_held(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                         double limit, float **past)
{
    const ffl_features *list = &works->world->features;
    const size_t count = ffl_domain_count(domain);
    ffl_found near;
    FFL_TRY(
        ffl_area_index_find(job, &list->index, ffl_area_grown(ffl_domain_area(domain), limit), &near));
    if (!(*past = FFL_SCRATCH(job, float, count)))
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++)
        (*past)[i] = (float)limit;
    for (size_t n = 0; n < near.count; n++) {
        const ffl_footprint *place = &list->members[near.numbers[n]].place;
        if (list->members[near.numbers[n]].type->is_held)
            for (ffl_samples s = ffl_samples_in(domain, ffl_area_grown(place->bounds, limit));
                 ffl_samples_next(&s);)
                (*past)[s.index] =
                    ffl_minf((*past)[s.index], (float)ffl_footprint_distance(place, s.x, s.z, limit));
    }
    return FFL_OK;
}

ffl_status ffl_sound(ffl_job *job, const ffl_waterworks *works, ffl_works_step step,
                     const ffl_feature *except, const ffl_domain *domain, ffl_sounding *found)
{
    const ffl_world *world = works->world;
    const size_t count = ffl_domain_count(domain);
    const float sea = (float)world->info.sea_level;
    *found = (ffl_sounding){FFL_SCRATCH(job, float, count),
                            FFL_SCRATCH(job, float, count),
                            FFL_SCRATCH(job, float, count),
                            FFL_SCRATCH(job, float, count),
                            FFL_SCRATCH(job, const ffl_feature *, count),
                            NULL};
    float *natural = found->natural, *ground = found->ground, *surface = found->surface;
    if (!ground || !surface || !found->lake || !natural || !found->natural_surface)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_job_poll(job));
    FFL_TRY(ffl_evaluate(job, world->natural, domain, natural));
    FFL_TRY(ffl_sample_water(job, world, domain,
                             (ffl_water_planes){surface, .is_survey = true, .is_natural = true}));
    memcpy(ground, natural, count * sizeof *ground);
    FFL_TRY(ffl_reshape(job, works, step, except, domain, ground, &found->beside));
    for (size_t i = 0; i < count; i++) {
        const float moved = ground[i] - natural[i];
        const bool is_wet = surface[i] > 0 && moved > -UNMOVED_M &&
                            moved < ffl_maxf(UNMOVED_M, surface[i] - STILL_DEEP_M);
        const float was = found->natural_surface[i] =
            surface[i] > 0 ? natural[i] + surface[i] : FFL_DRY;
        const int lake = ffl_lowered_lake_at(&works->lowered, was);
        const float now = lake < 0                               ? (is_wet ? was : FFL_DRY)
                          : works->lowered.now[lake] > ground[i] ? works->lowered.now[lake]
                                                                 : FFL_DRY;
        surface[i] = ffl_maxf(now, ground[i] < sea ? sea : FFL_DRY);
        found->lake[i] = NULL;
    }
    return ffl_find_lakes(job, works, domain, ground, surface, found->lake);
}
