/* The memory in which a tile is refined. All of it is scratch. */
#ifndef FFL_EROSION_SHEET_H
#define FFL_EROSION_SHEET_H

#include "erosion/refine_kernels.h"

/* Reads the ground of the level above, and subdivides it into a sheet with a margin around the box. */
ffl_status ffl_begin_sheet(ffl_job *job, const ffl_land *land, ffl_box box, int level, int margin,
                           ffl_sheet *parent, ffl_sheet *sheet);

/* The solve's steepness over a box of a finer level, where weathered land no longer keeps it. */
ffl_status ffl_solved_steepness_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                     float **values);

/* With the room at either end that steps need; NULL if memory ran out. */
float *ffl_new_plane(ffl_job *job, ffl_box box);

/* Makes a step's result one of the sheet's planes. */
void ffl_take_next(ffl_sheet *s, int plane);

#endif
