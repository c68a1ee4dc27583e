#include "rail/country.h"

#include "base/simd.h"
#include "rail/pads.h"
#include "world/nodes/erosion.h"
#include "world/swath.h"
#include "world/water/water.h"

#include <string.h>

/* In a wider cell, the flow of a stream no longer says that the cell is wet. */
static const double COARSEST_WITH_STREAMS_M = 32;

static const ffl_op *find_valleys(const ffl_world *world)
{
    for (size_t i = 0; i < world->water.count; i++)
        if (!world->water.steps[i].outer && ffl_path_source(&world->water.steps[i]))
            return world->water.steps[i].through;
    return NULL;
}

ffl_country ffl_country_of(const ffl_world *world, ffl_which_water water)
{
    const ffl_window *e = &world->natural->extent;
    ffl_country country = {.world = world,
                           .ground = world->natural,
                           .has_features = world->features.listed > 0,
                           .valleys = find_valleys(world),
                           .water = water,
                           .sea_level = world->info.sea_level,
                           .spacing = world->info.spacing,
                           .finite = e->width > 0,
                           .map = bounds_grown((ffl_area){0}, FFL_MAX_POSITION)};
    if (country.finite)
        country.map = ffl_domain_area(&(ffl_domain){.window = *e});
    return country;
}

ffl_status ffl_country_water(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                             float *water, float *streams)
{
    const size_t count = ffl_domain_count(domain);
    if (country->water == FFL_WATER_SEEN)
        return ffl_sample_water(
            job, country->world, domain,
            (ffl_water_planes){.water = water, .streams = streams, .is_survey = true});
    if (!country->valleys) {
        memset(water, 0, count * sizeof *water);
        if (streams)
            memset(streams, 0, count * sizeof *streams);
        return FFL_OK;
    }
    FFL_TRY(ffl_erosion_sample(job, country->valleys, domain,
                               (ffl_land_planes){NULL, water, streams, .as_dug = true}));
    const float least = ffl_least_river(country->valleys->state);
    for (size_t i = 0; streams && i < count; i++)
        streams[i] = streams[i] >= least ? streams[i] : 0;
    return FFL_OK;
}

static ffl_status sample_ground(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                                float *ground)
{
    ffl_built_ground built = {.list = &country->world->features, .phases = FFL_PHASE_WAYS};
    return country->has_features
               ? ffl_built_ground_type.evaluate(job, &(ffl_op){.state = &built}, domain, NULL, ground)
               : ffl_evaluate(job, country->ground, domain, ground);
}

ffl_status ffl_country_sound(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                             ffl_soundings *soundings)
{
    size_t count = ffl_domain_count(domain), padded = ffl_pad_lanes(count);
    ffl_soundings s = {FFL_SCRATCH(job, float, padded), FFL_SCRATCH(job, float, padded),
                       FFL_SCRATCH(job, bool, count), NULL,
                       country->tells_streams ? FFL_SCRATCH(job, float, padded) : NULL};
    ffl_mark mark = ffl_scratch_mark(job);
    float *flow = country->tells_streams ? s.streams : FFL_SCRATCH(job, float, padded);
    if (!s.ground || !s.water || !s.wet || !flow)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_job_poll(job));
    FFL_TRY(sample_ground(job, country, domain, s.ground));
    bool streams = domain->window.spacing_x <= COARSEST_WITH_STREAMS_M;
    FFL_TRY(ffl_country_water(job, country, domain, s.water, streams || s.streams ? flow : NULL));
    const float sea_level = (float)country->sea_level;
    for (size_t i = 0; i < count; i++) {
        s.water[i] = ffl_maxf(s.water[i], sea_level - s.ground[i]);
        s.wet[i] = s.water[i] > 0 || s.ground[i] <= sea_level || (streams && flow[i] > 0);
    }
    ffl_scratch_rewind(job, mark);
    *soundings = s;
    return ffl_find_pads(job, country, domain, NULL, s.ground, &soundings->pads);
}

ffl_status ffl_country_sound_at(ffl_job *job, const ffl_country *country, const ffl_xz *places,
                                int count, double spacing, ffl_soundings *soundings)
{
    size_t padded = ffl_pad_lanes((size_t)count);
    double *x = FFL_SCRATCH(job, double, padded), *z = FFL_SCRATCH(job, double, padded);
    if (!x || !z)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < padded; i++) {
        ffl_xz place = places[i < (size_t)count ? i : 0];
        x[i] = place.x;
        z[i] = place.z;
    }
    ffl_domain domain = {{0, 0, count, 1, spacing, spacing}, x, NULL, z};
    return ffl_country_sound(job, country, &domain, soundings);
}
