/* Questions about a recipe's graph, answered from the node table. */
#ifndef FFL_IO_RECIPE_GRAPH_H
#define FFL_IO_RECIPE_GRAPH_H

#include "io/report.h"

const ffl_type_info *ffl_io_find_type(const char *name);
const ffl_param_info *ffl_io_find_param(const ffl_type_info *type, const char *name);

/* Of a parameter that the node is known to have. */
ffl_value ffl_io_value(const ffl_recipe *recipe, ffl_node node, const char *param);

bool ffl_io_node_is(const ffl_recipe *recipe, ffl_node node, const char *type);

/* For each node, how many inputs and sections it feeds on the way to the root: 0 if it is unused, and
 * 1 for the root. The caller frees the result, which is NULL without memory. */
int32_t *ffl_io_count_uses(const ffl_recipe *recipe, ffl_node *node_count);

#endif
