/* How deep a stream in loose ground lies in its valley, and in its valley's floor. */
#ifndef FFL_EROSION_STREAM_LEVELS_H
#define FFL_EROSION_STREAM_LEVELS_H

#include "erosion/terrain.h"

/* Sets the node's `room`, for a valley that strays so many cells from its sample. Returns the level of
 * any lake that leaves it none, or FFL_NO_LAKE. */
float ffl_measure_room(const ffl_terrain *t, ffl_river_node *node, float stray);

/* Of the belt that a river has sunk in its flood plain: metres, times the root of its width. */
float ffl_belt_depth(const ffl_terrain *t);

/* Sets the water and the floor of a running stream, from those of the node below. */
void ffl_incise(const ffl_terrain *t, ffl_river_node *node, const ffl_river_node *next);

/* The floor with its sag must fall too, by at least half as much as without. */
static inline void ffl_keep_sag_falling(ffl_river_node *node, const ffl_river_node *next)
{
    node->sag = ffl_maxf(node->sag, next->sag - 0.5f * (node->floor - next->floor));
}

#endif
