/* Where a landmass has volcanoes, and what each one builds. */
#ifndef FFL_EROSION_VOLCANOES_VENTS_H
#define FFL_EROSION_VOLCANOES_VENTS_H

#include "erosion/terrain.h"

typedef enum ffl_volcano_form {
    FFL_VOLCANO_CONE,
    FFL_VOLCANO_SHIELD,
    FFL_VOLCANO_CALDERA,
    FFL_VOLCANO_RUIN /* what is left of a cone of an earlier age */
} ffl_volcano_form;

/* Lengths are in metres, and places count from the terrain's first sample. */
typedef struct ffl_volcano {
    ffl_volcano_form form;
    float x, z;
    float base, height; /* a caldera's height is that of the cone that fell in */
    float radius;
    float age;    /* from 0, smooth, to 1, deeply gullied */
    float ridge;  /* the length of its summit to each side, square to the breach */
    float crater; /* its radius, or a caldera's; or 0 */
    float somma;  /* that of the scar of an earlier summit, in which the present one has grown; or 0 */
    float breach; /* the bearing of the lowest part of its rim */
    bool is_lesser; /* it stands on the flank of another */
    uint64_t dice;
} ffl_volcano;

/* Its lava runs out to this many times a volcano's radius. */
#define FFL_LAVA_REACH 1.7f

/* `inland` is each sample's distance from the outlets. The list is in scratch memory. */
ffl_status ffl_find_volcanoes(ffl_job *job, const ffl_terrain *t, const float *inland,
                              ffl_volcano **volcanoes, int *count);

/* Its radius. */
float ffl_largest_volcano(const ffl_land *land);

/* For levels too coarse to be solved: raises the land of `height` where a volcano is likely to stand.
 */
ffl_status ffl_sketch_volcanoes(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                float *height);

/* The share of the height that is left at a share `out` of the radius, and how fast that falls. */
float ffl_volcano_profile(ffl_volcano_form form, float out, float *fall);

#endif
