/* A recipe's life, and its nodes. */
#include "world/recipe.h"

#include "base/context.h"
#include "base/memory.h"
#include "world/names.h"

#include <string.h>

ffl_status ffl_blame(ffl_error *error, ffl_node node, ffl_status status)
{
    if (error && status != FFL_OK)
        error->node = node;
    return status;
}

ffl_status ffl_recipe_check_node(const ffl_recipe *recipe, ffl_node node, ffl_error *error)
{
    FFL_NEED(recipe, error);
    if (node < 0 || (size_t)node >= recipe->count)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "node", "the recipe has no node %d", (int)node);
    return FFL_OK;
}

static bool append(ffl_recipe *recipe, const ffl_node_type *type)
{
    ffl_recipe_node *nodes =
        ffl_grow(recipe->context, recipe->nodes, &recipe->capacity, recipe->count + 1, sizeof *nodes);
    if (!nodes)
        return false;
    recipe->nodes = nodes;
    if (type->feature) {
        ffl_node *features = ffl_grow(recipe->context, recipe->features, &recipe->feature_capacity,
                                      recipe->feature_nodes + 1, sizeof *features);
        if (!features)
            return false;
        recipe->features = features;
    }
    int count = type->param_count + FFL_COMMON_SETTINGS;
    ffl_setting *settings = FFL_ALLOC(recipe->context, ffl_setting, count);
    if (!settings)
        return false;
    for (int i = 0; i < count; i++)
        settings[i] = (ffl_setting){.number = i < type->param_count ? type->params[i].initial : 1,
                                    .source = FFL_NO_NODE};
    if (type->feature) {
        recipe->feature_nodes++;
        recipe->features[recipe->feature_count++] = (ffl_node)recipe->count;
    }
    nodes[recipe->count++] = (ffl_recipe_node){type, settings, NULL, 0};
    return true;
}

static ffl_recipe *new_empty(const ffl_catalog *catalog, ffl_context *context)
{
    ffl_recipe *recipe = FFL_ALLOC_ZEROED(context, ffl_recipe, 1);
    if (recipe)
        *recipe = (ffl_recipe){.context = ffl_context_retain(context), .catalog = catalog};
    return recipe;
}

ffl_status ffl_recipe_create_from(const ffl_catalog *catalog, ffl_context *context, ffl_recipe **recipe,
                                  ffl_error *error)
{
    FFL_NEED(recipe, error);
    *recipe = NULL;
    FFL_NEED(context, error);
    ffl_recipe *made = new_empty(catalog, context);
    if (!made || !append(made, &catalog->root)) {
        ffl_recipe_destroy(made);
        return FFL_FAIL_MEMORY(error);
    }
    *recipe = made;
    return FFL_OK;
}

ffl_status ffl_recipe_create_lean(ffl_context *context, ffl_recipe **recipe, ffl_error *error)
{
    return ffl_recipe_create_from(&ffl_lean_catalog, context, recipe, error);
}

static bool append_copy(ffl_recipe *recipe, const ffl_recipe_node *original)
{
    if (!append(recipe, original->type))
        return false;
    ffl_recipe_node *node = &recipe->nodes[recipe->count - 1];
    node->attachment = ffl_attachment_retain(original->attachment);
    node->line = original->line;
    for (int i = 0; i < node->type->param_count + FFL_COMMON_SETTINGS; i++) {
        ffl_setting *setting = &node->settings[i];
        *setting = original->settings[i];
        if (!setting->data)
            continue;
        setting->data = ffl_alloc(recipe->context, setting->bytes, 1);
        if (!setting->data)
            return false;
        memcpy(setting->data, original->settings[i].data, setting->bytes);
    }
    return true;
}

ffl_status ffl_recipe_copy(const ffl_recipe *recipe, ffl_recipe **copy, ffl_error *error)
{
    FFL_NEED(copy, error);
    *copy = NULL;
    FFL_NEED(recipe, error);
    ffl_recipe *made = new_empty(recipe->catalog, recipe->context);
    if (!made)
        return FFL_FAIL_MEMORY(error);
    made->seed = recipe->seed;
    bool copied = !recipe->path || ffl_recipe_set_path(made, recipe->path, NULL) == FFL_OK;
    for (size_t i = 0; copied && i < recipe->count; i++)
        copied = append_copy(made, &recipe->nodes[i]);
    if (!copied) {
        ffl_recipe_destroy(made);
        return FFL_FAIL_MEMORY(error);
    }
    made->feature_count = recipe->feature_count;
    for (size_t i = 0; made->features && i < recipe->feature_count; i++)
        made->features[i] = recipe->features[i];
    *copy = made;
    return FFL_OK;
}

void ffl_recipe_destroy(ffl_recipe *recipe)
{
    if (!recipe)
        return;
    ffl_context *context = recipe->context;
    for (size_t n = 0; n < recipe->count; n++) {
        ffl_recipe_node *node = &recipe->nodes[n];
        for (int i = 0; i < node->type->param_count + FFL_COMMON_SETTINGS; i++)
            ffl_free(context, node->settings[i].data);
        ffl_free(context, node->settings);
        ffl_attachment_release(context, node->attachment);
    }
    ffl_free(context, recipe->nodes);
    ffl_free(context, recipe->features);
    ffl_free(context, recipe->path);
    ffl_free(context, recipe);
    ffl_context_destroy(context);
}

void ffl_recipe_set_seed(ffl_recipe *recipe, uint64_t seed)
{
    if (recipe)
        recipe->seed = seed;
}

uint64_t ffl_recipe_get_seed(const ffl_recipe *recipe)
{
    return recipe ? recipe->seed : 0;
}

ffl_status ffl_recipe_set_path(ffl_recipe *recipe, const char *path, ffl_error *error)
{
    FFL_NEED(recipe, error);
    FFL_NEED(path, error);
    size_t bytes = strlen(path) + 1;
    char *copy = FFL_ALLOC(recipe->context, char, bytes);
    if (!copy)
        return FFL_FAIL_MEMORY(error);
    memcpy(copy, path, bytes);
    ffl_free(recipe->context, recipe->path);
    recipe->path = copy;
    return FFL_OK;
}

const char *ffl_recipe_get_path(const ffl_recipe *recipe)
{
    return recipe && recipe->path ? recipe->path : "";
}

ffl_status ffl_recipe_add(ffl_recipe *recipe, const char *type, ffl_node *node, ffl_error *error)
{
    FFL_NEED(node, error);
    *node = FFL_NO_NODE;
    FFL_NEED(recipe, error);
    FFL_NEED(type, error);
    const ffl_node_type *found = ffl_node_type_named(recipe->catalog, type);
    if (found == &recipe->catalog->root)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "type",
                        "only the root of a recipe has the type 'world'");
    if (!found) {
        const char *names[64] = {0};
        const ffl_node_type *known;
        for (size_t i = 0, n = 0;
             (known = ffl_node_type_at(recipe->catalog, i)) && n + 1 < sizeof names / sizeof *names;
             i++)
            if (!known->info.section)
                names[n++] = known->info.name;
        return ffl_fail_unknown(error, "type", "node type", type, names);
    }
    if (found->feature && recipe->feature_nodes >= FFL_MAX_FEATURES)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "type", "a recipe holds at most %d features",
                        FFL_MAX_FEATURES);
    if (!found->feature && recipe->count - recipe->feature_nodes >= FFL_MAX_NODES)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "type", "a recipe holds at most %d nodes",
                        FFL_MAX_NODES);
    if (!append(recipe, found))
        return FFL_FAIL_MEMORY(error);
    *node = (ffl_node)recipe->count - 1;
    return FFL_OK;
}

const ffl_type_info *ffl_recipe_get_type(const ffl_recipe *recipe, ffl_node node)
{
    return ffl_recipe_check_node(recipe, node, NULL) == FFL_OK ? &recipe->nodes[node].type->info : NULL;
}

/* ---- The list of features */

ffl_node ffl_recipe_feature_at(const ffl_recipe *recipe, size_t index)
{
    return recipe && index < recipe->feature_count ? recipe->features[index] : FFL_NO_NODE;
}

static ffl_status check_feature(const ffl_recipe *recipe, ffl_node node, ffl_error *error)
{
    FFL_TRY(ffl_recipe_check_node(recipe, node, error));
    if (!recipe->nodes[node].type->feature)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "feature", "node %d is a %s, which is not a feature",
                        (int)node, recipe->nodes[node].type->info.name);
    return FFL_OK;
}

ffl_status ffl_recipe_remove_feature(ffl_recipe *recipe, ffl_node feature, ffl_error *error)
{
    FFL_TRY(check_feature(recipe, feature, error));
    ffl_node *list = recipe->features;
    size_t after = recipe->feature_count;
    while (after > 0 && list[after - 1] != feature)
        after--;
    if (after)
        memmove(list + after - 1, list + after, (recipe->feature_count-- - after) * sizeof *list);
    return FFL_OK;
}

ffl_status ffl_recipe_move_feature(ffl_recipe *recipe, ffl_node feature, size_t index, ffl_error *error)
{
    FFL_TRY(ffl_recipe_remove_feature(recipe, feature, error));
    index = index < recipe->feature_count ? index : recipe->feature_count;
    ffl_node *at = recipe->features + index;
    memmove(at + 1, at, (recipe->feature_count++ - index) * sizeof *at);
    *at = feature;
    return FFL_OK;
}

ffl_status ffl_recipe_set_line(ffl_recipe *recipe, ffl_node feature, int32_t line, ffl_error *error)
{
    FFL_TRY(check_feature(recipe, feature, error));
    recipe->nodes[feature].line = line > 0 ? line : 0;
    return FFL_OK;
}
