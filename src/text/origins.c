/* What a builder remembers: the names of nodes, and where each value was given. */
#include "shared/describe.h"
#include "shared/spelling.h"
#include "text/builder.h"

#include <stdlib.h>
#include <string.h>

ffl_status ffl_build_place(const text_builder *builder, const char *setting, int line,
                           ffl_status status)
{
    ffl_error *error = builder->error;
    if (status == FFL_OK || status == FFL_ERROR_MEMORY)
        return status;
    if (builder->feature_type && *builder->feature_name) {
        char feature[160];
        snprintf(feature, sizeof feature, "%s \"%.100s\"", builder->feature_type,
                 builder->feature_name);
        ffl_text_locate(error, feature, 0);
    }
    if (setting) { /* the caller's wrong argument, and not the recipe's */
        ffl_text_locate(error, setting, 0);
        status = FFL_ERROR_ARGUMENT;
    } else {
        /* The remedy is a key of the recipe, so the caller is not to rename it. */
        size_t length;
        for (char *at = error->message; (at = (char *)ffl_find_mention(at, &length));)
            at[0] = at[length + 1] = '"';
        ffl_text_locate(error, builder->label, line);
        status = status == FFL_ERROR_ARGUMENT ? FFL_ERROR_RECIPE : status;
    }
    error->status = (int32_t)status;
    return status;
}

ffl_status ffl_build_blame(const text_builder *builder, const text_origin *origin)
{
    ffl_status status = (ffl_status)builder->error->status;
    if (origin)
        return ffl_build_place(builder, origin->setting, origin->line, status);
    if (builder->label)
        ffl_text_locate(builder->error, builder->label, 0);
    return status;
}

ffl_status ffl_build_remember(text_builder *builder, ffl_node node, const char *param,
                              const text_value *where, const char *name)
{
    text_origin *origins = ffl_text_grow(builder->origins, builder->origin_count, sizeof *origins);
    if (!origins)
        return TEXT_FAIL_MEMORY(builder->error);
    builder->origins = origins;
    char *copy = name ? ffl_text_copy(name) : NULL;
    origins[builder->origin_count++] = (text_origin){node, param, builder->setting, where->line, copy};
    return name && !copy ? TEXT_FAIL_MEMORY(builder->error) : FFL_OK;
}

const text_origin *ffl_build_find_origin(const text_builder *builder, ffl_node node, const char *param)
{
    const text_origin *best = NULL;
    for (size_t i = 0; i < builder->origin_count; i++) {
        const text_origin *origin = &builder->origins[i];
        if (origin->node == node && (*origin->param ? strcmp(origin->param, param) == 0 : !best))
            best = origin;
    }
    return best;
}

/* How many of the names, which are kept in order, come before this one. */
static size_t rank_of(const text_builder *builder, const char *name)
{
    size_t low = 0;
    for (size_t high = builder->name_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(builder->names[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ffl_status ffl_build_add_name(text_builder *builder, ffl_node node, const char *name)
{
    if (ffl_build_named_node(builder, name) != FFL_NO_NODE)
        return FFL_OK;
    text_name *names = ffl_text_grow(builder->names, builder->name_count, sizeof *names);
    builder->names = names ? names : builder->names;
    char *copy = names ? ffl_text_copy(name) : NULL;
    if (!copy)
        return TEXT_FAIL_MEMORY(builder->error);
    size_t at = rank_of(builder, name);
    memmove(names + at + 1, names + at, (builder->name_count++ - at) * sizeof *names);
    names[at] = (text_name){copy, node};
    return FFL_OK;
}

ffl_node ffl_build_named_node(const text_builder *builder, const char *name)
{
    size_t at = rank_of(builder, name);
    bool found = at < builder->name_count && strcmp(builder->names[at].name, name) == 0;
    return found ? builder->names[at].node : FFL_NO_NODE;
}

static ffl_status fail_unknown_name(const text_builder *builder, const text_origin *link)
{
    const char **names = calloc(builder->name_count + 1, sizeof(const char *));
    if (!names)
        return TEXT_FAIL_MEMORY(builder->error);
    for (size_t i = 0; i < builder->name_count; i++)
        names[i] = builder->names[i].name;
    const char *nearest = ffl_nearest_name(link->name, names);
    free(names);
    if (nearest)
        return TEXT_FAIL(builder->error, FFL_ERROR_RECIPE,
                         "no node is named \"%s\"; did you mean \"%s\"?", link->name, nearest);
    return TEXT_FAIL(builder->error, FFL_ERROR_RECIPE,
                     "%s takes a finite number (with a decimal point), a node or a node's name, and no "
                     "node is named \"%s\"",
                     link->param, link->name);
}

ffl_status ffl_build_links(text_builder *builder)
{
    for (size_t i = 0; i < builder->origin_count; i++) {
        text_origin *link = &builder->origins[i];
        if (!link->name)
            continue;
        ffl_node source = ffl_build_named_node(builder, link->name);
        ffl_status status =
            source == FFL_NO_NODE
                ? fail_unknown_name(builder, link)
                : ffl_recipe_connect(builder->recipe, link->node, link->param, source, builder->error);
        TEXT_TRY(ffl_build_place(builder, link->setting, link->line, status));
        free(link->name);
        link->name = NULL;
    }
    return FFL_OK;
}

void ffl_builder_free(text_builder *builder)
{
    for (size_t i = 0; i < builder->origin_count; i++)
        free(builder->origins[i].name);
    for (size_t i = 0; i < builder->name_count; i++)
        free(builder->names[i].name);
    free(builder->origins);
    free(builder->names);
    ffl_tree_free(&builder->tree);
}
