/* Dunes keep their sand, whatever the climate and however steep they are. */
#ifndef FFL_WORLD_SURFACE_SAND_H
#define FFL_WORLD_SURFACE_SAND_H

#include "world/features/marks.h"

/* How far `dunes` nodes raise the ground, packed in scratch memory; NULL if it has none. */
ffl_status ffl_sand_depth(ffl_job *job, const ffl_op *ground, const ffl_window *window, float **depth);

/* Paints bare sand where `dunes` nodes raise the ground, under whatever `marks` already hold. */
ffl_status ffl_mark_sand(ffl_job *job, const ffl_op *ground, const ffl_window *window,
                         ffl_marks *marks);

#endif
