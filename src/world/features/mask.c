/* Where features are: their masks, and the public calls that tell of them. */
#include "base/hash.h"
#include "world/edits/edited.h"
#include "world/surface/site.h"

void ffl_footprint_mask(const ffl_footprint *place, const ffl_window *window, double soft,
                        float *shares)
{
    double edge = ffl_maxd(soft, ffl_maxd(window->spacing_x, window->spacing_z));
    /* A place that is narrower than the edge covers only part of any sample. */
    double most = place->form == FFL_FOOTPRINT_POLYGON ? 1 : ffl_mind(2 * place->radius / edge, 1);
    const ffl_domain domain = {.window = *window};
    for (ffl_samples s = ffl_samples_in(&domain, ffl_area_grown(place->bounds, edge));
         ffl_samples_next(&s);)
        shares[s.index] =
            (float)ffl_clampd(0.5 - ffl_footprint_distance(place, s.x, s.z, edge) / edge, 0, most);
}

ffl_status ffl_footprint_clear(ffl_job *job, const ffl_footprint *place, const ffl_window *window,
                               double margin, ffl_marks *marks)
{
    FFL_TRY(ffl_marks_need(job, window, marks));
    const ffl_domain domain = {.window = *window};
    double reach = margin + ffl_marks_far(window);
    for (ffl_samples s = ffl_samples_in(&domain, ffl_area_grown(place->bounds, reach));
         ffl_samples_next(&s);) {
        double past = ffl_footprint_distance(place, s.x, s.z, 2 * reach) - margin;
        marks->past_clearing[s.index] = ffl_minf(marks->past_clearing[s.index], (float)past);
    }
    return FFL_OK;
}

ffl_status ffl_feature_mask(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                            ffl_mask *mask)
{
    double reach = ffl_features_reach(ffl_maxd(window->spacing_x, window->spacing_z));
    ffl_samples s =
        ffl_samples_in(&(ffl_domain){.window = *window}, ffl_area_grown(feature->area, reach));
    *mask = (ffl_mask){.first = 0};
    if (s.row >= s.end_row)
        return FFL_OK;
    mask->part = (ffl_window){window->column + s.column, window->row + s.row, s.end_column - s.column,
                              s.end_row - s.row,         window->spacing_x,   window->spacing_z};
    mask->first = (size_t)s.row * (size_t)window->width + (size_t)s.column;
    size_t count = (size_t)mask->part.width * (size_t)mask->part.height;
    mask->shares = FFL_SCRATCH(job, float, count);
    if (!mask->shares)
        return FFL_FAIL_MEMORY(job->error);
    memset(mask->shares, 0, count * sizeof *mask->shares);
    if (feature->type->mask)
        return ffl_feature_blame(feature, job->error,
                                 feature->type->mask(job, feature, &mask->part, mask->shares));
    ffl_footprint_mask(&feature->place, &mask->part, 0, mask->shares);
    return FFL_OK;
}

ffl_status ffl_feature_cover(ffl_job *job, const ffl_feature *feature, const ffl_window *window,
                             float *const *planes, int count, int which)
{
    ffl_mark start = ffl_scratch_mark(job);
    ffl_mask mask;
    FFL_TRY(ffl_feature_mask(job, feature, window, &mask));
    for (int j = 0; j < mask.part.height; j++)
        for (int i = 0; i < mask.part.width; i++) {
            float share = mask.shares[j * mask.part.width + i];
            if (share > 0)
                ffl_marks_cover(planes, count, which, mask.first + (size_t)(j * window->width + i),
                                share);
        }
    ffl_scratch_rewind(job, start);
    return FFL_OK;
}

/* ---- Public calls */

const ffl_feature_info *ffl_world_get_feature(const ffl_world *world, size_t index)
{
    return world && index < world->features.listed ? &world->features.members[index].info : NULL;
}

typedef struct request {
    const char *name; /* or NULL, for the one feature at `index` */
    size_t index;
    size_t width;
    uint8_t *bytes;
} request;

static ffl_status write_mask(ffl_job *job, ffl_tile *tile, const void *user)
{
    const request *r = user;
    const ffl_features *list = &tile->world->features;
    size_t width = (size_t)tile->window.width;
    uint8_t *corner = r->bytes + (size_t)tile->first_row * r->width + (size_t)tile->first_column;
    for (int j = 0; j < tile->window.height; j++)
        memset(corner + (size_t)j * r->width, 0, width);
    ffl_found near;
    FFL_TRY(ffl_features_near(job, list, &(ffl_domain){.window = tile->window}, &near));
    ffl_mark mark = ffl_scratch_mark(job);
    for (size_t n = 0; n < near.count && near.numbers[n] < list->listed; n++) {
        const ffl_feature *feature = &list->members[near.numbers[n]];
        if (r->name ? strcmp(feature->info.name, r->name) != 0 : feature->number != r->index)
            continue;
        ffl_mask mask;
        FFL_TRY(ffl_feature_mask(job, feature, &tile->window, &mask));
        uint8_t *row = corner + mask.first / width * r->width + mask.first % width;
        for (int j = 0; j < mask.part.height; j++)
            for (int i = 0; i < mask.part.width; i++) {
                uint8_t *at = &row[(size_t)j * r->width + (size_t)i];
                *at = (uint8_t)ffl_maxi(*at, (int)(255 * mask.shares[j * mask.part.width + i] + 0.5f));
            }
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static ffl_status sample_mask(const ffl_world *world, request r, const ffl_window *window,
                              const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, sample_mask(world, r, window, monitor, error));
    FFL_TRY(ffl_window_check(window, error));
    r.width = (size_t)window->width;
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = ffl_each_tile(&job, world, window, false, write_mask, &r);
    ffl_job_end(&job);
    return status;
}

ffl_status ffl_world_feature_mask(const ffl_world *world, size_t index, const ffl_window *window,
                                  uint8_t *mask, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_NEED(world, error);
    FFL_NEED(mask, error);
    if (index >= world->features.listed)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "index",
                        "there is no feature %zu; the world has %zu", index, world->features.listed);
    return sample_mask(world, (request){.index = index, .bytes = mask}, window, monitor, error);
}

ffl_status ffl_world_named_mask(const ffl_world *world, const char *name, const ffl_window *window,
                                uint8_t *mask, const ffl_monitor *monitor, ffl_error *error)
{
    FFL_NEED(world, error);
    FFL_NEED(name, error);
    FFL_NEED(mask, error);
    for (size_t i = 0; *name && i < world->features.listed; i++)
        if (strcmp(world->features.members[i].info.name, name) == 0)
            return sample_mask(world, (request){.name = name, .bytes = mask}, window, monitor, error);
    return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "name", "no feature is named \"%.100s\"", name);
}

typedef struct keying {
    const ffl_features *list;
    ffl_area area;
    double spacing;
    uint64_t key;
} keying;

/* What shapes the ground may move water, which the materials round it feel. */
static double felt_within(double spacing, bool shapes, bool is_landform)
{
    return 2 * ffl_features_reach(spacing) + (shapes ? ffl_site_reach(spacing, is_landform) : 0);
}

static void add_key(void *user, size_t number)
{
    keying *k = user;
    const ffl_feature *feature = &k->list->members[number];
    const ffl_feature_type *type = feature->type;
    double reach =
        felt_within(k->spacing, type->shape || type->phase == FFL_PHASE_WATER, type->is_landform);
    if (ffl_areas_meet(feature->area, ffl_area_grown(k->area, reach)))
        k->key = ffl_hash(k->key, feature->key);
}

uint64_t ffl_world_area_key(const ffl_world *world, const ffl_area *area, double spacing)
{
    FFL_IN_DEFAULT_MODE(uint64_t, ffl_world_area_key(world, area, spacing));
    if (!world || !area)
        return 0;
    keying near = {&world->features, *area, spacing, world->root->key};
    ffl_area_index_visit(&world->features.index,
                         ffl_area_grown(*area, felt_within(spacing, true, true)), add_key, &near);
    return near.key +
           ffl_waterworks_key(&world->features.waterworks,
                              ffl_area_grown(*area, felt_within(spacing, true, false))) +
           ffl_edits_key_near(world, area, spacing);
}
