#include "world/surface/site.h"

#include "base/scalar.h"
#include "world/edits/edited.h"
#include "world/surface/coarse.h"
#include "world/surface/lava.h"
#include "world/surface/salt.h"
#include "world/surface/sand.h"
#include "world/surface/shelter.h"
#include "world/water/water.h"

#include <string.h>

/* Hollows are measured at these sizes, which a close view does not change. A far one widens them. */
static const double GULLY_CELL_M = 32, VALLEY_CELL_M = 256;
static const double BANK_CELL_M = 4;
static const float FULL_BANK_DEPTH_M = 0.6f; /* shallower streams have narrower banks */
/* At this spacing, mountain slopes measure 1 / sqrt(2) of what they do close up. */
static const double FLATTENING_SPACING_M = 260;
/* A river of this catchment counts half as much as a lake towards `waterside`. */
static const float HALF_WET_CATCHMENT_M2 = 1.5e6f;

static ffl_status add_landforms(ffl_job *job, const ffl_features *list, const ffl_domain *domain,
                                float *heights)
{
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, domain, &near));
    ffl_mark mark = ffl_scratch_mark(job);
    for (size_t i = 0; i < near.count; i++) {
        const ffl_feature *feature = &list->members[near.numbers[i]];
        if (feature->type->is_landform)
            FFL_TRY(ffl_feature_blame(feature, job->error,
                                      feature->type->shape(job, feature, domain, heights)));
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

/* The heights of the land, without what is built on it, over a window and a rim. */
static ffl_status sample_lie(ffl_job *job, const ffl_world *world, ffl_window w, int rim,
                             float **heights)
{
    const ffl_domain wide = {.window = {w.column - rim, w.row - rim, w.width + 2 * rim,
                                        w.height + 2 * rim, w.spacing_x, w.spacing_z}};
    *heights = FFL_SCRATCH(job, float, ffl_domain_count(&wide));
    if (!*heights)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_evaluate(job, world->natural, &wide, *heights));
    return add_landforms(job, &world->features, &wide, *heights);
}

static ffl_status survey_valleys(ffl_job *job, ffl_site *site, double cell)
{
    const ffl_window coarse = ffl_coarse_window(&site->tile->window, cell);
    float *heights;
    FFL_TRY(sample_lie(job, site->tile->world, coarse, 0, &heights));
    site->valley.cell = (float)cell;
    return ffl_coarse_spread(job, site->tile, &coarse, heights, &site->valley.height);
}

/* The same heights tell of shelter for snow, and of the sea. */
static ffl_status survey_gullies(ffl_job *job, ffl_site *site, double cell)
{
    const ffl_window coarse = ffl_coarse_window(&site->tile->window, cell);
    const int rim = site->rules->drifts > 0 ? FFL_SHELTER_RIM : 0;
    float *heights;
    FFL_TRY(sample_lie(job, site->tile->world, coarse, rim, &heights));
    if (rim)
        FFL_TRY(ffl_find_shelter(job, site, &coarse, heights));
    for (int j = 0; rim && j < coarse.height; j++)
        memmove(heights + j * coarse.width, heights + (j + rim) * (coarse.width + 2 * rim) + rim,
                (size_t)coarse.width * sizeof *heights);
    site->gully.cell = (float)cell;
    FFL_TRY(ffl_coarse_spread(job, site->tile, &coarse, heights, &site->gully.height));
    bool any = false;
    for (int i = 0; i < coarse.width * coarse.height; i++) {
        heights[i] = heights[i] > site->sea_level ? 0 : 1;
        any |= heights[i] > 0;
    }
    return any ? ffl_coarse_spread(job, site->tile, &coarse, heights, &site->seaside) : FFL_OK;
}

static ffl_status find_waterside(ffl_job *job, ffl_tile *tile, double cell, const float **field)
{
    if (!tile->world->water.is_wet) {
        FFL_TRY(ffl_tile_need(job, tile, FFL_FIELD_FLOW));
        *field = tile->flow; /* all 0 */
        return FFL_OK;
    }
    ffl_domain coarse = {.window = ffl_coarse_window(&tile->window, cell)};
    size_t count = ffl_domain_count(&coarse);
    float *water = FFL_SCRATCH(job, float, count), *flow = FFL_SCRATCH(job, float, count);
    if (!water || !flow)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(
        ffl_sample_water(job, tile->world, &coarse, (ffl_water_planes){.water = water, .flow = flow}));
    /* A wide cell drains much land by its size alone, so it takes a larger river to wet it. */
    float half = HALF_WET_CATCHMENT_M2 + 60 * (float)(cell * cell);
    for (size_t i = 0; i < count; i++)
        water[i] = water[i] > 0 ? 1 : flow[i] / (flow[i] + half);
    return ffl_coarse_spread(job, tile, &coarse.window, water, field);
}

/* Only a close view can show banks wider than a sample, so only it looks for them. */
static ffl_status find_banks(ffl_job *job, const ffl_tile *tile, ffl_site *site)
{
    if (!tile->world->water.is_wet || 2 * site->spacing > BANK_CELL_M)
        return FFL_OK;
    ffl_domain coarse = {.window = ffl_coarse_window(&tile->window, BANK_CELL_M)};
    size_t count = ffl_domain_count(&coarse);
    float *water = FFL_SCRATCH(job, float, count);
    if (!water)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_sample_water(job, tile->world, &coarse, (ffl_water_planes){.water = water}));
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        water[i] = ffl_minf(water[i] / FULL_BANK_DEPTH_M, 1);
        any |= water[i] > 0;
    }
    return any ? ffl_coarse_spread(job, tile, &coarse.window, water, &site->banks) : FFL_OK;
}

/* Fades out the octaves that would be mere speckle, and sets `lost` to their share of the variance. */
static ffl_status sample_pattern(ffl_job *job, const ffl_tile *tile, const ffl_noise *full,
                                 double spacing, const float **field, float *lost)
{
    size_t count = (size_t)(tile->stride * tile->window.height);
    float *values = FFL_SCRATCH(job, float, count);
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    *field = values;
    ffl_noise noise = *full;
    float all = 0, kept = 0;
    noise.octave_count = 0;
    for (int i = 0; i < full->octave_count; i++) {
        all += full->octaves[i].amplitude * full->octaves[i].amplitude;
        float samples =
            (float)(1 / (full->octaves[i].frequency[FFL_AXIS_X] * spacing)); /* across a cell */
        noise.octaves[i].amplitude *= ffl_clampf((samples - 2.5f) / 6, 0, 1);
        noise.octave_count += noise.octaves[i].amplitude > 0;
        kept += noise.octaves[i].amplitude * noise.octaves[i].amplitude;
    }
    *lost = 1 - kept / all;
    if (noise.octave_count)
        return ffl_noise_grid(job, &noise, &tile->window, values, (size_t)tile->stride);
    memset(values, 0, count * sizeof *values);
    return FFL_OK;
}

static ffl_status find_strata_shift(ffl_job *job, const ffl_tile *tile, ffl_site *site)
{
    ffl_domain domain = {.window = tile->window};
    domain.window.width = (int32_t)tile->stride;
    float *shift = FFL_SCRATCH(job, float, ffl_domain_count(&domain));
    site->strata_shift = shift;
    return shift ? ffl_strata_shift(job, site->strata, &domain, shift) : FFL_FAIL_MEMORY(job->error);
}

/* The share of each sample that lies within an edge, for a strip that is about `width` across. */
static ffl_status share_within(ffl_job *job, const ffl_site *site, const float *past, float width,
                               const float **field)
{
    size_t count = (size_t)(site->tile->stride * site->tile->window.height);
    float *shares = FFL_SCRATCH(job, float, count);
    if (!shares)
        return FFL_FAIL_MEMORY(job->error);
    float soft = ffl_maxf(site->spacing, 0.2f * width),
          most = ffl_minf(1.5f * width / site->spacing, 1);
    for (size_t i = 0; i < count; i++)
        shares[i] = most * ffl_clampf(0.5f - past[i] / soft, 0, 1);
    *field = shares;
    return FFL_OK;
}

static ffl_status sum_paint(ffl_job *job, ffl_site *site)
{
    size_t count = (size_t)(site->tile->stride * site->tile->window.height);
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
        const float *paint = site->marks.paint[m], *before = site->painted;
        float *sum = paint ? FFL_SCRATCH(job, float, count) : NULL;
        if (paint && !sum)
            return FFL_FAIL_MEMORY(job->error);
        for (size_t i = 0; paint && i < count; i++)
            sum[i] = ffl_minf(paint[i] + (before ? before[i] : 0), 1);
        site->painted = paint ? sum : before;
    }
    return FFL_OK;
}

static ffl_status find_marks(ffl_job *job, const ffl_tile *tile, ffl_site *site)
{
    ffl_window window = tile->window;
    window.width = (int32_t)tile->stride;
    FFL_TRY(ffl_features_mark(job, &tile->world->features, &window, &site->marks));
    FFL_TRY(ffl_mark_sand(job, tile->world->natural, &window, &site->marks));
    FFL_TRY(ffl_edits_mark(job, tile->world, &window, &site->marks));
    FFL_TRY(sum_paint(job, site));
    if (!site->marks.past_stone)
        return FFL_OK;
    FFL_TRY(share_within(job, site, site->marks.past_stone, 6, &site->ballast));
    return share_within(job, site, site->marks.past_clearing, 18, &site->clearing);
}

static double gully_cell(double spacing)
{
    return ffl_coarse_cell(ffl_maxd(GULLY_CELL_M, 3 * spacing));
}

static double valley_cell(double spacing)
{
    return ffl_coarse_cell(ffl_maxd(VALLEY_CELL_M, 4 * gully_cell(spacing)));
}

double ffl_site_reach(double spacing, bool of_landform)
{
    return 2 * (of_landform ? valley_cell(spacing) : gully_cell(spacing));
}

static ffl_status gather(ffl_job *job, ffl_tile *tile, ffl_site *site)
{
    const ffl_world *world = tile->world;
    double spacing = ffl_maxd(tile->window.spacing_x, tile->window.spacing_z);
    *site = (ffl_site){.tile = tile,
                       .rules = ffl_section_of(world, FFL_ROOT_SURFACE)->state,
                       .strata = ffl_section_of(world, FFL_ROOT_STRATA)->state,
                       .sea_level = (float)world->info.sea_level,
                       .spacing = (float)spacing,
                       .slope_gain = (float)sqrt(1 + spacing / FLATTENING_SPACING_M)};
    FFL_TRY(ffl_tile_need(job, tile, FFL_FIELD_GRADIENT | FFL_FIELD_WATER));
    FFL_TRY(ffl_climate_over(job, tile, &site->climate));
    double gully = gully_cell(spacing), valley = valley_cell(spacing);
    FFL_TRY(survey_gullies(job, site, gully));
    FFL_TRY(survey_valleys(job, site, valley));
    FFL_TRY(find_waterside(job, tile, gully, &site->waterside));
    FFL_TRY(find_banks(job, tile, site));
    FFL_TRY(ffl_find_lava(job, tile, gully, &site->lava));
    FFL_TRY(ffl_find_salt(job, tile, spacing, &site->salt));
    FFL_TRY(find_marks(job, tile, site));
    float lost;
    FFL_TRY(sample_pattern(job, tile, &site->rules->mottle, spacing, &site->mottle, &lost));
    FFL_TRY(sample_pattern(job, tile, &site->rules->patches, spacing, &site->patches, &lost));
    site->blur = lost;
    return find_strata_shift(job, tile, site);
}

ffl_status ffl_site_of(ffl_job *job, ffl_tile *tile, const ffl_site **site)
{
    if (!tile->surface) {
        ffl_site *made = FFL_SCRATCH(job, ffl_site, 1);
        if (!made)
            return FFL_FAIL_MEMORY(job->error);
        FFL_TRY(gather(job, tile, made));
        tile->surface = made;
    }
    *site = tile->surface;
    return FFL_OK;
}
