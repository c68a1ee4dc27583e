#include "io/write/gltf.h"

#include "io/path.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

static void need(io_gltf *file, bool had_memory)
{
    if (!had_memory && file->status == FFL_OK)
        file->status = IO_FAIL_MEMORY(file->buffer.error);
}

ffl_status ffl_io_gltf_open(io_gltf *file, const char *json, ffl_error *error)
{
    *file = (io_gltf){0};
    IO_TRY(ffl_io_spool_open(&file->buffer, error));
    IO_TRY(ffl_io_parse_json(json, strlen(json), 0, &file->json, error));
    ffl_io_gltf_set(file, file->json, "asset",
                    json_pack("{ss ss}", "version", "2.0", "generator", "Farfell " FFL_VERSION));
    ffl_io_gltf_set(file, file->json, "scene", json_integer(0));
    ffl_io_gltf_add(file, "scenes", json_pack("{s[]}", "nodes"));
    return file->status;
}

void ffl_io_gltf_close(io_gltf *file)
{
    json_decref(file->json);
    ffl_io_output_close(&file->buffer);
}

/* ---- The JSON */

int ffl_io_gltf_append(io_gltf *file, json_t *array, json_t *item)
{
    need(file, json_array_append_new(array, item) == 0);
    return (int)json_array_size(array) - 1;
}

void ffl_io_gltf_set(io_gltf *file, json_t *object, const char *key, json_t *value)
{
    need(file, json_object_set_new(object, key, value) == 0);
}

int ffl_io_gltf_add(io_gltf *file, const char *list, json_t *item)
{
    if (!json_object_get(file->json, list))
        ffl_io_gltf_set(file, file->json, list, json_array());
    return ffl_io_gltf_append(file, json_object_get(file->json, list), item);
}

void ffl_io_gltf_add_to_scene(io_gltf *file, json_t *node)
{
    json_t *scene = json_array_get(json_object_get(file->json, "scenes"), 0);
    ffl_io_gltf_append(file, json_object_get(scene, "nodes"),
                       json_integer(ffl_io_gltf_add(file, "nodes", node)));
}

void ffl_io_gltf_set_bounds(io_gltf *file, json_t *accessor, const float *low, const float *high)
{
    for (int k = 0; k < 2; k++) {
        const float *at = k ? high : low;
        ffl_io_gltf_set(file, accessor, k ? "max" : "min",
                        json_pack("[fff]", (double)at[0], (double)at[1], (double)at[2]));
    }
}

/* ---- The buffer */

json_t *ffl_io_gltf_store(io_gltf *file, const void *data, size_t bytes)
{
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)file->buffer.position,
                             "byteLength", (json_int_t)bytes);
    if (file->status == FFL_OK)
        file->status = ffl_io_output_write(&file->buffer, data, bytes);
    if (file->status == FFL_OK)
        file->status = ffl_io_output_write(&file->buffer, "\0\0\0", -bytes % 4);
    return view;
}

static void choose_codecs(void)
{
    meshopt_encodeVertexVersion(0); /* the versions that the extension names */
    meshopt_encodeIndexVersion(1);
}

/* Indices come as 32 bits, whatever their `stride` once unpacked. */
static json_t *store_compressed(io_gltf *file, const void *data, size_t count, size_t stride,
                                bool is_index)
{
    static os_once once;
    ffl_os_once(&once, choose_codecs);
    size_t room = is_index ? meshopt_encodeIndexBufferBound(count, count)
                           : meshopt_encodeVertexBufferBound(count, stride);
    unsigned char *packed = malloc(room);
    if (!packed)
        return NULL;
    json_t *stored =
        ffl_io_gltf_store(file, packed,
                          is_index ? meshopt_encodeIndexBuffer(packed, room, data, count)
                                   : meshopt_encodeVertexBuffer(packed, room, data, count, stride));
    free(packed);
    ffl_io_gltf_set(file, stored, "byteStride", json_integer((json_int_t)stride));
    ffl_io_gltf_set(file, stored, "count", json_integer((json_int_t)count));
    ffl_io_gltf_set(file, stored, "mode", json_string(is_index ? "TRIANGLES" : "ATTRIBUTES"));
    size_t offset = file->unpacked_bytes;
    file->unpacked_bytes += (count * stride + 3) / 4 * 4;
    return json_pack("{si sI sI s{so}}", "buffer", 1, "byteOffset", (json_int_t)offset, "byteLength",
                     (json_int_t)count * (json_int_t)stride, "extensions", "EXT_meshopt_compression",
                     stored);
}

json_t *ffl_io_gltf_attribute(io_gltf *file, const void *data, size_t count, size_t stride,
                              int component, const char *type)
{
    bool is_index = strcmp(type, "SCALAR") == 0;
    json_t *view = file->compress ? store_compressed(file, data, count, stride, is_index)
                                  : ffl_io_gltf_store(file, data, count * stride);
    ffl_io_gltf_set(file, view, "target",
                    json_integer(is_index ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER));
    if (!is_index)
        ffl_io_gltf_set(file, view, "byteStride", json_integer((json_int_t)stride));
    return json_pack("{si si sI ss}", "bufferView", ffl_io_gltf_add(file, "bufferViews", view),
                     "componentType", component, "count", (json_int_t)count, "type", type);
}

json_t *ffl_io_gltf_indices(io_gltf *file, uint32_t *indices, size_t count, size_t vertex_count)
{
    bool is_short = vertex_count <= UINT16_MAX; /* index 65535 itself is forbidden */
    for (size_t i = 0; is_short && !file->compress && i < count; i++)
        memmove((char *)indices + 2 * i, &indices[i], 2);
    return ffl_io_gltf_attribute(file, indices, count, is_short ? 2 : 4,
                                 is_short ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, "SCALAR");
}

void ffl_io_gltf_linear_colours(uint16_t linear[256])
{
    for (int i = 0; i < 256; i++) {
        double srgb = i / 255.0;
        linear[i] = (uint16_t)lround(
            UINT16_MAX * (srgb <= 0.04045 ? srgb / 12.92 : pow((srgb + 0.055) / 1.055, 2.4)));
    }
}

/* ---- The file */

ffl_status ffl_io_gltf_write_head(const char *json, size_t room, uint64_t buffer_bytes,
                                  io_output *output)
{
    enum { MAGIC = 0x46546c67, JSON_CHUNK = 0x4e4f534a, BUFFER_CHUNK = 0x004e4942 };
    uint64_t bytes = GLB_HEADER_BYTES + room + buffer_bytes;
    if (bytes > UINT32_MAX)
        return IO_FAIL(output->error, FFL_ERROR_LIMIT, "%s would be over the 4 GB limit of a GLB",
                       output->path);
    char *padded = ffl_io_print("%-*s", (int)room, json);
    if (!padded)
        return IO_FAIL_MEMORY(output->error);
    uint32_t first[] = {MAGIC, 2, (uint32_t)bytes, (uint32_t)room, JSON_CHUNK};
    uint32_t second[] = {(uint32_t)buffer_bytes, BUFFER_CHUNK};
    ffl_status status = ffl_io_output_write(output, first, sizeof first);
    if (status == FFL_OK)
        status = ffl_io_output_write(output, padded, room);
    free(padded);
    return status == FFL_OK ? ffl_io_output_write(output, second, sizeof second) : status;
}

ffl_status ffl_io_gltf_write(io_gltf *file, io_output *output)
{
    ffl_io_gltf_add(file, "buffers",
                    json_pack("{sI}", "byteLength", (json_int_t)file->buffer.position));
    if (file->compress)
        ffl_io_gltf_add(file, "buffers",
                        json_pack("{sI s{s{sb}}}", "byteLength", (json_int_t)file->unpacked_bytes,
                                  "extensions", "EXT_meshopt_compression", "fallback", 1));
    for (int k = 0; k < 2 && (file->quantize || file->compress); k++)
        ffl_io_gltf_set(file, file->json, k ? "extensionsRequired" : "extensionsUsed",
                        json_pack(file->quantize && file->compress ? "[ss]" : "[s]",
                                  file->quantize ? "KHR_mesh_quantization" : "EXT_meshopt_compression",
                                  "EXT_meshopt_compression"));
    IO_TRY(file->status);
    char *json = ffl_io_json_text(file->json, JSON_COMPACT);
    ffl_status status =
        json ? ffl_io_gltf_write_head(json, (strlen(json) + 3) / 4 * 4, file->buffer.position, output)
             : IO_FAIL_MEMORY(output->error);
    free(json);
    return status == FFL_OK ? ffl_io_output_copy(output, &file->buffer) : status;
}
