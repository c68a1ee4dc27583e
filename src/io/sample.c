#include "io/sample.h"

#include <string.h>

static const struct {
    const char *name;
    size_t bytes;
    double white, step, floor;
} SAMPLES[] = {
    [IO_NO_SAMPLE] = {"", 0, 0, 0, 0},
    [IO_U8] = {"u8", 1, 255, 0, 0},
    [IO_U16LE] = {"u16le", 2, 65535, 0, 0},
    [IO_U16BE] = {"u16be", 2, 65535, 0, 0},
    [IO_I16LE] = {"i16le", 2, 0, 0, 0},
    [IO_I16BE] = {"i16be", 2, 0, 0, 0},
    [IO_F32] = {"f32", 4, 0, 0, 0},
    [IO_TERRAIN_RGB] = {"terrain-rgb", 3, 16777215, 0.1, -10000},
    [IO_TERRARIUM] = {"terrarium", 3, 16777215, 1.0 / 256, -32768},
};

const char *ffl_io_sample_name(io_sample sample)
{
    return SAMPLES[sample].name;
}

io_sample ffl_io_sample_named(const char *name)
{
    for (size_t i = 0; i < sizeof SAMPLES / sizeof SAMPLES[0]; i++)
        if (strcmp(SAMPLES[i].name, name) == 0)
            return (io_sample)i;
    return IO_NO_SAMPLE;
}

size_t ffl_io_sample_bytes(io_sample sample)
{
    return SAMPLES[sample].bytes;
}

double ffl_io_sample_white(io_sample sample)
{
    return SAMPLES[sample].white;
}

double ffl_io_sample_step(io_sample sample)
{
    return SAMPLES[sample].step;
}

double ffl_io_sample_floor(io_sample sample)
{
    return SAMPLES[sample].floor;
}

void ffl_io_decode(io_sample sample, const uint8_t *bytes, size_t stride, size_t count, float *values)
{
    size_t top = sample == IO_U16LE || sample == IO_I16LE;
    int sign = sample == IO_I16LE || sample == IO_I16BE ? 0x8000 : 0;
    if (sample == IO_U16BE && stride == 2) { /* as in PNG; a fixed stride can be vectorised */
        for (size_t i = 0; i < count; i++)
            values[i] = (float)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
        return;
    }
    switch (SAMPLES[sample].bytes) {
    case 1:
        for (size_t i = 0; i < count; i++)
            values[i] = bytes[i * stride];
        break;
    case 2:
        for (size_t i = 0; i < count; i++, bytes += stride)
            values[i] = (float)(((bytes[top] << 8 | bytes[1 - top]) ^ sign) - sign);
        break;
    case 3:
        for (size_t i = 0; i < count; i++, bytes += stride)
            values[i] = (float)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
        break;
    default:
        for (size_t i = 0; i < count; i++)
            memcpy(&values[i], bytes + i * stride, sizeof(float));
    }
}

size_t ffl_io_encode(io_sample sample, const float *values, size_t count, double low, double scale,
                     uint8_t *bytes)
{
    enum { BATCH = 256 }; /* rounding and packing in loops of their own lets both be vectorised */
    double white = SAMPLES[sample].white;
    size_t clipped = 0, width = SAMPLES[sample].bytes;
    for (size_t done = 0; done < count; done += BATCH, bytes += BATCH * width) {
        size_t batch = count - done < BATCH ? count - done : BATCH;
        int32_t levels[BATCH], outside = 0;
        for (size_t i = 0; i < batch; i++) {
            double level = (values[done + i] - low) * scale + 1.5;
            level = level > 0 ? level : 0;
            levels[i] = (int32_t)(level < white + 2 ? level : white + 2) - 1;
        }
        for (size_t i = 0; i < batch; i++) {
            int32_t held = levels[i] < 0 ? 0 : levels[i] > (int32_t)white ? (int32_t)white : levels[i];
            outside += held != levels[i];
            levels[i] = sample == IO_U16BE ? held >> 8 | (held & 255) << 8 : held;
        }
        clipped += (size_t)outside;
        for (size_t i = 0; width == 1 && i < batch; i++)
            bytes[i] = (uint8_t)levels[i];
        for (size_t i = 0; width == 2 && i < batch; i++)
            memcpy(bytes + 2 * i, &(uint16_t){(uint16_t)levels[i]}, 2);
        for (size_t i = 0; width == 3 && i < 3 * batch; i++)
            bytes[i] = (uint8_t)(levels[i / 3] >> (16 - 8 * (i % 3)));
    }
    return clipped;
}
