/* A trunk's height is fixed. On gentle land the lowest one would capture all the ground around, and
 * leave its neighbours on dykes. So no ground is cut below the trunk or coast that is nearest to it. */
#include "erosion/continents/pieces.h"

/* The levels of the trunks are blended over the first near one, and over the second far from any. */
static const float NEAR_BLEND_CELLS = 2, FAR_BLEND_CELLS = 7;
static const float BANK_SLOPE = 0.2f; /* the most by which that lifts ground over its own trunk */
/* Ground also falls toward its trunk, or its water would run beside that to beyond the piece. This is a
 * share of the fall along it, and the most. */
static const float CROSS_FALL = 0.8f, MOST_CROSS_SLOPE = 0.018f;
static const float GRAVEL_SLOPE = 0.024f; /* where trunks differ by more, the ground is not alluvium */

enum { STRAIGHT = 5, SLANT = 7, FAR = 1 << 20 }; /* whole steps are the same in any piece */

static void spread_nearest(int *distance, float *level, int w, int count)
{
    for (int step = 1, first = w + 1; step >= -1; step -= 2, first = count - w - 2)
        for (int n = 2 * w + 2, i = first; n < count; n++, i += step) {
            int best = distance[i], from = i;
            for (int k = 0; k < 4; k++) {
                const int j = i - step * (k ? w + k - 2 : 1),
                          way = distance[j] + (k % 2 ? SLANT : STRAIGHT);
                from = way < best ? j : from;
                best = ffl_mini(way, best);
            }
            distance[i] = best;
            level[i] = level[from];
        }
}

ffl_status ffl_hold_interfluves(ffl_job *job, ffl_terrain *t)
{
    const int count = (int)box_count(t->box);
    int *distance = FFL_SCRATCH(job, int, count);
    float *nearest = FFL_SCRATCH(job, float, count), *near = FFL_SCRATCH(job, float, 2 * count);
    if (!distance || !nearest || !near)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        const bool is_fixed = t->receiver[i] == OUTLET && t->height[i] < t->land->high;
        distance[i] = is_fixed ? 0 : FAR;
        nearest[i] = is_fixed ? t->height[i] : t->land->base;
    }
    spread_nearest(distance, nearest, t->box.w, count);
    float *far = near + count;
    for (int i = 0; i < count; i++)
        near[i] = far[i] = nearest[i];
    const float cell = cell_size(t->level), finer = 1 / (float)(1 << ffl_levels_up_tier(t->level));
    FFL_TRY(ffl_blur_plane(job, t, near, finer * NEAR_BLEND_CELLS * cell));
    FFL_TRY(ffl_blur_plane(job, t, far, finer * FAR_BLEND_CELLS * cell));
    ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    for (int w = t->box.w, i = w; i < count - w; i++) {
        const float cells = (float)distance[i] / STRAIGHT;
        const float east = far[i + 1] - far[i - 1], south = far[i + w] - far[i - w];
        const float fall = 0.5f * sqrtf(east * east + south * south);
        const float cross = ffl_minf(CROSS_FALL * fall, MOST_CROSS_SLOPE * cell);
        shores[i].alluvium = (uint8_t)((float)shores[i].alluvium *
                                       ffl_ramp(2 * GRAVEL_SLOPE, GRAVEL_SLOPE, fall / cell));
        const float blended = ffl_lerp(near[i], far[i], ffl_ramp(0, finer * FAR_BLEND_CELLS, cells));
        t->grades[i].floor =
            ffl_minf(blended + cross * cells / (1 + cells / (2 * finer * FAR_BLEND_CELLS)),
                     nearest[i] + BANK_SLOPE * cell * cells);
    }
    return FFL_OK;
}
