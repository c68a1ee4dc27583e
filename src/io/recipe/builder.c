#include "io/recipe/builder.h"

#include "io/number.h"
#include "io/path.h"
#include "io/recipe/graph.h"
#include "shared/describe.h"
#include "shared/spelling.h"

#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MAX_KEYS_OF_TYPE = 64 };

/* A fault in a setting is the caller's wrong argument, not the recipe's. */
static ffl_status place(const io_builder *builder, const char *setting, int line, ffl_status status)
{
    if (status == FFL_OK || status == FFL_ERROR_MEMORY)
        return status;
    if (setting) {
        ffl_io_locate(builder->error, "%s", setting);
        status = FFL_ERROR_ARGUMENT;
    } else {
        /* The remedy is a key of the recipe, whatever the caller names it. */
        size_t length;
        for (char *at = builder->error->message; (at = (char *)ffl_find_mention(at, &length));)
            at[0] = at[length + 1] = '"';
        ffl_io_locate(builder->error, "%s:%d", builder->label, line);
        status = status == FFL_ERROR_ARGUMENT ? FFL_ERROR_RECIPE : status;
    }
    builder->error->status = (int32_t)status;
    return status;
}

static ffl_status at(const io_builder *builder, const io_yaml *where, ffl_status status)
{
    return place(builder, builder->setting, where->line, status);
}

#define FAIL_AT(builder, where, ...)                                                                   \
    (at(builder, where, IO_FAIL((builder)->error, FFL_ERROR_RECIPE, __VA_ARGS__)),                     \
     (ffl_status)((builder)->setting ? FFL_ERROR_ARGUMENT : FFL_ERROR_RECIPE))

static ffl_status remember(io_builder *builder, ffl_node node, const char *param, const io_yaml *where,
                           const char *name)
{
    if (builder->origin_count == builder->origin_capacity) {
        size_t capacity = 2 * builder->origin_capacity + 32;
        io_origin *origins = realloc(builder->origins, capacity * sizeof *origins);
        if (!origins)
            return IO_FAIL_MEMORY(builder->error);
        builder->origins = origins;
        builder->origin_capacity = capacity;
    }
    char *copy = name ? strdup(name) : NULL;
    builder->origins[builder->origin_count++] =
        (io_origin){node, param, builder->setting, where->line, copy};
    return name && !copy ? IO_FAIL_MEMORY(builder->error) : FFL_OK;
}

ffl_node ffl_io_named_node(const io_builder *builder, const char *name)
{
    const json_t *node = json_object_get(builder->names, name);
    return node ? (ffl_node)json_integer_value(node) : FFL_NO_NODE;
}

ffl_status ffl_io_fail_unknown_key(const ffl_type_info *type, const char *key, ffl_error *error)
{
    if (*key && !key[strspn(key, "0123456789")]) /* as "{scale: 0,5}" makes */
        return IO_FAIL(error, FFL_ERROR_RECIPE,
                       "unknown key \"%s\"; write decimals with a point, and no commas", key);
    if (strpbrk(key, ":="))
        return IO_FAIL(error, FFL_ERROR_RECIPE,
                       "unknown key \"%s\"; put a colon and a space between a key and its value", key);
    const char *names[MAX_KEYS_OF_TYPE] = {"name", "version", "type", "farfell", "seed", "nodes"};
    bool is_root = strcmp(type->name, "world") == 0;
    size_t count = is_root ? 6 : 3;
    char known[400] = "";
    const ffl_param_info *param;
    for (size_t i = 0; count + 1 < MAX_KEYS_OF_TYPE && (param = ffl_param_at(type, i)); i++) {
        names[count++] = param->name;
        ffl_io_list_add(known, sizeof known, param->name);
    }
    names[count] = NULL;
    const char *nearest = ffl_nearest_name(key, names);
    const char *owner = is_root ? "the top level" : type->name;
    if (nearest)
        return IO_FAIL(error, FFL_ERROR_RECIPE, "unknown key \"%s\" in %s; did you mean \"%s\"?", key,
                       owner, nearest);
    return IO_FAIL(error, FFL_ERROR_RECIPE, "unknown key \"%s\" in %s, which has: %s", key, owner,
                   known);
}

/* ---- Values */

static ffl_status need_scalar(const io_builder *builder, const char *key, const io_yaml *value)
{
    if (value->is_null)
        return FAIL_AT(builder, value, "%s has no value", key);
    if (value->kind != IO_YAML_SCALAR)
        return FAIL_AT(builder, value, "%s takes one value, not a %s", key,
                       value->kind == IO_YAML_LIST ? "list" : "mapping");
    return FFL_OK;
}

static ffl_status parse_number(const io_builder *builder, const char *key, const io_yaml *where,
                               const char *text, double *number)
{
    if (ffl_io_parse_number(text, number))
        return FFL_OK;
    return FAIL_AT(builder, where, "%s must be a finite number, not \"%s\"%s", key, text,
                   strchr(text, ',') ? "; write decimals with a point, and no commas" : "");
}

static ffl_status read_number(const io_builder *builder, const char *key, const io_yaml *value,
                              double *number)
{
    IO_TRY(need_scalar(builder, key, value));
    return parse_number(builder, key, value, value->text, number);
}

static ffl_status set_number(io_builder *builder, ffl_node node, const char *key, const io_yaml *value)
{
    double number;
    IO_TRY(read_number(builder, key, value, &number));
    return at(builder, value,
              ffl_recipe_set_number(builder->recipe, node, key, number, builder->error));
}

/* Takes [[a, b], [c, d]], or the same numbers in one flat list. */
static ffl_status gather_list(const io_builder *builder, const ffl_param_info *param,
                              const io_yaml *list, double *numbers, size_t *count)
{
    for (size_t i = 0; i < list->count; i++) {
        const io_yaml *row = list->items[i];
        if (row->kind != list->items[0]->kind)
            return FAIL_AT(builder, row, "%s mixes rows and single numbers", param->name);
        if (row->kind != IO_YAML_LIST) {
            IO_TRY(read_number(builder, param->name, row, &numbers[(*count)++]));
            continue;
        }
        if (row->count != (size_t)param->columns)
            return FAIL_AT(builder, row, "a row of %s has %zu numbers and must have %d", param->name,
                           row->count, (int)param->columns);
        for (size_t k = 0; k < row->count; k++)
            IO_TRY(read_number(builder, param->name, row->items[k], &numbers[(*count)++]));
    }
    return FFL_OK;
}

static ffl_status set_list(io_builder *builder, ffl_node node, const ffl_param_info *param,
                           io_yaml *value)
{
    io_yaml single = {.kind = IO_YAML_LIST, .items = &value, .count = 1};
    const io_yaml *list = value->kind == IO_YAML_SCALAR && param->columns == 1 ? &single : value;
    if (list->kind != IO_YAML_LIST)
        return FAIL_AT(builder, value, "%s takes a list in square brackets, with %d number%s in a row",
                       param->name, (int)param->columns, param->columns == 1 ? "" : "s");
    double *numbers = calloc(list->count * (size_t)param->columns + 1, sizeof *numbers);
    if (!numbers)
        return IO_FAIL_MEMORY(builder->error);
    size_t count = 0;
    ffl_status status = gather_list(builder, param, list, numbers, &count);
    if (status == FFL_OK)
        status =
            at(builder, value,
               ffl_recipe_set_list(builder->recipe, node, param->name, numbers, count, builder->error));
    free(numbers);
    return status;
}

static ffl_status set_name(io_builder *builder, ffl_node node, const io_yaml *name)
{
    double number;
    IO_TRY(need_scalar(builder, "name", name));
    if (ffl_io_parse_number(name->text, &number))
        return FAIL_AT(builder, name, "the name \"%s\" would be taken for a number; use a word",
                       name->text);
    ffl_node owner = ffl_io_named_node(builder, name->text);
    if (owner != FFL_NO_NODE && owner != node)
        return FAIL_AT(builder, name, "two nodes are named \"%s\"", name->text);
    IO_TRY(at(builder, name,
              ffl_recipe_set_text(builder->recipe, node, "name", name->text, builder->error)));
    builder->names = builder->names ? builder->names : json_object();
    if (json_object_set_new_nocheck(builder->names, name->text, json_integer(node)) != 0)
        return IO_FAIL_MEMORY(builder->error);
    return FFL_OK;
}

/* ---- Nodes */

static ffl_status build_keys(io_builder *builder, ffl_node node, const io_yaml *mapping)
{
    /* The version comes first: a newer node's other keys may be unknown here. */
    const io_yaml *version = ffl_io_yaml_find(mapping, "version");
    if (version)
        IO_TRY(set_number(builder, node, "version", version));
    for (size_t i = 0; i < mapping->count; i += 2)
        IO_TRY(ffl_io_build_key(builder, node, mapping->items[i], mapping->items[i + 1]));
    return FFL_OK;
}

static ffl_status fail_for_type(const io_builder *builder, const io_yaml *mapping)
{
    for (size_t i = 0; i < mapping->count; i += 2) {
        const io_yaml *key = mapping->items[i];
        if (ffl_io_is_among(key->text, "type") || strncmp(key->text, "type:", 5) == 0)
            return FAIL_AT(builder, key,
                           "write \"type: \" in small letters and with a space, not \"%s\"", key->text);
    }
    return FAIL_AT(builder, mapping, "this node has no type; add a line such as \"type: noise\"");
}

/* `section` is the type of a mapping that names none, or NULL. */
static ffl_status build_node(io_builder *builder, io_yaml *mapping, const char *section)
{
    if (mapping->built != FFL_NO_NODE)
        return FFL_OK;
    const io_yaml *type = ffl_io_yaml_find(mapping, "type");
    if (type)
        IO_TRY(need_scalar(builder, "type", type));
    else if (!section)
        return fail_for_type(builder, mapping);
    IO_TRY(at(
        builder, type ? type : mapping,
        ffl_recipe_add(builder->recipe, type ? type->text : section, &mapping->built, builder->error)));
    IO_TRY(remember(builder, mapping->built, "", mapping, NULL));
    return build_keys(builder, mapping->built, mapping);
}

static ffl_status set_source(io_builder *builder, ffl_node node, const ffl_param_info *param,
                             io_yaml *value)
{
    bool is_section = param->kind == FFL_PARAM_SECTION;
    if (value->kind == IO_YAML_MAPPING || (is_section && value->is_null)) {
        IO_TRY(build_node(builder, value, is_section ? param->name : NULL));
        return at(builder, value,
                  ffl_recipe_connect(builder->recipe, node, param->name, value->built, builder->error));
    }
    if (is_section)
        return FAIL_AT(builder, value, "%s is a section: put its keys on indented lines below it",
                       param->name);
    IO_TRY(need_scalar(builder, param->name, value));
    double number;
    if (ffl_io_parse_number(value->text, &number))
        return set_number(builder, node, param->name, value);
    return remember(builder, node, param->name, value, value->text);
}

static ffl_status set_param(io_builder *builder, ffl_node node, const ffl_param_info *param,
                            io_yaml *value)
{
    switch (param->kind) {
    case FFL_PARAM_NUMBER:
    case FFL_PARAM_INTEGER:
        return set_number(builder, node, param->name, value);
    case FFL_PARAM_LIST:
        return set_list(builder, node, param, value);
    case FFL_PARAM_INPUT:
    case FFL_PARAM_SECTION:
        return set_source(builder, node, param, value);
    default:
        IO_TRY(need_scalar(builder, param->name, value));
        return at(builder, value,
                  ffl_recipe_set_text(builder->recipe, node, param->name, value->text, builder->error));
    }
}

/* ---- The top level */

static ffl_status build_named_nodes(io_builder *builder, const io_yaml *nodes)
{
    if (nodes->kind != IO_YAML_MAPPING && !nodes->is_null)
        return FAIL_AT(builder, nodes, "nodes takes a mapping from names to nodes");
    for (size_t i = 0; i < nodes->count; i += 2) {
        io_yaml *name = nodes->items[i], *node = nodes->items[i + 1];
        if (node->kind != IO_YAML_MAPPING)
            return FAIL_AT(builder, name, "\"%s\" must be a node: a mapping with a type", name->text);
        IO_TRY(build_node(builder, node, NULL));
        IO_TRY(set_name(builder, node->built, name));
    }
    return FFL_OK;
}

static ffl_status set_seed(io_builder *builder, const io_yaml *value)
{
    uint64_t seed;
    IO_TRY(need_scalar(builder, "seed", value));
    if (!ffl_io_parse_seed(value->text, &seed))
        return FAIL_AT(builder, value, "the seed must be a whole number from 0 to %llu, not \"%s\"",
                       (unsigned long long)UINT64_MAX, value->text);
    ffl_recipe_set_seed(builder->recipe, seed);
    return FFL_OK;
}

static ffl_status check_format(const io_builder *builder, const io_yaml *value)
{
    double version;
    IO_TRY(read_number(builder, "farfell, the format's version,", value, &version));
    if (version > FORMAT_VERSION)
        return at(
            builder, value,
            IO_FAIL(
                builder->error, FFL_ERROR_VERSION,
                "the recipe has format version %s, and Farfell %s reads only %d; get a newer Farfell",
                value->text, FFL_VERSION, FORMAT_VERSION));
    if (version != FORMAT_VERSION)
        return FAIL_AT(builder, value, "there is no format version %s; write \"farfell: %d\"",
                       value->text, FORMAT_VERSION);
    return FFL_OK;
}

ffl_status ffl_io_build_key(io_builder *builder, ffl_node node, const io_yaml *key, io_yaml *value)
{
    const ffl_type_info *type = ffl_recipe_get_type(builder->recipe, node);
    const ffl_param_info *param = ffl_io_find_param(type, key->text);
    if (value->is_null)
        value->line = key->line;
    if (param) {
        IO_TRY(remember(builder, node, param->name, key, NULL));
        return set_param(builder, node, param, value);
    }
    if (strcmp(key->text, "name") == 0)
        return set_name(builder, node, value);
    if (strcmp(key->text, "version") == 0)
        return set_number(builder, node, "version", value);
    if (strcmp(key->text, "type") == 0 && strcmp(value->text, type->name) == 0)
        return FFL_OK;
    if (strcmp(key->text, "type") == 0 && node == FFL_ROOT)
        return FAIL_AT(builder, key, "the top level is not a node; put the node under \"height:\"");
    if (strcmp(key->text, "type") == 0)
        return FAIL_AT(builder, key, "a node keeps its type; give a whole new node, such as {type: %s}",
                       value->text);
    if (node == FFL_ROOT && strcmp(key->text, "seed") == 0)
        return set_seed(builder, value);
    if (node == FFL_ROOT && strcmp(key->text, "farfell") == 0)
        return check_format(builder, value);
    if (node == FFL_ROOT && strcmp(key->text, "nodes") == 0)
        return build_named_nodes(builder, value);
    return at(builder, key, ffl_io_fail_unknown_key(type, key->text, builder->error));
}

static ffl_status fail_unknown_name(const io_builder *builder, const io_origin *link)
{
    const char **names = calloc(json_object_size(builder->names) + 1, sizeof(const char *));
    if (!names)
        return IO_FAIL_MEMORY(builder->error);
    size_t count = 0;
    for (void *at = json_object_iter(builder->names); at;
         at = json_object_iter_next(builder->names, at))
        names[count++] = json_object_iter_key(at);
    const char *nearest = ffl_nearest_name(link->name, names);
    free(names);
    if (nearest)
        return IO_FAIL(builder->error, FFL_ERROR_RECIPE,
                       "no node is named \"%s\"; did you mean \"%s\"?", link->name, nearest);
    return IO_FAIL(
        builder->error, FFL_ERROR_RECIPE,
        "%s takes a finite number (with a decimal point), a node or a node's name, and no node "
        "is named \"%s\"",
        link->param, link->name);
}

ffl_status ffl_io_build_links(io_builder *builder)
{
    for (size_t i = 0; i < builder->origin_count; i++) {
        io_origin *link = &builder->origins[i];
        if (!link->name)
            continue;
        ffl_node source = ffl_io_named_node(builder, link->name);
        IO_TRY(place(builder, link->setting, link->line,
                     source == FFL_NO_NODE ? fail_unknown_name(builder, link)
                                           : ffl_recipe_connect(builder->recipe, link->node,
                                                                link->param, source, builder->error)));
        free(link->name);
        link->name = NULL;
    }
    return FFL_OK;
}

static ffl_status build_root(io_builder *builder, const io_yaml *root)
{
    if (!root || root->kind != IO_YAML_MAPPING)
        return place(builder, NULL, root ? root->line : 1,
                     IO_FAIL(builder->error, FFL_ERROR_RECIPE,
                             "%s; a recipe has keys such as \"farfell: 1\" and \"height:\"",
                             root ? "this is not a recipe" : "the recipe is empty"));
    const io_yaml *format = ffl_io_yaml_find(root, "farfell");
    if (format)
        IO_TRY(check_format(builder, format));
    IO_TRY(remember(builder, FFL_ROOT, "", root, NULL));
    IO_TRY(build_keys(builder, FFL_ROOT, root));
    return ffl_io_build_links(builder);
}

ffl_status ffl_io_build_text(io_builder *builder, const char *text, size_t length)
{
    io_yaml_tree tree;
    ffl_status status = ffl_io_yaml_parse(text, length, &tree, builder->error);
    status = status == FFL_OK ? build_root(builder, tree.root)
                              : place(builder, NULL, tree.error_line, status);
    ffl_io_yaml_free(&tree);
    return status;
}

ffl_status ffl_io_build_blame(const io_builder *builder)
{
    const ffl_error *error = builder->error;
    const io_origin *best = NULL;
    for (size_t i = 0; i < builder->origin_count; i++) {
        const io_origin *origin = &builder->origins[i];
        bool fits = *origin->param ? strcmp(origin->param, error->field) == 0 : !best;
        if (origin->node == error->node && fits)
            best = origin;
    }
    if (best && (best->setting || builder->label))
        return place(builder, best->setting, best->line, (ffl_status)error->status);
    if (builder->label)
        ffl_io_locate(builder->error, "%s", builder->label);
    return (ffl_status)error->status;
}

void ffl_io_builder_free(io_builder *builder)
{
    for (size_t i = 0; i < builder->origin_count; i++)
        free(builder->origins[i].name);
    free(builder->origins);
    json_decref(builder->names);
}
