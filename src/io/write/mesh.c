/* ffl_write_mesh: checks the options against the format, and joins a source to a writer. */
#include "io/formats.h"
#include "io/inputs.h"
#include "shared/float_mode.h"

enum { MAX_TEXTURE_SIDE = 16384 }; /* what graphics cards take */
static const double MAX_FACTOR = 1e6;

static const ffl_write_mesh_options DEFAULT_OPTIONS = {.size = sizeof(ffl_write_mesh_options),
                                                       .attributes = FFL_AS_FORMAT,
                                                       .axes = FFL_AS_FORMAT,
                                                       .exaggerate = 1};

void ffl_write_mesh_options_init(ffl_write_mesh_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

static ffl_status settle_baking(io_mesh *mesh, const io_format *format)
{
    ffl_write_mesh_options *options = &mesh->options;
    if (!format->holds_textures)
        return IO_FAIL(mesh->error, FFL_ERROR_ARGUMENT,
                       "the format %s holds no textures; bake into a glb", format->name);
    if (options->attributes != FFL_AS_FORMAT || options->uv_repeat != 0 ||
        options->axes != FFL_AXES_GLTF)
        return IO_FAIL(mesh->error, FFL_ERROR_ARGUMENT,
                       "`bake` cannot be given with `attributes`, `uv_repeat` or `axes`");
    if (mesh->window.width > MAX_TEXTURE_SIDE || mesh->window.height > MAX_TEXTURE_SIDE)
        return IO_FAIL(mesh->error, FFL_ERROR_LIMIT,
                       "a baked texture may be at most %d on a side; give a smaller `size`",
                       MAX_TEXTURE_SIDE);
    options->attributes = FFL_WITH_NORMALS | FFL_WITH_TANGENTS | FFL_WITH_UVS;
    return FFL_OK;
}

static ffl_status settle_options(io_mesh *mesh, const io_format *format)
{
    ffl_write_mesh_options *options = &mesh->options;
    ffl_error *error = mesh->error;
    if (options->axes == FFL_AS_FORMAT)
        options->axes = format->axes;
    if (options->bake)
        IO_TRY(settle_baking(mesh, format));
    if (options->attributes == FFL_AS_FORMAT)
        options->attributes = format->usual_attributes;
    if (options->attributes & ~format->attributes)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "the format %s cannot hold all of those attributes; glb can", format->name);
    if (options->attributes & FFL_WITH_TANGENTS && !(options->attributes & FFL_WITH_NORMALS))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "tangents mean nothing without normals; ask for both");
    if (options->topology == FFL_TOPOLOGY_STRIP && !format->holds_strips)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "the format %s cannot hold a strip; glb can",
                       format->name);
    if (options->topology == FFL_TOPOLOGY_STRIP && options->adaptive)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "only a full grid can be a strip, not an adaptive mesh or a solid");
    if (options->holes && !options->adaptive)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "only an adaptive mesh can have holes");
    if (!(options->exaggerate >= 1 / MAX_FACTOR && options->exaggerate <= MAX_FACTOR))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`exaggerate` must be from 1e-6 to 1e6");
    if (!(options->print_width >= 0 && options->print_width <= MAX_FACTOR))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "`print_width` must be from 0 to 1e6");
    return FFL_OK;
}

static ffl_status write_to(io_mesh *mesh, const io_format *format, io_output *output)
{
    IO_TRY(ffl_io_mesh_open(mesh));
    IO_TRY(format->write_mesh(mesh, output));
    IO_TRY(ffl_io_poll(mesh->monitor, 1, mesh->error));
    IO_TRY(ffl_io_output_commit(output, 1));
    ffl_mesh_summary *summary = mesh->options.summary;
    uint64_t cells = (uint64_t)(mesh->window.width - 1) * (uint64_t)(mesh->window.height - 1);
    if (summary && mesh->adaptive)
        *summary = (ffl_mesh_summary){mesh->vertex_count, mesh->index_count / 3,
                                      ffl_adaptive_get_info(mesh->adaptive)->error};
    else if (summary)
        *summary = (ffl_mesh_summary){mesh->vertex_count, 2 * cells, 0};
    return FFL_OK;
}

ffl_status ffl_write_mesh(ffl_context *context, const ffl_world *world, const ffl_window *window,
                          const char *path, const ffl_write_mesh_options *options,
                          const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_write_mesh(context, world, window, path, options, monitor, error));
    IO_NEED(context, error);
    IO_NEED(world, error);
    IO_NEED(window, error);
    IO_NEED(path, error);
    io_mesh mesh = {context, world, *window, DEFAULT_OPTIONS, .monitor = monitor, .error = error};
    const io_format *format;
    IO_TRY(ffl_text_take_options(&mesh.options, sizeof mesh.options, options, error));
    IO_TRY(ffl_window_check(window, error));
    IO_TRY(ffl_io_format_to_write(mesh.options.format, path, IO_MESH, &format, error));
    IO_TRY(settle_options(&mesh, format));
    IO_TRY(ffl_io_check_world(world, NULL, path, error));
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path, format->access, error);
    if (status == FFL_OK)
        status = write_to(&mesh, format, &output);
    ffl_io_output_close(&output);
    ffl_io_mesh_close(&mesh);
    return status;
}
