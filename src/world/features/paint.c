/* A material, a clearing or a planting, over a place or wherever a node says. */
#include "base/simd.h"
#include "world/world.h"

enum { PROPS = FFL_AREA_OWN, MASK, WIDTH, SOFT };

static const char *const PLANTINGS[] = {"natural", "none", "trees", "bushes", "rocks", NULL};

static const ffl_param_info PARAMS[] = {
    FFL_AREA_PARAMS,
    [PROPS] = FFL_CHOICE("props", PLANTINGS, "What stands on it"),
    [MASK] = FFL_INPUT("mask", "", 1, false, "How strongly it is painted, from 0 to 1"),
    [WIDTH] =
        FFL_OPTIONAL("width", "m", 0.01, 1e6, "Makes its points a strip this wide, not an outline"),
    [SOFT] = FFL_NUMBER("soft", "m", 0, 0, 1e6, "The width of its fading edge"),
};

/* What a planting stands on, unless a material is given. */
static const ffl_material BEDS[FFL_PLANTINGS] = {[FFL_PLANT_TREES] = FFL_MATERIAL_FOREST,
                                                 [FFL_PLANT_BUSHES] = FFL_MATERIAL_SCRUB,
                                                 [FFL_PLANT_ROCKS] = FFL_MATERIAL_SCREE};

static ffl_status build(ffl_feature *feature, const ffl_world *world, ffl_error *error)
{
    (void)world;
    const ffl_arg *args = feature->op->args;
    const ffl_op *mask = args[MASK].op;
    bool has_place = feature->place.radius < FFL_MAX_POSITION;
    if (!has_place && !args[MASK].is_set)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "mask",
                        "it needs a place (`x`, `z` and `radius`, or `points`) or a `mask`");
    if (!mask && (args[MASK].number < 0 || args[MASK].number > 1))
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "mask", "its `mask` is %.10g; it must be from 0 to 1",
                        args[MASK].number);
    /* A picture ends at its edge, where as ground it would run on. */
    if (!has_place && mask && mask->attachment && mask->extent.width) {
        const ffl_window *w = &mask->extent;
        ffl_area a = ffl_area_grown(ffl_domain_area(&(ffl_domain){.window = *w}),
                                    0.5 * ffl_maxd(w->spacing_x, w->spacing_z));
        const double corners[] = {a.west, a.north, a.east, a.north, a.east, a.south, a.west, a.south};
        FFL_TRY(ffl_footprint_through(feature->op->context, FFL_FOOTPRINT_POLYGON, corners, 4, 0,
                                      &feature->place, error));
        feature->info.place = feature->place.bounds;
    }
    feature->area = ffl_area_grown(feature->place.bounds, 0.5 * args[SOFT].number);
    return FFL_OK;
}

static ffl_status apply_strength(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                                 float *shares)
{
    const ffl_arg *mask = &feature->op->args[MASK];
    const ffl_domain domain = {.window = *window};
    size_t count = ffl_domain_count(&domain);
    float *values = mask->op ? FFL_SCRATCH(job, float, ffl_pad_lanes(count)) : NULL;
    if (mask->op && !values)
        return FFL_FAIL_MEMORY(job->error);
    if (values)
        FFL_TRY(ffl_evaluate(job, mask->op, &domain, values));
    for (size_t i = 0; i < count; i++)
        shares[i] *= values ? ffl_clampf(values[i], 0, 1) : (float)mask->number;
    return FFL_OK;
}

static ffl_status mask(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       float *shares)
{
    ffl_footprint_mask(&feature->place, window, feature->op->args[SOFT].number, shares);
    return apply_strength(job, feature, window, shares);
}

/* A prop goes by its nearest sample, so a clearing takes in every sample that one in it could go by. */
static ffl_status clearing_mask(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                                float *shares)
{
    const ffl_domain domain = {.window = *window};
    double reach = 0.71 * ffl_maxd(window->spacing_x, window->spacing_z);
    for (ffl_samples s = ffl_samples_in(&domain, ffl_area_grown(feature->area, reach));
         ffl_samples_next(&s);)
        shares[s.index] = ffl_footprint_distance(&feature->place, s.x, s.z, 2 * reach) < reach ? 1 : 0;
    return apply_strength(job, feature, window, shares);
}

static ffl_status mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_marks *marks)
{
    const ffl_arg *args = feature->op->args;
    if (args[PROPS].number == 0)
        return FFL_OK;
    ffl_planting planting = (ffl_planting)(args[PROPS].number - 1);
    bool is_clearing = planting == FFL_PLANT_NOTHING;
    FFL_TRY(ffl_marks_need_plant(job, window, marks, planting));
    static const ffl_feature_type CLEARING = {.mask = clearing_mask};
    ffl_feature planted = *feature;
    planted.type = is_clearing && args[SOFT].number == 0 ? &CLEARING : feature->type;
    FFL_TRY(ffl_feature_cover(job, &planted, window, marks->plant, FFL_PLANTINGS, (int)planting));
    if (is_clearing || args[FFL_FEATURE_MATERIAL].number != 0)
        return FFL_OK;
    FFL_TRY(ffl_marks_need_paint(job, window, marks, BEDS[planting]));
    return ffl_feature_cover(job, feature, window, marks->paint, FFL_MATERIAL_COUNT,
                             (int)BEDS[planting]);
}

static const ffl_feature_type PAINT = {
    .mark = mark, .mask = mask, .build = build, .width = WIDTH, .may_be_everywhere = true};

const ffl_node_type ffl_paint_node = {
    .info = {"paint", "A material, a clearing or a planting, over a place or through a mask", 1, true},
    FFL_PARAMS(PARAMS),
    .feature = &PAINT,
};
