/* A recipe as the C calls that build it, for programs that have only the core library. */
#ifndef FFL_IO_RECIPE_C_SOURCE_H
#define FFL_IO_RECIPE_C_SOURCE_H

#include "io/report.h"

/* `*text` starts as NULL; free it even after a failure. */
ffl_status ffl_io_recipe_c_source(const ffl_recipe *recipe, char **text, size_t *length,
                                  ffl_error *error);

#endif
