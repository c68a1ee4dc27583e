/* Waves straighten a coast. They cut it back where it faces the swell, and furthest where its rock is
 * soft, which leaves bays between cliffed headlands. On low coasts they lay sand along the smoothed
 * shoreline: as a beach where that hugs the land, and as a spit where it runs on across a cove. */
#include "erosion/bearing.h"
#include "erosion/continents/pieces.h"
#include "erosion/geography.h"
#include "erosion/waves/waves.h"

/* Lengths are those for land that is solved at 64 m or more. Smaller lands have smaller waves. */
static const float SMOOTHED_M =
    520;                           /* bends in the shore that are tighter than this are straightened */
static const float FETCH_M = 4000; /* of open water, over which the swell grows back behind land */
static const float FURTHEST_M = 1600;
static const float HARD_RETREAT_M = 110, SOFT_RETREAT_M = 520;
static const float BARRIER_M = 420; /* how far from the shore a spit may swing out */
static const float CREST_M = 3.6f,
                   BERM_M = 30; /* of a beach: its height, and the half width of its round top */
static const float SAND_SLOPE = 0.03f, PLATFORM_SLOPE = 0.06f, BLUFF_SLOPE = 0.3f, CLIFF_SLOPE = 2.6f;
static const float CLIFF_STEEPNESS = 1.5f;

/* Where this landmass, and no other, may have land. */
static const ffl_plane CLAIMED = {sizeof(uint8_t), .kept = false};

static ffl_status claim_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    uint8_t *claimed = ffl_plane_in(&t->planes, &CLAIMED);
    for (int i = first; i < first + (int)box_count(band); i++)
        claimed[i] = t->receiver[i] != OUTLET || (t->trunks && ffl_is_shallows(t, i));
    return FFL_OK;
}

const ffl_stage ffl_claim_shallows = {
    .each_band = claim_band, .planes = {&ffl_receiver_plane, &CLAIMED}, .is_wanted = ffl_has_waves};

typedef struct coast {
    float scale;
    float *inland, *smooth; /* metres from the shore, and from the smoothed shore; negative at sea */
    float *swell;           /* from 0, on land and in its lee, to 1 */
    float *low;             /* 1 where the land is gentle enough for sand */
} coast;

static ffl_status find_shore(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const coast *c = user;
    const float sea = t->land->settings.sea_level,
                furthest = FURTHEST_M * c->scale + cell_size(t->level);
    const float *restrict height = t->height, *restrict steepness = t->steepness;
    float *restrict inland = c->inland, *restrict offshore = c->smooth, *restrict low = c->low;
    for (int i = first; i < first + (int)box_count(band); i++) {
        inland[i] = height[i] > sea ? furthest : 0;
        offshore[i] = furthest - inland[i];
        low[i] = ffl_ramp(0.11f, 0.035f, steepness[i]);
    }
    return FFL_OK;
}

static ffl_status sign_distances(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const coast *c = user;
    const float half = 0.5f * cell_size(t->level), sea = t->land->settings.sea_level;
    const float *restrict height = t->height;
    float *restrict inland = c->inland, *restrict smooth = c->smooth;
    for (int i = first; i < first + (int)box_count(band); i++) {
        const float on_land = inland[i] - half, at_sea = half - smooth[i];
        smooth[i] = inland[i] = height[i] > sea ? on_land : at_sea;
    }
    return FFL_OK;
}

static ffl_status measure_inland(ffl_job *job, ffl_terrain *t, coast *c)
{
    const float cell = cell_size(t->level);
    FFL_TRY(ffl_each_band(job, t, find_shore, c));
    FFL_TRY(ffl_chamfer_nearby(job, t, c->inland, cell));
    FFL_TRY(ffl_chamfer_nearby(job, t, c->smooth, cell));
    FFL_TRY(ffl_each_band(job, t, sign_distances, c));
    FFL_TRY(ffl_blur_plane(job, t, c->inland, ffl_minf(0.9f * cell, SMOOTHED_M * c->scale)));
    return ffl_blur_plane(job, t, c->smooth, SMOOTHED_M * c->scale);
}

/* Each sample takes the swell from its two neighbours to windward, which also spreads it sideways. */
static void run_swell(const ffl_terrain *t, const coast *c)
{
    const float east = (float)ffl_east_of(t->land->settings.swell),
                north = (float)ffl_north_of(t->land->settings.swell);
    const float along_row = fabsf(east) / (fabsf(east) + fabsf(north));
    const float growth = cell_size(t->level) / (cell_size(t->level) + FETCH_M * c->scale);
    const int w = t->box.w, h = t->box.h, across = east > 0 ? -1 : 1, down = north > 0 ? w : -w;
    const float from_side = along_row * (1 - growth), from_before = 1 - growth - from_side;
    for (int j = 0; j < h; j++) {
        const int first = (north > 0 ? j : h - 1 - j) * w;
        float *swell = c->swell + first, last = 1;
        const float *restrict inland = c->inland + first;
        /* Only the second loop waits for each sample in turn. */
        for (int i = 0; i < w; i++)
            swell[i] = growth + from_before * (j ? c->swell[first + i - down] : 1);
        for (int n = 0, i = east > 0 ? w - 1 : 0; n < w; n++, i += across)
            swell[i] = last = inland[i] > 0 ? 0 : swell[i] + from_side * last;
    }
}

/* Smoothing flattens the distance between two shores. Its slope gives the metres back. */
static float from_smooth_shore(const ffl_terrain *t, const coast *c, int i)
{
    const float east = c->smooth[i + 1] - c->smooth[i - 1],
                south = c->smooth[i + t->box.w] - c->smooth[i - t->box.w];
    return c->smooth[i] /
           ffl_maxf(sqrtf(east * east + south * south) / (2 * cell_size(t->level)), 0.3f);
}

/* The most that waves leave of the land, above the sea. It steepens so as to end with no seam. */
static float cut_profile(float inland, float sandy, float scale)
{
    if (inland < 0)
        return inland * ffl_lerp(PLATFORM_SLOPE, SAND_SLOPE, sandy);
    const float behind = ffl_maxf(inland - 90 * scale * sandy, 0);
    return SAND_SLOPE * inland + behind * (ffl_lerp(CLIFF_SLOPE, BLUFF_SLOPE, sandy) +
                                           behind / ffl_maxf(0.6f * FURTHEST_M * scale - behind, 1));
}

/* What the waves find at one sample. */
typedef struct shore {
    float amount;
    float sandy;       /* 0 for rock, and 1 for a shore of beaches */
    float retreat;     /* metres */
    float smooth;      /* metres inland of the smoothed shore */
    float rock, drift; /* noises: how hard it is, and how far the sand has strayed */
} shore;

static void cut_back(ffl_terrain *t, const coast *c, const shore *s, int i)
{
    const float cell = cell_size(t->level), scale = c->scale;
    const float straight =
        ffl_clampf(s->smooth, c->inland[i] - 0.2f * FURTHEST_M * scale, c->inland[i]);
    const float inland = ffl_lerp(c->inland[i], straight, s->amount * s->sandy) - s->retreat;
    /* As the drive falls to 0, the cut moves out to sea. */
    const float spared = (1 - ffl_ramp(0, 0.2f, s->amount)) * (0.5f * FURTHEST_M) * scale;
    const float cut = t->land->settings.sea_level + cut_profile(inland + spared, s->sandy, scale);
    if (cut >= t->height[i])
        return;
    if (inland > -cell && t->height[i] - cut > 0.3f * cell)
        t->steepness[i] = ffl_maxf(t->steepness[i], CLIFF_STEEPNESS * (1 - s->sandy));
    t->height[i] = ffl_maxf(cut, ffl_minf(t->height[i], t->land->deep + 0.5f));
}

/* A ridge along the smoothed shore. A spit leaves the beach at a slant, and sinks where sand runs out.
 */
static void lay_sand(ffl_terrain *t, const coast *c, const shore *s, int i)
{
    const float scale = c->scale, crest = t->land->settings.sea_level + scale * CREST_M;
    const float out = BARRIER_M * scale * s->amount * c->low[i] * ffl_ramp(-0.3f, 0.4f, s->drift);
    const float inlet = s->drift + 0.9f * s->rock * ffl_ramp(0, -150 * scale, c->inland[i]);
    const float lack = 1 - ffl_ramp(0.15f, 0.5f, s->amount * s->sandy) * ffl_ramp(0.5f, 0.3f, inlet);
    const float off = s->smooth - s->retreat + out - 0.8f * scale * CREST_M / SAND_SLOPE;
    const float rounded = sqrtf(off * off + BERM_M * BERM_M * scale * scale) - BERM_M * scale;
    const float sand = crest - SAND_SLOPE * rounded - lack * (crest - t->land->deep);
    if (sand <= ffl_maxf(t->height[i], t->land->deep))
        return;
    t->height[i] = sand;
    t->steepness[i] = ffl_minf(t->steepness[i], SAND_SLOPE);
    t->receiver[i] = FFL_LAND;
}

/* Leaves the receivers as a geography lays them, for ffl_fill_pockets. */
static ffl_status work_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const coast *c = user;
    const ffl_land *land = t->land;
    const uint8_t *claimed = ffl_plane_in(&t->planes, &CLAIMED);
    float *waves, *ice, *rock, *drift;
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.waves, band, t->level, &waves));
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.ice, band, t->level, &ice));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_ROCK, band, t->level, &rock));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SCOOPS, band, t->level, &drift));
    for (int n = 0, i = first; n < (int)box_count(band); n++, i++) {
        if (!claimed[i])
            continue;
        const bool was_sea = t->receiver[i] == OUTLET;
        t->receiver[i] = was_sea ? FFL_SEA_IF_OPEN : FFL_LAND;
        if (fabsf(c->inland[i]) > 0.95f * FURTHEST_M * c->scale || waves[n] == 0)
            continue;
        const float exposed = waves[n] * ffl_minf(0.15f + 1.7f * c->swell[i], 1);
        const float soft = ffl_ramp(0.12f, -0.3f, rock[n]);
        /* A fjord is too deep for sand, and a bar across it would silt it up. */
        const shore s = {.amount = waves[n],
                         .sandy = ffl_maxf(c->low[i], 0.6f * soft) * ffl_ramp(0.3f, 0.2f, ice[n]),
                         .retreat = exposed * c->scale * (1 - 0.75f * c->low[i]) *
                                    ffl_lerp(HARD_RETREAT_M, SOFT_RETREAT_M, soft),
                         .smooth = from_smooth_shore(t, c, i),
                         .rock = rock[n],
                         .drift = drift[n]};
        if (!was_sea)
            cut_back(t, c, &s, i);
        lay_sand(t, c, &s, i);
    }
    return FFL_OK;
}

static ffl_status work_coast(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    float *planes = FFL_SCRATCH(job, float, 4 * count);
    if (!planes)
        return FFL_FAIL_MEMORY(job->error);
    coast c = {ffl_minf(cell_size(t->land->solve_level) / 64, 1), planes, planes + count,
               planes + 2 * count, planes + 3 * count};
    FFL_TRY(measure_inland(job, t, &c));
    run_swell(t, &c);
    FFL_TRY(ffl_blur_plane(job, t, c.swell, SMOOTHED_M * c.scale));
    FFL_TRY(ffl_blur_plane(job, t, c.low, 0.5f * SMOOTHED_M * c.scale));
    FFL_TRY(ffl_each_band(job, t, work_band, &c));
    FFL_TRY(ffl_fill_pockets.run(job, t));
    return ffl_fill_hollows.run(job, t);
}

const ffl_stage ffl_work_coast = {
    .run = work_coast,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_steepness_plane, &CLAIMED},
    .is_wanted = ffl_has_waves};
