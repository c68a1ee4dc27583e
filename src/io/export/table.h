/* A tile's CSV files, in the target's axes and units. */
#ifndef FFL_IO_EXPORT_TABLE_H
#define FFL_IO_EXPORT_TABLE_H

#include "io/export/job.h"

typedef struct io_table {
    const io_tile *tile;
    ffl_text_out text;
    size_t lines;
} io_table;

/* Adds a place in the world and a length, each number after a comma. */
void ffl_io_table_place(io_table *csv, double x, double height, double z, double size);

ffl_status ffl_io_write_table(io_tile *tile, const char *pattern, ffl_status (*fill)(io_table *));

#endif
