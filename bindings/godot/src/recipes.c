/* Opening a FarfellWorld from text, and the tables that the inspector is made from. */
#include "heightmaps.h"
#include "world.h"

#include <farfell/features.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* A heightmap's own cells are often too wide to hold a cutting, and would bury the track. */
static const double RAILWAY_SPACING = 2;

/* Ends with NULL. */
static char **texts_of(const variant *options, const char *key, uint32_t *count)
{
    variant list = get(options, key);
    *count = (uint32_t)size_of(&list);
    char **texts = engine.mem_alloc((*count + 1) * sizeof *texts);
    for (uint32_t i = 0; i < *count; i++) {
        variant item = item_at(&list, i);
        texts[i] = to_text(&item, NULL);
        drop(item);
    }
    texts[*count] = NULL;
    drop(list);
    return texts;
}

static void free_texts(char **texts)
{
    for (char **text = texts; *text; text++)
        engine.mem_free(*text);
    engine.mem_free(texts);
}

static ffl_status read_recipe(const variant *yaml, const variant *given, ffl_recipe **recipe,
                              ffl_error *error)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    size_t length;
    uint32_t label_count;
    variant name = get(given, "name"), loader = get(given, "loader");
    char *text = to_text(yaml, &length), *label = to_text(&name, NULL);
    char **settings = texts_of(given, "settings", &options.setting_count);
    char **labels = texts_of(given, "labels", &label_count);
    options.settings = (const char *const *)settings;
    options.setting_labels = label_count == options.setting_count ? (const char *const *)labels : NULL;
    options.label = type_of(&name) == TYPE(NIL) ? NULL : label;
    options.load = type_of(&loader) == TYPE(CALLABLE) ? heightmap_load : NULL;
    options.load_user = &loader;
    ffl_status status = ffl_recipe_read(shared_context, text, length, &options, recipe, error);
    free_texts(settings);
    free_texts(labels);
    engine.mem_free(text);
    engine.mem_free(label);
    drop(name);
    drop(loader);
    return status;
}

static ffl_lattice finest_lattice(const world_handle *handle, double asked)
{
    const ffl_window *map = &ffl_world_get_info(handle->world)->extent;
    if (asked > 0 || map->width == 0)
        return (ffl_lattice){.spacing_x = asked > 0 ? asked : 1, .spacing_z = asked > 0 ? asked : 1};
    ffl_lattice lattice = {.spacing_x = map->spacing_x, .spacing_z = map->spacing_z};
    while (handle->has_railway && fmax(lattice.spacing_x, lattice.spacing_z) > RAILWAY_SPACING)
        lattice.spacing_x /= 2, lattice.spacing_z /= 2;
    return lattice;
}

static variant open_world(void *self, const variant *arguments)
{
    world_handle *handle = self;
    if (handle->world)
        return of_text("the world is open already; make a new one");
    ffl_error error;
    ffl_recipe *recipe = NULL;
    ffl_value railway;
    if (read_recipe(&arguments[0], &arguments[1], &recipe, &error) != FFL_OK ||
        ffl_recipe_get(recipe, FFL_ROOT, "railway", &railway, &error) != FFL_OK ||
        ffl_world_create(recipe, &handle->world, &error) != FFL_OK) {
        ffl_recipe_destroy(recipe);
        return of_text(error.message);
    }
    handle->recipe = recipe;
    handle->has_railway = railway.source != FFL_NO_NODE;
    handle->lattice = finest_lattice(handle, get_float(&arguments[1], "spacing", 0));
    return of_text("");
}

static variant get_presets(void *self, const variant *arguments)
{
    (void)self, (void)arguments;
    variant presets = of_empty(TYPE(DICTIONARY));
    for (size_t i = 0; ffl_preset_at(i); i++)
        put(&presets, ffl_preset_at(i)->name, of_text(ffl_preset_at(i)->text));
    return presets;
}

/* ---- Parameters */

/* Lists and text are left to the recipe's file. */
static void describe(variant *list, const char *path, const ffl_param_info *param, double value)
{
    static const char *const KINDS[] = {[FFL_PARAM_NUMBER] = "number",
                                        [FFL_PARAM_INTEGER] = "integer",
                                        [FFL_PARAM_CHOICE] = "choice",
                                        [FFL_PARAM_INPUT] = "number",
                                        [FFL_PARAM_SECTION] = NULL};
    if (param->kind > FFL_PARAM_SECTION || !KINDS[param->kind])
        return;
    variant row = of_empty(TYPE(DICTIONARY)), choices = of_empty(TYPE(ARRAY));
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        push(&choices, of_text(*choice));
    put(&row, "path", of_text(path));
    put(&row, "kind", of_text(KINDS[param->kind]));
    put(&row, "unit", of_text(param->unit));
    put(&row, "help", of_text(param->help));
    put(&row, "low", of_float(param->low));
    put(&row, "high", of_float(param->high));
    put(&row, "choices", choices);
    put(&row, "value",
        isnan(value)                       ? NIL
        : param->kind == FFL_PARAM_CHOICE  ? of_text(param->choices[(int)value])
        : param->kind == FFL_PARAM_INTEGER ? of_int((int64_t)value)
                                           : of_float(value));
    push(list, row);
}

static double initial_value(const ffl_param_info *param)
{
    return param->optional || param->required ? NAN : param->initial;
}

static void describe_type(variant *list, const char *prefix, const ffl_type_info *type)
{
    for (size_t i = 0; ffl_param_at(type, i); i++) {
        char path[128];
        const ffl_param_info *param = ffl_param_at(type, i);
        snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "." : "", param->name);
        describe(list, path, param, initial_value(param));
    }
}

static void describe_section(variant *list, const char *name)
{
    for (size_t i = 0; ffl_type_at(i); i++)
        if (strcmp(ffl_type_at(i)->name, name) == 0)
            describe_type(list, name, ffl_type_at(i));
}

/* A node that feeds several others is listed under the first. */
static void describe_node(variant *list, variant *seen, const ffl_recipe *recipe, ffl_node node,
                          const char *prefix)
{
    variant is_seen = CALL(seen, "has", of_int(node));
    if (to_int(&is_seen))
        return;
    push(seen, of_int(node));
    const ffl_type_info *type = ffl_recipe_get_type(recipe, node);
    for (size_t i = 0; ffl_param_at(type, i); i++) {
        const ffl_param_info *param = ffl_param_at(type, i);
        char path[512];
        ffl_value value;
        int length = snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "." : "", param->name);
        if (length >= (int)sizeof path || ffl_recipe_get(recipe, node, param->name, &value, NULL))
            continue;
        if (value.source != FFL_NO_NODE)
            describe_node(list, seen, recipe, value.source, path);
        else if (param->kind != FFL_PARAM_SECTION)
            describe(list, path, param, value.is_set ? value.number : initial_value(param));
        else if (!param->optional && node == FFL_ROOT)
            describe_section(list, param->name);
    }
}

static variant get_parameters(void *self, const variant *arguments)
{
    (void)arguments;
    const world_handle *handle = self;
    variant list = of_empty(TYPE(ARRAY)), seen = of_empty(TYPE(ARRAY));
    if (handle->recipe)
        describe_node(&list, &seen, handle->recipe, FFL_ROOT, "");
    drop(seen);
    return list;
}

static variant get_feature_types(void *self, const variant *arguments)
{
    (void)self, (void)arguments;
    variant types = of_empty(TYPE(DICTIONARY));
    for (size_t i = 0; ffl_type_at(i); i++)
        if (ffl_type_is_feature(ffl_type_at(i))) {
            variant list = of_empty(TYPE(ARRAY));
            describe_type(&list, "", ffl_type_at(i));
            put(&types, ffl_type_at(i)->name, list);
        }
    return types;
}

const method recipe_methods[] = {{"static Dictionary get_presets()", get_presets},
                                 {"static Dictionary get_feature_types()", get_feature_types},
                                 {"String open(String yaml, Dictionary options)", open_world},
                                 {"Array get_parameters()", get_parameters},
                                 {0}};
