/* A pad stays level under and beside any line. The planner lays a line flush with a pad that it
 * crosses, and the line's slopes stop at the pad's edge. */
#ifndef FFL_RAIL_PADS_H
#define FFL_RAIL_PADS_H

#include "rail/country.h"
#include "rail/pieces.h"

#define FFL_FLUSH_M 0.15f /* less than any line stands over its bed */

/* Of these heights, those that are on a pad, and infinity for the rest, in scratch memory. `levels` is
 * NULL if none is. Given a line's two `ends`, it finds the pads that the line should keep off instead:
 * those that hold neither end, with room round them for its bed. */
ffl_status ffl_find_pads(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                         const ffl_xz *ends, const float *heights, float **levels);

/* Puts back the levels from before a line shaped the ground. */
void ffl_spare_pads(const ffl_domain *domain, const float *levels, float *heights);

#endif
