/* ffl_write_map: chooses how a layer is stored, and writes its files together. */
#include "io/formats.h"
#include "io/number.h"
#include "io/path.h"
#include "io/read/file.h"
#include "io/write/aux_xml.h"
#include "io/write/outlined.h"
#include "io/write/raster_files.h"
#include "shared/float_mode.h"

#include <math.h>
#include <string.h>

enum {
    MAX_MAP_SIDE = 65537, /* of a square; other shapes may have as many samples */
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
    io_layer_image layer;     /* the pattern for each part */
    const ffl_shape *outline; /* if there is one, and the file can show it */
    int32_t parts;
    bool has_sidecar;
    io_raster_files files;
    size_t clipped;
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
                       "`low,high` does not apply to the layer %s in the format %s", job->info->name,
                       format->name);
    if (options->holes && sample != IO_F32 && !is_picture(options->layer))
        return IO_FAIL(
            error, FFL_ERROR_ARGUMENT,
            "`holes` needs a file of floats (tif, exr or r32), or the layer colour or relief");
    job->layer.image.sample = sample;
    job->layer.image.has_holes = options->holes;
    job->outline = options->place && (sample == IO_F32 || is_picture(options->layer))
                       ? options->place->outline
                       : NULL;
    job->layer.image.in_metres = options->layer == FFL_LAYER_HEIGHT;
    return FFL_OK;
}

static void choose_channels(map_job *job)
{
    int32_t channels = job->info->channels, most = job->format->max_channels;
    if (is_picture(job->options.layer) && !job->options.holes && !job->outline &&
        !job->format->is_plain)
        channels = 3;
    job->parts = most ? (channels + most - 1) / most : 1;
    job->layer.image.channels = job->parts > 1 ? most : channels;
}

/* `lowest` and `highest` are the world's heights. */
static void choose_own_range(io_layer_image *layer, double lowest, double highest)
{
    switch (layer->layer) {
    case FFL_LAYER_HEIGHT:
        layer->low = lowest;
        layer->high = highest;
        break;
    case FFL_LAYER_NORMAL:
        layer->low = -1;
        layer->high = 1;
        break;
    case FFL_LAYER_SLOPE:
        layer->high = 90;
        break;
    case FFL_LAYER_WATER:
        layer->high = fmax(highest, ffl_world_get_info(layer->world)->sea_level) - lowest;
        break;
    case FFL_LAYER_WEAR:
    case FFL_LAYER_DEPOSIT:
        layer->high = 0.15 * (highest - lowest);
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

static bool range_is_given(const map_job *job)
{
    return job->options.low != 0 || job->options.high != 0;
}

static ffl_status choose_range(map_job *job, const ffl_monitor *monitor, ffl_error *error)
{
    io_layer_image *layer = &job->layer;
    io_sample sample = layer->image.sample;
    if (is_packed(sample)) {
        layer->low = ffl_io_sample_floor(sample);
        layer->high = layer->low + ffl_io_sample_white(sample) * ffl_io_sample_step(sample);
    } else if (!range_is_given(job)) {
        double lowest = ffl_world_get_info(layer->world)->low,
               highest = ffl_world_get_info(layer->world)->high;
        bool is_in_metres = layer->layer == FFL_LAYER_HEIGHT || layer->layer == FFL_LAYER_WATER ||
                            layer->layer == FFL_LAYER_WEAR || layer->layer == FFL_LAYER_DEPOSIT;
        if (is_in_metres && sample != IO_F32)
            IO_TRY(ffl_io_height_range(layer->world, job->options.place, monitor, &lowest, &highest,
                                       error));
        choose_own_range(layer, lowest, highest);
        if (layer->high <= layer->low) /* flat ground */
            layer->high = layer->low + 1;
    } else {
        layer->low = job->options.low;
        layer->high = job->options.high;
    }
    if (!isfinite(layer->high - layer->low) || layer->low >= layer->high)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "`low,high` needs two finite numbers, the lower first");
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

static ffl_status open_outputs(map_job *job, const char *path, ffl_error *error)
{
    const io_format *format = job->format;
    bool needs_sidecar =
        !format->holds_scale && (job->info->type == FFL_CHANNEL_F32 || format->is_plain);
    io_inputs inputs;
    ffl_status status = ffl_io_inputs_of_world(&inputs, job->layer.world, job->options.place, error);
    if (status == FFL_OK)
        status = ffl_io_raster_open(&job->files, path, format->access, (size_t)job->parts,
                                    needs_sidecar, &inputs, error);
    ffl_io_inputs_free(&inputs);
    IO_TRY(status);
    if (job->files.part_count < (size_t)job->parts)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "the layer %s takes %d %s files; name a file, or write raw", job->info->name,
                       (int)job->parts, format->name);
    job->has_sidecar = needs_sidecar && job->files.parts[0].target;
    const ffl_window *window = &job->layer.window;
    uint64_t values =
        (uint64_t)window->width * (uint64_t)window->height * (uint64_t)job->layer.image.channels;
    uint64_t bytes = job->format->is_plain ? values * ffl_io_sample_bytes(job->layer.image.sample) : 0;
    return ffl_io_output_expect(&job->files.parts[0], bytes);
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
        io_output *output = &job->files.parts[part];
        IO_TRY(job->outline
                   ? ffl_io_write_outlined(&layer, job->outline, job->format->write_image, output)
                   : ffl_io_write_layer(&layer, job->format->write_image, output));
        job->clipped += layer.clipped;
    }
    return FFL_OK;
}

/* Values are clipped only to a range that was asked for. */
static ffl_status commit(map_job *job, ffl_error *error)
{
    const io_layer_image *layer = &job->layer;
    if (job->clipped && !range_is_given(job))
        return IO_FAIL(error, FFL_ERROR_LIMIT,
                       "%zu values lie outside %s to %s, which is all that this %s file can hold; "
                       "write floats (tif, exr or r32)%s",
                       job->clipped, ffl_io_rounded(layer->low).text, ffl_io_rounded(layer->high).text,
                       job->format->name, is_packed(layer->image.sample) ? "" : ", or give `low,high`");
    io_sidecar sidecar = {layer->window,
                          layer->image.sample,
                          layer->low,
                          layer->high,
                          job->info->name,
                          layer->image.channels,
                          .logarithmic = layer->logarithmic};
    sidecar.has_transform = job->options.place && job->options.place->has_transform;
    sidecar.crs = sidecar.has_transform && *layer->image.crs ? (char *)layer->image.crs : NULL;
    memcpy(sidecar.transform, layer->image.transform, sizeof sidecar.transform);
    IO_TRY(ffl_io_raster_commit(&job->files, job->has_sidecar ? &sidecar : NULL));
    bool opens_in_gis =
        !job->format->holds_scale && !job->format->is_plain && job->files.parts[0].target;
    return sidecar.has_transform && opens_in_gis
               ? ffl_io_write_aux_xml(job->files.parts[0].target, &sidecar, error)
               : FFL_OK;
}

static void tell_of_result(const map_job *job)
{
    const io_layer_image *layer = &job->layer;
    const ffl_listener *listener = &job->options.listener;
    text_numeral low = ffl_number_exact(layer->low), high = ffl_number_exact(layer->high);
    bool is_scaled = job->info->type == FFL_CHANNEL_F32 && layer->image.sample != IO_F32;
    if (job->clipped)
        ffl_io_note(listener, "%zu values lay outside %s to %s and were clipped", job->clipped,
                    low.text, high.text);
    if (is_scaled && !job->has_sidecar && !range_is_given(job) && !is_packed(layer->image.sample))
        ffl_io_note(listener, "black is %s and white is %s", low.text, high.text);
    for (int32_t part = 1; part < job->parts; part++)
        ffl_io_note(listener, "the layer %s goes on in %s", job->info->name,
                    job->files.parts[part].path);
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
    choose_channels(job);
    choose_place(&job->layer, job->options.place);
    IO_TRY(open_outputs(job, path, error));
    IO_TRY(choose_range(job, monitor, error));
    IO_TRY(write_parts(job, monitor));
    IO_TRY(ffl_io_poll(monitor, 1, error));
    IO_TRY(commit(job, error));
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
    IO_TRY(ffl_text_take_options(&job.options, sizeof job.options, options, error));
    ffl_status status = write_map(&job, path, monitor, error);
    ffl_io_raster_close(&job.files);
    return status;
}
