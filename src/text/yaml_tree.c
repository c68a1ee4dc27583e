#include "text/yaml_tree.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* Keys and anchors are searched one by one, so their limits also bound the time. */
enum { MAX_VALUES = 500000, MAX_KEYS = 1024, MAX_ANCHORS = 1024 };

typedef struct tree_parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    const char *text;
    size_t length;
    text_tree *tree;
    size_t values;
    struct {
        char *name;
        text_value *value;
    } anchors[MAX_ANCHORS];
    size_t anchor_count;
    ffl_error *error;
} tree_parser;

static ffl_status fail_syntax(tree_parser *parser)
{
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR || !yaml->problem) /* some allocations fail unnamed */
        return TEXT_FAIL_MEMORY(parser->error);
    if (yaml->error == YAML_READER_ERROR) {
        parser->tree->error_line = 1;
        for (size_t i = 0; i < yaml->problem_offset && i < parser->length; i++)
            parser->tree->error_line += parser->text[i] == '\n';
        return TEXT_FAIL(parser->error, FFL_ERROR_FORMAT, "%s; save the recipe as UTF-8 text",
                         yaml->problem);
    }
    parser->tree->error_line = (int)yaml->problem_mark.line + 1;
    if (yaml->buffer.pointer && *yaml->buffer.pointer == '\t')
        return TEXT_FAIL(parser->error, FFL_ERROR_FORMAT, "YAML does not allow a tab here; use spaces");
    if (yaml->buffer.pointer && *yaml->buffer.pointer == '`')
        return TEXT_FAIL(parser->error, FFL_ERROR_FORMAT,
                         "``` is Markdown, not YAML; remove the lines that start with it");
    if (strcmp(yaml->problem, "could not find expected ':'") == 0) {
        parser->tree->error_line = (int)yaml->context_mark.line + 1;
        return TEXT_FAIL(parser->error, FFL_ERROR_FORMAT,
                         "bad YAML: put a colon and a space between a key and its value");
    }
    if (!yaml->context)
        return TEXT_FAIL(parser->error, FFL_ERROR_FORMAT,
                         "bad YAML: %s; check the indentation and colons", yaml->problem);
    return TEXT_FAIL(parser->error, FFL_ERROR_FORMAT, "bad YAML: %s, %s that starts on line %d",
                     yaml->problem, yaml->context, (int)yaml->context_mark.line + 1);
}

static ffl_status advance(tree_parser *parser)
{
    yaml_event_delete(&parser->event);
    if (!yaml_parser_parse(&parser->yaml, &parser->event))
        return fail_syntax(parser);
    parser->tree->error_line = (int)parser->event.start_mark.line + 1;
    return FFL_OK;
}

static text_span span_of(const yaml_event_t *event)
{
    return (text_span){event->start_mark.index, event->end_mark.index};
}

static ffl_status make_value(tree_parser *parser, text_kind kind, const char *text, text_value **made)
{
    text_value *value = malloc(sizeof *value);
    if (!value)
        return TEXT_FAIL_MEMORY(parser->error);
    *value = (text_value){.kind = kind,
                          .line = parser->tree->error_line,
                          .text = ffl_text_copy(text),
                          .span = span_of(&parser->event),
                          .built = FFL_NO_NODE,
                          .older = parser->tree->newest};
    *made = parser->tree->newest = value;
    return value->text ? FFL_OK : TEXT_FAIL_MEMORY(parser->error);
}

static ffl_status add_item(tree_parser *parser, text_item **items, size_t *count, text_item item)
{
    text_item *grown = ffl_text_grow(*items, *count, sizeof item);
    if (!grown)
        return TEXT_FAIL_MEMORY(parser->error);
    grown[(*count)++] = item;
    *items = grown;
    return FFL_OK;
}

static ffl_status append(tree_parser *parser, text_value *parent, text_item item)
{
    if (++parser->values > MAX_VALUES)
        return TEXT_FAIL(parser->error, FFL_ERROR_LIMIT,
                         "the recipe has more than %d values, counting those that aliases merge in",
                         MAX_VALUES);
    if (parent->kind == TEXT_MAPPING && parent->count == 2 * MAX_KEYS)
        return TEXT_FAIL(parser->error, FFL_ERROR_LIMIT, "a mapping has more than %d keys", MAX_KEYS);
    return add_item(parser, &parent->items, &parent->count, item);
}

const text_item *ffl_tree_find_key(const text_value *mapping, const char *key)
{
    for (size_t i = 0; i + 1 < mapping->count; i += 2)
        if (strcmp(mapping->items[i].value->text, key) == 0)
            return &mapping->items[i];
    return NULL;
}

text_value *ffl_tree_find(const text_value *mapping, const char *key)
{
    const text_item *found = ffl_tree_find_key(mapping, key);
    return found ? found[1].value : NULL;
}

/* Adds the keys of `source` that the mapping lacks. A name belongs to one node, so it stays behind. */
static ffl_status merge(tree_parser *parser, text_value *mapping, const text_value *source)
{
    if (source->kind != TEXT_MAPPING)
        return TEXT_FAIL(parser->error, FFL_ERROR_RECIPE,
                         "\"<<\" takes a mapping or a list of mappings");
    parser->values += source->count;
    for (size_t i = 0; i < source->count; i += 2) {
        const char *key = source->items[i].value->text;
        if (strcmp(key, "name") == 0 || ffl_tree_find(mapping, key))
            continue;
        TEXT_TRY(append(parser, mapping, source->items[i]));
        TEXT_TRY(append(parser, mapping, source->items[i + 1]));
    }
    if (parser->values > MAX_VALUES)
        return TEXT_FAIL(parser->error, FFL_ERROR_LIMIT, "aliases expand to more than %d values",
                         MAX_VALUES);
    return FFL_OK;
}

static ffl_status read_value(tree_parser *parser, int depth, text_value **value);

static ffl_status read_item(tree_parser *parser, int depth, text_item *item)
{
    bool is_alias = parser->event.type == YAML_ALIAS_EVENT;
    TEXT_TRY(read_value(parser, depth, &item->value));
    item->span = is_alias ? span_of(&parser->event) : item->value->span;
    if (!is_alias)
        return FFL_OK;
    return add_item(parser, &parser->tree->aliases, &parser->tree->alias_count, *item);
}

/* libyaml ends a block only where the next thing starts, after any comments. */
static void close_collection(const tree_parser *parser, text_value *value)
{
    value->own_count = value->count;
    value->span.end = value->is_block ? value->last_end : parser->event.end_mark.index;
}

static ffl_status read_mapping(tree_parser *parser, int depth, text_value *mapping)
{
    const text_value *merged = NULL;
    mapping->is_block = parser->event.data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE;
    mapping->last_end = mapping->span.end;
    TEXT_TRY(advance(parser));
    while (parser->event.type != YAML_MAPPING_END_EVENT) {
        text_item key, item;
        TEXT_TRY(read_item(parser, depth, &key));
        if (key.value->kind != TEXT_SCALAR)
            return TEXT_FAIL(parser->error, FFL_ERROR_RECIPE, "a key must be a word");
        bool merges = strcmp(key.value->text, "<<") == 0;
        if (merges ? merged != NULL : ffl_tree_find(mapping, key.value->text) != NULL)
            return TEXT_FAIL(parser->error, FFL_ERROR_RECIPE, "the key \"%s\" is repeated; keep one",
                             key.value->text);
        TEXT_TRY(advance(parser));
        TEXT_TRY(read_item(parser, depth, &item));
        mapping->last_key = key.span;
        mapping->last_end = item.span.end;
        if (merges) {
            merged = item.value;
        } else {
            TEXT_TRY(append(parser, mapping, key));
            TEXT_TRY(append(parser, mapping, item));
        }
        TEXT_TRY(advance(parser));
    }
    close_collection(parser, mapping);
    if (merged && merged->kind != TEXT_LIST)
        return merge(parser, mapping, merged);
    for (size_t i = 0; merged && i < merged->count; i++)
        TEXT_TRY(merge(parser, mapping, merged->items[i].value));
    return FFL_OK;
}

static ffl_status read_list(tree_parser *parser, int depth, text_value *list)
{
    list->is_block = parser->event.data.sequence_start.style == YAML_BLOCK_SEQUENCE_STYLE;
    list->last_end = list->span.end;
    TEXT_TRY(advance(parser));
    while (parser->event.type != YAML_SEQUENCE_END_EVENT) {
        text_item item;
        TEXT_TRY(read_item(parser, depth, &item));
        TEXT_TRY(append(parser, list, item));
        list->last_key = item.span;
        list->last_end = item.span.end;
        TEXT_TRY(advance(parser));
    }
    close_collection(parser, list);
    return FFL_OK;
}

static ffl_status read_scalar(tree_parser *parser, text_value **value)
{
    const char *text = (const char *)parser->event.data.scalar.value;
    if (strlen(text) != parser->event.data.scalar.length)
        return TEXT_FAIL(parser->error, FFL_ERROR_FORMAT, "text cannot hold a zero byte");
    TEXT_TRY(make_value(parser, TEXT_SCALAR, text, value));
    yaml_scalar_style_t style = parser->event.data.scalar.style;
    (*value)->quote = (char)(style == YAML_DOUBLE_QUOTED_SCALAR_STYLE   ? '"'
                             : style == YAML_SINGLE_QUOTED_SCALAR_STYLE ? '\''
                                                                        : 0);
    (*value)->is_null = style == YAML_PLAIN_SCALAR_STYLE &&
                        (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
    return FFL_OK;
}

static ffl_status read_alias(tree_parser *parser, text_value **value)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    for (size_t i = parser->anchor_count; i-- > 0;) {
        if (strcmp(parser->anchors[i].name, name) != 0)
            continue;
        *value = parser->anchors[i].value;
        if (*value)
            return FFL_OK;
        return TEXT_FAIL(parser->error, FFL_ERROR_RECIPE,
                         "the alias *%s makes a cycle: it is inside &%s", name, name);
    }
    return TEXT_FAIL(parser->error, FFL_ERROR_RECIPE, "the alias *%s has no anchor &%s above it", name,
                     name);
}

static ffl_status open_anchor(tree_parser *parser, const yaml_char_t *name)
{
    if (parser->anchor_count == MAX_ANCHORS)
        return TEXT_FAIL(parser->error, FFL_ERROR_LIMIT, "the recipe has more than %d anchors",
                         MAX_ANCHORS);
    char *copy = ffl_text_copy((const char *)name);
    if (!copy)
        return TEXT_FAIL_MEMORY(parser->error);
    parser->anchors[parser->anchor_count++].name = copy;
    return FFL_OK;
}

/* Starts at the value's first event and stops at its last. */
static ffl_status read_value(tree_parser *parser, int depth, text_value **value)
{
    const yaml_event_t *event = &parser->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(parser, value);
    if (depth > TEXT_MAX_DEPTH)
        return TEXT_FAIL(parser->error, FFL_ERROR_LIMIT, "the nesting is more than %d levels deep",
                         TEXT_MAX_DEPTH);
    const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                : event->type == YAML_MAPPING_START_EVENT
                                    ? event->data.mapping_start.anchor
                                    : event->data.sequence_start.anchor;
    size_t slot = parser->anchor_count;
    if (anchor)
        TEXT_TRY(open_anchor(parser, anchor));
    if (event->type == YAML_SCALAR_EVENT) {
        TEXT_TRY(read_scalar(parser, value));
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        TEXT_TRY(make_value(parser, TEXT_MAPPING, "", value));
        TEXT_TRY(read_mapping(parser, depth + 1, *value));
    } else {
        TEXT_TRY(make_value(parser, TEXT_LIST, "", value));
        TEXT_TRY(read_list(parser, depth + 1, *value));
    }
    if (anchor)
        parser->anchors[slot].value = *value;
    return FFL_OK;
}

/* Empty documents, as a stray "---" makes, are passed over. */
static ffl_status read_stream(tree_parser *parser)
{
    TEXT_TRY(advance(parser));
    TEXT_TRY(advance(parser));
    while (parser->event.type == YAML_DOCUMENT_START_EVENT) {
        text_value *value;
        TEXT_TRY(advance(parser));
        TEXT_TRY(read_value(parser, 0, &value));
        if (!value->is_null && parser->tree->root) {
            parser->tree->error_line = value->line;
            return TEXT_FAIL(parser->error, FFL_ERROR_RECIPE,
                             "a second YAML document; a file holds one recipe");
        }
        if (!value->is_null)
            parser->tree->root = value;
        TEXT_TRY(advance(parser));
        TEXT_TRY(advance(parser));
    }
    return FFL_OK;
}

ffl_status ffl_tree_parse(const char *text, size_t length, text_tree *tree, ffl_error *error)
{
    *tree = (text_tree){.error_line = 1};
    if (length > TEXT_MAX_BYTES)
        return TEXT_FAIL(error, FFL_ERROR_LIMIT, "a recipe may be at most %d MiB",
                         TEXT_MAX_BYTES >> 20);
    tree_parser parser = {.text = text, .length = length, .tree = tree, .error = error};
    if (!yaml_parser_initialize(&parser.yaml))
        return TEXT_FAIL_MEMORY(error);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, length);
    ffl_status status = read_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    for (size_t i = 0; i < parser.anchor_count; i++)
        free(parser.anchors[i].name);
    return status;
}

void ffl_tree_free(text_tree *tree)
{
    while (tree->newest) {
        text_value *value = tree->newest;
        tree->newest = value->older;
        free(value->items);
        free(value->text);
        free(value);
    }
    free(tree->aliases);
    *tree = (text_tree){0};
}
