#include "world/types.h"

#include <string.h>

/* In the order of the reference page. */
/* clang-format off */
#define EACH_TYPE(f)                                                                                   \
    f(noise)                                                                                           \
    f(automaton)                                                                                       \
    f(landmasses)                                                                                      \
    f(continents) \
    f(region) \
    f(erode)                                                                                           \
    f(carve)                                                                                           \
    f(radial)                                                                                          \
    f(heightmap)                                                                                       \
    f(callback)                                                                                        \
    f(add)                                                                                             \
    f(multiply)                                                                                        \
    f(min)                                                                                             \
    f(max)                                                                                             \
    f(blend)                                                                                           \
    f(clamp)                                                                                           \
    f(curve)                                                                                           \
    f(terrace)                                                                                         \
    f(ledges)                                                                                          \
    f(dunes)                                                                                           \
    f(stamp)                                                                                           \
    f(warp)                                                                                            \
    f(blur)                                                                                            \
    f(invert)                                                                                          \
    f(gamma)                                                                                           \
    f(border)                                                                                          \
    f(deterrace)                                                                                       \
    f(climate)                                                                                         \
    f(surface)                                                                                         \
    f(strata)                                                                                          \
    f(scatter)                                                                                         \
    f(lake)                                                                                            \
    f(river_feature)                                                                                   \
    f(pad)                                                                                             \
    f(peak)                                                                                            \
    f(paint)
/* clang-format on */

#define DECLARE(name) extern const ffl_node_type ffl_##name##_node;
#define LIST(name) &ffl_##name##_node,

EACH_TYPE(DECLARE)
static const ffl_node_type *const TYPES[] = {&ffl_constant_node, EACH_TYPE(LIST)};

static const ffl_param_info ROOT_PARAMS[] = {FFL_ROOT_PARAMS};
static const ffl_node_type *const NONE[] = {NULL};
const ffl_catalog ffl_lean_catalog = {FFL_ROOT_TYPE(ROOT_PARAMS), NONE};

const ffl_node_type *ffl_node_type_at(const ffl_catalog *catalog, size_t index)
{
    const size_t own = sizeof TYPES / sizeof(void *);
    if (index <= own)
        return index ? TYPES[index - 1] : &catalog->root;
    const ffl_node_type *const *type = catalog->added;
    for (size_t i = own + 1; i < index && *type; i++)
        type++;
    return *type;
}

const ffl_node_type *ffl_node_type_named(const ffl_catalog *catalog, const char *name)
{
    for (size_t i = 0;; i++) {
        const ffl_node_type *type = ffl_node_type_at(catalog, i);
        if (!type || strcmp(type->info.name, name) == 0)
            return type;
    }
}

const ffl_param_info *ffl_param_at(const ffl_type_info *type, size_t index)
{
    const ffl_node_type *full = (const ffl_node_type *)type;
    return full && index < (size_t)full->param_count ? &full->params[index] : NULL;
}

bool ffl_type_is_feature(const ffl_type_info *type)
{
    return type && ((const ffl_node_type *)type)->feature;
}
