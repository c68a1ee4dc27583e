/* A course is a line along which water is led over the ground. It is kept as short runs, so that a
 * window takes only those near it. */
#ifndef FFL_WORLD_WATERWORKS_COURSE_H
#define FFL_WORLD_WATERWORKS_COURSE_H

#include "world/features/footprint.h"

typedef enum ffl_course_kind {
    FFL_ORDERED_RIVER, /* a `river` feature */
    FFL_STREAM,        /* an outflow, or a natural stream in a new bed */
    FFL_DITCH,         /* the same for the runoff of a heightmap, and wet only where that is shown */
    FFL_SIDE_VALLEY,   /* dry */
    FFL_SPILLWAY,      /* dry too, out of a hollow; `level` is its floor */
    FFL_SILT,          /* a strip of a hollow, filled up to `level` once the valleys are cut */
    FFL_DRY_BED,       /* as the next, but where a feature has moved it; it is only emptied */
    FFL_OLD_BED        /* of a natural stream that has lost its water; it is filled up to `level` */
} ffl_course_kind;

typedef struct ffl_station {
    double x, z;
    float level; /* of the water; never rises downstream */
    float width, catchment;
    float valley; /* how far to each side the ground may be lowered */
    float wall;   /* the slope to which it is */
    bool is_open; /* in water that is wider than the course, so with no banks of its own */
} ffl_station;

enum { FFL_RUN_STATIONS = 9 };

/* Its last station is the first of the next run, unless it `ends` the course. */
typedef struct ffl_run {
    ffl_course_kind kind;
    int count;
    bool starts, ends;
    ffl_area channel, valley; /* bounds on what each changes, at a fine spacing */
    ffl_station stations[FFL_RUN_STATIONS];
} ffl_run;

typedef struct ffl_runs {
    ffl_run *runs; /* never NULL */
    size_t count, capacity;
} ffl_runs;

static inline ffl_river_point ffl_point_of(const ffl_station *s)
{
    return (ffl_river_point){s->x, s->z, s->level, s->width, s->catchment, s->is_open};
}

static inline bool ffl_holds_water(const ffl_run *run)
{
    return run->kind == FFL_ORDERED_RIVER || run->kind == FFL_STREAM || run->kind == FFL_DITCH;
}

/* How far to each side an ordered river takes the water of smaller ones that run beside it. */
static inline double ffl_corridor(double width)
{
    return 60 + 7 * width;
}

/* How far from its middle a channel of this width changes the ground. */
double ffl_channel_reach(double width);

/* Appends a course of two stations or more to runs from ffl_alloc. */
ffl_status ffl_add_course(ffl_job *job, ffl_runs *to, ffl_course_kind kind, const ffl_station *stations,
                          size_t count);

/* Rounds the corners of a line that was found on a grid. Its ends stay. */
void ffl_smooth_course(ffl_station *stations, size_t count);

/* Lowers `heights`, wherever the valleys cut the ground that was there `before`. */
ffl_status ffl_cut_course_valleys(ffl_job *job, const ffl_runs *runs, uint64_t seed,
                                  const ffl_domain *domain, const float *before, float *heights);

/* `kind` is FFL_SILT or FFL_OLD_BED. */
void ffl_fill_courses(const ffl_runs *runs, ffl_course_kind kind, const ffl_domain *domain,
                      float *heights);

/* Sets to 0 the values that lie in a bed which has lost its water. */
void ffl_empty_old_beds(const ffl_runs *runs, const ffl_domain *domain, float *values);

/* A sample's place beside the nearest channel. */
typedef struct ffl_beside {
    float past; /* metres from its bank, negative within it; or infinity if there is none */
    float level, width, catchment;
    bool has_banks, is_ordered, is_ditch;
} ffl_beside;

/* One for each sample, in scratch memory; or NULL if no run holds water. */
ffl_status ffl_find_channels(ffl_job *job, const ffl_runs *runs, const ffl_domain *domain,
                             ffl_beside **beside);

/* The ground once the channel is dug and banked. */
float ffl_channel_ground(const ffl_beside *b, double spacing, float height);

/* Whether the sample is in the channel's water, and whether it carries the channel's flow. */
bool ffl_channel_is_wet(const ffl_beside *b, double spacing);
bool ffl_channel_flows(const ffl_beside *b, double spacing);

#endif
