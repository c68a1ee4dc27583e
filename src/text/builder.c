#include "text/builder.h"

#include "shared/spelling.h"
#include "shared/text_out.h"
#include "text/graph.h"
#include "text/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FORMAT_VERSION = 1, MAX_KEYS_OF_TYPE = 64 };

static ffl_status at(const text_builder *builder, const text_value *where, ffl_status status)
{
    return ffl_build_place(builder, builder->setting, where->line, status);
}

#define FAIL_AT(builder, where, ...)                                                                   \
    (at(builder, where, TEXT_FAIL((builder)->error, FFL_ERROR_RECIPE, __VA_ARGS__)),                   \
     (ffl_status)((builder)->setting ? FFL_ERROR_ARGUMENT : FFL_ERROR_RECIPE))

ffl_status ffl_fail_unknown_key(const ffl_type_info *type, const char *key, ffl_error *error)
{
    if (*key && !key[strspn(key, "0123456789")]) /* as "{scale: 0,5}" makes */
        return TEXT_FAIL(error, FFL_ERROR_RECIPE,
                         "unknown key \"%s\"; write decimals with a point, and no commas", key);
    if (strpbrk(key, ":="))
        return TEXT_FAIL(error, FFL_ERROR_RECIPE,
                         "unknown key \"%s\"; put a colon and a space between a key and its value",
                         key);
    const char *names[MAX_KEYS_OF_TYPE] = {"name", "version", "type",    "farfell",
                                           "seed", "nodes",   "features"};
    bool is_root = strcmp(type->name, "world") == 0;
    size_t count = is_root ? 7 : 3;
    char known[400] = "";
    const ffl_param_info *param;
    for (size_t i = 0; count + 1 < MAX_KEYS_OF_TYPE && (param = ffl_param_at(type, i)); i++) {
        names[count++] = param->name;
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                 param->name);
    }
    names[count] = NULL;
    const char *nearest = ffl_nearest_name(key, names);
    const char *owner = is_root ? "the top level" : type->name;
    if (nearest)
        return TEXT_FAIL(error, FFL_ERROR_RECIPE, "unknown key \"%s\" in %s; did you mean \"%s\"?", key,
                         owner, nearest);
    return TEXT_FAIL(error, FFL_ERROR_RECIPE, "unknown key \"%s\" in %s, which has: %s", key, owner,
                     known);
}

/* ---- Values */

static ffl_status need_scalar(const text_builder *builder, const char *key, const text_value *value)
{
    if (value->is_null)
        return FAIL_AT(builder, value, "%s has no value", key);
    if (value->kind != TEXT_SCALAR)
        return FAIL_AT(builder, value, "%s takes one value, not a %s", key,
                       value->kind == TEXT_LIST ? "list" : "mapping");
    return FFL_OK;
}

static ffl_status parse_number(const text_builder *builder, const char *key, const text_value *where,
                               const char *text, double *number)
{
    if (ffl_number_parse(text, number))
        return FFL_OK;
    return FAIL_AT(builder, where, "%s must be a finite number, not \"%s\"%s", key, text,
                   strchr(text, ',') ? "; write decimals with a point, and no commas" : "");
}

static ffl_status read_number(const text_builder *builder, const char *key, const text_value *value,
                              double *number)
{
    TEXT_TRY(need_scalar(builder, key, value));
    return parse_number(builder, key, value, value->text, number);
}

static ffl_status set_number(text_builder *builder, ffl_node node, const char *key,
                             const text_value *value)
{
    double number;
    TEXT_TRY(read_number(builder, key, value, &number));
    return at(builder, value,
              ffl_recipe_set_number(builder->recipe, node, key, number, builder->error));
}

/* Takes [[a, b], [c, d]], or the same numbers in one flat list. */
static ffl_status gather_list(const text_builder *builder, const ffl_param_info *param,
                              const text_value *list, double *numbers, size_t *count)
{
    for (size_t i = 0; i < list->count; i++) {
        const text_value *row = list->items[i].value;
        if (row->kind != list->items[0].value->kind)
            return FAIL_AT(builder, row, "%s mixes rows and single numbers", param->name);
        if (row->kind != TEXT_LIST) {
            TEXT_TRY(read_number(builder, param->name, row, &numbers[(*count)++]));
            continue;
        }
        if (row->count != (size_t)param->columns)
            return FAIL_AT(builder, row, "a row of %s has %zu numbers and must have %d", param->name,
                           row->count, (int)param->columns);
        for (size_t k = 0; k < row->count; k++)
            TEXT_TRY(read_number(builder, param->name, row->items[k].value, &numbers[(*count)++]));
    }
    return FFL_OK;
}

static ffl_status set_list(text_builder *builder, ffl_node node, const ffl_param_info *param,
                           text_value *value)
{
    text_value single = {.kind = TEXT_LIST, .items = &(text_item){.value = value}, .count = 1};
    const text_value *list = value->kind == TEXT_SCALAR && param->columns == 1 ? &single : value;
    if (list->kind != TEXT_LIST)
        return FAIL_AT(builder, value, "%s takes a list in square brackets, with %d number%s in a row",
                       param->name, (int)param->columns, param->columns == 1 ? "" : "s");
    double *numbers = calloc(list->count * (size_t)param->columns + 1, sizeof *numbers);
    if (!numbers)
        return TEXT_FAIL_MEMORY(builder->error);
    size_t count = 0;
    ffl_status status = gather_list(builder, param, list, numbers, &count);
    if (status == FFL_OK)
        status =
            at(builder, value,
               ffl_recipe_set_list(builder->recipe, node, param->name, numbers, count, builder->error));
    free(numbers);
    return status;
}

static ffl_status set_paths(text_builder *builder, ffl_node node, const text_value *list)
{
    for (size_t i = 0; i < list->count; i++)
        TEXT_TRY(need_scalar(builder, "each item of file", list->items[i].value));
    ffl_text_out paths = {0};
    for (size_t i = 0; i < list->count; i++)
        ffl_text_add(&paths, "%s%s", i ? FFL_PATH_SEPARATOR : "", list->items[i].value->text);
    ffl_status status = paths.lacked_memory
                            ? TEXT_FAIL_MEMORY(builder->error)
                            : ffl_recipe_set_text(builder->recipe, node, "file",
                                                  paths.text ? paths.text : "", builder->error);
    free(paths.text);
    return at(builder, list, status);
}

static ffl_status set_name(text_builder *builder, ffl_node node, const text_value *name)
{
    double number;
    TEXT_TRY(need_scalar(builder, "name", name));
    /* Nothing is fed by a feature, so its name may be any, and shared. */
    if (ffl_graph_is_feature(builder->recipe, node))
        return at(builder, name,
                  ffl_recipe_set_text(builder->recipe, node, "name", name->text, builder->error));
    if (ffl_number_parse(name->text, &number))
        return FAIL_AT(builder, name, "the name \"%s\" would be taken for a number; use a word",
                       name->text);
    ffl_node owner = ffl_build_named_node(builder, name->text);
    if (owner != FFL_NO_NODE && owner != node)
        return FAIL_AT(builder, name, "two nodes are named \"%s\"", name->text);
    TEXT_TRY(at(builder, name,
                ffl_recipe_set_text(builder->recipe, node, "name", name->text, builder->error)));
    return ffl_build_add_name(builder, node, name->text);
}

/* ---- Nodes */

static ffl_status build_keys(text_builder *builder, ffl_node node, const text_value *mapping)
{
    /* The version comes first: a newer node's other keys may be unknown here. */
    const text_value *version = ffl_tree_find(mapping, "version");
    if (version)
        TEXT_TRY(set_number(builder, node, "version", version));
    for (size_t i = 0; i < mapping->count; i += 2)
        TEXT_TRY(ffl_build_key(builder, node, mapping->items[i].value, mapping->items[i + 1].value));
    return FFL_OK;
}

static ffl_status fail_for_type(const text_builder *builder, const text_value *mapping, bool is_feature)
{
    for (size_t i = 0; i < mapping->count; i += 2) {
        const text_value *key = mapping->items[i].value;
        if (ffl_is_word(key->text, "type") || strncmp(key->text, "type:", 5) == 0)
            return FAIL_AT(builder, key,
                           "write \"type: \" in small letters and with a space, not \"%s\"", key->text);
    }
    return FAIL_AT(builder, mapping, "this %s has no type; add a line such as \"type: %s\"",
                   is_feature ? "feature" : "node", is_feature ? "pad" : "noise");
}

/* `section` is the type of a mapping that names none, or NULL. */
static ffl_status build_node(text_builder *builder, text_value *mapping, const char *section)
{
    if (mapping->built != FFL_NO_NODE)
        return FFL_OK;
    const text_value *type = ffl_tree_find(mapping, "type");
    if (type)
        TEXT_TRY(need_scalar(builder, "type", type));
    else if (!section)
        return fail_for_type(builder, mapping, false);
    if (type && ffl_type_is_feature(ffl_graph_find_type(type->text)))
        return FAIL_AT(builder, type, "a %s is a feature: put it in the top level's list \"features\"",
                       type->text);
    TEXT_TRY(at(
        builder, type ? type : mapping,
        ffl_recipe_add(builder->recipe, type ? type->text : section, &mapping->built, builder->error)));
    TEXT_TRY(ffl_build_remember(builder, mapping->built, "", mapping, NULL));
    return build_keys(builder, mapping->built, mapping);
}

static ffl_status set_source(text_builder *builder, ffl_node node, const ffl_param_info *param,
                             text_value *value)
{
    bool is_section = param->kind == FFL_PARAM_SECTION;
    if (value->kind == TEXT_MAPPING || (is_section && value->is_null)) {
        TEXT_TRY(build_node(builder, value, is_section ? param->name : NULL));
        return at(builder, value,
                  ffl_recipe_connect(builder->recipe, node, param->name, value->built, builder->error));
    }
    if (is_section)
        return FAIL_AT(builder, value, "%s is a section: put its keys on indented lines below it",
                       param->name);
    TEXT_TRY(need_scalar(builder, param->name, value));
    double number;
    if (ffl_number_parse(value->text, &number))
        return set_number(builder, node, param->name, value);
    return ffl_build_remember(builder, node, param->name, value, value->text);
}

static ffl_status set_param(text_builder *builder, ffl_node node, const ffl_param_info *param,
                            text_value *value)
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
        if (value->kind == TEXT_LIST && strcmp(param->name, "file") == 0)
            return set_paths(builder, node, value);
        TEXT_TRY(need_scalar(builder, param->name, value));
        return at(builder, value,
                  ffl_recipe_set_text(builder->recipe, node, param->name, value->text, builder->error));
    }
}

/* ---- Features */

static ffl_status fail_feature_type(const text_builder *builder, const text_value *type)
{
    const char *names[MAX_KEYS_OF_TYPE] = {0};
    char all[200] = "";
    const ffl_type_info *known;
    for (size_t i = 0, count = 0; count + 1 < MAX_KEYS_OF_TYPE && (known = ffl_type_at(i)); i++)
        if (ffl_type_is_feature(known)) {
            snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", count ? ", " : "",
                     known->name);
            names[count++] = known->name;
        }
    const char *nearest = ffl_nearest_name(type->text, names);
    if (nearest)
        return FAIL_AT(builder, type, "unknown type of feature \"%s\"; did you mean \"%s\"?",
                       type->text, nearest);
    return FAIL_AT(builder, type, "unknown type of feature \"%s\"; use one of: %s", type->text, all);
}

ffl_status ffl_build_feature(text_builder *builder, text_value *mapping)
{
    if (mapping->kind != TEXT_MAPPING)
        return FAIL_AT(builder, mapping,
                       "a feature is a mapping, such as {type: pad, x: 0, z: 0, radius: 50}");
    if (mapping->built != FFL_NO_NODE)
        return FAIL_AT(builder, mapping, "this is used twice; to copy a feature, write {<<: *NAME}");
    const text_value *type = ffl_tree_find(mapping, "type");
    if (!type)
        return fail_for_type(builder, mapping, true);
    TEXT_TRY(need_scalar(builder, "type", type));
    if (!ffl_type_is_feature(ffl_graph_find_type(type->text)))
        return fail_feature_type(builder, type);
    TEXT_TRY(at(builder, type,
                ffl_recipe_add(builder->recipe, type->text, &mapping->built, builder->error)));
    TEXT_TRY(ffl_recipe_set_line(builder->recipe, mapping->built, builder->setting ? 0 : mapping->line,
                                 builder->error));
    TEXT_TRY(ffl_build_remember(builder, mapping->built, "", mapping, NULL));
    const text_value *name = ffl_tree_find(mapping, "name");
    builder->feature_type = type->text;
    builder->feature_name = name ? name->text : "";
    ffl_status status = build_keys(builder, mapping->built, mapping);
    builder->feature_type = NULL;
    return status;
}

/* In place of any that the recipe had. */
static ffl_status build_features(text_builder *builder, const text_value *list)
{
    if (list->kind != TEXT_LIST && !list->is_null)
        return FAIL_AT(builder, list,
                       "features takes a list: start each with a dash, as in \"- type: pad\"");
    for (size_t i = ffl_graph_feature_count(builder->recipe); i-- > 0;)
        TEXT_TRY(ffl_recipe_remove_feature(builder->recipe, ffl_recipe_feature_at(builder->recipe, i),
                                           builder->error));
    for (size_t i = 0; i < list->count; i++)
        TEXT_TRY(ffl_build_feature(builder, list->items[i].value));
    return FFL_OK;
}

/* ---- The top level */

static ffl_status build_named_nodes(text_builder *builder, const text_value *nodes)
{
    if (nodes->kind != TEXT_MAPPING && !nodes->is_null)
        return FAIL_AT(builder, nodes, "nodes takes a mapping from names to nodes");
    for (size_t i = 0; i < nodes->count; i += 2) {
        text_value *name = nodes->items[i].value, *node = nodes->items[i + 1].value;
        if (node->kind != TEXT_MAPPING)
            return FAIL_AT(builder, name, "\"%s\" must be a node: a mapping with a type", name->text);
        TEXT_TRY(build_node(builder, node, NULL));
        TEXT_TRY(set_name(builder, node->built, name));
    }
    return FFL_OK;
}

static ffl_status set_seed(text_builder *builder, const text_value *value)
{
    uint64_t seed;
    TEXT_TRY(need_scalar(builder, "seed", value));
    if (!ffl_number_parse_seed(value->text, &seed))
        return FAIL_AT(builder, value, "the seed must be a whole number from 0 to %llu, not \"%s\"",
                       (unsigned long long)UINT64_MAX, value->text);
    ffl_recipe_set_seed(builder->recipe, seed);
    return FFL_OK;
}

static ffl_status check_format(const text_builder *builder, const text_value *value)
{
    double version;
    TEXT_TRY(read_number(builder, "farfell, the format's version,", value, &version));
    if (version > FORMAT_VERSION)
        return at(
            builder, value,
            TEXT_FAIL(
                builder->error, FFL_ERROR_VERSION,
                "the recipe has format version %s, and Farfell %s reads only %d; get a newer Farfell",
                value->text, FFL_VERSION, FORMAT_VERSION));
    if (version != FORMAT_VERSION)
        return FAIL_AT(builder, value, "there is no format version %s; write \"farfell: %d\"",
                       value->text, FORMAT_VERSION);
    return FFL_OK;
}

ffl_status ffl_build_key(text_builder *builder, ffl_node node, const text_value *key, text_value *value)
{
    const ffl_type_info *type = ffl_recipe_get_type(builder->recipe, node);
    const ffl_param_info *param = ffl_graph_find_param(type, key->text);
    if (value->is_null)
        value->line = key->line;
    if (param && ffl_type_is_feature(type) && ffl_says_none(value))
        return ffl_recipe_unset(builder->recipe, node, param->name, builder->error);
    if (param) {
        TEXT_TRY(ffl_build_remember(builder, node, param->name, key, NULL));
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
    if (node == FFL_ROOT && strcmp(key->text, "features") == 0)
        return build_features(builder, value);
    return at(builder, key, ffl_fail_unknown_key(type, key->text, builder->error));
}

static ffl_status build_root(text_builder *builder, const text_value *root)
{
    if (!root || root->kind != TEXT_MAPPING)
        return ffl_build_place(builder, NULL, root ? root->line : 1,
                               TEXT_FAIL(builder->error, FFL_ERROR_RECIPE,
                                         "%s; a recipe has keys such as \"farfell: 1\" and \"height:\"",
                                         root ? "this is not a recipe" : "the recipe is empty"));
    const text_value *format = ffl_tree_find(root, "farfell");
    if (format)
        TEXT_TRY(check_format(builder, format));
    TEXT_TRY(ffl_build_remember(builder, FFL_ROOT, "", root, NULL));
    TEXT_TRY(build_keys(builder, FFL_ROOT, root));
    return ffl_build_links(builder);
}

ffl_status ffl_build_text(text_builder *builder, const char *text, size_t length)
{
    text_tree *tree = &builder->tree;
    ffl_status status = ffl_tree_parse(text, length, tree, builder->error);
    return status == FFL_OK ? build_root(builder, tree->root)
                            : ffl_build_place(builder, NULL, tree->error_line, status);
}
