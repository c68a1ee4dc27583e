/* Where a line touches other track, it joins that track at its level, or passes well over or under it.
 *
 * Only its heights change, and only near that place. A rise is shared among the pegs around it by the
 * grade that each has to spare, so the limit still holds. */
#include "rail/plan/steps.h"

#include <string.h>

static const double SHOULDERS_M = 1; /* two tracks that are this near touch */
/* Between the levels: to pass over, to tunnel under a bed on the ground, and what is aimed for. */
static const double HEADROOM_M = 7, COVER_M = 9, AIMED_M = 9.5;
static const double JOIN_M = 6;      /* tracks that are nearer than this in height join */
static const double CROSSING_M = 40; /* a longer touch is a shared way */
static const double PITCH_M = 16;    /* between the places where such a way is made level */
static const double STEP_M = 0.3;    /* the most between the middles of tracks that join */

/* The other track that is nearest to a peg. */
typedef struct touch {
    double y, apart, abreast; /* the last is 0 if there is none */
    int own_peg;              /* if it is an earlier part of the same line; otherwise -1 */
    bool is_on_ground, is_tunnel;
} touch;

typedef struct meeting {
    const ffl_brief *brief;
    ffl_stakes *stakes;
    touch *touches;
    double *rises; /* that are wanted; infinite for a peg that is free */
    double *extra; /* rise from each peg to the next */
} meeting;

static double abreast_of(double width, double other_width)
{
    return 0.5 * (ffl_room_for(width) + ffl_room_for(other_width)) + SHOULDERS_M;
}

/* Track to look along. */
typedef struct row {
    const ffl_peg *pegs;
    int count;
    double step, abreast;
} row;

/* The nearest peg that touches a place, preferring those near its height; or -1. `gap` is a bound on
 * the distance from the place to any peg. */
static int nearest_peg(const row *r, ffl_waypoint place, double *gap)
{
    int nearest = -1;
    double least = INFINITY;
    *gap = INFINITY;
    for (int i = 0; i < r->count; i++) {
        double apart = xz_distance(r->pegs[i].at, place.at);
        double score = apart + (fabs(r->pegs[i].y - place.y) < AIMED_M ? 0 : r->abreast);
        if (apart < r->abreast && score < least) {
            least = score;
            nearest = i;
        }
        double spare = 0.5 * ffl_maxd(apart - r->abreast, 0);
        *gap = ffl_mind(*gap, apart - spare);
        i += (int)ffl_mind(spare / r->step, r->count);
    }
    return nearest;
}

/* How many more pegs cannot touch a row that is `gap` away. */
static int pegs_clear(const row *r, double gap, double step)
{
    return (int)ffl_clampd((gap - r->abreast) / step, 0, 1e6);
}

static row row_of(const ffl_line *line, double width)
{
    return (row){line->pegs, line->peg_count, line->step, abreast_of(width, line->track.gauge)};
}

bool ffl_lines_touch(const ffl_line *a, const ffl_line *b)
{
    const row r = row_of(b, a->track.gauge);
    if (!bounds_meet(bounds_grown(a->info.bounds, r.abreast), b->info.bounds))
        return false;
    const ffl_xz shift = xz_sub(a->origin, b->origin);
    double gap;
    for (int i = 0; i < a->peg_count; i += 1 + pegs_clear(&r, gap, a->step))
        if (nearest_peg(&r, (ffl_waypoint){xz_add(a->pegs[i].at, shift), a->pegs[i].y}, &gap) >= 0)
            return true;
    return false;
}

static int32_t structure_of(const ffl_line *line, int peg)
{
    ffl_line_point point;
    ffl_line_at(line, peg * line->step, &point);
    return point.structure;
}

bool ffl_line_passes(const ffl_line *line, ffl_xz place, double *y)
{
    const row r = row_of(line, 0);
    int peg = nearest_peg(&r, (ffl_waypoint){xz_sub(place, line->origin), *y}, &(double){0});
    if (peg < 0 || structure_of(line, peg) == FFL_STRUCTURE_TUNNEL)
        return false;
    *y = line->pegs[peg].y;
    return true;
}

/* Keeps the touch that matters more: the nearer, unless that one is far above or below. */
static void note(const meeting *m, int peg, touch found)
{
    touch *kept = &m->touches[peg];
    const double y = m->stakes->pegs[peg].y;
    bool is_close = fabs(found.y - y) < AIMED_M, was_close = fabs(kept->y - y) < AIMED_M;
    if (kept->abreast == 0 || (is_close != was_close ? is_close : found.apart < kept->apart))
        *kept = found;
}

static touch touch_of(const row *r, int peg, ffl_xz at)
{
    const ffl_peg *p = &r->pegs[peg];
    double along = ffl_clampd(xz_dot(xz_sub(at, p->at), p->heading), -r->step, r->step);
    return (touch){p->y + p->grade * along, xz_distance(p->at, at), r->abreast, .own_peg = -1};
}

static void find_touches(const meeting *m)
{
    const ffl_brief *b = m->brief;
    const ffl_stakes *s = m->stakes;
    memset(m->touches, 0, (size_t)s->count * sizeof *m->touches);
    double gap;
    for (size_t n = 0; n < b->other_count; n++) {
        const row r = row_of(b->others[n], b->standard.width);
        const ffl_xz shift = xz_sub(b->origin, b->others[n]->origin);
        for (int i = 0; i < s->count; i += 1 + pegs_clear(&r, gap, s->step)) {
            ffl_waypoint here = {xz_add(s->pegs[i].at, shift), s->pegs[i].y};
            int peg = nearest_peg(&r, here, &gap);
            if (peg < 0)
                continue;
            touch found = touch_of(&r, peg, here.at);
            int32_t structure = structure_of(b->others[n], peg);
            found.is_tunnel = structure == FFL_STRUCTURE_TUNNEL;
            found.is_on_ground = !found.is_tunnel && structure != FFL_STRUCTURE_BRIDGE;
            note(m, i, found);
        }
    }
    /* It takes more than half a circle to come back. */
    row own = {s->pegs, 0, s->step, abreast_of(b->standard.width, b->standard.width)};
    const int behind = (int)(4 * ffl_maxd(b->standard.min_radius, own.abreast) / s->step);
    for (int i = behind; b->meets_itself && i < s->count; i++) {
        own.count = i - behind + 1;
        int peg = nearest_peg(&own, (ffl_waypoint){s->pegs[i].at, s->pegs[i].y}, &gap);
        if (peg >= 0) {
            touch found = touch_of(&own, peg, s->pegs[i].at);
            found.own_peg = peg;
            note(m, i, found);
        }
    }
}

/* Chooses how pegs `first` to `last`, which all touch other track, get by it. */
static void choose_rises(const meeting *m, int first, int last)
{
    const ffl_stakes *s = m->stakes;
    int middle = first;
    for (int i = first; i <= last; i++)
        middle = m->touches[i].apart < m->touches[middle].apart ? i : middle;
    const touch *t = &m->touches[middle];
    const double above = s->pegs[middle].y - t->y;
    const bool is_shared = (last - first) * s->step > CROSSING_M;
    /* Parapets and linings leave no way across. */
    const bool is_open =
        t->is_on_ground || t->own_peg >= 0 || is_shared || first == 0 || last == s->count - 1;
    const bool joins = fabs(above) < JOIN_M && is_open;
    const int pitch = (int)(PITCH_M / s->step) + 1;
    double lift = 0;
    for (int i = first; !joins && i <= last; i++)
        lift = ffl_maxd(lift, AIMED_M - (above < 0 ? -1 : 1) * (s->pegs[i].y - m->touches[i].y));
    for (int i = first; i <= last; i++) {
        bool is_end = i == 0 || i == s->count - 1;
        if (i != middle && !(is_shared && (is_end || (i - middle) % pitch == 0)) &&
            (joins || (i != first && i != last)))
            continue;
        m->rises[i] = joins ? m->touches[i].y - s->pegs[i].y : above < 0 ? -lift : lift;
        const int own = m->touches[i].own_peg;
        if (own >= 0 && isinf(m->rises[own]))
            m->rises[own] = 0;
    }
}

/* Shares a rise among `count` steps from peg `first`, and returns the part of it that they can take.
 * `easing` is the share of them, at each end, over which it fades. */
static double spread(const meeting *m, int first, int count, double rise, double easing, bool is_real)
{
    const ffl_stakes *s = m->stakes;
    const double most = ffl_usable_grade(&m->brief->standard) * s->step, sense = rise < 0 ? -1 : 1;
    double room = 0;
    for (int pass = 0; pass <= is_real; pass++)
        for (int i = 0; i < count; i++) {
            const ffl_peg *peg = &s->pegs[first + i];
            double t = ffl_mind(ffl_mind(i + 0.5, count - i - 0.5) / (easing * count), 1);
            double spare = t * (2 - t) * ffl_maxd(most - sense * (peg[1].y - peg->y), 0);
            if (pass)
                m->extra[first + i] += sense * spare * ffl_mind(fabs(rise) / (room + 1e-12), 1);
            else
                room += spare;
        }
    return sense * ffl_mind(fabs(rise), room);
}

/* The fewest steps that take a rise smoothly, next to a peg: after it if `sense` is 1, and before it if
 * that is -1. More than `most`, if those are too few. */
static int steps_for(const meeting *m, int peg, int sense, double rise, int most)
{
    const ffl_standard *standard = &m->brief->standard;
    if (rise == 0)
        return 0;
    double length = sqrt(8 * fabs(rise) * ffl_vertical_curve(standard) / standard->max_grade);
    int count = (int)(length / m->stakes->step) + 2;
    while (count <= most && spread(m, sense > 0 ? peg : peg - count, count, rise, 0.5, false) != rise)
        count += count / 2;
    return count;
}

/* From a peg that is raised by `had` to one that should be by `wanted`. Returns what that one gets. */
static double bridge_gap(const meeting *m, int from, int to, double had, double wanted)
{
    const int gap = to - from, after = steps_for(m, from, 1, -had, gap),
              before = steps_for(m, to, -1, wanted, gap);
    if (after + before <= gap) {
        spread(m, from, after, -had, 0.5, true);
        return spread(m, to - before, before, wanted, 0.5, true);
    }
    bool is_easy = spread(m, from, gap, wanted - had, 0.5, false) == wanted - had;
    return had + spread(m, from, gap, wanted - had, is_easy ? 0.5 : 0.15, true);
}

static void raise_pegs(const meeting *m)
{
    ffl_stakes *s = m->stakes;
    const int last = s->count - 1;
    for (int i = 0; i <= last; i++)
        m->rises[i] = i == 0 || i == last ? 0 : INFINITY;
    for (int first = 0, end; first <= last; first = end + 1) {
        for (end = first; end <= last && m->touches[end].abreast > 0;)
            end++;
        if (end > first)
            choose_rises(m, first, end - 1);
    }
    memset(m->extra, 0, (size_t)s->count * sizeof *m->extra);
    double had = m->rises[0], rise = had;
    for (int from = 0, to = 1; to <= last; to++)
        if (!isinf(m->rises[to])) {
            had = bridge_gap(m, from, to, had, m->rises[to]);
            from = to;
        }
    for (int i = 0; i <= last; rise += m->extra[i++])
        s->pegs[i].y += rise;
    ffl_measure_grades(s);
}

static void judge(const meeting *m, int peg)
{
    const touch *t = &m->touches[peg];
    ffl_footing *footing = &m->stakes->footings[peg];
    const double above = m->stakes->pegs[peg].y - t->y;
    /* Tracks that cross on a hill are level with each other only in the middle. */
    const double tilt = 2.5 * ffl_maxd(m->brief->standard.max_grade, 0.1);
    if (above >= HEADROOM_M)
        footing->passing = t->own_peg < 0 && !t->is_tunnel ? FFL_PASSES_OVER : FFL_PASSES_CLEAR;
    else if (-above >= (t->is_on_ground ? COVER_M : HEADROOM_M))
        footing->passing = t->is_on_ground ? FFL_PASSES_UNDER : FFL_PASSES_CLEAR;
    else
        footing->passing = FFL_PASSES_LEVEL;
    footing->faulty |= footing->passing == FFL_PASSES_LEVEL && t->apart < t->abreast - SHOULDERS_M &&
                       fabs(above) > STEP_M + tilt * t->apart;
}

ffl_status ffl_meet(ffl_job *job, const ffl_brief *brief, ffl_stakes *stakes)
{
    if (!brief->other_count && !brief->meets_itself)
        return FFL_OK;
    const meeting m = {brief, stakes, FFL_SCRATCH(job, touch, stakes->count),
                       FFL_SCRATCH(job, double, stakes->count),
                       FFL_SCRATCH(job, double, stakes->count)};
    if (!m.touches || !m.rises || !m.extra)
        return FFL_FAIL_MEMORY(job->error);
    /* Twice, since a part of the line that it meets later may itself have moved. */
    find_touches(&m);
    for (int round = 0; round < (brief->meets_itself ? 2 : 1); round++) {
        raise_pegs(&m);
        find_touches(&m);
    }
    for (int i = 0; i < stakes->count; i++)
        if (m.touches[i].abreast > 0)
            judge(&m, i);
    return FFL_OK;
}
