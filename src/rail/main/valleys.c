/* Chooses among the ways over a lattice: a section's course, its gates, and where the line starts. */
#include "rail/main/valleys.h"

#include "rail/main/ways.h"

enum {
    GATE_POINTS = 3,         /* of the course each side of a gate, by which it is judged */
    PASSAGE_CELLS = 60,      /* each side of a section's end, over which the way past it is found */
    RIDE_CELLS = 120,        /* of the first ride, by which a home is judged */
    HOME_ROWS = 2 * 130 + 1, /* of the lattice on which the first section is found */
    HOME_CELLS = 72          /* the most from the middle of the window to the home, on each axis */
};

static const double CRAMPED_COST = 0.6; /* of a gate, for each cell of room that it lacks, squared */
/* A home costs this much at its full reach from a place that share of the reach to the west of the
 * middle, from which the ride runs through the window. */
static const double OFF_CENTRE_COST = 1.5, WESTWARD = 0.4;
/* To a rider, a metre of any tunnel or bridge is no worse than this. */
static const float DULLEST = 16;
static const double OUTSIDE_COST = 1e5; /* for being twice as far as it may be */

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

/* What a course is for. */
typedef struct errand {
    bool is_open; /* it may end anywhere in the last column */
    ffl_heights goal;
    int (*choose_start)(const ffl_ways *ways, const void *user); /* returns a visit */
    const void *user;
} errand;

/* Those at which a section may end. */
static ffl_heights end_heights(const ffl_railway *r)
{
    double lowest, highest;
    ffl_end_heights(r, &lowest, &highest);
    return (ffl_heights){(float)lowest, (float)highest};
}

static ffl_status search(ffl_job *job, ffl_ways *w, const errand *e, ffl_traced *course)
{
    FFL_TRY(ffl_find_ways(job, w, e->is_open, e->goal));
    const int start = e->choose_start(w, e->user), count = ffl_way_count(w, start);
    course->points = FFL_SCRATCH(job, ffl_trace_point, count);
    if (!course->points)
        return FFL_FAIL_MEMORY(job->error);
    ffl_follow_way(w, start, count, course);
    return FFL_OK;
}

static ffl_status find_course(ffl_job *job, const ffl_chart *chart, const errand *e, ffl_traced *course)
{
    ffl_ways w = {.lattice.chart = chart};
    FFL_TRY(ffl_survey_lattice(job, &w.lattice));
    if (chart->railway->surveys_from_afar) {
        FFL_TRY(search(job, &w, e, course));
        FFL_TRY(ffl_survey_near(job, &w.lattice, course));
    }
    return search(job, &w, e, course);
}

static int start_in_middle(const ffl_ways *w, const void *heights)
{
    return ffl_visit_at(w, w->lattice.chart->rows / 2, *(const ffl_heights *)heights, &(float){0});
}

ffl_status ffl_trace_valleys(ffl_job *job, const ffl_chart *chart, const ffl_milestone ends[2],
                             ffl_traced *course)
{
    const float slack = (float)chart->railway->tolerance, first = (float)ends[0].y,
                last = (float)ends[1].y;
    const errand e = {false,
                      {last - slack, last + slack},
                      start_in_middle,
                      &(ffl_heights){first - slack, first + slack}};
    return find_course(job, chart, &e, course);
}

static int start_anywhere(const ffl_ways *w, const void *heights)
{
    int best = 0;
    float least = INFINITY, total;
    for (int row = 0; row < w->lattice.chart->rows; row++) {
        const int visit = ffl_visit_at(w, row, *(const ffl_heights *)heights, &total);
        if (total < least) {
            least = total;
            best = visit;
        }
    }
    return best;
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
    const ffl_heights heights = end_heights(r);
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_traced course;
    FFL_TRY(find_course(job, &chart, &(errand){true, heights, start_anywhere, &heights}, &course));
    *gate = ffl_gate_at(&course, ffl_choose_gate(&course, 0, near.x, reach.x));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* The mean cost of a metre over the first so many metres of a course. */
static double ride_cost(const ffl_traced *course, double most)
{
    double length = 0, cost = 0;
    for (int i = 0; i + 1 < course->count && length < most; i++) {
        const double step = xz_distance(course->points[i].at, course->points[i + 1].at);
        length += step;
        cost += step * ffl_minf(course->points[i].cost, DULLEST);
    }
    return cost / length;
}

/* How far the home may be from the middle of the default window, on each axis, with its joint inside.
 */
static int home_cells(const ffl_railway *r, double cell)
{
    return (int)ffl_clampd((0.5 * r->start.size - r->shift) / cell - 1, 2 * GATE_POINTS, HOME_CELLS);
}

static int visit_on_ground(const ffl_ways *w, int point, float *total)
{
    const float top = w->lattice.points[point].top;
    return ffl_visit_at(w, point, (ffl_heights){top, top}, total);
}

static int start_for_ride(const ffl_ways *w, const void *user)
{
    (void)user;
    const ffl_chart *c = w->lattice.chart;
    const ffl_xz view = *c->view;
    const double reach = c->cell * home_cells(c->railway, c->cell);
    ffl_trace_point points[RIDE_CELLS];
    ffl_traced course = {points, 0};
    int best = 0;
    double least = INFINITY;
    for (int point = 0; w->lattice.points[point].at.x < view.x + reach; point++) {
        if (fabs(w->lattice.points[point].at.z - view.z) > reach)
            continue;
        float total;
        const int from = visit_on_ground(w, point, &total);
        if (total == INFINITY)
            continue;
        ffl_follow_way(w, from, RIDE_CELLS, &course);
        const ffl_xz off = xz_scale(xz_sub(points[GATE_POINTS].at, view), 1 / reach);
        const double outside = ffl_maxd(ffl_maxd(fabs(off.x), fabs(off.z)) - 1, 0);
        const double cost = ride_cost(&course, RIDE_CELLS * c->cell) +
                            0.5 * ride_cost(&course, 0.2 * RIDE_CELLS * c->cell) +
                            0.3 * gate_cost(&course, GATE_POINTS, c->cell) + OUTSIDE_COST * outside +
                            OFF_CENTRE_COST * ((off.x + WESTWARD) * (off.x + WESTWARD) + off.z * off.z);
        if (cost < least) {
            least = cost;
            best = from;
        }
    }
    return best;
}

/* The section may end anywhere, so that it can set out along whichever valley is best. */
ffl_status ffl_find_first_section(ffl_job *job, const ffl_railway *r, ffl_xz view, double cell,
                                  ffl_gate gates[2])
{
    /* Each way is taken from a little before its gate, so that the line can come by it. */
    const int reach = home_cells(r, cell), before = reach + GATE_POINTS;
    const double length = FFL_SECTION_LEGS * r->stride;
    const ffl_xz west = {view.x - before * cell, view.z};
    const ffl_chart chart = {r,
                             before + reach + (int)(length / cell) + PASSAGE_CELLS / 2,
                             HOME_ROWS,
                             cell,
                             .from = west,
                             .to = west,
                             .view = &view};
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_traced course;
    FFL_TRY(find_course(job, &chart, &(errand){true, end_heights(r), start_for_ride, NULL}, &course));
    gates[0] = ffl_gate_at(&course, GATE_POINTS);
    gates[1] = ffl_gate_at(&course, ffl_choose_gate(&course, GATE_POINTS, gates[0].point.at.x + length,
                                                    FFL_GATE_PLAY * r->stride));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
