/* The land at each level, as cached tiles. */
#ifndef FFL_EROSION_LEVELS_H
#define FFL_EROSION_LEVELS_H

#include "erosion/tiles.h"

/* Ground is what the next finer level is made from: it has no channels, and no water in its lakes. */
enum { GROUND_HEIGHT, GROUND_AREA, GROUND_STEEPNESS, GROUND_LAKE, GROUND_PLANES };
/* Carved land has no steepness. It keeps the depth of its scree and silt in that plane. */
enum { GROUND_SEDIMENT = GROUND_STEEPNESS };
/* Below the solve level, weathered land keeps there its strain: its slope, as a share of the steepest
 * that its soil can hold. */
enum { GROUND_STRAIN = GROUND_STEEPNESS };
extern const ffl_tile_set ffl_ground_tiles;

/* A finished tile's height is the bed under any water. Where a river is only a film, its depth is
 * instead minus its catchment: see ffl_paint_films. */
enum { FINISHED_HEIGHT, FINISHED_DEPTH, FINISHED_FLOW, FINISHED_PLANES };
extern const ffl_tile_set ffl_finished_tiles;

/* The first plane of a finished tile alone, for FFL_LEAN_LEVEL and finer. */
extern const ffl_tile_set ffl_height_tiles;

/* Makers of ground: below the solve level, where planes may be NULL, and from it up. */
ffl_status ffl_refine_ground(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes);
ffl_status ffl_refine_carved(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes);
ffl_status ffl_gather_ground(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes);

#endif
