/* The fresh water of a world: from every path by which some comes, and from its waterworks. */
#ifndef FFL_WORLD_WATER_WATER_H
#define FFL_WORLD_WATER_WATER_H

#include "world/world.h"

/* Packed, with room for a vector to run over. Any may be NULL. */
typedef struct ffl_water_planes {
    float *water;   /* the depth */
    float *flow;    /* the catchment, in square metres */
    float *streams; /* the same where it is enough for a river, and else 0 */
    /* For a search over much ground: finds the lakes of a bared sea bed on coarse samples only. */
    bool is_survey;
    bool is_natural; /* as if there were no features */
} ffl_water_planes;

ffl_status ffl_sample_water(ffl_job *job, const ffl_world *world, const ffl_domain *domain,
                            ffl_water_planes out);

/* The rivers of ffl_world_rivers, as if there were no features. */
ffl_status ffl_natural_rivers(ffl_job *job, const ffl_world *world, const ffl_window *window,
                              ffl_line_visitor *visit, void *user);

#endif
