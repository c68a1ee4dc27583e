/* The commands that write a file: map, mesh and recipe. */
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
    options.place = ffl_recipe_get_file(scene->recipe);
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

ffl_status cli_mesh(cli_scene *scene)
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
    CLI_TRY(open_for_writing(scene, "terrain.glb"));
    options.format = request->format;
    options.holes = request->holes;
    options.summary = &summary;
    const ffl_window *window = &scene->window;
    CLI_TRY(ffl_write_mesh(scene->context, scene->world, window, request->output, &options,
                           &scene->console.monitor, &scene->error));
    char error[64] = "";
    if (options.adaptive)
        snprintf(error, sizeof error, ", largest error %.6g m", summary.error);
    if (adaptive.max_triangles && summary.error > request->max_error)
        cli_note(&scene->console, "--max-triangles leaves too few to keep --max-error%s", error);
    cli_summarise(&scene->console, "%s: %llu triangles, %llu vertices%s, from %d x %d samples",
                  output_name(request), (unsigned long long)summary.triangle_count,
                  (unsigned long long)summary.vertex_count, error, (int)window->width,
                  (int)window->height);
    return FFL_OK;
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
