/* Frost and landslides wear high mountains down to the steepest slope that their rock can stand. So
 * they are even faces, which rise from a few valleys and meet in sharp crests. The small valleys of the
 * solve are first buried under a smooth roof. The floors are then sunk in it, and their walls slide. */
#include "erosion/ice.h"
#include "erosion/slides.h"

#include <string.h>

static const float ROOF_BLUR_M = 1000;
static const float ROOF_M = 700;         /* above the mean ground, where that slopes by 1 */
static const float RELIC_ROOF_M = 310;   /* on a relic of the old land */
static const float KEPT = 0.12f;         /* the share of its small valleys that a relic keeps */
static const float KEPT_RIDGES = 0.55f;  /* and of its ridges, besides */
static const float SHEET_ROOF_M = 60;    /* which a sheet adds to the roof */
static const float UPLAND_HILLS_M = 450; /* that it leaves there */
static const float HOGBACKS = 0.4f;      /* ridges of strong beds, against those */
static const float FACE_SLOPE = 0.48f;
static const float RUGGED_SLOPE = 0.25f;  /* which `ruggedness` adds */
static const float GLACIER_SLOPE = 0.24f; /* the shares by which glaciers and a sheet steepen that */
static const float SHEET_SLOPE = 0.54f;
static const float UNDERCUT = 0.25f;   /* and by which the foot of a face is steeper than its top */
static const float HORNS = 0.3f;       /* and hard rock among cirques than the rest */
static const float ROCK_SPREAD = 0.5f; /* of that slope, from one rock to the next */
static const float GENTLEST = 0.43f;   /* which is more than the beds ever dip */
static const float LONGEST_FACE_M = 4000;
/* The rock's beds rise and fall by this much. A face is gentler where they dip with it. */
static const float BEDS_M = 1700;
/* They are uneven too, by this much on a slope of 1. That gathers the streams of a face. */
static const float SPURS_M = 120;

typedef struct facing {
    float *mean; /* the heights, blurred */
    ffl_mountains m;
} facing;

static ffl_status measure_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const facing *f = user;
    const int w = band.w, end = ffl_mini(first + (int)box_count(band), (int)box_count(t->box) - w);
    const float *restrict h = t->height, rate = 0.5f / cell_size(t->level);
    float *restrict slope = f->m.slope;
    memcpy(f->mean + first, h + first, box_count(band) * sizeof *h);
    memset(slope + first, 0, box_count(band) * sizeof *slope);
    for (int i = ffl_maxi(first, w); i < end; i++) {
        const float east = fabsf(h[i + 1] - h[i]) + fabsf(h[i - 1] - h[i]);
        const float south = fabsf(h[i + w] - h[i]) + fabsf(h[i - w] - h[i]);
        slope[i] = ffl_minf(rate * sqrtf(east * east + south * south), 1);
    }
    return FFL_OK;
}

/* Hard rock holds cirques lower down. */
static float snow_at(const ffl_land *land, float height, float ice, float hard)
{
    const float line = ffl_maxf(0.8f * (1 - ice), 0.3f) - 0.2f * (hard - 0.6f);
    return ffl_glacier_share(ice) *
           ffl_ramp(-0.1f, 0.08f, (height - land->base) / land->snow_span - line);
}

static ffl_status roof_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const facing *f = user;
    const float *restrict ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    const float *mean = f->mean + first, *restrict slope = f->m.slope + first,
                *restrict relic = f->m.relic + first;
    float *restrict height = t->height + first;
    const uint8_t *restrict way = t->receiver + first;
    float *restrict falls = f->m.falls + first, *restrict beds = f->m.beds + first;
    float *restrict hard = f->m.hard + first, *roof = f->mean + first, *hardness, *strength, *dip,
                    *upland, *spurs;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_STRENGTH, &strength));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_BEDS, &dip));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_HARDNESS, &hardness));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_UPLAND, &upland));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_SPURS, &spurs));
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land);
    const float face = FACE_SLOPE + RUGGED_SLOPE * t->land->settings.ruggedness;
    const float hills = UPLAND_HILLS_M * ffl_minf(t->land->relief / (1800 * scale), 1);
    const float top = t->land->base + t->land->ceiling;
    const float *restrict slumped = f->m.slumped + first;
    float *restrict snow = f->m.snow + first;
    const int count = (int)box_count(band);
    for (int i = 0; i < count; i++) {
        beds[i] = scale * (BEDS_M * dip[i] + SPURS_M * (1 + 0.8f * ffl_sheet_share(ice[i])) *
                                                 ffl_minf(slope[i], 0.5f) * spurs[i]);
        hard[i] =
            ffl_ramp(-0.3f, 0.4f, hardness[i] - 0.15f * slumped[i] + 0.5f * ffl_sheet_share(ice[i]));
        falls[i] = FFL_NEVER_SLIDES;
        snow[i] = 0;
        if (way[i] == OUTLET)
            continue;
        const float sheet = ffl_sheet_share(ice[i]), share = ffl_mountain_share(slope[i], ice[i]);
        snow[i] = share * snow_at(t->land, mean[i], ice[i], hard[i]) * (1 - 0.6f * slumped[i]) *
                  (1 - 0.6f * sheet * relic[i]);
        const float hill = sqrtf(upland[i] * upland[i] + 0.01f) - 0.25f;
        const float old =
            ffl_lerp(0.45f, KEPT, ffl_glacier_share(ice[i])) * (height[i] - mean[i]) +
            KEPT_RIDGES * (1 - 0.5f * sheet) * ffl_maxf(height[i] - mean[i] - 30 * scale, 0) +
            scale * hills * (sheet * hill + HOGBACKS * slope[i] * hard[i] * strength[i]);
        const float above =
            scale * slope[i] * (1 + 0.6f * slumped[i]) *
                ffl_lerp(ROOF_M * (1 - 0.4f * sheet),
                         RELIC_ROOF_M * (1 + 0.28f * (ffl_glacier_share(ice[i]) - sheet)), relic[i]) +
            sheet * scale * SHEET_ROOF_M + relic[i] * old - scale * SPURS_M * slope[i] * spurs[i] -
            (t->trunks ? 0 : ffl_summit_loss(t->land, mean[i], ice[i], relic[i]));
        const float own =
            (1 - 0.2f * slumped[i] + HORNS * snow[i] * hard[i] * (1 - sheet)) *
            ffl_minf(face, 1.4f * slope[i] + 0.04f + sheet) *
            (1 + GLACIER_SLOPE * ffl_glacier_share(ice[i]) * (1 - 0.4f * relic[i]) +
             SHEET_SLOPE * sheet) *
            ffl_maxf(1 + ROCK_SPREAD * strength[i] + 0.3f * spurs[i], 0.4f) *
            (1 + UNDERCUT * (1 - sheet) * ffl_ramp(-100, 200, (mean[i] - height[i]) / scale));
        const float room = ffl_maxf(top - mean[i], 0), rise = ffl_maxf(above, 0);
        const float excess = rise - rise * room / sqrtf(room * room + rise * rise + 1e-6f);
        roof[i] = ffl_lerp(height[i], mean[i] + above - excess, share);
        falls[i] = cell * ffl_maxf(own, GENTLEST) / ffl_maxf(ffl_frost_share(ice[i]), 1e-3f);
    }
    for (int i = 0; i < count; i++)
        upland[i] = 0.5f * upland[i] - 0.6f * spurs[i];
    ffl_sweep_troughs(t, band, upland, roof, &f->m);
    for (int i = 0; i < count; i++)
        height[i] = ((way[i] != OUTLET) & (ice[i] > 0)) ? roof[i] : height[i];
    return FFL_OK;
}

typedef struct tilting {
    const float *beds;
    float *sliding; /* the heights while they slide, with the beds laid level */
} tilting;

static ffl_status tilt_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const tilting s = *(const tilting *)user;
    for (int i = first; i < first + (int)box_count(band); i++)
        s.sliding[i] = t->height[i] + s.beds[i];
    return FFL_OK;
}

static ffl_status settle_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const tilting *s = user;
    const float *restrict slid = s->sliding, *restrict beds = s->beds;
    float *restrict height = t->height;
    for (int i = first; i < first + (int)box_count(band); i++)
        height[i] = slid[i] < height[i] + beds[i] ? slid[i] - beds[i] : height[i];
    return FFL_OK;
}

ffl_status ffl_slide_faces(ffl_job *job, ffl_terrain *t, const ffl_mountains *m, float metres)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    tilting s = {m->beds, FFL_SCRATCH(job, float, box_count(t->box))};
    if (!s.sliding)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, tilt_band, &s));
    FFL_TRY(ffl_slide(job, t, s.sliding, m->falls, metres * ffl_ice_scale(t->land)));
    FFL_TRY(ffl_each_band(job, t, settle_band, &s));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_raise_faces(ffl_job *job, ffl_terrain *t, const ffl_mountains *m)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const float scale = ffl_ice_scale(t->land);
    facing f = {FFL_SCRATCH(job, float, box_count(t->box)), *m};
    if (!f.mean)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, measure_band, &f));
    FFL_TRY(ffl_blur_plane(
        job, t, f.mean,
        ROOF_BLUR_M * scale * ffl_lerp(0.5f, 1, ffl_glacier_share(t->land->settings.drives.ice.high))));
    FFL_TRY(ffl_blur_plane(job, t, m->slope, 500 * scale));
    FFL_TRY(ffl_each_swept_band(job, t, roof_band, &f));
    ffl_scratch_rewind(job, mark);
    return ffl_slide_faces(job, t, m, LONGEST_FACE_M);
}
