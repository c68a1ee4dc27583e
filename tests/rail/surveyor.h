/* Checks on a line by separate arithmetic, from its positions alone and the world's own layers. */
#ifndef TESTS_RAIL_SURVEYOR_H
#define TESTS_RAIL_SURVEYOR_H

#include "support/support.h"

#define WARPED_LAKES                                                                                   \
    "landmasses size=20000 land=0.5 height=700 lakes=0.9; warp source=@1 distance=400 scale=3000"

/* Metres of line. */
typedef struct tally {
    double length, on_land, near_ground;
    double structures[FFL_STRUCTURE_TUNNEL + 1];
    double tightest_radius;
    double within_8_m, tallest_deck; /* of the ground or water, and over it */
    double shallow_tunnel;           /* under less than 10 m of ground */
    bool may_be_tight;               /* set by the caller, to allow that */
    bool has_junctions;              /* likewise, for a line that meets itself */
    bool is_on_plain_map;            /* likewise: its `water` layer only tells where rain would go */
} tally;

ffl_line_point point_at(const ffl_line *line, double distance);

/* Grade, radius and easing; that the line's own figures are true; that each structure suits the ground
 * of `natural`; and that water is bridged. Adds to `sums`. */
void survey_line(const ffl_line *line, const ffl_world *natural, double max_grade, double min_radius,
                 tally *sums);

uint64_t hash_line(const ffl_line *line);

ffl_line *new_leg(const ffl_world *world, int64_t leg);
ffl_line *new_road(const ffl_world *world, const char *name);

/* A recipe of rough ground of that size, as a heightmap. It is node 1. */
ffl_recipe *new_map_recipe(ffl_context *context, uint64_t seed, double width, double depth,
                           double relief);
/* Its world, with these parameters for a railway unless NULL. */
ffl_world *new_map(ffl_context *context, uint64_t seed, double width, double depth, double relief,
                   const char *railway);

#endif
