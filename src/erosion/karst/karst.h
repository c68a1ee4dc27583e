/* Solution. Limestone takes its small streams underground, and is left standing as towers, or pitted
 * with sinkholes. The solve finds where those have room. They are finer than its cells, so they are
 * added at a level of refinement, and to each coarser level as it is finished. */
#ifndef FFL_EROSION_KARST_KARST_H
#define FFL_EROSION_KARST_KARST_H

#include "erosion/lattice.h"
#include "erosion/planes.h"

#define FFL_TALLEST_TOWER 560.0f

typedef struct ffl_limestone {
    float room;   /* metres to the nearest water */
    float amount; /* of the drive */
    float mass;   /* how much is left: 0 on the open plain, and over a half where cones share a base */
    float purity; /* from 0, where marl keeps the hills low and gentle, to 1 */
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

/* The drive over a box, and the mass before any valley cuts it, in scratch memory. */
ffl_status ffl_limestone_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                              float **amount, float **mass);

/* From 0 to 1: how far sinkholes have given way to towers. */
static inline float ffl_towers_grown(float amount)
{
    return ffl_ramp(0.3f, 0.9f, amount);
}

/* The height in metres of the base that the cones of a massif share. */
static inline float ffl_massif_base(float mass)
{
    return 45 * ffl_ramp(0.48f, 0.6f, mass) + 200 * ffl_ramp(0.5f, 1.08f, mass);
}

/* Whether a level has each tower. Coarser ones have only the height that towers add on average. */
bool ffl_shows_towers(const ffl_land *land, int level);

/* `area` and `lake` are those planes of the ground, by which it keeps off rivers and lakes. */
ffl_status ffl_add_mean_towers(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                               const float *area, const float *lake, float *height);

/* Finer levels learn from `strain`, which may be NULL, where the rock is bare. */
ffl_status ffl_add_towers(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height,
                          float *strain);

#endif
