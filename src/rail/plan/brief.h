/* What a line must do. The steps that plan it, in order:
 *
 *   search.c      finds the cheapest way over a lattice of places, headings and heights
 *   contour.c     does that for a line that keeps to the ground, by the lie of the land in lie.c
 *   guide.c       runs a search, coarse to fine for a long line, or draws a plain curve
 *   relax.c       eases that into a spline within the radius, and fits it closer to the ground
 *   stake.c       pegs the spline out, and sounds the ground under each peg
 *   profile.c     finds the cheapest heights for the pegs, and rounds them into vertical curves
 *   meet.c        bends the heights to join, or to clear, the lines that it touches
 *   structures.c  says what carries each peg, and finds its flaws
 *
 * lay.c runs them for a line between two places, and through.c and corners.c join such lines at
 * waypoints.
 *
 * All work in metres from the brief's origin, so a line far out is as good as one near by. */
#ifndef FFL_RAIL_PLAN_BRIEF_H
#define FFL_RAIL_PLAN_BRIEF_H

#include "rail/country.h"
#include "rail/line.h"
#include "rail/plan/tariff.h"

#define FFL_RAIL_GRADE 0.035
#define FFL_RAIL_RADIUS_M 300

typedef struct ffl_standard {
    ffl_way way;
    double max_grade, min_radius;
    double max_deck; /* over the ground or water; infinite for the main line */
    double width;    /* of a road's carriageway; 0 for rail */
    bool is_gravel;
} ffl_standard;

static inline ffl_track_info ffl_track_of(const ffl_standard *standard)
{
    ffl_track_info track = *ffl_track_get_info(standard->way);
    if (standard->way == FFL_WAY_ROAD) {
        double wider = 0.5 * (standard->width - track.gauge);
        track.gauge = standard->width;
        track.bore_radius += wider;
        track.bore_wall -= 0.4 * wider;
    }
    return track;
}

/* From the running surface down to the levelled ground. */
static inline double ffl_bed_depth(const ffl_standard *standard)
{
    return standard->way == FFL_WAY_RAIL ? 0.7 : 0.3;
}

/* The height of a tunnel's bore and lining. */
static inline double ffl_least_cover(const ffl_standard *standard)
{
    return standard->way == FFL_WAY_RAIL ? 6.9 : 7.5 + 0.3 * (standard->width - 7);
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

/* One of the places that the user gave, and the hop from it to the next. */
typedef struct ffl_stop {
    ffl_waypoint point;
    size_t number; /* among those places, from 1 */
    ffl_area fence;
    double along; /* metres along the guide, once there is one */
} ffl_stop;

enum { FFL_MOST_SNAGS = 16 };

typedef struct ffl_brief {
    ffl_country country;
    ffl_standard standard;
    ffl_tariff tariff;
    ffl_xz origin;
    ffl_end from, to;
    ffl_area fence;
    double
        lead; /* metres past each end's straight that a search goes straight on, to ease into a curve */
    int effort; /* the most states that one search may hold: a power of two */
    /* Places where an earlier try could get neither over nor under water, or its own track. */
    ffl_xz snags[FFL_MOST_SNAGS];
    int snag_count;
    int pad_misses; /* earlier tries that were not flush with a pad */
    /* Tunnels may be shallow, and the profile looks further above and below the spline. */
    bool is_tight;
    /* For a line with waypoints: those and its ends. */
    const ffl_stop *stops;
    size_t stop_count;
    bool meets_itself; /* it may, at a junction */
    /* Lines that it must join or pass, wherever it touches them. */
    const ffl_line *const *others;
    size_t other_count;
    /* Places a few metres apart along track that it should keep off. */
    const ffl_waypoint *taken;
    size_t taken_count;
    /* Places in the world, some hundreds of metres apart, that it should keep near. */
    const ffl_xz *course;
    size_t course_count;
} ffl_brief;

/* Otherwise it is a leg of the main line. */
static inline bool ffl_is_route(const ffl_brief *b)
{
    return b->from.straight == 0;
}

/* The share of its grade that a line's course may count on. Staying level across pads takes length. */
static inline double ffl_grade_share(const ffl_brief *b)
{
    const double climbing = fabs(b->to.y - b->from.y) / b->standard.max_grade,
                 level = b->pad_misses * ffl_vertical_curve(&b->standard);
    return ffl_maxd(1 - level / (climbing + level + 1), 0.6);
}

/* The whole job, for a leg of the main line and for a route. The line is for the cache: see
 * ffl_line_hand_out. It is NULL if each leg that was tried is drowned or runs into itself. */
ffl_status ffl_lay_leg(ffl_job *job, const ffl_brief *brief, ffl_line **line);
/* This one fails instead, and names the limit that cannot be met. */
ffl_status ffl_lay_route(ffl_job *job, const ffl_brief *brief, ffl_line **line);

/* A route through two stops or more. The brief needs no ends, fence or effort. */
ffl_status ffl_lay_through(ffl_job *job, const ffl_brief *brief, const ffl_stop *stops, size_t count,
                           ffl_line **line);

/* The same line, with heights that meet the brief's `others`; or NULL, if no heights would do at
 * `trouble`. The brief has the line's origin. */
ffl_status ffl_lay_again(ffl_job *job, const ffl_brief *brief, const ffl_line *draft, ffl_line **line,
                         ffl_xz *trouble);

/* Whether two lines come so near that they must join or pass. */
bool ffl_lines_touch(const ffl_line *a, const ffl_line *b);

/* If a place in the world is on the open track of this line, gives its height there. */
bool ffl_line_passes(const ffl_line *line, ffl_xz place, double *y);

/* The shortest step in which a line can turn by one of the search's headings, with room to spare. */
double ffl_finest_step(const ffl_standard *standard);

/* Over a few steps, a search has nothing to offer but a detour to gain height. */
static inline bool ffl_is_short_hop(const ffl_standard *standard, ffl_xz from, ffl_xz to)
{
    return xz_distance(from, to) < 3 * ffl_finest_step(standard);
}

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

/* The lowest that the line may run, so that it never dives under the sea. */
static inline double ffl_lowest(const ffl_brief *b)
{
    return ffl_mind(b->country.sea_level + FFL_CLEARANCE_M + 2, ffl_mind(b->from.y, b->to.y));
}

#endif
