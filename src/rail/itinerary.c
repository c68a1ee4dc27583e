#include "rail/itinerary.h"

enum { BATCH = 64 };

static const double NEAREST_M = 10, FARTHEST_M = 200e3;
static const double LONGEST_M = 400e3;
static const double CROWDED_RADII = 0.6;

/* A road is cheap beside its bridges and tunnels, so it goes a long way round to avoid them. */
static const ffl_tariff TARIFFS[] = {
    [FFL_WAY_RAIL] = {4.5f, 6, 6.5f, 1 / 55.0f, 1.5f, 0, FFL_CLEARANCE_M, FFL_COVER_M},
    [FFL_WAY_ROAD] = {40, 14, 80, 1 / 20.0f, 1, 0, FFL_CLEARANCE_M, FFL_COVER_M}};
static const double DECK_SHARE = 0.85; /* of the limit: the rest is for gullies that a search misses */

/* To spare a hop from winding, a waypoint may be this far off the ground. One among close neighbours,
 * between which there is no room to wind, may be off by a share of the highest deck. */
static const double SLACK_M[] = {[FFL_WAY_RAIL] = 20, [FFL_WAY_ROAD] = 4}, CLOSE_SLACK = 0.5;
static const double GRADE_SHARE = 0.85; /* between waypoints; the rest is for the corners */

void ffl_complete_standard(ffl_standard *s)
{
    const bool rail = s->way == FFL_WAY_RAIL;
    if (s->max_grade == 0)
        s->max_grade = rail ? FFL_RAIL_GRADE : 0.1;
    if (s->min_radius == 0)
        s->min_radius = rail ? FFL_RAIL_RADIUS_M : 15;
    if (s->max_deck == 0)
        s->max_deck = rail ? 120 : 60;
    if (s->width == 0 && !rail)
        s->width = ffl_track_get_info(FFL_WAY_ROAD)->gauge;
}

static ffl_xz point_of(const ffl_itinerary *it, size_t i)
{
    return (ffl_xz){it->points[2 * i], it->points[2 * i + 1]};
}

ffl_status ffl_check_itinerary(const ffl_itinerary *it, ffl_status status, ffl_error *error)
{
    const ffl_area *map = &it->country.map;
    const bool is_call = status == FFL_ERROR_ARGUMENT;
    double length = 0, farthest = 0;
    for (size_t i = 0; i < it->count; i++) {
        const ffl_xz p = point_of(it, i);
        const bool is_last = i + 1 == it->count;
        if (!(p.x >= map->west && p.x <= map->east && p.z >= map->north && p.z <= map->south))
            return FFL_FAIL(error, status,
                            !is_call  ? "points"
                            : i == 0  ? "from_x"
                            : is_last ? "to_x"
                                      : "via",
                            "the line's %s, %g,%g, is off the map, which runs from %g,%g to %g,%g",
                            i == 0    ? "start"
                            : is_last ? "end"
                                      : "waypoint",
                            p.x, p.z, map->west, map->north, map->east, map->south);
        length += i ? xz_distance(point_of(it, i - 1), p) : 0;
        farthest = ffl_maxd(farthest, xz_distance(point_of(it, 0), p));
    }
    if (farthest < NEAREST_M || length > FARTHEST_M)
        return FFL_FAIL(error, status, is_call ? "to_x" : "points",
                        "the %s are %g m apart; they must be from %.0f m to %.0f km apart",
                        it->count > 2 ? "points, one after another," : "ends",
                        farthest < NEAREST_M ? farthest : length, NEAREST_M, FARTHEST_M / 1000);
    return FFL_OK;
}

/* `needed` is the length of line that the hop's climb takes. */
static ffl_area fence_of(const ffl_standard *s, ffl_xz from, ffl_xz to, double needed)
{
    const double apart = xz_distance(from, to);
    double winding = ffl_mind(0.25 * needed, 2 * (apart + 6.3 * s->min_radius));
    double margin = ffl_maxd(ffl_maxd(0.45 * apart, winding), 5 * s->min_radius + 100);
    return bounds_grown(bounds_with(bounds_at(from), to), margin);
}

/* The point that is the stop after the one at `from`. */
static size_t next_stop(const ffl_itinerary *it, size_t from)
{
    size_t to = from + 1;
    while (to + 1 < it->count &&
           xz_distance(point_of(it, from), point_of(it, to)) < CROWDED_RADII * it->standard.min_radius)
        to++;
    return to;
}

ffl_area ffl_itinerary_reach(const ffl_itinerary *it)
{
    ffl_area reach = bounds_at(point_of(it, 0));
    for (size_t from = 0, to; from + 1 < it->count; from = to) {
        to = next_stop(it, from);
        reach = bounds_joined(reach,
                              fence_of(&it->standard, point_of(it, from), point_of(it, to), INFINITY));
    }
    return bounds_overlap(reach, it->country.map);
}

/* Each stop is on the ground, or on a bridge over its water. */
static ffl_status sound_stops(ffl_job *job, const ffl_itinerary *it, ffl_stop *stops, size_t count)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    for (size_t first = 0; first < count; first += BATCH) {
        ffl_xz places[BATCH];
        const int batch = (int)ffl_minl(BATCH, (int64_t)(count - first));
        for (int i = 0; i < batch; i++)
            places[i] = point_of(it, stops[first + (size_t)i].number - 1);
        ffl_soundings s;
        FFL_TRY(ffl_country_sound_at(job, &it->country, places, batch, it->country.spacing, &s));
        for (int i = 0; i < batch; i++)
            stops[first + (size_t)i].point = (ffl_waypoint){
                xz_sub(places[i], point_of(it, 0)),
                s.ground[i] + (s.wet[i] ? s.water[i] + FFL_CLEARANCE_M : ffl_bed_depth(&it->standard))};
        ffl_scratch_rewind(job, mark);
    }
    return FFL_OK;
}

static bool is_short(const ffl_standard *s, const ffl_stop *from)
{
    return ffl_is_short_hop(s, from->point.at, from[1].point.at);
}

/* The most that a hop climbs without winding; infinite if it will wind however its stops are moved. */
static double climb_of(const ffl_standard *s, const ffl_stop *from)
{
    double climb = GRADE_SHARE * s->max_grade * xz_distance(from->point.at, from[1].point.at);
    return is_short(s, from) || fabs(from[1].point.y - from->point.y) < climb + 2 * SLACK_M[s->way]
               ? climb
               : INFINITY;
}

/* Half way between the highest heights under the stops that need no winding, and the lowest over them.
 * The ends stay, and the others keep within reach of them. */
static ffl_status ease_heights(ffl_job *job, const ffl_standard *s, ffl_stop *stops, size_t count)
{
    struct span {
        double climb, under, over, low, high;
    } *spans = FFL_SCRATCH(job, struct span, count);
    if (!spans)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < count; i++) {
        const double y = stops[i].point.y;
        double slack = 0;
        if (i > 0 && i + 1 < count)
            slack = is_short(s, &stops[i - 1]) || is_short(s, &stops[i]) ? CLOSE_SLACK * s->max_deck
                                                                         : SLACK_M[s->way];
        spans[i] =
            (struct span){i + 1 < count ? climb_of(s, &stops[i]) : 0, y, y, y - slack, y + slack};
    }
    for (size_t n = 0; n < 2 * (count - 1); n++) {
        const bool is_back = n >= count - 1;
        struct span *hop = &spans[is_back ? 2 * count - 3 - n : n], *to = hop + !is_back;
        const struct span *from = hop + is_back;
        to->under = ffl_mind(to->under, from->under + hop->climb);
        to->over = ffl_maxd(to->over, from->over - hop->climb);
        const double low = ffl_clampd(from->low - hop->climb, to->low, to->high);
        to->high = ffl_clampd(from->high + hop->climb, low, to->high);
        to->low = low;
    }
    for (size_t i = 1; i + 1 < count; i++)
        stops[i].point.y =
            ffl_clampd(0.5 * (spans[i].under + spans[i].over), spans[i].low, spans[i].high);
    return FFL_OK;
}

ffl_status ffl_choose_stops(ffl_job *job, const ffl_itinerary *it, ffl_stop *stops, size_t *count)
{
    const ffl_standard *s = &it->standard;
    *count = 0;
    for (size_t i = 0; i < it->count; i = next_stop(it, i))
        stops[(*count)++] = (ffl_stop){.number = i + 1};
    FFL_TRY(sound_stops(job, it, stops, *count));
    FFL_TRY(ease_heights(job, s, stops, *count));
    double total = 0, rises = 0;
    for (ffl_stop *from = stops; from + 1 < stops + *count; from++) {
        const double rise = fabs(from[1].point.y - from->point.y);
        from->fence = bounds_overlap(fence_of(s, from->point.at, from[1].point.at, rise / s->max_grade),
                                     bounds_from(it->country.map, point_of(it, 0)));
        total += xz_distance(from->point.at, from[1].point.at);
        rises += rise;
    }
    if (rises / s->max_grade > LONGEST_M)
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "max_grade",
                        "the %s are %.0f m apart and differ by %.0f m in height, which would take "
                        "%.1f km of line at a grade of %g%%; raise `max_grade`, or move an end",
                        *count > 2 ? "points" : "ends", total, rises, rises / s->max_grade / 1000,
                        100 * s->max_grade);
    return FFL_OK;
}

ffl_brief ffl_brief_of(const ffl_itinerary *it)
{
    ffl_brief brief = {it->country, it->standard, TARIFFS[it->standard.way], .origin = point_of(it, 0)};
    brief.tariff.deck = (float)(DECK_SHARE * it->standard.max_deck);
    return brief;
}
