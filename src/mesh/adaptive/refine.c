/* Greedy insertion (Garland and Heckbert 1995), without the priority queue. Each round judges the new
 * faces, then gives its farthest sample to each face that is not much outdone by a neighbour. Once the
 * patch is thinned this is as lean as strict order, and it judges far fewer short-lived faces. */
#include "base/scalar.h"
#include "mesh/adaptive/kernels.h"
#include "mesh/adaptive/steps.h"

#include <string.h>

/* A face waits for a neighbour with this many times its error. Being above 1 keeps chains of waiting
 * faces short, and so the rounds few. */
#define OUTDONE 1.1f

#define OFF_CENTRE 3.0 /* lengths of an edge, from where it spans 19 degrees */

/* Vertices are added against slivers while more than one face in this many is one. */
enum { FACES_PER_SLIVER = 400, MOST_SLIVER_ROUNDS = 12 };

/* Adds the new faces that are too far to those of the queue that still are, and returns their count. */
static int32_t judge_faces(ffl_patch *patch, int32_t queued)
{
    const ffl_patch p = *patch;
    int32_t count = 0;
    for (int32_t i = 0; i < queued; i++) {
        const int32_t face = p.queue[count] = p.queue[i];
        count += p.states[face] == FFL_FACE_TOO_FAR;
    }
    ffl_triangles t;
    for (int32_t first = 0; first < p.fresh_count; first += FFL_BATCH) {
        const int32_t *faces = p.fresh + first;
        const int some = ffl_mini(p.fresh_count - first, FFL_BATCH);
        for (int i = 0; i < some; i++) {
            const ffl_face *f = &p.faces[faces[i]];
            for (int k = 0; k < 3; k++)
                t.corner[k][i] = ffl_point_bits(f->corner[k]);
        }
        p.kernels->judge_many(patch, &t, some, true);
        for (int i = 0; i < some; i++) {
            const int32_t face = p.queue[count] = faces[i], is_too_far = t.error[i] > p.limit;
            p.faces[face].verdict = (ffl_verdict){t.error[i], ffl_point_of_bits(t.worst[i])};
            p.states[face] = (uint8_t)(FFL_FACE_FITS - is_too_far);
            count += is_too_far;
        }
    }
    patch->fresh_count = 0;
    return count;
}

static bool is_ready(const ffl_patch *patch, int32_t face)
{
    const ffl_face *f = &patch->faces[face];
    float most = 0;
    for (int k = 0; k < 3; k++)
        most =
            ffl_maxf(most, patch->faces[(f->twin[k] < 0 ? 4 * face : f->twin[k]) >> 2].verdict.error);
    return (patch->states[face] == FFL_FACE_TOO_FAR) & (most <= OUTDONE * f->verdict.error);
}

static ffl_status meet_bound(ffl_patch *patch)
{
    for (int32_t count = 0; (count = judge_faces(patch, count)) > 0 && !ffl_patch_is_full(patch);) {
        for (int32_t i = 0; i < count && !ffl_patch_is_full(patch); i++) {
            int32_t face = patch->queue[i];
            if (is_ready(patch, face))
                FFL_TRY(ffl_patch_insert(patch, face, patch->faces[face].verdict.worst));
        }
        FFL_TRY(ffl_job_poll(patch->job));
    }
    return FFL_OK;
}

/* The centre of the circle through a face's corners, if it is inside the block. If not, a place on the
 * way there from the shortest edge, near enough for that edge to make no sliver (Ungor 2004). */
static bool find_centre(const ffl_patch *patch, const ffl_point *corner, ffl_point *centre)
{
    int k = 0;
    for (int i = 1; i < 3; i++)
        if (ffl_patch_span(patch, corner[i], corner[(i + 1) % 3]) <
            ffl_patch_span(patch, corner[k], corner[(k + 1) % 3]))
            k = i;
    const ffl_point a = corner[k], b = corner[(k + 1) % 3], c = corner[(k + 2) % 3];
    const double ab = ffl_patch_span(patch, a, b), ac = ffl_patch_span(patch, a, c);
    const double divisor = 2.0 * ffl_turn(a, b, c), mid_x = 0.5 * (b.x - a.x),
                 mid_y = 0.5 * (b.y - a.y);
    const double to_x = ((c.y - a.y) * ab - (b.y - a.y) * ac) / (divisor * patch->stretch) - mid_x;
    const double to_y = ((b.x - a.x) * ac - (c.x - a.x) * ab) / divisor - mid_y;
    const double shares[] = {1, OFF_CENTRE * sqrt(ab / (patch->stretch * to_x * to_x + to_y * to_y))};
    for (int i = 0; i < 2 && shares[i] <= 1; i++) {
        const double x = a.x + mid_x + shares[i] * to_x + 0.5, y = a.y + mid_y + shares[i] * to_y + 0.5;
        if (x >= 1 && y >= 1 && x < patch->width - 1 && y < patch->height - 1) {
            *centre = (ffl_point){(int16_t)x, (int16_t)y};
            return true;
        }
    }
    return false;
}

/* A vertex at the centre of a sliver's circle destroys it, and is far from all others (Ruppert 1995).
 */
static ffl_status split_sliver(ffl_patch *patch, int32_t sliver)
{
    ffl_point centre;
    if (patch->states[sliver] != FFL_FACE_FITS ||
        !find_centre(patch, patch->faces[sliver].corner, &centre))
        return FFL_OK;
    int32_t face = ffl_patch_locate(patch, sliver, centre);
    if (face < 0)
        return FFL_OK;
    for (int k = 0; k < 3; k++) {
        ffl_point corner = patch->faces[face].corner[k];
        if (corner.x == centre.x && corner.y == centre.y)
            return FFL_OK;
    }
    return ffl_patch_insert(patch, face, centre);
}

ffl_status ffl_refine(ffl_patch *patch)
{
    patch->fresh_count = 0;
    for (int32_t face = 0; face < patch->face_count; face++)
        if (patch->states[face] == FFL_FACE_NEW)
            patch->fresh[patch->fresh_count++] = face;
    const int32_t in_holes = patch->face_count - patch->fresh_count;
    FFL_TRY(meet_bound(patch));
    for (int round = 0;
         round < MOST_SLIVER_ROUNDS && patch->bound < FFL_NO_BOUND && !ffl_patch_is_full(patch);
         round++) {
        const int32_t before = patch->face_count, faces = before - in_holes;
        const int32_t slivers = patch->kernels->list_slivers(patch);
        for (int32_t i = 0; slivers > faces / FACES_PER_SLIVER && i < slivers; i++)
            FFL_TRY(split_sliver(patch, patch->queue[i]));
        if (patch->face_count == before)
            break;
        FFL_TRY(meet_bound(patch));
    }
    return FFL_OK;
}
