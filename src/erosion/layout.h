/* Who is land, and whose. */
#ifndef FFL_EROSION_LAYOUT_H
#define FFL_EROSION_LAYOUT_H

#include "erosion/lattice.h"

/* A landmass is named by the box that its layout samples fill. No two have the same box, because each
 * touches all four of its sides, and they would have to cross. */
typedef ffl_box ffl_landmass_name;

/* The landmasses with land in a box of any level up to the layout's, in scratch memory. */
ffl_status ffl_layout_find(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                           ffl_landmass_name **names, int *count);

/* How far inland each sample is: positive on land, from about -1 to 1. If `name` is given, `own` is
 * set where the sample is near that landmass, and so near no other. */
ffl_status ffl_layout_coast(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *inland,
                            const ffl_landmass_name *name, uint8_t *own);

/* The same before it is cut into landmasses: all that a view much coarser than the layout can show. */
ffl_status ffl_layout_crust(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *inland);

#endif
