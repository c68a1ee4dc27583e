#include "scene.h"

#include "io/os/os.h"

/* A position that is this share of a cell off the lattice was only rounded in print. */
static const double LATTICE_TOLERANCE = 1e-6;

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

/* ---- The window. One axis at a time, since a heightmap's cells need not be square. */

typedef struct span {
    int64_t first;
    int32_t count;
    double spacing;
} span;

static span span_of(const ffl_window *window, int axis)
{
    return axis ? (span){window->row, window->height, window->spacing_z}
                : (span){window->column, window->width, window->spacing_x};
}

static void snap_origin(cli_scene *scene)
{
    ffl_window *window = &scene->window;
    const double *origin = scene->request.origin;
    double column = origin[0] / window->spacing_x, row = origin[1] / window->spacing_z;
    window->column = llround(column);
    window->row = llround(row);
    double off = fmax(fabs(column - round(column)), fabs(row - round(row)));
    if (off > LATTICE_TOLERANCE + 0x1p-51 * fmax(fabs(column), fabs(row)))
        cli_note(&scene->console,
                 "the origin moved to %.15g,%.15g, the nearest multiple of the spacing",
                 (double)window->column * window->spacing_x, (double)window->row * window->spacing_z);
}

/* Samples from the window's first to the far edge of the heightmap; 0 or fewer if it starts past it. */
static double count_to_edge(span window, span extent)
{
    double edge = (double)(extent.first + extent.count - 1) * extent.spacing / window.spacing;
    return floor(edge + LATTICE_TOLERANCE) - (double)window.first + 1;
}

static ffl_status place_on_heightmap(cli_scene *scene, const ffl_window *extent)
{
    ffl_window *window = &scene->window;
    bool overhangs = false;
    for (int axis = 0; axis < 2; axis++) {
        span own = span_of(window, axis), whole = span_of(extent, axis);
        double room = count_to_edge(own, whole), start = (double)whole.first * whole.spacing;
        double before = ceil(start / own.spacing - LATTICE_TOLERANCE) - (double)own.first;
        if (own.count == 0)
            own.count = (int32_t)fmax(1, fmin(room, FFL_MAX_SIDE + 1));
        if (room < 1 || before >= own.count)
            return CLI_MISUSE(
                &scene->error,
                "--origin puts the window outside the heightmap, whose %s runs from %.12g to %.12g m",
                axis ? "Z" : "X", start, start + (whole.count - 1) * whole.spacing);
        /* A cut's window may pass its last sample by less than a cell. */
        double grace = ffl_place_get_info(scene->place)->cut ? ceil(whole.spacing / own.spacing) : 0;
        overhangs = overhangs || before > grace || own.count > room + grace;
        *(axis ? &window->height : &window->width) = own.count;
    }
    if (overhangs)
        cli_note(&scene->console,
                 "the window reaches past the heightmap, whose edge is repeated there");
    return FFL_OK;
}

ffl_status cli_choose_window(cli_scene *scene)
{
    cli_request *request = &scene->request;
    CLI_TRY(cli_frame_cut(request, scene->place, scene->world, &scene->error));
    const ffl_window *extent = &ffl_world_get_info(scene->world)->extent;
    ffl_window *window = &scene->window;
    window->width = (int32_t)or_else(request->size[0], 0);
    window->height = (int32_t)or_else(request->size[1], window->width);
    window->spacing_x = or_else(request->spacing[0], 0);
    window->spacing_z = or_else(request->spacing[1], window->spacing_x);
    if (isnan(request->origin[0]))
        return ffl_world_find_window(scene->world, window, &scene->console.monitor, &scene->error);
    /* These are ffl_world_find_window's defaults, without its search for land. */
    ffl_value view_size;
    CLI_TRY(ffl_recipe_get(scene->recipe, FFL_ROOT, "view_size", &view_size, &scene->error));
    if (window->spacing_x == 0) {
        window->spacing_x =
            extent->width ? extent->spacing_x : view_size.number / (CLI_DEFAULT_SIDE - 1);
        window->spacing_z = extent->width ? extent->spacing_z : window->spacing_x;
    }
    if (!extent->width && window->width == 0)
        window->width = window->height = CLI_DEFAULT_SIDE;
    snap_origin(scene);
    return extent->width ? place_on_heightmap(scene, extent) : FFL_OK;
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
