/* The node types that a recipe may use, and its root. */
#ifndef FFL_WORLD_TYPES_H
#define FFL_WORLD_TYPES_H

#include "farfell/features.h"
#include "farfell/surface.h"
#include "world/node.h"

/* The parameters that every root starts with. */
enum {
    FFL_ROOT_HEIGHT,
    FFL_ROOT_SEA_LEVEL,
    FFL_ROOT_SPACING,
    FFL_ROOT_VIEW_SIZE,
    FFL_ROOT_VIEW_ON,
    FFL_ROOT_CLIMATE,
    FFL_ROOT_SURFACE,
    FFL_ROOT_STRATA,
    FFL_ROOT_SCATTER
};

enum {
    FFL_VIEW_ON_PEAKS,
    FFL_VIEW_ON_RIVERS,
    FFL_VIEW_ON_DUNES,
    FFL_VIEW_ON_TOWERS,
    FFL_VIEW_ON_ORIGIN
};
extern const char *const ffl_view_names[];

/* clang-format off */
#define FFL_ROOT_PARAMS                                                                                \
    FFL_INPUT("height", "m", 0, true, "The ground"),                                                   \
    FFL_NUMBER("sea_level", "m", 0, -1e6, 1e6, "Ground below this is under water"),                    \
    FFL_NUMBER("spacing", "m", 2, 0.01, 1024,                                                          \
               "The level of detail on which trees and other things stand"),                           \
    FFL_NUMBER("view_size", "m", 1024, 1, 1e8,                                                         \
               "The width of the default window, which has 1025 samples"),                             \
    FFL_CHOICE("view_on", ffl_view_names, "What the default window of endless land is centred on"),    \
    FFL_SECTION("climate", "Temperature and moisture"),                                                \
    FFL_SECTION("surface", "Materials and their colours"),                                             \
    FFL_SECTION("strata", "Bands of rock"),                                                            \
    FFL_SECTION("scatter", "Trees, bushes and boulders")

#define FFL_ROOT_TYPE(table)                                                                           \
    {.info = {"world", "The top level of a recipe", 1, true}, FFL_PARAMS(table),                       \
     .state_bytes = sizeof(ffl_surface_info), .prepare = ffl_surface_describe}
/* clang-format on */

/* The root's `prepare`: fills its state. */
ffl_status ffl_surface_describe(ffl_op *root, ffl_error *error);

/* How a higher layer adds types to this one's. For each section that it adds, it also gives the root a
 * parameter of that name, after FFL_ROOT_PARAMS. */
typedef struct ffl_catalog {
    ffl_node_type root;
    const ffl_node_type *const *added; /* ends with NULL */
} ffl_catalog;

extern const ffl_catalog ffl_lean_catalog; /* adds nothing */
extern const ffl_node_type ffl_constant_node;

/* The root, this layer's types, and then the added ones. NULL past the end, and for an unknown name. */
const ffl_node_type *ffl_node_type_at(const ffl_catalog *catalog, size_t index);
const ffl_node_type *ffl_node_type_named(const ffl_catalog *catalog, const char *name);

#endif
