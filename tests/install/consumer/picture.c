/* usage: picture FILE. Writes a small map of a preset, which takes both libraries. */
#include <farfell/io.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    ffl_context *context = NULL;
    ffl_recipe *recipe = NULL;
    ffl_world *world = NULL;
    ffl_window window = {0, 0, 16, 16, 4, 4};
    ffl_error error;
    bool failed = ffl_context_create(NULL, &context, &error) ||
                  ffl_recipe_open(context, "hills", NULL, &recipe, &error) ||
                  ffl_world_create(recipe, &world, &error) ||
                  ffl_write_map(context, world, &window, argv[argc - 1], NULL, NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return failed;
}
