/* The one table of file formats. */
#ifndef FFL_IO_FORMATS_H
#define FFL_IO_FORMATS_H

#include "io/line/course.h"
#include "io/read/grid.h"
#include "io/write/image.h"
#include "io/write/mesh_source.h"

/* How much of a file is looked at to tell its format. */
enum { IO_HEAD_BYTES = 4096 };

typedef struct io_format {
    const char *name;
    const char *extensions; /* parted by spaces */

    /* A format with no `matches` is known only by its extension. */
    bool (*matches)(const char *head, size_t length);
    ffl_status (*open)(const io_input *input, io_grid *grid, ffl_error *error);

    io_access access;
    ffl_status (*write_image)(io_image *image, io_output *output);
    io_sample floats_as, bytes_as; /* what a layer's samples become; IO_NO_SAMPLE if they cannot */
    int32_t max_channels;          /* in one file; 0 for any number */
    bool is_plain;                 /* nothing but the samples, so its length is known beforehand */
    bool holds_scale;              /* needs no sidecar */

    ffl_status (*write_mesh)(io_mesh *mesh, io_output *output);
    int32_t attributes, usual_attributes; /* FFL_WITH_ bits */
    int32_t axes;
    bool holds_strips, holds_textures;

    ffl_status (*write_line)(io_course *course, io_output *output); /* as a stream */
} io_format;

typedef enum io_product { IO_MAP, IO_MESH, IO_LINE } io_product;

/* Each returns a format that can be read, or NULL. */
const io_format *ffl_io_format_of_content(const char *head, size_t length);
const io_format *ffl_io_format_of_extension(const char *path);

/* The format to write: the one named, or if `name` is NULL the one of the path's extension. */
ffl_status ffl_io_format_to_write(const char *name, const char *path, io_product product,
                                  const io_format **format, ffl_error *error);

#endif
