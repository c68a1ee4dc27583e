/* The files of a join, sorted into layers and resampled onto its lattice. The tiles of one grid make
 * one layer, so that a filter reaches across their edges. */
#ifndef FFL_IO_JOIN_LAYERS_H
#define FFL_IO_JOIN_LAYERS_H

#include "io/join/lattice.h"

typedef struct io_piece {
    io_source *source;
    int64_t column, row; /* of its first sample, in the layer */
    ffl_window part;     /* of its own samples: those that the lattice needs */
} io_piece;

typedef struct io_layer {
    const char *crs; /* the lattice's own text, if it means the same */
    double transform[6];
    double period, middle; /* for ffl_io_wrap */
    int32_t factor; /* so many cells each way are averaged, as the lattice is that much coarser */
    io_piece *pieces;
    size_t count;
} io_layer;

typedef struct io_layers {
    io_sources *sources;
    const io_lattice *lattice;
    io_layer *all; /* the finest first */
    size_t count;
} io_layers;

/* Of the files that meet the lattice. Free them whether or not this succeeds. */
ffl_status ffl_io_layers_make(io_layers *layers, io_sources *sources, const io_lattice *lattice,
                              ffl_error *error);
void ffl_io_layers_free(io_layers *layers);

/* Windows here are of the lattice, and may reach past its extent. All of these are for any thread. */

/* False only if the layer has nothing there. */
bool ffl_io_layer_meets(const io_layers *layers, const io_layer *layer, const ffl_window *window);

/* Writes packed rows, with NaN where the layer has no data. */
ffl_status ffl_io_layer_sample(const io_layers *layers, const io_layer *layer, const ffl_window *window,
                               float *heights, ffl_error *error);

/* The same for all layers together. Each sample comes from the finest that has it, and coarser ground
 * is bent to meet the edge of finer. */
ffl_status ffl_io_layers_blend(const io_layers *layers, const ffl_window *window, float *heights,
                               ffl_error *error);

static inline int64_t ffl_io_round_down(int64_t value, int64_t step)
{
    return value - (value % step + step) % step;
}

#endif
