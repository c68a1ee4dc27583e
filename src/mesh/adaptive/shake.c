/* The higher effort: a random walk among the meshes that keep the bound. A thinned patch is stuck only
 * because no single vertex can go, and small moves keep opening new ways to remove one. */
#include "base/hash.h"
#include "mesh/adaptive/kernels.h"
#include "mesh/adaptive/steps.h"

/* Each doubling of the rounds saves about two more triangles in a hundred. */
enum { ROUNDS = 11, PARTS = 2, MOVES_PER_ROUND = 4 };

/* What has failed for a vertex since its star last changed: a bit for each move, then these. */
enum { MOVE_COUNT = 8, TRIED_REMOVAL = 1 << MOVE_COUNT, TRIED_FLIPS = 2 << MOVE_COUNT };
enum { TRIED_ALL = 2 * TRIED_FLIPS - 1 };

static const ffl_point MOVES[MOVE_COUNT] = {{1, 0},  {-1, 1}, {0, -1}, {1, 1},
                                            {-1, 0}, {1, -1}, {0, 1},  {-1, -1}};

static void forget(const ffl_patch *patch, uint16_t *tried, ffl_point p)
{
    tried[ffl_patch_index(patch, p)] = 0;
}

static void forget_star(const ffl_patch *patch, uint16_t *tried, const ffl_star *star)
{
    forget(patch, tried, star->centre);
    for (int i = 0; i < star->count; i++)
        forget(patch, tried, star->rim[i]);
}

static void try_moves(ffl_patch *patch, uint16_t *tried, ffl_star *star, int first)
{
    uint16_t *failed = &tried[ffl_patch_index(patch, star->centre)];
    for (int i = 0, left = MOVES_PER_ROUND; i < MOVE_COUNT && left > 0; i++) {
        int move = (first + i) % MOVE_COUNT;
        if (*failed >> move & 1)
            continue;
        *failed |= (uint16_t)(1 << move);
        left--;
        ffl_point to = {(int16_t)(star->centre.x + MOVES[move].x),
                        (int16_t)(star->centre.y + MOVES[move].y)};
        if (ffl_star_move(patch, star, to)) {
            forget_star(patch, tried, star);
            return;
        }
    }
}

static void try_flips(ffl_patch *patch, uint16_t *tried, const ffl_star *star, int first)
{
    uint16_t *failed = &tried[ffl_patch_index(patch, star->centre)];
    if (*failed & TRIED_FLIPS)
        return;
    *failed |= TRIED_FLIPS;
    for (int i = 0; i < star->count; i++)
        if (ffl_star_flip(patch, star, (first + i) % star->count)) {
            forget_star(patch, tried, star);
            return;
        }
}

static void shake_vertex(ffl_patch *patch, uint16_t *tried, ffl_point vertex, uint64_t dice)
{
    uint16_t *failed = &tried[ffl_patch_index(patch, vertex)];
    uint8_t *changed = &patch->changed[ffl_patch_index(patch, vertex)];
    *failed = *changed ? 0 : *failed;
    *changed = 0;
    ffl_star star;
    if (*failed == TRIED_ALL || !ffl_star_gather(patch, vertex, &star))
        return;
    try_moves(patch, tried, &star, (int)(dice % MOVE_COUNT));
    try_flips(patch, tried, &star, (int)(dice >> 56));
}

static ffl_status try_removals(ffl_patch *patch, uint16_t *tried, ffl_point *list)
{
    int32_t untried = 0;
    for (int32_t i = 0, count = patch->kernels->list_vertices(patch, list); i < count; i++) {
        uint16_t *failed = &tried[ffl_patch_index(patch, list[i])];
        list[untried] = list[i];
        *failed = patch->changed[ffl_patch_index(patch, list[i])] ? 0 : *failed;
        untried += !(*failed & TRIED_REMOVAL);
        *failed |= TRIED_REMOVAL;
    }
    return ffl_remove_vertices(patch, list, untried);
}

ffl_status ffl_shake(ffl_patch *patch, ffl_point *list)
{
    size_t samples = (size_t)patch->width * (size_t)patch->height;
    uint16_t *tried = FFL_SCRATCH(patch->job, uint16_t, samples);
    if (!tried)
        return FFL_FAIL_MEMORY(patch->job->error);
    memset(tried, 0, samples * sizeof *tried);
    uint64_t rolls = 0;
    /* A vertex that one move sets free is often needed again after the next, so a round is in parts. */
    for (int part = 0; part < ROUNDS * PARTS; part++) {
        for (int32_t i = 0, count = patch->kernels->list_vertices(patch, list); i < count; i++)
            if ((list[i].x + list[i].y + part) % PARTS == 0)
                shake_vertex(patch, tried, list[i], ffl_mix(++rolls));
        FFL_TRY(try_removals(patch, tried, list));
    }
    return try_removals(patch, tried, list);
}
