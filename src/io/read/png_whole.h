/* A short cut for small, ordinary PNGs: libdeflate unpacks a whole image much faster than libpng does
 * row by row. */
#ifndef FFL_IO_READ_PNG_WHOLE_H
#define FFL_IO_READ_PNG_WHOLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct io_png_pixels {
    int file;
    uint64_t start, end; /* in the file: from the first IDAT chunk on */
    size_t pixel_bytes, row_bytes, height;
} io_png_pixels;

/* The rows of an image that is not interlaced, each after one spare byte, to give to free(). NULL if it
 * is large or anything is amiss, which is then left for libpng to read or to report. */
uint8_t *ffl_io_read_whole_png(const io_png_pixels *pixels);

#endif
