/* A search for a line that keeps to the ground: along hillsides, round spurs and up hairpins, with a
 * straight bridge or tunnel only where that is cheaper. Its steps are those of search.c, and the lie of
 * the land is its outlook.
 *
 * A hillside has countless ways up that are all about as good, so it is a beam search: of the states
 * that have about as far to go, only the best few are followed. Time grows with the line's length. */
#include "rail/plan/frontier.h"
#include "rail/plan/lie.h"

#include <stdlib.h>

enum {
    SAMPLES = 3, /* of the ground, in a step */
    MOST_NEW = 3 * FFL_HEADINGS,
    LONGEST_SPAN = 64, /* of a bridge or tunnel, in steps */
    MEMORY = 48,       /* steps, within which the line keeps clear of itself */
    COIL = 10,         /* steps */
    UNDECIDED = 32 /* the last steps of the best way, which are searched again when memory is full */
};

/* Of a metre, times the cube of the turn: a hairpin is worth a long way round. */
static const float TURN_COST = 0.8f;
static const float HASTE = 1.1f;
static const double RANK_STEPS = 2;   /* the outlooks in one rank differ by so many level steps' cost */
static const double STOREY_STEPS = 4; /* rivals differ in height by less than so many steps can climb */
static const double SPAN_FROM_M = 4;  /* off the ground */
/* The line comes back no nearer than so much of a step, unless it is this far above or below. */
static const double ABREAST_STEPS = 0.75, HEADROOM_M = 24;
static const float PUT_OFF = 0x1p25f; /* more than any line costs */

typedef struct contour {
    const ffl_brief *brief;
    const ffl_quest *quest;
    ffl_atlas atlas;
    ffl_lie lie;
    ffl_frontier frontier;
    double rise, lowest;
    int beam;      /* the most states to follow in each rank */
    int *followed; /* in each rank */
    int ranks;
    /* The last steps of the way that is being followed, by the states that they end at. The next step
     * could run into only the first `near_count`. */
    const ffl_state *past[MEMORY];
    int near_count, past_count;
} contour;

static double distance_to_step(const contour *c, const ffl_state *end, ffl_xz at)
{
    ffl_xz back = xz_scale(c->frontier.headings[end->heading], -1), apart = xz_sub(at, end->point.at);
    double length = xz_dot(xz_sub(c->frontier.states[end->before].point.at, end->point.at), back);
    return xz_length(xz_step(apart, back, -ffl_clampd(xz_dot(apart, back), 0, length)));
}

static void look_back(contour *c, const ffl_state *from)
{
    c->near_count = c->past_count = 0;
    for (const ffl_state *old = from; old->before > 0 && c->past_count < MEMORY;) {
        old = &c->frontier.states[old->before];
        if (fabs(old->point.y - from->point.y) > 2 * HEADROOM_M)
            break;
        c->past[c->past_count++] = old;
        if (distance_to_step(c, old, from->point.at) < (1 + ABREAST_STEPS) * c->quest->step) {
            c->past[c->past_count - 1] = c->past[c->near_count];
            c->past[c->near_count++] = old;
        }
    }
}

/* With one of the first `count` past steps. */
static bool collides(const contour *c, ffl_waypoint at, int count)
{
    for (int i = 0; i < count; i++)
        if (fabs(c->past[i]->point.y - at.y) < HEADROOM_M &&
            distance_to_step(c, c->past[i], at.at) < ABREAST_STEPS * c->quest->step)
            return true;
    return false;
}

static void offer(contour *c, int from, int heading, ffl_waypoint to, double cost, float outlook)
{
    /* The lie is rough near the goal, whose height must be met exactly. */
    float climb = (float)(fabs(to.y - c->quest->to.y) / c->quest->grade);
    ffl_state next = {.point = to,
                      .cost = c->frontier.states[from].cost + (float)cost,
                      .outlook = ffl_maxf(outlook, climb),
                      .before = from,
                      .heading = (int16_t)heading};
    ffl_frontier_offer(&c->frontier, &next, HASTE);
}

/* Of a metre, at an even grade over evenly spaced ground; infinite if a deck would be too high. */
static float rate_over(const contour *c, const ffl_terrain *under, int count, double from, double to,
                       double length)
{
    float sum = 0, steep = (float)((to - from) / (length * c->quest->grade));
    for (int i = 0; i < count; i++) {
        double y = from + (to - from) * (i + 1) / count;
        if (y - under[i].top > c->brief->standard.max_deck)
            return INFINITY;
        sum += ffl_terrain_cost(&c->brief->tariff, &under[i], y);
    }
    return sum / (float)count + FFL_GRADE_COST * steep * steep;
}

/* Straight on, until the ground is within reach again. */
static void span_from(contour *c, int from, int heading, double missed)
{
    const ffl_waypoint start = c->frontier.states[from].point;
    ffl_terrain under[LONGEST_SPAN];
    for (int n = 1; n <= LONGEST_SPAN; n++) {
        const double length = n * c->quest->step;
        ffl_waypoint to = {xz_step(start.at, c->frontier.headings[heading], length), 0};
        float outlook;
        if (bounds_beyond(c->quest->bounds, to.at) > 0 || !ffl_lie_at(&c->lie, to.at, NULL, 0, NULL))
            return;
        under[n - 1] = ffl_atlas_at(&c->atlas, to.at);
        double top = ffl_resting_height(c->brief, &under[n - 1]);
        to.y = ffl_clampd(top, start.y - n * c->rise, start.y + n * c->rise);
        if (to.y - top > c->brief->standard.max_deck)
            return;
        if (n == 1 || (to.y - top) * missed > SPAN_FROM_M)
            continue;
        for (int i = 1; i <= n; i++) {
            ffl_waypoint on = {xz_step(start.at, c->frontier.headings[heading], i * c->quest->step),
                               start.y + (to.y - start.y) * i / n};
            if (collides(c, on, c->past_count))
                return;
        }
        float rate = rate_over(c, under, n, start.y, to.y, length);
        if (rate < INFINITY && ffl_lie_at(&c->lie, to.at, &to.y, 1, &outlook))
            offer(c, from, heading, to, rate * length, outlook);
        return;
    }
}

/* Tries the height nearest the ground, and the steepest climb or fall if that gains on the goal. */
static void step_from(contour *c, int from, int heading, int turn)
{
    const ffl_waypoint old = c->frontier.states[from].point;
    const double step = c->quest->step;
    const ffl_xz way = c->frontier.headings[heading], to = xz_step(old.at, way, step);
    if (bounds_beyond(c->quest->bounds, to) > 0 ||
        collides(c, (ffl_waypoint){to, old.y}, c->near_count))
        return;
    ffl_terrain under[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        under[i] = ffl_atlas_at(&c->atlas, xz_step(old.at, way, step * (i + 1) / SAMPLES));
    double top = ffl_resting_height(c->brief, &under[SAMPLES - 1]);
    double low = ffl_maxd(old.y - c->rise, c->lowest), high = old.y + c->rise;
    const double heights[] = {ffl_clampd(top, low, high), high, low};
    float outlooks[3], bend = TURN_COST * (float)(turn * turn * abs(turn));
    if (!ffl_lie_at(&c->lie, to, heights, 3, outlooks))
        return;
    for (int h = 0; h < 3; h++) {
        if (h > 0 && (outlooks[h] >= outlooks[0] || fabs(heights[h] - heights[0]) < 0.3 * c->rise))
            continue;
        float rate = rate_over(c, under, SAMPLES, old.y, heights[h], step) + bend;
        if (rate < INFINITY)
            offer(c, from, heading, (ffl_waypoint){to, heights[h]}, rate * step, outlooks[h]);
    }
    if (turn == 0 && fabs(heights[0] - top) > SPAN_FROM_M)
        span_from(c, from, heading, heights[0] > top ? 1 : -1);
}

static void expand(contour *c, int from)
{
    look_back(c, &c->frontier.states[from]);
    int heading = c->frontier.states[from].heading,
        most = heading < 0 ? FFL_HEADINGS / 2 : c->frontier.turn;
    for (int turn = -most + (heading < 0); turn <= most; turn++)
        step_from(c, from, (heading + turn + FFL_HEADINGS) % FFL_HEADINGS, heading < 0 ? 0 : turn);
}

/* The last few steps will be bent to meet the goal exactly, so they must not be a tight coil. */
static bool has_arrived(const contour *c, const ffl_state *at)
{
    const ffl_waypoint *goal = &c->quest->to;
    if (at->before < 0 || xz_distance(at->point.at, goal->at) > 0.7 * c->quest->step ||
        fabs(at->point.y - goal->y) > c->rise)
        return false;
    for (int n = 0; n < COIL && at->before >= 0; n++) {
        at = &c->frontier.states[at->before];
        if (n > 2 && xz_distance(at->point.at, goal->at) < 1.5 * c->quest->step)
            return false;
    }
    return true;
}

static int rank_of(const contour *c, float outlook)
{
    return (int)ffl_mind(outlook / (RANK_STEPS * c->quest->step), c->ranks - 1);
}

/* Runs until a state arrives or memory is full. `best` is then that state, or the nearest to it. */
static ffl_status explore(ffl_job *job, contour *c, int *best, bool *arrived)
{
    ffl_frontier *f = &c->frontier;
    const int room = c->quest->effort - MOST_NEW;
    memset(c->followed, 0, (size_t)c->ranks * sizeof *c->followed);
    *best = 0;
    for (int turns = 0; !*arrived && f->open.count && f->count < room && f->open.count < 2 * room;
         turns++) {
        if (turns % 4096 == 0)
            FFL_TRY(c->atlas.status == FFL_OK ? ffl_job_poll(job) : c->atlas.status);
        int at = ffl_heap_pop(&f->open);
        ffl_state *state = &f->states[at];
        if (state->closed)
            continue;
        *arrived = has_arrived(c, state);
        /* Those outside the beam wait until it has come to a dead end. Then the nearest goes first. */
        if (!*arrived && !state->put_off && c->followed[rank_of(c, state->outlook)]++ >= c->beam) {
            state->put_off = true;
            ffl_heap_push(&f->open, PUT_OFF + state->outlook, at);
            continue;
        }
        state->closed = true;
        *best = *arrived || state->outlook < f->states[*best].outlook ? at : *best;
        expand(c, at);
    }
    return c->atlas.status;
}

static ffl_status run(ffl_job *job, contour *c, ffl_path *path)
{
    const ffl_quest *q = c->quest;
    ffl_frontier *f = &c->frontier;
    FFL_TRY(ffl_atlas_open(&c->atlas, job, c->brief, q->bounds, q->step / SAMPLES));
    FFL_TRY(ffl_survey_lie(job, c->brief, q, &c->lie));
    FFL_TRY(ffl_frontier_open(job, &c->brief->standard, q, STOREY_STEPS * c->rise, f));
    if (!ffl_lie_at(&c->lie, q->from.at, &q->from.y, 1, &f->states->outlook))
        return FFL_OK;
    c->ranks = (int)(2 * ffl_minf(f->states->outlook, PUT_OFF) / (RANK_STEPS * q->step)) + 16;
    c->followed = FFL_SCRATCH(job, int, c->ranks);
    if (!c->followed)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_path_add(job, path, q->from));
    for (bool arrived = false; !arrived;) {
        int last;
        FFL_TRY(explore(job, c, &last, &arrived));
        for (int n = 0; !arrived && n < UNDECIDED && last > 0; n++)
            last = f->states[last].before;
        if (!arrived && f->states[last].outlook > f->states->outlook - q->step) {
            path->count = 0;
            break;
        }
        FFL_TRY(ffl_frontier_retrace(job, f, last, path));
        ffl_frontier_restart(f, f->states[last]);
    }
    return FFL_OK;
}

ffl_status ffl_search_contours(ffl_job *job, const ffl_brief *brief, const ffl_quest *quest, int beam,
                               ffl_path *path)
{
    contour c = {.brief = brief,
                 .quest = quest,
                 .rise = quest->grade * quest->step,
                 .lowest = ffl_lowest(brief),
                 .beam = beam};
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_status status = run(job, &c, path);
    ffl_atlas_close(&c.atlas);
    ffl_scratch_rewind(job, mark);
    return status;
}
