/* The ridges and gullies of a peak. They are not added to heights. They move each sample up or down the
 * flank, so one pattern suits any profile: it notches a mesa's cliff, and dies out where the foot
 * levels off. */
#ifndef FFL_WORLD_FEATURES_FLANK_H
#define FFL_WORLD_FEATURES_FLANK_H

#include "base/simd.h"

enum { FFL_MOST_ARMS = 8, FFL_GULLY_SIZES = 10 };

/* Lengths are in radii of the peak. */
typedef struct ffl_flank_style {
    int arms;        /* ridges that meet at the summit */
    float star;      /* how much sooner the foot is reached between them */
    float wander;    /* how far they stray from straight */
    float cell;      /* the width of the widest gullies; each next size is half that */
    float depth;     /* of the widest */
    float gain;      /* the depth of each size, as a share of the one before */
    float roundness; /* of crests and floors: 0 is sharp, and 1 is smooth */
    float bare;      /* how far from the summit gullies reach their full depth */
} ffl_flank_style;

typedef struct ffl_flank {
    ffl_flank_style style;
    uint32_t seed;
    float turn;        /* of the arms, from 0 to 1 */
    float east, south; /* of the summit, in the patterns */
    /* For each arm, with the first two again at the end: how far it is shortened, and where the valley
     * after it lies and how far that cuts in. */
    float ridge[FFL_MOST_ARMS + 2], middle[FFL_MOST_ARMS + 2], valley[FFL_MOST_ARMS + 2];
} ffl_flank;

typedef struct ffl_flank_kernels {
    /* How far down the flank each position lies: 0 at the summit, and 1 or more from a radius out.
     * Gullies too narrow for the spacing are left out. May run a vector past `count`. */
    void (*descent)(const ffl_flank *flank, const float *x, const float *z, size_t count, float spacing,
                    float *out);
} ffl_flank_kernels;

FFL_DECLARE_KERNELS(ffl_flank_kernels, ffl_flanks);

#endif
