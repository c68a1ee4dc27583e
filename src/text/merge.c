/* Joins two sets of edits to one recipe. Nodes are paired by their place in the graph. */
#include "text/graph.h"
#include "text/match.h"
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
    if (!value->is_set)
        return ffl_recipe_unset(m->theirs, node, param->name, m->error);
    if (param->kind == FFL_PARAM_LIST)
        return ffl_recipe_set_list(m->theirs, node, param->name, value->list, value->count, m->error);
    if (param->kind == FFL_PARAM_CHOICE || param->kind == FFL_PARAM_TEXT)
        return ffl_recipe_set_text(m->theirs, node, param->name, value->text, m->error);
    return ffl_recipe_set_number(m->theirs, node, param->name, value->number, m->error);
}

static ffl_status graft(merger *m, ffl_node node, const ffl_value *value);

/* Gives theirs a copy of our node, unless it has one. */
static ffl_status copy_node(merger *m, ffl_node ours)
{
    if (m->copies[ours])
        return FFL_OK;
    const ffl_type_info *type = type_of(m->ours, ours);
    TEXT_TRY(ffl_recipe_add(m->theirs, type->name, &m->copies[ours], m->error));
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_graph_any_param(m->ours, type, i)); i++) {
        ffl_value own = ffl_graph_value(m->ours, ours, param->name);
        if (own.is_set)
            TEXT_TRY(graft(m, m->copies[ours], &own));
    }
    return FFL_OK;
}

/* Gives `node` of theirs our value, with any nodes that feed it. */
static ffl_status graft(merger *m, ffl_node node, const ffl_value *value)
{
    if (value->source == FFL_NO_NODE)
        return store(m, node, value);
    TEXT_TRY(copy_node(m, value->source));
    return ffl_recipe_connect(m->theirs, node, value->info->name, m->copies[value->source], m->error);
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
    if (base.source != FFL_NO_NODE)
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

/* ---- Features */

static bool is_same_feature(const merger *m, trio node)
{
    memset(m->seen, 0, (size_t)m->base_count * sizeof *m->seen);
    return is_unedited(m, &(ffl_value){.source = node.base}, &(ffl_value){.source = node.ours});
}

/* The place in their list after a feature, or its start for FFL_NO_NODE. */
static size_t place_after(const merger *m, ffl_node feature, size_t count)
{
    while (count > 0 && ffl_recipe_feature_at(m->theirs, count - 1) != feature)
        count--;
    return count;
}

/* `their_nodes` has, for each feature of the base, its node in theirs or FFL_NO_NODE. */
static ffl_status merge_lists(merger *m, const text_match *ours, const text_match *in_order,
                              const ffl_node *their_nodes)
{
    for (size_t i = ours->old_count; i-- > 0;)
        if (ours->new_of[i] == TEXT_UNMATCHED && their_nodes[i] != FFL_NO_NODE)
            TEXT_TRY(ffl_recipe_remove_feature(m->theirs, their_nodes[i], m->error));
    size_t count = ffl_graph_feature_count(m->theirs);
    ffl_node before = FFL_NO_NODE;
    for (size_t j = 0; j < ours->new_count; j++) {
        size_t i = ours->old_of[j];
        trio node = {ffl_recipe_feature_at(m->base, i), ffl_recipe_feature_at(m->ours, j),
                     i == TEXT_UNMATCHED ? FFL_NO_NODE : their_nodes[i]};
        bool is_placed = node.theirs != FFL_NO_NODE && in_order->old_of[j] != TEXT_UNMATCHED;
        if (node.theirs != FFL_NO_NODE) {
            TEXT_TRY(merge_node(m, node));
        } else if (node.base == FFL_NO_NODE || !is_same_feature(m, node)) {
            TEXT_TRY(copy_node(m, node.ours));
            node.theirs = m->copies[node.ours];
            count++;
        } else {
            continue;
        }
        if (!is_placed) {
            TEXT_TRY(ffl_recipe_remove_feature(m->theirs, node.theirs, m->error));
            TEXT_TRY(ffl_recipe_move_feature(m->theirs, node.theirs, place_after(m, before, count - 1),
                                             m->error));
        }
        before = node.theirs;
    }
    return FFL_OK;
}

static ffl_status merge_features(merger *m)
{
    text_match ours = {0}, in_order = {0}, theirs = {0};
    bool is_matched = ffl_match_features(m->base, m->ours, false, &ours) &&
                      ffl_match_features(m->base, m->ours, true, &in_order) &&
                      ffl_match_features(m->base, m->theirs, false, &theirs);
    ffl_node *nodes = is_matched ? calloc(theirs.old_count + 1, sizeof *nodes) : NULL;
    for (size_t i = 0; nodes && i < theirs.old_count; i++)
        nodes[i] = ffl_recipe_feature_at(m->theirs, theirs.new_of[i]);
    ffl_status status = nodes ? merge_lists(m, &ours, &in_order, nodes) : TEXT_FAIL_MEMORY(m->error);
    free(nodes);
    free(ours.new_of);
    free(in_order.new_of);
    free(theirs.new_of);
    return status;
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
    if (status == FFL_OK)
        status = merge_features(&m);
    free(m.paired);
    free(m.copies);
    free(m.seen);
    return status;
}
