/* Parts of file names. Results that are not const belong to the caller, and are NULL without memory. */
#ifndef FFL_IO_PATH_H
#define FFL_IO_PATH_H

#include "io/report.h"

char *ffl_io_print(const char *format, ...) IO_PRINTF(1);

/* What follows the last slash. */
const char *ffl_io_file_name(const char *path);

/* What follows the last dot of the file's name, or "" at its end. */
const char *ffl_io_extension(const char *path);

/* `path` with `ending` in place of its dot and extension. */
char *ffl_io_with_ending(const char *path, const char *ending);

/* The absolute path of the folder that holds `path`, ending in a slash. NULL, with errno set, if there
 * is no such folder. */
char *ffl_io_folder(const char *path);

bool ffl_io_is_standard_output(const char *path);

/* Whether `word` is among the lower-case `words`, which are parted by spaces. Ignores letter case. */
bool ffl_io_is_among(const char *word, const char *words);

#endif
