/* The slivers that refinement leaves lie along the block's sides, where it may add no vertex. Some go
 * when an inner vertex steps back. For the rest, the block says where it would like the side split. */
#include "base/scalar.h"
#include "mesh/adaptive/kernels.h"
#include "mesh/adaptive/steps.h"

#include <stdlib.h>

enum { LONGEST_MOVE = 64 };

static bool is_sliver(const ffl_patch *patch, int32_t face)
{
    const ffl_point *c = patch->faces[face].corner;
    return patch->states[face] != FFL_FACE_GONE && ffl_patch_is_sliver(patch, c[0], c[1], c[2]);
}

static void mend_star(ffl_patch *patch, ffl_point centre)
{
    ffl_star star;
    if (!ffl_star_gather(patch, centre, &star))
        return;
    for (int step = 1; step <= LONGEST_MOVE; step += 1 + step / 2)
        for (int way = 0; way < 9; way++) {
            ffl_point to = {(int16_t)(centre.x + (way % 3 - 1) * step),
                            (int16_t)(centre.y + (way / 3 - 1) * step)};
            if (ffl_star_move(patch, &star, to))
                return;
        }
}

/* Wishes for vertices on the edge from a to b: beside the apex, and ever farther apart from there. */
static void wish_on_edge(ffl_point a, ffl_point b, ffl_point apex, ffl_slivers *slivers)
{
    int dx = (b.x > a.x) - (b.x < a.x), dy = (b.y > a.y) - (b.y < a.y);
    int length = abs(b.x - a.x) + abs(b.y - a.y);
    if ((dx && dy) || length < 2)
        return;
    int away = ffl_turn(a, b, apex) / length, margin = ffl_mini(2 * away, length / 2);
    int foot = ffl_clampi((apex.x - a.x) * dx + (apex.y - a.y) * dy, margin, length - margin);
    for (int offset = 0; offset < length; offset = 4 * ffl_maxi(offset, away))
        for (int side = offset ? -1 : 1; side <= 1; side += 2) {
            int at = foot + side * offset;
            if (at > offset / 2 && at < length - offset / 2 && slivers->wish_count < FFL_MOST_WISHES)
                slivers->wishes[slivers->wish_count++] =
                    (ffl_point){(int16_t)(a.x + at * dx), (int16_t)(a.y + at * dy)};
        }
}

ffl_status ffl_mend(ffl_patch *patch, ffl_slivers *slivers)
{
    /* No change here makes a sliver, so the list only gets shorter. */
    const int32_t found = patch->kernels->list_slivers(patch);
    for (int32_t i = 0; i < found; i++)
        for (int k = 0; k < 3 && is_sliver(patch, patch->queue[i]); k++) {
            const ffl_point centre = patch->faces[patch->queue[i]].corner[k];
            FFL_TRY(ffl_remove_vertices(patch, &centre, 1));
            mend_star(patch, centre);
        }

    int32_t faces = 0;
    for (int32_t face = 0; face < patch->face_count; face++)
        faces += patch->states[face] != FFL_FACE_GONE;
    *slivers = (ffl_slivers){.out_of = faces};
    for (int32_t i = 0; i < found; i++) {
        const ffl_face *f = &patch->faces[patch->queue[i]];
        if (!is_sliver(patch, patch->queue[i]))
            continue;
        slivers->count++;
        for (int k = 0; k < 3; k++)
            if (f->twin[k] == FFL_NO_EDGE)
                wish_on_edge(f->corner[k], f->corner[ffl_edge_next(k)], f->corner[ffl_edge_before(k)],
                             slivers);
    }
    return FFL_OK;
}
