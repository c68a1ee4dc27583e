/* From a finished patch to a block's lists of vertices and triangles, with its walls and floor. */
#include "base/memory.h"
#include "base/scalar.h"
#include "mesh/adaptive/block.h"
#include "mesh/adaptive/kernels.h"

#include <float.h>
#include <string.h>

enum { BAND_BITS = 3 }; /* a band is 8 cells high */

typedef struct packer {
    ffl_patch *patch;
    const ffl_cover *cover;
    bool walled, floored;

    const ffl_point *uppers;
    ffl_point *lowers;
    int32_t upper_count, lower_count;
    int32_t *upper_index, *lower_index; /* by sample */

    uint32_t *indices;
    size_t index_count;
} packer;

static bool is_lowered(const packer *p, ffl_point at)
{
    bool on_column = at.x == 0 || at.x == p->patch->width - 1;
    bool on_row = at.y == 0 || at.y == p->patch->height - 1;
    if (!on_column && !on_row && !p->cover->holes)
        return false;
    return (p->floored && on_column && on_row) ||
           ffl_cover_place(p->cover, at.x, at.y) == FFL_PLACE_OUTLINE;
}

static bool is_borrowed(const packer *p, ffl_point at)
{
    return (at.x == p->patch->width - 1 && at.x != p->cover->east) ||
           (at.y == p->patch->height - 1 && at.y != p->cover->south);
}

/* Gives the next numbers to the vertices that are `borrowed`, or to those that are not. */
static uint32_t number_vertices(packer *p, bool borrowed, uint32_t next)
{
    for (int32_t i = 0; i < p->upper_count; i++)
        if (is_borrowed(p, p->uppers[i]) == borrowed)
            p->upper_index[ffl_patch_index(p->patch, p->uppers[i])] = (int32_t)next++;
    for (int32_t i = 0; i < p->lower_count; i++)
        if (is_borrowed(p, p->lowers[i]) == borrowed)
            p->lower_index[ffl_patch_index(p->patch, p->lowers[i])] = (int32_t)next++;
    return next;
}

static inline uint32_t index_at(const packer *p, ffl_point at, bool lower)
{
    return (uint32_t)(lower ? p->lower_index : p->upper_index)[ffl_patch_index(p->patch, at)];
}

static inline void add_triangle(packer *p, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t *to = p->indices + p->index_count;
    to[0] = a;
    to[1] = b;
    to[2] = c;
    p->index_count += 3;
}

/* An edge with no twin is on the outline, unless the ground goes on in the next block. */
static bool needs_wall(const packer *p, ffl_point a, ffl_point b)
{
    int dx = (b.x > a.x) - (b.x < a.x), dy = (b.y > a.y) - (b.y < a.y);
    return (dx && dy) || !ffl_cover_holds(p->cover, 6 * a.x + 3 * dx + dy, 6 * a.y + 3 * dy - dx);
}

static void add_walls(packer *p)
{
    const ffl_patch *patch = p->patch;
    for (int32_t face = 0; face < patch->face_count; face++)
        for (int k = 0; k < 3 && patch->states[face] != FFL_FACE_GONE; k++) {
            const ffl_face *f = &patch->faces[face];
            ffl_point a = f->corner[k], b = f->corner[ffl_edge_next(k)];
            if (f->twin[k] != FFL_NO_EDGE || !needs_wall(p, a, b))
                continue;
            add_triangle(p, index_at(p, b, false), index_at(p, a, false), index_at(p, a, true));
            add_triangle(p, index_at(p, b, false), index_at(p, a, true), index_at(p, b, true));
        }
}

static inline int32_t cell_of(const ffl_face *f, int shift, int32_t across)
{
    const int32_t x = f->corner[0].x + f->corner[1].x + f->corner[2].x;
    const int32_t y = f->corner[0].y + f->corner[1].y + f->corner[2].y;
    return (y >> (shift + BAND_BITS)) * across + (x >> shift);
}

/* Adds the patch's faces in bands a few faces high, each from west to east, which suits a GPU's vertex
 * cache. They are sorted by the cells that hold their centres, in thirds of a sample. */
static ffl_status add_faces(packer *p, int32_t vertices, bool lower)
{
    const ffl_patch patch = *p->patch;
    int shift = 1;
    while ((int64_t)vertices << 2 * shift < (int64_t)2 * patch.width * patch.height)
        shift++;
    const int32_t across = (3 * patch.width >> shift) + 1;
    const int32_t cells = across * ((3 * patch.height >> (shift + BAND_BITS)) + 1);
    int32_t *starts = FFL_SCRATCH(patch.job, int32_t, cells + 1), count = 0;
    if (!starts)
        return FFL_FAIL_MEMORY(patch.job->error);
    memset(starts, 0, ((size_t)cells + 1) * sizeof *starts);
    for (int32_t face = 0; face < patch.face_count; face++) {
        patch.fresh[count] = face;
        count += patch.states[face] != FFL_FACE_GONE;
    }
    for (int32_t i = 0; i < count; i++) {
        patch.queue[i] = cell_of(&patch.faces[patch.fresh[i]], shift, across);
        starts[patch.queue[i] + 1]++;
    }
    for (int32_t cell = 1; cell < cells; cell++)
        starts[cell] += starts[cell - 1];
    const int32_t *index = lower ? p->lower_index : p->upper_index;
    uint32_t *const indices = p->indices + p->index_count;
    for (int32_t i = 0; i < count; i++) {
        const ffl_point *corner = patch.faces[patch.fresh[i]].corner;
        uint32_t *to = indices + 3 * (size_t)starts[patch.queue[i]]++;
        to[0] = (uint32_t)index[ffl_patch_index(&patch, corner[0])];
        to[1 + lower] = (uint32_t)index[ffl_patch_index(&patch, corner[1])];
        to[2 - lower] = (uint32_t)index[ffl_patch_index(&patch, corner[2])];
    }
    p->index_count += 3 * (size_t)count;
    return FFL_OK;
}

static void store_vertices(const packer *p, const ffl_point *points, int32_t count, bool lower,
                           ffl_block *block)
{
    for (int32_t i = 0; i < count; i++) {
        uint32_t index = index_at(p, points[i], lower), key = ffl_key(points[i].x, points[i].y, lower);
        float height = ffl_patch_height(p->patch, points[i]);
        block->low = ffl_minf(block->low, height);
        block->high = ffl_maxf(block->high, height);
        if (index < block->vertex_count)
            block->vertices[index] = (ffl_block_vertex){key, height};
        else
            block->borrowed[index - block->vertex_count] = key;
    }
}

static ffl_status store(const packer *p, ffl_block *block)
{
    ffl_job *job = p->patch->job;
    block->wide = block->vertex_count + block->borrowed_count > UINT16_MAX;
    block->vertices = ffl_alloc(job->context,
                                block->vertex_count * sizeof *block->vertices +
                                    block->borrowed_count * sizeof *block->borrowed +
                                    p->index_count * (block->wide ? 4 : 2),
                                1);
    if (!block->vertices)
        return FFL_FAIL_MEMORY(job->error);
    block->borrowed = (uint32_t *)(void *)(block->vertices + block->vertex_count);
    block->indices = block->borrowed + block->borrowed_count;
    block->triangle_count = (uint32_t)(p->index_count / 3);
    block->low = FLT_MAX;
    block->high = -FLT_MAX;
    store_vertices(p, p->uppers, p->upper_count, false, block);
    store_vertices(p, p->lowers, p->lower_count, true, block);
    if (block->wide)
        memcpy(block->indices, p->indices, p->index_count * sizeof *p->indices);
    else
        for (size_t i = 0; i < p->index_count; i++)
            ((uint16_t *)block->indices)[i] = (uint16_t)p->indices[i];
    return FFL_OK;
}

ffl_status ffl_pack_block(ffl_patch *patch, const ffl_cover *cover, const ffl_pins *pins,
                          const ffl_adaptive_options *options, ffl_point *list, ffl_block *block)
{
    packer p = {.patch = patch,
                .cover = cover,
                .walled = options->skirt > 0 || options->base > 0,
                .floored = options->base > 0,
                .uppers = list,
                .upper_index = patch->leaving};

    /* A pin that only the next block's faces use is still this block's to own. */
    for (int32_t i = 0; i < pins->count; i++)
        patch->leaving[ffl_patch_index(patch, pins->points[i])] = 0;
    p.upper_count = patch->kernels->list_vertices(patch, list);

    /* A triangulation has under two faces for each vertex, and a wall two for each pin. */
    p.indices = FFL_SCRATCH(patch->job, uint32_t, 3 * (2 * p.upper_count + 4 * pins->count));
    p.lowers = FFL_SCRATCH(patch->job, ffl_point, pins->count);
    p.lower_index = FFL_SCRATCH(patch->job, int32_t, p.walled ? patch->width * patch->height : 0);
    if (!p.indices || !p.lowers || !p.lower_index)
        return FFL_FAIL_MEMORY(patch->job->error);
    for (int32_t i = 0; p.walled && i < p.upper_count; i++)
        if (is_lowered(&p, list[i]))
            p.lowers[p.lower_count++] = list[i];
    block->vertex_count = number_vertices(&p, false, 0);
    block->borrowed_count = number_vertices(&p, true, block->vertex_count) - block->vertex_count;

    if (p.walled)
        add_walls(&p);
    FFL_TRY(add_faces(&p, p.upper_count + 1, false));
    if (p.floored) {
        FFL_TRY(ffl_span_pins(patch, cover, &(ffl_pins){p.lowers, p.lower_count}));
        FFL_TRY(add_faces(&p, p.lower_count + 1, true));
    }
    return store(&p, block);
}
