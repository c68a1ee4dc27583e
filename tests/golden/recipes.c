/* usage: test_golden_recipes FILE...
 * Opens each stored recipe or heightmap, and prints hashes of its ground, its water and its cover.
 * Fails if a node type or section is in none of them, or if a host's floating-point mode changes a
 * hash. */
#include "farfell/features.h"
#include "farfell/io.h"
#include "support/float_mode.h"
#include "support/support.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_TYPES = 256, SIDE = 48, MOST_PROPS = 4096 };

static void mark_types(const ffl_recipe *recipe, ffl_node node, bool *reached)
{
    const ffl_type_info *type = ffl_recipe_get_type(recipe, node);
    for (size_t i = 0; ffl_type_at(i); i++)
        reached[i] |= ffl_type_at(i) == type;
    const ffl_param_info *param;
    for (size_t i = 0; (param = ffl_param_at(type, i)); i++) {
        ffl_value value;
        OK(ffl_recipe_get(recipe, node, param->name, &value, &error));
        if (value.source != FFL_NO_NODE)
            mark_types(recipe, value.source, reached);
    }
}

static ffl_status sample_stripes(void *user, const double *x, const double *z, size_t count,
                                 double spacing, float *values, ffl_error *error)
{
    (void)user, (void)spacing, (void)error;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)fmod(fabs(x[i] + 2 * z[i]), 37);
    return FFL_OK;
}

static ffl_world *open_world(ffl_context *context, const char *path, bool *reached, double *width)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.unchecked = 1;
    ffl_recipe *recipe;
    OK(ffl_recipe_open(context, path, &options, &recipe, &error));
    ffl_sampler sampler;
    ffl_sampler_init(&sampler, sizeof sampler);
    sampler.sample = sample_stripes;
    for (ffl_node node = 0; ffl_recipe_get_type(recipe, node); node++)
        if (strcmp(ffl_recipe_get_type(recipe, node)->name, "callback") == 0)
            OK(ffl_recipe_set_sampler(recipe, node, &sampler, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    mark_types(recipe, FFL_ROOT, reached);
    for (size_t i = 0; ffl_recipe_feature_at(recipe, i) != FFL_NO_NODE; i++)
        mark_types(recipe, ffl_recipe_feature_at(recipe, i), reached);
    ffl_value view_size;
    OK(ffl_recipe_get(recipe, FFL_ROOT, "view_size", &view_size, &error));
    *width = view_size.number;
    ffl_recipe_destroy(recipe);
    return world;
}

/* Of a wide window, and of its middle in close detail. */
static uint64_t hash_layers(const ffl_world *world, ffl_window wide, const ffl_layer *layers,
                            size_t count)
{
    ffl_window close = {(wide.column + wide.width / 2) * 16,
                        (wide.row + wide.height / 2) * 16,
                        SIDE,
                        SIDE,
                        wide.spacing_x / 16,
                        wide.spacing_z / 16};
    uint64_t hash = hash_bytes(0, &wide, sizeof wide);
    for (size_t i = 0; i < 2 * count; i++) {
        ffl_window w = i % 2 ? close : wide;
        void *data = sample_layer(world, w, layers[i / 2]);
        hash = hash_bytes(hash, data,
                          (size_t)w.width * w.height * ffl_layer_get_info(layers[i / 2])->bytes);
        free(data);
    }
    return hash;
}

static uint64_t hash_props(uint64_t hash, const ffl_world *world)
{
    ffl_scatter scatter;
    ffl_scatter_init(&scatter, sizeof scatter);
    scatter.east = scatter.south = 150;
    static ffl_prop props[MOST_PROPS];
    size_t count;
    OK(ffl_world_scatter(world, &scatter, props, MOST_PROPS, &count, NULL, &error));
    assert_true(count <= MOST_PROPS);
    return hash_bytes(hash, props, count * sizeof *props);
}

/* The first leg of the main line, and the ground that was shaped beside it. */
static uint64_t hash_railway(uint64_t hash, const ffl_world *world)
{
    enum { COUNT = 200 };
    ffl_line *line;
    OK(ffl_world_leg(world, 0, &line, NULL, &error));
    double x[COUNT], z[COUNT];
    for (int i = 0; i < COUNT; i++) {
        ffl_line_point point;
        ffl_line_at(line, ffl_line_get_info(line)->length * i / COUNT, &point);
        hash = hash_bytes(hash, &point, sizeof point);
        x[i] = point.x;
        z[i] = point.z + i % 16;
    }
    ffl_line_destroy(line);
    float heights[COUNT];
    OK(ffl_world_points(world, x, NULL, z, COUNT, 2, heights, &error));
    return hash_bytes(hash, heights, sizeof heights);
}

/* A heightmap's extent, or else `view_size` about the origin: the default window may improve. */
static void describe(const char *path, uint32_t mode, bool *reached, char *line, size_t size)
{
    static const ffl_layer GROUND[] = {FFL_LAYER_HEIGHT, FFL_LAYER_NODATA};
    static const ffl_layer WATER[] = {FFL_LAYER_WATER, FFL_LAYER_FLOW};
    static const ffl_layer COVER[] = {FFL_LAYER_BIOME,    FFL_LAYER_SPLAT,
                                      FFL_LAYER_COLOUR,   FFL_LAYER_TEMPERATURE,
                                      FFL_LAYER_MOISTURE, FFL_LAYER_STRATA_SHIFT};
    call_in_float_mode(mode);
    ffl_context *context = new_context(2, NULL);
    double width;
    ffl_world *world = open_world(context, path, reached, &width);
    ffl_window window = ffl_world_get_info(world)->extent;
    if (!window.width)
        window = square_cells(-SIDE, -SIDE, 2 * SIDE, 2 * SIDE, width / (2 * SIDE));
    float *heights = sample_heights(world, window), low = heights[0], high = heights[0];
    for (int i = 0; i < window.width * window.height; i++)
        low = fminf(low, heights[i]), high = fmaxf(high, heights[i]);
    free(heights);
    assert_true(high > low);
    uint64_t ground = hash_layers(world, window, GROUND, COUNT_OF(GROUND));
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (strncmp(name, "railway", strlen("railway")) == 0)
        ground = hash_railway(ground, world);
    uint64_t cover = hash_props(hash_layers(world, window, COVER, COUNT_OF(COVER)), world);
    snprintf(line, size, "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %s, %.2f to %.2f m", ground,
             hash_layers(world, window, WATER, COUNT_OF(WATER)), cover, name, low, high);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
}

int main(int argc, char **argv)
{
    bool reached[MOST_TYPES] = {false};
    assert_null(ffl_type_at(MOST_TYPES));
    int faults = 0;
    for (int i = 1; i < argc; i++) {
        char usual[256], hosted[256];
        describe(argv[i], 0, reached, usual, sizeof usual);
        describe(argv[i], MODE_FLUSH | MODE_DOWN, reached, hosted, sizeof hosted);
        puts(usual);
        if (strcmp(usual, hosted) != 0) {
            fprintf(stderr, "%s differs in a host's floating-point mode\n", argv[i]);
            return 1;
        }
    }
    for (size_t i = 0; ffl_type_at(i); i++)
        if (!reached[i]) {
            fprintf(stderr, "tests/golden/recipes needs a recipe with '%s'\n", ffl_type_at(i)->name);
            faults++;
        }
    return faults != 0;
}
