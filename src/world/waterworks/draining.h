/* What the parts of drains.c share. */
#ifndef FFL_WORLD_WATERWORKS_DRAINING_H
#define FFL_WORLD_WATERWORKS_DRAINING_H

#include "world/waterworks/way_out.h"

#define FFL_BED_SPACING_M 8.0 /* at which natural streams are traced */
#define FFL_PAD_ROOM_M 10.0   /* that a stream leaves beside a pad */

typedef struct ffl_draining {
    ffl_waterworks *works;
    const ffl_work *work;
    ffl_runs *plan;  /* NULL to find only which beds are dry */
    ffl_area square; /* it leads away the water that is stopped here */
    ffl_area bounds; /* and may lead it anywhere in here */
    ffl_beds streams;
} ffl_draining;

static inline bool ffl_area_holds(ffl_area area, double x, double z)
{
    return x >= area.west && x < area.east && z >= area.north && z < area.south;
}

static inline bool ffl_is_stop(const ffl_bed *b)
{
    return !b->starts_line && b->is_moved && !b[-1].is_moved;
}

static inline bool ffl_keeps_water(const ffl_work *work)
{
    return ffl_is_ordered_lake(work->feature) || ffl_is_ordered_river(work->feature);
}

/* ---- stopped_streams.c */

/* Appends a line to the ffl_beds in `user`. */
ffl_status ffl_add_beds(ffl_job *job, void *user, ffl_river_point *points, size_t count);

/* Replaces `d->streams` by the natural streams of an area, and marks the beds that have moved. */
ffl_status ffl_find_streams(ffl_job *job, ffl_draining *d, ffl_area area);

/* The work that leads away a stream which stops here, or NULL. */
ffl_status ffl_find_owner(ffl_job *job, const ffl_draining *d, const ffl_bed *b,
                          const ffl_work **owner);

/* Whether the stream is stopped at this point, and is this work's to lead away. */
ffl_status ffl_is_to_drain(ffl_job *job, const ffl_draining *d, const ffl_bed *b, bool *is_ours);

/* ---- beds.c */

/* Adds a new bed to the plan and the streams. It leaves `lake`, unless that is NULL. */
ffl_status ffl_lead_away(ffl_job *job, ffl_draining *d, ffl_course_kind kind, ffl_river_point from,
                         const ffl_feature *lake);

/* Marks the points at which one stream comes into another. */
void ffl_find_joins(ffl_beds *s);

/* Empties and fills the bed of a stream from where it was stopped. `is_kept` if the feature keeps its
 * water. */
ffl_status ffl_fill_old_bed(ffl_job *job, ffl_draining *d, size_t stopped, bool is_kept);

/* The same for those of the first `natural` beds whose water an ordered river has taken. */
ffl_status ffl_fill_taken_beds(ffl_job *job, ffl_draining *d, size_t natural);

/* Marks the beds that other lakes and rivers leave dry, so that none is led away or joined. */
ffl_status ffl_find_captured(ffl_job *job, const ffl_draining *d);

/* ---- shores.c */

/* Refuses a lake that something else would empty. */
ffl_status ffl_check_shore(ffl_job *job, const ffl_waterworks *works, const ffl_feature *lake,
                           float level);

#endif
