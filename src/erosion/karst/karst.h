/* Solution. Limestone takes its small streams underground, and is left standing as towers, or pitted
 * with sinkholes. The solve finds where those have room. They are finer than its cells, so they are
 * added at a level of refinement, and to each coarser level as it is finished. */
#ifndef FFL_EROSION_KARST_KARST_H
#define FFL_EROSION_KARST_KARST_H

#include "erosion/lattice.h"
#include "erosion/planes.h"

#define FFL_TALLEST_TOWER 460.0f

typedef struct ffl_limestone {
    float room;   /* metres to the nearest water */
    float amount; /* of the drive */
    float massif; /* 0 on the open plain, and 1 where towers stand on a common base */
} ffl_limestone;

extern const ffl_plane ffl_limestone_plane;

static inline bool ffl_has_karst(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.karst);
}

/* The coarsest level whose ground has the towers: the first after all that erodes. */
static inline int ffl_tower_level(const ffl_land *land)
{
    return ffl_mini(land->solve_level - 3, 3);
}

ffl_status ffl_add_towers(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height);

#endif
