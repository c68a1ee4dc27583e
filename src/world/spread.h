/* Keeps down the cost of samples that are spread far over eroded ground. */
#ifndef FFL_WORLD_SPREAD_H
#define FFL_WORLD_SPREAD_H

#include "world/node.h"

/* As ffl_order_points, but also NULL if nothing behind `op` is eroded. */
ffl_status ffl_order_for(ffl_job *job, const ffl_op *op, const double *x, const double *z, int count,
                         double spacing, int **order);

/* For a warp that has moved the samples of `domain` to `x` and `z`, apart by up to `range` metres.
 * Fails if `source` would have to erode far more land for them than before, and more than anyone would
 * wait for. */
ffl_status ffl_check_spread(ffl_job *job, const ffl_op *source, const ffl_domain *domain,
                            const double *x, const double *z, double range);

#endif
