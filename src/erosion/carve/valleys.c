/* Cuts the valleys. Draining the land alternates with a damped move toward the cut that this drainage
 * asks for.
 *
 * A stream sinks below the uncut ground by its size and slope, easing toward the bound. From there its
 * banks and tributaries climb back to the uncut ground: the smaller they are, the more steeply. A way
 * down that gathers more water than its neighbours thus lies lower, and takes theirs too, which is what
 * makes valleys branch. */
#include "erosion/carve/kernels.h"
#include "erosion/carve/solve.h"
#include "erosion/carve/source.h"

enum { MOST_ROUNDS = 14, LAST_ROUNDS = 6, FEWEST_ROUNDS = 3, WASH_ROUNDS = 4 };

static const float DAMPING = 0.4f;
static const float HEAD_M2 = 300;    /* drain to a gully's head on a slope of 1 */
static const float ROCK_WIDTHS = 10; /* the width of hard and soft rock, in depths */
static const float SOIL_WIDTHS = 5;  /* and of smooth and gullied ground */
static const float DEEP_WALL =
    0.55f; /* the least slope of the walls of a valley as deep as the bound */
static const float CANYON_WALL =
    0.8f; /* the most that a valley hands on, as it cuts back into level ground */

static const float DEEPEST_WASH = 0.6f; /* cells */
static const float LEAST_FADE = 0.26f;  /* of a cut up a river, as a share of its fade up a wall */

/* What does not change from round to round. */
typedef struct ground {
    float slope;    /* uncut */
    float hillside; /* the slope of a valley's side */
    float power;    /* metres that a stream sinks for each metre across its catchment */
    float head;     /* the square metres that drain to a gully's head, on a slope of 1 */
    float deepest;  /* that a stream sinks of itself */
} ground;

typedef struct cutting {
    float depth;
    float drawn; /* 1 for smooth shapes, and 0 for land with valleys */
    float bite;
    float *uncut;
    ground *ground;
    float *change, *smoothed; /* heights above the uncut ground, so mostly below 0 */
    float *wall;              /* how fast a cut may fade on a valley's side */

    float damping;
} cutting;

static float slope_at(const ffl_terrain *t, const float *height, int i)
{
    const float east = height[i + 1] - height[i - 1],
                south = height[i + t->box.w] - height[i - t->box.w];
    return ffl_minf(0.5f / cell_size(t->level) * sqrtf(east * east + south * south), 1.5f);
}

static ffl_status size_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const cutting *c = user;
    float *rock, *soil;
    FFL_TRY(ffl_carving_noise(job, t->land, band, t->level, SOIL_WIDTHS * c->depth, 5, &soil));
    FFL_TRY(ffl_carving_noise(job, t->land, band, t->level,
                              ffl_maxf(ROCK_WIDTHS * c->depth, 120 * cell_size(t->land->solve_level)),
                              1, &rock));
    const float *summits = ffl_plane_in(&t->planes, &ffl_summit_plane);
    const float rugged = t->land->settings.ruggedness;
    const float talus = 0.6f + 0.5f * rugged, bite = 0.6f + 0.8f * rugged;
    for (int n = 0, i = first; n < (int)box_count(band); n++, i++) {
        c->change[i] = c->smoothed[i] =
            t->receiver[i] & (WAY_FIXED | OUTLET) ? 0 : t->height[i] - c->uncut[i];
        c->wall[i] = 10;
        if (t->receiver[i] == OUTLET)
            continue;
        const float slope = slope_at(t, c->uncut, i);
        /* A summit is level, but is cut as steeply as the flanks around it. */
        const float summit = summits[i], flanks = sqrtf(slope * slope + summit * summit);
        const float across = c->bite * (bite * flanks + 0.06f),
                    cover = ffl_clampf(1.2f + 2 * soil[n] + rock[n], 0.6f, 3) * (1 - summit);
        const float hard = ffl_clampf(1 + 0.7f * rock[n], 0.4f, 1.8f);
        /* Sides add to the slope that is there, up to that of scree. A cliff stays a cliff. */
        const float hillside =
            ffl_minf(sqrtf(slope * slope + across * across), ffl_maxf(talus, 1.2f * slope));
        c->ground[i] = (ground){slope, ffl_lerp(slope, hillside, hard),
                                c->bite * (0.45f + 0.75f * c->drawn) *
                                    (0.5f * slope / (0.45f + slope) +
                                     0.8f * summit * ffl_ramp(0.9f, 0.2f, slope) + 0.003f) /
                                    hard,
                                HEAD_M2 * (1.5f - rugged) * cover * cover,
                                t->room[i] * ffl_clampf(1.05f - rock[n], 0.5f, 1)};
    }
    return FFL_OK;
}

static ffl_status smooth_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const cutting *c = user;
    const int w = t->box.w, end = ffl_mini(first + (int)box_count(band), (t->box.h - 2) * w);
    first = ffl_maxi(first, 2 * w);
    FFL_PICK_KERNELS(ffl_carve, job->context)
        ->smooth_cut(c->change + first, c->wall + first, w, end - first, cell_size(t->level),
                     c->smoothed + first);
    return FFL_OK;
}

/* What one entry of the basins hands on upstream. */
typedef struct reach {
    float goal, cut, hillside, height;
} reach;

/* `highest` is the most that the goal may be. */
static reach aim(const cutting *c, const ffl_terrain *t, int i, const reach *below, float highest,
                 float area, float run)
{
    const ground g = c->ground[i];
    const float room = t->room[i] + 1e-6f, per_room = 1 / room, cell = cell_size(t->level);
    const float handed =
        ffl_minf(below->hillside, CANYON_WALL) * ffl_maxf(1 - 0.1f * run * per_room, 0);
    const float hillside = ffl_maxf(ffl_maxf(g.hillside, handed),
                                    ffl_minf(c->bite * DEEP_WALL * below->cut * per_room, 1));
    const float wall = c->wall[i] = hillside - g.slope * g.slope / hillside;
    const float head = 1.5f * cell * cell + g.head / hillside;
    const float sunk = g.power * ffl_maxf(sqrtf(area) - sqrtf(head), 0);
    /* Cells much wider than the valleys cannot show them, and leave the bound to finer levels. */
    const float coarse = ffl_minf(0.125f * cell * wall * per_room, 1e3f);
    /* The bound is neared slowly, so that even a small one leaves large streams deeper than small ones.
     */
    const float own = g.deepest * sunk / ((0.4f * g.deepest + sunk + 1e-6f) * (1 + coarse * coarse));
    const float from_below =
        below->cut - run * wall * ffl_maxf(sqrtf(head / (head + 0.3f * area)), LEAST_FADE);
    const float graded =
        ffl_maxf(c->uncut[i] - ffl_maxf(own, from_below),
                 below->goal + run * ffl_minf(0.3f * g.power, 0.3f * g.slope + 0.002f));
    const float lowest = ffl_maxf(ffl_minf(ffl_floor_of(t, i), t->height[i]), below->goal);
    const float goal = ffl_maxf(ffl_minf(graded, highest), lowest);
    const float moved = ffl_lerp(c->uncut[i] + c->smoothed[i], goal, c->damping);
    return (reach){
        goal, c->uncut[i] - goal, hillside,
        ffl_maxf(ffl_clampf(moved, ffl_minf(lowest, t->height[i]), t->target[i] + 0.6f * room),
                 ffl_just_above(t, i, below->height, cell))};
}

static ffl_status lower_basins(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    const cutting *c = user;
    const float cell = cell_size(t->level);
    reach *r = FFL_SCRATCH(job, reach, b->count);
    if (!r)
        return FFL_FAIL_MEMORY(job->error);
    /* No goal may dam the ground above it, which keeps breaches open. */
    for (int q = 0; q < b->count; q++)
        r[q].goal =
            t->receiver[b->sample[q]] & WAY_FIXED ? t->height[b->sample[q]] : c->uncut[b->sample[q]];
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const float fall =
            t->receiver[b->sample[q]] & WAY_FIXED ? 0 : 1.5f * cell * least_slope(r[q].goal);
        r[b->below[q]].goal = ffl_minf(r[b->below[q]].goal, r[q].goal - fall);
    }
    for (int q = 0; q < b->outlets; q++)
        r[q] = (reach){t->height[b->sample[q]], 0, 0, t->height[b->sample[q]]};
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const reach *below = &r[b->below[q]];
        if (t->receiver[i] & WAY_FIXED && c->uncut[i] <= below->height) {
            r[q] = (reach){below->height, 0, 0, below->height};
        } else {
            t->receiver[i] &= WAY_MASK;
            r[q] = aim(c, t, i, below, r[q].goal, b->catchment[q], cell * cells_to_receiver(t, b, q));
            c->change[i] = r[q].height - c->uncut[i];
        }
        t->height[i] = r[q].height;
    }
    return FFL_OK;
}

/* `size` says how each sample is cut. */
static ffl_status cut_in_rounds(ffl_job *job, ffl_terrain *t, const ffl_survey *survey,
                                ffl_band_task *size, int rounds)
{
    const size_t count = box_count(t->box);
    cutting c = {survey->depth,
                 1 - survey->valleys,
                 survey->bite,
                 ffl_plane_in(&t->planes, &ffl_uncut_plane),
                 FFL_SCRATCH(job, ground, count),
                 FFL_SCRATCH(job, float, count),
                 FFL_SCRATCH(job, float, count),
                 FFL_SCRATCH(job, float, count),
                 DAMPING};
    if (!c.ground || !c.change || !c.smoothed || !c.wall)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, size, &c));
    for (int round = 0; round < rounds; round++) {
        /* The last round mostly smooths, or each stream would end as a stair of single cells. */
        c.damping = round == rounds - 1 && t->level == t->land->solve_level ? 0.6f * DAMPING : DAMPING;
        FFL_TRY(ffl_each_band(job, t, smooth_band, &c));
        FFL_TRY(ffl_drain(job, t, lower_basins, &c));
    }
    return FFL_OK;
}

static ffl_status carve_valleys(ffl_job *job, ffl_terrain *t)
{
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, t->land, &survey));
    /* Valleys take longest to sort themselves out where they are a few cells wide. */
    const int most = t->level == t->land->solve_level ? LAST_ROUNDS : MOST_ROUNDS;
    return cut_in_rounds(
        job, t, &survey, size_band,
        (int)ffl_clampf(6 * survey.depth / cell_size(t->level), FEWEST_ROUNDS, (float)most));
}

/* Only sediment is cut, from where it now lies, between low, steep banks. */
static ffl_status size_washes(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const cutting *c = user;
    const float cell = cell_size(t->level);
    for (int i = first, end = first + (int)box_count(band); i < end; i++) {
        c->change[i] = c->smoothed[i] = 0;
        c->wall[i] = 10;
        if (t->receiver[i] == OUTLET)
            continue;
        if (!(t->receiver[i] & WAY_FIXED))
            c->uncut[i] = t->height[i];
        const float slope = slope_at(t, t->height, i),
                    loose = ffl_ramp(0, 0.3f * cell, t->steepness[i]);
        c->ground[i] = (ground){slope, slope + 0.1f, loose * (0.13f * ffl_minf(slope, 0.3f) + 0.0015f),
                                HEAD_M2 / 4, ffl_minf(t->room[i], DEEPEST_WASH * cell)};
    }
    return FFL_OK;
}

ffl_status ffl_cut_washes(ffl_job *job, ffl_terrain *t)
{
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, t->land, &survey));
    FFL_TRY(cut_in_rounds(job, t, &survey, size_washes, WASH_ROUNDS));
    const float *uncut = ffl_plane_in(&t->planes, &ffl_uncut_plane);
    for (size_t i = 0, count = box_count(t->box); i < count; i++)
        t->steepness[i] = ffl_maxf(t->steepness[i] - ffl_maxf(uncut[i] - t->height[i], 0), 0);
    return FFL_OK;
}

static bool erodes(const ffl_land *land)
{
    return ffl_is_carved(land) && !land->settings.only_drains;
}

const ffl_stage ffl_carve_valleys = {.run = carve_valleys,
                                     .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                                &ffl_target_plane, &ffl_room_plane, &ffl_uncut_plane,
                                                &ffl_summit_plane},
                                     .is_wanted = erodes};
