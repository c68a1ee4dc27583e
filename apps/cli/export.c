/* The commands export and check. */
#include "scene.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

static ffl_status read_shard(const char *text, ffl_export_options *options, ffl_error *error)
{
    char *slash, *end = NULL;
    long shard = strtol(text, &slash, 10);
    long count = slash != text && *slash == '/' ? strtol(slash + 1, &end, 10) : 0;
    if (!end || *end || shard < 0 || shard >= count || count > INT32_MAX)
        return CLI_MISUSE(error, "--shard takes K/N with K from 0 to N - 1, not \"%s\"", text);
    options->shard = (int32_t)shard;
    options->shard_count = (int32_t)count;
    return FFL_OK;
}

static ffl_status read_options(cli_scene *scene, ffl_export_options *options)
{
    const cli_request *request = &scene->request;
    if (!request->target)
        return CLI_MISUSE(&scene->error, "no target is named; add one, such as --for unreal");
    if (!request->output)
        return CLI_MISUSE(&scene->error, "no folder is named; add one, such as -o terrain");
    if (!isnan(request->size[0]) && request->size[1] != request->size[0])
        return CLI_MISUSE(&scene->error, "tiles are square; give --size one number, and --tiles CxR");
    *options = request->export;
    if (!isnan(request->out_range[0])) {
        options->low = request->out_range[0];
        options->high = request->out_range[1];
    }
    if (!isnan(request->tiles[0])) {
        options->columns = (int32_t)request->tiles[0];
        options->rows = (int32_t)request->tiles[1];
    }
    options->max_error = or_else(request->max_error, options->max_error);
    options->drape = request->drape;
    options->listener = scene->console.listener;
    return request->shard ? read_shard(request->shard, options, &scene->error) : FFL_OK;
}

static bool is_for(const cli_scene *scene, const char *target)
{
    return strcasecmp(scene->request.target, target) == 0;
}

static bool is_web_terrain(const cli_scene *scene)
{
    return is_for(scene, "quantized-mesh") || is_for(scene, "terrain-rgb");
}

static bool is_for_globe(const cli_scene *scene)
{
    return is_web_terrain(scene) || is_for(scene, "3dtiles");
}

/* Leaves the north-west tile in the scene's window. By default, tiles cover a whole heightmap or cut.
 */
static ffl_status place_tiles(cli_scene *scene, ffl_export_options *options)
{
    cli_request *request = &scene->request;
    ffl_window *window = &scene->window;
    const ffl_world_info *world = ffl_world_get_info(scene->world);
    int32_t side = (int32_t)or_else(request->size[0], 0), step;
    request->size[0] = request->size[1] = NAN;
    /* Terrain3D has one spacing for both axes, and the finer loses nothing. */
    if (world->extent.spacing_x != world->extent.spacing_z && is_for(scene, "godot") &&
        isnan(request->spacing[0]))
        request->spacing[0] = request->spacing[1] =
            fmin(world->extent.spacing_x, world->extent.spacing_z);
    bool is_finite = world->extent.width || ffl_place_get_info(scene->place)->cut;
    if (is_finite)
        CLI_TRY(cli_choose_window(scene));
    int32_t cover = window->width > window->height ? window->width : window->height;
    while (cover && options->levels && (cover - 1) % (1 << (options->levels - 1)))
        cover++; /* each level halves the cells */
    CLI_TRY(ffl_export_tiling(request->target, cover, &side, &step, &scene->error));
    int32_t shared = side - step;
    if (is_finite && isnan(request->tiles[0])) {
        options->columns = (int32_t)fmax(1, ceil((double)(window->width - 1) / step));
        options->rows = (int32_t)fmax(1, ceil((double)(window->height - 1) / step));
    } else if (is_web_terrain(scene) && isnan(request->tiles[0])) {
        options->columns = options->rows = (CLI_DEFAULT_SIDE - 1) / step;
    }
    double width = (double)options->columns * step + shared,
           height = (double)options->rows * step + shared;
    if (!is_finite) {
        request->size[0] = fmin(width, FFL_MAX_SIDE);
        request->size[1] = fmin(height, FFL_MAX_SIDE);
        request->spacing[0] = or_else(request->spacing[0], world->spacing);
        CLI_TRY(cli_choose_window(scene));
    } else if (world->extent.width && !is_for_globe(scene) &&
               (width > window->width || height > window->height)) {
        cli_note(&scene->console, "the tiles reach past the heightmap, whose edge is repeated there");
    }
    if (is_finite && isnan(request->tiles[0]) && (width < window->width || height < window->height))
        cli_note(
            &scene->console,
            "Terrain3D's regions share no edge, so the heightmap's last row or column is left out");
    window->width = window->height = side;
    return FFL_OK;
}

ffl_status cli_export(cli_scene *scene)
{
    const cli_request *request = &scene->request;
    ffl_export_options options;
    ffl_export_summary summary;
    CLI_TRY(read_options(scene, &options));
    /* Edits and an origin are in the metres of the map that other commands use. */
    scene->request.changes.keeps_samples =
        is_for_globe(scene) && !request->edits && isnan(request->origin[0]) && !request->railway;
    CLI_TRY(cli_open_recipe(scene));
    CLI_TRY(cli_open_world(scene));
    options.edits = scene->edits;
    CLI_TRY(place_tiles(scene, &options));
    options.summary = &summary;
    scene->console.after_interrupt = "finished tiles are kept, and the same command goes on from there";
    cli_catch_interrupts();
    CLI_TRY(ffl_export(scene->context, scene->recipe, request->target, &scene->window, request->output,
                       &options, &scene->console.monitor, &scene->error));
    char rest[64] = "see IMPORT.txt there";
    if (summary.missing)
        snprintf(rest, sizeof rest, "%d left to other shards", (int)summary.missing);
    if (is_web_terrain(scene))
        cli_summarise(
            &scene->console,
            "%s: %s from samples %.6g m apart, in blocks of up to 16 tiles; %d made, %d kept; %s",
            request->output, request->target, scene->window.spacing_x, (int)summary.made,
            (int)summary.kept, rest);
    else
        cli_summarise(
            &scene->console, "%s: %d x %d tiles of %d samples %.6g m apart; %d made, %d kept; %s",
            request->output, (int)options.columns, (int)options.rows, (int)scene->window.width,
            scene->window.spacing_x, (int)summary.made, (int)summary.kept, rest);
    return FFL_OK;
}

static void print_fault(void *user, const char *text)
{
    cli_clear_bar(user);
    puts(text);
}

ffl_status cli_check(cli_scene *scene)
{
    const char *folder = scene->request.source;
    if (!folder)
        return CLI_MISUSE(&scene->error, "check needs the folder of an export");
    ffl_listener faults = {print_fault, &scene->console};
    CLI_TRY(ffl_export_check(folder, &faults, &scene->console.monitor, &scene->error));
    cli_summarise(&scene->console, "%s: the export is whole", folder);
    return FFL_OK;
}
