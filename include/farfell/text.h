/* libfarfell_io: presets, and recipes as YAML. */
#ifndef FARFELL_TEXT_H
#define FARFELL_TEXT_H

#include "farfell/farfell.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Hears what a person should know although the call succeeds: a guess, or values that were clipped.
 * `text` is one line, which ffl_message_split takes apart. It is called on the calling thread, and may
 * be NULL. */
typedef struct ffl_listener {
    void (*note)(void *user, const char *text);
    void *user;
} ffl_listener;

/* ---- Presets */

/* Owned by the library; may grow. */
typedef struct ffl_preset {
    const char *name;
    const char *summary; /* one line */
    const char *text;    /* the recipe, as YAML */
} ffl_preset;

/* Counts from 0 and returns NULL past the end. The first is the default. */
FFL_API const ffl_preset *ffl_preset_at(size_t index);

/* ---- Recipes */

typedef struct ffl_open_options {
    uint32_t size;
    /* Overrides, each "PATH=VALUE", applied in order before any heightmap is read. PATH starts at a
     * key of the recipe's top level, a node's name, or the type of a node that is the only one of its
     * type: "seed=7", "height.octaves=6", "heightmap.range=0,500". */
    uint32_t setting_count;
    const char *const *settings;
    ffl_listener listener;
    /* Default 0: a large heightmap is read through once to learn its lowest and highest value.
     * 1: only what is sampled is read, and the world's `low` and `high` may be far apart. */
    int32_t partial;
    /* Default 0: fail unless the recipe compiles, so that the message can name the line.
     * 1: leave that to ffl_world_create, as when samplers are still to be attached. */
    int32_t unchecked;
    /* Default NULL: a message about a setting starts with the setting. Otherwise it starts with the
     * setting's label, such as the option that a user typed; there is one for each setting. */
    const char *const *setting_labels;
} ffl_open_options;

FFL_API void ffl_open_options_init(ffl_open_options *options, size_t size);

/* `name` is that of a preset, a recipe file ("-" is standard input) or a heightmap file; NULL is the
 * default preset. A heightmap gives a recipe of one "heightmap" node. `options` may be NULL. */
FFL_API ffl_status ffl_recipe_open(ffl_context *context, const char *name,
                                   const ffl_open_options *options, ffl_recipe **recipe,
                                   ffl_error *error);

/* As ffl_recipe_open, from YAML in memory. Files that it names are found from the current folder. */
FFL_API ffl_status ffl_recipe_parse(ffl_context *context, const char *text, size_t length,
                                    const ffl_open_options *options, ffl_recipe **recipe,
                                    ffl_error *error);

/* The files that the recipe was made from: its own, then each heightmap with the files beside it.
 * Counts from 0 and returns NULL past the end. A path lasts until the recipe is next edited. */
FFL_API const char *ffl_recipe_input_at(const ffl_recipe *recipe, size_t index);

/* Writes the recipe so that it gives the same ground. The format "yaml" has every parameter, with
 * comments; "c" is a function that builds it with the core library alone. NULL means "c" if the path
 * ends in .c, .h or .cpp, and otherwise "yaml". */
FFL_API ffl_status ffl_recipe_save(const ffl_recipe *recipe, const char *path, const char *format,
                                   ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
