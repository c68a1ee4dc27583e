/* What the writer of a raster format is given: rows, a band at a time, already in the file's type. */
#ifndef FFL_IO_WRITE_IMAGE_H
#define FFL_IO_WRITE_IMAGE_H

#include "io/output.h"
#include "io/sample.h"

/* Every band but the last has a multiple of this many rows. */
enum { IO_BAND_MULTIPLE = 16 };

/* Of a world that has no place on the globe: metres east and north. */
#define IO_LOCAL_CRS "LOCAL_CS[\"Farfell world\",UNIT[\"metre\",1]]"

typedef struct io_image {
    ffl_context *context; /* for its threads */
    int32_t width, height, channels;
    io_sample sample;
    size_t row_bytes;
    /* Gives the next band, packed, which lasts until the next call. */
    ffl_status (*next)(struct io_image *image, const uint8_t **rows, int32_t *count);

    /* For a format that holds its own scale; as in ffl_file_info. */
    double transform[6];
    const char *crs;
    bool has_holes, in_metres;
} io_image;

/* An image that is all in memory, packed. */
typedef struct io_whole_image {
    io_image image;
    const uint8_t *rows;
} io_whole_image;

io_whole_image ffl_io_whole_image(ffl_context *context, const void *rows, int32_t width, int32_t height,
                                  int32_t channels, io_sample sample);

ffl_status ffl_io_write_png(io_image *image, io_output *output);
/* Whether the file has four 8-bit channels and is as that call wrote it, not saved by anything since.
 */
bool ffl_io_is_own_rgba_png(const char *path);
/* Of three 8-bit channels. */
ffl_status ffl_io_write_jpeg(io_image *image, io_output *output);
ffl_status ffl_io_write_pgm(io_image *image, io_output *output);
ffl_status ffl_io_write_raw(io_image *image, io_output *output);
ffl_status ffl_io_write_exr(io_image *image, io_output *output);
ffl_status ffl_io_write_geotiff(io_image *image, io_output *output);

#endif
