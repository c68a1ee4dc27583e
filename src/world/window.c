/* Checking a window, and choosing one that is worth looking at. A main line along the valleys finds
 * its start by the same search, so a change to the choice would move the ground of saved recipes. */
#include "world/window.h"

#include "base/float_mode.h"
#include "base/scalar.h"
#include "base/simd.h"
#include "world/surface/sand.h"
#include "world/types.h"
#include "world/water/water.h"

enum {
    DEFAULT_SIDE = 1025,
    VIEW_CELLS = 32,                  /* the search sees a view as this many cells across */
    SEARCH_SIDE = 3 * VIEW_CELLS + 1, /* and looks at three views by three */
    SEARCH_ROUNDS = 4                 /* each four times as wide, while it finds only sea */
};

/* Large rivers lie far apart, so a search with cells up to this size starts one round wider. */
static const double RIVER_SEARCH_M = 1024;

const char *const ffl_view_names[] = {"peaks", "rivers", "dunes", "towers", "origin", NULL};

static ffl_status check_axis(int64_t first, int32_t count, double spacing, const char *const names[3],
                             ffl_error *error)
{
    if (count < 1 || count > FFL_MAX_SIDE)
        return FFL_FAIL(error, count < 1 ? FFL_ERROR_ARGUMENT : FFL_ERROR_LIMIT, names[1],
                        "the %s is %d samples; it must be from 1 to %d", names[1], (int)count,
                        FFL_MAX_SIDE);
    if (!(spacing >= FFL_MIN_SPACING && spacing <= FFL_MAX_SPACING))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, names[2],
                        "the spacing is %g m; it must be from %g to %g m", spacing, FFL_MIN_SPACING,
                        FFL_MAX_SPACING);
    double farthest = ffl_maxd(fabs((double)first), fabs((double)first + count - 1));
    if (farthest * spacing > FFL_MAX_POSITION)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, names[0],
                        "the window reaches %g m from the origin; the limit is %g m",
                        farthest * spacing, FFL_MAX_POSITION);
    if (farthest > 0x1p52)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, names[0],
                        "a spacing of %g m is too fine to tell samples apart %g m from the origin",
                        spacing, farthest * spacing);
    return FFL_OK;
}

ffl_status ffl_window_check(const ffl_window *window, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_window_check(window, error));
    static const char *const ACROSS[] = {"column", "width", "spacing_x"};
    static const char *const DOWN[] = {"row", "height", "spacing_z"};
    FFL_NEED(window, error);
    FFL_TRY(check_axis(window->column, window->width, window->spacing_x, ACROSS, error));
    return check_axis(window->row, window->height, window->spacing_z, DOWN, error);
}

/* High land in the middle of the view scores, and land that its edge would cut counts against it, so
 * that an island gets framed whole. `worth` is 0 for sea. */
static float score_view(const float *worth)
{
    const int half = VIEW_CELLS / 2;
    float score = 0;
    for (int j = -half; j <= half; j++)
        for (int i = -half; i <= half; i++) {
            float out = (float)ffl_maxi(i * i, j * j) / (float)(half * half);
            score += worth[j * SEARCH_SIDE + i] * (1 - 1.3f * out);
        }
    return score;
}

/* Returns false if there is no land. */
static bool pick_view(float *heights, float sea_level, int *best_i, int *best_j)
{
    float top = sea_level, best = -INFINITY;
    for (int i = 0; i < SEARCH_SIDE * SEARCH_SIDE; i++)
        top = ffl_maxf(top, heights[i]);
    if (top == sea_level)
        return false;
    for (int i = 0; i < SEARCH_SIDE * SEARCH_SIDE; i++)
        heights[i] = heights[i] > sea_level ? 0.5f + (heights[i] - sea_level) / (top - sea_level) : 0;
    for (int j = -VIEW_CELLS; j <= VIEW_CELLS; j++)
        for (int i = -VIEW_CELLS; i <= VIEW_CELLS; i++) {
            const float *middle = heights + (SEARCH_SIDE / 2 + j) * SEARCH_SIDE + SEARCH_SIDE / 2 + i;
            if (*middle == 0)
                continue;
            /* Among equals, the nearest to the origin. */
            float score = score_view(middle) + 50 * *middle - 0.002f * (float)(i * i + j * j);
            if (score > best) {
                best = score;
                *best_i = i;
                *best_j = j;
            }
        }
    return best > -INFINITY;
}

typedef struct search {
    ffl_view_choice view;
    double x, z; /* the best place so far */
    bool found;
    bool at_rim;     /* it was the farthest place looked at, so the land may be better beyond */
    bool is_natural; /* it sees no features or edits */
} search;

/* The share of a view around a sample that is known to be land. */
static float land_around(const float *heights, float sea_level, int column, int row)
{
    const int half = VIEW_CELLS / 2;
    int land = 0;
    for (int j = ffl_maxi(row - half, 0); j <= ffl_mini(row + half, SEARCH_SIDE - 1); j++)
        for (int i = ffl_maxi(column - half, 0); i <= ffl_mini(column + half, SEARCH_SIDE - 1); i++)
            land += heights[j * SEARCH_SIDE + i] > sea_level;
    return (float)land / ((VIEW_CELLS + 1) * (VIEW_CELLS + 1));
}

/* Raises land by the catchment of its rivers instead, so that the largest far from the sea wins. */
static ffl_status rank_by_flow(ffl_job *job, const ffl_world *world, const ffl_window *window,
                               bool is_natural, float *heights)
{
    float *flow = FFL_SCRATCH(job, float, ffl_pad_lanes(SEARCH_SIDE * SEARCH_SIDE));
    if (!flow)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(is_natural ? ffl_sample_water(job, world, &(ffl_domain){.window = *window},
                                          (ffl_water_planes){.flow = flow, .is_natural = true})
                       : ffl_world_fill(job, world, window,
                                        &(ffl_target){.layer = FFL_LAYER_FLOW, .data = flow}, 1));
    const float sea_level = (float)world->info.sea_level;
    for (int i = 0; i < SEARCH_SIDE * SEARCH_SIDE; i++) {
        if (heights[i] <= sea_level)
            continue;
        float land = land_around(heights, sea_level, i % SEARCH_SIDE, i / SEARCH_SIDE);
        for (int squarings = 0; squarings < 4; squarings++)
            land *= land;
        heights[i] = sea_level + 1 + 1e-6f * flow[i] * land * land;
    }
    return FFL_OK;
}

/* Raises land by how much of it stands out as lone peaks, the more so beside a large river. */
static ffl_status rank_by_towers(ffl_job *job, const ffl_world *world, const ffl_window *window,
                                 float *heights)
{
    enum { COUNT = SEARCH_SIDE * SEARCH_SIDE, NEAR = 4 };
    float *flow = FFL_SCRATCH(job, float, COUNT), *proud = FFL_SCRATCH(job, float, COUNT);
    if (!flow || !proud)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(
        ffl_world_fill(job, world, window, &(ffl_target){.layer = FFL_LAYER_FLOW, .data = flow}, 1));
    for (int i = 0; i < COUNT; i++) {
        float around = -INFINITY;
        for (int k = 0; k < 9; k++)
            around =
                k == 4
                    ? around
                    : ffl_maxf(
                          around,
                          heights[ffl_clampi(i + (k / 3 - 1) * SEARCH_SIDE + k % 3 - 1, 0, COUNT - 1)]);
        proud[i] = ffl_clampf(heights[i] - around - 0.06f * (float)window->spacing_x, 0, 40);
    }
    const float sea_level = (float)world->info.sea_level;
    for (int i = 0; i < COUNT; i++) {
        float sum = 0;
        for (int j = -NEAR; j <= NEAR; j++)
            for (int k = -NEAR; k <= NEAR; k++)
                sum += proud[ffl_clampi(i + j * SEARCH_SIDE + k, 0, COUNT - 1)];
        const float land = land_around(heights, sea_level, i % SEARCH_SIDE, i / SEARCH_SIDE);
        if (heights[i] > sea_level)
            heights[i] =
                sea_level + 1 +
                ffl_minf(sum, 120) * land * land * land * (1 + 0.6f * ffl_ramp(0, 1e8f, flow[i]));
    }
    return FFL_OK;
}

/* Raises land by the depth of its sand instead. */
static ffl_status rank_by_sand(ffl_job *job, const ffl_world *world, const ffl_window *window,
                               float *heights)
{
    float *depth;
    FFL_TRY(ffl_sand_depth(job, world->natural, window, &depth));
    const float sea_level = (float)world->info.sea_level;
    for (int i = 0; depth && i < SEARCH_SIDE * SEARCH_SIDE; i++)
        heights[i] = heights[i] > sea_level ? sea_level + 1 + ffl_maxf(depth[i], 0) : heights[i];
    return FFL_OK;
}

static ffl_status look_around(ffl_job *job, const ffl_world *world, double cell, float *heights,
                              search *s)
{
    int64_t column = ffl_floor(s->x / cell + 0.5), row = ffl_floor(s->z / cell + 0.5);
    ffl_window window = {
        column - SEARCH_SIDE / 2, row - SEARCH_SIDE / 2, SEARCH_SIDE, SEARCH_SIDE, cell, cell};
    FFL_TRY(s->is_natural ? ffl_evaluate(job, world->natural, &(ffl_domain){.window = window}, heights)
                          : ffl_world_fill(job, world, &window, &(ffl_target){.data = heights}, 1));
    if (s->view.on == FFL_VIEW_ON_RIVERS)
        FFL_TRY(rank_by_flow(job, world, &window, s->is_natural, heights));
    if (s->view.on == FFL_VIEW_ON_DUNES)
        FFL_TRY(rank_by_sand(job, world, &window, heights));
    if (s->view.on == FFL_VIEW_ON_TOWERS)
        FFL_TRY(rank_by_towers(job, world, &window, heights));
    int i = 0, j = 0;
    if (pick_view(heights, (float)world->info.sea_level, &i, &j))
        *s = (search){s->view,
                      (double)(column + i) * cell,
                      (double)(row + j) * cell,
                      true,
                      ffl_maxi(i * i, j * j) == VIEW_CELLS * VIEW_CELLS,
                      s->is_natural};
    return FFL_OK;
}

/* Widens the search until it meets land, then narrows it again: a wide search's cells can be larger
 * than the whole view. */
static ffl_status find_land(ffl_job *job, const ffl_world *world, search *s)
{
    if (s->view.on == FFL_VIEW_ON_ORIGIN)
        return FFL_OK;
    float *heights = FFL_SCRATCH(job, float, ffl_pad_lanes(SEARCH_SIDE * SEARCH_SIDE));
    if (!heights)
        return FFL_FAIL_MEMORY(job->error);
    double cell = s->view.size / VIEW_CELLS;
    int widenings = 0;
    if (s->view.on == FFL_VIEW_ON_RIVERS && cell <= RIVER_SEARCH_M) {
        cell *= 4;
        widenings++;
    }
    FFL_TRY(look_around(job, world, cell, heights, s));
    for (; !s->found && widenings + 1 < SEARCH_ROUNDS && 4 * cell <= FFL_MAX_SPACING; widenings++)
        FFL_TRY(look_around(job, world, cell *= 4, heights, s));
    for (; s->found && widenings > 0; widenings--)
        FFL_TRY(look_around(job, world, cell /= 4, heights, s));
    return s->at_rim ? look_around(job, world, cell, heights, s) : FFL_OK;
}

ffl_status ffl_find_natural_view(ffl_job *job, const ffl_world *world, ffl_view_choice view, double *x,
                                 double *z)
{
    search land = {.view = view, .is_natural = true};
    FFL_TRY(find_land(job, world, &land));
    *x = land.x;
    *z = land.z;
    return FFL_OK;
}

static void cover_axis(int64_t first, int32_t count, double spacing, int64_t *new_first,
                       int32_t *new_count, double new_spacing)
{
    const double slack = 1e-6; /* of a sample, for ends that are whole but for rounding */
    double ratio = spacing / new_spacing, start = ceil((double)first * ratio - slack);
    *new_first = (int64_t)ffl_clampd(start, -0x1p62, 0x1p62);
    if (!*new_count)
        *new_count = (int32_t)ffl_clampd(floor(((double)first + count - 1) * ratio + slack) - start + 1,
                                         1, INT32_MAX);
}

ffl_status ffl_complete_window(const ffl_world *world, const ffl_window *given, ffl_window *window,
                               ffl_error *error)
{
    const ffl_window *extent = &world->info.extent;
    double usual = world->root->args[FFL_ROOT_VIEW_SIZE].number / (DEFAULT_SIDE - 1);
    ffl_window w = *given;
    if (w.spacing_x == 0)
        w.spacing_x = extent->width ? extent->spacing_x : usual;
    if (w.spacing_z == 0)
        w.spacing_z = extent->width ? extent->spacing_z : usual;
    int32_t width = w.width ? w.width : 1, height = w.height ? w.height : 1;
    FFL_TRY(ffl_window_check(
        &(ffl_window){-(width / 2), -(height / 2), width, height, w.spacing_x, w.spacing_z}, error));
    w.width = w.width || extent->width ? w.width : DEFAULT_SIDE;
    w.height = w.height || extent->width ? w.height : DEFAULT_SIDE;
    *window = w;
    return FFL_OK;
}

ffl_status ffl_world_find_window(const ffl_world *world, ffl_window *window, const ffl_monitor *monitor,
                                 ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_find_window(world, window, monitor, error));
    FFL_NEED(world, error);
    FFL_NEED(window, error);
    const ffl_window *extent = &world->info.extent;
    ffl_window w;
    FFL_TRY(ffl_complete_window(world, window, &w, error));
    if (extent->width) {
        cover_axis(extent->column, extent->width, extent->spacing_x, &w.column, &w.width, w.spacing_x);
        cover_axis(extent->row, extent->height, extent->spacing_z, &w.row, &w.height, w.spacing_z);
    } else {
        ffl_job job;
        ffl_call call;
        const ffl_arg *args = world->root->args;
        search land = {.view = {(int)args[FFL_ROOT_VIEW_ON].number, args[FFL_ROOT_VIEW_SIZE].number}};
        ffl_job_begin(&job, &call, world->context, monitor, error);
        const ffl_feature *sight = ffl_features_first_sight(&world->features);
        ffl_status status = sight ? sight->type->find_sight(&job, sight, &land.x, &land.z)
                                  : find_land(&job, world, &land);
        ffl_job_end(&job);
        FFL_TRY(status);
        w.column = ffl_floor(land.x / w.spacing_x + 0.5) - w.width / 2;
        w.row = ffl_floor(land.z / w.spacing_z + 0.5) - w.height / 2;
    }
    FFL_TRY(ffl_window_check(&w, error));
    *window = w;
    return FFL_OK;
}
