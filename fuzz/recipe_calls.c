/* The recipe compiler through the C API: any edits, then any question to the world that comes of them.
 * Types and parameters come from the node table, so new ones are covered as they are added. */
#include "harness.h"

enum { MOST_IN_LIST = 24, RASTER_SIDE = 12, SIDE = 5, COUNT = SIDE * SIDE, MOST_PROPS = 16 };
static const double CALL_SECONDS = 0.04;

/* Mostly within the range, and often at an end of it or near the default. */
static double take_number(input *bytes, const ffl_param_info *param)
{
    switch (take_int(bytes, 0, 6)) {
    case 0:
        return take_int(bytes, -8, 100);
    case 1:
        return param->low;
    case 2:
        return param->high;
    case 3:
        return take_real(bytes, param->low, param->high);
    case 4:
        return param->initial * exp2(take_int(bytes, -8, 8));
    case 5:
        return pow(10, take_real(bytes, -12, 12));
    default:
        return take_double(bytes);
    }
}

static ffl_status set_param(ffl_recipe *recipe, ffl_node node, ffl_node newest, input *bytes,
                            ffl_error *error)
{
    const ffl_type_info *type = ffl_recipe_get_type(recipe, node);
    int count = 0;
    while (ffl_param_at(type, (size_t)count))
        count++;
    const ffl_param_info *param = ffl_param_at(type, (size_t)take_int(bytes, 0, count));
    if (!param)
        return ffl_recipe_set_number(recipe, node, "version", take_int(bytes, 0, 2), error);
    if (param->kind == FFL_PARAM_CHOICE) {
        for (count = 0; param->choices[count];)
            count++;
        return ffl_recipe_set_text(recipe, node, param->name, param->choices[take_int(bytes, 0, count)],
                                   error);
    }
    if (param->kind == FFL_PARAM_LIST) {
        double list[MOST_IN_LIST];
        count = take_int(bytes, 0, MOST_IN_LIST);
        for (int i = 0; i < count; i++)
            list[i] = take_number(bytes, param);
        return ffl_recipe_set_list(recipe, node, param->name, list, (size_t)count, error);
    }
    if (param->kind == FFL_PARAM_SECTION || (param->kind == FFL_PARAM_INPUT && take_int(bytes, 0, 1)))
        return ffl_recipe_connect(recipe, node, param->name, take_int(bytes, 0, newest + 1), error);
    return ffl_recipe_set_number(recipe, node, param->name, take_number(bytes, param), error);
}

static ffl_status attach_raster(ffl_recipe *recipe, ffl_node node, input *bytes, ffl_error *error)
{
    float heights[RASTER_SIDE * RASTER_SIDE];
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = take_int(bytes, 1, RASTER_SIDE);
    raster.height = take_int(bytes, 1, RASTER_SIDE);
    raster.spacing_x = pow(10, take_int(bytes, -4, 7));
    raster.spacing_z = pow(10, take_int(bytes, -4, 7));
    raster.column = take_int(bytes, 0, 3) ? 0 : (int64_t)take_bits(bytes, 64);
    raster.heights = heights;
    uint64_t dice = take_bits(bytes, 8);
    double relief = pow(10, take_int(bytes, -3, 9)), voids = take_real(bytes, 0, 1);
    for (size_t i = 0; i < COUNT_OF(heights); i++)
        heights[i] = roll_real(&dice, 0, 1) < voids ? NAN : (float)roll_real(&dice, -relief, relief);
    return ffl_recipe_set_raster(recipe, node, &raster, error);
}

/* A new node becomes the ground and takes the old ground as its inputs, or becomes a section. */
static ffl_status grow(ffl_recipe *recipe, ffl_node *newest, input *bytes, ffl_error *error)
{
    int count = 0;
    while (ffl_type_at((size_t)count))
        count++;
    const ffl_type_info *type = ffl_type_at((size_t)take_int(bytes, 0, count - 1));
    ffl_node node;
    ffl_value ground;
    ffl_status status = ffl_recipe_add(recipe, type->name, &node, error);
    if (status != FFL_OK)
        return status;
    *newest = node;
    ffl_recipe_get(recipe, FFL_ROOT, "height", &ground, NULL);
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(type, i)); i++)
        if (param->kind == FFL_PARAM_INPUT && param->required)
            ffl_recipe_connect(recipe, node, param->name, ground.source, NULL);
    status = ffl_recipe_connect(recipe, FFL_ROOT, type->section ? type->name : "height", node, error);
    return strcmp(type->name, "heightmap") == 0 ? attach_raster(recipe, node, bytes, error) : status;
}

static void see_river(void *user, const ffl_river_point *points, size_t count)
{
    (void)user;
    assert_true(count >= 2);
    for (size_t i = 1; i < count; i++)
        assert_true(points[i].level <= points[i - 1].level);
}

static ffl_status ask_for_layer(const ffl_world *world, ffl_window window, int layer, ffl_error *error)
{
    float values[4 * COUNT];
    const ffl_layer_info *info = ffl_layer_get_info((ffl_layer)layer);
    ffl_status status = ffl_world_sample(world, &window, &(ffl_target){layer, .data = values}, 1,
                                         hurried(CALL_SECONDS), error);
    for (int i = 0; status == FFL_OK && info->type == FFL_CHANNEL_F32 && i < COUNT * info->channels;
         i++)
        assert_true(isfinite(values[i]));
    return status;
}

static ffl_status ask_for_props(const ffl_world *world, ffl_window window, ffl_error *error)
{
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.west = (double)window.column * window.spacing_x;
    area.north = (double)window.row * window.spacing_z;
    area.east = area.west + 40;
    area.south = area.north + 40;
    ffl_prop props[MOST_PROPS];
    size_t count;
    ffl_status status =
        ffl_world_scatter(world, &area, props, MOST_PROPS, &count, hurried(CALL_SECONDS), error);
    for (size_t i = 0; status == FFL_OK && i < count && i < MOST_PROPS; i++)
        assert_true(props[i].x >= area.west && props[i].x < area.east && isfinite(props[i].y));
    return status;
}

static ffl_status ask(const ffl_world *world, ffl_window window, int question, ffl_error *error)
{
    switch (question) {
    case 0:
        return FFL_OK;
    case 1:
        return ask_for_props(world, window, error);
    case 2:
        return ffl_world_rivers(world, &window, see_river, NULL, hurried(CALL_SECONDS), error);
    case 3:
        return ffl_world_find_window(world, &window, hurried(CALL_SECONDS), error);
    default:
        return ask_for_layer(world, window, question - 4, error);
    }
}

void try_input(ffl_context *context, input bytes)
{
    static const double PLACES[] = {0, -700, 1e9, -FFL_MAX_POSITION, FFL_MAX_POSITION};
    static const double SPACINGS[] = {1, 0.1, 30, 2000, FFL_MIN_SPACING, FFL_MAX_SPACING};
    double spacing = SPACINGS[take_int(&bytes, 0, COUNT_OF(SPACINGS) - 1)];
    int64_t first = (int64_t)(PLACES[take_int(&bytes, 0, COUNT_OF(PLACES) - 1)] / spacing);
    first -= first > 0 ? SIDE : 0;
    ffl_window window = square_cells(first, first, SIDE, SIDE, spacing);
    int question = take_int(&bytes, 0, 31);

    ffl_recipe *recipe = new_recipe(context, take_bits(&bytes, 8), "noise octaves=2 factor=90"), *copy;
    ffl_error refusal = {0};
    for (ffl_node newest = 1; bytes.left;) {
        int edit = take_int(&bytes, 0, 3);
        ffl_node node = edit == 1 ? take_int(&bytes, 0, newest) : newest;
        succeeded(edit ? set_param(recipe, node, newest, &bytes, &refusal)
                       : grow(recipe, &newest, &bytes, &refusal),
                  &refusal);
    }
    OK(ffl_recipe_copy(recipe, &copy, &error));
    ffl_recipe_destroy(recipe);
    ffl_world *world;
    if (succeeded(ffl_world_create(copy, &world, &refusal), &refusal) &&
        survey(world, window, CALL_SECONDS))
        succeeded(ask(world, window, question, &refusal), &refusal);
    ffl_world_destroy(world);
    ffl_recipe_destroy(copy);
}
