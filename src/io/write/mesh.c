/* ffl_write_mesh: checks the options against the format, and joins a source to a writer. */
#include "io/formats.h"
#include "io/inputs.h"
#include "io/path.h"
#include "io/print/print.h"
#include "io/write/drape.h"
#include "shared/float_mode.h"

#include <stdlib.h>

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

static ffl_status settle_drape(io_mesh *mesh, const io_format *format)
{
    ffl_write_mesh_options *options = &mesh->options;
    if (!format->holds_textures)
        return IO_FAIL(mesh->error, FFL_ERROR_ARGUMENT,
                       "the format %s holds no textures; a `drape` goes on a glb", format->name);
    if (options->attributes == FFL_AS_FORMAT)
        options->attributes = FFL_WITH_NORMALS | FFL_WITH_UVS;
    if (options->uv_repeat != 0 || options->attributes & FFL_WITH_COLOURS ||
        !(options->attributes & FFL_WITH_UVS) || options->axes != FFL_AXES_GLTF)
        return IO_FAIL(
            mesh->error, FFL_ERROR_ARGUMENT,
            "a `drape` needs `attributes` with uv and without colour, and no `uv_repeat` or `axes`");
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
    if (options->drape)
        IO_TRY(settle_drape(mesh, format));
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

/* Close the output whether or not this succeeds. */
static ffl_status open_output(const io_mesh *mesh, const io_format *format, const char *path,
                              io_output *output)
{
    *output = (io_output){.file = -1, .sink = -1};
    IO_TRY(ffl_io_check_world(mesh->world, NULL, path, mesh->error));
    IO_TRY(ffl_io_check_drape(mesh->options.drape, path, mesh->error));
    return ffl_io_output_open(output, path, format->access, mesh->error);
}

/* Adds to the summary. */
static ffl_status write_to(io_mesh mesh, const io_format *format, io_output *output,
                           ffl_mesh_summary *summary)
{
    ffl_status status = ffl_io_mesh_open(&mesh);
    if (status == FFL_OK)
        status = format->write_mesh(&mesh, output);
    uint64_t cells = (uint64_t)(mesh.window.width - 1) * (uint64_t)(mesh.window.height - 1);
    summary->vertex_count += mesh.vertex_count;
    summary->triangle_count += mesh.piece_rows ? 2 * cells : mesh.index_count / 3;
    summary->error = mesh.adaptive ? ffl_adaptive_get_info(mesh.adaptive)->error : summary->error;
    ffl_io_mesh_close(&mesh);
    return status;
}

/* What one call writes. The files are put in place together. */
typedef struct mesh_files {
    const io_format *format;
    const char *path;
    io_output *outputs;
    size_t count;
    ffl_mesh_summary summary;
} mesh_files;

static ffl_status open_piece_output(const io_print *print, int32_t number, mesh_files *files)
{
    const char *path = files->path, *extension = ffl_io_extension(path);
    int stem = (int)(extension - path) - (*extension != '\0');
    if (ffl_io_is_standard_output(path))
        return IO_FAIL(print->whole->error, FFL_ERROR_ARGUMENT,
                       "that `bed` takes several pieces, which cannot all go to standard output");
    char *own = ffl_io_print("%.*s_x%d_y%d%s", stem, path, (int)(number % print->columns),
                             (int)(number / print->columns), path + stem);
    ffl_status status =
        own ? open_output(print->whole, files->format, own, &files->outputs[files->count++])
            : IO_FAIL_MEMORY(print->whole->error);
    free(own);
    return status;
}

static ffl_status write_print(const io_mesh *whole, mesh_files *files)
{
    static const double MADE = 0.7; /* the share of the time */
    io_print print;
    io_step step;
    ffl_status status = ffl_io_print_make(&print, whole, ffl_io_step(&step, whole->monitor, 0, MADE));
    int32_t count = print.columns * print.rows;
    files->summary.error = print.error;
    if (status == FFL_OK && count > 1)
        ffl_io_output_close(&files->outputs[--files->count]);
    for (int32_t i = 0; status == FFL_OK && i < count; i++) {
        io_print_piece piece;
        io_mesh mesh = *whole;
        mesh.made = &piece.mesh;
        mesh.monitor = ffl_io_step(&step, whole->monitor, MADE + (1 - MADE) * i / count,
                                   MADE + (1 - MADE) * (i + 1) / count);
        status = ffl_io_print_piece_make(&piece, &print, (uint32_t)i);
        if (status == FFL_OK && piece.mesh.index_count && count > 1)
            status = open_piece_output(&print, i, files);
        if (status == FFL_OK && piece.mesh.index_count)
            status = write_to(mesh, files->format, &files->outputs[files->count - 1], &files->summary);
        ffl_io_print_piece_free(&piece);
    }
    ffl_io_print_free(&print);
    return status;
}

static ffl_status write_files(const io_mesh *mesh, mesh_files *files)
{
    IO_TRY(open_output(mesh, files->format, files->path, &files->outputs[files->count++]));
    IO_TRY(ffl_io_is_print(&mesh->options)
               ? write_print(mesh, files)
               : write_to(*mesh, files->format, files->outputs, &files->summary));
    IO_TRY(ffl_io_poll(mesh->monitor, 1, mesh->error));
    IO_TRY(ffl_io_output_commit(files->outputs, files->count));
    if (mesh->options.summary)
        *mesh->options.summary = files->summary;
    if (mesh->options.file_count)
        *mesh->options.file_count = (int32_t)files->count;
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
    mesh_files files = {format, path, .outputs = calloc(IO_MAX_PIECES, sizeof *files.outputs)};
    ffl_status status = files.outputs ? write_files(&mesh, &files) : IO_FAIL_MEMORY(error);
    for (size_t i = 0; i < files.count; i++)
        ffl_io_output_close(&files.outputs[i]);
    free(files.outputs);
    return status;
}
