/* Turns the corners between the hops of a line with waypoints. The line gets a heading at each sharp
 * corner, and goes from there to each hop by an arc, a straight and an arc: a path of Dubins (1957). */
#include "rail/plan/steps.h"

enum { ARC_STEPS = 32, END_HEADINGS = 16 }; /* in a circle */

static const double TURN_RADII = 1.3;     /* of those arcs, which leaves room to ease into them */
static const double GENTLE_CORNER = 0.85; /* the cosine of one that the spline rounds by itself */
static const double CLOSEST_TURNS = 1.5; /* radii between waypoints; nearer ones are a recorded track */

typedef struct pose {
    ffl_waypoint point;
    ffl_xz heading; /* (0, 0) for any */
} pose;

/* `sides` are 1 for an arc to the right, and -1 for one to the left. */
typedef struct turn {
    pose ends[2];
    double sides[2];
    int steps[2];
    ffl_xz straight;
    double length;
} turn;

static ffl_xz centre_of(const turn *t, int end, double radius)
{
    return xz_step(t->ends[end].point.at, xz_right_of(t->ends[end].heading), t->sides[end] * radius);
}

static int steps_round(ffl_xz from, ffl_xz to, double side)
{
    int steps = 0;
    for (; steps < ARC_STEPS && xz_dot(from, to) < 0.99; steps++)
        from = xz_turned(from, side / ARC_STEPS);
    return steps;
}

/* Keeps the shortest of the four that join two poses, if it is shorter than `best`. */
static void try_turns(pose from, pose to, double radius, turn *best)
{
    for (int n = 0; n < 4; n++) {
        turn t = {{from, to}, .sides = {n & 1 ? -1 : 1, n & 2 ? -1 : 1}};
        const ffl_xz apart = xz_sub(centre_of(&t, 1, radius), centre_of(&t, 0, radius));
        const double across = (t.sides[0] - t.sides[1]) * radius,
                     square = xz_dot(apart, apart) - across * across;
        if (square < 0)
            continue;
        t.straight = xz_unit(xz_step(xz_scale(apart, sqrt(square)), xz_right_of(apart), across));
        t.steps[0] = steps_round(from.heading, t.straight, t.sides[0]);
        t.steps[1] = steps_round(t.straight, to.heading, t.sides[1]);
        t.length = sqrt(square) + (t.steps[0] + t.steps[1]) * radius * 6.2831853 / ARC_STEPS;
        if (t.length < best->length)
            *best = t;
    }
}

/* Adds the points after `from`, up to `to`, at an even grade. */
static ffl_status add_turn(ffl_job *job, ffl_path *path, pose from, pose to, double radius)
{
    turn t = {.length = INFINITY};
    ffl_xz *any = xz_length(from.heading) == 0 ? &from.heading
                  : xz_length(to.heading) == 0 ? &to.heading
                                               : NULL;
    for (int n = 0; n < (any ? END_HEADINGS : 1); n++) {
        if (any)
            *any = xz_turned(xz_unit(xz_sub(to.point.at, from.point.at)), (double)n / END_HEADINGS);
        try_turns(from, to, radius, &t);
    }
    const double step = radius * 6.2831853 / ARC_STEPS, grade = (to.point.y - from.point.y) / t.length;
    for (int end = 0; end < 2; end++)
        for (int n = 1; n <= t.steps[end]; n++) {
            const int round = end ? n - 1 - t.steps[end] : n;
            const ffl_xz heading = xz_turned(t.ends[end].heading, t.sides[end] * round / ARC_STEPS);
            FFL_TRY(ffl_path_add(job, path,
                                 (ffl_waypoint){xz_step(centre_of(&t, end, radius),
                                                        xz_right_of(heading), -t.sides[end] * radius),
                                                t.ends[end].point.y + grade * round * step}));
        }
    return ffl_path_add(job, path, to.point);
}

typedef struct chain {
    const ffl_hops *hops;
    double radius, lean;
} chain;

/* The point that is `length` along the hops from point `at` toward point `end`, or else `end`. */
static size_t point_toward(const chain *c, size_t at, size_t end, double length)
{
    const ffl_waypoint *p = c->hops->points;
    while (at != end && length > 0) {
        const size_t next = end > at ? at + 1 : at - 1;
        length -= xz_distance(p[at].at, p[next].at);
        at = next;
    }
    return at;
}

/* Gives the line's pose at a stop, and how far along each hop its turn reaches: 0 if it needs none. */
static pose pose_at(const chain *c, size_t stop, double *reach)
{
    const ffl_waypoint *p = c->hops->points;
    const size_t *place = &c->hops->places[stop];
    const ffl_xz here = p[*place].at;
    *reach = 0;
    if (stop == 0 || stop + 1 == c->hops->count)
        return (pose){p[*place], {0, 0}};
    const ffl_xz in = xz_sub(here, p[point_toward(c, *place, place[-1], 2 * c->radius)].at),
                 out = xz_sub(p[point_toward(c, *place, place[1], 2 * c->radius)].at, here);
    const ffl_xz a = xz_unit(in), b = xz_unit(out);
    if (xz_dot(a, b) < GENTLE_CORNER &&
        ffl_mind(xz_length(in), xz_length(out)) > CLOSEST_TURNS * c->radius)
        *reach = c->radius * (3.5 - 2 * xz_dot(a, b));
    ffl_xz heading = xz_step(xz_scale(a, 1 - c->lean), b, 1 + c->lean);
    return (pose){p[*place], xz_length(heading) > 1e-6 ? xz_unit(heading) : xz_right_of(a)};
}

static pose pose_on_hop(const chain *c, size_t at)
{
    const ffl_waypoint *p = c->hops->points + at;
    return (pose){*p, xz_unit(xz_sub(p[1].at, p[-1].at))};
}

static ffl_status add_hop(ffl_job *job, const chain *c, size_t stop, ffl_path *guide)
{
    double reaches[2];
    const pose from = pose_at(c, stop, &reaches[0]), to = pose_at(c, stop + 1, &reaches[1]);
    const size_t start = c->hops->places[stop], end = c->hops->places[stop + 1];
    const size_t first = point_toward(c, start, end, reaches[0]),
                 last = point_toward(c, end, start, reaches[1]);
    if (first >= last)
        return add_turn(job, guide, from, to, c->radius);
    if (first > start)
        FFL_TRY(add_turn(job, guide, from, pose_on_hop(c, first), c->radius));
    for (size_t i = first + 1; i <= last; i++)
        FFL_TRY(ffl_path_add(job, guide, c->hops->points[i]));
    return last < end ? add_turn(job, guide, pose_on_hop(c, last), to, c->radius) : FFL_OK;
}

ffl_status ffl_turn_corners(ffl_job *job, const ffl_standard *standard, const ffl_hops *hops,
                            double lean, ffl_stop *stops, ffl_path *guide)
{
    const chain c = {hops, TURN_RADII * standard->min_radius, lean};
    guide->count = 0;
    FFL_TRY(ffl_path_add(job, guide, stops->point));
    double length = 0;
    for (size_t stop = 0; stop + 1 < hops->count; stop++) {
        size_t at = guide->count;
        FFL_TRY(add_hop(job, &c, stop, guide));
        for (; at < guide->count; at++)
            length += xz_distance(guide->points[at - 1].at, guide->points[at].at);
        stops[stop + 1].along = length;
    }
    return FFL_OK;
}
