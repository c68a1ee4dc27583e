/* Level ground to build on, with banks that meet the land around it. */
#include "base/cache.h"
#include "base/memory.h"
#include "world/world.h"

enum { HEIGHT = FFL_AREA_OWN, WIDTH, SLOPE, BANK };

static const ffl_param_info PARAMS[] = {
    FFL_AREA_PARAMS,
    [HEIGHT] =
        FFL_OPTIONAL("height", "m", -1e6, 1e6, "If left out, the mean height of the ground there"),
    [WIDTH] =
        FFL_OPTIONAL("width", "m", 0.01, 1e6, "Makes its points a strip this wide, not an outline"),
    [SLOPE] = FFL_NUMBER("slope", "", 0.5, 0.01, 100, "Of its banks, as rise over run"),
    [BANK] = FFL_NUMBER("bank", "m", 200, 0, 1e5, "The farthest that its banks reach"),
};

static ffl_status build(ffl_feature *feature, const ffl_world *world, ffl_error *error)
{
    (void)world, (void)error;
    const ffl_arg *args = feature->op->args;
    feature->area = ffl_area_grown(feature->place.bounds, args[BANK].number);
    feature->low = feature->high = (float)args[HEIGHT].number;
    return FFL_OK;
}

static ffl_status shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                        float *heights)
{
    (void)job;
    const ffl_arg *args = feature->op->args;
    double level = args[HEIGHT].number, bank = args[BANK].number;
    for (ffl_samples s = ffl_samples_in(domain, feature->area); ffl_samples_next(&s);) {
        double past = ffl_footprint_distance(&feature->place, s.x, s.z, bank + 1);
        double most = ffl_maxd(past, 0) * args[SLOPE].number;
        if (past < bank)
            heights[s.index] = (float)ffl_clampd(heights[s.index], level - most, level + most);
    }
    return FFL_OK;
}

static ffl_status mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_marks *marks)
{
    return ffl_footprint_clear(job, &feature->place, window, 0, marks);
}

static const ffl_feature_type PAD = {
    .shape = shape, .mark = mark, .build = build, .is_held = true, .width = WIDTH};

const ffl_node_type ffl_pad_node = {
    .info = {"pad", "Level ground to build on, with no props", 1, true},
    FFL_PARAMS(PARAMS),
    .feature = &PAD,
};
