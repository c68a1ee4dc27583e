/* A line through the places that the caller names. */
#include "base/float_mode.h"
#include "base/memory.h"
#include "rail/itinerary.h"

#include <string.h>

void ffl_route_options_init(ffl_route_options *options, size_t size)
{
    ffl_sized_init(options, size, &(ffl_route_options){.way = FFL_WAY_RAIL}, sizeof *options);
}

static ffl_status read_standard(const ffl_route_options *o, ffl_standard *standard, ffl_error *error)
{
    if (o->way != FFL_WAY_RAIL && o->way != FFL_WAY_ROAD)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "way", "there is no way %d", (int)o->way);
    *standard = (ffl_standard){(ffl_way)o->way, o->max_grade, o->min_radius, .max_deck = o->max_deck};
    ffl_complete_standard(standard);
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

static ffl_status route(ffl_job *job, ffl_itinerary it, const ffl_route_options *o, ffl_line **line)
{
    it.count = o->via_count + 2;
    double *points = FFL_SCRATCH(job, double, 2 * it.count);
    ffl_stop *stops = FFL_SCRATCH(job, ffl_stop, it.count);
    if (!points || !stops)
        return FFL_FAIL_MEMORY(job->error);
    it.points = points;
    points[0] = o->from_x;
    points[1] = o->from_z;
    if (o->via_count)
        memcpy(points + 2, o->via, 2 * o->via_count * sizeof *points);
    points[2 * it.count - 2] = o->to_x;
    points[2 * it.count - 1] = o->to_z;
    FFL_TRY(ffl_check_itinerary(&it, FFL_ERROR_ARGUMENT, job->error));
    size_t count;
    FFL_TRY(ffl_choose_stops(job, &it, stops, &count));
    const ffl_brief brief = ffl_brief_of(&it);
    ffl_line *laid;
    FFL_TRY(ffl_lay_through(job, &brief, stops, count, &laid));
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
    ffl_itinerary it = {.country = ffl_country_of(world, FFL_WATER_SEEN)};
    FFL_TRY(read_standard(&o, &it.standard, error));
    if (o.via_count)
        FFL_NEED(o.via, error);
    if (o.via_count > FFL_MOST_POINTS)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "via_count", "`via_count` is %zu; the most is %d",
                        o.via_count, FFL_MOST_POINTS);
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, world->context, monitor, error);
    ffl_status status = route(&job, it, &o, line);
    ffl_job_end(&job);
    return status;
}
