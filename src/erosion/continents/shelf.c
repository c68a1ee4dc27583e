/* The sea bed. Its depth follows the plates, but each tier moves the coast and builds deltas, so it is
 * also made to shelve toward the shores that they have drawn. */
#include "erosion/continents/pieces.h"

enum { COARSEST = FFL_TOP_TIER - FFL_TIER_LEVELS };

/* In cells of a tier: the next one may move the coast as far as the first, and the second is as far as
 * a piece records. */
static const float INSHORE = 1, OFFSHORE = 3.9f;
static const float SHELVING = 0.0016f, LEAST_M = 3;

static ffl_status shelve(ffl_job *job, ffl_record_reader *shores, ffl_box box, int level,
                         const float *drowned, float *depth)
{
    const double cell = cell_size(level);
    for (int64_t z = box.z, i = 0; z < box.z + box.h; z++)
        for (int64_t x = box.x; x < box.x + box.w; x++, i++) {
            if (depth[i] <= ffl_maxf(drowned[i], LEAST_M))
                continue;
            float inland;
            FFL_TRY(ffl_read_record(job, shores, (double)x * cell, (double)z * cell, &inland));
            const float out = ffl_maxf(-inland / FFL_SHORE_STEPS, 0),
                        far = ffl_ramp(INSHORE, OFFSHORE, out);
            const float shelf =
                ffl_maxf(drowned[i], LEAST_M + SHELVING * out * cell_size(shores->level));
            depth[i] = ffl_lerp(ffl_minf(depth[i], shelf), depth[i], far * far);
        }
    return FFL_OK;
}

ffl_status ffl_lay_sea_bed(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    float *depth, *drowned, *noise;
    FFL_TRY(ffl_trait_over(job, land, FFL_TRAIT_DEPTH, box, level, &depth));
    FFL_TRY(ffl_trait_over(job, land, FFL_TRAIT_DROWNED, box, level, &drowned));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SEA_BED, box, level, &noise));
    for (int tier = COARSEST; tier >= level && tier > FFL_FINEST_TIER; tier -= FFL_TIER_LEVELS) {
        ffl_record_reader shores = {land->settings.continents->land, tier, &ffl_shore_plane,
                                    .offset = offsetof(ffl_shore, inland)};
        const ffl_status status = shelve(job, &shores, box, level, drowned, depth);
        ffl_cache_release(job->context, &shores.piece);
        FFL_TRY(status);
    }
    for (size_t i = 0; i < box_count(box); i++)
        height[i] = ffl_maxf(land->deep - depth[i] * (1 + 0.3f * noise[i]), land->low);
    return FFL_OK;
}
