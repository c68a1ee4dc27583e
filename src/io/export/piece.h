/* One GLB of a mesh export: a square of a tile, at one level of detail. */
#ifndef FFL_IO_EXPORT_PIECE_H
#define FFL_IO_EXPORT_PIECE_H

#include "io/export/job.h"
#include "io/export/shape.h"
#include "io/line/track.h"

typedef struct io_piece {
    io_tile *tile;
    int32_t west, north, cells; /* in the tile's samples */
    int32_t level;              /* 0 is the finest; a texel is 2^level samples */
    bool is_overview;           /* of several tiles */
    double stray;               /* metres that an overview's samples miss theirs by */
    io_shape ground, water;
    double error;               /* metres, of an adaptive mesh */
    uint8_t *colours, *normals; /* RGB textures, `texels` on a side */
    int32_t texels;

    /* Set when it is written. The bounds are those of ground and water, as the GLB has them. */
    double low[3], high[3];
    io_track track;
} io_piece;

/* The error that adaptive meshes of a level keep within. */
double ffl_io_level_error(const io_export *job, int32_t level);

/* Makes the shapes and textures. In a tileset it may have no ground. Free the piece whether or not this
 * succeeds. */
ffl_status ffl_io_piece_make(io_piece *piece);
void ffl_io_piece_free(io_piece *piece);

/* The two halves of that. The second fills textures that the piece has already. */
ffl_status ffl_io_piece_shape(io_piece *piece);
void ffl_io_piece_paint(const io_piece *piece);

/* Metres between the heights that a GLB can hold; 0 unless it is quantized. */
double ffl_io_height_step(const io_export *job);

/* Adds the track, if there is a railway. May reorder the triangles. */
ffl_status ffl_io_piece_write(io_piece *piece, io_batch *files, const char *name);

/* Prints the sizes and errors of the pieces, and returns their options for the manifest. */
json_t *ffl_io_explain_meshes(const io_export *job, ffl_text_out *text);

#endif
