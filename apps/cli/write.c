/* The commands that write a file: map, mesh and recipe. */
#include "request/drape.h"
#include "scene.h"

#include <math.h>
#include <string.h>

static ffl_status open_for_writing(cli_scene *scene, const char *example)
{
    if (!scene->request.output)
        return CLI_MISUSE(&scene->error, "no output is named; add one, such as -o %s", example);
    CLI_TRY(cli_open_window(scene));
    cli_catch_interrupts();
    return FFL_OK;
}

static const char *output_name(const cli_request *request)
{
    return strcmp(request->output, "-") == 0 ? "standard output" : request->output;
}

ffl_status cli_map(cli_scene *scene)
{
    const cli_request *request = &scene->request;
    ffl_write_map_options options = request->map;
    if (!isnan(request->out_range[0])) {
        options.low = request->out_range[0];
        options.high = request->out_range[1];
    }
    CLI_TRY(open_for_writing(scene, "map.png"));
    options.format = request->format;
    options.holes = request->holes;
    options.place = ffl_place_get_info(scene->place)->file;
    options.listener = scene->console.listener;
    const ffl_window *window = &scene->window;
    CLI_TRY(ffl_write_map(scene->context, scene->world, window, request->output, &options,
                          &scene->console.monitor, &scene->error));
    char spacing[64];
    int used = snprintf(spacing, sizeof spacing, "%.6g", window->spacing_x);
    if (window->spacing_z != window->spacing_x)
        snprintf(spacing + used, sizeof spacing - (size_t)used, " x %.6g", window->spacing_z);
    cli_summarise(&scene->console, "%s: %s, %d x %d samples %s m apart, origin %.12g,%.12g",
                  output_name(request), ffl_layer_get_info((ffl_layer)options.layer)->name,
                  (int)window->width, (int)window->height, spacing,
                  (double)window->column * window->spacing_x, (double)window->row * window->spacing_z);
    return FFL_OK;
}

/* Skirts, solids and holes are the adaptive mesher's work; with no error allowed it keeps every sample.
 */
static bool wants_adaptive(const cli_request *request, ffl_adaptive_options *options)
{
    ffl_adaptive_options_init(options, sizeof *options);
    options->effort = request->effort;
    options->max_error = fmax(request->max_error, 0);
    options->max_triangles = (uint64_t)fmax(request->max_triangles, 0);
    options->skirt = fmax(request->skirt, 0);
    options->base = fmax(request->base, 0);
    return !isnan(request->max_error) || options->max_triangles || options->skirt > 0 ||
           options->base > 0 || request->holes;
}

/* The files that a mesh is made with, besides its source. */
typedef struct mesh_inputs {
    ffl_shape *outline, *track;
    ffl_drape *drape;
} mesh_inputs;

static ffl_status read_shape(cli_scene *scene, const char *path, bool wants_lines, ffl_shape **shape)
{
    CLI_TRY(cli_spare_input(path, wants_lines ? "--track" : "--outline", scene->request.output,
                            &scene->error));
    CLI_TRY(ffl_shape_read(scene->place, path, shape, &scene->error));
    for (size_t i = 0; i < (*shape)->part_count; i++)
        if ((*shape)->parts[i].kind == (wants_lines ? FFL_PART_LINE : FFL_PART_RING))
            return FFL_OK;
    return CLI_FAIL(&scene->error, FFL_ERROR_FORMAT, "%s has no %s", path,
                    wants_lines ? "line to raise as a track" : "polygon to use as an outline");
}

static ffl_status choose_outline(cli_scene *scene, mesh_inputs *inputs, ffl_write_mesh_options *options)
{
    static const char *const names[] = {"window", "round", "hexagon"}; /* as in ffl_outline */
    const char *asked = scene->request.outline;
    for (int32_t i = 0; asked && i <= FFL_OUTLINE_HEXAGON; i++)
        if (strcasecmp(asked, names[i]) == 0) {
            options->outline = i;
            return FFL_OK;
        }
    if (asked && !strpbrk(asked, "./"))
        return CLI_MISUSE(
            &scene->error,
            "--outline takes round, hexagon, window or a file such as park.geojson, not \"%s\"", asked);
    if (asked)
        CLI_TRY(read_shape(scene, asked, false, &inputs->outline));
    const ffl_shape *shape = asked ? inputs->outline : ffl_place_get_info(scene->place)->outline;
    options->outline_parts = shape ? shape->parts : NULL;
    options->outline_count = shape ? shape->part_count : 0;
    return FFL_OK;
}

static ffl_status read_mesh_inputs(cli_scene *scene, mesh_inputs *inputs,
                                   ffl_write_mesh_options *options)
{
    const cli_request *request = &scene->request;
    CLI_TRY(choose_outline(scene, inputs, options));
    if (request->track) {
        CLI_TRY(read_shape(scene, request->track, true, &inputs->track));
        options->track_parts = inputs->track->parts;
        options->track_count = inputs->track->part_count;
    }
    if (request->drape)
        CLI_TRY(cli_open_drape(request->drape, scene->place, scene->world, &scene->window,
                               request->output, &(ffl_area){0}, &inputs->drape, &scene->error));
    options->drape = inputs->drape;
    options->track_width = or_else(request->track_width, 0);
    options->track_height = or_else(request->track_height, 0);
    options->bed[0] = or_else(request->bed[0], 0);
    options->bed[1] = or_else(request->bed[1], 0);
    return FFL_OK;
}

static ffl_status write_mesh(cli_scene *scene, mesh_inputs *inputs)
{
    const cli_request *request = &scene->request;
    ffl_write_mesh_options options = request->mesh;
    ffl_adaptive_options adaptive;
    ffl_mesh_summary summary;
    options.adaptive = wants_adaptive(request, &adaptive) ? &adaptive : NULL;
    if (request->base == 0)
        return CLI_MISUSE(
            &scene->error,
            "--base must be above 0: a solid needs some thickness under its lowest point");
    if (request->effort && !options.adaptive)
        return CLI_MISUSE(&scene->error, "--effort needs --max-error or --max-triangles");
    if (!request->track && !(isnan(request->track_width) && isnan(request->track_height)))
        return CLI_MISUSE(&scene->error, "--track-width and --track-height need --track");
    CLI_TRY(open_for_writing(scene, "terrain.glb"));
    CLI_TRY(read_mesh_inputs(scene, inputs, &options));
    int32_t files;
    options.file_count = &files;
    options.place = scene->place;
    options.format = request->format;
    options.holes = request->holes;
    options.summary = &summary;
    const ffl_window *window = &scene->window;
    CLI_TRY(ffl_write_mesh(scene->context, scene->world, window, request->output, &options,
                           &scene->console.monitor, &scene->error));
    char error[64] = "", pieces[64] = "";
    if (files > 1)
        snprintf(pieces, sizeof pieces, " in %d pieces, named with _x0_y0 and so on", (int)files);
    if (options.adaptive)
        snprintf(error, sizeof error, ", largest error %.6g m", summary.error);
    if (adaptive.max_triangles && summary.error > request->max_error)
        cli_note(&scene->console, "--max-triangles leaves too few to keep --max-error%s", error);
    cli_summarise(&scene->console, "%s%s: %llu triangles, %llu vertices%s, from %d x %d samples",
                  output_name(request), pieces, (unsigned long long)summary.triangle_count,
                  (unsigned long long)summary.vertex_count, error, (int)window->width,
                  (int)window->height);
    return FFL_OK;
}

ffl_status cli_mesh(cli_scene *scene)
{
    mesh_inputs inputs = {0};
    ffl_status status = write_mesh(scene, &inputs);
    ffl_shape_destroy(inputs.outline);
    ffl_shape_destroy(inputs.track);
    ffl_drape_close(inputs.drape);
    return status;
}

ffl_status cli_recipe(cli_scene *scene)
{
    cli_request *request = &scene->request;
    const cli_clean_up *clean_up = &request->changes.clean_up;
    bool cleans_up = clean_up->deterrace || clean_up->invert || !isnan(clean_up->blur) ||
                     !isnan(clean_up->gamma) || !isnan(clean_up->border);
    if (request->source || request->output || request->format || request->changes.setting_count ||
        request->railway || cleans_up) {
        request->output = request->output ? request->output : "-";
        CLI_TRY(cli_open_recipe(scene));
        return ffl_recipe_save(scene->recipe, request->output, request->format, &scene->error);
    }
    const ffl_preset *preset;
    for (size_t i = 0; (preset = ffl_preset_at(i)); i++)
        printf("%-12s %s\n", preset->name, preset->summary);
    return FFL_OK;
}
