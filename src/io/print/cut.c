/* Cutting a sheet. Two moves do it all: a triangle is split round a new vertex, and an edge is bent
 * through a vertex beside it. To split an edge is to do one and then the other. */
#include "io/print/sheet.h"

#include <stdlib.h>
#include <string.h>

/* Rings are clipped this share of the window's longer side outside it, which is well within the frame.
 */
static const double MARGIN = 0.01;

static io_xz start_of(const io_sheet *sheet, uint32_t edge)
{
    return sheet->at[sheet->corner[edge]];
}

static io_xz end_of(const io_sheet *sheet, uint32_t edge)
{
    return start_of(sheet, io_next(edge));
}

static io_xz opposite(const io_sheet *sheet, uint32_t edge)
{
    return start_of(sheet, io_previous(edge));
}

/* ---- The moves */

/* The edge at `to` takes over the twin and the step of that at `from`. */
static void move_edge(io_sheet *sheet, uint32_t to, uint32_t from)
{
    sheet->step[to] = sheet->step[from];
    sheet->step[from] = 0;
    sheet->is_free[to] = sheet->is_free[from];
    sheet->twin[to] = sheet->twin[from];
    if (sheet->twin[to] != IO_NONE)
        sheet->twin[sheet->twin[to]] = to;
}

/* Makes the edge part of a cut or a crease. It is not one of the frame's outer edges. */
static void add_step(io_sheet *sheet, uint32_t edge, uint32_t step)
{
    sheet->step[edge] += step;
    sheet->step[sheet->twin[edge]] -= step;
    sheet->is_free[edge] = sheet->is_free[sheet->twin[edge]] = false;
}

static void link_freely(io_sheet *sheet, uint32_t edge, uint32_t twin)
{
    io_link(sheet, edge, twin);
    sheet->is_free[edge] = sheet->is_free[twin] = true;
}

/* Afterwards the new vertex is opposite `edge`. `weights` are those of the corners, from its start. */
static ffl_status split(io_sheet *sheet, uint32_t edge, io_xz at, const double *weights, uint32_t *made)
{
    IO_TRY(ffl_io_sheet_reserve(sheet, 1, 2));
    uint32_t second = io_next(edge), third = io_previous(edge), fresh = 3 * sheet->triangle_count;
    const uint32_t corners[] = {sheet->corner[edge], sheet->corner[second], sheet->corner[third]};
    uint32_t vertex = *made = ffl_io_sheet_add_vertex(sheet, at);
    for (size_t i = 0; i < sheet->stride; i++) {
        double value = 0;
        for (int k = 0; k < 3; k++)
            value += weights[k] * sheet->values[corners[k] * sheet->stride + i];
        sheet->values[vertex * sheet->stride + i] = (float)value;
    }
    ffl_io_sheet_add_triangle(sheet, corners[1], corners[2], vertex);
    ffl_io_sheet_add_triangle(sheet, corners[2], corners[0], vertex);
    sheet->corner[third] = vertex;
    move_edge(sheet, fresh, second);
    move_edge(sheet, fresh + 3, third);
    link_freely(sheet, second, fresh + 2);
    link_freely(sheet, fresh + 1, fresh + 5);
    link_freely(sheet, fresh + 4, third);
    return FFL_OK;
}

static bool can_bend(const io_sheet *sheet, uint32_t edge)
{
    if (sheet->twin[edge] == IO_NONE)
        return false;
    io_xz own = opposite(sheet, edge), other = opposite(sheet, sheet->twin[edge]);
    return io_turn(start_of(sheet, edge), other, own) > 0 &&
           io_turn(other, end_of(sheet, edge), own) > 0;
}

/* Flips the edge. Its step passes to the other two sides of its triangle. */
static void bend(io_sheet *sheet, uint32_t edge)
{
    uint32_t twin = sheet->twin[edge], step = sheet->step[edge];
    bool is_fixed = !sheet->is_free[edge];
    for (uint32_t k = 0; k < 3 && is_fixed; k++)
        add_step(sheet, edge / 3 * 3 + k, 0 - step);
    const uint32_t pair[] = {edge, twin};
    for (int k = 0; k < 2; k++) {
        uint32_t own = pair[k], other = pair[1 - k];
        move_edge(sheet, own, io_next(other));
        sheet->edge_of[sheet->corner[own]] = own;
    }
    for (int k = 0; k < 2; k++)
        sheet->corner[io_next(pair[k])] = sheet->corner[io_previous(pair[1 - k])];
    link_freely(sheet, io_next(edge), io_next(twin));
}

static bool is_in_circle(io_xz a, io_xz b, io_xz c, io_xz at)
{
    double to_a = io_distance(at, a), to_b = io_distance(at, b), to_c = io_distance(at, c);
    return to_a * to_a * io_turn(at, b, c) + to_b * to_b * io_turn(at, c, a) +
               to_c * to_c * io_turn(at, a, b) >
           0;
}

/* Flips the free edges round a new vertex as Delaunay would. Otherwise they would gather in fans, all
 * of which the next cut must cross. */
static void tidy(io_sheet *sheet, uint32_t vertex)
{
    for (bool has_flipped = true; has_flipped;) {
        uint32_t edge = sheet->edge_of[vertex];
        do {
            uint32_t far = io_next(edge);
            has_flipped = sheet->is_free[far] && can_bend(sheet, far) &&
                          is_in_circle(sheet->at[vertex], start_of(sheet, far), end_of(sheet, far),
                                       opposite(sheet, sheet->twin[far]));
            if (has_flipped)
                bend(sheet, far);
        } while (!has_flipped && (edge = io_around(sheet, edge)) != sheet->edge_of[vertex]);
    }
}

/* ---- Points */

static ffl_status fail_tangled(const io_sheet *sheet)
{
    return IO_FAIL(sheet->error, FFL_ERROR_LIMIT,
                   "the outline or track is too finely tangled to be cut; simplify it");
}

/* A walk that tries the edges in a fixed order can go round in a circle; one by chance cannot. */
static ffl_status find_triangle(io_sheet *sheet, io_xz at)
{
    for (uint64_t steps = 0; steps < 64 * (uint64_t)sheet->triangle_count; steps++) {
        sheet->dice = sheet->dice * 1664525 + 1013904223;
        uint32_t edge = 3 * sheet->last_found + (sheet->dice >> 16) % 3, tried = 0;
        for (; tried < 3; tried++, edge = io_next(edge)) {
            io_xz a = start_of(sheet, edge), b = end_of(sheet, edge);
            /* Seen from both sides, a point on an edge may seem to be beyond it. */
            if (io_turn(a, b, at) < 0 && io_turn(b, a, at) > 0 && sheet->twin[edge] != IO_NONE)
                break;
        }
        if (tried == 3)
            return FFL_OK;
        sheet->last_found = sheet->twin[edge] / 3;
    }
    return fail_tangled(sheet);
}

static ffl_status find_vertex(io_sheet *sheet, io_xz at, uint32_t *vertex)
{
    IO_TRY(find_triangle(sheet, at));
    uint32_t first = 3 * sheet->last_found, nearest = first;
    double to_vertex = sheet->near, to_edge = INFINITY;
    for (uint32_t edge = first; edge < first + 3; edge++) {
        uint32_t twin = sheet->twin[edge];
        const uint32_t beside[] = {edge, twin == IO_NONE ? edge : io_previous(twin)};
        for (int k = 0; k < 2; k++)
            if (io_distance(at, start_of(sheet, beside[k])) < to_vertex) {
                to_vertex = io_distance(at, start_of(sheet, beside[k]));
                *vertex = sheet->corner[beside[k]];
            }
        io_xz a = start_of(sheet, edge), b = end_of(sheet, edge);
        double gap = io_turn(a, b, at) / io_distance(a, b);
        nearest = gap < to_edge ? edge : nearest;
        to_edge = fmin(gap, to_edge);
    }
    if (to_vertex < sheet->near)
        return FFL_OK;
    io_xz a = start_of(sheet, nearest), b = end_of(sheet, nearest), c = opposite(sheet, nearest);
    double weights[] = {fmax(io_turn(b, c, at), 0), fmax(io_turn(c, a, at), 0),
                        fmax(io_turn(a, b, at), 0)};
    double sum = weights[0] + weights[1] + weights[2];
    for (int k = 0; k < 3; k++)
        weights[k] = sum > 0 ? weights[k] / sum : 1.0 / 3;
    IO_TRY(split(sheet, nearest, at, weights, vertex));
    if (to_edge < sheet->near && can_bend(sheet, nearest))
        bend(sheet, nearest);
    tidy(sheet, *vertex);
    return FFL_OK;
}

/* ---- Lines */

static uint32_t edge_between(const io_sheet *sheet, uint32_t from, uint32_t to)
{
    uint32_t edge = sheet->edge_of[from];
    do {
        if (sheet->corner[io_next(edge)] == to)
            return edge;
        edge = io_around(sheet, edge);
    } while (edge != sheet->edge_of[from]);
    return IO_NONE;
}

/* The far side of the triangle through which a line leaves a vertex. */
static uint32_t edge_ahead(const io_sheet *sheet, uint32_t from, io_xz goal)
{
    uint32_t edge = sheet->edge_of[from];
    do {
        if (io_turn(sheet->at[from], end_of(sheet, edge), goal) >= 0 &&
            io_turn(sheet->at[from], opposite(sheet, edge), goal) < 0)
            return io_next(edge);
        edge = io_around(sheet, edge);
    } while (edge != sheet->edge_of[from]);
    return IO_NONE;
}

/* Finds or makes a neighbour of `from` on the way to `goal`. Each is nearer to it, and each bend leaves
 * one edge fewer in the way, so a line comes to an end. */
static ffl_status advance(io_sheet *sheet, uint32_t from, io_xz goal, uint32_t *next)
{
    io_xz here = sheet->at[from];
    double left = io_distance(here, goal);
    uint32_t edge = edge_ahead(sheet, from, goal);
    if (edge == IO_NONE || sheet->twin[edge] == IO_NONE)
        return fail_tangled(sheet);
    io_xz a = start_of(sheet, edge), b = end_of(sheet, edge);
    double off_a = io_turn(here, a, goal) / left, off_b = -io_turn(here, b, goal) / left;
    bool meets_a = off_a < sheet->near && io_distance(a, goal) < left,
         meets_b = off_b < sheet->near && io_distance(b, goal) < left;
    if (meets_a || meets_b) {
        *next = sheet->corner[meets_a && (!meets_b || off_a < off_b) ? edge : io_next(edge)];
        return FFL_OK;
    }
    double share = off_a / (off_a + off_b);
    io_xz crossing = io_between(a, b, share);
    const uint32_t sides[] = {edge, sheet->twin[edge]};
    for (int k = 0; k < 2; k++)
        if ((sheet->is_free[edge] || io_distance(crossing, opposite(sheet, sides[k])) < sheet->near) &&
            can_bend(sheet, edge)) {
            *next = k ? sheet->corner[io_previous(sides[k])] : from;
            bend(sheet, sides[k]);
            return FFL_OK;
        }
    IO_TRY(split(sheet, edge, crossing, (double[]){1 - share, share, 0}, next));
    bend(sheet, edge);
    return FFL_OK;
}

static ffl_status connect(io_sheet *sheet, uint32_t from, uint32_t to, uint32_t step)
{
    for (uint32_t next = to; from != to; from = next, next = to) {
        if (edge_between(sheet, from, to) == IO_NONE)
            IO_TRY(advance(sheet, from, sheet->at[to], &next));
        if (next == from)
            continue;
        add_step(sheet, edge_between(sheet, from, next), step);
        tidy(sheet, next);
    }
    return FFL_OK;
}

ffl_status ffl_io_cut_line(io_sheet *sheet, io_xz from, io_xz to, uint32_t step)
{
    uint32_t ends[2] = {0};
    IO_TRY(find_vertex(sheet, from, &ends[0]));
    IO_TRY(find_vertex(sheet, to, &ends[1]));
    return connect(sheet, ends[0], ends[1], step);
}

/* ---- Rings. What lies outside is pressed flat on the margin, which keeps the ring closed. */

static int by_value(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

ffl_status ffl_io_cut_ring(io_sheet *sheet, const io_xz *points, size_t count, uint32_t step)
{
    double margin = MARGIN * fmax(sheet->size.x, sheet->size.z);
    const io_xz low = {-margin, -margin}, high = {sheet->size.x + margin, sheet->size.z + margin};
    uint32_t first = IO_NONE, last = IO_NONE;
    for (size_t i = 0; i < count; i++) {
        io_xz a = points[i], b = points[(i + 1) % count];
        const double sides[][3] = {
            {a.x, b.x, low.x}, {a.x, b.x, high.x}, {a.z, b.z, low.z}, {a.z, b.z, high.z}};
        double shares[5] = {0};
        size_t stops = 1;
        for (size_t k = 0; k < IO_COUNT(sides); k++)
            if ((sides[k][0] < sides[k][2]) != (sides[k][1] < sides[k][2]))
                shares[stops++] = (sides[k][2] - sides[k][0]) / (sides[k][1] - sides[k][0]);
        qsort(shares, stops, sizeof *shares, by_value);
        for (size_t k = 0; k < stops; k++) {
            io_xz at = io_between(a, b, shares[k]);
            at = (io_xz){fmin(fmax(at.x, low.x), high.x), fmin(fmax(at.z, low.z), high.z)};
            uint32_t vertex;
            IO_TRY(find_vertex(sheet, at, &vertex));
            first = first == IO_NONE ? vertex : first;
            IO_TRY(connect(sheet, last == IO_NONE ? vertex : last, vertex, step));
            last = vertex;
        }
    }
    return connect(sheet, last, first, step);
}

/* ---- Zones */

ffl_status ffl_io_find_zones(io_sheet *sheet, uint32_t outside)
{
    uint32_t *queue = malloc(sheet->triangle_count * sizeof *queue), count = 0, start = 0;
    bool *is_reached = calloc(sheet->triangle_count, sizeof *is_reached);
    while (sheet->twin[start] != IO_NONE)
        start++;
    if (queue && is_reached) {
        queue[count++] = start / 3;
        is_reached[start / 3] = true;
        sheet->zone[start / 3] = outside + sheet->step[start];
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t edge = 3 * queue[i]; edge < 3 * queue[i] + 3; edge++) {
            uint32_t beyond = sheet->twin[edge] / 3;
            if (sheet->twin[edge] == IO_NONE || is_reached[beyond])
                continue;
            is_reached[beyond] = true;
            sheet->zone[beyond] = sheet->zone[queue[i]] - sheet->step[edge];
            queue[count++] = beyond;
        }
    free(queue);
    free(is_reached);
    return count ? FFL_OK : IO_FAIL_MEMORY(sheet->error);
}
