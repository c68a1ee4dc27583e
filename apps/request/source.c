#include "source.h"

#include "failure.h"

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
    ffl_status status = ffl_recipe_open(context, name, &options, recipe, error);
    if (status != FFL_OK || !changes)
        return status;
    const ffl_file_info *file = ffl_recipe_get_file(*recipe);
    status = ffl_clean_up_apply(&changes->clean_up, *recipe, file ? file->step : 0, error);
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
