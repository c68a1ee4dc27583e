#include "rail/surveyor.h"

ffl_line_point point_at(const ffl_line *line, double distance)
{
    ffl_line_point point;
    ffl_line_at(line, distance, &point);
    return point;
}

static double apart(const ffl_line_point *a, const ffl_line_point *b)
{
    return hypot(b->x - a->x, b->z - a->z);
}

/* Of the circle through three points; positive for a left turn. */
static double curvature_through(const ffl_line_point *p)
{
    double cross = (p[1].z - p[0].z) * (p[2].x - p[1].x) - (p[1].x - p[0].x) * (p[2].z - p[1].z);
    return 2 * cross / (apart(p, p + 1) * apart(p + 1, p + 2) * apart(p, p + 2));
}

static void check_geometry(const ffl_line_point *p, double step, double max_grade, double min_radius)
{
    double curvature = curvature_through(p), across = apart(p, p + 2);
    assert_near(apart(p, p + 1), step, 0.002 * step);
    assert_near((p[1].y - p[0].y) / step, 0, max_grade);
    assert_near(curvature * min_radius, 0, 1);
    assert_near((p[1].curvature - curvature) * min_radius, 0, 0.05);
    assert_near(p[1].grade, (p[2].y - p[0].y) / (2 * step), 0.1 * max_grade);
    assert_near(p[1].heading_x, (p[2].x - p[0].x) / across, 0.002);
    assert_near(p[1].heading_z, (p[2].z - p[0].z) / across, 0.002);
    /* No curve starts at once, nor any grade. */
    assert_near((p[1].curvature - p[0].curvature) * min_radius, 0, step / fmin(min_radius / 6, 40));
    assert_near(p[1].grade - p[0].grade, 0, 2 * max_grade * step / fmin(5 / max_grade, 50));
    assert_true(p[1].cant * p[1].curvature >= 0 && fabs(p[1].cant) <= 0.1);
}

static void check_structure(const ffl_line *line, double distance, const ffl_world *natural,
                            bool has_rivers)
{
    const ffl_line_point here = point_at(line, distance), *p = &here;
    double roughness = fmax(fabs(point_at(line, distance - 2).ground - p->ground),
                            fabs(point_at(line, distance + 2).ground - p->ground));
    const ffl_world_info *info = ffl_world_get_info(natural);
    ffl_window cell =
        square_cells(llround(p->x / info->spacing), llround(p->z / info->spacing), 1, 1, info->spacing);
    float ground, water = 0, bed = 0;
    const ffl_target targets[] = {{.layer = FFL_LAYER_WATER, .data = &water}, {.data = &bed}};
    if (has_rivers)
        OK(ffl_world_sample(natural, &cell, targets, 2, NULL, &error));
    OK(ffl_world_points(natural, &p->x, NULL, &p->z, 1, info->spacing, &ground, &error));
    assert_near(p->ground, ground, 1.5);
    double above = p->y - p->ground;
    if (water > 0 && p->structure != FFL_STRUCTURE_TUNNEL) {
        assert_int_equal(p->structure, FFL_STRUCTURE_BRIDGE);
        assert_true(p->y > bed + water);
    }
    if (p->structure == FFL_STRUCTURE_TUNNEL)
        assert_true(above <= -6.8 && p->y > info->sea_level);
    if (p->structure == FFL_STRUCTURE_CUTTING)
        assert_true(above < 0);
    if (p->structure == FFL_STRUCTURE_EMBANKMENT)
        assert_true(above > 1);
    if (p->structure == FFL_STRUCTURE_AT_GRADE)
        assert_near(above, 0, 2.8 + roughness);
}

static void check_stretches(const ffl_line *line, tally *sums)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    for (size_t i = 0; i < info->stretch_count; i++) {
        const ffl_stretch *s = &info->stretches[i];
        assert_true(s->start == (i ? s[-1].end : 0) && s->end > s->start);
        assert_true(i == 0 || s->structure != s[-1].structure);
        assert_int_equal(point_at(line, 0.5 * (s->start + s->end)).structure, s->structure);
        sums->structures[s->structure] += s->end - s->start;
    }
    assert_true(info->stretches[info->stretch_count - 1].end == info->length);
}

static void check_crossings(const ffl_line *line, double min_radius)
{
    const double length = ffl_line_get_info(line)->length, step = 4;
    for (int a = 0; a * step < length; a++) {
        ffl_line_point p = point_at(line, a * step);
        for (int b = a + (int)(6 * min_radius / step); b * step < length; b++) {
            ffl_line_point q = point_at(line, b * step);
            const ffl_line_point *upper = p.y > q.y ? &p : &q, *lower = p.y > q.y ? &q : &p;
            if (apart(&p, &q) < step)
                assert_true(upper->y - lower->y > 6.5 && (upper->structure == FFL_STRUCTURE_BRIDGE ||
                                                          lower->structure == FFL_STRUCTURE_TUNNEL));
            b += (int)fmax(apart(&p, &q) / step - 2, 0);
        }
    }
}

void survey_line(const ffl_line *line, const ffl_world *natural, double max_grade, double min_radius,
                 tally *sums)
{
    const ffl_line_info *info = ffl_line_get_info(line);
    const double step = fmin(min_radius / 20, 9.7), sea_level = ffl_world_get_info(natural)->sea_level;
    ffl_line_point p[3] = {point_at(line, 0), point_at(line, step)};
    double steepest = 0, sharpest = 0;
    for (int n = 2; n * step <= info->length; n++, p[0] = p[1], p[1] = p[2]) {
        p[2] = point_at(line, n * step);
        check_geometry(p, step, max_grade, min_radius);
        if (n % (int)(9.7 / step) == 0)
            check_structure(line, (n - 1) * step, natural, !sums->is_on_plain_map);
        assert_between(p->x, info->bounds.west - 0.1, info->bounds.east + 0.1);
        assert_between(p->z, info->bounds.north - 0.1, info->bounds.south + 0.1);
        steepest = fmax(steepest, fabs(p[1].y - p[0].y) / step);
        sharpest = fmax(sharpest, fabs(curvature_through(p)));
        sums->within_8_m += fabs(p->y - p->ground - p->water) <= 8 ? step : 0;
        sums->tallest_deck = fmax(sums->tallest_deck, p->y - p->ground - p->water);
        sums->shallow_tunnel +=
            p->structure == FFL_STRUCTURE_TUNNEL && p->y - p->ground > -9.9 ? step : 0;
        sums->on_land += p->ground > sea_level ? step : 0;
        sums->near_ground += p->ground > sea_level && fabs(p->y - p->ground) <= 15 ? step : 0;
    }
    assert_near(info->steepest_grade, steepest, 0.05 * max_grade);
    assert_near(min_radius / info->tightest_radius, sharpest * min_radius, 0.08);
    sums->length += info->length;
    assert_true(sums->may_be_tight || sums->shallow_tunnel == 0);
    sums->tightest_radius = info->tightest_radius;
    check_stretches(line, sums);
    if (!sums->has_junctions)
        check_crossings(line, min_radius);
}

uint64_t hash_line(const ffl_line *line)
{
    uint64_t hash = 0;
    for (int i = 0; i <= 500; i++) {
        ffl_line_point point = point_at(line, ffl_line_get_info(line)->length * i / 500);
        hash = hash_bytes(hash, &point, sizeof point);
    }
    return hash;
}

ffl_line *new_leg(const ffl_world *world, int64_t leg)
{
    ffl_line *line;
    OK(ffl_world_leg(world, leg, &line, NULL, &error));
    return line;
}

ffl_line *new_road(const ffl_world *world, const char *name)
{
    ffl_line *line;
    OK(ffl_world_road(world, name, &line, NULL, &error));
    return line;
}

ffl_recipe *new_map_recipe(ffl_context *context, uint64_t seed, double width, double depth,
                           double relief)
{
    enum { SIDE = 65 };
    ffl_world *noise = new_world(context, seed, "noise scale=24 octaves=4 offset=0.25");
    float *heights = sample_heights(noise, square_cells(0, 0, SIDE, SIDE, 1));
    ffl_world_destroy(noise);
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] *= (float)relief;
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SIDE;
    raster.spacing_x = width / (SIDE - 1);
    raster.spacing_z = depth / (SIDE - 1);
    raster.heights = heights;
    ffl_recipe *recipe = new_recipe(context, seed, "heightmap");
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    free(heights);
    return recipe;
}

ffl_world *new_map(ffl_context *context, uint64_t seed, double width, double depth, double relief,
                   const char *railway)
{
    ffl_recipe *recipe = new_map_recipe(context, seed, width, depth, relief);
    if (railway) {
        ffl_node section = add_node(recipe, railway);
        OK(ffl_recipe_connect(recipe, FFL_ROOT, "railway", section, &error));
    }
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}
