#include "text/pass.h"

#include "text/graph.h"

#include <string.h>

bool ffl_pass_take(text_pass *p)
{
    p->differs = true;
    p->is_over = !p->layout.splicer.count && !p->addition_count;
    return p->is_over;
}

text_entry ffl_pass_entry_of(const text_pass *p, ffl_node node, const char *key)
{
    const text_value *mapping = p->mappings[node];
    const text_item *found = ffl_tree_find_key(mapping, key);
    return (text_entry){mapping, found && found < mapping->items + mapping->own_count ? found : NULL};
}

bool ffl_pass_holds_node(text_entry entry)
{
    return entry.key && entry.key[1].value->kind == TEXT_MAPPING && !ffl_is_alias(&entry.key[1]);
}

void ffl_pass_set(text_pass *p, ffl_node node, text_new value)
{
    text_entry entry = ffl_pass_entry_of(p, node, value.key);
    p->differs = true;
    if (!entry.key) {
        if (p->addition_count < TEXT_MAX_ADDITIONS)
            p->additions[p->addition_count++] = value;
    } else if (ffl_pass_holds_node(
                   entry)) { /* cleared first, so that the new value cannot refer into it */
        if (!ffl_pass_take(p))
            return;
        ffl_detach_references(&p->layout, &p->read, p->mappings, entry.key[1].span, (text_span){0});
        ffl_layout_set(&p->layout, entry, &(text_new){.form = TEXT_FORM_NUMBER}, NULL);
    } else if (ffl_is_aliased(&p->read.tree, entry.key[1].span)) {
        if (ffl_pass_take(p))
            ffl_detach_aliases(&p->layout, &p->read, entry.key[1].span);
    } else {
        ffl_layout_set(&p->layout, entry, &value,
                       ffl_graph_value(p->read.recipe, node, value.key).list);
    }
}

void ffl_pass_remove_key(text_pass *p, ffl_node node, const char *key)
{
    text_entry entry = ffl_pass_entry_of(p, node, key);
    if (!ffl_pass_take(p) || !entry.key)
        return;
    text_span span = {entry.key->span.start, entry.key[1].span.end};
    ffl_detach_references(&p->layout, &p->read, p->mappings, span, (text_span){0});
    ffl_layout_remove(&p->layout, entry);
}

void ffl_pass_add_pair(text_pass *p, text_pair made)
{
    p->is_paired[made.had] = true;
    p->pairs[p->pair_count++] = made;
}

text_new ffl_pass_new_value(const ffl_value *wanted)
{
    const ffl_param_info *param = wanted->info;
    text_new value = {TEXT_FORM_NUMBER, param->name,   wanted->text, wanted->number,
                      wanted->list,     wanted->count, .columns = 1};
    if (param->kind == FFL_PARAM_LIST) {
        value.form = TEXT_FORM_LIST;
        value.columns = param->max_rows > 1 ? (size_t)param->columns : 1;
    } else if (param->kind == FFL_PARAM_CHOICE || param->kind == FFL_PARAM_TEXT) {
        value.form = strcmp(param->name, "file") == 0 ? TEXT_FORM_PATHS : TEXT_FORM_WORD;
    }
    return value;
}
