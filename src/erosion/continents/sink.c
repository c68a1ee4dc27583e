/* A trough or a flood plain that is cut across a higher trunk would leave it on a wall. So the trunk
 * comes down too, except at a gate and above one, where it is left on a spur. */
#include "erosion/continents/pieces.h"

static const float LEAST_FALL_M = 0.004f, PERCHED_M = 6, HEAP_SLOPE = 0.75f, BANK_SLOPE = 1.1f;
static const float BRINK_SLOPE =
    1.3f; /* from a trunk down to ground that has been cut from beside it */

/* The steepest that a trunk may stand over another, and the least that it then falls in a cell. */
static const float SIDE_SLOPE = 0.42f, EASED_FALL_M = 2;
enum { DONE = 1 << 20 };

/* The mean of the land around a trunk if all of that is lower, and otherwise its own height. */
static float settled(const ffl_terrain *t, int i)
{
    float sum = 0, count = 0;
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, t->box.w);
        if (t->receiver[j] == OUTLET)
            continue;
        if (t->height[j] >= t->height[i])
            return t->height[i];
        sum += t->height[j];
        count++;
    }
    return count > 0 ? sum / count : t->height[i];
}

static bool is_on_a_brink(const ffl_terrain *t, int i)
{
    const float lowest =
        t->height[i + way_offset(t->trunks[i].way, t->box.w)] - BRINK_SLOPE * cell_size(t->level);
    for (int way = 0; way < WAYS; way++) {
        const int j = i + way_offset(way, t->box.w);
        if (t->receiver[j] != OUTLET && t->height[j] < lowest)
            return true;
    }
    return t->height[i] - settled(t, i) > PERCHED_M;
}

static ffl_status heap_around(ffl_job *job, ffl_terrain *t, const int *perched, int count)
{
    const size_t all = box_count(t->box);
    const float cell = cell_size(t->level);
    float *depth = FFL_SCRATCH(job, float, all), *banks = FFL_SCRATCH(job, float, all);
    if (!depth || !banks)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < all; i++) {
        depth[i] = -t->land->low;
        banks[i] = t->trunks[i].area > 0 ? t->height[i] : t->land->high;
    }
    for (int n = 0; n < count; n++)
        depth[perched[n]] = -t->height[perched[n]] - HEAP_SLOPE * cell;
    ffl_chamfer(t, depth, HEAP_SLOPE * cell);
    /* A spur must not leave a lower trunk in a slot. */
    ffl_chamfer(t, banks, BANK_SLOPE * cell);
    for (size_t i = 0; i < all; i++)
        if (t->receiver[i] != OUTLET)
            t->height[i] = ffl_maxf(t->height[i], ffl_minf(-depth[i], banks[i]));
    return FFL_OK;
}

ffl_status ffl_sink_trunks(ffl_job *job, ffl_terrain *t)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const int w = t->box.w, all = (int)box_count(t->box);
    float *goal = FFL_SCRATCH(job, float, all);
    int *trunks = FFL_SCRATCH(job, int, all), *stack = FFL_SCRATCH(job, int, all), count = 0;
    if (!goal || !trunks || !stack)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < all; i++)
        goal[i] = INFINITY;
    for (int row = 2; row < t->box.h - 2; row++)
        for (int i = row * w + 2; i < (row + 1) * w - 2; i++)
            if (t->trunks[i].area > 0) {
                trunks[count++] = i;
                goal[i] = ffl_trunk_freedom(t, i) > 0 && ffl_beyond_core(t, i) < 0.5f * FFL_PIECE_MARGIN
                              ? settled(t, i)
                              : INFINITY;
            }
    for (int n = 0; n < count; n++) {
        int depth = 0, below = trunks[n];
        for (; goal[below] < t->height[below]; below += way_offset(t->trunks[below].way, w))
            stack[depth++] = below;
        for (; depth; below = stack[depth]) {
            const int i = stack[--depth];
            t->height[i] = ffl_minf(t->height[i], ffl_maxf(goal[i], t->height[below] + LEAST_FALL_M));
            goal[i] = INFINITY;
        }
    }
    int perched = 0;
    for (int n = 0; n < count; n++)
        if (is_on_a_brink(t, trunks[n]))
            stack[perched++] = trunks[n];
    if (perched)
        FFL_TRY(heap_around(job, t, stack, perched));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

void ffl_limit_climb(int *values, int w, int count, int rise, int across)
{
    for (int step = 1; step >= -1; step -= 2)
        for (int n = 1; n < count / w; n++) {
            int *restrict row = values + (step > 0 ? n * w : count - (n + 1) * w);
            const int *restrict behind = row - step * w;
            for (int i = 1; i < w - 1; i++)
                row[i] = ffl_mini(ffl_mini(row[i], behind[i] + rise),
                                  ffl_mini(behind[i - 1], behind[i + 1]) + across);
            for (int k = 1, i = step > 0 ? 1 : w - 2, last = row[i - step]; k < w; k++, i += step)
                row[i] = last = ffl_mini(row[i], last + rise);
        }
}

ffl_status ffl_ease_trunks(ffl_job *job, ffl_terrain *t)
{
    const uint16_t *pools = ffl_plane_in(&t->planes, &ffl_pool_plane);
    const int w = t->box.w, count = (int)box_count(t->box);
    int *most = FFL_SCRATCH(job, int, count), *stack = FFL_SCRATCH(job, int, count);
    if (!most || !stack)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++)
        most[i] = t->trunks[i].area > 0 && !pools[i] ? (int)t->height[i] + 2 : DONE;
    const int rise = (int)(SIDE_SLOPE * cell_size(t->level));
    ffl_limit_climb(most, w, count, rise, rise * 10 / 7);
    for (int i = 0; i < count; i++)
        if (t->trunks[i].area == 0 || pools[i] || (float)most[i] >= t->height[i] ||
            ffl_beyond_core(t, i) > (float)(ffl_piece_margin(t->level) - 2))
            most[i] = DONE;
    for (int first = 0; first < count; first++) {
        int depth = 0, below = first;
        for (; most[below] != DONE; below += way_offset(t->trunks[below].way, w))
            stack[depth++] = below;
        for (; depth; below = stack[depth]) {
            const int i = stack[--depth];
            t->height[i] =
                ffl_minf(t->height[i], ffl_maxf((float)most[i], t->height[below] + EASED_FALL_M));
            most[i] = DONE;
        }
    }
    return FFL_OK;
}
