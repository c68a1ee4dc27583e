/* The anisotropic shortest path of Galin, Peytavie, Marechal and Guerin, "Procedural Generation of
 * Roads" (2010), whose states are a place and a heading. A train cannot follow the ground as a road
 * can, so a state here also has a height, and bridges and tunnels arise wherever that leaves the
 * ground.
 *
 * Each step is of one length, turns no more than the radius allows and climbs no more than the grade,
 * so any path found can be built. */
#include "rail/plan/frontier.h"

enum {
    SAMPLES = 3, /* of the ground, in a step */
    MOST_NEW = 3 * FFL_HEADINGS,
    PATIENCE = 8 /* the search grows hastier this many times before it gives up */
};

static const float TURN_COST = 0.3f;
/* How much the outlook counts against the cost so far, at first and after each loss of patience. */
static const float HASTES[PATIENCE + 1] = {1.15f, 1.5f, 2, 3, 5, 10, 25, 100, 100};
/* The least that a metre of detour to gain height is expected to cost. */
static const float DETOUR_COST = 1.5f;

typedef struct search {
    const ffl_brief *brief;
    const ffl_quest *quest;
    ffl_atlas atlas;
    ffl_outlook outlook;
    ffl_frontier frontier;
    double rise, lowest;
    float haste, turn_cost;
    float winding_cost; /* of a metre, if even the best way is too short for the climb; otherwise 0 */
} search;

/* Adds to the outlook what it takes to get from `y` to the goal's height, with `left` metres to go. */
static float with_climb(const search *s, float outlook, float left, double y)
{
    float climb = (float)(fabs(y - s->quest->to.y) / s->quest->grade);
    if (s->winding_cost > 0)
        return ffl_maxf(outlook, s->winding_cost * climb);
    /* A detour that was not called for would be a whole circle, on ground not chosen for it. The way is
     * seldom quite as long as the outlook's, which zigzags over its cells. */
    float rate = ffl_maxf(outlook / (left + (float)s->quest->step), DETOUR_COST);
    return outlook + 1.5f * rate * ffl_maxf(climb - 0.9f * left, 0);
}

/* Tries three heights for the step: nearest the ground, and the steepest climb and fall. */
static void step_from(search *s, int from, int heading, int turn)
{
    const ffl_state *old = &s->frontier.states[from];
    const double step = s->quest->step, y = old->point.y;
    ffl_xz to = xz_step(old->point.at, s->frontier.headings[heading], step);
    if (bounds_beyond(s->quest->bounds, to) > 0 || ffl_trespass(s->brief, to) > 0)
        return;
    ffl_terrain under[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        under[i] = ffl_atlas_at(
            &s->atlas, xz_step(old->point.at, s->frontier.headings[heading], step * (i + 1) / SAMPLES));
    const ffl_terrain *end = &under[SAMPLES - 1];
    double low = ffl_maxd(y - s->rise, s->lowest), high = y + s->rise;
    double near = ffl_clampd(end->top + end->wet * (FFL_CLEARANCE_M + 2), low, high);
    const double heights[] = {near, high, low};
    float outlook, left, bend = s->turn_cost * (float)(turn * turn);
    ffl_outlook_at(&s->outlook, to, &outlook, &left);
    for (int h = 0; h < 3; h++) {
        if ((h > 0 && fabs(heights[h] - near) < 0.5 * s->rise) ||
            heights[h] - end->top > s->brief->standard.max_deck)
            continue;
        float steep = (float)((heights[h] - y) / s->rise), rate = 0;
        for (int i = 0; i < SAMPLES; i++)
            rate += ffl_terrain_cost(&s->brief->tariff, &under[i],
                                     y + (heights[h] - y) * (i + 1) / SAMPLES);
        rate = rate / SAMPLES + bend + FFL_GRADE_COST * steep * steep;
        ffl_state next = {.point = {to, heights[h]},
                          .cost = old->cost + rate * (float)step,
                          .outlook = with_climb(s, outlook, left, heights[h]),
                          .before = from,
                          .heading = (int16_t)heading};
        ffl_frontier_offer(&s->frontier, &next, s->haste);
    }
}

static void expand(search *s, int from)
{
    int heading = s->frontier.states[from].heading;
    for (int any = 0; heading < 0 && any < FFL_HEADINGS; any++)
        step_from(s, from, any, 0);
    for (int turn = -s->frontier.turn; heading >= 0 && turn <= s->frontier.turn; turn++)
        step_from(s, from, (heading + turn + FFL_HEADINGS) % FFL_HEADINGS, turn);
}

static bool has_arrived(const search *s, const ffl_state *at)
{
    const ffl_quest *q = s->quest;
    if (at->before < 0 || xz_distance(at->point.at, q->to.at) > 0.7 * q->step ||
        fabs(at->point.y - q->to.y) > 0.75 * s->rise)
        return false;
    return xz_dot(q->to_heading, q->to_heading) == 0 ||
           xz_dot(s->frontier.headings[at->heading], q->to_heading) >
               (s->frontier.turn > 1 ? 0.7 : 0.9);
}

static void hasten(search *s, int round)
{
    s->haste = HASTES[ffl_mini(round, PATIENCE)];
    s->frontier.open.count = 0;
    for (int i = 0; i < s->frontier.count; i++)
        if (!s->frontier.states[i].closed)
            ffl_heap_push(&s->frontier.open,
                          s->frontier.states[i].cost + s->haste * s->frontier.states[i].outlook, i);
}

/* Sets `last` to the state that arrived, or to -1. */
static ffl_status explore(ffl_job *job, search *s, int *last)
{
    const int effort = s->quest->effort;
    *last = -1;
    for (int round = 1, turns = 0; s->frontier.open.count && s->frontier.count + MOST_NEW < effort;
         turns++) {
        if (s->frontier.count > effort / PATIENCE * round ||
            s->frontier.open.count + MOST_NEW > 2 * effort) {
            hasten(s, round++);
            continue;
        }
        if (turns % 4096 == 0)
            FFL_TRY(s->atlas.status == FFL_OK ? ffl_job_poll(job) : s->atlas.status);
        int at = ffl_heap_pop(&s->frontier.open);
        if (s->frontier.states[at].closed)
            continue;
        s->frontier.states[at].closed = true;
        if (has_arrived(s, &s->frontier.states[at])) {
            *last = at;
            break;
        }
        expand(s, at);
    }
    return s->atlas.status;
}

static ffl_status run(ffl_job *job, search *s, ffl_path *path)
{
    const ffl_quest *q = s->quest;
    FFL_TRY(ffl_atlas_open(&s->atlas, job, s->brief, q->bounds, q->step / SAMPLES));
    FFL_TRY(ffl_look_out(&s->atlas, q, &s->outlook));
    FFL_TRY(ffl_frontier_open(job, &s->brief->standard, q, 1.01 * s->rise, &s->frontier));
    float cost, length;
    ffl_outlook_at(&s->outlook, q->from.at, &cost, &length);
    if (fabs(q->to.y - q->from.y) > q->grade * length)
        s->winding_cost =
            ffl_clampf(cost / (length + (float)q->step), DETOUR_COST, s->brief->tariff.viaduct);
    int last;
    FFL_TRY(explore(job, s, &last));
    return ffl_frontier_retrace(job, &s->frontier, last, path);
}

ffl_status ffl_search(ffl_job *job, const ffl_brief *brief, const ffl_quest *quest, ffl_path *path)
{
    search s = {.brief = brief,
                .quest = quest,
                .rise = quest->grade * quest->step,
                .lowest = ffl_lowest(brief),
                .haste = HASTES[0],
                .turn_cost = TURN_COST * (float)(ffl_finest_step(&brief->standard) / quest->step)};
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_status status = run(job, &s, path);
    ffl_atlas_close(&s.atlas);
    ffl_scratch_rewind(job, mark);
    return status;
}
