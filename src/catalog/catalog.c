/* The whole library's node types: those of the world layer, and the sections that the layers above it
 * add. Only this file ties the two together, so a program that calls nothing in it, and makes its
 * recipes with ffl_recipe_create_lean, is linked without them. */
#include "rail/main/railway.h"
#include "rail/road/road.h"
#include "world/recipe.h"

extern const ffl_node_type ffl_place_node;

static const ffl_param_info ROOT_PARAMS[] = {
    FFL_ROOT_PARAMS,
    FFL_PARAM(SECTION, "railway", "", "If present, the ground carries the main line", .optional = true),
    FFL_PARAM(SECTION, "place", "", "If present, where the world lies on the globe", .optional = true),
    FFL_MAIN_LINE_PARAMS,
};

static const ffl_node_type *const ADDED[] = {&ffl_railway_node, &ffl_road_node, &ffl_place_node, NULL};
static const ffl_catalog CATALOG = {FFL_ROOT_TYPE(ROOT_PARAMS), ADDED};

const ffl_type_info *ffl_type_at(size_t index)
{
    const ffl_node_type *type = ffl_node_type_at(&CATALOG, index);
    return type ? &type->info : NULL;
}

ffl_status ffl_recipe_create(ffl_context *context, ffl_recipe **recipe, ffl_error *error)
{
    return ffl_recipe_create_from(&CATALOG, context, recipe, error);
}
