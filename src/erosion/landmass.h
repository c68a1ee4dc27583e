/* A landmass, solved down to one level. A finite map is one landmass. */
#ifndef FFL_EROSION_LANDMASS_H
#define FFL_EROSION_LANDMASS_H

#include "base/cache.h"
#include "erosion/layout.h"
#include "erosion/planes.h"

/* A sample that a river runs through. Positions are in cells from the landmass's first sample. */
typedef struct ffl_river_node {
    int sample;
    int next;      /* the node downstream; its own index at a mouth */
    int above;     /* the largest river's node upstream; its own index at a spring */
    bool is_start; /* a spring, or a lake's deepest point: a river starts exactly here */
    bool is_still; /* in a lake */
    bool is_main;  /* the largest of the rivers that join at `next` */
    bool is_free;  /* it has left the lattice, and its nodes lie close enough to show every bend */
    bool is_dry;   /* a course that the river has left: it has a valley, but no channel */
    /* On a continent. */
    bool is_trunk;
    bool is_gate;    /* where a trunk passes to another piece, which has it in the very same place */
    bool is_foreign; /* another piece draws it */
    float valley_x, valley_z, channel_x, channel_z;
    float water; /* never rises downstream */
    float floor; /* of the valley; always falls downstream */
    float area, width;
    float plain; /* metres of flood plain on either side */
    float slope;
    float sag;  /* in loose ground, by which the coarsest cut of its valley is held up */
    float room; /* in loose ground, the metres that its valley may reach and still spare the lakes */
} ffl_river_node;

/* No node lies further than this from its sample, and no valley reaches further from its node. */
enum { FFL_NODE_STRAY = 3, FFL_VALLEY_REACH = 5 };

/* A lake that may be larger than a piece of a continent. It is named by a place at its way out. */
typedef struct ffl_river_lake {
    double x, z;
    float level;
    int32_t is_dry; /* a salt pan; this wide, so that what is stored has no padding */
} ffl_river_lake;

typedef struct ffl_landmass {
    ffl_box box;
    const float *height, *steepness;
    const float *area;    /* the catchment; 0 at outlets */
    const uint16_t *lake; /* an index into `lake_levels`; 0, for no lake, has FFL_NO_LAKE */
    const float *lake_levels;
    int first_river_lake; /* lakes from this number on are also in `river_lakes` */
    const ffl_river_lake *river_lakes;
    const ffl_river_node *nodes; /* in order of sample; none above the solve level */
    const int *row_nodes;        /* the first node of each row, and then their count */
    ffl_planes planes;           /* all that were kept, those above among them */
} ffl_landmass;

/* The solved landmass is `cached->data`. */
ffl_status ffl_landmass_get(ffl_job *job, const ffl_land *land, ffl_landmass_name name, int level,
                            ffl_cached *cached);

/* The landmasses that may have land in a box of any level up to the layout's, in scratch memory. */
ffl_status ffl_landmasses_near(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                               ffl_landmass_name **names, int *count);

/* `m` lasts until the visitor returns. */
typedef ffl_status ffl_landmass_visitor(ffl_job *job, const ffl_landmass *m, ffl_landmass_name name,
                                        void *user);

/* Visits each of those in turn, solved down to `level`, until one fails. */
ffl_status ffl_each_landmass_near(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                  ffl_landmass_visitor *visit, void *user);

#endif
