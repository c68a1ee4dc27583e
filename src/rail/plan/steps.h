/* The steps that plan a line. brief.h gives their order. */
#ifndef FFL_RAIL_PLAN_STEPS_H
#define FFL_RAIL_PLAN_STEPS_H

#include "rail/plan/atlas.h"

/* Its points come from ffl_grow. */
typedef struct ffl_path {
    ffl_waypoint *points;
    size_t count, capacity;
} ffl_path;

ffl_status ffl_path_add(ffl_job *job, ffl_path *path, ffl_waypoint point);
/* Turns round the points from `first` on. */
void ffl_path_reverse(ffl_path *path, size_t first);

/* ---- The search */

typedef struct ffl_quest {
    ffl_waypoint from, to;
    ffl_xz from_heading, to_heading; /* (0, 0) for any */
    ffl_area bounds;
    double step;  /* metres between the path's points */
    double grade; /* the most to use */
    int effort;   /* the most states to hold: a power of two */
} ffl_quest;

/* What a search adds to the cost of a metre at the steepest grade. */
#define FFL_GRADE_COST 0.25f

/* The steps across and down from a cell of a lattice. */
enum { FFL_NEIGHBOURS = 16 };
extern const int8_t FFL_NEIGHBOUR_OFFSETS[FFL_NEIGHBOURS][2];

/* A guess at the cost from any place in the quest's bounds to its goal, in scratch memory. */
typedef struct ffl_outlook {
    ffl_xz corner;
    double rate; /* cells a metre */
    int across, down;
    float *costs, *lengths;
} ffl_outlook;

ffl_status ffl_look_out(ffl_atlas *atlas, const ffl_quest *quest, ffl_outlook *outlook);
/* Sets the cost, and the length of the way that has it. */
void ffl_outlook_at(const ffl_outlook *outlook, ffl_xz at, float *cost, float *length);

/* Adds the points after `from`, the last of them within a step of `to`; or none, if it finds no way. */
ffl_status ffl_search(ffl_job *job, const ffl_brief *brief, const ffl_quest *quest, ffl_path *path);

/* Fills an empty path, from `from` to within a step of `to`, unless it finds no way. A wider `beam` is
 * slower and surer. */
ffl_status ffl_search_contours(ffl_job *job, const ffl_brief *brief, const ffl_quest *quest, int beam,
                               ffl_path *path);

/* ---- Guides: rough paths from one end exactly to the other */

/* Along the contours, with that `beam`, or freely if it is 0. Leaves the path empty if it finds no way.
 */
ffl_status ffl_guide_by_search(ffl_job *job, const ffl_brief *brief, double grade, int beam,
                               ffl_path *path);
ffl_status ffl_guide_plainly(ffl_job *job, const ffl_brief *brief, ffl_path *path);
/* The shortest arc of a circle that is long enough at this grade, curving right if `side` is 1 and left
 * if it is -1. Leaves the path empty if there is none. */
ffl_status ffl_guide_by_arc(ffl_job *job, const ffl_brief *brief, double grade, int side,
                            ffl_path *path);

/* The ways from each of `count` stops to the next. Stop i is at point `places[i]`. */
typedef struct ffl_hops {
    const ffl_waypoint *points;
    const size_t *places;
    size_t count;
} ffl_hops;

/* Makes one guide of them, and sets each stop's `along`. At a corner the guide heads as the hop before
 * does if `lean` is -1, as the hop after does if it is 1, and between them if it is 0. */
ffl_status ffl_turn_corners(ffl_job *job, const ffl_standard *standard, const ffl_hops *hops,
                            double lean, ffl_stop *stops, ffl_path *guide);

/* ---- The spline */

/* The control points of a uniform cubic B-spline, about evenly spaced, in scratch memory. There is one
 * more beyond each end, placed so that the curve stops exactly at the end with no curvature. */
typedef struct ffl_spline {
    ffl_waypoint *points;
    int count;
} ffl_spline;

typedef enum ffl_fitting {
    FFL_NO_FIT,
    FFL_FIT,      /* the spline is also moved to where it is cheaper to build */
    FFL_FIT_APART /* the same, but never into another part of itself */
} ffl_fitting;

ffl_status ffl_relax(ffl_job *job, const ffl_brief *brief, const ffl_path *guide, ffl_fitting fitting,
                     ffl_spline *spline);

/* Makes one line of a whole guide. It is NULL if none was sound, and `trouble` is then a place where
 * one went wrong. */
ffl_status ffl_lay_along(ffl_job *job, const ffl_brief *brief, const ffl_path *guide, ffl_line **line,
                         ffl_xz *trouble);

/* ---- Pegs */

/* How a peg gets by other track. */
typedef enum ffl_passing {
    FFL_PASSES_NOTHING,
    FFL_PASSES_LEVEL, /* at a junction */
    FFL_PASSES_CLEAR, /* with no need for a structure of its own */
    FFL_PASSES_OVER,
    FFL_PASSES_UNDER
} ffl_passing;

/* What lies under a peg, from one edge of the line to the other. */
typedef struct ffl_footing {
    float lowest; /* ground */
    float level;  /* the highest water, if wet */
    float seen_level,
        seen_depth; /* the same of the world's own water, or -infinity; and its depth in the middle */
    float pad;      /* the level of one, or infinity */
    bool wet;
    /* A flaw is where the line is in the world's own water or too close under it, runs into itself, or
     * is too high. A fault is the same, but of the water that the brief plans on. */
    bool flawed, faulty;
    int8_t off_pad; /* 1 if the line is on a ramp over that pad, and -1 if it cuts into it */
    ffl_passing passing;
} ffl_footing;

/* In scratch memory. */
typedef struct ffl_stakes {
    ffl_peg *pegs;
    ffl_footing *footings;
    uint8_t *structures;
    int count;
    double step, length;
} ffl_stakes;

/* Sets each peg's place, heading and curvature, and its height as the spline has it. */
ffl_status ffl_stake_out(ffl_job *job, const ffl_brief *brief, const ffl_spline *spline,
                         ffl_stakes *stakes);
ffl_status ffl_sound_stakes(ffl_job *job, const ffl_brief *brief, ffl_stakes *stakes);

/* A little under the limit, so that rounded figures are within it too. */
double ffl_usable_grade(const ffl_standard *standard);

/* Whether the line is long enough to get from one end's height to the other's. */
bool ffl_has_room_to_climb(const ffl_brief *brief, double length);

/* Sets each peg's final height and grade. */
ffl_status ffl_find_profile(ffl_job *job, const ffl_brief *brief, ffl_stakes *stakes);

/* Sets each peg's grade from the heights. */
void ffl_measure_grades(ffl_stakes *stakes);

/* Changes heights and grades near other track, and sets each footing's `passing`. One that can neither
 * join nor clear that track is faulty. */
ffl_status ffl_meet(ffl_job *job, const ffl_brief *brief, ffl_stakes *stakes);

/* Also finds the faulty footings. */
ffl_status ffl_choose_structures(ffl_job *job, const ffl_brief *brief, ffl_stakes *stakes);

#endif
