/* The files that a recipe names, which a script reads, since they may lie in an exported game's pack.
 */
#ifndef GODOT_HEIGHTMAPS_H
#define GODOT_HEIGHTMAPS_H

#include <farfell/text.h>

/* A loader for ffl_open_options. `user` is a Callable variant that takes a file's name, and returns a
 * Dictionary or a String that says why not. Its "bytes" are 32-bit floats, in metres. If the file has a
 * sidecar, it also has "width", "height", "spacing_x", "spacing_z", "origin_x" and "origin_z". */
ffl_status heightmap_load(void *user, ffl_recipe *recipe, ffl_node node,
                          const ffl_open_options *options, ffl_error *error);

#endif
