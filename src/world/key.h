/* The keys of compiled nodes, under which their results are cached. */
#ifndef FFL_WORLD_KEY_H
#define FFL_WORLD_KEY_H

#include "world/node.h"

/* A hash of the node's type, its parameters and all behind it, but for the parameters that `ignored`
 * names. That list ends with NULL, or is NULL. */
uint64_t ffl_key_of(const ffl_op *op, const char *const *ignored);

/* See `is_fleeting` in ffl_op. */
bool ffl_has_fleeting_key(const ffl_op *op);

#endif
