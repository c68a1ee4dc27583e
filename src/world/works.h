/* Works are what a higher layer builds on the natural ground: the railway. Its section's `evaluate`
 * gives the finished heights, and these give the rest. */
#ifndef FFL_WORLD_WORKS_H
#define FFL_WORLD_WORKS_H

#include "world/node.h"

#define FFL_MARKS_REACH_M 4.0

/* Metres from each sample to the edge of bare stone, and of the land that is kept clear; negative
 * within them. Each stops growing two diagonals and FFL_MARKS_REACH_M out. Both are NULL if all is that
 * far. */
typedef struct ffl_marks {
    const float *past_ballast, *past_clearing;
} ffl_marks;

typedef struct ffl_works {
    /* Called once the rest of the world is compiled, even if the works are not to be `built`. Sets the
     * op's key, bounds and extent. */
    ffl_status (*bind)(ffl_op *op, const ffl_world *world, bool built, ffl_error *error);
    /* Packed, in scratch memory. */
    ffl_status (*mark)(ffl_job *job, const ffl_op *op, const ffl_window *window, ffl_marks *marks);
    /* Over the relief layer. */
    ffl_status (*draw)(ffl_job *job, const ffl_op *op, const ffl_window *window, void *pixels,
                       size_t row_stride);
    /* A place for the default window to show. */
    ffl_status (*find_sight)(ffl_job *job, const ffl_op *op, double *x, double *z);
} ffl_works;

#endif
