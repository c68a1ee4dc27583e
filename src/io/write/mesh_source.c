#include "io/write/mesh_source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PIECE_VERTICES = 1 << 18,
    ADAPTIVE_PIECE = 1 << 16, /* vertices or triangles; small, as the mesh itself is in memory too */
    MAX_GRID_SIDE = 16385     /* of a square; other shapes may have as many vertices */
};

/* Rough shares of the time, for the progress bar. */
static const double MESHING_SHARE = 0.85, BAKING_SHARE = 0.5, VERTEX_SHARE = 0.7;

/* ---- Holes */

static ffl_status find_holes(void *user, const ffl_window *part, uint8_t *holes, ffl_error *error)
{
    const io_mesh *mesh = user;
    ffl_target target = {.layer = FFL_LAYER_NODATA, .data = holes};
    IO_TRY(ffl_world_sample(mesh->world, part, &target, 1, NULL, error));
    for (size_t i = 0; i < (size_t)part->width * (size_t)part->height; i++)
        holes[i] = holes[i] != 0;
    return FFL_OK;
}

/* Cells from the westmost ground to the eastmost, which with holes may be fewer than the window's. */
static ffl_status measure_ground(io_mesh *mesh, int32_t *cells)
{
    ffl_window band = mesh->window;
    int32_t west = band.width, east = 0, rows = PIECE_VERTICES / band.width + 1;
    uint8_t *holes = malloc((size_t)rows * (size_t)band.width);
    ffl_status status = holes ? FFL_OK : IO_FAIL_MEMORY(mesh->error);
    for (int32_t left = band.height; status == FFL_OK && left > 0; left -= rows, band.row += rows) {
        band.height = left < rows ? left : rows;
        status = find_holes(mesh, &band, holes, mesh->error);
        for (int32_t i = 0; status == FFL_OK && i < band.width * band.height; i++) {
            int32_t column = i % band.width;
            west = !holes[i] && column < west ? column : west;
            east = !holes[i] && column > east ? column : east;
        }
    }
    free(holes);
    *cells = east > west ? east - west : 1;
    return status;
}

/* ---- Opening */

static ffl_status choose_scale(io_mesh *mesh)
{
    int32_t cells = mesh->window.width - 1;
    if (mesh->options.print_width == 0 || cells < 1)
        return FFL_OK;
    if (mesh->options.holes)
        IO_TRY(measure_ground(mesh, &cells));
    mesh->layout.scale =
        mesh->options.print_width / (cells * mesh->window.spacing_x * ffl_io_unit_of_axes(mesh));
    return FFL_OK;
}

static ffl_status open_adaptive(io_mesh *mesh)
{
    const ffl_write_mesh_options *options = &mesh->options;
    ffl_adaptive_options wanted;
    ffl_adaptive_options_init(&wanted, sizeof wanted);
    IO_TRY(ffl_text_take_options(&wanted, sizeof wanted, options->adaptive, mesh->error));
    double per_metre = mesh->layout.scale * ffl_io_unit_of_axes(mesh);
    double stretch = options->exaggerate * (options->print_width > 0 ? per_metre : 1);
    wanted.skirt /= stretch;
    wanted.base /= stretch;
    if (options->holes) {
        wanted.find_holes = find_holes;
        wanted.holes_user = mesh;
    }
    io_step step;
    mesh->progress_from = MESHING_SHARE * mesh->progress_to;
    IO_TRY(ffl_adaptive_create(mesh->world, &mesh->window, &wanted,
                               ffl_io_step(&step, mesh->monitor, 0, mesh->progress_from),
                               &mesh->adaptive, mesh->error));
    const ffl_adaptive_info *info = ffl_adaptive_get_info(mesh->adaptive);
    if (info->triangle_count == 0)
        return IO_FAIL(mesh->error, FFL_ERROR_FORMAT,
                       "the window is all holes, so there is no mesh to write");
    mesh->vertex_count = info->vertex_count;
    mesh->index_count = 3 * info->triangle_count;
    mesh->piece_vertices = ADAPTIVE_PIECE;
    mesh->floor = wanted.base > 0 && options->print_width > 0 ? info->low * stretch : 0;
    mesh->indices = malloc(3 * sizeof(uint32_t) * ADAPTIVE_PIECE);
    return FFL_OK;
}

static ffl_status open_grid(io_mesh *mesh)
{
    const ffl_window *window = &mesh->window;
    if ((int64_t)window->width * window->height > (int64_t)MAX_GRID_SIDE * MAX_GRID_SIDE)
        return IO_FAIL(mesh->error, FFL_ERROR_LIMIT,
                       "a size of %d x %d is over the limit for a grid mesh, %d x %d; give `max_error` "
                       "or a smaller `size`",
                       (int)window->width, (int)window->height, MAX_GRID_SIDE, MAX_GRID_SIDE);
    size_t vertices, indices;
    IO_TRY(ffl_mesh_grid_counts(window, &mesh->layout, &vertices, &indices, mesh->error));
    mesh->vertex_count = vertices;
    mesh->index_count = indices;
    int32_t rows = PIECE_VERTICES / window->width + 1;
    mesh->piece_rows = rows < window->height ? rows : window->height;
    mesh->piece_vertices = (size_t)mesh->piece_rows * (size_t)window->width;
    mesh->indices = malloc(6 * sizeof(uint32_t) * mesh->piece_vertices);
    return FFL_OK;
}

static void open_made(io_mesh *mesh)
{
    mesh->vertex_count = mesh->made->vertex_count;
    mesh->index_count = mesh->made->index_count;
    mesh->piece_vertices = ADAPTIVE_PIECE;
    mesh->indices = malloc(3 * sizeof(uint32_t) * ADAPTIVE_PIECE);
}

static void *buffer_for(const io_mesh *mesh, int32_t attribute, size_t bytes, bool *has_memory)
{
    if (attribute && !(mesh->options.attributes & attribute))
        return NULL;
    void *buffer = malloc(mesh->piece_vertices * bytes);
    *has_memory = *has_memory && buffer;
    return buffer;
}

ffl_status ffl_io_mesh_open(io_mesh *mesh)
{
    const ffl_write_mesh_options *options = &mesh->options;
    ffl_mesh_init(&mesh->layout, sizeof mesh->layout);
    mesh->layout.topology = options->topology;
    mesh->layout.winding = options->winding;
    mesh->layout.diagonal = options->diagonal;
    mesh->layout.axes = options->axes;
    mesh->layout.uv_repeat = options->uv_repeat;
    mesh->progress_to = options->bake || options->drape ? BAKING_SHARE : 1;
    if (mesh->made) {
        open_made(mesh);
    } else {
        IO_TRY(choose_scale(mesh));
        IO_TRY(options->adaptive ? open_adaptive(mesh) : open_grid(mesh));
    }
    bool has_memory = mesh->indices != NULL;
    mesh->buffers.positions = buffer_for(mesh, 0, 3 * sizeof(float), &has_memory);
    mesh->buffers.normals = buffer_for(mesh, FFL_WITH_NORMALS, 3 * sizeof(float), &has_memory);
    mesh->buffers.tangents = buffer_for(mesh, FFL_WITH_TANGENTS, 4 * sizeof(float), &has_memory);
    mesh->buffers.uvs = buffer_for(mesh, FFL_WITH_UVS, 2 * sizeof(float), &has_memory);
    mesh->buffers.colours = buffer_for(mesh, FFL_WITH_COLOURS, 4, &has_memory);
    return has_memory ? FFL_OK : IO_FAIL_MEMORY(mesh->error);
}

void ffl_io_mesh_close(io_mesh *mesh)
{
    ffl_adaptive_destroy(mesh->adaptive);
    free(mesh->buffers.positions);
    free(mesh->buffers.normals);
    free(mesh->buffers.tangents);
    free(mesh->buffers.uvs);
    free(mesh->buffers.colours);
    free(mesh->indices);
}

/* ---- Pieces */

static void stretch_directions(float *directions, size_t stride, size_t count, int up, double stretch)
{
    for (size_t i = 0; directions && i < count; i++) {
        float *direction = directions + i * stride;
        double parts[3] = {direction[0], direction[1], direction[2]};
        parts[up] *= stretch;
        double length = sqrt(parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2]);
        for (int k = 0; k < 3; k++)
            direction[k] = (float)(parts[k] / length);
    }
}

static void exaggerate(const io_mesh *mesh, io_vertices *vertices)
{
    int up = mesh->options.axes == FFL_AXES_UNREAL || mesh->options.axes == FFL_AXES_Z_UP ? 2 : 1;
    double stretch = mesh->options.exaggerate;
    /* The floor's heights were rounded to floats; what is left of them must not be a hair off 0. */
    double rounding = fabs(mesh->floor) * 0x1p-22;
    for (size_t i = 0; i < vertices->count; i++) {
        double height = vertices->positions[3 * i + (size_t)up] * stretch - mesh->floor;
        vertices->positions[3 * i + (size_t)up] = fabs(height) < rounding ? 0 : (float)height;
    }
    stretch_directions(vertices->normals, 3, vertices->count, up, 1 / stretch);
    stretch_directions(vertices->tangents, 4, vertices->count, up, stretch);
}

static double progress(const io_mesh *mesh)
{
    double done = VERTEX_SHARE * (double)mesh->vertices_done / (double)mesh->vertex_count +
                  (1 - VERTEX_SHARE) * (double)mesh->indices_done / (double)mesh->index_count;
    return mesh->progress_from + done * (mesh->progress_to - mesh->progress_from);
}

ffl_status ffl_io_next_vertices(io_mesh *mesh, io_vertices *vertices)
{
    uint64_t first = mesh->vertices_done, left = mesh->vertex_count - first;
    *vertices = mesh->buffers;
    vertices->count = left < mesh->piece_vertices ? (size_t)left : mesh->piece_vertices;
    ffl_mesh piece = mesh->layout;
    piece.positions.data = vertices->positions;
    piece.normals.data = vertices->normals;
    piece.tangents.data = vertices->tangents;
    piece.uvs.data = vertices->uvs;
    piece.colours.data = vertices->colours;

    io_step step;
    double before = progress(mesh);
    mesh->vertices_done += vertices->count;
    const ffl_monitor *monitor = ffl_io_step(&step, mesh->monitor, before, progress(mesh));
    if (mesh->made) {
        mesh->made->read(mesh->made, first, vertices);
    } else if (mesh->adaptive) {
        IO_TRY(ffl_adaptive_read_vertices(mesh->adaptive, &piece, first, vertices->count, monitor,
                                          mesh->error));
    } else {
        piece.first_row = (int32_t)(first / (uint64_t)mesh->window.width);
        piece.row_count = (int32_t)(vertices->count / (size_t)mesh->window.width);
        IO_TRY(ffl_mesh_grid(mesh->world, &mesh->window, &piece, monitor, mesh->error));
    }
    if (!mesh->made && (mesh->options.exaggerate != 1 || mesh->floor != 0))
        exaggerate(mesh, vertices);
    return ffl_io_poll(monitor, 1, mesh->error);
}

ffl_status ffl_io_next_indices(io_mesh *mesh, uint32_t **indices, size_t *count)
{
    ffl_mesh piece = mesh->layout;
    piece.indices = *indices = mesh->indices;
    uint64_t unread = (mesh->index_count - mesh->indices_done) / 3;
    size_t triangles = unread < ADAPTIVE_PIECE ? (size_t)unread : ADAPTIVE_PIECE;
    *count = 3 * triangles;
    if (mesh->made) {
        memcpy(*indices, mesh->made->indices + mesh->indices_done, *count * sizeof **indices);
    } else if (mesh->adaptive) {
        IO_TRY(ffl_adaptive_read_triangles(mesh->adaptive, &piece, mesh->indices_done / 3, triangles,
                                           mesh->error));
    } else {
        size_t vertices;
        int32_t left = mesh->window.height - mesh->next_index_row;
        piece.first_row = mesh->next_index_row;
        piece.row_count = left < mesh->piece_rows ? left : mesh->piece_rows;
        mesh->next_index_row += piece.row_count;
        IO_TRY(ffl_mesh_grid_counts(&mesh->window, &piece, &vertices, count, mesh->error));
        IO_TRY(ffl_mesh_grid(NULL, &mesh->window, &piece, NULL, mesh->error));
    }
    mesh->indices_done += *count;
    return ffl_io_poll(mesh->monitor, progress(mesh), mesh->error);
}

void ffl_io_make_v_run_north(const io_mesh *mesh, io_vertices *vertices)
{
    bool runs_south = mesh->options.axes == FFL_AXES_GLTF || mesh->options.axes == FFL_AXES_UNREAL;
    for (size_t i = 0; runs_south && vertices->uvs && i < vertices->count; i++)
        vertices->uvs[2 * i + 1] = 1 - vertices->uvs[2 * i + 1];
}
