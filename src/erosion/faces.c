/* Frost and landslides wear high mountains down to the steepest slope that their rock can stand. So
 * they are even faces, which rise from a few valleys and meet in sharp crests. The small valleys of the
 * solve are first buried under a smooth roof. The floors are then sunk in it, and their walls slide. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/ice.h"
#include "erosion/slides.h"

#include <string.h>

static const float ROOF_BLUR_M = 500;
static const float ROOF_M = 650;      /* above the mean ground, where that slopes by 1 */
static const float SHEET_ROOF_M = 200; /* a sheet leaves the old upland */
static const float UPLAND_HILLS_M = 800;
static const float FACE_SLOPE = 0.85f; /* of the talus */
static const float SHEET_SLOPE = 0.35f; /* the share by which the walls under a sheet are steeper */
static const float ROCK_SPREAD = 1.1f; /* of that slope, from one rock to the next */
static const float LONGEST_FACE_M = 4000;
/* The rock's beds rise and fall by this much. A face is gentler where they dip with it. */
static const float BEDS_M = 1000;
static const float CREST_BLUR_M = 330;
static const float CREST = 1;  /* hard crests stand this much further out of their faces */
static const float TOWERS = 1; /* and vary by this much along their length */
static const float KNOBS_M = 40;
static const float TRIM_LINE = 0.32f; /* of the relief; ice has rounded the spurs below it */
static const float SHEET_TRIM = 0.4f;
static const float MASSIF_M = 1600;
static const float PROUD_M = 1800;
static const float CQ0 = -80;
static const float CQ1 = 60;
static const float SHEET_KNOBS = 0.6f;
static const float DIPS = 2;
static const float BED_M = 420;
static const float LEDGES = 0.35f;
static const float SPARED = 0.9f;
static const float TILL_STEEPNESS = 0.13f;
static const float SHEET_SPARED = 0.85f;
static const float JOINTS_M = 55;
static const float JOINT_W = 0.16f;
static const float JOINT_APART = 1300;
static const float POLISH = 0.9f;
static const float ROCK_STEEPNESS = 1.5f; /* keeps finer levels from wearing a face down again */

typedef enum rock_noise { HARDNESS, STRENGTH, BEDS, UPLAND, KNOBS } rock_noise;

static ffl_status noise_over(ffl_job *job, const ffl_terrain *t, ffl_box band, rock_noise which,
                             float **values)
{
    static const struct {
        ffl_basis basis;
        int octaves;
        double scale, persistence;
    } SHAPES[] = {[HARDNESS] = {FFL_BASIS_SIMPLEX, 2, 14000, 0.7},
                  [STRENGTH] = {FFL_BASIS_PERLIN, 6, 8000, 0.8},
                  [BEDS] = {FFL_BASIS_SIMPLEX, 4, 20000, 0.45},
                  [UPLAND] = {FFL_BASIS_PERLIN, 3, 4200, 0.42},
                  [KNOBS] = {FFL_BASIS_SIMPLEX, 3, 1200, 0.6}};
    const ffl_noise_settings settings = {.basis = SHAPES[which].basis,
                                         .seed = ffl_hash(t->land->settings.seed, 900 + which),
                                         .octaves = SHAPES[which].octaves,
                                         .scale = SHAPES[which].scale * ffl_ice_scale(t->land),
                                         .lacunarity = 2,
                                         .persistence = SHAPES[which].persistence,
                                         .factor = 1};
    const ffl_window window = box_window(band, t->level);
    ffl_noise noise;
    FFL_TRY(ffl_noise_init(&noise, &settings, job->error));
    if (!(*values = FFL_SCRATCH(job, float, box_count(band))))
        return FFL_FAIL_MEMORY(job->error);
    return ffl_noise_grid(job, &noise, &window, *values, (size_t)band.w);
}

/* Joints run along the strike and across it. Each is a line on which a stretched noise is 0. */
static ffl_status joints_over(ffl_job *job, const ffl_terrain *t, ffl_box band, float *depth)
{
    const size_t count = box_count(band), room = ffl_pad_lanes(count);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *lines = FFL_SCRATCH(job, float, room);
    for (int set = 0; set < 2; set++) {
        const float strike = t->land->settings.strike, bearing = set ? strike + (strike < 110 ? 70 : -110) : strike;
        const double rate = cell_size(t->level) / (JOINT_APART * (1 + set) * ffl_ice_scale(t->land));
        const double east = rate * ffl_east_of(bearing), north = rate * ffl_north_of(bearing);
        for (size_t i = 0; i < room; i++) {
            const double column = band.x + (int64_t)i % band.w, row = band.z + (int64_t)i / band.w;
            x[i] = 0.2 * (column * east - row * north);
            z[i] = column * north + row * east;
        }
        ffl_noise noise;
        FFL_TRY(ffl_noise_init(&noise, &(ffl_noise_settings){.basis = FFL_BASIS_SIMPLEX, .seed = ffl_hash(t->land->settings.seed, 920 + set), .octaves = 2, .scale = 1, .lacunarity = 2, .persistence = 0.5, .factor = 1}, job->error));
        FFL_TRY(ffl_noise_points(job, &noise, x, NULL, z, count, lines));
        for (size_t i = 0; i < count; i++) {
            const float in = ffl_maxf(lines[i] - JOINT_W, 0);
            depth[i] = ffl_maxf(set ? depth[i] : 0, 3 * in * in);
        }
    }
    return FFL_OK;
}

typedef struct facing {
    float *mean;  /* the heights, blurred */
    float *slope; /* of the solved land, blurred */
    float *falls; /* the most that each sample may fall in a cell */
    float *beds;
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

/* 0 on the plains, and where there is no frost. */
static float mountain_share(float slope, float ice)
{
    return ffl_frost_share(ice) * ffl_maxf(ffl_ramp(0.06f, 0.3f, slope), ffl_sheet_share(ice));
}

static ffl_status roof_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const facing *f = user;
    const float *restrict ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    const float *restrict mean = f->mean + first, *restrict slope = f->slope + first;
    const float *restrict height = t->height + first;
    float *restrict falls = f->falls + first, *restrict beds = f->beds + first;
    float *restrict roof = f->sliding + first, *strength, *dip, *upland;
    FFL_TRY(noise_over(job, t, band, STRENGTH, &strength));
    FFL_TRY(noise_over(job, t, band, BEDS, &dip));
    FFL_TRY(noise_over(job, t, band, UPLAND, &upland));
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land), talus = t->land->talus;
    const int count = (int)box_count(band);
    for (int i = 0; i < count; i++) {
        const float sheet = ffl_sheet_share(ice[i]), share = mountain_share(slope[i], ice[i]);
        const float hills = UPLAND_HILLS_M * sheet * (sqrtf(upland[i] * upland[i] + 0.004f) - 0.22f) * ffl_minf(t->land->relief / (1800 * scale), 1);
        const float above = slope[i] * ffl_lerp(ROOF_M, SHEET_ROOF_M, sheet) + hills * (0.45f + slope[i]);
        const float own = ffl_minf(FACE_SLOPE * talus, 1.1f * slope[i] + 0.04f + sheet);
        roof[i] = ffl_lerp(height[i], mean[i] + scale * above, share);
        falls[i] = cell * own * (1 + SHEET_SLOPE * sheet) *
                   ffl_maxf(1 + ROCK_SPREAD * strength[i], 0.4f) /
                   ffl_maxf(ffl_frost_share(ice[i]), 1e-3f);
        falls[i] += cell * 0.2f * (1 - share);
        beds[i] = BEDS_M * scale * dip[i];
    }
    ffl_sweep_floors(t, band, roof);
    for (int i = 0; i < count; i++) {
        const bool is_land = t->receiver[first + i] != OUTLET;
        roof[i] = (is_land ? roof[i] : height[i]) + beds[i];
        falls[i] = is_land ? falls[i] : FFL_NEVER_SLIDES;
    }
    return FFL_OK;
}

static ffl_status settle_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const facing *f = user;
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    for (int i = first; i < first + (int)box_count(band); i++)
        f->mean[i] = t->height[i] =
            t->receiver[i] != OUTLET && ice[i] > 0 ? f->sliding[i] - f->beds[i] : t->height[i];
    return FFL_OK;
}

static ffl_status trim_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const facing *f = user;
    const float *restrict ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    const float *restrict height = t->height + first, *restrict mean = f->mean + first;
    float *restrict bare = f->falls + first, *restrict hard = f->sliding + first, *hardness;
    float *snow = FFL_SCRATCH(job, float, box_count(band));
    FFL_TRY(noise_over(job, t, band, HARDNESS, &hardness));
    const float base = t->land->base, rate = 1 / t->land->snow_span, scale = ffl_ice_scale(t->land);
    for (int i = 0; i < (int)box_count(band); i++) {
        const float level = (height[i] - base) * rate;
        hard[i] = ffl_ramp(-0.5f, 0.5f, hardness[i]);
        bare[i] = level - TRIM_LINE - SHEET_TRIM * ffl_sheet_share(ice[i]) + (height[i] - mean[i]) / (PROUD_M * scale) + 0.05f * hardness[i];
        const float snowy = level - 0.8f * (1 - ice[i]);
        snow[i] = t->receiver[first + i] == OUTLET ? 0 : ffl_frost_share(ice[i]) * ffl_ramp(-0.1f, 0.1f, snowy) * ffl_ramp(CQ0 * scale, CQ1 * scale, height[i] - mean[i]) * (0.3f + 0.7f * hard[i]);
    }
    ffl_set_out_cirques(t, band, first, snow);
    return FFL_OK;
}

static ffl_status cirque_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const facing *f = user;
    const float *ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    float *dug = f->mean + first, *height = t->height + first, *uneven;
    FFL_TRY(noise_over(job, t, band, KNOBS, &uneven));
    memcpy(dug, height, box_count(band) * sizeof *dug);
    ffl_sweep_cirques(t, band, uneven, dug);
    for (int i = 0; i < (int)box_count(band); i++) {
        height[i] = t->receiver[first + i] != OUTLET && ice[i] > 0 ? dug[i] : height[i];
    }
    return FFL_OK;
}

/* Above the ice, hard rock stands out as jagged crests over scree. Below, it is rounded into knobs. */
static ffl_status weather_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const facing *f = user;
    const float *restrict ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    const float *restrict mean = f->mean + first, *level = f->falls + first, *hardness = f->sliding + first;
    float *restrict height = t->height + first, *restrict steepness = t->steepness + first;
    float *restrict slope = f->slope + first, *knobs;
    FFL_TRY(noise_over(job, t, band, KNOBS, &knobs));
    const float scale = ffl_ice_scale(t->land);
    const float high = t->land->high;
    float *joints = FFL_SCRATCH(job, float, box_count(band));
    FFL_TRY(joints_over(job, t, band, joints));
    for (int i = 0; i < (int)box_count(band); i++) {
        const float hard = hardness[i], sheet = ffl_sheet_share(ice[i]);
        const float share = t->receiver[first + i] == OUTLET ? 0 : mountain_share(slope[i], ice[i]);
        const float bare = ffl_ramp(-0.12f, 0.12f, level[i]);
        const float iced = ffl_ramp(0.1f, 0.7f, ice[i]), polish = iced * (1 - bare);
        const float proud = ffl_maxf(height[i] - mean[i], 0);
        const float crest = hard * bare * proud / (proud + 60 * scale) * (CREST + TOWERS * knobs[i]);
        const float scoured = ffl_maxf(ffl_ramp(-0.2f, 0.15f, level[i]), sheet) * (0.3f + 0.7f * hard) * (0.4f + 0.6f * iced);
        const float rough = KNOBS_M * scale * ffl_maxf(slope[i], SHEET_KNOBS * sheet) * (0.15f + scoured) * knobs[i];
        const float beds = (height[i] + DIPS * f->beds[first + i] + 40 * scale * knobs[i]) / (BED_M * scale);
        const float part = 2 * (beds - floorf(beds)) - 1, away = 1 - fabsf(part);
        const float ledge = LEDGES * BED_M * scale * part * away * away * hard * ffl_ramp(-0.25f, 0, level[i]) * slope[i];
        height[i] = ffl_minf(height[i] + share * (proud * (crest - POLISH * polish) + rough + ledge - JOINTS_M * scale * joints[i] * iced * scoured), high);
        const float own = ffl_lerp(ffl_maxf(steepness[i], ROCK_STEEPNESS * slope[i]), ffl_minf(steepness[i], TILL_STEEPNESS), ffl_minf(1.3f * polish, 1));
        steepness[i] = ffl_lerp(steepness[i], own, share);
        slope[i] = share * (1.2f - hard) * (1 - SPARED * polish) * (1 - SHEET_SPARED * sheet);
    }
    return FFL_OK;
}

ffl_status ffl_raise_faces(ffl_job *job, ffl_terrain *t, float *soft)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    const size_t count = box_count(t->box);
    const float scale = ffl_ice_scale(t->land);
    facing f = {FFL_SCRATCH(job, float, count), soft, FFL_SCRATCH(job, float, count),
                FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, count)};
    if (!f.mean || !f.falls || !f.beds || !f.sliding)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, measure_band, &f));
    FFL_TRY(ffl_blur_plane(job, t, f.mean, ROOF_BLUR_M * scale));
    FFL_TRY(ffl_blur_plane(job, t, f.slope, ROOF_BLUR_M * scale));
    FFL_TRY(ffl_each_swept_band(job, t, roof_band, &f));
    FFL_TRY(ffl_slide(job, t, f.sliding, f.falls, LONGEST_FACE_M * scale));
    FFL_TRY(ffl_each_band(job, t, settle_band, &f));
    FFL_TRY(ffl_blur_plane(job, t, f.mean, MASSIF_M * scale));
    FFL_TRY(ffl_each_band(job, t, trim_band, &f));
    FFL_TRY(ffl_each_band(job, t, cirque_band, &f));
    FFL_TRY(ffl_blur_plane(job, t, f.mean, CREST_BLUR_M * scale));
    FFL_TRY(ffl_each_band(job, t, weather_band, &f));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
