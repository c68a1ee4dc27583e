/* A tile's masks, as 8-bit pictures: of water, flow, wear and deposit, and of each named feature. */
#ifndef FFL_IO_EXPORT_MASKS_H
#define FFL_IO_EXPORT_MASKS_H

#include "io/export/job.h"

/* The features that share a name. */
typedef struct io_named {
    const char *name;
    ffl_area area;
    io_name pattern; /* of its files */
} io_named;

/* Sets the job's list of the names that reach its tiles. The caller frees it. */
ffl_status ffl_io_list_named(io_export *job, ffl_error *error);

/* Of the masks that every tile has; empty past the last. */
io_name ffl_io_mask_file(int32_t index);

/* Uses the tile's shaded map as scratch. */
ffl_status ffl_io_write_masks(io_tile *tile);

/* Prints how to use them, and returns their list for the manifest. */
json_t *ffl_io_explain_masks(const io_export *job, ffl_text_out *text);

#endif
