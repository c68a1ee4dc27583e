/* An open file's stored values, to be read by part on any thread. A small file is held in memory. A
 * large one is read from itself, or from a temporary copy if it can only be read from its start. */
#ifndef FFL_IO_READ_STORE_H
#define FFL_IO_READ_STORE_H

#include "io/os/os.h"
#include "io/output.h"
#include "io/read/census.h"

enum { IO_MAX_IN_MEMORY = 4200 * 4200 }; /* samples */

typedef struct io_store {
    io_grid grid;
    int file;
    os_lock lock;  /* over the grid */
    float *values; /* all of them, if it is small */
    io_output spool;
    bool is_copied; /* to `values` or the spool */
} io_store;

/* Close it after this, whether or not it is opened. */
void ffl_io_store_init(io_store *store);

/* Reads no values. */
ffl_status ffl_io_store_open(io_store *store, io_input input, ffl_error *error);
void ffl_io_store_close(io_store *store);

/* Whether the file will be copied. Then its first census must be of all of it, before any other use. */
bool ffl_io_store_needs_copy(const io_store *store);

ffl_status ffl_io_store_count_all(io_store *store, io_census *census, const ffl_monitor *monitor,
                                  ffl_error *error);

/* Counts a few parts. */
ffl_status ffl_io_store_glance(io_store *store, io_census *census, ffl_error *error);

ffl_status ffl_io_store_read(io_store *store, const ffl_window *part, float *values, ffl_error *error);

/* Whether the part is known to hold one value, without reading it. */
bool ffl_io_store_is_blank(io_store *store, const ffl_window *part, float *value);

/* Hands all rows, from the top, to `take`. Only for a store that nothing else has read. */
typedef ffl_status io_band_taker(void *user, const float *values, const ffl_window *band);
ffl_status ffl_io_store_stream(io_store *store, io_band_taker *take, void *user, ffl_error *error);

#endif
