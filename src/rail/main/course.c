/* Sections: where the main line runs, to within a kilometre or so. */
#include "base/memory.h"
#include "rail/main/regions.h"
#include "rail/main/trace.h"
#include "rail/main/valleys.h"

enum { LOOP_COLUMNS = 512 };

static const double STRIDE_M = 10240, RADII_IN_STRIDE = 32;
static const double PLAY = FFL_GATE_PLAY;
/* As shares of a stride: how far a joint may be from its milestone, and a leg from the course. */
static const double SHIFT = 0.09, CORRIDOR = 0.35;
/* A loop needs a map this many radii across, and is free to wander on one of the second size. */
static const double LEAST_MAP_RADII = 8, ROOMY_MAP_RADII = 40;

static double map_side(const ffl_railway *r)
{
    const ffl_area *map = &r->country.map;
    return ffl_mind(map->east - map->west, map->south - map->north);
}

/* The least line between joints whose milestones are this far apart, less what must be level. */
static double room_to_climb(const ffl_railway *r, double apart)
{
    return apart - 2 * (r->shift + r->straight + ffl_vertical_curve(&r->standard));
}

/* The most that two such milestones may differ in height. */
static double allowance(const ffl_railway *r, double apart)
{
    return ffl_maxd(0.9 * r->standard.max_grade * room_to_climb(r, apart) - 2 * r->tolerance, 0);
}

void ffl_railway_measure(ffl_railway *r)
{
    const double radius = r->standard.min_radius;
    r->stride = STRIDE_M;
    while (r->stride < RADII_IN_STRIDE * radius)
        r->stride *= 2;
    r->last_leg = (int64_t)(FFL_MAX_POSITION / r->stride) - 4;
    r->straight = ffl_mind(100, radius / 3);
    r->freedom = 1;
    if (r->country.finite) {
        const ffl_area *map = &r->country.map;
        double side = map_side(r);
        r->freedom =
            ffl_clampd((side / radius - LEAST_MAP_RADII) / (ROOMY_MAP_RADII - LEAST_MAP_RADII), 0, 1);
        double longest = side * (1 + 0.5 * r->freedom);
        double most = FFL_MOST_LOOP_LEGS * r->stride / 2; /* so that legs keep their usual length */
        r->centre = (ffl_xz){0.5 * (map->west + map->east), 0.5 * (map->north + map->south)};
        r->radii = (ffl_xz){0.5 * ffl_mind(ffl_mind(map->east - map->west, longest), most),
                            0.5 * ffl_mind(ffl_mind(map->south - map->north, longest), most)};
        double round = 3.1416 * FFL_LOOP_MIDDLE * (r->radii.x + r->radii.z);
        r->loop_legs = (int)ffl_clampd(round / r->stride + 0.5, 4, FFL_MOST_LOOP_LEGS);
        r->stride = round / r->loop_legs;
    }
    r->shift = SHIFT * r->stride * r->freedom * (r->loop_legs ? 0.6 : 1);
    /* On a loop, the way may be a chord of the ellipse's inner edge and tighter end. */
    double shortcut = r->loop_legs ? 0.4 : 1,
           nearest = shortcut * (1 - 2 * PLAY * r->freedom) * r->stride;
    r->tolerance = 0.2 * r->standard.max_grade * ffl_maxd(room_to_climb(r, nearest), 0);
}

ffl_status ffl_railway_check(const ffl_railway *r, ffl_error *error)
{
    if (!r->loop_legs || map_side(r) >= LEAST_MAP_RADII * r->standard.min_radius)
        return FFL_OK;
    return FFL_FAIL(
        error, FFL_ERROR_LIMIT, "min_radius",
        "the map is %g m across, and a loop of railway with a min_radius of %g m needs %g m; "
        "lower railway.min_radius, or give the map a larger pixel size",
        map_side(r), r->standard.min_radius, LEAST_MAP_RADII * r->standard.min_radius);
}

static double height_for(const ffl_railway *r, const ffl_trace_point *point)
{
    double over_sea = point->wet ? FFL_OVER_SEA_M : FFL_CLEARANCE_M + 2;
    return ffl_maxd(point->top + 2, r->country.sea_level + over_sea);
}

/* How far a section's end may be from where its region put it. */
static ffl_xz end_reach(const ffl_railway *r)
{
    return (ffl_xz){PLAY * r->stride, 1.2 * r->stride};
}

void ffl_end_heights(const ffl_railway *r, double *lowest, double *highest)
{
    const ffl_op *ground = r->country.ground;
    double band = FFL_SECTION_LEGS * allowance(r, (1 - 2 * PLAY / FFL_SECTION_LEGS) * r->stride);
    *lowest = height_for(r, &(ffl_trace_point){.top = (float)ground->low});
    if (ground->low > r->country.sea_level)
        *lowest = ffl_maxd(*lowest, 0.5 * (ground->low + ground->high) - 0.7 * band);
    *highest = *lowest + band;
}

static ffl_cache_maker make_gate;

static ffl_status find_gate(ffl_job *job, const ffl_railway *r, int64_t section, ffl_gate *gate)
{
    ffl_cache_key key = {.kind = FFL_CACHED_GATE, .x = section};
    return ffl_railway_recall(job, r, key, make_gate, gate, sizeof *gate);
}

/* Where a section starts. */
static ffl_status make_gate(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    const ffl_railway *r = user;
    ffl_gate gate = {.heading = {1, 0}, INFINITY, INFINITY};
    if (key->x == 0 || (key->x == 1 && r->keeps_to_valleys)) {
        ffl_line_home start;
        FFL_TRY(ffl_find_line_home(job, r, &start));
        gate.point = start.point;
        gate = r->keeps_to_valleys ? start.gates[key->x] : gate;
    } else {
        ffl_xz rough[2];
        FFL_TRY(ffl_rough_ends(job, r, key->x, rough));
        FFL_TRY(r->keeps_to_valleys
                    ? ffl_find_passage(job, r, *rough, end_reach(r), cell_of(r), &gate)
                    : ffl_find_lowland(job, r, *rough, end_reach(r), cell_of(r), &gate.point));
    }
    return ffl_keep_copy(job, &gate, sizeof gate, result, bytes);
}

static ffl_status settle_end(ffl_job *job, const ffl_railway *r, int64_t section, ffl_milestone *end)
{
    ffl_gate gate;
    FFL_TRY(find_gate(job, r, section, &gate));
    double lowest, highest;
    ffl_end_heights(r, &lowest, &highest);
    *end = (ffl_milestone){gate.point.at,  ffl_clampd(height_for(r, &gate.point), lowest, highest),
                           {1, 0},         gate.heading,
                           gate.room_west, gate.room_east};
    return FFL_OK;
}

/* The cheapest stretch of the course near each even place. */
static int choose_column(const ffl_trace_point *points, double even, double play)
{
    int best = (int)(even + 0.5);
    float least = INFINITY;
    for (int column = (int)ceil(even - play); column <= (int)(even + play); column++) {
        float cost = points[column].cost + 0.3f * (points[column - 1].cost + points[column + 1].cost) +
                     (float)(0.3 * fabs(column - even) / (play + 1));
        if (cost < least) {
            least = cost;
            best = column;
        }
    }
    return best;
}

/* Lowers each milestone until its neighbours can reach it: a line would sooner tunnel through a summit
 * than cross the next valley on stilts. Then an endless line's are moved within reach of its fixed
 * ends. */
static void set_heights(const ffl_railway *r, ffl_milestone *m, int legs)
{
    double allowances[FFL_MOST_LOOP_LEGS] = {0}, whole = 0;
    for (int i = 0; i < legs; i++)
        whole += allowances[i] = allowance(r, xz_distance(m[i].at, m[i + 1].at));
    const double first = m->y, last = m[legs].y;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < legs; i++)
            m[i + 1].y = ffl_mind(m[i + 1].y, m[i].y + allowances[i]);
        for (int i = legs - 1; i >= 0; i--)
            m[i].y = ffl_mind(m[i].y, m[i + 1].y + allowances[i]);
        if (r->loop_legs)
            m->y = m[legs].y = ffl_mind(m->y, m[legs].y);
    }
    if (r->loop_legs)
        return;
    double passed = 0;
    for (int i = 1; i < legs; i++) {
        passed += allowances[i - 1];
        m[i].y = ffl_maxd(m[i].y, ffl_maxd(first - passed, last - (whole - passed)));
    }
    m->y = first;
    m[legs].y = last;
}

static bool is_winding(const ffl_chart *chart)
{
    return chart->railway->keeps_to_valleys && !chart->loop;
}

/* The first and last milestones are set, and are close enough in height. */
static void set_milestones(const ffl_chart *chart, const ffl_traced *course, int legs,
                           double first_even, ffl_section *s)
{
    enum { HEADING_COLUMNS = 5 };
    const ffl_railway *r = chart->railway;
    const ffl_trace_point *points = course->points;
    const int last = course->count - 1;
    const double stride = chart->loop ? (double)last / legs : STRIDE_CELLS;
    int places[FFL_MOST_LOOP_LEGS + 1] = {0};
    places[legs] = last;
    for (int i = 1; i < legs; i++) {
        const double even = first_even + i * stride;
        places[i] = is_winding(chart)
                        ? ffl_choose_gate(course, places[i - 1], chart->from.x + even * chart->cell,
                                          PLAY * r->stride)
                        : choose_column(points, even, PLAY * r->freedom * stride);
        const ffl_trace_point *p = &points[places[i]];
        const ffl_gate gate =
            is_winding(chart)
                ? ffl_gate_at(course, places[i])
                : (ffl_gate){*p, xz_unit(xz_sub(p[HEADING_COLUMNS].at, p[-HEADING_COLUMNS].at)),
                             INFINITY, INFINITY};
        s->milestones[i] = (ffl_milestone){p->at,
                                           height_for(r, p),
                                           chart->loop ? ffl_loop_forward(r, (double)places[i] / last)
                                                       : (ffl_xz){1, 0},
                                           gate.heading,
                                           gate.room_west,
                                           gate.room_east};
    }
    set_heights(r, s->milestones, legs);
    for (int i = 0; i < legs; i++) {
        ffl_area area = bounds_at(points[places[i]].at);
        for (int place = places[i]; place <= places[i + 1]; place++)
            area = bounds_with(area, points[place].at);
        ffl_area wide = bounds_grown(area, CORRIDOR * r->stride);
        if (!chart->loop) {
            wide.west = points[places[i]].at.x - r->shift - 1;
            wide.east = points[places[i + 1]].at.x + r->shift + 1;
        }
        s->corridors[i] = chart->loop ? bounds_overlap(wide, r->country.map) : wide;
    }
}

static ffl_status chart_section(ffl_job *job, const ffl_railway *r, int64_t number, ffl_chart *chart,
                                ffl_milestone ends[2], double *first_even)
{
    if (r->loop_legs) {
        double cell = r->stride * r->loop_legs / LOOP_COLUMNS;
        int rows = (int)(FFL_LOOP_SPREAD * r->freedom * 0.5 * (r->radii.x + r->radii.z) / cell);
        *chart = (ffl_chart){r, LOOP_COLUMNS + 1, 2 * rows + 1, cell, 1, .loop = true};
        return FFL_OK;
    }
    ffl_xz rough[2];
    FFL_TRY(ffl_rough_ends(job, r, number, rough));
    for (int i = 0; i < 2; i++)
        FFL_TRY(settle_end(job, r, number + i, &ends[i]));
    *chart = chart_between(r, ends[0].at, ends[1].at, rough[0].x);
    *first_even = (rough[0].x - ends[0].at.x) / cell_of(r);
    return FFL_OK;
}

static ffl_status make_section(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                               size_t *bytes)
{
    const ffl_railway *r = user;
    ffl_chart chart;
    ffl_milestone ends[2];
    double first_even = 0;
    FFL_TRY(chart_section(job, r, key->x, &chart, ends, &first_even));
    ffl_line_home home;
    if (is_winding(&chart)) {
        FFL_TRY(ffl_find_line_home(job, r, &home));
        chart.view = &home.view;
    }
    ffl_traced course;
    FFL_TRY(is_winding(&chart) ? ffl_trace_valleys(job, &chart, ends, &course)
                               : ffl_trace(job, &chart, &course));
    const ffl_trace_point *points = course.points;
    if (chart.loop) {
        ffl_xz forward = ffl_loop_forward(r, 0);
        ends[0] = ends[1] =
            (ffl_milestone){points->at, height_for(r, points), forward, forward, INFINITY, INFINITY};
    }
    *bytes = sizeof(ffl_section) + (size_t)course.count * sizeof(ffl_xz);
    ffl_section *s = *result = ffl_alloc_zeroed(job->context, *bytes, 1);
    if (!s)
        return FFL_FAIL_MEMORY(job->error);
    int legs = chart.loop ? r->loop_legs : FFL_SECTION_LEGS;
    s->milestones[0] = ends[0];
    s->milestones[legs] = ends[1];
    set_milestones(&chart, &course, legs, first_even, s);
    s->course_count = course.count;
    for (int i = 0; i < course.count; i++)
        s->course[i] = points[i].at;
    return FFL_OK;
}

ffl_status ffl_section_of_leg(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_cached *section,
                              int *place)
{
    int legs = r->loop_legs ? r->loop_legs : FFL_SECTION_LEGS;
    *place = (int)((leg % legs + legs) % legs);
    ffl_cache_key key = {
        .source = r->key, .kind = FFL_CACHED_SECTION, .x = r->loop_legs ? 0 : ffl_floor_div(leg, legs)};
    return ffl_cache_get(job, &key, make_section, r, section);
}

ffl_status ffl_narrow_joint(ffl_job *job, const ffl_railway *r, int64_t leg, bool is_last,
                            double *lowest, double *highest)
{
    ffl_cached section;
    int place;
    FFL_TRY(ffl_section_of_leg(job, r, leg, &section, &place));
    const ffl_milestone *m = ((const ffl_section *)section.data)->milestones + place;
    /* Each end of a leg may take half of what the leg could still climb. */
    double middle = 0.5 * (m[0].y + m[1].y),
           half = 0.5 * allowance(r, xz_distance(m[0].at, m[1].at)) + r->tolerance;
    double own = m[is_last].y;
    *lowest = ffl_maxd(*lowest, ffl_mind(middle - half, own - r->tolerance));
    *highest = ffl_mind(*highest, ffl_maxd(middle + half, own + r->tolerance));
    ffl_cache_release(job->context, &section);
    return FFL_OK;
}

ffl_status ffl_legs_abreast(ffl_job *job, const ffl_railway *r, ffl_area area, int64_t *first,
                            int64_t *last)
{
    *first = 0;
    *last = r->loop_legs - 1;
    if (r->loop_legs)
        return FFL_OK;
    ffl_line_home start;
    FFL_TRY(ffl_find_line_home(job, r, &start));
    const double stray = PLAY + SHIFT + 0.01, most = (double)r->last_leg;
    *first = ffl_floor(ffl_clampd((area.west - start.point.at.x) / r->stride - stray, -most, most));
    *last = ffl_floor(ffl_clampd((area.east - start.point.at.x) / r->stride + stray, -most, most));
    return FFL_OK;
}

ffl_status ffl_corridor_meets(ffl_job *job, const ffl_railway *r, int64_t leg, ffl_area area,
                              bool *meets)
{
    *meets = false;
    if (!r->loop_legs) {
        /* Ground far from the line does not wait for a section. */
        ffl_xz ends[2];
        FFL_TRY(ffl_rough_ends(job, r, ffl_floor_div(leg, FFL_SECTION_LEGS), ends));
        double reach = end_reach(r).z + 0.5 * SECTION_ROWS * cell_of(r) + CORRIDOR * r->stride;
        if (!bounds_meet(bounds_grown(bounds_with(bounds_at(ends[0]), ends[1]), reach), area))
            return FFL_OK;
    }
    ffl_cached section;
    int place;
    FFL_TRY(ffl_section_of_leg(job, r, leg, &section, &place));
    *meets = bounds_meet(((const ffl_section *)section.data)->corridors[place], area);
    ffl_cache_release(job->context, &section);
    return FFL_OK;
}
