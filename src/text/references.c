#include "text/references.h"

#include "text/graph.h"

#include <string.h>

static bool is_within(text_span part, text_span whole)
{
    return part.start >= whole.start && part.end <= whole.end && part.start < whole.end;
}

bool ffl_is_aliased(const text_tree *tree, text_span span)
{
    for (size_t i = 0; i < tree->alias_count; i++)
        if (is_within(tree->aliases[i].value->span, span))
            return true;
    return false;
}

static void put_copy(text_layout *layout, const text_builder *read, const text_value *value)
{
    ffl_text_out *words = &layout->splicer.words;
    if (value->is_null) {
        ffl_text_add(words, "~");
    } else if (value->kind == TEXT_SCALAR) {
        bool is_signed =
            *value->text && !value->text[strspn(value->text, "0123456789+-.e")] && value->text[1];
        if (is_signed)
            ffl_text_add(words, "%s", value->text);
        else
            ffl_splice_scalar(&layout->splicer, value->text, value->quote);
    } else {
        bool is_mapping = value->kind == TEXT_MAPPING;
        const char *comma = "";
        ffl_text_add(words, "%c", is_mapping ? '{' : '[');
        for (size_t i = is_mapping; i < value->count && words->bytes <= TEXT_MAX_BYTES;
             i += 1 + is_mapping) {
            const text_value *item = value->items[i].value;
            const char *key = is_mapping ? value->items[i - 1].value->text : NULL;
            bool is_name = key && strcmp(key, "type") != 0 &&
                           ffl_build_named_node(read, item->text) != FFL_NO_NODE;
            if (is_name || (key && item->kind == TEXT_MAPPING))
                continue;
            ffl_text_add(words, "%s", comma);
            comma = ", ";
            if (key) {
                ffl_splice_scalar(&layout->splicer, key, layout->quote);
                ffl_text_add(words, ": ");
            }
            put_copy(layout, read, item);
        }
        ffl_text_add(words, "%c", is_mapping ? '}' : ']');
    }
}

static void detach(text_layout *layout, const text_builder *read, const text_item *alias)
{
    ffl_splice_replace(&layout->splicer, alias->span.start, alias->span.end);
    put_copy(layout, read, alias->value);
}

void ffl_detach_aliases(text_layout *layout, const text_builder *read, text_span span)
{
    for (size_t i = 0; i < read->tree.alias_count; i++)
        if (is_within(read->tree.aliases[i].value->span, span))
            detach(layout, read, &read->tree.aliases[i]);
}

/* The node that the mapping's item names as an input, or FFL_NO_NODE. */
static ffl_node named_by(const text_builder *read, const text_value *mapping, size_t item)
{
    ffl_node node = mapping == read->tree.root ? FFL_ROOT : mapping->built;
    if (node == FFL_NO_NODE || mapping->items[item].value->kind != TEXT_SCALAR ||
        mapping->items[item].value->is_null)
        return FFL_NO_NODE;
    return ffl_graph_value(read->recipe, node, mapping->items[item - 1].value->text).source;
}

static bool goes(text_span part, text_span span, text_span kept)
{
    return is_within(part, span) && !is_within(part, kept);
}

void ffl_detach_references(text_layout *layout, const text_builder *read,
                           const text_value *const *mappings, text_span span, text_span kept)
{
    for (const text_value *mapping = read->tree.newest; mapping; mapping = mapping->older) {
        for (size_t i = 1; mapping->kind == TEXT_MAPPING && i < mapping->count; i += 2) {
            ffl_node node = named_by(read, mapping, i);
            if (node != FFL_NO_NODE && goes(mappings[node]->span, span, kept) &&
                !goes(mapping->items[i].span, span, kept))
                ffl_layout_set_item(layout, &mapping->items[i], &(text_new){.form = TEXT_FORM_NUMBER});
        }
    }
    for (size_t i = 0; i < read->tree.alias_count; i++) {
        const text_item *alias = &read->tree.aliases[i];
        if (goes(alias->value->span, span, kept) && !goes(alias->span, span, kept))
            detach(layout, read, alias);
    }
}

void ffl_rename_references(text_layout *layout, const text_builder *read, const char *from,
                           const char *to)
{
    const text_value *nodes = ffl_tree_find(read->tree.root, "nodes");
    for (const text_value *mapping = read->tree.newest; mapping; mapping = mapping->older) {
        for (size_t i = 0; mapping->kind == TEXT_MAPPING && i < mapping->count; i++) {
            if (strcmp(mapping->items[i].value->text, from) != 0)
                continue;
            if (i % 2 ? strcmp(mapping->items[i - 1].value->text, "name") == 0 ||
                            named_by(read, mapping, i) != FFL_NO_NODE
                      : mapping == nodes)
                ffl_layout_set_item(layout, &mapping->items[i],
                                    &(text_new){TEXT_FORM_WORD, .text = to});
        }
    }
}
