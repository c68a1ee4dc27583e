/* Builds a recipe that was printed as C, with the core alone. Writes a small window's heights to
 * "heights" and its colours to "colours", and prints the name of node 1. A heightmap is read from
 * "raster". */
#include <farfell/world.h>
#include <stdio.h>

#ifdef WITH_RASTER
ffl_status build_recipe(ffl_recipe *recipe, const ffl_raster *raster, ffl_error *error);
#else
ffl_status build_recipe(ffl_recipe *recipe, ffl_error *error);
#endif

enum { SIDE = 33, SPACING = 256 };
static float heights[SIDE * SIDE];
static uint8_t colours[SIDE * SIDE * 4];

static bool transfer(const char *path, const char *mode, void *data, size_t bytes)
{
    FILE *file = fopen(path, mode);
    bool whole = file && (*mode == 'w' ? fwrite(data, bytes, 1, file) : fread(data, bytes, 1, file));
    return file && fclose(file) == 0 && whole;
}

static ffl_status build(ffl_recipe *recipe, ffl_error *error)
{
#ifdef WITH_RASTER
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SIDE;
    raster.spacing_x = raster.spacing_z = SPACING;
    raster.heights = transfer("raster", "rb", heights, sizeof heights) ? heights : NULL;
    return build_recipe(recipe, &raster, error);
#else
    return build_recipe(recipe, error);
#endif
}

int main(void)
{
    ffl_context *context = NULL;
    ffl_recipe *recipe = NULL;
    ffl_world *world = NULL;
    ffl_window window = {0, 0, SIDE, SIDE, SPACING, SPACING};
    ffl_target targets[] = {{FFL_LAYER_HEIGHT, 0, heights, 0}, {FFL_LAYER_COLOUR, 0, colours, 0}};
    ffl_value name;
    ffl_error error;
    if (ffl_context_create(NULL, &context, &error) || ffl_recipe_create(context, &recipe, &error) ||
        build(recipe, &error) || ffl_world_create(recipe, &world, &error) ||
        ffl_world_sample(world, &window, targets, 2, NULL, &error) ||
        ffl_recipe_get(recipe, 1, "name", &name, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    fputs(name.text, stdout);
    return !transfer("heights", "wb", heights, sizeof heights) ||
           !transfer("colours", "wb", colours, sizeof colours);
}
