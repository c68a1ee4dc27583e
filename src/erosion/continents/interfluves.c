/* A trunk's height is fixed. On gentle land the lowest one would capture all the ground around, and
 * leave its neighbours on dykes. So no ground is cut below a smooth floor through the trunks and
 * coasts.
 */
#include "erosion/continents/pieces.h"

/* Their levels are blended over the first beside one, and over the second far from any. */
static const float NEAR_BLEND_CELLS = 2, FAR_BLEND_CELLS = 7;
static const float BANK_SLOPE = 0.2f; /* the most by which that lifts ground over its own trunk */
/* Ground also falls toward its trunk, or its water would run beside that to beyond the piece. This is a
 * share of the fall along it, and the most. */
static const float CROSS_FALL = 0.8f, MOST_CROSS_SLOPE = 0.018f;
static const float GRAVEL_SLOPE = 0.024f; /* a steeper floor is not alluvium */

enum { STRAIGHT = 5, SLANT = 7, SOURCE_BITS = 17, FAR = 1 << 13 };

_Static_assert((FFL_PIECE_CORE + 2 * FFL_PIECE_MARGIN) * (FFL_PIECE_CORE + 2 * FFL_PIECE_MARGIN) <
                   1 << SOURCE_BITS,
               "a sample's index must fit");

ffl_status ffl_hold_interfluves(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box), w = t->box.w;
    /* A key is a distance in whole steps, above the index of its source. */
    int *keys = FFL_SCRATCH(job, int, count);
    float *nearest = FFL_SCRATCH(job, float, 4 * count);
    if (!keys || !nearest)
        return FFL_FAIL_MEMORY(job->error);
    float *near = nearest + count, *far = near + count, *pooled = far + count;
    for (int i = 0; i < count; i++)
        keys[i] =
            (t->receiver[i] == OUTLET && t->height[i] < t->land->high ? 0 : FAR << SOURCE_BITS) + i;
    ffl_limit_climb(keys, w, count, STRAIGHT << SOURCE_BITS, SLANT << SOURCE_BITS);
    const uint16_t *pools = ffl_plane_in(&t->planes, &ffl_pool_plane);
    for (int i = 0; i < count; i++) {
        const int source = keys[i] & ((1 << SOURCE_BITS) - 1);
        nearest[i] = near[i] = far[i] =
            keys[i] >> SOURCE_BITS < FAR ? t->height[source] : t->land->base;
        pooled[i] = pools[source] > 0;
    }
    const float cell = cell_size(t->level), finest = cell_size(ffl_tier_of(t->level));
    FFL_TRY(ffl_blur_plane(job, t, near, NEAR_BLEND_CELLS * finest));
    FFL_TRY(ffl_blur_plane(job, t, far, FAR_BLEND_CELLS * finest));
    if (t->river_lake_count)
        FFL_TRY(ffl_blur_plane(job, t, pooled, NEAR_BLEND_CELLS * finest));
    ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    const float rate = cell / (FAR_BLEND_CELLS * finest);
    for (int i = w; i < count - w; i++) {
        /* The floor of a lake or a pan stays level. */
        const float cells = (float)(keys[i] >> SOURCE_BITS) * (1.0f / STRAIGHT), open = 1 - pooled[i];
        const float east = far[i + 1] - far[i - 1], south = far[i + w] - far[i - w];
        const float fall = 0.5f * open * sqrtf(east * east + south * south);
        const float cross = ffl_minf(CROSS_FALL * fall, MOST_CROSS_SLOPE * cell);
        const float blended = ffl_lerp(near[i], far[i], open * ffl_ramp(0, 1, rate * cells));
        t->grades[i].floor = ffl_minf(blended + cross * cells / (1 + 0.5f * rate * cells),
                                      nearest[i] + BANK_SLOPE * cell * cells);
        if (shores[i].alluvium)
            shores[i].alluvium = (uint8_t)((float)shores[i].alluvium *
                                           ffl_ramp(2 * GRAVEL_SLOPE, GRAVEL_SLOPE, fall / cell));
    }
    return FFL_OK;
}
