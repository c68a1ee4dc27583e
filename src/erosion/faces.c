/* Frost and landslides wear high mountains down to the steepest slope that their rock can stand. So
 * they are even faces, which rise from a few valleys and meet in sharp crests. The small valleys of the
 * solve are first buried under a smooth roof. The floors are then sunk in it, and their walls slide. */
#include "erosion/ice.h"
#include "erosion/slides.h"

#include <string.h>

static const float ROOF_BLUR_M = 500;
static const float ROOF_M = 650;       /* above the mean ground, where that slopes by 1 */
static const float SHEET_ROOF_M = 700; /* under a sheet, where it is left as the upland */
static const float UPLAND_HILLS_M = 700;
static const float FACE_SLOPE = 0.85f;  /* of the talus */
static const float SHEET_SLOPE = 0.22f; /* the share by which the walls under a sheet are steeper */
static const float ROCK_SPREAD = 0.95f; /* of that slope, from one rock to the next */
static const float GENTLEST = 0.45f;    /* which is more than the beds ever dip */
static const float LONGEST_FACE_M = 4000;
/* The rock's beds rise and fall by this much. A face is gentler where they dip with it. */
static const float BEDS_M = 1150;

typedef struct facing {
    float *mean;  /* the heights, blurred */
    float *slope; /* of the solved land, blurred */
    float *beds;
    float *falls;   /* the most that each sample may fall in a cell */
    float *sliding; /* the heights while they slide, with the beds laid level */
} facing;

static ffl_status measure_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const facing *f = user;
    const int w = band.w, end = ffl_mini(first + (int)box_count(band), (int)box_count(t->box) - w);
    const float *restrict h = t->height, rate = 0.5f / cell_size(t->level);
    float *restrict slope = f->slope;
    memcpy(f->mean + first, h + first, box_count(band) * sizeof *h);
    memset(slope + first, 0, box_count(band) * sizeof *slope);
    for (int i = ffl_maxi(first, w); i < end; i++) {
        const float east = fabsf(h[i + 1] - h[i]) + fabsf(h[i - 1] - h[i]);
        const float south = fabsf(h[i + w] - h[i]) + fabsf(h[i - w] - h[i]);
        slope[i] = ffl_minf(rate * sqrtf(east * east + south * south), 1);
    }
    return FFL_OK;
}

static ffl_status roof_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const facing *f = user;
    const float *restrict ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    const float *restrict mean = f->mean + first, *restrict slope = f->slope + first;
    const float *restrict height = t->height + first;
    const uint8_t *restrict way = t->receiver + first;
    float *restrict falls = f->falls + first, *restrict beds = f->beds + first;
    float *restrict roof = f->sliding + first, *strength, *dip, *upland;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_STRENGTH, &strength));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_BEDS, &dip));

    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_UPLAND, &upland));
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land), talus = t->land->talus;
    const float hills = UPLAND_HILLS_M * ffl_minf(t->land->relief / (1800 * scale), 1);
    const float top = t->land->base + t->land->ceiling;
    const int count = (int)box_count(band);
    for (int i = 0; i < count; i++) {
        beds[i] = BEDS_M * scale * dip[i];
        roof[i] = height[i];
        if (way[i] == OUTLET)
            continue;
        const float sheet = ffl_sheet_share(ice[i]), share = ffl_mountain_share(slope[i], ice[i]);
        const float hill = (0.22f - sqrtf(upland[i] * upland[i] + 0.004f)) * (0.45f + slope[i]);
        /* Where the beds are low, some of the old upland is left, as it is under a sheet. */
        const float old = ffl_maxf(sheet, 0.8f * ffl_ramp(0.1f, 0.5f, -dip[i]));
        const float above = slope[i] * ffl_lerp(ROOF_M, SHEET_ROOF_M * sheet, old) +
                            old * hills * hill * (0.4f + 0.6f * sheet);
        const float own = ffl_minf(FACE_SLOPE * talus, 1.1f * slope[i] + 0.04f + sheet) *
                          (1 + SHEET_SLOPE * sheet) * ffl_maxf(1 + ROCK_SPREAD * strength[i], 0.4f);
        const float room = ffl_maxf(top - mean[i], 0), rise = ffl_maxf(scale * above, 0);
        const float excess = rise - rise * room / sqrtf(room * room + rise * rise + 1e-6f);
        roof[i] = ffl_lerp(height[i], mean[i] + scale * above - excess, share);
        falls[i] = cell * ffl_maxf(own, GENTLEST) / ffl_maxf(ffl_frost_share(ice[i]), 1e-3f);
    }
    ffl_sweep_floors(t, band, roof);
    for (int i = 0; i < count; i++) {
        roof[i] = (way[i] != OUTLET ? roof[i] : height[i]) + beds[i];
        falls[i] = way[i] != OUTLET ? falls[i] : FFL_NEVER_SLIDES;
    }
    return FFL_OK;
}

static ffl_status settle_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const facing *f = user;
    const float *restrict ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    const float *restrict slid = f->sliding, *restrict beds = f->beds;
    const uint8_t *restrict way = t->receiver;
    float *restrict height = t->height;
    for (int i = first; i < first + (int)box_count(band); i++)
        height[i] = ((way[i] != OUTLET) & (ice[i] > 0)) ? slid[i] - beds[i] : height[i];
    return FFL_OK;
}

ffl_status ffl_raise_faces(ffl_job *job, ffl_terrain *t, float *slope, float *beds)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t count = box_count(t->box);
    const float scale = ffl_ice_scale(t->land);
    facing f = {FFL_SCRATCH(job, float, count), slope, beds, FFL_SCRATCH(job, float, count),
                FFL_SCRATCH(job, float, count)};
    if (!f.mean || !f.falls || !f.sliding)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, measure_band, &f));
    FFL_TRY(ffl_blur_plane(job, t, f.mean, ROOF_BLUR_M * scale));
    FFL_TRY(ffl_blur_plane(job, t, f.slope, ROOF_BLUR_M * scale));
    FFL_TRY(ffl_each_swept_band(job, t, roof_band, &f));
    FFL_TRY(ffl_slide(job, t, f.sliding, f.falls, LONGEST_FACE_M * scale));
    FFL_TRY(ffl_each_band(job, t, settle_band, &f));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
