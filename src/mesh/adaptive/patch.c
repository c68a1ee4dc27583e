/* Incremental Delaunay triangulation by edge flips (Lawson 1977). */
#include "mesh/adaptive/patch.h"

#include "base/scalar.h"

#include <string.h>

/* Enough for every sample of an ordinary block. Pages that are never used cost nothing. */
enum { FIRST_CAPACITY = 2 * 256 * 256 + 2 };

static ffl_status grow(ffl_patch *patch)
{
    int32_t most = 2 * (patch->width - 1) * (patch->height - 1) + 2;
    int32_t capacity = ffl_mini(most, ffl_maxi(FIRST_CAPACITY, 2 * patch->face_capacity));
    ffl_face *faces = FFL_SCRATCH(patch->job, ffl_face, capacity);
    uint8_t *states = FFL_SCRATCH(patch->job, uint8_t, capacity);
    int32_t *queue = FFL_SCRATCH(patch->job, int32_t, capacity);
    if (!faces || !states || !queue)
        return FFL_FAIL_MEMORY(patch->job->error);
    if (patch->face_capacity) {
        size_t count = (size_t)patch->face_count;
        memcpy(faces, patch->faces, count * sizeof *faces);
        memcpy(states, patch->states, count);
        memcpy(queue, patch->queue, count * sizeof *queue);
    }
    patch->faces = faces;
    patch->states = states;
    patch->queue = queue;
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

static inline void flip(ffl_patch *patch, int32_t edge, int32_t twin)
{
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

void ffl_patch_flip(ffl_patch *patch, int32_t edge)
{
    flip(patch, edge, ffl_patch_twin(patch, edge));
}

/* Whether q is strictly inside the circle through a, b and p on the ground. Both sums are exact and
 * rounding keeps order, so the answer is never a false yes, and flipping always ends. */
static inline bool in_circle(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point p, ffl_point q)
{
    int64_t ax = a.x - q.x, ay = a.y - q.y, bx = b.x - q.x, by = b.y - q.y;
    int64_t px = p.x - q.x, py = p.y - q.y;
    int64_t bp = bx * py - by * px, pa = px * ay - py * ax, ab = ax * by - ay * bx;
    if (patch->stretch == 1)
        return (ax * ax + ay * ay) * bp + (bx * bx + by * by) * pa + (px * px + py * py) * ab > 0;
    int64_t along_x = ax * ax * bp + bx * bx * pa + px * px * ab;
    int64_t along_y = ay * ay * bp + by * by * pa + py * py * ab;
    return (double)patch->stretch * (double)along_x > (double)-along_y;
}

/* Every face round the new vertex has it as corner 2, so edge 0 is the one to test. A flip leaves two
 * such faces, one after the other, so going once round the vertex needs no stack. */
static void restore_delaunay(ffl_patch *patch, int32_t face, int remaining)
{
    while (remaining > 0) {
        const ffl_face *at = &patch->faces[face];
        int32_t twin = at->twin[0];
        if (twin != FFL_NO_EDGE && in_circle(patch, at->corner[0], at->corner[1], at->corner[2],
                                             ffl_patch_origin(patch, ffl_edge_before(twin)))) {
            flip(patch, 4 * face, twin);
            remaining++;
        } else {
            face = at->twin[1] >> 2;
            remaining--;
        }
    }
}

ffl_status ffl_patch_insert(ffl_patch *patch, int32_t face, ffl_point p)
{
    if (patch->face_count + 2 > patch->face_capacity)
        FFL_TRY(grow(patch));

    /* The edges that will face p, in order, and the faces that will join them to it. */
    int32_t rim[4] = {4 * face, 4 * face + 1, 4 * face + 2, 0}, fan[4] = {face, 0, 0, 0};
    int count = 3, reused = 1;
    bool closed = true;
    const ffl_point *corner = patch->faces[face].corner;
    for (int k = 0; k < 3; k++) {
        if (ffl_turn(corner[k], corner[ffl_edge_next(k)], p) != 0)
            continue;
        int32_t twin = patch->faces[face].twin[k];
        rim[0] = ffl_edge_next(4 * face + k);
        rim[1] = ffl_edge_before(4 * face + k);
        closed = twin != FFL_NO_EDGE;
        count = closed ? 4 : 2;
        if (closed) {
            rim[2] = ffl_edge_next(twin);
            rim[3] = ffl_edge_before(twin);
            fan[reused++] = twin >> 2;
        }
    }

    ffl_point from[5];
    int32_t past[4];
    for (int k = 0; k < count; k++) {
        from[k] = ffl_patch_origin(patch, rim[k]);
        past[k] = ffl_patch_twin(patch, rim[k]);
        if (k >= reused)
            fan[k] = patch->face_count++;
    }
    from[count] = ffl_patch_origin(patch, ffl_edge_next(rim[count - 1]));
    for (int k = 0; k < count; k++) {
        set_face(patch, fan[k], from[k], from[k + 1], p);
        ffl_patch_join(patch, 4 * fan[k], past[k]);
        if (k > 0)
            ffl_patch_join(patch, 4 * fan[k] + 2, 4 * fan[k - 1] + 1);
    }
    int32_t last = 4 * fan[count - 1] + 1;
    ffl_patch_join(patch, last, FFL_NO_EDGE);
    ffl_patch_join(patch, 4 * face + 2, closed ? last : FFL_NO_EDGE);
    restore_delaunay(patch, face, count);
    return FFL_OK;
}

void ffl_patch_map_vertices(ffl_patch *patch)
{
    const ffl_patch p = *patch;
    memset(p.leaving, 0xFF, sizeof *p.leaving * (size_t)(p.width * p.height));
    for (int32_t face = 0; face < p.face_count; face++)
        for (int k = 0; k < 3 && p.states[face] != FFL_FACE_GONE; k++)
            p.leaving[ffl_patch_index(&p, p.faces[face].corner[k])] = 4 * face + k;
}

int32_t ffl_patch_list_vertices(const ffl_patch *patch, ffl_point *list)
{
    const int32_t *leaving = patch->leaving;
    int32_t count = 0;
    for (int32_t y = 0, width = patch->width; y < patch->height; y++, leaving += width)
        for (int32_t x = 0; x < width;) {
            const int32_t *at = leaving + x;
            if (x + 4 <= width && (at[0] & at[1] & at[2] & at[3]) == FFL_NO_EDGE) {
                x += 4;
                continue;
            }
            for (const int32_t end = ffl_mini(x + 4, width); x < end; x++) {
                list[count] = (ffl_point){(int16_t)x, (int16_t)y};
                count += leaving[x] != FFL_NO_EDGE;
            }
        }
    return count;
}
