/* Meshes of a window, and the chunks of a stream. */
#include "glue.h"

#include <math.h>
#include <stdint.h>

static ffl_status make_room(ffl_mesh *mesh, double vertices, double indices, int has_colours)
{
    mesh->positions.data = js_scratch(12 * vertices);
    mesh->normals.data = js_scratch(12 * vertices);
    mesh->colours.data = has_colours ? js_scratch(4 * vertices) : NULL;
    mesh->indices = js_scratch(4 * indices);
    return mesh->positions.data && mesh->normals.data && mesh->indices &&
                   (mesh->colours.data || !has_colours)
               ? FFL_OK
               : FFL_ERROR_MEMORY;
}

static ffl_status give_mesh(const ffl_mesh *mesh, size_t vertices, size_t indices, double error)
{
    js_begin("meshes");
    js_array("positions", JS_F32, mesh->positions.data, 3 * vertices);
    js_array("normals", JS_F32, mesh->normals.data, 3 * vertices);
    if (mesh->colours.data)
        js_array("colours", JS_U8, mesh->colours.data, 4 * vertices);
    js_array("indices", JS_U32, mesh->indices, indices);
    js_number("error", error);
    return FFL_OK;
}

CALL(grid, int has_colours)
{
    ffl_mesh mesh;
    size_t vertices, indices;
    ffl_mesh_init(&mesh, sizeof mesh);
    TRY(ffl_mesh_grid_counts(&js.window, &mesh, &vertices, &indices, &js.error));
    TRY(make_room(&mesh, (double)vertices, (double)indices, has_colours));
    TRY(ffl_mesh_grid(js.world, &js.window, &mesh, &js.monitor, &js.error));
    return give_mesh(&mesh, vertices, indices, 0);
}

static ffl_status read_adaptive(const ffl_adaptive *made, int has_colours)
{
    const ffl_adaptive_info *info = ffl_adaptive_get_info(made);
    const size_t vertices = (size_t)info->vertex_count, triangles = (size_t)info->triangle_count;
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    TRY(make_room(&mesh, (double)info->vertex_count, 3 * (double)info->triangle_count, has_colours));
    TRY(ffl_adaptive_read_vertices(made, &mesh, 0, vertices, &js.monitor, &js.error));
    TRY(ffl_adaptive_read_triangles(made, &mesh, 0, triangles, &js.error));
    return give_mesh(&mesh, vertices, 3 * triangles, info->error);
}

CALL(adaptive, int has_colours, double max_error, uint32_t max_triangles, double skirt)
{
    ffl_adaptive_options options;
    ffl_adaptive *made;
    ffl_adaptive_options_init(&options, sizeof options);
    options.max_error = max_error, options.max_triangles = max_triangles, options.skirt = skirt;
    TRY(ffl_adaptive_create(js.world, &js.window, &options, &js.monitor, &made, &js.error));
    const ffl_status status = read_adaptive(made, has_colours);
    ffl_adaptive_destroy(made);
    return status;
}

/* ---- Streams. JavaScript holds a stream's address, and knows a chunk by its address too. */

CALL(stream_open, int cells, double spacing, double budget_bytes)
{
    ffl_stream_options options;
    ffl_stream *stream;
    ffl_stream_options_init(&options, sizeof options);
    options.cells = cells;
    options.spacing_x = options.spacing_z = spacing;
    options.budget_bytes = budget_bytes > 0 ? (uint64_t)fmin(budget_bytes, 2e9) : options.budget_bytes;
    TRY(ffl_stream_create(js.world, &options, &stream, &js.error));
    size_t count;
    const uint16_t *indices = ffl_stream_get_indices(stream, FFL_TOPOLOGY_LIST, &count);
    js_begin("streams");
    js_number("address", (double)(uintptr_t)stream);
    js_array("indices", JS_U16, indices, count);
    return FFL_OK;
}

CALL(stream_close, ffl_stream *stream)
{
    ffl_stream_destroy(stream);
    return FFL_OK;
}

static void give_chunk(const ffl_chunk *c)
{
    const size_t count = (size_t)c->vertex_count;
    js_begin("arrived");
    js_number("id", (double)(uintptr_t)c);
    js_number("x", c->x);
    js_number("z", c->z);
    js_number("sizeX", c->size_x);
    js_number("sizeZ", c->size_z);
    js_number("low", c->low);
    js_number("high", c->high);
    js_number("level", c->level);
    js_array("positions", JS_F32, c->positions, 3 * count);
    js_array("normals", JS_F32, c->normals, 3 * count);
    js_array("colours", JS_U8, c->colours, 4 * count);
    js_array("parentHeights", JS_F32, c->parent_heights, count);
    js_array("parentNormals", JS_F32, c->parent_normals, 3 * count);
    js_array("parentColours", JS_U8, c->parent_colours, 4 * count);
}

static const ffl_frame *last_frame;

CALL(stream_update, ffl_stream *stream, const double *position, double distance, double seconds,
     double focal_pixels, double max_error_pixels, uint32_t max_triangles)
{
    ffl_view view;
    ffl_view_init(&view, sizeof view);
    for (int axis = 0; axis < 3; axis++)
        view.position[axis] = position[axis];
    view.distance = distance, view.seconds = seconds, view.focal_pixels = focal_pixels;
    view.max_error_pixels = max_error_pixels, view.max_triangles = max_triangles;
    const ffl_frame *frame = NULL;
    const ffl_status status = ffl_stream_update(stream, &view, &frame, &js.error);
    for (size_t i = 0; frame && i < frame->freed_count; i++) {
        js_begin("freed");
        js_number("id", (double)(uintptr_t)frame->freed[i]);
    }
    for (size_t i = 0; frame && i < frame->arrived_count; i++)
        give_chunk(frame->arrived[i]);
    last_frame = frame;
    if (frame) {
        js_begin("frames");
        js_number("pending", (double)frame->pending);
        js_number("settled", frame->settled);
        js_number("reach", frame->reach);
    }
    return status;
}

/* Of the update that was just made. */
CALL(stream_drawn, void)
{
    for (size_t i = 0; i < last_frame->drawn_count; i++) {
        const float *morph = last_frame->drawn[i]->morph;
        js_begin("drawn");
        js_number("id", (double)(uintptr_t)last_frame->drawn[i]);
        js_array("morph", JS_F64, (double[]){morph[0], morph[1], morph[2], morph[3]}, 4);
    }
    return FFL_OK;
}
