/* A line through waypoints. Each hop is laid on its own, keeping off those before it. The hops are then
 * one guide, whose corners are turned, and which is eased and graded as a whole. */
#include "base/memory.h"
#include "rail/plan/steps.h"

#include <string.h>

enum { LEAST_EFFORT = 1 << 14, MOST_EFFORT = 1 << 19 };

static const double STATES_A_CELL = 256; /* that a search may need, for each square of one step */
static const double GUIDE_STEP_M = 6;
/* The line's heading at a corner is tried half way between its hops', then as that of each. */
static const double LEANS[] = {0, -1, 1};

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

static const ffl_stop *nearest_stop(const joining *j, ffl_xz place)
{
    const ffl_stop *nearest = j->stops;
    for (const ffl_stop *s = j->stops; s < j->stops + j->count; s++)
        nearest = xz_distance(s->point.at, place) < xz_distance(nearest->point.at, place) ? s : nearest;
    return nearest;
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
    const ffl_hops hops = {j->taken.points, j->places, j->count};
    const ffl_stop *stop = j->stops;
    for (size_t n = 0; n < sizeof LEANS / sizeof *LEANS; n++) {
        ffl_xz trouble;
        FFL_TRY(ffl_turn_corners(job, &whole.standard, &hops, LEANS[n], j->stops, &j->guide));
        FFL_TRY(ffl_lay_along(job, &whole, &j->guide, line, &trouble));
        stop = *line ? first_missed(j, *line) : nearest_stop(j, trouble);
        if (!stop)
            return FFL_OK;
        ffl_free(job->context, *line);
        *line = NULL;
    }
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
