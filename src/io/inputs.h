/* The guard that keeps an output from replacing an input. Files are compared by what they are, not by
 * their names, so links, other spellings and a redirected standard output are all seen. */
#ifndef FFL_IO_INPUTS_H
#define FFL_IO_INPUTS_H

#include "io/os/os.h"
#include "io/report.h"

/* Its paths are borrowed from the recipe or world. */
typedef struct io_inputs {
    struct io_known_input {
        const char *path;
        os_facts facts;
    } * files;
    size_t count, capacity;
} io_inputs;

/* Free the inputs whether or not these succeed. `world` and `place` may be NULL. */
ffl_status ffl_io_inputs_of_recipe(io_inputs *inputs, const ffl_recipe *recipe, ffl_error *error);
ffl_status ffl_io_inputs_of_world(io_inputs *inputs, const ffl_world *world, const ffl_file_info *place,
                                  ffl_error *error);
void ffl_io_inputs_free(io_inputs *inputs);

/* Fails if writing to `path`, or removing it, would lose an input. Threads may share `inputs`. */
ffl_status ffl_io_check_output(const io_inputs *inputs, const char *path, ffl_error *error);

/* For a single path. The first lets a recipe be saved over its own file. */
ffl_status ffl_io_check_heightmaps(const ffl_recipe *recipe, const char *path, ffl_error *error);
ffl_status ffl_io_check_world(const ffl_world *world, const ffl_file_info *place, const char *path,
                              ffl_error *error);

#endif
