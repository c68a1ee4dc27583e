/* One look at the ground round a feature, before and after it, and at the natural lakes that it lowers.
 */
#include "erosion/lattice.h"
#include "world/waterworks/planning.h"

/* The cells across a small feature's area, and at most across a large one's. */
enum { FEWEST_ACROSS = 32, MOST_ACROSS = 512 };

static const double FINEST_CELL_M = 2;
static const float LEAST_DROP_M = 0.3f;

ffl_status ffl_look_over(ffl_job *job, const ffl_waterworks *works, const ffl_work *work, ffl_area own,
                         ffl_overview *view)
{
    const double span = ffl_area_span(own);
    double cell = FFL_HOLLOW_CELL_M;
    while (cell > FINEST_CELL_M && span < FEWEST_ACROSS * cell)
        cell /= 2;
    while (span > MOST_ACROSS * cell)
        cell *= 2;
    const ffl_area seen =
        ffl_area_grown(own, ffl_mind(0.15 * span + 4 * cell, work->margin - 3 * cell));
    const int64_t column = ffl_floor(seen.west / cell), row = ffl_floor(seen.north / cell);
    *view = (ffl_overview){
        .domain.window = {column, row, (int32_t)(ffl_floor(seen.east / cell) - column + 2),
                          (int32_t)(ffl_floor(seen.south / cell) - row + 2), cell, cell},
        .own = own};
    return ffl_sound(job, works, FFL_AFTER_RIVERS, NULL, &view->domain, &view->found);
}

/* A river is not level. */
static bool is_in_lake(const float *at, int w)
{
    int same = 0;
    for (int way = 0; *at > FFL_DRY && way < WAYS; way++)
        same += ffl_is_same_level(at[way_offset(way, w)], *at);
    return same >= 4;
}

/* The level of a natural lake that lies beside this dry sample, or FFL_DRY. */
static float lake_beside(const float *at, int w)
{
    for (int way = 0; *at == FFL_DRY && way < WAYS; way++)
        if (is_in_lake(at + way_offset(way, w), w))
            return at[way_offset(way, w)];
    return FFL_DRY;
}

static void lower(ffl_lowered_lakes *lakes, float was, float now)
{
    if (now > was - LEAST_DROP_M)
        return;
    int n = ffl_lowered_lake_at(lakes, was);
    if (n < 0 && lakes->count < FFL_MOST_LOWERED) {
        n = lakes->count++;
        lakes->was[n] = lakes->now[n] = was;
    }
    if (n >= 0)
        lakes->now[n] = ffl_minf(lakes->now[n], now);
}

/* A lake falls to the lowest point of its shore, as in erosion/water/lake_levels.c. */
ffl_status ffl_find_lowered_lakes(ffl_job *job, const ffl_waterworks *works, const ffl_overview *view,
                                  ffl_lowered_lakes *lakes)
{
    const ffl_sounding *found = &view->found;
    const int w = view->domain.window.width, count = (int)ffl_domain_count(&view->domain);
    float *levels = FFL_SCRATCH(job, float, count), *lifted = FFL_SCRATCH(job, float, count);
    if (!levels || !lifted)
        return FFL_FAIL_MEMORY(job->error);
    bool is_moved = false;
    for (int i = 0; i < count; i++) {
        const bool may_be =
            i >= 2 * w + 2 && i < count - 2 * w - 2 && found->ground[i] < found->natural[i];
        levels[i] = may_be ? lake_beside(found->natural_surface + i, w) : FFL_DRY;
        lifted[i] = levels[i] > FFL_DRY ? levels[i] : found->natural[i];
        is_moved |= levels[i] > FFL_DRY;
    }
    ffl_beside *beside;
    lakes->count = 0;
    if (is_moved)
        FFL_TRY(ffl_reshape(job, works, FFL_AFTER_RIVERS, NULL, &view->domain, lifted, &beside));
    for (int i = 0; is_moved && i < count; i++)
        lower(lakes, levels[i], lifted[i]);
    /* It also drains through a lower lake that is ordered in it. */
    for (int i = w + 1; i < count - w - 1; i++)
        if (found->lake[i] && ffl_lake_has_outflow(found->lake[i]) &&
            is_in_lake(found->natural_surface + i, w))
            lower(lakes, found->natural_surface[i], found->surface[i]);
    return FFL_OK;
}
