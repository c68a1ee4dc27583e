/* Tiles in z/x/y, as web maps load them: of degrees for Cesium, or of Web Mercator. A block of 4 x 4 of
 * one zoom is made and recorded as one tile of the export. */
#ifndef FFL_IO_EXPORT_PYRAMID_H
#define FFL_IO_EXPORT_PYRAMID_H

#include "io/export/globe/globe.h"

enum { IO_MOST_ZOOMS = 25 };

/* The tiles of one zoom that hold ground. Rows count from the north; columns may run past the 180th
 * meridian, and then start again. */
typedef struct io_zoom {
    int32_t column, row, columns, rows;
    int32_t first_block;
    int32_t cells[2]; /* across and down a tile */
} io_zoom;

typedef struct io_pyramid {
    bool is_mercator;
    int32_t finest;
    io_zoom zooms[IO_MOST_ZOOMS];
} io_pyramid;

/* Sets the job's pyramid, which the caller frees, and its count of tiles. */
ffl_status ffl_io_pyramid_open(io_export *job, ffl_error *error);

/* Round the whole globe. */
int32_t ffl_io_zoom_columns(const io_pyramid *pyramid, int32_t zoom);

/* The name of a block, and where it lies among the blocks of the finest zoom. */
io_name ffl_io_block_name(const io_pyramid *pyramid, int32_t block);
void ffl_io_block_spot(const io_pyramid *pyramid, int32_t block, int32_t *x, int32_t *y);

/* The samples of one tile, north row first: in Mercator the middles of its cells, and in degrees their
 * corners with one more all round. Neighbours have the same bits where they share a sample. */
typedef struct io_sheet {
    io_tile *block;
    int32_t zoom, column, row;
    int32_t width, height;
    double *longitudes, *latitudes; /* of each column and row */
    float *heights;                 /* with the globe's lift; outside, the lift alone */
    uint8_t *outside;
    void *user;
} io_sheet;

/* Adds the file that `write` makes of each tile of a block. It gets the sheet, not yet sampled. */
ffl_status ffl_io_write_block(io_tile *block, const char *extension, io_file_writer *write, void *user);

/* ---- sheet.c: fills the heights, and what is outside. */
ffl_status ffl_io_sample_sheet(const io_sheet *sheet);

#endif
