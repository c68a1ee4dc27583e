#include "io/line/track.h"

#include "io/line/course.h"

#include <math.h>
#include <stdlib.h>

/* Metres in a node, unless that gives a primitive more than 65,535 vertices. */
static const double SPANS[] = {
    [FFL_TRACK_NEAR] = 500, [FFL_TRACK_MIDDLE] = 2000, [FFL_TRACK_FAR] = 4000};

typedef struct primitive {
    size_t vertex_count, index_count;
    float *positions, *normals;
    uint8_t *colours;
    uint16_t *linear;
    uint32_t *indices;
} primitive;

/* Colours come from the vertices. */
static int find_material(io_track *track, ffl_track_material material)
{
    if (track->materials[material])
        return track->materials[material] - 1;
    bool is_metal = material == FFL_TRACK_RAIL;
    json_t *json = json_pack("{ss s{sf sf}}", "name", ffl_track_material_name(material),
                             "pbrMetallicRoughness", "metallicFactor", is_metal ? 0.5 : 0.0,
                             "roughnessFactor", is_metal || material == FFL_TRACK_PAINT ? 0.5 : 1.0);
    if (material == FFL_TRACK_LAMP)
        ffl_io_gltf_set(track->file, json, "emissiveFactor", json_pack("[fff]", 1.0, 0.75, 0.375));
    track->materials[material] = 1 + ffl_io_gltf_add(track->file, "materials", json);
    return track->materials[material] - 1;
}

static json_t *store_positions(io_track *track, const primitive *part, const double *translation)
{
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < 3 * part->vertex_count; i++) {
        low[i % 3] = fminf(low[i % 3], part->positions[i]);
        high[i % 3] = fmaxf(high[i % 3], part->positions[i]);
    }
    for (int k = 0; k < 3; k++) {
        track->low[k] = fmin(track->low[k], translation[k] + low[k]);
        track->high[k] = fmax(track->high[k], translation[k] + high[k]);
    }
    json_t *accessor =
        ffl_io_gltf_attribute(track->file, part->positions, part->vertex_count, 12, GL_FLOAT, "VEC3");
    ffl_io_gltf_set_bounds(track->file, accessor, low, high);
    return accessor;
}

static json_t *store_primitive(io_track *track, primitive *part, ffl_track_material material,
                               const double *translation)
{
    io_gltf *file = track->file;
    uint16_t linear[256];
    ffl_io_gltf_linear_colours(linear);
    for (size_t i = 0; i < 4 * part->vertex_count; i++)
        part->linear[i] = linear[part->colours[i]];
    int positions = ffl_io_gltf_add(file, "accessors", store_positions(track, part, translation));
    int normals = ffl_io_gltf_add(
        file, "accessors",
        ffl_io_gltf_attribute(file, part->normals, part->vertex_count, 12, GL_FLOAT, "VEC3"));
    json_t *accessor =
        ffl_io_gltf_attribute(file, part->linear, part->vertex_count, 8, GL_UNSIGNED_SHORT, "VEC4");
    ffl_io_gltf_set(file, accessor, "normalized", json_true());
    int colours = ffl_io_gltf_add(file, "accessors", accessor);
    int indices = ffl_io_gltf_add(
        file, "accessors",
        ffl_io_gltf_indices(file, part->indices, part->index_count, part->vertex_count));
    return json_pack("{s{si si si} si si}", "attributes", "POSITION", positions, "NORMAL", normals,
                     "COLOR_0", colours, "indices", indices, "material",
                     find_material(track, material));
}

/* `part` comes with its counts. */
static ffl_status add_primitive(io_track *track, const ffl_line *line, ffl_track_span span,
                                ffl_track_material material, primitive part, json_t *primitives)
{
    enum { VERTEX_BYTES = 12 + 12 + 8 + 4 };
    size_t count = part.vertex_count;
    part.positions = malloc(count * VERTEX_BYTES + part.index_count * sizeof *part.indices);
    if (!part.positions)
        return IO_FAIL_MEMORY(track->error);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions.data = part.positions;
    mesh.normals.data = part.normals = part.positions + 3 * count;
    mesh.indices = part.indices = (void *)(part.normals + 3 * count);
    part.linear = (void *)(part.indices + part.index_count);
    mesh.colours.data = part.colours = (void *)(part.linear + 4 * count);
    span.only = 1u << material;
    ffl_status status = ffl_track_mesh(line, &span, &mesh, track->error);
    const double translation[] = {span.origin[0] - track->origin_x, 0,
                                  span.origin[2] - track->origin_z};
    if (status == FFL_OK && track->bend)
        track->bend(track->bend_user, translation, part.positions, part.normals, count);
    if (status == FFL_OK)
        ffl_io_gltf_append(track->file, primitives,
                           store_primitive(track, &part, material, translation));
    free(part.positions);
    return status;
}

static ffl_status add_span(io_track *track, const ffl_line *line, double start, double end)
{
    IO_TRY(ffl_io_poll(track->monitor, 0, track->error));
    ffl_line_point middle;
    ffl_line_at(line, (start + end) / 2, &middle);
    ffl_track_span span;
    ffl_track_span_init(&span, sizeof span);
    span.detail = track->detail;
    span.start = start;
    span.end = end;
    span.origin[0] = track->origin_x + round(middle.x - track->origin_x);
    span.origin[2] = track->origin_z + round(middle.z - track->origin_z);
    primitive parts[IO_TRACK_MATERIALS] = {0};
    for (unsigned i = 0; ffl_track_material_name((ffl_track_material)i); i++) {
        span.only = 1u << i;
        IO_TRY(
            ffl_track_counts(line, &span, &parts[i].vertex_count, &parts[i].index_count, track->error));
        if (parts[i].vertex_count > UINT16_MAX) {
            IO_TRY(add_span(track, line, start, (start + end) / 2));
            return add_span(track, line, (start + end) / 2, end);
        }
    }
    json_t *name = json_sprintf("track_%d", (int)track->node_count++), *primitives = json_array();
    int mesh = ffl_io_gltf_add(track->file, "meshes",
                               json_pack("{sO so}", "name", name, "primitives", primitives));
    ffl_io_gltf_add_to_scene(track->file, json_pack("{so si s[fff]}", "name", name, "mesh", mesh,
                                                    "translation", span.origin[0] - track->origin_x,
                                                    0.0, span.origin[2] - track->origin_z));
    for (unsigned i = 0; i < IO_TRACK_MATERIALS && track->file->status == FFL_OK; i++)
        if (parts[i].index_count)
            IO_TRY(add_primitive(track, line, span, (ffl_track_material)i, parts[i], primitives));
    return track->file->status;
}

ffl_status ffl_io_add_track(io_track *track, const ffl_line *line, double start, double end)
{
    for (int k = 0; k < 3 && !track->node_count; k++) {
        track->low[k] = INFINITY;
        track->high[k] = -INFINITY;
    }
    int spans = (int)ceil((end - start) / SPANS[track->detail]);
    double from = start;
    for (int i = 1; i <= spans; i++) {
        double to = i == spans ? end : start + (end - start) * i / spans;
        IO_TRY(add_span(track, line, from, to));
        from = to;
    }
    return FFL_OK;
}

/* ---- A course as a GLB */

typedef struct course_track {
    io_track track;
    io_step step;
    const io_course *course;
} course_track;

static ffl_status add_part(void *user, const io_part *part)
{
    course_track *own = user;
    double length = ffl_line_get_info(part->line)->length,
           done = part->start / own->course->options.length;
    double reach = part->end == part->start + length ? length : part->end - part->start;
    own->track.monitor = ffl_io_step(&own->step, own->course->monitor, done, done);
    return ffl_io_add_track(&own->track, part->line, part->is_backward ? length - reach : 0,
                            part->is_backward ? length : reach);
}

static ffl_status fill(io_course *course, io_gltf *file)
{
    const ffl_write_line_options *options = &course->options;
    course_track own = {
        {file, options->detail, options->origin_x, options->origin_z, .error = course->error},
        .course = course};
    IO_TRY(ffl_io_walk(course, add_part, &own));
    ffl_io_gltf_set(file, json_array_get(json_object_get(file->json, "scenes"), 0), "extras",
                    json_pack("{s[ff]}", "origin", options->origin_x, options->origin_z));
    return FFL_OK;
}

ffl_status ffl_io_write_line_glb(io_course *course, io_output *output)
{
    io_gltf file;
    ffl_status status = ffl_io_gltf_open(&file, "{}", course->error);
    if (status == FFL_OK)
        status = fill(course, &file);
    if (status == FFL_OK)
        status = ffl_io_gltf_write(&file, output);
    ffl_io_gltf_close(&file);
    return status;
}
