/* From what a file states, and what the user adds, to metres. */
#ifndef FFL_IO_READ_SCALE_H
#define FFL_IO_READ_SCALE_H

#include "io/read/grid.h"
#include "io/sidecar.h"

/* What is known of a file beside its content. Pairs are NULL if they were not given. */
typedef struct io_hints {
    const char *name; /* for messages */
    const double *range, *normalize, *nodata;
    double pixel_size[2]; /* 0 if not given */
    double height_unit;   /* metres; 0 if not given */
    io_sample encoding;
    bool is_first_version;     /* of the node */
    bool is_smoothed;          /* by the node that reads it, so that its steps do not show */
    const io_crs *assumed_crs; /* for a file on a map that names none; may be NULL */
    io_sidecar sidecar;
    const ffl_listener *listener;
} io_hints;

typedef struct io_scale {
    ffl_window extent;
    double transform[6]; /* after turning */
    bool flip_x, flip_z;
    double gain, bias; /* metres = stored * gain + bias */
    char found[1024];  /* as in ffl_file_info */
} io_scale;

void ffl_io_state_fact(io_scale *scale, const char *format, ...) IO_PRINTF(2);

/* Sets the flips and the transform, which need no values. */
void ffl_io_orient(const io_grid *grid, io_scale *scale);

/* A projection made for its region stays within this there, and its metres are the ones that maps of it
 * show. */
#define IO_MOST_STRETCH 0.025

/* The metres on the ground of a unit east and a unit north, at a point of a map. */
void ffl_io_measure_unit(const io_crs *crs, double east, double north, double metres[2]);

/* Whether its cells might be degrees, although it does not say so. */
bool ffl_io_fits_degrees(const io_grid *grid, const io_hints *hints, const io_scale *scale);

/* Sets the extent. `relief` is the span of the file's heights. */
ffl_status ffl_io_find_extent(io_grid *grid, const io_hints *hints, double relief, io_scale *scale,
                              ffl_error *error);

/* Whether only its relief can tell if the file's cells are in degrees. */
bool ffl_io_may_be_in_degrees(const io_grid *grid, const io_hints *hints, const io_scale *scale);

/* Whether stored values come to heights on Earth. */
bool ffl_io_is_plausible(io_sample encoding, double lowest, double highest);

/* Whether the scale might change if the file held values beyond these stored ones. */
bool ffl_io_needs_true_range(const io_grid *grid, const io_hints *hints, const io_scale *scale,
                             double lowest, double highest);

/* Sets the extent and the rest. `lowest` and `highest` are stored values. */
ffl_status ffl_io_find_scale(io_grid *grid, const io_hints *hints, double lowest, double highest,
                             io_scale *scale, ffl_error *error);

#endif
