/* The stages of solving one landmass. */
#ifndef FFL_EROSION_SOLVE_H
#define FFL_EROSION_SOLVE_H

#include "erosion/drainage.h"
#include "erosion/landmass.h"

/* ground.c: sets `way` to OUTLET in the sea, and heights there. On land, `area` gets the height that
 * the land should roughly reach above ffl_base_level, and `steepness` a first guess to match. */
ffl_status ffl_lay_ground(ffl_job *job, ffl_terrain *t, ffl_landmass_name name);
float ffl_base_level(const ffl_land *land);

/* For a solved map: lets its sea fall to the abyss over this many layout cells from the land. */
#define FFL_SHELF_CELLS 2.0f
ffl_status ffl_deepen_sea(ffl_job *job, ffl_terrain *t);

/* Small landmasses have lower peaks, and none is steeper than its talus allows. */
float ffl_peak_of(const ffl_land *land, float across);

/* How strongly land is lifted, from 0 to 1, given how far inland it is. In scratch memory. */
ffl_status ffl_uplift_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                           const float *inland, float **uplift);

/* erode.c: erodes level after level, down to `level`. Free the terrain also after a failure. */
ffl_status ffl_erode(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                     ffl_terrain *t);
void ffl_terrain_free(ffl_context *context, ffl_terrain *t);

/* What the last two stages make. Free it also after a failure. */
typedef struct ffl_waters {
    uint16_t *lake; /* by sample */
    int lake_count; /* counting number 0, which is no lake */
    float *levels;  /* by lake */
    int *sinks;     /* each lake's deepest sample, from lake 1, and then 0 */
    ffl_river_node *nodes;
    int node_count;
} ffl_waters;

/* lakes.c: floods hollows, leaves final catchments in `area`, and at the solve level traces rivers. */
ffl_status ffl_add_waters(ffl_job *job, ffl_terrain *t, ffl_waters *waters);
void ffl_waters_free(ffl_context *context, ffl_waters *waters);

/* rivers.c: makes the nodes, and lowers each lake's level to that of the river that leaves it. */
ffl_status ffl_trace_rivers(ffl_job *job, const ffl_terrain *t, ffl_waters *waters);

#endif
