/* Dijkstra's search, back from the goal. A way carries the range of heights that the line could have.
 * Each step widens that range by what the line can climb, and ground within it narrows it again. Where
 * the ground is out of reach, the way pays for a tunnel or a bridge until it has caught up. So rough
 * ground costs little, and a long climb costs all the tunnel that it would really take. */
#include "rail/main/ways.h"

#include "base/heap.h"
#include "rail/plan/steps.h"

/* Of the limit. Milestones can differ by little more, since a plain curve must be able to join them. */
static const float GRADE_SHARE = 0.7f;
/* A way that turns within this length climbs more slowly, since a leg would cut off its bends. */
static const float STRAIGHT_M = 1500;
static const float LEAST_ONWARD = 0.3f; /* of its drift, in the heading of a bore */
/* To find ground at its height, a line may move so many cells aside, or so many toward water. */
static const float ASIDE = 0.4f, SHOREWARD = 0.7f;
static const float MOST_DOWN_M = 150, MOST_UP_M = 60; /* any more is a cliff */
static const float FREE_EARTHWORKS_M = 5;
static const float EARTHWORKS_M = 25;    /* this far from the ground, a line is all tunnel or bridge */
static const float LONG_TUNNEL_M = 2500; /* this far in, a metre costs double */
static const float DEAREST = 45;         /* a metre of tunnel, which is less than one of open water */
/* A metre of bridge costs this much more for each metre of its height, and for its height squared. */
static const float PIER_COST = 0.1f, TALL_PIER_COST = 0.001f;
static const float WEST_COST = 0.5f;  /* more for going back, which no leg can do past its gates */
static const float DEBT_SHARE = 0.3f; /* that counts between two visits, since the ground may help */
static const float MISS_DEBTS =
    20; /* for missing the height of a start, which spoils every leg after it */
/* What a metre costs over the first of these counts double within so many cells of the view, and as
 * usual beyond so many. */
static const float EASY_COST = 5, VIEW_CELLS = 60, BEYOND_VIEW_CELLS = 140;

enum { UNDER, ON, OVER }; /* the ground: a point's visits */

enum {
    LONGEST_BORE = 48,                                 /* cells */
    MOST_OFFERS = FFL_NEIGHBOURS * (1 + LONGEST_BORE), /* from one visit */
    AXES = 4                                           /* east, south-east, south and south-west */
};

/* One of the lattice's steps. It leads away from the goal, so a train takes it backward. */
typedef struct step {
    int across, down, axis;
    float length, heading[2];
} step;

typedef struct search {
    ffl_ways *ways;
    ffl_heights (*grounds)[AXES];
    ffl_heap heap;
    bool *done;
    int count; /* of visits */
    float grade;
    int column, level_row; /* of the visit in hand */
    float care;            /* there */
} search;

static float grade_of(const ffl_ways *w)
{
    return GRADE_SHARE * (float)w->lattice.chart->railway->standard.max_grade;
}

/* How far the line is above the ground at best; negative below it. */
static float above(ffl_heights line, ffl_heights ground)
{
    return ffl_maxf(line.low - ground.high, 0) - ffl_maxf(ground.low - line.high, 0);
}

/* The share of the line that is in a tunnel or on a bridge. */
static float built_share(float over)
{
    return ffl_minf(over * over / (EARTHWORKS_M * EARTHWORKS_M), 1);
}

static float rate_at(const ffl_ways *w, float on_ground, float over, float dark)
{
    const ffl_tariff *t = &w->lattice.chart->railway->tariff;
    const float built =
        over < 0 ? ffl_minf(t->tunnel * (1 + dark / LONG_TUNNEL_M), DEAREST) : t->tunnel;
    const float piers = over > 0 ? over * (PIER_COST + over * TALL_PIER_COST) : 0;
    return ffl_lerp(on_ground, ffl_maxf(built, on_ground) + piers, built_share(over));
}

/* What it will cost to get back to the ground, were that level. */
static float debt(const ffl_ways *w, float over)
{
    return w->lattice.chart->railway->tariff.tunnel * fabsf(over) * built_share(over) / grade_of(w);
}

static int visit_of(int point, float over)
{
    return point * FFL_VISITS + (over < -EARTHWORKS_M ? UNDER : over > EARTHWORKS_M ? OVER : ON);
}

/* Where a line on this axis could lie at a point, by moving a little aside. */
static ffl_heights ground_at(const ffl_charted *l, int point, int axis)
{
    static const int BESIDE[AXES][2] = {{0, 1}, {-1, 1}, {1, 0}, {1, 1}};
    const ffl_trace_point *p = &l->points[point];
    ffl_heights ground = {p->top, p->top + (p->wet ? 2 * FFL_OVER_SEA_M : 0)};
    for (int side = -1; side <= 1; side += 2) {
        const int other = ffl_lattice_step(l, point, side * BESIDE[axis][0], side * BESIDE[axis][1]);
        if (other < 0)
            continue;
        const float share = l->points[other].wet ? SHOREWARD : axis % 2 ? 0.707f * ASIDE : ASIDE;
        const float reached =
            p->top + ffl_clampf(share * (l->points[other].top - p->top), -MOST_DOWN_M, MOST_UP_M);
        ground = (ffl_heights){ffl_minf(ground.low, reached), ffl_maxf(ground.high, reached)};
    }
    return ground;
}

/* No way goes back past a milestone's even place, so there is always a gate near it. */
static bool is_barred(const ffl_chart *c, double from, double to)
{
    const double stride = c->railway->stride, bar = c->even_x + 0.5 * c->cell;
    return c->has_even_x && floor((from - bar) / stride) != floor((to - bar) / stride);
}

/* The point so many cells from the visit in hand, or -1. */
static int point_by(const search *s, int across, int down)
{
    const ffl_charted *l = &s->ways->lattice;
    const int point = ffl_lattice_point(l, s->column + across, s->level_row + down);
    return point >= 0 && l->is_near && !l->is_near[point] ? -1 : point;
}

/* A knight's move passes between two cells, and is no cheaper than they are. */
static float rate_between(const search *s, const step *way, ffl_heights line, float dark)
{
    const ffl_trace_point *points = s->ways->lattice.points;
    const int a = point_by(s, way->across / 2, way->down / 2),
              b = point_by(s, way->across - way->across / 2, way->down - way->down / 2);
    if (a < 0 || b < 0)
        return DEAREST;
    const ffl_heights first = s->grounds[a][way->axis], second = s->grounds[b][way->axis];
    const ffl_heights ground = {0.5f * (first.low + second.low), 0.5f * (first.high + second.high)};
    return rate_at(s->ways, ffl_maxf(points[a].cost, points[b].cost), above(line, ground), dark);
}

/* Every ride starts in the default window, so there the line goes further round to stay in the open. */
static float care_at(const ffl_chart *c, ffl_xz at)
{
    return c->view
               ? ffl_ramp(BEYOND_VIEW_CELLS, VIEW_CELLS, (float)(xz_distance(at, *c->view) / c->cell))
               : 0;
}

static bool may_win(const search *s, int index, float total, float owed)
{
    return total + DEBT_SHARE * owed <
           s->ways->visits[index].total + DEBT_SHARE * s->ways->visits[index].debt;
}

/* Keeps a visit if it is the best so far. It comes with the next one's total, and all the heights in
 * reach. */
static void offer(search *s, int index, const step *way, float length, ffl_visit visit)
{
    const ffl_ways *w = s->ways;
    const ffl_charted *l = &w->lattice;
    const int point = index / FFL_VISITS;
    const ffl_trace_point *from = &l->points[point], *to = &l->points[visit.next / FFL_VISITS];
    visit.total += length * (visit.rate + WEST_COST * ffl_maxf(way->heading[0], 0) +
                             s->care * ffl_maxf(visit.rate - EASY_COST, 0));
    if (!may_win(s, index, visit.total, visit.debt) ||
        (way->across > 0 && is_barred(l->chart, from->at.x, to->at.x)))
        return;
    const ffl_heights ground = s->grounds[point][way->axis], reach = visit.heights;
    if (index % FFL_VISITS == ON)
        visit.heights =
            (ffl_heights){ffl_clampf(ground.low - FREE_EARTHWORKS_M, reach.low, reach.high),
                          ffl_clampf(ground.high + FREE_EARTHWORKS_M, reach.low, reach.high)};
    w->visits[index] = visit;
    ffl_heap_push(&s->heap, visit.total, index);
}

static ffl_heights widened(ffl_heights heights, float by)
{
    return (ffl_heights){heights.low - by, heights.high + by};
}

static void offer_step(search *s, int at, int from, const step *way)
{
    const ffl_ways *w = s->ways;
    const ffl_visit *after = &w->visits[at];
    const float fresh = way->length / (way->length + STRAIGHT_M);
    const float east = ffl_lerp(after->drift[0], way->heading[0], fresh),
                south = ffl_lerp(after->drift[1], way->heading[1], fresh);
    const ffl_heights reach =
        widened(after->heights, s->grade * way->length * sqrtf(east * east + south * south));
    const float over = above(reach, s->grounds[from][way->axis]);
    const int index = visit_of(from, over);
    if (s->done[index])
        return;
    float rate = rate_at(w, w->lattice.points[from].cost, over, after->dark);
    const float owed = debt(w, over), dark = over < -EARTHWORKS_M ? after->dark + way->length : 0;
    if (!may_win(s, index, after->total + rate * way->length, owed))
        return;
    if (way->across * way->across + way->down * way->down > 2)
        rate = ffl_maxf(rate, rate_between(s, way, reach, after->dark));
    offer(s, index, way, way->length,
          (ffl_visit){after->total, reach, owed, rate, dark, {east, south}, at});
}

/* Steps come up to the first ground that they can. A straight bore may stay under it, to a valley
 * beyond. It starts at a portal, or where a tunnel's next step would come up. */
static bool starts_bore(const search *s, int at, int first, const step *way)
{
    const ffl_visit *after = &s->ways->visits[at];
    if (after->drift[0] * way->heading[0] + after->drift[1] * way->heading[1] < LEAST_ONWARD)
        return false;
    const ffl_heights reach = widened(after->heights, s->grade * way->length);
    const float roof = s->ways->lattice.points[first].top - EARTHWORKS_M;
    return at % FFL_VISITS == ON ? roof >= reach.high : roof >= reach.low && roof < reach.high;
}

static void offer_bores(search *s, int at, int first, const step *way)
{
    const ffl_ways *w = s->ways;
    const ffl_charted *l = &w->lattice;
    const ffl_visit *after = &w->visits[at];
    float roof = l->points[first].top - EARTHWORKS_M;
    for (int n = 2; (float)n * way->length <= LONGEST_BORE * l->chart->cell; n++) {
        const int from = point_by(s, n * way->across, n * way->down);
        if (from < 0)
            return;
        const float length = (float)n * way->length, top = l->points[from].top;
        const ffl_heights reach = widened(after->heights, s->grade * length);
        if (top <= reach.high && top >= reach.low && top < roof && !s->done[visit_of(from, 0)]) {
            const float rate =
                rate_at(w, l->points[from].cost, -EARTHWORKS_M, after->dark + 0.5f * length);
            offer(s, visit_of(from, 0), way, length,
                  (ffl_visit){after->total, reach, 0, rate, 0, {way->heading[0], way->heading[1]}, at});
        }
        roof = top - EARTHWORKS_M;
        if (roof < reach.low)
            return;
    }
}

/* High bridges are a last resort, so they take no knight's moves. */
static void leave(search *s, int at, const step steps[FFL_NEIGHBOURS])
{
    const ffl_charted *l = &s->ways->lattice;
    const int point = at / FFL_VISITS;
    const bool is_aloft = at % FFL_VISITS == OVER;
    s->column = point / l->chart->rows;
    s->level_row = point % l->chart->rows + l->offsets[s->column];
    s->care = care_at(l->chart, l->points[point].at);
    for (const step *way = steps; way < steps + FFL_NEIGHBOURS; way += 1 + is_aloft) {
        const int from = point_by(s, way->across, way->down);
        if (from < 0)
            continue;
        offer_step(s, at, from, way);
        if (!is_aloft && starts_bore(s, at, from, way))
            offer_bores(s, at, from, way);
    }
}

/* Drops the entries that a cheaper way has overtaken. */
static void tidy_heap(search *s)
{
    s->heap.count = 0;
    for (int i = 0; i < s->count; i++)
        if (!s->done[i] && s->ways->visits[i].total < INFINITY)
            ffl_heap_push(&s->heap, s->ways->visits[i].total, i);
}

static step step_by(int across, int down, double cell)
{
    const float cells = sqrtf((float)(across * across + down * down));
    const int axis = across && down ? (across * down > 0 ? 1 : 3) : across ? 0 : 2;
    return (step){
        across, down, axis, cells * (float)cell, {(float)across / cells, (float)down / cells}};
}

static void spread(search *s, int room)
{
    step steps[FFL_NEIGHBOURS];
    for (int n = 0; n < FFL_NEIGHBOURS; n++)
        steps[n] = step_by(FFL_NEIGHBOUR_OFFSETS[n][0], FFL_NEIGHBOUR_OFFSETS[n][1],
                           s->ways->lattice.chart->cell);
    for (tidy_heap(s); s->heap.count;) {
        const int at = ffl_heap_pop(&s->heap);
        if (s->done[at])
            continue;
        s->done[at] = true;
        if (s->heap.count + MOST_OFFERS > room)
            tidy_heap(s);
        leave(s, at, steps);
    }
}

ffl_status ffl_find_ways(ffl_job *job, ffl_ways *w, bool is_open, ffl_heights goal)
{
    const ffl_chart *c = w->lattice.chart;
    const int points = c->columns * c->rows, count = points * FFL_VISITS,
              room = count + points + MOST_OFFERS;
    w->visits = FFL_SCRATCH(job, ffl_visit, count);
    const ffl_mark mark = ffl_scratch_mark(job);
    search s = {w,
                ffl_scratch(job, (size_t)points * sizeof *s.grounds),
                {FFL_SCRATCH(job, uint64_t, room), 0},
                FFL_SCRATCH(job, bool, count),
                count,
                .grade = grade_of(w)};
    if (!s.grounds || !w->visits || !s.heap.entries || !s.done)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < points * AXES; i++)
        s.grounds[i / AXES][i % AXES] = ground_at(&w->lattice, i / AXES, i % AXES);
    for (int i = 0; i < count; i++) {
        w->visits[i] =
            (ffl_visit){INFINITY, goal, 0, w->lattice.points[i / FFL_VISITS].cost, 0, {-1, 0}, -1};
        s.done[i] = false;
    }
    for (int row = 0, i = points - c->rows; row < c->rows; row++, i++)
        if (is_open ? !w->lattice.is_near || w->lattice.is_near[i] : row == c->rows / 2)
            w->visits[visit_of(i, above(goal, s.grounds[i][0]))].total = 0;
    spread(&s, room);
    ffl_scratch_rewind(job, mark);
    return ffl_job_poll(job);
}

int ffl_visit_at(const ffl_ways *w, int point, ffl_heights heights, float *total)
{
    int best = point * FFL_VISITS;
    *total = INFINITY;
    for (int i = best; i < (point + 1) * FFL_VISITS; i++) {
        const float cost =
            w->visits[i].total + MISS_DEBTS * debt(w, above(w->visits[i].heights, heights));
        if (cost < *total) {
            *total = cost;
            best = i;
        }
    }
    return best;
}

/* A bore gets points of its own, so that none are more than a knight's move apart. */
static int points_to_next(const ffl_ways *w, int at)
{
    const ffl_charted *l = &w->lattice;
    if (w->visits[at].next < 0)
        return 1;
    const ffl_xz way =
        xz_sub(l->points[w->visits[at].next / FFL_VISITS].at, l->points[at / FFL_VISITS].at);
    const int cells = (int)(ffl_maxd(fabs(way.x), fabs(way.z)) / l->chart->cell + 0.5);
    return cells > 2 ? cells : 1;
}

int ffl_way_count(const ffl_ways *w, int from)
{
    int count = 0;
    for (int at = from; at >= 0; at = w->visits[at].next)
        count += points_to_next(w, at);
    return count;
}

/* The point of a visit, at the height nearest its ground that a line could reach from `before`. */
static ffl_trace_point point_after(const ffl_ways *w, int at, const ffl_trace_point *before)
{
    const ffl_visit *visit = &w->visits[at];
    ffl_trace_point p = w->lattice.points[at / FFL_VISITS];
    if (before) {
        const float climb = grade_of(w) * (float)xz_distance(p.at, before->at);
        p.top = ffl_clampf(p.top, before->top - climb, before->top + climb);
    }
    p.top = ffl_clampf(p.top, visit->heights.low, visit->heights.high);
    p.cost = visit->rate;
    return p;
}

void ffl_follow_way(const ffl_ways *w, int from, int most, ffl_traced *course)
{
    const double cell = w->lattice.chart->cell;
    course->points[0] = point_after(w, from, NULL);
    course->count = 1;
    for (int at = from; w->visits[at].next >= 0; at = w->visits[at].next) {
        const ffl_trace_point a = course->points[course->count - 1],
                              b = point_after(w, w->visits[at].next, &a);
        const ffl_xz way = xz_scale(xz_sub(b.at, a.at), 1 / cell);
        for (int n = 1, count = points_to_next(w, at); n <= count; n++) {
            if (course->count == most)
                return;
            const double share = (double)n / count;
            const ffl_xz cells = {floor(way.x * share + 0.5), floor(way.z * share + 0.5)};
            course->points[course->count++] =
                n == count ? b
                           : (ffl_trace_point){xz_step(a.at, cells, cell),
                                               ffl_lerp(a.top, b.top, (float)share), a.cost, false, 0};
        }
    }
}
