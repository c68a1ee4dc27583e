/* Features: things with a place, such as lakes, roads and level pads, which are built on the ground in
 * the order of a list. See docs/features.md. */
#ifndef FARFELL_FEATURES_H
#define FARFELL_FEATURES_H

#include "farfell/world.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FFL_MAX_FEATURES 100000

/* ---- In a recipe
 *
 * A feature is a node. ffl_recipe_add puts one, such as a "pad", at the end of the recipe's list, and
 * its parameters are set and read like any node's. Several features may have one "name".
 *
 * A feature that is placed by "longitude", "degrees" or "file" also needs the list "located": the same
 * place as rows of x and z. The loader of libfarfell_io sets it. It is not part of the recipe's YAML.
 */

FFL_API bool ffl_type_is_feature(const ffl_type_info *type);

/* Counts from 0 and returns FFL_NO_NODE past the end. */
FFL_API ffl_node ffl_recipe_feature_at(const ffl_recipe *recipe, size_t index);

/* Moves a feature to `index` in the list, or to its end if that is nearer. */
FFL_API ffl_status ffl_recipe_move_feature(ffl_recipe *recipe, ffl_node feature, size_t index,
                                           ffl_error *error);

/* Takes a feature out of the list. Its node stays, so ffl_recipe_move_feature can put it back. */
FFL_API ffl_status ffl_recipe_remove_feature(ffl_recipe *recipe, ffl_node feature, ffl_error *error);

/* Records the line of the recipe's text that gives a feature, for messages about it. */
FFL_API ffl_status ffl_recipe_set_line(ffl_recipe *recipe, ffl_node feature, int32_t line,
                                       ffl_error *error);

/* ---- In a world */

/* Owned by the world; may grow. */
typedef struct ffl_feature_info {
    const char *name; /* or "" */
    const ffl_type_info *type;
    ffl_area place; /* the bounds of its circle, outline or line */
    ffl_area area;  /* the bounds of all that it may change, such as its banks */
    ffl_node node;  /* in the recipe */
    int32_t line;   /* of the recipe's text, or 0 */
} ffl_feature_info;

/* In the order of the recipe's list. Counts from 0 and returns NULL past the end. */
FFL_API const ffl_feature_info *ffl_world_get_feature(const ffl_world *world, size_t index);

/* Writes width * height bytes, packed, north row first: 255 on the feature, 0 off it, and between them
 * on its edge. */
FFL_API ffl_status ffl_world_feature_mask(const ffl_world *world, size_t index,
                                          const ffl_window *window, uint8_t *mask,
                                          const ffl_monitor *monitor, ffl_error *error);

/* The same for all the features with this name together. It is an error if there is none. */
FFL_API ffl_status ffl_world_named_mask(const ffl_world *world, const char *name,
                                        const ffl_window *window, uint8_t *mask,
                                        const ffl_monitor *monitor, ffl_error *error);

/* As the world's `key`, but blind to the features and edits that do not reach the area. Worlds of one
 * context with equal keys give equal props and layers there, at this spacing or a finer one; but for
 * the shadows of FFL_LAYER_RELIEF, which fall far. So after a feature has moved, only the chunks whose
 * key has changed need making again. 0 for a NULL. */
FFL_API uint64_t ffl_world_area_key(const ffl_world *world, const ffl_area *area, double spacing);

#ifdef __cplusplus
}
#endif

#endif
