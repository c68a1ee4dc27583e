/* Each setting does what its name says, and rivers are where their lines are. */
#include "erosion/survey.h"

#include <stdio.h>

typedef struct census {
    double land, mean, peak, lakes, streams, slope, beach;
} census;

static census take_census(ffl_context *context, const char *nodes, int side, double spacing)
{
    ffl_world *world = new_world(context, 7, nodes);
    ffl_window window = window_around(0, 0, side, spacing);
    float *height = sample_heights(world, window),
          *water = sample_layer(world, window, FFL_LAYER_WATER);
    float *slope = sample_layer(world, window, FFL_LAYER_SLOPE);
    const ffl_world_info *info = ffl_world_get_info(world);
    census c = {0};
    for (int i = 0; i < side * side; i++) {
        assert_between(height[i], info->low, info->high);
        c.beach += fabsf(height[i]) < 0.4f;
        if (height[i] <= 0)
            continue;
        c.land++;
        c.mean += height[i];
        c.peak = fmax(c.peak, height[i]);
        c.lakes += water[i] > 1;
        c.streams += water[i] > 0 && water[i] <= 1;
        c.slope += slope[i];
    }
    c.slope /= c.land;
    c.mean /= c.land;
    c.land /= side * side;
    free(height), free(water), free(slope);
    ffl_world_destroy(world);
    return c;
}

static void share_of_land_and_height_are_as_asked(void **state)
{
    for (int i = 0; i < 3; i++) {
        char nodes[96];
        double share = 0.15 + 0.2 * i, height = 600 << i;
        snprintf(nodes, sizeof nodes, "landmasses size=40000 land=%g height=%g", share, height);
        census c = take_census(*state, nodes, 380, 512);
        assert_near(c.land, share, 0.06);
        assert_between(c.peak, 0.65 * height, 1.3 * height);
    }
}

static void weathered_land_has_lakes_but_no_ponds_of_one_sample(void **state)
{
    enum { SIDE = 300 };
    ffl_world *world = new_world(
        *state, 7, "landmasses size=9000 land=0.6 height=600 lakes=0.7 rivers=0 soil=0.7 ice=0.2");
    const ffl_window window = window_around(0, 0, SIDE, 32); /* the solve's spacing */
    float *height = sample_heights(world, window),
          *water = sample_layer(world, window, FFL_LAYER_WATER);
    int wet = 0, alone = 0;
    for (int i = SIDE + 1; i < SIDE * SIDE - SIDE - 1; i++) {
        if (height[i] <= 0 || water[i] == 0 || (i + 1) % SIDE < 2)
            continue;
        int around = 0;
        for (int n = 0; n < 9; n++)
            around += water[i + (n / 3 - 1) * SIDE + n % 3 - 1] > 0;
        wet++;
        alone += around == 1;
    }
    assert_between(wet, 100, INFINITY);
    assert_int_equal(alone, 0);
    free(height), free(water);
    ffl_world_destroy(world);
}

static void each_dial_turns_its_own_thing(void **state)
{
#define ISLETS(rest, spacing)                                                                          \
    take_census(*state, "landmasses size=4000 land=0.55 height=450 " rest, 700, spacing)
    census low = ISLETS("lakes=0 rivers=0 cliffs=0 ruggedness=0", 4);
    assert_true(low.lakes == 0 && low.streams == 0);
    assert_true(ISLETS("lakes=1 rivers=0 cliffs=0 ruggedness=0", 4).lakes > 300);
    assert_true(ISLETS("lakes=0 rivers=1 cliffs=0 ruggedness=0", 4).streams > 100);
    assert_true(ISLETS("lakes=0 rivers=0 cliffs=0 ruggedness=1", 4).slope > 1.15 * low.slope);
    /* On islands this small, shores are cut from 2 m down. */
    assert_true(ISLETS("cliffs=1", 2).beach > 1.5 * ISLETS("cliffs=0", 2).beach);
}

static void other_nodes_can_place_coast_and_mountains(void **state)
{
    ffl_world *world = new_world(*state, 1,
                                 "radial radius=16000 inside=1 outside=-1; radial x=4000 radius=5000;"
                                 "landmasses height=1200 coast=@1 uplift=@2");
    float *height = sample_heights(world, window_around(0, 0, 200, 128));
    double east = 0, west = 0;
    for (int i = 0; i < 200 * 200; i++) {
        int column = i % 200 - 100, row = i / 200 - 100;
        double out = 128 * hypot(column, row);
        assert_true(out < 10000 || height[i] < 0);
        assert_true(out > 2000 || height[i] > 0);
        *(column > 0 ? &east : &west) += fmax(height[i], 0);
    }
    assert_true(east > 3 * west);
    free(height);
    ffl_world_destroy(world);
}

typedef struct reach {
    float height;
    int sample;
} reach;

static int highest_first(const void *a, const void *b)
{
    float p = ((const reach *)a)->height, q = ((const reach *)b)->height;
    return (p < q) - (p > q);
}

/* Routes by steepest descent, and fits slope ~ area^-concavity through the medians of two ranges of
 * catchment. Real land gives 0.25 to 0.6, and plain noise about 0.1. */
static void measure_drainage(const float *height, int side, double *concavity, double *straight)
{
    int count = side * side, *to = allocate(count, sizeof *to), *area = allocate(count, sizeof *area);
    reach *order = allocate(count, sizeof *order),
          *bins[2] = {allocate(count, sizeof *order), allocate(count, sizeof *order)};
    float *slope = allocate(count, sizeof *slope);
    for (int i = 0; i < count; i++) {
        order[i] = (reach){height[i], to[i] = i};
        bool inside = i > side && i < count - side - 1 && (i + 1) % side > 1 && height[i] > 0;
        for (int n = 0; inside && n < 9; n++) {
            int j = i + (n / 3 - 1) * side + n % 3 - 1;
            float fall = (height[i] - height[j]) / (n % 2 ? 1 : sqrtf(2));
            to[i] = fall > slope[i] ? j : to[i];
            slope[i] = fmaxf(slope[i], fall);
        }
    }
    qsort(order, count, sizeof *order, highest_first);
    int sizes[2] = {0}, channels = 0, straights = 0;
    for (int q = 0; q < count; q++) {
        int i = order[q].sample, run = 0;
        if (to[i] == i)
            continue;
        area[to[i]] += ++area[i];
        int bin = area[i] >= 10 && area[i] < 20 ? 0 : area[i] >= 300 && area[i] < 600 ? 1 : -1;
        if (bin >= 0)
            bins[bin][sizes[bin]++].height = slope[i];
        for (int j = i; area[i] >= 30 && run < 8 && to[j] - j == to[i] - i; j = to[j])
            run++;
        channels += area[i] >= 30;
        straights += run == 8;
    }
    for (int bin = 0; bin < 2; bin++)
        qsort(bins[bin], sizes[bin], sizeof *order, highest_first);
    *concavity = log((double)bins[0][sizes[0] / 2].height / bins[1][sizes[1] / 2].height) / log(30);
    *straight = (double)straights / channels;
    free(to), free(area), free(order), free(slope), free(bins[0]), free(bins[1]);
}

static void rivers_are_concave_and_seldom_straight(void **state)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        ffl_world *world = new_world(*state, seed, "landmasses land=0.37 height=1900");
        float *surface = sample_surface(world, window_around(0, 0, 400, 128));
        double concavity, straight;
        measure_drainage(surface, 400, &concavity, &straight);
        assert_between(concavity, 0.25, 0.6);
        assert_between(straight, 0, 0.05);
        free(surface);
        ffl_world_destroy(world);
    }
}

typedef struct tally {
    const ffl_world *world;
    int lines, wet, wide, lake_points;
    double small_width, small_count, large_width, large_count;
} tally;

static void check_line(void *user, const ffl_river_point *points, size_t count)
{
    tally *t = user;
    t->lines++;
    assert_true(count >= 2);
    for (size_t i = 1; i < count; i++) {
        const ffl_river_point *p = &points[i];
        assert_true(p->level <= p[-1].level && p->level >= 0);
        assert_true(hypot(p->x - p[-1].x, p->z - p[-1].z) < 20);
        if (p->in_lake && p[-1].in_lake && i % 2)
            t->lake_points += p->level == p[-1].level;
        bool large = p->catchment > 2e6;
        *(large ? &t->large_width : &t->small_width) += p->width;
        *(large ? &t->large_count : &t->small_count) += 1;
        if (p->width < 3 || p->level < 1 || i % 16)
            continue;
        ffl_window at = window_around(p->x + 1, p->z + 1, 1, 2);
        float *surface = sample_surface(t->world, at),
              *water = sample_layer(t->world, at, FFL_LAYER_WATER);
        assert_true(*surface <= p->level + 0.5f);
        t->wide++;
        t->wet += *water > 0 && *surface > p->level - 1.5f;
        free(surface), free(water);
    }
}

typedef struct hanging {
    ffl_window window;
    float *surface;
    int points;
    float worst;
} hanging;

/* Against the highest of the four samples around each point, since a steep river falls between them. */
static void measure_hanging(void *user, const ffl_river_point *points, size_t count)
{
    hanging *h = user;
    const int side = h->window.width;
    for (const ffl_river_point *p = points; p < points + count; p++) {
        const int64_t x = (int64_t)floor(p->x / h->window.spacing_x) - h->window.column,
                      z = (int64_t)floor(p->z / h->window.spacing_z) - h->window.row;
        if (x < 0 || z < 0 || x >= side - 1 || z >= side - 1)
            continue;
        const float *at = h->surface + z * side + x;
        const float over = p->level - fmaxf(fmaxf(at[0], at[1]), fmaxf(at[side], at[side + 1]));
        h->points++;
        h->worst = fmaxf(h->worst, over);
    }
}

static float highest_hang(ffl_context *context, uint64_t seed, const char *nodes, ffl_window window)
{
    ffl_world *world = new_world(context, seed, nodes);
    hanging h = {.window = window, .surface = sample_surface(world, window)};
    OK(ffl_world_rivers(world, &window, measure_hanging, &h, NULL, &error));
    assert_true(h.points > 20);
    free(h.surface);
    ffl_world_destroy(world);
    return h.worst;
}

static void rivers_hang_over_no_gully(void **state)
{
    assert_between(highest_hang(*state, 6,
                                "landmasses size=9000 land=0.6 height=900 rivers=0.8 soil=0.6 waves=1",
                                window_around(0, 0, 1200, 4)),
                   0, 0.5);
}

/* Here a river falls over a cliff, in line with a knot of hard rock. */
static void rivers_hang_over_no_sea_to_reach_a_stack(void **state)
{
    assert_between(
        highest_hang(
            *state, 5,
            "landmasses size=26000 land=0.5 height=1900 rivers=1 soil=0.75 waves=0.9 cliffs=0.2",
            window_around(7166, 7008, 100, 4)),
        0, 0.5);
}

static void river_lines_lie_on_the_water_and_widen_downstream(void **state)
{
    ffl_world *world = new_world(*state, 3, "landmasses size=20000 land=0.55 height=900 lakes=0.8");
    uint64_t dice = 1;
    double at[2];
    assert_true(find_place(world, window_around(0, 0, 300, 32), FFL_LAYER_FLOW, 3e6f, &dice, at));
    ffl_window window = window_around(at[0], at[1], 750, 4);
    tally t = {.world = world};
    OK(ffl_world_rivers(world, &window, check_line, &t, NULL, &error));
    assert_true(find_place(world, window_around(0, 0, 400, 32), FFL_LAYER_WATER, 5, &dice, at));
    window = window_around(at[0], at[1], 250, 4);
    OK(ffl_world_rivers(world, &window, check_line, &t, NULL, &error));
    assert_true(t.lines > 10 && t.wide > 10 && t.lake_points > 0);
    assert_true(t.wet > 0.9 * t.wide);
    assert_true(t.large_width / t.large_count > 2 * t.small_width / t.small_count);
    window = window_around(0, 0, 1000000, 4);
    REFUSED(FFL_ERROR_LIMIT, "at a time",
            ffl_world_rivers(world, &window, check_line, &t, NULL, &error));
    ffl_world_destroy(world);
}

static void a_blob_becomes_an_island_of_that_outline_and_height(void **state)
{
#define BLOBS                                                                                          \
    "radial x=700 z=1000 radius=600 inside=260; radial x=1350 z=900 radius=450 inside=110; add a=@1 "  \
    "b=@2"
    ffl_world *blob = new_world(*state, 1, BLOBS);
    ffl_world *island = new_world(*state, 1, BLOBS "; erode source=@3 area=0,0,2000,2000,");
    ffl_window window = square_cells(0, 0, 501, 501, 4);
    float *wanted = sample_heights(blob, window), *got = sample_surface(island, window);
    double land = 0, moved = 0, peaks[2] = {0}, error = 0;
    for (int i = 0; i < 501 * 501; i++) {
        land += wanted[i] > 0;
        moved += (wanted[i] > 0) != (got[i] > 0);
        error += fabsf(wanted[i] - got[i]);
        peaks[i % 501 > 300] = fmax(peaks[i % 501 > 300], got[i]);
    }
    assert_between(moved / land, 0, 0.15);
    assert_between(peaks[0], 200, 320);
    assert_between(peaks[1], 80, 145);
    assert_between(error / land, 3, 25);
    assert_int_equal(count_trapped(got, 501, 501), 0);
    free(wanted), free(got);
    ffl_world_destroy(blob), ffl_world_destroy(island);
}

static void a_frayed_coast_and_a_raised_sea_trap_no_water(void **state)
{
    ffl_world *world =
        new_world(*state, 1,
                  "radial radius=800 plateau=0.99 inside=200 outside=64; radial radius=150 inside=0 "
                  "outside=900; min a=@1 b=@2;"
                  "erode source=@3 roughen=1 area=-1000,-1000,1000,1000,; world sea_level=64");
    for (int spacing = 16; spacing >= 4; spacing /= 2) {
        ffl_window window = window_around(0, 0, 2000 / spacing, spacing);
        float *surface = sample_surface(world, window);
        assert_true(surface[0] == 64);
        assert_int_equal(count_trapped(surface, window.width, window.height), 0);
        free(surface);
    }
    ffl_world_destroy(world);
}

static void views_too_coarse_to_solve_have_about_the_same_heights(void **state)
{
    const char *const nodes[] = {"landmasses size=2000", "landmasses size=40000"};
    const double layout[] = {64, 1024};
    for (int n = 0; n < 2; n++) {
        census solved = take_census(*state, nodes[n], 200, layout[n]),
               likeness = take_census(*state, nodes[n], 100, 2 * layout[n]);
        assert_between(likeness.land / solved.land, 0.75, 1.33);
        assert_between(likeness.mean / solved.mean, 0.6, 1.6);
    }
}

static void a_map_with_no_sea_drains_off_its_edges(void **state)
{
    enum { SIDE = 65 };
    static float bowl[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        bowl[i] = (float)(900 + 120 * sin(column * 0.15) * cos(row * 0.11) + row);
    }
    ffl_recipe *recipe = new_recipe(*state, 2, "heightmap; erode source=@1 lakes=0.8");
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SIDE;
    raster.spacing_x = raster.spacing_z = 25;
    raster.heights = bowl;
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    for (int spacing = 16; spacing >= 2; spacing /= 2) {
        int side = 1600 / spacing + 1;
        float *surface = sample_surface(world, square_cells(0, 0, side, side, spacing));
        assert_int_equal(count_trapped(surface, side, side), 0);
        for (int i = 0; i < side * side; i++)
            assert_between(surface[i], 740, 1180);
        free(surface);
    }
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

static void settings_that_cannot_make_land_are_refused(void **state)
{
    static const char *const CASES[][2] = {{"landmasses coast=1", "for sea"},
                                           {"noise offset=-2; landmasses coast=@1", "for land"},
                                           {"noise; erode source=@1", "finite source"},
                                           {"erode source=5 area=0,0,9,9,", "pixel size"},
                                           {"erode source=5 area=0,0,9e5,9e5,", "pixel size"},
                                           {"erode source=-5 area=0,0,99,99,", "nothing to erode"},
                                           {"erode source=5e4 area=0,0,99,99,", "range"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ffl_recipe *recipe = new_recipe(*state, 1, CASES[i][0]);
        ffl_world *world;
        ffl_error error;
        assert_int_not_equal(ffl_world_create(recipe, &world, &error), FFL_OK);
        assert_non_null(strstr(error.message, CASES[i][1]));
        ffl_recipe_destroy(recipe);
    }
}

static int make_context(void **state)
{
    *state = new_context(2, NULL);
    return 0;
}

static int destroy_context(void **state)
{
    ffl_context_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(share_of_land_and_height_are_as_asked),
        cmocka_unit_test(weathered_land_has_lakes_but_no_ponds_of_one_sample),
        cmocka_unit_test(each_dial_turns_its_own_thing),
        cmocka_unit_test(other_nodes_can_place_coast_and_mountains),
        cmocka_unit_test(rivers_are_concave_and_seldom_straight),
        cmocka_unit_test(rivers_hang_over_no_gully),
        cmocka_unit_test(rivers_hang_over_no_sea_to_reach_a_stack),
        cmocka_unit_test(river_lines_lie_on_the_water_and_widen_downstream),
        cmocka_unit_test(a_blob_becomes_an_island_of_that_outline_and_height),
        cmocka_unit_test(a_frayed_coast_and_a_raised_sea_trap_no_water),
        cmocka_unit_test(views_too_coarse_to_solve_have_about_the_same_heights),
        cmocka_unit_test(a_map_with_no_sea_drains_off_its_edges),
        cmocka_unit_test(settings_that_cannot_make_land_are_refused),
    };
    return cmocka_run_group_tests(tests, make_context, destroy_context);
}
