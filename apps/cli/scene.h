/* The recipe, world and window that a request names. */
#ifndef FFL_CLI_SCENE_H
#define FFL_CLI_SCENE_H

#include "console.h"
#include "farfell/disk_cache.h"
#include "request/request.h"

#include "farfell/edits_file.h"

typedef struct cli_scene {
    cli_request request;
    cli_console console;
    ffl_error error;
    ffl_disk_cache *cache;
    ffl_context *context;
    ffl_recipe *recipe;
    ffl_place *place;
    ffl_edits *edits; /* NULL if none were named */
    ffl_world *world;
    ffl_window window;
} cli_scene;

/* Sets the context, the recipe with overrides and clean-up applied, and the place. Refuses an output
 * that is one of its inputs. */
ffl_status cli_open_recipe(cli_scene *scene);

/* Sets the edits, and the world with them laid over it. */
ffl_status cli_open_world(cli_scene *scene);

/* Sets the window, once there is a world. */
ffl_status cli_choose_window(cli_scene *scene);

/* Sets the context, the recipe, the world and the window. */
ffl_status cli_open_window(cli_scene *scene);

void cli_scene_free(cli_scene *scene);

ffl_status cli_map(cli_scene *scene);
ffl_status cli_mesh(cli_scene *scene);
ffl_status cli_export(cli_scene *scene);
ffl_status cli_route(cli_scene *scene);
ffl_status cli_check(cli_scene *scene);
ffl_status cli_cache(cli_scene *scene);
ffl_status cli_info(cli_scene *scene);
ffl_status cli_recipe(cli_scene *scene);

#endif
