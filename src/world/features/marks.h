/* What features and edits do to a window's materials and props. */
#ifndef FFL_WORLD_FEATURES_MARKS_H
#define FFL_WORLD_FEATURES_MARKS_H

#include "farfell/surface.h"
#include "world/node.h"

/* Room for the soft edge of a mark. */
#define FFL_MARKS_REACH_M 4.0

/* What stands on the ground in place of its own props. */
typedef enum ffl_planting {
    FFL_PLANT_NOTHING,
    FFL_PLANT_TREES,
    FFL_PLANT_BUSHES,
    FFL_PLANT_ROCKS,
    FFL_PLANTINGS
} ffl_planting;

/* Planes are packed, in scratch memory, and NULL until something needs them. */
typedef struct ffl_marks {
    /* Metres from each sample to the edge of bare stone, and of the land on which no prop may stand;
     * negative within them. Each stops growing at ffl_marks_far. They are made together. */
    float *past_stone, *past_clearing;
    /* The share of each sample that is painted with each material, and that is given each planting. The
     * shares of either set sum to 1 at most, and the rest is left to nature. */
    float *paint[FFL_MATERIAL_COUNT], *plant[FFL_PLANTINGS];
} ffl_marks;

double ffl_marks_far(const ffl_window *window);

/* Each makes planes, unless an earlier call has: the two distances, a material's, or a planting's. */
ffl_status ffl_marks_need(ffl_job *job, const ffl_window *window, ffl_marks *marks);
ffl_status ffl_marks_need_paint(ffl_job *job, const ffl_window *window, ffl_marks *marks,
                                ffl_material material);
ffl_status ffl_marks_need_plant(ffl_job *job, const ffl_window *window, ffl_marks *marks,
                                ffl_planting planting);

static inline void ffl_marks_cover(float *const *planes, int count, int which, size_t index,
                                   float share)
{
    for (int i = 0; i < count; i++)
        if (planes[i])
            planes[i][index] = planes[i][index] * (1 - share) + (i == which ? share : 0);
}

/* Each covers `share` of a sample, from 0 to 1, over what was put there before. */
static inline void ffl_marks_paint(ffl_marks *marks, size_t index, ffl_material material, float share)
{
    ffl_marks_cover(marks->paint, FFL_MATERIAL_COUNT, (int)material, index, share);
}

static inline void ffl_marks_plant(ffl_marks *marks, size_t index, ffl_planting planting, float share)
{
    ffl_marks_cover(marks->plant, FFL_PLANTINGS, (int)planting, index, share);
}

#endif
