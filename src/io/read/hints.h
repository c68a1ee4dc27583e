/* Gathers what a heightmap node, and the file's sidecar, say about how to read it. */
#ifndef FFL_IO_READ_HINTS_H
#define FFL_IO_READ_HINTS_H

#include "io/read/scale.h"

/* `input` has its path. Pointers in the hints last until the recipe is edited. */
ffl_status ffl_io_gather_hints(const ffl_recipe *recipe, ffl_node node, io_input *input,
                               io_hints *hints, ffl_error *error);

#endif
