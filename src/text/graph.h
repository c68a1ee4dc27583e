/* Questions about a recipe's graph, answered from the node table. */
#ifndef FFL_TEXT_GRAPH_H
#define FFL_TEXT_GRAPH_H

#include "farfell/features.h"

const ffl_type_info *ffl_graph_find_type(const char *name);
const ffl_param_info *ffl_graph_find_param(const ffl_type_info *type, const char *name);

/* "name" and "version", and then the type's parameters. */
const ffl_param_info *ffl_graph_any_param(const ffl_recipe *recipe, const ffl_type_info *type,
                                          size_t index);

/* Empty and not set, if the node has no such parameter. */
ffl_value ffl_graph_value(const ffl_recipe *recipe, ffl_node node, const char *param);

/* The same, or the default if `node` is FFL_NO_NODE, as a section that was left out is. */
ffl_value ffl_graph_value_or_default(const ffl_recipe *recipe, ffl_node node,
                                     const ffl_param_info *param);

/* Whether two values of one parameter are the same number, text or list. Sources are not compared. */
bool ffl_graph_same_value(const ffl_value *a, const ffl_value *b);

ffl_node ffl_graph_count(const ffl_recipe *recipe);

size_t ffl_graph_feature_count(const ffl_recipe *recipe);
bool ffl_graph_is_feature(const ffl_recipe *recipe, ffl_node node);

bool ffl_graph_node_is(const ffl_recipe *recipe, ffl_node node, const char *type);

/* The first node of this type, from number `first` on, to which `node` leads through `source` inputs;
 * or FFL_NO_NODE. */
ffl_node ffl_graph_reader(const ffl_recipe *recipe, ffl_node node, const char *type, ffl_node first);

/* For each node, how many inputs and sections it feeds on the way to the root: 0 if it is unused, and
 * 1 for the root and each feature in the list. The caller frees the result, which is NULL without
 * memory. */
int32_t *ffl_graph_count_uses(const ffl_recipe *recipe, ffl_node *node_count);

/* The same as if there were no features. */
int32_t *ffl_graph_count_ground_uses(const ffl_recipe *recipe, ffl_node *node_count);

#endif
