/* The water that goes with features: ordered rivers and lakes, the ways out of them, and new beds for
 * the natural streams that a feature blocks.
 *
 * It is all planned near each feature, on the ground that the graph gives. So it works on any ground,
 * and moving a feature changes nothing far from it. A plan is made when a sample first needs it, on the
 * ground of the step before its own:
 *
 *   FFL_AFTER_EARTH    pads, peaks and the basins of lakes are built
 *   FFL_AFTER_DRAFTS   each river is cut as if it were alone                 river_plan.c
 *   FFL_AFTER_RIVERS   each is cut again, to meet the others at their level  river_plan.c
 *   FFL_AFTER_DRAINS   all water that these have stopped is led away         drains.c, hollows.c
 *
 * Natural water takes the result as it takes any node that reshapes its ground. */
#ifndef FFL_WORLD_WATERWORKS_WATERWORKS_H
#define FFL_WORLD_WATERWORKS_WATERWORKS_H

#include "world/features/feature.h"
#include "world/features/index.h"
#include "world/water/paths.h"

/* The most by which they go under the lowest ground, and over the highest. */
#define FFL_WATERWORKS_DEPTH_M 16
#define FFL_WATERWORKS_HEIGHT_M 1

typedef enum ffl_works_step {
    FFL_AFTER_EARTH,
    FFL_AFTER_DRAFTS,
    FFL_AFTER_RIVERS,
    FFL_AFTER_DRAINS,
    FFL_WORKS_STEPS
} ffl_works_step;

/* One for each feature that shapes the ground before the ways. */
typedef struct ffl_work {
    ffl_area area; /* of all that its drains may change */
    const ffl_feature *feature;
    double margin;                  /* how far they may run outside the feature's area */
    uint64_t keys[FFL_WORKS_STEPS]; /* of all that it has built after each step */
    bool has_drains;
} ffl_work;

enum { FFL_MOST_LOWERED = 16 };

/* Natural lakes whose shores have been cut. Each is known by the level that it had. */
typedef struct ffl_lowered_lakes {
    int count;
    float was[FFL_MOST_LOWERED], now[FFL_MOST_LOWERED];
} ffl_lowered_lakes;

typedef struct ffl_waterworks {
    const ffl_world *world;
    ffl_work *works;
    size_t count; /* 0 if the world has no fresh water or runoff, or nothing to disturb it */
    ffl_area_index index;
    ffl_water_paths paths;     /* of the natural water, through the features too */
    ffl_lowered_lakes lowered; /* only in the copy with which drains are planned */
} ffl_waterworks;

/* Once the earthworks have their keys. `works` starts zeroed, stays where it is, and is always freed.
 */
ffl_status ffl_waterworks_gather(ffl_waterworks *works, const ffl_world *world, ffl_error *error);
void ffl_waterworks_free(ffl_context *context, ffl_waterworks *works);

/* A hash of all that they do in an area; 0 if none reach it. */
uint64_t ffl_waterworks_key(const ffl_waterworks *works, ffl_area area);

/* Builds them on heights that have the earthworks. Points are best given close together. */
ffl_status ffl_waterworks_shape(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                                float *heights);

/* Puts their own water over the natural. `flow` and `streams` may be NULL. Ditches are wet only
 * `with_runoff`. */
ffl_status ffl_waterworks_fill(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                               bool with_runoff, float *water, float *flow, float *streams);

/* Visits the parts of a natural stream's line that have not been led elsewhere. */
ffl_status ffl_waterworks_trim_line(ffl_job *job, const ffl_waterworks *works, ffl_river_point *points,
                                    size_t count, ffl_line_visitor *visit, void *user);

ffl_status ffl_waterworks_lines(ffl_job *job, const ffl_waterworks *works, const ffl_window *window,
                                ffl_line_visitor *visit, void *user);

#endif
