#include "source.h"

#include "failure.h"

#include <string.h>

/* The library names a bad setting as PATH=VALUE; the user should see what they typed. */
static void restore_option_name(const cli_changes *changes, ffl_error *error)
{
    for (uint32_t i = 0; changes && i < changes->setting_count; i++) {
        size_t length = strlen(changes->settings[i]);
        if (strncmp(error->message, changes->settings[i], length) != 0 || error->message[length] != ':')
            continue;
        bool is_encoding = strncmp(changes->settings_as_typed[i], "--encoding", 10) == 0;
        cli_error(error, (ffl_status)error->status, "%s%s%s", changes->settings_as_typed[i],
                  error->message + length,
                  is_encoding ? " (--encoding is for reading; to write one, give --format)" : "");
        return;
    }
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
        options.partial = changes->partial;
    }
    ffl_status status = ffl_recipe_open(context, name, &options, recipe, error);
    if (status != FFL_OK)
        restore_option_name(changes, error);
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
