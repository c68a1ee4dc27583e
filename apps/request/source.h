/* The one way from a command line's source and options to a recipe. */
#ifndef FFL_REQUEST_SOURCE_H
#define FFL_REQUEST_SOURCE_H

#include "farfell/io.h"

enum { CLI_MAX_SETTINGS = 256 };

/* Each becomes a node on top of the ground. A number that was not given is NaN. */
typedef struct cli_clean_up {
    double blur, gamma, carve_depth, border, border_height;
    int32_t deterrace, invert, carve;
} cli_clean_up;

/* What the options change in a source. */
typedef struct cli_changes {
    char *settings[CLI_MAX_SETTINGS]; /* each "PATH=VALUE" */
    char *settings_as_typed[CLI_MAX_SETTINGS];
    uint32_t setting_count;
    cli_clean_up clean_up;
    bool cuts;          /* one of the settings cuts out an area */
    bool keeps_samples; /* a plain heightmap is better a little off scale than projected */
    bool partial;       /* as in ffl_open_options */
} cli_changes;

/* `name` is as for ffl_recipe_open, and `changes` may be NULL. */
ffl_status cli_open_source(ffl_context *context, const char *name, const cli_changes *changes,
                           ffl_listener listener, ffl_recipe **recipe, ffl_error *error);

/* Finds the recipe's section "railway", and adds it if there is none. */
ffl_status cli_add_railway(ffl_recipe *recipe, ffl_node *railway, ffl_error *error);

#endif
