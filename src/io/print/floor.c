/* From a sheet's zones to the floors of solids. */
#include "io/print/sheet.h"

#include <stdlib.h>
#include <string.h>

/* Whether all triangles at the vertex are in one zone. False at the frame's tips. */
static bool is_within_zone(const io_sheet *sheet, uint32_t vertex)
{
    uint32_t first = sheet->edge_of[vertex], edge = first;
    do
        edge = io_around(sheet, edge);
    while (edge != first && edge != IO_NONE && sheet->zone[edge / 3] == sheet->zone[first / 3]);
    return edge == first;
}

/* ---- Pinches */

/* Gives the fan of one zone that starts at `edge` a vertex of its own, within its largest triangle. */
static ffl_status detach_fan(io_sheet *sheet, uint32_t edge)
{
    IO_TRY(ffl_io_sheet_reserve(sheet, 1, 0));
    uint32_t old = sheet->corner[edge], zone = sheet->zone[edge / 3];
    io_xz at = sheet->at[old], inward = at;
    uint32_t fresh = ffl_io_sheet_add_vertex(sheet, at);
    memcpy(sheet->values + fresh * sheet->stride, sheet->values + old * sheet->stride,
           sheet->stride * sizeof *sheet->values);
    sheet->edge_of[fresh] = edge;
    for (double largest = -INFINITY; sheet->zone[edge / 3] == zone; edge = io_around(sheet, edge)) {
        io_xz b = sheet->at[sheet->corner[io_next(edge)]],
              c = sheet->at[sheet->corner[io_previous(edge)]];
        inward = io_turn(at, b, c) > largest ? io_between(b, c, 0.5) : inward;
        largest = fmax(largest, io_turn(at, b, c));
        sheet->corner[edge] = fresh;
    }
    sheet->at[fresh] = io_between(at, inward, fmin(0.5, 0.5 * sheet->near / io_distance(at, inward)));
    return FFL_OK;
}

static bool starts_fan(const io_sheet *sheet, uint32_t edge)
{
    uint32_t zone = sheet->zone[edge / 3];
    return zone != IO_NONE && zone != sheet->zone[sheet->twin[edge] / 3];
}

ffl_status ffl_io_part_pinches(io_sheet *sheet)
{
    for (uint32_t edge = 0; edge < 3 * sheet->triangle_count; edge++) {
        if (!starts_fan(sheet, edge))
            continue;
        uint32_t other = io_around(sheet, edge);
        while (other != edge &&
               !(starts_fan(sheet, other) && sheet->corner[other] == sheet->corner[edge] &&
                 sheet->zone[other / 3] == sheet->zone[edge / 3]))
            other = io_around(sheet, other);
        if (other != edge)
            IO_TRY(detach_fan(sheet, edge));
    }
    return FFL_OK;
}

/* ---- Removing vertices, each by drawing it into a neighbour */

static bool can_collapse(const io_sheet *sheet, uint32_t along)
{
    io_xz to = sheet->at[sheet->corner[io_next(along)]];
    for (uint32_t edge = io_around(sheet, along); io_around(sheet, edge) != along;
         edge = io_around(sheet, edge)) {
        io_xz b = sheet->at[sheet->corner[io_next(edge)]],
              c = sheet->at[sheet->corner[io_previous(edge)]];
        double reach = fmax(fabs(b.x - to.x) + fabs(b.z - to.z), fabs(c.x - to.x) + fabs(c.z - to.z));
        if (io_turn(to, b, c) <= sheet->near * reach)
            return false;
    }
    return true;
}

static void collapse(io_sheet *sheet, uint32_t along)
{
    uint32_t to = sheet->corner[io_next(along)];
    for (uint32_t edge = io_around(sheet, along); edge != along; edge = io_around(sheet, edge))
        sheet->corner[edge] = to;
    const uint32_t gone[] = {along, sheet->twin[along]};
    for (int k = 0; k < 2; k++) {
        uint32_t inward = sheet->twin[io_next(gone[k])], outward = sheet->twin[io_previous(gone[k])];
        io_link(sheet, inward, outward);
        sheet->edge_of[sheet->corner[inward]] = inward;
        sheet->edge_of[sheet->corner[outward]] = outward;
        sheet->corner[gone[k] / 3 * 3] = IO_NONE;
    }
}

/* Its neighbours wait for the next round, so that no vertex gathers edges for long. */
static bool remove_vertex(io_sheet *sheet, uint32_t vertex, uint32_t *rounds, uint32_t round)
{
    uint32_t first = sheet->edge_of[vertex], edge = first, best = IO_NONE;
    double shortest = INFINITY;
    do {
        double length = io_distance(sheet->at[vertex], sheet->at[sheet->corner[io_next(edge)]]);
        if (length < shortest && can_collapse(sheet, edge)) {
            shortest = length;
            best = edge;
        }
    } while ((edge = io_around(sheet, edge)) != first);
    if (best == IO_NONE)
        return false;
    do
        rounds[sheet->corner[io_next(edge)]] = round;
    while ((edge = io_around(sheet, edge)) != first);
    collapse(sheet, best);
    return true;
}

ffl_status ffl_io_clear_floors(io_sheet *sheet)
{
    uint32_t *inner = calloc(sheet->vertex_count, 2 * sizeof *inner), count = 0;
    if (!inner)
        return IO_FAIL_MEMORY(sheet->error);
    uint32_t *rounds = inner + sheet->vertex_count;
    for (uint32_t vertex = 0; vertex < sheet->vertex_count; vertex++)
        if (sheet->zone[sheet->edge_of[vertex] / 3] != IO_NONE && is_within_zone(sheet, vertex))
            inner[count++] = vertex;
    for (uint32_t round = 1, before = 0; count != before; round++) {
        before = count;
        count = 0;
        for (uint32_t i = 0; i < before; i++)
            if (rounds[inner[i]] == round || !remove_vertex(sheet, inner[i], rounds, round))
                inner[count++] = inner[i];
    }
    free(inner);
    return FFL_OK;
}
