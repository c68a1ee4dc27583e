/* Incremental Delaunay triangulation (Bowyer 1981, Watson 1981). */
#include "mesh/adaptive/patch.h"

#include "base/scalar.h"

#include <string.h>

/* The first is enough for most blocks, and the second for every sample of an ordinary one. */
enum { FIRST_CAPACITY = 1 << 14, SECOND_CAPACITY = 2 * 256 * 256 + 2 };

/* An edge that faces a new vertex: where it ends, and what lies beyond. */
typedef struct ffl_facing {
    ffl_point end;
    int32_t twin;
} facing;

/* A point as seen from a new vertex. */
typedef struct offset {
    int64_t x, y, lift; /* the last is the squared distance on the ground */
} offset;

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
    patch->facing = FFL_SCRATCH(patch->job, facing, capacity + 10);
    patch->fan = FFL_SCRATCH(patch->job, int32_t, capacity + 4);
    if (!faces || !states || !queue || !fresh || !patch->facing || !patch->fan)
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

static inline offset offset_of(const ffl_patch *patch, int64_t x, int64_t y, const ffl_point *to)
{
    x = to->x - x;
    y = to->y - y;
    return (offset){x, y, patch->weight_x * x * x + patch->weight_y * y * y};
}

/* Goes once round the new vertex. An edge gives way to the two behind it if their face has the vertex
 * strictly inside its circle; that face joins `taken`. The edges still to be looked at are a stack
 * from `ahead` up to `end`, and those that stay are listed after `rim`. Returns the last of them. */
static facing *find_rim(const ffl_patch *patch, ffl_point p, facing *rim, facing *ahead,
                        const facing *end, int32_t *taken)
{
    static const uint8_t NEXT[4] = {1, 2, 0}, BEFORE[4] = {2, 0, 1};
    const int64_t x = p.x, y = p.y;
    offset a = offset_of(patch, x, y, &rim->end);
    do {
        offset b = offset_of(patch, x, y, &ahead->end);
        int32_t twin = ahead->twin;
        while (twin != FFL_NO_EDGE) {
            const ffl_face *f = &patch->faces[(uint32_t)twin >> 2];
            const size_t k = (uint32_t)twin & 3, far = BEFORE[k];
            const offset q = offset_of(patch, x, y, &f->corner[far]);
            if (q.x * (a.lift * b.y - b.lift * a.y) + q.y * (b.lift * a.x - a.lift * b.x) <=
                q.lift * (b.y * a.x - b.x * a.y))
                break;
            *taken++ = twin >> 2;
            ahead->twin = f->twin[far];
            (--ahead)->end = f->corner[far];
            twin = f->twin[NEXT[k]];
            b = q;
        }
        (++rim)->end = ahead->end;
        rim->twin = twin;
        a = b;
    } while (++ahead < end);
    return rim;
}

/* Joins each edge after `rim`, up to `last`, to p. */
static void make_fan(ffl_patch *patch, ffl_point p, const facing *rim, const facing *last,
                     const int32_t *face)
{
    ffl_face *const faces = patch->faces;
    uint8_t *const states = patch->states;
    int32_t *fresh = patch->fresh + patch->fresh_count;
    for (; rim < last; rim++, face++) {
        const int32_t own = face[0], twin = rim[1].twin;
        ffl_face *f = &faces[own];
        f->corner[0] = rim[0].end;
        f->corner[1] = rim[1].end;
        f->corner[2] = p;
        f->twin[0] = twin;
        f->twin[1] = 4 * face[1] + 2;
        f->twin[2] = 4 * face[-1] + 1;
        f->verdict.error = 0;
        if (twin != FFL_NO_EDGE)
            faces[twin >> 2].twin[twin & 3] = 4 * own;
        *fresh = own;
        fresh += states[own] != FFL_FACE_NEW;
        states[own] = FFL_FACE_NEW;
    }
    patch->fresh_count = (int32_t)(fresh - patch->fresh);
}

ffl_status ffl_patch_insert(ffl_patch *patch, int32_t face, ffl_point p)
{
    if (patch->face_count + 2 > patch->face_capacity)
        FFL_TRY(grow(patch));
    const ffl_face *f = &patch->faces[face];
    facing *const rim = patch->facing, *ahead = rim + patch->face_count + 4;
    for (int k = 0; k < 3; k++) {
        ahead[k].end = f->corner[(k + 1) % 3];
        ahead[k].twin = f->twin[k];
    }
    /* An edge of the outline that p lies on is turned to be the last, and is left out. */
    int count = 3;
    for (int k = 0; (f->twin[0] | f->twin[1] | f->twin[2]) < 0 && k < 3 && count == 3; k++) {
        ahead[3] = ahead[0];
        ahead++;
        count -= ahead[2].twin == FFL_NO_EDGE && ffl_turn(ahead[1].end, ahead[2].end, p) == 0;
    }
    rim->end = ahead[2].end;
    int32_t *const fan = patch->fan + 1, added = patch->face_count;
    fan[0] = face;
    fan[1] = added;
    fan[2] = added + 1;
    patch->states[added] = patch->states[added + 1] = FFL_FACE_GONE;
    patch->face_count += count - 1;

    const facing *last = find_rim(patch, p, rim, ahead, ahead + count, fan + count);
    const ptrdiff_t size = last - rim;
    fan[-1] = fan[size - 1];
    fan[size] = face;
    make_fan(patch, p, rim, last, fan);
    if (count == 2)
        patch->faces[face].twin[2] = patch->faces[fan[size - 1]].twin[1] = FFL_NO_EDGE;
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
