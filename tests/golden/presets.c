/* Prints a hash of each preset's ground and water, at three spacings about a place on its land. Fails
 * if eroded land there has a hollow, or if tiles do not meet. A preset may change, unlike a stored
 * recipe, but not by accident, and not from one machine to the next. */
#include "erosion/survey.h"
#include "farfell/io.h"

#include <inttypes.h>
#include <stdio.h>

enum { SIDE = 160, HALF = SIDE / 2 };

static bool is_one_of(const char *names, const char *name)
{
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(names, word) != NULL;
}

static void check_quarters(const ffl_world *world, ffl_window whole, const float *surface)
{
    for (int n = 3; n >= 0; n--) {
        const int x = n % 2 * (HALF - 1), z = n / 2 * (HALF - 1);
        float *part = sample_surface(
            world, square_cells(whole.column + x, whole.row + z, HALF, HALF, whole.spacing_x));
        for (int j = 0; j < HALF; j++)
            assert_memory_equal(part + j * HALF, surface + (z + j) * SIDE + x, HALF * sizeof *part);
        free(part);
    }
}

static uint64_t check(const ffl_preset *preset)
{
    const bool is_noise = is_one_of(" hills ridges atolls blocks caverns ", preset->name);
    const bool has_sinks = is_one_of(" karst volcanic dunes continents ", preset->name);
    ffl_context *context = new_context(2, NULL);
    ffl_recipe *recipe;
    ffl_world *world;
    OK(ffl_recipe_open(context, preset->name, NULL, &recipe, &error));
    OK(ffl_world_create(recipe, &world, &error));
    /* High ground, in a view so coarse that little is solved; then a stream near it. */
    ffl_window wide = window_around(0, 0, 24, 1024);
    OK(ffl_world_find_window(world, &wide, NULL, &error));
    double at[2] = {1024.0 * (double)(wide.column + 12), 1024.0 * (double)(wide.row + 12)};
    uint64_t dice = 1, hash = 0;
    find_place(world, window_around(at[0], at[1], SIDE, 16), FFL_LAYER_WATER, 0, &dice, at);
    for (int spacing = 16; spacing > 0; spacing /= 4) {
        const ffl_window window = window_around(at[0], at[1], SIDE, spacing);
        float *surface = sample_surface(world, window),
              *water = sample_layer(world, window, FFL_LAYER_WATER);
        if (!is_noise && count_trapped_water(surface, has_sinks ? water : NULL, SIDE, SIDE))
            fail_msg("%s does not drain at %d m", preset->name, spacing);
        check_quarters(world, window, surface);
        hash = hash_bytes(hash, surface, SIDE * SIDE * sizeof *surface);
        hash = hash_bytes(hash, water, SIDE * SIDE * sizeof *water);
        free(surface), free(water);
    }
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return hash;
}

int main(void)
{
    for (size_t i = 0; ffl_preset_at(i); i++)
        printf("%016" PRIx64 " %s\n", check(ffl_preset_at(i)), ffl_preset_at(i)->name);
    return 0;
}
