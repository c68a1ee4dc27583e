#include "io/export/shape.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

static void *grown(io_shape *shape, void *items, size_t *room, size_t needed, size_t item_bytes)
{
    if (needed <= *room || shape->lacked_memory)
        return items;
    size_t wanted = needed > *room + *room / 2 ? needed : *room + *room / 2;
    void *larger = realloc(items, wanted * item_bytes);
    shape->lacked_memory = !larger;
    *room = larger ? wanted : *room;
    return larger ? larger : items;
}

bool ffl_io_shape_reserve(io_shape *shape, size_t vertices, size_t indices)
{
    shape->vertices = grown(shape, shape->vertices, &shape->vertex_room, shape->vertex_count + vertices,
                            sizeof *shape->vertices);
    shape->indices = grown(shape, shape->indices, &shape->index_room, shape->index_count + indices,
                           sizeof *shape->indices);
    return !shape->lacked_memory;
}

void ffl_io_shape_free(io_shape *shape)
{
    free(shape->vertices);
    free(shape->indices);
}

uint32_t ffl_io_shape_vertex(io_shape *shape, io_vertex vertex)
{
    if (!ffl_io_shape_reserve(shape, 1, 0))
        return 0;
    shape->vertices[shape->vertex_count] = vertex;
    return (uint32_t)shape->vertex_count++;
}

void ffl_io_shape_triangle(io_shape *shape, uint32_t a, uint32_t b, uint32_t c)
{
    if (!ffl_io_shape_reserve(shape, 0, 3))
        return;
    shape->indices[shape->index_count++] = a;
    shape->indices[shape->index_count++] = b;
    shape->indices[shape->index_count++] = c;
}

void ffl_io_shape_quad(io_shape *shape, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se)
{
    ffl_io_shape_triangle(shape, nw, se, ne);
    ffl_io_shape_triangle(shape, nw, sw, se);
}

void ffl_io_shape_replace(io_shape *shape, io_replacer *replace, const void *user)
{
    size_t before = shape->index_count, kept = 0;
    for (size_t at = 0; at < before && !shape->lacked_memory; at += 3) {
        uint32_t corners[3];
        memcpy(corners, shape->indices + at, sizeof corners);
        if (replace(user, shape, corners))
            continue;
        memcpy(shape->indices + kept, corners, sizeof corners);
        kept += 3;
    }
    if (kept == before)
        return;
    size_t added = shape->index_count - before;
    memmove(shape->indices + kept, shape->indices + before, added * sizeof *shape->indices);
    shape->index_count = kept + added;
}

void ffl_io_shape_weld(io_shape *shape)
{
    if (!shape->index_count || shape->lacked_memory)
        return;
    uint32_t *numbers = malloc(shape->vertex_count * sizeof *numbers);
    shape->lacked_memory = !numbers;
    if (!numbers)
        return;
    size_t count = meshopt_generateVertexRemap(numbers, shape->indices, shape->index_count,
                                               shape->vertices, shape->vertex_count, sizeof(io_vertex));
    meshopt_remapIndexBuffer(shape->indices, shape->indices, shape->index_count, numbers);
    meshopt_remapVertexBuffer(shape->vertices, shape->vertices, shape->vertex_count, sizeof(io_vertex),
                              numbers);
    shape->vertex_count = count;
    free(numbers);
}

static int sides_at(io_vertex at, int32_t cells)
{
    float last = (float)cells;
    return (at.i == 0      ? IO_WEST
            : at.i == last ? IO_EAST
                           : 0) |
           (at.j == 0      ? IO_NORTH
            : at.j == last ? IO_SOUTH
                           : 0);
}

bool ffl_io_is_on_outline(io_vertex a, io_vertex b, int32_t cells)
{
    return sides_at(a, cells) & sides_at(b, cells);
}

void ffl_io_shape_add_skirt(io_shape *shape, int32_t cells, int sides, double depth, double top)
{
    uint32_t *hems = calloc(shape->vertex_count + 1, sizeof *hems); /* under each vertex, or 0 */
    shape->lacked_memory |= !hems;
    for (size_t at = 0, end = shape->index_count; hems && at < end; at++) {
        const uint32_t ends[] = {shape->indices[at], shape->indices[at % 3 == 2 ? at - 2 : at + 1]};
        if (!(sides & sides_at(shape->vertices[ends[0]], cells) &
              sides_at(shape->vertices[ends[1]], cells)))
            continue;
        for (int k = 0; k < 2; k++) {
            io_vertex hem = shape->vertices[ends[k]];
            hem.height = (float)(fmin(hem.height, top) - depth);
            hems[ends[k]] = hems[ends[k]] ? hems[ends[k]] : ffl_io_shape_vertex(shape, hem);
        }
        ffl_io_shape_quad(shape, ends[0], ends[1], hems[ends[0]], hems[ends[1]]);
    }
    free(hems);
}
