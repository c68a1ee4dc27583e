/* A trunk's height is fixed. On gentle land the lowest one would capture all the ground around, and
 * leave its neighbours on dykes. So no ground is cut below the trunk or coast that is nearest to it. */
#include "erosion/continents/pieces.h"

static const float BLEND_CELLS = 2;   /* to each side of the line half way between two trunks */
static const float BANK_SLOPE = 0.2f; /* the most by which that lifts ground over its own trunk */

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
    float *nearest = FFL_SCRATCH(job, float, count), *blended = FFL_SCRATCH(job, float, count);
    if (!distance || !nearest || !blended)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        const bool is_fixed = t->receiver[i] == OUTLET && t->height[i] < t->land->high;
        distance[i] = is_fixed ? 0 : FAR;
        nearest[i] = is_fixed ? t->height[i] : t->land->base;
    }
    spread_nearest(distance, nearest, t->box.w, count);
    for (int i = 0; i < count; i++)
        blended[i] = nearest[i];
    const float cell = cell_size(t->level);
    FFL_TRY(ffl_blur_plane(job, t, blended, BLEND_CELLS * cell));
    for (int i = 0; i < count; i++)
        t->grades[i].floor =
            ffl_minf(blended[i], nearest[i] + BANK_SLOPE / STRAIGHT * cell * (float)distance[i]);
    return FFL_OK;
}
