/* Fits a mesh to the line by bisecting its edges. Whether an edge is halved depends on that edge alone,
 * so both triangles that share it halve it alike, and no crack opens. */
#include "io/export/corridor.h"

#include <math.h>

/* No point of a triangle is farther from the middle of its longest edge than this share of that edge.
 */
static const double SPREAD = 0.87;
static const double PORTAL_GRAIN_M = 3; /* so that the hill's face stays within the portal's hood */

typedef struct edge {
    const io_corridor *corridor;
    io_place middle;
    double length, low;
} edge;

static bool is_too_long_for(void *user, const io_link *link)
{
    const edge *own = user;
    io_place seen = ffl_io_link_view(link, own->middle);
    double past = fmax(fmax(-seen.x, seen.x - link->length), 0);
    double apart = sqrt(past * past + seen.z * seen.z) - link->half_width;
    if (link->has_portal && apart < (1 + SPREAD) * own->length)
        return true;
    bool is_high_over = link->is_tunnel && own->low - own->length / 4 > link->footing[0];
    return own->length > own->corridor->grain && apart < SPREAD * own->length && !is_high_over;
}

/* The edge's length if it is to be halved, and otherwise 0. */
static double length_to_halve(const io_corridor *corridor, io_vertex from, io_vertex to)
{
    io_place a = ffl_io_corridor_place(corridor, from), b = ffl_io_corridor_place(corridor, to);
    edge own = {corridor,
                {(a.x + b.x) / 2, 0, (a.z + b.z) / 2},
                sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z)),
                fmin(a.height, b.height)};
    /* A float holds a position to a 2000th of a cell, at the far side of the largest piece. */
    if (own.length <= PORTAL_GRAIN_M || fabsf(from.i - to.i) + fabsf(from.j - to.j) < 0x1p-10f)
        return 0;
    /* On the outline, only links that the neighbouring piece has too may count. */
    double reach = ffl_io_corridor_reach(corridor);
    ffl_area area =
        ffl_io_is_on_outline(from, to, corridor->window.width - 1)
            ? ffl_io_area_round(a, b, reach)
            : ffl_io_area_round(own.middle, own.middle, (1 + SPREAD) * own.length + reach / 4);
    return ffl_io_corridor_search(corridor, area, is_too_long_for, &own) ? own.length : 0;
}

static bool bisect(const void *user, io_shape *shape, const uint32_t corners[3])
{
    int first = -1;
    double longest = 0;
    for (int k = 0; k < 3; k++) {
        double length =
            length_to_halve(user, shape->vertices[corners[k]], shape->vertices[corners[(k + 1) % 3]]);
        first = length > longest ? k : first;
        longest = fmax(longest, length);
    }
    if (first < 0)
        return false;
    uint32_t from = corners[first], to = corners[(first + 1) % 3], apex = corners[(first + 2) % 3];
    io_vertex a = shape->vertices[from], b = shape->vertices[to];
    uint32_t middle = ffl_io_shape_vertex(
        shape, (io_vertex){(a.i + b.i) / 2, (a.j + b.j) / 2, (a.height + b.height) / 2});
    const uint32_t halves[2][3] = {{from, middle, apex}, {middle, to, apex}};
    for (int k = 0; k < 2 && !shape->lacked_memory; k++)
        if (!bisect(user, shape, halves[k]))
            ffl_io_shape_triangle(shape, halves[k][0], halves[k][1], halves[k][2]);
    return true;
}

void ffl_io_bed_track(const io_corridor *corridor, io_shape *ground)
{
    if (!corridor->count || corridor->grain == 0)
        return;
    ffl_io_shape_replace(ground, bisect, corridor);
    ffl_io_shape_weld(ground);
    for (io_vertex *at = ground->vertices; at < ground->vertices + ground->vertex_count; at++)
        at->height = (float)ffl_io_corridor_ground(corridor, ffl_io_corridor_place(corridor, *at));
}
