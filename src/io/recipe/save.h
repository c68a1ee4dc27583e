/* A recipe as YAML in memory. */
#ifndef FFL_IO_RECIPE_SAVE_H
#define FFL_IO_RECIPE_SAVE_H

#include "io/report.h"

/* What ffl_recipe_save would write to `path`. `*text` starts as NULL; free it even after a failure. */
ffl_status ffl_io_recipe_text(const ffl_recipe *recipe, const char *path, char **text, size_t *length,
                              ffl_error *error);

#endif
