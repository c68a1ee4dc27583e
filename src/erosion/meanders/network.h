/* A landmass's rivers while they are laid again, a whole stem at a time and from the mouths up.
 * Threads lay stems in drafts of their own, beside the nodes that are done, and the drafts are then
 * added together. */
#ifndef FFL_EROSION_MEANDERS_NETWORK_H
#define FFL_EROSION_MEANDERS_NETWORK_H

#include "erosion/terrain.h"

#define FFL_SEARCH_CELLS 14.0f /* the furthest that a stream is led to meet a river */

typedef struct ffl_laid_node {
    ffl_river_node node;
    int housemate; /* the next node of the same sample, or -1 */
} ffl_laid_node;

typedef struct ffl_network {
    ffl_terrain *t;
    ffl_laid_node *laid;
    size_t capacity;
    int count;
    atomic_int *homes;    /* for each sample, 1 more than one of its nodes, or 0 */
    atomic_int *row_ends; /* 1 more than there are rows: 0, and then how many nodes each has */
} ffl_network;

/* Its nodes are numbered on from the network's, until it is added. */
typedef struct ffl_draft {
    const ffl_network *net;
    ffl_river_node *nodes;
    size_t capacity;
    int count;
    int stem;  /* the first node of the stem that is being laid */
    int moved; /* what was added to its numbers */
} ffl_draft;

/* Adds to the stem, downstream. */
ffl_status ffl_draft_add(ffl_job *job, ffl_draft *draft, ffl_river_node node);

/* As that, for a node that is moved to a place in cells. */
ffl_status ffl_draft_add_at(ffl_job *job, ffl_draft *draft, ffl_river_node node, float x, float z);

/* The nearest node that is done, within `radius` cells of a place, or -1. If `from` is not NULL, only
 * those that it could flow into count. */
int ffl_network_nearest(const ffl_network *net, float x, float z, float radius,
                        const ffl_river_node *from);

/* Leads the stem on to the node `target`, whose water must be no higher than that of its end, and ends
 * it at the first larger river that it meets. With a target of -1, the stem ends in a mouth. */
ffl_status ffl_draft_join(ffl_job *job, ffl_draft *draft, int target);

ffl_status ffl_network_add(ffl_job *job, ffl_network *net, ffl_draft *drafts, size_t count);

/* Replaces the terrain's nodes. */
ffl_status ffl_network_keep(ffl_job *job, ffl_network *net);

#endif
