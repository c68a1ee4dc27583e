/* The caller's rasters and samplers, attached to nodes. */
#include "base/context.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "world/recipe.h"

#include <string.h>

static const ffl_raster RASTER_DEFAULTS = {.size = sizeof(ffl_raster), .spacing_x = 1, .spacing_z = 1};
static const ffl_sampler SAMPLER_DEFAULTS = {.size = sizeof(ffl_sampler), .low = -10000, .high = 10000};

void ffl_raster_init(ffl_raster *raster, size_t size)
{
    ffl_sized_init(raster, size, &RASTER_DEFAULTS, sizeof RASTER_DEFAULTS);
}

void ffl_sampler_init(ffl_sampler *sampler, size_t size)
{
    ffl_sized_init(sampler, size, &SAMPLER_DEFAULTS, sizeof SAMPLER_DEFAULTS);
}

ffl_attachment *ffl_attachment_retain(ffl_attachment *attachment)
{
    if (attachment)
        atomic_fetch_add(&attachment->references, 1);
    return attachment;
}

void ffl_attachment_release(ffl_context *context, ffl_attachment *attachment)
{
    if (!attachment || atomic_fetch_sub(&attachment->references, 1) > 1)
        return;
    if (attachment->release)
        attachment->release(attachment->user);
    ffl_free(context, attachment->copy);
    ffl_free(context, attachment);
}

static ffl_status check_type(const ffl_recipe *recipe, ffl_node node, const char *type,
                             ffl_error *error)
{
    FFL_TRY(ffl_recipe_check_node(recipe, node, error));
    const char *actual = recipe->nodes[node].type->info.name;
    if (strcmp(actual, type) != 0)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "node", "node %d is of type %s, not %s", (int)node,
                        actual, type);
    return FFL_OK;
}

/* Takes over `draft->copy`, also on failure. */
static ffl_status attach(ffl_recipe *recipe, ffl_node node, const ffl_attachment *draft,
                         ffl_error *error)
{
    ffl_attachment *attachment = FFL_ALLOC(recipe->context, ffl_attachment, 1);
    if (!attachment) {
        ffl_free(recipe->context, draft->copy);
        return FFL_FAIL_MEMORY(error);
    }
    memcpy(attachment, draft, sizeof *draft);
    atomic_init(&attachment->references, 1);
    attachment->key = ffl_context_serial(recipe->context);
    ffl_attachment_release(recipe->context, recipe->nodes[node].attachment);
    recipe->nodes[node].attachment = attachment;
    return FFL_OK;
}

static ffl_status measure_raster(ffl_attachment *draft, ffl_error *error)
{
    const ffl_raster *raster = &draft->raster;
    size_t width = (size_t)raster->width, count = width * (size_t)raster->height;
    float low = raster->heights[0], high = low;
    for (size_t i = 0; i < count; i++) {
        float height = raster->heights[i];
        if (!(fabsf(height) <= FFL_MAX_VALUE))
            return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "heights",
                            "the height at column %zu, row %zu is %s; heights must be within %g m",
                            i % width, i / width, height != height ? "NaN" : "too large",
                            FFL_MAX_VALUE);
        low = ffl_minf(low, height);
        high = ffl_maxf(high, height);
    }
    draft->low = low;
    draft->high = high;
    return FFL_OK;
}

ffl_status ffl_recipe_set_raster(ffl_recipe *recipe, ffl_node node, const ffl_raster *raster,
                                 ffl_error *error)
{
    FFL_TRY(check_type(recipe, node, "heightmap", error));
    FFL_NEED(raster, error);
    ffl_attachment draft = {.raster = RASTER_DEFAULTS};
    ffl_raster *r = &draft.raster;
    FFL_TRY(ffl_sized_read(r, sizeof *r, raster, "ffl_raster", error));
    FFL_NEED(r->heights, error);
    FFL_TRY(
        ffl_window_check(&(ffl_window){0, 0, r->width, r->height, r->spacing_x, r->spacing_z}, error));
    FFL_TRY(measure_raster(&draft, error));
    draft.release = r->release;
    draft.user = r->user;
    if (!r->release) {
        size_t row_bytes = (size_t)r->width * sizeof(float);
        draft.copy = ffl_alloc(recipe->context, (size_t)r->height, row_bytes);
        if (!draft.copy)
            return FFL_FAIL_MEMORY(error);
        r->heights = memcpy(draft.copy, r->heights, (size_t)r->height * row_bytes);
    }
    return attach(recipe, node, &draft, error);
}

ffl_status ffl_recipe_set_sampler(ffl_recipe *recipe, ffl_node node, const ffl_sampler *sampler,
                                  ffl_error *error)
{
    FFL_TRY(check_type(recipe, node, "callback", error));
    FFL_NEED(sampler, error);
    ffl_attachment draft = {.sampler = SAMPLER_DEFAULTS};
    ffl_sampler *s = &draft.sampler;
    FFL_TRY(ffl_sized_read(s, sizeof *s, sampler, "ffl_sampler", error));
    FFL_NEED(s->sample, error);
    if (!(-FFL_MAX_VALUE <= s->low && s->low <= s->high && s->high <= FFL_MAX_VALUE))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "low",
                        "low and high must be in order, and within %g", FFL_MAX_VALUE);
    draft.low = (float)s->low;
    draft.high = (float)s->high;
    draft.release = s->release;
    draft.user = s->user;
    return attach(recipe, node, &draft, error);
}
