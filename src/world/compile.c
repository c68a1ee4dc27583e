/* From a recipe to a world. */
#include "base/context.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "world/edits/edited.h"
#include "world/key.h"
#include "world/program.h"
#include "world/recipe.h"
#include "world/world.h"

#include <string.h>

enum { MAX_DEPTH = 128 };

typedef struct visit {
    ffl_op *op;
    int depth; /* of the longest chain from this node down; 0 while it is being compiled */
} visit;

typedef struct compiler {
    const ffl_recipe *recipe;
    ffl_world *world;
    visit *visits; /* by node */
    ffl_error *error;
} compiler;

static ffl_op *new_op(compiler *c, const ffl_node_type *type)
{
    ffl_world *world = c->world;
    ffl_op **ops =
        ffl_grow(world->context, world->ops, &world->op_capacity, world->op_count + 1, sizeof(void *));
    if (!ops)
        return NULL;
    world->ops = ops;
    ffl_op *op = FFL_ALLOC_ZEROED(world->context, ffl_op, 1);
    if (!op)
        return NULL;
    op->type = type;
    op->context = world->context;
    op->seed = c->recipe->seed;
    op->sea_level = c->recipe->nodes[FFL_ROOT].settings[FFL_ROOT_SEA_LEVEL].number;
    op->version = 1;
    op->index = world->op_count;
    ops[world->op_count++] = op;
    for (int i = 0; i < type->param_count; i++)
        op->args[i].number = type->params[i].initial;
    if (type->state_bytes)
        op->state = ffl_alloc_zeroed(world->context, 1, type->state_bytes);
    return op->state || !type->state_bytes ? op : NULL;
}

static ffl_status finish(compiler *c, ffl_op *op);

/* Gives an input that has no node a constant, and a section that has none its defaults. */
static ffl_status supply_default(compiler *c, const ffl_param_info *info, ffl_arg *arg)
{
    bool section = info->kind == FFL_PARAM_SECTION;
    ffl_op *op =
        new_op(c, section ? ffl_node_type_named(c->recipe->catalog, info->name) : &ffl_constant_node);
    if (!op)
        return FFL_FAIL_MEMORY(c->error);
    if (!section)
        op->args[0].number = arg->number;
    arg->op = op;
    return finish(c, op);
}

/* Completes an op whose settings and connected inputs are in place. */
static ffl_status finish(compiler *c, ffl_op *op)
{
    const ffl_node_type *type = op->type;
    for (int i = 0; i < type->param_count; i++) {
        const ffl_param_info *info = &type->params[i];
        ffl_arg *arg = &op->args[i];
        if (info->required && !arg->is_set)
            return FFL_FAIL(c->error, FFL_ERROR_RECIPE, info->name, "the %s needs its '%s'",
                            type == &c->recipe->catalog->root ? "recipe" : type->info.name, info->name);
        if (!arg->op && (info->kind == FFL_PARAM_INPUT || info->kind == FFL_PARAM_SECTION))
            FFL_TRY(supply_default(c, info, arg));
        if (!arg->op)
            continue;
        if (info->kind == FFL_PARAM_INPUT && !ffl_is_ready_input(type, i))
            FFL_TRY(ffl_program_build(c->world->ops[arg->op->index], c->world->op_count, c->error));
        if (!op->extent.width)
            op->extent = arg->op->extent;
        if (ffl_is_ready_input(type, i) || (i == 0 && type->water != FFL_WATER_FOLLOWS))
            op->has_water |= arg->op->has_water;
    }
    op->has_water |= type->water == FFL_WATER_MADE;
    op->key = ffl_key_of(op, NULL);
    op->is_fleeting = ffl_has_fleeting_key(op);
    if (type->prepare)
        FFL_TRY(type->prepare(op, c->error));
    if (!(op->low >= -FFL_MAX_VALUE && op->high <= FFL_MAX_VALUE))
        return FFL_FAIL(c->error, FFL_ERROR_LIMIT, "",
                        "this %s node can give values from %g to %g; the limit is %g either way",
                        type->info.name, op->low, op->high, FFL_MAX_VALUE);
    return FFL_OK;
}

static ffl_status copy_settings(compiler *c, const ffl_recipe_node *node, ffl_op *op)
{
    op->attachment = ffl_attachment_retain(node->attachment);
    op->version = (int32_t)node->settings[op->type->param_count + FFL_VERSION_AFTER].number;
    for (int i = 0; i < op->type->param_count; i++) {
        const ffl_setting *setting = &node->settings[i];
        op->args[i].number = setting->number;
        op->args[i].is_set = setting->is_set;
        if (op->type->params[i].kind != FFL_PARAM_LIST || !setting->data)
            continue;
        void *list = ffl_alloc(op->context, setting->bytes, 1);
        if (!list)
            return FFL_FAIL_MEMORY(c->error);
        op->args[i].list = memcpy(list, setting->data, setting->bytes);
        op->args[i].count = setting->bytes / sizeof(double);
    }
    return FFL_OK;
}

static ffl_status compile_node(compiler *c, ffl_node n, int above);

static ffl_status share_section(compiler *c, ffl_op *op)
{
    ffl_node source = c->recipe->nodes[FFL_ROOT].settings[op->type->section].source;
    if (source == FFL_NO_NODE) {
        ffl_arg made = {0};
        FFL_TRY(supply_default(c, &c->recipe->catalog->root.params[op->type->section], &made));
        op->section = made.op;
        return FFL_OK;
    }
    if (!c->visits[source].op)
        FFL_TRY(compile_node(c, source, 1));
    op->section = c->visits[source].op;
    return FFL_OK;
}

static ffl_status compile_node(compiler *c, ffl_node n, int above)
{
    const ffl_recipe_node *node = &c->recipe->nodes[n];
    ffl_op *op = c->visits[n].op = new_op(c, node->type);
    if (!op)
        return FFL_FAIL_MEMORY(c->error);
    FFL_TRY(copy_settings(c, node, op));
    if (node->type->section)
        FFL_TRY(share_section(c, op));
    int below = 0;
    for (int i = 0; i < node->type->param_count; i++) {
        ffl_node source = node->settings[i].source;
        if (source == FFL_NO_NODE)
            continue;
        const visit *v = &c->visits[source];
        const char *name = node->type->params[i].name;
        if (v->op && !v->depth)
            return ffl_blame(c->error, n,
                             FFL_FAIL(c->error, FFL_ERROR_RECIPE, name,
                                      "the recipe has a cycle: this %s node feeds itself through '%s'",
                                      node->type->info.name, name));
        if (above + ffl_maxi(v->depth, 1) > MAX_DEPTH)
            return ffl_blame(c->error, n,
                             FFL_FAIL(c->error, FFL_ERROR_LIMIT, name,
                                      "nodes are nested more than %d deep", MAX_DEPTH));
        if (!v->op)
            FFL_TRY(compile_node(c, source, above + 1));
        op->args[i].op = v->op;
        below = ffl_maxi(below, v->depth);
    }
    c->visits[n].depth = below + 1;
    return ffl_blame(c->error, n, finish(c, op));
}

/* A feature's inputs get no constants in place of numbers, since features may be many. */
static ffl_status compile_feature(compiler *c, ffl_node n)
{
    const ffl_recipe_node *node = &c->recipe->nodes[n];
    ffl_op *op = new_op(c, node->type);
    if (!op)
        return FFL_FAIL_MEMORY(c->error);
    FFL_TRY(copy_settings(c, node, op));
    for (int i = 0; i < node->type->param_count; i++) {
        ffl_node source = node->settings[i].source;
        if (source == FFL_NO_NODE)
            continue;
        if (!c->visits[source].op)
            FFL_TRY(compile_node(c, source, 1));
        op->args[i].op = c->visits[source].op;
        FFL_TRY(ffl_blame(c->error, source,
                          ffl_program_build(c->visits[source].op, c->world->op_count, c->error)));
    }
    op->key = ffl_key_of(op, NULL);
    return ffl_features_list(&c->world->features, c->recipe, n, op, c->error);
}

static ffl_status compile_all(compiler *c)
{
    FFL_TRY(compile_node(c, FFL_ROOT, 0));
    for (size_t i = 0; i < c->recipe->feature_count; i++)
        FFL_TRY(compile_feature(c, c->recipe->features[i]));
    return FFL_OK;
}

static ffl_status describe(ffl_world *world, const ffl_recipe *recipe, const ffl_op *root,
                           ffl_error *error)
{
    world->root = root;
    world->natural = root->args[FFL_ROOT_HEIGHT].op;
    FFL_TRY(ffl_find_water_paths(world->natural, &world->water, error));
    world->info = (ffl_world_info){.sea_level = root->args[FFL_ROOT_SEA_LEVEL].number,
                                   .spacing = root->args[FFL_ROOT_SPACING].number,
                                   .key = root->key,
                                   .extent = world->natural->extent};
    int section;
    ffl_status status = ffl_features_gather(&world->features, world, &section, error);
    if (status != FFL_OK)
        return section < 0 ? status
                           : ffl_blame(error, recipe->nodes[FFL_ROOT].settings[section].source, status);
    world->water.is_wet |= world->features.waterworks.paths.is_wet;
    if (world->features.listed)
        world->info.key = ffl_hash(root->key, world->features.ground.key);
    world->height = world->features.count ? &world->features.ground : world->natural;
    world->info.low = world->height->low;
    world->info.high = world->height->high;
    return FFL_OK;
}

ffl_status ffl_world_create(const ffl_recipe *recipe, ffl_world **world, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_create(recipe, world, error));
    FFL_NEED(world, error);
    *world = NULL;
    FFL_NEED(recipe, error);
    ffl_context *context = recipe->context;
    ffl_world *made = FFL_ALLOC_ZEROED(context, ffl_world, 1);
    if (!made)
        return FFL_FAIL_MEMORY(error);
    made->context = ffl_context_retain(context);
    compiler c = {recipe, made, FFL_ALLOC_ZEROED(context, visit, recipe->count), error};
    ffl_status status = c.visits ? compile_all(&c) : FFL_FAIL_MEMORY(error);
    const ffl_op *root = c.visits ? c.visits[FFL_ROOT].op : NULL;
    ffl_free(context, c.visits);
    if (status == FFL_OK && root)
        status = describe(made, recipe, root, error);
    if (status != FFL_OK || !root) {
        ffl_world_destroy(made);
        return status;
    }
    *world = made;
    return FFL_OK;
}

void ffl_world_retain(const ffl_world *world)
{
    atomic_fetch_add(&((ffl_world *)world)->sharers, 1);
}

void ffl_world_release(const ffl_world *world)
{
    ffl_world_destroy((ffl_world *)world);
}

void ffl_world_destroy(ffl_world *world)
{
    if (!world || atomic_fetch_sub(&world->sharers, 1) > 0)
        return;
    if (world->base) {
        ffl_edited_world_free(world);
        return;
    }
    ffl_context *context = world->context;
    for (size_t n = 0; n < world->op_count; n++) {
        ffl_op *op = world->ops[n];
        for (int i = 0; i < op->type->param_count; i++)
            ffl_free(context, (void *)op->args[i].list);
        ffl_attachment_release(context, op->attachment);
        ffl_free(context, op->state);
        ffl_free(context, op->program);
        ffl_free(context, op);
    }
    ffl_free(context, world->water.steps);
    ffl_features_free(context, &world->features);
    ffl_free(context, world->ops);
    ffl_free(context, world);
    ffl_context_destroy(context);
}

const ffl_world_info *ffl_world_get_info(const ffl_world *world)
{
    return world ? &world->info : NULL;
}
