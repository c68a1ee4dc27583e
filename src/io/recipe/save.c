#include "io/recipe/save.h"

#include "io/inputs.h"
#include "io/output.h"
#include "io/path.h"
#include "shared/float_mode.h"
#include "text/print.h"

static ffl_status print_for(const ffl_recipe *recipe, const char *path, ffl_print_options options,
                            ffl_text_out *out, ffl_error *error)
{
    errno = 0;
    char *folder = strcmp(path, "-") == 0 ? NULL : ffl_io_folder(path);
    if (!folder && errno == ENOMEM)
        return IO_FAIL_MEMORY(error);
    options.folder = folder;
    options.label = path;
    ffl_status status = ffl_print(recipe, &options, out, error);
    free(folder);
    return status;
}

ffl_status ffl_io_recipe_text(const ffl_recipe *recipe, const char *path, char **text, size_t *length,
                              ffl_error *error)
{
    ffl_text_out out = {0};
    ffl_status status = print_for(recipe, path, (ffl_print_options){0}, &out, error);
    *text = out.text;
    *length = out.bytes;
    return status;
}

ffl_status ffl_recipe_save_with(const ffl_recipe *recipe, const char *path,
                                const ffl_print_options *options, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_save_with(recipe, path, options, error));
    IO_NEED(recipe, error);
    IO_NEED(path, error);
    ffl_print_options settled = {0};
    IO_TRY(ffl_text_take_options(&settled, sizeof settled, options, error));
    IO_TRY(ffl_io_check_heightmaps(recipe, path, error));
    if (!settled.format && ffl_io_is_among(ffl_io_extension(path), "c h cpp"))
        settled.format = "c";
    ffl_text_out out = {0};
    ffl_status status = print_for(recipe, path, settled, &out, error);
    if (status == FFL_OK)
        status = ffl_io_write_file(path, out.text, out.bytes, error);
    free(out.text);
    return status;
}

ffl_status ffl_recipe_save(const ffl_recipe *recipe, const char *path, const char *format,
                           ffl_error *error)
{
    return ffl_recipe_save_with(
        recipe, path, &(ffl_print_options){.size = sizeof(ffl_print_options), .format = format}, error);
}
