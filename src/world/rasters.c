/* The rasters that a world draws on. */
#include "world/world.h"

const ffl_raster *ffl_world_get_raster(const ffl_world *world, size_t index)
{
    for (size_t i = 0; world && i < world->op_count; i++) {
        const ffl_attachment *attachment = world->ops[i]->attachment;
        if (attachment && attachment->raster.width && index-- == 0)
            return &attachment->raster;
    }
    return NULL;
}
