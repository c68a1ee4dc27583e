#include "io/export/simplify.h"

#include "farfell/adaptive.h"

#include <stdlib.h>

static void keep(void *user)
{
    (void)user;
}

static ffl_status make_world(const io_tile *tile, const io_field *field, ffl_recipe **recipe,
                             ffl_world **world)
{
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = field->width;
    raster.height = field->height;
    raster.spacing_z = field->spacing_z / field->spacing_x; /* only the shape of a cell matters */
    raster.heights = field->heights;
    raster.release = keep;
    ffl_node node;
    IO_TRY(ffl_recipe_create_lean(tile->job->context, recipe, tile->error));
    IO_TRY(ffl_recipe_add(*recipe, "heightmap", &node, tile->error));
    IO_TRY(ffl_recipe_set_raster(*recipe, node, &raster, tile->error));
    IO_TRY(ffl_recipe_connect(*recipe, FFL_ROOT, "height", node, tile->error));
    return ffl_world_create(*recipe, world, tile->error);
}

static ffl_status find_holes(void *user, const ffl_window *part, uint8_t *holes, ffl_error *error)
{
    (void)error;
    const io_field *field = user;
    for (int64_t j = part->row; j < part->row + part->height; j++)
        for (int64_t i = part->column; i < part->column + part->width; i++)
            *holes++ = i >= 0 && i < field->width && j >= 0 && j < field->height &&
                       field->outside[j * field->width + i];
    return FFL_OK;
}

static ffl_status read_mesh(const io_tile *tile, const ffl_adaptive *adaptive, double spacing_z,
                            io_shape *shape)
{
    const ffl_adaptive_info *info = ffl_adaptive_get_info(adaptive);
    size_t vertices = (size_t)info->vertex_count, triangles = (size_t)info->triangle_count;
    if (!triangles)
        return FFL_OK;
    if (!ffl_io_shape_reserve(shape, vertices, 3 * triangles))
        return IO_FAIL_MEMORY(tile->error);
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.indices = shape->indices;
    mesh.positions.data = shape->vertices;
    IO_TRY(ffl_adaptive_read_vertices(adaptive, &mesh, 0, vertices, tile->monitor, tile->error));
    for (io_vertex *at = shape->vertices; at < shape->vertices + vertices;
         at++) /* it holds x, y and z */
        *at = (io_vertex){at->i, (float)(int32_t)(at->height / spacing_z + 0.5), at->j};
    shape->vertex_count = vertices;
    shape->index_count = 3 * triangles;
    return ffl_adaptive_read_triangles(adaptive, &mesh, 0, triangles, tile->error);
}

ffl_status ffl_io_simplify(const io_tile *tile, const io_field *field, double max_error,
                           io_shape *shape, double *reached)
{
    ffl_adaptive_options options;
    ffl_adaptive_options_init(&options, sizeof options);
    options.max_error = max_error;
    options.find_holes = field->outside ? find_holes : NULL;
    io_field own = *field;
    options.holes_user = &own;
    ffl_recipe *recipe = NULL;
    ffl_world *world = NULL;
    ffl_adaptive *adaptive = NULL;
    ffl_status status = make_world(tile, field, &recipe, &world);
    if (status == FFL_OK)
        status = ffl_adaptive_create(world, &ffl_world_get_info(world)->extent, &options, tile->monitor,
                                     &adaptive, tile->error);
    if (status == FFL_OK) {
        *reached = ffl_adaptive_get_info(adaptive)->error;
        status = read_mesh(tile, adaptive, field->spacing_z / field->spacing_x, shape);
    }
    ffl_adaptive_destroy(adaptive);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    return status;
}
