/* The line's heights, by dynamic programming over a ladder of heights at every few pegs. A step changes
 * rung by no more than the grade allows, and averaging cannot steepen it, so the limit holds exactly.
 */
#include "rail/plan/steps.h"

#include <string.h>

enum {
    CLIMB = 4,              /* the most rungs in one step */
    RUNGS = 640,            /* in a ladder, which is centred on the spline's height */
    MOST_RUNGS = 4 * RUNGS, /* in a tight spot */
    STEPS_IN_CURVE = 8
};

static const double GRADE_SHARE = 0.99; /* so that rounded figures are within the limit too */
/* And so that it holds between points 10 m apart, whose chord cuts a hairpin short. */
static const double HAIRPIN_GRADE_SHARE = 0.975, HAIRPIN_M = 25;
static const double DECK_SHARE = 0.93; /* the rest is for the ground between ladders */
static const float GRADE_COST = 0.5f;
static const float DROWNING_COST = 300; /* a metre: more than any earthworks that could avoid it */
/* For each metre, squared, that a viaduct is lower over the sea than it likes. */
static const float SPRAY_COST = 0.03f;
/* For each metre that a route is off perfectly level ground, such as a town's, where it should be
 * flush. */
static const float FLUSH_COST = 3;
/* The same over a pad, where a ramp is better than a tunnel further on, and in a cutting through one.
 */
static const float RAMP_COST = 10, TRENCH_COST = 100;
static const float LOWEST_ROUTE_M = 0.8f; /* over the sea, on ground that is lower than its bridges */

typedef struct ladder {
    int peg;
    int32_t bottom; /* its lowest rung, counted from the height of the line's start */
    double drift;   /* added to its rungs, so that the last ladder has one at the end's height */
    double pad;     /* the height of a line that is flush with a pad here, or infinity */
    bool held;      /* only the middle rung may be used */
} ladder;

typedef struct profile {
    const ffl_brief *brief;
    ffl_stakes *stakes;
    ladder *ladders;
    int count;
    double step; /* metres between ladders */
    double rung;
    int rungs;
} profile;

double ffl_usable_grade(const ffl_standard *standard)
{
    return (standard->min_radius < HAIRPIN_M ? HAIRPIN_GRADE_SHARE : GRADE_SHARE) * standard->max_grade;
}

/* A vertical curve reaches this far each way, so it must not start closer to a level end. */
static double level_length(const ffl_brief *brief, const ffl_end *end)
{
    return end->straight > 0 ? end->straight + 0.8 * ffl_vertical_curve(&brief->standard) : 0;
}

static double free_length(const ffl_brief *brief, double length)
{
    return length - level_length(brief, &brief->from) - level_length(brief, &brief->to);
}

bool ffl_has_room_to_climb(const ffl_brief *brief, double length)
{
    double rise = fabs(brief->to.y - brief->from.y);
    return rise == 0 || rise <= ffl_usable_grade(&brief->standard) * free_length(brief, length);
}

/* The height of a line on the nearest pad that a vertical curve at this peg would lift it off. */
static double pad_near(const profile *p, int peg)
{
    const ffl_stakes *s = p->stakes;
    const int reach = (int)((0.75 * ffl_vertical_curve(&p->brief->standard) + p->step) / s->step);
    for (int n = 0; n <= reach; n++) {
        const float level = ffl_minf(s->footings[ffl_maxi(peg - n, 0)].pad,
                                     s->footings[ffl_mini(peg + n, s->count - 1)].pad);
        if (level < INFINITY)
            return level + ffl_bed_depth(&p->brief->standard);
    }
    return INFINITY;
}

/* Returns false if the rungs are too coarse for the room there is to climb. */
static bool place_ladders(profile *p)
{
    const ffl_brief *b = p->brief;
    int first = (int)ceil(level_length(b, &b->from) / p->step);
    int last = p->count - 1 - (int)ceil(level_length(b, &b->to) / p->step);
    if (last - first < 2)
        return false;
    /* The drift is up to half a rung, and takes its share of the grade. */
    p->rung = ffl_usable_grade(&b->standard) * p->step / (CLIMB + 0.5 / (last - first));
    double rungs = floor((b->to.y - b->from.y) / p->rung + 0.5);
    if (fabs(rungs) > CLIMB * (last - first))
        return false;
    p->rungs = b->is_tight ? MOST_RUNGS : RUNGS;
    int32_t middle = 0, goal = (int32_t)rungs;
    for (int i = 0; i < p->count; i++) {
        int peg = (int)((int64_t)i * (p->stakes->count - 1) / (p->count - 1));
        int left = CLIMB * ffl_maxi(last - i, 0);
        /* The middle rungs are themselves a way from end to end, so there always is one. */
        double wanted = floor((p->stakes->pegs[peg].y - b->from.y) / p->rung + 0.5);
        if (i > first)
            middle = (int32_t)ffl_clampd(ffl_clampd(wanted, middle - CLIMB, middle + CLIMB),
                                         goal - left, goal + left);
        double done = ffl_clampd((double)(i - first) / (last - first), 0, 1);
        p->ladders[i] =
            (ladder){peg, middle - p->rungs / 2, (b->to.y - b->from.y - rungs * p->rung) * done,
                     pad_near(p, peg), i <= first || i >= last};
    }
    return true;
}

static double height_of(const profile *p, const ladder *l, int rung)
{
    return p->brief->from.y + (l->bottom + rung) * p->rung + l->drift;
}

/* The height of a line that rests on the ground or water at a ladder. */
static double top_at(const profile *p, int i)
{
    const ffl_peg *peg = &p->stakes->pegs[p->ladders[i].peg];
    return (double)peg->ground + peg->water + ffl_bed_depth(&p->brief->standard);
}

static bool is_flush(const profile *p, int i)
{
    return ffl_is_route(p->brief) && i > 0 && i + 1 < p->count &&
           !p->stakes->footings[p->ladders[i].peg].wet && top_at(p, i - 1) == top_at(p, i) &&
           top_at(p, i + 1) == top_at(p, i);
}

static void add_costs(const profile *p, int i, float *costs)
{
    const ladder *l = &p->ladders[i];
    const ffl_stakes *s = p->stakes;
    const ffl_tariff prices = p->brief->tariff, *tariff = &prices;
    const int rungs = p->rungs;
    float level = -INFINITY, bed = INFINITY, sea_level = (float)p->brief->country.sea_level;
    for (int peg = l[i > 0 ? -1 : 0].peg; peg <= l[i + 1 < p->count].peg; peg++)
        if (s->footings[peg].wet) {
            level = ffl_maxf(level, s->footings[peg].level);
            bed = ffl_minf(bed, s->footings[peg].lowest);
        }
    float top =
        s->pegs[l->peg].ground + s->pegs[l->peg].water + (float)ffl_bed_depth(&p->brief->standard);
    const float highest = (float)(DECK_SHARE * p->brief->standard.max_deck);
    float bottom = (float)height_of(p, l, 0), rung = (float)p->rung;
    float lowest = sea_level + tariff->clearance;
    if (ffl_is_route(p->brief))
        lowest = ffl_clampf(top - rung, sea_level + LOWEST_ROUTE_M, lowest);
    for (int r = 0; r < rungs; r++) {
        float y = bottom + (float)r * rung, spray = ffl_maxf(sea_level + FFL_OVER_SEA_M - y, 0);
        float drowned = ffl_minf(level + tariff->clearance - y, y - (bed - tariff->cover));
        drowned = ffl_maxf(ffl_maxf(drowned, 0), lowest - y);
        drowned = ffl_maxf(drowned, y - top - highest); /* which is as bad */
        costs[r] += DROWNING_COST * drowned + (s->pegs[l->peg].ground > sea_level
                                                   ? ffl_dry_cost(tariff, y - top, 0)
                                                   : SPRAY_COST * spray * spray + (y - top) / 30 +
                                                         ffl_deck_cost(tariff, y - top));
    }
    for (int r = 0, flush = is_flush(p, i); flush && r < rungs; r++)
        costs[r] += FLUSH_COST * fabsf(bottom + (float)r * rung - top);
    for (int r = 0; l->pad < INFINITY && r < rungs; r++) {
        const float above = bottom + (float)r * rung - (float)l->pad;
        costs[r] += (above > 0 ? RAMP_COST : TRENCH_COST) * ffl_off_pad(above);
    }
    for (int r = 0; l->held && r < rungs; r++)
        costs[r] = r == rungs / 2 ? costs[r] : INFINITY;
}

/* Writes each ladder's height to `heights`. */
static ffl_status climb(ffl_job *job, const profile *p, double *heights)
{
    enum { RIM = 2 * CLIMB };
    const int rungs = p->rungs;
    int8_t *moves = FFL_SCRATCH(job, int8_t, (size_t)rungs * (size_t)p->count);
    if (!moves)
        return FFL_FAIL_MEMORY(job->error);
    float before[MOST_RUNGS + 2 * RIM], costs[MOST_RUNGS] = {0};
    int32_t best[MOST_RUNGS];
    for (int r = 0; r < rungs + 2 * RIM; r++)
        before[r] = INFINITY;
    add_costs(p, 0, costs);
    for (int i = 1; i < p->count; i++) {
        float base = costs[rungs / 2]; /* keeps the sums small, and so precise */
        for (int r = 0; r < rungs; r++) {
            before[RIM + r] = costs[r] - base;
            costs[r] = INFINITY;
            best[r] = 0;
        }
        int32_t shift = p->ladders[i].bottom - p->ladders[i - 1].bottom;
        for (int move = -CLIMB; move <= CLIMB; move++) {
            const float *from = before + RIM + shift - move;
            float toll = GRADE_COST * (float)(move * move) / (CLIMB * CLIMB);
            for (int r = 0; r < rungs; r++) {
                best[r] = from[r] + toll < costs[r] ? move : best[r];
                costs[r] = ffl_minf(from[r] + toll, costs[r]);
            }
        }
        for (int r = 0; r < rungs; r++)
            moves[(size_t)i * (size_t)rungs + (size_t)r] = (int8_t)(best[r] - shift);
        add_costs(p, i, costs);
    }
    for (int i = p->count - 1, rung = rungs / 2; i >= 0; i--) {
        heights[i] = height_of(p, &p->ladders[i], rung);
        rung -= i > 0 ? moves[(size_t)i * (size_t)rungs + (size_t)rung] : 0;
    }
    return FFL_OK;
}

/* A rung is seldom at just the height of level ground. This makes it so, where there is grade to spare.
 */
static void make_flush(const profile *p, double *heights)
{
    for (int i = 1; i + 1 < p->count; i++) {
        const ladder *l = &p->ladders[i];
        const double level = l->pad < INFINITY && !l->held ? l->pad
                             : is_flush(p, i)              ? top_at(p, i)
                                                           : INFINITY;
        if (fabs(heights[i] - level) < 1.5 * p->rung &&
            ffl_maxd(fabs(heights[i - 1] - level), fabs(heights[i + 1] - level)) < CLIMB * p->rung)
            heights[i] = level;
    }
}

/* A running mean. Beyond each end the heights are mirrored through it, which keeps the end in place. */
static void average(ffl_stakes *s, double width, double *copy)
{
    int last = s->count - 1, reach = ffl_mini((int)(0.5 * width / s->step), last);
    for (int i = 0; i <= last; i++)
        copy[i] = s->pegs[i].y;
    for (int i = 1; i < last; i++) {
        double sum = 0;
        for (int at = i - reach; at <= i + reach; at++)
            sum += (at < 0      ? 2 * copy[0] - copy[-at]
                    : at > last ? 2 * copy[last] - copy[2 * last - at]
                                : copy[at]) -
                   copy[i];
        s->pegs[i].y = copy[i] + sum / (2 * reach + 1);
    }
}

void ffl_measure_grades(ffl_stakes *s)
{
    const int last = s->count - 1;
    for (int i = 0; i <= last; i++) {
        int a = ffl_maxi(i - 1, 0), b = ffl_mini(i + 1, last);
        s->pegs[i].grade = (float)((s->pegs[b].y - s->pegs[a].y) / ((b - a) * s->step));
    }
}

ffl_status ffl_find_profile(ffl_job *job, const ffl_brief *brief, ffl_stakes *s)
{
    double curve = ffl_vertical_curve(&brief->standard);
    int last = s->count - 1;
    profile p = {brief, s, .count = ffl_mini((int)(s->length * STEPS_IN_CURVE / curve) + 2, s->count)};
    p.step = s->length / (p.count - 1);
    ffl_mark mark = ffl_scratch_mark(job);
    p.ladders = FFL_SCRATCH(job, ladder, p.count);
    double *heights = FFL_SCRATCH(job, double, s->count);
    if (!p.ladders || !heights)
        return FFL_FAIL_MEMORY(job->error);
    bool climbed = place_ladders(&p);
    if (climbed) {
        FFL_TRY(climb(job, &p, heights));
        make_flush(&p, heights);
    }
    for (int i = 1; i < last; i++) {
        double along = i * s->step, rise = brief->to.y - brief->from.y;
        int ladder_before = ffl_mini((int)(along / p.step), p.count - 2);
        const double *h = heights + ladder_before;
        double share =
            (along - level_length(brief, &brief->from)) / ffl_maxd(free_length(brief, s->length), 1e-9);
        s->pegs[i].y = climbed ? h[0] + (h[1] - h[0]) * (along / p.step - ladder_before)
                               : brief->from.y + rise * ffl_clampd(share, 0, 1);
    }
    average(s, curve, heights);
    average(s, 0.5 * curve, heights);
    ffl_measure_grades(s);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
