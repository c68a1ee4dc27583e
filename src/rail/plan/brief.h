/* What a line must do, and what it costs to build. The steps that plan it, in order:
 *
 *   search.c      finds the cheapest way over a lattice of places, headings and heights
 *   guide.c       does that coarse to fine for a long line, or draws the plain curve between the ends
 *   relax.c       eases that into a spline within the radius, and fits it closer to the ground
 *   stake.c       pegs the spline out, and sounds the ground under each peg
 *   profile.c     finds the cheapest heights for the pegs, and rounds them into vertical curves
 *   structures.c  says what carries each peg
 *
 * All work in metres from the brief's origin, so a line far out is as good as one near by. */
#ifndef FFL_RAIL_PLAN_BRIEF_H
#define FFL_RAIL_PLAN_BRIEF_H

#include "rail/country.h"
#include "rail/line.h"

#define FFL_RAIL_GRADE 0.035
#define FFL_RAIL_RADIUS_M 300

typedef struct ffl_standard {
    ffl_way way;
    double max_grade, min_radius;
} ffl_standard;

/* From the running surface down to the levelled ground. */
static inline double ffl_bed_depth(const ffl_standard *standard)
{
    return standard->way == FFL_WAY_RAIL ? 0.7 : 0.3;
}

/* The length of a vertical curve. Its crest is then at most 1.4 m under the grades that it joins. */
static inline double ffl_vertical_curve(const ffl_standard *standard)
{
    return ffl_clampd(5.6 / standard->max_grade, 16, ffl_clampd(standard->min_radius, 56, 160));
}

/* A place on the way. */
typedef struct ffl_waypoint {
    ffl_xz at;
    double y;
} ffl_waypoint;

typedef struct ffl_end {
    ffl_xz at;
    double y;
    /* If `straight` is not 0, the line is straight and level for that many metres, on this heading,
     * and stays on its own side of the gate: the line through `at` whose normal is `forward`. */
    double straight;
    ffl_xz heading, forward;
    double platform;
} ffl_end;

enum { FFL_MOST_SNAGS = 16 };

typedef struct ffl_brief {
    const ffl_country *country;
    ffl_standard standard;
    ffl_xz origin;
    ffl_end from, to;
    ffl_area fence;
    int effort; /* the most states that one search may hold: a power of two */
    /* Places where an earlier try could get neither over nor under water, or its own track. */
    ffl_xz snags[FFL_MOST_SNAGS];
    int snag_count;
} ffl_brief;

/* The whole job. The line is for the cache: see ffl_line_hand_out. It always succeeds if the plain
 * curve between the ends is within the limits. */
ffl_status ffl_lay_line(ffl_job *job, ffl_brief *brief, ffl_line **line);

/* How far a place is outside where the line may go; negative inside. */
static inline double ffl_trespass(const ffl_brief *b, ffl_xz at)
{
    double beyond = bounds_beyond(b->fence, at);
    if (b->from.straight > 0)
        beyond =
            ffl_maxd(beyond, 0.5 * b->from.straight - xz_dot(xz_sub(at, b->from.at), b->from.forward));
    if (b->to.straight > 0)
        beyond = ffl_maxd(beyond, 0.5 * b->to.straight - xz_dot(xz_sub(b->to.at, at), b->to.forward));
    return beyond;
}

/* ---- Costs, as multiples of a metre of line on level ground */

#define FFL_TUNNEL_COST 6.5f
#define FFL_VIADUCT_COST 4.5f
#define FFL_OVER_WATER_COST 6.0f
#define FFL_CLEARANCE_M 3.6f /* from water up to the line, before vertical curves take their share */
#define FFL_OVER_SEA_M 14.0f /* the height that a viaduct would have by choice */
#define FFL_COVER_M 13.5f    /* from water down to a line that tunnels under it, likewise */

/* `above` is the line's height over the ground, and `slope_squared` the ground's. */
static inline float ffl_dry_cost(float above, float slope_squared)
{
    float earthworks = 1 + above * above * (1 / 55.0f) + 2.5f * slope_squared;
    float piers = above * (1 / 30.0f + above * (1 / 4000.0f));
    return ffl_minf(earthworks, above > 0 ? FFL_VIADUCT_COST + piers : FFL_TUNNEL_COST);
}

/* `above` is the line's height over the water. */
static inline float ffl_wet_cost(float above)
{
    float drowned = ffl_minf(FFL_CLEARANCE_M - above, above + FFL_COVER_M);
    if (drowned > 0)
        return FFL_TUNNEL_COST + 4 * drowned;
    return above < 0 ? FFL_TUNNEL_COST : FFL_OVER_WATER_COST + above * above * (1 / 2500.0f);
}

/* The lowest that the line may run, so that it never dives under the sea. */
static inline double ffl_lowest(const ffl_brief *b)
{
    return ffl_mind(b->country->sea_level + FFL_CLEARANCE_M + 2, ffl_mind(b->from.y, b->to.y));
}

#endif
