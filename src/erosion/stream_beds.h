/* Pools, riffles, bars and cut banks. */
#ifndef FFL_EROSION_STREAM_BEDS_H
#define FFL_EROSION_STREAM_BEDS_H

#include "erosion/channels.h"
#include "erosion/courses.h"

/* Streams shape their beds where there is loose ground for them to move. */
static inline bool ffl_has_worked_beds(const ffl_land *land)
{
    return ffl_has_sediment(land) || ffl_is_driven(&land->settings.drives.soil);
}

/* Reshapes the channel's bowl at p, which is `s` along a piece. It reaches no further than before, and
 * is still no higher than the bowls upstream. */
void ffl_work_bed(const ffl_piece *piece, double s, ffl_course_point p, float cell, ffl_bowl *bowl);

#endif
