/* The lie of the land: what it costs to reach a goal from each place, for a line that keeps to the
 * ground. Ground that is too steep is charged as the longer line that would wind up or down it, so the
 * cost of a hillside is known before any hairpin is drawn. */
#ifndef FFL_RAIL_PLAN_LIE_H
#define FFL_RAIL_PLAN_LIE_H

#include "rail/plan/steps.h"

/* In scratch memory. Only pages of cells near the best way are kept. */
typedef struct ffl_lie {
    ffl_xz corner;
    double cell;
    int across, down; /* pages */
    int32_t *pages;   /* one more than the number of each, or 0 */
    struct ffl_lie_cell *cells;
} ffl_lie;

/* Its cells are a step of the quest wide. */
ffl_status ffl_survey_lie(ffl_job *job, const ffl_brief *brief, const ffl_quest *quest, ffl_lie *lie);

/* The cost from a place at each of `count` heights. Returns false, if it is too far from the best way.
 */
bool ffl_lie_at(const ffl_lie *lie, ffl_xz at, const double *heights, int count, float *costs);

/* The height of a line that rests on this ground, or clears this water. */
static inline double ffl_resting_height(const ffl_brief *brief, const ffl_terrain *t)
{
    return ffl_maxd(t->top + t->wet * (FFL_CLEARANCE_M + 2), ffl_lowest(brief));
}

#endif
