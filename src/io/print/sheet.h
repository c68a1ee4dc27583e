/* A sheet: the triangles of a mesh as seen from above, joined edge to edge, so that they can be cut.
 *
 * A cut splits the triangles that it crosses and leaves the surface as it was. It marks its edges with
 * a step, and the steps from outside to a triangle add up to that triangle's zone. So zones always have
 * closed rims, however the arithmetic rounds. */
#ifndef FFL_IO_PRINT_SHEET_H
#define FFL_IO_PRINT_SHEET_H

#include "io/write/mesh_source.h"

#include <math.h>

#define IO_NONE UINT32_MAX

enum { IO_MAX_SHEET_TRIANGLES = 40000000 };

typedef struct io_xz {
    double x, z;
} io_xz;

/* Edge 3t + k of triangle t runs from its corner k to the next, and turns from x toward z. */
typedef struct io_sheet {
    io_xz size;  /* of the window in metres. Positions count from its first sample */
    double near; /* a cut bends this far to meet a vertex, so that floats can tell all vertices apart */

    uint32_t vertex_count, vertex_room;
    io_xz *at;
    float *values;     /* `stride` for each vertex, which vary linearly. The first is the height */
    uint32_t *edge_of; /* one that leaves it */
    size_t stride;

    uint32_t triangle_count, triangle_room;
    uint32_t *corner, *twin; /* for each edge */
    uint32_t *step;          /* its triangle's zone less its twin's, wrapping round */
    bool *is_free;           /* it only divides one flat facet, so to flip it changes nothing */
    uint32_t *zone;          /* for each triangle */

    uint32_t last_found, dice;
    ffl_error *error;
} io_sheet;

static inline uint32_t io_next(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t io_previous(uint32_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/* The next edge that leaves the same vertex. */
static inline uint32_t io_around(const io_sheet *sheet, uint32_t edge)
{
    return sheet->twin[io_previous(edge)];
}

/* Twice the triangle's area; above 0 if it turns as a sheet's do. */
static inline double io_turn(io_xz a, io_xz b, io_xz c)
{
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

static inline double io_distance(io_xz a, io_xz b)
{
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z));
}

static inline io_xz io_between(io_xz a, io_xz b, double share)
{
    return (io_xz){a.x + (b.x - a.x) * share, a.z + (b.z - a.z) * share};
}

/* ---- sheet.c. The caller sets `size`, `near`, `stride` and `error`, and zeroes the rest. */

/* Makes room for so many more. */
ffl_status ffl_io_sheet_reserve(io_sheet *sheet, uint64_t vertices, uint64_t triangles);
void ffl_io_sheet_free(io_sheet *sheet);

/* These need room. A new vertex has values of 0, and a new triangle no twins. */
uint32_t ffl_io_sheet_add_vertex(io_sheet *sheet, io_xz at);
void ffl_io_sheet_add_triangle(io_sheet *sheet, uint32_t a, uint32_t b, uint32_t c);

/* Finds the twins that are missing, where there are any. */
ffl_status ffl_io_sheet_join(io_sheet *sheet);

/* Surrounds a joined sheet that fills its window, so that cuts may pass outside. */
ffl_status ffl_io_sheet_frame(io_sheet *sheet);

static inline void io_link(io_sheet *sheet, uint32_t edge, uint32_t twin)
{
    sheet->twin[edge] = twin;
    sheet->twin[twin] = edge;
}

/* ---- cut.c, for a framed sheet */

/* Adds `step` to the zone on the side of the line where a triangle with that edge would be. Lines must
 * add up to closed rings, and lie in the window. */
ffl_status ffl_io_cut_line(io_sheet *sheet, io_xz from, io_xz to, uint32_t step);

/* A closed ring of such lines, which may lie anywhere. */
ffl_status ffl_io_cut_ring(io_sheet *sheet, const io_xz *points, size_t count, uint32_t step);

/* Sets each triangle's zone, from that of the frame. */
ffl_status ffl_io_find_zones(io_sheet *sheet, uint32_t outside);

/* ---- ridge.c */

typedef struct io_ridge {
    const ffl_shape_part *lines; /* other kinds of part are passed over */
    size_t line_count;
    io_xz origin;         /* of the window in the world */
    double width, height; /* of its top, in metres */
} io_ridge;

/* Cuts along the ridge's foot and shoulder. */
ffl_status ffl_io_cut_ridge(io_sheet *sheet, const io_ridge *ridge);

/* After the last cut. Sets a share of the ridge's height, 0 to 1, for each vertex. */
ffl_status ffl_io_measure_ridge(const io_sheet *sheet, const io_ridge *ridge, float *shares);

/* ---- floor.c, once the zones are those of pieces, and IO_NONE elsewhere. No cut can follow. */

/* Where a zone touches itself at a vertex, which would make a solid that is no manifold, moves one side
 * a hair away. */
ffl_status ffl_io_part_pinches(io_sheet *sheet);

/* Removes vertices from within the zones, and keeps their rims. The first corner of a triangle that is
 * gone is IO_NONE. */
ffl_status ffl_io_clear_floors(io_sheet *sheet);

#endif
