/* Resamples a world onto a web map's tile. The world is sampled on its own lattice, at the power of two
 * of its spacing that suits the zoom, and read between those samples with cubics. */
#include "io/export/globe/earth.h"
#include "io/export/globe/pyramid.h"

#include <string.h>

enum { LEAST_SAMPLES = 16 }; /* across the ground, however coarse the zoom */

typedef struct source {
    ffl_area ground;   /* in samples: the footprint's rectangle, and one of the finest cells more */
    double reach[4];   /* the least x and z, and the greatest, of the sheet's samples on that ground */
    ffl_window window; /* round those */
    ffl_window inside; /* the part of it in the rectangle */
    float *heights;
    uint8_t *outside;
} source;

static double coarsen(double spacing, double cell, int64_t samples)
{
    for (; 2 * spacing <= cell && samples >= 2 * LEAST_SAMPLES; samples /= 2)
        spacing *= 2;
    return spacing;
}

/* False if the ground is too small to show at this zoom. */
static bool choose_lattice(const io_sheet *sheet, source *from)
{
    const io_export *job = sheet->block->job;
    const io_pyramid *pyramid = job->pyramid;
    const io_chart *bounds = &job->globe->to_world;
    double cell = 2 * M_PI * IO_EQUATOR_RADIUS / ffl_io_zoom_columns(pyramid, sheet->zoom) /
                  pyramid->zooms[sheet->zoom].cells[1];
    if (pyramid->is_mercator)
        cell *= cos(fmax(fmax(bounds->low[1], -bounds->high[1]), 0) * IO_RADIAN);
    double x = job->first_tile.spacing_x, z = job->first_tile.spacing_z;
    double scale = coarsen(1, sheet->zoom == pyramid->finest ? 0 : cell / fmax(x, z),
                           job->footprint.width < job->footprint.height ? job->footprint.width
                                                                        : job->footprint.height);
    from->window = (ffl_window){.spacing_x = x * scale, .spacing_z = z * scale};
    ffl_area area = ffl_io_footprint_area(&job->footprint);
    from->ground = (ffl_area){(area.west / x - 1) / scale, (area.north / z - 1) / scale,
                              (area.east / x + 1) / scale, (area.south / z + 1) / scale};
    return sheet->zoom == pyramid->finest ||
           fmax(area.east - area.west, area.south - area.north) > cell;
}

/* The position on an axis of the chart, held to a little past its ends. False if it had to be. */
static bool hold(const io_export *job, int axis, double *position)
{
    const io_chart *chart = &job->globe->to_world;
    int64_t fewest =
        job->footprint.width < job->footprint.height ? job->footprint.width : job->footprint.height;
    double slack = 2 * (chart->high[axis] - chart->low[axis]) / (double)fewest, free = *position;
    if (axis == 0 && (free < chart->low[0] || free > chart->high[0]))
        free += 360 * round(((chart->low[0] + chart->high[0]) / 2 - free) / 360);
    *position = fmin(fmax(free, chart->low[axis] - slack), chart->high[axis] + slack);
    return *position == free;
}

typedef struct column {
    io_taps taps;
    bool is_near;
} column;

/* Sets each sample's lift, whether it misses the ground's rectangle, and its place in samples. */
static void locate(const io_sheet *sheet, source *from, bool shows, column *columns, double *places)
{
    const io_export *job = sheet->block->job;
    const io_chart *chart = &job->globe->to_world;
    for (int32_t i = 0; i < sheet->width; i++) {
        double longitude = sheet->longitudes[i];
        columns[i].is_near = hold(job, 0, &longitude);
        columns[i].taps = ffl_io_chart_taps(chart, 0, longitude);
    }
    double row[IO_CHART_MOST_NODES * IO_WORLD_CHANNELS],
        reach[] = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    double per_x = 1 / from->window.spacing_x, per_z = 1 / from->window.spacing_z;
    const ffl_area ground = from->ground;
    const int32_t width = sheet->width;
    float *restrict lifts = sheet->heights;
    uint8_t *restrict outside = sheet->outside;
    for (int32_t j = 0, at = 0; j < sheet->height; j++) {
        double latitude = sheet->latitudes[j];
        bool is_near = hold(job, 1, &latitude) && shows;
        ffl_io_chart_slice(chart, latitude, row);
        for (int32_t i = 0; i < width; i++, at++) {
            const double *node = row + IO_WORLD_CHANNELS * columns[i].taps.first,
                         *w = columns[i].taps.weights;
            double values[IO_WORLD_CHANNELS];
            for (int k = 0; k < IO_WORLD_CHANNELS; k++)
                values[k] = w[0] * node[k] + w[1] * node[IO_WORLD_CHANNELS + k] +
                            w[2] * node[2 * IO_WORLD_CHANNELS + k] +
                            w[3] * node[3 * IO_WORLD_CHANNELS + k];
            double x = places[2 * at] = values[IO_WORLD_X] * per_x,
                   z = places[2 * at + 1] = values[IO_WORLD_Z] * per_z;
            lifts[at] = (float)values[IO_LIFT];
            outside[at] = !(is_near && columns[i].is_near && x >= ground.west && x <= ground.east &&
                            z >= ground.north && z <= ground.south);
            if (outside[at])
                continue;
            reach[0] = x < reach[0] ? x : reach[0];
            reach[1] = z < reach[1] ? z : reach[1];
            reach[2] = x > reach[2] ? x : reach[2];
            reach[3] = z > reach[3] ? z : reach[3];
        }
    }
    memcpy(from->reach, reach, sizeof reach);
}

static ffl_status sample_source(const io_tile *block, source *from)
{
    ffl_window *window = &from->window;
    window->column = (int64_t)floor(from->reach[0]) - 1;
    window->row = (int64_t)floor(from->reach[1]) - 1;
    window->width = (int32_t)fmin(floor(from->reach[2]) + 3 - (double)window->column, INT32_MAX);
    window->height = (int32_t)fmin(floor(from->reach[3]) + 3 - (double)window->row, INT32_MAX);
    IO_TRY(ffl_window_check(window, block->error));
    from->inside = ffl_io_footprint_clip(&block->job->footprint, window);
    size_t samples = (size_t)window->width * (size_t)window->height;
    from->heights = malloc(samples * (sizeof(float) + 1));
    if (!from->heights)
        return IO_FAIL_MEMORY(block->error);
    from->outside = (void *)(from->heights + samples);
    IO_TRY(ffl_io_footprint_mark(&block->job->footprint, window, from->outside, block->monitor,
                                 block->error));
    return ffl_world_sample(block->job->world, window,
                            &(ffl_target){.layer = FFL_LAYER_HEIGHT, .data = from->heights}, 1,
                            block->monitor, block->error);
}

typedef float four __attribute__((vector_size(4 * sizeof(float))));

static inline four catmull_rom(float t)
{
    return (((four){-0.5f, 1.5f, -1.5f, 0.5f} * t + (four){1, -2.5f, 2, -0.5f}) * t +
            (four){-0.5f, 0, 0.5f, 0}) *
               t +
           (four){0, 1, 0, 0};
}

/* Between the middle four of 4 x 4 heights. Level ground stays level to the bit. */
static inline float interpolate(const float *corner, int64_t width, float across, float down)
{
    four rows[4], weights = catmull_rom(down);
    for (int k = 0; k < 4; k++)
        memcpy(&rows[k], corner + k * width, sizeof *rows);
    float base = rows[1][1];
    four sums = (((rows[0] - base) * weights[0] + (rows[1] - base) * weights[1]) +
                 ((rows[2] - base) * weights[2] + (rows[3] - base) * weights[3])) *
                catmull_rom(across);
    return base + ((sums[0] + sums[2]) + (sums[1] + sums[3]));
}

static inline int64_t within(int64_t index, int64_t first, int32_t count)
{
    return index < first ? first : index < first + count ? index : first + count - 1;
}

static void resample(const io_sheet *sheet, const source *from, const double *places)
{
    const ffl_world_info *world = ffl_world_get_info(sheet->block->job->world);
    const ffl_window window = from->window, inside = from->inside;
    const float low = (float)world->low, high = (float)world->high;
    const int64_t width = window.width;
    const bool has_edge = memchr(from->outside, 1, (size_t)width * (size_t)window.height) != NULL;
    const float *const ground = from->heights;
    float *restrict heights = sheet->heights;
    uint8_t *restrict outside = sheet->outside;
    for (int32_t at = 0, count = sheet->width * sheet->height; at < count; at++) {
        if (outside[at])
            continue;
        double x = places[2 * at], z = places[2 * at + 1];
        int64_t i = (int64_t)x, j = (int64_t)z;
        i -= (double)i > x;
        j -= (double)j > z;
        float s = (float)(x - (double)i), t = (float)(z - (double)j);
        if (has_edge &&
            (!inside.width || !inside.height ||
             from->outside[(within(j + (t > 0.5f), inside.row, inside.height) - window.row) * width +
                           within(i + (s > 0.5f), inside.column, inside.width) - window.column])) {
            outside[at] = 1;
            continue;
        }
        float height =
            interpolate(ground + (j - 1 - window.row) * width + (i - 1 - window.column), width, s, t);
        height = height > low ? height : low;
        heights[at] += height < high ? height : high;
    }
}

ffl_status ffl_io_sample_sheet(const io_sheet *sheet)
{
    IO_TRY(ffl_io_poll(sheet->block->monitor, 0, sheet->block->error));
    source from = {0};
    column *columns = malloc((size_t)sheet->width * sizeof *columns);
    double *places = calloc(2 * (size_t)sheet->width * (size_t)sheet->height, sizeof *places);
    ffl_status status = columns && places ? FFL_OK : IO_FAIL_MEMORY(sheet->block->error);
    if (status == FFL_OK)
        locate(sheet, &from, choose_lattice(sheet, &from), columns, places);
    if (status == FFL_OK && from.reach[0] <= from.reach[2]) {
        status = sample_source(sheet->block, &from);
        if (status == FFL_OK)
            resample(sheet, &from, places);
    }
    free(from.heights);
    free(columns);
    free(places);
    return status;
}
