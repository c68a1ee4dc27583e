#include "render/groves.h"

#include "failure.h"

#include <farfell/features.h>
#include <stdlib.h>
#include <string.h>

enum { CELLS = 16, GROVE_METRES = 256 };
/* As in shaders/props.glsl. */
enum { IMPOSTOR_VIEWS = 4, IMPOSTOR_TEXELS = 128 };

/* A prop this tall is seen to the quality's full range, and a smaller one less far. */
static const float FULL_RANGE_SIZE = 10;
/* Shadow maps coarser than these get pictures in place of meshes, and then nothing. */
static const float MESH_SHADOW_TEXEL = 0.1f, LAST_SHADOW_TEXEL = 8;
/* Undergrowth this large is seen as far as meshes are. It sinks away over the last part of its range.
 */
static const float FULL_RANGE_SPRIG = 2.6f, LEAST_SPRIG_RANGE = 0.18f, SPRIG_FADE = 0.25f;

typedef struct grove {
    instance *items; /* relative to the chunk, the largest first */
    size_t count;
    float low, high;
    GLuint vertex_array, buffer;
} grove;

static void point_at_instances(void)
{
    gl_float_attribute(3, 4, sizeof(instance), offsetof(instance, position), true);
    gl_float_attribute(4, 4, sizeof(instance), offsetof(instance, model), true);
}

static void upload_models(groves *g)
{
    static prop_vertex vertices[MODELS_WITH_UNDERGROWTH * MAX_MODEL_VERTICES];
    for (int m = 0; m < MODELS_WITH_UNDERGROWTH; m++)
        g->first_vertex[m + 1] =
            g->first_vertex[m] + prop_model_build(m, vertices + g->first_vertex[m]);
    glGenVertexArrays(1, &g->near_array);
    glBindVertexArray(g->near_array);
    glGenBuffers(1, &g->models);
    glBindBuffer(GL_ARRAY_BUFFER, g->models);
    glBufferData(GL_ARRAY_BUFFER,
                 g->first_vertex[MODELS_WITH_UNDERGROWTH] * (GLsizeiptr)sizeof *vertices, vertices,
                 GL_STATIC_DRAW);
    gl_float_attribute(0, 3, sizeof *vertices, offsetof(prop_vertex, position), false);
    gl_float_attribute(1, 3, sizeof *vertices, offsetof(prop_vertex, normal), false);
    gl_float_attribute(2, 4, sizeof *vertices, offsetof(prop_vertex, uv), false);
}

static void draw_model(const groves *g, int model, size_t copies)
{
    glDrawArraysInstanced(GL_TRIANGLES, g->first_vertex[model],
                          g->first_vertex[model + 1] - g->first_vertex[model], (GLsizei)copies);
}

/* Each view of each model takes two layers: its shading, and its normals. */
static void bake_impostors(groves *g, shader_kit *kit)
{
    const int side = IMPOSTOR_TEXELS, views = MODEL_COUNT * IMPOSTOR_VIEWS;
    GLuint program = gl_program(kit, "prop_mesh", "#define BAKE\n");
    GLuint depth = gl_texture(UNIT_PICTURE, GL_DEPTH_COMPONENT24, side, side, 0, GL_NEAREST),
           framebuffer;
    g->impostors = gl_texture(UNIT_IMPOSTORS, GL_RGBA8, side, side, 2 * views, GL_LINEAR);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl_attach(GL_DEPTH_ATTACHMENT, depth);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glViewport(0, 0, side, side);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    for (int view = 0; view < views && program; view++) {
        for (int i = 0; i < 2; i++)
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + i, g->impostors, 0,
                                      2 * view + i);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUniform1i(glGetUniformLocation(program, "baked_view"), view);
        draw_model(g, view / IMPOSTOR_VIEWS, 1);
    }
    glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 4);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(1, &depth);
    glDeleteProgram(program);
}

void groves_create(groves *g, shader_kit *kit, const quality *q)
{
    *g = (groves){.quality = q,
                  .wish.kind = CARGO_GROVE,
                  .mesh = gl_program(kit, "prop_mesh", ""),
                  .mesh_caster = gl_program(kit, "prop_mesh", "#define CASTER\n"),
                  .picture = gl_program(kit, "prop_picture", ""),
                  .picture_caster = gl_program(kit, "prop_picture", "#define CASTER\n")};
    upload_models(g);
    bake_impostors(g, kit);
    glGenBuffers(1, &g->near_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, g->near_buffer);
    point_at_instances();
}

void groves_destroy(groves *g)
{
    ffl_stream_destroy(g->stream);
    const GLuint programs[] = {g->mesh, g->mesh_caster, g->picture, g->picture_caster};
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        glDeleteProgram(programs[i]);
    glDeleteTextures(1, &g->impostors);
    glDeleteBuffers(2, (GLuint[]){g->models, g->near_buffer});
    glDeleteVertexArrays(1, &g->near_array);
    for (int m = 0; m < MODELS_WITH_UNDERGROWTH; m++)
        free(g->near[m].items);
    *g = (groves){0};
}

static int larger_first(const void *a, const void *b)
{
    float first = ((const instance *)a)->size, second = ((const instance *)b)->size;
    return (first < second) - (first > second);
}

static void fill_grove(grove *out, const ffl_chunk *chunk, const ffl_prop *props, size_t count)
{
    for (const ffl_prop *prop = props; prop < props + count; prop++) {
        if (prop->kind >= PROP_KINDS)
            continue;
        out->items[out->count++] =
            (instance){{(float)(prop->x - chunk->x), prop->y, (float)(prop->z - chunk->z)},
                       prop->size,
                       (float)(prop->kind * MODELS_PER_KIND + (int)(prop->dice % MODELS_PER_KIND)),
                       prop->turn,
                       (float)(prop->dice >> 16) / 65536,
                       {prop->rank}};
        out->low = fminf(out->low, prop->y);
        out->high = fmaxf(out->high, prop->y + prop->size);
    }
    qsort(out->items, out->count, sizeof *out->items, larger_first);
}

static ffl_status prepare(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *error)
{
    (void)user;
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    /* The last vertex marks where a heightmap ends within the chunk. */
    const float *last = &chunk->positions[3 * (chunk->vertex_count - 1)];
    area.west = chunk->x + chunk->positions[0], area.east = chunk->x + last[0];
    area.north = chunk->z + chunk->positions[2], area.south = chunk->z + last[2];

    ffl_prop *props = NULL;
    ffl_status status = FFL_OK;
    size_t count = GROVE_METRES * GROVE_METRES / 16;
    for (size_t capacity = 0; status == FFL_OK && count > capacity;) {
        free(props);
        props = malloc((capacity = count) * sizeof *props);
        status = props ? ffl_world_scatter(world, &area, props, capacity, &count, monitor, error)
                       : out_of_memory(error);
    }
    if (status == FFL_OK && count > 0) {
        grove *made = chunk->user = malloc(sizeof *made + count * sizeof(instance));
        if (made) {
            *made = (grove){.items = (instance *)(made + 1), .low = INFINITY, .high = -INFINITY};
            fill_grove(made, chunk, props, count);
        } else {
            status = out_of_memory(error);
        }
    }
    free(props);
    return status;
}

static void release(void *user, ffl_chunk *chunk)
{
    (void)user;
    grove *old = chunk->user;
    if (old->vertex_array) {
        glDeleteVertexArrays(1, &old->vertex_array);
        glDeleteBuffers(1, &old->buffer);
    }
    free(old);
}

static void *carry(crate *c, void *made)
{
    size_t count = made ? ((const grove *)made)->count : 0;
    if (c->is_unpacking)
        memcpy(&count, c->bytes + c->used + offsetof(grove, count), sizeof count);
    grove *own = crate_carry(c, made, sizeof *own + count * sizeof(instance));
    if (own)
        own->items = (instance *)(own + 1);
    return own;
}

const cargo grove_cargo = {prepare, release, carry};

void groves_clear(groves *g)
{
    ffl_stream_destroy(g->stream);
    g->stream = NULL;
    g->frame = NULL;
}

bool groves_set_world(groves *g, const ffl_world *world, ffl_error *error)
{
    const double end = FFL_MAX_POSITION;
    const uint64_t land_key = ffl_world_area_key(world, &(ffl_area){end, end, end, end}, 1);
    const bool is_same_land = g->stream && land_key == g->land_key;
    g->world = world;
    g->land_key = land_key;
    if (is_same_land)
        return ffl_stream_change_world(g->stream, world, error) == FFL_OK;

    /* Old props cannot stand on new land, so there is nothing to keep; and a new stream fills in
     * from the camera outwards, where a changed one would wait for its last grove. */
    ffl_stream_options options;
    ffl_stream_options_init(&options, sizeof options);
    options.cells = CELLS;
    options.levels = 1;
    options.colours = 0;
    options.spacing_x = (double)GROVE_METRES / CELLS;
    options.budget_bytes = 112 << 20;
    groves_clear(g);
    return supply_open(&g->wish, world, &options, &g->stream, error);
}

static void upload(grove *new_grove)
{
    glGenVertexArrays(1, &new_grove->vertex_array);
    glBindVertexArray(new_grove->vertex_array);
    glGenBuffers(1, &new_grove->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, new_grove->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(new_grove->count * sizeof(instance)), new_grove->items,
                 GL_STATIC_DRAW);
    point_at_instances();
}

bool groves_update(groves *g, const ffl_view *view, patience wait, ffl_error *error)
{
    ffl_status status;
    do {
        status = wait == WAIT_FOR_ALL ? ffl_stream_finish(g->stream, view, NULL, &g->frame, error)
                                      : ffl_stream_update(g->stream, view, &g->frame, error);
        for (size_t i = 0; i < g->frame->arrived_count; i++)
            if (g->frame->arrived[i]->user)
                upload(g->frame->arrived[i]->user);
    } while (wait == WAIT_FOR_ALL && status == FFL_OK && !g->frame->settled);
    return status == FFL_OK;
}

double groves_top(const groves *g, double x, double z, double radius)
{
    double top = -INFINITY;
    for (size_t i = 0; g->frame && i < g->frame->drawn_count; i++) {
        const ffl_chunk *chunk = g->frame->drawn[i];
        const grove *own = chunk->user;
        double east = x - chunk->x, south = z - chunk->z;
        if (!own || fmin(east, south) < -radius || fmax(east, south) > GROVE_METRES + radius)
            continue;
        for (const instance *prop = own->items; prop < own->items + own->count; prop++)
            if (fabs(prop->position[0] - east) < radius && fabs(prop->position[2] - south) < radius)
                top = fmax(top, prop->position[1] + prop->size);
    }
    return top;
}

static void append(instance_list *list, instance item)
{
    if (list->count == list->capacity) {
        instance *grown = realloc(list->items, (2 * list->capacity + 64) * sizeof *grown);
        if (!grown)
            return;
        list->items = grown;
        list->capacity = 2 * list->capacity + 64;
    }
    list->items[list->count++] = item;
}

/* Small props turn into pictures sooner. The shader makes the same choice, with a little overlap. */
static float mesh_range(const groves *g, const instance *item)
{
    return g->quality->tree_mesh_metres * fminf(1, 0.3f + item->size / FULL_RANGE_SIZE) *
           (1 - 0.3f * item->tint);
}

static void gather(groves *g, instance item, const double foot[3], const pass *p)
{
    const double low[] = {foot[0] - item.size, foot[1] - item.size, foot[2] - item.size};
    const double high[] = {foot[0] + item.size, foot[1] + item.size, foot[2] + item.size};
    item.position[0] = (float)(foot[0] - p->eye[0]);
    item.position[2] = (float)(foot[2] - p->eye[2]);
    if (pass_sees(p, low, high))
        append(&g->near[(int)item.model], item);
}

static void gather_near(groves *g, const ffl_chunk *chunk, const pass *p)
{
    const grove *own = chunk->user;
    for (size_t i = 0; i < own->count; i++) {
        instance item = own->items[i];
        const double foot[] = {chunk->x + item.position[0], item.position[1],
                               chunk->z + item.position[2]};
        item.water = 0;
        if (pass_distance(p, foot, foot) <= mesh_range(g, &item) + 0.05)
            gather(g, item, foot, p);
    }
}

static void gather_undergrowth(groves *g, const ffl_chunk *chunk, const pass *p)
{
    const undergrowth *own = terrain_undergrowth(chunk);
    const float full_range = g->quality->tree_mesh_metres;
    const double low[] = {chunk->x - FULL_RANGE_SPRIG, chunk->low, chunk->z - FULL_RANGE_SPRIG};
    const double high[] = {chunk->x + chunk->size_x + FULL_RANGE_SPRIG, chunk->high + FULL_RANGE_SPRIG,
                           chunk->z + chunk->size_z + FULL_RANGE_SPRIG};
    if (own->count == 0 || pass_distance(p, low, high) > full_range || !pass_sees(p, low, high))
        return;
    for (const sprig *s = own->sprigs; s < own->sprigs + own->count; s++) {
        const double foot[] = {chunk->x + s->position[0], s->position[1], chunk->z + s->position[2]};
        const float range = full_range * glm_clamp(s->size / FULL_RANGE_SPRIG, LEAST_SPRIG_RANGE, 1);
        const float span = (float)pass_distance(p, foot, foot);
        if (span >= range)
            continue;
        /* A shrub also gives way to the eye, which is thus never inside one. */
        const float most = s->model < MODEL_COUNT ? span / 2.5f : INFINITY;
        const instance item = {{0, s->position[1], 0},
                               fminf(s->size, most) * fminf((1 - span / range) / SPRIG_FADE, 1),
                               s->model,
                               (float)s->turn * GLM_PIf / 128,
                               (float)(s->tint * 256 + s->turn) / 65536,
                               {.water = (float)s->water_cm / 100}};
        gather(g, item, foot, p);
    }
}

static size_t count_at_least(const grove *own, float size)
{
    size_t low = 0, high = own->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (own->items[middle].size >= size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void draw_pictures(groves *g, const pass *p, bool with_meshes)
{
    GLuint program = p->uniforms.casting != 0 ? g->picture_caster : g->picture;
    GLint corner = glGetUniformLocation(program, "grove_corner");
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "with_meshes"), with_meshes);
    for (size_t i = 0; i < g->frame->drawn_count; i++) {
        const ffl_chunk *chunk = g->frame->drawn[i];
        const grove *own = chunk->user;
        if (!own || own->count == 0)
            continue;
        double margin = own->items[0].size;
        const double low[] = {chunk->x - margin, own->low - margin, chunk->z - margin};
        const double high[] = {chunk->x + chunk->size_x + margin, own->high,
                               chunk->z + chunk->size_z + margin};
        float share = (float)pass_distance(p, low, high) / g->quality->tree_metres;
        if (share > 1 || !pass_sees(p, low, high))
            continue;
        if (with_meshes && share * g->quality->tree_metres < g->quality->tree_mesh_metres)
            gather_near(g, chunk, p);
        glUniform2f(corner, (float)(chunk->x - p->eye[0]), (float)(chunk->z - p->eye[2]));
        glBindVertexArray(own->vertex_array);
        glDrawArraysInstanced(
            GL_TRIANGLE_STRIP, 0, 4,
            (GLsizei)count_at_least(own, fmaxf(share * FULL_RANGE_SIZE, p->texel_metres)));
    }
}

void groves_draw(groves *g, const ffl_frame *ground, const pass *p)
{
    if (!g->frame || p->texel_metres > LAST_SHADOW_TEXEL)
        return;
    glDisable(GL_CULL_FACE);
    const bool with_meshes = p->texel_metres < MESH_SHADOW_TEXEL;
    draw_pictures(g, p, with_meshes);
    for (size_t i = 0; with_meshes && i < ground->drawn_count; i++)
        gather_undergrowth(g, ground->drawn[i], p);
    glUseProgram(p->uniforms.casting != 0 ? g->mesh_caster : g->mesh);
    glBindVertexArray(g->near_array);
    glBindBuffer(GL_ARRAY_BUFFER, g->near_buffer);
    for (int m = 0; m < MODELS_WITH_UNDERGROWTH; m++) {
        instance_list *list = &g->near[m];
        if (list->count == 0)
            continue;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(list->count * sizeof(instance)), list->items,
                     GL_STREAM_DRAW);
        draw_model(g, m, list->count);
        list->count = 0;
    }
}
