/* A line through waypoints. Each hop is laid on its own, keeping off those before it. The hops are then
 * one guide, whose corners are turned, and which is eased and graded as a whole. */
#include "base/memory.h"
#include "rail/plan/steps.h"

#include <string.h>

enum { LEAST_EFFORT = 1 << 14, MOST_EFFORT = 1 << 19, MOST_TURN_STEPS = 24 };

static const double STATES_A_CELL = 256; /* that a search may need, for each square of one step */
static const double GUIDE_STEP_M = 6;
static const double TURN_RADII = 1.3; /* of the curve at a corner, which leaves room to ease into it */
static const double GENTLE_CORNER = 0.85; /* the cosine of one that the spline rounds by itself */

static ffl_brief brief_between(ffl_brief brief, const ffl_stop *from, const ffl_stop *to)
{
    brief.from = (ffl_end){.at = from->point.at, .y = from->point.y};
    brief.to = (ffl_end){.at = to->point.at, .y = to->point.y};
    brief.fence = from->fence;
    const ffl_area *f = &brief.fence;
    const double step = ffl_finest_step(&brief.standard);
    double states = STATES_A_CELL * (f->east - f->west) * (f->south - f->north) / (step * step);
    for (brief.effort = LEAST_EFFORT; brief.effort < MOST_EFFORT && brief.effort < states;)
        brief.effort *= 2;
    return brief;
}

/* Adds the points after the path's last, evenly up to `to`. */
static ffl_status add_straight(ffl_job *job, ffl_path *path, ffl_waypoint to)
{
    const ffl_waypoint from = path->points[path->count - 1];
    const int steps = (int)(xz_distance(from.at, to.at) / GUIDE_STEP_M) + 1;
    for (int i = 1; i < steps; i++) {
        double t = (double)i / steps;
        FFL_TRY(ffl_path_add(
            job, path,
            (ffl_waypoint){xz_step(from.at, xz_sub(to.at, from.at), t), from.y + (to.y - from.y) * t}));
    }
    return ffl_path_add(job, path, to);
}

/* Adds points along a line, after its start. */
static ffl_status add_line(ffl_job *job, ffl_path *path, const ffl_line *line, ffl_xz origin)
{
    const int last = line->peg_count - 1,
              steps = ffl_mini((int)(line->info.length / GUIDE_STEP_M) + 1, last);
    const ffl_xz shift = xz_sub(line->origin, origin);
    for (int i = 1; i <= steps; i++) {
        const ffl_peg *peg = &line->pegs[(int64_t)i * last / steps];
        FFL_TRY(ffl_path_add(job, path, (ffl_waypoint){xz_add(peg->at, shift), peg->y}));
    }
    return FFL_OK;
}

typedef struct joining {
    ffl_brief brief;
    ffl_stop *stops;
    size_t count;
    ffl_path taken; /* other lines, and then the hops */
    size_t *places; /* of each stop in that path */
    ffl_path guide;
} joining;

static ffl_status add_hop(ffl_job *job, joining *j, const ffl_stop *from)
{
    const ffl_stop *to = from + 1;
    ffl_brief hop = brief_between(j->brief, from, to);
    hop.other_count = 0;
    hop.meets_itself = false;
    hop.taken = j->taken.points;
    hop.taken_count = j->taken.count - 1;
    const double apart = xz_distance(hop.from.at, hop.to.at);
    if (ffl_is_short_hop(&hop.standard, hop.from.at, hop.to.at))
        return ffl_has_room_to_climb(&hop, apart)
                   ? add_straight(job, &j->taken, to->point)
                   : FFL_FAIL(
                         job->error, FFL_ERROR_LIMIT, "max_grade",
                         "near point %zu the ground is too steep for a grade of %g%%, and the points "
                         "are too close together to wind between; raise `max_grade`, or leave some out",
                         to->number, 100 * hop.standard.max_grade);
    ffl_line *line;
    ffl_status status = ffl_lay_route(job, &hop, &line);
    if (status == FFL_ERROR_LIMIT && job->error) {
        const ffl_error cause = *job->error;
        ffl_error_set(job->error, status, cause.field, "from point %zu to point %zu, %s", from->number,
                      to->number, cause.message);
    }
    if (status == FFL_OK)
        status = add_line(job, &j->taken, line, hop.origin);
    ffl_free(job->context, line);
    return status;
}

/* The point of the hops that is `length` from a stop, in the `sense` of the stop `other`, but less than
 * half way to it. */
static size_t point_toward(const joining *j, size_t stop, size_t other, double length)
{
    const size_t at = j->places[stop], end = j->places[other];
    const size_t steps = (size_t)ffl_mind(length / GUIDE_STEP_M + 1,
                                          0.5 * (double)((end > at ? end - at : at - end) - 1));
    return end > at ? at + steps : at - steps;
}

/* Adds an arc that leaves `from` on a heading, until it points at `to`; or nothing, if that is inside
 * its circle. */
static ffl_status add_arc(ffl_job *job, ffl_path *path, ffl_waypoint from, ffl_xz heading,
                          ffl_waypoint to, double radius)
{
    const size_t first = path->count;
    const double step = radius * 6.2831853 / 32,
                 side = xz_leftward(heading, xz_sub(to.at, from.at)) > 0 ? -1 : 1;
    heading = xz_turned(heading, side / 64);
    ffl_xz at = from.at;
    for (int n = 0; side * xz_leftward(heading, xz_sub(to.at, at)) < 0; n++) {
        if (n == MOST_TURN_STEPS) {
            path->count = first;
            break;
        }
        at = xz_step(at, heading, step);
        FFL_TRY(ffl_path_add(job, path, (ffl_waypoint){at, 0}));
        heading = xz_turned(heading, side / 32);
    }
    const double length = (double)(path->count - first) * step + xz_distance(at, to.at);
    for (size_t i = first; i < path->count; i++)
        path->points[i].y = from.y + (to.y - from.y) * (double)(i - first + 1) * step / length;
    return FFL_OK;
}

/* Adds the hops' points from `*next` to the way out of this stop. A sharp corner swings wide on both
 * sides, so that the stop is at the middle of its curve. */
static ffl_status turn_corner(ffl_job *job, joining *j, size_t stop, size_t *next)
{
    const ffl_waypoint *p = j->taken.points, corner = p[j->places[stop]];
    const double radius = TURN_RADII * j->brief.standard.min_radius;
    const ffl_xz in = xz_unit(xz_sub(corner.at, p[point_toward(j, stop, stop - 1, 2 * radius)].at)),
                 out = xz_unit(xz_sub(p[point_toward(j, stop, stop + 1, 2 * radius)].at, corner.at));
    const double cosine = xz_dot(in, out), reach = radius * (3.5 - 2 * cosine);
    size_t before = point_toward(j, stop, stop - 1, reach),
           after = point_toward(j, stop, stop + 1, reach);
    const bool is_sharp = cosine < GENTLE_CORNER && xz_distance(p[before].at, corner.at) > 2 * radius &&
                          xz_distance(p[after].at, corner.at) > 2 * radius;
    if (!is_sharp) {
        before = j->places[stop] - 1;
        after = j->places[stop] + 1;
    }
    for (; *next <= before; ++*next)
        FFL_TRY(ffl_path_add(job, &j->guide, p[*next]));
    *next = after;
    ffl_xz heading = xz_right_of(xz_unit(xz_sub(out, in)));
    heading = xz_scale(heading, xz_dot(heading, xz_add(in, out)) < 0 ? -1 : 1);
    const size_t first = j->guide.count;
    if (is_sharp)
        FFL_TRY(add_arc(job, &j->guide, corner, xz_scale(heading, -1), p[before], radius));
    ffl_path_reverse(&j->guide, first);
    j->stops[stop].along = (double)j->guide.count;
    FFL_TRY(ffl_path_add(job, &j->guide, corner));
    return is_sharp ? add_arc(job, &j->guide, corner, heading, p[after], radius) : FFL_OK;
}

static ffl_status make_guide(ffl_job *job, joining *j)
{
    size_t next = j->places[0];
    for (size_t stop = 1; stop + 1 < j->count; stop++)
        FFL_TRY(turn_corner(job, j, stop, &next));
    for (; next < j->taken.count; next++)
        FFL_TRY(ffl_path_add(job, &j->guide, j->taken.points[next]));
    /* So far, each stop's `along` counts points. */
    j->stops[j->count - 1].along = (double)(j->guide.count - 1);
    double length = 0;
    for (size_t i = 1, stop = 1; stop < j->count; i++) {
        length += xz_distance(j->guide.points[i - 1].at, j->guide.points[i].at);
        if (j->stops[stop].along == (double)i)
            j->stops[stop++].along = length;
    }
    return FFL_OK;
}

/* The first stop that the line passes too far from, or NULL. */
static const ffl_stop *first_missed(const joining *j, const ffl_line *line)
{
    const double most = j->brief.standard.min_radius;
    int peg = 0;
    for (const ffl_stop *s = j->stops; s < j->stops + j->count; s++)
        for (double apart; (apart = xz_distance(line->pegs[peg].at, s->point.at)) > most;) {
            peg += 1 + (int)((apart - most) / line->step);
            if (peg >= line->peg_count)
                return s;
        }
    return NULL;
}

static ffl_status lay_whole(ffl_job *job, joining *j, ffl_line **line)
{
    ffl_brief whole = brief_between(j->brief, j->stops, &j->stops[j->count - 1]);
    for (const ffl_stop *s = j->stops; s + 1 < j->stops + j->count; s++)
        whole.fence = bounds_joined(whole.fence, s->fence);
    whole.stops = j->stops;
    whole.stop_count = j->count;
    whole.meets_itself = true;
    whole.taken = j->taken.points;
    whole.taken_count = j->places[0];
    ffl_xz trouble;
    FFL_TRY(ffl_lay_along(job, &whole, &j->guide, line, &trouble));
    const ffl_stop *stop = *line ? first_missed(j, *line) : j->stops;
    if (!stop)
        return FFL_OK;
    for (const ffl_stop *s = j->stops; !*line && s < j->stops + j->count; s++)
        stop = xz_distance(s->point.at, trouble) < xz_distance(stop->point.at, trouble) ? s : stop;
    ffl_free(job->context, *line);
    *line = NULL;
    return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "min_radius",
                    "near point %zu, no line was found with a radius of %g m and a grade of %g%% that "
                    "clears the ground, the water and other track; move that point, lower `min_radius` "
                    "or raise `max_grade`",
                    stop->number, whole.standard.min_radius, 100 * whole.standard.max_grade);
}

static ffl_status join(ffl_job *job, joining *j, ffl_line **line)
{
    for (size_t i = 0; i < j->brief.other_count; i++)
        FFL_TRY(add_line(job, &j->taken, j->brief.others[i], j->brief.origin));
    if (j->count == 2) {
        ffl_brief brief = brief_between(j->brief, j->stops, j->stops + 1);
        brief.taken = j->taken.points;
        brief.taken_count = j->taken.count;
        return ffl_lay_route(job, &brief, line);
    }
    FFL_TRY(ffl_path_add(job, &j->taken, j->stops->point));
    for (size_t i = 0; i < j->count; i++) {
        j->places[i] = j->taken.count - 1;
        if (i + 1 < j->count)
            FFL_TRY(add_hop(job, j, &j->stops[i]));
    }
    FFL_TRY(make_guide(job, j));
    return lay_whole(job, j, line);
}

ffl_status ffl_lay_through(ffl_job *job, const ffl_brief *brief, const ffl_stop *stops, size_t count,
                           ffl_line **line)
{
    *line = NULL;
    joining j = {*brief, FFL_SCRATCH(job, ffl_stop, count), count,
                 .places = FFL_SCRATCH(job, size_t, count)};
    if (!j.stops || !j.places)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(j.stops, stops, count * sizeof *stops);
    /* An end that is on another line is at its height. */
    for (ffl_stop *end = j.stops; end < j.stops + count; end += count - 1)
        for (size_t i = 0; i < brief->other_count; i++)
            if (ffl_line_passes(brief->others[i], xz_add(brief->origin, end->point.at), &end->point.y))
                break;
    ffl_status status = join(job, &j, line);
    ffl_free(job->context, j.taken.points);
    ffl_free(job->context, j.guide.points);
    return status;
}
