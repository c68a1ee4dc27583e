/* libfarfell_io: edits as files, which by custom end in .edits. */
#ifndef FARFELL_EDITS_FILE_H
#define FARFELL_EDITS_FILE_H

#include "farfell/edits.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As ffl_edits_load, from a file. "-" is standard input. */
FFL_API ffl_status ffl_edits_read_file(const ffl_world *world, const char *path,
                                       const ffl_edits_options *options, ffl_edits **edits,
                                       ffl_error *error);

/* Replaces the file in one step, so a crash or a full disk leaves the last one whole. It refuses to
 * replace a file that does not hold edits. */
FFL_API ffl_status ffl_edits_write_file(const ffl_edits *edits, const char *path, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
