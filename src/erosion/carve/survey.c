/* One look at the whole source: how deeply it should be carved, and how coarsely it was stored. */
#include "base/memory.h"
#include "erosion/carve/source.h"
#include "erosion/geography.h"
#include "erosion/tiles.h"

enum { PATCHES = 10, PATCH = 33, STRIDE = 4 }; /* patches across the map, and samples across a patch */

/* Smooth shapes are carved by this share of their relief, or of the map's width if that is less. */
static const float BOLD_RELIEF = 0.16f, BOLD_WIDTH = 0.025f;
/* Land with valleys of its own lacks only what its cells are too wide to show: this many times the fall
 * across one. */
static const float LIGHT_FALLS = 1.1f, LIGHTEST_M = 2;

typedef struct tally {
    double slope;          /* the sum over all samples */
    double bend;           /* how far slopes differ from those over a wider run, each at most 1 */
    double weight;         /* of `bend`: flat ground has none */
    double samples, level; /* all, and those with no slope */
    float least_gap;       /* between two neighbours that differ */
} tally;

static float length_of(float a, float b)
{
    return sqrtf(a * a + b * b);
}

/* Differences under `noise` come from floats. */
static void tally_patch(const float *h, float cell, float sea_level, float noise, tally *sum)
{
    for (int j = STRIDE; j < PATCH - STRIDE; j++)
        for (int i = STRIDE; i < PATCH - STRIDE; i++) {
            const float *at = h + j * PATCH + i;
            if (*at <= sea_level)
                continue;
            const float east = (at[1] - at[-1]) / (2 * cell),
                        south = (at[PATCH] - at[-PATCH]) / (2 * cell);
            const float wide_east = (at[STRIDE] - at[-STRIDE]) / (2 * STRIDE * cell);
            const float wide_south = (at[STRIDE * PATCH] - at[-STRIDE * PATCH]) / (2 * STRIDE * cell);
            const float slope = length_of(east, south), weight = ffl_minf(slope, 0.2f);
            sum->slope += ffl_minf(slope, 1);
            sum->bend +=
                weight * ffl_minf(length_of(east - wide_east, south - wide_south) / (slope + 1e-6f), 1);
            sum->weight += weight;
            sum->samples++;
            sum->level += slope < 1e-4f;
            /* Several kinds of difference, since an even ramp has one large gap everywhere. */
            const float gaps[] = {at[1] - *at, at[PATCH] - *at, at[1] - at[PATCH],
                                  at[1] + at[-1] - 2 * *at};
            for (int k = 0; k < 4; k++)
                if (fabsf(gaps[k]) > noise)
                    sum->least_gap = ffl_minf(sum->least_gap, fabsf(gaps[k]));
        }
}

/* Looks at patches that are spread over the map, at these spacings. */
static ffl_status tally_map(ffl_job *job, const ffl_land_settings *s, double across, double down,
                            tally *sum)
{
    float *h = FFL_SCRATCH(job, float, PATCH *PATCH);
    if (!h)
        return FFL_FAIL_MEMORY(job->error);
    *sum = (tally){.least_gap = INFINITY};
    for (int j = 0; j < PATCHES; j++)
        for (int i = 0; i < PATCHES; i++) {
            const double x = s->west + (s->east - s->west) * (i + 0.5) / PATCHES;
            const double z = s->north + (s->south - s->north) * (j + 0.5) / PATCHES;
            const ffl_window patch = {ffl_floor(x / across) - PATCH / 2,
                                      ffl_floor(z / down) - PATCH / 2,
                                      PATCH,
                                      PATCH,
                                      across,
                                      down};
            FFL_TRY(s->source.sample(job, s->source.user, &(ffl_places){.window = patch}, h));
            tally_patch(h, (float)(0.5 * (across + down)), s->sea_level,
                        0x1p-20f * ffl_maxf(fabsf(s->source.low), fabsf(s->source.high)), sum);
        }
    return FFL_OK;
}

static float bold_depth(const ffl_land_settings *s)
{
    const float relief = s->source.high - ffl_maxf(s->source.low, s->sea_level);
    return ffl_maxf(ffl_minf(BOLD_RELIEF * relief, BOLD_WIDTH * (float)s->size), 0.01f);
}

float ffl_most_depth(const ffl_land_settings *settings)
{
    return settings->depth >= 0 ? settings->depth : bold_depth(settings);
}

static ffl_status make_survey(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                              size_t *bytes)
{
    (void)key;
    const ffl_land *land = user;
    const ffl_land_settings *s = &land->settings;
    const double solved = cell_size(land->solve_level);
    const double across = s->cells.width ? s->cells.spacing_x : solved,
                 down = s->cells.width ? s->cells.spacing_z : solved;
    const double wide = ffl_maxd(s->size / 256, across);
    tally fine, coarse;
    FFL_TRY(tally_map(job, s, across, down, &fine));
    FFL_TRY(tally_map(job, s, wide, wide, &coarse));
    const float bold = bold_depth(s), cell = (float)ffl_maxd(0.5 * (across + down), solved);
    const float light =
        ffl_minf(LIGHTEST_M + LIGHT_FALLS * cell * (float)(fine.slope / (fine.samples + 1)), bold);
    /* Walls bend as sharply as valleys do, but no real land is nearly all dead level. */
    const float valleys =
        s->only_drains ? 1
                       : ffl_ramp(0.2f, 0.45f, (float)(coarse.bend / (coarse.weight + 1e-9))) *
                             ffl_ramp(0.85f, 0.65f, (float)(coarse.level / (coarse.samples + 1)));
    ffl_survey *survey = *result = FFL_ALLOC(job->context, ffl_survey, 1);
    if (!survey)
        return FFL_FAIL_MEMORY(job->error);
    *bytes = sizeof *survey;
    survey->valleys = valleys;
    survey->outlines = 2 * s->outlines * ffl_ramp(0.6f, 0.2f, valleys);
    const float suited = ffl_lerp(bold, light, valleys);
    survey->depth = s->depth >= 0 ? s->depth : suited;
    survey->bite = ffl_clampf(2.5f * survey->depth / suited, 0.25f, 1);
    survey->step = s->cells.width && !s->only_drains
                       ? ffl_minf(fine.least_gap, ffl_minf(land->relief / 100, 0.5f * survey->depth))
                       : 0;
    return FFL_OK;
}

ffl_status ffl_survey_source(ffl_job *job, const ffl_land *land, ffl_survey *survey)
{
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job,
                          &(ffl_cache_key){.source = land->settings.key, .kind = FFL_CACHED_SURVEY},
                          make_survey, land, &cached));
    *survey = *(const ffl_survey *)cached.data;
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}
