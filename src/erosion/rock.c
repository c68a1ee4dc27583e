/* The grain of the rock. Folds bring hard beds to the surface in long, paired ridges, which meet where
 * a fold plunges. Faults part the land into blocks of different heights, and crush the rock between
 * them.
 *
 * Both change the target, from which the steepness follows. They also mark the first heights of each
 * level, so that streams start in the soft rock, and cross a ridge only at its gaps. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/continents/regions.h"
#include "erosion/drainage.h"

static const float FOLD_LENGTH = 6;                     /* in widths */
static const float SOFT_ROCK = 0.26f, HARD_ROCK = 0.8f; /* of the target */
static const float BLOCK_WIDTH = 1.7f;                  /* in widths of a fold */
static const float BLOCK_LENGTH = 2.6f;
static const float THROW = 0.3f; /* of the target, up or down */
static const float FAULT_BEND = 0.2f;
static const float HOGBACK = 0.68f; /* of the grain, which stands on top of what the rivers leave */
static const float GAP_KM2 = 0.3f;  /* a stream of this catchment climbs a ridge at a slope of 1 */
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

/* `age` counts from a hard bed, to older rock. The scarp faces that, and is the steeper side. */
static float ridge_at(float age)
{
    return ffl_maxf(1 - (age > 0 ? age / 0.55f : -age / 0.75f), 0);
}

static ffl_status fold(ffl_job *job, ffl_terrain *t, ffl_box band, int first, const frame *f)
{
    float *grain = (float *)ffl_plane_in(&t->planes, &GRAIN) + first, *amount, *plunge, *sway, *gaps;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.folds, band, t->level, &amount));
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_SIMPLEX, 1, 2, FOLD_LENGTH, 2.1}, &plunge));
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_SIMPLEX, 2, 2, 1.5 * FOLD_LENGTH, 4}, &sway));
    FFL_TRY(stretched(job, t, f, (pattern){FFL_BASIS_SIMPLEX, 3, 3, 5, 9}, &gaps));
    /* Gaps line up across the ridges, where a river was there before them. */
    const float gap = 0.025f + 0.6f * cell_size(t->level) / t->land->settings.fold_width;
    for (size_t i = 0; i < f->count; i++) {
        const float age = wave(f->across[i] + 0.55f * sway[i]) + 1.5f * plunge[i];
        const float ridge = ffl_maxf(ridge_at(age - 0.45f), 0.55f * ridge_at(age + 1.3f)) *
                            ffl_minf(fabsf(gaps[i]) / gap, 1) * (1 + 0.15f * gaps[i]);
        float *target = &t->target[first + i];
        grain[i] += 0.5f * amount[i] * ridge * *target;
        *target *= ffl_lerp(1, ffl_lerp(SOFT_ROCK, HARD_ROCK, ridge), amount[i]);
    }
    return FFL_OK;
}

static ffl_status fault(ffl_job *job, ffl_terrain *t, ffl_box band, int first, const frame *f)
{
    float *grain = (float *)ffl_plane_in(&t->planes, &GRAIN) + first, *amount, *edges, *blocks;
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
    }
    return FFL_OK;
}

static ffl_status lay_rock(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    frame f;
    FFL_TRY(new_frame(job, t, band, &f));
    if (ffl_is_driven(&t->land->settings.drives.folds))
        FFL_TRY(fold(job, t, band, first, &f));
    return ffl_is_driven(&t->land->settings.drives.faults) ? fault(job, t, band, first, &f) : FFL_OK;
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

/* The solve lets divides wander, but a hard bed keeps an even crest. Rivers saw through it. */
static ffl_status raise_ridges(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)job, (void)user;
    const float *grain = ffl_plane_in(&t->planes, &GRAIN), top = t->land->base + t->land->ceiling;
    const float cell = cell_size(t->level), width = t->land->settings.fold_width / 7000;
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float slope =
            ffl_minf(1e6f * GAP_KM2 * width * width / b->catchment[q], 0.8f * t->land->talus);
        const float most =
            t->height[b->sample[b->below[q]]] + slope * cell * cells_to_receiver(t, b, q);
        t->height[i] =
            ffl_maxf(t->height[i], ffl_minf(t->height[i] + HOGBACK * grain[i], ffl_minf(most, top)));
    }
    return FFL_OK;
}

static ffl_status drain_valleys(ffl_job *job, ffl_terrain *t)
{
    return ffl_fill_hollows.run(job, t);
}

static bool has_folds(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.folds);
}

static bool has_grain(const ffl_land *land)
{
    return has_folds(land) || ffl_is_driven(&land->settings.drives.faults);
}

const ffl_stage ffl_lay_rock = {
    .each_band = lay_rock, .planes = {&ffl_target_plane, &GRAIN}, .is_wanted = has_grain};

const ffl_stage ffl_mark_grain = {.each_band = mark_grain,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane, &GRAIN},
                                  .is_wanted = has_grain};

const ffl_stage ffl_raise_ridges = {.each_basin = raise_ridges,
                                    .run = drain_valleys,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane, &GRAIN},
                                    .is_wanted = has_folds};
