/* Railways and roads: the cheapest line from place to place, the roads among a recipe's features, and a
 * world's endless main line.
 *
 * Lines are planned on the ground as it is before any road or railway is built. They have the same bits
 * everywhere. Distances along a line are measured level. */
#ifndef FARFELL_LINE_H
#define FARFELL_LINE_H

#include "farfell/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum ffl_way { FFL_WAY_RAIL, FFL_WAY_ROAD } ffl_way;

typedef enum ffl_structure {
    FFL_STRUCTURE_AT_GRADE,
    FFL_STRUCTURE_CUTTING,
    FFL_STRUCTURE_EMBANKMENT,
    FFL_STRUCTURE_BRIDGE,
    FFL_STRUCTURE_TUNNEL
} ffl_structure;

/* "at_grade", "cutting", "embankment", "bridge" or "tunnel"; NULL past the last. */
FFL_API const char *ffl_structure_name(ffl_structure structure);

/* Immutable, and safe to query from many threads. Whoever asked for it destroys it; it may
 * outlive its world. */
typedef struct ffl_line ffl_line;

FFL_API void ffl_line_destroy(ffl_line *line);

/* A part of a line that has one structure throughout. */
typedef struct ffl_stretch {
    double start, end; /* metres along the line */
    int32_t structure; /* an ffl_structure */
    int32_t reserved;
} ffl_stretch;

/* Owned by the line; may grow. */
typedef struct ffl_line_info {
    double length;
    double steepest_grade;        /* metres of rise or fall a metre */
    double tightest_radius;       /* infinite if the line is straight */
    ffl_area bounds;              /* of its middle */
    const ffl_stretch *stretches; /* in order, from 0 to `length`; no two in a row are alike */
    size_t stretch_count;
    /* Metres of platform at the line's start and at its end; 0 where there is no station. A platform is
     * straight and level, and runs on as far along the neighbouring leg. */
    double platforms[2];
    double bed_depth;  /* metres from the running surface down to the levelled ground */
    int32_t way;       /* an ffl_way */
    int32_t loop_legs; /* for a leg of a loop, how many legs the loop has; otherwise 0 */
} ffl_line_info;

FFL_API const ffl_line_info *ffl_line_get_info(const ffl_line *line);

/* Left and right are as seen when facing toward greater distance. */
typedef struct ffl_line_point {
    double x, y, z;              /* the middle of the running surface: the top of the rails or road */
    double heading_x, heading_z; /* a level unit vector */
    double grade;                /* metres of rise a metre */
    double curvature;            /* one over the radius; positive when turning left */
    double cant;                 /* metres of rise a metre across, from left to right */
    double ground;               /* the natural ground or bed, at the world's reference spacing */
    double water;                /* the depth of sea, lake or river on that ground */
    int32_t structure;           /* an ffl_structure */
    int32_t reserved;
} ffl_line_point;

/* `distance` is held from 0 to the line's length, and NaN is 0. Quick, and allocates nothing. */
FFL_API void ffl_line_at(const ffl_line *line, double distance, ffl_line_point *point);

/* ---- From one place to another */

typedef struct ffl_route_options {
    uint32_t size;
    int32_t way; /* an ffl_way; default rail */
    /* The ends, 10 m to 200 km apart. Each is on the ground, or on a bridge if it is in water. */
    double from_x, from_z, to_x, to_z;
    double max_grade;  /* 0.001 to 0.5. Default 0: 0.035 for rail, 0.1 for a road */
    double min_radius; /* 5 to 5000 m. Default 0: 300 m for rail, 15 m for a road */
    /* The most that a bridge may stand over the ground or water: 10 to 10000 m. Default 0: 120 m for
     * rail, 60 m for a road. */
    double max_deck;
    /* Up to 100,000 places to pass through on the way, as pairs of x and z. Where they are too close
     * together for its curves, the line may miss them by up to `min_radius`. */
    const double *via;
    size_t via_count;
} ffl_route_options;

FFL_API void ffl_route_options_init(ffl_route_options *options, size_t size);

/* The cheapest line by length, grade, curvature, earthworks and water. On a heightmap it stays within
 * the map. If there is none, this returns FFL_ERROR_LIMIT, and the error's field is the limit
 * that cannot be met: "max_grade", "min_radius" or "max_deck". */
FFL_API ffl_status ffl_world_route(const ffl_world *world, const ffl_route_options *options,
                                   ffl_line **line, const ffl_monitor *monitor, ffl_error *error);

/* ---- Roads in the recipe
 *
 * These are its features of type "road", which may also be railways. Each is planned when it is first
 * needed, and then kept in the context's cache. One that cannot be built gives FFL_ERROR_LIMIT. */

FFL_API size_t ffl_world_count_roads(const ffl_world *world);

/* `index` is the road's place among all the features, and `name` may be empty. The line lasts until
 * this returns. Any status but FFL_OK ends the visits, and is returned. */
typedef ffl_status ffl_road_visitor(void *user, size_t index, const char *name, const ffl_line *line);

/* Calls `visit`, on the calling thread and in the recipe's order, with each road whose bounds meet the
 * window; or with all, if that is NULL. Roads that are far from the window are not planned. */
FFL_API ffl_status ffl_world_roads(const ffl_world *world, const ffl_window *window,
                                   ffl_road_visitor *visit, void *user, const ffl_monitor *monitor,
                                   ffl_error *error);

/* The line of the first road with this name. */
FFL_API ffl_status ffl_world_road(const ffl_world *world, const char *name, ffl_line **line,
                                  const ffl_monitor *monitor, ffl_error *error);

/* ---- The main line
 *
 * Every world has one, which follows from its ground and its recipe's section "railway". The ground is
 * shaped to carry it only if the recipe has that section. It is made of numbered legs, mostly of 10 to
 * 30 km, each starting exactly where the one before ends, straight and level there. Higher numbers lie
 * east. The recipe's "main_line" chooses its course. On a heightmap it is a loop, so legs repeat. */

/* Any leg may be asked for, in any order and from any thread. It may take a second or so, and is then
 * kept in the context's cache. A heightmap that is too small for a loop gives FFL_ERROR_LIMIT, and so
 * does a leg that can get neither over nor under the water in its way. */
FFL_API ffl_status ffl_world_leg(const ffl_world *world, int64_t leg, ffl_line **line,
                                 const ffl_monitor *monitor, ffl_error *error);

/* Finds the legs that may come within `window`, without planning them: `count` from `first`, which may
 * be none. If it is none, `first` is still a leg near the window. */
FFL_API ffl_status ffl_world_find_legs(const ffl_world *world, const ffl_window *window, int64_t *first,
                                       int64_t *count, const ffl_monitor *monitor, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
