/* Layers into one ground. Fine data is never changed. Where it ends, its difference from the coarser
 * ground is carried on outward and fades, as in the "delta surface fill" of Grohman, Kroenung and
 * Strebeck (2006). */
#include "io/join/layers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FADE_CELLS = 4, /* of the coarsest layer, over which a difference fades; held to these samples: */
    LEAST_FADE = 8,
    MOST_FADE = 128,
    SLOPE_FADE =
        8, /* samples over which the slope at the edge is carried on, so that it is no crease */
    MOST_BENDS = 6, /* over each other. Each widens the work, and deeper layers are only filled in */
    SIDE = 5,       /* and CORNER: whole numbers for the lengths of steps between samples */
    CORNER = 7
};

/* What a level of the pyramid counts for beside the one below. A difference then weighs as the fourth
 * power of its nearness, so the edge is met exactly and its roughness is soon smoothed away. */
static const float COARSER_WEIGHT = 0.25f;

/* Sums over samples of the edge: of their differences, and of the planes that have their slopes and are
 * 0 at them. Such a plane is `across` * column + `down` * row + `offset`. */
typedef struct weighted {
    float sum, weight, across, down, offset;
} weighted;

static void add_share(weighted *to, const weighted *from, float share)
{
    to->sum += share * from->sum;
    to->weight += share * from->weight;
    to->across += share * from->across;
    to->down += share * from->down;
    to->offset += share * from->offset;
}

static size_t count_of(const ffl_window *window)
{
    return (size_t)window->width * (size_t)window->height;
}

static size_t count_voids(const float *heights, size_t count)
{
    size_t voids = 0;
    for (size_t i = 0; i < count; i++)
        voids += isnan(heights[i]) != 0;
    return voids;
}

/* Where the two only abut, the coarse ground is carried on by a sample. */
static float find_difference(const float *fine, const float *coarse, int width, int height, int i,
                             int j)
{
    ptrdiff_t at = (ptrdiff_t)j * width + i;
    float ground = coarse[at];
    const ptrdiff_t ways[] = {i > 1 ? -1 : 0, i + 2 < width ? 1 : 0, j > 1 ? -width : 0,
                              j + 2 < height ? width : 0};
    for (size_t k = 0; k < IO_COUNT(ways) && isnan(ground) && !isnan(fine[at]); k++)
        ground = 2 * coarse[at + ways[k]] - coarse[at + 2 * ways[k]];
    return fine[at] - ground;
}

static float find_slope(float before, float here, float after)
{
    return isnan(before)  ? (isnan(after) ? 0 : after - here)
           : isnan(after) ? here - before
                          : (after - before) / 2;
}

/* All zeros unless the sample is on the edge of the fine ground. */
static weighted weigh_edge(const float *fine, const float *coarse, int width, int height, int i, int j)
{
    const float *at = fine + (ptrdiff_t)j * width + i;
    if (i == 0 || j == 0 || i + 1 == width || j + 1 == height || isnan(*at) ||
        !isnan(at[-1] + at[1] + at[-width] + at[width]))
        return (weighted){0};
    float here = find_difference(fine, coarse, width, height, i, j);
    float across = find_slope(find_difference(fine, coarse, width, height, i - 1, j), here,
                              find_difference(fine, coarse, width, height, i + 1, j)),
          down = find_slope(find_difference(fine, coarse, width, height, i, j - 1), here,
                            find_difference(fine, coarse, width, height, i, j + 1));
    return isnan(here) ? (weighted){0}
                       : (weighted){here, 1, across, down, -across * (float)i - down * (float)j};
}

/* Between a level and the one of half its size above, with the same tent either way. */
static void exchange(weighted *level, weighted *above, int width, int height, bool is_upward)
{
    int across = width / 2, down = height / 2;
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++)
            for (int k = 0; k < 4 && (!is_upward || level[j * width + i].weight > 0); k++) {
                int u = i / 2 + (k & 1 ? i % 2 * 2 - 1 : 0), v = j / 2 + (k & 2 ? j % 2 * 2 - 1 : 0);
                if (u < 0 || v < 0 || u >= across || v >= down)
                    continue;
                float share = (k & 1 ? 0.25f : 0.75f) * (k & 2 ? 0.25f : 0.75f);
                if (is_upward)
                    add_share(&above[v * across + u], &level[j * width + i], share / 4);
                else
                    add_share(&level[j * width + i], &above[v * across + u], share * COARSER_WEIGHT);
            }
}

/* Adds ever wider means to each sample, to twice `reach`. The levels above follow `level` in memory. */
static void spread(weighted *level, int width, int height, int reach)
{
    if (reach == 1)
        return;
    weighted *above = level + (size_t)width * (size_t)height;
    memset(above, 0, (size_t)(width / 2) * (size_t)(height / 2) * sizeof *above);
    exchange(level, above, width, height, true);
    spread(above, width / 2, height / 2, reach / 2);
    exchange(level, above, width, height, false);
}

static void measure_distances(int *distances, int width, int height)
{
    for (int way = 1; way >= -1; way -= 2)
        for (int v = 1; v < height; v++)
            for (int u = 1; u + 1 < width; u++) {
                int *at = distances + (way > 0 ? v * width + u : (height - v) * width - 1 - u);
                const int *before = at - (ptrdiff_t)way * width;
                const int reached[] = {at[-way] + SIDE, before[0] + SIDE, before[-1] + CORNER,
                                       before[1] + CORNER};
                for (size_t k = 0; k < IO_COUNT(reached); k++)
                    *at = reached[k] < *at ? reached[k] : *at;
            }
}

static float fade_out(int distance, int samples)
{
    float near = distance < samples * SIDE ? 1 - (float)distance / (float)(samples * SIDE) : 0;
    return near * near * (3 - 2 * near);
}

/* Fills the voids of `fine`. The window's sides are multiples of `fade`. */
static ffl_status bend(float *fine, const float *coarse, const ffl_window *window, int fade,
                       ffl_error *error)
{
    size_t count = count_of(window);
    weighted *pyramid = malloc((count + count / 2) * sizeof *pyramid);
    int *distances = malloc(count * sizeof *distances);
    bool has_room = pyramid && distances;
    for (int j = 0; has_room && j < window->height; j++)
        for (int i = 0; i < window->width; i++) {
            int at = j * window->width + i;
            pyramid[at] = weigh_edge(fine, coarse, window->width, window->height, i, j);
            distances[at] = pyramid[at].weight > 0 ? 0 : fade * SIDE;
        }
    if (has_room) {
        spread(pyramid, window->width, window->height, fade / 2);
        measure_distances(distances, window->width, window->height);
    }
    for (int j = 0, at = 0; has_room && j < window->height; j++)
        for (int i = 0; i < window->width; i++, at++) {
            const weighted *edge = &pyramid[at];
            float slope = edge->across * (float)i + edge->down * (float)j + edge->offset;
            float lift =
                fade_out(distances[at], fade) * edge->sum + fade_out(distances[at], SLOPE_FADE) * slope;
            fine[at] =
                isnan(fine[at]) ? coarse[at] + (edge->weight > 0 ? lift / edge->weight : 0) : fine[at];
        }
    free(pyramid);
    free(distances);
    return has_room ? FFL_OK : IO_FAIL_MEMORY(error);
}

static int choose_fade(const io_layers *layers)
{
    const double *cell = layers->all[layers->count - 1].pieces->source->cell;
    const ffl_window *extent = &layers->lattice->extent;
    int fade = LEAST_FADE;
    while (fade < MOST_FADE &&
           fade * fmax(extent->spacing_x, extent->spacing_z) < FADE_CELLS * fmax(cell[0], cell[1]))
        fade *= 2;
    return fade;
}

/* With all that bears on it. Whole multiples make the pyramids of neighbours agree. */
static ffl_window widen(ffl_window window, int fade)
{
    int64_t west = ffl_io_round_down(window.column, fade) - fade,
            north = ffl_io_round_down(window.row, fade) - fade;
    window.width =
        (int32_t)(ffl_io_round_down(window.column + window.width - 1, fade) + 2 * (int64_t)fade - west);
    window.height =
        (int32_t)(ffl_io_round_down(window.row + window.height - 1, fade) + 2 * (int64_t)fade - north);
    window.column = west;
    window.row = north;
    return window;
}

static size_t next_layer(const io_layers *layers, size_t from, const ffl_window *window)
{
    while (from < layers->count && !ffl_io_layer_meets(layers, &layers->all[from], window))
        from++;
    return from;
}

static ffl_status compose(const io_layers *layers, size_t from, int bends, const ffl_window *window,
                          float *heights, ffl_error *error);

/* `fine` has room for twice the wide window. */
static ffl_status compose_wide(const io_layers *layers, size_t index, int bends,
                               const ffl_window *window, const ffl_window *wide, float *fine,
                               float *heights, ffl_error *error)
{
    float *coarse = fine + count_of(wide);
    IO_TRY(ffl_io_layer_sample(layers, &layers->all[index], wide, fine, error));
    if (count_voids(fine, count_of(wide)) == count_of(wide))
        return compose(layers, index + 1, bends, window, heights, error);
    IO_TRY(compose(layers, index + 1, bends + 1, wide, coarse, error));
    if (bends < MOST_BENDS)
        IO_TRY(bend(fine, coarse, wide, choose_fade(layers), error));
    for (int64_t j = 0; j < window->height; j++)
        for (int64_t i = 0; i < window->width; i++) {
            int64_t at =
                (window->row - wide->row + j) * wide->width + window->column - wide->column + i;
            heights[j * window->width + i] = isnan(fine[at]) ? coarse[at] : fine[at];
        }
    return FFL_OK;
}

static ffl_status compose(const io_layers *layers, size_t from, int bends, const ffl_window *window,
                          float *heights, ffl_error *error)
{
    ffl_window wide =
        bends < MOST_BENDS && layers->count > 1 ? widen(*window, choose_fade(layers)) : *window;
    size_t index = next_layer(layers, from, &wide);
    if (index == layers->count) {
        for (size_t i = 0; i < count_of(window); i++)
            heights[i] = NAN;
        return FFL_OK;
    }
    IO_TRY(ffl_io_layer_sample(layers, &layers->all[index], window, heights, error));
    if (count_voids(heights, count_of(window)) == 0 ||
        next_layer(layers, index + 1, window) == layers->count)
        return FFL_OK;
    float *room = malloc(2 * count_of(&wide) * sizeof *room);
    ffl_status status = room ? compose_wide(layers, index, bends, window, &wide, room, heights, error)
                             : IO_FAIL_MEMORY(error);
    free(room);
    return status;
}

ffl_status ffl_io_layers_blend(const io_layers *layers, const ffl_window *window, float *heights,
                               ffl_error *error)
{
    return compose(layers, 0, 0, window, heights, error);
}
