/* The grain of the rock. Folds bring hard beds to the surface in long ridges, which meet where a fold
 * plunges. Faults part the land into blocks of different heights, and crush the rock between them.
 *
 * Both change the target, from which the steepness follows. They also mark the first heights of each
 * level, so that streams start in the soft rock, and cross a ridge only at its gaps. The ridges get
 * their own shape as upland. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/continents/regions.h"
#include "erosion/upland.h"

static const float SOFT_ROCK = 0.065f, HARD_ROCK = 0.46f; /* of the target, for the land in balance */
static const float RIDGE_LIFT = 0.6f;                     /* of the target */
static const float BROADEST_RIDGE =
    0.05f; /* a ridge higher than this share of a fold's width only steepens */
static const float SHALE_HILLS = 0.17f, LIMESTONE_HILLS = 0.085f; /* of the ridges */
static const float WANDER = 0.055f; /* of a crest from its line, in widths of a fold */
static const float CORE = 2.2f;     /* the hardness of massive rock, over that of a ridge */
static const float SOFT_KEEN = 0.017f, HARD_KEEN = 0.6f; /* for these metres of height times width: */
static const float USUAL_SECTION = 430 * 9000;
static const float BLOCK_WIDTH = 1.7f; /* in widths of a fold */
static const float BLOCK_LENGTH = 2.6f;
static const float THROW = 0.3f; /* of the target, up or down */
static const float FAULT_BEND = 0.2f;
static const float CRUSHED = 0.75f;

/* What is added to a level's first heights. */
static const ffl_plane GRAIN = {sizeof(float), .kept = false};

/* Places as widths of a fold, along the strike and across it. */
typedef struct frame {
    size_t count;
    double *along, *across, *x, *z; /* the last two are for a noise's use */
} frame;

static ffl_status new_frame(ffl_job *job, const ffl_terrain *t, ffl_box band, frame *f)
{
    const ffl_land_settings *s = &t->land->settings;
    const size_t count = box_count(band), room = ffl_pad_lanes(count);
    double *all = FFL_SCRATCH(job, double, 4 * room);
    if (!all)
        return FFL_FAIL_MEMORY(job->error);
    *f = (frame){count, all, all + room, all + 2 * room, all + 3 * room};
    if (ffl_is_continent(t->land)) { /* whose grain follows the edges of its plates */
        float *along, *across;
        FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_ALONG, band, t->level, &along));
        FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_ACROSS, band, t->level, &across));
        for (size_t i = 0; i < room; i++) {
            f->along[i] = i < count ? along[i] / s->fold_width : 0;
            f->across[i] = i < count ? across[i] / s->fold_width : 0;
        }
        return FFL_OK;
    }
    const double rate = cell_size(t->level) / (double)s->fold_width;
    const double east = rate * ffl_east_of(s->strike), north = rate * ffl_north_of(s->strike);
    for (size_t i = 0; i < room; i++) {
        const int64_t column = band.x + (int64_t)i % band.w, row = band.z + (int64_t)i / band.w;
        f->along[i] = (double)column * east - (double)row * north;
        f->across[i] = (double)column * north + (double)row * east;
    }
    return FFL_OK;
}

typedef struct pattern {
    ffl_basis basis;
    uint64_t salt;
    int octaves;
    double length, width;
} pattern;

static ffl_status stretched(ffl_job *job, const ffl_terrain *t, const frame *f, pattern p,
                            float **values)
{
    const ffl_noise_settings settings = {.basis = p.basis,
                                         .seed = ffl_hash(t->land->settings.seed, 500 + p.salt),
                                         .octaves = p.octaves,
                                         .scale = 1,
                                         .lacunarity = 2,
                                         .persistence = 0.4,
                                         .factor = 1};
    ffl_noise noise;
    FFL_TRY(ffl_noise_init(&noise, &settings, job->error));
    *values = FFL_SCRATCH(job, float, ffl_pad_lanes(f->count));
    if (!*values)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < ffl_pad_lanes(f->count); i++) {
        f->x[i] = f->along[i] / p.length;
        f->z[i] = f->across[i] / p.width;
    }
    return ffl_noise_points(job, &noise, f->x, NULL, f->z, f->count, *values);
}

/* Close to sin(2 pi turns). */
static float wave(double turns)
{
    const float t = 2 * (float)(turns - (double)ffl_floor(turns)) - 1;
    return -4 * t * (1 - fabsf(t));
}

/* The hard beds, from the youngest down. `age` is where each lies in the pile, in which a fold is about
 * 2 deep. Between the first and the third lies shale, and under the last limestone. */
static const struct {
    float age, height; /* the last as a share of the highest ridge */
} RIDGES[] = {{-1.45f, 0.85f}, {-0.5f, 0.2f}, {0.4f, 1}, {1.0f, 0.55f}};

/* The share of the highest ridge that stands where the rock is of this age, which changes by `dip` in a
 * metre. A scarp faces the older rock, and runs out in an apron of its rubble. The other side is the
 * top of the bed itself, and so is long where that dips gently. */
static float ridge_at(float age, float dip, float breadth, float cell)
{
    const float scarp = 1 / dip, back = ffl_minf(0.8f * scarp, 4.8f * breadth);
    const float blunt = 0.5f * cell; /* a sharper crest would be beaded by the lattice */
    float ridge = 0;
    for (size_t k = 0; k < sizeof RIDGES / sizeof *RIDGES; k++) {
        const float older = age - RIDGES[k].age, height = RIDGES[k].height;
        const float out = older * (older > 0 ? scarp : back),
                    foot = 4.0f * breadth * (0.3f + 0.7f * height);
        const float left = ffl_maxf(1 - (sqrtf(out * out + blunt * blunt) - blunt) / foot, 0);
        ridge = ffl_maxf(ridge, height * left * left * (0.6f + 0.4f * left));
    }
    return ridge;
}

/* The age of the rock at the surface. `crests` are a finer noise. */
static ffl_status find_ages(ffl_job *job, const ffl_terrain *t, const frame *f, float **ages,
                            float **crests)
{
    float *sway;
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_SIMPLEX, 1, 3, 5.0f, 2.3f}, ages));
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_SIMPLEX, 2, 2, 9, 4}, &sway));
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_SIMPLEX, 3, 3, 1.2, 0.7}, crests));
    for (size_t n = 0; n < f->count; n++) {
        const double across = f->across[n] + 0.5f * sway[n];
        const float plunge = (*ages)[n], wrinkle = wave(2.37 * across + 0.6f * plunge);
        (*ages)[n] = 1.2f * plunge + 0.8f * wave(across) + 0.1f * wrinkle + 0.04f * (*crests)[n];
    }
    return FFL_OK;
}

/* `top` is the height of the highest ridges, and `width` that of a fold. */
static void add_beds(ffl_upland *u, float amount, float top, float width, float ridge, float shale,
                     float rock)
{
    const float keen = top * width / USUAL_SECTION, hard = ffl_ramp(0.02f, 0.3f, ridge);
    const float hills = amount * top * ffl_lerp(LIMESTONE_HILLS, SHALE_HILLS, shale) * (1 - ridge);
    const float lift = amount * top * ridge, crowding = ffl_maxf(top / (BROADEST_RIDGE * width), 1);
    ffl_add_upland(u, (ffl_upland){.lift = hills,
                                   .depth = hills,
                                   .keen = SOFT_KEEN * keen,
                                   .wall = 0.23f,
                                   .ravines = 300 * amount});
    ffl_add_upland(u, (ffl_upland){.lift = lift,
                                   .depth = lift,
                                   .keen = ffl_lerp(SOFT_KEEN, HARD_KEEN, hard) * keen,
                                   .wall = ffl_lerp(0.3f, 0.5f * crowding, hard),
                                   .ravines = 220 * ffl_maxf(1 + 2.5f * rock, 0.2f) * hard * amount,
                                   .hard = hard * amount});
}

static ffl_status fold(ffl_job *job, ffl_terrain *t, ffl_box band, int first)
{
    ffl_upland *uplands = (ffl_upland *)ffl_plane_in(&t->planes, &ffl_upland_plane) + first;
    float *grain = (float *)ffl_plane_in(&t->planes, &GRAIN) + first, *target = t->target + first;
    float *amount, *rock, *ages, *crests, *gaps;
    const ffl_box wide = box_grown(band, 1);
    frame f;
    FFL_TRY(new_frame(job, t, wide, &f));
    FFL_TRY(find_ages(job, t, &f, &ages, &crests));
    FFL_TRY(stretched(job, t, &f, (pattern){FFL_BASIS_SIMPLEX, 6, 3, 4, 7}, &gaps));
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.folds, band, t->level, &amount));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_ROCK, band, t->level, &rock));
    const float cell = cell_size(t->level), width = t->land->settings.fold_width;
    /* Gaps line up across the ridges, where a river was there before them. */
    const float gap = 0.015f + 0.6f * cell / width;
    for (int row = 0, i = 0; row < band.h; row++)
        for (int n = (row + 1) * wide.w + 1, end = n + band.w; n < end; n++, i++) {
            const float east = ages[n + 1] - ages[n - 1], south = ages[n + wide.w] - ages[n - wide.w];
            const float dip = sqrtf(east * east + south * south) / (2 * cell) + 0.1f / width;
            const float top =
                RIDGE_LIFT * target[i] * (1 + 0.12f * crests[n] - 0.15f * rock[i]) + 1e-3f;
            const float wander = WANDER * width * dip * rock[i];
            const float ridge = ridge_at(
                ages[n] + wander, dip,
                ffl_minf(top, BROADEST_RIDGE * width) * (1 + 0.35f * gaps[n] + 0.35f * rock[i]), cell);
            const float shale = ffl_ramp(0.75f, 0.35f, fabsf(ages[n] + 0.55f + 0.5f * rock[i]));
            /* The oldest rock and the youngest are hard right through, and make massive mountains. */
            const float core = ffl_ramp(1.25f, 1.7f, fabsf(ages[n]));
            add_beds(&uplands[i], amount[i], top, width, ridge, shale, rock[i]);
            /* A higher mark would dam the rivers that coarser levels have led through. */
            const float kept =
                ridge * ffl_minf(fabsf(gaps[n] + 0.14f * rock[i] + 0.1f * crests[n]) / gap, 1);
            grain[i] += amount[i] * kept * ffl_minf(0.5f * top, 0.55f * cell);
            target[i] *= ffl_lerp(1, ffl_lerp(SOFT_ROCK, HARD_ROCK, kept + CORE * core), amount[i]);
        }
    return FFL_OK;
}

static ffl_status fault(ffl_job *job, ffl_terrain *t, ffl_box band, int first, const frame *f)
{
    float *grain = (float *)ffl_plane_in(&t->planes, &GRAIN) + first, *amount, *edges, *blocks;
    ffl_upland *uplands = (ffl_upland *)ffl_plane_in(&t->planes, &ffl_upland_plane) + first;
    float *bends;
    const double length = BLOCK_LENGTH * BLOCK_WIDTH;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.faults, band, t->level, &amount));
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_SIMPLEX, 5, 3, 1.9, 1.9}, &bends));
    for (size_t i = 0; i < f->count; i++)
        f->across[i] += FAULT_BEND * bends[i];
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_CELL_EDGE, 4, 1, length, BLOCK_WIDTH}, &edges));
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_CELL_VALUE, 4, 1, length, BLOCK_WIDTH}, &blocks));
    /* A fault has to show at each level, to catch the rivers of that level. */
    const float width = 0.12f + 4 * cell_size(t->level) / (BLOCK_WIDTH * t->land->settings.fold_width);
    for (size_t i = 0; i < f->count; i++) {
        const float crushed = amount[i] * ffl_maxf(1 - (edges[i] + 1) / ffl_minf(width, 0.6f), 0);
        float *target = &t->target[first + i];
        grain[i] -= 0.2f * crushed * *target;
        *target *= (1 - THROW * amount[i] * (0.5f + 0.5f * blocks[i])) * (1 - CRUSHED * crushed);
        uplands[i].keen *= 1 - CRUSHED * ffl_minf(2 * crushed, 1);
    }
    return FFL_OK;
}

static ffl_status lay_rock(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    frame f;
    if (ffl_is_driven(&t->land->settings.drives.folds))
        FFL_TRY(fold(job, t, band, first));
    if (!ffl_is_driven(&t->land->settings.drives.faults))
        return FFL_OK;
    FFL_TRY(new_frame(job, t, band, &f));
    return fault(job, t, band, first, &f);
}

static ffl_status mark_grain(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const float *grain = ffl_plane_in(&t->planes, &GRAIN), base = t->land->base;
    for (int i = first; i < first + (int)box_count(band); i++)
        if (t->receiver[i] != OUTLET)
            t->height[i] = ffl_clampf(t->height[i] + grain[i], ffl_lerp(base, t->height[i], 0.3f),
                                      base + t->land->ceiling);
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
                                .planes = {&ffl_target_plane, &ffl_upland_plane, &GRAIN},
                                .is_wanted = has_grain};

const ffl_stage ffl_mark_grain = {.each_band = mark_grain,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane, &GRAIN},
                                  .is_wanted = has_grain};
