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

enum { MOST_ROUNDS = 14, LAST_ROUNDS = 6, FEWEST_ROUNDS = 3, WASH_ROUNDS = 4, BATCH = 128 };

static const float DAMPING = 0.4f;
static const float HEAD_M2 = 300;    /* drain to a gully's head on a slope of 1 */
static const float ROCK_WIDTHS = 10; /* the width of hard and soft rock, in depths */
static const float SOIL_WIDTHS = 5;  /* and of smooth and gullied ground */
static const float DEEP_WALL =
    0.55f; /* the least slope of the walls of a valley as deep as the bound */
static const float CANYON_WALL =
    0.8f; /* the most that a valley hands on, as it cuts back into level ground */

/* What drawn ground that is level gains, so that it has shallow valleys: see `ground`. */
static const float PLATEAU_POWER = 0.05f, PLATEAU_VALLEY_M = 210;
static const float PLATEAU_DEPTH = 0.0036f; /* in widths of the map */

static const float NO_WALL = 10;        /* so steep that no cut spreads */
static const float DEEPEST_WASH = 0.6f; /* cells */
static const float LEAST_FADE = 0.26f;  /* of a cut up a river, as a share of its fade up a wall */

/* What does not change from round to round. */
typedef struct ground {
    float source, room, headroom, uncut;
    float slope;    /* uncut */
    float hillside; /* the slope of a valley's side */
    float power;    /* metres that a stream sinks for each metre across its catchment */
    float head;     /* the square metres that drain to a gully's head, on a slope of 1 */
    float deepest;  /* that a stream sinks of itself */
} ground;

typedef struct cutting {
    float cell, sea_level, depth;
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
    const float shallow = PLATEAU_DEPTH * (float)t->land->settings.size;
    const float sides = ffl_minf(ffl_minf(shallow, c->depth) / PLATEAU_VALLEY_M, 0.2f);
    const float talus = 0.6f + 0.5f * rugged, bite = 0.6f + 0.8f * rugged;
    for (int n = 0, i = first; n < (int)box_count(band); n++, i++) {
        c->change[i] = c->smoothed[i] =
            t->receiver[i] & (WAY_FIXED | OUTLET) ? 0 : t->height[i] - c->uncut[i];
        c->wall[i] = NO_WALL;
        if (t->receiver[i] == OUTLET)
            continue;
        const float slope = slope_at(t, c->uncut, i);
        /* A summit is level, but is cut as steeply as the flanks around it. */
        const float summit = summits[i], flanks = sqrtf(slope * slope + summit * summit);
        const float level = c->drawn * ffl_ramp(0.3f, 0, flanks);
        const float across = c->bite * (bite * flanks + 0.06f - 0.03f * level) + sides * level,
                    cover = ffl_clampf(1.2f + 2 * soil[n] + rock[n], 0.6f, 3) * (1 - summit);
        /* Where the bound is small for the slope, even furrows would cover it. So hard rock is spared.
         */
        const float deepest =
            t->room[i] *
            ffl_clampf(1.05f - rock[n] - 3 * (1 - c->bite) * (1 - level) * (rock[n] + 0.5f * soil[n]),
                       0.5f * c->bite, 1);
        const float hard = ffl_clampf(1 + 0.7f * rock[n], 0.4f, 1.8f);
        /* Sides add to the slope that is there, up to that of scree. A cliff stays a cliff. */
        const float hillside =
            ffl_minf(sqrtf(slope * slope + across * across), ffl_maxf(talus, 1.2f * slope));
        c->ground[i] =
            (ground){t->target[i],
                     t->room[i],
                     t->headroom[i],
                     c->uncut[i],
                     slope,
                     ffl_lerp(slope, hillside, hard),
                     c->bite * (0.45f + 0.75f * c->drawn) *
                         (0.5f * slope / (0.45f + slope) + 0.8f * summit * ffl_ramp(0.9f, 0.2f, slope) +
                          0.003f + PLATEAU_POWER * level * (0.4f + 5 * sides)) /
                         hard,
                     HEAD_M2 * (1.5f - rugged) * cover * cover,
                     ffl_lerp(deepest, ffl_minf(deepest, shallow), level)};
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

/* All that is read of one sample. */
typedef struct site {
    ground ground;
    float height, smoothed;
} site;

/* `highest` is the most that the goal may be. */
static reach aim(const cutting *c, const site *at, const reach *below, float highest, float area,
                 float run, float *wall)
{
    const ground g = at->ground;
    const float per_room = 1 / (g.room + 1e-6f), cell = c->cell;
    const float handed =
        ffl_minf(below->hillside, CANYON_WALL) * ffl_maxf(1 - 0.1f * run * per_room, 0);
    const float hillside = ffl_maxf(ffl_maxf(g.hillside, handed),
                                    ffl_minf(c->bite * DEEP_WALL * below->cut * per_room, 1));
    const float per_hillside = 1 / hillside, head = 1.5f * cell * cell + g.head * per_hillside;
    *wall = ffl_maxf(hillside - g.slope * g.slope * per_hillside, 0);
    /* Cells much wider than the valleys cannot show them, and leave the bound to finer levels. */
    const float coarse = ffl_minf(0.125f * cell * *wall * per_room, 1e3f);
    /* The bound is neared slowly, so that large streams stay deeper than small ones. */
    const float sunk = g.power * ffl_maxf(sqrtf(area) - sqrtf(head), 0);
    const float own = g.deepest * sunk / ((0.4f * g.deepest + sunk + 1e-6f) * (1 + coarse * coarse));
    const float fade = ffl_maxf(sqrtf(head / (head + 0.3f * area)), LEAST_FADE);
    const float graded =
        ffl_maxf(g.uncut - ffl_maxf(own, below->cut - run * *wall * fade),
                 below->goal + run * ffl_minf(0.3f * g.power, 0.3f * g.slope + 0.002f));
    const float lowest =
        ffl_maxf(ffl_minf(ffl_floor_under(g.source, g.room, c->sea_level), at->height), below->goal);
    const float goal = ffl_maxf(ffl_minf(graded, highest), lowest);
    const float moved = ffl_lerp(g.uncut + at->smoothed, goal, c->damping);
    return (reach){
        goal, g.uncut - goal, hillside,
        ffl_maxf(ffl_clampf(moved, ffl_minf(lowest, at->height), g.source + 0.6f * g.headroom),
                 ffl_least_above(below->height, cell, g.source, g.headroom))};
}

/* Samples are scattered over the planes, and a loop that only fetches them waits for many at once. */
static void lower_batch(const cutting *c, ffl_terrain *t, const ffl_basins *b, reach *r, int first,
                        int count)
{
    site sites[BATCH];
    float walls[BATCH];
    for (int n = 0; n < count; n++) {
        const int i = b->sample[first + n];
        sites[n] = (site){c->ground[i], t->height[i], c->smoothed[i]};
    }
    for (int n = 0, q = first; n < count; n++, q++) {
        uint8_t *way = &t->receiver[b->sample[q]];
        const reach *below = &r[b->below[q]];
        if (*way & WAY_FIXED && sites[n].ground.uncut <= below->height) {
            r[q] = (reach){below->height, 0, 0, below->height};
            walls[n] = NO_WALL;
        } else {
            *way &= WAY_MASK;
            r[q] = aim(c, &sites[n], below, r[q].goal, b->catchment[q],
                       c->cell * cells_to_receiver(t, b, q), &walls[n]);
        }
    }
    for (int n = 0; n < count; n++) {
        const int i = b->sample[first + n];
        t->height[i] = r[first + n].height;
        c->wall[i] = walls[n];
        c->change[i] = t->receiver[i] & WAY_FIXED ? 0 : t->height[i] - sites[n].ground.uncut;
    }
}

static ffl_status lower_basins(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    const cutting *c = user;
    reach *r = FFL_SCRATCH(job, reach, b->count);
    if (!r)
        return FFL_FAIL_MEMORY(job->error);
    /* No goal may dam the ground above it, which keeps breaches open. `cut` is 1 on dry ground for now.
     */
    for (int q = 0; q < b->count; q++) {
        const bool is_dry = !(t->receiver[b->sample[q]] & WAY_FIXED);
        r[q].goal = (is_dry ? c->uncut : t->height)[b->sample[q]];
        r[q].cut = is_dry;
    }
    for (int q = b->count - 1; q >= b->outlets; q--)
        r[b->below[q]].goal = ffl_minf(r[b->below[q]].goal,
                                       r[q].goal - r[q].cut * 1.5f * c->cell * least_slope(r[q].goal));
    for (int q = 0; q < b->outlets; q++)
        r[q] = (reach){t->height[b->sample[q]], 0, 0, t->height[b->sample[q]]};
    for (int q = b->outlets; q < b->count; q += BATCH)
        lower_batch(c, t, b, r, q, ffl_mini(BATCH, b->count - q));
    return FFL_OK;
}

/* `size` says how each sample is cut. */
static ffl_status cut_in_rounds(ffl_job *job, ffl_terrain *t, const ffl_survey *survey,
                                ffl_band_task *size, int rounds)
{
    const size_t count = box_count(t->box);
    cutting c = {cell_size(t->level),
                 t->land->settings.sea_level,
                 survey->depth,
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
        c->wall[i] = NO_WALL;
        if (t->receiver[i] == OUTLET)
            continue;
        if (!(t->receiver[i] & WAY_FIXED))
            c->uncut[i] = t->height[i];
        const float slope = slope_at(t, t->height, i),
                    loose = ffl_ramp(0, 0.3f * cell, t->steepness[i]);
        c->ground[i] = (ground){t->target[i],
                                t->room[i],
                                t->headroom[i],
                                c->uncut[i],
                                slope,
                                slope + 0.1f,
                                loose * (0.13f * ffl_minf(slope, 0.3f) + 0.0015f),
                                HEAD_M2 / 4,
                                ffl_minf(t->room[i], DEEPEST_WASH * cell)};
    }
    return FFL_OK;
}

ffl_status ffl_cut_washes(ffl_job *job, ffl_terrain *t)
{
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, t->land, &survey));
    /* In cells this wide for the bound, finer levels cut them. One round still regrades the silt, which
     * may have risen past the bound. */
    const int rounds = survey.depth < 1.5f * cell_size(t->level) ? 1 : WASH_ROUNDS;
    FFL_TRY(cut_in_rounds(job, t, &survey, size_washes, rounds));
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
