#include "io/print/sheet.h"

#include <stdlib.h>
#include <string.h>

static bool resize(void *array, size_t count, size_t bytes)
{
    void *data;
    memcpy(&data, array, sizeof data);
    data = realloc(data, count * bytes);
    if (data)
        memcpy(array, &data, sizeof data);
    return data != NULL;
}

static uint32_t with_spare(uint64_t count)
{
    return (uint32_t)(count + count / 8 + 256);
}

ffl_status ffl_io_sheet_reserve(io_sheet *sheet, uint64_t vertices, uint64_t triangles)
{
    vertices += sheet->vertex_count;
    triangles += sheet->triangle_count;
    if (triangles > IO_MAX_SHEET_TRIANGLES || vertices > IO_MAX_SHEET_TRIANGLES)
        return IO_FAIL(sheet->error, FFL_ERROR_LIMIT,
                       "a mesh that is cut may have at most %d triangles; give `max_triangles` or a "
                       "larger `max_error`",
                       IO_MAX_SHEET_TRIANGLES);
    if (vertices > sheet->vertex_room) {
        uint32_t room = with_spare(vertices);
        if (!resize(&sheet->at, room, sizeof *sheet->at) ||
            !resize(&sheet->values, room, sheet->stride * sizeof *sheet->values) ||
            !resize(&sheet->edge_of, room, sizeof *sheet->edge_of))
            return IO_FAIL_MEMORY(sheet->error);
        sheet->vertex_room = room;
    }
    if (triangles > sheet->triangle_room) {
        uint32_t room = with_spare(triangles);
        if (!resize(&sheet->corner, room, 3 * sizeof(uint32_t)) ||
            !resize(&sheet->twin, room, 3 * sizeof(uint32_t)) ||
            !resize(&sheet->step, room, 3 * sizeof(uint32_t)) ||
            !resize(&sheet->is_free, room, 3 * sizeof(bool)) ||
            !resize(&sheet->zone, room, sizeof(uint32_t)))
            return IO_FAIL_MEMORY(sheet->error);
        sheet->triangle_room = room;
    }
    return FFL_OK;
}

void ffl_io_sheet_free(io_sheet *sheet)
{
    free(sheet->at);
    free(sheet->values);
    free(sheet->edge_of);
    free(sheet->corner);
    free(sheet->twin);
    free(sheet->step);
    free(sheet->is_free);
    free(sheet->zone);
}

uint32_t ffl_io_sheet_add_vertex(io_sheet *sheet, io_xz at)
{
    uint32_t vertex = sheet->vertex_count++;
    sheet->at[vertex] = at;
    sheet->edge_of[vertex] = IO_NONE;
    memset(sheet->values + vertex * sheet->stride, 0, sheet->stride * sizeof *sheet->values);
    return vertex;
}

void ffl_io_sheet_add_triangle(io_sheet *sheet, uint32_t a, uint32_t b, uint32_t c)
{
    const uint32_t corners[] = {a, b, c};
    for (uint32_t k = 0, edge = 3 * sheet->triangle_count++; k < 3; k++, edge++) {
        sheet->corner[edge] = corners[k];
        sheet->twin[edge] = IO_NONE;
        sheet->step[edge] = 0;
        sheet->is_free[edge] = false;
        sheet->edge_of[corners[k]] = edge;
    }
}

/* Each vertex has a list, through `step`, of the edges that leave it and still wait for a twin. */
ffl_status ffl_io_sheet_join(io_sheet *sheet)
{
    uint32_t *waiting = malloc(sheet->vertex_count * sizeof *waiting),
             edges = 3 * sheet->triangle_count;
    if (!waiting)
        return IO_FAIL_MEMORY(sheet->error);
    memset(waiting, 0xff, sheet->vertex_count * sizeof *waiting);
    for (uint32_t edge = 0; edge < edges; edge++) {
        if (sheet->twin[edge] != IO_NONE)
            continue;
        uint32_t from = sheet->corner[edge], *link = &waiting[sheet->corner[io_next(edge)]];
        while (*link != IO_NONE && sheet->corner[io_next(*link)] != from)
            link = &sheet->step[*link];
        if (*link != IO_NONE) {
            io_link(sheet, edge, *link);
            *link = sheet->step[*link];
        } else {
            sheet->step[edge] = waiting[from];
            waiting[from] = edge;
        }
    }
    memset(sheet->step, 0, edges * sizeof *sheet->step);
    free(waiting);
    return FFL_OK;
}

/* Each side of the window is joined to a far point beyond it. */
ffl_status ffl_io_sheet_frame(io_sheet *sheet)
{
    enum { NORTH, EAST, SOUTH, WEST, SIDES };
    uint32_t edges = 3 * sheet->triangle_count, open = 0, tips = sheet->vertex_count;
    for (uint32_t edge = 0; edge < edges; edge++)
        open += sheet->twin[edge] == IO_NONE;
    IO_TRY(ffl_io_sheet_reserve(sheet, SIDES, open + SIDES));
    io_xz size = sheet->size;
    double far = 2 * fmax(size.x, size.z);
    const io_xz beyond[SIDES] = {
        {size.x / 2, -far}, {size.x + far, size.z / 2}, {size.x / 2, size.z + far}, {-far, size.z / 2}};
    const io_xz ends[SIDES] = {{size.x, 0}, size, {0, size.z}, {0, 0}};
    for (int side = 0; side < SIDES; side++)
        ffl_io_sheet_add_vertex(sheet, beyond[side]);
    for (uint32_t edge = 0; edge < edges; edge++) {
        if (sheet->twin[edge] != IO_NONE)
            continue;
        uint32_t from = sheet->corner[edge], to = sheet->corner[io_next(edge)];
        io_xz a = sheet->at[from], b = sheet->at[to];
        uint32_t side = b.x > a.x ? NORTH : b.z > a.z ? EAST : b.x < a.x ? SOUTH : WEST;
        ffl_io_sheet_add_triangle(sheet, to, from, tips + side);
        if (io_distance(b, ends[side]) < sheet->near)
            ffl_io_sheet_add_triangle(sheet, to, tips + side, tips + (side + 1) % SIDES);
    }
    return ffl_io_sheet_join(sheet);
}
