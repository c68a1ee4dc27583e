/* A piece as a GLB. Unlike write/glb.c, which streams one mesh of any size, this holds the whole in
 * memory, as splitting and compression need. Normals are level, so that tangent space is the world's
 * own and the normal map is exact however few the triangles. */
#include "io/export/piece.h"

#include <math.h>
#include <meshoptimizer.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GL_BYTE = 5120, GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };
enum { GROUND, WATER }; /* as meshes, nodes and materials */
enum { POSITION, NORMAL, TANGENT, TEXCOORD, ATTRIBUTE_COUNT, MAX_STRIDE = 16 };

static const struct {
    const char *name, *type;
    int quantized_as;
    size_t stride[2]; /* as floats, and quantized */
} ATTRIBUTES[ATTRIBUTE_COUNT] = {{"POSITION", "VEC3", GL_UNSIGNED_SHORT, {12, 8}},
                                 {"NORMAL", "VEC3", GL_BYTE, {12, 4}},
                                 {"TANGENT", "VEC4", GL_BYTE, {16, 4}},
                                 {"TEXCOORD_0", "VEC2", GL_UNSIGNED_SHORT, {8, 4}}};

static const char MATERIALS[] =
    "{\"scene\":0,\"materials\":["
    "{\"name\":\"ground\",\"normalTexture\":{\"index\":1},"
    "\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"baseColorTexture\":{\"index\":0}}},"
    "{\"name\":\"water\",\"alphaMode\":\"BLEND\",\"pbrMetallicRoughness\":{\"metallicFactor\":0,"
    "\"roughnessFactor\":0.125,\"baseColorFactor\":[0.015625,0.09375,0.15625,0.75]}}],"
    "\"textures\":[{\"sampler\":0,\"source\":0},{\"sampler\":0,\"source\":1}],"
    "\"samplers\":[{\"magFilter\":9729,\"minFilter\":9987,\"wrapS\":33071,\"wrapT\":33071}],"
    "\"scenes\":[{\"nodes\":[]}],\"nodes\":[],\"meshes\":[],\"accessors\":[],\"bufferViews\":[],"
    "\"images\":[],\"buffers\":[]}";

/* Quantized positions count steps of `unit`. A cell is a whole number of them, and heights count from
 * the export's lowest, so neighbours round alike. */
typedef struct quantizer {
    double per_cell, unit[3];
} quantizer;

typedef struct glb {
    io_piece *piece;
    const ffl_export_options *options;
    quantizer steps;
    json_t *json;
    FILE *buffer;
    size_t buffer_bytes, unpacked_bytes;
    bool lacks_memory;
} glb;

static quantizer choose_steps(const io_export *job)
{
    const ffl_window *window = &job->first_tile;
    double top = fmax(job->options.high, ffl_world_get_info(job->world)->sea_level);
    double finest = (top - job->options.low) / UINT16_MAX;
    /* One unit for all axes, where that can be, since a stretched node bends normal maps. */
    double per_cell = fmax(1, floor(fmin((double)UINT16_MAX / job->step, window->spacing_x / finest)));
    double across = window->spacing_x / per_cell;
    return (quantizer){per_cell, {across, fmax(across, finest), window->spacing_z / per_cell}};
}

double ffl_io_height_step(const io_export *job)
{
    return job->options.quantize ? choose_steps(job).unit[1] : 0;
}

/* Takes over `item`, and returns its index. */
static int append(glb *file, json_t *array, json_t *item)
{
    file->lacks_memory |= json_array_append_new(array, item) != 0;
    return (int)json_array_size(array) - 1;
}

static int add(glb *file, const char *list, json_t *item)
{
    return append(file, json_object_get(file->json, list), item);
}

static void set(glb *file, json_t *object, const char *key, json_t *value)
{
    file->lacks_memory |= json_object_set_new(object, key, value) != 0;
}

/* ---- The buffer */

static json_t *store(glb *file, const void *data, size_t bytes)
{
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)file->buffer_bytes,
                             "byteLength", (json_int_t)bytes);
    fwrite(data, 1, bytes, file->buffer);
    fwrite("\0\0\0", 1, -bytes % 4, file->buffer);
    file->buffer_bytes += (bytes + 3) / 4 * 4;
    return view;
}

static void choose_codecs(void)
{
    meshopt_encodeVertexVersion(0); /* the versions that the extension names */
    meshopt_encodeIndexVersion(1);
}

/* Indices come as 32 bits, whatever their `stride` once unpacked. */
static json_t *store_compressed(glb *file, const void *data, size_t count, size_t stride, bool is_index)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_codecs);
    size_t room = is_index ? meshopt_encodeIndexBufferBound(count, count)
                           : meshopt_encodeVertexBufferBound(count, stride);
    unsigned char *packed = malloc(room);
    if (!packed)
        return NULL;
    json_t *stored = store(file, packed,
                           is_index ? meshopt_encodeIndexBuffer(packed, room, data, count)
                                    : meshopt_encodeVertexBuffer(packed, room, data, count, stride));
    free(packed);
    set(file, stored, "byteStride", json_integer((json_int_t)stride));
    set(file, stored, "count", json_integer((json_int_t)count));
    set(file, stored, "mode", json_string(is_index ? "TRIANGLES" : "ATTRIBUTES"));
    size_t offset = file->unpacked_bytes;
    file->unpacked_bytes += (count * stride + 3) / 4 * 4;
    return json_pack("{si sI sI s{so}}", "buffer", 1, "byteOffset", (json_int_t)offset, "byteLength",
                     (json_int_t)count * (json_int_t)stride, "extensions", "EXT_meshopt_compression",
                     stored);
}

static json_t *make_accessor(glb *file, const void *data, size_t count, size_t stride, int component,
                             const char *type)
{
    bool is_index = strcmp(type, "SCALAR") == 0;
    json_t *view = file->options->compress ? store_compressed(file, data, count, stride, is_index)
                                           : store(file, data, count * stride);
    set(file, view, "target", json_integer(is_index ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER));
    if (!is_index)
        set(file, view, "byteStride", json_integer((json_int_t)stride));
    return json_pack("{si si sI ss}", "bufferView", add(file, "bufferViews", view), "componentType",
                     component, "count", (json_int_t)count, "type", type);
}

/* ---- Meshes */

/* The numbers that are stored for a vertex. */
static void evaluate(const glb *file, int attribute, io_vertex at, float *values)
{
    const io_piece *piece = file->piece;
    const quantizer *steps = &file->steps;
    bool quantize = file->options->quantize;
    if (attribute == POSITION && quantize) {
        double height = round((at.height - file->options->low) / steps->unit[1]);
        values[0] = (float)(at.i * steps->per_cell);
        values[1] = (float)fmin(fmax(height, 0), UINT16_MAX); /* a skirt need not pass all ground */
        values[2] = (float)(at.j * steps->per_cell);
    } else if (attribute == POSITION) {
        values[0] = (float)(at.i * piece->tile->window.spacing_x);
        values[1] = at.height;
        values[2] = (float)(at.j * piece->tile->window.spacing_z);
    } else if (attribute == TEXCOORD) { /* a sample is a texel's centre */
        for (int k = 0; k < 2; k++) {
            double uv = (ldexp(k ? at.j : at.i, -piece->level) + 0.5) / piece->texels;
            values[k] = (float)(quantize ? round(uv * UINT16_MAX) : uv);
        }
    } else {
        float one = quantize ? INT8_MAX : 1;
        values[attribute == NORMAL] = one;
        values[3] = attribute == TANGENT ? one : 0;
    }
}

static int add_attribute(glb *file, int attribute, const io_shape *part, uint8_t *scratch)
{
    bool quantize = file->options->quantize;
    int component = quantize ? ATTRIBUTES[attribute].quantized_as : GL_FLOAT;
    size_t stride = ATTRIBUTES[attribute].stride[quantize];
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < part->vertex_count; i++) {
        float values[4] = {0};
        uint8_t *out = scratch + i * stride;
        evaluate(file, attribute, part->vertices[i], values);
        for (size_t k = 0; k < 3; k++) {
            low[k] = values[k] < low[k] ? values[k] : low[k];
            high[k] = values[k] > high[k] ? values[k] : high[k];
        }
        if (component == GL_FLOAT)
            memcpy(out, values, stride);
        for (size_t k = 0; component == GL_BYTE && k < stride; k++)
            out[k] = (uint8_t)values[k];
        for (size_t k = 0; component == GL_UNSIGNED_SHORT && k < stride / 2; k++)
            memcpy(out + 2 * k, &(uint16_t){(uint16_t)values[k]}, 2);
    }
    json_t *accessor =
        make_accessor(file, scratch, part->vertex_count, stride, component, ATTRIBUTES[attribute].type);
    if (attribute == POSITION) {
        set(file, accessor, "min", json_pack("[fff]", (double)low[0], (double)low[1], (double)low[2]));
        set(file, accessor, "max",
            json_pack("[fff]", (double)high[0], (double)high[1], (double)high[2]));
    } else if (quantize) {
        set(file, accessor, "normalized", json_true());
    }
    return add(file, "accessors", accessor);
}

/* Spoils the part's indices. */
static json_t *make_primitive(glb *file, int mesh, io_shape *part, uint8_t *scratch)
{
    json_t *attributes = json_object();
    for (int k = 0; k < (mesh == WATER ? TANGENT : ATTRIBUTE_COUNT); k++)
        set(file, attributes, ATTRIBUTES[k].name, json_integer(add_attribute(file, k, part, scratch)));
    bool is_short = part->vertex_count <= UINT16_MAX; /* index 65535 itself is forbidden */
    for (size_t i = 0; is_short && !file->options->compress && i < part->index_count; i++)
        memmove((char *)part->indices + 2 * i, &part->indices[i], 2);
    json_t *indices = make_accessor(file, part->indices, part->index_count, is_short ? 2 : 4,
                                    is_short ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, "SCALAR");
    return json_pack("{so si si}", "attributes", attributes, "indices", add(file, "accessors", indices),
                     "material", mesh);
}

/* Takes triangles from `part->indices` on while their vertices fit, and numbers those by first use.
 * `numbers` has, for each vertex of the shape, 1 + its place among all that any part has taken. */
static void take_part(const io_shape *shape, size_t most, uint32_t *numbers, uint32_t taken,
                      io_shape *part)
{
    size_t left = (size_t)(shape->indices + shape->index_count - part->indices);
    for (part->vertex_count = part->index_count = 0; part->index_count < left; part->index_count++) {
        if (part->index_count % 3 == 0 && part->vertex_count + 3 > most)
            return;
        uint32_t *index = &part->indices[part->index_count];
        if (numbers[*index] <= taken) {
            part->vertices[part->vertex_count++] = shape->vertices[*index];
            numbers[*index] = taken + (uint32_t)part->vertex_count;
        }
        *index = numbers[*index] - taken - 1;
    }
}

static json_t *make_primitives(glb *file, int mesh, io_shape *shape)
{
    size_t count = shape->vertex_count;
    size_t most = file->options->split && count > UINT16_MAX ? UINT16_MAX : SIZE_MAX;
    if (file->options->compress)
        meshopt_optimizeVertexCache(shape->indices, shape->indices, shape->index_count, count);
    uint32_t *numbers = calloc(count, sizeof *numbers), taken = 0;
    uint8_t *scratch = malloc(count * MAX_STRIDE);
    io_shape part = {malloc(count * sizeof *part.vertices), shape->indices, 0, 0};
    json_t *primitives = numbers && scratch && part.vertices ? json_array() : NULL;
    while (numbers && primitives && part.indices < shape->indices + shape->index_count) {
        take_part(shape, most, numbers, taken, &part);
        append(file, primitives, make_primitive(file, mesh, &part, scratch));
        taken += (uint32_t)part.vertex_count;
        part.indices += part.index_count;
    }
    free(numbers);
    free(scratch);
    free(part.vertices);
    return primitives;
}

static void add_mesh(glb *file, int mesh, const char *name, io_shape *shape)
{
    const io_tile *tile = file->piece->tile;
    const double *unit = file->steps.unit;
    io_name label =
        ffl_io_name("%s_%s", name, ffl_io_tile_name(tile->job, tile->column, tile->row).text);
    add(file, "meshes",
        json_pack("{ss so}", "name", label.text, "primitives", make_primitives(file, mesh, shape)));
    json_t *node =
        json_pack("{ss si s[fff]}", "name", label.text, "mesh", mesh, "translation",
                  ((double)tile->column * tile->job->step + file->piece->west) * tile->window.spacing_x,
                  file->options->quantize ? file->options->low : 0.0,
                  ((double)tile->row * tile->job->step + file->piece->north) * tile->window.spacing_z);
    if (file->options->quantize)
        set(file, node, "scale", json_pack("[fff]", unit[0], unit[1], unit[2]));
    append(file, json_object_get(json_array_get(json_object_get(file->json, "scenes"), 0), "nodes"),
           json_integer(add(file, "nodes", node)));
}

/* ---- The file */

static ffl_status add_image(glb *file, const char *name, const uint8_t *pixels)
{
    const io_piece *piece = file->piece;
    io_whole_image image =
        ffl_io_whole_image(piece->tile->job->context, pixels, piece->texels, piece->texels, 3, IO_U8);
    io_output spool;
    ffl_status status = ffl_io_spool_open(&spool, piece->tile->error);
    if (status == FFL_OK)
        status = ffl_io_write_png(&image.image, &spool);
    size_t bytes = (size_t)spool.position;
    void *png = status == FFL_OK ? malloc(bytes) : NULL;
    if (png && pread(spool.file, png, bytes, 0) == (ssize_t)bytes)
        add(file, "images",
            json_pack("{ss ss si}", "name", name, "mimeType", "image/png", "bufferView",
                      add(file, "bufferViews", store(file, png, bytes))));
    else if (status == FFL_OK)
        status = IO_FAIL(piece->tile->error, FFL_ERROR_IO, "cannot read a texture back from TMPDIR");
    free(png);
    ffl_io_output_close(&spool);
    return status;
}

static ffl_status fill(glb *file)
{
    io_piece *piece = file->piece;
    set(file, file->json, "asset",
        json_pack("{ss ss}", "version", "2.0", "generator", "Farfell " FFL_VERSION));
    add_mesh(file, GROUND, "terrain", &piece->ground);
    if (piece->water.index_count)
        add_mesh(file, WATER, "water", &piece->water);
    IO_TRY(add_image(file, "colour", piece->colours));
    IO_TRY(add_image(file, "normal", piece->normals));
    add(file, "buffers", json_pack("{sI}", "byteLength", (json_int_t)file->buffer_bytes));
    if (file->options->compress)
        add(file, "buffers",
            json_pack("{sI s{s{sb}}}", "byteLength", (json_int_t)file->unpacked_bytes, "extensions",
                      "EXT_meshopt_compression", "fallback", 1));
    for (int k = 0; k < 2 && (file->options->quantize || file->options->compress); k++)
        set(file, file->json, k ? "extensionsRequired" : "extensionsUsed",
            json_pack("[s*s*]", file->options->quantize ? "KHR_mesh_quantization" : NULL,
                      file->options->compress ? "EXT_meshopt_compression" : NULL));
    return FFL_OK;
}

static ffl_status write_chunks(io_output *output, const char *json, const char *buffer, size_t bytes)
{
    enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BUFFER_CHUNK = 0x004e4942, HEADER_BYTES = 28 };
    size_t length = strlen(json), padded = (length + 3) / 4 * 4;
    uint32_t first[] = {MAGIC, 2, (uint32_t)(HEADER_BYTES + padded + bytes), (uint32_t)padded,
                        JSON_CHUNK};
    uint32_t second[] = {(uint32_t)bytes, BUFFER_CHUNK};
    IO_TRY(ffl_io_output_write(output, first, sizeof first));
    IO_TRY(ffl_io_output_write(output, json, length));
    IO_TRY(ffl_io_output_write(output, "   ", padded - length));
    IO_TRY(ffl_io_output_write(output, second, sizeof second));
    IO_TRY(ffl_io_output_write(output, buffer, bytes));
    return ffl_io_output_commit(output, 1);
}

static ffl_status save(const glb *file, const char *buffer, const char *path)
{
    ffl_error *error = file->piece->tile->error;
    char *json = file->lacks_memory ? NULL : json_dumps(file->json, JSON_COMPACT);
    if (!json)
        return IO_FAIL_MEMORY(error);
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path, IO_STREAM, error);
    if (status == FFL_OK)
        status = write_chunks(&output, json, buffer, file->buffer_bytes);
    ffl_io_output_close(&output);
    free(json);
    return status;
}

ffl_status ffl_io_piece_write(io_piece *piece, const char *path)
{
    const io_export *job = piece->tile->job;
    char *buffer = NULL;
    size_t bytes = 0;
    glb file = {piece, &job->options, choose_steps(job), .buffer = open_memstream(&buffer, &bytes)};
    if (!file.buffer)
        return IO_FAIL_MEMORY(piece->tile->error);
    file.json = json_loads(MATERIALS, 0, NULL);
    ffl_status status = fill(&file);
    file.lacks_memory |= fclose(file.buffer) != 0 || bytes != file.buffer_bytes;
    if (status == FFL_OK)
        status = save(&file, buffer, path);
    json_decref(file.json);
    free(buffer);
    return status;
}
