/* Setting and reading parameters, checked against the node table. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "world/features/feature.h"
#include "world/names.h"
#include "world/recipe.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_TEXT = 4096 };

static const ffl_param_info COMMON[FFL_COMMON_SETTINGS] = {
    [FFL_VERSION_AFTER] = FFL_INTEGER("version", 1, 1, 1e9, "The version of the node's type"),
    [FFL_NAME_AFTER] = FFL_TEXT("name", "A label, by which other nodes can use this one"),
    [FFL_LOCATED_AFTER] = FFL_LIST("located", "m", 2, FFL_MOST_POINTS, -FFL_MAX_POSITION,
                                   FFL_MAX_POSITION, false, "Where degrees or a file put a feature"),
};

typedef struct param {
    ffl_context *context;
    const ffl_node_type *type;
    const ffl_param_info *info;
    ffl_setting *setting;
} param;

static ffl_status find(const ffl_recipe *recipe, ffl_node node, const char *name, param *found,
                       ffl_error *error)
{
    FFL_TRY(ffl_recipe_check_node(recipe, node, error));
    FFL_NEED(name, error);
    const ffl_node_type *type = recipe->nodes[node].type;
    const char *names[FFL_MAX_PARAMS + FFL_COMMON_SETTINGS + 1] = {0};
    for (int i = 0; i < type->param_count + FFL_COMMON_SETTINGS - !type->feature; i++) {
        const ffl_param_info *info =
            i < type->param_count ? &type->params[i] : &COMMON[i - type->param_count];
        names[i] = info->name;
        if (strcmp(info->name, name) == 0) {
            *found = (param){recipe->context, type, info, &recipe->nodes[node].settings[i]};
            return FFL_OK;
        }
    }
    if (!error)
        return FFL_ERROR_RECIPE;
    char what[64];
    snprintf(what, sizeof what, "%s parameter", type->info.name);
    ffl_blame(error, node, ffl_fail_unknown(error, name, what, name, names));
    return FFL_ERROR_RECIPE;
}

static ffl_status fail_kind(param p, const char *given, ffl_error *error)
{
    static const char *const WANTED[] = {
        [FFL_PARAM_NUMBER] = "a number",        [FFL_PARAM_INTEGER] = "a whole number",
        [FFL_PARAM_CHOICE] = "a choice's name", [FFL_PARAM_TEXT] = "text",
        [FFL_PARAM_LIST] = "a list of numbers", [FFL_PARAM_INPUT] = "a node or a number",
        [FFL_PARAM_SECTION] = "a section",
    };
    return FFL_FAIL(error, FFL_ERROR_RECIPE, p.info->name, "%s takes %s, not %s", p.info->name,
                    WANTED[p.info->kind], given);
}

static ffl_status check_range(const ffl_param_info *info, double value, ffl_error *error)
{
    if (value != value)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, info->name, "%s is NaN; it must be a number",
                        info->name);
    if (value < info->low || value > info->high)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, info->name,
                        "%s is %.10g; it must be from %g to %g%s%s", info->name, value, info->low,
                        info->high, *info->unit ? " " : "", info->unit);
    return FFL_OK;
}

static ffl_status set_number(param p, double value, ffl_error *error)
{
    ffl_param_kind kind = p.info->kind;
    if (kind != FFL_PARAM_NUMBER && kind != FFL_PARAM_INTEGER && kind != FFL_PARAM_INPUT)
        return fail_kind(p, "a number", error);
    FFL_TRY(check_range(p.info, value, error));
    if (kind == FFL_PARAM_INTEGER && value != floor(value))
        return FFL_FAIL(error, FFL_ERROR_RECIPE, p.info->name, "%s is %.10g; it must be a whole number",
                        p.info->name, value);
    if (p.info == &COMMON[FFL_VERSION_AFTER] && value > p.type->info.version)
        return FFL_FAIL(
            error, FFL_ERROR_VERSION, "version",
            "version %.0f of the %s node needs a newer Farfell; this one has up to version %d", value,
            p.type->info.name, (int)p.type->info.version);
    /* Minus zero would not survive being saved as text everywhere. */
    *p.setting = (ffl_setting){.number = value == 0 ? 0 : value, .source = FFL_NO_NODE, .is_set = true};
    return FFL_OK;
}

static ffl_status set_data(param p, const void *data, size_t bytes, ffl_error *error)
{
    void *copy = NULL;
    if (bytes) {
        copy = ffl_alloc(p.context, bytes, 1);
        if (!copy)
            return FFL_FAIL_MEMORY(error);
        memcpy(copy, data, bytes);
    }
    ffl_free(p.context, p.setting->data);
    *p.setting =
        (ffl_setting){.data = copy, .bytes = bytes, .source = FFL_NO_NODE, .is_set = bytes > 0};
    return FFL_OK;
}

static ffl_status set_text(param p, const char *text, ffl_error *error)
{
    FFL_NEED(text, error);
    if (p.info->kind == FFL_PARAM_TEXT) {
        size_t longest = 0;
        for (const char *part = text; *part; part += strspn(part, FFL_PATH_SEPARATOR)) {
            size_t length = strcspn(part, FFL_PATH_SEPARATOR);
            longest = length > longest ? length : longest;
            part += length;
        }
        if (longest > LONGEST_TEXT)
            return FFL_FAIL(error, FFL_ERROR_LIMIT, p.info->name, "%s is longer than %d bytes",
                            p.info->name, LONGEST_TEXT);
        return set_data(p, text, *text ? strlen(text) + 1 : 0, error);
    }
    if (p.info->kind != FFL_PARAM_CHOICE)
        return fail_kind(p, "text", error);
    for (int i = 0; p.info->choices[i]; i++)
        if (strcmp(p.info->choices[i], text) == 0) {
            *p.setting = (ffl_setting){.number = i, .source = FFL_NO_NODE, .is_set = true};
            return FFL_OK;
        }
    return ffl_fail_unknown(error, p.info->name, p.info->name, text, p.info->choices);
}

static ffl_status set_list(param p, const double *values, size_t count, ffl_error *error)
{
    const char *name = p.info->name;
    if (p.info->kind != FFL_PARAM_LIST)
        return fail_kind(p, "a list", error);
    if (count)
        FFL_NEED(values, error);
    size_t columns = (size_t)p.info->columns, most = columns * (size_t)p.info->max_rows;
    if (count % columns || (p.info->max_rows == 1 && count > most))
        return FFL_FAIL(error, FFL_ERROR_RECIPE, name, "%s has %zu numbers; it takes %s%zu", name,
                        count, p.info->max_rows == 1 ? "" : "rows of ", columns);
    if (count > most)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, name, "%s has %zu rows; the limit is %d", name,
                        count / columns, (int)p.info->max_rows);
    for (size_t i = 0; i < count; i++)
        FFL_TRY(check_range(p.info, values[i], error));
    return set_data(p, values, count * sizeof *values, error);
}

static ffl_status set_source(param p, const ffl_recipe *recipe, ffl_node source, ffl_error *error)
{
    if (p.info->kind != FFL_PARAM_INPUT && p.info->kind != FFL_PARAM_SECTION)
        return fail_kind(p, "a node", error);
    if (p.info->kind == FFL_PARAM_SECTION && source == FFL_NO_NODE) {
        p.setting->source = FFL_NO_NODE;
        p.setting->is_set = false;
        return FFL_OK;
    }
    FFL_TRY(ffl_recipe_check_node(recipe, source, error));
    const ffl_type_info *type = &recipe->nodes[source].type->info;
    if (p.info->kind == FFL_PARAM_SECTION ? strcmp(type->name, p.info->name) != 0 : type->section)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, p.info->name, "a %s node cannot feed %s", type->name,
                        p.info->name);
    p.setting->source = source;
    p.setting->is_set = true;
    return FFL_OK;
}

ffl_status ffl_recipe_set_number(ffl_recipe *recipe, ffl_node node, const char *name, double value,
                                 ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_set_number(recipe, node, name, value, error));
    param p;
    FFL_TRY(find(recipe, node, name, &p, error));
    return ffl_blame(error, node, set_number(p, value, error));
}

ffl_status ffl_recipe_set_text(ffl_recipe *recipe, ffl_node node, const char *name, const char *text,
                               ffl_error *error)
{
    param p;
    FFL_TRY(find(recipe, node, name, &p, error));
    return ffl_blame(error, node, set_text(p, text, error));
}

ffl_status ffl_recipe_set_list(ffl_recipe *recipe, ffl_node node, const char *name,
                               const double *values, size_t count, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_set_list(recipe, node, name, values, count, error));
    param p;
    FFL_TRY(find(recipe, node, name, &p, error));
    return ffl_blame(error, node, set_list(p, values, count, error));
}

ffl_status ffl_recipe_connect(ffl_recipe *recipe, ffl_node node, const char *name, ffl_node source,
                              ffl_error *error)
{
    param p;
    FFL_TRY(find(recipe, node, name, &p, error));
    return ffl_blame(error, node, set_source(p, recipe, source, error));
}

ffl_status ffl_recipe_unset(ffl_recipe *recipe, ffl_node node, const char *name, ffl_error *error)
{
    param p;
    FFL_TRY(find(recipe, node, name, &p, error));
    ffl_free(p.context, p.setting->data);
    *p.setting = (ffl_setting){.number = p.info->initial, .source = FFL_NO_NODE};
    return FFL_OK;
}

ffl_status ffl_recipe_get(const ffl_recipe *recipe, ffl_node node, const char *name, ffl_value *value,
                          ffl_error *error)
{
    FFL_NEED(value, error);
    param p;
    FFL_TRY(find(recipe, node, name, &p, error));
    const ffl_setting *s = p.setting;
    *value = (ffl_value){s->number, p.info, "", NULL, 0, s->source, s->is_set};
    if (p.info->kind == FFL_PARAM_CHOICE)
        value->text = p.info->choices[(int)s->number];
    if (p.info->kind == FFL_PARAM_TEXT && s->data)
        value->text = s->data;
    if (p.info->kind == FFL_PARAM_LIST) {
        value->list = s->data;
        value->count = s->bytes / sizeof(double);
    }
    return FFL_OK;
}
