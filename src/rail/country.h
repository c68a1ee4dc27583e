/* The ground, as the planners see it. */
#ifndef FFL_RAIL_COUNTRY_H
#define FFL_RAIL_COUNTRY_H

#include "rail/xz.h"
#include "world/world.h"

typedef enum ffl_which_water {
    FFL_WATER_SEEN, /* the world's own layer */
    /* The water of one eroded node, whatever other nodes then do to it. The direct main line is laid
     * along that node's valleys, since a saved recipe keeps its line. */
    FFL_WATER_DUG
} ffl_which_water;

typedef struct ffl_country {
    const ffl_world *world;
    const ffl_op *ground;
    bool has_features;     /* all but roads and railways are built on that ground */
    const ffl_op *valleys; /* the node whose water is the dug water, or NULL */
    ffl_which_water water;
    bool tells_streams; /* in soundings */
    double sea_level;
    double spacing; /* the reference spacing */
    bool finite;
    ffl_area map; /* where a line may go */
} ffl_country;

ffl_country ffl_country_of(const ffl_world *world, ffl_which_water water);

/* The depth of fresh water and, if `streams` is not NULL, the catchment where that is enough for a
 * river, and else 0. Packed, with room for a vector to run over. */
ffl_status ffl_country_water(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                             float *water, float *streams);

/* Packed, in scratch memory. */
typedef struct ffl_soundings {
    float *ground;
    float *water; /* the depth of sea or fresh water */
    bool *wet;    /* also where the ground is at sea level, or a stream is too thin for this spacing */
    float *pads;  /* see ffl_find_pads */
    float *streams; /* as ffl_country_water gives them, if the country tells them; else NULL */
} ffl_soundings;

ffl_status ffl_country_sound(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                             ffl_soundings *soundings);

/* The same at `count` places. */
ffl_status ffl_country_sound_at(ffl_job *job, const ffl_country *country, const ffl_xz *places,
                                int count, double spacing, ffl_soundings *soundings);

#endif
