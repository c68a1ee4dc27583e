#include "io/inputs.h"

#include "io/path.h"
#include "io/read/heightmap.h"

#include <stdlib.h>
#include <string.h>

/* Only ordinary files count: a terminal may well be both read and written. */
static ffl_status add(io_inputs *inputs, const char *path, ffl_error *error)
{
    struct io_known_input input = {.path = path ? path : "standard input"};
    if (path)
        ffl_os_path_facts(path, &input.facts);
    else
        ffl_os_file_facts(OS_STANDARD_INPUT, &input.facts);
    if (input.facts.kind != OS_FILE)
        return FFL_OK;
    if (inputs->count == inputs->capacity) {
        size_t capacity = 2 * inputs->count + 8;
        struct io_known_input *files = realloc(inputs->files, capacity * sizeof *files);
        if (!files)
            return IO_FAIL_MEMORY(error);
        inputs->files = files;
        inputs->capacity = capacity;
    }
    inputs->files[inputs->count++] = input;
    return FFL_OK;
}

static ffl_status add_heightmap(io_inputs *inputs, const ffl_file_info *file, ffl_error *error)
{
    for (size_t i = 0; file && i < file->file_count; i++)
        IO_TRY(add(inputs, file->files[i], error));
    return FFL_OK;
}

ffl_status ffl_io_inputs_of_recipe(io_inputs *inputs, const ffl_recipe *recipe, ffl_error *error)
{
    *inputs = (io_inputs){0};
    const char *path;
    for (size_t i = 0; (path = ffl_recipe_input_at(recipe, i)); i++)
        IO_TRY(add(inputs, path, error));
    return add(inputs, NULL, error);
}

ffl_status ffl_io_inputs_of_world(io_inputs *inputs, const ffl_world *world, const ffl_file_info *place,
                                  ffl_error *error)
{
    *inputs = (io_inputs){0};
    const ffl_raster *raster;
    for (size_t i = 0; (raster = ffl_world_get_raster(world, i)); i++)
        if (ffl_io_file_of(raster) != place)
            IO_TRY(add_heightmap(inputs, ffl_io_file_of(raster), error));
    return add_heightmap(inputs, place, error);
}

void ffl_io_inputs_free(io_inputs *inputs)
{
    free(inputs->files);
    *inputs = (io_inputs){0};
}

ffl_status ffl_io_check_output(const io_inputs *inputs, const char *path, ffl_error *error)
{
    os_facts facts;
    if (ffl_io_is_standard_output(path)) {
        path = "standard output";
        ffl_os_file_facts(OS_STANDARD_OUTPUT, &facts);
    } else {
        ffl_os_path_facts(path, &facts);
    }
    for (size_t i = 0; facts.kind == OS_FILE && i < inputs->count; i++) {
        const char *input = inputs->files[i].path;
        bool is_plain = strcmp(input, path) == 0;
        if (ffl_os_is_same_file(&facts, &inputs->files[i].facts))
            return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                           "cannot write %s: it is %s%s%san input; write to another name", path,
                           is_plain ? "" : "the same file as ", is_plain ? "" : input,
                           is_plain ? "" : ", which is ");
    }
    return FFL_OK;
}

/* `listed` is how the listing of the inputs went. */
static ffl_status check_and_free(ffl_status listed, io_inputs *inputs, const char *path,
                                 ffl_error *error)
{
    ffl_status status = listed == FFL_OK ? ffl_io_check_output(inputs, path, error) : listed;
    ffl_io_inputs_free(inputs);
    return status;
}

ffl_status ffl_io_check_heightmaps(const ffl_recipe *recipe, const char *path, ffl_error *error)
{
    io_inputs inputs = {0};
    ffl_status status = FFL_OK;
    for (ffl_node node = 0; status == FFL_OK && ffl_recipe_get_type(recipe, node); node++)
        status = add_heightmap(&inputs, ffl_io_file_of(ffl_recipe_get_raster(recipe, node)), error);
    return check_and_free(status, &inputs, path, error);
}

ffl_status ffl_io_check_world(const ffl_world *world, const ffl_file_info *place, const char *path,
                              ffl_error *error)
{
    io_inputs inputs;
    return check_and_free(ffl_io_inputs_of_world(&inputs, world, place, error), &inputs, path, error);
}

ffl_status ffl_output_check(const ffl_recipe *recipe, const char *path, ffl_error *error)
{
    IO_NEED(recipe, error);
    IO_NEED(path, error);
    io_inputs inputs;
    return check_and_free(ffl_io_inputs_of_recipe(&inputs, recipe, error), &inputs, path, error);
}
