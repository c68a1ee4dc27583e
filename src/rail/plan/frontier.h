/* The states of a search over place, heading and height. Places are exact; a lattice only decides which
 * states are rivals, and of two rivals the more promising is kept. */
#ifndef FFL_RAIL_PLAN_FRONTIER_H
#define FFL_RAIL_PLAN_FRONTIER_H

#include "base/heap.h"
#include "rail/plan/steps.h"

enum { FFL_HEADINGS = 16 };

typedef struct ffl_state {
    ffl_waypoint point;
    uint64_t key;
    float cost, outlook; /* so far, and expected from here */
    int32_t before;
    int16_t heading; /* -1 for any */
    bool closed, put_off;
} ffl_state;

/* In scratch memory, with room for the quest's effort in states, and twice that in `open`. */
typedef struct ffl_frontier {
    const ffl_quest *quest;
    ffl_xz headings[FFL_HEADINGS]; /* the first is the quest's own, or toward its goal */
    int turn;                      /* the most headings that one step may turn by */
    double storey;                 /* states further apart in height are not rivals */
    ffl_state *states;
    int count;
    int32_t *slots; /* one more than the number of a state, or 0 */
    ffl_heap open;
} ffl_frontier;

/* Starts with the quest's own start. */
ffl_status ffl_frontier_open(ffl_job *job, const ffl_standard *standard, const ffl_quest *quest,
                             double storey, ffl_frontier *frontier);

/* Forgets every state but this one, which becomes the first. */
void ffl_frontier_restart(ffl_frontier *frontier, ffl_state first);

/* `haste` is how much its outlook counts against its cost, in the order of `open`. */
void ffl_frontier_offer(ffl_frontier *frontier, ffl_state *next, float haste);

/* Adds the points after the first state's, up to that of `last`; or none, if `last` is -1. */
ffl_status ffl_frontier_retrace(ffl_job *job, const ffl_frontier *frontier, int last, ffl_path *path);

#endif
