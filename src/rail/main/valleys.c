/* Dijkstra's search, back from the goal. A way goes from cell to cell on the ground, and pays for each
 * metre that it climbs or falls faster than a line could. Or it goes straight through a hill, to the
 * first ground beyond that is low enough. */
#include "rail/main/valleys.h"

#include "base/heap.h"
#include "rail/plan/steps.h"

enum {
    LONGEST_TUNNEL = 32, /* cells */
    GATE_POINTS = 3,     /* of the course each side of a gate, by which it is judged */
    PASSAGE_CELLS = 60,  /* each side of a section's end, over which the way past it is found */
    RIDE_CELLS = 120,    /* of the first ride, by which a home is judged */
    HOME_CELLS = 48      /* the most from the middle of the window to the home, on each axis */
};

static const float GRADE_SHARE = 0.7f;   /* of the limit: the line has stations and sags too */
static const float CLIMB_COST = 120;     /* metres of level line, for a metre beyond that grade */
static const float LONG_TUNNEL_M = 2500; /* a metre of it costs double: nobody rides for the dark */
static const double WEST_COST = 0.5;     /* more for going back, which no leg can do past its gates */
static const double CRAMPED_COST = 0.6;  /* of a gate, for each cell of room that it lacks, squared */
static const double WINDOW_SHARE = 0.36; /* of its width: how far from its middle the home may be */
/* And it costs this much at that distance from a place that share of it to the west, from which the
 * ride runs through the window. */
static const double OFF_CENTRE_COST = 1.5, WESTWARD = 0.4;

/* In scratch memory. */
typedef struct ways {
    ffl_charted lattice;
    float *totals; /* from each point to the goal */
    int *nexts;    /* or -1 at the goal */
    ffl_heap heap;
    int room; /* in the heap */
    float grade, tunnel;
    ffl_traced course; /* with room for any way */
} ways;

/* Drops the entries that a cheaper way has overtaken. */
static void tidy_heap(ways *w, const bool *done)
{
    w->heap.count = 0;
    for (int i = 0; i < w->lattice.chart->columns * w->lattice.chart->rows; i++)
        if (!done[i] && w->totals[i] < INFINITY)
            ffl_heap_push(&w->heap, w->totals[i], i);
}

/* No way goes back past a milestone's even place, so there is always a gate near it. */
static bool is_barred(const ffl_chart *c, double from, double to)
{
    const double stride = c->railway->stride, bar = c->even_x + 0.5 * c->cell;
    return c->has_even_x && floor((from - bar) / stride) != floor((to - bar) / stride);
}

static void offer(ways *w, int from, int to, float rate, float length)
{
    const ffl_trace_point *a = &w->lattice.points[from], *b = &w->lattice.points[to];
    if (b->at.x < a->at.x && is_barred(w->lattice.chart, a->at.x, b->at.x))
        return;
    float total = w->totals[to] + rate * length +
                  CLIMB_COST * ffl_maxf(fabsf(a->top - b->top) - w->grade * length, 0) +
                  (float)(WEST_COST * ffl_maxd(a->at.x - b->at.x, 0));
    if (total < w->totals[from]) {
        w->nexts[from] = to;
        ffl_heap_push(&w->heap, w->totals[from] = total, from);
    }
}

static void offer_step(ways *w, int at, int across, int down, float length)
{
    const ffl_charted *l = &w->lattice;
    const int from = ffl_lattice_step(l, at, across, down);
    if (from < 0)
        return;
    float rate = 0.5f * (l->points[from].cost + l->points[at].cost);
    /* A knight's move passes between two cells. */
    for (int side = 0; side < 2 && across * across + down * down > 2; side++) {
        int passed = ffl_lattice_step(l, side ? from : at, (1 - 2 * side) * (across / 2),
                                      (1 - 2 * side) * (down / 2));
        rate = passed < 0 ? rate : ffl_maxf(rate, l->points[passed].cost);
    }
    offer(w, from, at, rate, length);
}

static void offer_tunnel(ways *w, int at, int across, int down, float length)
{
    const ffl_charted *l = &w->lattice;
    const float reach = (float)(LONGEST_TUNNEL * l->chart->cell);
    for (int n = 1; (float)n * length <= reach; n++) {
        const int from = ffl_lattice_step(l, at, n * across, n * down);
        if (from < 0)
            return;
        if (l->points[from].top > l->points[at].top + w->grade * (float)n * length)
            continue;
        if (n > 1)
            offer(w, from, at, w->tunnel * (1 + (float)n * length / LONG_TUNNEL_M), (float)n * length);
        return;
    }
}

/* The goal is the middle of the last column or, if `is_open`, any of it. */
static ffl_status find_ways(ffl_job *job, const ffl_chart *c, bool is_open, ways *w)
{
    const int count = c->columns * c->rows;
    *w = (ways){.lattice.chart = c,
                .room = 2 * count + 2 * FFL_NEIGHBOURS,
                .grade = GRADE_SHARE * (float)c->railway->standard.max_grade,
                .tunnel = c->railway->tariff.tunnel};
    FFL_TRY(ffl_survey_lattice(job, &w->lattice));
    w->totals = FFL_SCRATCH(job, float, count);
    w->nexts = FFL_SCRATCH(job, int, count);
    w->heap.entries = FFL_SCRATCH(job, uint64_t, w->room);
    w->course.points = FFL_SCRATCH(job, ffl_trace_point, count);
    bool *done = FFL_SCRATCH(job, bool, count);
    if (!w->totals || !w->nexts || !w->heap.entries || !w->course.points || !done)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        const bool is_goal = is_open ? i >= count - c->rows : i == count - c->rows + c->rows / 2;
        w->totals[i] = is_goal ? 0 : INFINITY;
        w->nexts[i] = -1;
        done[i] = false;
    }
    for (tidy_heap(w, done); w->heap.count;) {
        const int at = ffl_heap_pop(&w->heap);
        if (done[at])
            continue;
        done[at] = true;
        if (w->heap.count + 2 * FFL_NEIGHBOURS > w->room)
            tidy_heap(w, done);
        for (int n = 0; n < FFL_NEIGHBOURS; n++) {
            const int8_t *way = FFL_NEIGHBOUR_OFFSETS[n];
            const float length = (float)(c->cell * xz_length((ffl_xz){way[0], way[1]}));
            offer_step(w, at, way[0], way[1], length);
            offer_tunnel(w, at, way[0], way[1], length);
        }
    }
    return ffl_job_poll(job);
}

/* Sets the course to the way from a point, or to the first `most` points of it. A tunnel gets points of
 * its own, so that none are more than a knight's move apart. */
static void follow(ways *w, int from, int most)
{
    const ffl_trace_point *points = w->lattice.points;
    ffl_traced *course = &w->course;
    course->points[0] = points[from];
    course->count = 1;
    for (int at = from; w->nexts[at] >= 0; at = w->nexts[at]) {
        const ffl_trace_point *a = &points[at], *b = &points[w->nexts[at]];
        const double cell = w->lattice.chart->cell;
        const ffl_xz way = xz_scale(xz_sub(b->at, a->at), 1 / cell);
        const int cells = (int)ffl_maxd(fabs(way.x), fabs(way.z)), steps = cells > 2 ? cells : 1;
        if (course->count + steps > most)
            return;
        for (int n = 1; n < steps; n++) {
            const double share = (double)n / steps;
            course->points[course->count++] = (ffl_trace_point){
                xz_step(a->at, (ffl_xz){floor(way.x * share + 0.5), floor(way.z * share + 0.5)}, cell),
                ffl_lerp(a->top, b->top, (float)share), w->tunnel, false, 0};
        }
        course->points[course->count++] = *b;
    }
}

ffl_gate ffl_gate_at(const ffl_traced *course, int index)
{
    const ffl_trace_point *p = course->points;
    ffl_xz heading = xz_unit(xz_sub(p[ffl_mini(index + GATE_POINTS, course->count - 1)].at,
                                    p[ffl_maxi(index - GATE_POINTS, 0)].at));
    if (heading.x < 0.5)
        heading = xz_unit((ffl_xz){0.5, heading.z < 0 ? -0.866 : 0.866});
    ffl_gate gate = {p[index], heading, INFINITY, INFINITY};
    for (int i = 0; i < index - GATE_POINTS; i++)
        gate.room_west = ffl_mind(gate.room_west, p[index].at.x - p[i].at.x);
    for (int i = index + GATE_POINTS + 1; i < course->count; i++)
        gate.room_east = ffl_mind(gate.room_east, p[i].at.x - p[index].at.x);
    return gate;
}

static double gate_cost(const ffl_traced *course, int index, double cell)
{
    const ffl_gate gate = ffl_gate_at(course, index);
    const int first = ffl_maxi(index - GATE_POINTS, 0),
              last = ffl_mini(index + GATE_POINTS, course->count - 1);
    double around = 0;
    for (int i = first; i <= last; i++)
        around += course->points[i].cost;
    const double lack = ffl_maxd(GATE_POINTS - gate.room_west / cell, 0) +
                        ffl_maxd(GATE_POINTS - gate.room_east / cell, 0);
    return gate.point.cost + around / (last - first + 1) + CRAMPED_COST * lack * lack;
}

int ffl_choose_gate(const ffl_traced *course, int first, double even, double play)
{
    int best = first;
    double least = INFINITY;
    for (int i = first + 1; i < course->count; i++) {
        const double off = fabs(course->points[i].at.x - even) / play;
        const double cost = off <= 1 ? gate_cost(course, i, 0.1 * play) + 0.3 * off : INFINITY;
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

ffl_status ffl_trace_valleys(ffl_job *job, const ffl_chart *chart, ffl_traced *course)
{
    ways w;
    FFL_TRY(find_ways(job, chart, false, &w));
    follow(&w, chart->rows / 2, chart->columns * chart->rows);
    *course = w.course;
    return FFL_OK;
}

ffl_status ffl_find_passage(ffl_job *job, const ffl_railway *r, ffl_xz near, ffl_xz reach, double cell,
                            ffl_gate *gate)
{
    const ffl_xz west = {near.x - PASSAGE_CELLS * cell, near.z};
    const ffl_chart chart = {r,
                             2 * PASSAGE_CELLS + 1,
                             2 * (int)(reach.z / cell) + 1,
                             cell,
                             .from = west,
                             .to = west,
                             .has_even_x = true,
                             .even_x = near.x};
    const ffl_mark mark = ffl_scratch_mark(job);
    ways w;
    FFL_TRY(find_ways(job, &chart, true, &w));
    int best = chart.rows / 2;
    for (int row = 0; row < chart.rows; row++)
        best = w.totals[row] < w.totals[best] ? row : best;
    follow(&w, best, chart.columns * chart.rows);
    *gate = ffl_gate_at(&w.course, ffl_choose_gate(&w.course, 0, near.x, reach.x));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* The mean cost of a metre, with its climbs, over so many cells of the way from a point. */
static double ride_cost(const ways *w, int from, int cells)
{
    int at = from;
    double length = 0;
    for (; w->nexts[at] >= 0 && length < cells * w->lattice.chart->cell; at = w->nexts[at])
        length += xz_distance(w->lattice.points[at].at, w->lattice.points[w->nexts[at]].at);
    return (w->totals[from] - w->totals[at]) / length;
}

double ffl_home_reach(const ffl_railway *r, double cell)
{
    return cell * floor(ffl_clampd(WINDOW_SHARE * r->start.size / cell, 2 * GATE_POINTS, HOME_CELLS));
}

ffl_status ffl_find_start(ffl_job *job, ffl_chart chart, ffl_xz view, ffl_xz play, ffl_gate *gate)
{
    const double reach = ffl_home_reach(chart.railway, chart.cell);
    const ffl_area area = bounds_with(bounds_at(xz_sub(chart.from, play)), xz_add(chart.from, play));
    /* Each way is taken from a little before its gate, so that the line can come by it. */
    const int wider = (int)(play.x / chart.cell) + GATE_POINTS;
    chart.from.x -= wider * chart.cell;
    chart.columns += wider;
    const ffl_mark mark = ffl_scratch_mark(job);
    ways w;
    FFL_TRY(find_ways(job, &chart, false, &w));
    *gate = (ffl_gate){w.lattice.points[wider * chart.rows + chart.rows / 2], {1, 0}, 0, 0};
    double least = INFINITY;
    for (int from = 0; w.lattice.points[from].at.x < area.east; from++) {
        if (fabs(w.lattice.points[from].at.z - view.z) > reach)
            continue;
        follow(&w, from, RIDE_CELLS);
        const ffl_gate here = ffl_gate_at(&w.course, GATE_POINTS);
        const ffl_xz off = xz_scale(xz_sub(here.point.at, view), 1 / reach);
        if (bounds_beyond(area, here.point.at) > 0 || fabs(off.x) > 1 || fabs(off.z) > 1)
            continue;
        const double cost = ride_cost(&w, from, RIDE_CELLS) +
                            0.5 * ride_cost(&w, from, RIDE_CELLS / 5) +
                            0.3 * gate_cost(&w.course, GATE_POINTS, chart.cell) +
                            OFF_CENTRE_COST * ((off.x + WESTWARD) * (off.x + WESTWARD) + off.z * off.z);
        if (cost < least) {
            least = cost;
            *gate = here;
        }
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
