/* Edits the list of features in a recipe's text. */
#include "text/graph.h"
#include "text/match.h"
#include "text/pass.h"

/* Takes out a key that the wanted feature leaves unset, as the only edit to its mapping. */
static bool unset_key(text_pass *p, text_pair node, const ffl_param_info *param)
{
    ffl_value had = ffl_graph_value(p->read.recipe, node.had, param->name);
    ffl_value wanted = ffl_graph_value(p->wanted, node.wanted, param->name);
    if (wanted.is_set || !had.is_set ||
        (had.source == FFL_NO_NODE && ffl_graph_same_value(&had, &wanted)))
        return false;
    text_entry entry = ffl_pass_entry_of(p, node.had, param->name);
    p->differs = true;
    if (!entry.key) /* it comes from "<<" */
        ffl_pass_set(p, node.had, (text_new){TEXT_FORM_TOKEN, param->name, .text = "null"});
    else if (ffl_pass_holds_node(entry) || ffl_is_aliased(&p->read.tree, entry.key[1].span))
        ffl_pass_remove_key(p, node.had, param->name);
    else
        ffl_layout_remove(&p->layout, entry);
    return true;
}

void ffl_pass_compare_feature(text_pass *p, text_pair node)
{
    const ffl_type_info *type = ffl_recipe_get_type(p->wanted, node.wanted);
    const ffl_param_info *param;
    bool has_lost = false;
    for (size_t i = 0; !has_lost && (param = ffl_graph_any_param(p->wanted, type, i)); i++)
        has_lost = unset_key(p, node, param);
    for (size_t i = 0; !has_lost && !p->is_over && (param = ffl_graph_any_param(p->wanted, type, i));
         i++)
        ffl_pass_compare_param(p, node, param);
}

/* Its inputs are left to the next pass. */
static void insert_feature(text_pass *p, text_entry list, size_t index, ffl_node wanted, bool is_more)
{
    const ffl_type_info *type = ffl_recipe_get_type(p->wanted, wanted);
    text_new keys[TEXT_MAX_ADDITIONS] = {{TEXT_FORM_WORD, "type", .text = type->name}};
    text_new mapping = {TEXT_FORM_KEYS, .count = 1, .keys = keys};
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_graph_any_param(p->wanted, type, i)); i++) {
        ffl_value value = ffl_graph_value(p->wanted, wanted, param->name);
        if (value.is_set && value.source == FFL_NO_NODE && mapping.count < TEXT_MAX_ADDITIONS)
            keys[mapping.count++] = ffl_pass_new_value(&value);
    }
    ffl_layout_insert(&p->layout, list, index, &mapping, is_more);
}

static void remove_features(text_pass *p, const text_value *list, const text_match *match)
{
    for (size_t i = 0; i < match->old_count; i++) {
        if (match->new_of[i] != TEXT_UNMATCHED)
            continue;
        const text_item *item = &list->items[i];
        bool is_needed = ffl_is_aliased(&p->read.tree, item->span);
        for (size_t k = 0; k < item->value->count; k++)
            is_needed |= item->value->items[k].value->kind == TEXT_MAPPING;
        if (is_needed && p->layout.splicer.count)
            continue;
        if (is_needed)
            ffl_detach_references(&p->layout, &p->read, p->mappings, item->span, (text_span){0});
        ffl_layout_remove_item(&p->layout, list, i);
        if (is_needed)
            return;
    }
}

/* Features go, and then come, in passes of their own. After that the two lists pair off in order. */
static void compare_lists(text_pass *p, const text_match *match)
{
    size_t paired = 0;
    for (size_t i = 0; i < match->old_count; i++)
        paired += match->new_of[i] != TEXT_UNMATCHED;
    if (paired == match->old_count && paired == match->new_count) {
        for (size_t i = 0; i < paired; i++)
            ffl_pass_add_pair(p, (text_pair){ffl_recipe_feature_at(p->read.recipe, i),
                                             .wanted = ffl_recipe_feature_at(p->wanted, i)});
        return;
    }
    ffl_pass_take(p);
    const text_value *root = p->read.tree.root;
    text_entry list = ffl_pass_entry_of(p, FFL_ROOT, "features");
    if (!list.key) {
        text_new empty = {root->is_block ? TEXT_FORM_OPEN_MAPPING : TEXT_FORM_TOKEN, "features",
                          .text = "[]"};
        ffl_layout_add(&p->layout, root, list, &empty, 1);
    } else if (paired < match->old_count) {
        remove_features(p, list.key[1].value, match);
    } else {
        for (size_t j = 0, index = 0; j < match->new_count; j++)
            if (match->old_of[j] != TEXT_UNMATCHED)
                index++;
            else
                insert_feature(p, list, index, ffl_recipe_feature_at(p->wanted, j),
                               j > 0 && match->old_of[j - 1] == TEXT_UNMATCHED);
    }
}

bool ffl_pass_compare_feature_lists(text_pass *p)
{
    text_match match;
    bool is_matched = ffl_match_features(p->read.recipe, p->wanted, true, &match);
    if (is_matched)
        compare_lists(p, &match);
    free(match.new_of);
    return is_matched;
}
