/* The trim line is as high as the ice stood. Below it, spurs are rounded and the rock is scoured into
 * knobs. Above it, cirques are dug, and hard rock stands out as cliffs and jagged crests over scree. */
#include "erosion/ice.h"

#include <string.h>

static const float TRIM_LINE = 0.32f;  /* of the relief */
static const float SHEET_TRIM = 0.25f; /* which a sheet adds */
static const float MASSIF_M = 1600; /* a massif sheds its ice, so the line is lower on one this wide */
static const float PROUD_M = 1800;  /* standing this far out of it counts as the whole relief */
static const float CREST_BLUR_M = 330;
static const float CREST = 1;     /* hard crests stand this much further out of their faces */
static const float TOWERS = 0.7f; /* and vary by this much along their length */
static const float POLISH = 0.9f; /* the share of a spur that is ground off */
static const float CREEP = 0.3f;  /* and that soil has lost, where there was no glacier */
static const float FRET_M = 75;   /* how far a crest strays to either side */

static const float KNOBS_M = 25;
static const float JOINTS_M = 28;
static const float BED_M = 420; /* from one band of cliffs to the next */
static const float LEDGES = 0.2f;
static const float SPARED = 0.8f; /* the share of its ravines that smoothed ground lacks */
static const float SHEET_SPARED = 0.7f;
/* These tell finer levels which ground is bare rock, and which is smoothed. */
static const float ROCK_STEEPNESS = 1.5f;
static const float TILL_STEEPNESS = 0.13f;

typedef struct weathering {
    float *slope; /* and then how soft the ground is */
    const float *beds;
    float *mean;  /* the heights, blurred */
    float *above; /* the trim line, as a share of the relief */
    float *hard;  /* 0 to 1 */
    float *knobs; /* noise */
} weathering;

static bool has_glaciers(const ffl_terrain *t)
{
    return ffl_glacier_share(t->land->settings.drives.ice.high) > 0;
}

static ffl_status copy_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    memcpy(((const weathering *)user)->mean + first, t->height + first,
           box_count(band) * sizeof(float));
    return FFL_OK;
}

static ffl_status trim_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const weathering *w = user;
    const int count = (int)box_count(band);
    const float *restrict ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    const float *restrict height = t->height + first, *restrict mean = w->mean + first;
    const uint8_t *restrict way = t->receiver + first;
    float *restrict above = w->above + first, *restrict hard = w->hard + first, *hardness, *knobs;
    float *restrict snow = FFL_SCRATCH(job, float, count);
    if (!snow)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_HARDNESS, &hardness));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_KNOBS, &knobs));
    memcpy(w->knobs + first, knobs, (size_t)count * sizeof *knobs);
    const float base = t->land->base, rate = 1 / t->land->snow_span,
                shrunk = 1 / ffl_ice_scale(t->land);
    for (int i = 0; i < count; i++) {
        snow[i] = 0;
        if (way[i] == OUTLET)
            continue;
        const float level = (height[i] - base) * rate, proud = shrunk * (height[i] - mean[i]);
        const float iced = ffl_glacier_share(ice[i]);
        hard[i] = ffl_ramp(-0.5f, 0.5f, hardness[i]);
        above[i] = level - TRIM_LINE - SHEET_TRIM * ffl_sheet_share(ice[i]) + iced * proud / PROUD_M +
                   0.05f * hardness[i];
        snow[i] = iced * ffl_ramp(-0.1f, 0.1f, level - 0.8f * (1 - ice[i])) * ffl_ramp(-80, 60, proud) *
                  (0.3f + 0.7f * hard[i]);
    }
    if (has_glaciers(t))
        ffl_set_out_cirques(t, band, first, snow);
    return FFL_OK;
}

/* Frost bites into a crest from either side in turn. The heights are read through a warp, from `mean`.
 */
static ffl_status fret_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const weathering *w = user;
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane), *from = w->mean;
    const float most = FRET_M * ffl_ice_scale(t->land) / cell_size(t->level);
    float *east, *south;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_FRET_EAST, &east));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_FRET_SOUTH, &south));
    for (int n = 0, i = first; n < (int)box_count(band); n++, i++) {
        if (t->receiver[i] == OUTLET || ice[i] == 0)
            continue;
        const float cells = most * (1 - 0.5f * ffl_sheet_share(ice[i])) *
                            ffl_mountain_share(w->slope[i], ice[i]) *
                            (0.15f + w->hard[i] * ffl_ramp(-0.2f, 0.1f, w->above[i]));
        const float x = ffl_clampf(cells * east[n], -1.45f, 1.45f),
                    z = ffl_clampf(cells * south[n], -1.45f, 1.45f);
        const int across = (int)(x + 3.5f) - 3, down = (int)(z + 3.5f) - 3;
        const float *at = from + i + down * band.w + across;
        t->height[i] = *at + 0.5f * ((x - (float)across) * (at[1] - at[-1]) +
                                     (z - (float)down) * (at[band.w] - at[-band.w]));
    }
    return FFL_OK;
}

static ffl_status dig_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const weathering *w = user;
    const float *ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    float *dug = w->mean + first, *height = t->height + first;
    memcpy(dug, height, box_count(band) * sizeof *dug);
    ffl_sweep_cirques(t, band, w->knobs + first, dug);
    for (int i = 0; i < (int)box_count(band); i++)
        dug[i] = height[i] = t->receiver[first + i] != OUTLET && ice[i] > 0 ? dug[i] : height[i];
    return FFL_OK;
}

/* From about -0.15 to 0.15 beds: what draws the middle of each bed out into a cliff. */
static float ledge_at(float beds)
{
    const float whole = beds + 0x1.8p23f - 0x1.8p23f, part = 2 * (beds - whole), away = 1 - fabsf(part);
    return part * away * away;
}

static ffl_status weather_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const weathering *w = user;
    const int count = (int)box_count(band);
    const float *restrict ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    const float *restrict mean = w->mean + first, *restrict above = w->above + first;
    const float *restrict hard = w->hard + first, *restrict knobs = w->knobs + first;
    const float *restrict beds = w->beds + first;
    const uint8_t *restrict way = t->receiver + first;
    float *restrict height = t->height + first, *restrict steepness = t->steepness + first;
    float *restrict slope = w->slope + first, *joints = FFL_SCRATCH(job, float, count);
    if (!joints)
        return FFL_FAIL_MEMORY(job->error);
    memset(joints, 0, (size_t)count * sizeof *joints);
    if (has_glaciers(t) && t->level <= t->land->solve_level + 1)
        FFL_TRY(ffl_joints_over(job, t, band, joints));
    const float scale = ffl_ice_scale(t->land), high = t->land->high, bed = BED_M * scale;
    const float tall = t->land->relief / 1000; /* low land has low knobs */
    const float is_solved = t->level == t->land->solve_level;
    for (int i = 0; i < count; i++) {
        const float share = way[i] == OUTLET ? 0 : ffl_mountain_share(slope[i], ice[i]);
        if (share == 0) {
            slope[i] = 0;
            continue;
        }
        const float sheet = ffl_sheet_share(ice[i]), iced = ffl_glacier_share(ice[i]);
        const float bare = ffl_ramp(-0.12f, 0.12f, above[i]),
                    polish = iced * (1 - bare) * ffl_maxf(0.75f + 0.25f * hard[i], sheet);
        const float proud = ffl_maxf(height[i] - mean[i], 0);
        const float crest = hard[i] * bare * proud / (proud + 60 * scale) * (CREST + TOWERS * knobs[i]);
        const float scoured = ffl_maxf(ffl_ramp(-0.2f, 0.15f, above[i]), sheet) *
                              (0.3f + 0.7f * hard[i]) * (0.4f + 0.6f * iced);
        const float rough = KNOBS_M * ffl_maxf(slope[i], 0.4f * sheet) * scoured * knobs[i] -
                            JOINTS_M * iced * scoured * joints[i];
        const float ledge = LEDGES * bed * hard[i] * ffl_ramp(-0.25f, 0, above[i]) * slope[i] *
                            ledge_at((height[i] + 2 * beds[i]) / bed + 0.1f * knobs[i]);
        const float crept = (1 - iced) * (1 - hard[i]);
        const float change = proud * (crest - POLISH * (1 - 0.3f * sheet) * polish - CREEP * crept) +
                             ffl_minf(scale, tall) * rough + ledge;
        height[i] = ffl_minf(height[i] + share * change, high);
        const float rock = ffl_maxf(steepness[i], ROCK_STEEPNESS * slope[i]);
        const float own =
            ffl_lerp(rock, ffl_minf(steepness[i], TILL_STEEPNESS), ffl_minf(1.3f * polish, 1));
        steepness[i] = ffl_lerp(steepness[i], own, share * is_solved);
        slope[i] =
            share * (1.2f - 0.75f * hard[i]) * (1 - SPARED * polish) * (1 - SHEET_SPARED * sheet);
    }
    return FFL_OK;
}

ffl_status ffl_weather_crests(ffl_job *job, ffl_terrain *t, float *slope, const float *beds)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t count = box_count(t->box);
    const float scale = ffl_ice_scale(t->land);
    weathering w = {slope,
                    beds,
                    FFL_SCRATCH(job, float, count),
                    FFL_SCRATCH(job, float, count),
                    FFL_SCRATCH(job, float, count),
                    FFL_SCRATCH(job, float, count)};
    if (!w.mean || !w.above || !w.hard || !w.knobs)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, copy_band, &w));
    if (has_glaciers(t))
        FFL_TRY(ffl_blur_plane(job, t, w.mean, MASSIF_M * scale));
    FFL_TRY(ffl_each_band(job, t, trim_band, &w));
    if (has_glaciers(t))
        FFL_TRY(ffl_each_swept_band(job, t, dig_band, &w));
    FFL_TRY(ffl_each_band(job, t, fret_band, &w));
    FFL_TRY(ffl_each_band(job, t, copy_band, &w));
    FFL_TRY(ffl_blur_plane(job, t, w.mean, CREST_BLUR_M * scale));
    FFL_TRY(ffl_each_band(job, t, weather_band, &w));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
