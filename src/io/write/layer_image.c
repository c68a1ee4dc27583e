#include "io/write/layer_image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BAND_ROWS = 256,             /* the side of the core's tiles */
    SMALL_BAND_BYTES = 4 << 20,  /* a narrow window takes more rows, to keep threads busy */
    LARGE_BAND_BYTES = 64 << 20, /* and a wide one fewer */
};

static int32_t choose_band_rows(size_t row_bytes)
{
    int32_t rows = BAND_ROWS;
    while ((size_t)rows * 2 * row_bytes <= SMALL_BAND_BYTES)
        rows *= 2;
    while (rows > IO_BAND_MULTIPLE && (size_t)rows * row_bytes > LARGE_BAND_BYTES)
        rows /= 2;
    return rows;
}

static void turn_normals(float *normals, size_t count, double exaggerate)
{
    float steepen = exaggerate > 0 ? (float)exaggerate : 1;
    for (float *normal = normals; normal < normals + 3 * count; normal += 3) {
        float east = normal[0] * steepen, north = -normal[2] * steepen, up = normal[1];
        float scale = 1 / sqrtf(east * east + north * north + up * up);
        normal[0] = east * scale;
        normal[1] = north * scale;
        normal[2] = up * scale;
    }
}

static void convert_floats(io_layer_image *layer, float *values, uint8_t *out)
{
    const io_image *image = &layer->image;
    size_t count = (size_t)image->width * (size_t)image->channels;
    if (layer->layer == FFL_LAYER_NORMAL)
        turn_normals(values, (size_t)image->width, layer->exaggerate);
    for (size_t i = 0; layer->logarithmic && i < count; i++)
        values[i] = log10f(1 + values[i]);
    double scale = ffl_io_sample_white(image->sample) / (layer->high - layer->low);
    atomic_fetch_add(&layer->clipped,
                     ffl_io_encode(image->sample, values, count, layer->low, scale, out));
}

static void convert_row(void *user, size_t row)
{
    io_layer_image *layer = user;
    const io_image *image = &layer->image;
    const ffl_layer_info *info = ffl_layer_get_info(layer->layer);
    size_t width = (size_t)image->width, channels = (size_t)image->channels,
           stride = (size_t)info->bytes;
    uint8_t *in = layer->sampled + row * width * stride,
            *out = layer->converted + row * image->row_bytes;
    if (info->type == FFL_CHANNEL_F32) {
        convert_floats(layer, (float *)in, out);
    } else if (image->sample == IO_F32) {
        ffl_io_decode(IO_U8, in, 1, width * channels, (float *)out);
    } else {
        for (size_t channel = 0; channel < channels; channel++)
            for (size_t i = 0; i < width; i++)
                out[i * channels + channel] = in[i * stride + (size_t)layer->first_channel + channel];
    }
}

/* Floats become NaN, and pictures transparent. */
static void cut_holes(const io_layer_image *layer, uint8_t *values, size_t samples)
{
    size_t channels = (size_t)layer->image.channels;
    for (size_t i = 0; i < samples; i++) {
        if (layer->voids[i] && layer->image.sample != IO_F32)
            values[4 * i + 3] = 0;
        for (size_t k = 0; layer->voids[i] && layer->image.sample == IO_F32 && k < channels; k++)
            memcpy(values + (i * channels + k) * sizeof(float), &(float){NAN}, sizeof(float));
    }
}

static ffl_status next_band(io_image *image, const uint8_t **rows, int32_t *count)
{
    io_layer_image *layer = (io_layer_image *)image;
    ffl_window band = layer->window;
    int32_t first = layer->next_row, left = image->height - first;
    band.row += first;
    band.height = *count = left < layer->band_rows ? left : layer->band_rows;
    layer->next_row += band.height;

    io_step step;
    const ffl_monitor *monitor = ffl_io_step(&step, layer->monitor, (double)first / image->height,
                                             (double)layer->next_row / image->height);
    ffl_target targets[] = {{.layer = (int32_t)layer->layer, .data = layer->sampled},
                            {.layer = FFL_LAYER_NODATA, .data = layer->voids}};
    IO_TRY(ffl_world_sample(layer->world, &band, targets, layer->voids ? 2 : 1, monitor, layer->error));
    if (layer->converted)
        ffl_context_run(image->context, (size_t)band.height, convert_row, layer);
    uint8_t *result = layer->converted ? layer->converted : layer->sampled;
    if (layer->voids)
        cut_holes(layer, result, (size_t)band.width * (size_t)band.height);
    *rows = result;
    return ffl_io_poll(monitor, 1, layer->error);
}

ffl_status ffl_io_write_layer(io_layer_image *layer, ffl_status (*write)(io_image *, io_output *),
                              io_output *output)
{
    io_image *image = &layer->image;
    const ffl_layer_info *info = ffl_layer_get_info(layer->layer);
    size_t width = (size_t)layer->window.width, sampled_row = width * (size_t)info->bytes;
    image->width = layer->window.width;
    image->height = layer->window.height;
    image->row_bytes = width * (size_t)image->channels * ffl_io_sample_bytes(image->sample);
    image->next = next_band;
    layer->band_rows = choose_band_rows(sampled_row);

    size_t rows = (size_t)(layer->band_rows < image->height ? layer->band_rows : image->height);
    bool converts = image->channels != info->channels ||
                    image->sample != (info->type == FFL_CHANNEL_F32 ? IO_F32 : IO_U8);
    layer->sampled = malloc(rows * sampled_row);
    layer->converted = converts ? malloc(rows * image->row_bytes) : NULL;
    layer->voids = image->has_holes ? malloc(rows * width) : NULL;
    bool has_memory =
        layer->sampled && (layer->converted || !converts) && (layer->voids || !image->has_holes);
    ffl_status status = has_memory ? write(image, output) : IO_FAIL_MEMORY(layer->error);
    free(layer->sampled);
    free(layer->converted);
    free(layer->voids);
    return status;
}
