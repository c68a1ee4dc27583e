/* What people type: a recipe as YAML, then after a zero byte a command line, one word to a line. What
 * opens must be sampled within its bounds, and keep its ground when saved, in full or into its own
 * text. */
#include "harness.h"

#include "request/request.h"

enum { MOST_WORDS = 32 };
static const double SURVEY_SECONDS = 0.01;

/* A slash, even one written as an escape, could name a file outside the target's folder. */
static bool may_hold_slash(const char *text)
{
    return strchr(text, '/') || (strchr(text, '\\') && (strstr(text, "2f") || strstr(text, "2F")));
}

static uint64_t ground_of(const ffl_recipe *recipe)
{
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    uint64_t hash = survey(world, square_cells(-2, -1, 5, 3, 24), SURVEY_SECONDS);
    ffl_world_destroy(world);
    return hash;
}

static void try_recipe(ffl_context *context, const char *text, const cli_request *request)
{
    ffl_open_options options;
    ffl_open_options_init(&options, sizeof options);
    options.settings = (const char *const *)request->changes.settings;
    options.setting_count = request->changes.setting_count;
    ffl_recipe *recipe, *again;
    ffl_error refusal = {0};
    if (!succeeded(ffl_recipe_parse(context, text, strlen(text), &options, &recipe, &refusal),
                   &refusal))
        return;
    ffl_print_options saving;
    ffl_print_options_init(&saving, sizeof saving);
    saving.original_length = strlen(text);
    uint64_t before = ground_of(recipe);
    for (int edits = 0; edits < 2; edits++, saving.original = text) {
        if (!succeeded(ffl_recipe_save_with(recipe, "saved.yaml", &saving, &refusal), &refusal))
            continue;
        OK(ffl_recipe_open(context, "saved.yaml", NULL, &again, &error));
        uint64_t after = before ? ground_of(again) : 0;
        assert_true(!after || after == before);
        ffl_recipe_destroy(again);
    }
    ffl_recipe_destroy(recipe);
}

void try_input(ffl_context *context, input bytes)
{
    static const char PICTURE[] = "P2 3 2 9 1 5 2 9 0 7";
    static bool has_picture;
    if (!has_picture)
        save_file("a.pgm", PICTURE, strlen(PICTURE));
    has_picture = true;

    char *text = take_text(&bytes, '\0'), *words[MOST_WORDS];
    const cli_command *command = cli_commands;
    for (unsigned bit = 1u << take_int(&bytes, 0, 7); command->bit != bit;)
        command++;
    bool is_confined = !may_hold_slash(text);
    int count = 0;
    for (; bytes.left && count < MOST_WORDS; count++) {
        words[count] = take_text(&bytes, '\n');
        is_confined = is_confined && !may_hold_slash(words[count]);
    }
    cli_request request;
    ffl_error error = {0};
    if (succeeded(cli_parse(command, count, words, &request, &error), &error) && is_confined)
        try_recipe(context, text, &request);
    cli_request_free(&request);
    while (count)
        free(words[--count]);
    free(text);
}
