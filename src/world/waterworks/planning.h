/* What the planners of waterworks share. */
#ifndef FFL_WORLD_WATERWORKS_PLANNING_H
#define FFL_WORLD_WATERWORKS_PLANNING_H

#include "world/features/lake.h"
#include "world/features/river.h"
#include "world/waterworks/course.h"
#include "world/world.h"

#define FFL_DRY (-INFINITY)

/* Each adds a work's courses to `plan`. A river is planned on the ground `after` that step. */
ffl_status ffl_plan_river(ffl_job *job, const ffl_waterworks *works, const ffl_work *work,
                          ffl_works_step after, ffl_runs *plan);
ffl_status ffl_plan_drains(ffl_job *job, const ffl_waterworks *works, const ffl_work *work,
                           ffl_runs *plan);

/* The most that a work's drains widen their valleys to each side. */
static inline double ffl_drain_valley(const ffl_work *work)
{
    return ffl_mind(0.5 * work->margin, 300);
}

/* ---- waterworks.c */

/* Either may be NULL. */
typedef struct ffl_whose {
    const ffl_feature *only, *except;
} ffl_whose;

/* The runs that reach an area after a step, in scratch memory. */
ffl_status ffl_runs_near(ffl_job *job, const ffl_waterworks *works, ffl_works_step step, ffl_area area,
                         ffl_whose whose, ffl_runs *near);

/* Builds the earthworks on these heights, and the waterworks up to a step. `beside` is as from
 * ffl_find_channels. */
ffl_status ffl_reshape(ffl_job *job, const ffl_waterworks *works, ffl_works_step step,
                       const ffl_feature *except, const ffl_domain *domain, float *heights,
                       ffl_beside **beside);

/* Builds the rivers, and a plan that is being made, on heights that have the earthworks. */
ffl_status ffl_build_plan(ffl_job *job, const ffl_waterworks *works, const ffl_runs *made,
                          const ffl_domain *domain, float *heights);

/* ---- sounding.c. Arrays are in scratch memory. */

/* Room for points, which the caller then sets. */
ffl_status ffl_new_probes(ffl_job *job, size_t count, double spacing, double **x, double **z,
                          ffl_domain *probes);

typedef struct ffl_sounding {
    float *natural, *natural_surface; /* the next two, as if there were no features */
    float *ground;                    /* after the step */
    float *surface;                   /* of the water that stands on it, or FFL_DRY; but for courses */
    const ffl_feature **lake;         /* the ordered lake that this is, or NULL */
    ffl_beside *beside;               /* as from ffl_find_channels */
} ffl_sounding;

ffl_status ffl_sound(ffl_job *job, const ffl_waterworks *works, ffl_works_step step,
                     const ffl_feature *except, const ffl_domain *domain, ffl_sounding *found);

/* Raises `surface` to that of each ordered lake, where `ground` lies under it. `lake` may be NULL. */
ffl_status ffl_find_lakes(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                          const float *ground, float *surface, const ffl_feature **lake);

/* Metres from each sample to the nearest held feature, negative on it, and at most `limit`. */
ffl_status ffl_find_held(ffl_job *job, const ffl_waterworks *works, const ffl_domain *domain,
                         double limit, float **past);

/* ---- overview.c */

#define FFL_HOLLOW_CELL_M 4.0 /* of an overview, unless its area is very small or large */

typedef struct ffl_overview {
    ffl_domain domain;
    ffl_area own; /* the part that it was made for */
    ffl_sounding found;
} ffl_overview;

/* Sounds `own`, and a little of the work's margin, once the rivers are cut. */
ffl_status ffl_look_over(ffl_job *job, const ffl_waterworks *works, const ffl_work *work, ffl_area own,
                         ffl_overview *view);

ffl_status ffl_find_lowered_lakes(ffl_job *job, const ffl_waterworks *works, const ffl_overview *view,
                                  ffl_lowered_lakes *lakes);

static inline bool ffl_is_same_level(float a, float b)
{
    return a > b - 0.003f && a < b + 0.003f;
}

/* The number of the one that had this level, or -1. */
static inline int ffl_lowered_lake_at(const ffl_lowered_lakes *lakes, float level)
{
    int n = lakes->count - 1;
    while (n >= 0 && !ffl_is_same_level(lakes->was[n], level))
        n--;
    return n;
}

/* ---- hollows.c */

/* Adds to a plan that has the work's streams. Spoils the view. */
ffl_status ffl_drain_hollows(ffl_job *job, const ffl_waterworks *works, const ffl_work *work,
                             const ffl_overview *view, ffl_runs *plan);

/* ---- grade.c */

typedef struct ffl_grade {
    ffl_works_step after;
    const ffl_feature *except; /* the ordered river that it is, or NULL */
    float start, end;          /* levels of the water that it leaves and joins; infinite for none */
    float most_valley;

    /* What was found: how far the ground is over the water at each station, in scratch memory; and the
     * first ordered lake that the course comes to from below, or NULL. */
    float *cuts;
    const ffl_feature *lake_above;
} ffl_grade;

/* Gives a course of two stations or more, with their places and widths, the rest: the highest levels
 * that keep under the ground and never rise, and a valley to suit. */
ffl_status ffl_grade_course(ffl_job *job, const ffl_waterworks *works, ffl_grade *grade,
                            ffl_station *stations, size_t count);

/* Sets each station's `valley` and `wall` from the depth of its cut. */
void ffl_fit_valley(ffl_station *stations, const float *cuts, size_t count, float most);

/* Smooth noise from -1 to 1, with a bend to each unit of `along`. */
float ffl_sway(uint64_t seed, double along);

#endif
