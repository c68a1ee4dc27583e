/* The ways that a file stores one number. */
#ifndef FFL_IO_SAMPLE_H
#define FFL_IO_SAMPLE_H

#include <stddef.h>
#include <stdint.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Floats and indices are written as they lie in memory, which must be little-endian"
#endif

typedef enum io_sample {
    IO_NO_SAMPLE,
    IO_U8,
    IO_U16LE,
    IO_U16BE,
    IO_I16LE,
    IO_I16BE,
    IO_F32,
    IO_TERRAIN_RGB, /* these two are 24 bits, spread over red, green and blue */
    IO_TERRARIUM
} io_sample;

const char *ffl_io_sample_name(io_sample sample);
io_sample ffl_io_sample_named(const char *name);
size_t ffl_io_sample_bytes(io_sample sample);

/* The largest value of an unsigned integer; 0 for the other kinds. */
double ffl_io_sample_white(io_sample sample);

/* Of the two 24-bit kinds: metres = stored * step + floor. */
double ffl_io_sample_step(io_sample sample);
double ffl_io_sample_floor(io_sample sample);

/* The stored numbers, `stride` bytes apart, unscaled. */
void ffl_io_decode(io_sample sample, const uint8_t *bytes, size_t stride, size_t count, float *values);

/* Stores (value - low) * scale, rounded, as unsigned integers. Returns how many did not fit. */
size_t ffl_io_encode(io_sample sample, const float *values, size_t count, double low, double scale,
                     uint8_t *bytes);

#endif
