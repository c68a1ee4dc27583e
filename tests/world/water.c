/* Under any graph of nodes, lakes are level, water has banks, rivers never climb, and the layers and
 * the river lines agree. */
#include "erosion/survey.h"
#include "world/water_survey.h"

#include <stdio.h>
#include <string.h>

#define LAND "landmasses size=9000 land=0.6 height=450 lakes=0.9 rivers=0.7"
#define STEEP "landmasses size=40000 land=0.6 rivers=0.7"

/* Looks at a lake and at a river, each on a lattice of the land's own and between its samples. Rivers
 * are graded along their middles, so a few samples at their edges and meetings are off; and a trickle
 * that is narrower than a sample is a line with no wet sample. */
static water_totals survey_world(ffl_context *context, uint64_t seed, const char *nodes, int slivers)
{
    ffl_world *world = new_world(context, 1, nodes);
    water_totals t = {0};
    uint64_t dice = seed;
    for (int k = 0; k < 4; k++) {
        double at[2];
        if (find_place(world, window_around(0, 0, 400, 16), k % 2 ? FFL_LAYER_FLOW : FFL_LAYER_WATER,
                       k % 2 ? 8e5f : 0.5f, &dice, at))
            survey_water(world, window_around(at[0], at[1], SURVEY_SIDE, k < 2 ? 2 : 3), &t);
    }
    ffl_world_destroy(world);
    if (t.leaking > t.still / 5000 + slivers || t.stray + t.spilling > 0.03 * t.running ||
        t.agreeing < 0.88 * t.points)
        fail_msg("%d of %d still samples leak; of %d running, %d are too high and %d spill; %d of %d "
                 "points agree: %s",
                 t.leaking, t.still, t.running, t.stray, t.spilling, t.agreeing, t.points, nodes);
    return t;
}

/* Appends nodes that reshape node `*last`, and moves that on to the last of them. */
static void add_random_nodes(char *text, size_t size, int *last, uint64_t *dice)
{
    const int n = *last, salt = roll_int(dice, 1, 99);
    const double share = roll_real(dice, 0, 1);
    size_t used = strlen(text);
    text += used, size -= used;
    switch (roll_int(dice, 0, 11)) {
    case 0:
        snprintf(text, size, "; curve source=@%d points=-50,-50,0,0,%g,90,500,380,", n,
                 30 + 150 * share);
        break;
    case 1:
        snprintf(text, size, "; ledges source=@%d steepness=%g", n, 2 + 5 * share);
        break;
    case 2:
        snprintf(text, size, "; warp source=@%d distance=%g scale=700 octaves=2 salt=%d", n,
                 20 + 150 * share, salt);
        break;
    case 3:
        snprintf(text, size, "; noise scale=300 octaves=3 factor=%g salt=%d; add a=@%d b=@%d",
                 0.2 + 6 * share, salt, n, n + 1);
        ++*last;
        break;
    case 4:
        snprintf(text, size, "; multiply a=@%d b=%g", n, 0.4 + 1.5 * share);
        break;
    case 5:
        snprintf(text, size,
                 "; " LAND " salt=1; noise scale=5000 octaves=1 salt=%d; blend a=@%d b=@%d "
                 "selector=@%d from=-0.1 to=0.1",
                 salt, n, n + 1, n + 2);
        *last += 2;
        break;
    case 6:
        snprintf(text, size, "; " LAND " salt=1; max a=@%d b=@%d smooth=%g", n, n + 1, 10 * share);
        ++*last;
        break;
    case 7:
        snprintf(text, size,
                 "; stamp source=@%d shape=path mode=%s height=%g width=300 blend=60 "
                 "points=-3000,-2000,3000,0,-3000,2000,",
                 n, salt % 2 ? "level" : "lower", 5 + 30 * share);
        break;
    case 8:
        snprintf(text, size, "; terrace source=@%d step=%g riser=0.7", n, 3 + 20 * share);
        break;
    case 9:
        snprintf(text, size, "; blur source=@%d radius=%g", n, 1.5 + 3 * share);
        break;
    case 10:
        snprintf(text, size, "; clamp source=@%d high=%g", n, 60 + 200 * share);
        break;
    default:
        snprintf(text, size, "; gamma source=@%d power=%g", n, 0.8 + 0.3 * share);
    }
    ++*last;
}

static void random_graphs_keep_their_water_in_order(void **state)
{
    water_totals all = {0};
    for (uint64_t seed = 1; seed <= 20; seed++) {
        char nodes[2000] = LAND;
        uint64_t dice = seed;
        for (int last = 1, count = seed == 1 ? 0 : seed < 14 ? 1 : 3; count; count--)
            add_random_nodes(nodes, sizeof nodes, &last, &dice);
        water_totals t = survey_world(*state, seed, nodes, 0);
        all =
            (water_totals){all.still + t.still,      all.leaking + t.leaking,   all.running + t.running,
                           all.stray + t.stray,      all.spilling + t.spilling, all.points + t.points,
                           all.agreeing + t.agreeing};
    }
    assert_true(all.still > 100000 && all.running > 10000 && all.points > 5000);
    assert_between(all.stray + all.spilling, 0, 0.005 * all.running);
    assert_between(all.agreeing, 0.97 * all.points, all.points);
}

/* A crease can show the edge of a stream without its middle, and that sliver of water has no line. */
static void every_copy_of_folded_land_keeps_its_water_in_order(void **state)
{
    static const char *const FOLDED[] = {
        LAND "; warp source=@1 distance=900 scale=900",
        LAND
        "; warp source=@1 distance=700 scale=1000 octaves=2; noise scale=900 factor=2; add a=@2 b=@3",
        LAND
        "; noise scale=800 octaves=1 factor=900; warp source=@1 distance=0 x=@2; multiply a=@3 b=1.3"};
    for (size_t i = 0; i < COUNT_OF(FOLDED); i++) {
        const water_totals t = survey_world(*state, i + 1, FOLDED[i], 10);
        assert_true(t.still > 1000 && t.running > 500 && t.points > 200);
    }
}

static int count_fresh(const ffl_world *world, ffl_window window)
{
    float *height = sample_heights(world, window),
          *water = sample_layer(world, window, FFL_LAYER_WATER);
    int count = 0;
    for (int i = 0; i < window.width * window.height; i++)
        count += height[i] > 0 && water[i] > 0;
    free(height), free(water);
    return count;
}

static void assert_same_layer(const ffl_world *a, const ffl_world *b, ffl_window window,
                              ffl_layer layer)
{
    float *first = sample_layer(a, window, layer), *second = sample_layer(b, window, layer);
    assert_memory_equal(first, second, (size_t)window.width * window.height * sizeof *first);
    free(first), free(second);
}

static void each_side_of_a_blend_has_its_own_water(void **state)
{
    ffl_world *a = new_world(*state, 1, LAND), *b = new_world(*state, 1, LAND " salt=1");
    ffl_world *only_b = new_world(*state, 1, LAND "; " LAND " salt=1; blend a=@1 b=@2 selector=1");
    ffl_world *only_a = new_world(*state, 1, LAND "; " LAND " salt=1; blend a=@1 b=@2 selector=0");
    ffl_window window = window_around(0, 0, 500, 8);
    assert_true(count_fresh(a, window) > 500 && count_fresh(b, window) > 500);
    assert_same_layer(a, only_a, window, FFL_LAYER_WATER);
    assert_same_layer(b, only_b, window, FFL_LAYER_WATER);
    assert_same_layer(b, only_b, window, FFL_LAYER_FLOW);
    ffl_world_destroy(a), ffl_world_destroy(b), ffl_world_destroy(only_a), ffl_world_destroy(only_b);
}

static void nodes_that_keep_the_order_of_heights_keep_the_water(void **state)
{
    static const char *const KEEPERS[] = {LAND "; warp source=@1 distance=60",
                                          LAND "; multiply a=@1 b=2", LAND "; ledges source=@1",
                                          LAND "; curve source=@1 points=-50,-50,0,0,80,120,600,400,"};
    ffl_world *plain = new_world(*state, 1, LAND);
    ffl_window window = window_around(0, 0, 600, 7);
    int wet = count_fresh(plain, window);
    for (size_t i = 0; i < COUNT_OF(KEEPERS); i++) {
        ffl_world *world = new_world(*state, 1, KEEPERS[i]);
        assert_between(count_fresh(world, window), 0.85 * wet, 1.15 * wet);
        ffl_world_destroy(world);
    }
    ffl_world_destroy(plain);
}

static void fail_on_line(void *user, const ffl_river_point *points, size_t count)
{
    (void)user;
    fail_msg("a river of %d points from %g, %g", (int)count, points->x, points->z);
}

static void a_level_stamp_is_dry(void **state)
{
    ffl_world *world = new_world(*state, 1, LAND "; stamp source=@1 radius=3000 height=300");
    ffl_window window = window_around(0, 0, 500, 8);
    assert_int_equal(count_fresh(world, window), 0);
    float *flow = sample_layer(world, window, FFL_LAYER_FLOW);
    for (int i = 0; i < 500 * 500; i++)
        assert_true(flow[i] == 0);
    free(flow);
    OK(ffl_world_rivers(world, &window, fail_on_line, NULL, NULL, &error));
    ffl_world_destroy(world);
}

/* Grading looks upstream and round lakes, far outside any window. */
static void reshaped_water_is_the_same_in_any_window(void **state)
{
    static const char *const NODES = LAND "; warp source=@1; noise scale=200 factor=2; add a=@2 b=@3";
    ffl_world *world = new_world(*state, 1, NODES);
    uint64_t dice = 3;
    double at[2];
    assert_true(find_place(world, window_around(0, 0, 400, 16), FFL_LAYER_FLOW, 8e5f, &dice, at));
    ffl_window whole = window_around(at[0], at[1], 300, 2);
    ffl_context *fresh = new_context(1, "scalar");
    ffl_world *again = new_world(fresh, 1, NODES);
    assert_true(count_fresh(world, whole) > 100);
    for (ffl_layer layer = FFL_LAYER_WATER; layer <= FFL_LAYER_FLOW; layer++) {
        float *all = sample_layer(world, whole, layer);
        for (int part = 99; part >= 0; part--) {
            int column = part % 10 * 30, row = part / 10 * 30;
            float *some = sample_layer(
                again, square_cells(whole.column + column, whole.row + row, 30, 30, 2), layer);
            for (int j = 0; j < 30; j++)
                assert_memory_equal(some + j * 30, all + (row + j) * 300 + column, 30 * sizeof *some);
            free(some);
        }
        free(all);
    }
    ffl_world_destroy(world), ffl_world_destroy(again);
    ffl_context_destroy(fresh);
}

typedef struct watch {
    const ffl_world *world;
    double spacing;
    int points, agreeing;
} watch;

static float value_near(const watch *w, const ffl_river_point *p, ffl_layer layer)
{
    float *value = sample_layer(
        w->world,
        square_cells(llround(p->x / w->spacing), llround(p->z / w->spacing), 1, 1, w->spacing), layer);
    float found = *value;
    free(value);
    return found;
}

static void look_for_water(void *user, const ffl_river_point *points, size_t count)
{
    watch *w = user;
    for (const ffl_river_point *p = points; p < points + count; p++)
        if (p->width > w->spacing && p->level > 0) {
            w->points++;
            w->agreeing += value_near(w, p, FFL_LAYER_WATER) > 0.1f &&
                           value_near(w, p, FFL_LAYER_FLOW) > 0.3f * p->catchment;
        }
}

static void a_river_wider_than_a_sample_shows_at_any_spacing(void **state)
{
    ffl_world *world = new_world(*state, 1,
                                 "radial x=20000 z=0 radius=60000 inside=300 outside=40; erode "
                                 "source=@1 area=0,-30000,60000,30000, lakes=0");
    static const double SPACINGS[] = {32, 40};
    for (size_t i = 0; i < COUNT_OF(SPACINGS); i++) {
        watch w = {world, SPACINGS[i], 0, 0};
        ffl_window window = window_around(30000, 0, (int)(50000 / w.spacing), w.spacing);
        OK(ffl_world_rivers(world, &window, look_for_water, &w, NULL, &error));
        assert_true(w.points > 20);
        assert_between(w.agreeing, 0.97 * w.points, w.points);
    }
    ffl_world_destroy(world);
}

static void look_for_ground(void *user, const ffl_river_point *points, size_t count)
{
    watch *w = user;
    for (const ffl_river_point *p = points; p < points + count; p++) {
        assert_true(p == points || p->level <= p[-1].level);
        w->points++;
        w->agreeing += fabsf(value_near(w, p, FFL_LAYER_HEIGHT) + value_near(w, p, FFL_LAYER_WATER) -
                             p->level) < 0.01f;
    }
}

static void coarse_lines_lie_on_the_coarse_ground_and_are_few(void **state)
{
    static const char *const NODES[] = {LAND, LAND "; multiply a=@1 b=1.7"};
    for (size_t i = 0; i < COUNT_OF(NODES); i++) {
        watch w = {new_world(*state, 1, NODES[i]), 128, 0, 0};
        ffl_window window = window_around(0, 0, 200, w.spacing);
        OK(ffl_world_rivers(w.world, &window, look_for_ground, &w, NULL, &error));
        assert_between(w.points, 100, 0.05 * 200 * 200);
        assert_int_equal(w.agreeing, w.points);
        ffl_world_destroy((ffl_world *)w.world);
    }
}

/* The sea itself is level only to a float's rounding, so it is marked as the outlet that it is. */
static void a_raised_or_lowered_sea_still_drains(void **state)
{
    static const float LEVELS[] = {31.7f, -4, -25, -25};
    static const char *const AFTER[] = {"", "", "", "; multiply a=@1 b=1.5"};
    for (size_t i = 0; i < COUNT_OF(LEVELS); i++) {
        char nodes[200];
        snprintf(nodes, sizeof nodes, LAND "%s; world sea_level=%.9g", AFTER[i], LEVELS[i]);
        ffl_world *world = new_world(*state, 1, nodes);
        for (int spacing = 16; spacing >= (*AFTER[i] ? 16 : 8); spacing /= 2) {
            enum { WIDE = 600 };
            float *surface = sample_surface(world, window_around(0, 0, WIDE, spacing));
            int sea = 0;
            for (int n = 0; n < WIDE * WIDE; n++)
                if (surface[n] < LEVELS[i] + 1e-4f) {
                    assert_near(surface[n], LEVELS[i], 1e-4);
                    surface[n] = -INFINITY;
                    sea++;
                }
            assert_true(sea > 0);
            assert_int_equal(count_trapped(surface, WIDE, WIDE), 0);
            free(surface);
        }
        ffl_world_destroy(world);
    }
}

static void a_lowered_sea_leaves_no_lakes_on_other_ground(void **state)
{
    ffl_world *world =
        new_world(*state, 1,
                  LAND "; noise scale=300 factor=9 offset=10; blend a=@1 b=@2 selector=1; "
                       "world sea_level=-25");
    assert_int_equal(count_fresh(world, window_around(0, 0, 100, 64)), 0);
    ffl_world_destroy(world);
}

static void a_road_leaves_the_lakes_of_a_bared_sea_bed(void **state)
{
    ffl_world *plain = new_world(*state, 1, LAND "; world sea_level=-25");
    ffl_world *world = new_world(*state, 1, LAND "; road points=0,0,200,100,; world sea_level=-25");
    const ffl_window window = window_around(0, 0, 300, 32);
    float *water = sample_layer(world, window, FFL_LAYER_WATER),
          *height = sample_heights(plain, window),
          *wanted = sample_layer(plain, window, FFL_LAYER_WATER);
    int ponds = 0;
    for (int i = 0; i < 300 * 300; i++)
        if (height[i] > -20 && height[i] < -5 && wanted[i] > 0) {
            ponds++;
            assert_true(water[i] > 0);
        }
    assert_true(ponds > 20);
    free(height), free(water), free(wanted);
    ffl_world_destroy(world), ffl_world_destroy(plain);
}

static void look_for_surface(void *user, const ffl_river_point *points, size_t count)
{
    watch *w = user;
    for (const ffl_river_point *p = points; p < points + count; p++) {
        assert_true(p == points || p->level <= p[-1].level);
        ffl_window cell = square_cells((int64_t)floor(p->x / w->spacing),
                                       (int64_t)floor(p->z / w->spacing), 2, 2, w->spacing);
        float *top = sample_surface(w->world, cell);
        w->points++;
        w->agreeing += p->level < fmaxf(fmaxf(top[0], top[1]), fmaxf(top[2], top[3])) + 1 &&
                       p->level > fminf(fminf(top[0], top[1]), fminf(top[2], top[3])) - 1;
        free(top);
    }
}

static void lines_lie_on_steep_streams_and_on_ground_with_no_channels(void **state)
{
    static const char *const NODES[] = {STEEP, STEEP "; multiply a=@1 b=1.5"};
    for (int i = 0; i < 4; i++) {
        watch w = {new_world(*state, 1, NODES[i % 2]), i < 2 ? 4 : 32, 0, 0};
        ffl_window window = window_around(0, 0, i < 2 ? 1000 : 400, w.spacing);
        OK(ffl_world_rivers(w.world, &window, look_for_surface, &w, NULL, &error));
        assert_true(w.points > 1000);
        assert_between(w.agreeing, 0.97 * w.points, w.points);
        ffl_world_destroy((ffl_world *)w.world);
    }
}

typedef struct gathering {
    ffl_river_point points[20000];
    int count, missing;
} gathering;

static void gather(void *user, const ffl_river_point *points, size_t count)
{
    gathering *g = user;
    assert_true(g->count + count <= COUNT_OF(g->points));
    memcpy(g->points + g->count, points, count * sizeof *points);
    g->count += (int)count;
}

static void look_up(void *user, const ffl_river_point *points, size_t count)
{
    gathering *g = user;
    for (const ffl_river_point *p = points; p < points + count; p++) {
        int i = 0;
        while (i < g->count &&
               (g->points[i].x != p->x || g->points[i].z != p->z || g->points[i].level != p->level))
            i++;
        g->missing += i == g->count;
    }
}

static void lines_have_the_same_levels_in_any_window(void **state)
{
    ffl_world *world = new_world(*state, 1, STEEP "; noise scale=200 factor=2; add a=@1 b=@2");
    for (int spacing = 8; spacing <= 32; spacing *= 4) {
        gathering *g = allocate(1, sizeof *g);
        const int part = 400 / spacing;
        ffl_window window = window_around(0, 0, 12 * part, spacing);
        OK(ffl_world_rivers(world, &window, gather, g, NULL, &error));
        assert_true(g->count > 300);
        for (int n = 0; n < 100; n++) {
            window = square_cells((n % 10 - 5) * part, (n / 10 - 5) * part, part, part, spacing);
            OK(ffl_world_rivers(world, &window, look_up, g, NULL, &error));
        }
        assert_int_equal(g->missing, 0);
        free(g);
    }
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_keep_their_water_in_order),
        cmocka_unit_test(every_copy_of_folded_land_keeps_its_water_in_order),
        cmocka_unit_test(each_side_of_a_blend_has_its_own_water),
        cmocka_unit_test(nodes_that_keep_the_order_of_heights_keep_the_water),
        cmocka_unit_test(a_level_stamp_is_dry),
        cmocka_unit_test(reshaped_water_is_the_same_in_any_window),
        cmocka_unit_test(a_river_wider_than_a_sample_shows_at_any_spacing),
        cmocka_unit_test(coarse_lines_lie_on_the_coarse_ground_and_are_few),
        cmocka_unit_test(a_raised_or_lowered_sea_still_drains),
        cmocka_unit_test(a_lowered_sea_leaves_no_lakes_on_other_ground),
        cmocka_unit_test(a_road_leaves_the_lakes_of_a_bared_sea_bed),
        cmocka_unit_test(lines_lie_on_steep_streams_and_on_ground_with_no_channels),
        cmocka_unit_test(lines_have_the_same_levels_in_any_window),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
