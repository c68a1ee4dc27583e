/* All that the solver knows of where land is: its coasts, its uplift and its outlets. */
#ifndef FFL_EROSION_GEOGRAPHY_H
#define FFL_EROSION_GEOGRAPHY_H

#include "erosion/terrain.h"

/* What `lay` may put in the receiver plane beside OUTLET. Low ground is sea if it is open to an outlet,
 * and otherwise land. */
enum { FFL_LAND = 0, FFL_SEA_IF_OPEN = 1 };

typedef struct ffl_geography {
    /* Chooses the land's levels, heights and bounds from its settings. It may also set the catchment at
     * which rivers of middling density start. */
    ffl_status (*scale)(ffl_land *land, ffl_error *error);
    /* See ffl_landmasses_near. */
    ffl_status (*find)(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                       ffl_landmass_name **names, int *count);
    /* Sets the receiver and the target of each sample of a band, and the height of each outlet. */
    ffl_band_task *lay;
    /* The ground that solved landmasses are set into, at any level. */
    ffl_status (*surround)(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height);

    bool owns_sea;      /* a landmass shapes the sea bed in its box; for one that has no neighbours */
    float bumps;        /* how uneven the first level starts, as a share of the target */
    float target_share; /* valleys take the rest, so that peaks come out near the target */
} ffl_geography;

/* `find`, for one finite map. */
ffl_status ffl_find_map(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                        ffl_landmass_name **names, int *count);

/* A field over a box, in scratch memory. */
ffl_status ffl_field_over(ffl_job *job, const ffl_field *field, ffl_box box, int level, float **values);

#endif
