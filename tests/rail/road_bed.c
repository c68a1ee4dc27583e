/* What a road in the recipe does to the world's layers. */
#include "rail/surveyor.h"

#include <stdio.h>

/* A slope of 60% between two drops, so hairpins must stack. */
#define HILLSIDE                                                                                       \
    "constant value=1; stamp source=@1 shape=path width=200 blend=0 points=0,-200,0,500, "             \
    "heights=200,620,"
#define HAIRPINS HILLSIDE "; road name=up points=0,0,0,250,"
#define FOUR_PADS                                                                                      \
    "pad x=0 z=0 radius=120 height=105; pad x=900 z=0 radius=60 height=135; pad x=450 z=30 "           \
    "radius=40; pad x=200 z=25 radius=12"
#define WOODS "noise scale=900 octaves=4 factor=90 offset=120"

static ffl_line_point beside(ffl_line_point p, double right)
{
    p.x -= right * p.heading_z;
    p.z += right * p.heading_x;
    return p;
}

static double height_at(const ffl_world *world, ffl_line_point p, double spacing)
{
    float height;
    OK(ffl_world_points(world, &p.x, NULL, &p.z, 1, spacing, &height, &error));
    return height;
}

static ffl_window around(ffl_line_point p, int side, double spacing)
{
    return square_cells((int64_t)floor(p.x / spacing) - (side - 1) / 2,
                        (int64_t)floor(p.z / spacing) - (side - 1) / 2, side, side, spacing);
}

static bool is_on_ground(const ffl_line *line, double distance)
{
    for (int k = -1; k <= 1; k++)
        if (point_at(line, distance + k).structure >= FFL_STRUCTURE_BRIDGE)
            return false;
    return true;
}

static void check_bed(const ffl_world *world, const char *name)
{
    ffl_line *line = new_road(world, name);
    const ffl_line_info *info = ffl_line_get_info(line);
    const double edge = fmax(ffl_line_get_track(line)->gauge / 2, 2), spacings[] = {0.25, 2, 16};
    int checked = 0;
    for (int n = 0; n * 3.1 < info->length; n++) {
        const ffl_line_point p = point_at(line, n * 3.1);
        for (int side = -1; side <= 1 && is_on_ground(line, n * 3.1); side++, checked++)
            assert_near(height_at(world, beside(p, side * edge), spacings[n % 3]),
                        p.y - info->bed_depth, 0.02);
    }
    assert_true(checked * 3.1 > 2 * info->length);
    ffl_line_destroy(line);
}

static void the_bed_is_exact_and_level_across(void **state)
{
    const char *const recipes[] = {
        HAIRPINS, HAIRPINS " width=12", HAIRPINS " width=3 min_radius=6 max_grade=0.2",
        WOODS "; road name=up way=rail points=0,0,900,400,2000,0,",
        "constant value=20; road name=up points=1e9,1e9,1000000300,1e9,1000000300,1000000200,"};
    for (size_t i = 0; i < COUNT_OF(recipes); i++) {
        ffl_world *world = new_world(*state, 1, recipes[i]);
        check_bed(world, "up");
        ffl_world_destroy(world);
    }
}

/* No triangle, on either diagonal, is higher than the highest corner of its cell. */
static void check_clear(ffl_context *context, const char *recipe, double coarsest)
{
    ffl_world *world = new_world(context, 1, recipe);
    ffl_line *line = new_road(world, "up");
    for (int n = 5; (n + 5) * 2.3 < ffl_line_get_info(line)->length; n++) {
        const double spacing = coarsest / (1 << n % 4);
        const ffl_line_point p = beside(point_at(line, n * 2.3), n % 3 * 3.5 - 3.5);
        float *corners = sample_heights(world, around(p, 2, spacing));
        for (int i = 0; i < 4 && p.structure != FFL_STRUCTURE_TUNNEL; i++)
            assert_between(corners[i] - p.y, -INFINITY, -0.28 + 0.2 * spacing);
        free(corners);
    }
    ffl_line_destroy(line);
    ffl_world_destroy(world);
}

/* Between stacked hairpins, a coarser cell may have a corner on the next bed, which stays exact. */
static void no_grid_mesh_rises_through_the_road(void **state)
{
    check_clear(*state, HAIRPINS, 2);
    check_clear(*state, HILLSIDE "; road name=up points=-80,0,80,15,", 8);
}

static void windows_and_points_agree_to_the_bit_and_slopes_have_no_steps(void **state)
{
    enum { SIDE = 300 };
    ffl_world *world = new_world(*state, 1, HAIRPINS);
    const ffl_window window = square_cells(-SIDE / 2, 100, SIDE, SIDE, 0.5);
    float *heights = sample_heights(world, window);
    uint64_t dice = 1;
    for (int n = 0; n < 600; n++) {
        const int i = roll_int(&dice, 0, SIDE - 1), j = roll_int(&dice, 0, SIDE - 1);
        const ffl_line_point p = {.x = 0.5 * (double)(window.column + i),
                                  .z = 0.5 * (double)(window.row + j)};
        assert_true(height_at(world, p, 0.5) == heights[j * SIDE + i]);
    }
    double steepest = 0, moved = 0;
    for (int at = SIDE; at < SIDE * SIDE; at++) {
        const int row = at / SIDE;
        steepest = worse(steepest, fabsf(heights[at] - heights[at - SIDE]) / 0.5);
        moved = worse(moved, fabs(heights[at] - (320 + 0.3 * (double)(window.row + row))));
    }
    assert_between(steepest, 1, 9);
    assert_between(moved, 2, 25);
    free(heights);
    ffl_world_destroy(world);
}

static size_t count_props(const ffl_world *world, ffl_line_point p, double reach)
{
    ffl_scatter scatter;
    ffl_scatter_init(&scatter, sizeof scatter);
    scatter.west = p.x - reach, scatter.east = p.x + reach;
    scatter.north = p.z - reach, scatter.south = p.z + reach;
    size_t count;
    OK(ffl_world_scatter(world, &scatter, NULL, 0, &count, NULL, &error));
    return count;
}

static void a_road_is_bare_and_has_its_material_and_mask(void **state)
{
    ffl_world *natural = new_world(*state, 11, WOODS);
    for (int is_sandy = 0; is_sandy < 2; is_sandy++) {
        ffl_world *world = new_world(*state, 11,
                                     is_sandy ? WOODS "; road name=a material=sand points=0,0,700,300,"
                                              : WOODS "; road name=a points=0,0,700,300,");
        ffl_line *line = new_road(world, "a");
        size_t before = 0;
        for (int n = 0; n < 70; n++) {
            const ffl_line_point p = point_at(line, 10 * n);
            before += count_props(natural, p, 4);
            assert_int_equal(count_props(world, p, 4), 0);
            uint8_t *splat = sample_layer(world, around(p, 1, 1), FFL_LAYER_SPLAT), on, off;
            assert_between(splat[is_sandy ? FFL_MATERIAL_SAND : FFL_MATERIAL_SCREE], 240, 255);
            free(splat);
            const ffl_window middle = around(p, 1, 1), side = around(beside(p, 8), 1, 1);
            OK(ffl_world_named_mask(world, "a", &middle, &on, NULL, &error));
            OK(ffl_world_named_mask(world, "a", &side, &off, NULL, &error));
            assert_true(on == 255 && off == 0);
        }
        assert_true(before > 5);
        uint8_t *map = sample_layer(world, around(point_at(line, 300), 1, 3), FFL_LAYER_RELIEF);
        assert_true(map[0] > 230 && map[1] > 200);
        free(map);
        ffl_line_destroy(line);
        ffl_world_destroy(world);
    }
    ffl_world_destroy(natural);
}

/* Returns how many wet samples lie near the road's bridges. */
static int check_water_is_left_alone(const ffl_world *before, const ffl_world *after)
{
    enum { SIDE = 48 };
    ffl_line *line = new_road(after, "a");
    survey_line(line, before, 0.1, 15, &(tally){0});
    int wet = 0;
    for (int n = 0; n * 40 < ffl_line_get_info(line)->length; n++) {
        const ffl_window window = around(point_at(line, n * 40), SIDE, 2);
        float *planes[] = {sample_layer(before, window, FFL_LAYER_WATER),
                           sample_layer(after, window, FFL_LAYER_WATER), sample_heights(before, window),
                           sample_heights(after, window)};
        for (int i = 0; i < SIDE * SIDE; i++)
            if (planes[0][i] > 0 && planes[2][i] > 0) {
                wet++;
                assert_true(planes[1][i] == planes[0][i] && planes[3][i] == planes[2][i]);
            }
        for (int k = 0; k < 4; k++)
            free(planes[k]);
    }
    ffl_line_destroy(line);
    return wet;
}

static void a_road_bridges_natural_rivers_and_never_dams_them(void **state)
{
    const char *const land = "landmasses size=20000 land=0.55 height=500 rivers=0.9";
    ffl_recipe *recipe = new_recipe(*state, 3, land);
    ffl_world *before, *after;
    OK(ffl_world_create(recipe, &before, &error));
    ffl_window view = {0};
    OK(ffl_world_find_window(before, &view, NULL, &error));
    const double x = ((double)view.column + 0.5 * view.width) * view.spacing_x,
                 z = ((double)view.row + 0.5 * view.height) * view.spacing_z;
    OK(ffl_recipe_set_list(recipe, add_node(recipe, "road name=a"), "points",
                           (double[]){x - 900, z, x, z + 600, x + 900, z}, 6, &error));
    OK(ffl_world_create(recipe, &after, &error));
    assert_true(check_water_is_left_alone(before, after) > 20);
    ffl_world_destroy(before);
    ffl_world_destroy(after);
    ffl_recipe_destroy(recipe);
}

static void a_road_is_built_on_other_features_wherever_they_are_listed(void **state)
{
    const char *const orders[] = {
        WOODS "; pad x=0 z=0 radius=200 height=170; road name=a points=0,0,900,0,",
        WOODS "; road name=a points=0,0,900,0,; pad x=0 z=0 radius=200 height=170"};
    for (int i = 0; i < 2; i++) {
        ffl_world *world = new_world(*state, 1, orders[i]);
        ffl_line *line = new_road(world, "a");
        for (int metres = 0; metres < 120; metres++)
            assert_near(height_at(world, point_at(line, metres), 1), 170, 1e-4);
        check_bed(world, "a");
        ffl_line_destroy(line);
        ffl_world_destroy(world);
    }
}

/* Roads leave a sunken pad and a raised one, cross a third, and pass close by a fourth. */
static void a_pad_stays_level_under_and_beside_roads_and_railways(void **state)
{
    static const struct {
        int x, z, radius;
    } PADS[] = {{0, 0, 120}, {900, 0, 60}, {450, 30, 40}, {200, 25, 12}};
    for (uint64_t seed = 1; seed <= 4; seed++) {
        ffl_world *world =
            new_world(*state, seed,
                      seed % 2 ? "noise scale=900 octaves=4 factor=30 offset=120; " FOUR_PADS
                                 "; road name=a points=0,0,450,30,900,0,"
                               : "noise scale=900 octaves=4 factor=30 offset=120; " FOUR_PADS
                                 "; road name=a way=rail min_radius=100 points=0,0,900,0,");
        for (size_t n = 0; n < COUNT_OF(PADS); n++) {
            const int r = PADS[n].radius, side = 2 * r + 1;
            float *h = sample_heights(world, square_cells(PADS[n].x - r, PADS[n].z - r, side, side, 1));
            for (int i = 0; i < side * side; i++) {
                const int east = i % side - r, south = i / side - r;
                if (east * east + south * south < r * r)
                    assert_near(h[i], h[r * side + r], 0);
            }
            free(h);
        }
        ffl_line *line = new_road(world, "a");
        const ffl_line_info *info = ffl_line_get_info(line);
        for (int metres = 0; metres < info->length; metres += 3) {
            const ffl_line_point p = point_at(line, metres);
            assert_true(metres > 100 || is_on_ground(line, metres));
            if (is_on_ground(line, metres))
                assert_near(height_at(world, p, 1), p.y - info->bed_depth, 0.16);
        }
        ffl_line_destroy(line);
        ffl_world_destroy(world);
    }
}

/* The pad is a wall across the whole plain. The road's start leaves it ever less room to climb. */
static void a_line_never_cuts_a_pad(void **state)
{
    int refused = 0, laid = 0;
    for (int room = 120; room >= 15; room /= 2) {
        char nodes[200];
        snprintf(nodes, sizeof nodes,
                 "constant value=20; pad points=0,-1e4,60,-1e4,60,1e4,0,1e4, height=26 bank=0; "
                 "road name=a min_radius=200 points=%d,0,180,0,",
                 -room);
        ffl_world *world = new_world(*state, 1, nodes);
        ffl_line *line;
        ffl_error error;
        if (ffl_world_road(world, "a", &line, NULL, &error) == FFL_OK) {
            for (int metres = 0; metres < ffl_line_get_info(line)->length; metres++) {
                const ffl_line_point p = point_at(line, metres);
                if (p.x > 0 && p.x < 60) {
                    assert_near(height_at(world, p, 1), 26, 0);
                    assert_true(p.y - ffl_line_get_info(line)->bed_depth > 25.8);
                }
            }
            ffl_line_destroy(line);
            laid++;
        } else {
            assert_non_null(strstr(error.message, "cut into a pad"));
            refused++;
        }
        ffl_world_destroy(world);
    }
    assert_true(laid > 0 && refused > 0);
}

/* The first road runs along the floor of a trench. */
static void no_pier_stands_on_the_road_below(void **state)
{
    ffl_world *world = new_world(*state, 1,
                                 "constant value=40; stamp source=@1 shape=path height=29 width=14 "
                                 "blend=6 points=0,-1e4,0,1e4,; "
                                 "road name=low points=0,-30,0,30,; road name=high points=-33,0,33,0,");
    ffl_line *low = new_road(world, "low"), *high = new_road(world, "high");
    assert_int_equal(point_at(high, 33).structure, FFL_STRUCTURE_BRIDGE);
    check_bed(world, "low");
    ffl_track_span span;
    ffl_track_span_init(&span, sizeof span);
    size_t count;
    OK(ffl_track_counts(high, &span, &count, NULL, &error));
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    float(*positions)[3] = mesh.positions.data = allocate(count, sizeof *positions);
    OK(ffl_track_mesh(high, &span, &mesh, &error));
    for (size_t i = 0; i < count; i++)
        assert_true(fabsf(positions[i][0]) > 3.5f || positions[i][1] > point_at(low, 30).y + 4.5);
    free(positions);
    ffl_line_destroy(low);
    ffl_line_destroy(high);
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bed_is_exact_and_level_across),
        cmocka_unit_test(no_grid_mesh_rises_through_the_road),
        cmocka_unit_test(windows_and_points_agree_to_the_bit_and_slopes_have_no_steps),
        cmocka_unit_test(a_road_is_bare_and_has_its_material_and_mask),
        cmocka_unit_test(a_road_bridges_natural_rivers_and_never_dams_them),
        cmocka_unit_test(a_road_is_built_on_other_features_wherever_they_are_listed),
        cmocka_unit_test(a_line_never_cuts_a_pad),
        cmocka_unit_test(a_pad_stays_level_under_and_beside_roads_and_railways),
        cmocka_unit_test(no_pier_stands_on_the_road_below),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
