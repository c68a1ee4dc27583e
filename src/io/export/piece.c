/* The ground, water and textures of a piece. */
#include "io/export/piece.h"

#include "io/export/corridor.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_ERROR_IN_CELLS = 0.25; /* so that coarse levels of an exact mesh are coarse */
static const float LEVEL_WITHIN_M = 0.002f;      /* the rounding of ground plus depth */
static const double UNDER_ANY_BED_M = 5;         /* from the rails at a link's start */

static size_t sample_at(const io_piece *piece, int32_t i, int32_t j)
{
    return (size_t)(piece->north + j) * (size_t)piece->tile->window.width + (size_t)(piece->west + i);
}

static uint32_t add_vertex(io_shape *shape, int32_t i, int32_t j, float height)
{
    return ffl_io_shape_vertex(shape, (io_vertex){(float)i, (float)j, height});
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
    if (!ffl_io_shape_reserve(&piece->ground, vertices, 3 * triangles))
        return IO_FAIL_MEMORY(tile->error);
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
    ffl_window window = ffl_io_tile_square(tile, piece->west, piece->north, piece->cells);
    ffl_adaptive_options options;
    ffl_adaptive_options_init(&options, sizeof options);
    options.max_error = ffl_io_level_error(tile->job, piece->level);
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

static void make_grid(io_piece *piece)
{
    io_shape *shape = &piece->ground;
    uint32_t side = (uint32_t)piece->texels;
    ffl_io_shape_reserve(shape, (size_t)side * (side + 4), (size_t)6 * side * (side + 4));
    for (int32_t j = 0; j <= piece->cells; j += 1 << piece->level)
        for (int32_t i = 0; i <= piece->cells; i += 1 << piece->level) {
            uint32_t se = add_vertex(shape, i, j, piece->tile->heights[sample_at(piece, i, j)]);
            if (i && j)
                ffl_io_shape_quad(shape, se - side - 1, se - side, se - 1, se);
        }
}

/* ---- Skirts */

/* The height that lies `along` samples round the outline, counter-clockwise from the north-west. */
static float on_outline(const io_piece *piece, int32_t along)
{
    int32_t n = piece->cells, side = (along > n) + (along > 2 * n) + (along > 3 * n);
    const int32_t k = along - side * n, i[] = {0, k, n, n - k}, j[] = {k, n, n - k, 0};
    return piece->tile->heights[sample_at(piece, i[side], j[side])];
}

/* The most that this outline can be too high, and any neighbour's too low. */
static double skirt_depth(const io_piece *piece)
{
    const io_export *job = piece->tile->job;
    if (!job->options.grid)
        return ffl_io_level_error(job, piece->level) + ffl_io_level_error(job, job->options.levels - 1);
    float stray = 0;
    for (int32_t stride = 2; stride < 1 << job->options.levels; stride *= 2)
        for (int32_t along = 0; along < 4 * piece->cells; along++) {
            int32_t past = along % stride;
            float from = on_outline(piece, along - past), to = on_outline(piece, along - past + stride);
            float drawn = from + (to - from) * (float)past / (float)stride;
            stray = fmaxf(stray, fabsf(drawn - on_outline(piece, along)));
        }
    return 2 * stray;
}

/* Beside a railway a neighbour's outline may be cut down to the bed, farthest at the coarsest level. */
static ffl_status add_skirt(io_piece *piece)
{
    io_corridor widest;
    ffl_status status = ffl_io_corridor_make(&widest, piece->tile, piece->west, piece->north,
                                             piece->cells, piece->tile->job->options.levels - 1);
    double depth = skirt_depth(piece), top = INFINITY;
    for (size_t k = 0; k < widest.count; k++)
        top = fmin(top, widest.links[k].rails - UNDER_ANY_BED_M);
    for (int32_t along = 0; widest.count && along < 4 * piece->cells; along++)
        top = fmin(top, on_outline(piece, along));
    ffl_io_corridor_free(&widest);
    if (depth > 0 || top < INFINITY)
        ffl_io_shape_add_skirt(&piece->ground, piece->cells, depth, top);
    return status;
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

/* Each run of level cells along a row is one quad. */
static void make_water(io_piece *piece)
{
    int32_t stride = 1 << piece->level;
    for (int32_t j = 0; j < piece->cells; j += stride)
        for (int32_t i = 0, end; i < piece->cells; i = end) {
            float levels[4], next[4];
            end = i + stride;
            if (!find_levels(piece, i, j, levels))
                continue;
            while (end < piece->cells && is_level_with(levels, levels[0]) &&
                   find_levels(piece, end, j, next) && is_level_with(next, levels[0]))
                end += stride;
            uint32_t corners[4];
            for (int k = 0; k < 4; k++)
                corners[k] = add_vertex(&piece->water, k % 2 ? end : i, j + k / 2 * stride, levels[k]);
            ffl_io_shape_quad(&piece->water, corners[0], corners[1], corners[2], corners[3]);
        }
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

static ffl_status make_shapes(io_piece *piece, const io_corridor *corridor)
{
    const ffl_export_options *options = &piece->tile->job->options;
    if (options->grid)
        make_grid(piece);
    else
        IO_TRY(make_adaptive(piece));
    ffl_io_bed_track(corridor, &piece->ground);
    if (options->levels > 1)
        IO_TRY(add_skirt(piece));
    ffl_io_clear_way(corridor, &piece->ground, false);
    make_water(piece);
    ffl_io_clear_way(corridor, &piece->water, true);
    return piece->ground.lacked_memory || piece->water.lacked_memory
               ? IO_FAIL_MEMORY(piece->tile->error)
               : FFL_OK;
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
    io_corridor corridor;
    ffl_status status = ffl_io_corridor_make(&corridor, piece->tile, piece->west, piece->north,
                                             piece->cells, piece->level);
    if (status == FFL_OK)
        status = make_shapes(piece, &corridor);
    ffl_io_corridor_free(&corridor);
    return status;
}

void ffl_io_piece_free(io_piece *piece)
{
    ffl_io_shape_free(&piece->ground);
    ffl_io_shape_free(&piece->water);
    free(piece->colours);
    free(piece->normals);
}
