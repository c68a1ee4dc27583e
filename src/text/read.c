/* A recipe from text and settings, with its heightmaps loaded and checked. */
#include "shared/float_mode.h"
#include "shared/sized.h"
#include "text/builder.h"
#include "text/graph.h"
#include "text/lookalikes.h"
#include "text/paths.h"
#include "text/print.h"

static const ffl_open_options DEFAULT_OPTIONS = {.size = sizeof(ffl_open_options)};

void ffl_open_options_init(ffl_open_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

static bool needs_loading(const text_builder *builder, ffl_node node)
{
    if (ffl_graph_is_feature(builder->recipe, node))
        return ffl_graph_value(builder->recipe, node, "degrees").is_set ||
               ffl_graph_value(builder->recipe, node, "longitude").is_set ||
               ffl_graph_value(builder->recipe, node, "file").is_set;
    if (!ffl_graph_node_is(builder->recipe, node, "heightmap") ||
        !*ffl_graph_value(builder->recipe, node, "file").text)
        return false;
    for (const text_origin *o = builder->origins; o && o < builder->origins + builder->origin_count;
         o++)
        if (o->node == node || ffl_graph_node_is(builder->recipe, o->node, "place") ||
            strcmp(o->param, "place") == 0)
            return true;
    return !ffl_recipe_get_raster(builder->recipe, node);
}

static ffl_status load(const text_builder *builder, ffl_node node, const ffl_open_options *options)
{
    ffl_error *error = builder->error;
    const char *file = ffl_graph_value(builder->recipe, node, "file").text;
    if (!options->load && options->unchecked && !ffl_recipe_get_raster(builder->recipe, node))
        return FFL_OK;
    /* This stands unless the loader describes its failure. */
    ffl_text_error(error, FFL_ERROR_IO, "cannot load %s%s", file,
                   options->load ? "" : ": no loader was given for heightmaps");
    ffl_status status = options->load
                            ? options->load(options->load_user, builder->recipe, node, options, error)
                            : FFL_ERROR_IO;
    if (status == FFL_OK)
        return FFL_OK;
    error->status = (int32_t)status;
    error->node = node;
    if (!*error->field)
        strcpy(error->field, "file");
    /* The fault is the file's, even if the key that it mentions came from a setting. */
    const text_origin *origin = ffl_build_find_origin(builder, node, error->field);
    bool is_line_of_key = origin && *origin->param && !origin->setting;
    return ffl_build_blame(builder,
                           is_line_of_key ? origin : ffl_build_find_origin(builder, node, "file"));
}

/* A picture that is only used as a mask, and is given no scale, runs from 0 to 1. Notes on its heights
 * would mean nothing. */
static ffl_status load_mask(const text_builder *builder, ffl_node node, ffl_open_options options)
{
    static const double UNIT[] = {0, 1};
    ffl_recipe *recipe = builder->recipe;
    options.listener.note = NULL;
    if (ffl_graph_value(recipe, node, "range").is_set ||
        ffl_graph_value(recipe, node, "normalize").is_set)
        return load(builder, node, &options);
    TEXT_TRY(ffl_recipe_set_list(recipe, node, "range", UNIT, 2, builder->error));
    TEXT_TRY(load(builder, node, &options));
    return ffl_recipe_unset(recipe, node, "range", builder->error);
}

static ffl_status load_files(const text_builder *builder, const ffl_open_options *options)
{
    ffl_node count;
    int32_t *uses = ffl_graph_count_uses(builder->recipe, &count);
    int32_t *as_mask = uses ? calloc((size_t)count, sizeof *as_mask) : NULL;
    ffl_status status = as_mask ? FFL_OK : TEXT_FAIL_MEMORY(builder->error);
    for (ffl_node node = 0; status == FFL_OK && node < count; node++) {
        const char *input = ffl_graph_is_feature(builder->recipe, node) ? "mask" : "protect";
        ffl_node source = ffl_graph_value(builder->recipe, node, input).source;
        if (uses[node] && source != FFL_NO_NODE)
            as_mask[source]++;
    }
    for (int features = 0; features < 2; features++) /* which are placed on the heightmaps */
        for (ffl_node node = 0; status == FFL_OK && node < count; node++)
            if (uses[node] && ffl_graph_is_feature(builder->recipe, node) == features &&
                needs_loading(builder, node))
                status = as_mask[node] == uses[node] ? load_mask(builder, node, *options)
                                                     : load(builder, node, options);
    free(as_mask);
    free(uses);
    return status;
}

static ffl_status finish(text_builder *builder, const ffl_open_options *options)
{
    ffl_error *error = builder->error;
    if (options->setting_count)
        TEXT_NEED(options->settings, error);
    for (uint32_t i = 0; i < options->setting_count; i++)
        TEXT_TRY(ffl_build_setting(builder, options->settings[i],
                                   options->setting_labels ? options->setting_labels[i] : NULL));
    TEXT_TRY(load_files(builder, options));
    if (options->unchecked)
        return FFL_OK;
    ffl_world *world;
    if (ffl_world_create(builder->recipe, &world, error) != FFL_OK)
        return ffl_build_blame(builder, ffl_build_find_origin(builder, error->node, error->field));
    ffl_world_destroy(world);
    return FFL_OK;
}

/* The builder has an error of its own, since the caller's is written only after a failure. */
static ffl_status hand_over(text_builder *builder, ffl_status status, ffl_recipe **recipe,
                            ffl_error *error)
{
    ffl_builder_free(builder);
    if (status == FFL_OK) {
        *recipe = builder->recipe;
        return FFL_OK;
    }
    ffl_recipe_destroy(builder->recipe);
    if (error)
        *error = *builder->error;
    return status;
}

ffl_status ffl_recipe_read(ffl_context *context, const char *text, size_t length,
                           const ffl_open_options *options, ffl_recipe **recipe, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_read(context, text, length, options, recipe, error));
    TEXT_NEED(recipe, error);
    *recipe = NULL;
    TEXT_NEED(text, error);
    ffl_open_options settled = DEFAULT_OPTIONS;
    TEXT_TRY(ffl_text_take_options(&settled, sizeof settled, options, error));
    ffl_error failure;
    text_builder builder = {.label = settled.label ? settled.label : "recipe", .error = &failure};
    TEXT_TRY(ffl_recipe_create(context, &builder.recipe, error));
    ffl_status status = ffl_build_text(&builder, text, length);
    if (status == FFL_OK)
        status = ffl_anchor_paths(builder.recipe, settled.folder, &failure);
    if (status == FFL_OK)
        status = finish(&builder, &settled);
    if (status != FFL_OK && status != FFL_ERROR_MEMORY && status != FFL_ERROR_ARGUMENT)
        ffl_text_mention_lookalike(text, length, &failure);
    return hand_over(&builder, status, recipe, error);
}

ffl_status ffl_recipe_apply(const ffl_recipe *recipe, const ffl_open_options *options,
                            ffl_recipe **changed, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_apply(recipe, options, changed, error));
    TEXT_NEED(changed, error);
    *changed = NULL;
    ffl_open_options settled = DEFAULT_OPTIONS;
    TEXT_TRY(ffl_text_take_options(&settled, sizeof settled, options, error));
    ffl_error failure;
    text_builder builder = {.error = &failure};
    TEXT_TRY(ffl_recipe_copy(recipe, &builder.recipe, error));
    ffl_status status = FFL_OK;
    for (ffl_node node = 0; status == FFL_OK && ffl_recipe_get_type(recipe, node); node++) {
        const char *name = ffl_graph_value(recipe, node, "name").text;
        status = *name && !ffl_graph_is_feature(recipe, node) ? ffl_build_add_name(&builder, node, name)
                                                              : FFL_OK;
    }
    return hand_over(&builder, status == FFL_OK ? finish(&builder, &settled) : status, changed, error);
}
