#include "io/read/file.h"

#include "io/place/site.h"

#include <stdlib.h>

static void release(void *user)
{
    io_file *file = user;
    file->close(file);
}

ffl_raster ffl_io_raster_of(io_file *file, double low, double high)
{
    const ffl_window *extent = &file->info.extent;
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.column = extent->column;
    raster.row = extent->row;
    raster.width = extent->width;
    raster.height = extent->height;
    raster.spacing_x = extent->spacing_x;
    raster.spacing_z = extent->spacing_z;
    raster.low = low;
    raster.high = high;
    raster.release = release;
    raster.user = file;
    return raster;
}

const ffl_file_info *ffl_io_file_of(const ffl_raster *raster)
{
    return raster && raster->release == release ? raster->user : NULL;
}

const ffl_file_info *ffl_recipe_get_file(const ffl_recipe *recipe)
{
    const ffl_file_info *file = NULL;
    io_heightmaps list = {0};
    bool has_masks = recipe && ffl_recipe_feature_at(recipe, 0) != FFL_NO_NODE &&
                     ffl_io_list_heightmaps(recipe, &list, NULL) == FFL_OK;
    for (size_t i = 0; !file && i < list.of_ground; i++)
        file = ffl_io_file_of(ffl_recipe_get_raster(recipe, list.nodes[i]));
    for (ffl_node node = 0; !file && !has_masks && recipe && ffl_recipe_get_type(recipe, node); node++)
        file = ffl_io_file_of(ffl_recipe_get_raster(recipe, node));
    free(list.nodes);
    return file;
}

ffl_status ffl_io_height_range(const ffl_world *world, const ffl_file_info *file,
                               const ffl_monitor *monitor, double *low, double *high, ffl_error *error)
{
    *low = ffl_world_get_info(world)->low;
    *high = ffl_world_get_info(world)->high;
    io_file *own = (io_file *)ffl_io_file_of(ffl_world_get_raster(world, 0));
    if (!file || !own || file->range_is_known || *low != -IO_UNCOUNTED_M || *high != IO_UNCOUNTED_M)
        return FFL_OK;
    IO_TRY(own->find_range(own, monitor, low, high, error));
    if (*low > *high)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "%s holds no heights: every sample is no-data or NaN",
                       file->path);
    *low = (float)*low; /* as a world has them */
    *high = (float)*high;
    return FFL_OK;
}
