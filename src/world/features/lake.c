/* A lake at a given level: its basin, and shores that are cut down or built up to meet it. Its water
 * and its outflow are among the waterworks. */
#include "world/features/lake.h"

#include "base/hash.h"
#include "erosion/lattice.h"
#include "world/features/survey.h"
#include "world/nodes/noise.h"
#include "world/world.h"

enum { LEVEL = FFL_AREA_OWN, DEPTH, BAYS, OUTFLOW };

static const char *const OUTFLOWS[] = {"stream", "none", NULL};

static const ffl_param_info PARAMS[] = {
    FFL_AREA_PARAMS,
    [LEVEL] = FFL_OPTIONAL("level", "m", -1e6, 1e6,
                           "Of its water; if left out, the mean height of the ground there"),
    [DEPTH] =
        FFL_OPTIONAL("depth", "m", 0.1, 1e4, "At its deepest; if left out, a fortieth of its span"),
    [BAYS] = FFL_NUMBER("bays", "", 0.5, 0, 1,
                        "How far the shore wanders in from the outline; 0 keeps it on it"),
    [OUTFLOW] = FFL_CHOICE("outflow", OUTFLOWS, "What leaves it, by the lowest way"),
};

static const float RIM_HEIGHT_M = 0.5f, CUT_SLOPE = 0.2f, FILL_SLOPE = 0.1f, MEADOW_SLOPE = 0.025f;
static const float RIM_REACH_M = 40;

typedef struct basin {
    const ffl_features *list;
    ffl_noise noise;
    float wander; /* the most that the shore lies inside the outline */
    float shelf;  /* how far in it gets deeper */
    float reach;  /* of its shores */
    float depth;
} basin;

static const ffl_feature_type LAKE;

bool ffl_is_ordered_lake(const ffl_feature *feature)
{
    return feature->type == &LAKE;
}

bool ffl_lake_has_outflow(const ffl_feature *lake)
{
    return lake->op->args[OUTFLOW].number == 0;
}

static ffl_status build(ffl_feature *feature, const ffl_world *world, ffl_error *error)
{
    const ffl_arg *args = feature->op->args;
    const double span = ffl_area_span(feature->place.bounds);
    if (args[LEVEL].is_set && args[LEVEL].number < world->info.sea_level)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "level",
                        "its `level` of %g m is under the sea, at %g m", args[LEVEL].number,
                        world->info.sea_level);
    const bool is_round = feature->place.form == FFL_FOOTPRINT_CIRCLE;
    basin *own = feature->op->state;
    *own = (basin){
        .list = &world->features,
        .wander = (float)(args[BAYS].number * span *
                          (is_round ? 0.28 : ffl_maxd(0.8 / (double)feature->place.point_count, 0.06))),
        .shelf = (float)(0.3 * span),
        .reach = (float)ffl_clampd(0.8 * span, 2 * RIM_REACH_M, 1500),
        .depth = (float)(args[DEPTH].is_set ? args[DEPTH].number : ffl_clampd(span / 40, 1, 80))};
    feature->area = ffl_area_grown(feature->place.bounds, own->reach);
    feature->reads_ground = !args[LEVEL].is_set;
    feature->reads = feature->place.bounds;
    feature->low = (args[LEVEL].is_set ? args[LEVEL].number : world->natural->low) - own->depth - 1;
    feature->high = (args[LEVEL].is_set ? args[LEVEL].number : world->natural->high) + 1 +
                    MEADOW_SLOPE * own->reach;
    const ffl_noise_settings settings = {.seed = ffl_hash_text(feature->op->seed, feature->info.name),
                                         .octaves = 5,
                                         .scale = ffl_maxd(span * (is_round ? 0.5 : 0.3), 0.1),
                                         .lacunarity = 2,
                                         .persistence = 0.45,
                                         .factor = 2.2};
    feature->key = ffl_hash_double(ffl_hash(feature->key, settings.seed), world->info.sea_level);
    return ffl_noise_init(&own->noise, &settings, error);
}

ffl_status ffl_lake_level(ffl_job *job, const ffl_feature *lake, float *level)
{
    ffl_survey survey = {.mean = lake->op->args[LEVEL].number};
    if (lake->reads_ground)
        FFL_TRY(ffl_feature_survey_surface(job, ((const basin *)lake->state)->list, lake, 0, &survey));
    *level = (float)ffl_maxd(survey.mean, lake->op->sea_level);
    return FFL_OK;
}

/* Lowers `past` to the distance from this lake's own shore, within `area`. The noise goes with the
 * lake, so that it keeps its shape when it is moved. */
static ffl_status add_shore(ffl_job *job, const ffl_feature *feature, ffl_area area,
                            const ffl_domain *domain, float *past)
{
    const basin *own = feature->state;
    const size_t room = ffl_pad_lanes(ffl_domain_count(domain));
    const ffl_mark mark = ffl_scratch_mark(job);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *noise = FFL_SCRATCH(job, float, room);
    if (!x || !z || !noise)
        return FFL_FAIL_MEMORY(job->error);
    size_t count = 0;
    for (ffl_samples s = ffl_samples_in(domain, area); ffl_samples_next(&s); count++) {
        x[count] = s.x - feature->place.x;
        z[count] = s.z - feature->place.z;
    }
    for (size_t i = count; i < ffl_pad_lanes(count); i++)
        x[i] = z[i] = 0;
    if (count)
        FFL_TRY(ffl_noise_points(job, &own->noise, x, NULL, z, count, noise));
    for (ffl_samples s = ffl_samples_in(domain, area); ffl_samples_next(&s); noise++) {
        const double outline =
            ffl_footprint_distance(&feature->place, s.x, s.z, own->reach + own->shelf + own->wander);
        const float inward = 0.5f + 0.5f * *noise / sqrtf(0.3f + *noise * *noise);
        past[s.index] = ffl_minf(past[s.index], (float)outline + own->wander * inward);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

bool ffl_lakes_are_one(const ffl_feature *a, const ffl_feature *b)
{
    return !a->reads_ground && !b->reads_ground &&
           a->op->args[LEVEL].number == b->op->args[LEVEL].number &&
           ffl_areas_meet(a->place.bounds, b->place.bounds);
}

ffl_status ffl_lake_shore(ffl_job *job, const ffl_feature *lake, const ffl_domain *domain, float **past)
{
    const ffl_features *list = ((const basin *)lake->state)->list;
    const size_t count = ffl_domain_count(domain);
    ffl_found near;
    if (!(*past = FFL_SCRATCH(job, float, count)))
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++)
        (*past)[i] = INFINITY;
    FFL_TRY(ffl_features_near(job, list, domain, &near));
    for (size_t n = 0; n < near.count; n++) {
        const ffl_feature *other = &list->members[near.numbers[n]];
        const ffl_area a = lake->area, b = other->area;
        if (other == lake || (other->type == &LAKE && ffl_lakes_are_one(lake, other)))
            FFL_TRY(add_shore(job, other,
                              (ffl_area){ffl_maxd(a.west, b.west), ffl_maxd(a.north, b.north),
                                         ffl_mind(a.east, b.east), ffl_mind(a.south, b.south)},
                              domain, *past));
    }
    return FFL_OK;
}

/* Ground that rises or falls from the water faster than a shore may is eased toward that slope, less
 * and less further out, so it keeps its own spurs and gullies. */
static float shore_height(const basin *own, float level, float past, float height)
{
    const float beach = 0.03f * own->reach, rim = ffl_minf(0.1f * past, RIM_HEIGHT_M);
    const float top = level + rim + CUT_SLOPE * past * past / (past + beach);
    if (height > top)
        return ffl_lerp(top, height, ffl_ramp(FFL_RIM_WIDTH_M, own->reach, past));
    const float meadow = 0.25f * own->reach, out = ffl_maxf(past - meadow, 0);
    const float bottom =
        level + rim + MEADOW_SLOPE * ffl_minf(past, meadow) - FILL_SLOPE * out * out / (out + meadow);
    const float kept =
        0.1f * ffl_ramp(FFL_RIM_WIDTH_M, meadow, past) + 0.9f * ffl_ramp(meadow, own->reach, past);
    return height < bottom ? ffl_lerp(ffl_minf(bottom, top), height, kept) : height;
}

static ffl_status shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                        float *heights)
{
    const basin *own = feature->state;
    float *past, level;
    FFL_TRY(ffl_lake_shore(job, feature, domain, &past));
    FFL_TRY(ffl_lake_level(job, feature, &level));
    for (size_t i = 0; i < ffl_domain_count(domain); i++) {
        const float in = ffl_minf(-past[i] / own->shelf, 1);
        if (past[i] < 0)
            heights[i] = level - water_step_below(own->depth * in * (2 - in)) - FFL_WATER_STEP;
        else if (past[i] < own->reach)
            heights[i] = shore_height(own, level, past[i], heights[i]);
    }
    return FFL_OK;
}

ffl_status ffl_lake_mend_rim(ffl_job *job, const ffl_feature *lake, const ffl_domain *domain,
                             float *heights)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    float *past, level;
    FFL_TRY(ffl_lake_shore(job, lake, domain, &past));
    FFL_TRY(ffl_lake_level(job, lake, &level));
    for (size_t i = 0; i < ffl_domain_count(domain); i++) {
        const float out = ffl_maxf(past[i] - FFL_RIM_WIDTH_M, 0), room = RIM_REACH_M - out;
        if (past[i] >= 0 && room > 0)
            heights[i] = ffl_maxf(heights[i], level + ffl_minf(0.1f * past[i], RIM_HEIGHT_M) -
                                                  0.5f * RIM_REACH_M * out * out / (room * (out + 2)));
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

static ffl_status mask(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       float *shares)
{
    const ffl_domain domain = {.window = *window};
    const float edge = (float)ffl_maxd(window->spacing_x, window->spacing_z);
    const size_t count = ffl_domain_count(&domain);
    for (size_t i = 0; i < count; i++)
        shares[i] = INFINITY;
    FFL_TRY(add_shore(job, feature, feature->area, &domain, shares));
    for (size_t i = 0; i < count; i++)
        shares[i] = ffl_clampf(0.5f - shares[i] / edge, 0, 1);
    return FFL_OK;
}

static const ffl_feature_type LAKE = {
    .shape = shape, .mask = mask, .build = build, .is_landform = true};

const ffl_node_type ffl_lake_node = {
    .info = {"lake", "A lake at a level of your choice, with shores and an outflow", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(basin),
    .feature = &LAKE,
};
