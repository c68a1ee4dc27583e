#include "io/recipe/yaml_tree.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

/* Keys and anchors are searched one by one, so their limits also bound the time. */
enum { MAX_VALUES = 200000, MAX_KEYS = 1024, MAX_ANCHORS = 1024 };

typedef struct tree_parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    const char *text;
    size_t length;
    io_yaml_tree *tree;
    size_t values;
    struct {
        char *name;
        io_yaml *value;
    } anchors[MAX_ANCHORS];
    size_t anchor_count;
    ffl_error *error;
} tree_parser;

static ffl_status fail_syntax(tree_parser *parser)
{
    const yaml_parser_t *yaml = &parser->yaml;
    if (yaml->error == YAML_MEMORY_ERROR || !yaml->problem) /* some allocations fail unnamed */
        return IO_FAIL_MEMORY(parser->error);
    if (yaml->error == YAML_READER_ERROR) {
        parser->tree->error_line = 1;
        for (size_t i = 0; i < yaml->problem_offset && i < parser->length; i++)
            parser->tree->error_line += parser->text[i] == '\n';
        return IO_FAIL(parser->error, FFL_ERROR_FORMAT, "%s; save the recipe as UTF-8 text",
                       yaml->problem);
    }
    parser->tree->error_line = (int)yaml->problem_mark.line + 1;
    if (yaml->buffer.pointer && *yaml->buffer.pointer == '\t')
        return IO_FAIL(parser->error, FFL_ERROR_FORMAT, "YAML does not allow a tab here; use spaces");
    if (yaml->buffer.pointer && *yaml->buffer.pointer == '`')
        return IO_FAIL(parser->error, FFL_ERROR_FORMAT,
                       "``` is Markdown, not YAML; remove the lines that start with it");
    if (strcmp(yaml->problem, "could not find expected ':'") == 0) {
        parser->tree->error_line = (int)yaml->context_mark.line + 1;
        return IO_FAIL(parser->error, FFL_ERROR_FORMAT,
                       "bad YAML: put a colon and a space between a key and its value");
    }
    if (!yaml->context)
        return IO_FAIL(parser->error, FFL_ERROR_FORMAT,
                       "bad YAML: %s; check the indentation and colons", yaml->problem);
    return IO_FAIL(parser->error, FFL_ERROR_FORMAT, "bad YAML: %s, %s that starts on line %d",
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

static ffl_status make_value(tree_parser *parser, io_yaml_kind kind, const char *text, io_yaml **made)
{
    io_yaml *value = malloc(sizeof *value);
    if (!value)
        return IO_FAIL_MEMORY(parser->error);
    *value = (io_yaml){.kind = kind,
                       .line = parser->tree->error_line,
                       .text = strdup(text),
                       .built = FFL_NO_NODE,
                       .older = parser->tree->newest};
    *made = parser->tree->newest = value;
    return value->text ? FFL_OK : IO_FAIL_MEMORY(parser->error);
}

static ffl_status append(tree_parser *parser, io_yaml *parent, io_yaml *item)
{
    if (++parser->values > MAX_VALUES)
        return IO_FAIL(parser->error, FFL_ERROR_LIMIT,
                       "the recipe has more than %d values, counting those that aliases merge in",
                       MAX_VALUES);
    if (parent->kind == IO_YAML_MAPPING && parent->count == 2 * MAX_KEYS)
        return IO_FAIL(parser->error, FFL_ERROR_LIMIT, "a mapping has more than %d keys", MAX_KEYS);
    if (parent->count == parent->capacity) {
        size_t capacity = parent->capacity ? 2 * parent->capacity : 4;
        io_yaml **items = realloc(parent->items, capacity * sizeof(io_yaml *));
        if (!items)
            return IO_FAIL_MEMORY(parser->error);
        parent->items = items;
        parent->capacity = capacity;
    }
    parent->items[parent->count++] = item;
    return FFL_OK;
}

io_yaml *ffl_io_yaml_find(const io_yaml *mapping, const char *key)
{
    for (size_t i = 0; i + 1 < mapping->count; i += 2)
        if (strcmp(mapping->items[i]->text, key) == 0)
            return mapping->items[i + 1];
    return NULL;
}

/* Adds the keys of `source` that the mapping lacks. A name belongs to one node, so it stays behind. */
static ffl_status merge(tree_parser *parser, io_yaml *mapping, const io_yaml *source)
{
    if (source->kind != IO_YAML_MAPPING)
        return IO_FAIL(parser->error, FFL_ERROR_RECIPE, "\"<<\" takes a mapping or a list of mappings");
    parser->values += source->count;
    for (size_t i = 0; i < source->count; i += 2) {
        const char *key = source->items[i]->text;
        if (strcmp(key, "name") == 0 || ffl_io_yaml_find(mapping, key))
            continue;
        IO_TRY(append(parser, mapping, source->items[i]));
        IO_TRY(append(parser, mapping, source->items[i + 1]));
    }
    if (parser->values > MAX_VALUES)
        return IO_FAIL(parser->error, FFL_ERROR_LIMIT, "aliases expand to more than %d values",
                       MAX_VALUES);
    return FFL_OK;
}

static ffl_status read_value(tree_parser *parser, int depth, io_yaml **value);

static ffl_status read_mapping(tree_parser *parser, int depth, io_yaml *mapping)
{
    const io_yaml *merged = NULL;
    IO_TRY(advance(parser));
    while (parser->event.type != YAML_MAPPING_END_EVENT) {
        io_yaml *key, *value;
        IO_TRY(read_value(parser, depth, &key));
        if (key->kind != IO_YAML_SCALAR)
            return IO_FAIL(parser->error, FFL_ERROR_RECIPE, "a key must be a word");
        bool merges = strcmp(key->text, "<<") == 0;
        if (merges ? merged != NULL : ffl_io_yaml_find(mapping, key->text) != NULL)
            return IO_FAIL(parser->error, FFL_ERROR_RECIPE, "the key \"%s\" is repeated; keep one",
                           key->text);
        IO_TRY(advance(parser));
        IO_TRY(read_value(parser, depth, &value));
        if (merges) {
            merged = value;
        } else {
            IO_TRY(append(parser, mapping, key));
            IO_TRY(append(parser, mapping, value));
        }
        IO_TRY(advance(parser));
    }
    if (merged && merged->kind != IO_YAML_LIST)
        return merge(parser, mapping, merged);
    for (size_t i = 0; merged && i < merged->count; i++)
        IO_TRY(merge(parser, mapping, merged->items[i]));
    return FFL_OK;
}

static ffl_status read_list(tree_parser *parser, int depth, io_yaml *list)
{
    IO_TRY(advance(parser));
    while (parser->event.type != YAML_SEQUENCE_END_EVENT) {
        io_yaml *item;
        IO_TRY(read_value(parser, depth, &item));
        IO_TRY(append(parser, list, item));
        IO_TRY(advance(parser));
    }
    return FFL_OK;
}

static ffl_status read_scalar(tree_parser *parser, io_yaml **value)
{
    const char *text = (const char *)parser->event.data.scalar.value;
    if (strlen(text) != parser->event.data.scalar.length)
        return IO_FAIL(parser->error, FFL_ERROR_FORMAT, "text cannot hold a zero byte");
    IO_TRY(make_value(parser, IO_YAML_SCALAR, text, value));
    (*value)->is_null = parser->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                        (!*text || strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
    return FFL_OK;
}

static ffl_status read_alias(tree_parser *parser, io_yaml **value)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    for (size_t i = parser->anchor_count; i-- > 0;) {
        if (strcmp(parser->anchors[i].name, name) != 0)
            continue;
        *value = parser->anchors[i].value;
        if (*value)
            return FFL_OK;
        return IO_FAIL(parser->error, FFL_ERROR_RECIPE, "the alias *%s makes a cycle: it is inside &%s",
                       name, name);
    }
    return IO_FAIL(parser->error, FFL_ERROR_RECIPE, "the alias *%s has no anchor &%s above it", name,
                   name);
}

static ffl_status open_anchor(tree_parser *parser, const yaml_char_t *name)
{
    if (parser->anchor_count == MAX_ANCHORS)
        return IO_FAIL(parser->error, FFL_ERROR_LIMIT, "the recipe has more than %d anchors",
                       MAX_ANCHORS);
    char *copy = strdup((const char *)name);
    if (!copy)
        return IO_FAIL_MEMORY(parser->error);
    parser->anchors[parser->anchor_count++].name = copy;
    return FFL_OK;
}

/* Starts at the value's first event and stops at its last. */
static ffl_status read_value(tree_parser *parser, int depth, io_yaml **value)
{
    const yaml_event_t *event = &parser->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(parser, value);
    if (depth > IO_YAML_MAX_DEPTH)
        return IO_FAIL(parser->error, FFL_ERROR_LIMIT, "the nesting is more than %d levels deep",
                       IO_YAML_MAX_DEPTH);
    const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                : event->type == YAML_MAPPING_START_EVENT
                                    ? event->data.mapping_start.anchor
                                    : event->data.sequence_start.anchor;
    size_t slot = parser->anchor_count;
    if (anchor)
        IO_TRY(open_anchor(parser, anchor));
    if (event->type == YAML_SCALAR_EVENT) {
        IO_TRY(read_scalar(parser, value));
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        IO_TRY(make_value(parser, IO_YAML_MAPPING, "", value));
        IO_TRY(read_mapping(parser, depth + 1, *value));
    } else {
        IO_TRY(make_value(parser, IO_YAML_LIST, "", value));
        IO_TRY(read_list(parser, depth + 1, *value));
    }
    if (anchor)
        parser->anchors[slot].value = *value;
    return FFL_OK;
}

/* Empty documents, as a stray "---" makes, are passed over. */
static ffl_status read_stream(tree_parser *parser)
{
    IO_TRY(advance(parser));
    IO_TRY(advance(parser));
    while (parser->event.type == YAML_DOCUMENT_START_EVENT) {
        io_yaml *value;
        IO_TRY(advance(parser));
        IO_TRY(read_value(parser, 0, &value));
        if (!value->is_null && parser->tree->root) {
            parser->tree->error_line = value->line;
            return IO_FAIL(parser->error, FFL_ERROR_RECIPE,
                           "a second YAML document; a file holds one recipe");
        }
        if (!value->is_null)
            parser->tree->root = value;
        IO_TRY(advance(parser));
        IO_TRY(advance(parser));
    }
    return FFL_OK;
}

ffl_status ffl_io_yaml_parse(const char *text, size_t length, io_yaml_tree *tree, ffl_error *error)
{
    *tree = (io_yaml_tree){.error_line = 1};
    if (length > IO_YAML_MAX_BYTES)
        return IO_FAIL(error, FFL_ERROR_LIMIT, "a recipe may be at most %d MiB",
                       IO_YAML_MAX_BYTES >> 20);
    tree_parser parser = {.text = text, .length = length, .tree = tree, .error = error};
    if (!yaml_parser_initialize(&parser.yaml))
        return IO_FAIL_MEMORY(error);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, length);
    ffl_status status = read_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    for (size_t i = 0; i < parser.anchor_count; i++)
        free(parser.anchors[i].name);
    return status;
}

void ffl_io_yaml_free(io_yaml_tree *tree)
{
    while (tree->newest) {
        io_yaml *value = tree->newest;
        tree->newest = value->older;
        free(value->items);
        free(value->text);
        free(value);
    }
    tree->root = NULL;
}
