#include "world/features/list.h"

#include "world/features/spare.h"

/* Scattered points are shaped in batches no larger than this. */
enum { MOST_POINTS = 256 };
static const double WIDEST_BATCH_M = 2000;

double ffl_features_reach(double spacing)
{
    return FFL_FEATURE_REACH_SAMPLES * spacing + FFL_MARKS_REACH_M;
}

ffl_status ffl_features_near(ffl_job *job, const ffl_features *list, const ffl_domain *domain,
                             ffl_found *near)
{
    double reach = ffl_features_reach(ffl_maxd(domain->window.spacing_x, domain->window.spacing_z));
    return ffl_area_index_find(job, &list->index, ffl_area_grown(ffl_domain_area(domain), reach), near);
}

bool ffl_feature_is_read(const ffl_feature *feature, const ffl_feature *reader)
{
    const ffl_area *a = &feature->area, *b = &reader->reads;
    bool is_under =
        reader->type->phase == FFL_PHASE_EARTH
            ? feature->type->phase == FFL_PHASE_EARTH && feature < reader &&
                  ffl_area_span(feature->place.bounds) >= 2 * ffl_area_span(reader->place.bounds)
            : feature->type->phase < reader->type->phase;
    return is_under && a->west <= b->east && b->west <= a->east && a->north <= b->south &&
           b->north <= a->south;
}

static ffl_status shape_phase(ffl_job *job, const ffl_built_ground *built, const ffl_found *near,
                              ffl_phase phase, const ffl_domain *domain, float *heights)
{
    ffl_found earlier = {FFL_SCRATCH(job, uint64_t, near->count + 1), 0, 0};
    if (!earlier.numbers)
        return FFL_FAIL_MEMORY(job->error);
    ffl_mark mark = ffl_scratch_mark(job);
    const ffl_feature_type *done = NULL;
    for (size_t i = 0; i < near->count; i++) {
        const ffl_feature *feature = &built->list->members[near->numbers[i]];
        if (feature->type->phase != phase || !feature->type->shape || feature->type == done ||
            (built->reader && !ffl_feature_is_read(feature, built->reader)))
            continue;
        done = feature->type->works_as_one ? feature->type : done;
        FFL_TRY(
            ffl_feature_blame(feature, job->error,
                              ffl_shape_sparing(job, built->list, feature, &earlier, domain, heights)));
        if (phase == FFL_PHASE_EARTH && feature->op)
            earlier.numbers[earlier.count++] = near->numbers[i];
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

/* The one place where features get the ground. */
static ffl_status shape(ffl_job *job, const ffl_built_ground *built, const ffl_domain *domain,
                        float *heights)
{
    ffl_mark start = ffl_scratch_mark(job);
    ffl_found near;
    FFL_TRY(ffl_features_near(job, built->list, domain, &near));
    for (int phase = 0; phase < built->phases; phase++)
        FFL_TRY(phase == FFL_PHASE_WATER
                    ? ffl_waterworks_shape(job, &built->list->waterworks, domain, heights)
                    : shape_phase(job, built, &near, (ffl_phase)phase, domain, heights));
    ffl_scratch_rewind(job, start);
    return FFL_OK;
}

/* Points are halved until they lie close together, so that what is between them costs nothing. */
static ffl_status shape_points(ffl_job *job, const ffl_built_ground *built, ffl_domain points,
                               float *heights)
{
    ffl_area area = ffl_domain_area(&points);
    int count = points.window.width, half = count / 2;
    if (count <= MOST_POINTS &&
        ffl_maxd(area.east - area.west, area.south - area.north) <= WIDEST_BATCH_M)
        return shape(job, built, &points, heights);
    points.window.width = half;
    FFL_TRY(shape_points(job, built, points, heights));
    points.window.width = count - half;
    points.x += half;
    points.y = points.y ? points.y + half : NULL;
    points.z += half;
    return shape_points(job, built, points, heights + half);
}

ffl_status ffl_features_shape(ffl_job *job, const ffl_features *list, ffl_phase last,
                              const ffl_domain *domain, float *heights)
{
    const ffl_built_ground built = {list, NULL, (int)last + 1};
    return domain->x ? shape_points(job, &built, *domain, heights)
                     : shape(job, &built, domain, heights);
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    const ffl_built_ground *built = op->state;
    FFL_TRY(ffl_evaluate(job, built->list->natural, domain, out));
    return domain->x ? shape_points(job, built, *domain, out) : shape(job, built, domain, out);
}

const ffl_node_type ffl_built_ground_type = {.info = {"features", "", 1, false}, .evaluate = evaluate};

ffl_status ffl_features_mark(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             ffl_marks *marks)
{
    *marks = (ffl_marks){0};
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, &(ffl_domain){.window = *window}, &near));
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *feature = &list->members[near.numbers[i]];
        if (feature->type->mark)
            FFL_TRY(ffl_feature_blame(feature, job->error,
                                      feature->type->mark(job, feature, window, marks)));
        int material = feature->op ? (int)feature->op->args[FFL_FEATURE_MATERIAL].number - 1 : -1;
        if (material < 0)
            continue;
        FFL_TRY(ffl_marks_need_paint(job, window, marks, (ffl_material)material));
        FFL_TRY(ffl_feature_cover(job, feature, window, marks->paint, FFL_MATERIAL_COUNT, material));
    }
    return FFL_OK;
}

ffl_status ffl_features_draw(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             void *pixels, size_t row_stride)
{
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, &(ffl_domain){.window = *window}, &near));
    ffl_mark mark = ffl_scratch_mark(job);
    const ffl_feature_type *done = NULL;
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *feature = &list->members[near.numbers[i]];
        if (!feature->type->draw || feature->type == done)
            continue;
        done = feature->type->works_as_one ? feature->type : done;
        FFL_TRY(ffl_feature_blame(feature, job->error,
                                  feature->type->draw(job, feature, window, pixels, row_stride)));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

const ffl_feature *ffl_features_first_sight(const ffl_features *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->members[i].type->find_sight)
            return &list->members[i];
    return NULL;
}
