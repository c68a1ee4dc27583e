/* The source of carved land, and the bound on how far the land may lie from it.
 *
 * Every level keeps inside the bound by its own means, so that it drains. What is sampled is then held
 * to the bound once more, which makes it a guarantee at any position and spacing. */
#ifndef FFL_EROSION_CARVE_SOURCE_H
#define FFL_EROSION_CARVE_SOURCE_H

#include "erosion/sample.h"

/* The solve may use this share of the bound, and finer levels this. Channels get the rest. */
#define FFL_SOLVE_SHARE 0.75f
#define FFL_REFINE_SHARE 0.92f

/* What one look at the whole source finds. */
typedef struct ffl_survey {
    float depth;    /* the setting, or else one that suits the source */
    float valleys;  /* from 0 for smooth shapes to 1 for land that has valleys of its own */
    float outlines; /* how boldly its coasts and cliffs are redrawn; 0 for real land, and usually 1 */
    float step;     /* differences under this are taken for the rounding of its heights */
    float bite; /* up to 1; less where the depth is too small for steep valleys to be wide and few */
} ffl_survey;

ffl_status ffl_survey_source(ffl_job *job, const ffl_land *land, ffl_survey *survey);

/* The most that the survey's depth can be. */
float ffl_most_depth(const ffl_land_settings *settings);

/* The source's heights, and the metres by which each may move. Both are packed, with a vector of room.
 */
ffl_status ffl_read_source(ffl_job *job, const ffl_land *land, const ffl_places *at, float *source,
                           float *room);

/* Holds heights to the bound, and leaves the water's surface where it was. `water` needs `flow`. */
ffl_status ffl_hold_to_source(ffl_job *job, const ffl_land *land, const ffl_places *at,
                              ffl_land_planes planes);

/* What carving cut from the source, and laid on the rest, at points. Both are metres, and never below
 * 0. */
ffl_status ffl_land_wear(ffl_job *job, const ffl_land *land, const ffl_places *points, float *wear,
                         float *deposit);

/* Metres outside the map, or minus those inside its edge. */
static inline double ffl_beyond_map(const ffl_land_settings *s, double x, double z)
{
    return ffl_maxd(ffl_maxd(s->west - x, x - s->east), ffl_maxd(s->north - z, z - s->south));
}

/* A whole heightmap is solved with this much more ground around it, so that its edge is carved as its
 * middle is. */
static inline float ffl_map_apron(const ffl_land *land)
{
    return land->settings.is_inset || land->settings.only_drains ? 0 : cell_size(land->layout_level);
}

#endif
