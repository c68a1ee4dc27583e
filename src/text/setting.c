/* Overrides of the form PATH=VALUE. */
#include "shared/printable.h"
#include "shared/text_out.h"
#include "text/builder.h"
#include "text/graph.h"
#include "text/lookalikes.h"

#include <stdlib.h>
#include <string.h>

/* The nodes of a mask do not count, so that "heightmap" is the ground's. */
static ffl_status find_only_of_type(const text_builder *builder, const char *type, ffl_node *found)
{
    ffl_node count;
    int32_t *uses = ffl_type_is_feature(ffl_graph_find_type(type))
                        ? ffl_graph_count_uses(builder->recipe, &count)
                        : ffl_graph_count_ground_uses(builder->recipe, &count);
    if (!uses)
        return TEXT_FAIL_MEMORY(builder->error);
    int matches = 0;
    for (ffl_node node = 0; node < count; node++) {
        if (uses[node] && ffl_graph_node_is(builder->recipe, node, type)) {
            *found = node;
            matches++;
        }
    }
    free(uses);
    if (matches == 0)
        return TEXT_FAIL(builder->error, FFL_ERROR_ARGUMENT, "the recipe has no %s node", type);
    if (matches > 1)
        return TEXT_FAIL(builder->error, FFL_ERROR_ARGUMENT,
                         "the recipe has %d %s nodes; give the name or the path of one", matches, type);
    return FFL_OK;
}

/* Moves `node` along one step of a path. A section that is still at its defaults is made. */
static ffl_status follow(text_builder *builder, const char *step, bool is_first, ffl_node *node)
{
    const ffl_type_info *type = ffl_recipe_get_type(builder->recipe, *node);
    const ffl_param_info *param = ffl_graph_find_param(type, step);
    if (!param && is_first && ffl_build_named_node(builder, step) != FFL_NO_NODE) {
        *node = ffl_build_named_node(builder, step);
        return FFL_OK;
    }
    if (!param && is_first && strcmp(step, "nodes") == 0)
        return FFL_OK;
    if (!param && is_first && ffl_graph_find_type(step))
        return find_only_of_type(builder, step, node);
    if (!param)
        return ffl_fail_unknown_key(type, step, builder->error);

    ffl_node source = ffl_graph_value(builder->recipe, *node, step).source;
    if (source == FFL_NO_NODE && param->kind == FFL_PARAM_SECTION) {
        TEXT_TRY(ffl_recipe_add(builder->recipe, step, &source, builder->error));
        TEXT_TRY(ffl_recipe_connect(builder->recipe, *node, step, source, builder->error));
    }
    if (source == FFL_NO_NODE)
        return TEXT_FAIL(builder->error, FFL_ERROR_ARGUMENT, "%s is a value, with no keys of its own",
                         step);
    *node = source;
    return FFL_OK;
}

/* Text is taken as it stands, so that a path needs no quotes; a list needs no outer brackets. */
static ffl_status parse_value(const ffl_param_info *param, char *text, text_tree *tree,
                              ffl_error *error)
{
    bool is_list =
        param && param->kind == FFL_PARAM_LIST && !ffl_says_none(&(text_value){.text = text});
    if (is_list && text[0] != '[') {
        ffl_text_out list = {0};
        ffl_text_add(&list, "[%s]", text);
        ffl_status status = list.lacked_memory ? TEXT_FAIL_MEMORY(error)
                                               : ffl_tree_parse(list.text, list.bytes, tree, error);
        free(list.text);
        return status;
    }
    if (param && param->kind == FFL_PARAM_TEXT)
        return FFL_OK;
    return text[0] == '[' || text[0] == '{' ? ffl_tree_parse(text, strlen(text), tree, error) : FFL_OK;
}

static ffl_status misused(const text_builder *builder, ffl_status status)
{
    return ffl_build_place(builder, builder->setting, 0, status);
}

/* Sets what `path` leads to from `node`. */
static ffl_status apply_from(text_builder *builder, ffl_node node, char *path, char *text)
{
    for (char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        *dot = '\0';
        TEXT_TRY(misused(builder, follow(builder, path, node == FFL_ROOT, &node)));
        *dot = '.';
    }
    text_tree tree = {0};
    text_value key = {.text = path}, literal = {.text = text, .is_null = !*text, .built = FFL_NO_NODE};
    const ffl_param_info *param =
        ffl_graph_find_param(ffl_recipe_get_type(builder->recipe, node), path);
    ffl_status status = misused(builder, parse_value(param, text, &tree, builder->error));
    if (status == FFL_OK)
        status = ffl_build_key(builder, node, &key, tree.root ? tree.root : &literal);
    ffl_tree_free(&tree);
    return status;
}

/* Takes out the feature at `index`, if there is one, and puts the one in `text` there unless that is
 * "~". */
static ffl_status replace_feature(text_builder *builder, size_t index, char *text)
{
    ffl_node old = ffl_recipe_feature_at(builder->recipe, index);
    if (old != FFL_NO_NODE)
        TEXT_TRY(ffl_recipe_remove_feature(builder->recipe, old, builder->error));
    text_value literal = {.text = text, .built = FFL_NO_NODE};
    if (ffl_says_none(&literal) && old != FFL_NO_NODE)
        return FFL_OK;
    text_tree tree = {0};
    ffl_status status = misused(builder, parse_value(NULL, text, &tree, builder->error));
    text_value *value = tree.root ? tree.root : &literal;
    if (status == FFL_OK)
        status = ffl_build_feature(builder, value);
    if (status == FFL_OK)
        status = ffl_recipe_move_feature(builder->recipe, value->built, index, builder->error);
    ffl_tree_free(&tree);
    return status;
}

/* `rest` is what follows the feature in the path. */
static ffl_status apply_to_feature(text_builder *builder, size_t index, char *rest, char *text)
{
    return *rest ? apply_from(builder, ffl_recipe_feature_at(builder->recipe, index), rest + 1, text)
                 : replace_feature(builder, index, text);
}

/* To each feature whose name starts the path, and counts them. */
static ffl_status apply_to_named(text_builder *builder, char *path, char *text, size_t *count)
{
    for (size_t i = ffl_graph_feature_count(builder->recipe); i-- > 0;) {
        const char *name =
            ffl_graph_value(builder->recipe, ffl_recipe_feature_at(builder->recipe, i), "name").text;
        size_t length = strlen(name);
        if (!length || strncmp(path, name, length) != 0 || !strchr(".", path[length]))
            continue;
        ++*count;
        TEXT_TRY(apply_to_feature(builder, i, path + length, text));
    }
    return FFL_OK;
}

/* `path` follows "features.". */
static ffl_status apply_in_list(text_builder *builder, char *path, char *text)
{
    size_t count = ffl_graph_feature_count(builder->recipe), named = 0;
    char *rest = path + strspn(path, "0123456789");
    if (rest > path && strchr(".", *rest)) {
        unsigned long long index = strtoull(path, NULL, 10);
        if (index >= count + !*rest)
            return misused(builder,
                           TEXT_FAIL(builder->error, FFL_ERROR_ARGUMENT,
                                     "the recipe has %zu features, which count from 0", count));
        return apply_to_feature(builder, (size_t)index, rest, text);
    }
    if (strcmp(path, "+") == 0)
        return replace_feature(builder, count, text);
    TEXT_TRY(apply_to_named(builder, path, text, &named));
    return named ? FFL_OK
                 : misused(builder,
                           TEXT_FAIL(builder->error, FFL_ERROR_ARGUMENT, "no feature is named \"%.*s\"",
                                     (int)strcspn(path, "."), path));
}

/* Whether the path starts at a key of the top level or at a node's name, which go before a feature's.
 */
static bool starts_in_graph(const text_builder *builder, char *path)
{
    char *dot = strchr(path, '.');
    if (!dot)
        return true;
    *dot = '\0';
    bool starts = ffl_graph_find_param(ffl_recipe_get_type(builder->recipe, FFL_ROOT), path) ||
                  ffl_build_named_node(builder, path) != FFL_NO_NODE;
    *dot = '.';
    return starts;
}

static ffl_status apply(text_builder *builder, char *path)
{
    static const char LIST[] = "features.";
    char *text = strchr(path, '=');
    if (!text)
        return misused(builder, TEXT_FAIL(builder->error, FFL_ERROR_ARGUMENT,
                                          "a setting is PATH=VALUE, such as height.octaves=6"));
    *text++ = '\0';
    size_t named = 0;
    bool is_of_graph = starts_in_graph(builder, path);
    if (!is_of_graph && strncmp(path, LIST, strlen(LIST)) == 0) {
        TEXT_TRY(apply_in_list(builder, path + strlen(LIST), text));
    } else {
        if (!is_of_graph)
            TEXT_TRY(apply_to_named(builder, path, text, &named));
        if (!named)
            TEXT_TRY(apply_from(builder, FFL_ROOT, path, text));
    }
    return ffl_build_links(builder);
}

/* Unless the error has a field already, it is the last step of the path. */
static void name_field(const char *setting, ffl_error *error)
{
    const char *end = setting + strcspn(setting, "="), *key = end;
    while (key > setting && key[-1] != '.')
        key--;
    if (!*error->field)
        snprintf(error->field, sizeof error->field, "%.*s", (int)(end - key), key);
    ffl_make_printable(error->field);
}

ffl_status ffl_build_setting(text_builder *builder, const char *setting, const char *label)
{
    TEXT_NEED(setting, builder->error);
    char *copy = ffl_text_copy(setting);
    if (!copy)
        return TEXT_FAIL_MEMORY(builder->error);
    builder->setting = label ? label : setting;
    ffl_status status = apply(builder, copy);
    if (status == FFL_ERROR_ARGUMENT) {
        ffl_text_mention_lookalike(setting, strlen(setting), builder->error);
        name_field(setting, builder->error);
    }
    builder->setting = NULL;
    free(copy);
    return status;
}
