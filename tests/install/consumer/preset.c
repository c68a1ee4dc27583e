/* Prints a preset with another seed, with the text library alone. */
#include <farfell/text.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    static char text[16384];
    const char *preset = ffl_preset_at(0)->text, *seed = "seed=7";
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = &seed;
    options.setting_count = 1;

    ffl_context *context = NULL;
    ffl_recipe *recipe = NULL;
    ffl_error error;
    size_t length;
    bool failed = ffl_context_create(NULL, &context, &error) ||
                  ffl_recipe_read(context, preset, strlen(preset), &options, &recipe, &error) ||
                  ffl_recipe_print(recipe, NULL, text, sizeof text, &length, &error);
    puts(failed ? error.message : text);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return failed;
}
