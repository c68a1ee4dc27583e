/* ffl_write_map: chooses how a layer is stored, and writes its files together. */
#include "io/formats.h"
#include "io/number.h"
#include "io/path.h"
#include "io/sidecar.h"
#include "io/write/layer_image.h"
#include "shared/float_mode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_MAP_SIDE = 65537, /* of a square; other shapes may have as many samples */
    MAX_PARTS = 4,        /* files that one layer is spread over */
    MAX_CELSIUS = 100,
    MAX_STRATA_SHIFT_M = 256,
    MAX_FLOW_DIGITS = 12 /* a million square kilometres */
};

static const ffl_write_map_options DEFAULT_OPTIONS = {.size = sizeof(ffl_write_map_options)};

void ffl_write_map_options_init(ffl_write_map_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

typedef struct map_job {
    const io_format *format;
    const ffl_layer_info *info;
    ffl_write_map_options options;
    io_layer_image layer; /* the pattern for each part */
    int32_t parts;
    bool has_sidecar;
    io_output outputs[MAX_PARTS + 1];
    char *paths[MAX_PARTS + 1];
    size_t output_count, clipped;
} map_job;

static bool is_packed(io_sample sample)
{
    return sample == IO_TERRAIN_RGB || sample == IO_TERRARIUM;
}

/* Whether its fourth channel is alpha. */
static bool is_picture(int32_t layer)
{
    return layer == FFL_LAYER_COLOUR || layer == FFL_LAYER_RELIEF;
}

static ffl_status choose_sample(map_job *job, const char *path, ffl_error *error)
{
    const io_format *format = job->format;
    const ffl_write_map_options *options = &job->options;
    bool of_floats = job->info->type == FFL_CHANNEL_F32;
    io_sample sample = of_floats ? format->floats_as : format->bytes_as;
    if (sample == IO_NO_SAMPLE || (format->max_channels == 1 && job->info->channels > 1) ||
        (is_packed(sample) && options->layer != FFL_LAYER_HEIGHT))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "the format %s cannot hold the layer %s; png can",
                       format->name, job->info->name);
    bool is_wide = sample == IO_U16BE || sample == IO_U16LE;
    int32_t bits = options->bits                                   ? options->bits
                   : ffl_io_is_among(ffl_io_extension(path), "r8") ? 8
                                                                   : 0;
    if (bits == 8 && is_wide && format->bytes_as == IO_U8)
        sample = IO_U8;
    if (bits && (size_t)bits != 8 * ffl_io_sample_bytes(sample))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "the format %s cannot hold the layer %s in %d bits",
                       format->name, job->info->name, (int)bits);
    if ((options->low != 0 || options->high != 0) && !is_wide)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "--out-range does not apply to the layer %s in the format %s", job->info->name,
                       format->name);
    if (options->holes && sample != IO_F32 && !is_picture(options->layer))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "holes need a file of floats (tif, exr or r32), or the layer colour or relief");
    job->layer.image.sample = sample;
    job->layer.image.has_holes = options->holes;
    job->layer.image.in_metres = options->layer == FFL_LAYER_HEIGHT;
    return FFL_OK;
}

static void choose_channels(map_job *job)
{
    int32_t channels = job->info->channels, most = job->format->max_channels;
    if (is_picture(job->options.layer) && !job->options.holes && !job->format->is_plain)
        channels = 3;
    job->parts = most ? (channels + most - 1) / most : 1;
    job->layer.image.channels = job->parts > 1 ? most : channels;
}

static void choose_own_range(io_layer_image *layer)
{
    const ffl_world_info *world = ffl_world_get_info(layer->world);
    switch (layer->layer) {
    case FFL_LAYER_HEIGHT:
        layer->low = world->low;
        layer->high = world->high;
        break;
    case FFL_LAYER_NORMAL:
        layer->low = -1;
        layer->high = 1;
        break;
    case FFL_LAYER_SLOPE:
        layer->high = 90;
        break;
    case FFL_LAYER_WATER:
        layer->high = fmax(world->high, world->sea_level) - world->low;
        break;
    case FFL_LAYER_FLOW: /* a river drains a million times what a hillside does */
        layer->logarithmic = layer->image.sample != IO_F32;
        layer->high = layer->logarithmic ? MAX_FLOW_DIGITS : pow(10, MAX_FLOW_DIGITS);
        break;
    case FFL_LAYER_TEMPERATURE:
        layer->low = -MAX_CELSIUS;
        layer->high = MAX_CELSIUS;
        break;
    case FFL_LAYER_STRATA_SHIFT:
        layer->low = -MAX_STRATA_SHIFT_M;
        layer->high = MAX_STRATA_SHIFT_M;
        break;
    default:
        layer->high = ffl_layer_get_info(layer->layer)->type == FFL_CHANNEL_U8 ? UINT8_MAX : 1;
    }
}

static ffl_status find_extremes(io_image *image, io_output *output)
{
    (void)output;
    io_layer_image *layer = (io_layer_image *)image;
    float low = INFINITY, high = -INFINITY;
    for (int32_t row = 0, count; row < image->height; row += count) {
        const uint8_t *rows;
        IO_TRY(image->next(image, &rows, &count));
        const float *values = (const float *)(const void *)rows;
        for (size_t i = 0; i < (size_t)count * (size_t)image->width; i++) {
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
        }
    }
    layer->low = low;
    layer->high = high;
    return FFL_OK;
}

/* For a large file that was not read through, the world's bounds would waste most of the bits. */
static ffl_status measure_range(map_job *job)
{
    io_layer_image probe;
    memcpy(&probe, &job->layer, sizeof probe);
    probe.image.sample = IO_F32;
    probe.image.channels = 1;
    IO_TRY(ffl_io_write_layer(&probe, find_extremes, NULL));
    job->layer.low = probe.low;
    job->layer.high = probe.high;
    ffl_io_note(&job->options.listener,
                "only a window of a large file is read, so black and white are the window's own %s and "
                "%s m; for tiles that match, give --out-range",
                ffl_io_rounded(probe.low).text, ffl_io_rounded(probe.high).text);
    return FFL_OK;
}

static ffl_status choose_range(map_job *job, ffl_error *error)
{
    io_layer_image *layer = &job->layer;
    io_sample sample = layer->image.sample;
    if (is_packed(sample)) {
        layer->low = ffl_io_sample_floor(sample);
        layer->high = layer->low + ffl_io_sample_white(sample) * ffl_io_sample_step(sample);
    } else if (job->options.low == 0 && job->options.high == 0) {
        const ffl_file_info *file = job->options.place;
        choose_own_range(layer);
        if (layer->layer == FFL_LAYER_HEIGHT && sample != IO_F32 && file && !file->range_is_known)
            IO_TRY(measure_range(job));
        if (layer->high <= layer->low) /* flat ground */
            layer->high = layer->low + 1;
    } else {
        layer->low = job->options.low;
        layer->high = job->options.high;
    }
    if (!isfinite(layer->high - layer->low) || layer->low >= layer->high)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "--out-range needs two finite numbers, the lower first");
    return FFL_OK;
}

/* The transform maps cell corners, and a sample is its cell's centre. */
static void choose_place(io_layer_image *layer, const ffl_file_info *place)
{
    const ffl_window *window = &layer->window;
    bool is_placed = place && place->has_transform;
    static const double plain[6] = {-0.5, 1, 0, 0.5, 0, -1};
    const double *from = is_placed ? place->transform : plain;
    ffl_window cells = is_placed ? place->extent : (ffl_window){.spacing_x = 1, .spacing_z = 1};
    double across = window->spacing_x / cells.spacing_x, down = window->spacing_z / cells.spacing_z;
    double i = (double)window->column * across - (double)cells.column + (1 - across) / 2;
    double j = (double)window->row * down - (double)cells.row + (1 - down) / 2;
    for (int k = 0; k < 6; k += 3) {
        layer->image.transform[k] = from[k] + i * from[k + 1] + j * from[k + 2];
        layer->image.transform[k + 1] = from[k + 1] * across;
        layer->image.transform[k + 2] = from[k + 2] * down;
    }
    layer->image.crs = is_placed ? place->crs : IO_LOCAL_CRS;
}

/* Opens the next output, whose path is NULL if there was no memory for it. */
static ffl_status open_next(map_job *job, io_access access, ffl_error *error)
{
    size_t slot = job->output_count;
    if (!job->paths[slot])
        return IO_FAIL_MEMORY(error);
    job->output_count++;
    return ffl_io_output_open(&job->outputs[slot], job->paths[slot], access, error);
}

static ffl_status open_outputs(map_job *job, const char *path, ffl_error *error)
{
    job->paths[0] = ffl_io_print("%s", path);
    IO_TRY(open_next(job, job->format->access, error));
    bool is_file = job->outputs[0].target != NULL;
    if (job->parts > MAX_PARTS || (job->parts > 1 && !is_file))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "the layer %s takes %d %s files; name a file, or write raw", job->info->name,
                       (int)job->parts, job->format->name);
    const char *extension = ffl_io_extension(path);
    int stem = (int)(extension - path) - (*extension != '\0');
    for (int part = 2; part <= job->parts; part++) {
        job->paths[part - 1] = ffl_io_print("%.*s_%d%s", stem, path, part, path + stem);
        IO_TRY(open_next(job, job->format->access, error));
    }
    job->has_sidecar = is_file && !job->format->holds_scale &&
                       (job->info->type == FFL_CHANNEL_F32 || job->format->is_plain);
    if (job->has_sidecar) {
        job->paths[job->parts] = ffl_io_print("%s.json", path);
        IO_TRY(open_next(job, IO_STREAM, error));
    }
    const ffl_window *window = &job->layer.window;
    uint64_t values =
        (uint64_t)window->width * (uint64_t)window->height * (uint64_t)job->layer.image.channels;
    uint64_t bytes = job->format->is_plain ? values * ffl_io_sample_bytes(job->layer.image.sample) : 0;
    return ffl_io_output_expect(&job->outputs[0], bytes);
}

static ffl_status write_parts(map_job *job, const ffl_monitor *monitor)
{
    for (int32_t part = 0; part < job->parts; part++) {
        io_step step;
        io_layer_image layer;
        memcpy(&layer, &job->layer, sizeof layer);
        layer.first_channel = part * layer.image.channels;
        if (layer.first_channel + layer.image.channels > job->info->channels)
            layer.image.channels = job->info->channels - layer.first_channel;
        layer.monitor =
            ffl_io_step(&step, monitor, (double)part / job->parts, (part + 1.0) / job->parts);
        IO_TRY(ffl_io_write_layer(&layer, job->format->write_image, &job->outputs[part]));
        job->clipped += layer.clipped;
    }
    const io_layer_image *layer = &job->layer;
    io_sidecar sidecar = {layer->window,   layer->image.sample,   layer->low,        layer->high,
                          job->info->name, layer->image.channels, layer->logarithmic};
    return job->has_sidecar ? ffl_io_write_sidecar(&sidecar, &job->outputs[job->parts]) : FFL_OK;
}

/* The sidecar of a file that is replaced would give the new one a false scale. It is looked for first,
 * so that nothing can fail between replacing the one and removing the other. */
static ffl_status commit(map_job *job, const char *path, ffl_error *error)
{
    io_sidecar old = {0};
    if (!job->has_sidecar && job->outputs[0].target &&
        ffl_io_read_sidecar(path, &old, NULL) == FFL_ERROR_MEMORY)
        return IO_FAIL_MEMORY(error);
    char *stale = old.window.width ? ffl_io_print("%s.json", path) : NULL;
    if (old.window.width && !stale)
        return IO_FAIL_MEMORY(error);
    ffl_status status = ffl_io_output_commit(job->outputs, job->output_count);
    if (status == FFL_OK && stale)
        unlink(stale);
    free(stale);
    return status;
}

static void tell_of_result(const map_job *job)
{
    const io_layer_image *layer = &job->layer;
    const ffl_listener *listener = &job->options.listener;
    io_numeral low = ffl_io_exact(layer->low), high = ffl_io_exact(layer->high);
    bool is_scaled = job->info->type == FFL_CHANNEL_F32 && layer->image.sample != IO_F32;
    if (job->clipped)
        ffl_io_note(listener, "%zu values lay outside %s to %s and were clipped%s", job->clipped,
                    low.text, high.text,
                    is_packed(layer->image.sample) ? "" : "; widen --out-range to keep them");
    if (is_scaled && !job->has_sidecar && job->options.low == job->options.high &&
        !is_packed(layer->image.sample))
        ffl_io_note(listener, "black is %s and white is %s", low.text, high.text);
    for (int32_t part = 1; part < job->parts; part++)
        ffl_io_note(listener, "the layer %s goes on in %s", job->info->name, job->paths[part]);
}

static ffl_status write_map(map_job *job, const char *path, const ffl_monitor *monitor,
                            ffl_error *error)
{
    const ffl_window *window = &job->layer.window;
    IO_TRY(ffl_window_check(window, error));
    if ((int64_t)window->width * window->height > (int64_t)MAX_MAP_SIDE * MAX_MAP_SIDE)
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "a size of %d x %d is over the limit for one map, %d x %d; write tiles",
                       (int)window->width, (int)window->height, MAX_MAP_SIDE, MAX_MAP_SIDE);
    job->layer.layer = (ffl_layer)job->options.layer;
    job->info = ffl_layer_get_info(job->layer.layer);
    if (!job->info)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT, "there is no layer %d", (int)job->options.layer);
    IO_TRY(ffl_io_format_to_write(job->options.format, path, IO_MAP, &job->format, error));
    IO_TRY(choose_sample(job, path, error));
    IO_TRY(choose_range(job, error));
    choose_channels(job);
    choose_place(&job->layer, job->options.place);
    IO_TRY(open_outputs(job, path, error));
    IO_TRY(write_parts(job, monitor));
    IO_TRY(ffl_io_poll(monitor, 1, error));
    IO_TRY(commit(job, path, error));
    tell_of_result(job);
    return FFL_OK;
}

ffl_status ffl_write_map(ffl_context *context, const ffl_world *world, const ffl_window *window,
                         const char *path, const ffl_write_map_options *options,
                         const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_write_map(context, world, window, path, options, monitor, error));
    IO_NEED(context, error);
    IO_NEED(world, error);
    IO_NEED(window, error);
    IO_NEED(path, error);
    map_job job = {
        .options = DEFAULT_OPTIONS,
        .layer = {.image.context = context, .world = world, .window = *window, .error = error}};
    IO_TRY(ffl_io_options_take(&job.options, sizeof job.options, options, error));
    ffl_status status = write_map(&job, path, monitor, error);
    for (size_t i = 0; i < job.output_count; i++) {
        ffl_io_output_close(&job.outputs[i]);
        free(job.paths[i]);
    }
    return status;
}
