/* Overrides of the form PATH=VALUE. */
#include "io/path.h"
#include "io/recipe/builder.h"
#include "io/recipe/graph.h"
#include "io/recipe/lookalikes.h"

#include <stdlib.h>
#include <string.h>

static ffl_status find_only_of_type(const io_builder *builder, const char *type, ffl_node *found)
{
    ffl_node count;
    int32_t *uses = ffl_io_count_uses(builder->recipe, &count);
    if (!uses)
        return IO_FAIL_MEMORY(builder->error);
    int matches = 0;
    for (ffl_node node = 0; node < count; node++) {
        if (uses[node] && ffl_io_node_is(builder->recipe, node, type)) {
            *found = node;
            matches++;
        }
    }
    free(uses);
    if (matches == 0)
        return IO_FAIL(builder->error, FFL_ERROR_ARGUMENT, "the recipe has no %s node", type);
    if (matches > 1)
        return IO_FAIL(builder->error, FFL_ERROR_ARGUMENT,
                       "the recipe has %d %s nodes; give the name or the path of one", matches, type);
    return FFL_OK;
}

/* Moves `node` along one step of a path. A section that is still at its defaults is made. */
static ffl_status follow(io_builder *builder, const char *step, bool is_first, ffl_node *node)
{
    const ffl_type_info *type = ffl_recipe_get_type(builder->recipe, *node);
    const ffl_param_info *param = ffl_io_find_param(type, step);
    if (!param && is_first && ffl_io_named_node(builder, step) != FFL_NO_NODE) {
        *node = ffl_io_named_node(builder, step);
        return FFL_OK;
    }
    if (!param && is_first && strcmp(step, "nodes") == 0)
        return FFL_OK;
    if (!param && is_first && ffl_io_find_type(step))
        return find_only_of_type(builder, step, node);
    if (!param)
        return ffl_io_fail_unknown_key(type, step, builder->error);

    ffl_node source = ffl_io_value(builder->recipe, *node, step).source;
    if (source == FFL_NO_NODE && param->kind == FFL_PARAM_SECTION) {
        IO_TRY(ffl_recipe_add(builder->recipe, step, &source, builder->error));
        IO_TRY(ffl_recipe_connect(builder->recipe, *node, step, source, builder->error));
    }
    if (source == FFL_NO_NODE)
        return IO_FAIL(builder->error, FFL_ERROR_ARGUMENT, "%s is a value, with no keys of its own",
                       step);
    *node = source;
    return FFL_OK;
}

/* Text is taken as it stands, so that a path needs no quotes; a list needs no outer brackets. */
static ffl_status parse_value(const ffl_param_info *param, char *text, io_yaml_tree *tree,
                              ffl_error *error)
{
    bool is_list = param && param->kind == FFL_PARAM_LIST;
    if (is_list && text[0] != '[') {
        char *list = ffl_io_print("[%s]", text);
        ffl_status status =
            list ? ffl_io_yaml_parse(list, strlen(list), tree, error) : IO_FAIL_MEMORY(error);
        free(list);
        return status;
    }
    if (param && param->kind == FFL_PARAM_TEXT)
        return FFL_OK;
    return text[0] == '[' || text[0] == '{' ? ffl_io_yaml_parse(text, strlen(text), tree, error)
                                            : FFL_OK;
}

static ffl_status misused(const io_builder *builder, ffl_status status)
{
    if (status == FFL_OK || status == FFL_ERROR_MEMORY)
        return status;
    ffl_io_locate(builder->error, "%s", builder->setting);
    builder->error->status = FFL_ERROR_ARGUMENT;
    return FFL_ERROR_ARGUMENT;
}

static ffl_status apply(io_builder *builder, char *path)
{
    char *text = strchr(path, '=');
    if (!text)
        return misused(builder, IO_FAIL(builder->error, FFL_ERROR_ARGUMENT,
                                        "a setting is PATH=VALUE, such as height.octaves=6"));
    *text++ = '\0';
    ffl_node node = FFL_ROOT;
    for (char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        *dot = '\0';
        IO_TRY(misused(builder, follow(builder, path, node == FFL_ROOT, &node)));
    }
    io_yaml_tree tree = {0};
    io_yaml key = {.text = path}, literal = {.text = text, .is_null = !*text, .built = FFL_NO_NODE};
    const ffl_param_info *param = ffl_io_find_param(ffl_recipe_get_type(builder->recipe, node), path);
    ffl_status status = misused(builder, parse_value(param, text, &tree, builder->error));
    if (status == FFL_OK)
        status = ffl_io_build_key(builder, node, &key, tree.root ? tree.root : &literal);
    ffl_io_yaml_free(&tree);
    return status == FFL_OK ? ffl_io_build_links(builder) : status;
}

ffl_status ffl_io_build_setting(io_builder *builder, const char *setting, const char *label)
{
    IO_NEED(setting, builder->error);
    char *copy = strdup(setting);
    if (!copy)
        return IO_FAIL_MEMORY(builder->error);
    builder->setting = label ? label : setting;
    ffl_status status = apply(builder, copy);
    if (status == FFL_ERROR_ARGUMENT)
        ffl_io_mention_lookalike(setting, strlen(setting), builder->error);
    builder->setting = NULL;
    free(copy);
    return status;
}
