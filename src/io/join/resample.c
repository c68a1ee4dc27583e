/* One layer on the lattice. PROJ places every eighth sample, and those between are interpolated
 * wherever that is as good. */
#include "io/join/layers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    STEP = 8,
    PATCH = 2 * STEP,
    BLOCK = 4 * PATCH,
    NODES = BLOCK / STEP + 1,
    MOST_CELLS = 1 << 16, /* of a layer, at a time */
    PROBES = 9
};

/* In cells of the layer: the most that interpolating over a patch may miss by, which is four times what
 * the steps then do; and how near to a sample counts as on it. */
static const double MOST_BEND = 0.02, ON_SAMPLE = 1e-4;

typedef struct sampling {
    const io_layers *layers;
    const io_layer *layer;
    const ffl_window *window;
    float *heights;
    ffl_error *error;
    int64_t column, row;        /* of the block */
    double at[BLOCK][BLOCK][2]; /* each of its samples, among the layer's */
    float cells[MOST_CELLS], spare[MOST_CELLS];
    double sums[MOST_CELLS];
    int64_t counts[MOST_CELLS];
} sampling;

/* Columns and rows of the lattice become those of the layer's averaged cells. */
static ffl_status locate(const io_layers *layers, const io_layer *layer, double *points, size_t count,
                         ffl_error *error)
{
    const io_lattice *lattice = layers->lattice;
    ffl_io_transform((double[]){0, lattice->extent.spacing_x, 0, 0, 0, lattice->extent.spacing_z},
                     points, count);
    ffl_io_transform(lattice->frame.transform, points, count);
    if (layer->crs != lattice->crs)
        IO_TRY(ffl_io_convert(lattice->crs, layer->crs, points, NULL, count, error));
    for (size_t i = 0; layer->period > 0 && i < count; i++)
        points[2 * i] = ffl_io_wrap(points[2 * i], layer->middle, layer->period);
    ffl_io_untransform(layer->transform, points, count);
    for (size_t i = 0; i < 2 * count; i++)
        points[i] = fabs(points[i]) < 0x1p40 ? points[i] / layer->factor - 0.5 : NAN;
    return FFL_OK;
}

/* Of the piece's own samples, those in these of the layer's averaged cells. */
static bool find_overlap(const io_layer *layer, const io_piece *piece, ffl_area cells, ffl_window *part)
{
    double west = fmax(0, cells.west * layer->factor - (double)piece->column),
           north = fmax(0, cells.north * layer->factor - (double)piece->row),
           east = fmin(piece->source->width, (cells.east + 1) * layer->factor - (double)piece->column),
           south = fmin(piece->source->height, (cells.south + 1) * layer->factor - (double)piece->row);
    if (!(west < east && north < south))
        return false;
    *part = (ffl_window){
        (int64_t)west, (int64_t)north, (int32_t)(east - west), (int32_t)(south - north), 1, 1};
    return true;
}

bool ffl_io_layer_meets(const io_layers *layers, const io_layer *layer, const ffl_window *window)
{
    double points[PROBES * PROBES][2];
    for (int j = 0; j < PROBES; j++)
        for (int i = 0; i < PROBES; i++) {
            points[j * PROBES + i][0] =
                (double)window->column + (double)window->width * i / (PROBES - 1);
            points[j * PROBES + i][1] = (double)window->row + (double)window->height * j / (PROBES - 1);
        }
    if (locate(layers, layer, points[0], IO_COUNT(points), NULL) != FFL_OK)
        return true; /* so that sampling tells why */
    ffl_area box = ffl_io_area_around(points[0], IO_COUNT(points));
    double pad = 1 + (box.east - box.west + box.south - box.north) / (2 * PROBES);
    box = (ffl_area){floor(box.west - pad), floor(box.north - pad), ceil(box.east + pad),
                     ceil(box.south + pad)};
    for (size_t i = 0; isfinite(pad) && i < layer->count; i++)
        if (find_overlap(layer, &layer->pieces[i], box, &(ffl_window){0}))
            return true;
    return false;
}

/* ---- Reading the layer's cells */

/* `column` and `row` are those of the band's first sample among the layer's, less those of the cells'.
 */
static void take_band(sampling *job, float *cells, const ffl_window *band, int64_t column, int64_t row,
                      int64_t width)
{
    int32_t factor = job->layer->factor;
    for (int64_t j = 0; j < band->height; j++) {
        const float *from = job->spare + j * band->width;
        int64_t first = (row + j) / factor * width;
        float *to = cells + first + column;
        for (int64_t i = 0; factor == 1 && i < band->width; i++)
            to[i] = isnan(to[i]) ? from[i] : to[i];
        for (int64_t i = 0; factor > 1 && i < band->width; i++) {
            int64_t cell = first + (column + i) / factor;
            job->sums[cell] += isnan(from[i]) ? 0 : from[i];
            job->counts[cell] += !isnan(from[i]);
        }
    }
}

static ffl_status read_piece(sampling *job, const io_piece *piece, ffl_window part, ffl_area cells,
                             float *out)
{
    int64_t factor = job->layer->factor, width = (int64_t)(cells.east - cells.west) + 1;
    int32_t across = part.width < MOST_CELLS ? part.width : MOST_CELLS, down = MOST_CELLS / across;
    for (int32_t j = 0; j < part.height; j += down)
        for (int32_t i = 0; i < part.width; i += across) {
            ffl_window band = {part.column + i,
                               part.row + j,
                               (int32_t)fmin(across, part.width - i),
                               (int32_t)fmin(down, part.height - j),
                               1,
                               1};
            IO_TRY(
                ffl_io_source_read(job->layers->sources, piece->source, &band, job->spare, job->error));
            take_band(job, out, &band, piece->column + band.column - (int64_t)cells.west * factor,
                      piece->row + band.row - (int64_t)cells.north * factor, width);
        }
    return FFL_OK;
}

static ffl_status read_pieces(sampling *job, ffl_area cells, float *out)
{
    const io_layer *layer = job->layer;
    ffl_window part;
    for (const io_piece *piece = layer->pieces; piece < layer->pieces + layer->count; piece++)
        if (find_overlap(layer, piece, cells, &part))
            IO_TRY(read_piece(job, piece, part, cells, out));
    return FFL_OK;
}

/* Past a pole, a grid in degrees goes on down the far side. */
static ffl_status read_over_poles(sampling *job, ffl_area cells)
{
    const io_layer *layer = job->layer;
    const double *t = layer->transform, half_turn = layer->period / 2 / t[1];
    if (layer->period == 0 || layer->period > IO_LONGEST_TURN ||
        fabs(half_turn - round(half_turn)) > MOST_BEND)
        return FFL_OK;
    double shift =
        copysign(round(half_turn), layer->middle - t[0] - t[1] * (cells.west + cells.east) / 2);
    for (int j = 0; j <= (int)(cells.south - cells.north); j++) {
        double latitude = t[3] + (cells.north + j + 0.5) * t[5];
        double row = round((copysign(layer->period / 2, latitude) - latitude - t[3]) / t[5] - 0.5);
        if (fabs(latitude) > layer->period / 4)
            IO_TRY(read_pieces(job, (ffl_area){cells.west + shift, row, cells.east + shift, row},
                               job->cells + j * (ptrdiff_t)(cells.east - cells.west + 1)));
    }
    return FFL_OK;
}

static ffl_status read_cells(sampling *job, ffl_area cells, size_t count)
{
    for (size_t i = 0; job->layer->factor == 1 && i < count; i++)
        job->cells[i] = NAN;
    if (job->layer->factor == 1) {
        IO_TRY(read_pieces(job, cells, job->cells));
        return read_over_poles(job, cells);
    }
    memset(job->sums, 0, count * sizeof *job->sums);
    memset(job->counts, 0, count * sizeof *job->counts);
    IO_TRY(read_pieces(job, cells, job->cells));
    for (size_t i = 0; i < count; i++)
        job->cells[i] = job->counts[i] ? (float)(job->sums[i] / (double)job->counts[i]) : NAN;
    return FFL_OK;
}

/* ---- Filtering. `at` is the cell at or before the position, which is `u` across and `v` down from it.
 */

/* Linear, among those of the four that have data. A position has data if it is in or on a cell that
 * does. */
static float filter_by_voids(const float *at, ptrdiff_t width, float u, float v)
{
    const float half = 0.5f - (float)ON_SAMPLE;
    float sum = 0, weight = 0;
    bool has_data = false;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            float across = i ? u : 1 - u, down = j ? v : 1 - v, value = at[j * width + i];
            sum += isnan(value) ? 0 : across * down * value;
            weight += isnan(value) ? 0 : across * down;
            has_data = has_data || (!isnan(value) && across > half && down > half);
        }
    return has_data ? sum / weight : NAN;
}

static void catmull_rom(float t, float weights[4])
{
    static const float TERMS[3][4] = {
        {-0.5f, 1.5f, -1.5f, 0.5f}, {1, -2.5f, 2, -0.5f}, {-0.5f, 0, 0.5f, 0}};
    for (int k = 0; k < 4; k++)
        weights[k] = ((TERMS[0][k] * t + TERMS[1][k]) * t + TERMS[2][k]) * t + (float)(k == 1);
}

/* It never goes under all of its sixteen cells, which would dig pits along a coast. A summit stays
 * round. */
static float filter(const float *at, ptrdiff_t width, float u, float v)
{
    if (u == 0 && v == 0)
        return *at;
    float across[4], down[4], value = 0, low = *at;
    catmull_rom(u, across);
    catmull_rom(v, down);
    for (int i = 0; i < 4; i++) {
        float column = 0; /* from `at`, so that level ground stays level to the bit */
        for (int j = 0; j < 4; j++) {
            float cell = at[(j - 1) * width + i - 1];
            column += down[j] * (cell - *at);
            low = cell < low ? cell : low;
        }
        value += across[i] * column;
    }
    value += *at;
    return isnan(value) ? filter_by_voids(at, width, u, v) : value < low ? low : value;
}

/* `part` is within the block and the window. Near a pole, few samples span many cells, so it is split.
 */
static ffl_status fill_part(sampling *job, int west, int north, int width, int height)
{
    ffl_area box = ffl_io_area_around(NULL, 0);
    for (int j = north; j < north + height; j++)
        for (const double *at = job->at[j][west], *end = at + 2 * width; at < end; at += 2) {
            box.west = at[0] < box.west ? at[0] : box.west;
            box.east = at[0] > box.east ? at[0] : box.east;
            box.north = at[1] < box.north ? at[1] : box.north;
            box.south = at[1] > box.south ? at[1] : box.south;
        }
    ffl_area cells = {floor(box.west) - 1, floor(box.north) - 1, floor(box.east) + 3,
                      floor(box.south) + 3};
    double across = cells.east - cells.west + 1, count = across * (cells.south - cells.north + 1);
    if (box.west <= box.east && count > fmin(MOST_CELLS, 64.0 * width * height)) {
        int left = width > height ? width / 2 : width, top = width > height ? height : height / 2;
        IO_TRY(fill_part(job, west, north, left, top));
        return width > height ? fill_part(job, west + left, north, width - left, height)
                              : fill_part(job, west, north + top, width, height - top);
    }
    if (box.west <= box.east)
        IO_TRY(read_cells(job, cells, (size_t)count));
    const ffl_window *window = job->window;
    for (int j = north; j < north + height; j++) {
        float *out = job->heights + (job->row + j - window->row) * window->width + job->column + west -
                     window->column;
        for (int i = 0; i < width; i++) {
            double x = job->at[j][west + i][0] - cells.west, z = job->at[j][west + i][1] - cells.north;
            if (isnan(x + z)) {
                out[i] = NAN;
                continue;
            }
            ptrdiff_t column = (ptrdiff_t)(x + ON_SAMPLE), row = (ptrdiff_t)(z + ON_SAMPLE);
            double u = x - (double)column, v = z - (double)row;
            out[i] = filter(job->cells + row * (ptrdiff_t)across + column, (ptrdiff_t)across,
                            u < ON_SAMPLE ? 0 : (float)u, v < ON_SAMPLE ? 0 : (float)v);
        }
    }
    return FFL_OK;
}

/* ---- Positions */

typedef double node_row[NODES][2];

static double between(node_row *nodes, int i, int j, int apart, int axis, double u, double v)
{
    double top = nodes[j][i][axis] + u * (nodes[j][i + apart][axis] - nodes[j][i][axis]);
    double bottom =
        nodes[j + apart][i][axis] + u * (nodes[j + apart][i + apart][axis] - nodes[j + apart][i][axis]);
    return top + v * (bottom - top);
}

/* The patch starts at node (i, j). */
static ffl_status place_patch(sampling *job, node_row *nodes, int i, int j)
{
    bool is_straight = true;
    for (int v = 0; v < 3; v++)
        for (int k = 0; k < 6; k++) {
            int u = k / 2, axis = k % 2;
            is_straight &= fabs(between(nodes, i, j, 2, axis, u / 2.0, v / 2.0) -
                                nodes[j + v][i + u][axis]) < MOST_BEND;
        }
    for (int v = 0; v < PATCH; v++) {
        double *at = job->at[j * STEP + v][i * STEP];
        for (int k = 0; is_straight && k < 4; k++) {
            int half = k / 2, axis = k % 2;
            double down = (double)(v % STEP) / STEP,
                   start = between(nodes, i + half, j + v / STEP, 1, axis, 0, down);
            double step = (between(nodes, i + half, j + v / STEP, 1, axis, 1, down) - start) / STEP;
            for (int u = 0; u < STEP; u++)
                at[2 * (half * STEP + u) + axis] = start + u * step;
        }
        for (int u = 0; !is_straight && u < PATCH; u++) {
            at[2 * u] = (double)(job->column + i * STEP + u);
            at[2 * u + 1] = (double)(job->row + j * STEP + v);
        }
        if (!is_straight)
            IO_TRY(locate(job->layers, job->layer, at, PATCH, job->error));
    }
    return FFL_OK;
}

static ffl_status fill_block(sampling *job)
{
    const ffl_window *window = job->window;
    int west = (int)fmax(0, (double)(window->column - job->column)),
        north = (int)fmax(0, (double)(window->row - job->row)),
        east = (int)fmin(BLOCK, (double)(window->column + window->width - job->column)),
        south = (int)fmin(BLOCK, (double)(window->row + window->height - job->row));
    node_row nodes[NODES];
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++) {
            nodes[j][i][0] = (double)(job->column + i * STEP);
            nodes[j][i][1] = (double)(job->row + j * STEP);
        }
    IO_TRY(locate(job->layers, job->layer, (double *)nodes, (size_t)NODES * NODES, job->error));
    for (int j = north / PATCH * 2; j * STEP < south; j += 2)
        for (int i = west / PATCH * 2; i * STEP < east; i += 2)
            IO_TRY(place_patch(job, nodes, i, j));
    return fill_part(job, west, north, east - west, south - north);
}

ffl_status ffl_io_layer_sample(const io_layers *layers, const io_layer *layer, const ffl_window *window,
                               float *heights, ffl_error *error)
{
    sampling *job = malloc(sizeof *job);
    if (!job)
        return IO_FAIL_MEMORY(error);
    job->layers = layers;
    job->layer = layer;
    job->window = window;
    job->heights = heights;
    job->error = error;
    ffl_status status = FFL_OK;
    for (job->row = ffl_io_round_down(window->row, BLOCK); job->row < window->row + window->height;
         job->row += BLOCK)
        for (job->column = ffl_io_round_down(window->column, BLOCK);
             status == FFL_OK && job->column < window->column + window->width; job->column += BLOCK)
            status = fill_block(job);
    free(job);
    return status;
}
