/* The "scatter" section, and the public way to its props. */
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/scalar.h"
#include "world/surface/props.h"

enum { CELL_SIZE, TREES, BUSHES, ROCKS, TREE_HEIGHT, SALT };

static const double MOST_SPOTS = 0x1p28, MOST_SPOTS_ACROSS_A_SAMPLE = 512;

static const ffl_param_info PARAMS[] = {
    [CELL_SIZE] =
        FFL_NUMBER("cell_size", "m", 7, 0.25, 1000, "The mean distance between trees in a forest"),
    [TREES] = FFL_NUMBER("trees", "", 1, 0, 10, "Multiplies the chance of a tree"),
    [BUSHES] = FFL_NUMBER("bushes", "", 1, 0, 10, "Multiplies the chance of a bush"),
    [ROCKS] = FFL_NUMBER("rocks", "", 1, 0, 10, "Multiplies the chance of a boulder"),
    [TREE_HEIGHT] = FFL_NUMBER("tree_height", "m", 14, 0.1, 200, "The mean height of a tree"),
    [SALT] = FFL_SALT,
};

static ffl_status prepare(ffl_op *op, ffl_error *error)
{
    (void)error;
    const ffl_arg *args = op->args;
    *(ffl_scatter_rules *)op->state =
        (ffl_scatter_rules){ffl_hash(ffl_hash_text(op->seed, "scatter"), (uint64_t)args[SALT].number),
                            args[CELL_SIZE].number,
                            (float)args[TREES].number,
                            (float)args[BUSHES].number,
                            (float)args[ROCKS].number,
                            (float)args[TREE_HEIGHT].number};
    return FFL_OK;
}

const ffl_node_type ffl_scatter_node = {
    .info = {"scatter", "How thickly trees, bushes and boulders stand", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_scatter_rules),
    .prepare = prepare,
};

static const ffl_scatter DEFAULTS = {.size = sizeof DEFAULTS, .share = 1};

void ffl_scatter_init(ffl_scatter *scatter, size_t size)
{
    ffl_sized_init(scatter, size, &DEFAULTS, sizeof DEFAULTS);
}

static ffl_status check_area(const ffl_scatter *a, double cell, ffl_error *error)
{
    FFL_TRY(ffl_window_check(&(ffl_window){0, 0, 1, 1, a->spacing, a->spacing}, error));
    if (!(a->share >= 0 && a->share <= 1))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "share", "share is %g; it must be from 0 to 1",
                        a->share);
    if (!(a->west <= a->east && a->north <= a->south))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, a->west <= a->east ? "south" : "east",
                        "east may not be less than west, nor south less than north");
    double farthest = ffl_maxd(ffl_maxd(-a->west, a->east), ffl_maxd(-a->north, a->south));
    if (farthest > FFL_MAX_POSITION)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "",
                        "the area reaches %g m from the origin; the limit is %g m", farthest,
                        FFL_MAX_POSITION);
    double width = a->east - a->west, depth = a->south - a->north;
    if ((width / cell + 1) * (depth / cell + 1) > MOST_SPOTS ||
        ffl_maxd(width, depth) / a->spacing > FFL_MAX_SIDE)
        return FFL_FAIL(
            error, FFL_ERROR_LIMIT, "",
            "the area is over 2^28 cells of %g m, or %d samples across; ask for it in parts", cell,
            FFL_MAX_SIDE);
    if (a->spacing > MOST_SPOTS_ACROSS_A_SAMPLE * cell)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "spacing",
                        "a spacing of %g m is over %g times the scatter's cell_size", a->spacing,
                        MOST_SPOTS_ACROSS_A_SAMPLE);
    return ffl_window_check(
        &(ffl_window){ffl_floor(farthest / a->spacing), 0, 1, 1, a->spacing, a->spacing}, error);
}

typedef struct output {
    ffl_prop *props;
    size_t capacity, count;
} output;

static void keep(void *user, const ffl_prop *props, size_t count)
{
    output *out = user;
    for (size_t i = 0; i < count && out->count + i < out->capacity; i++)
        out->props[out->count + i] = props[i];
    out->count += count;
}

ffl_status ffl_world_scatter(const ffl_world *world, const ffl_scatter *scatter, ffl_prop *props,
                             size_t capacity, size_t *count, const ffl_monitor *monitor,
                             ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status,
                        ffl_world_scatter(world, scatter, props, capacity, count, monitor, error));
    FFL_NEED(count, error);
    *count = 0;
    FFL_NEED(world, error);
    FFL_NEED(scatter, error);
    if (capacity)
        FFL_NEED(props, error);
    ffl_scatter area = DEFAULTS;
    FFL_TRY(ffl_sized_read(&area, sizeof area, scatter, "ffl_scatter", error));
    area.spacing = area.spacing == 0 ? world->info.spacing : area.spacing;
    const ffl_scatter_rules *rules = ffl_section_of(world, FFL_ROOT_SCATTER)->state;
    FFL_TRY(check_area(&area, rules->cell, error));
    output out = {props, capacity, 0};
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = ffl_find_props(&job, world, &area, true, keep, &out);
    ffl_job_end(&job);
    *count = status == FFL_OK ? out.count : 0;
    return status;
}
