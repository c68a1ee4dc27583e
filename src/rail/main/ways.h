/* The cheapest ways over a lattice to its last column, for a line that can only climb so fast. */
#ifndef FFL_RAIL_MAIN_WAYS_H
#define FFL_RAIL_MAIN_WAYS_H

#include "rail/main/lattice.h"

typedef struct ffl_heights {
    float low, high;
} ffl_heights;

/* A line at one point of the lattice, and how it goes on. */
typedef struct ffl_visit {
    float total;         /* the cost from here to the goal; infinite if there is no way */
    ffl_heights heights; /* any of which the line can have here, at that cost */
    float debt;          /* what it would cost to get from them to the ground, were that level */
    float rate;          /* the cost of a metre of the next step */
    float dark;          /* metres of tunnel ahead */
    float drift[2];      /* the mean of the last few headings, which is short if the way winds */
    int next;            /* or -1 at the goal */
} ffl_visit;

/* Each point has a visit under the ground, one on it and one over it. */
enum { FFL_VISITS = 3 };

/* In scratch memory. */
typedef struct ffl_ways {
    ffl_charted lattice;
    ffl_visit *visits;
} ffl_ways;

/* Completes ways that have their lattice. The goal is the middle of the last column or, if `is_open`,
 * any of it, at any of these heights. */
ffl_status ffl_find_ways(ffl_job *job, ffl_ways *ways, bool is_open, ffl_heights goal);

/* The best visit of a point for a line that must be within these heights there. */
int ffl_visit_at(const ffl_ways *ways, int point, ffl_heights heights, float *total);

/* How many points the way from a visit has. */
int ffl_way_count(const ffl_ways *ways, int from);

/* Sets the course to that way, or its first `most` points, with the line's own heights and costs. */
void ffl_follow_way(const ffl_ways *ways, int from, int most, ffl_traced *course);

#endif
