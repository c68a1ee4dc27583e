/* Where the ground of a volcano is too young for plants. */
#ifndef FFL_EROSION_VOLCANOES_LAVA_H
#define FFL_EROSION_VOLCANOES_LAVA_H

#include "erosion/lattice.h"
#include "erosion/planes.h"

/* A byte that passes 128 at the edge of bare lava or ash, and is higher within it. */
extern const ffl_plane ffl_lava_plane;
/* A byte for how much rain young rock soaks up; 0 on any other. */
extern const ffl_plane ffl_pores_plane;

/* Sets `lava` to that plane as 0 to 1, packed in scratch memory; or to NULL if it is all 0. */
ffl_status ffl_lava_at(ffl_job *job, const ffl_land *land, const ffl_places *at, float **lava);

/* Only bare flows soak up more than this share of the rain. */
#define FFL_FLOW_PORES 0.94f

/* Adds one level's ridges and rubble to bare flows. Their hollows are dry sinks. */
ffl_status ffl_roughen_lava(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height);

#endif
