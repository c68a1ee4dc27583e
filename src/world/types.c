#include "world/types.h"

#include <string.h>

/* In the order of the reference page. */
/* clang-format off */
#define EACH_TYPE(f)                                                                                   \
    f(noise)                                                                                           \
    f(automaton)                                                                                       \
    f(landmasses)                                                                                      \
    f(erode)                                                                                           \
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
    f(railway)
/* clang-format on */

#define DECLARE(name) extern const ffl_node_type ffl_##name##_node;
#define LIST(name) &ffl_##name##_node,

EACH_TYPE(DECLARE)
static const ffl_node_type *const TYPES[] = {&ffl_world_node, &ffl_constant_node, EACH_TYPE(LIST) NULL};

const ffl_node_type *ffl_node_type_at(size_t index)
{
    return index < sizeof TYPES / sizeof(void *) ? TYPES[index] : NULL;
}

const ffl_node_type *ffl_node_type_named(const char *name)
{
    const ffl_node_type *const *type = TYPES;
    while (*type && strcmp((*type)->info.name, name) != 0)
        type++;
    return *type;
}

const ffl_type_info *ffl_type_at(size_t index)
{
    const ffl_node_type *type = ffl_node_type_at(index);
    return type ? &type->info : NULL;
}

const ffl_param_info *ffl_param_at(const ffl_type_info *type, size_t index)
{
    const ffl_node_type *full = (const ffl_node_type *)type;
    return full && index < (size_t)full->param_count ? &full->params[index] : NULL;
}
