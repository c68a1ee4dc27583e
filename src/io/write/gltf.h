/* A GLB that is put together part by part: its JSON in memory, and its buffer in a temporary file.
 * A failure is remembered, and reported when the document is written. */
#ifndef FFL_IO_WRITE_GLTF_H
#define FFL_IO_WRITE_GLTF_H

#include "io/json.h"
#include "io/output.h"

enum { GL_BYTE = 5120, GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };

typedef struct io_gltf {
    json_t *json;
    io_output buffer;
    size_t unpacked_bytes;
    bool quantize, compress; /* whether it uses KHR_mesh_quantization and EXT_meshopt_compression */
    ffl_status status;
} io_gltf;

/* `json` is an object with whatever the document starts with. Close it whether or not this succeeds. */
ffl_status ffl_io_gltf_open(io_gltf *file, const char *json, ffl_error *error);
void ffl_io_gltf_close(io_gltf *file);

/* These take over the value, which is NULL if there was no memory for it, and return its index. */
int ffl_io_gltf_append(io_gltf *file, json_t *array, json_t *item);
int ffl_io_gltf_add(io_gltf *file, const char *list, json_t *item); /* to a list at the top level */
void ffl_io_gltf_set(io_gltf *file, json_t *object, const char *key, json_t *value);
void ffl_io_gltf_add_to_scene(io_gltf *file, json_t *node);

/* Puts data in the buffer as it is, and returns its view. */
json_t *ffl_io_gltf_store(io_gltf *file, const void *data, size_t bytes);

/* Each stores the data, and returns an accessor that is still to be added. `indices` is spoiled. */
json_t *ffl_io_gltf_attribute(io_gltf *file, const void *data, size_t count, size_t stride,
                              int component, const char *type);
json_t *ffl_io_gltf_indices(io_gltf *file, uint32_t *indices, size_t count, size_t vertex_count);

void ffl_io_gltf_set_bounds(io_gltf *file, json_t *accessor, const float *low, const float *high);

/* Does not commit the output. */
ffl_status ffl_io_gltf_write(io_gltf *file, io_output *output);

/* All of a GLB that comes before its buffer: the headers, and the JSON padded to fill `room`. */
enum { GLB_HEADER_BYTES = 28 };
ffl_status ffl_io_gltf_write_head(const char *json, size_t room, uint64_t buffer_bytes,
                                  io_output *output);

/* glTF's vertex colours are linear, for which 8 bits are too few. This is the value of each sRGB byte.
 */
void ffl_io_gltf_linear_colours(uint16_t linear[256]);

#endif
