/* A draped picture as a texture. */
#ifndef FFL_IO_WRITE_DRAPE_H
#define FFL_IO_WRITE_DRAPE_H

#include "io/output.h"

/* Lays the picture over packed RGB texels whose outer edges are the sides of `area`. */
ffl_status ffl_io_drape_over(ffl_drape *drape, const ffl_area *area, int32_t width, int32_t height,
                             uint8_t *texels, ffl_error *error);

/* Writes a JPEG that reaches half a cell past the window's outer samples. The ground has its own colour
 * where the picture does not cover it. */
ffl_status ffl_io_write_drape(ffl_drape *drape, const ffl_world *world, const ffl_window *window,
                              const ffl_monitor *monitor, io_output *output);

/* Fails if `path` is a file of the picture. `drape` may be NULL. */
ffl_status ffl_io_check_drape(const ffl_drape *drape, const char *path, ffl_error *error);

#endif
