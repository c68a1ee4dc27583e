/* A program is the order in which a node and its ready inputs are evaluated, each once however many
 * nodes it feeds, with buffers reused as soon as their last reader is done. */
#ifndef FFL_WORLD_PROGRAM_H
#define FFL_WORLD_PROGRAM_H

#include "world/node.h"

/* Sets op->program, if it is not yet set. Every op behind it has an `index` below `op_count`. */
ffl_status ffl_program_build(ffl_op *op, size_t op_count, ffl_error *error);

/* The first node with rivers in op's program, or NULL. One under a warp is not in the program, and
 * rightly so: its rivers are not where its valleys end up. */
const ffl_op *ffl_program_find_rivers(const ffl_op *op);

/* Whether parameter `i` is an input that arrives evaluated. */
static inline bool ffl_is_ready_input(const ffl_node_type *type, int i)
{
    return type->params[i].kind == FFL_PARAM_INPUT && !type->info.section &&
           !(type->own_inputs >> i & 1);
}

#endif
