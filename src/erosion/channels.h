/* Cutting valleys and river channels into a box of any level from the solve level down.
 *
 * A river is a string of round bowls, each no higher than the last and less than a cell from it. Off a
 * bowl's flat middle, the neighbour nearer its centre is lower. On it, the next bowl is within a
 * neighbour's reach. And the lower of two surfaces with no hollows has none. So cutting keeps the
 * land draining, whatever the ground was like. */
#ifndef FFL_EROSION_CHANNELS_H
#define FFL_EROSION_CHANNELS_H

#include "base/simd.h"
#include "erosion/lattice.h"

/* Planes need a vector of room past their end. */
ffl_status ffl_cut_valleys(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height);

/* Lowers `surface`, and raises `depth` and `flow` where there is a river. */
ffl_status ffl_cut_channels(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *surface,
                            float *depth, float *flow);

/* Level out to `flat`, rising at `apron` out to `plain`, and then ever steeper, from slope `toe` to a
 * wall at plain + bank, so that the cut ends with no seam. Distances are metres. */
typedef struct ffl_bowl {
    float level, flat, plain, bank, apron, toe;
    float ragged; /* how far noise may push the edge of the flat out */
    float bays;   /* and how far the foot of the bank */
    float wet;    /* the radius of the water, or 0 */
    float depth, area;
} ffl_bowl;

/* One row of samples under a bowl. `first` is the first one's column less the centre's whole part. */
typedef struct ffl_bowl_row {
    int first, count;
    float fraction, cell, south;
    const float *noise;
    float *surface, *depth, *flow;
} ffl_bowl_row;

typedef struct ffl_channel_kernels {
    void (*cut)(const ffl_bowl *bowl, const ffl_bowl_row *row);
    /* Turns surface and depth into the bed and a depth that adds back up to the surface exactly. */
    void (*dig)(float *surface, float *depth, float low, float high, size_t count);
} ffl_channel_kernels;

FFL_DECLARE_KERNELS(ffl_channel_kernels, ffl_channel);

#endif
