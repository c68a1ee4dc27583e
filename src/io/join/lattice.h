/* The map and the samples that a node's files are joined on. */
#ifndef FFL_IO_JOIN_LATTICE_H
#define FFL_IO_JOIN_LATTICE_H

#include "io/join/choose.h"

typedef struct io_lattice {
    io_frame frame;
    char *crs; /* the frame's text */
    ffl_window extent;
    const io_source *finest;
    io_scale facts; /* only `found` is used */
} io_lattice;

/* Whether a file that was loaded may keep its own rows and columns. */
bool ffl_io_is_true_to_scale(const io_source *source);

/* False if it covers so much of the globe that no projection is near to true. The second says so. */
bool ffl_io_fits_flat_map(const io_source *source);
void ffl_io_tell_of_no_flat_map(const io_sources *sources);

/* Lays it over the wanted files, or over the cut. `leader` is the frame that it must share, or NULL.
 * Sets the `cell` of each wanted file. Free `crs` whether or not this succeeds. */
ffl_status ffl_io_plan_lattice(io_sources *sources, const io_site *site, const io_frame *leader,
                               io_lattice *lattice, ffl_error *error);

/* Sets the `cell` of the wanted files that have none. */
void ffl_io_measure_sources(io_sources *sources);

#endif
