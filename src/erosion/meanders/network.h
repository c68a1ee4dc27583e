/* A landmass's rivers while they are laid again, a whole stem at a time and from the mouths up. */
#ifndef FFL_EROSION_MEANDERS_NETWORK_H
#define FFL_EROSION_MEANDERS_NETWORK_H

#include "erosion/terrain.h"

typedef struct ffl_laid_node {
    ffl_river_node node;
    int housemate; /* the next node of the same sample, or -1 */
} ffl_laid_node;

typedef struct ffl_network {
    ffl_terrain *t;
    ffl_laid_node *laid;
    size_t capacity;
    int count;
    int stem;   /* the first node of the stem that is being laid; those before it are done */
    int *homes; /* for each sample, 1 more than its first node that is done, or 0 */
} ffl_network;

/* Adds to the stem, downstream. */
ffl_status ffl_network_add(ffl_job *job, ffl_network *net, ffl_river_node node);

/* As that, for a node that is moved to a place in cells. */
ffl_status ffl_network_add_at(ffl_job *job, ffl_network *net, ffl_river_node node, float x, float z);

/* The nearest node that is done, within `radius` cells of a place, or -1. If `from` is not NULL, only
 * those that it could flow into count. */
int ffl_network_nearest(const ffl_network *net, float x, float z, float radius,
                        const ffl_river_node *from);

/* Leads the stem on to the node `target`, whose water must be no higher than that of its end, and ends
 * it at the first larger river that it meets. With a target of -1, the stem ends in a mouth. */
ffl_status ffl_network_join(ffl_job *job, ffl_network *net, int target);

/* Replaces the terrain's nodes. */
ffl_status ffl_network_keep(ffl_job *job, ffl_network *net);

#endif
