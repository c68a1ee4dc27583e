/* The caller's rasters and samplers, attached to nodes. */
#include "base/context.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/store.h"
#include "world/recipe.h"

#include <string.h>

static const ffl_raster RASTER_DEFAULTS = {
    .size = sizeof(ffl_raster), .spacing_x = 1, .spacing_z = 1, .low = -10000, .high = 10000};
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

/* The same in any process, so that what is made from the raster can be stored. */
static uint64_t key_of_content(const ffl_raster *r)
{
    uint64_t key = ffl_hash_cell(ffl_hash((uint64_t)r->width, (uint64_t)r->height), r->column, r->row);
    key = ffl_hash_double(ffl_hash_double(key, r->spacing_x), r->spacing_z);
    return ffl_hash_bytes(key, r->heights, (size_t)r->width * (size_t)r->height * sizeof(float));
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
    attachment->key =
        draft->raster.heights ? key_of_content(&draft->raster) : ffl_context_serial(recipe->context);
    ffl_attachment_release(recipe->context, recipe->nodes[node].attachment);
    recipe->nodes[node].attachment = attachment;
    return FFL_OK;
}

static ffl_status set_range(ffl_attachment *draft, double low, double high, ffl_error *error)
{
    if (!(-FFL_MAX_VALUE <= low && low <= high && high <= FFL_MAX_VALUE))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "low",
                        "low and high must be in order, and within %g", FFL_MAX_VALUE);
    draft->low = (float)low;
    draft->high = (float)high;
    return FFL_OK;
}

enum { GLANCE_SAMPLES = 256 };

/* Most runs of a raster hold no void and no new extreme, and this is vectorised. */
static bool is_run_within(const float *heights, float low, float high)
{
    int outside = 0;
    for (size_t i = 0; i < GLANCE_SAMPLES; i++)
        outside |= !((heights[i] >= low) & (heights[i] <= high));
    return !outside;
}

static ffl_status measure_raster(ffl_attachment *draft, ffl_error *error)
{
    const ffl_raster *raster = &draft->raster;
    size_t width = (size_t)raster->width, count = width * (size_t)raster->height;
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        while (i % GLANCE_SAMPLES == 0 && count - i > GLANCE_SAMPLES &&
               is_run_within(raster->heights + i, low, high))
            i += GLANCE_SAMPLES;
        float height = raster->heights[i];
        if (height >= low && height <= high)
            continue;
        if (fabsf(height) > FFL_MAX_VALUE)
            return FFL_FAIL(
                error, FFL_ERROR_ARGUMENT, "heights",
                "the height at column %zu, row %zu is too large; heights must be within %g m",
                i % width, i / width, FFL_MAX_VALUE);
        draft->has_voids |= isnan(height) != 0;
        low = height < low ? height : low;
        high = height > high ? height : high;
    }
    if (low > high)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "heights", "every height is NaN");
    return set_range(draft, low, high, error);
}

ffl_status ffl_recipe_set_raster(ffl_recipe *recipe, ffl_node node, const ffl_raster *raster,
                                 ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_set_raster(recipe, node, raster, error));
    FFL_TRY(check_type(recipe, node, "heightmap", error));
    FFL_NEED(raster, error);
    ffl_attachment draft = {.raster = RASTER_DEFAULTS};
    ffl_raster *r = &draft.raster;
    FFL_TRY(ffl_sized_read(r, sizeof *r, raster, "ffl_raster", error));
    if (!r->read)
        FFL_NEED(r->heights, error);
    FFL_TRY(ffl_window_check(
        &(ffl_window){r->column, r->row, r->width, r->height, r->spacing_x, r->spacing_z}, error));
    draft.has_voids = !r->heights;
    FFL_TRY(r->heights ? measure_raster(&draft, error) : set_range(&draft, r->low, r->high, error));
    draft.release = r->release;
    draft.user = r->user;
    if (r->heights && !r->release) {
        size_t row_bytes = (size_t)r->width * sizeof(float);
        draft.copy = ffl_alloc(recipe->context, (size_t)r->height, row_bytes);
        if (!draft.copy)
            return FFL_FAIL_MEMORY(error);
        r->heights = memcpy(draft.copy, r->heights, (size_t)r->height * row_bytes);
    }
    return attach(recipe, node, &draft, error);
}

const ffl_raster *ffl_recipe_get_raster(const ffl_recipe *recipe, ffl_node node)
{
    bool has_one =
        check_type(recipe, node, "heightmap", NULL) == FFL_OK && recipe->nodes[node].attachment;
    return has_one ? &recipe->nodes[node].attachment->raster : NULL;
}

ffl_status ffl_recipe_set_sampler(ffl_recipe *recipe, ffl_node node, const ffl_sampler *sampler,
                                  ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_recipe_set_sampler(recipe, node, sampler, error));
    FFL_TRY(check_type(recipe, node, "callback", error));
    FFL_NEED(sampler, error);
    ffl_attachment draft = {.sampler = SAMPLER_DEFAULTS};
    ffl_sampler *s = &draft.sampler;
    FFL_TRY(ffl_sized_read(s, sizeof *s, sampler, "ffl_sampler", error));
    FFL_NEED(s->sample, error);
    FFL_TRY(set_range(&draft, s->low, s->high, error));
    draft.release = s->release;
    draft.user = s->user;
    return attach(recipe, node, &draft, error);
}
