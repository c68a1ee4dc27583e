/* A rough path from end to end. A long line is searched in long steps, and then piece by piece in
 * shorter ones, so that time grows with its length and not with the area around it. */
#include "base/memory.h"
#include "rail/plan/steps.h"

enum {
    STEPS_ACROSS = 128, /* the bounds of one search, about */
    FINER = 4,          /* from one pass to the next */
    PIECE_STEPS = 24,
    PIECE_MARGIN = 6,
    PIECE_EFFORT = 1 << 17,
    BLEND_STEPS = 8, /* over which the search's last miss is made up */
    PLAIN_POINTS = 256
};

/* A coarse pass leaves this share of the grade to the next, whose way may be shorter. */
static const double SPARE_GRADE = 0.06;
static const double ARC_SPARE = 1.3; /* times the radius, which leaves room to ease in and out */

ffl_status ffl_path_add(ffl_job *job, ffl_path *path, ffl_waypoint point)
{
    ffl_waypoint *points =
        ffl_grow(job->context, path->points, &path->capacity, path->count + 1, sizeof point);
    if (!points)
        return FFL_FAIL_MEMORY(job->error);
    path->points = points;
    points[path->count++] = point;
    return FFL_OK;
}

void ffl_path_reverse(ffl_path *path, size_t first)
{
    for (size_t a = first, b = path->count; a + 1 < b; a++, b--) {
        ffl_waypoint kept = path->points[a];
        path->points[a] = path->points[b - 1];
        path->points[b - 1] = kept;
    }
}

static ffl_xz heading_into(const ffl_path *path, size_t i)
{
    return xz_unit(xz_sub(path->points[i].at, path->points[i - 1].at));
}

/* Where the straight at an end gives way to the free part of the line. */
static ffl_waypoint past_straight(const ffl_end *end, double sense)
{
    return (ffl_waypoint){xz_step(end->at, end->heading, sense * end->straight), end->y};
}

/* Searches along `coarse` again. A piece with no finer way is kept as it was. */
static ffl_status refine(ffl_job *job, const ffl_brief *brief, const ffl_quest *whole, double step,
                         const ffl_path *coarse, ffl_path *fine)
{
    size_t steps = coarse->count - 1, pieces = (steps + PIECE_STEPS - 1) / PIECE_STEPS;
    FFL_TRY(ffl_path_add(job, fine, whole->from));
    for (size_t piece = 0; piece < pieces; piece++) {
        size_t first = steps * piece / pieces, last = steps * (piece + 1) / pieces, had = fine->count;
        ffl_quest q = *whole;
        q.effort = PIECE_EFFORT;
        q.from = fine->points[had - 1];
        if (piece > 0)
            q.from_heading = heading_into(fine, had - 1);
        if (last < steps) {
            q.to = coarse->points[last];
            q.to_heading = heading_into(coarse, last + 1);
        }
        q.bounds = bounds_with(bounds_at(q.from.at), q.to.at);
        for (size_t i = first; i <= last; i++)
            q.bounds = bounds_with(q.bounds, coarse->points[i].at);
        q.bounds = bounds_overlap(bounds_grown(q.bounds, PIECE_MARGIN * step), whole->bounds);
        FFL_TRY(ffl_search(job, brief, &q, fine));
        bool failed = fine->count == had;
        for (size_t i = first + 1; failed && i <= last; i++)
            FFL_TRY(ffl_path_add(job, fine, coarse->points[i]));
    }
    return FFL_OK;
}

/* `path` gets the quest's start and the way from it; or stays empty. */
static ffl_status search_in_passes(ffl_job *job, const ffl_brief *brief, ffl_quest quest,
                                   ffl_path *path)
{
    const ffl_area *b = &quest.bounds;
    double width = b->east - b->west, depth = b->south - b->north;
    double wanted = ffl_maxd(sqrt(width * depth), ffl_maxd(width, depth) / 8) / STEPS_ACROSS;
    double finest = quest.step;
    if (wanted < 2 * finest) {
        FFL_TRY(ffl_path_add(job, path, quest.from));
        FFL_TRY(ffl_search(job, brief, &quest, path));
        path->count = path->count > 1 ? path->count : 0;
        return FFL_OK;
    }
    ffl_quest rough = quest;
    rough.step = ffl_mind(wanted, FINER * finest);
    rough.grade *= 1 - SPARE_GRADE;
    ffl_path coarse = {0};
    ffl_status status = search_in_passes(job, brief, rough, &coarse);
    if (status == FFL_OK && coarse.count)
        status = refine(job, brief, &quest, rough.step, &coarse, path);
    ffl_free(job->context, coarse.points);
    return status;
}

static void blend_to(ffl_path *path, ffl_waypoint goal)
{
    ffl_waypoint *last = &path->points[path->count - 1];
    ffl_xz miss = xz_sub(goal.at, last->at);
    double short_by = goal.y - last->y;
    int steps = (int)ffl_minl(BLEND_STEPS, (int64_t)path->count - 1);
    for (int i = 1; i < steps; i++) {
        double share = ffl_ramp((float)steps, 0, (float)i);
        last[-i].at = xz_step(last[-i].at, miss, share);
        last[-i].y += short_by * share;
    }
    *last = goal;
}

/* Puts the straights on both ends of the free part. */
static ffl_status add_ends(ffl_job *job, const ffl_brief *brief, const ffl_path *middle, ffl_path *path)
{
    if (brief->from.straight > 0)
        FFL_TRY(ffl_path_add(job, path, past_straight(&brief->from, 0)));
    for (size_t i = 0; i < middle->count; i++)
        FFL_TRY(ffl_path_add(job, path, middle->points[i]));
    return brief->to.straight > 0 ? ffl_path_add(job, path, past_straight(&brief->to, 0)) : FFL_OK;
}

ffl_status ffl_guide_by_search(ffl_job *job, const ffl_brief *brief, double grade, int beam,
                               ffl_path *path)
{
    ffl_quest quest = {.from = past_straight(&brief->from, 1),
                       .to = past_straight(&brief->to, -1),
                       .from_heading = brief->from.heading,
                       .to_heading = brief->to.heading,
                       .bounds = brief->fence,
                       .step = ffl_finest_step(&brief->standard),
                       .grade = grade,
                       .effort = brief->effort};
    if (brief->lead > 0) {
        quest.from.at = xz_step(quest.from.at, quest.from_heading, brief->lead);
        quest.to.at = xz_step(quest.to.at, quest.to_heading, -brief->lead);
    }
    ffl_path middle = {0};
    /* From a summit any way leads down, while most ways up end in the air. */
    bool backward = ffl_is_route(brief) && quest.from.y < quest.to.y;
    if (backward) {
        quest.to = quest.from;
        quest.from = past_straight(&brief->to, 0);
    }
    ffl_status status = beam ? ffl_search_contours(job, brief, &quest, beam, &middle)
                             : search_in_passes(job, brief, quest, &middle);
    if (status == FFL_OK && middle.count) {
        blend_to(&middle, quest.to);
        if (backward)
            ffl_path_reverse(&middle, 0);
        status = add_ends(job, brief, &middle, path);
    }
    ffl_free(job->context, middle.points);
    return status;
}

/* A cubic that leaves and arrives on the ends' headings, and so a straight line if they have none. */
ffl_status ffl_guide_plainly(ffl_job *job, const ffl_brief *brief, ffl_path *path)
{
    ffl_waypoint a = past_straight(&brief->from, 1), b = past_straight(&brief->to, -1);
    ffl_waypoint points[PLAIN_POINTS + 1];
    ffl_xz chord = xz_sub(b.at, a.at);
    double length = xz_length(chord);
    for (int i = 0; i < PLAIN_POINTS; i++) {
        double t = (double)i / PLAIN_POINTS;
        ffl_xz at = xz_step(a.at, chord, t * t * (3 - 2 * t));
        at = xz_step(at, brief->from.heading, length * t * (1 - t) * (1 - t));
        at = xz_step(at, brief->to.heading, -length * t * t * (1 - t));
        points[i].at = at;
        points[i].y = a.y + (b.y - a.y) * xz_dot(xz_sub(at, a.at), chord) / (length * length);
    }
    points[PLAIN_POINTS] = b;
    return add_ends(job, brief, &(ffl_path){.points = points, .count = PLAIN_POINTS + 1}, path);
}

ffl_status ffl_guide_by_arc(ffl_job *job, const ffl_brief *brief, double grade, int side,
                            ffl_path *path)
{
    const ffl_end *a = &brief->from, *b = &brief->to;
    const ffl_xz chord = xz_sub(b->at, a->at);
    for (int n = 1; n < PLAIN_POINTS; n++) {
        const double circle = (double)n / PLAIN_POINTS; /* the share of one that the arc is */
        const ffl_xz half_turn = xz_turned((ffl_xz){1, 0}, 0.5 * circle);
        const double radius = 0.5 * xz_length(chord) / half_turn.z;
        if (radius < ARC_SPARE * brief->standard.min_radius ||
            grade * 6.2831853 * circle * radius < fabs(b->y - a->y))
            continue;
        ffl_xz centre = xz_step(xz_step(a->at, chord, 0.5), xz_right_of(xz_unit(chord)),
                                side * radius * half_turn.x);
        for (int i = 0; i < PLAIN_POINTS; i++) {
            double t = (double)i / PLAIN_POINTS;
            ffl_xz at = xz_add(centre, xz_turned(xz_sub(a->at, centre), side * circle * t));
            FFL_TRY(ffl_path_add(job, path, (ffl_waypoint){at, a->y + (b->y - a->y) * t}));
        }
        return ffl_path_add(job, path, (ffl_waypoint){b->at, b->y});
    }
    return FFL_OK;
}
