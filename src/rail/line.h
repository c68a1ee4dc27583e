/* The inside of a line: one block of memory, which can be cached and copied. */
#ifndef FFL_RAIL_LINE_H
#define FFL_RAIL_LINE_H

#include "base/job.h"
#include "farfell/track.h"
#include "rail/country.h"

/* The line at one of its evenly spaced distances. */
typedef struct ffl_peg {
    ffl_xz at; /* from the line's origin, so that far lines are as smooth as near ones */
    ffl_xz heading;
    double y;
    float grade, curvature, ground, water;
    bool is_over_track;
} ffl_peg;

/* The line's height over the ground or water. */
static inline double ffl_peg_deck(const ffl_peg *peg)
{
    return peg->y - peg->ground - peg->water;
}

struct ffl_line {
    ffl_context *context; /* held by a line that a caller owns; NULL in the cache */
    size_t bytes;
    ffl_line_info info;
    uint64_t identity; /* of a road: equal only for equal lines */
    ffl_track_info track;
    bool is_bedded; /* a road that the ground is shaped to carry */
    bool is_gravel; /* a road with no asphalt or markings */
    ffl_xz origin;
    double step; /* metres between pegs */
    int peg_count;
    ffl_which_water water; /* that its bridges cross */
    ffl_peg pegs[];        /* and then the stretches */
};

/* The width that a line needs to itself: that of its carriageway, but no less than the usual one. */
static inline double ffl_room_for(double width)
{
    return ffl_maxd(width, 7);
}

/* Makes a line of these pegs, given the structure that runs from each to the next. */
ffl_status ffl_line_make(ffl_job *job, const ffl_line *head, const ffl_peg *pegs,
                         const uint8_t *structures, ffl_line **line);

typedef ffl_status ffl_laid_visitor(void *user, const ffl_line *line);

/* Mends the pointer in a line whose bytes have moved. */
void ffl_line_relink(void *line);

/* A copy for the cache, and one for a caller to own. */
ffl_status ffl_line_copy(ffl_job *job, const ffl_line *line, ffl_line **copy);
ffl_status ffl_line_hand_out(ffl_job *job, const ffl_line *line, ffl_line **copy);

#endif
