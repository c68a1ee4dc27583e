/* The triangles of a piece's ground or water. */
#ifndef FFL_IO_EXPORT_SHAPE_H
#define FFL_IO_EXPORT_SHAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct io_vertex {
    float i, j; /* samples from the piece's north-west corner; whole, except beside a railway */
    float height;
} io_vertex;

/* Triangles, counter-clockwise from above. It starts as zeros and grows. Once it has lacked memory it
 * takes nothing more, so one check at the end is enough. */
typedef struct io_shape {
    io_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count, vertex_room, index_room;
    bool lacked_memory;
} io_shape;

/* Makes room for so many more. */
bool ffl_io_shape_reserve(io_shape *shape, size_t vertices, size_t indices);
void ffl_io_shape_free(io_shape *shape);

uint32_t ffl_io_shape_vertex(io_shape *shape, io_vertex vertex);
void ffl_io_shape_triangle(io_shape *shape, uint32_t a, uint32_t b, uint32_t c);
void ffl_io_shape_quad(io_shape *shape, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se);

/* Adds the triangles that take the place of one, and returns true; or adds none and returns false. */
typedef bool io_replacer(const void *user, io_shape *shape, const uint32_t corners[3]);

/* Offers each triangle that the shape has now to `replace`. */
void ffl_io_shape_replace(io_shape *shape, io_replacer *replace, const void *user);

/* Joins equal vertices, and drops those that no triangle uses. */
void ffl_io_shape_weld(io_shape *shape);

/* Whether the edge runs along a side of a piece of so many cells. */
bool ffl_io_is_on_outline(io_vertex a, io_vertex b, int32_t cells);

enum { IO_WEST = 1, IO_EAST = 2, IO_NORTH = 4, IO_SOUTH = 8, IO_ALL_SIDES = 15 };

/* Hangs a wall from those sides, down to `depth` under them or under `top`, whichever is lower. */
void ffl_io_shape_add_skirt(io_shape *shape, int32_t cells, int sides, double depth, double top);

#endif
