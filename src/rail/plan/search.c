/* The anisotropic shortest path of Galin, Peytavie, Marechal and Guerin, "Procedural Generation of
 * Roads" (2010), whose states are a place and a heading. A train cannot follow the ground as a road
 * can, so a state here also has a height, and bridges and tunnels arise wherever that leaves the
 * ground.
 *
 * Each step is of one length, turns no more than the radius allows and climbs no more than the grade,
 * so any path found can be built. Places are exact; the lattice only decides which states are rivals.
 */
#include "base/hash.h"
#include "rail/plan/heap.h"
#include "rail/plan/steps.h"

enum {
    HEADINGS = 16,
    SHARPEST_TURN = 3, /* in headings */
    SAMPLES = 3,       /* of the ground, in a step */
    MOST_NEW = 3 * HEADINGS,
    PATIENCE = 8 /* the search grows hastier this many times before it gives up */
};

static const double SPARE_RADIUS = 1.15; /* leaves room to ease into curves */
static const float TURN_COST = 0.3f, GRADE_COST = 0.25f;
/* How much the outlook counts against the cost so far, at first and after each loss of patience. */
static const float HASTES[PATIENCE + 1] = {1.15f, 1.5f, 2, 3, 5, 10, 25, 100, 100};
/* The least that a metre of detour to gain height is expected to cost. */
static const float DETOUR_COST = 1.5f;

typedef struct state {
    ffl_waypoint point;
    uint64_t key;
    float cost, outlook;
    int32_t before;
    int16_t heading; /* -1 for any */
    bool closed;
} state;

typedef struct search {
    const ffl_brief *brief;
    const ffl_quest *quest;
    ffl_atlas atlas;
    ffl_outlook outlook;
    ffl_xz headings[HEADINGS];
    int turn;
    double rise, lowest;
    float haste, turn_cost;
    float winding_cost; /* of a metre, if even the best way is too short for the climb; otherwise 0 */
    state *states;
    int count;
    int32_t *slots; /* twice the effort: one more than the number of a state, or 0 */
    ffl_heap open;
} search;

static double turning_step(const ffl_standard *standard)
{
    return SPARE_RADIUS * standard->min_radius * (6.2831853 / HEADINGS);
}

double ffl_finest_step(const ffl_standard *standard)
{
    return ffl_maxd(turning_step(standard), 24);
}

static uint64_t key_of(const search *s, const state *next)
{
    const ffl_quest *q = s->quest;
    double rate = 1.25 / q->step;
    uint64_t column = (uint64_t)((next->point.at.x - q->bounds.west) * rate);
    uint64_t row = (uint64_t)((next->point.at.z - q->bounds.north) * rate);
    uint64_t storey = (uint64_t)ffl_floor((next->point.y - q->from.y) / (1.01 * s->rise) + 0.5);
    return storey << 36 | row << 20 | column << 4 | (uint64_t)next->heading;
}

static void offer(search *s, state *next)
{
    next->key = key_of(s, next);
    uint32_t mask = 2 * (uint32_t)s->quest->effort - 1, at = (uint32_t)ffl_mix(next->key) & mask;
    while (s->slots[at] && s->states[s->slots[at] - 1].key != next->key)
        at = (at + 1) & mask;
    if (s->slots[at]) {
        const state *rival = &s->states[s->slots[at] - 1];
        if (rival->closed || rival->cost + rival->outlook <= next->cost + next->outlook)
            return;
    } else {
        s->slots[at] = ++s->count;
    }
    s->states[s->slots[at] - 1] = *next;
    ffl_heap_push(&s->open, next->cost + s->haste * next->outlook, s->slots[at] - 1);
}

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
    const state *old = &s->states[from];
    const double step = s->quest->step, y = old->point.y;
    ffl_xz to = xz_step(old->point.at, s->headings[heading], step);
    if (bounds_beyond(s->quest->bounds, to) > 0 || ffl_trespass(s->brief, to) > 0)
        return;
    ffl_terrain under[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        under[i] = ffl_atlas_at(&s->atlas,
                                xz_step(old->point.at, s->headings[heading], step * (i + 1) / SAMPLES));
    const ffl_terrain *end = &under[SAMPLES - 1];
    double low = ffl_maxd(y - s->rise, s->lowest), high = y + s->rise;
    double near = ffl_clampd(end->top + end->wet * (FFL_CLEARANCE_M + 2), low, high);
    const double heights[] = {near, high, low};
    float outlook, left, bend = s->turn_cost * (float)(turn * turn);
    ffl_outlook_at(&s->outlook, to, &outlook, &left);
    for (int h = 0; h < 3; h++) {
        if (h > 0 && fabs(heights[h] - near) < 0.5 * s->rise)
            continue;
        float steep = (float)((heights[h] - y) / s->rise), rate = 0;
        for (int i = 0; i < SAMPLES; i++)
            rate += ffl_terrain_cost(&under[i], y + (heights[h] - y) * (i + 1) / SAMPLES);
        rate = rate / SAMPLES + bend + GRADE_COST * steep * steep;
        state next = {.point = {to, heights[h]},
                      .cost = old->cost + rate * (float)step,
                      .outlook = with_climb(s, outlook, left, heights[h]),
                      .before = from,
                      .heading = (int16_t)heading};
        offer(s, &next);
    }
}

static void expand(search *s, int from)
{
    int heading = s->states[from].heading;
    for (int any = 0; heading < 0 && any < HEADINGS; any++)
        step_from(s, from, any, 0);
    for (int turn = -s->turn; heading >= 0 && turn <= s->turn; turn++)
        step_from(s, from, (heading + turn + HEADINGS) % HEADINGS, turn);
}

static bool has_arrived(const search *s, const state *at)
{
    const ffl_quest *q = s->quest;
    if (at->before < 0 || xz_distance(at->point.at, q->to.at) > 0.7 * q->step ||
        fabs(at->point.y - q->to.y) > 0.75 * s->rise)
        return false;
    return xz_dot(q->to_heading, q->to_heading) == 0 ||
           xz_dot(s->headings[at->heading], q->to_heading) > (s->turn > 1 ? 0.7 : 0.9);
}

static void hasten(search *s, int round)
{
    s->haste = HASTES[ffl_mini(round, PATIENCE)];
    s->open.count = 0;
    for (int i = 0; i < s->count; i++)
        if (!s->states[i].closed)
            ffl_heap_push(&s->open, s->states[i].cost + s->haste * s->states[i].outlook, i);
}

/* Sets `last` to the state that arrived, or to -1. */
static ffl_status explore(ffl_job *job, search *s, int *last)
{
    const int effort = s->quest->effort;
    *last = -1;
    for (int round = 1, turns = 0; s->open.count && s->count + MOST_NEW < effort; turns++) {
        if (s->count > effort / PATIENCE * round || s->open.count + MOST_NEW > 2 * effort) {
            hasten(s, round++);
            continue;
        }
        if (turns % 4096 == 0)
            FFL_TRY(s->atlas.status == FFL_OK ? ffl_job_poll(job) : s->atlas.status);
        int at = ffl_heap_pop(&s->open);
        if (s->states[at].closed)
            continue;
        s->states[at].closed = true;
        if (has_arrived(s, &s->states[at])) {
            *last = at;
            break;
        }
        expand(s, at);
    }
    return s->atlas.status;
}

static ffl_status retrace(ffl_job *job, const search *s, int last, ffl_path *path)
{
    size_t first = path->count;
    for (int at = last; at > 0; at = s->states[at].before)
        FFL_TRY(ffl_path_add(job, path, s->states[at].point));
    for (size_t a = first, b = path->count; a + 1 < b; a++, b--) {
        ffl_waypoint kept = path->points[a];
        path->points[a] = path->points[b - 1];
        path->points[b - 1] = kept;
    }
    return FFL_OK;
}

static ffl_status run(ffl_job *job, search *s, ffl_path *path)
{
    const ffl_quest *q = s->quest;
    const size_t effort = (size_t)s->quest->effort;
    FFL_TRY(ffl_atlas_open(&s->atlas, job, s->brief, q->bounds, q->step / SAMPLES));
    FFL_TRY(ffl_look_out(&s->atlas, q, &s->outlook));
    s->states = FFL_SCRATCH(job, state, effort);
    s->slots = FFL_SCRATCH(job, int32_t, 2 * effort);
    s->open.entries = FFL_SCRATCH(job, uint64_t, 2 * effort);
    if (!s->states || !s->slots || !s->open.entries)
        return FFL_FAIL_MEMORY(job->error);
    memset(s->slots, 0, 2 * effort * sizeof *s->slots);
    float cost, length;
    ffl_outlook_at(&s->outlook, q->from.at, &cost, &length);
    if (fabs(q->to.y - q->from.y) > q->grade * length)
        s->winding_cost = ffl_clampf(cost / (length + (float)q->step), DETOUR_COST, FFL_VIADUCT_COST);
    bool any = xz_dot(q->from_heading, q->from_heading) == 0;
    ffl_xz first = any ? xz_unit(xz_sub(q->to.at, q->from.at)) : q->from_heading;
    for (int i = 0; i < HEADINGS; i++)
        s->headings[i] = xz_turned(first, (double)i / HEADINGS);
    s->states[s->count++] = (state){.point = q->from, .before = -1, .heading = any ? -1 : 0};
    ffl_heap_push(&s->open, 0, 0);
    int last;
    FFL_TRY(explore(job, s, &last));
    return retrace(job, s, last, path);
}

ffl_status ffl_search(ffl_job *job, const ffl_brief *brief, const ffl_quest *quest, ffl_path *path)
{
    search s = {.brief = brief,
                .quest = quest,
                .turn = (int)ffl_clampd(quest->step / turning_step(&brief->standard), 1, SHARPEST_TURN),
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
