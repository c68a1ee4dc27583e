/* From a guide to a spline. A cubic B-spline's curvature runs almost straight from one control point's
 * to the next, as in a clothoid, so bounds at those points give both the radius and the easing.
 *
 * The spline is improved by trial: a smooth bump, sideways or up, is kept if it lowers the cost. Bumps
 * of every width are tried, so long bends straighten as quickly as short ones. */
#include "rail/plan/steps.h"

#include <string.h>

enum { WIDEST = 32, ROUNDS = 10, REPAIR_ROUNDS = 60, SPAN = 2 * WIDEST + 8 };

static const double BEND_COST = 0.5, JERK_COST = 2, GRADE_COST = 0.25;
/* Shares of the limits at which a steep penalty starts. Jerk is the change in curvature from one
 * control point to the next. */
static const double SHARPEST = 0.95, MOST_JERK = 0.6, STEEPEST = 0.93;
static const double FIRST_PENALTY = 1000, STEEP_PENALTY = 200, LEASH_PENALTY = 4;

/* A squeezed hairpin is sharper between its control points than at them. */
static const double HAIRPIN_SPARE = 1.06;
/* Two parts of a line keep this much ground between them, or else this far above and below. */
static const double BETWEEN_M = 5, HEADROOM_M = 16;
static const double LONGEST_LEASH_M = 60; /* any longer, and a point goes free */

/* How far a point may stray from where the guide put it. */
typedef struct leash {
    ffl_xz from;
    double length;
} leash;

/* A waypoint draws the spline to it this hard, or less if the next is within so many radii: a recorded
 * track has noise that a line should not follow. */
static const double PIN_PENALTY = 60, PINS_APART_RADII = 5;

typedef struct pin {
    ffl_xz at;
    double penalty;
} pin;

typedef struct band {
    const ffl_brief *brief;
    ffl_waypoint *points;
    double *costs; /* of each point, with the piece after it */
    int count;
    int first, last; /* the points that may move */
    double spacing;
    double radius; /* the least */
    double penalty;
    ffl_atlas *atlas;      /* NULL to ignore the ground */
    struct leash *leashes; /* of each point, or NULL */
    pin *pins;             /* likewise */
} band;

static double spacing_for(const ffl_standard *standard)
{
    return ffl_clampd(standard->min_radius / 3, 1.5, ffl_maxd(50, standard->min_radius / 10));
}

static double length_of(const ffl_waypoint *points, size_t count)
{
    double length = 0;
    for (size_t i = 1; i < count; i++)
        length += xz_distance(points[i - 1].at, points[i].at);
    return length;
}

static ffl_waypoint mixed(ffl_waypoint a, ffl_waypoint b, double t)
{
    return (ffl_waypoint){xz_step(a.at, xz_sub(b.at, a.at), t), a.y + (b.y - a.y) * t};
}

static void set_outer_points(band *b)
{
    b->points[-1] = mixed(b->points[1], b->points[0], 2);
    b->points[b->count] = mixed(b->points[b->count - 2], b->points[b->count - 1], 2);
}

/* Returns how many points after the end's own are held on its straight. */
static int hold_straight(band *b, const ffl_end *end, ffl_waypoint *point, int sense)
{
    int held = end->straight > 0 ? (int)(end->straight / b->spacing) + 2 : 0;
    held = ffl_mini(held, (b->count - 1) / 2);
    for (int i = 0; i <= held; i++)
        point[sense * i] =
            (ffl_waypoint){xz_step(end->at, end->heading, sense * i * b->spacing), end->y};
    return held;
}

/* Places the band's points evenly along a polyline. */
static ffl_status spread_along(ffl_job *job, band *b, const ffl_waypoint *guide, size_t count)
{
    double length = length_of(guide, count);
    b->count = (int)(length / spacing_for(&b->brief->standard)) + 2;
    b->spacing = length / (b->count - 1);
    b->points = FFL_SCRATCH(job, ffl_waypoint, b->count + 2);
    b->costs = FFL_SCRATCH(job, double, b->count);
    if (!b->points || !b->costs)
        return FFL_FAIL_MEMORY(job->error);
    b->points++;
    double passed = 0;
    for (size_t i = 0, at = 0; i < (size_t)b->count; i++) {
        double wanted = (double)i * b->spacing, piece = xz_distance(guide[at].at, guide[at + 1].at);
        while (at + 2 < count && passed + piece < wanted) {
            passed += piece;
            at++;
            piece = xz_distance(guide[at].at, guide[at + 1].at);
        }
        b->points[i] = mixed(guide[at], guide[at + 1], piece > 0 ? (wanted - passed) / piece : 0);
    }
    b->first = 1 + hold_straight(b, &b->brief->from, b->points, 1);
    b->last = b->count - 2 - hold_straight(b, &b->brief->to, b->points + b->count - 1, -1);
    set_outer_points(b);
    return FFL_OK;
}

static void blur(const band *b, ffl_waypoint *points, int passes)
{
    for (int pass = 0; pass < passes; pass++) {
        ffl_waypoint before = points[b->first - 1];
        for (int i = b->first; i <= b->last; i++) {
            ffl_waypoint here = points[i];
            points[i] = mixed(here, mixed(before, points[i + 1], 0.5), 0.5);
            before = here;
        }
    }
}

/* Rounds the search's corners, over about half of its step each way. A blur alone would also tighten
 * and shorten every bend, so what it took away is blurred in turn and given back. */
static ffl_status round_corners(ffl_job *job, band *b)
{
    double corner = ffl_mind(ffl_finest_step(&b->brief->standard) / b->spacing, 16);
    int passes = (int)(corner * corner) + 1;
    ffl_waypoint *twice = FFL_SCRATCH(job, ffl_waypoint, b->count);
    if (!twice)
        return FFL_FAIL_MEMORY(job->error);
    blur(b, b->points, passes);
    blur(b, memcpy(twice, b->points, (size_t)b->count * sizeof *twice), passes);
    for (int i = b->first; i <= b->last; i++)
        b->points[i].at = mixed(twice[i], b->points[i], 2).at;
    return FFL_OK;
}

/* Where the line comes back on itself, each side may take half of the room between them. Otherwise both
 * would be drawn to the same good ground. */
static ffl_status tie_leashes(ffl_job *job, band *b)
{
    b->leashes = FFL_SCRATCH(job, leash, b->count);
    if (!b->leashes)
        return FFL_FAIL_MEMORY(job->error);
    const double abreast = ffl_room_for(b->brief->standard.width) + BETWEEN_M,
                 near = abreast + 2 * LONGEST_LEASH_M;
    const ffl_waypoint *p = b->points;
    for (int i = 0; i < b->count; i++)
        b->leashes[i] = (leash){p[i].at, INFINITY};
    for (int i = 0; i < b->count; i++)
        for (int j = i + 1; j < b->count; j++) {
            double apart = xz_distance(p[i].at, p[j].at), length = ffl_maxd(0.5 * (apart - abreast), 1);
            if (apart > near) {
                j += (int)((apart - near) / b->spacing);
            } else if (apart < 0.5 * (j - i) * b->spacing && fabs(p[i].y - p[j].y) < HEADROOM_M) {
                b->leashes[i].length = ffl_mind(b->leashes[i].length, length);
                b->leashes[j].length = ffl_mind(b->leashes[j].length, length);
            }
        }
    return FFL_OK;
}

/* Gives each waypoint to the nearest point, of those that are about as far along. */
static ffl_status set_pins(ffl_job *job, band *b)
{
    b->pins = FFL_SCRATCH(job, pin, b->count);
    if (!b->pins)
        return FFL_FAIL_MEMORY(job->error);
    memset(b->pins, 0, (size_t)b->count * sizeof *b->pins);
    const ffl_stop *last = &b->brief->stops[b->brief->stop_count - 1];
    int at = 0;
    for (const ffl_stop *s = b->brief->stops + 1; s < last; s++) {
        const int hop = (int)((s->along - s[-1].along) / b->spacing), doubt = 4 + hop / 20;
        const int end = ffl_mini(at + hop + doubt, b->count - 2);
        at = ffl_clampi(at + hop - doubt, 0, end);
        for (int i = at + 1; i <= end; i++)
            if (xz_distance(b->points[i].at, s->point.at) < xz_distance(b->points[at].at, s->point.at))
                at = i;
        double gap = ffl_mind(s->along - s[-1].along, s[1].along - s->along);
        double share = ffl_mind(gap / (PINS_APART_RADII * b->radius), 1);
        b->pins[at] = (pin){s->point.at, PIN_PENALTY * share * share * share};
    }
    return FFL_OK;
}

/* From a place to the spline near a control point, where that is all but a parabola. */
static double miss_at(const band *b, int i, ffl_xz place)
{
    const ffl_waypoint *p = b->points + i;
    ffl_xz in = xz_sub(p->at, p[-1].at), out = xz_sub(p[1].at, p->at), bend = xz_sub(out, in);
    ffl_xz velocity = xz_scale(xz_add(in, out), 0.5),
           off = xz_sub(place, xz_step(p->at, bend, 1.0 / 6));
    double t = ffl_clampd(xz_dot(off, velocity) / (xz_dot(velocity, velocity) + 1e-9), -2, 2);
    return xz_length(xz_step(xz_step(off, velocity, -t), bend, -0.5 * t * t));
}

/* The spline's curvature at a control point, as a share of the limit. */
static double bend_at(const band *b, int i)
{
    const ffl_waypoint *p = b->points + i;
    ffl_xz in = xz_sub(p->at, p[-1].at), out = xz_sub(p[1].at, p->at);
    double speed = 0.5 * xz_length(xz_add(in, out)) + 1e-9;
    return xz_leftward(in, out) / (speed * speed * speed) * b->radius;
}

static double over(double value, double limit)
{
    double excess = ffl_maxd(fabs(value) - limit, 0);
    return excess * (0.1 + excess);
}

static double cost_at(const band *b, int i, double bend, double next_bend)
{
    const ffl_brief *brief = b->brief;
    const ffl_waypoint *p = b->points + i;
    double length = xz_distance(p->at, p[1].at) + 1e-9, jerk = next_bend - bend;
    double steep = (p[1].y - p->y) / (length * brief->standard.max_grade);
    double faults = over(bend, SHARPEST) + over(jerk, MOST_JERK) + over(length / b->spacing - 1, 0.3);
    if (i >= b->first && i <= b->last)
        faults += over(ffl_maxd(ffl_trespass(brief, p->at), 0) / b->spacing, 0) +
                  over(ffl_maxd(ffl_lowest(brief) - p->y, 0), 0);
    double rate = BEND_COST * bend * bend + JERK_COST * jerk * jerk + GRADE_COST * steep * steep;
    rate += STEEP_PENALTY * over(steep, STEEPEST * ffl_grade_share(brief));
    if (b->leashes && b->leashes[i].length < LONGEST_LEASH_M)
        rate += LEASH_PENALTY * over(xz_distance(p->at, b->leashes[i].from), b->leashes[i].length);
    if (b->pins && b->pins[i].penalty > 0)
        rate += b->pins[i].penalty * over(miss_at(b, i, b->pins[i].at), 0);
    if (b->atlas) {
        ffl_waypoint middle = mixed(*p, p[1], 0.5);
        ffl_terrain t = ffl_atlas_at(b->atlas, middle.at);
        rate += ffl_terrain_cost(&brief->tariff, &t, middle.y);
    }
    return length * rate + b->spacing * b->penalty * faults;
}

/* Writes the costs of points `from` to `to`, and returns their sum. */
static double price(const band *b, int from, int to, double *costs)
{
    double sum = 0, bend = bend_at(b, from);
    for (int i = from; i <= to; i++) {
        double next = bend_at(b, i + 1);
        sum += costs[i - from] = cost_at(b, i, bend, next);
        bend = next;
    }
    return sum;
}

/* Moves the points less than `width` from `middle`, and undoes it unless the cost falls. */
static bool try_bump(band *b, int middle, int width, double sideways, double up)
{
    const int first = middle - width + 1, moved = 2 * width - 1;
    const int from = ffl_maxi(first - 2, 0), to = ffl_mini(first + moved, b->count - 2);
    ffl_waypoint kept[SPAN], *points = b->points + first;
    double costs[SPAN], before = 0;
    memcpy(kept, points - 1, (size_t)(moved + 2) * sizeof *kept);
    for (int i = 0; i < moved; i++) {
        double t = (double)(i + 1 - width) / width, share = (1 - t * t) * (1 - t * t) * (1 - t * t);
        ffl_xz right = xz_right_of(xz_sub(kept[i + 2].at, kept[i].at));
        points[i].at = xz_step(points[i].at, right, share * sideways * 0.5 / b->spacing);
        points[i].y += share * up;
    }
    set_outer_points(b);
    for (int i = from; i <= to; i++)
        before += b->costs[i];
    if (price(b, from, to, costs) < before) {
        memcpy(b->costs + from, costs, (size_t)(to - from + 1) * sizeof *costs);
        return true;
    }
    memcpy(points, kept + 1, (size_t)moved * sizeof *kept);
    set_outer_points(b);
    return false;
}

/* `boldness` is the share of the limits that one bump may use. */
static void sweep(band *b, int round, double boldness)
{
    const ffl_standard *standard = &b->brief->standard;
    for (int width = WIDEST; width > 0; width /= 2) {
        double reach = width * b->spacing;
        double sideways = boldness * ffl_mind(reach * reach / (6 * standard->min_radius), reach / 6);
        double up = boldness * 0.5 * standard->max_grade * ffl_mind(reach, 8 * b->spacing);
        int stride = ffl_maxi(width / 2, 1);
        for (int at = b->first + width - 1 + round % stride; at + width - 1 <= b->last; at += stride) {
            if (!try_bump(b, at, width, sideways, 0))
                try_bump(b, at, width, -sideways, 0);
            if (b->atlas && width > 1 && !try_bump(b, at, width, 0, up))
                try_bump(b, at, width, 0, -up);
        }
    }
}

static bool is_within_limits(const band *b)
{
    for (int i = 0; i + 1 < b->count; i++)
        if (fabs(bend_at(b, i)) > SHARPEST + 0.02 ||
            fabs(bend_at(b, i + 1) - bend_at(b, i)) > MOST_JERK + 0.1)
            return false;
    return true;
}

static ffl_status improve(ffl_job *job, band *b)
{
    static const double BOLDNESS[ROUNDS] = {0.5, 0.5, 0.3, 0.3, 0.2, 0.12, 0.07, 0.04, 0.02, 0.01};
    for (int round = 0; round < ROUNDS + REPAIR_ROUNDS; round++) {
        if (round >= (b->atlas ? ROUNDS : 0) && is_within_limits(b))
            break;
        if (round % ROUNDS == 0) {
            b->penalty = round ? 3 * b->penalty : FIRST_PENALTY;
            price(b, 0, b->count - 2, b->costs);
        }
        sweep(b, round, BOLDNESS[round % ROUNDS]);
        FFL_TRY(b->atlas ? b->atlas->status : FFL_OK);
        FFL_TRY(ffl_job_poll(job));
    }
    return FFL_OK;
}

ffl_status ffl_relax(ffl_job *job, const ffl_brief *brief, const ffl_path *guide, ffl_fitting fitting,
                     ffl_spline *spline)
{
    band b = {.brief = brief,
              .radius = (fitting == FFL_FIT_APART ? HAIRPIN_SPARE : 1) * brief->standard.min_radius};
    FFL_TRY(spread_along(job, &b, guide->points, guide->count));
    FFL_TRY(round_corners(job, &b));
    FFL_TRY(spread_along(job, &b, b.points, (size_t)b.count));
    if (fitting == FFL_FIT_APART)
        FFL_TRY(tie_leashes(job, &b));
    if (brief->stop_count)
        FFL_TRY(set_pins(job, &b));
    ffl_atlas atlas = {.job = job};
    ffl_status status = FFL_OK;
    if (fitting != FFL_NO_FIT) {
        status =
            ffl_atlas_open(&atlas, job, brief, brief->fence, ffl_finest_step(&brief->standard) / 6);
        b.atlas = &atlas;
    }
    if (status == FFL_OK)
        status = improve(job, &b);
    ffl_atlas_close(&atlas);
    *spline = (ffl_spline){b.points, b.count};
    return status;
}
