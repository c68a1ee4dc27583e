#include "text/graph.h"

#include <stdlib.h>
#include <string.h>

const ffl_type_info *ffl_graph_find_type(const char *name)
{
    for (size_t i = 0;; i++) {
        const ffl_type_info *type = ffl_type_at(i);
        if (!type || strcmp(type->name, name) == 0)
            return type;
    }
}

const ffl_param_info *ffl_graph_find_param(const ffl_type_info *type, const char *name)
{
    for (size_t i = 0;; i++) {
        const ffl_param_info *param = ffl_param_at(type, i);
        if (!param || strcmp(param->name, name) == 0)
            return param;
    }
}

const ffl_param_info *ffl_graph_any_param(const ffl_recipe *recipe, const ffl_type_info *type,
                                          size_t index)
{
    return index < 2 ? ffl_graph_value(recipe, FFL_ROOT, index ? "version" : "name").info
                     : ffl_param_at(type, index - 2);
}

ffl_value ffl_graph_value(const ffl_recipe *recipe, ffl_node node, const char *param)
{
    ffl_value value;
    if (ffl_recipe_get(recipe, node, param, &value, NULL) != FFL_OK)
        return (ffl_value){.text = "", .source = FFL_NO_NODE};
    return value;
}

ffl_value ffl_graph_value_or_default(const ffl_recipe *recipe, ffl_node node,
                                     const ffl_param_info *param)
{
    if (node != FFL_NO_NODE)
        return ffl_graph_value(recipe, node, param->name);
    const char *text = param->kind == FFL_PARAM_CHOICE ? param->choices[(size_t)param->initial] : "";
    return (ffl_value){.info = param, .number = param->initial, .text = text, .source = FFL_NO_NODE};
}

bool ffl_graph_same_value(const ffl_value *a, const ffl_value *b)
{
    if (a->info->kind == FFL_PARAM_TEXT)
        return strcmp(a->text, b->text) == 0;
    if (a->info->kind != FFL_PARAM_LIST)
        return a->number == b->number &&
               (!(a->info->required || a->info->optional) || a->is_set == b->is_set);
    size_t same = 0;
    while (same < a->count && same < b->count && a->list[same] == b->list[same])
        same++;
    return same == a->count && same == b->count;
}

ffl_node ffl_graph_count(const ffl_recipe *recipe)
{
    ffl_node count = 1;
    while (ffl_recipe_get_type(recipe, count))
        count++;
    return count;
}

size_t ffl_graph_feature_count(const ffl_recipe *recipe)
{
    size_t count = 0;
    while (ffl_recipe_feature_at(recipe, count) != FFL_NO_NODE)
        count++;
    return count;
}

bool ffl_graph_is_feature(const ffl_recipe *recipe, ffl_node node)
{
    return ffl_type_is_feature(ffl_recipe_get_type(recipe, node));
}

bool ffl_graph_node_is(const ffl_recipe *recipe, ffl_node node, const char *type)
{
    return strcmp(ffl_recipe_get_type(recipe, node)->name, type) == 0;
}

static int32_t *count_uses(const ffl_recipe *recipe, bool with_features, ffl_node *node_count)
{
    ffl_node count = *node_count = ffl_graph_count(recipe);
    int32_t *uses = calloc(2 * (size_t)count, sizeof *uses);
    if (!uses)
        return NULL;
    ffl_node *waiting = uses + count;
    size_t waiting_count = 0;
    waiting[waiting_count++] = FFL_ROOT;
    uses[FFL_ROOT] = 1;
    for (ffl_node feature;
         with_features && (feature = ffl_recipe_feature_at(recipe, waiting_count - 1)) != FFL_NO_NODE;)
        uses[waiting[waiting_count++] = feature] = 1;
    while (waiting_count > 0) {
        ffl_node node = waiting[--waiting_count];
        const ffl_param_info *param;
        for (size_t i = 0; (param = ffl_param_at(ffl_recipe_get_type(recipe, node), i)); i++) {
            ffl_node source = ffl_graph_value(recipe, node, param->name).source;
            if (source != FFL_NO_NODE && uses[source]++ == 0)
                waiting[waiting_count++] = source;
        }
    }
    return uses;
}

int32_t *ffl_graph_count_uses(const ffl_recipe *recipe, ffl_node *node_count)
{
    return count_uses(recipe, true, node_count);
}

int32_t *ffl_graph_count_ground_uses(const ffl_recipe *recipe, ffl_node *node_count)
{
    return count_uses(recipe, false, node_count);
}

ffl_node ffl_graph_reader(const ffl_recipe *recipe, ffl_node node, const char *type, ffl_node first)
{
    const ffl_node count = ffl_graph_count(recipe);
    for (ffl_node reader = first; reader < count; reader++) {
        ffl_node at = ffl_graph_node_is(recipe, reader, type) ? reader : FFL_NO_NODE;
        /* A recipe that has not been checked yet may have a loop. */
        for (ffl_node steps = 0; at != FFL_NO_NODE && at != node && steps < count; steps++)
            at = ffl_graph_value(recipe, at, "source").source;
        if (at == node)
            return reader;
    }
    return FFL_NO_NODE;
}
