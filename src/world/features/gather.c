/* Compiles the recipe's list of features. */
#include "base/hash.h"
#include "base/memory.h"
#include "shared/describe.h"
#include "world/program.h"
#include "world/recipe.h"
#include "world/world.h"

#include <stdio.h>

const char *const ffl_feature_materials[] = {"natural", "grass", "forest", "scrub", "soil",
                                             "sand",    "scree", "rock",   "snow",  NULL};

/* ---- Refusals */

static ffl_status blame(const ffl_feature *feature, const char *where, ffl_error *error,
                        ffl_status status)
{
    if (!error || !feature->op || (status != FFL_ERROR_RECIPE && status != FFL_ERROR_LIMIT) ||
        error->node != FFL_NO_NODE)
        return status;
    /* The remedy is a key of the recipe, so the caller is not to rename it as one of its options. */
    size_t length;
    for (char *at = error->message; (at = (char *)ffl_find_mention(at, &length));)
        at[0] = at[length + 1] = '"';
    const ffl_feature_info *info = &feature->info;
    if (*info->name)
        ffl_error_set(error, status, error->field, "%s%s \"%.100s\": %s", where, info->type->name,
                      info->name, error->message);
    else
        ffl_error_set(error, status, error->field, "%s%s features.%zu: %s", where, info->type->name,
                      feature->number, error->message);
    return ffl_blame(error, info->node, status);
}

ffl_status ffl_feature_blame(const ffl_feature *feature, ffl_error *error, ffl_status status)
{
    if (status == FFL_OK)
        return FFL_OK;
    char where[320] = "";
    if (feature->info.line)
        snprintf(where, sizeof where, "%.300s:%d: ", *feature->path ? feature->path : "recipe",
                 (int)feature->info.line);
    return blame(feature, where, error, status);
}

/* A recipe has no path while its text is being read, and the reader knows the line of each key. */
static ffl_status name_in(const ffl_feature *feature, ffl_error *error, ffl_status status)
{
    return *feature->path ? ffl_feature_blame(feature, error, status)
                          : blame(feature, "", error, status);
}

/* ---- Places */

#define REFUSE(field, ...) FFL_FAIL(error, FFL_ERROR_RECIPE, field, __VA_ARGS__)

/* The rows of x and z that the recipe gives, unless it gives them by `x` and `z`. */
static ffl_status find_points(const ffl_recipe_node *node, const ffl_setting **points, ffl_error *error)
{
    static const int KEYS[] = {FFL_FEATURE_FILE, FFL_FEATURE_DEGREES, FFL_FEATURE_POINTS,
                               FFL_FEATURE_LONGITUDE, FFL_FEATURE_X};
    const ffl_feature_type *type = node->type->feature;
    const ffl_setting *s = node->settings;
    const ffl_param_info *params = node->type->params;
    int way = -1;
    for (int i = 0; i < (type->is_line ? 3 : 5); i++) {
        int w = KEYS[i];
        if (w >= FFL_LINE_OWN && s[w].is_set != s[w + 1].is_set)
            return REFUSE(params[w + !s[w].is_set].name, "it needs both `%s` and `%s`", params[w].name,
                          params[w + 1].name);
        bool is_centre = w == FFL_FEATURE_X && type->has_centre && way != FFL_FEATURE_LONGITUDE;
        if (s[w].is_set && way >= 0 && !is_centre)
            return REFUSE(params[w].name, "`%s` and `%s` both give its place; keep one", params[w].name,
                          params[way].name);
        way = s[w].is_set && way < 0 ? w : way;
    }
    bool is_plain = way < 0 || way == FFL_FEATURE_POINTS || way == FFL_FEATURE_X;
    *points = &s[is_plain ? FFL_FEATURE_POINTS : node->type->param_count + FFL_LOCATED_AFTER];
    if (!is_plain && !(*points)->is_set)
        return REFUSE(params[way].name, "no loader has turned its `%s` into metres", params[way].name);
    return FFL_OK;
}

static ffl_status find_place(ffl_feature *feature, const ffl_recipe_node *node, ffl_error *error)
{
    const ffl_feature_type *type = feature->type;
    const ffl_arg *args = feature->op->args;
    const ffl_setting *given;
    FFL_TRY(find_points(node, &given, error));
    const double *points = given->data;
    size_t count = given->bytes / (2 * sizeof *points);
    for (size_t i = 0; i < 2 * count; i++)
        feature->key = ffl_hash_double(feature->key, points[i]);
    double half = type->width ? 0.5 * args[type->width].number : 0;
    if (type->is_line)
        return ffl_footprint_through(feature->op->context, FFL_FOOTPRINT_LINE, points, count, half,
                                     &feature->place, error);

    const ffl_arg *x = &args[FFL_FEATURE_X], *z = &args[FFL_FEATURE_Z], *r = &args[FFL_FEATURE_RADIUS];
    bool is_strip = type->width && args[type->width].is_set;
    if (count > 1 && r->is_set)
        return REFUSE("radius", "`radius` is for a circle, and cannot go with several `points`");
    if (count > 1)
        return ffl_footprint_through(feature->op->context,
                                     is_strip ? FFL_FOOTPRINT_LINE : FFL_FOOTPRINT_POLYGON, points,
                                     count, is_strip ? half : 0, &feature->place, error);
    if (is_strip)
        return REFUSE("width", "`width` is for a line, which needs two `points` or more");
    if (!count && !x->is_set && !r->is_set && type->may_be_everywhere) {
        feature->place = ffl_footprint_circle(0, 0, 2 * FFL_MAX_POSITION);
        return FFL_OK;
    }
    if (!count && !x->is_set)
        return REFUSE("", "it needs a place: `x`, `z` and `radius`, or `points`");
    if (!r->is_set)
        return REFUSE("radius", "it needs a `radius`");
    feature->place =
        ffl_footprint_circle(count ? points[0] : x->number, count ? points[1] : z->number, r->number);
    return FFL_OK;
}

/* ---- The list */

static ffl_feature *append(ffl_context *context, ffl_features *list)
{
    ffl_feature *members =
        ffl_grow(context, list->members, &list->capacity, list->count + 1, sizeof *members);
    if (!members)
        return NULL;
    list->members = members;
    return memset(&members[list->count++], 0, sizeof *members);
}

static char *copy_text(ffl_context *context, const char *text)
{
    size_t bytes = strlen(text) + 1;
    char *copy = FFL_ALLOC(context, char, bytes);
    return copy ? memcpy(copy, text, bytes) : NULL;
}

ffl_status ffl_features_list(ffl_features *list, const ffl_recipe *recipe, ffl_node node, ffl_op *op,
                             ffl_error *error)
{
    const ffl_recipe_node *given = &recipe->nodes[node];
    const char *name = given->settings[op->type->param_count + FFL_NAME_AFTER].data;
    if (!list->path)
        list->path = copy_text(op->context, ffl_recipe_get_path(recipe));
    ffl_feature *feature = list->path ? append(op->context, list) : NULL;
    if (!feature)
        return FFL_FAIL_MEMORY(error);
    *feature = (ffl_feature){.type = op->type->feature,
                             .state = op->state,
                             .key = op->key,
                             .low = INFINITY,
                             .high = -INFINITY,
                             .op = op,
                             .info = {copy_text(op->context, name ? name : ""), &op->type->info,
                                      .node = node, .line = given->line},
                             .path = list->path,
                             .number = list->listed++};
    if (!feature->info.name)
        return FFL_FAIL_MEMORY(error);
    ffl_status status = FFL_OK;
    for (int i = 0; status == FFL_OK && i < op->type->param_count; i++)
        if (op->type->params[i].required && !op->args[i].is_set)
            status = REFUSE(op->type->params[i].name, "it needs its `%s`", op->type->params[i].name);
    if (status == FFL_OK)
        status = find_place(feature, given, error);
    feature->area = feature->info.place = feature->place.bounds;
    return name_in(feature, error, status);
}

static void take_in(ffl_op *ground, const ffl_feature *feature)
{
    ground->key = ffl_hash(ground->key, feature->key);
    ground->low = ffl_mind(ground->low, feature->low);
    ground->high = ffl_maxd(ground->high, feature->high);
}

ffl_status ffl_features_add(ffl_features *list, const ffl_feature *feature, ffl_error *error)
{
    ffl_feature *added = append(list->ground.context, list);
    if (!added)
        return FFL_FAIL_MEMORY(error);
    *added = *feature;
    take_in(&list->ground, feature);
    return FFL_OK;
}

const ffl_op *ffl_features_ground(const ffl_features *list)
{
    return &list->ground;
}

static ffl_op bare_ground(const ffl_op *natural, ffl_built_ground *state)
{
    return (ffl_op){.type = &ffl_built_ground_type,
                    .context = natural->context,
                    .seed = natural->seed,
                    .sea_level = natural->sea_level,
                    .key = natural->key,
                    .low = natural->low,
                    .high = natural->high,
                    .extent = natural->extent,
                    .state = state};
}

/* ---- The ground that a feature reads */

typedef struct reading {
    ffl_op op; /* first, so that a pointer to it frees the whole */
    ffl_built_ground state;
} reading;

static bool is_read(void *user, size_t number)
{
    const reading *r = user;
    return ffl_feature_is_read(&r->state.list->members[number], r->state.reader);
}

static void note_read(void *user, size_t number)
{
    reading *r = user;
    take_in(&r->op, &r->state.list->members[number]);
}

static ffl_status give_ground(ffl_features *list, ffl_feature *feature, ffl_error *error)
{
    reading *r = FFL_ALLOC(list->natural->context, reading, 1);
    if (!r)
        return FFL_FAIL_MEMORY(error);
    *r = (reading){bare_ground(list->natural, &r->state),
                   .state = {list, feature, ffl_maxi((int)feature->type->phase, 1)}};
    feature->ground = &r->op;
    ffl_area_index_visit_if(&list->index, feature->reads, is_read, note_read, r);
    if (feature->type->phase > FFL_PHASE_WATER)
        r->op.key += ffl_waterworks_key(&list->waterworks, feature->reads);
    feature->key = ffl_hash(feature->key, r->op.key);
    if (feature->type->settle) {
        feature->type->settle(feature, list);
        take_in(&list->ground, feature);
    }
    return ffl_program_build(&r->op, 1, error);
}

static ffl_status build(ffl_features *list, ffl_feature *feature, const ffl_world *world,
                        ffl_error *error)
{
    if (feature->type->build)
        FFL_TRY(feature->type->build(feature, world, error));
    feature->info.area = feature->area;
    take_in(&list->ground, feature);
    return FFL_OK;
}

ffl_status ffl_features_gather(ffl_features *list, const ffl_world *world, int *section,
                               ffl_error *error)
{
    const ffl_op *root = world->root;
    list->natural = world->natural;
    list->all = (ffl_built_ground){list, NULL, FFL_PHASES};
    list->ground = bare_ground(list->natural, &list->all);
    *section = -1;
    for (ffl_feature *f = list->members; list->listed && f < list->members + list->listed; f++)
        FFL_TRY(name_in(f, error, build(list, f, world, error)));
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
    for (int phase = 0; phase < FFL_PHASES; phase++) {
        if (phase == FFL_PHASE_WATER)
            FFL_TRY(ffl_waterworks_gather(&list->waterworks, world, error));
        for (ffl_feature *f = list->members; f < list->members + list->count; f++)
            if (f->reads_ground && (int)f->type->phase == phase)
                FFL_TRY(give_ground(list, f, error));
    }
    if (list->waterworks.count) {
        list->ground.low -= FFL_WATERWORKS_DEPTH_M;
        list->ground.high += FFL_WATERWORKS_HEIGHT_M;
    }
    return ffl_program_build(&list->ground, 1, error);
}

void ffl_features_free(ffl_context *context, ffl_features *list)
{
    for (size_t i = 0; i < list->count; i++) {
        ffl_feature *feature = &list->members[i];
        ffl_free(context, feature->ground ? feature->ground->program : NULL);
        ffl_free(context, (void *)feature->ground);
        ffl_free(context, (void *)feature->info.name);
        ffl_free(context, feature->owned);
        ffl_footprint_free(context, &feature->place);
    }
    ffl_waterworks_free(context, &list->waterworks);
    ffl_free(context, list->members);
    ffl_free(context, list->index.entries);
    ffl_free(context, list->path);
    ffl_free(context, list->ground.program);
}
