#include "world/features/spare.h"

#include "world/features/lake.h"
#include "world/features/peak.h"

static const ffl_footprint *exact_part(const ffl_feature *feature)
{
    const ffl_footprint *summit = ffl_peak_summit(feature);
    return summit ? summit : &feature->place;
}

/* How far round its exact part a feature is spared. That is within its area, so that every window which
 * needs it finds it. */
static double room_round(const ffl_feature *feature)
{
    const ffl_area *a = &feature->area, *b = &exact_part(feature)->bounds;
    return ffl_maxd(ffl_mind(ffl_mind(b->west - a->west, a->east - b->east),
                             ffl_mind(b->north - a->north, a->south - b->south)),
                    0);
}

static bool stands_on(const ffl_footprint *upper, const ffl_footprint *lower)
{
    return ffl_footprint_distance(lower, upper->x, upper->z, 1) <= 0;
}

/* A peak may bury a lower one. A feature whose middle is on a pad or in a lake is built on that. */
static bool spares(const ffl_feature *feature, const ffl_feature *other)
{
    const ffl_footprint *own = exact_part(feature), *theirs = exact_part(other);
    if (!ffl_areas_meet(other->area, feature->area))
        return false;
    if (ffl_peak_summit(other))
        return !ffl_peak_summit(feature) && !stands_on(theirs, own);
    if (ffl_is_ordered_lake(other))
        return !(ffl_is_ordered_lake(feature) && ffl_lakes_are_one(feature, other)) &&
               !stands_on(own, theirs);
    return other->type->is_held && !stands_on(own, theirs);
}

void ffl_keep_spared(const ffl_features *list, const ffl_feature *feature, ffl_found *near)
{
    size_t count = 0;
    for (size_t i = 0; i < near->count && near->numbers[i] < feature->number; i++)
        if (spares(feature, &list->members[near->numbers[i]]))
            near->numbers[count++] = near->numbers[i];
    near->count = count;
}

double ffl_done_share(const ffl_features *list, const ffl_feature *feature, const ffl_found *spared,
                      const ffl_samples *s, double past)
{
    double share = 1;
    for (size_t i = 0; i < spared->count; i++) {
        const ffl_feature *other = &list->members[spared->numbers[i]];
        const ffl_footprint *part = exact_part(other);
        /* Where exact parts overlap, a pad has its way, and otherwise the later one does. */
        if (past <= 0 && (feature->type->is_held || !other->type->is_held))
            continue;
        const double room = ffl_clampd(2 * past, 0, room_round(other));
        if (!ffl_areas_meet(ffl_area_grown(part->bounds, room), (ffl_area){s->x, s->z, s->x, s->z}))
            continue;
        const double away = ffl_footprint_distance(part, s->x, s->z, room + 1);
        if (away < room || away <= 0)
            share = ffl_mind(share, away <= 0 ? 0 : away / room * (2 - away / room));
    }
    return share;
}

ffl_status ffl_shape_sparing(ffl_job *job, const ffl_features *list, const ffl_feature *feature,
                             const ffl_found *earlier, const ffl_domain *domain, float *heights)
{
    ffl_found spared = {FFL_SCRATCH(job, uint64_t, earlier->count + 1), earlier->count, 0};
    if (!spared.numbers)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(spared.numbers, earlier->numbers, earlier->count * sizeof *spared.numbers);
    ffl_keep_spared(list, feature, &spared);
    if (!spared.count)
        return feature->type->shape(job, feature, domain, heights);

    float *before = FFL_SCRATCH(job, float, ffl_domain_count(domain)), *past_shore = NULL;
    if (!before)
        return FFL_FAIL_MEMORY(job->error);
    for (ffl_samples s = ffl_samples_in(domain, feature->area); ffl_samples_next(&s);)
        before[s.index] = heights[s.index];
    FFL_TRY(feature->type->shape(job, feature, domain, heights));
    if (ffl_is_ordered_lake(feature))
        FFL_TRY(ffl_lake_shore(job, feature, domain, &past_shore));
    const double far = ffl_area_span(feature->area);
    for (ffl_samples s = ffl_samples_in(domain, feature->area); ffl_samples_next(&s);) {
        const double change = (double)heights[s.index] - before[s.index];
        if (change == 0)
            continue;
        const double past = past_shore ? past_shore[s.index]
                                       : ffl_footprint_distance(exact_part(feature), s.x, s.z, far);
        const double share = ffl_done_share(list, feature, &spared, &s, past);
        if (share < 1)
            heights[s.index] = (float)(before[s.index] + share * change);
    }
    return FFL_OK;
}
