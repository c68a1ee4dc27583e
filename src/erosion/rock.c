/* The grain of the rock. Folds bring hard beds to the surface in long ridges, which meet where a fold
 * plunges. Faults part the land into blocks of different heights, and crush the rock between them.
 *
 * Both change the target, from which the steepness follows. They also mark the first heights of each
 * level, so that streams start in the soft rock, and cross a ridge only at its gaps. The ridges are
 * hills of firm rock. */
#include "erosion/hills.h"
#include "erosion/strike.h"
#include "erosion/upland.h"
#include "erosion/wave.h"

static const float RIDGE_LIFT = 0.6f; /* of the target */
static const float BROADEST_RIDGE =
    0.05f; /* a ridge higher than this share of a fold's width only steepens */
static const float SOFT_ROCK = 0.04f, HARD_ROCK = 0.45f;                 /* of the target */
static const float SOFT_BEDS = -1.4f, HARD_BEDS = 0.8f, VARIETY = 0.45f; /* as a firmness */
static const float SIDE = 0.2f;     /* of hills on rock of firmness 0 */
static const float FOOT = 2.6f;     /* from a crest, in heights of its ridge */
static const float SWELL = 1.35f;   /* of a bed's thickness along the strike */
static const float WANDER = 0.07f;  /* of a crest from its line, in widths of a fold */
static const float OFFSET = 0.2f;   /* in age, across a fault that cuts the folds */
static const float MARK = 0.5f;     /* of a ridge in a level's first heights, in cells */
static const float GAP_CELLS = 120; /* a river that drains this many keeps its gaps */
static const float EVEN_HEADS = 2.5f, EVEN_EASE = 0.2f; /* on the flanks of an even ridge */
static const float CORE = 0.7f;        /* the hardness of massive rock, over that of a ridge */
static const float BLOCK_WIDTH = 1.7f; /* in widths of a fold */
static const float BLOCK_LENGTH = 2.6f;
static const float THROW = 0.3f; /* of the target, up or down */
static const float FAULT_BEND = 0.2f;
static const float CRUSHED = 0.75f;

/* What is added to a level's first heights. */
static const ffl_plane GRAIN = {sizeof(float), .kept = false};

/* The hard beds, from the youngest down. `age` is where each lies in the pile, in which a fold is about
 * 2 deep. Between the first and the third lies shale, and under the last limestone. */
static const struct {
    float age, size;        /* the last as a share of the highest ridge */
    float swells, thickens; /* with two noises, so that no two beds pinch out together */
} RIDGES[] = {{-1.45f, 0.85f, -0.5f, 0.7f},
              {-0.5f, 0.35f, 0.2f, -0.9f},
              {0.4f, 0.95f, 0.9f, 0.3f},
              {1.0f, 0.55f, -0.8f, -0.4f}};

/* The share of the highest ridge that stands where the rock is of this age, which changes by `dip` in a
 * metre. A scarp faces the older rock. The other side is the top of the bed itself, and so is long
 * where that dips gently. */
static float ridge_at(float age, float dip, float breadth, float swell, float thick)
{
    const float scarp = 1 / dip, back = ffl_minf(0.65f * scarp, 4.8f * breadth);
    float ridge = 0;
    for (size_t k = 0; k < sizeof RIDGES / sizeof *RIDGES; k++) {
        const float size = ffl_clampf(
            RIDGES[k].size + SWELL * (RIDGES[k].swells * swell + RIDGES[k].thickens * thick), 0, 1.3f);
        const float older = age - RIDGES[k].age;
        const float out = older > 0 ? older * scarp : -older * back;
        const float left = ffl_maxf(1 - out / (FOOT * breadth * (0.25f + 0.75f * size)), 0);
        ridge = ffl_maxf(ridge, size * left * (0.4f + 0.6f * left));
    }
    return ridge;
}

/* The age of the rock at the surface. `crests` are a finer noise. */
static ffl_status find_ages(ffl_job *job, const ffl_terrain *t, const ffl_frame *f, float **ages,
                            float **crests)
{
    float *sway;
    FFL_TRY(ffl_stretched(job, t, f, (ffl_pattern){FFL_BASIS_SIMPLEX, 1, 3, 3.4, 2.3, 0.4}, ages));
    FFL_TRY(ffl_stretched(job, t, f, (ffl_pattern){FFL_BASIS_SIMPLEX, 2, 2, 9, 4, 0.4}, &sway));
    FFL_TRY(ffl_stretched(job, t, f, (ffl_pattern){FFL_BASIS_SIMPLEX, 3, 3, 1.2, 0.7, 0.4}, crests));
    for (size_t n = 0; n < f->count; n++) {
        const double across = f->across[n] + 0.8f * sway[n];
        const float plunge = (*ages)[n], wrinkle = ffl_wave(2.37 * across + 0.6f * plunge);
        (*ages)[n] = 1.2f * plunge + 0.8f * ffl_wave(across) + 0.1f * wrinkle + 0.04f * (*crests)[n];
    }
    return FFL_OK;
}

static ffl_status fold(ffl_job *job, ffl_terrain *t, ffl_box band, int first)
{
    ffl_hill *hills = (ffl_hill *)ffl_plane_in(&t->planes, &ffl_hill_plane) + first;
    float *grain = (float *)ffl_plane_in(&t->planes, &GRAIN) + first, *target = t->target + first;
    float *amount, *rock, *ages, *crests, *gaps, *swells, *thicks, *blocks, *firm;
    const float cell = cell_size(t->level), width = t->land->settings.fold_width;
    const ffl_box wide = box_grown(band, 1);
    ffl_frame f;
    FFL_TRY(ffl_new_frame(job, t, wide, width, &f));
    FFL_TRY(find_ages(job, t, &f, &ages, &crests));
    FFL_TRY(ffl_stretched(job, t, &f, (ffl_pattern){FFL_BASIS_SIMPLEX, 6, 3, 4, 7, 0.4}, &gaps));
    FFL_TRY(ffl_stretched(job, t, &f, (ffl_pattern){FFL_BASIS_SIMPLEX, 7, 2, 2.6, 2, 0.6}, &swells));
    FFL_TRY(ffl_stretched(job, t, &f, (ffl_pattern){FFL_BASIS_SIMPLEX, 8, 2, 3.4, 2, 0.6}, &thicks));
    FFL_TRY(ffl_stretched(job, t, &f, (ffl_pattern){FFL_BASIS_CELL_VALUE, 9, 1, 1.5, 3, 0}, &blocks));
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.folds, band, t->level, &amount));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_ROCK, band, t->level, &rock));
    FFL_TRY(ffl_firmness_over(job, t, band, &firm));
    /* The ridges of narrow folds are single, even hogbacks. Those of wide ones are ranges. */
    const float loose = ffl_lerp(0.25f, 1, ffl_ramp(1500, 9000, width));
    /* Gaps line up across the ridges, where a river was there before them. */
    const float gap = 0.015f + 0.6f * cell / width;
    for (int row = 0, i = 0; row < band.h; row++)
        for (int n = (row + 1) * wide.w + 1, end = n + band.w; n < end; n++, i++) {
            const float east = ages[n + 1] - ages[n - 1], south = ages[n + wide.w] - ages[n - wide.w];
            const float dip = sqrtf(east * east + south * south) / (2 * cell) + 0.1f / width;
            const float top = RIDGE_LIFT * target[i] + 1e-3f;
            const float age = ages[n] + loose * (WANDER * width * dip * rock[i] + OFFSET * blocks[n]);
            const float ridge = ridge_at(age, dip, ffl_minf(top, BROADEST_RIDGE * width),
                                         loose * swells[n], loose * thicks[n]);
            /* The oldest rock and the youngest are hard right through, and make massive mountains. */
            const float core = ffl_ramp(1.1f, 1.6f, fabsf(age));
            const float shale = ffl_ramp(0.75f, 0.35f, fabsf(age + 0.55f + 0.5f * rock[i]));
            /* A higher mark would dam the rivers that coarser levels have led through. */
            const float kept =
                ridge * ffl_minf(fabsf(gaps[n] + 0.14f * rock[i] + 0.1f * crests[n]) / gap, 1);
            const float hard = ffl_maxf(ffl_ramp(0, 0.5f, ridge), core);
            ffl_add_hill(t->land, &hills[i],
                         ffl_lerp(SOFT_BEDS / loose + 0.5f * shale, HARD_BEDS, hard) +
                             loose * VARIETY * firm[i],
                         amount[i] * SIDE * ffl_minf(top / (BROADEST_RIDGE * width), 1.6f));
            /* Most ridges shed their rain through rubble, and have few hollows. */
            const float even = amount[i] * hard * (1 - core) * ffl_ramp(-0.45f, 0, crests[n]);
            hills[i].head_km2 *= 1 + EVEN_HEADS * even;
            hills[i].side *= 1 - EVEN_EASE * even;
            hills[i].cut *= 1 - even;
            hills[i].even = even;
            grain[i] += amount[i] * kept * ffl_minf(0.5f * top, MARK * cell / loose);
            target[i] *= ffl_lerp(1, ffl_lerp(SOFT_ROCK, HARD_ROCK, kept + CORE * core), amount[i]);
        }
    return FFL_OK;
}

static ffl_status fault(ffl_job *job, ffl_terrain *t, ffl_box band, int first, const ffl_frame *f)
{
    float *grain = (float *)ffl_plane_in(&t->planes, &GRAIN) + first, *amount, *edges, *blocks;
    ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    float *bends;
    const double length = BLOCK_LENGTH * BLOCK_WIDTH;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.faults, band, t->level, &amount));
    FFL_TRY(ffl_stretched(job, t, f, (ffl_pattern){FFL_BASIS_SIMPLEX, 5, 3, 1.9, 1.9, 0.4}, &bends));
    for (size_t i = 0; i < f->count; i++)
        f->across[i] += FAULT_BEND * bends[i];
    FFL_TRY(ffl_stretched(job, t, f, (ffl_pattern){FFL_BASIS_CELL_EDGE, 4, 1, length, BLOCK_WIDTH, 0.4},
                          &edges));
    FFL_TRY(ffl_stretched(
        job, t, f, (ffl_pattern){FFL_BASIS_CELL_VALUE, 4, 1, length, BLOCK_WIDTH, 0.4}, &blocks));
    /* A fault has to show at each level, to catch the rivers of that level. */
    const float width = 0.12f + 4 * cell_size(t->level) / (BLOCK_WIDTH * t->land->settings.fold_width);
    for (size_t i = 0; i < f->count; i++) {
        const float crushed = amount[i] * ffl_maxf(1 - (edges[i] + 1) / ffl_minf(width, 0.6f), 0);
        float *target = &t->target[first + i];
        grain[i] -= 0.2f * crushed * *target;
        *target *= (1 - THROW * amount[i] * (0.5f + 0.5f * blocks[i])) * (1 - CRUSHED * crushed);
        if (uplands)
            uplands[first + i].keen *= 1 - CRUSHED * ffl_minf(2 * crushed, 1);
    }
    return FFL_OK;
}

static ffl_status lay_rock(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_frame f;
    if (ffl_is_driven(&t->land->settings.drives.folds))
        FFL_TRY(fold(job, t, band, first));
    if (!ffl_is_driven(&t->land->settings.drives.faults))
        return FFL_OK;
    FFL_TRY(ffl_new_frame(job, t, band, t->land->settings.fold_width, &f));
    return fault(job, t, band, first, &f);
}

/* Up to 1 where the level before had a large river, which a mark must not dam. */
static float river_share(const ffl_terrain *t, int i)
{
    if (!t->parent || !ffl_bends_valleys(t))
        return 0;
    const ffl_box old = t->parent->box;
    const int column = ((int)(t->box.x - 2 * old.x) + i % t->box.w) / 2,
              row = ((int)(t->box.z - 2 * old.z) + i / t->box.w) / 2;
    float most = 0;
    for (int j = ffl_maxi(row - 1, 0); j < ffl_mini(row + 3, old.h); j++)
        for (int k = ffl_maxi(column - 1, 0); k < ffl_mini(column + 3, old.w); k++)
            most = ffl_maxf(most, t->parent->catchment[j * old.w + k]);
    return ffl_ramp(0.3f, 1, most / (GAP_CELLS * cell_size(2 * t->parent->level)));
}

static ffl_status mark_grain(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const float *grain = ffl_plane_in(&t->planes, &GRAIN), base = t->land->base;
    for (int i = first; i < first + (int)box_count(band); i++)
        if (t->receiver[i] != OUTLET)
            t->height[i] =
                ffl_clampf(t->height[i] + grain[i] * (grain[i] > 0 ? 1 - river_share(t, i) : 1),
                           ffl_lerp(base, t->height[i], 0.3f), base + t->land->ceiling);
    return FFL_OK;
}

static bool has_folds(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.folds);
}

static bool has_grain(const ffl_land *land)
{
    return has_folds(land) || ffl_is_driven(&land->settings.drives.faults);
}

const ffl_stage ffl_lay_rock = {.each_band = lay_rock,
                                .planes = {&ffl_target_plane, &ffl_hill_plane, &GRAIN},
                                .is_wanted = has_grain};

const ffl_stage ffl_mark_grain = {.each_band = mark_grain,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane, &GRAIN},
                                  .is_wanted = has_grain};
