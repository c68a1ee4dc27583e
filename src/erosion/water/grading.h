/* The levels of lakes and rivers under a lift. water.h has the rules. */
#ifndef FFL_EROSION_WATER_GRADING_H
#define FFL_EROSION_WATER_GRADING_H

#include "base/hash.h"
#include "erosion/courses.h"
#include "erosion/water/water.h"

typedef struct ffl_grading {
    const ffl_land *land;
    const ffl_lift *lift;
    const ffl_landmass *landmass;
    int level; /* that is being sampled */
} ffl_grading;

/* The level of the landmass behind a sampled one. */
static inline int ffl_solved_level(const ffl_land *land, int level)
{
    return ffl_maxi(level, land->solve_level);
}

static inline uint64_t ffl_landmass_hash(uint64_t key, const ffl_landmass *m)
{
    return ffl_hash(ffl_hash_cell(key, m->box.x, m->box.z),
                    (uint64_t)m->box.w << 32 | (uint64_t)m->box.h);
}

/* Whether water at this level is the surface of that lake of the landmass. */
static inline bool ffl_is_lake(const ffl_landmass *m, int lake, float level)
{
    return lake && fabsf(level - m->lake_levels[lake]) < 0.5f * FFL_WATER_STEP;
}

/* FFL_NOWHERE if nothing is left of the lake. */
ffl_status ffl_grade_lake(ffl_job *job, const ffl_grading *g, int lake, float *level);

typedef struct ffl_river_step {
    double x, z;
    float width, area;
    float lifted;    /* the land's own level of water, lifted */
    float bed, bank; /* the lowest of the lifted bed, and the highest that water can stand */
    float level;     /* graded */
    bool in_lake;
} ffl_river_step;

static inline bool ffl_is_wet(const ffl_river_step *step)
{
    return step->level > step->bed;
}

enum { FFL_MOST_PIECE_STEPS = 32 };

/* The part of a river that begins at one node. It ends where that of the next node starts. */
typedef struct ffl_reach {
    int count;
    ffl_river_step steps[2 * FFL_MOST_PIECE_STEPS + 1];
} ffl_reach;

/* The node's steps as the land has them, about `spacing` apart. */
void ffl_lay_reach(const ffl_land *land, const ffl_landmass *m, int node, double spacing,
                   ffl_reach *reach);

ffl_status ffl_grade_reach(ffl_job *job, const ffl_grading *sampled, int node, ffl_reach *reach);

#endif
