#include "render/terrain.h"

#include "failure.h"
#include "scenery/chunk_maps.h"

#include <farfell/surface.h>
#include <stdlib.h>
#include <string.h>

/* As in shaders/terrain.glsl. */
typedef enum style { STYLE_LEVELS, STYLE_LAYER, STYLE_TEXTURE, STYLE_WIRE } style;

enum { CELLS = 32, GRASS_TILE_METRES = 8, BLADES_ON_NEAR_TILE = 24000 };

/* Grass thins out with the square of the distance beyond this; also in shaders/grass.glsl. */
static const double GRASS_FULL_METRES = 5;

/* With the frame that shows it, a slider is answered in a tenth of a second. */
#ifndef __wasm__
static const double DRAFT_SECONDS = 0.075;
#else /* whose workers would by then have only a blur to show */
static const double DRAFT_SECONDS = 0.8;
#endif
enum { MOST_HALVINGS = 10 };

/* A heightmap stands on a block this thick, as a share of its width. */
static const double BASE_SHARE = 0.015;

typedef struct gpu_chunk {
    chunk_maps maps;
    undergrowth undergrowth;
    GLuint vertex_array, vertices, shape, cover;
} gpu_chunk;

typedef struct sighting {
    double distance;
    const ffl_chunk *chunk;
} sighting;

/* The Palette block of shaders/ground.glsl. */
typedef struct palette {
    float colours[FFL_MATERIAL_COUNT][4];
    float strata_mean[3], strata_period;
    float strata_stain, strata_contrast, base_height, padding;
} palette;

static chunk_program make_program(shader_kit *kit, const char *name, const char *defines)
{
    GLuint p = gl_program(kit, name, defines);
    return (chunk_program){p,
                           glGetUniformLocation(p, "place"),
                           glGetUniformLocation(p, "walls"),
                           glGetUniformLocation(p, "corner_morph"),
                           glGetUniformLocation(p, "map_scales"),
                           glGetUniformLocation(p, "style"),
                           glGetUniformLocation(p, "tile"),
                           glGetUniformLocation(p, "bed"),
                           glGetUniformLocation(p, "drape_place"),
                           bore_uniforms_find(p)};
}

void terrain_create(terrain *t, shader_kit *kit, const quality *q, const clearances *clear,
                    GLuint user_texture)
{
    *t = (terrain){.quality = q,
                   .clear = clear,
                   .wish = {.kind = CARGO_GROUND, .detail = q->map_detail},
                   .ground = make_program(kit, "terrain", ""),
                   .plain = make_program(kit, "terrain", "#define PLAIN\n"),
                   .caster = make_program(kit, "terrain", "#define CASTER\n"),
                   .strata = gl_texture(UNIT_STRATA, GL_SRGB8_ALPHA8, 1, FFL_STRATA_ROWS, 0, GL_LINEAR),
                   .palette_buffer = gl_uniform_buffer(BLOCK_PALETTE),
                   .user_texture = user_texture};
    if (q->grass_metres > 0)
        t->grass = make_program(kit, "grass", "");
    gl_set_uniforms(t->palette_buffer, &(palette){0}, sizeof(palette));
    glGenBuffers(1, &t->indices);
    glGenVertexArrays(1, &t->no_attributes);
}

void terrain_destroy(terrain *t)
{
    ffl_stream_destroy(t->stream);
    const chunk_program *programs[] = {&t->ground, &t->plain, &t->caster, &t->grass};
    for (size_t i = 0; i < sizeof programs / sizeof(void *); i++)
        glDeleteProgram(programs[i]->program);
    glDeleteBuffers(2, (GLuint[]){t->indices, t->palette_buffer});
    glDeleteTextures(2, (GLuint[]){t->strata, t->drape});
    glDeleteVertexArrays(1, &t->no_attributes);
    free(t->sightings);
    *t = (terrain){0};
}

bool terrain_drape(terrain *t, const draping *picture, bool software, ffl_error *error)
{
    if (!picture->pixels)
        return true;
    GLint largest;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (picture->width > largest || picture->height > largest)
        return FAIL(error,
                    "the draped picture is %d x %d pixels; the graphics driver allows %d on a side",
                    (int)picture->width, (int)picture->height, (int)largest);
    t->drape_area = picture->area;
    t->drape = gl_texture(UNIT_DRAPE, GL_SRGB8_ALPHA8, picture->width, picture->height, 0, GL_LINEAR);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, picture->width, picture->height, GL_RGBA, GL_UNSIGNED_BYTE,
                    picture->pixels);
    gl_finish_tiling(GL_TEXTURE_2D, !software);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return true;
}

static ffl_status prepare(void *user, const ffl_world *world, ffl_chunk *chunk,
                          const ffl_monitor *monitor, ffl_error *error)
{
    wish *w = user;
    gpu_chunk *gpu = chunk->user = calloc(1, sizeof *gpu);
    const int layer = atomic_load(&w->layer);
    return gpu ? chunk_maps_make(&gpu->maps, world, chunk, chunk_maps_detail(world, chunk, w->detail),
                                 layer == NO_LAYER ? FFL_LAYER_COLOUR : layer, monitor, error)
               : out_of_memory(error);
}

static void release(void *user, ffl_chunk *chunk)
{
    (void)user;
    gpu_chunk *gpu = chunk->user;
    chunk_maps_free(&gpu->maps);
    free(gpu->undergrowth.sprigs);
    if (gpu->vertex_array) {
        glDeleteVertexArrays(1, &gpu->vertex_array);
        glDeleteBuffers(1, &gpu->vertices);
        glDeleteTextures(2, (GLuint[]){gpu->shape, gpu->cover});
    }
    free(gpu);
}

static void *carry(crate *c, void *made)
{
    gpu_chunk *gpu = crate_carry(c, made, sizeof *gpu);
    if (gpu)
        chunk_maps_move(&gpu->maps, crate_carry(c, gpu->maps.shape, gpu->maps.bytes));
    return gpu;
}

const cargo ground_cargo = {prepare, release, carry};

static void upload_indices(terrain *t)
{
    const uint16_t *list = ffl_stream_get_indices(t->stream, FFL_TOPOLOGY_LIST, &t->index_counts[0]);
    const uint16_t *strip = ffl_stream_get_indices(t->stream, FFL_TOPOLOGY_STRIP, &t->index_counts[1]);
    GLsizeiptr list_bytes = (GLsizeiptr)t->index_counts[0] * 2,
               strip_bytes = (GLsizeiptr)t->index_counts[1] * 2;
    glBindVertexArray(t->no_attributes);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, t->indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, list_bytes + strip_bytes, NULL, GL_STATIC_DRAW);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, list_bytes, list);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, list_bytes, strip_bytes, strip);
}

static bool same_extent(const ffl_window *a, const ffl_window *b)
{
    return a->column == b->column && a->row == b->row && a->width == b->width &&
           a->height == b->height && a->spacing_x == b->spacing_x && a->spacing_z == b->spacing_z;
}

static ffl_window finest_lattice(const ffl_world *world, double widest_cell)
{
    ffl_window w = ffl_world_get_info(world)->extent;
    for (int i = 0; i < MOST_HALVINGS && fmax(w.spacing_x, w.spacing_z) > widest_cell; i++)
        w = (ffl_window){2 * w.column,     2 * w.row,       2 * w.width - 1,
                         2 * w.height - 1, w.spacing_x / 2, w.spacing_z / 2};
    return w;
}

bool terrain_set_world(terrain *t, const ffl_world *world, double widest_cell, int layer,
                       ffl_error *error)
{
    const ffl_window lattice = finest_lattice(world, widest_cell), *extent = &lattice;
    bool is_same_layer = atomic_exchange(&t->wish.layer, layer) == layer;
    if (t->stream && same_extent(extent, &t->extent))
        return (is_same_layer ? ffl_stream_change_world(t->stream, world, error)
                              : ffl_stream_set_world(t->stream, world, NULL, error)) == FFL_OK;

    /* Another heightmap needs another spacing and number of levels. */
    ffl_stream *stream;
    ffl_stream_options options;
    ffl_stream_options_init(&options, sizeof options);
    options.cells = CELLS;
    options.colours = 0;
    options.spacing_x = extent->spacing_x;
    options.spacing_z = extent->spacing_z;
    options.budget_bytes = t->quality->triangles * 112 + (64 << 20);
    options.draft_seconds = DRAFT_SECONDS;
    if (!supply_open(&t->wish, world, &options, &stream, error))
        return false;
    ffl_stream_destroy(t->stream);
    t->stream = stream;
    t->frame = NULL;
    t->extent = *extent;
    upload_indices(t);
    return true;
}

static void upload(const terrain *t, const ffl_chunk *chunk)
{
    gpu_chunk *gpu = chunk->user;
    GLsizeiptr floats = chunk->vertex_count * (GLsizeiptr)sizeof(float);
    glGenVertexArrays(1, &gpu->vertex_array);
    glBindVertexArray(gpu->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, t->indices);
    glGenBuffers(1, &gpu->vertices);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->vertices);
    glBufferData(GL_ARRAY_BUFFER, 5 * floats, NULL, GL_STATIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 3 * floats, chunk->positions);
    glBufferSubData(GL_ARRAY_BUFFER, 3 * floats, floats, chunk->parent_heights);
    glBufferSubData(GL_ARRAY_BUFFER, 4 * floats, floats, gpu->maps.strata_shifts);
    gl_float_attribute(0, 3, 0, 0, false);
    gl_float_attribute(1, 1, 0, 3 * (size_t)floats, false);
    gl_float_attribute(2, 1, 0, 4 * (size_t)floats, false);

    int side = gpu->maps.side;
    gpu->shape = gl_texture(UNIT_SHAPE_MAP, GL_RGBA16F, side, side, 0, GL_LINEAR);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_FLOAT, gpu->maps.shape);
    gpu->cover = gl_texture(UNIT_COVER_MAP, GL_RGBA8, side, side, COVER_LAYERS, GL_LINEAR);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, side, side, COVER_LAYERS, GL_RGBA,
                    GL_UNSIGNED_BYTE, gpu->maps.cover);
    if (t->quality->tree_mesh_metres > 0)
        gpu->undergrowth = undergrowth_make(&gpu->maps, chunk);
    chunk_maps_free(&gpu->maps);
}

const undergrowth *terrain_undergrowth(const ffl_chunk *chunk)
{
    return &((const gpu_chunk *)chunk->user)->undergrowth;
}

static void upload_palette(const terrain *t)
{
    const ffl_surface_info *surface = ffl_world_get_surface(t->frame->world);
    palette p = {.strata_period = (float)surface->strata_period,
                 .strata_stain = (float)surface->strata_stain};
    for (int c = 0; c < 3; c++) {
        for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
            p.colours[m][c] = (float)surface->colours[m][c] / 255;
        for (int row = 0; row < FFL_STRATA_ROWS; row++)
            p.strata_mean[c] += (float)surface->strata[row][c] / (255 * FFL_STRATA_ROWS);
    }
    for (int row = 0; row < FFL_STRATA_ROWS; row++)
        p.strata_contrast +=
            fabsf((float)surface->strata[row][1] / 255 - p.strata_mean[1]) / FFL_STRATA_ROWS;
    p.base_height = (float)(ffl_world_get_info(t->frame->world)->low -
                            BASE_SHARE * t->extent.width * t->extent.spacing_x);
    gl_set_uniforms(t->palette_buffer, &p, sizeof p);
    gl_bind(UNIT_STRATA, GL_TEXTURE_2D, t->strata);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, FFL_STRATA_ROWS, GL_RGBA, GL_UNSIGNED_BYTE,
                    surface->strata);
    gl_finish_tiling(GL_TEXTURE_2D, false);
}

static bool has_sunken_edge(const terrain *t)
{
    enum { PROBES_ON_SIDE = 16 };
    const ffl_window *map = &t->extent;
    const double shallowest = ffl_world_get_info(t->frame->world)->sea_level - 1;
    bool is_sunken = map->width > 0;
    for (int i = 0; is_sunken && i < 4 * PROBES_ON_SIDE; i++) {
        const int side = i % 4, step = i / 4;
        const double along = (step + 0.5) / PROBES_ON_SIDE, edge = side % 2 ? 0.999 : 0.001;
        const double x = (double)map->column + (map->width - 1) * (side < 2 ? along : edge);
        const double z = (double)map->row + (map->height - 1) * (side < 2 ? edge : along);
        ffl_hit hit;
        is_sunken = ffl_stream_probe(t->stream, x * map->spacing_x, z * map->spacing_z, &hit) &&
                    hit.position[1] < shallowest;
    }
    return is_sunken;
}

bool terrain_update(terrain *t, const ffl_view *view, patience wait, ffl_error *error)
{
    ffl_status status;
    do {
        status = wait == WAIT_FOR_ALL ? ffl_stream_finish(t->stream, view, NULL, &t->frame, error)
                                      : ffl_stream_update(t->stream, view, &t->frame, error);
        for (size_t i = 0; i < t->frame->arrived_count; i++)
            upload(t, t->frame->arrived[i]);
    } while (wait == WAIT_FOR_ALL && status == FFL_OK && !t->frame->settled);
    uint64_t key = ffl_world_get_info(t->frame->world)->key;
    if (key != t->palette_key)
        upload_palette(t);
    t->palette_key = key;
    t->is_sea_girt = has_sunken_edge(t);
    return status == FFL_OK;
}

static int nearer_first(const void *a, const void *b)
{
    double first = ((const sighting *)a)->distance, second = ((const sighting *)b)->distance;
    return (first > second) - (first < second);
}

/* Nearest first, so that the costly shader runs on little that is then hidden. */
static size_t sight_chunks(terrain *t, const pass *p)
{
    size_t count = 0, drawn = t->frame->drawn_count;
    if (drawn > t->sighting_capacity) {
        free(t->sightings);
        t->sightings = malloc(2 * drawn * sizeof *t->sightings);
        t->sighting_capacity = t->sightings ? 2 * drawn : 0;
    }
    for (size_t i = 0; t->sightings && i < drawn; i++) {
        const ffl_chunk *c = t->frame->drawn[i];
        const double low[] = {c->x, c->low, c->z},
                     high[] = {c->x + c->size_x, c->high + 1, c->z + c->size_z};
        if (pass_sees(p, low, high))
            t->sightings[count++] = (sighting){pass_distance(p, low, high), c};
    }
    if (count > 1)
        qsort(t->sightings, count, sizeof *t->sightings, nearer_first);
    return count;
}

uint64_t terrain_count(terrain *t, const pass *p)
{
    return sight_chunks(t, p) * t->index_counts[0] / 3;
}

static void bind_chunk(const chunk_program *program, const ffl_chunk *chunk, const pass *p)
{
    const float place[2][4] = {{(float)(chunk->x - p->eye[0]), (float)(chunk->z - p->eye[2]),
                                (float)chunk->size_x, (float)chunk->size_z},
                               {(float)(chunk->window.column / CELLS & 1),
                                (float)(chunk->window.row / CELLS & 1), chunk->low,
                                (float)chunk->level}};
    glUniform4fv(program->place, 2, place[0]);
    glUniform4fv(program->morph, 1, chunk->morph);
    if (p->uniforms.casting != 0)
        return;
    const gpu_chunk *own = chunk->user, *parent = chunk->parent ? chunk->parent->user : own;
    glUniform2f(program->map_scales, 1 / (float)own->maps.side, 1 / (float)parent->maps.side);
    gl_bind(UNIT_SHAPE_MAP, GL_TEXTURE_2D, own->shape);
    gl_bind(UNIT_COVER_MAP, GL_TEXTURE_2D_ARRAY, own->cover);
    gl_bind(UNIT_PARENT_SHAPE_MAP, GL_TEXTURE_2D, parent->shape);
    gl_bind(UNIT_PARENT_COVER_MAP, GL_TEXTURE_2D_ARRAY, parent->cover);
}

/* Tells the shader which sides of the chunk are a heightmap's edge: west, north, east, south. */
static void mark_walls(const terrain *t, const chunk_program *program, const ffl_chunk *chunk)
{
    const ffl_window *map = &t->extent;
    int64_t scale = (int64_t)1 << chunk->level;
    int64_t west = chunk->window.column * scale - map->column,
            north = chunk->window.row * scale - map->row;
    if (map->width > 0 && !t->is_sea_girt)
        glUniform4i(program->walls, west <= 0, north <= 0, west + CELLS * scale >= map->width - 1,
                    north + CELLS * scale >= map->height - 1);
}

static void draw_chunks(const terrain *t, const chunk_program *program, size_t count, const pass *p,
                        bool strips)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes its offsets as pointers. */
    const void *first_index = (const void *)(strips ? t->index_counts[0] * sizeof(uint16_t) : 0);
    glUseProgram(program->program);
    glUniform4i(program->walls, 0, 0, 0, 0);
    const ffl_area *area = &t->drape_area;
    glUniform4f(program->drape_place, (float)(area->west - p->eye[0]), (float)(area->north - p->eye[2]),
                (float)(area->east - area->west), (float)(area->south - area->north));
    for (size_t i = 0; i < count; i++) {
        const ffl_chunk *chunk = t->sightings[i].chunk;
        bind_chunk(program, chunk, p);
        mark_walls(t, program, chunk);
        if (p->uniforms.casting == 0)
            clearances_set_bores(t->clear, &program->bores, chunk, p->eye);
        glBindVertexArray(((const gpu_chunk *)chunk->user)->vertex_array);
        glDrawElements(strips ? GL_TRIANGLE_STRIP : GL_TRIANGLES, (GLsizei)t->index_counts[strips],
                       GL_UNSIGNED_SHORT, first_index);
    }
}

static void draw_plain(const terrain *t, style kind, size_t count, const pass *p, const settings *shown)
{
    /* The user's texture has any period, so it needs an anchor of its own. */
    double metres = shown->texture_metres;
    glUseProgram(t->plain.program);
    glUniform1i(t->plain.style, kind);
    glUniform3f(t->plain.tile, (float)remainder(p->eye[0], metres), (float)remainder(p->eye[2], metres),
                (float)metres);
    draw_chunks(t, &t->plain, count, p, shown->show[SHOW_STRIPS]);
}

/* Blades have no buffer: the shader makes each from its number and its tile's place in the world. */
static void draw_grass(const terrain *t, const ffl_chunk *chunk, const pass *p)
{
    const double size = GRASS_TILE_METRES, range = t->quality->grass_metres;
    const int tiles = (int)ceil(2 * range / size) + 1;
    bind_chunk(&t->grass, chunk, p);
    for (int i = 0; i < tiles * tiles; i++) {
        double column = floor((p->eye[0] - range) / size) + i % tiles;
        double row = floor((p->eye[2] - range) / size) + (double)(int)(i / tiles);
        const double low[] = {fmax(column * size, chunk->x), chunk->low, fmax(row * size, chunk->z)};
        const double high[] = {fmin((column + 1) * size, chunk->x + chunk->size_x), chunk->high + 1,
                               fmin((row + 1) * size, chunk->z + chunk->size_z)};
        double distance = pass_distance(p, low, high);
        if (low[0] >= high[0] || low[2] >= high[2] || distance > range || !pass_sees(p, low, high))
            continue;
        double share = pow(GRASS_FULL_METRES / fmax(distance, GRASS_FULL_METRES), 2);
        glUniform4f(t->grass.tile, (float)(column * size - p->eye[0]), (float)(row * size - p->eye[2]),
                    (float)(((int64_t)column & 127) + 128 * ((int64_t)row & 127)), BLADES_ON_NEAR_TILE);
        clearances_set_bed(t->clear, t->grass.bed, (column + 0.5) * size, (row + 0.5) * size, p->eye);
        glDrawArrays(GL_TRIANGLES, 0, 3 * (GLsizei)(BLADES_ON_NEAR_TILE * share));
    }
}

static void draw_meadows(const terrain *t, size_t count, const pass *p)
{
    glDisable(GL_CULL_FACE);
    glUseProgram(t->grass.program);
    glBindVertexArray(t->no_attributes);
    for (size_t i = 0; i < count && t->sightings[i].distance < t->quality->grass_metres; i++) {
        const ffl_chunk *chunk = t->sightings[i].chunk;
        /* On coarser ground the maps and the mesh disagree by more than a blade's height. */
        if (((const gpu_chunk *)chunk->user)->maps.has_grass && chunk->window.spacing_x <= 4)
            draw_grass(t, chunk, p);
    }
}

void terrain_draw(terrain *t, const pass *p, const settings *shown)
{
    if (!t->frame)
        return;
    size_t count = sight_chunks(t, p);
    bool strips = shown->show[SHOW_STRIPS];
    glEnable(GL_CULL_FACE);
    if (p->uniforms.casting != 0) {
        /* Only slopes that face away from the sun cast, so lit ones never shadow themselves. */
        glCullFace(GL_FRONT);
        draw_chunks(t, &t->caster, count, p, strips);
        glCullFace(GL_BACK);
        return;
    }
    if (shown->show[SHOW_BACK_FACES])
        glDisable(GL_CULL_FACE);
    if (shown->show[SHOW_WIREFRAME]) {
        draw_plain(t, STYLE_WIRE, count, p, shown);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(1, 2);
    }
    if (shown->show[SHOW_LEVELS] || shown->layer != NO_LAYER || t->user_texture) {
        style kind = shown->layer != NO_LAYER ? STYLE_LAYER : STYLE_TEXTURE;
        draw_plain(t, shown->show[SHOW_LEVELS] ? STYLE_LEVELS : kind, count, p, shown);
    } else {
        draw_chunks(t, &t->ground, count, p, strips);
        if (t->grass.program && shows_props(shown))
            draw_meadows(t, count, p);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
}
