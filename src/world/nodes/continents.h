#ifndef FFL_WORLD_NODES_CONTINENTS_H
#define FFL_WORLD_NODES_CONTINENTS_H

#include "erosion/continents/regions.h"
#include "world/nodes/erosion.h"

typedef struct ffl_continents_state {
    ffl_land land; /* first, as in any node that makes water */
    ffl_continents continents;
} ffl_continents_state;

extern const ffl_node_type ffl_continents_node;

#endif
