/* Lakes' outlines, from the water layer alone, so that every kind of lake has one.
 *
 * Two neighbouring samples are of one water if both are wet and their surfaces are level. A shore goes
 * round such samples, with a point between each and every neighbour that is not of its water. Each step
 * from point to point depends only on the four samples of one cell. So a tile traces the steps in its
 * own cells, and what it leaves open ends exactly where a neighbour's piece begins. */
#ifndef FFL_IO_EXPORT_SHORES_H
#define FFL_IO_EXPORT_SHORES_H

#include "io/export/folder.h"

#define IO_SHORES_FILE IO_RECORDS "/*.shores"
#define IO_LAKES_FILE "lakes.json"

/* A tile's file holds these end to end. Water lies to the left, seen from above. */
typedef struct io_shore {
    double level;
    double steps, steps_by_water, steps_at_edge; /* all; by other water; and where the export ends */
    uint64_t count;                              /* of points; a ring's last is its first */
    double points[][2];                          /* samples east and south of the export's first */
} io_shore;

static inline size_t io_shore_bytes(size_t count)
{
    return sizeof(io_shore) + count * sizeof(double[2]);
}

/* In cells; above 0 round water, and below 0 round an island. */
double ffl_io_ring_area(const io_shore *ring);

/* Whether a ring is that of a lake or an island, and not of a step in a river or a puddle. */
bool ffl_io_ring_counts(const io_shore *ring);

ffl_status ffl_io_write_shores(io_tile *tile);

/* ---- lakes.c: joins the shores of all tiles. */
ffl_status ffl_io_write_lakes(const io_export *job, io_batch *files);

#endif
