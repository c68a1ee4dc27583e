/* A line between two places that the caller names. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "rail/plan/brief.h"

enum { EFFORT = 1 << 19 };

static const double NEAREST_M = 10, FARTHEST_M = 200e3;
static const double LONGEST_M = 400e3;

/* A road is cheap beside its bridges and tunnels, so it goes a long way round to avoid them. */
static const ffl_tariff TARIFFS[] = {
    [FFL_WAY_RAIL] = {4.5f, 6, 6.5f, 1 / 55.0f, 1.5f, 0, FFL_CLEARANCE_M, FFL_COVER_M},
    [FFL_WAY_ROAD] = {40, 14, 80, 1 / 20.0f, 1, 0, FFL_CLEARANCE_M, FFL_COVER_M}};
static const double DECK_SHARE = 0.85; /* of the limit: the rest is for gullies that a search misses */

void ffl_route_options_init(ffl_route_options *options, size_t size)
{
    ffl_sized_init(options, size, &(ffl_route_options){.way = FFL_WAY_RAIL}, sizeof *options);
}

static ffl_status read_standard(const ffl_route_options *o, ffl_standard *standard, ffl_error *error)
{
    if (o->way != FFL_WAY_RAIL && o->way != FFL_WAY_ROAD)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "way", "there is no way %d", (int)o->way);
    bool rail = o->way == FFL_WAY_RAIL;
    *standard = (ffl_standard){(ffl_way)o->way, o->max_grade, o->min_radius, o->max_deck};
    if (o->max_grade == 0)
        standard->max_grade = rail ? FFL_RAIL_GRADE : 0.1;
    if (o->min_radius == 0)
        standard->min_radius = rail ? FFL_RAIL_RADIUS_M : 15;
    if (o->max_deck == 0)
        standard->max_deck = rail ? 120 : 60;
    if (!(standard->max_grade >= 0.001 && standard->max_grade <= 0.5))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "max_grade",
                        "`max_grade` is %g; it must be from 0.001 to 0.5, where 0.035 is 3.5%%",
                        o->max_grade);
    if (!(standard->min_radius >= 5 && standard->min_radius <= 5000))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "min_radius",
                        "`min_radius` is %g m; it must be from 5 to 5000 m", o->min_radius);
    if (!(standard->max_deck >= 10 && standard->max_deck <= 10000))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "max_deck",
                        "`max_deck` is %g m; it must be from 10 to 10000 m", o->max_deck);
    return FFL_OK;
}

static ffl_status check_ends(const ffl_country *country, const ffl_xz ends[2], ffl_error *error)
{
    const ffl_area *map = &country->map;
    for (int i = 0; i < 2; i++)
        if (!(ends[i].x >= map->west && ends[i].x <= map->east && ends[i].z >= map->north &&
              ends[i].z <= map->south))
            return FFL_FAIL(error, FFL_ERROR_ARGUMENT, i ? "to_x" : "from_x",
                            "the line's %s, %g,%g, is off the map, which runs from %g,%g to %g,%g",
                            i ? "end" : "start", ends[i].x, ends[i].z, map->west, map->north, map->east,
                            map->south);
    double apart = xz_distance(ends[0], ends[1]);
    if (apart < NEAREST_M || apart > FARTHEST_M)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "to_x",
                        "the ends are %g m apart; they must be from %.0f m to %.0f km apart", apart,
                        NEAREST_M, FARTHEST_M / 1000);
    return FFL_OK;
}

static ffl_status route(ffl_job *job, ffl_brief *brief, const ffl_xz ends[2], ffl_line **line)
{
    const ffl_country *country = &brief->country;
    const ffl_standard *standard = &brief->standard;
    ffl_soundings s;
    FFL_TRY(ffl_country_sound_at(job, country, ends, 2, country->spacing, &s));
    for (int i = 0; i < 2; i++)
        *(i ? &brief->to : &brief->from) = (ffl_end){
            .at = xz_sub(ends[i], brief->origin),
            .y = s.ground[i] + (s.wet[i] ? s.water[i] + FFL_CLEARANCE_M : ffl_bed_depth(standard))};
    double apart = xz_length(brief->to.at), rise = fabs(brief->to.y - brief->from.y);
    double needed = rise / standard->max_grade;
    if (needed > LONGEST_M)
        return FFL_FAIL(job->error, FFL_ERROR_LIMIT, "max_grade",
                        "the ends are %.0f m apart and differ by %.0f m in height, which would take "
                        "%.1f km of line at a grade of %g%%; raise `max_grade`, or move an end",
                        apart, rise, needed / 1000, 100 * standard->max_grade);
    double winding = ffl_mind(0.25 * needed, 2 * (apart + 6.3 * standard->min_radius));
    double margin = ffl_maxd(ffl_maxd(0.45 * apart, winding), 5 * standard->min_radius + 100);
    brief->fence = bounds_overlap(bounds_grown(bounds_with((ffl_area){0}, brief->to.at), margin),
                                  bounds_from(country->map, brief->origin));
    brief->tariff = TARIFFS[standard->way];
    brief->tariff.deck = (float)(DECK_SHARE * standard->max_deck);
    ffl_line *laid;
    FFL_TRY(ffl_lay_route(job, brief, &laid));
    ffl_status status = ffl_line_hand_out(job, laid, line);
    ffl_free(job->context, laid);
    return status;
}

ffl_status ffl_world_route(const ffl_world *world, const ffl_route_options *options, ffl_line **line,
                           const ffl_monitor *monitor, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_world_route(world, options, line, monitor, error));
    FFL_NEED(line, error);
    *line = NULL;
    FFL_NEED(world, error);
    FFL_NEED(options, error);
    ffl_route_options o;
    ffl_route_options_init(&o, sizeof o);
    FFL_TRY(ffl_sized_read(&o, sizeof o, options, "ffl_route_options", error));
    const ffl_xz ends[] = {{o.from_x, o.from_z}, {o.to_x, o.to_z}};
    ffl_brief brief = {
        .country = ffl_country_of(world, FFL_WATER_SEEN), .origin = ends[0], .effort = EFFORT};
    FFL_TRY(read_standard(&o, &brief.standard, error));
    FFL_TRY(check_ends(&brief.country, ends, error));
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = route(&job, &brief, ends, line);
    ffl_job_end(&job);
    return status;
}
