/* A program is the order in which a node and its ready inputs are evaluated, each once however many
 * nodes it feeds, with buffers reused as soon as their last reader is done. */
#ifndef FFL_WORLD_PROGRAM_H
#define FFL_WORLD_PROGRAM_H

#include "world/node.h"

/* Sets op->program, if it is not yet set. Every op behind it has an `index` below `op_count`. */
ffl_status ffl_program_build(ffl_op *op, size_t op_count, ffl_error *error);

/* The nodes of op's program in order, from 0; NULL past the end. */
const ffl_op *ffl_program_step(const ffl_op *op, int index);

/* As ffl_evaluate, as if the node `given`, which has no ready inputs, gave what `out` holds at first.
 */
ffl_status ffl_evaluate_given(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                              const ffl_op *given, float *out);

/* As ffl_evaluate, but each node of this type in op's own program passes its first input on. */
ffl_status ffl_evaluate_without(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                                const ffl_node_type *type, float *out);

/* Whether parameter `i` is an input that arrives evaluated. */
static inline bool ffl_is_ready_input(const ffl_node_type *type, int i)
{
    return type->params[i].kind == FFL_PARAM_INPUT && !type->info.section &&
           !(type->own_inputs >> i & 1);
}

#endif
