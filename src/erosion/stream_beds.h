/* What a stream in loose ground makes of its valley's floor, its banks and its bed. */
#ifndef FFL_EROSION_STREAM_BEDS_H
#define FFL_EROSION_STREAM_BEDS_H

#include "erosion/channels.h"
#include "erosion/courses.h"

/* Streams shape their beds where there is loose ground for them to move. */
static inline bool ffl_has_worked_beds(const ffl_land *land)
{
    return ffl_has_sediment(land) || ffl_is_driven(&land->settings.drives.soil);
}

/* Small lands have smaller floors and banks. */
static inline float ffl_stream_scale(const ffl_land *land)
{
    return ffl_minf(cell_size(land->solve_level) / 64, 1);
}

/* The banks' noise is taken as if at another level: finer for channels, and wider for valleys. */
enum { FFL_FINER_BANKS = 2, FFL_FINER_SWALES = 1, FFL_WIDER_BAYS = 3 };

static inline int ffl_swale_level(const ffl_land *land)
{
    return ffl_mini(2, land->solve_level - 4);
}

/* A point that is `s` along a piece, at a level whose cells are `cell` wide. */
typedef struct ffl_stream_place {
    const ffl_land *land;
    const ffl_piece *piece;
    double s;
    ffl_course_point p;
    float cell;
} ffl_stream_place;

/* The bowls there. */
ffl_bowl ffl_worked_valley(const ffl_stream_place *at);
ffl_bowl ffl_worked_swale(const ffl_stream_place *at);
ffl_bowl ffl_worked_channel(const ffl_stream_place *at);

/* Metres of floor to either side of `p`, at most. */
float ffl_widest_floor(const ffl_land *land, ffl_course_point p);

/* No such bowl reaches further from `p`. */
float ffl_worked_valley_reach(const ffl_land *land, ffl_course_point p);
float ffl_worked_swale_reach(const ffl_land *land, ffl_course_point p);
float ffl_worked_channel_reach(const ffl_land *land, ffl_course_point p);

#endif
