/* A river that swings from side to side planes its valley to a flat floor between bluffs. Remains of
 * older and higher floors stand beside it as terraces. */
#include "erosion/hills.h"
#include "erosion/sweep.h"
#include "erosion/upland.h"

/* Half the width of the floor under 1 km2 of catchment. It grows as the power 3/8 of that. */
static const float HALF_WIDTH_M = 92;
static const float HALVING_SLOPE = 0.038f; /* a river this steep has half the floor */
static const float CROSS_SLOPE = 0.004f;   /* of a floor, toward its river */
static const float BLUFF_SLOPE = 0.29f;
static const float TERRACE_RISE = 0.6f; /* metres, times the root of the half width */

static const float INNER = 0.75f, BENCH = 0.7f; /* the flood plain and its terraces, in half widths */
static const float RESISTING_M = 90; /* ground this high above a small river halves its floor */
static const float WORN_RUN = 1.2f; /* a great river's bluff is this many times as wide as it is high */
static const float BURIED_M = 4;    /* of the ground beside a floor, which gives it a sharp edge */
static const float BOTTOMS_M = 240; /* what the wash from hills adds to a half width */
static const float UNSWEPT_M =
    110;                         /* of a half width; less on a lattice that can draw narrower floors */
static const float REACH = 3.3f; /* of the wear, in half widths */
static const float PINCH =
    0.85f; /* hills whose side, times the root of their head, is this leave half the room */

static const float FILL_M = 12;         /* of gravel, times the fourth root of the catchment in km2 */
static const float FILL_SLOPE = 0.005f; /* of its top, over that root; and its rise from the coast */
static const float EMPTIED = 0.5f;      /* the share of the fill that a river has cut through */
static const float KNICK = 0.01f;       /* the slope that a tributary of 1 km2 gains as it cuts back */
static const float BROOK_KM2 = 0.07f;   /* a smaller one has not begun to */

typedef struct planing {
    const float *height;
    const float *bluffs, *terraces; /* noises */
    float *floor;
    float *fill; /* how far the ground may be raised to it */
} planing;

/* Beyond the floor, the river has worn the ground down by a share of its height, and so left its spurs
 * and side valleys their shapes. They end in a bluff in some places, and in others sink slowly by way
 * of terraces. High ground has kept the river off, so the floor reaches furthest up the side valleys.
 *
 * Compilers widen this loop only if what it writes are parameters. */
static void plane_run(const ffl_sweep_row *row, const planing *p, float *restrict floor,
                      float *restrict fill)
{
    const float size = row->station.size, level = row->station.level;
    const float stepped = ffl_ramp(60, 240, size), step = TERRACE_RISE * sqrtf(size) * stepped;
    const float resists = 1 / (RESISTING_M + 0.1f * size),
                least_span = 0.3f * (row->reach - REACH * size);
    const float *restrict height = p->height + row->first, *restrict bluffs = p->bluffs + row->first;
    const float *restrict terraces = p->terraces + row->first;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i], above = ffl_maxf(height[i] - level, 0);
        const float inner =
            size * ffl_clampf(ffl_lerp(1.1f, INNER, stepped) + 1.1f * bluffs[i], 0.25f, 1.2f);
        const float bench = stepped * size * ffl_clampf(BENCH + 2.2f * terraces[i], 0, 1.2f);
        const float room = 1 / ffl_minf(1 + resists * above, 2.5f), beyond = out - inner * room;
        const float span = least_span + ffl_minf(0.4f * size + WORN_RUN * above, 0.9f * size);
        const float left = ffl_clampf(1 - (beyond - bench * room) / span, 0, 1), kept = 1 - left * left;
        const float risers = ffl_clampf(BLUFF_SLOPE * beyond, 0, step) +
                             ffl_clampf(BLUFF_SLOPE * (beyond - 0.7f * bench), 0, 0.8f * step);
        const float worn = ffl_maxf(above * kept - (1 - kept) * (BURIED_M + 1.8f * step), 0);
        floor[i] = ffl_minf(floor[i], level + CROSS_SLOPE * out + risers + worn);
        fill[i] = ffl_maxf(fill[i], beyond < 0 ? 0.3f * sqrtf(size) : 0);
    }
}

static void plane_row(const ffl_sweep_row *row, void *user)
{
    const planing *p = user;
    plane_run(row, p, p->floor + row->first, p->fill + row->first);
}

static ffl_section section_of(const ffl_terrain *t)
{
    return (ffl_section){REACH, 2 * cell_size(t->land->solve_level), plane_row};
}

typedef struct courses {
    int *donors;
    float *slope;            /* a mean over some way down the river */
    float *filled, *emptied; /* the depth of gravel in its valley, and how far it has cut into that */
} courses;

/* A river among hills once filled its valley with gravel. The fill ran on up each side valley at a
 * gentle slope, until it met the bed. The river has since cut down through much of that, and its
 * tributaries are cutting back to meet it. */
static void bury(ffl_terrain *t, const ffl_basins *b, const courses *c, int q, float sediment)
{
    const int i = b->sample[q], below = b->below[q];
    const float cell = cell_size(t->level), run = cell * cells_to_receiver(t, b, q),
                ground = t->height[i];
    const float root = sqrtf(sqrtf(1e-6f * b->catchment[q])), old = c->filled[below];
    const float own = ffl_minf(FILL_M * sediment * ffl_minf(root, 3.5f), old + FILL_SLOPE * run);
    const float next = t->height[b->sample[below]], least = run * least_slope(ground);
    const float top = next + c->emptied[below] + run * FILL_SLOPE / root + least;
    c->filled[q] = ffl_maxf(ffl_clampf(top - ground, 0, old), own * ffl_ramp(0.8f, 1.6f, root));
    const float kept =
        c->emptied[below] - run * KNICK / ffl_maxf(1e-6f * b->catchment[q] - BROOK_KM2, 1e-4f);
    t->height[i] = ffl_maxf(
        ground + c->filled[q] - ffl_maxf(kept, EMPTIED * own * ffl_ramp(1, 2, root)), next + least);
    c->emptied[q] = ffl_maxf(ground + c->filled[q] - t->height[i], 0);
}

static void size_floors(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const courses *c = user;
    const float coarse = ffl_minf(cell_size(t->land->solve_level) / 128, 1),
                unswept = UNSWEPT_M * coarse * coarse;
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const ffl_section section = section_of(t);
    const float cell = cell_size(t->level), largest = ffl_largest_station(t, &section);
    for (int q = b->outlets; q < b->count; q++) {
        ffl_station *s = &stations[b->sample[q]];
        const int below = b->below[q];
        if (ffl_has_fill(t->land))
            bury(t, b, c, q,
                 0.84f * sqrtf(s->size) * ffl_ramp(0, 0.08f, hills[b->sample[q]].side) *
                     ffl_hill_scale(t->land));
        s->level = t->height[b->sample[q]];
        const float own =
            (s->level - t->height[b->sample[below]]) / (cell * cells_to_receiver(t, b, q));
        c->slope[q] = c->donors[below] == q ? ffl_lerp(c->slope[below], own, 0.3f) : own;
        const float root = sqrtf(1e-6f * b->catchment[q]), steep = c->slope[q] / HALVING_SLOPE;
        float half = HALF_WIDTH_M * root / sqrtf(sqrtf(root));
        if (hills) {
            const ffl_hill *h = &hills[b->sample[q]];
            half += BOTTOMS_M * ffl_ramp(0, 0.15f, h->side) * root / (root + 1.5f);
            half /= 1 + h->side * h->side * h->head_km2 / (PINCH * PINCH);
        }
        s->size = s->size * half / (1 + steep * steep) - unswept; /* so small valleys keep their V */
        s->size = s->size > 0.4f * cell ? ffl_minf(s->size, largest) : 0;
    }
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    courses c = {.slope = FFL_SCRATCH(job, float, b->count),
                 .filled = FFL_SCRATCH(job, float, b->count),
                 .emptied = FFL_SCRATCH(job, float, b->count)};
    if (!c.slope || !c.filled || !c.emptied)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->outlets; q++)
        c.slope[q] = c.filled[q] = c.emptied[q] = 0;
    FFL_TRY(ffl_main_donors(job, t, b, &c.donors));
    FFL_TRY(ffl_walk(job, t, b, FFL_UPSTREAM, size_floors, &c));
    return ffl_straighten_stations(job, t, b, c.donors, 0.8f, 0.7f);
}

static ffl_status plane_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    const size_t count = box_count(band);
    float *bluffs, *terraces, *height = t->height + first;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_BLUFFS, band, t->level, &bluffs));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_TERRACES, band, t->level, &terraces));
    planing p = {height, bluffs, terraces, FFL_SCRATCH(job, float, count),
                 FFL_SCRATCH(job, float, count)};
    if (!p.floor || !p.fill)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        p.floor[i] = t->land->high;
        p.fill[i] = 0;
    }
    const ffl_section section = section_of(t);
    ffl_sweep(t, band, &section, &p);
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    for (size_t i = 0; i < count; i++) {
        const float hard = uplands ? uplands[first + i].hard : 0;
        const float spared = uplands ? hard * hard * uplands[first + i].depth : 0;
        if (t->receiver[first + i] != OUTLET)
            height[i] = ffl_minf(height[i] + (1 - hard) * p.fill[i], p.floor[i] + spared);
    }
    return FFL_OK;
}

static ffl_status widen_floors(ffl_job *job, ffl_terrain *t)
{
    FFL_TRY(ffl_each_swept_band(job, t, plane_band, NULL));
    return ffl_fill_hollows.run(job, t);
}

/* Puts it in each station's `size`, for the walk of the basins to read. */
static ffl_status note_sediment(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    float *amount;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.sediment, band, t->level, &amount));
    for (size_t i = 0; i < box_count(band); i++)
        stations[first + i] = (ffl_station){.size = t->receiver[first + i] == OUTLET ? 0 : amount[i]};
    return FFL_OK;
}

const ffl_stage ffl_widen_floors = {
    .each_band = note_sediment,
    .each_basin = set_out,
    .run = widen_floors,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_station_plane},
    .is_wanted = ffl_has_sediment,
    .follows_trunks = true};
