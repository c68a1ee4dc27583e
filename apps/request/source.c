#include "source.h"

#include "failure.h"

#include <math.h>

/* Puts a new node between the ground and the root, and sets `param` unless that is NULL. */
static ffl_status wrap_ground(ffl_recipe *recipe, const char *type, const char *param, double value,
                              ffl_node *node, ffl_error *error)
{
    ffl_value ground;
    CLI_TRY(ffl_recipe_get(recipe, FFL_ROOT, "height", &ground, error));
    CLI_TRY(ffl_recipe_add(recipe, type, node, error));
    CLI_TRY(ground.source == FFL_NO_NODE
                ? ffl_recipe_set_number(recipe, *node, "source", ground.number, error)
                : ffl_recipe_connect(recipe, *node, "source", ground.source, error));
    if (param)
        CLI_TRY(ffl_recipe_set_number(recipe, *node, param, value, error));
    return ffl_recipe_connect(recipe, FFL_ROOT, "height", *node, error);
}

static ffl_status clean_up(const cli_clean_up *c, ffl_recipe *recipe, ffl_error *error)
{
    const ffl_file_info *file = ffl_recipe_get_file(recipe);
    const struct {
        bool wanted;
        const char *type, *param;
        double value;
    } steps[] = {{c->deterrace, "deterrace", "step", file ? file->step : 0},
                 {c->blur > 0, "blur", "radius", c->blur},
                 {c->invert, "invert", NULL, 0},
                 {!isnan(c->gamma), "gamma", "power", c->gamma},
                 {!isnan(c->border), "border", "width", c->border}};
    ffl_node node = FFL_NO_NODE;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        if (steps[i].wanted)
            CLI_TRY(wrap_ground(recipe, steps[i].type, steps[i].param, steps[i].value, &node, error));
    if (isnan(c->border_height))
        return FFL_OK;
    return ffl_recipe_set_list(recipe, node, "level", &c->border_height, 1, error);
}

ffl_status cli_open_source(ffl_context *context, const char *name, const cli_changes *changes,
                           ffl_listener listener, ffl_recipe **recipe, ffl_error *error)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.listener = listener;
    if (changes) {
        options.settings = (const char *const *)changes->settings;
        options.setting_count = changes->setting_count;
        options.setting_labels = (const char *const *)changes->settings_as_typed;
        options.partial = changes->partial;
    }
    CLI_TRY(ffl_recipe_open(context, name, &options, recipe, error));
    ffl_status status = changes ? clean_up(&changes->clean_up, *recipe, error) : FFL_OK;
    if (status != FFL_OK) {
        ffl_recipe_destroy(*recipe);
        *recipe = NULL;
    }
    return status;
}

ffl_status cli_add_railway(ffl_recipe *recipe, ffl_node *railway, ffl_error *error)
{
    ffl_value section;
    CLI_TRY(ffl_recipe_get(recipe, FFL_ROOT, "railway", &section, error));
    *railway = section.source;
    if (*railway != FFL_NO_NODE)
        return FFL_OK;
    CLI_TRY(ffl_recipe_add(recipe, "railway", railway, error));
    return ffl_recipe_connect(recipe, FFL_ROOT, "railway", *railway, error);
}
