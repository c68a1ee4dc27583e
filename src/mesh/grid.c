/* Grid meshes: a vertex for each sample, and two triangles for each cell. */
#include "base/float_mode.h"
#include "base/scalar.h"
#include "mesh/vertex.h"
#include "world/tile.h"

/* Indices repeat from cell to cell, so this many cells' worth are worked out, and then only moved. */
enum { PATTERN_CELLS = 128 };

typedef struct grid {
    ffl_mesh mesh; /* with the band's row_count settled */
    ffl_window window;
    int cell_rows; /* in the band */
    size_t vertex_count, index_count;
} grid;

/* A strip zigzags between two rows, and which it starts on fixes both the diagonal and the winding. To
 * get the other winding, the first index is given twice. */
static bool strip_needs_lead(const ffl_mesh *mesh)
{
    return (mesh->diagonal == FFL_DIAGONAL_NW_SE) == (mesh->winding == FFL_WINDING_CCW);
}

static uint64_t count_indices(const grid *g)
{
    uint64_t width = (uint64_t)g->window.width, rows = (uint64_t)g->cell_rows;
    if (g->mesh.topology == FFL_TOPOLOGY_LIST || !rows)
        return 6 * (width - 1) * rows;
    uint64_t joined = (2 * width + 2) * rows;
    return g->mesh.first_row ? joined : joined - 2 + strip_needs_lead(&g->mesh);
}

static ffl_status plan_grid(const ffl_window *window, const ffl_mesh *mesh, grid *g, ffl_error *error)
{
    FFL_TRY(ffl_mesh_check_window(window, error));
    FFL_TRY(ffl_mesh_read(mesh, &g->mesh, error));
    g->window = *window;
    int width = window->width, height = window->height, first = g->mesh.first_row;
    if (first < 0 || first >= height || g->mesh.row_count < 0 || g->mesh.row_count > height - first)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "first_row",
                        "a band of %d rows from row %d is outside the window's %d rows",
                        (int)g->mesh.row_count, first, height);
    /* The largest index of each size means "restart the strip" to graphics APIs. */
    uint64_t most = g->mesh.index_bytes == 2 ? UINT16_MAX : UINT32_MAX;
    if ((uint64_t)width * (uint64_t)height > most)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "index_bytes",
                        "%d x %d samples are more than the %llu vertices that %d-bit indices can reach",
                        width, height, (unsigned long long)most, 8 * (int)g->mesh.index_bytes);
    if (!g->mesh.row_count)
        g->mesh.row_count = height - first;
    g->cell_rows = ffl_mini(g->mesh.row_count, height - 1 - first);
    if (count_indices(g) > SIZE_MAX / 16)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "row_count", "the mesh is too large; make it in bands");
    g->vertex_count = (size_t)width * (size_t)g->mesh.row_count;
    g->index_count = (size_t)count_indices(g);
    return FFL_OK;
}

ffl_status ffl_mesh_grid_counts(const ffl_window *window, const ffl_mesh *mesh, size_t *vertex_count,
                                size_t *index_count, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_mesh_grid_counts(window, mesh, vertex_count, index_count, error));
    grid g;
    FFL_TRY(plan_grid(window, mesh, &g, error));
    if (vertex_count)
        *vertex_count = g.vertex_count;
    if (index_count)
        *index_count = g.index_count;
    return FFL_OK;
}

/* Returns the number of indices for each column. */
static int make_pattern(const grid *g, uint32_t *pattern)
{
    const uint32_t nw = 0, ne = 1, sw = (uint32_t)g->window.width, se = sw + 1;
    const uint32_t lists[2][2][6] = {{{nw, se, ne, nw, sw, se}, {nw, ne, se, nw, se, sw}},
                                     {{nw, sw, ne, ne, sw, se}, {nw, ne, sw, ne, se, sw}}};
    const uint32_t strips[2][2] = {{sw, nw}, {nw, sw}};
    bool list = g->mesh.topology == FFL_TOPOLOGY_LIST;
    const uint32_t *unit =
        list ? lists[g->mesh.diagonal][g->mesh.winding == FFL_WINDING_CW] : strips[g->mesh.diagonal];
    int size = list ? 6 : 2;
    for (int cell = 0; cell < PATTERN_CELLS; cell++)
        for (int i = 0; i < size; i++)
            pattern[cell * size + i] = unit[i] + (uint32_t)cell;
    return size;
}

static void write_indices(const grid *g, const ffl_vertex_kernels *kernels)
{
    uint32_t pattern[6 * PATTERN_CELLS + FFL_MAX_LANES] = {0};
    int size = make_pattern(g, pattern), bytes = g->mesh.index_bytes;
    bool strip = g->mesh.topology == FFL_TOPOLOGY_STRIP;
    int columns = g->window.width - !strip;
    char *out = g->mesh.indices;
    for (int row = g->mesh.first_row; row < g->mesh.first_row + g->cell_rows; row++) {
        uint32_t base = (uint32_t)row * (uint32_t)g->window.width;
        if (strip) {
            /* The row before's last index and this row's first, again. */
            uint32_t join[2 + FFL_MAX_LANES] = {pattern[1] - 1, pattern[0]};
            int count = row ? 2 : strip_needs_lead(&g->mesh);
            kernels->indices(join + 2 - count, base, (size_t)count, bytes, out);
            out += count * bytes;
        }
        for (int column = 0; column < columns; column += PATTERN_CELLS) {
            int count = size * ffl_mini(PATTERN_CELLS, columns - column);
            kernels->indices(pattern, base + (uint32_t)column, (size_t)count, bytes, out);
            out += count * bytes;
        }
    }
}

static ffl_status write_vertices(ffl_job *job, ffl_tile *tile, const void *user)
{
    const grid *g = user;
    const ffl_mesh *mesh = &g->mesh;
    int width = tile->window.width;
    bool sloped = mesh->normals.data || mesh->tangents.data;
    FFL_TRY(ffl_tile_need(job, tile, sloped ? FFL_FIELD_GRADIENT : FFL_FIELD_HEIGHT));
    uint8_t *colours = NULL;
    if (mesh->colours.data) {
        colours = FFL_SCRATCH(job, uint8_t, 4 * width * tile->window.height);
        if (!colours)
            return FFL_FAIL_MEMORY(job->error);
        FFL_TRY(ffl_layer_writer_of(FFL_LAYER_COLOUR)(job, tile, colours, 4 * (size_t)width));
    }
    float east[FFL_TILE_MOST + FFL_MAX_LANES] = {0}, u[FFL_TILE_MOST + FFL_MAX_LANES] = {0}, south, v;
    for (int i = 0; i < width; i++)
        ffl_mesh_column(mesh, &g->window, tile->first_column + i, &east[i], &u[i]);
    ffl_vertex_run run = {
        .count = width, .one_row = true, .east = east, .south = &south, .u = u, .v = &v};
    const ffl_vertex_kernels *kernels = FFL_PICK_KERNELS(ffl_vertex, job->context);
    for (int j = 0; j < tile->window.height; j++) {
        int row = tile->first_row + j;
        ffl_mesh_row(mesh, &g->window, mesh->first_row + row, &south, &v);
        run.first = (size_t)row * (size_t)g->window.width + (size_t)tile->first_column;
        run.height = tile->height + j * tile->stride;
        run.gradient_x = sloped ? tile->gradient_x + j * tile->stride : NULL;
        run.gradient_z = sloped ? tile->gradient_z + j * tile->stride : NULL;
        run.colours = colours ? colours + 4 * j * width : NULL;
        kernels->write(mesh, &run);
    }
    return FFL_OK;
}

ffl_status ffl_mesh_grid(const ffl_world *world, const ffl_window *window, const ffl_mesh *mesh,
                         const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_mesh_grid(world, window, mesh, monitor, error));
    grid g;
    FFL_TRY(plan_grid(window, mesh, &g, error));
    const ffl_mesh *m = &g.mesh;
    if (m->positions.data || m->normals.data || m->tangents.data || m->uvs.data || m->colours.data) {
        FFL_NEED(world, error);
        ffl_window band = *window;
        band.row += m->first_row;
        band.height = m->row_count;
        ffl_job job;
        ffl_call call;
        ffl_job_begin(&job, &call, world->context, monitor, error);
        ffl_status status = ffl_each_tile(&job, world, &band, false, write_vertices, &g);
        ffl_job_end(&job);
        FFL_TRY(status);
    }
    if (m->indices)
        write_indices(&g, world ? FFL_PICK_KERNELS(ffl_vertex, world->context) : &ffl_vertex_scalar);
    return FFL_OK;
}
