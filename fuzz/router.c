/* Routes, and the loops of heightmaps, over any ground and to any standard. A line's grade and radius
 * are measured from its positions, not taken from what it says of itself. */
#include "harness.h"

enum { SIDE = 10, STEPS = 400 };
static const double PLAN_SECONDS = 0.4, SLACK = 1.001;

static double take_scale(input *bytes, double low, double high)
{
    return fmin(low * pow(high / low, take_int(bytes, 0, 255) / 255.0), high);
}

/* A byte is a height, and its lowest value a void. What the bytes leave out is a plain. */
static void attach_raster(ffl_recipe *recipe, double across, double relief, input *bytes)
{
    float heights[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        int8_t value = (int8_t)take_bits(bytes, 8);
        heights[i] = value == INT8_MIN && i ? NAN : (float)(relief * (value + 16) / 128);
    }
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SIDE;
    raster.spacing_x = raster.spacing_z = across / (SIDE - 1);
    raster.heights = heights;
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
}

/* The ends lie in a square `across` metres wide. A loop needs a map, of 8 radii or more. */
static ffl_world *take_world(ffl_context *context, ffl_route_options *route, bool is_loop, input *bytes)
{
    static const double CORNERS[] = {0, -3000, 1e9, -FFL_MAX_POSITION};
    bool is_map = take_int(bytes, 0, 1) || is_loop;
    double across = route->min_radius * take_scale(bytes, is_loop ? 8.01 : 0.5, 24);
    double relief = across * route->max_grade * take_scale(bytes, 0.01, 8);
    double corner = is_map ? 0 : CORNERS[take_int(bytes, 0, COUNT_OF(CORNERS) - 1)];
    double *ends[] = {&route->from_x, &route->from_z, &route->to_x, &route->to_z};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        *ends[i] = corner + across * take_int(bytes, 0, 255) / 255;

    ffl_recipe *recipe =
        new_recipe(context, take_bits(bytes, 8), is_map ? "heightmap" : "noise octaves=2");
    if (is_map) {
        attach_raster(recipe, across, relief, bytes);
    } else {
        OK(ffl_recipe_set_number(recipe, 1, "scale", across * take_scale(bytes, 0.05, 4), &error));
        OK(ffl_recipe_set_number(recipe, 1, "factor", relief, &error));
        OK(ffl_recipe_set_number(recipe, 1, "offset", relief * take_int(bytes, -4, 8) / 8, &error));
    }
    if (is_loop) {
        ffl_node railway = add_node(recipe, "railway");
        OK(ffl_recipe_set_number(recipe, railway, "max_grade", route->max_grade, &error));
        OK(ffl_recipe_set_number(recipe, railway, "min_radius", route->min_radius, &error));
        OK(ffl_recipe_connect(recipe, FFL_ROOT, "railway", railway, &error));
    }
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

/* Three points, at the start of each of many steps along the line. */
static void check_grade_and_radius(const ffl_line *line, const ffl_route_options *route)
{
    double length = ffl_line_get_info(line)->length, gap = fmin(route->min_radius / 8, length / 2);
    for (int step = 0; step <= STEPS; step++) {
        ffl_line_point at[3];
        for (int k = 0; k < 3; k++)
            ffl_line_at(line, (length - 2 * gap) * step / STEPS + k * gap, &at[k]);
        double rounding = 1e-6 + 0x1p-50 * (fabs(at[0].x) + fabs(at[0].z));
        double bend =
            hypot((at[2].x - at[1].x) - (at[1].x - at[0].x), (at[2].z - at[1].z) - (at[1].z - at[0].z));
        assert_near(hypot(at[1].x - at[0].x, at[1].z - at[0].z), gap, gap * (SLACK - 1) + rounding);
        assert_between(bend, 0, SLACK * gap * gap / route->min_radius + 2 * rounding);
        assert_between(fabs(at[1].y - at[0].y), 0, SLACK * gap * route->max_grade);
        assert_true(isfinite(at[0].ground) && at[0].water >= 0 && isfinite(at[0].cant));
    }
}

static void check_line(const ffl_world *world, const ffl_line *line, const ffl_route_options *route)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    check_grade_and_radius(line, route);
    double reached = 0;
    for (size_t i = 0; i < info->stretch_count; i++) {
        assert_true(info->stretches[i].start == reached && info->stretches[i].end > reached);
        reached = info->stretches[i].end;
    }
    assert_true(reached == info->length);
    const ffl_window *map = &ffl_world_get_info(world)->extent;
    if (map->width) {
        assert_between(fmin(info->bounds.west, info->bounds.north), -0.01, INFINITY);
        assert_between(fmax(info->bounds.east, info->bounds.south), 0,
                       (SIDE - 1) * map->spacing_x + 0.01);
    }
    ffl_track_span span;
    ffl_track_span_init(&span, sizeof span);
    span.detail = FFL_TRACK_FAR;
    OK(ffl_track_counts(line, &span, &(size_t){0}, &(size_t){0}, &error));
}

static void check_decks(const ffl_line *line, const ffl_route_options *route)
{
    for (int step = 0; step <= STEPS; step++) {
        ffl_line_point at;
        ffl_line_at(line, ffl_line_get_info(line)->length * step / STEPS, &at);
        assert_true(at.y - at.ground - at.water <= (route->way == FFL_WAY_RAIL ? 120 : 60));
    }
}

static void check_ends(const ffl_line *line, const ffl_route_options *route)
{
    ffl_line_point from, to;
    ffl_line_at(line, 0, &from);
    ffl_line_at(line, INFINITY, &to);
    assert_near(hypot(from.x - route->from_x, from.z - route->from_z), 0, 0.01);
    assert_near(hypot(to.x - route->to_x, to.z - route->to_z), 0, 0.01);
}

void try_input(ffl_context *context, input bytes)
{
    int kind = take_int(&bytes, 0, 7);
    bool is_loop = kind == 7;
    ffl_route_options route;
    ffl_route_options_init(&route, sizeof route);
    route.way = kind % 2 ? FFL_WAY_RAIL : FFL_WAY_ROAD;
    route.max_grade = is_loop ? take_scale(&bytes, 0.005, 0.2) : take_scale(&bytes, 0.001, 0.5);
    route.min_radius = is_loop ? take_scale(&bytes, 20, 2000) : take_scale(&bytes, 5, 5000);
    ffl_world *world = take_world(context, &route, is_loop, &bytes);
    ffl_line *line;
    ffl_error error = {0};
    ffl_status status =
        is_loop ? ffl_world_leg(world, take_int(&bytes, -2, 2), &line, hurried(PLAN_SECONDS), &error)
                : ffl_world_route(world, &route, &line, hurried(PLAN_SECONDS), &error);
    if (succeeded(status, &error)) {
        check_line(world, line, &route);
        if (!is_loop) {
            check_ends(line, &route);
            check_decks(line, &route);
        }
        ffl_line_destroy(line);
    }
    ffl_world_destroy(world);
}
