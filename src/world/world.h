/* The inside of a world, for the layers of the library above it. */
#ifndef FFL_WORLD_WORLD_H
#define FFL_WORLD_WORLD_H

#include "world/features/list.h"
#include "world/water/paths.h"

struct ffl_world {
    atomic_int sharers; /* holders besides the first */
    ffl_context *context;
    /* If it has edits, the world under them, which owns all that follows but `height`. Else NULL. */
    const ffl_world *base;
    ffl_world_info info;
    const ffl_op *root;
    const ffl_op *natural; /* the recipe's "height" */
    ffl_features features; /* what is built on it */
    const ffl_op *height;  /* the finished ground: `natural`, if there are no features */
    ffl_water_paths water; /* none if the world has no fresh water */
    ffl_op **ops;          /* all of them, to free */
    size_t op_count, op_capacity;
};

/* Keeps a world alive after its owner has destroyed it. Release accepts NULL. */
void ffl_world_retain(const ffl_world *world);
void ffl_world_release(const ffl_world *world);

/* ffl_world_sample on an existing job, for a window and targets that are known to be valid. */
ffl_status ffl_world_fill(ffl_job *job, const ffl_world *world, const ffl_window *window,
                          const ffl_target *targets, size_t target_count);

#endif
