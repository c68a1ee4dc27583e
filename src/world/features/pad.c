/* Level ground to build on, with banks that meet the land around it. */
#include "base/hash.h"
#include "world/features/spare.h"
#include "world/features/survey.h"
#include "world/world.h"

enum { HEIGHT = FFL_AREA_OWN, WIDTH, SLOPE, BANK };

static const ffl_param_info PARAMS[] = {
    FFL_AREA_PARAMS,
    [HEIGHT] =
        FFL_OPTIONAL("height", "m", -1e6, 1e6, "If left out, the mean height of the ground there"),
    [WIDTH] =
        FFL_OPTIONAL("width", "m", 0.01, 1e6, "Makes its points a strip this wide, not an outline"),
    [SLOPE] =
        FFL_OPTIONAL("slope", "", 0.01, 100,
                     "Of even banks, as rise over run; if left out, they look like natural ground"),
    [BANK] =
        FFL_OPTIONAL("bank", "m", 0, 1e5,
                     "The farthest that its banks reach; if left out, the pad's span, from 40 to 600"),
};

typedef struct bank_style {
    double cut_toe, fill_toe; /* the share of its reach in which a bank gains half its slope */
    double play;              /* the share by which that slope varies either way, in spurs */
} bank_style;

/* A natural bank starts almost level, so it draws no ring round the pad. Its fill is the shorter, to
 * spare a shore. */
static const bank_style NATURAL = {0.4, 0.12, 0.75}, EVEN = {0.02, 0.02, 0};
static const double NATURAL_SLOPE = 0.4, SPURS_IN_REACH = 3.5;
static const double FRINGE_SHARE = 0.2, WIDEST_FRINGE_M = 120; /* of its breadth: see `fray` */

static const float FREEBOARD_M = 1; /* of a pad that is given no height, over the water that it is in */

typedef struct pad {
    const ffl_features *list;
    double reach; /* of its banks */
} pad;

static ffl_status build(ffl_feature *feature, const ffl_world *world, ffl_error *error)
{
    (void)error;
    const ffl_arg *args = feature->op->args;
    double reach = args[BANK].is_set ? args[BANK].number
                                     : ffl_clampd(ffl_area_span(feature->place.bounds), 40, 600);
    *(pad *)feature->op->state = (pad){&world->features, reach};
    feature->area = ffl_area_grown(feature->place.bounds, reach);
    feature->reads_ground = !args[HEIGHT].is_set;
    feature->reads = feature->place.bounds;
    if (args[HEIGHT].is_set) {
        feature->low = feature->high = (float)args[HEIGHT].number;
    } else {
        feature->key = ffl_hash_double(feature->key, world->info.sea_level);
        feature->high =
            ffl_maxd(world->water.count ? world->natural->high : -INFINITY, world->info.sea_level) +
            FREEBOARD_M;
    }
    return FFL_OK;
}

/* Smooth noise from -1 to 1. */
static double lobes(uint64_t seed, double x, double z)
{
    int64_t column = ffl_floor(x), row = ffl_floor(z);
    float corners[4];
    for (int c = 0; c < 4; c++)
        corners[c] = ffl_hash_unit(ffl_hash_cell(seed, column + c % 2, row + c / 2));
    return 2 * ffl_bilinear(corners, 2, ffl_ramp(0, 1, (float)(x - (double)column)),
                            ffl_ramp(0, 1, (float)(z - (double)row))) -
           1;
}

/* From -1 to 1, by the part of the edge that the sample lies off, so that spurs run down the bank. The
 * way to the edge is measured over a wide step, which has no seam where two edges are equally near. */
static double spurs(const ffl_feature *feature, const ffl_samples *s, double past, double reach)
{
    const ffl_footprint *place = &feature->place;
    double step = 0.5 * past, far = 2 * reach, rate = SPURS_IN_REACH / ffl_maxd(reach, 1);
    double east = s->x - place->x - ffl_footprint_distance(place, s->x + step, s->z, far) +
                  ffl_footprint_distance(place, s->x - step, s->z, far);
    double south = s->z - place->z - ffl_footprint_distance(place, s->x, s->z + step, far) +
                   ffl_footprint_distance(place, s->x, s->z - step, far);
    uint64_t seed = feature->op->seed;
    return 0.7 * lobes(seed, rate * east, rate * south) +
           0.3 * lobes(~seed, rate * (2.2 * east + 1.6 * south), rate * (2.2 * south - 1.6 * east));
}

/* The share of the ground's rise above the pad, or fall below it, that stays at `past` metres out. The
 * bank is a rounded ramp that holds the ground down, and eases into it. More and more of what the ramp
 * takes is given back, so it ends within its reach whatever the ground, and keeps its spurs and
 * gullies. */
static double kept_share(const ffl_feature *feature, const ffl_samples *s, double past, double rise)
{
    double reach = ((const pad *)feature->state)->reach;
    const ffl_arg *slope = &feature->op->args[SLOPE];
    const bank_style *style = slope->is_set ? &EVEN : &NATURAL;
    double ramp = (slope->is_set ? slope->number : NATURAL_SLOPE) * past * past /
                  (past + (rise > 0 ? style->cut_toe : style->fill_toe) * reach);
    if (fabs(rise) <= 0.4 * (1 - style->play) * ramp)
        return 1;
    if (style->play > 0)
        ramp *= 1 + style->play * spurs(feature, s, past, reach);
    double over = fabs(rise) / ramp, eased = ffl_maxd(1.6 - over, 0);
    double held = over <= 0.4 ? 1 : (1 - eased * eased / 2.4) / over;
    double out = past / reach;
    return held + (1 - held) * out * out * (3 - 2 * out);
}

static ffl_status shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                        float *heights)
{
    const pad *own = feature->state;
    ffl_samples s = ffl_samples_in(domain, feature->area);
    if (!ffl_samples_next(&s))
        return FFL_OK;
    ffl_survey survey = {.mean = feature->low};
    if (feature->reads_ground)
        FFL_TRY(ffl_feature_survey_surface(job, own->list, feature, FREEBOARD_M, &survey));
    const double level = (float)survey.mean;
    do {
        double past = ffl_footprint_distance(&feature->place, s.x, s.z, own->reach + 1);
        double rise = heights[s.index] - level;
        if (past <= 0) {
            heights[s.index] = (float)level;
        } else if (past < own->reach) {
            double lost = 1 - kept_share(feature, &s, past, rise);
            if (lost > 0)
                heights[s.index] = (float)(heights[s.index] - rise * lost);
        }
    } while (ffl_samples_next(&s));
    return FFL_OK;
}

/* On natural banks the pad's material runs on a little way, in tongues and patches. */
static ffl_status fray(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_material material, ffl_marks *marks)
{
    const pad *own = feature->state;
    const ffl_footprint *place = &feature->place;
    const ffl_area *b = &place->bounds;
    const double across =
        place->radius > 0 ? 2 * place->radius : ffl_mind(b->east - b->west, b->south - b->north);
    const double fringe = ffl_mind(FRINGE_SHARE * across, ffl_mind(WIDEST_FRINGE_M, own->reach));
    const ffl_domain domain = {.window = *window};
    if (fringe <= 0)
        return FFL_OK;
    ffl_found neighbours;
    FFL_TRY(ffl_marks_need_paint(job, window, marks, material));
    FFL_TRY(ffl_features_near(job, own->list, &domain, &neighbours));
    ffl_keep_spared(own->list, feature, &neighbours);
    const uint64_t seed = ffl_hash_text(feature->op->seed, "fringe");
    for (ffl_samples s = ffl_samples_in(&domain, ffl_area_grown(*b, fringe)); ffl_samples_next(&s);) {
        const double past = ffl_footprint_distance(place, s.x, s.z, fringe + 1);
        if (past <= -fringe || past >= fringe) /* just inside too, where the mask fades */
            continue;
        const double x = (s.x - place->x) / fringe, z = (s.z - place->z) / fringe;
        const double wear = 0.55 * lobes(seed, 0.7 * x, 0.7 * z) +
                            0.3 * lobes(seed + 1, 1.9 * x + 1.4 * z, 1.9 * z - 1.4 * x) +
                            0.15 * lobes(seed + 2, 7 * x - 3 * z, 7 * z + 3 * x);
        const float edge = (float)ffl_clampd(0.45 + 0.9 * wear, 0.05, 1);
        ffl_marks_paint(marks, s.index, material,
                        ffl_ramp(edge, 0.4f * edge, (float)(past / fringe)) *
                            (float)ffl_done_share(own->list, feature, &neighbours, &s, past));
    }
    return FFL_OK;
}

static ffl_status mark(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                       ffl_marks *marks)
{
    const ffl_arg *args = feature->op->args;
    if (args[FFL_FEATURE_MATERIAL].number > 0 && !args[SLOPE].is_set)
        FFL_TRY(
            fray(job, feature, window, (ffl_material)(args[FFL_FEATURE_MATERIAL].number - 1), marks));
    return ffl_footprint_clear(job, &feature->place, window, 0, marks);
}

static const ffl_feature_type PAD = {
    .shape = shape, .mark = mark, .build = build, .is_held = true, .width = WIDTH};

const ffl_node_type ffl_pad_node = {
    .info = {"pad", "Level ground to build on, with no props", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(pad),
    .feature = &PAD,
};
