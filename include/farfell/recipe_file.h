/* libfarfell_io: recipes as files, and the loader that reads heightmap files. */
#ifndef FARFELL_RECIPE_FILE_H
#define FARFELL_RECIPE_FILE_H

#include "farfell/text.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `name` is that of a preset, a recipe file ("-" is standard input) or a heightmap; NULL is the
 * default preset. A heightmap is a file, a folder of them, or several of those with FFL_PATH_SEPARATOR
 * between each two. It gives a recipe of one "heightmap" node. `options` may be NULL. Its `label` and
 * `folder` default to the file's, and its loader to ffl_load_heightmap_file. */
FFL_API ffl_status ffl_recipe_open(ffl_context *context, const char *name,
                                   const ffl_open_options *options, ffl_recipe **recipe,
                                   ffl_error *error);

/* As ffl_recipe_open, from YAML in memory. Files that it names are found from the current folder. */
FFL_API ffl_status ffl_recipe_parse(ffl_context *context, const char *text, size_t length,
                                    const ffl_open_options *options, ffl_recipe **recipe,
                                    ffl_error *error);

/* The loader for ffl_open_options that reads files; `user` is not used. Call it yourself after changing
 * a heightmap node's keys, or the degrees or file of a feature. It makes the node's `file` absolute.
 * `options` may be NULL. */
FFL_API ffl_status ffl_load_heightmap_file(void *user, ffl_recipe *recipe, ffl_node node,
                                           const ffl_open_options *options, ffl_error *error);

/* The files that the recipe was made from: its own, then each heightmap with the files beside it, and
 * each line or polygon. Counts from 0 and returns NULL past the end. A path lasts until the recipe is
 * next edited. */
FFL_API const char *ffl_recipe_input_at(const ffl_recipe *recipe, size_t index);

/* Writes what ffl_recipe_print gives, but never over one of the recipe's heightmaps. A NULL `format`
 * means "c" if the path ends in .c, .h or .cpp, and otherwise "yaml". */
FFL_API ffl_status ffl_recipe_save(const ffl_recipe *recipe, const char *path, const char *format,
                                   ffl_error *error);

/* The same with all of ffl_recipe_print's options, whose `folder` and `label` are set from the path. */
FFL_API ffl_status ffl_recipe_save_with(const ffl_recipe *recipe, const char *path,
                                        const ffl_print_options *options, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
