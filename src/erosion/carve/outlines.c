/* Drawn cliffs and coasts have ruled lines and corners. This redraws them, before anything is cut.
 *
 * The result takes the source's place as the `target`, and what it used of the bound comes off the room
 * or the headroom.
 * So later stages keep to the bound without knowing of it. */
#include "erosion/carve/solve.h"
#include "erosion/carve/source.h"
#include "erosion/geography.h"

#include <string.h>

/* In shares of the bound: ground moves freely up to the first, and eases toward the second. */
static const float FREE_SHARE = 0.7f, MOST_SHARE = 0.9f;
/* Land this high stays land, and sea this deep stays sea. */
static const float HIGH_SHARE = 0.55f, DEEP_SHARE = 0.62f;

static const float CLIFF_SLOPE = 1.1f, CLIFF_REACH = 3.6f; /* the reach is in depths */
static const float SLIDE_WIDTH = 4.8f;                     /* in depths too */
static const float SIGHT_SLOPE = 0.25f; /* a cliff's height is measured against slopes this steep */

/* How far a coast may move: in depths, and at most in widths of the map. */
static const float COAST_DEPTHS = 9, COAST_WIDTHS = 0.05f;
static const float BAY_WIDTH = 2.7f, COVE_WIDTH = 0.8f; /* in those reaches */
static const float BEACH_SLOPE = 0.035f, BLUFF_SLOPE = 1.3f, BACK_SLOPE = 0.14f;

static const float FAR_CELLS = 1e4f;

typedef struct redrawing {
    ffl_terrain *t;
    int count;
    float cell, sea;
    float *ground; /* as it is wanted, whatever the bound */
} redrawing;

static float bound_at(const redrawing *r, int i)
{
    return r->t->room[i] * (1 / FFL_SOLVE_SHARE);
}

/* From any number to one between -1 and 1. */
static float squashed(float value)
{
    return value / sqrtf(1 + value * value);
}

/* ---- Cliffs */

/* Metres from each sample to a cliff, up to `reach`. Returns whether there is one. */
static bool find_cliffs(const redrawing *r, float reach, float *apart)
{
    const int w = r->t->box.w;
    const float *source = r->t->target, least = 2 * r->cell * CLIFF_SLOPE;
    bool has_cliffs = false;
    for (int i = 0; i < r->count; i++) {
        const bool is_inner = i >= w && i < r->count - w;
        const float across = is_inner ? source[i + 1] - source[i - 1] : 0,
                    down = is_inner ? source[i + w] - source[i - w] : 0;
        /* A slope that is nearly a cliff counts as one some way off, so that levels agree. */
        apart[i] = reach * ffl_ramp(1.3f * least, 0.7f * least, sqrtf(across * across + down * down));
        has_cliffs |= apart[i] < reach;
    }
    if (has_cliffs)
        ffl_chamfer(r->t, apart, r->cell);
    return has_cliffs;
}

/* A wall that is taller than the bound must stay where it is. Its brink and its foot need not: slides
 * bite into the one, and their debris spreads out from the other. */
static ffl_status break_cliffs(ffl_job *job, const redrawing *r, float reach, float width)
{
    const ffl_terrain *t = r->t;
    float *apart = FFL_SCRATCH(job, float, r->count), *foot = FFL_SCRATCH(job, float, r->count),
          *brink = FFL_SCRATCH(job, float, r->count), *noise;
    if (!apart || !foot || !brink)
        return FFL_FAIL_MEMORY(job->error);
    if (!find_cliffs(r, reach, apart))
        return FFL_OK;
    for (int i = 0; i < r->count; i++) {
        foot[i] = t->target[i];
        brink[i] = -t->target[i];
    }
    ffl_chamfer(t, foot, SIGHT_SLOPE * r->cell);
    ffl_chamfer(t, brink, SIGHT_SLOPE * r->cell);
    FFL_TRY(ffl_carving_noise(job, t->land, t->box, t->level, width, 8, &noise));
    for (int i = 0; i < r->count; i++) {
        if (apart[i] >= reach)
            continue;
        const float drop = t->target[i] - foot[i], rise = -brink[i] - t->target[i];
        const float slide = ffl_maxf(squashed(0.35f + 4 * noise[i]), 1e-3f),
                    most = 1.15f * slide * bound_at(r, i),
                    out = ffl_minf(apart[i] / (reach * slide), 1);
        const float cut = ffl_minf(most * (1 - 0.25f * out) * ffl_ramp(1, 0.65f, out), 0.3f * drop),
                    laid = ffl_minf(most * (1 - out), 0.25f * rise);
        r->ground[i] += ffl_lerp(-cut, laid, ffl_ramp(0.25f, 0.75f, rise / (rise + drop + 1e-6f)));
    }
    return FFL_OK;
}

/* ---- Coasts */

/* Turns values that are over 0 within a region into metres from its edge, which are below 0 outside. */
static void measure_from_edge(const redrawing *r, float *values, float *spare, float most)
{
    const int w = r->t->box.w;
    for (int i = 0; i < r->count; i++)
        spare[i] = most;
    for (int i = 0; i < r->count - w; i++)
        for (int step = 1; step <= w; step += w - 1)
            if ((values[i] > 0) != (values[i + step] > 0) && (step == w || (i + 1) % w))
                spare[i] = spare[i + step] = 0.5f * r->cell;
    ffl_chamfer(r->t, spare, r->cell);
    for (int i = 0; i < r->count; i++)
        values[i] = values[i] > 0 ? spare[i] : -spare[i];
}

/* Metres into what must stay land, for a `side` of 1, or sea, for -1. That is all which the bound holds
 * there, and the core of each shape, so that an islet, an isthmus or a strait is not lost. */
static void measure_core(const redrawing *r, const float *inland, float side, float reach, float *core,
                         float *spare)
{
    for (int i = 0; i < r->count; i++)
        core[i] = -side * inland[i];
    ffl_chamfer(r->t, core, 0.7f * r->cell);
    const float share = side > 0 ? HIGH_SHARE : DEEP_SHARE;
    for (int i = 0; i < r->count; i++)
        core[i] = side * inland[i] > 0 && (side * inland[i] >= -0.6f * core[i] ||
                                           side * (r->ground[i] - r->sea) >= share * bound_at(r, i));
    measure_from_edge(r, core, spare, 3 * reach);
}

/* The height of the nearest land that is clear of the shore, up to the bound. */
static void carry_seaward(const redrawing *r, const float *inland, float *heights, float *apart)
{
    for (int i = 0; i < r->count; i++) {
        apart[i] = inland[i] > 2 * r->cell ? 0 : FAR_CELLS * r->cell;
        heights[i] = apart[i] - ffl_minf(r->ground[i] - r->sea, FREE_SHARE * bound_at(r, i));
    }
    ffl_chamfer(r->t, apart, r->cell);
    ffl_chamfer(r->t, heights, r->cell);
    for (int i = 0; i < r->count; i++)
        heights[i] = apart[i] - heights[i];
}

/* New sea that the open sea does not reach becomes low land. */
static ffl_status close_lagoons(ffl_job *job, const redrawing *r, const float *in_sea, float *ashore)
{
    const int w = r->t->box.w;
    int *stack = FFL_SCRATCH(job, int, r->count), end = 0;
    bool *is_closed = FFL_SCRATCH(job, bool, r->count);
    if (!stack || !is_closed)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < r->count; i++)
        is_closed[i] = ashore[i] <= 0 && in_sea[i] < 0 && i >= w && i < r->count - w;
    for (int i = w; i < r->count - w; i++) {
        if (is_closed[i] &&
            (in_sea[i - 1] >= 0 || in_sea[i + 1] >= 0 || in_sea[i - w] >= 0 || in_sea[i + w] >= 0))
            is_closed[stack[end++] = i] = false;
        while (end)
            for (int at = stack[--end], side = 0; side < WAY_SE; side++)
                if (is_closed[at + way_offset(side, w)])
                    is_closed[stack[end++] = at + way_offset(side, w)] = false;
    }
    for (int i = 0; i < r->count; i++)
        ashore[i] = is_closed[i] ? r->cell - 0.3f * ashore[i] : ashore[i];
    return FFL_OK;
}

typedef struct shore {
    float inland;   /* metres from the drawn coast */
    float ashore;   /* and from the new one */
    float boldness; /* from -1 in a cove to 1 on a headland */
    float foreland; /* the height of the drawn coast, carried out to sea */
    float rough;    /* a noise */
} shore;

/* Heights here count from the sea's level. */
static float land_height(shore s, float ground, float bound, float reach)
{
    const float near = ffl_ramp(1.6f * reach, 0, s.inland);
    const float high = ground, out = ffl_maxf(-s.inland / reach, 0);
    ground = ffl_maxf(
        ground, s.foreland * ffl_maxf(1 - 0.6f * out + 1.6f * s.rough * ffl_ramp(0, 0.25f, out), 0.2f) *
                    ffl_ramp(0.3f * reach, 0.1f * reach, s.inland));
    /* A headland is the end of a ridge, and a cove that of a hollow, so streams come down to coves. */
    ground += near * s.boldness * ffl_minf(0.3f * bound, 0.6f * ground);
    const float low = 0.06f * bound;
    ground = ffl_maxf(ground, low * near * squashed(BEACH_SLOPE * s.ashore / (low + 1e-6f)));
    const float rocky = ffl_ramp(-0.35f, 0.35f, s.boldness + 0.8f * s.rough);
    const float behind = ffl_maxf(s.ashore - (1 - rocky) * 0.16f * reach, 0);
    const float bluff = 0.25f * bound * rocky * rocky + 1e-6f;
    const float top =
        BEACH_SLOPE * s.ashore + BACK_SLOPE * behind + bluff * squashed(BLUFF_SLOPE * behind / bluff);
    if (top >= ground)
        return ground;
    /* The sea cuts only low ground. */
    return ffl_lerp(
        top, ground,
        ffl_maxf(ffl_ramp(0.3f * reach, reach, s.ashore), ffl_ramp(0.3f * bound, 1.1f * bound, high)));
}

static float bed_height(shore s, float ground, float bound, float reach)
{
    const float deepest = 0.25f * bound + 1e-6f,
                slope = BEACH_SLOPE * (1 + 3 * ffl_ramp(-0.35f, 0.6f, s.boldness + 0.8f * s.rough));
    const float shelf = deepest * squashed(slope * s.ashore / deepest);
    const float out = ffl_ramp(0, reach, ffl_minf(-s.ashore, -s.inland));
    return ffl_lerp(shelf, ffl_minf(ground, 0), out);
}

/* The new coast wanders between the two cores. So under a cliff that the bound holds, it lies out at
 * sea, round low headlands. */
static ffl_status redraw_coast(ffl_job *job, const redrawing *r, float reach)
{
    ffl_terrain *t = r->t;
    int wet = 0;
    for (int i = 0; i < r->count; i++)
        wet += t->target[i] <= r->sea;
    if (wet == 0 || wet == r->count)
        return FFL_OK;
    float *inland = FFL_SCRATCH(job, float, r->count), *in_land = FFL_SCRATCH(job, float, r->count),
          *in_sea = FFL_SCRATCH(job, float, r->count), *spare = FFL_SCRATCH(job, float, r->count);
    if (!inland || !in_land || !in_sea || !spare)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < r->count; i++)
        inland[i] = r->ground[i] - r->sea;
    measure_from_edge(r, inland, spare, 3.2f * reach);
    measure_core(r, inland, 1, reach, in_land, spare);
    measure_core(r, inland, -1, reach, in_sea, spare);
    FFL_TRY(ffl_job_poll(job));
    float *foreland = FFL_SCRATCH(job, float, r->count), *ashore = spare, *bays, *coves;
    if (!foreland)
        return FFL_FAIL_MEMORY(job->error);
    carry_seaward(r, inland, foreland, spare);
    FFL_TRY(ffl_blur_plane(job, t, foreland, 2.5f * r->cell));
    FFL_TRY(ffl_blur_plane(job, t, in_land, 1.5f * r->cell));
    FFL_TRY(ffl_blur_plane(job, t, in_sea, 1.5f * r->cell));
    FFL_TRY(ffl_carving_noise(job, t->land, t->box, t->level, BAY_WIDTH * reach, 10, &bays));
    FFL_TRY(ffl_carving_noise(job, t->land, t->box, t->level, COVE_WIDTH * reach, 11, &coves));
    for (int i = 0; i < r->count; i++) {
        /* Headlands are ragged, and the beaches between them sweep in smooth curves. Under a cliff, a
         * long bay would only bare the drawn line. */
        const float steep = ffl_ramp(0.45f, 0.65f, foreland[i] / (bound_at(r, i) + 1e-6f));
        const float boldness =
            squashed(ffl_lerp(4.5f * bays[i] + 1.2f * coves[i] * ffl_ramp(-0.5f, 0.2f, bays[i]) - 0.25f,
                              2.6f * bays[i] + 1.8f * coves[i] + 0.1f, steep));
        const float out = (0.5f + 0.5f * boldness) * ffl_clampf(0.85f + 0.6f * coves[i], 0.4f, 1.1f);
        ashore[i] = (1 - out) * in_land[i] - out * in_sea[i];
        bays[i] = boldness;
    }
    FFL_TRY(close_lagoons(job, r, in_sea, ashore));
    for (int i = 0; i < r->count; i++) {
        if (fabsf(inland[i]) >= 2.5f * reach)
            continue;
        const shore s = {inland[i], ashore[i], bays[i], foreland[i], coves[i]};
        r->ground[i] = r->sea + (s.ashore > 0 ? land_height : bed_height)(s, r->ground[i] - r->sea,
                                                                          bound_at(r, i), reach);
    }
    return FFL_OK;
}

/* ---- The stage */

static void take_as_target(const redrawing *r)
{
    ffl_terrain *t = r->t;
    t->land_count = 0;
    for (int row = 0, i = 0; row < t->box.h; row++)
        for (int column = 0; column < t->box.w; column++, i++) {
            const float wanted = r->ground[i] - t->target[i], bound = bound_at(r, i);
            if (wanted != 0 && bound > 0) {
                const float easy = ffl_minf(fabsf(wanted), FREE_SHARE * bound),
                            ease = (MOST_SHARE - FREE_SHARE) * bound;
                const float moved = easy + ease * squashed((fabsf(wanted) - easy) / (ease + 1e-6f));
                t->target[i] += wanted < 0 ? -moved : moved;
                float *left = wanted < 0 ? &t->room[i] : &t->headroom[i];
                *left = ffl_minf(*left, FFL_REFINE_SHARE * bound - moved);
                t->receiver[i] =
                    ffl_is_carved_outlet(t, t->box.x + column, t->box.z + row, t->target[i]) ? OUTLET
                                                                                             : FFL_LAND;
            }
            t->land_count += t->receiver[i] != OUTLET;
        }
}

static ffl_status redraw_outlines(ffl_job *job, ffl_terrain *t)
{
    const ffl_land_settings *s = &t->land->settings;
    /* `lay` left the room in the heights. */
    memcpy(t->room, t->height, box_count(t->box) * sizeof(float));
    memcpy(t->headroom, t->height, box_count(t->box) * sizeof(float));
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, t->land, &survey));
    const float depth = survey.depth * survey.outlines, cell = cell_size(t->level);
    const float coast = ffl_minf(COAST_DEPTHS * depth, survey.outlines * COAST_WIDTHS * (float)s->size);
    const float cliffs = ffl_minf(CLIFF_REACH * depth, 0.5f * coast);
    /* A level cannot show less than a cell. */
    if (coast < cell)
        return FFL_OK;
    const int count = (int)box_count(t->box);
    const redrawing r = {t, count, cell, s->sea_level, FFL_SCRATCH(job, float, count)};
    if (!r.ground)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(r.ground, t->target, (size_t)count * sizeof(float));
    const ffl_mark mark = ffl_scratch_mark(job);
    FFL_TRY(break_cliffs(job, &r, cliffs, SLIDE_WIDTH * survey.depth));
    ffl_scratch_rewind(job, mark);
    FFL_TRY(redraw_coast(job, &r, coast));
    take_as_target(&r);
    return FFL_OK;
}

const ffl_stage ffl_redraw_outlines = {.run = redraw_outlines,
                                       .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                                  &ffl_target_plane, &ffl_room_plane,
                                                  &ffl_headroom_plane},
                                       .is_wanted = ffl_is_carved};
