#include "world/features/survey.h"

#include "base/cache.h"
#include "base/memory.h"
#include "base/simd.h"
#include "world/surface/coarse.h"
#include "world/water/water.h"
#include "world/world.h"

enum { ACROSS = 12, ALONG = 64, RING = 8, MOST = RING + ACROSS * ACROSS + FFL_MAX_LANES };

typedef struct request {
    const ffl_feature *feature;
    const ffl_footprint *circle;
    const ffl_features *list; /* or NULL, to take no heed of water */
    float freeboard;
} request;

/* A lattice over the place; or stations along a line, or round an outline that the lattice misses. */
static int spread_over(const ffl_footprint *place, double *x, double *z)
{
    const ffl_area *b = &place->bounds;
    int count = 0;
    for (int j = 0; place->form != FFL_FOOTPRINT_LINE && j < ACROSS; j++)
        for (int i = 0; i < ACROSS; i++) {
            x[count] = b->west + (i + 0.5) / ACROSS * (b->east - b->west);
            z[count] = b->north + (j + 0.5) / ACROSS * (b->south - b->north);
            count += ffl_footprint_distance(place, x[count], z[count], 1) < 0;
        }
    if (count >= ACROSS || !place->corners)
        return count;
    const ffl_corner *c = place->corners;
    for (int i = 0; i < ALONG; i++) {
        double along = (i + 0.5) / ALONG * place->corners[place->corner_count - 1].along;
        while (c[1].along < along)
            c++;
        double share = ffl_clampd((along - c->along) / (c[1].along - c->along), 0, 1);
        x[i] = c->x + share * (c[1].x - c->x);
        z[i] = c->z + share * (c[1].z - c->z);
    }
    return ALONG;
}

/* Natural water counts only where the features under this one have left its bed alone. */
static ffl_status rise_over_water(ffl_job *job, const request *r, const ffl_domain *points,
                                  float *heights)
{
    const ffl_world *world = r->list->waterworks.world;
    const float sea = (float)r->feature->op->sea_level;
    const bool is_wet = world && world->water.count;
    float *natural = FFL_SCRATCH(job, float, MOST), *depths = FFL_SCRATCH(job, float, MOST);
    if (!natural || !depths)
        return FFL_FAIL_MEMORY(job->error);
    if (is_wet) {
        FFL_TRY(ffl_evaluate(job, world->natural, points, natural));
        FFL_TRY(ffl_sample_water(job, world, points,
                                 (ffl_water_planes){depths, .is_survey = true, .is_natural = true}));
    }
    for (int i = 0; i < points->window.width; i++) {
        const float fresh = is_wet && heights[i] == natural[i] ? depths[i] : 0;
        if (fresh > 0 || heights[i] < sea)
            heights[i] = ffl_maxf(heights[i] + fresh, sea) + r->freeboard;
    }
    return FFL_OK;
}

static ffl_status make(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                       size_t *bytes)
{
    static const double COSINES[RING] = {1, 0.7071, 0, -0.7071, -1, -0.7071, 0, 0.7071};
    (void)key;
    const request *r = user;
    const ffl_footprint *place = &r->feature->place;
    double *x = FFL_SCRATCH(job, double, 2 * MOST), *z = x ? x + MOST : NULL;
    float *heights = FFL_SCRATCH(job, float, MOST);
    if (!x || !heights)
        return FFL_FAIL_MEMORY(job->error);
    int count = spread_over(place, x, z), all = count + (r->circle ? RING : 0);
    for (int i = count; i < MOST; i++) {
        const ffl_footprint *circle = r->circle ? r->circle : place;
        x[i] = circle->x + circle->radius * COSINES[i % RING];
        z[i] = circle->z + circle->radius * COSINES[(i + 2) % RING];
    }
    double spacing = ffl_coarse_cell(ffl_clampd(ffl_area_span(place->bounds) / 64, 2, 4096));
    const ffl_domain points = {{0, 0, all, 1, spacing, spacing}, x, NULL, z};
    FFL_TRY(ffl_evaluate(job, r->feature->ground, &points, heights));
    if (r->list)
        FFL_TRY(rise_over_water(job, r, &points, heights));
    ffl_survey survey = {0, -INFINITY};
    for (int i = 0; i < count; i++)
        survey.mean += heights[i];
    survey.mean /= count;
    for (int i = count; i < all; i++)
        survey.top = ffl_maxd(survey.top, heights[i]);
    ffl_survey *kept = *result = ffl_alloc(job->context, *bytes = sizeof survey, 1);
    if (!kept)
        return FFL_FAIL_MEMORY(job->error);
    *kept = survey;
    return FFL_OK;
}

static ffl_status recall(ffl_job *job, request r, ffl_survey *survey)
{
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job, &(ffl_cache_key){.source = r.feature->key}, make, &r, &cached));
    *survey = *(const ffl_survey *)cached.data;
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

ffl_status ffl_feature_survey(ffl_job *job, const ffl_feature *feature, const ffl_footprint *circle,
                              ffl_survey *survey)
{
    return recall(job, (request){feature, circle, NULL, 0}, survey);
}

ffl_status ffl_feature_survey_surface(ffl_job *job, const ffl_features *list,
                                      const ffl_feature *feature, float freeboard, ffl_survey *survey)
{
    return recall(job, (request){feature, NULL, list, freeboard}, survey);
}
