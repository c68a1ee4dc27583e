/* The table of an export's roads. */
#ifndef FFL_IO_EXPORT_RAILS_H
#define FFL_IO_EXPORT_RAILS_H

#include "io/export/job.h"

#define IO_ROADS_FILE "roads_*.csv"

ffl_status ffl_io_write_roads(io_tile *tile);

#endif
