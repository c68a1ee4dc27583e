#include "rail/pads.h"

static const double MARGIN_M = 8;

static bool holds(const ffl_feature *pad, ffl_xz place)
{
    return ffl_footprint_distance(&pad->place, place.x, place.z, 1) <= 0;
}

ffl_status ffl_find_pads(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                         const ffl_xz *ends, const float *heights, float **levels)
{
    const ffl_features *list = &country->world->features;
    const size_t count = ffl_domain_count(domain);
    const double margin = ends ? MARGIN_M : 0;
    ffl_found near = {0};
    *levels = NULL;
    if (list->listed)
        FFL_TRY(ffl_area_index_find(job, &list->index, ffl_area_grown(ffl_domain_area(domain), margin),
                                    &near));
    for (size_t n = 0; n < near.count; n++) {
        const ffl_feature *pad = &list->members[near.numbers[n]];
        if (!pad->type->is_held || (ends && (holds(pad, ends[0]) || holds(pad, ends[1]))))
            continue;
        for (ffl_samples s = ffl_samples_in(domain, ffl_area_grown(pad->place.bounds, margin));
             ffl_samples_next(&s);) {
            if (ffl_footprint_distance(&pad->place, s.x, s.z, margin + 1) > margin)
                continue;
            if (!*levels) {
                if (!(*levels = FFL_SCRATCH(job, float, count)))
                    return FFL_FAIL_MEMORY(job->error);
                for (size_t i = 0; i < count; i++)
                    (*levels)[i] = INFINITY;
            }
            (*levels)[s.index] = heights[s.index];
        }
    }
    return FFL_OK;
}

void ffl_spare_pads(const ffl_domain *domain, const float *levels, float *heights)
{
    for (size_t i = 0; levels && i < ffl_domain_count(domain); i++)
        heights[i] = levels[i] < INFINITY ? levels[i] : heights[i];
}
