/* The values of any one node, for its picture in the graph. */
#include "glue.h"

#include "farfell/features.h"

/* Leaves only the node, and the settings that it may read. */
static ffl_status make_ground(ffl_recipe *recipe, ffl_node node)
{
    for (ffl_node feature; (feature = ffl_recipe_feature_at(recipe, 0)) != FFL_NO_NODE;)
        TRY(ffl_recipe_remove_feature(recipe, feature, &js.error));
    TRY(ffl_recipe_unset(recipe, FFL_ROOT, "railway", &js.error));
    TRY(ffl_recipe_unset(recipe, FFL_ROOT, "climate", &js.error));
    return ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &js.error);
}

/* A square of `side` samples, from the one at `column` and `row`. The root gives the relief map. */
CALL(preview, ffl_node node, double column, double row, int side, double spacing)
{
    const ffl_window window = {(int64_t)column, (int64_t)row, side, side, spacing, spacing};
    const size_t count = (size_t)side * (size_t)side;
    const bool is_map = node == FFL_ROOT;
    const ffl_target target = {is_map ? FFL_LAYER_RELIEF : FFL_LAYER_HEIGHT,
                               .data = js_scratch(4.0 * side * side)};
    ffl_recipe *recipe = NULL;
    ffl_world *world = NULL;
    ffl_status status = target.data ? FFL_OK : FFL_ERROR_MEMORY;
    if (status == FFL_OK && !is_map)
        status = ffl_recipe_copy(js.recipe, &recipe, &js.error);
    if (status == FFL_OK && !is_map)
        status = make_ground(recipe, node);
    if (status == FFL_OK && !is_map)
        status = ffl_world_create(recipe, &world, &js.error);
    if (status == FFL_OK)
        status =
            ffl_world_sample(is_map ? js.world : world, &window, &target, 1, &js.monitor, &js.error);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    TRY(status);
    js_begin("previews");
    js_array("values", is_map ? JS_U8 : JS_F32, target.data, is_map ? 4 * count : count);
    return FFL_OK;
}
