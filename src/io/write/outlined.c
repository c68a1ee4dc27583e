#include "io/write/outlined.h"

#include "io/place/stencil.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct outlined {
    io_layer_image layer; /* first, so that its image leads here */
    const ffl_shape *outline;
    ffl_status (*write)(io_image *image, io_output *output);
    ffl_status (*next)(io_image *image, const uint8_t **rows, int32_t *count);
} outlined;

static ffl_status next_band(io_image *image, const uint8_t **rows, int32_t *count)
{
    outlined *own = (outlined *)image;
    ffl_window band = own->layer.window;
    band.row += own->layer.next_row;
    IO_TRY(own->next(image, rows, count));
    band.height = *count;
    size_t samples = (size_t)band.width * (size_t)band.height, channels = (size_t)image->channels;
    int32_t *kept = malloc(samples * sizeof *kept);
    if (!kept)
        return IO_FAIL_MEMORY(own->layer.error);
    ffl_io_stencil(own->outline, &band, false, kept);
    uint8_t *values = (uint8_t *)*rows;
    for (size_t i = 0; i < samples; i++) {
        if (!kept[i] && image->sample != IO_F32)
            values[4 * i + 3] = 0;
        for (size_t k = 0; !kept[i] && image->sample == IO_F32 && k < channels; k++)
            memcpy(values + (i * channels + k) * sizeof(float), &(float){NAN}, sizeof(float));
    }
    free(kept);
    return FFL_OK;
}

static ffl_status write_image(io_image *image, io_output *output)
{
    outlined *own = (outlined *)image;
    own->next = image->next;
    image->next = next_band;
    image->has_holes = true;
    return own->write(image, output);
}

ffl_status ffl_io_write_outlined(io_layer_image *layer, const ffl_shape *outline,
                                 ffl_status (*write)(io_image *, io_output *), io_output *output)
{
    outlined own = {.outline = outline, .write = write};
    memcpy(&own.layer, layer, sizeof *layer);
    return ffl_io_write_layer(&own.layer, write_image, output);
}
