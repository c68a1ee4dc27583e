/* Lays a window from a corner that is given in metres. */
#include "base/float_mode.h"
#include "base/scalar.h"
#include "world/window.h"

/* A share of a sample that is only rounding. */
static const double TOLERANCE = 1e-6;

/* One axis of a window, since a heightmap's cells need not be square. */
typedef struct span {
    int64_t *first;
    int32_t *count;
    double spacing;
} span;

static span span_of(ffl_window *window, int axis)
{
    return axis ? (span){&window->row, &window->height, window->spacing_z}
                : (span){&window->column, &window->width, window->spacing_x};
}

static ffl_status snap(span own, double place, ffl_placement *placement, ffl_error *error)
{
    const double exact = place / own.spacing;
    if (!(fabs(place) <= FFL_MAX_POSITION))
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "origin", "`origin` is at %g m; the limit is %g m",
                        place, FFL_MAX_POSITION);
    const double whole = floor(fabs(exact)), nearest = whole + (fabs(exact) - whole >= 0.5);
    *own.first = (int64_t)(exact < 0 ? -nearest : nearest);
    placement->is_moved |= fabs(fabs(exact) - nearest) > TOLERANCE + 0x1p-51 * nearest;
    return FFL_OK;
}

static ffl_status fit(span own, span whole, int axis, ffl_placement *placement, ffl_error *error)
{
    const double start = (double)*whole.first * whole.spacing,
                 end = (double)(*whole.first + *whole.count - 1) * whole.spacing;
    const double before = -floor(TOLERANCE - start / own.spacing) - (double)*own.first;
    const double room = floor(end / own.spacing + TOLERANCE) - (double)*own.first + 1;
    if (*own.count == 0)
        *own.count = (int32_t)ffl_clampd(room, 1, FFL_MAX_SIDE + 1);
    if (room < 1 || before >= *own.count)
        return FFL_FAIL(
            error, FFL_ERROR_ARGUMENT, "origin",
            "`origin` puts the window outside the heightmap, whose %s runs from %.12g to %.12g m",
            axis ? "Z" : "X", start, end);
    placement->overhang = (int32_t)ffl_maxd(placement->overhang, ffl_maxd(before, *own.count - room));
    return FFL_OK;
}

ffl_status ffl_world_place_window(const ffl_world *world, double x, double z, ffl_window *window,
                                  ffl_placement *placement, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_place_window(world, x, z, window, placement, error));
    FFL_NEED(world, error);
    FFL_NEED(window, error);
    ffl_window w, extent = world->info.extent;
    ffl_placement found = {0};
    FFL_TRY(ffl_complete_window(world, window, &w, error));
    for (int axis = 0; axis < 2; axis++) {
        FFL_TRY(snap(span_of(&w, axis), axis ? z : x, &found, error));
        if (extent.width)
            FFL_TRY(fit(span_of(&w, axis), span_of(&extent, axis), axis, &found, error));
    }
    FFL_TRY(ffl_window_check(&w, error));
    *window = w;
    if (placement)
        *placement = found;
    return FFL_OK;
}
