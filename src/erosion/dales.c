/* The valleys of hills wind, and their brooks have lately cut down.
 *
 * In the balance, small valleys settle along the lattice. So the whole ground is then read through a
 * smooth warp, which turns each by some angle, and its streams are graded again. */
#include "erosion/bearing.h"
#include "erosion/cubic.h"
#include "erosion/hills.h"

#include <string.h>

static const float BEND_CELLS = 32,
                   SWING_CELLS = 3.6f; /* the length of the warp's bends, and their size */
static const float KNOB_CELLS = 1.1f;  /* knobs of hard rock are as high as this much of a side */
static const float BROOK_HEADS = 0.6f; /* a stream of this catchment has made half of the `cut` */
static const float RILL_HEADS = 0.12f; /* the same for a second cut, by the smallest streams */
static const float COARSEST = 2.5f;    /* km2: the most of a head that counts for those */
static const float VALE_CUT = 3.2f, VALE_CELLS = 1200; /* a third, by rivers that drain this many */
static const float VALE_SIDE = 0.6f;  /* the slope that it adds, over a hill's `side` */
static const float GRADED_CELLS = 30; /* a stream that drains this many is half graded */
static const float STILL = 0.55f;     /* ground that is no more inland than this is not bent */
static const float TRUNK_CELLS = 6;   /* from a trunk to where it is bent in full */

enum { EVENED = 2 }; /* cells to either side */

static const ffl_plane BEFORE = {
    sizeof(float), .kept = false}; /* the heights before the warp, and then before the filling */
static const ffl_plane INLAND = {sizeof(float), .kept = false}; /* 1 well within the hills */

static ffl_status note_heights(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    memcpy((float *)ffl_plane_in(&t->planes, &BEFORE) + first, t->height + first,
           box_count(band) * sizeof(float));
    return FFL_OK;
}

static ffl_status note_ground(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    float *inland = ffl_plane_in(&t->planes, &INLAND);
    for (int i = first; i < first + (int)box_count(band); i++)
        inland[i] = t->receiver[i] != OUTLET && hills[i].side > 0;
    return note_heights(job, t, band, first, user);
}

static ffl_status swings_over(ffl_job *job, const ffl_terrain *t, ffl_box band, int axis,
                              float **swings)
{
    const float cell = cell_size(t->land->solve_level);
    const ffl_own_noise own = {FFL_BASIS_SIMPLEX,
                               520 + (uint64_t)axis,
                               3,
                               BEND_CELLS * cell,
                               0.6,
                               SWING_CELLS * cell / cell_size(t->level)};
    const ffl_window window = box_window(band, t->level);
    ffl_noise noise;
    FFL_TRY(ffl_make_own_noise(t->land, own, &noise, job->error));
    if (!(*swings = FFL_SCRATCH(job, float, box_count(band))))
        return FFL_FAIL_MEMORY(job->error);
    return ffl_noise_grid(job, &noise, &window, *swings, (size_t)band.w);
}

/* Rubble creeps into the furrows of an even ridge. This is the mean of the ground along the strike. */
static float evened(const ffl_terrain *t, const float *heights, const float strike[2], float x, float z)
{
    float sum = 0;
    for (int k = -EVENED; k <= EVENED; k++) {
        const float u = ffl_clampf(x + (float)k * strike[0], 0, (float)t->box.w - 2),
                    v = ffl_clampf(z + (float)k * strike[1], 0, (float)t->box.h - 2);
        sum += ffl_bilinear(heights + (int)v * t->box.w + (int)u, t->box.w, u - (float)(int)u,
                            v - (float)(int)v);
    }
    return sum / (2 * EVENED + 1);
}

static ffl_status bend_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    const float *straight = ffl_plane_in(&t->planes, &BEFORE),
                *inland = ffl_plane_in(&t->planes, &INLAND);
    const int w = band.w;
    float *east, *south, *knobs;
    FFL_TRY(swings_over(job, t, band, 0, &east));
    FFL_TRY(swings_over(job, t, band, 1, &south));
    /* Taken as if at a coarser level, a noise is that much finer. */
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_WALLS, band, t->level + 2, &knobs));
    const ffl_hill *hills = (const ffl_hill *)ffl_plane_in(&t->planes, &ffl_hill_plane) + first;
    const float strike[2] = {(float)ffl_east_of(t->land->settings.strike),
                             (float)-ffl_north_of(t->land->settings.strike)};
    const float knob = KNOB_CELLS * cell_size(t->land->solve_level);
    for (int row = first / w, n = 0; row < first / w + band.h; row++)
        for (int column = 0; column < w; column++, n++) {
            if (t->receiver[first + n] == OUTLET)
                continue;
            const float share = ffl_ramp(STILL, 1, inland[first + n]);
            const float x = ffl_clampf((float)column + share * east[n], 1, (float)w - 3);
            const float z = ffl_clampf((float)row + share * south[n], 1, (float)t->box.h - 3);
            const float *corner = straight + (int)z * w + (int)x;
            float rows[4];
            for (int k = 0; k < 4; k++) {
                const float *at = corner + (k - 1) * w;
                rows[k] = ffl_cubic(at, x - (float)(int)x);
            }
            const float low =
                ffl_minf(ffl_minf(corner[0], corner[1]), ffl_minf(corner[w], corner[w + 1]));
            t->height[first + n] =
                ffl_clampf(ffl_cubic(rows + 1, z - (float)(int)z) +
                               share * knob * hills[n].side * ffl_maxf(knobs[n], -0.1f),
                           low, t->land->base + t->land->ceiling);
            if (hills[n].even > 0 && !t->trunks && t->level == t->land->solve_level)
                t->height[first + n] = ffl_lerp(t->height[first + n], evened(t, straight, strike, x, z),
                                                0.78f * share * hills[n].even);
            t->height[first + n] = ffl_keep_river_open(t, straight, x, z, t->height[first + n]);
        }
    return FFL_OK;
}

/* How many times the `cut` a stream has still to make. */
static float uncut(float heads)
{
    return BROOK_HEADS / (BROOK_HEADS + heads) + RILL_HEADS / (RILL_HEADS + heads);
}

/* Streams first cut through the sills that the warp has left in their beds, and so empty the hollows
 * behind them. The ground between them is then raised, since they cannot sink below the sea. Within the
 * balance, so sharp a cut would make them wind into a maze. */
static ffl_status cut_down(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    const float cell = cell_size(t->level), ceiling = t->land->base + t->land->ceiling;
    const float river = t->trunks ? 0 : VALE_CELLS * cell_size(2 * t->land->solve_level);
    const float depth = VALE_CUT * cell_size(2 * (t->land->solve_level - FFL_COARSEST_SOLVE));
    const float *unfilled = ffl_bends_valleys(t) ? ffl_plane_in(&t->planes, &BEFORE) : t->height;
    float *raised = ffl_carried(job, b), *vale = ffl_carried(job, b),
          *slope = ffl_stable_slopes(job, t, b);
    if (!raised || !vale || !slope)
        return FFL_FAIL_MEMORY(job->error);
    ffl_steepen_hills(t, b, slope);
    for (int q = 0; q < b->mouths; q++)
        raised[q] = vale[q] = 0;
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], next = b->below[q];
        const float below = t->height[b->sample[next]], area = b->catchment[q];
        const float graded = below - raised[next] + cell * cells_to_receiver(t, b, q) * slope[q];
        const float sill =
            t->trunks ? 0
                      : ffl_maxf(unfilled[i] - graded, 0) * area / (area + GRADED_CELLS * cell * cell);
        t->catchment[i] = 0; /* `settle_water` sets it again, where there still is land */
        const float head = 1e6f * ffl_minf(hills[i].head_km2, COARSEST) + cell * cell;
        const float cut = ffl_minf(hills[i].cut, 0.3f * (ceiling - t->height[i]));
        /* The largest rivers have also sunk wide vales, whose sides climb slowly. */
        const float climb =
            VALE_SIDE * cell * ffl_minf(hills[i].side, 0.15f) * river / (river + 5 * area);
        vale[q] = vale[next] + ffl_clampf(depth * cut * river / (river + area) - vale[next], 0, climb);
        raised[q] =
            vale[q] - vale[next] + raised[next] +
            cut * (uncut(area / head) - (next < b->mouths ? 0 : uncut(b->catchment[next] / head)));
        const float room =
            ffl_maxf(ceiling - (unfilled[i] - sill), 1e-3f); /* so no summit is cut level */
        t->height[i] = ffl_maxf(
            ffl_minf(unfilled[i] - sill + raised[q] * room / sqrtf(room * room + raised[q] * raised[q]),
                     ceiling),
            below + t->land->slack * cell * least_slope(below));
    }
    return FFL_OK;
}

/* A continent's trunks may not move, so the warp fades toward them. Its streams are not in balance, and
 * so are not graded again: what the warp dams is filled. */
static ffl_status bend_between_trunks(ffl_job *job, ffl_terrain *t)
{
    const ffl_hill *hills = ffl_plane_in(&t->planes, &ffl_hill_plane);
    float *inland = ffl_plane_in(&t->planes, &INLAND);
    FFL_TRY(ffl_each_band(job, t, note_heights, NULL));
    for (size_t i = 0; i < box_count(t->box); i++)
        inland[i] =
            ffl_lerp(STILL, 1, t->receiver[i] == OUTLET ? 0 : ffl_ramp(0, 0.015f, hills[i].side));
    ffl_chamfer(t, inland, (1 - STILL) / TRUNK_CELLS);
    FFL_TRY(ffl_each_band(job, t, bend_band, NULL));
    return ffl_fill_hollows.run(job, t);
}

static ffl_status cut_dales(ffl_job *job, ffl_terrain *t)
{
    if (ffl_bends_valleys(t)) {
        FFL_TRY(ffl_each_band(job, t, note_ground, NULL));
        FFL_TRY(ffl_blur_plane(job, t, ffl_plane_in(&t->planes, &INLAND),
                               4 * cell_size(t->land->solve_level)));
        FFL_TRY(ffl_each_band(job, t, bend_band, NULL));
        FFL_TRY(ffl_each_band(job, t, note_heights, NULL));
        FFL_TRY(ffl_fill_hollows.run(job, t));
    } else if (t->level == t->land->solve_level) {
        FFL_TRY(bend_between_trunks(job, t));
    }
    return ffl_drain_in_parts(job, t, cut_down, NULL);
}

const ffl_stage ffl_cut_dales = {.run = cut_dales,
                                 .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                            &ffl_steepness_plane, &ffl_hill_plane, &ffl_catchment_plane,
                                            &BEFORE, &INLAND},
                                 .is_wanted = ffl_has_hills};
