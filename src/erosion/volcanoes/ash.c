/* Between the two ages, gravel and sheets of ash buried the low ground up to a smooth surface, out of
 * which older hills and flows stand as islands. Faults have broken it since. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/drainage.h"
#include "erosion/volcanoes/building.h"

#include <string.h>

/* Lengths are in radii of the largest volcano. */
static const float SMOOTHED = 0.13f; /* the surface is that of the old ground, averaged over this */
static const float GRAVEL = 0.003f;  /* how far it lies above or below that */
static const float DEEPEST_FILL = 0.016f; /* of a valley, by its stream */
static const float MANTLED = 0.011f;      /* falls of ash have softened the hills over this */
static const float SHEET = 0.007f;        /* the thickness of the ash */
static const float GRAIN = 0.0005f;       /* the height of the swells on both */
static const float FAULTS_APART = 0.3f, THROW = 0.009f;
static const float FAN = 0.04f, STEEPEST_FAN = 0.11f; /* slopes */
/* See ffl_building. */
static const float ROCK_WEAR = 0.1f, GRAVEL_WEAR = 0.07f, SHEET_WEAR = 1.3f;

enum { BASINS, EDGES, SWELLS, BARS, PATTERNS };
/* How far each noise is read in a radius. The last two have one octave, about 7 wide. */
static const float PATTERN_RATES[PATTERNS] = {
    [BASINS] = 0.43f, [EDGES] = 1.3f, [SWELLS] = 90, [BARS] = 230};

/* From 0, beyond the reach of every volcano, to 1. */
static void find_nearness(const ffl_terrain *t, const ffl_building *b, int row, float *near)
{
    const float cell = cell_size(t->level);
    for (int i = 0; i < t->box.w; i++)
        near[i] = 0;
    for (const ffl_volcano *v = b->volcanoes; v < b->volcanoes + b->count; v++) {
        const float reach = FFL_LAVA_REACH * ffl_minf(2 * v->radius, b->largest),
                    z = (float)row * cell - v->z;
        const int end = fabsf(z) < reach ? ffl_mini((int)((v->x + reach) / cell) + 1, t->box.w) : 0;
        for (int i = ffl_maxi((int)((v->x - reach) / cell), 0); i < end; i++) {
            const float x = (float)i * cell - v->x;
            near[i] = ffl_maxf(near[i], ffl_clampf(2 - 2 * (x * x + z * z) / (reach * reach), 0, 1));
        }
    }
}

/* The rise of tilted blocks, in throws, at a place that is counted in faults. Each fault dies out along
 * its length, where the next takes over. */
static float faulted(double along, double across, float scarp, uint64_t seed)
{
    const int64_t fault = ffl_floor(across);
    float rise = 0;
    for (int64_t n = fault - 1; n <= fault + 1; n++) {
        const double on = along / 5 + ffl_hash_unit(ffl_hash(seed, (uint64_t)n));
        const int64_t stretch = ffl_floor(on);
        const uint64_t dice = ffl_hash_cell(seed, stretch, n);
        const float t = (float)(on - (double)stretch), size = 2 * ffl_hash_unit(dice) - 0.7f;
        const float off = (float)(across - (double)n) - 0.5f -
                          (ffl_hash_unit(ffl_hash(dice, 1)) - 0.5f) * (0.2f + 0.8f * t);
        const float back = ffl_maxf(1 - fabsf(off), 0);
        rise +=
            size * fabsf(size) * 4 * t * (1 - t) * back * back * (ffl_ramp(-scarp, scarp, off) - 0.5f);
    }
    return rise;
}

static ffl_status bury_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const ffl_building *b = user;
    const size_t count = box_count(band);
    const float cell = cell_size(t->level), radius = b->largest, *smooth = b->spare[0];
    float *noise = FFL_SCRATCH(job, float, PATTERNS *count), *near = FFL_SCRATCH(job, float, band.w);
    if (!noise || !near)
        return FFL_FAIL_MEMORY(job->error);
    for (int p = 0; p < PATTERNS; p++) {
        const double step = cell * PATTERN_RATES[p] / radius;
        FFL_TRY(ffl_noise_grid(job, &t->land->noises[p >= SWELLS ? FFL_NOISE_SWELL : FFL_NOISE_ROLL],
                               &(ffl_window){band.x, band.z, band.w, band.h, step, step},
                               noise + p * count, (size_t)band.w));
    }
    const double rate = cell / (FAULTS_APART * radius),
                 east = rate * ffl_east_of(t->land->settings.strike),
                 south = -rate * ffl_north_of(t->land->settings.strike);
    const uint64_t seed = ffl_hash_text(t->land->settings.seed, "rifts");
    for (int j = 0; j < band.h; j++) {
        find_nearness(t, b, first / band.w + j, near);
        for (int k = 0, at = j * band.w, i = first + at; k < band.w; k++, at++, i++) {
            if (t->receiver[i] == OUTLET || near[k] == 0)
                continue;
            const float basins = noise[at], edges = noise[EDGES * count + at];
            const float swells = noise[SWELLS * count + at] + 0.6f * noise[BARS * count + at];
            const float dx = smooth[i + 1] - smooth[i - 1],
                        dz = smooth[i + band.w] - smooth[i - band.w];
            const float steep = ffl_maxf(sqrtf(dx * dx + dz * dz) / (2 * cell) - STEEPEST_FAN, 0);
            const float share = ffl_ramp(0, 1, near[k]) * ffl_ramp(0, 0.2f * radius, b->inland[i]);
            const float ash = basins - 0.08f + 0.35f * edges + 0.012f * swells,
                        sheet = ffl_ramp(0, 0.04f, ash);
            const float top = smooth[i] + radius * (GRAVEL * edges + SHEET * (sheet - 0.2f) +
                                                    GRAIN * swells * (0.5f + sheet) - 0.25f * steep);
            t->height[i] = ffl_lerp(t->height[i], b->spare[1][i], 0.55f * share);
            const float depth = share * ffl_maxf(top - t->height[i], 0),
                        buried = ffl_ramp(0, 0.0005f * radius, depth);
            const double x = (double)(band.x + k), z = (double)(band.z + j);
            const float rifted = share * ffl_ramp(-0.25f, 0.2f, basins) * ffl_ramp(0.2f, 0, steep);
            const float thrown =
                rifted > 0 ? rifted * THROW * radius *
                                 faulted(x * east + z * south, z * east - x * south + 0.22f * edges,
                                         ffl_maxf(0.04f, (float)rate), seed)
                           : 0;
            const float lowest =
                0.5f * (t->height[i] + ffl_maxf(t->land->base, t->land->settings.sea_level));
            t->height[i] = ffl_clampf(t->height[i] + depth + thrown, ffl_minf(lowest, t->height[i]),
                                      ffl_maxf(b->most[i], t->height[i]));
            /* Where a sheet is welded it stays whole, and where it is loose it is cut to badlands. */
            const float loose = sheet * ffl_ramp(-0.05f, 0.35f, edges);
            b->wear[i] =
                ffl_lerp(ffl_minf(b->wear[i], ROCK_WEAR), ffl_lerp(GRAVEL_WEAR, SHEET_WEAR, loose),
                         ffl_maxf(buried, share * loose * ffl_ramp(0.05f, 0, steep)));
            b->lava[i] = (uint8_t)((float)b->lava[i] * (1 - buried));
            b->pores[i] = (uint8_t)ffl_lerp(b->pores[i], 90 - 80 * sheet, buried);
        }
    }
    return FFL_OK;
}

/* A stream lays down gravel until it is steep enough to carry the rest, so no basin stays level. */
static ffl_status aggrade(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)job;
    const ffl_building *building = user;
    float *surface = building->spare[0];
    const float cell = cell_size(t->level), rate = 1 / building->largest;
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float slope = FAN / (1 + 4 * rate * sqrtf(b->catchment[q]));
        surface[i] = ffl_maxf(surface[i], ffl_minf(surface[b->sample[b->below[q]]] + slope * cell,
                                                   surface[i] + DEEPEST_FILL * building->largest));
    }
    return FFL_OK;
}

ffl_status ffl_spread_ash(ffl_job *job, ffl_terrain *t, ffl_building *b)
{
    memcpy(b->spare[0], t->height, box_count(t->box) * sizeof *t->height);
    memcpy(b->spare[1], t->height, box_count(t->box) * sizeof *t->height);
    FFL_TRY(ffl_blur_plane(job, t, b->spare[1], MANTLED * b->largest));
    FFL_TRY(ffl_drain_in_parts(job, t, aggrade, b));
    FFL_TRY(ffl_blur_plane(job, t, b->spare[0], SMOOTHED * b->largest));
    return ffl_each_band(job, t, bury_band, b);
}
