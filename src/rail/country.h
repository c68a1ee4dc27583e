/* The natural ground, as the planners see it. */
#ifndef FFL_RAIL_COUNTRY_H
#define FFL_RAIL_COUNTRY_H

#include "rail/xz.h"
#include "world/world.h"

typedef struct ffl_country {
    const ffl_op *ground, *rivers; /* `rivers` may be NULL */
    double sea_level;
    double spacing; /* the reference spacing */
    bool finite;
    ffl_area map; /* where a line may go */
} ffl_country;

ffl_country ffl_country_of(const ffl_world *world);

/* Packed, in scratch memory. */
typedef struct ffl_soundings {
    float *ground;
    float *water; /* the depth of sea or fresh water */
    bool *wet;    /* also where the ground is at sea level, or a stream is too thin for this spacing */
} ffl_soundings;

ffl_status ffl_country_sound(ffl_job *job, const ffl_country *country, const ffl_domain *domain,
                             ffl_soundings *soundings);

/* The same at `count` places. */
ffl_status ffl_country_sound_at(ffl_job *job, const ffl_country *country, const ffl_xz *places,
                                int count, double spacing, ffl_soundings *soundings);

#endif
