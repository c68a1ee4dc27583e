/* The manifest and records of an export, as checking and resuming read them. A record holds its
 * manifest's checksum, so the input is a list of edits to real files: a byte that picks the file, then
 * for each edit a place, a number of bytes to drop, and text that ends with a zero byte. */
#include "harness.h"

#include "farfell/export.h"

static const char *const PATHS[] = {"out/manifest.json", "out/records/x0_y0.json"};

static ffl_status export_tile(ffl_context *context, ffl_error *error)
{
    ffl_recipe *recipe = new_recipe(context, 0, "constant value=5");
    ffl_export_options options;
    ffl_export_options_init(&options, sizeof options);
    options.levels = 2;
    options.props = 0;
    ffl_window tile = square_cells(0, 0, 33, 33, 1);
    ffl_status status = ffl_export(context, recipe, "3dtiles", &tile, "out", &options, NULL, error);
    ffl_recipe_destroy(recipe);
    return status;
}

static char *edited(const char *original, input *bytes)
{
    char *text = allocate(strlen(original) + bytes->left + 1, 1);
    memcpy(text, original, strlen(original) + 1);
    while (bytes->left) {
        size_t length = strlen(text), place = take_bits(bytes, 16) % (length + 1);
        size_t dropped = take_bits(bytes, 8) % (length - place + 1);
        char *added = take_text(bytes, '\0');
        memmove(text + place + strlen(added), text + place + dropped, length - place - dropped + 1);
        for (size_t i = 0; added[i]; i++)
            text[place + i] = added[i];
        free(added);
    }
    return text;
}

void try_input(ffl_context *context, input bytes)
{
    static char *originals[COUNT_OF(PATHS)];
    if (!originals[0]) {
        OK(export_tile(context, &error));
        for (size_t i = 0; i < COUNT_OF(PATHS); i++)
            originals[i] = load_file(PATHS[i], &(size_t){0});
    }
    int file = take_int(&bytes, 0, COUNT_OF(PATHS) - 1);
    char *text = edited(originals[file], &bytes);
    for (char *dots = text; (dots = strstr(dots, ".."));)
        *dots = '_'; /* no name may lead out of the folder */
    save_file(PATHS[file], text, strlen(text));
    ffl_error refusal = {0};
    succeeded(ffl_export_check("out", NULL, NULL, &refusal), &refusal);

    /* A changed manifest may be another export's, but a damaged record only means work to do again. */
    if (file == 0) {
        succeeded(export_tile(context, &refusal), &refusal);
    } else {
        OK(export_tile(context, &error));
        OK(ffl_export_check("out", NULL, NULL, &error));
    }
    for (size_t i = 0; i < COUNT_OF(PATHS); i++)
        save_file(PATHS[i], originals[i], strlen(originals[i]));
    free(text);
}
