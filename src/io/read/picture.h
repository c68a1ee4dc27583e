/* Reads back the pictures that ffl_write_picture makes. */
#ifndef FFL_IO_READ_PICTURE_H
#define FFL_IO_READ_PICTURE_H

#include "farfell/context.h"

/* Reads a PNG of any kind, as 4 bytes a pixel. The caller gives `*pixels` to free(). */
ffl_status ffl_io_read_picture(const char *path, uint8_t **pixels, int32_t *width, int32_t *height,
                               ffl_error *error);

#endif
