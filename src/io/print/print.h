/* A mesh that is cut to an outline or into pieces, or has a track raised on it. */
#ifndef FFL_IO_PRINT_PRINT_H
#define FFL_IO_PRINT_PRINT_H

#include "io/print/sheet.h"

enum { IO_MAX_PIECES = 256 };

typedef struct io_print {
    const io_mesh *whole;
    int32_t columns, rows; /* of pieces. The zone of one is row * columns + column */
    uint64_t triangle_count;
    double error;

    io_sheet sheet;   /* in metres, exaggerated. A solid's ends up as its floor */
    bool is_reversed; /* the file's triangles turn the other way */
    uint32_t *tops;   /* three corners for each of the sheet's triangles */
    double scale;     /* of the file's units in a metre */
    double skirt;     /* 0 for none */
    bool is_solid;
    double floor, zero; /* heights: of a solid's floor, and of the file's 0 */
} io_print;

bool ffl_io_is_print(const ffl_write_mesh_options *options);

/* `whole` is filled as for ffl_io_mesh_open, and must outlast the print. Free the print in any case. */
ffl_status ffl_io_print_make(io_print *print, const io_mesh *whole, const ffl_monitor *monitor);
void ffl_io_print_free(io_print *print);

/* ---- surface.c: between a sheet and the file's axes and attributes */

/* Fills and joins the print's sheet, whose `size`, `near` and `error` are set. `adaptive` may be NULL.
 */
ffl_status ffl_io_read_surface(io_print *print, const ffl_adaptive_options *adaptive, bool has_holes,
                               const ffl_monitor *monitor);

/* Adds `height` times its share to each vertex, and gives those that it moves new normals and colours.
 */
void ffl_io_raise_surface(io_print *print, const float *shares, double height);

/* Writes a vertex of the sheet, at that height, as number `i` of `vertices`. */
void ffl_io_put_vertex(const io_print *print, uint32_t vertex, double height, io_vertices *vertices,
                       size_t i);

/* ---- piece.c */

typedef struct io_print_piece {
    io_made_mesh mesh; /* first, so that it leads here. Its counts are 0 if the piece is empty */
    const io_print *print;
    uint32_t *vertices; /* for each: twice that of the sheet, plus 1 if it is at the bottom */
} io_print_piece;

/* Of all pieces. */
uint64_t ffl_io_count_print(const io_print *print);

/* Free the piece in any case. */
ffl_status ffl_io_print_piece_make(io_print_piece *piece, const io_print *print, uint32_t zone);
void ffl_io_print_piece_free(io_print_piece *piece);

#endif
