/* The ground, water and textures of a piece. */
#include "io/export/piece.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_ERROR_IN_CELLS = 0.25; /* so that coarse levels of an exact mesh are coarse */
static const float LEVEL_WITHIN_M = 0.002f;      /* the rounding of ground plus depth */

static size_t sample_at(const io_piece *piece, int32_t i, int32_t j)
{
    return (size_t)(piece->north + j) * (size_t)piece->tile->window.width + (size_t)(piece->west + i);
}

static ffl_status reserve(const io_piece *piece, io_shape *shape, size_t vertices, size_t indices)
{
    shape->vertices = malloc((vertices + 1) * sizeof *shape->vertices);
    shape->indices = malloc((indices + 1) * sizeof *shape->indices);
    return shape->vertices && shape->indices ? FFL_OK : IO_FAIL_MEMORY(piece->tile->error);
}

static uint32_t add_vertex(io_shape *shape, int32_t i, int32_t j, float height)
{
    shape->vertices[shape->vertex_count] = (io_vertex){(uint16_t)i, (uint16_t)j, height};
    return (uint32_t)shape->vertex_count++;
}

static void add_quad(io_shape *shape, uint32_t nw, uint32_t ne, uint32_t sw, uint32_t se)
{
    const uint32_t corners[] = {nw, se, ne, nw, sw, se};
    for (size_t k = 0; k < IO_COUNT(corners); k++)
        shape->indices[shape->index_count++] = corners[k];
}

/* ---- Adaptive ground */

/* Four times the error takes about a quarter of the triangles. */
double ffl_io_level_error(const io_export *job, int32_t level)
{
    double cell = fmin(job->first_tile.spacing_x, job->first_tile.spacing_z);
    double finest = job->options.max_error;
    if (level > 0 && finest == 0)
        finest = LEAST_ERROR_IN_CELLS * cell;
    return ldexp(finest, 2 * level);
}

static ffl_status read_adaptive(io_piece *piece, const ffl_adaptive *adaptive, float **positions)
{
    const io_tile *tile = piece->tile;
    const ffl_adaptive_info *info = ffl_adaptive_get_info(adaptive);
    size_t vertices = (size_t)info->vertex_count, triangles = (size_t)info->triangle_count;
    IO_TRY(reserve(piece, &piece->ground, vertices, 3 * triangles));
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.indices = piece->ground.indices;
    mesh.positions.data = *positions = calloc(vertices, 3 * sizeof(float));
    if (!*positions)
        return IO_FAIL_MEMORY(tile->error);
    IO_TRY(ffl_adaptive_read_vertices(adaptive, &mesh, 0, vertices, tile->monitor, tile->error));
    for (const float *at = *positions; at < *positions + 3 * vertices; at += 3)
        add_vertex(&piece->ground, (int32_t)lround(at[0] / tile->window.spacing_x),
                   (int32_t)lround(at[2] / tile->window.spacing_z), at[1]);
    piece->ground.index_count = 3 * triangles;
    piece->error = info->error;
    return ffl_adaptive_read_triangles(adaptive, &mesh, 0, triangles, tile->error);
}

static ffl_status make_adaptive(io_piece *piece)
{
    const io_tile *tile = piece->tile;
    int32_t coarsest = tile->job->options.levels - 1;
    ffl_window window = tile->window;
    window.column += piece->west;
    window.row += piece->north;
    window.width = window.height = piece->cells + 1;
    ffl_adaptive_options options;
    ffl_adaptive_options_init(&options, sizeof options);
    options.max_error = ffl_io_level_error(tile->job, piece->level);
    if (coarsest) /* this edge may be too high by its error, and any neighbour's too low by its own */
        options.skirt = options.max_error + ffl_io_level_error(tile->job, coarsest);
    ffl_adaptive *adaptive;
    IO_TRY(ffl_adaptive_create(tile->job->world, &window, &options, tile->monitor, &adaptive,
                               tile->error));
    float *positions = NULL;
    ffl_status status = read_adaptive(piece, adaptive, &positions);
    free(positions);
    ffl_adaptive_destroy(adaptive);
    return status;
}

/* ---- Grid ground */

/* The sample that lies `along` samples round the outline, counter-clockwise from the north-west. */
static io_vertex on_outline(const io_piece *piece, int32_t along)
{
    int32_t n = piece->cells, side = (along > n) + (along > 2 * n) + (along > 3 * n);
    const int32_t k = along - side * n, i[] = {0, k, n, n - k}, j[] = {k, n, n - k, 0};
    return (io_vertex){(uint16_t)i[side], (uint16_t)j[side],
                       piece->tile->heights[sample_at(piece, i[side], j[side])]};
}

/* Twice the most that the outline of any level strays, which is the most that two of them can part. */
static float grid_skirt(const io_piece *piece)
{
    float stray = 0;
    for (int32_t stride = 2; stride < 1 << piece->tile->job->options.levels; stride *= 2)
        for (int32_t along = 0; along < 4 * piece->cells; along++) {
            int32_t past = along % stride;
            float from = on_outline(piece, along - past).height,
                  to = on_outline(piece, along - past + stride).height;
            float drawn = from + (to - from) * (float)past / (float)stride;
            stray = fmaxf(stray, fabsf(drawn - on_outline(piece, along).height));
        }
    return 2 * stray;
}

static ffl_status make_grid(io_piece *piece)
{
    io_shape *shape = &piece->ground;
    int32_t level = piece->level;
    uint32_t side = (uint32_t)piece->texels, cells = side - 1;
    IO_TRY(reserve(piece, shape, (size_t)side * (side + 4), (size_t)6 * cells * (cells + 4)));
    for (int32_t j = 0; j <= piece->cells; j += 1 << level)
        for (int32_t i = 0; i <= piece->cells; i += 1 << level) {
            uint32_t se = add_vertex(shape, i, j, piece->tile->heights[sample_at(piece, i, j)]);
            if (i && j)
                add_quad(shape, se - side - 1, se - side, se - 1, se);
        }
    float skirt = grid_skirt(piece);
    uint32_t last_top = 0;
    for (int32_t along = 0; skirt > 0 && along <= 4 * piece->cells; along += 1 << level) {
        io_vertex at = on_outline(piece, along);
        uint32_t top = (uint32_t)(at.j >> level) * side + (uint32_t)(at.i >> level);
        uint32_t bottom = add_vertex(shape, at.i, at.j, at.height - skirt);
        if (along)
            add_quad(shape, last_top, top, bottom - 1, bottom);
        last_top = top;
    }
    return FFL_OK;
}

/* ---- Water */

/* The water's level at the corners of a cell: north-west, north-east, south-west, south-east. False if
 * all are dry. A dry corner takes the level of the wet ones, or its ground if that is lower, so that a
 * lake runs into its shore and a river does not float over its lower bank. */
static bool find_levels(const io_piece *piece, int32_t i, int32_t j, float *levels)
{
    int32_t stride = 1 << piece->level;
    float highest = -INFINITY;
    for (int k = 0; k < 4; k++) {
        size_t at = sample_at(piece, i + k % 2 * stride, j + k / 2 * stride);
        levels[k] = piece->tile->heights[at] + piece->tile->water[at];
        highest = piece->tile->water[at] > 0 && levels[k] > highest ? levels[k] : highest;
    }
    for (int k = 0; k < 4; k++)
        levels[k] = levels[k] < highest ? levels[k] : highest;
    return highest > -INFINITY;
}

static bool is_level_with(const float *levels, float level)
{
    for (int k = 0; k < 4; k++)
        if (fabsf(levels[k] - level) > LEVEL_WITHIN_M)
            return false;
    return true;
}

/* Returns how many quads there are, and adds them to `shape` unless that is NULL. Each run of level
 * cells along a row is one quad. */
static size_t trace_water(const io_piece *piece, io_shape *shape)
{
    int32_t stride = 1 << piece->level;
    size_t quads = 0;
    for (int32_t j = 0; j < piece->cells; j += stride)
        for (int32_t i = 0, end; i < piece->cells; i = end) {
            float levels[4], next[4];
            end = i + stride;
            if (!find_levels(piece, i, j, levels))
                continue;
            while (end < piece->cells && is_level_with(levels, levels[0]) &&
                   find_levels(piece, end, j, next) && is_level_with(next, levels[0]))
                end += stride;
            for (int k = 0; shape && k < 4; k++)
                add_vertex(shape, k % 2 ? end : i, j + k / 2 * stride, levels[k]);
            uint32_t first = (uint32_t)(4 * quads++);
            if (shape)
                add_quad(shape, first, first + 1, first + 2, first + 3);
        }
    return quads;
}

/* ---- Textures */

/* An adaptive mesh may stray by more than a stream is deep, and hide its surface. */
static int32_t ground_colour(const io_tile *tile, size_t at, size_t channel)
{
    static const int32_t water[3] = {48, 92, 112};
    int32_t dry = tile->colours[4 * at + channel];
    return tile->water[at] > 0 && !tile->job->options.grid ? (dry + 2 * water[channel]) / 3 : dry;
}

/* A texel on the tile's edge is averaged only along that edge, so that neighbours agree on it. */
static void make_texel(io_piece *piece, int32_t x, int32_t y)
{
    const io_tile *tile = piece->tile;
    int32_t i = x << piece->level, j = y << piece->level, reach = (1 << piece->level) / 2;
    int32_t across = (piece->west + i) % tile->job->step ? reach : 0,
            down = (piece->north + j) % tile->job->step ? reach : 0;
    int32_t colour[3] = {0}, count = (2 * across + 1) * (2 * down + 1);
    float normal[3] = {0};
    for (int32_t v = j - down; v <= j + down; v++)
        for (int32_t u = i - across; u <= i + across; u++)
            for (size_t k = 0, at = sample_at(piece, u, v); k < 3; k++) {
                colour[k] += ground_colour(tile, at, k);
                normal[k] += tile->normals[3 * at + k];
            }
    float scale = 127.5f / sqrtf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    const float east_north_up[3] = {normal[0], -normal[2], normal[1]};
    for (int32_t k = 0, at = 3 * (y * piece->texels + x); k < 3; k++) {
        piece->colours[at + k] = (uint8_t)((colour[k] + count / 2) / count);
        piece->normals[at + k] = (uint8_t)(east_north_up[k] * scale + 128);
    }
}

ffl_status ffl_io_piece_make(io_piece *piece)
{
    int32_t texels = piece->texels = (piece->cells >> piece->level) + 1;
    piece->colours = malloc(3 * (size_t)texels * (size_t)texels);
    piece->normals = malloc(3 * (size_t)texels * (size_t)texels);
    if (!piece->colours || !piece->normals)
        return IO_FAIL_MEMORY(piece->tile->error);
    for (int32_t y = 0; y < texels; y++)
        for (int32_t x = 0; x < texels; x++)
            make_texel(piece, x, y);
    size_t quads = trace_water(piece, NULL);
    IO_TRY(reserve(piece, &piece->water, 4 * quads, 6 * quads));
    trace_water(piece, &piece->water);
    return piece->tile->job->options.grid ? make_grid(piece) : make_adaptive(piece);
}

void ffl_io_piece_free(io_piece *piece)
{
    free(piece->ground.vertices);
    free(piece->ground.indices);
    free(piece->water.vertices);
    free(piece->water.indices);
    free(piece->colours);
    free(piece->normals);
}
