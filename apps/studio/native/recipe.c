/* The node table, and a recipe to read, change and write back. For a worker that has no world. */
#include "glue.h"

#include "farfell/features.h"
#include "farfell/text.h"

#include <stdio.h>
#include <stdlib.h>

static void give_param(const ffl_type_info *type, const ffl_param_info *param)
{
    js_begin("params");
    js_text("type", type->name);
    js_text("name", param->name);
    js_text("unit", param->unit);
    js_text("help", param->help);
    js_number("kind", param->kind);
    js_number("initial", param->initial);
    js_number("low", param->low);
    js_number("high", param->high);
    js_number("columns", param->columns);
    js_number("maxRows", param->max_rows);
    js_number("required", param->required);
    js_number("optional", param->optional);
    for (const char *const *choice = param->choices; choice && *choice; choice++) {
        js_begin("choices");
        js_text("type", type->name);
        js_text("param", param->name);
        js_text("name", *choice);
    }
}

CALL(recipe_types, void)
{
    const ffl_type_info *type;
    for (size_t i = 0; (type = ffl_type_at(i)); i++) {
        js_begin("types");
        js_text("name", type->name);
        js_text("help", type->help);
        js_text("role", ffl_type_is_feature(type) ? "feature" : type->section ? "section" : "node");
        const ffl_param_info *param;
        for (size_t k = 0; (param = ffl_param_at(type, k)); k++)
            give_param(type, param);
    }
    return FFL_OK;
}

CALL(recipe_open, const char *text, size_t length, int is_checked)
{
    if (!js.context)
        TRY(ffl_context_create(NULL, &js.context, &js.error));
    ffl_recipe_destroy(js.recipe);
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.unchecked = !is_checked;
    return ffl_recipe_read(js.context, text, length, &options, &js.recipe, &js.error);
}

static void give_value(ffl_node node, const ffl_value *value)
{
    js_begin("values");
    js_number("node", node);
    js_text("name", value->info->name);
    if (value->source != FFL_NO_NODE)
        js_number("source", value->source);
    else if (value->info->kind == FFL_PARAM_LIST)
        js_array("value", JS_F64, value->list, value->count);
    else if (value->info->kind == FFL_PARAM_CHOICE || value->info->kind == FFL_PARAM_TEXT)
        js_text("value", value->text);
    else
        js_number("value", value->number);
}

CALL(recipe_nodes, void)
{
    char seed[24];
    snprintf(seed, sizeof seed, "%llu", (unsigned long long)ffl_recipe_get_seed(js.recipe));
    js_begin("seeds");
    js_text("seed", seed);
    const ffl_type_info *type;
    for (ffl_node node = 0; (type = ffl_recipe_get_type(js.recipe, node)); node++) {
        ffl_value value;
        TRY(ffl_recipe_get(js.recipe, node, "name", &value, &js.error));
        js_begin("nodes");
        js_text("type", type->name);
        js_text("name", value.text);
        const ffl_param_info *param;
        for (size_t i = 0; (param = ffl_param_at(type, i)); i++) {
            TRY(ffl_recipe_get(js.recipe, node, param->name, &value, &js.error));
            if (value.is_set || value.source != FFL_NO_NODE)
                give_value(node, &value);
        }
    }
    ffl_node feature;
    for (size_t i = 0; (feature = ffl_recipe_feature_at(js.recipe, i)) != FFL_NO_NODE; i++) {
        js_begin("features");
        js_number("node", feature);
    }
    return FFL_OK;
}

CALL(recipe_seed, const char *decimal)
{
    ffl_recipe_set_seed(js.recipe, strtoull(decimal, NULL, 10));
    return FFL_OK;
}

CALL(recipe_add, const char *type)
{
    ffl_node node;
    TRY(ffl_recipe_add(js.recipe, type, &node, &js.error));
    js_begin("added");
    js_number("node", node);
    return FFL_OK;
}

CALL(recipe_number, ffl_node node, const char *name, double value)
{
    return ffl_recipe_set_number(js.recipe, node, name, value, &js.error);
}

CALL(recipe_text, ffl_node node, const char *name, const char *text)
{
    return ffl_recipe_set_text(js.recipe, node, name, text, &js.error);
}

CALL(recipe_list, ffl_node node, const char *name, const double *values, size_t count)
{
    return ffl_recipe_set_list(js.recipe, node, name, values, count, &js.error);
}

CALL(recipe_unset, ffl_node node, const char *name)
{
    return ffl_recipe_unset(js.recipe, node, name, &js.error);
}

CALL(recipe_connect, ffl_node node, const char *name, ffl_node source)
{
    return ffl_recipe_connect(js.recipe, node, name, source, &js.error);
}

/* An `index` below 0 takes it out. */
CALL(recipe_move_feature, ffl_node feature, int index)
{
    return index < 0 ? ffl_recipe_remove_feature(js.recipe, feature, &js.error)
                     : ffl_recipe_move_feature(js.recipe, feature, (size_t)index, &js.error);
}

CALL(recipe_rewrite, const char *original, size_t original_length)
{
    ffl_print_options options;
    ffl_print_options_init(&options, sizeof options);
    options.original = original, options.original_length = original_length;
    size_t length;
    char *text = js_scratch(FFL_MAX_RECIPE_BYTES + 1);
    TRY(text ? ffl_recipe_print(js.recipe, &options, text, FFL_MAX_RECIPE_BYTES + 1, &length, &js.error)
             : FFL_ERROR_MEMORY);
    js_begin("texts");
    js_text("text", text);
    return FFL_OK;
}
