/* The paths by which water comes through the graph, from each node that makes it to the ground.
 *
 * A node with ready inputs does to water what it does to ground: its program is run again with the
 * water's surface in place of the bed. A node that samples its source itself says in its type how water
 * passes, and that source's program is one more step of the path. */
#ifndef FFL_WORLD_WATER_PATHS_H
#define FFL_WORLD_WATER_PATHS_H

#include "erosion/water/water.h"
#include "world/node.h"

struct ffl_copy;

typedef struct ffl_water_path {
    const ffl_op *root;                 /* the program that this step is in */
    const ffl_op *through;              /* the node of it that water comes out of */
    const struct ffl_water_path *outer; /* the step whose node reads `root`; NULL for the ground's */
    int depth;                          /* how many outer steps there are */
    bool reshapes;                      /* this step or an outer one changes heights */
    const ffl_features *features;       /* that are built on the ground, if they are part of the path */
    uint64_t key;
} ffl_water_path;

typedef struct ffl_water_paths {
    ffl_water_path *steps; /* in the order of evaluation, each before those that lead to it */
    size_t count;
    bool is_wet; /* the world has fresh water: by these paths, or from its features */
} ffl_water_paths;

/* The land that a path starts at, or NULL if this step is not its first. */
static inline const ffl_land *ffl_path_source(const ffl_water_path *step)
{
    return (const ffl_land *)(step->through->type->water == FFL_WATER_MADE ? step->through->state
                                                                           : NULL);
}

/* Free `paths->steps` either way. */
ffl_status ffl_find_water_paths(const ffl_op *ground, ffl_water_paths *paths, ffl_error *error);

/* Makes the paths go on through the features that come before the ways. `key` is a hash of those. */
void ffl_paths_through_features(ffl_water_paths *paths, const ffl_features *features, uint64_t key);

/* Where each step is sampled, by its depth, for these samples of the ground. In scratch memory. */
ffl_status ffl_path_inward(ffl_job *job, const ffl_water_path *path, const ffl_domain *ground,
                           ffl_domain **places);

/* The same, for each copy that the ground has of these points of the path's source. */
ffl_status ffl_path_outward(ffl_job *job, const ffl_water_path *path, const ffl_domain *source,
                            ffl_domain **places, struct ffl_copy **copies);

/* Replaces heights of the path's source by the ground that they become. */
ffl_status ffl_path_carry(ffl_job *job, const ffl_water_path *path, const ffl_domain *places,
                          float *heights);

/* The last two together. */
ffl_lift ffl_path_lift(const ffl_water_path *path);

#endif
