/* Incremental Delaunay triangulation (Bowyer 1981, Watson 1981). */
#include "mesh/adaptive/patch.h"

#include "base/scalar.h"

#include <string.h>

/* The first is enough for most blocks, and the second for every sample of an ordinary one. */
enum { FIRST_CAPACITY = 1 << 14, SECOND_CAPACITY = 2 * 256 * 256 + 2 };

/* An edge that faces a new vertex: where it ends, what lies beyond, and the face that it will get. */
typedef struct ffl_facing {
    ffl_point end;
    int32_t twin, face;
} facing;

static ffl_status grow(ffl_patch *patch)
{
    int32_t most = 2 * (patch->width - 1) * (patch->height - 1) + 2;
    int32_t capacity =
        ffl_mini(most, patch->face_capacity ? ffl_maxi(SECOND_CAPACITY, 2 * patch->face_capacity)
                                            : FIRST_CAPACITY);
    ffl_face *faces = FFL_SCRATCH(patch->job, ffl_face, capacity);
    uint8_t *states = FFL_SCRATCH(patch->job, uint8_t, capacity);
    int32_t *queue = FFL_SCRATCH(patch->job, int32_t, capacity);
    int32_t *fresh = FFL_SCRATCH(patch->job, int32_t, capacity + 1);
    patch->facing = FFL_SCRATCH(patch->job, facing, capacity + 3);
    if (!faces || !states || !queue || !fresh || !patch->facing)
        return FFL_FAIL_MEMORY(patch->job->error);
    if (patch->face_capacity) {
        size_t count = (size_t)patch->face_count;
        memcpy(faces, patch->faces, count * sizeof *faces);
        memcpy(states, patch->states, count);
        memcpy(queue, patch->queue, count * sizeof *queue);
        memcpy(fresh, patch->fresh, count * sizeof *fresh);
    }
    patch->faces = faces;
    patch->states = states;
    patch->queue = queue;
    patch->fresh = fresh;
    patch->face_capacity = capacity;
    return FFL_OK;
}

static inline void set_face(ffl_patch *patch, int32_t face, ffl_point a, ffl_point b, ffl_point c)
{
    patch->faces[face].corner[0] = a;
    patch->faces[face].corner[1] = b;
    patch->faces[face].corner[2] = c;
    patch->states[face] = FFL_FACE_NEW;
}

ffl_status ffl_patch_reset(ffl_patch *patch)
{
    if (!patch->face_capacity)
        FFL_TRY(grow(patch));
    patch->face_count = 2;
    patch->fresh_count = 0;
    int16_t east = (int16_t)(patch->width - 1), south = (int16_t)(patch->height - 1);
    ffl_point nw = {0, 0}, ne = {east, 0}, se = {east, south}, sw = {0, south};
    set_face(patch, 0, nw, ne, se);
    set_face(patch, 1, se, sw, nw);
    for (int32_t edge = 0; edge < 8; edge += 4) {
        ffl_patch_join(patch, edge, FFL_NO_EDGE);
        ffl_patch_join(patch, edge + 1, FFL_NO_EDGE);
    }
    ffl_patch_join(patch, 2, 6);
    return FFL_OK;
}

int32_t ffl_patch_locate(const ffl_patch *patch, int32_t face, ffl_point p)
{
    for (;;) {
        const ffl_face *at = &patch->faces[face];
        int k = 0;
        while (k < 3 && ffl_turn(at->corner[k], at->corner[ffl_edge_next(k)], p) >= 0)
            k++;
        if (k == 3)
            return face;
        if (at->twin[k] == FFL_NO_EDGE)
            return -1;
        face = at->twin[k] >> 2;
    }
}

void ffl_patch_flip(ffl_patch *patch, int32_t edge)
{
    const int32_t twin = ffl_patch_twin(patch, edge);
    int32_t bp = ffl_edge_next(edge), pa = ffl_edge_before(edge);
    int32_t aq = ffl_edge_next(twin), qb = ffl_edge_before(twin);
    ffl_point a = ffl_patch_origin(patch, edge), b = ffl_patch_origin(patch, bp);
    ffl_point p = ffl_patch_origin(patch, pa), q = ffl_patch_origin(patch, qb);
    int32_t past_bp = ffl_patch_twin(patch, bp), past_pa = ffl_patch_twin(patch, pa);
    int32_t past_aq = ffl_patch_twin(patch, aq), past_qb = ffl_patch_twin(patch, qb);
    int32_t first = edge & ~3, second = twin & ~3;
    set_face(patch, first >> 2, a, q, p);
    set_face(patch, second >> 2, q, b, p);
    ffl_patch_join(patch, first, past_aq);
    ffl_patch_join(patch, first + 1, second + 2);
    ffl_patch_join(patch, first + 2, past_pa);
    ffl_patch_join(patch, second, past_qb);
    ffl_patch_join(patch, second + 1, past_bp);
}

/* Whether p is strictly inside the circle through b, a and q on the ground, given their places from p.
 * Both sums are exact and rounding keeps order, so the answer is never a false yes. */
static inline bool in_circle(float stretch, int64_t ax, int64_t ay, int64_t bx, int64_t by, int64_t qx,
                             int64_t qy)
{
    const int64_t aq = ax * qy - ay * qx, qb = qx * by - qy * bx, ba = bx * ay - by * ax;
    if (stretch == 1)
        return (bx * bx + by * by) * aq + (ax * ax + ay * ay) * qb + (qx * qx + qy * qy) * ba > 0;
    const int64_t along_x = bx * bx * aq + ax * ax * qb + qx * qx * ba;
    const int64_t along_y = by * by * aq + ay * ay * qb + qy * qy * ba;
    return (double)stretch * (double)along_x > (double)-along_y;
}

/* Goes once round p, from corner `a`, and joins it to the edges on the stack. An edge gives way to the
 * two behind it if their face has p in its circle. Returns the first new face and the last. */
static inline void make_fan(ffl_patch *patch, ffl_point p, ffl_point a, facing *top, float stretch,
                            int32_t ends[2])
{
    ffl_face *const faces = patch->faces;
    uint8_t *const states = patch->states;
    int32_t *fresh = patch->fresh + patch->fresh_count, before = FFL_NO_EDGE, unused, *link = &unused;
    const facing *const bottom = patch->facing;
    ends[0] = top->face;
    for (facing at = *top;; at = *--top) {
        while (at.twin != FFL_NO_EDGE) {
            const ffl_face *beyond = &faces[at.twin >> 2];
            const int next = 1 << (at.twin & 3) & 3, far = 1 << next & 3;
            const ffl_point q = beyond->corner[far];
            if (!in_circle(stretch, a.x - p.x, a.y - p.y, at.end.x - p.x, at.end.y - p.y, q.x - p.x,
                           q.y - p.y))
                break;
            *top++ = (facing){at.end, beyond->twin[far], at.twin >> 2};
            at.end = q;
            at.twin = beyond->twin[next];
        }
        ffl_face *f = &faces[at.face];
        f->corner[0] = a;
        f->corner[1] = a = at.end;
        f->corner[2] = p;
        f->twin[0] = at.twin;
        f->twin[2] = before;
        f->verdict.error = 0;
        if (at.twin != FFL_NO_EDGE)
            faces[at.twin >> 2].twin[at.twin & 3] = 4 * at.face;
        *link = 4 * at.face + 2;
        link = &f->twin[1];
        before = 4 * at.face + 1;
        *fresh = at.face;
        fresh += states[at.face] != FFL_FACE_NEW;
        states[at.face] = FFL_FACE_NEW;
        if (top == bottom)
            break;
    }
    *link = FFL_NO_EDGE;
    ends[1] = before >> 2;
    patch->fresh_count = (int32_t)(fresh - patch->fresh);
}

ffl_status ffl_patch_insert(ffl_patch *patch, int32_t face, ffl_point p)
{
    if (patch->face_count + 2 > patch->face_capacity)
        FFL_TRY(grow(patch));
    const ffl_face *f = &patch->faces[face];
    int last = 2, count = 3;
    for (int k = 0; (f->twin[0] | f->twin[1] | f->twin[2]) < 0 && k < 3; k++)
        if (f->twin[k] == FFL_NO_EDGE && ffl_turn(f->corner[k], f->corner[(k + 1) % 3], p) == 0) {
            last = (k + 2) % 3;
            count = 2;
        }
    const int32_t added = patch->face_count, middle = ffl_edge_before(last),
                  first = ffl_edge_next(last);
    patch->face_count += count - 1;
    patch->states[added] = patch->states[added + 1] = FFL_FACE_GONE;
    patch->facing[0] = (facing){f->corner[first], f->twin[last], face};
    patch->facing[1] = (facing){f->corner[last], f->twin[middle], added};
    patch->facing[2] = (facing){f->corner[middle], f->twin[first], added + 1};
    const ffl_point start = f->corner[count == 3 ? first : middle];
    int32_t ends[2];
    if (patch->stretch == 1)
        make_fan(patch, p, start, patch->facing + count - 1, 1, ends);
    else
        make_fan(patch, p, start, patch->facing + count - 1, patch->stretch, ends);
    if (count == 3) {
        patch->faces[ends[0]].twin[2] = 4 * ends[1] + 1;
        patch->faces[ends[1]].twin[1] = 4 * ends[0] + 2;
    }
    return FFL_OK;
}

void ffl_patch_map_vertices(ffl_patch *patch)
{
    const ffl_patch p = *patch;
    memset(p.leaving, 0xFF, sizeof *p.leaving * (size_t)(p.width * p.height));
    for (int32_t face = 0; face < p.face_count; face++)
        if (p.states[face] != FFL_FACE_GONE)
            for (int k = 0; k < 3; k++)
                p.leaving[ffl_patch_index(&p, p.faces[face].corner[k])] = 4 * face + k;
}
