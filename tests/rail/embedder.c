/* A game that uses most of the core. It is built once with each way to make a recipe, as CREATE, and
 * prints a checksum of its ground and whether its recipe may have a railway. */
#include "farfell/farfell.h"

#include <stdbool.h>
#include <stdio.h>

int main(void)
{
    enum { SIDE = 33 };
    static float heights[SIDE * SIDE];
    static uint8_t relief[SIDE * SIDE * 4];
    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = heights},
                                  {.layer = FFL_LAYER_RELIEF, .data = relief}};
    ffl_window window = {.width = SIDE, .height = SIDE, .spacing_x = 2, .spacing_z = 2};
    ffl_context *context = NULL;
    ffl_recipe *recipe = NULL;
    ffl_world *world = NULL;
    ffl_stream *stream = NULL;
    ffl_node node;
    ffl_error error;
    bool failed = ffl_context_create(NULL, &context, &error) || CREATE(context, &recipe, &error) ||
                  ffl_recipe_add(recipe, "noise", &node, &error) ||
                  ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error) ||
                  ffl_world_create(recipe, &world, &error) ||
                  ffl_world_find_window(world, &window, NULL, &error) ||
                  ffl_world_sample(world, &window, targets, 2, NULL, &error) ||
                  ffl_stream_create(world, NULL, &stream, &error);
    if (failed) {
        fprintf(stderr, "%s\n", error.message);
    } else {
        double sum = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            sum += (double)heights[i] * i + relief[4 * i];
        printf("%a\n%s\n", sum,
               ffl_recipe_add(recipe, "railway", &node, &error) ? error.message : "railway");
    }
    ffl_stream_destroy(stream);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return failed;
}
