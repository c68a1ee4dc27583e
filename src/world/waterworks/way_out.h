/* The way that water takes from where it has been stopped: downhill, over the lowest sill, and round
 * any pad, to the first other water that is lower. */
#ifndef FFL_WORLD_WATERWORKS_WAY_OUT_H
#define FFL_WORLD_WATERWORKS_WAY_OUT_H

#include "world/waterworks/planning.h"

/* A point of a stream. */
typedef struct ffl_bed {
    ffl_river_point at;
    bool starts_line;
    bool is_moved;    /* by features, so it no longer holds the stream */
    bool is_taken;    /* it counts as moved, since it runs close beside a larger ordered river */
    bool is_bared;    /* and so does the bed of a lake that they have lowered */
    bool is_dry;      /* the stream has been led elsewhere */
    bool is_captured; /* and by another feature */
    bool is_joined;   /* other water comes in here */
} ffl_bed;

typedef struct ffl_beds {
    ffl_bed *beds; /* from ffl_alloc */
    size_t count, capacity;
} ffl_beds;

typedef struct ffl_way_out {
    ffl_river_point from;    /* for a lake, only its place is not used */
    const ffl_feature *lake; /* the ordered lake that it leaves, or NULL */
    ffl_area bounds;

    /* What was found: a line in scratch memory, with no stations if there is no way. */
    ffl_station *stations;
    size_t count;
    float end;      /* the level of the water that it reaches, or FFL_DRY if it reaches none */
    ffl_bed *joins; /* or NULL */
} ffl_way_out;

ffl_status ffl_find_way_out(ffl_job *job, const ffl_waterworks *works, const ffl_beds *streams,
                            ffl_way_out *way);

#endif
