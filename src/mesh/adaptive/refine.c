/* Greedy insertion (Garland and Heckbert 1995), without the priority queue. Each round judges the new
 * faces, then gives its farthest sample to each face that is not much outdone by a neighbour. Once the
 * patch is thinned this is as lean as strict order, and it judges far fewer short-lived faces. */
#include "mesh/adaptive/kernels.h"
#include "mesh/adaptive/steps.h"

#include <string.h>

/* A face waits for a neighbour with this many times its error. Being above 1 keeps chains of waiting
 * faces short, and so the rounds few. */
#define OUTDONE 1.1f

/* Vertices are added against slivers while more than one face in this many is one. */
enum { FACES_PER_SLIVER = 400, MOST_SLIVER_ROUNDS = 12 };

/* Lists the faces in one state. In later rounds they are few, so runs without any are skipped. */
static int32_t queue_faces(const ffl_patch *patch, ffl_face_state state)
{
    enum { RUN = sizeof(uint64_t) };
    const ffl_patch p = *patch;
    int32_t count = 0, face = 0;
    for (; face + RUN <= p.face_count; face += RUN) {
        uint64_t others;
        memcpy(&others, p.states + face, RUN);
        others ^= (uint64_t)state * 0x0101010101010101u;
        if (!(~(others | others >> 1) & 0x0101010101010101u))
            continue;
        for (int k = 0; k < RUN; k++) {
            const bool is_wanted = p.states[face + k] == state;
            p.queue[count] = face + k;
            count += is_wanted;
        }
    }
    for (; face < p.face_count; face++)
        if (p.states[face] == state)
            p.queue[count++] = face;
    return count;
}

/* Leaves the faces that are too far in the queue, and returns their count. */
static int32_t judge_faces(ffl_patch *patch)
{
    const ffl_patch p = *patch;
    const int32_t count = queue_faces(patch, FFL_FACE_NEW);
    p.kernels->judge_faces(patch, p.queue, count);
    for (int32_t i = 0; i < count; i++)
        p.states[p.queue[i]] = (uint8_t)(FFL_FACE_FITS - (p.faces[p.queue[i]].verdict.error > p.limit));
    return queue_faces(patch, FFL_FACE_TOO_FAR);
}

static bool is_ready(const ffl_patch *patch, int32_t face)
{
    const ffl_face *f = &patch->faces[face];
    bool ready = patch->states[face] == FFL_FACE_TOO_FAR;
    for (int k = 0; k < 3; k++) {
        int32_t other = f->twin[k] == FFL_NO_EDGE ? face : f->twin[k] >> 2;
        ready &= (patch->states[other] != FFL_FACE_TOO_FAR) |
                 !(patch->faces[other].verdict.error > OUTDONE * f->verdict.error);
    }
    return ready;
}

static ffl_status meet_bound(ffl_patch *patch)
{
    for (int32_t count; (count = judge_faces(patch)) > 0 && !ffl_patch_is_full(patch);) {
        for (int32_t i = 0; i < count && !ffl_patch_is_full(patch); i++) {
            int32_t face = patch->queue[i];
            if (is_ready(patch, face))
                FFL_TRY(ffl_patch_insert(patch, face, patch->faces[face].verdict.worst));
        }
        FFL_TRY(ffl_job_poll(patch->job));
    }
    return FFL_OK;
}

/* The sample nearest the centre of the circle through a face's corners, if it is inside the block. */
static bool find_centre(const ffl_patch *patch, const ffl_point *corner, ffl_point *centre)
{
    ffl_point a = corner[0], b = corner[1], c = corner[2];
    double ab = ffl_patch_span(patch, a, b), ac = ffl_patch_span(patch, a, c);
    double divisor = 2.0 * ffl_turn(a, b, c);
    double x = a.x + 0.5 + ((c.y - a.y) * ab - (b.y - a.y) * ac) / (divisor * patch->stretch);
    double y = a.y + 0.5 + ((b.x - a.x) * ac - (c.x - a.x) * ab) / divisor;
    if (x < 1 || y < 1 || x >= patch->width - 1 || y >= patch->height - 1)
        return false;
    *centre = (ffl_point){(int16_t)x, (int16_t)y};
    return true;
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
    FFL_TRY(meet_bound(patch));
    for (int round = 0;
         round < MOST_SLIVER_ROUNDS && patch->bound < FFL_NO_BOUND && !ffl_patch_is_full(patch);
         round++) {
        int32_t before = patch->face_count, slivers = 0, faces = 0;
        for (int32_t face = 0; face < before; face++) {
            const ffl_point *c = patch->faces[face].corner;
            bool present = patch->states[face] != FFL_FACE_GONE;
            patch->queue[slivers] = face;
            slivers += present && ffl_patch_is_sliver(patch, c[0], c[1], c[2]);
            faces += present;
        }
        for (int32_t i = 0; slivers > faces / FACES_PER_SLIVER && i < slivers; i++)
            FFL_TRY(split_sliver(patch, patch->queue[i]));
        if (patch->face_count == before)
            break;
        FFL_TRY(meet_bound(patch));
    }
    return FFL_OK;
}
