/* libfarfell_text: presets, recipes as YAML in memory, and settings. It opens no files, and needs only
 * the core and libyaml. libfarfell_io has all of these calls too. No call depends on the locale. */
#ifndef FARFELL_TEXT_H
#define FARFELL_TEXT_H

#include "farfell/farfell.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FFL_MAX_RECIPE_BYTES 4194304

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

/* ---- From text */

typedef struct ffl_open_options {
    uint32_t size;
    /* Overrides, each "PATH=VALUE", applied in order before any heightmap is read. PATH starts at a
     * key of the recipe's top level, the name of a node or of features, or the type of a node that is
     * the only one of its type: "seed=7", "town.radius=80", "features.0.x=5", "heightmap.range=0,500".
     */
    uint32_t setting_count;
    const char *const *settings;
    ffl_listener listener;
    /* Default 0: a large heightmap is read through once to learn its lowest and highest value.
     * 1: one that is the whole ground is read only where it is sampled. Heights are the same, but the
     * world's `low` and `high` are far apart, so leave it 0 if you will add nodes or a railway. */
    int32_t partial;
    /* Default 0: fail unless the recipe compiles, so that the message can name the line.
     * 1: leave that to ffl_world_create, as when samplers are still to be attached. */
    int32_t unchecked;
    /* Default NULL: a message about a setting starts with the setting. Otherwise it starts with the
     * setting's label, such as the option that a user typed; there is one for each setting. */
    const char *const *setting_labels;

    const char *label; /* of the text, in messages; default NULL: "recipe" */
    /* Put before each relative `file` in the text, so it ends in a slash. Default NULL: nothing is. */
    const char *folder;
    /* The loader. It is called for each "heightmap" node that names a file and shapes the ground. It
     * reads the node's keys with ffl_recipe_get, and calls ffl_recipe_set_raster. Then it is called for
     * each feature that has "longitude", "degrees" or "file", and sets its list "located". Any status
     * but FFL_OK fails the call, with the message, if any, that was put in `error`. */
    ffl_status (*load)(void *user, ffl_recipe *recipe, ffl_node node,
                       const struct ffl_open_options *options, ffl_error *error);
    void *load_user;
} ffl_open_options;

FFL_API void ffl_open_options_init(ffl_open_options *options, size_t size);

/* Reads YAML, which is UTF-8 or marked as UTF-16. With no loader, a heightmap file is an error, unless
 * the recipe is `unchecked` so that you can give it a raster later. `options` may be NULL. */
FFL_API ffl_status ffl_recipe_read(ffl_context *context, const char *text, size_t length,
                                   const ffl_open_options *options, ffl_recipe **recipe,
                                   ffl_error *error);

/* Makes a copy of `recipe` with the options' settings. Only a heightmap that they change, or that has
 * no raster, is loaded. */
FFL_API ffl_status ffl_recipe_apply(const ffl_recipe *recipe, const ffl_open_options *options,
                                    ffl_recipe **changed, ffl_error *error);

/* ---- To text */

typedef struct ffl_print_options {
    uint32_t size;
    uint32_t reserved;
    /* Default NULL or "yaml": every parameter, with comments. "c": a function that builds the recipe
     * with the core library alone. */
    const char *format;
    /* Where the text will be, ending in a slash: a heightmap in or below it gets a relative path. */
    const char *folder;

    /* YAML to edit, in place of writing all anew. Only the values in which the recipe differs are
     * changed or added; comments, layout, encoding and line ends stay. The result is read back and
     * compared with the recipe before it is given. */
    const char *original;
    size_t original_length;
    /* If `original` has changed since the recipe was read from it, the text as it was then. The result
     * has both sets of changes, and the recipe's where they meet. */
    const char *base;
    size_t base_length;
    const char *label; /* of `original`, in messages */
} ffl_print_options;

FFL_API void ffl_print_options_init(ffl_print_options *options, size_t size);

/* Writes text that gives the same ground, and a zero, to the `size` bytes at `text`. `*length` gets its
 * bytes without that zero, even if they do not fit, which is FFL_ERROR_LIMIT. `text` may be NULL to
 * learn only that, and `options` may be NULL. */
FFL_API ffl_status ffl_recipe_print(const ffl_recipe *recipe, const ffl_print_options *options,
                                    char *text, size_t size, size_t *length, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
