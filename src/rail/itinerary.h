/* What a user asks of a line from place to place, whether in a call or in a recipe. */
#ifndef FFL_RAIL_ITINERARY_H
#define FFL_RAIL_ITINERARY_H

#include "rail/plan/brief.h"

typedef struct ffl_itinerary {
    ffl_country country;
    ffl_standard standard;
    const double *points; /* pairs of x and z; the first is the line's origin */
    size_t count;
} ffl_itinerary;

/* Gives each limit that is 0 the default of its way. */
void ffl_complete_standard(ffl_standard *standard);

/* Fails with `status` if a point is off the map, or the points are too near or too far apart. */
ffl_status ffl_check_itinerary(const ffl_itinerary *itinerary, ffl_status status, ffl_error *error);

/* The line stays within this, whatever the ground. */
ffl_area ffl_itinerary_reach(const ffl_itinerary *itinerary);

/* Sounds the ground at the points, which settles where each hop may go. `stops` has room for them all,
 * but points that crowd the one before are left out. */
ffl_status ffl_choose_stops(ffl_job *job, const ffl_itinerary *itinerary, ffl_stop *stops,
                            size_t *count);

/* For ffl_lay_through. */
ffl_brief ffl_brief_of(const ffl_itinerary *itinerary);

#endif
