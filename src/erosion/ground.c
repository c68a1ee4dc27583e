/* What erosion starts from at each level: where the sea is, and how high the land wants to be. */
#include "base/memory.h"
#include "erosion/solve.h"

/* A river of this steepness climbs about this many metres, on a landmass of some ten kilometres. */
static const float METRES_FOR_STEEPNESS = 4000;
static const float ROCK_CONTRAST = 1.9f;

typedef struct laying {
    ffl_terrain *t;
    ffl_landmass_name name;
} laying;

/* Marks in `way`, while the sea is being found. */
enum { LAND = 0, SEA_OR_POCKET = 1 };

float ffl_base_level(const ffl_land *land)
{
    return land->finite ? ffl_maxf(land->settings.source.low, land->deep) : land->deep;
}

static ffl_status sample_field(ffl_job *job, const ffl_field *field, ffl_box box, int level,
                               float **values)
{
    *values = FFL_SCRATCH(job, float, box_count(box));
    if (!*values)
        return FFL_FAIL_MEMORY(job->error);
    ffl_window window = box_window(box, level);
    return field->sample(job, field->user, &window, *values);
}

/* Ranges run along the zero lines of one noise, and swell into massifs by another. */
ffl_status ffl_uplift_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                           const float *inland, float **uplift)
{
    if (land->settings.uplift.user) {
        FFL_TRY(sample_field(job, &land->settings.uplift, box, level, uplift));
        for (size_t i = 0; i < box_count(box); i++)
            (*uplift)[i] = ffl_clampf((*uplift)[i], 0.01f, 1);
        return FFL_OK;
    }
    float *massifs;
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_RANGES, box, level, uplift));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_MASSIFS, box, level, &massifs));
    float *u = *uplift;
    for (size_t i = 0; i < box_count(box); i++) {
        float range = ffl_maxf(0, 1 - 1.7f * fabsf(u[i])), massif = ffl_ramp(-0.55f, 0.45f, massifs[i]);
        float interior = ffl_ramp(-0.08f, 0.4f, inland[i]);
        float lift = (0.36f * interior * massif + 0.7f * range * range) * (0.3f + 0.7f * massif);
        u[i] = 0.035f + 0.965f * ffl_minf(1, 1.4f * lift * (0.2f + 0.8f * interior));
    }
    return FFL_OK;
}

float ffl_peak_of(const ffl_land *land, float across)
{
    float share = sqrtf(ffl_minf(1, across / (0.6f * (float)land->settings.size)));
    return ffl_minf(land->relief * share, 0.2f * land->talus * across);
}

static ffl_status lay_landmass(ffl_job *job, const laying *l, ffl_box box, size_t at)
{
    ffl_terrain *t = l->t;
    float *inland = FFL_SCRATCH(job, float, box_count(box)), *uplift;
    if (!inland)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_layout_coast(job, t->land, box, t->level, inland, &l->name, t->way + at));
    FFL_TRY(ffl_uplift_over(job, t->land, box, t->level, inland, &uplift));
    float across = sqrtf((float)(l->name.w * l->name.h)) * cell_size(t->land->layout_level);
    float peak = ffl_peak_of(t->land, across) * (1 + 2.5f * t->land->settings.plateaus);
    for (size_t i = 0; i < box_count(box); i++) {
        t->way[at + i] = !t->way[at + i] ? OUTLET : inland[i] > 0 ? LAND : SEA_OR_POCKET;
        t->area[at + i] = peak * uplift[i];
        t->height[at + i] = t->land->deep;
    }
    return FFL_OK;
}

/* The source read through a slight warp, which turns a painted outline into a coast. */
static ffl_status sample_roughened(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                   float **values)
{
    const float most = land->settings.roughen * cell_size(land->layout_level - level);
    const int rim = (int)most + 2;
    float *source, *bend_z;
    FFL_TRY(sample_field(job, &land->settings.source, box_grown(box, rim), level, &source));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_COAST_BEND_X, box, level, values));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_COAST_BEND_Z, box, level, &bend_z));
    float *value = *values;
    for (int j = 0, w = box.w + 2 * rim; j < box.h; j++)
        for (int i = 0; i < box.w; i++, value++, bend_z++) {
            float u = (float)rim + most * ffl_clampf(1.8f * *value, -1, 1);
            float v = (float)rim + most * ffl_clampf(1.8f * *bend_z, -1, 1);
            *value = ffl_bilinear(source + (j + (int)v) * w + i + (int)u, w, u - (float)(int)u,
                                  v - (float)(int)v);
        }
    return FFL_OK;
}

/* All that lies outside the map is an outlet, at the source's own height. */
static ffl_status lay_map(ffl_job *job, const laying *l, ffl_box box, size_t at)
{
    ffl_terrain *t = l->t;
    const ffl_land_settings *s = &t->land->settings;
    float *source, base = ffl_base_level(t->land);
    FFL_TRY(sample_roughened(job, t->land, box, t->level, &source));
    double cell = cell_size(t->level);
    for (int j = 0; j < box.h; j++)
        for (int i = 0; i < box.w; i++, at++, source++) {
            double x = (double)(box.x + i) * cell, z = (double)(box.z + j) * cell;
            bool outside = x < s->west || x > s->east || z < s->north || z > s->south;
            bool sea = *source <= s->sea_level;
            t->way[at] = outside ? OUTLET : sea ? SEA_OR_POCKET : LAND;
            t->area[at] = ffl_maxf(*source - base, 0.01f * t->land->relief);
            t->height[at] = sea ? t->land->deep : *source;
        }
    return FFL_OK;
}

static ffl_status lay_band(ffl_job *job, void *user, size_t band)
{
    const laying *l = user;
    ffl_terrain *t = l->t;
    ffl_box box = band_box(t, band);
    size_t at = band * FFL_BAND * (size_t)box.w;
    float *rock;
    FFL_TRY((t->land->finite ? lay_map : lay_landmass)(job, l, box, at));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_ROCK, box, t->level, &rock));
    for (size_t i = 0; i < box_count(box); i++)
        t->steepness[at + i] =
            t->area[at + i] / METRES_FOR_STEEPNESS * ffl_maxf(0.3f, 1 + ROCK_CONTRAST * rock[i]);
    return FFL_OK;
}

/* Sea is what the open ocean reaches. Pockets that the coast's noise has cut off count as land, or
 * rivers would end in them. */
static ffl_status fill_pockets(ffl_job *job, ffl_terrain *t)
{
    const int w = t->box.w, count = (int)box_count(t->box);
    uint8_t *way = t->way;
    int *stack = FFL_ALLOC(job->context, int, count), end = 0;
    if (!stack)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        if (way[i] != SEA_OR_POCKET || (way[i - 1] != OUTLET && way[i + 1] != OUTLET &&
                                        way[i - w] != OUTLET && way[i + w] != OUTLET))
            continue;
        way[stack[end++] = i] = OUTLET;
        while (end) {
            int at = stack[--end];
            for (int side = 0; side < WAY_SE; side++)
                if (way[at + way_offset(side, w)] == SEA_OR_POCKET)
                    way[stack[end++] = at + way_offset(side, w)] = OUTLET;
        }
    }
    ffl_free(job->context, stack);
    return FFL_OK;
}

ffl_status ffl_lay_ground(ffl_job *job, ffl_terrain *t, ffl_landmass_name name)
{
    FFL_TRY(ffl_parallel_for(job, band_count(t), lay_band, &(laying){t, name}));
    FFL_TRY(fill_pockets(job, t));
    int land_count = 0;
    for (size_t i = 0, count = box_count(t->box); i < count; i++)
        land_count += t->way[i] != OUTLET;
    t->land_count = land_count;
    return FFL_OK;
}

ffl_status ffl_deepen_sea(ffl_job *job, ffl_terrain *t)
{
    const int w = t->box.w, count = (int)box_count(t->box);
    const float rate = 1 / (FFL_SHELF_CELLS * cell_size(t->land->layout_level - t->level));
    float *offshore = FFL_ALLOC(job->context, float, count);
    if (!offshore)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++)
        offshore[i] = t->way[i] == OUTLET ? 1 : 0;
    /* A chamfer distance: one sweep down the rows, and one back. */
    static const int BEHIND[] = {WAY_W, WAY_N, WAY_NW, WAY_NE};
    for (int back = 0; back < 2; back++)
        for (int n = w + 1; n < count - w - 1; n++) {
            float *at = offshore + (back ? count - 1 - n : n);
            for (int k = 0; k < 4; k++)
                *at = ffl_minf(*at, at[way_offset(BEHIND[k] ^ back, w)] + rate * way_length(BEHIND[k]));
        }
    for (int i = 0; i < count; i++)
        if (t->way[i] == OUTLET && t->height[i] == t->land->deep)
            t->height[i] -= t->land->abyss * (0.3f * offshore[i] + 0.7f * ffl_ramp(0, 1, offshore[i]));
    ffl_free(job->context, offshore);
    return FFL_OK;
}
