/* The list of node types. */
#ifndef FFL_WORLD_TYPES_H
#define FFL_WORLD_TYPES_H

#include "world/node.h"

/* The root's parameters. */
enum {
    FFL_ROOT_HEIGHT,
    FFL_ROOT_SEA_LEVEL,
    FFL_ROOT_SPACING,
    FFL_ROOT_VIEW_SIZE,
    FFL_ROOT_CLIMATE,
    FFL_ROOT_SURFACE,
    FFL_ROOT_STRATA,
    FFL_ROOT_SCATTER,
    FFL_ROOT_RAILWAY
};

extern const ffl_node_type ffl_world_node, ffl_constant_node;

/* NULL past the end, and for an unknown name. */
const ffl_node_type *ffl_node_type_at(size_t index);
const ffl_node_type *ffl_node_type_named(const char *name);

#endif
