/* Overrides of the form PATH=VALUE. */
#include "shared/printable.h"
#include "shared/text_out.h"
#include "text/builder.h"
#include "text/graph.h"
#include "text/lookalikes.h"

#include <stdlib.h>
#include <string.h>

static ffl_status find_only_of_type(const text_builder *builder, const char *type, ffl_node *found)
{
    ffl_node count;
    int32_t *uses = ffl_graph_count_uses(builder->recipe, &count);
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
    bool is_list = param && param->kind == FFL_PARAM_LIST;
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

static ffl_status apply(text_builder *builder, char *path)
{
    char *text = strchr(path, '=');
    if (!text)
        return misused(builder, TEXT_FAIL(builder->error, FFL_ERROR_ARGUMENT,
                                          "a setting is PATH=VALUE, such as height.octaves=6"));
    *text++ = '\0';
    ffl_node node = FFL_ROOT;
    for (char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        *dot = '\0';
        TEXT_TRY(misused(builder, follow(builder, path, node == FFL_ROOT, &node)));
    }
    text_tree tree = {0};
    text_value key = {.text = path}, literal = {.text = text, .is_null = !*text, .built = FFL_NO_NODE};
    const ffl_param_info *param =
        ffl_graph_find_param(ffl_recipe_get_type(builder->recipe, node), path);
    ffl_status status = misused(builder, parse_value(param, text, &tree, builder->error));
    if (status == FFL_OK)
        status = ffl_build_key(builder, node, &key, tree.root ? tree.root : &literal);
    ffl_tree_free(&tree);
    return status == FFL_OK ? ffl_build_links(builder) : status;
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
