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

/* As for libfarfell_io, a sidecar counts only if it states the raster's size. */
static ffl_status place(ffl_raster *raster, const variant *map, bool has_pixel_size, ffl_error *error)
{
    if (get_float(map, "width", raster->width) != raster->width ||
        get_float(map, "height", raster->height) != raster->height)
        return has_pixel_size ? FFL_OK
                              : refuse(error, "its sidecar states another size; give `pixel_size`");
    raster->spacing_x = get_float(map, "spacing_x", 1);
    raster->spacing_z = get_float(map, "spacing_z", 1);
    double column = get_float(map, "origin_x", 0) / raster->spacing_x;
    double row = get_float(map, "origin_z", 0) / raster->spacing_z;
    if (!(fabs(column) < 0x1p53 && fabs(row) < 0x1p53))
        return refuse(error, "its sidecar's spacing or origin is out of range");
    raster->column = llround(column);
    raster->row = llround(row);
    return FFL_OK;
}

static int32_t to_side(double side)
{
    return side >= 1 && side <= INT32_MAX ? (int32_t)side : 0;
}

static ffl_status attach(ffl_recipe *recipe, ffl_node node, const variant *map, const variant *bytes,
                         ffl_error *error)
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
    raster.width = to_side(size.count ? size.list[0] : get_float(map, "width", sqrt((double)count)));
    raster.height =
        to_side(size.count ? size.list[size.count - 1] : get_float(map, "height", raster.width));
    if (length == 0 || (size_t)raster.width * (size_t)raster.height * sizeof(float) != length)
        return refuse(error,
                      size.count
                          ? "the file does not hold `raw_size` floats"
                          : "the file's floats fit neither a sidecar nor a square; give `raw_size`");
    if (place(&raster, map, pixel.count > 0, error) != FFL_OK)
        return error->status;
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
    if (type_of(&answer) == TYPE(DICTIONARY)) {
        variant bytes = get(&answer, "bytes");
        status = attach(recipe, node, &answer, &bytes, error);
        drop(bytes);
    } else {
        char *reason = to_text(&answer, NULL);
        status = refuse(error, reason);
        engine.mem_free(reason);
    }
    drop(answer);
    return status;
}
