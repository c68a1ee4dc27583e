/* What a FarfellWorld says of its ground. A query that fails gives an empty answer. */
#include "world.h"

#include <stdio.h>
#include <string.h>

/* 1 GiB of heights. */
static const double MOST_SAMPLES = 16384.0 * 16384;

static variant of_hit(const ffl_hit *hit)
{
    variant answer = of_empty(TYPE(DICTIONARY));
    if (hit->found) {
        put(&answer, "height", of_float(hit->position[1]));
        put(&answer, "distance", of_float(hit->distance));
        put(&answer, "normal", of_type(TYPE(VECTOR3), hit->normal));
    }
    return answer;
}

static variant probe(void *self, const variant *arguments)
{
    world_handle *handle = self;
    ffl_error error;
    ffl_hit hit;
    ffl_status status = ffl_world_probe(handle->world, &handle->lattice, to_float(&arguments[0]),
                                        to_float(&arguments[1]), &hit, &error);
    return of_hit(world_accepts(handle, status, &error) ? &hit : &(ffl_hit){0});
}

static variant raycast(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const double from[] = {to_float(&arguments[0]), to_float(&arguments[1]), to_float(&arguments[2])};
    double direction[3];
    to_vector(&arguments[3], direction);
    ffl_error error;
    ffl_hit hit;
    ffl_status status = ffl_world_raycast(handle->world, &handle->lattice, from, direction,
                                          to_float(&arguments[4]), &hit, &error);
    return of_hit(world_accepts(handle, status, &error) ? &hit : &(ffl_hit){0});
}

static ffl_status find_layer(const variant *name, int32_t *layer, ffl_error *error)
{
    char *text = to_text(name, NULL), message[sizeof error->message];
    int length = snprintf(message, sizeof message, "there is no layer \"%.60s\"; there are", text);
    const ffl_layer_info *info;
    for (*layer = 0; (info = ffl_layer_get_info((ffl_layer)*layer)) && strcmp(info->name, text) != 0;
         ++*layer)
        length += snprintf(message + length, sizeof message - (size_t)length, "%s %s",
                           *layer ? "," : "", info->name);
    engine.mem_free(text);
    return info ? FFL_OK : refuse(error, message);
}

static int32_t to_side(const variant *value)
{
    int64_t side = to_int(value);
    return side < 0 ? 0 : side > INT32_MAX ? INT32_MAX : (int32_t)side;
}

static variant sample(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const ffl_window window = {to_int(&arguments[1]),   to_int(&arguments[2]),
                               to_side(&arguments[3]),  to_side(&arguments[4]),
                               to_float(&arguments[5]), to_float(&arguments[6])};
    ffl_error error;
    ffl_target target = {0};
    ffl_status status = find_layer(&arguments[0], &target.layer, &error);
    status = status == FFL_OK ? ffl_window_check(&window, &error) : status;
    if (status == FFL_OK && (double)window.width * window.height > MOST_SAMPLES)
        status = refuse(&error, "one call gives at most 16,384 x 16,384 samples");
    if (!world_accepts(handle, status, &error))
        return NIL;

    const ffl_layer_info *info = ffl_layer_get_info((ffl_layer)target.layer);
    variant values =
        of_packed(info->type == FFL_CHANNEL_F32 ? TYPE(PACKED_FLOAT32_ARRAY) : TYPE(PACKED_BYTE_ARRAY),
                  (size_t)window.width * (size_t)window.height * (size_t)info->channels, &target.data);
    const ffl_monitor monitor = world_monitor(handle);
    status = ffl_world_sample(handle->world, &window, &target, 1, &monitor, &error);
    if (world_accepts(handle, status, &error))
        return values;
    drop(values);
    return NIL;
}

static variant find_window(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const ffl_monitor monitor = world_monitor(handle);
    ffl_window window = {0};
    if (handle->world && ffl_world_get_info(handle->world)->extent.width == 0) {
        window.width = window.height = to_side(&arguments[0]);
        window.spacing_x = window.spacing_z = to_float(&arguments[1]);
    }
    ffl_error error;
    variant answer = of_empty(TYPE(DICTIONARY));
    if (world_accepts(handle, ffl_world_find_window(handle->world, &window, &monitor, &error),
                      &error)) {
        put(&answer, "x", of_float((double)window.column * window.spacing_x));
        put(&answer, "z", of_float((double)window.row * window.spacing_z));
        put(&answer, "size_x", of_float((window.width - 1) * window.spacing_x));
        put(&answer, "size_z", of_float((window.height - 1) * window.spacing_z));
    }
    return answer;
}

typedef struct river_list {
    variant rivers;
    double x, z;
} river_list;

static void add_river(void *user, const ffl_river_point *points, size_t count)
{
    river_list *list = user;
    float *places, *widths;
    variant river = of_empty(TYPE(DICTIONARY));
    variant place_array = of_packed(TYPE(PACKED_VECTOR3_ARRAY), count, &places);
    variant width_array = of_packed(TYPE(PACKED_FLOAT32_ARRAY), count, &widths);
    for (size_t i = 0; places && widths && i < count; i++) {
        places[3 * i] = (float)(points[i].x - list->x);
        places[3 * i + 1] = points[i].level;
        places[3 * i + 2] = (float)(points[i].z - list->z);
        widths[i] = points[i].width;
    }
    put(&river, "points", place_array);
    put(&river, "widths", width_array);
    push(&list->rivers, river);
}

static variant get_rivers(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const ffl_monitor monitor = world_monitor(handle);
    const ffl_window window = window_over(arguments, to_float(&arguments[3]));
    river_list list = {of_empty(TYPE(ARRAY)), to_float(&arguments[0]), to_float(&arguments[1])};
    ffl_error error;
    ffl_status status = ffl_world_rivers(handle->world, &window, add_river, &list, &monitor, &error);
    if (!world_accepts(handle, status, &error))
        drop(call(&list.rivers, "clear", 0, NULL));
    return list.rivers;
}

const method query_methods[] = {
    {"Dictionary probe(float x, float z)", probe},
    {"Dictionary raycast(float x, float y, float z, Vector3 direction, float reach)", raycast},
    {"Variant sample(String layer, int column, int row, int width, int height, float spacing_x, "
     "float spacing_z)",
     sample},
    {"Dictionary find_window(int side, float spacing)", find_window},
    {"Array get_rivers(float x, float z, float size, float spacing)", get_rivers},
    {0}};
