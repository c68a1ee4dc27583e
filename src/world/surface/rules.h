/* The recipe's surface sections, compiled. */
#ifndef FFL_WORLD_SURFACE_RULES_H
#define FFL_WORLD_SURFACE_RULES_H

#include "farfell/surface.h"
#include "noise/noise.h"
#include "world/types.h"
#include "world/world.h"

/* Level n is the strata seen by a sample that spans about 2^n rows, so that far cliffs do not shimmer.
 */
enum { FFL_STRATA_LEVELS = 9 };

typedef struct ffl_strata_rules {
    double period;
    ffl_noise shift;
    bool shifts_along_z;
    float stain;
    uint8_t rows[FFL_STRATA_ROWS][4];
    float blurred[FFL_STRATA_LEVELS][FFL_STRATA_ROWS]; /* red + 256 green + 65536 blue */
} ffl_strata_rules;

typedef struct ffl_cover_rules {
    float colours[FFL_MATERIAL_COUNT][3];
    float rock_slope; /* rise over run */
    float beach_height, tree_line, snow_line, forest, drifts;
    ffl_noise patches, mottle;
} ffl_cover_rules;

typedef struct ffl_scatter_rules {
    uint64_t seed;
    double cell;
    float trees, bushes, rocks, tree_height;
} ffl_scatter_rules;

static inline const ffl_op *ffl_section_of(const ffl_world *world, int root_param)
{
    return world->root->args[root_param].op;
}

/* The strata's shift for each sample, written as a node's `evaluate` does. */
ffl_status ffl_strata_shift(ffl_job *job, const ffl_strata_rules *strata, const ffl_domain *domain,
                            float *out);

/* The sine of an angle from -360 to 720 degrees, to within 0.002 (Bhaskara I). */
static inline double ffl_rough_sine(double degrees)
{
    degrees += degrees < 0 ? 360 : degrees > 360 ? -360 : 0;
    double half = degrees > 180 ? degrees - 180 : degrees, arch = half * (180 - half);
    return (degrees > 180 ? -4 : 4) * arch / (40500 - arch);
}

#endif
