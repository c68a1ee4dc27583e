#include "heightmaps.h"

#include "world.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Any other key would change the heights, in a way that only libfarfell_io knows. */
static ffl_status check_keys(const ffl_recipe *recipe, ffl_node node, ffl_error *error)
{
    const ffl_type_info *type = ffl_recipe_get_type(recipe, node);
    if (strcmp(type->name, "heightmap") != 0)
        return refuse(error, "in Godot, place it in metres, with `x` and `z` or `points`");
    for (size_t i = 0; ffl_param_at(type, i); i++) {
        const ffl_param_info *param = ffl_param_at(type, i);
        char word[72], message[200];
        ffl_value value;
        snprintf(word, sizeof word, " %s ", param->name);
        if (ffl_recipe_get(recipe, node, param->name, &value, error) != FFL_OK)
            return error->status;
        bool is_changed = param->kind == FFL_PARAM_CHOICE
                              ? value.number != param->initial && strcmp(value.text, "f32") != 0
                              : value.count > 0 || *value.text;
        snprintf(
            message, sizeof message,
            "Godot reads heightmaps as plain metres; apply `%s` with farfell map, and leave it out",
            param->name);
        if (is_changed && !strstr(" file pixel_size raw_size filter ", word))
            return refuse(error, message);
    }
    return FFL_OK;
}

static ffl_status attach(ffl_recipe *recipe, ffl_node node, const variant *bytes, ffl_error *error)
{
    ffl_value size, pixel;
    if (ffl_recipe_get(recipe, node, "raw_size", &size, error) != FFL_OK ||
        ffl_recipe_get(recipe, node, "pixel_size", &pixel, error) != FFL_OK)
        return error->status;
    size_t length;
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.heights = (const float *)(const void *)to_bytes(bytes, &length);
    size_t count = length / sizeof(float);
    raster.width = (int32_t)(size.count ? size.list[0] : sqrt((double)count));
    raster.height = size.count ? (int32_t)size.list[size.count - 1] : raster.width;
    if (length == 0 || (size_t)raster.width * (size_t)raster.height * sizeof(float) != length)
        return refuse(error, size.count ? "the file does not hold `raw_size` floats"
                                        : "the file is not a square of floats; give `raw_size`");
    if (pixel.count > 0)
        raster.spacing_x = pixel.list[0], raster.spacing_z = pixel.list[pixel.count - 1];
    return ffl_recipe_set_raster(recipe, node, &raster, error);
}

ffl_status heightmap_load(void *user, ffl_recipe *recipe, ffl_node node,
                          const ffl_open_options *options, ffl_error *error)
{
    (void)options;
    ffl_value file;
    if (check_keys(recipe, node, error) != FFL_OK ||
        ffl_recipe_get(recipe, node, "file", &file, error) != FFL_OK)
        return error->status;
    variant answer = CALL(user, "call", of_text(file.text));
    ffl_status status;
    if (type_of(&answer) == TYPE(PACKED_BYTE_ARRAY)) {
        status = attach(recipe, node, &answer, error);
    } else {
        char *reason = to_text(&answer, NULL);
        status = refuse(error, reason);
        engine.mem_free(reason);
    }
    drop(answer);
    return status;
}
