/* Binary glTF 2.0. Each attribute has its own run of the buffer, filled piece by piece. The JSON needs
 * the bounds of the positions, so it is written last, into room kept for it. */
#include "io/write/drape.h"
#include "io/write/gltf.h"
#include "io/write/layer_image.h"
#include "io/write/mesh_source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_ROOM = 2560, PLACE_ROOM = 256 };
enum { GL_TRIANGLES = 4, GL_TRIANGLE_STRIP = 5 };

typedef enum view {
    POSITIONS,
    NORMALS,
    TANGENTS,
    UVS,
    COLOURS,
    INDICES,
    COLOUR_MAP,
    NORMAL_MAP,
    VIEWS
} view;

static const struct {
    const char *name, *type;
    int32_t wanted_by; /* an FFL_WITH_ bit, or 0 for always */
    size_t bytes;
} ATTRIBUTES[INDICES] = {
    {"POSITION", "VEC3", 0, 12},
    {"NORMAL", "VEC3", FFL_WITH_NORMALS, 12},
    {"TANGENT", "VEC4", FFL_WITH_TANGENTS, 16},
    {"TEXCOORD_0", "VEC2", FFL_WITH_UVS, 8},
    {"COLOR_0", "VEC4", FFL_WITH_COLOURS, 8}, /* linear, for which 8 bits are too few */
};

typedef struct glb_writer {
    io_mesh *mesh;
    io_output *output;
    uint64_t offsets[VIEWS], lengths[VIEWS]; /* within the buffer; length 0 if absent */
    uint64_t buffer_start, buffer_bytes;
    size_t json_room;
    const ffl_place_info *place; /* NULL if it is not on the globe */
    size_t index_bytes;
    float low[3], high[3];
    uint16_t linear[256], *colours;
} glb_writer;

static ffl_status add_view(glb_writer *glb, view which, uint64_t bytes)
{
    glb->offsets[which] = glb->buffer_bytes;
    glb->lengths[which] = bytes;
    glb->buffer_bytes += (bytes + 3) / 4 * 4;
    if (glb->buffer_start + glb->buffer_bytes <= UINT32_MAX)
        return FFL_OK;
    return IO_FAIL(glb->mesh->error, FFL_ERROR_LIMIT,
                   "a mesh of %llu vertices is over the 4 GB limit of a GLB; give `max_error`, a "
                   "smaller `size` or fewer `attributes`",
                   (unsigned long long)glb->mesh->vertex_count);
}

static ffl_status plan_buffer(glb_writer *glb)
{
    const io_mesh *mesh = glb->mesh;
    const ffl_place_info *place = mesh->options.place ? ffl_place_get_info(mesh->options.place) : NULL;
    glb->place = place && *place->crs ? place : NULL;
    /* Escapes may double the length of a text. */
    glb->json_room = JSON_ROOM + (glb->place ? PLACE_ROOM + strlen(place->crs) / 2 * 4 : 0);
    glb->buffer_start = GLB_HEADER_BYTES + glb->json_room;
    for (view which = POSITIONS; which < INDICES; which++)
        if (which == POSITIONS || mesh->options.attributes & ATTRIBUTES[which].wanted_by)
            IO_TRY(add_view(glb, which, mesh->vertex_count * ATTRIBUTES[which].bytes));
    glb->index_bytes = mesh->vertex_count <= UINT16_MAX ? 2 : 4; /* index 65535 itself is forbidden */
    IO_TRY(add_view(glb, INDICES, mesh->index_count * glb->index_bytes));
    return ffl_io_output_expect(glb->output, glb->buffer_start + glb->buffer_bytes);
}

/* ---- The buffer */

/* Level normals make tangent space the world's own, so the normal map is exact however few the
 * triangles. */
static void level_normals(io_vertices *vertices)
{
    static const float up[3] = {0, 1, 0}, east[4] = {1, 0, 0, 1};
    for (size_t i = 0; i < vertices->count; i++) {
        memcpy(vertices->normals + 3 * i, up, sizeof up);
        memcpy(vertices->tangents + 4 * i, east, sizeof east);
    }
}

/* Textures reach half a cell past the outer samples. */
static void fit_to_textures(const ffl_window *window, io_vertices *vertices)
{
    for (float *uv = vertices->uvs; uv < vertices->uvs + 2 * vertices->count; uv += 2) {
        uv[0] = (float)((uv[0] * (window->width - 1.0) + 0.5) / window->width);
        uv[1] = (float)((uv[1] * (window->height - 1.0) + 0.5) / window->height);
    }
}

static void prepare_piece(glb_writer *glb, io_vertices *vertices)
{
    for (size_t i = 0; i < vertices->count; i++)
        for (size_t k = 0; k < 3; k++) {
            float value = vertices->positions[3 * i + k];
            glb->low[k] = value < glb->low[k] ? value : glb->low[k];
            glb->high[k] = value > glb->high[k] ? value : glb->high[k];
        }
    for (size_t i = 0; vertices->colours && i < 4 * vertices->count; i++)
        glb->colours[i] = glb->linear[vertices->colours[i]];
    if (glb->mesh->options.bake)
        level_normals(vertices);
    if (glb->mesh->options.bake || glb->mesh->options.drape)
        fit_to_textures(&glb->mesh->window, vertices);
}

static ffl_status write_vertices(glb_writer *glb)
{
    io_vertices piece;
    for (uint64_t done = 0; done < glb->mesh->vertex_count; done += piece.count) {
        IO_TRY(ffl_io_next_vertices(glb->mesh, &piece));
        prepare_piece(glb, &piece);
        const void *data[INDICES] = {piece.positions, piece.normals, piece.tangents, piece.uvs,
                                     glb->colours};
        for (view which = POSITIONS; which < INDICES; which++) {
            size_t bytes = ATTRIBUTES[which].bytes;
            if (glb->lengths[which])
                IO_TRY(ffl_io_output_write_at(glb->output,
                                              glb->buffer_start + glb->offsets[which] + done * bytes,
                                              data[which], piece.count * bytes));
        }
    }
    return FFL_OK;
}

static ffl_status pad(io_output *output)
{
    return ffl_io_output_write(output, "\0\0\0", (size_t)(-output->position % 4));
}

static ffl_status write_indices(glb_writer *glb)
{
    glb->output->position = glb->buffer_start + glb->offsets[INDICES];
    size_t count;
    for (uint64_t done = 0; done < glb->mesh->index_count; done += count) {
        uint32_t *indices;
        IO_TRY(ffl_io_next_indices(glb->mesh, &indices, &count));
        for (size_t i = 0; glb->index_bytes == 2 && i < count; i++)
            memmove((char *)indices + 2 * i, &indices[i], 2);
        IO_TRY(ffl_io_output_write(glb->output, indices, count * glb->index_bytes));
    }
    return pad(glb->output);
}

static ffl_status write_texture(glb_writer *glb, view which)
{
    const io_mesh *mesh = glb->mesh;
    io_step step;
    double share = (1 - mesh->progress_to) / (mesh->options.bake ? 2 : 1),
           from = mesh->progress_to + (which == NORMAL_MAP ? share : 0);
    io_layer_image texture = {.image = {.context = mesh->context, .channels = 3, .sample = IO_U8},
                              .world = mesh->world,
                              .window = mesh->window,
                              .layer = which == NORMAL_MAP ? FFL_LAYER_NORMAL : FFL_LAYER_COLOUR,
                              .low = -1,
                              .high = 1,
                              .exaggerate = mesh->options.exaggerate,
                              .monitor = ffl_io_step(&step, mesh->monitor, from, from + share),
                              .error = mesh->error};
    uint64_t start = glb->output->position;
    IO_TRY(which == COLOUR_MAP && mesh->options.drape
               ? ffl_io_write_drape(mesh->options.drape, mesh->world, &mesh->window, texture.monitor,
                                    glb->output)
               : ffl_io_write_layer(&texture, ffl_io_write_png, glb->output));
    IO_TRY(add_view(glb, which, glb->output->position - start));
    return pad(glb->output);
}

/* ---- The JSON. Each part is NULL if there was no memory for it. */

/* Views and accessors are numbered alike, in the order of `view`, leaving out those that are absent. */
static int number_of(const glb_writer *glb, view which)
{
    int number = 0;
    for (view earlier = POSITIONS; earlier < which; earlier++)
        number += glb->lengths[earlier] != 0;
    return number;
}

static json_t *pack_corner(const float *at)
{
    return json_pack("[fff]", (double)at[0], (double)at[1], (double)at[2]);
}

static json_t *pack_accessor(const glb_writer *glb, view which)
{
    int number = number_of(glb, which);
    json_int_t count =
        (json_int_t)(which == INDICES ? glb->mesh->index_count : glb->mesh->vertex_count);
    if (which == POSITIONS)
        return json_pack("{si si sI ss so so}", "bufferView", number, "componentType", GL_FLOAT,
                         "count", count, "type", ATTRIBUTES[which].type, "min", pack_corner(glb->low),
                         "max", pack_corner(glb->high));
    int component = which == COLOURS        ? GL_UNSIGNED_SHORT
                    : which != INDICES      ? GL_FLOAT
                    : glb->index_bytes == 2 ? GL_UNSIGNED_SHORT
                                            : GL_UNSIGNED_INT;
    return json_pack("{si si sI ss so*}", "bufferView", number, "componentType", component, "count",
                     count, "type", which == INDICES ? "SCALAR" : ATTRIBUTES[which].type, "normalized",
                     which == COLOURS ? json_true() : NULL);
}

static json_t *pack_view(const glb_writer *glb, view which)
{
    return json_pack(which > INDICES ? "{si sI sI}" : "{si sI sI si}", "buffer", 0, "byteOffset",
                     (json_int_t)glb->offsets[which], "byteLength", (json_int_t)glb->lengths[which],
                     "target", which == INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER);
}

static json_t *pack_image(const glb_writer *glb, view which)
{
    return json_pack("{ss si ss}", "name", which == COLOUR_MAP ? "colour" : "normal", "bufferView",
                     number_of(glb, which), "mimeType",
                     which == COLOUR_MAP && glb->mesh->options.drape ? "image/jpeg" : "image/png");
}

static json_t *pack_textures(const glb_writer *glb)
{
    enum { GL_LINEAR = 9729, GL_LINEAR_MIPMAP_LINEAR = 9987, GL_CLAMP_TO_EDGE = 33071 };
    bool has_normals = glb->lengths[NORMAL_MAP];
    json_t *material = json_pack(has_normals ? "{ss s{si s{si}} s{si}}" : "{ss s{si s{si}}}", "name",
                                 "ground", "pbrMetallicRoughness", "metallicFactor", 0,
                                 "baseColorTexture", "index", 0, "normalTexture", "index", 1);
    json_t *textures = json_pack(has_normals ? "[{si si}{si si}]" : "[{si si}]", "sampler", 0, "source",
                                 0, "sampler", 0, "source", 1);
    json_t *images = json_pack(has_normals ? "[oo]" : "[o]", pack_image(glb, COLOUR_MAP),
                               has_normals ? pack_image(glb, NORMAL_MAP) : NULL);
    return json_pack("{s[o] so s[{si si si si}] so}", "materials", material, "textures", textures,
                     "samplers", "magFilter", GL_LINEAR, "minFilter", GL_LINEAR_MIPMAP_LINEAR, "wrapS",
                     GL_CLAMP_TO_EDGE, "wrapT", GL_CLAMP_TO_EDGE, "images", images);
}

/* glTF's default material is metal, which ground is not. */
static json_t *pack_document(const glb_writer *glb)
{
    const ffl_window *window = &glb->mesh->window;
    json_t *attributes = json_object(), *accessors = json_array(), *views = json_array();
    int failed = 0;
    for (view which = POSITIONS; which < VIEWS; which++) {
        if (glb->lengths[which] && which < INDICES)
            failed |= json_object_set_new(attributes, ATTRIBUTES[which].name,
                                          json_integer(number_of(glb, which)));
        if (glb->lengths[which] && which <= INDICES)
            failed |= json_array_append_new(accessors, pack_accessor(glb, which));
        if (glb->lengths[which])
            failed |= json_array_append_new(views, pack_view(glb, which));
    }
    json_t *node =
        json_pack("{ss si s{s[ff]}}", "name", "terrain", "mesh", 0, "extras", "origin",
                  (double)window->column * window->spacing_x, (double)window->row * window->spacing_z);
    if (glb->place) {
        const double *t = glb->place->transform;
        failed |= json_object_update_new(json_object_get(node, "extras"),
                                         json_pack("{ss s[ffffff]}", "crs", glb->place->crs,
                                                   "transform", t[0], t[1], t[2], t[3], t[4], t[5]));
    }
    json_t *mesh =
        json_pack("{ss s[{so si si si}]}", "name", "terrain", "primitives", "attributes", attributes,
                  "indices", number_of(glb, INDICES), "material", 0, "mode",
                  glb->mesh->options.topology == FFL_TOPOLOGY_STRIP ? GL_TRIANGLE_STRIP : GL_TRIANGLES);
    json_t *document = json_pack(
        "{s{ss ss} si s[{s[i]}] s[o] s[o] s[{ss s{si}}] so so s[{sI}]}", "asset", "version", "2.0",
        "generator", "Farfell " FFL_VERSION, "scene", 0, "scenes", "nodes", 0, "nodes", node, "meshes",
        mesh, "materials", "name", "ground", "pbrMetallicRoughness", "metallicFactor", 0, "accessors",
        accessors, "bufferViews", views, "buffers", "byteLength", (json_int_t)glb->buffer_bytes);
    if (glb->lengths[COLOUR_MAP])
        failed |= json_object_update_new(document, pack_textures(glb));
    if (!failed)
        return document;
    json_decref(document);
    return NULL;
}

static ffl_status write_head(const glb_writer *glb)
{
    json_t *document = pack_document(glb);
    char *json = ffl_io_json_text(document, JSON_COMPACT);
    json_decref(document);
    if (!json)
        return IO_FAIL_MEMORY(glb->mesh->error);
    glb->output->position = 0;
    ffl_status status =
        strlen(json) <= glb->json_room
            ? ffl_io_gltf_write_head(json, glb->json_room, glb->buffer_bytes, glb->output)
            : IO_FAIL(glb->mesh->error, FFL_ERROR_LIMIT, "the GLB's JSON outgrew the room kept for it");
    free(json);
    return status;
}

static ffl_status write_file(glb_writer *glb)
{
    IO_TRY(plan_buffer(glb));
    IO_TRY(write_vertices(glb));
    IO_TRY(write_indices(glb));
    if (glb->mesh->options.bake || glb->mesh->options.drape)
        IO_TRY(write_texture(glb, COLOUR_MAP));
    if (glb->mesh->options.bake)
        IO_TRY(write_texture(glb, NORMAL_MAP));
    return write_head(glb);
}

ffl_status ffl_io_write_glb(io_mesh *mesh, io_output *output)
{
    glb_writer glb = {mesh, output, .low = {INFINITY, INFINITY, INFINITY},
                      .high = {-INFINITY, -INFINITY, -INFINITY}};
    ffl_io_gltf_linear_colours(glb.linear);
    glb.colours = malloc(mesh->piece_vertices * ATTRIBUTES[COLOURS].bytes);
    ffl_status status = glb.colours ? write_file(&glb) : IO_FAIL_MEMORY(mesh->error);
    free(glb.colours);
    return status;
}
