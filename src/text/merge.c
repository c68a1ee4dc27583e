/* Joins two sets of edits to one recipe. Nodes are paired by their place in the graph. */
#include "text/graph.h"
#include "text/print.h"

#include <string.h>

typedef struct trio {
    ffl_node base, ours, theirs;
} trio;

typedef struct merger {
    const ffl_recipe *base, *ours;
    ffl_recipe *theirs;
    ffl_node base_count;
    trio *paired;     /* for each node that theirs had at first; `ours` is 0 until it is */
    ffl_node *copies; /* for each of ours, its node in theirs, or 0 */
    ffl_node *seen;   /* for each of the base's, what it was compared with, or 0 */
    ffl_error *error;
} merger;

static const ffl_type_info *type_of(const ffl_recipe *recipe, ffl_node node)
{
    return node == FFL_NO_NODE ? NULL : ffl_recipe_get_type(recipe, node);
}

static ffl_status store(const merger *m, ffl_node node, const ffl_value *value)
{
    const ffl_param_info *param = value->info;
    if (param->kind == FFL_PARAM_LIST)
        return ffl_recipe_set_list(m->theirs, node, param->name, value->list, value->count, m->error);
    if (param->kind == FFL_PARAM_CHOICE || param->kind == FFL_PARAM_TEXT)
        return ffl_recipe_set_text(m->theirs, node, param->name, value->text, m->error);
    if (param->kind == FFL_PARAM_SECTION)
        return ffl_recipe_connect(m->theirs, node, param->name, FFL_NO_NODE, m->error);
    return ffl_recipe_set_number(m->theirs, node, param->name, value->number, m->error);
}

/* Gives `node` of theirs our value, with any nodes that feed it. */
static ffl_status graft(merger *m, ffl_node node, const ffl_value *value)
{
    if (value->source == FFL_NO_NODE)
        return store(m, node, value);
    ffl_node *copy = &m->copies[value->source];
    const ffl_type_info *type = type_of(m->ours, value->source);
    const ffl_param_info *param;
    bool is_new = !*copy;
    if (is_new)
        TEXT_TRY(ffl_recipe_add(m->theirs, type->name, copy, m->error));
    for (size_t i = 0; is_new && (param = ffl_graph_any_param(m->ours, type, i)); i++) {
        ffl_value own = ffl_graph_value(m->ours, value->source, param->name);
        if (own.is_set)
            TEXT_TRY(graft(m, *copy, &own));
    }
    return ffl_recipe_connect(m->theirs, node, value->info->name, *copy, m->error);
}

static bool is_unedited(const merger *m, const ffl_value *base, const ffl_value *ours)
{
    const ffl_type_info *type = type_of(m->base, base->source);
    if (type != type_of(m->ours, ours->source))
        return false;
    if (!type)
        return ffl_graph_same_value(base, ours);
    if (m->seen[base->source])
        return m->seen[base->source] == ours->source;
    m->seen[base->source] = ours->source;
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_graph_any_param(m->ours, type, i)); i++) {
        ffl_value before = ffl_graph_value(m->base, base->source, param->name);
        ffl_value after = ffl_graph_value(m->ours, ours->source, param->name);
        if (!is_unedited(m, &before, &after))
            return false;
    }
    return true;
}

static ffl_status merge_node(merger *m, trio node);

static ffl_status merge_param(merger *m, trio node, const ffl_param_info *param)
{
    ffl_value base = ffl_graph_value_or_default(m->base, node.base, param);
    ffl_value ours = ffl_graph_value_or_default(m->ours, node.ours, param);
    trio source = {base.source, ours.source,
                   ffl_graph_value(m->theirs, node.theirs, param->name).source};
    const ffl_type_info *type = type_of(m->theirs, source.theirs);
    /* A section that is left out stands for its defaults, unless being there is what counts. */
    if (type && type->section && (!param->optional || ours.source != FFL_NO_NODE))
        return merge_node(m, source);
    bool we_unshared = false;
    if (type && type == type_of(m->base, base.source) && type == type_of(m->ours, ours.source)) {
        trio *paired = &m->paired[source.theirs];
        if (paired->ours == ours.source)
            return FFL_OK;
        if (!paired->ours) {
            *paired = source;
            m->copies[ours.source] = source.theirs;
            return merge_node(m, source);
        }
        we_unshared = paired->base == base.source;
    }
    memset(m->seen, 0, (size_t)m->base_count * sizeof *m->seen);
    if (!we_unshared && is_unedited(m, &base, &ours))
        return FFL_OK;
    if (param->kind != FFL_PARAM_SECTION || param->optional)
        return graft(m, node.theirs, &ours);
    TEXT_TRY(ffl_recipe_add(m->theirs, param->name, &source.theirs, m->error));
    TEXT_TRY(ffl_recipe_connect(m->theirs, node.theirs, param->name, source.theirs, m->error));
    return merge_node(m, source);
}

static ffl_status merge_node(merger *m, trio node)
{
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_graph_any_param(m->ours, type_of(m->theirs, node.theirs), i)); i++)
        TEXT_TRY(merge_param(m, node, param));
    return FFL_OK;
}

ffl_status ffl_merge(const ffl_recipe *base, const ffl_recipe *ours, ffl_recipe *theirs,
                     ffl_error *error)
{
    merger m = {base, ours, theirs, ffl_graph_count(base), .error = error};
    m.paired = calloc((size_t)ffl_graph_count(theirs), sizeof *m.paired);
    m.copies = calloc((size_t)ffl_graph_count(ours), sizeof *m.copies);
    m.seen = calloc((size_t)m.base_count, sizeof *m.seen);
    if (ffl_recipe_get_seed(ours) != ffl_recipe_get_seed(base))
        ffl_recipe_set_seed(theirs, ffl_recipe_get_seed(ours));
    ffl_status status = m.paired && m.copies && m.seen
                            ? merge_node(&m, (trio){FFL_ROOT, FFL_ROOT, FFL_ROOT})
                            : TEXT_FAIL_MEMORY(error);
    free(m.paired);
    free(m.copies);
    free(m.seen);
    return status;
}
