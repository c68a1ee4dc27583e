/* The steps of `build_volcanoes`, and what they share. */
#ifndef FFL_EROSION_VOLCANOES_BUILDING_H
#define FFL_EROSION_VOLCANOES_BUILDING_H

#include "erosion/volcanoes/strokes.h"

/* The planes are the terrain's size. */
typedef struct ffl_building {
    ffl_volcano *volcanoes;
    ffl_history *histories;
    int count;
    float largest;         /* the radius that the sizes of all lesser forms follow */
    float *inland, *most;  /* metres from the outlets, and the highest that ground may be built */
    float *wear;           /* how far streams will cut back, over the root of their catchment */
    float *basin, *crater; /* see ffl_edifice */
    uint8_t *pores, *lava;
    float *spare[2];
} ffl_building;

typedef struct ffl_dissection {
    int rounds;
    float wall;   /* the slope of the valleys' sides */
    float soaked; /* the root of the catchment, in radii, below which a stream soaks away */
} ffl_dissection;

/* Cuts valleys as deep as `wear` says. The land need not drain first. */
ffl_status ffl_dissect_volcanoes(ffl_job *job, ffl_terrain *t, const ffl_building *b,
                                 ffl_dissection how);

/* Lets the rivers out of the basins that volcanoes have closed. */
ffl_status ffl_cut_gorges(ffl_job *job, ffl_terrain *t, const ffl_building *b);

/* Buries the low ground in gravel and sheets of ash, and breaks it with faults. Sets `wear` anew. */
ffl_status ffl_spread_ash(ffl_job *job, ffl_terrain *t, ffl_building *b);

void ffl_scatter_cinder_cones(ffl_terrain *t, const ffl_building *b);

#endif
