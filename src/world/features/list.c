#include "world/features/list.h"

#include "base/hash.h"
#include "base/memory.h"
#include "world/program.h"
#include "world/swath.h"
#include "world/world.h"

/* Scattered points are shaped in batches no larger than this. */
enum { MOST_POINTS = 256 };
static const double WIDEST_BATCH_M = 2000;

static ffl_status find_near(ffl_job *job, const ffl_features *list, const ffl_domain *domain,
                            ffl_found *near)
{
    const ffl_window *w = &domain->window;
    double reach = FFL_FEATURE_REACH_SAMPLES * ffl_maxd(w->spacing_x, w->spacing_z) + FFL_MARKS_REACH_M;
    ffl_area a = ffl_domain_area(domain);
    a = (ffl_area){a.west - reach, a.north - reach, a.east + reach, a.south + reach};
    return ffl_area_index_find(job, &list->index, a, near);
}

/* The one place where features get the ground. */
static ffl_status shape(ffl_job *job, const ffl_features *list, const ffl_domain *domain,
                        float *heights)
{
    ffl_mark start = ffl_scratch_mark(job);
    ffl_found near;
    FFL_TRY(find_near(job, list, domain, &near));
    ffl_mark mark = ffl_scratch_mark(job);
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *feature = &list->members[near.numbers[i]];
        if (feature->type->shape)
            FFL_TRY(feature->type->shape(job, feature, domain, heights));
        ffl_scratch_rewind(job, mark);
    }
    ffl_scratch_rewind(job, start);
    return FFL_OK;
}

/* Points are halved until they lie close together, so that what is between them costs nothing. */
static ffl_status shape_points(ffl_job *job, const ffl_features *list, ffl_domain points,
                               float *heights)
{
    ffl_area area = ffl_domain_area(&points);
    int count = points.window.width, half = count / 2;
    if (count <= MOST_POINTS &&
        ffl_maxd(area.east - area.west, area.south - area.north) <= WIDEST_BATCH_M)
        return shape(job, list, &points, heights);
    points.window.width = half;
    FFL_TRY(shape_points(job, list, points, heights));
    points.window.width = count - half;
    points.x += half;
    points.y = points.y ? points.y + half : NULL;
    points.z += half;
    return shape_points(job, list, points, heights + half);
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    const ffl_features *list = op->state;
    FFL_TRY(ffl_evaluate(job, list->natural, domain, out));
    return domain->x ? shape_points(job, list, *domain, out) : shape(job, list, domain, out);
}

static const ffl_node_type FINISHED_GROUND = {.info = {"features", "", 1, false}, .evaluate = evaluate};

ffl_status ffl_features_add(ffl_features *list, const ffl_feature *feature, ffl_error *error)
{
    ffl_op *ground = &list->ground;
    ffl_feature *members =
        ffl_grow(ground->context, list->members, &list->capacity, list->count + 1, sizeof *members);
    if (!members)
        return FFL_FAIL_MEMORY(error);
    list->members = members;
    members[list->count++] = *feature;
    ground->key = ffl_hash(ground->key, feature->key);
    ground->low = ffl_mind(ground->low, feature->low);
    ground->high = ffl_maxd(ground->high, feature->high);
    return FFL_OK;
}

const ffl_op *ffl_features_ground(const ffl_features *list)
{
    return &list->ground;
}

ffl_status ffl_features_gather(ffl_features *list, const ffl_world *world, int *section,
                               ffl_error *error)
{
    const ffl_op *root = world->root, *natural = list->natural = world->natural;
    list->ground = (ffl_op){.type = &FINISHED_GROUND,
                            .context = world->context,
                            .key = natural->key,
                            .low = natural->low,
                            .high = natural->high,
                            .extent = natural->extent,
                            .state = list};
    for (*section = 0; *section < root->type->param_count; ++*section) {
        const ffl_arg *arg = &root->args[*section];
        if (arg->is_set && arg->op && arg->op->type->add_features)
            FFL_TRY(arg->op->type->add_features(world->ops[arg->op->index], world, list, error));
    }
    *section = -1;
    if (!list->count)
        return FFL_OK;
    FFL_TRY(ffl_area_index_build(world->context, &list->members->area, sizeof *list->members,
                                 list->count, &list->index, error));
    return ffl_program_build(&list->ground, world->op_count, error);
}

void ffl_features_free(ffl_context *context, ffl_features *list)
{
    ffl_free(context, list->members);
    ffl_free(context, list->index.entries);
    ffl_free(context, list->ground.program);
}

double ffl_marks_far(const ffl_window *w)
{
    return 2 * sqrt(w->spacing_x * w->spacing_x + w->spacing_z * w->spacing_z) + FFL_MARKS_REACH_M;
}

ffl_status ffl_marks_need(ffl_job *job, const ffl_window *window, ffl_marks *marks)
{
    if (marks->past_stone)
        return FFL_OK;
    size_t count = (size_t)window->width * (size_t)window->height;
    ffl_marks made = {FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, count)};
    if (!made.past_stone || !made.past_clearing)
        return FFL_FAIL_MEMORY(job->error);
    const float far = (float)ffl_marks_far(window);
    for (size_t i = 0; i < count; i++)
        made.past_stone[i] = made.past_clearing[i] = far;
    *marks = made;
    return FFL_OK;
}

ffl_status ffl_features_mark(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             ffl_marks *marks)
{
    *marks = (ffl_marks){0};
    ffl_found near;
    FFL_TRY(find_near(job, list, &(ffl_domain){.window = *window}, &near));
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *feature = &list->members[near.numbers[i]];
        if (feature->type->mark)
            FFL_TRY(feature->type->mark(job, feature, window, marks));
    }
    return FFL_OK;
}

ffl_status ffl_features_draw(ffl_job *job, const ffl_features *list, const ffl_window *window,
                             void *pixels, size_t row_stride)
{
    ffl_found near;
    FFL_TRY(find_near(job, list, &(ffl_domain){.window = *window}, &near));
    ffl_mark mark = ffl_scratch_mark(job);
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *feature = &list->members[near.numbers[i]];
        if (feature->type->draw)
            FFL_TRY(feature->type->draw(job, feature, window, pixels, row_stride));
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
