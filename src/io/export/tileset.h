/* A 3D Tiles tree. Each tile of the export is the root of a quadtree of pieces, which needs no other
 * tile. Overviews join those, four at a time, up to one for the whole. The last shard makes them from a
 * small digest that each tile leaves, so they cost little and show the same ground. */
#ifndef FFL_IO_EXPORT_TILESET_H
#define FFL_IO_EXPORT_TILESET_H

#include "io/export/folder.h"
#include "io/export/piece.h"

#define IO_DIGEST_FILE IO_RECORDS "/*.digest"

/* What the tileset says of a node. A tile's record has these seven numbers for each piece. */
typedef struct io_extent {
    double low[3], high[3]; /* with glTF's axes */
    double error;
} io_extent;

/* Of a piece that is written. */
io_extent ffl_io_measure_piece(const io_piece *piece);

/* ---- overview.c */

/* Ground at a level that is coarser than a tile's. Its arrays are squares of `cells` + 1, in one block
 * that starts with `heights`; the owner frees that. */
typedef struct io_digest {
    int32_t cells;
    float *heights, *water;
    float *stray; /* one number: how far its surface is from the samples behind it, at most */
    uint8_t *outside, *colours, *normals;
} io_digest;

ffl_status ffl_io_write_digest(io_tile *tile);
ffl_status ffl_io_read_digest(const io_export *job, int32_t index, io_digest *digest, ffl_error *error);

/* An overview covers 2^tier tiles on a side. */
typedef struct io_overview {
    int32_t tier, x, y;
    io_digest quarters[4]; /* row after row; with no heights where there is no tile */
} io_overview;

io_name ffl_io_overview_file(const io_overview *overview);

/* Adds its GLB, unless it is too coarse to hold any ground: the extent is then left as it is. */
ffl_status ffl_io_write_overview(const io_export *job, const io_overview *overview,
                                 const ffl_monitor *monitor, io_batch *files, io_extent *extent,
                                 io_digest *digest);

#endif
