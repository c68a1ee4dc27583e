/* A world's rivers as polylines. */
#include "base/float_mode.h"
#include "world/nodes/erosion.h"
#include "world/world.h"

ffl_status ffl_world_rivers(const ffl_world *world, const ffl_window *window, ffl_river_visitor *visit,
                            void *user, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_rivers(world, window, visit, user, monitor, error));
    FFL_NEED(world, error);
    FFL_NEED(visit, error);
    FFL_TRY(ffl_window_check(window, error));
    if (!world->rivers || world->rivers->type->hydrology != ffl_erosion_hydrology)
        return FFL_OK;
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = ffl_land_rivers(&job, world->rivers->state, window, visit, user);
    ffl_job_end(&job);
    return status;
}
