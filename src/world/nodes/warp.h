/* What water asks of a `warp`, to follow its ground. */
#ifndef FFL_WORLD_NODES_WARP_H
#define FFL_WORLD_NODES_WARP_H

#include "world/node.h"

/* Every move is within `reach` of this shift on each axis. Its own bends are `grain` long, or longer.
 */
typedef struct ffl_warp_extent {
    double east, south, reach, grain;
} ffl_warp_extent;

ffl_warp_extent ffl_warp_extent_of(const ffl_op *warp);

/* Where each sample reads the source. Writes to the next multiple of 16. */
ffl_status ffl_warp_move(ffl_job *job, const ffl_op *op, const ffl_domain *domain, double *x,
                         double *z);

#endif
