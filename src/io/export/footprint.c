#include "io/export/footprint.h"

#include "io/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COARSE_SIDE = 1024, RIM = 2 };
static const double ON_SAMPLE = 1e-6; /* a share of a cell that is only rounding */

static ffl_area meet(ffl_area a, ffl_area b)
{
    return (ffl_area){fmax(a.west, b.west), fmax(a.north, b.north), fmin(a.east, b.east),
                      fmin(a.south, b.south)};
}

ffl_area ffl_io_area_of(const ffl_window *first, int64_t width, int64_t height)
{
    return (ffl_area){(double)first->column * first->spacing_x, (double)first->row * first->spacing_z,
                      (double)(first->column + width - 1) * first->spacing_x,
                      (double)(first->row + height - 1) * first->spacing_z};
}

ffl_area ffl_io_footprint_area(const io_footprint *footprint)
{
    return ffl_io_area_of(&footprint->samples, footprint->width, footprint->height);
}

/* How many samples lie between two positions, and the first of them. */
static int64_t samples_between(double from, double to, double spacing, int64_t *first)
{
    double slack = ON_SAMPLE + 0x1p-50 * fmax(fabs(from), fabs(to)) / spacing;
    *first = (int64_t)ceil(from / spacing - slack);
    return (int64_t)fmax(floor(to / spacing + slack) - (double)*first + 1, 0);
}

ffl_window ffl_io_footprint_clip(const io_footprint *footprint, const ffl_window *window)
{
    ffl_area area =
        meet(ffl_io_footprint_area(footprint), ffl_io_area_of(window, window->width, window->height));
    ffl_window part = *window;
    part.width = (int32_t)samples_between(area.west, area.east, part.spacing_x, &part.column);
    part.height = (int32_t)samples_between(area.north, area.south, part.spacing_z, &part.row);
    return part;
}

/* ---- Voids */

static ffl_status find_voids(const io_footprint *footprint, const ffl_window *window, uint8_t *voids,
                             const ffl_monitor *monitor, ffl_error *error)
{
    return ffl_world_sample(footprint->world, window,
                            &(ffl_target){.layer = FFL_LAYER_NODATA, .data = voids}, 1, monitor, error);
}

/* Leaves 1 on the rim, where a thin collar may hide between samples, and on the voids that reach it. */
static void flood_from_rim(uint8_t *marks, int32_t width, int32_t height, int32_t *stack)
{
    size_t count = 0;
    for (int32_t at = 0; at < width * height; at++) {
        int32_t i = at % width, j = at / width;
        if (i >= RIM && i < width - RIM && j >= RIM && j < height - RIM)
            continue;
        if (marks[at])
            stack[count++] = at;
        marks[at] = 1;
    }
    while (count) {
        int32_t at = stack[--count];
        const int32_t beside[] = {at - 1, at + 1, at - width, at + width};
        for (int k = 0; k < 4; k++)
            if (beside[k] >= 0 && beside[k] < width * height && marks[beside[k]] == UINT8_MAX) {
                marks[beside[k]] = 1;
                stack[count++] = beside[k];
            }
    }
    for (int32_t at = 0; at < width * height; at++)
        marks[at] = marks[at] == 1;
}

static ffl_status find_open_voids(io_footprint *footprint, const ffl_monitor *monitor, ffl_error *error)
{
    const ffl_window *fine = &footprint->samples;
    double stride = 1;
    while (fmax((double)footprint->width, (double)footprint->height) > stride * COARSE_SIDE)
        stride *= 2;
    ffl_window *coarse = &footprint->coarse;
    *coarse = (ffl_window){
        (int64_t)floor((double)fine->column / stride), (int64_t)floor((double)fine->row / stride),
        .spacing_x = fine->spacing_x * stride, .spacing_z = fine->spacing_z * stride};
    coarse->width = (int32_t)(ceil((double)(fine->column + footprint->width - 1) / stride) -
                              (double)coarse->column + 1);
    coarse->height =
        (int32_t)(ceil((double)(fine->row + footprint->height - 1) / stride) - (double)coarse->row + 1);
    size_t count = (size_t)coarse->width * (size_t)coarse->height;
    uint8_t *marks = footprint->is_open = malloc(count);
    if (!marks)
        return IO_FAIL_MEMORY(error);
    IO_TRY(find_voids(footprint, coarse, marks, monitor, error));
    int32_t *stack = malloc(count * sizeof *stack);
    if (!stack)
        return IO_FAIL_MEMORY(error);
    flood_from_rim(marks, coarse->width, coarse->height, stack);
    free(stack);
    return FFL_OK;
}

static size_t coarse_index(int64_t index, double spacing, int64_t first, double coarse, int32_t count)
{
    return (size_t)fmax(fmin(floor((double)index * spacing / coarse) - (double)first, count - 2), 0);
}

static void keep_open_voids(const io_footprint *footprint, const ffl_window *window, uint8_t *voids)
{
    const ffl_window *coarse = &footprint->coarse;
    size_t width = (size_t)coarse->width;
    for (int32_t j = 0; j < window->height; j++) {
        const uint8_t *row =
            footprint->is_open + width * coarse_index(window->row + j, window->spacing_z, coarse->row,
                                                      coarse->spacing_z, coarse->height);
        for (int32_t i = 0; i < window->width; i++, voids++)
            if (*voids) {
                const uint8_t *cell =
                    row + coarse_index(window->column + i, window->spacing_x, coarse->column,
                                       coarse->spacing_x, coarse->width);
                *voids = cell[0] | cell[1] | cell[width] | cell[width + 1];
            }
    }
}

/* ---- A polygon */

/* Each side of a ring flips a spare bit where it crosses a row; the flips then add up along the row. */
static void mark_past_outline(const ffl_shape *outline, const ffl_window *window, uint8_t *outside)
{
    enum { FLIP = 2 };
    for (const ffl_shape_part *ring = outline->parts; ring < outline->parts + outline->part_count;
         ring++)
        for (size_t k = 0; ring->kind >= FFL_PART_RING && k < ring->count; k++) {
            const double *a = ring->points + 2 * k, *b = ring->points + 2 * ((k + 1) % ring->count);
            double first = ceil(fmin(a[1], b[1]) / window->spacing_z) - (double)window->row,
                   end = ceil(fmax(a[1], b[1]) / window->spacing_z) - (double)window->row;
            for (int32_t j = (int32_t)fmin(fmax(first, 0), window->height);
                 j < window->height && j < end; j++) {
                double z = (double)(window->row + j) * window->spacing_z;
                double x = a[0] + (b[0] - a[0]) * (z - a[1]) / (b[1] - a[1]);
                double i = fmax(ceil(x / window->spacing_x) - (double)window->column, 0);
                if (i < window->width)
                    outside[(size_t)j * (size_t)window->width + (size_t)i] ^= FLIP;
            }
        }
    for (int32_t j = 0; j < window->height; j++)
        for (int32_t i = 0, is_in = 0; i < window->width; i++, outside++) {
            is_in ^= *outside & FLIP;
            *outside = (*outside & 1) || !is_in;
        }
}

/* ---- The whole */

ffl_status ffl_io_footprint_mark(const io_footprint *footprint, const ffl_window *window,
                                 uint8_t *outside, const ffl_monitor *monitor, ffl_error *error)
{
    size_t width = (size_t)window->width;
    ffl_window part = ffl_io_footprint_clip(footprint, window);
    memset(outside, 1, width * (size_t)window->height);
    if (!part.width || !part.height)
        return FFL_OK;
    uint8_t *marks = calloc((size_t)part.width, (size_t)part.height);
    ffl_status status = marks ? FFL_OK : IO_FAIL_MEMORY(error);
    if (status == FFL_OK && footprint->is_open)
        status = find_voids(footprint, &part, marks, monitor, error);
    if (status == FFL_OK && footprint->is_open)
        keep_open_voids(footprint, &part, marks);
    if (status == FFL_OK && footprint->place->outline)
        mark_past_outline(footprint->place->outline, &part, marks);
    for (int32_t j = 0; status == FFL_OK && j < part.height; j++)
        memcpy(outside + (size_t)(part.row - window->row + j) * width +
                   (size_t)(part.column - window->column),
               marks + (size_t)j * (size_t)part.width, (size_t)part.width);
    free(marks);
    return status;
}

ffl_status ffl_io_footprint_open(io_footprint *footprint, const ffl_window *lattice,
                                 const ffl_monitor *monitor, ffl_error *error)
{
    const ffl_window *extent = &ffl_world_get_info(footprint->world)->extent;
    ffl_area area = footprint->wanted;
    if (extent->width)
        area = meet(area, ffl_io_area_of(extent, extent->width, extent->height));
    else if (footprint->place->cut)
        area = meet(area, *footprint->place->cut);
    ffl_window *samples = &footprint->samples;
    *samples = (ffl_window){.spacing_x = lattice->spacing_x, .spacing_z = lattice->spacing_z};
    footprint->width = samples_between(area.west, area.east, samples->spacing_x, &samples->column);
    footprint->height = samples_between(area.north, area.south, samples->spacing_z, &samples->row);
    if (footprint->width < 2 || footprint->height < 2)
        return IO_FAIL(
            error, FFL_ERROR_ARGUMENT,
            "the tiles hold no whole cell of the ground; give a finer `spacing`, or another `origin`");
    return extent->width ? find_open_voids(footprint, monitor, error) : FFL_OK;
}

void ffl_io_footprint_close(io_footprint *footprint)
{
    free(footprint->is_open);
}
