/* The ground, water and textures of a piece. */
#include "io/export/piece.h"

#include "io/export/corridor.h"
#include "io/export/globe/earth.h"
#include "io/export/simplify.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_ERROR_IN_CELLS = 0.25; /* so that coarse levels of an exact mesh are coarse */
static const float LEVEL_WITHIN_M = 0.002f;      /* the rounding of ground plus depth */
static const double UNDER_ANY_BED_M = 5;         /* from the rails at a link's start */

static const double SAG_IN_CELLS = 0.001; /* of a stretch of water, under the curve of the Earth */

enum { SUMMIT_REACH = 16 }; /* samples */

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

static bool is_outside(const io_piece *piece, int32_t i, int32_t j)
{
    return piece->tile->outside && piece->tile->outside[sample_at(piece, i, j)];
}

/* The piece's samples from the first that has ground to the last. It has no width if none has. */
static ffl_window find_ground(const io_piece *piece)
{
    int32_t west = piece->cells, north = piece->cells, east = -1, south = -1;
    for (int32_t j = 0; j <= piece->cells; j++)
        for (int32_t i = 0; i <= piece->cells; i++)
            if (!is_outside(piece, i, j)) {
                west = i < west ? i : west;
                east = i > east ? i : east;
                north = j < north ? j : north;
                south = j;
            }
    return (ffl_window){west, north, .width = east < 0 ? 0 : east - west + 1,
                        .height = south - north + 1};
}

/* Whether a sample is the first of the highest near it, and more than the error above some. One on the
 * tile's edge is held only against that edge, so that neighbours agree. */
static bool is_summit(const io_piece *piece, int32_t i, int32_t j)
{
    const io_tile *tile = piece->tile;
    const float *own = tile->heights + sample_at(piece, i, j);
    int32_t last = tile->job->step, x = piece->west + i, y = piece->north + j;
    float lowest = *own;
    for (int32_t reach = 1; reach <= SUMMIT_REACH; reach *= SUMMIT_REACH) {
        int32_t across = x % last ? reach : 0, down = y % last ? reach : 0;
        for (int32_t v = y < down ? -y : -down; v <= down && y + v <= last; v++)
            for (int32_t u = x < across ? -x : -across; u <= across && x + u <= last; u++) {
                const float *other = own + v * (last + 1) + u;
                if (other < own ? *other >= *own : *other > *own)
                    return false;
                lowest = *other < lowest ? *other : lowest;
            }
    }
    return *own - lowest > tile->job->options.max_error;
}

/* What the mesher sees on top of a sample's height.
 *
 * On the globe that is the Earth's bulge, so that the bound holds for triangles that cut under it.
 * Pieces of one level have the same bulge on a side that they share.
 *
 * At a tileset's finest level, a summit has a spike so tall that it must be a vertex, and that its
 * triangles can cover no other sample. So it keeps its height, and the bound still holds. */
static float exaggeration(const io_piece *piece, int32_t i, int32_t j)
{
    const io_export *job = piece->tile->job;
    const ffl_window *window = &piece->tile->window;
    double more = job->globe ? io_bulge(i, piece->cells, window->spacing_x) +
                                   io_bulge(j, piece->cells, window->spacing_z)
                             : 0;
    if (job->target->is_tileset && !piece->level && !piece->is_overview && is_summit(piece, i, j))
        more += 16 * (job->options.max_error + job->options.high - job->options.low);
    return (float)more;
}

static ffl_status make_adaptive(io_piece *piece)
{
    const io_tile *tile = piece->tile;
    ffl_window part = find_ground(piece);
    if (part.width < 2 || part.height < 2)
        return FFL_OK;
    int32_t west = (int32_t)part.column, north = (int32_t)part.row;
    size_t count = (size_t)part.width * (size_t)part.height;
    float *heights = malloc(count * (sizeof *heights + 1));
    if (!heights)
        return IO_FAIL_MEMORY(tile->error);
    uint8_t *outside = (void *)(heights + count);
    io_field field = {
        heights, NULL, part.width, part.height, tile->window.spacing_x, tile->window.spacing_z};
    for (int32_t j = north, at = 0; j < north + part.height; j++)
        for (int32_t i = west; i < west + part.width; i++, at++) {
            heights[at] = tile->heights[sample_at(piece, i, j)] + exaggeration(piece, i, j);
            outside[at] = is_outside(piece, i, j);
            field.outside = outside[at] ? outside : field.outside;
        }
    ffl_status status = ffl_io_simplify(tile, &field, ffl_io_level_error(tile->job, piece->level),
                                        &piece->ground, &piece->error);
    free(heights);
    for (size_t k = 0; k < piece->ground.vertex_count; k++) {
        io_vertex *at = &piece->ground.vertices[k];
        int32_t i = west + (int32_t)at->i, j = north + (int32_t)at->j;
        *at = (io_vertex){(float)i, (float)j, tile->heights[sample_at(piece, i, j)]};
    }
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

/* In a tileset, the sides that have ground beyond them. Any other skirt would hide nothing, and show.
 */
static int find_inner_sides(const io_piece *piece)
{
    const io_tile *tile = piece->tile;
    const ffl_export_options *options = &tile->job->options;
    int32_t last = piece->cells, west = piece->west, north = piece->north, end = tile->job->step - last;
    int sides = (!west && tile->column ? IO_WEST : 0) | (!north && tile->row ? IO_NORTH : 0) |
                (west == end && tile->column + 1 < options->columns ? IO_EAST : 0) |
                (north == end && tile->row + 1 < options->rows ? IO_SOUTH : 0);
    for (int32_t k = 0; k <= last; k++)
        sides |= (west && !is_outside(piece, -1, k) ? IO_WEST : 0) |
                 (north && !is_outside(piece, k, -1) ? IO_NORTH : 0) |
                 (west < end && !is_outside(piece, last + 1, k) ? IO_EAST : 0) |
                 (north < end && !is_outside(piece, k, last + 1) ? IO_SOUTH : 0);
    return sides;
}

/* Beside a railway a neighbour's outline may be cut down to the bed, farthest at the coarsest level.
 * Beside another tile it may be an overview's, which can run straight from one low point to the next.
 */
static ffl_status add_skirt(io_piece *piece)
{
    io_corridor widest;
    ffl_status status = ffl_io_corridor_make(&widest, piece->tile, piece->west, piece->north,
                                             piece->cells, piece->tile->job->options.levels - 1);
    double depth = skirt_depth(piece), top = INFINITY;
    for (size_t k = 0; k < widest.count; k++)
        top = fmin(top, widest.links[k].rails - UNDER_ANY_BED_M);
    const io_export *job = piece->tile->job;
    int32_t end = job->step - piece->cells;
    bool meets_overview = job->target->is_tileset && job->tile_count > 1 &&
                          (!piece->west || !piece->north || piece->west == end || piece->north == end);
    if (meets_overview)
        depth +=
            ldexp(fmax(job->first_tile.spacing_x, job->first_tile.spacing_z), job->options.levels - 1);
    for (int32_t along = 0; (widest.count || meets_overview) && along < 4 * piece->cells; along++)
        top = fmin(top, on_outline(piece, along));
    ffl_io_corridor_free(&widest);
    if (depth > 0 || top < INFINITY)
        ffl_io_shape_add_skirt(&piece->ground, piece->cells,
                               job->target->is_tileset ? find_inner_sides(piece) : IO_ALL_SIDES, depth,
                               top);
    return status;
}

/* ---- Water */

/* The water's level at the corners of a cell: north-west, north-east, south-west, south-east. False if
 * all are dry, or one has no ground. A dry corner takes the level of the wet ones, or its ground if
 * that is lower, so that a lake runs into its shore and a river does not float over its lower bank. */
static bool find_levels(const io_piece *piece, int32_t i, int32_t j, float *levels)
{
    int32_t stride = 1 << piece->level;
    float highest = -INFINITY;
    for (int k = 0; k < 4; k++) {
        if (is_outside(piece, i + k % 2 * stride, j + k / 2 * stride))
            return false;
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

/* Each run of level cells along a row is one quad. On the globe, runs end at every so many cells. */
static void make_water(io_piece *piece)
{
    int32_t stride = 1 << piece->level, longest = piece->cells;
    double cell = piece->tile->window.spacing_x;
    while (piece->tile->job->globe && longest > stride &&
           io_bulge(1, 2, longest * cell / 2) > SAG_IN_CELLS * stride * cell)
        longest /= 2;
    for (int32_t j = 0; j < piece->cells; j += stride)
        for (int32_t i = 0, end; i < piece->cells; i = end) {
            float levels[4], next[4];
            end = i + stride;
            if (!find_levels(piece, i, j, levels))
                continue;
            while (end % longest && is_level_with(levels, levels[0]) &&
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
static void make_texel(const io_piece *piece, int32_t x, int32_t y)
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
    if (options->levels > 1 ||
        (piece->tile->job->target->is_tileset && piece->tile->job->tile_count > 1))
        IO_TRY(add_skirt(piece));
    ffl_io_clear_way(corridor, &piece->ground, false);
    make_water(piece);
    ffl_io_clear_way(corridor, &piece->water, true);
    return piece->ground.lacked_memory || piece->water.lacked_memory
               ? IO_FAIL_MEMORY(piece->tile->error)
               : FFL_OK;
}

void ffl_io_piece_paint(const io_piece *piece)
{
    for (int32_t y = 0; y < piece->texels; y++)
        for (int32_t x = 0; x < piece->texels; x++)
            make_texel(piece, x, y);
}

ffl_status ffl_io_piece_shape(io_piece *piece)
{
    IO_TRY(ffl_io_poll(piece->tile->monitor, 0, piece->tile->error));
    io_corridor corridor;
    ffl_status status = ffl_io_corridor_make(&corridor, piece->tile, piece->west, piece->north,
                                             piece->cells, piece->level);
    if (status == FFL_OK)
        status = make_shapes(piece, &corridor);
    ffl_io_corridor_free(&corridor);
    return status;
}

ffl_status ffl_io_piece_make(io_piece *piece)
{
    int32_t texels = piece->texels = (piece->cells >> piece->level) + 1;
    IO_TRY(ffl_io_piece_shape(piece));
    if (!piece->ground.index_count)
        return FFL_OK;
    piece->colours = malloc(3 * (size_t)texels * (size_t)texels);
    piece->normals = malloc(3 * (size_t)texels * (size_t)texels);
    if (!piece->colours || !piece->normals)
        return IO_FAIL_MEMORY(piece->tile->error);
    ffl_io_piece_paint(piece);
    return FFL_OK;
}

void ffl_io_piece_free(io_piece *piece)
{
    ffl_io_shape_free(&piece->ground);
    ffl_io_shape_free(&piece->water);
    free(piece->colours);
    free(piece->normals);
}
