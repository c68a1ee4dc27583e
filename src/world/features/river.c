/* A river along given points. The waterworks plan and cut it. */
#include "world/waterworks/planning.h"

enum { WIDTH = FFL_LINE_OWN, MEANDER, SIDE_VALLEYS, MAX_CUT };

static const ffl_param_info PARAMS[] = {
    FFL_LINE_PARAMS("The points that it runs through, from its spring down, as rows of x and z"),
    [WIDTH] = FFL_NUMBER("width", "m", 10, 0.5, 1000, "Of its water"),
    [MEANDER] = FFL_NUMBER("meander", "", 0.5, 0, 1, "How far it winds between its points"),
    [SIDE_VALLEYS] = FFL_NUMBER("side_valleys", "", 0.5, 0, 1, "How far new valleys reach from it"),
    [MAX_CUT] = FFL_NUMBER("max_cut", "m", 60, 0, 1e4,
                           "The deepest that it may cut through rising ground; more is refused"),
};

static const double LONGEST_M = 1e6;

static const ffl_feature_type RIVER;

bool ffl_is_ordered_river(const ffl_feature *feature)
{
    return feature->type == &RIVER;
}

static ffl_status build(ffl_feature *feature, const ffl_world *world, ffl_error *error)
{
    const ffl_arg *args = feature->op->args;
    const double width = args[WIDTH].number;
    const double length = feature->place.corners[feature->place.corner_count - 1].along;
    if (length > LONGEST_M)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "points", "it is %.0f km long; the limit is %.0f km",
                        length / 1000, LONGEST_M / 1000);
    ffl_river_order *own = feature->op->state;
    *own = (ffl_river_order){
        &world->features,
        (float)width,
        (float)args[MEANDER].number,
        (float)args[MAX_CUT].number,
        args[MAX_CUT].is_set,
        (float)ffl_mind(40 + 3 * width + 7 * args[MAX_CUT].number, 1500 + 3 * width),
        (float)(args[SIDE_VALLEYS].number * ffl_mind(200 + 60 * width, ffl_mind(0.5 * length, 2000)))};
    feature->key += own->may_climb;
    feature->area =
        ffl_area_grown(feature->place.bounds, 10 * width + 20 + ffl_maxd(own->valley, 1.5 * own->side));
    return FFL_OK;
}

static ffl_status mask(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       float *shares)
{
    const ffl_waterworks *works = &((const ffl_river_order *)feature->state)->list->waterworks;
    const ffl_domain domain = {.window = *window};
    const float edge = (float)ffl_maxd(window->spacing_x, window->spacing_z);
    ffl_runs near;
    ffl_beside *beside;
    FFL_TRY(ffl_runs_near(job, works, FFL_AFTER_RIVERS, ffl_area_grown(ffl_domain_area(&domain), edge),
                          (ffl_whose){.only = feature}, &near));
    FFL_TRY(ffl_find_channels(job, &near, &domain, &beside));
    for (size_t i = 0; beside && i < ffl_domain_count(&domain); i++)
        shares[i] = ffl_clampf(0.5f - beside[i].past / edge, 0, ffl_minf(beside[i].width / edge, 1));
    return FFL_OK;
}

static const ffl_feature_type RIVER = {
    .mask = mask, .build = build, .phase = FFL_PHASE_WATER, .is_line = true, .width = WIDTH};

const ffl_node_type ffl_river_feature_node = {
    .info = {"river", "A river through your points, in a valley of its own", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_river_order),
    .feature = &RIVER,
};
