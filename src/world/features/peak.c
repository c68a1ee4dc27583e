/* A mountain, hill, mesa or volcano, whose summit is exactly at its height. */
#include "world/features/peak.h"

#include "base/hash.h"
#include "world/features/flank.h"
#include "world/features/survey.h"
#include "world/world.h"

enum { HEIGHT = FFL_AREA_OWN, FORM, RUGGED, CRATER, CRATER_DEPTH, SALT };
enum { MOUNTAIN, HILL, MESA, VOLCANO };

static const char *const FORMS[] = {"mountain", "hill", "mesa", "volcano", NULL};

static const ffl_param_info PARAMS[] = {
    FFL_AREA_PARAMS,
    [HEIGHT] =
        FFL_PARAM(NUMBER, "height", "m", "Of its summit", .low = -1e6, .high = 1e6, .required = true),
    [FORM] = FFL_CHOICE("form", FORMS, "What kind of landform it is"),
    [RUGGED] = FFL_NUMBER("rugged", "", 1, 0, 2, "Multiplies the depth of its valleys and gullies"),
    [CRATER] =
        FFL_OPTIONAL("crater", "m", 0.01, 1e6,
                     "The radius of a volcano's crater; if left out, an eighth of the volcano's"),
    [CRATER_DEPTH] = FFL_OPTIONAL("crater_depth", "m", 0, 1e6,
                                  "From the summit to the crater's floor; if left out, what suits it"),
    [SALT] = FFL_SALT,
};

static const ffl_flank_style STYLES[] = {
    [MOUNTAIN] = {5, 0.36f, 0.13f, 0.32f, 0.042f, 0.415f, 0.1f, 0.25f},
    [HILL] = {4, 0.2f, 0.15f, 0.42f, 0.042f, 0.33f, 0.7f, 0.35f},
    [MESA] = {6, 0.28f, 0.2f, 0.26f, 0.026f, 0.39f, 0.2f, 0.3f},
    [VOLCANO] = {8, 0.03f, 0.07f, 0.17f, 0.019f, 0.42f, 0.15f, 0.22f},
};

/* Shares of the radius. */
static const double USUAL_CRATER = 0.125, WIDEST_CRATER = 0.8;
static const double RIM_PLAY = 0.2; /* of the crater's: its rim strays this far from the circle */
static const double DRIFT_RADII =
    5; /* a peak that moves this far moves one radius through its pattern */
static const float SUMMIT_ROUNDING = 0.004f;
static const float SUMMIT = 0.06f; /* within this, the peak replaces even ground that is higher */

typedef struct peak {
    ffl_flank flank;
    ffl_footprint top; /* the summit, or the crater's rim */
    ffl_footprint summit;
    double radius;      /* an outline's mean */
    float crater;       /* as a share of that */
    float gap_x, gap_z; /* towards the lowest part of the rim */
} peak;

/* Rises from 0 to 8 and falls again, as `v` grows by 16. */
static float zigzag(double v)
{
    return (float)fabs(v - 16 * floor(v / 16) - 8);
}

/* The pattern drifts slowly with the peak's position. So two peaks differ, but one that is dragged
 * keeps its looks from each step to the next. */
static void deal_arms(peak *p, const ffl_op *op)
{
    uint64_t seed = ffl_hash(ffl_hash_text(op->seed, "peak"), (uint64_t)op->args[SALT].number);
    double east = p->top.x / (DRIFT_RADII * p->radius), south = p->top.z / (DRIFT_RADII * p->radius);
    double turn = ffl_hash_unit(seed) + 0.7 * east + 0.43 * south;
    ffl_flank *f = &p->flank;
    *f = (ffl_flank){STYLES[(int)op->args[FORM].number], (uint32_t)seed, (float)(turn - floor(turn)),
                     zigzag(east), .south = zigzag(south)};
    f->style.star *= (float)op->args[RUGGED].number;
    f->style.depth *= (float)op->args[RUGGED].number;
    for (int i = 0; i < f->style.arms + 2; i++) {
        int arm = i % f->style.arms;
        f->ridge[i] = 0.4f * ffl_hash_unit(ffl_hash_cell(seed, arm, 0));
        f->middle[i] = 0.3f + 0.4f * ffl_hash_unit(ffl_hash_cell(seed, arm, 1));
        f->valley[i] = 0.7f + 0.3f * ffl_hash_unit(ffl_hash_cell(seed, arm, 2));
    }
    ffl_segment gap = ffl_segment_between(0.5, 0.5, zigzag(16 * turn) / 8, zigzag(16 * turn + 4) / 8);
    p->gap_x = (float)gap.east;
    p->gap_z = (float)gap.south;
}

/* Of a lattice over an outline, the point that is deepest within it. */
static void find_middle(const ffl_footprint *place, ffl_footprint *top)
{
    enum { ACROSS = 33 };
    const ffl_area *b = &place->bounds;
    double span = ffl_area_span(*b), best = INFINITY;
    for (int j = 0; j < ACROSS; j++)
        for (int i = 0; i < ACROSS; i++) {
            double x = b->west + (i + 0.5) / ACROSS * (b->east - b->west);
            double z = b->north + (j + 0.5) / ACROSS * (b->south - b->north);
            double score = ffl_footprint_distance(place, x, z, span) +
                           1e-3 * (fabs(x - place->x) + fabs(z - place->z));
            if (score < best)
                best = score, top->x = x, top->z = z;
        }
}

static ffl_status build(ffl_feature *feature, const ffl_world *world, ffl_error *error)
{
    (void)world;
    const ffl_arg *args = feature->op->args;
    const ffl_footprint *place = &feature->place;
    peak *p = feature->op->state;
    p->top = ffl_footprint_circle(place->x, place->z, 0);
    if (args[FFL_FEATURE_X].is_set)
        p->top = ffl_footprint_circle(args[FFL_FEATURE_X].number, args[FFL_FEATURE_Z].number, 0);
    else if (place->corners)
        find_middle(place, &p->top);
    double span = ffl_area_span(place->bounds);
    double room = -ffl_footprint_distance(place, p->top.x, p->top.z, span);
    if (room <= 0)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "points",
                        "its summit, at %.10g, %.10g, is not inside its outline", p->top.x, p->top.z);
    p->radius = place->corners ? 0.5 * (room + 0.5 * span) : place->radius;
    deal_arms(p, feature->op);

    for (int key = CRATER; key <= CRATER_DEPTH; key++)
        if (args[key].is_set && args[FORM].number != VOLCANO)
            return FFL_FAIL(error, FFL_ERROR_RECIPE, PARAMS[key].name, "`%s` needs the `form` volcano",
                            PARAMS[key].name);
    if (args[FORM].number == VOLCANO)
        p->top.radius = args[CRATER].is_set ? args[CRATER].number : USUAL_CRATER * room;
    if (p->top.radius > WIDEST_CRATER * room)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, "crater", "its `crater` is too wide; %.6g m would fit",
                        WIDEST_CRATER * room);
    p->crater = (float)(p->top.radius / room);
    p->summit = ffl_footprint_circle(p->top.x - p->gap_x * p->top.radius,
                                     p->top.z - p->gap_z * p->top.radius, RIM_PLAY * p->top.radius);

    feature->reads_ground = true;
    feature->reads = place->bounds;
    feature->high = (float)args[HEIGHT].number;
    feature->low = (float)(args[HEIGHT].number - args[CRATER_DEPTH].number);
    return FFL_OK;
}

/* The share of the peak's height that is left at a descent of `t`. */
static float profile(const peak *p, int form, float t)
{
    float q = 1 - t;
    switch (form) {
    case MOUNTAIN:
        q = 1 - t * t / (t + SUMMIT_ROUNDING * q);
        return q * q * (1.75f - 0.75f * q);
    case HILL:
        return (1 - t * t) * (1 - t * t) / (1 + 2.5f * t * t);
    case MESA: { /* a domed cap, two cliffs with a ledge between, and a skirt of scree */
        float cap = ffl_minf(t / 0.55f, 1), skirt = ffl_minf(q / 0.42f, 1);
        return ffl_maxf(1 - 0.04f * cap * cap - 0.28f * ffl_ramp(0.54f, 0.57f, t) -
                            0.13f * ffl_ramp(0.59f, 0.61f, t) -
                            0.55f * (1 - skirt * skirt * (1.25f - 0.25f * skirt)),
                        0);
    }
    default:
        q = ffl_minf(q / (1 - p->crater), 1);
        return q * q * (1.25f - 0.25f * q);
    }
}

typedef struct levels {
    double base, summit, floor;
} levels;

/* The peak rises from the ground itself at its foot, and from that ground's mean higher up, so old
 * valleys do not show through. It buries the ground, but for its summit, where it also cuts. */
static float height_at(const peak *p, int form, const levels *l, float x, float z, float t,
                       double ground)
{
    double share = profile(p, form, t), cuts = ffl_ramp(p->crater + SUMMIT, p->crater, t);
    double under = ground + (l->base - ground) * share * (2 - share);
    double height = l->summit - (l->summit - under) * (1 - share);
    if (form == VOLCANO) {
        float facing = (x * p->gap_x + z * p->gap_z) / (sqrtf(x * x + z * z) + 1e-6f);
        height -= 0.35 * ffl_mind(l->summit - l->floor, l->summit - l->base) *
                  ffl_ramp(-0.4f, 1.1f, facing) * share * share * share *
                  ffl_ramp(3 * p->crater, p->crater, t);
        double wall = ffl_clampd((t / p->crater - 0.25) / 0.7, 0, 1);
        wall = wall * wall * (1.6 - 0.6 * wall);
        height = wall < 1 ? l->floor + (height - l->floor) * wall : height;
    }
    return (float)(height + (1 - cuts) * ffl_maxd(ground - height, 0));
}

static ffl_status find_levels(ffl_job *job, const ffl_feature *feature, levels *l)
{
    const peak *p = feature->state;
    const ffl_arg *args = feature->op->args;
    ffl_survey survey;
    FFL_TRY(ffl_feature_survey(job, feature, &p->top, &survey));
    l->summit = (float)args[HEIGHT].number;
    if (survey.top > l->summit)
        return FFL_FAIL(job->error, FFL_ERROR_RECIPE, "height",
                        "its summit is at %.10g m, but the ground there is already %.1f m high",
                        l->summit, survey.top);
    l->base = ffl_mind(survey.mean, survey.top);
    l->floor = args[CRATER_DEPTH].is_set
                   ? feature->low
                   : l->summit - ffl_mind(0.55 * p->top.radius, 0.8 * (l->summit - l->base));
    return FFL_OK;
}

static ffl_status shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                        float *heights)
{
    const peak *p = feature->state;
    const ffl_footprint *place = &feature->place;
    size_t room = ffl_domain_count(domain) + FFL_MAX_LANES, count = 0;
    float *x = FFL_SCRATCH(job, float, 3 * room);
    size_t *indices = FFL_SCRATCH(job, size_t, room);
    if (!x || !indices)
        return FFL_FAIL_MEMORY(job->error);
    float *z = x + room, *descents = z + room;
    /* Any outline is stretched to a circle of radius 1 round the summit. */
    const double span = ffl_area_span(place->bounds);
    for (ffl_samples s = ffl_samples_in(domain, feature->area); ffl_samples_next(&s);) {
        double within = -ffl_footprint_distance(place, s.x, s.z, span);
        if (within <= 0)
            continue;
        double east = s.x - p->top.x, south = s.z - p->top.z;
        double scale = 1 / (within + sqrt(east * east + south * south));
        x[count] = (float)(east * scale);
        z[count] = (float)(south * scale);
        indices[count++] = s.index;
    }
    if (!count)
        return FFL_OK;
    for (size_t i = count; i < count + FFL_MAX_LANES; i++)
        x[i] = z[i] = 0;
    levels l;
    FFL_TRY(find_levels(job, feature, &l));
    float spacing = (float)(ffl_maxd(domain->window.spacing_x, domain->window.spacing_z) / p->radius);
    FFL_PICK_KERNELS(ffl_flanks, job->context)->descent(&p->flank, x, z, count, spacing, descents);
    int form = (int)feature->op->args[FORM].number;
    for (size_t i = 0; i < count; i++)
        if (descents[i] < 1)
            heights[indices[i]] =
                height_at(p, form, &l, x[i], z[i], ffl_maxf(descents[i], 0), heights[indices[i]]);
    return FFL_OK;
}

static const ffl_feature_type PEAK = {
    .shape = shape, .build = build, .is_landform = true, .has_centre = true};

const ffl_footprint *ffl_peak_summit(const ffl_feature *feature)
{
    return feature->type == &PEAK ? &((const peak *)feature->state)->summit : NULL;
}

const ffl_footprint *ffl_peak_top(const ffl_feature *feature)
{
    return feature->type == &PEAK ? &((const peak *)feature->state)->top : NULL;
}

const ffl_node_type ffl_peak_node = {
    .info = {"peak", "A mountain, hill, mesa or volcano, with its summit at a given height", 1, true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(peak),
    .feature = &PEAK,
};
