/* The recipe's section "railway". */
#include "rail/main/railway.h"

#include "base/hash.h"
#include "base/memory.h"
#include "world/nodes/erosion.h"
#include "world/types.h"

enum { MAX_GRADE, MIN_RADIUS };
enum { COURSE, START_ON, START_SIZE }; /* FFL_MAIN_LINE_PARAMS */
enum { DIRECT, VALLEYS };

const char *const ffl_course_names[] = {[DIRECT] = "direct", [VALLEYS] = "valleys", NULL};

/* A line along the valleys goes a long way round to stay on the ground. */
static const ffl_tariff VALLEY_TARIFF = {.viaduct = 12,
                                         .over_water = 22,
                                         .tunnel = 15,
                                         .earthworks = 1 / 24.0f,
                                         .most_bench = INFINITY,
                                         .deck = INFINITY,
                                         .clearance = FFL_CLEARANCE_M,
                                         .cover = FFL_COVER_M};

/* The most that the ground may be cut below its lowest point, or filled above its highest. */
static const double EARTHWORKS_M = 16;

static const ffl_param_info PARAMS[] = {
    [MAX_GRADE] = FFL_NUMBER("max_grade", "", FFL_RAIL_GRADE, 0.005, 0.2,
                             "The steepest rise or fall: 0.035 is 3.5%"),
    [MIN_RADIUS] = FFL_NUMBER("min_radius", "m", FFL_RAIL_RADIUS_M, 10, 2000, "The tightest curve"),
};

ffl_status ffl_keep_copy(ffl_job *job, const void *value, size_t size, void **result, size_t *bytes)
{
    *result = ffl_alloc(job->context, *bytes = size, 1);
    if (!*result)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(*result, value, size);
    return FFL_OK;
}

ffl_status ffl_railway_recall(ffl_job *job, const ffl_railway *railway, ffl_cache_key key,
                              ffl_cache_maker *make, void *value, size_t size)
{
    ffl_cached cached;
    key.source = railway->key;
    FFL_TRY(ffl_cache_get(job, &key, make, railway, &cached));
    memcpy(value, cached.data, size);
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

ffl_railway ffl_railway_of(const ffl_world *world)
{
    const ffl_features *list = &world->features;
    if (ffl_main_line_in(list))
        return *ffl_main_line_in(list);
    ffl_railway r = {
        .country = ffl_country_of(world, FFL_WATER_DUG),
        .standard = {FFL_WAY_RAIL, FFL_RAIL_GRADE, FFL_RAIL_RADIUS_M, .max_deck = INFINITY}};
    int version = 1;
    for (int i = 0; i < world->root->type->param_count; i++) {
        const ffl_op *op = world->root->args[i].op;
        if (op && op->type == &ffl_railway_node) {
            r.standard.max_grade = op->args[MAX_GRADE].number;
            r.standard.min_radius = op->args[MIN_RADIUS].number;
            version = op->version;
        }
        if (world->root->type->params[i].choices == ffl_course_names) {
            const ffl_arg *line = world->root->args + i;
            r.keeps_to_valleys = line[COURSE].number == VALLEYS;
            r.start = (ffl_view_choice){(int)line[START_ON].number, line[START_SIZE].number};
        }
    }
    r.tariff = r.keeps_to_valleys ? VALLEY_TARIFF : FFL_MAIN_TARIFF;
    r.surveys_from_afar =
        r.keeps_to_valleys && r.country.valleys && ffl_is_continent(r.country.valleys->state);
    /* At wide spacings the dug water has no meanders, and no width. */
    r.country.water = r.keeps_to_valleys ? FFL_WATER_SEEN : FFL_WATER_DUG;
    const double behind[] = {r.standard.max_grade, r.standard.min_radius, r.country.sea_level,
                             r.country.spacing, version};
    r.key = ffl_hash_text(world->natural->key, "railway");
    for (size_t i = 0; i < sizeof behind / sizeof *behind; i++)
        r.key = ffl_hash_double(r.key, behind[i]);
    if (r.keeps_to_valleys)
        r.key = ffl_hash_double(ffl_hash_double(r.key, r.start.size), r.start.on);
    /* The line of a recipe with no other features is kept from release to release. With them, it is
     * laid on the ground and water that they leave. */
    r.country.has_features = false;
    for (const ffl_feature *f = list->members; list->listed && f < list->members + list->listed; f++)
        if (f->type->phase < FFL_PHASE_WAYS) {
            r.key = ffl_hash(r.key, f->key);
            r.country.has_features = true;
            r.country.water = FFL_WATER_SEEN;
        }
    ffl_railway_measure(&r);
    return r;
}

static ffl_status find_sight(ffl_job *job, const ffl_feature *feature, double *x, double *z)
{
    ffl_end first;
    FFL_TRY(ffl_joint_before(job, feature->state, 0, &first));
    *x = first.at.x;
    *z = first.at.z;
    return FFL_OK;
}

static const ffl_feature_type MAIN_LINE = {.shape = ffl_railway_shape,
                                           .mark = ffl_railway_mark,
                                           .draw = ffl_railway_draw,
                                           .find_sight = find_sight,
                                           .phase = FFL_PHASE_WAYS};

const ffl_railway *ffl_main_line_in(const ffl_features *list)
{
    for (size_t i = list->listed; i < list->count; i++)
        if (list->members[i].type == &MAIN_LINE)
            return list->members[i].state;
    return NULL;
}

/* The line may run anywhere. Which legs are near a window follows from their numbers. */
static ffl_status add_features(ffl_op *op, const ffl_world *world, ffl_features *list, ffl_error *error)
{
    ffl_railway *r = op->state;
    *r = ffl_railway_of(world);
    FFL_TRY(ffl_railway_check(r, error));
    const ffl_op *under = ffl_features_ground(list);
    ffl_feature line = {.type = &MAIN_LINE,
                        .state = r,
                        .area = bounds_grown((ffl_area){0}, FFL_MAX_POSITION),
                        .key = r->key,
                        .low = under->low - EARTHWORKS_M,
                        .high = under->high + EARTHWORKS_M};
    return ffl_features_add(list, &line, error);
}

const ffl_node_type ffl_railway_node = {
    .info = {"railway", "The main line, with its cuttings, embankments and ballast in the ground", 1,
             true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_railway),
    .add_features = add_features,
};
