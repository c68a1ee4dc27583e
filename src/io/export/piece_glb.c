/* A piece as a GLB. Unlike write/glb.c, which streams one mesh of any size, this holds the whole in
 * memory, as splitting and compression need. Normals are level, so that tangent space is the world's
 * own and the normal map is exact however few the triangles. */
#include "io/export/drape.h"
#include "io/export/globe/earth.h"
#include "io/export/globe/globe.h"
#include "io/write/gltf.h"

#include <math.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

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
    "{\"materials\":["
    "{\"name\":\"ground\",\"normalTexture\":{\"index\":1},"
    "\"pbrMetallicRoughness\":{\"metallicFactor\":0,\"baseColorTexture\":{\"index\":0}}},"
    "{\"name\":\"water\",\"alphaMode\":\"BLEND\",\"pbrMetallicRoughness\":{\"metallicFactor\":0,"
    "\"roughnessFactor\":0.125,\"baseColorFactor\":[0.015625,0.09375,0.15625,0.75]}}],"
    "\"textures\":[{\"sampler\":0,\"source\":0},{\"sampler\":0,\"source\":1}],"
    "\"samplers\":[{\"magFilter\":9729,\"minFilter\":9987,\"wrapS\":33071,\"wrapT\":33071}]}";

/* Quantized positions count steps of `unit`. A cell is a whole number of them, and heights count from
 * the export's lowest, so neighbours round alike. */
typedef struct quantizer {
    double per_cell, unit[3];
} quantizer;

typedef struct glb {
    io_piece *piece;
    const ffl_export_options *options;
    quantizer steps;
    double corner[3];  /* the piece's first sample, as a flat export has it */
    double origin[3];  /* its nodes' translation */
    double axes[3][3]; /* on the globe, those at its middle */
    io_gltf document;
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

/* Ground that is fitted to a track, or curved with the Earth, needs finer steps than 16 bits give. */
static bool is_quantized(const io_export *job, int attribute)
{
    return job->options.quantize && (attribute != POSITION || !(job->has_lines || job->globe));
}

double ffl_io_height_step(const io_export *job)
{
    return is_quantized(job, POSITION) ? choose_steps(job).unit[1] : 0;
}

/* ---- Meshes */

/* A vertex's position, normal or tangent on the globe. */
static void bend(const glb *file, int attribute, io_vertex at, double *vector)
{
    const io_tile *tile = file->piece->tile;
    double place[] = {file->corner[0] + at.i * tile->window.spacing_x, at.height,
                      file->corner[2] + at.j * tile->window.spacing_z},
           up[3];
    ffl_io_globe_bend(tile->job->globe, place, up);
    for (int k = 0; k < 3; k++)
        vector[k] = attribute == POSITION ? place[k] - file->origin[k]
                    : attribute == NORMAL ? up[k]
                                          : file->axes[0][k];
    if (attribute == TANGENT)
        io_make_level(vector, up);
}

/* The numbers that are stored for a vertex. */
static void evaluate(const glb *file, int attribute, io_vertex at, float *values)
{
    const io_piece *piece = file->piece;
    const quantizer *steps = &file->steps;
    bool quantize = is_quantized(file->piece->tile->job, attribute);
    if (piece->tile->job->globe && attribute != TEXCOORD) {
        double vector[4] = {[3] = attribute == TANGENT};
        bend(file, attribute, at, vector);
        for (int k = 0; k < 4; k++)
            values[k] = (float)(quantize ? round(vector[k] * INT8_MAX) : vector[k]);
    } else if (attribute == POSITION && quantize) {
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
    bool quantize = is_quantized(file->piece->tile->job, attribute);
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
            out[k] = (uint8_t)(int8_t)values[k];
        for (size_t k = 0; component == GL_UNSIGNED_SHORT && k < stride / 2; k++)
            memcpy(out + 2 * k, &(uint16_t){(uint16_t)values[k]}, 2);
    }
    json_t *accessor = ffl_io_gltf_attribute(&file->document, scratch, part->vertex_count, stride,
                                             component, ATTRIBUTES[attribute].type);
    if (attribute == POSITION) {
        ffl_io_gltf_set_bounds(&file->document, accessor, low, high);
        for (int k = 0; k < 3; k++) {
            double unit = quantize ? file->steps.unit[k] : 1;
            file->piece->low[k] = fmin(file->piece->low[k], file->origin[k] + low[k] * unit);
            file->piece->high[k] = fmax(file->piece->high[k], file->origin[k] + high[k] * unit);
        }
    } else if (quantize) {
        ffl_io_gltf_set(&file->document, accessor, "normalized", json_true());
    }
    return ffl_io_gltf_add(&file->document, "accessors", accessor);
}

/* Spoils the part's indices. */
static json_t *make_primitive(glb *file, int mesh, io_shape *part, uint8_t *scratch)
{
    json_t *attributes = json_object();
    for (int k = 0; k < (mesh == WATER ? TANGENT : ATTRIBUTE_COUNT); k++)
        ffl_io_gltf_set(&file->document, attributes, ATTRIBUTES[k].name,
                        json_integer(add_attribute(file, k, part, scratch)));
    json_t *indices =
        ffl_io_gltf_indices(&file->document, part->indices, part->index_count, part->vertex_count);
    return json_pack("{so si si}", "attributes", attributes, "indices",
                     ffl_io_gltf_add(&file->document, "accessors", indices), "material", mesh);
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
    io_shape part = {malloc(count * sizeof *part.vertices), .indices = shape->indices};
    json_t *primitives = numbers && scratch && part.vertices ? json_array() : NULL;
    while (numbers && primitives && part.indices < shape->indices + shape->index_count) {
        take_part(shape, most, numbers, taken, &part);
        ffl_io_gltf_append(&file->document, primitives, make_primitive(file, mesh, &part, scratch));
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
    bool quantize = is_quantized(tile->job, POSITION);
    io_name label = ffl_io_name("%s_%s", name, ffl_io_tile_name(tile->job, tile->index).text);
    ffl_io_gltf_add(
        &file->document, "meshes",
        json_pack("{ss so}", "name", label.text, "primitives", make_primitives(file, mesh, shape)));
    json_t *node = json_pack("{ss si s[fff]}", "name", label.text, "mesh", mesh, "translation",
                             file->origin[0], file->origin[1], file->origin[2]);
    if (quantize)
        ffl_io_gltf_set(&file->document, node, "scale", json_pack("[fff]", unit[0], unit[1], unit[2]));
    ffl_io_gltf_add_to_scene(&file->document, node);
}

/* ---- Track */

static ffl_status add_run(void *user, const io_run *run)
{
    return ffl_io_add_track(user, run->line, ffl_io_run_distance(run, run->first),
                            ffl_io_run_distance(run, run->last));
}

static void bend_track(const void *user, const double *translation, float *positions, float *normals,
                       size_t count)
{
    double axes[3][3];
    ffl_io_globe_axes(user, translation[0], translation[2], axes);
    for (size_t i = 0; i < 3 * count; i += 3) {
        double place[3], normal[3];
        for (size_t k = 0; k < 3; k++) {
            place[k] = translation[k] + positions[i + k];
            normal[k] =
                normals[i] * axes[0][k] + normals[i + 1] * axes[1][k] + normals[i + 2] * axes[2][k];
        }
        ffl_io_globe_bend(user, place, NULL);
        for (size_t k = 0; k < 3; k++) {
            positions[i + k] = (float)(place[k] - translation[k]);
            normals[i + k] = (float)normal[k];
        }
    }
}

static ffl_status add_track(glb *file)
{
    /* The widest cells, in metres, of ground that each detail is worth drawing on. */
    static const double NEAR_CELL = 8, MIDDLE_CELL = 32;
    io_piece *piece = file->piece;
    const io_tile *tile = piece->tile;
    const ffl_window *first = &tile->job->first_tile;
    double cell = fmax(first->spacing_x, first->spacing_z);
    int32_t detail = piece->level + (cell > NEAR_CELL) + (cell > MIDDLE_CELL);
    piece->track = (io_track){&file->document,
                              detail < FFL_TRACK_FAR ? detail : FFL_TRACK_FAR,
                              tile->job->origin_x,
                              tile->job->origin_z,
                              tile->monitor,
                              .error = tile->error,
                              .bend = tile->job->globe ? bend_track : NULL,
                              .bend_user = tile->job->globe};
    ffl_status status =
        ffl_io_each_run(tile, piece->west, piece->north, piece->cells, add_run, &piece->track);
    piece->track.file = NULL;
    return status;
}

/* ---- The file */

static ffl_status add_image(glb *file, const char *name, const uint8_t *pixels, int32_t side,
                            bool is_photo)
{
    const io_piece *piece = file->piece;
    io_whole_image image = ffl_io_whole_image(piece->tile->job->context, pixels, side, side, 3, IO_U8);
    io_output spool;
    ffl_status status = ffl_io_spool_open(&spool, piece->tile->error);
    if (status == FFL_OK)
        status = (is_photo ? ffl_io_write_jpeg : ffl_io_write_png)(&image.image, &spool);
    size_t bytes = (size_t)spool.position;
    void *packed = status == FFL_OK ? malloc(bytes) : NULL;
    if (packed && ffl_os_read_at(spool.file, 0, packed, bytes) == (int64_t)bytes)
        ffl_io_gltf_add(&file->document, "images",
                        json_pack("{ss ss si}", "name", name, "mimeType",
                                  is_photo ? "image/jpeg" : "image/png", "bufferView",
                                  ffl_io_gltf_add(&file->document, "bufferViews",
                                                  ffl_io_gltf_store(&file->document, packed, bytes))));
    else if (status == FFL_OK)
        status =
            packed ? IO_FAIL(piece->tile->error, FFL_ERROR_IO, "cannot read a texture back from TMPDIR")
                   : IO_FAIL_MEMORY(piece->tile->error);
    free(packed);
    ffl_io_output_close(&spool);
    return status;
}

static ffl_status add_colours(glb *file)
{
    const io_piece *piece = file->piece;
    if (!piece->tile->job->drape)
        return add_image(file, "colour", piece->colours, piece->texels, false);
    uint8_t *pixels;
    int32_t side;
    ffl_status status = ffl_io_drape_piece(piece, &pixels, &side);
    if (status == FFL_OK)
        status = add_image(file, "colour", pixels, side, true);
    free(pixels);
    return status;
}

static void find_origin(glb *file)
{
    io_piece *piece = file->piece;
    const io_tile *tile = piece->tile;
    const io_export *job = tile->job;
    double x = tile->window.spacing_x, z = tile->window.spacing_z;
    file->corner[0] = ((double)tile->column * job->step + piece->west) * x;
    file->corner[1] = is_quantized(job, POSITION) ? file->options->low : 0;
    file->corner[2] = ((double)tile->row * job->step + piece->north) * z;
    for (int k = 0; k < 3; k++) {
        file->origin[k] = file->corner[k];
        piece->low[k] = INFINITY;
        piece->high[k] = -INFINITY;
    }
    if (!job->globe)
        return;
    const io_chart *ground = &job->globe->to_tileset;
    file->origin[0] =
        fmax(ground->low[0], fmin(file->corner[0] + piece->cells * x / 2, ground->high[0]));
    file->origin[2] =
        fmax(ground->low[1], fmin(file->corner[2] + piece->cells * z / 2, ground->high[1]));
    ffl_io_globe_axes(job->globe, file->origin[0], file->origin[2], file->axes);
    ffl_io_globe_bend(job->globe, file->origin, NULL);
}

static ffl_status fill(glb *file)
{
    io_piece *piece = file->piece;
    add_mesh(file, GROUND, "terrain", &piece->ground);
    if (piece->water.index_count)
        add_mesh(file, WATER, "water", &piece->water);
    if (piece->tile->job->has_lines)
        IO_TRY(add_track(file));
    IO_TRY(add_colours(file));
    return add_image(file, "normal", piece->normals, piece->texels, false);
}

static ffl_status write_document(void *user, io_output *output)
{
    return ffl_io_gltf_write(user, output);
}

ffl_status ffl_io_piece_write(io_piece *piece, io_batch *files, const char *name)
{
    const io_export *job = piece->tile->job;
    glb file = {piece, &job->options, .steps = choose_steps(job)};
    find_origin(&file);
    ffl_status status = ffl_io_gltf_open(&file.document, MATERIALS, piece->tile->error);
    file.document.quantize = job->options.quantize;
    file.document.compress = job->options.compress;
    if (status == FFL_OK)
        status = fill(&file);
    if (status == FFL_OK)
        status = ffl_io_batch_add(files, name, write_document, &file.document);
    ffl_io_gltf_close(&file.document);
    return status;
}
