/* The recipe's section "railway". */
#include "rail/main/railway.h"

#include "base/hash.h"
#include "base/memory.h"

enum { MAX_GRADE, MIN_RADIUS };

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

ffl_status ffl_railway_recall(ffl_job *job, const ffl_railway *railway, ffl_railway_cached kind,
                              int64_t number, ffl_cache_maker *make, void *value, size_t size)
{
    ffl_cached cached;
    ffl_cache_key key = {.source = railway->key, .kind = (int32_t)kind, .x = number};
    FFL_TRY(ffl_cache_get(job, &key, make, railway, &cached));
    memcpy(value, cached.data, size);
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}

static ffl_status bind(ffl_op *op, const ffl_world *world, bool built, ffl_error *error)
{
    ffl_railway *r = op->state;
    r->country = ffl_country_of(world);
    r->standard = (ffl_standard){FFL_WAY_RAIL, op->args[MAX_GRADE].number, op->args[MIN_RADIUS].number};
    const double behind[] = {r->standard.max_grade, r->standard.min_radius, r->country.sea_level,
                             r->country.spacing, op->version};
    r->key = ffl_hash_text(world->natural->key, "railway");
    for (size_t i = 0; i < sizeof behind / sizeof *behind; i++)
        r->key = ffl_hash_double(r->key, behind[i]);
    ffl_railway_measure(r);
    op->key = r->key;
    op->extent = world->natural->extent;
    op->low = world->natural->low - EARTHWORKS_M;
    op->high = world->natural->high + EARTHWORKS_M;
    return built ? ffl_railway_check(r, error) : FFL_OK;
}

static ffl_status find_sight(ffl_job *job, const ffl_op *op, double *x, double *z)
{
    ffl_end first;
    FFL_TRY(ffl_joint_before(job, op->state, 0, &first));
    *x = first.at.x;
    *z = first.at.z;
    return FFL_OK;
}

static const ffl_works WORKS = {bind, ffl_railway_mark, ffl_railway_draw, find_sight};

const ffl_node_type ffl_railway_node = {
    .info = {"railway", "The main line, with its cuttings, embankments and ballast in the ground", 1,
             true},
    FFL_PARAMS(PARAMS),
    .state_bytes = sizeof(ffl_railway),
    .evaluate = ffl_railway_shape,
    .works = &WORKS,
};
