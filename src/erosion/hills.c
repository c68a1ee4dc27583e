#include "erosion/hills.h"

#include "erosion/strike.h"

static const float HEAD_KM2 = 1.4f;                         /* on rock of firmness 0 */
static const float SIDE_GAIN = 0.55f, HEAD_GAIN = 0.75f;    /* with the firmness */
static const float MASSIFS = 3, BEDDING = 1, JOINTS = 0.8f; /* their parts in it */
static const float CUT_M = 110;                             /* the `cut` of hills, over their `side` */
static const float COARSENESS = 0.7f; /* how far the spacing of valleys differs from tract to tract */
static const float WEAK = 0.82f;      /* the share of its slope that a seam lacks */
static const float RILLS = 120;       /* the slope starts to ease at the head's catchment over this */
static const float GRADED = 3;        /* heads, beyond which a stream runs on its own gravel */
static const float SOFTEST = -0.65f;  /* for heads, or valleys would be finer than the lattice */
static const float RIVER_CELLS = 40;  /* the least catchment that a warp may not dam */
static const float CREST = 1.4f;      /* the slope at a crest, over the `side` */
static const float SWAY_KM = 3;       /* of the beds from the strike */

const ffl_plane ffl_hill_plane = {sizeof(ffl_hill), .stays = true};

float ffl_hill_scale(const ffl_land *land)
{
    return ffl_minf(sqrtf(cell_size(land->solve_level) / 128), 1);
}

ffl_status ffl_firmness_over(ffl_job *job, const ffl_terrain *t, ffl_box band, float **firmness)
{
    static const ffl_pattern SWAYS = {FFL_BASIS_SIMPLEX, 30, 2, 30, 30, 0.3},
                             BODIES = {FFL_BASIS_SIMPLEX, 31, 4, 19, 10.5, 0.6},
                             BEDS = {FFL_BASIS_SIMPLEX, 32, 2, 10, 1.3, 0.8},
                             BLOCKS = {FFL_BASIS_CELL_EDGE, 33, 1, 4, 11, 0};
    const float km = 1000 * ffl_hill_scale(t->land);
    float *sway, *beds, *joints;
    ffl_frame f;
    FFL_TRY(ffl_new_frame(job, t, band, km, &f));
    FFL_TRY(ffl_stretched(job, t, &f, SWAYS, &sway));
    for (size_t i = 0; i < f.count; i++)
        f.across[i] += SWAY_KM * sway[i];
    FFL_TRY(ffl_stretched(job, t, &f, BODIES, firmness));
    FFL_TRY(ffl_stretched(job, t, &f, BEDS, &beds));
    FFL_TRY(ffl_stretched(job, t, &f, BLOCKS, &joints));
    /* A joint has to show at each level, to catch the streams of that level. */
    const float width = 0.05f + 0.5f * cell_size(t->level) / km;
    for (size_t i = 0; i < f.count; i++) {
        const float massif = MASSIFS * (*firmness)[i], bedded = ffl_ramp(-0.4f, 0.4f, sway[i]);
        const float crushed = ffl_maxf(1 - (joints[i] + 1) / width, 0);
        (*firmness)[i] =
            massif / sqrtf(1 + massif * massif) + BEDDING * bedded * beds[i] - JOINTS * crushed;
    }
    return FFL_OK;
}

/* Like e to the power x, but tamer far from 0. */
static float grown(float x)
{
    return x + sqrtf(1 + x * x);
}

void ffl_add_hill(const ffl_land *land, ffl_hill *hill, float firmness, float side)
{
    const float root = ffl_hill_scale(land) * grown(HEAD_GAIN * ffl_maxf(firmness, SOFTEST));
    const float gain = grown(SIDE_GAIN * firmness);
    hill->cut =
        ffl_maxf(hill->cut, CUT_M * ffl_hill_scale(land) * side * ffl_minf(0.35f + 0.65f * gain, 1.4f));
    side *= gain;
    hill->head_km2 =
        ffl_lerp(hill->head_km2, HEAD_KM2 * root * root, side / (hill->side + side + 1e-9f));
    hill->side = ffl_maxf(hill->side, side);
}

/* Tracts differ in more than strength: rock that sheds its rain is cut finely, and streams have lately
 * cut further down in some basins than in others. */
static ffl_status vary_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_hill *hills = (ffl_hill *)ffl_plane_in(&t->planes, &ffl_hill_plane) + first;
    float *porous, *lifted, *crushed;
    /* Taken as if at a finer level, a noise is that much wider. */
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_TERRACES, band, t->level - 2, &porous));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_BLUFFS, band, t->level - 2, &lifted));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_TERRACES, band, t->level + 1, &crushed));
    const ffl_land_settings *s = &t->land->settings; /* a narrow fold has no room for side valleys */
    const float most =
        ffl_is_driven(&s->drives.folds) ? WEAK * ffl_ramp(1500, 9000, s->fold_width) : WEAK;
    for (size_t i = 0; i < box_count(band); i++) {
        ffl_hill *h = &hills[i];
        const float coarse = 2 * ffl_ramp(-0.3f, 0.3f, porous[i]) - 1,
                    root = grown(COARSENESS * coarse);
        /* Streams find the seams of weak rock, and from them capture their neighbours. */
        const float weak =
            most * (1 - 0.55f * h->even) * (0.3f + 0.7f * ffl_ramp(0.1f, 0.26f, h->side));
        h->side *= (1 + 0.33f * weak) * (1 - weak * ffl_ramp(0.2f, 0, fabsf(crushed[i])));
        h->head_km2 *= root * root;
        h->cut *= ffl_clampf(1 + 1.3f * lifted[i], 0.5f, 1.5f);
    }
    return FFL_OK;
}

const ffl_stage ffl_vary_hills = {.each_band = vary_band,
                                  .planes = {&ffl_hill_plane, &ffl_catchment_plane},
                                  .is_wanted = ffl_has_hills};

/* The slope falls as the catchment to the power 1/4 above a head, 3/4 below it, and 1 once graded. */
void ffl_steepen_hills(const ffl_terrain *t, const ffl_basins *b, float *restrict slopes)
{
    enum { RUN = 64 }; /* gathered first, so that compilers widen the roots */
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    for (int q = b->outlets; ffl_has_hills(t->land) && q < b->count; q += RUN) {
        const int count = ffl_mini(RUN, b->count - q);
        float sides[RUN], heads[RUN];
        for (int n = 0; n < count; n++) {
            sides[n] = hills[b->sample[q + n]].side;
            heads[n] = hills[b->sample[q + n]].head_km2;
        }
        for (int n = 0; n < count; n++) {
            const float x = ffl_minf(b->catchment[q + n] / (1e6f * heads[n] + 1), 1e8f);
            slopes[q + n] +=
                CREST * sides[n] / sqrtf(sqrtf((1 + RILLS * x) * (1 + x * x) * (1 + x * (1 / GRADED))));
        }
    }
}

float ffl_keep_river_open(const ffl_terrain *from, const float *heights, float x, float z, float height)
{
    const float least = RIVER_CELLS * cell_size(2 * from->level);
    float lowest = height;
    for (int row = (int)z; row <= (int)z + 1; row++)
        for (int column = (int)x; column <= (int)x + 1; column++) {
            const int i = row * from->box.w + column;
            if (from->catchment[i] < least)
                continue;
            const float east = x - (float)column, south = z - (float)row;
            const float out = ffl_ramp(0.4f, 1, east * east + south * south);
            lowest = ffl_minf(lowest, ffl_lerp(heights[i], height, 0.03f + 0.97f * out));
        }
    return lowest;
}
