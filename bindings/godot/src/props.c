/* A FarfellWorld's trees and rocks as the buffers of MultiMeshes, and the built-in models of them. */
#include "scenery/prop_models.h"
#include "world.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A transform of three rows, then the model, a tint, the rank, and which near tile it stands in. */
enum { INSTANCE_FLOATS = 16 };
/* As in props.gd, scenery.gd and impostor.gdshader. */
enum { NEAR_TILE_METRES = 64, NEAR_TILES = 16, MOST_MODELS = 16 };
static const double LARGEST_SQUARE = 4096;

typedef struct planting {
    double x, z, smallest;
    int first[PROP_KINDS + 1]; /* of each kind's models */
    bool is_merged;
} planting;

static int model_of(const planting *p, const ffl_prop *prop)
{
    int count = prop->kind < PROP_KINDS ? p->first[prop->kind + 1] - p->first[prop->kind] : 0;
    return count > 0 && prop->size >= p->smallest
               ? p->first[prop->kind] + (int)(prop->dice % (uint32_t)count)
               : -1;
}

static int near_tile(double metres)
{
    return (int)((int64_t)floor(metres / NEAR_TILE_METRES) & (NEAR_TILES - 1));
}

/* The props of one model, or all of them for -1. */
static variant pack(const planting *p, const ffl_prop *props, size_t count, int only)
{
    size_t chosen = 0;
    for (const ffl_prop *prop = props; prop < props + count; prop++)
        chosen += only < 0 ? model_of(p, prop) >= 0 : model_of(p, prop) == only;
    float *out;
    variant buffer = of_packed(TYPE(PACKED_FLOAT32_ARRAY), chosen * INSTANCE_FLOATS, &out);
    for (const ffl_prop *prop = props; out && prop < props + count; prop++) {
        int model = model_of(p, prop);
        if (only < 0 ? model < 0 : model != only)
            continue;
        float c = cosf(prop->turn) * prop->size, s = sinf(prop->turn) * prop->size;
        const float rows[4][4] = {{c, 0, s, (float)(prop->x - p->x)},
                                  {0, prop->size, 0, prop->y},
                                  {-s, 0, c, (float)(prop->z - p->z)},
                                  {(float)model, (float)(prop->dice >> 22) / 1024, prop->rank,
                                   (float)(near_tile(prop->x) + NEAR_TILES * near_tile(prop->z))}};
        memcpy(out, rows, sizeof rows);
        out += INSTANCE_FLOATS;
    }
    return buffer;
}

static ffl_status find_props(world_handle *handle, const ffl_scatter *area, ffl_prop **props,
                             size_t *count, ffl_error *error)
{
    double square_metres = (area->east - area->west) * (area->south - area->north);
    if (!(square_metres <= LARGEST_SQUARE * LARGEST_SQUARE))
        return refuse(error, "one call scatters at most 4,096 x 4,096 m");
    const ffl_monitor monitor = world_monitor(handle);
    ffl_status status = FFL_OK;
    *count = (size_t)fabs(square_metres / 16) + 1;
    for (size_t capacity = 0; status == FFL_OK && *count > capacity;) {
        free(*props);
        *props = malloc((capacity = *count) * sizeof **props);
        status = *props
                     ? ffl_world_scatter(handle->world, area, *props, capacity, count, &monitor, error)
                     : refuse(error, "out of memory");
    }
    return status;
}

static variant scatter(void *self, const variant *arguments)
{
    world_handle *handle = self;
    const variant *options = &arguments[4];
    planting p = {.x = to_float(&arguments[0]),
                  .z = to_float(&arguments[1]),
                  .smallest = get_float(options, "smallest", 0),
                  .is_merged = get_float(options, "merged", 0) != 0};
    variant models = get(options, "models");
    for (int kind = 0; kind < PROP_KINDS; kind++) {
        variant given = size_of(&models) == PROP_KINDS ? item_at(&models, (size_t)kind) : of_int(1);
        p.first[kind + 1] = p.first[kind] + (int)fmin(fmax(to_float(&given), 0), MOST_MODELS);
        drop(given);
    }
    drop(models);

    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.west = p.x, area.east = p.x + to_float(&arguments[2]);
    area.north = p.z, area.south = p.z + to_float(&arguments[3]);
    ffl_prop *props = NULL;
    size_t count = 0;
    ffl_error error;
    variant buffers = of_empty(TYPE(ARRAY));
    if (world_accepts(handle, find_props(handle, &area, &props, &count, &error), &error))
        for (int model = p.is_merged ? -1 : 0; model < (p.is_merged ? 0 : p.first[PROP_KINDS]); model++)
            push(&buffers, pack(&p, props, count, model));
    free(props);
    return buffers;
}

/* The paint of a vertex is its u and v, its pattern and its openness. */
static variant describe_model(const prop_vertex *vertices, size_t count)
{
    float *positions, *normals, *paint;
    variant arrays[] = {of_packed(TYPE(PACKED_VECTOR3_ARRAY), count, &positions),
                        of_packed(TYPE(PACKED_VECTOR3_ARRAY), count, &normals),
                        of_packed(TYPE(PACKED_FLOAT32_ARRAY), 4 * count, &paint)};
    for (size_t i = 0; positions && normals && paint && i < count; i++) {
        const prop_vertex *v = &vertices[i];
        memcpy(positions + 3 * i, v->position, sizeof v->position);
        memcpy(normals + 3 * i, v->normal, sizeof v->normal);
        memcpy(paint + 4 * i, (float[]){v->uv[0], v->uv[1], v->pattern, v->openness},
               4 * sizeof(float));
    }
    variant model = of_empty(TYPE(DICTIONARY));
    put(&model, "positions", arrays[0]);
    put(&model, "normals", arrays[1]);
    put(&model, "paint", arrays[2]);
    return model;
}

static variant get_models(void *self, const variant *arguments)
{
    (void)self;
    int64_t kind = to_int(&arguments[0]);
    variant models = of_empty(TYPE(ARRAY));
    prop_vertex *vertices = engine.mem_alloc(MAX_MODEL_VERTICES * sizeof *vertices);
    for (int i = 0; kind >= 0 && kind < PROP_KINDS && i < MODELS_PER_KIND; i++) {
        int count = prop_model_build((int)kind * MODELS_PER_KIND + i, vertices);
        push(&models, describe_model(vertices, (size_t)count));
    }
    engine.mem_free(vertices);
    return models;
}

const method prop_methods[] = {
    {"Array scatter(float x, float z, float size_x, float size_z, Dictionary options)", scatter},
    {"static Array get_models(int kind)", get_models},
    {0}};
