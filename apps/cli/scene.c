#include "scene.h"

#include "io/os/os.h"
#include "request/pages.h"

/* The library guards what a recipe names, and these are the other files that a command reads. */
static ffl_status check_output(const cli_request *request, ffl_error *error)
{
    const char *inputs[] = {request->edits, request->drape, request->outline, request->track,
                            request->along};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        if (ffl_os_name_same_file(inputs[i], request->output))
            return CLI_MISUSE(error, "cannot write %s: it is an input; write to another name",
                              request->output);
    return FFL_OK;
}

ffl_status cli_open_recipe(cli_scene *scene)
{
    cli_request *request = &scene->request;
    ffl_context_options context;
    ffl_context_options_init(&context, sizeof context);
    context.threads = (uint32_t)request->threads;
    CLI_TRY(ffl_disk_cache_open(NULL, 0, &scene->cache, &scene->error));
    ffl_disk_cache_attach(scene->cache, &context);
    cli_use_huge_pages(&context);
    CLI_TRY(ffl_context_create(&context, &scene->context, &scene->error));

    const cli_clean_up *clean_up = &request->changes.clean_up;
    /* These need the true lowest and highest value of a heightmap, however little of it is sampled. */
    bool needs_range = request->command->bit & (CLI_EXPORT | CLI_ROUTE) || request->railway ||
                       request->edits || clean_up->invert || clean_up->carve ||
                       !isnan(clean_up->carve_depth) || !isnan(clean_up->gamma) ||
                       !isnan(clean_up->border);
    request->changes.partial = !needs_range && (!isnan(request->origin[0]) || !isnan(request->size[0]));
    CLI_TRY(cli_open_source(scene->context, request->source, &request->changes, scene->console.listener,
                            &scene->recipe, &scene->error));
    /* An export's output is a folder, and it guards the files in there itself. */
    if (request->output && request->command->bit != CLI_EXPORT) {
        CLI_TRY(ffl_output_check(scene->recipe, request->output, &scene->error));
        CLI_TRY(check_output(request, &scene->error));
    }
    CLI_TRY(ffl_place_create(scene->recipe, &scene->place, &scene->error));
    CLI_TRY(cli_locate_points(request, scene->place, &scene->error));
    ffl_node railway;
    return request->railway ? cli_add_railway(scene->recipe, &railway, &scene->error) : FFL_OK;
}

ffl_status cli_open_world(cli_scene *scene)
{
    CLI_TRY(ffl_world_create(scene->recipe, &scene->world, &scene->error));
    if (!scene->request.edits)
        return FFL_OK;
    CLI_TRY(
        ffl_edits_read_file(scene->world, scene->request.edits, NULL, &scene->edits, &scene->error));
    ffl_world_destroy(scene->world);
    return ffl_edits_make_world(scene->edits, &scene->world, &scene->error);
}

/* ---- The window */

static ffl_status place_at_origin(cli_scene *scene)
{
    const ffl_window *extent = &ffl_world_get_info(scene->world)->extent;
    const double *origin = scene->request.origin;
    ffl_window *window = &scene->window;
    ffl_placement placed;
    CLI_TRY(ffl_world_place_window(scene->world, origin[0], origin[1], window, &placed, &scene->error));
    if (placed.is_moved)
        cli_note(&scene->console,
                 "the origin moved to %.15g,%.15g, the nearest multiple of the spacing",
                 (double)window->column * window->spacing_x, (double)window->row * window->spacing_z);
    /* A cut's window may pass its last sample by less than a cell. */
    double cell = fmax(extent->spacing_x / window->spacing_x, extent->spacing_z / window->spacing_z);
    if (placed.overhang > (ffl_place_get_info(scene->place)->cut ? ceil(cell) : 0))
        cli_note(&scene->console,
                 "the window reaches past the heightmap, whose edge is repeated there");
    return FFL_OK;
}

ffl_status cli_choose_window(cli_scene *scene)
{
    cli_request *request = &scene->request;
    CLI_TRY(cli_frame_cut(request, scene->place, scene->world, &scene->error));
    ffl_window *window = &scene->window;
    window->width = (int32_t)or_else(request->size[0], 0);
    window->height = (int32_t)or_else(request->size[1], window->width);
    window->spacing_x = or_else(request->spacing[0], 0);
    window->spacing_z = or_else(request->spacing[1], window->spacing_x);
    if (isnan(request->origin[0]))
        return ffl_world_find_window(scene->world, window, &scene->console.monitor, &scene->error);
    return place_at_origin(scene);
}

ffl_status cli_open_window(cli_scene *scene)
{
    CLI_TRY(cli_open_recipe(scene));
    CLI_TRY(cli_open_world(scene));
    CLI_TRY(cli_choose_window(scene));
    double spacing = fmax(scene->window.spacing_x, scene->window.spacing_z);
    if (scene->request.changes.clean_up.blur > 0 && 2 * scene->request.changes.clean_up.blur < spacing)
        cli_note(&scene->console,
                 "--blur is in metres, and does nothing below half the spacing of %.6g m", spacing);
    return ffl_window_check(&scene->window, &scene->error);
}

void cli_scene_free(cli_scene *scene)
{
    ffl_world_destroy(scene->world);
    ffl_edits_destroy(scene->edits);
    ffl_place_destroy(scene->place);
    ffl_recipe_destroy(scene->recipe);
    ffl_context_destroy(scene->context);
    ffl_disk_cache_destroy(scene->cache);
    cli_request_free(&scene->request);
}
