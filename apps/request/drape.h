/* The picture that --drape names. */
#ifndef FFL_REQUEST_DRAPE_H
#define FFL_REQUEST_DRAPE_H

#include "farfell/io.h"

/* Fails if `output`, which may be NULL, is by any name the file that `option` gave. */
ffl_status cli_spare_input(const char *input, const char *option, const char *output, ffl_error *error);

/* A picture with no georeferencing is stretched over `*area`, which this sets: the cells of the world's
 * whole heightmap, or failing that of the window. Close the drape whether or not this succeeds. */
ffl_status cli_open_drape(const char *path, const ffl_place *place, const ffl_world *world,
                          const ffl_window *window, const char *output, ffl_area *area,
                          ffl_drape **drape, ffl_error *error);

#endif
