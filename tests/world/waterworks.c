/* Lakes and rivers come out as ordered, and natural water gives way to features. */
#include "erosion/survey.h"
#include "world/water_survey.h"

#include <stdio.h>

#define HILLS "noise scale=900 octaves=7 factor=60 offset=120;"
#define CONE "radial radius=4000 inside=400 outside=-20; noise scale=500 factor=8; add a=@1 b=@2;"
#define LAND "landmasses size=9000 land=0.6 height=450 lakes=0.9 rivers=0.7"
#define STREAMS "landmasses size=9000 land=0.6 height=450 lakes=0 rivers=0.7"
#define RIVER "river name=ash width=12 points=900,0,1600,300,2400,-100,3900,0,"

typedef struct spot {
    float height, water, flow;
} spot;

static spot spot_at(const ffl_world *world, double x, double z)
{
    static const ffl_layer LAYERS[] = {FFL_LAYER_HEIGHT, FFL_LAYER_WATER, FFL_LAYER_FLOW};
    float values[3];
    for (int i = 0; i < 3; i++) {
        float *value = sample_layer(world, square_cells(llround(x), llround(z), 1, 1, 1), LAYERS[i]);
        values[i] = *value;
        free(value);
    }
    return (spot){values[0], values[1], values[2]};
}

static void assert_in_order(const water_totals *t)
{
    assert_between(t->leaking, 0, t->still / 2000.0);
    assert_between(t->stray + t->spilling, 0, 0.01 * t->running);
    assert_between(t->agreeing, 0.95 * t->points, t->points);
}

/* The lines of a window: how near they come to a place, and how low they end. */
typedef struct lines {
    double x, z;
    double nearest, length;
    float lowest, level_there;
} lines;

static void see_line(void *user, const ffl_river_point *points, size_t count)
{
    lines *l = user;
    for (const ffl_river_point *p = points; p < points + count; p++) {
        assert_true(p == points || p->level <= p[-1].level);
        const double apart = hypot(p->x - l->x, p->z - l->z);
        l->level_there = apart < l->nearest ? p->level : l->level_there;
        l->nearest = fmin(l->nearest, apart);
        l->lowest = fminf(l->lowest, p->level);
        l->length += p == points ? 0 : hypot(p->x - p[-1].x, p->z - p[-1].z);
    }
}

static lines lines_near(const ffl_world *world, double x, double z, double radius)
{
    lines l = {x, z, INFINITY, 0, INFINITY, 0};
    const ffl_window window = window_around(x, z, (int)(radius / 2), 4);
    OK(ffl_world_rivers(world, &window, see_line, &l, NULL, &error));
    return l;
}

static void a_lake_stands_at_its_level_on_any_ground(void **state)
{
    static const char *const GROUNDS[] = {HILLS, CONE, LAND ";"};
    static const float LEVELS[] = {80.5f, 150};
    for (size_t n = 0; n < 2 * COUNT_OF(GROUNDS); n++) {
        char nodes[300];
        const float level = LEVELS[n % 2];
        snprintf(nodes, sizeof nodes, "%s lake x=2000 z=100 radius=200 depth=9 level=%g",
                 GROUNDS[n / 2], level);
        ffl_world *world = new_world(*state, n + 1, nodes);
        const spot middle = spot_at(world, 2000, 100);
        assert_near(middle.height + middle.water, level, 1e-4);
        assert_between(middle.water, 8, 9.1);
        water_totals t = {0};
        survey_water(world, window_around(2000, 100, SURVEY_SIDE, 3), &t);
        assert_true(t.still > 6000);
        assert_in_order(&t);
        ffl_world_destroy(world);
    }
}

static void a_lake_has_an_outflow_unless_it_is_told_not_to(void **state)
{
    ffl_world *open = new_world(*state, 1, CONE "lake x=2000 z=0 radius=150 bays=0 level=190");
    ffl_world *shut = new_world(*state, 1, CONE "lake x=2000 z=0 radius=150 level=190 outflow=none");
    const lines out = lines_near(open, 2000, 0, 2000);
    assert_between(out.nearest, 100, 152);
    assert_near(out.level_there, 190, 0.01);
    assert_true(out.length > 500 && out.lowest < 150);
    assert_true(lines_near(shut, 2000, 0, 2000).length == 0);
    ffl_world_destroy(open), ffl_world_destroy(shut);
}

static void a_river_runs_through_its_points_to_the_sea(void **state)
{
    static const double POINTS[][2] = {{1600, 300}, {2400, -100}};
    ffl_world *world = new_world(*state, 1, CONE RIVER);
    water_totals t = {0};
    for (size_t i = 0; i < COUNT_OF(POINTS); i++) {
        const spot on = spot_at(world, POINTS[i][0], POINTS[i][1]);
        const lines l = lines_near(world, POINTS[i][0], POINTS[i][1], 100);
        assert_near(l.nearest, 0, 0.01);
        assert_near(on.height + on.water, l.level_there, 0.1);
        assert_true(on.water > 0.3f && on.flow > 1e6f);
        survey_water(world, window_around(POINTS[i][0], POINTS[i][1], SURVEY_SIDE, 2), &t);
    }
    assert_true(t.running > 2000 && t.points > 100);
    assert_in_order(&t);
    assert_true(lines_near(world, 3900, 0, 1000).lowest == 0);
    ffl_world_destroy(world);
}

static void a_river_that_ends_on_low_land_runs_on_to_the_sea(void **state)
{
    /* The plain is 0.5 m high, so the river's bed is under the sea's level. The coast is near 3750. */
    ffl_world *world = new_world(*state, 1,
                                 "radial radius=4000 inside=400 outside=-5; clamp source=@1 high=0.5; "
                                 "river width=12 points=2800,0,3600,0,");
    assert_true(lines_near(world, 3700, 0, 300).nearest < 50);
    ffl_world_destroy(world);
}

static void a_river_that_ends_on_a_hillside_runs_on(void **state)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        ffl_world *world = new_world(*state, seed, CONE "river width=8 points=900,0,1700,100,");
        assert_true(lines_near(world, 1700, 100, 400).lowest <
                    lines_near(world, 1700, 100, 20).lowest - 5);
        ffl_world_destroy(world);
    }
}

static void a_river_is_as_wide_as_ordered(void **state)
{
    ffl_world *world = new_world(*state, 1, CONE "river width=20 meander=0 points=500,0,3900,0,");
    float *water = sample_layer(world, square_cells(2400, -50, 1, 100, 1), FFL_LAYER_WATER);
    int wet = 0;
    for (int i = 0; i < 100; i++)
        wet += water[i] > 0;
    assert_between(wet, 19, 21);
    free(water);
    ffl_world_destroy(world);
}

/* The share of the ground in a strip beside a straight river from which water runs to it. */
static double share_draining_to_river(const ffl_world *world)
{
    enum { WIDE = 200, DEEP = 60 };
    float *h = sample_surface(world, square_cells(200, -DEEP / 2, WIDE, DEEP, 8));
    int reaching = 0, count = 0;
    for (int start = 10 * WIDE; start < (DEEP - 10) * WIDE; start++) {
        int i, next = start;
        do {
            i = next;
            for (int n = 0; n < 9 && i > WIDE && i < (DEEP - 1) * WIDE - 1; n++)
                next = h[i + (n / 3 - 1) * WIDE + n % 3 - 1] < h[next]
                           ? i + (n / 3 - 1) * WIDE + n % 3 - 1
                           : next;
        } while (next != i);
        count += start % WIDE < WIDE / 2;
        reaching += start % WIDE < WIDE / 2 && abs(i / WIDE - DEEP / 2) <= 1;
    }
    free(h);
    return (double)reaching / count;
}

static void the_land_beside_a_river_drains_to_it(void **state)
{
    ffl_world *bare = new_world(*state, 1, CONE "world");
    ffl_world *world = new_world(*state, 1, CONE "river width=12 meander=0 points=500,0,3900,0,");
    assert_between(share_draining_to_river(bare), 0, 0.2);
    assert_between(share_draining_to_river(world), 0.5, 1);
    ffl_world_destroy(bare), ffl_world_destroy(world);
}

static void a_tributary_meets_its_river_at_one_level(void **state)
{
    ffl_world *world = new_world(*state, 1, CONE RIVER "; river width=6 points=1200,-700,2400,-100,");
    water_totals t = {0};
    survey_water(world, window_around(2400, -100, SURVEY_SIDE, 1), &t);
    assert_true(t.running > 2500);
    assert_in_order(&t);
    ffl_world_destroy(world);
}

static void a_natural_stream_goes_round_a_pad(void **state)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        ffl_world *bare = new_world(*state, seed, LAND);
        uint64_t dice = seed;
        double at[2];
        assert_true(find_place(bare, window_around(0, 0, 400, 16), FFL_LAYER_FLOW, 8e5f, &dice, at));
        const lines before = lines_near(bare, at[0], at[1], 400);
        char nodes[300];
        snprintf(nodes, sizeof nodes, LAND "; pad x=%g z=%g radius=40 height=%g", at[0], at[1],
                 before.level_there + 3);
        ffl_world *world = new_world(*state, seed, nodes);
        const lines after = lines_near(world, at[0], at[1], 400);
        assert_true(before.nearest < 20 && after.nearest > 40);
        assert_true(after.length > 0.7 * before.length);
        assert_true(spot_at(world, at[0], at[1]).water == 0);
        water_totals t = {0};
        survey_water(world, window_around(at[0], at[1], SURVEY_SIDE, 2), &t);
        assert_in_order(&t);
        ffl_world_destroy(bare), ffl_world_destroy(world);
    }
}

static void the_bed_beyond_a_lake_that_takes_a_stream_is_dry(void **state)
{
    ffl_world *bare = new_world(*state, 1, STREAMS);
    uint64_t dice = 1;
    double at[2];
    assert_true(find_place(bare, window_around(0, 0, 400, 16), FFL_LAYER_FLOW, 8e5f, &dice, at));
    char nodes[300];
    snprintf(nodes, sizeof nodes, STREAMS "; lake x=%g z=%g radius=40 bays=0 outflow=none", at[0],
             at[1]);
    ffl_world *world = new_world(*state, 1, nodes);
    const ffl_window window = window_around(at[0], at[1], 90, 2);
    float *flow = sample_layer(bare, window, FFL_LAYER_FLOW),
          *before = sample_layer(bare, window, FFL_LAYER_WATER),
          *after = sample_layer(world, window, FFL_LAYER_WATER), inflow = 0;
    for (int n = 0; n < 90 * 90; n++)
        inflow = abs(n % 90 - 45) < 8 && abs(n / 90 - 45) < 8 ? fmaxf(inflow, flow[n]) : inflow;
    int was_wet[2] = {0}, is_wet[2] = {0}; /* above the lake, and below it */
    for (int j = 0, n = 0; j < 90; j++)
        for (int i = 0; i < 90; i++, n++)
            if (before[n] > 0 && fabs(hypot(i - 45, j - 45) - 36) < 9) {
                was_wet[flow[n] >= inflow]++;
                is_wet[flow[n] >= inflow] += after[n] > 0;
            }
    assert_true(was_wet[1] > 10 && is_wet[0] > 10);
    assert_int_equal(is_wet[1], 0);
    free(flow), free(before), free(after);
    ffl_world_destroy(bare), ffl_world_destroy(world);
}

/* The most by which a sample of land lies under all eight around it. */
static float deepest_pit(const ffl_world *world, ffl_window window)
{
    float *top = sample_surface(world, window), deepest = 0;
    for (int j = 1; j + 1 < window.height; j++)
        for (int i = 1; i + 1 < window.width; i++) {
            const float *at = top + j * window.width + i;
            float rim = INFINITY;
            for (int n = 0; n < 9; n++)
                rim = n == 4 ? rim : fminf(rim, at[(n / 3 - 1) * window.width + n % 3 - 1]);
            deepest = *at > 0 ? fmaxf(deepest, rim - *at) : deepest;
        }
    free(top);
    return deepest;
}

static void a_peak_leaves_no_pits(void **state)
{
    ffl_world *world = new_world(*state, 3, LAND "; peak x=0 z=0 radius=400 height=520");
    assert_between(deepest_pit(world, window_around(0, 0, 220, 4)), 0, 0.25);
    ffl_world_destroy(world);
}

static void a_pad_stays_level_beside_a_lake_or_a_peak_in_either_order(void **state)
{
    static const char *const PAD = "pad x=2280 z=0 radius=60 height=150";
    static const char *const OTHERS[] = {"lake x=2000 z=0 radius=200 bays=0 level=190",
                                         "lake x=2100 z=0 radius=200 level=140",
                                         "peak x=2000 z=0 radius=500 height=400"};
    for (size_t n = 0; n < 2 * COUNT_OF(OTHERS); n++) {
        char nodes[300];
        snprintf(nodes, sizeof nodes, CONE "%s; %s", n % 2 ? PAD : OTHERS[n / 2],
                 n % 2 ? OTHERS[n / 2] : PAD);
        ffl_world *world = new_world(*state, 1, nodes);
        for (int x = 2221; x < 2340; x += 13) {
            const spot on = spot_at(world, x, 0);
            assert_true(on.height == 150 && on.water == 0);
        }
        ffl_world_destroy(world);
    }
}

static void a_summit_keeps_its_height_whatever_is_built_on_its_side(void **state)
{
    static const char *const OTHERS[] = {"pad x=2200 z=0 radius=120", "lake x=2300 z=0 radius=150",
                                         "river max_cut=300 points=1500,150,3900,150,"};
    for (size_t n = 0; n < COUNT_OF(OTHERS); n++) {
        char nodes[300];
        snprintf(nodes, sizeof nodes, CONE "peak x=2000 z=0 radius=500 height=400; %s", OTHERS[n]);
        ffl_world *world = new_world(*state, 1, nodes);
        assert_near(spot_at(world, 2000, 0).height, 400, 0.01);
        ffl_world_destroy(world);
    }
}

static void a_lake_is_not_filled_by_what_is_built_beside_it(void **state)
{
    static const char *const OTHERS[] = {"lake x=2000 z=0 radius=200 level=190",
                                         "pad x=2150 z=0 radius=110 height=190",
                                         "peak x=2100 z=0 radius=600 height=400"};
    for (size_t n = 0; n < COUNT_OF(OTHERS); n++) {
        char nodes[300];
        snprintf(nodes, sizeof nodes, CONE "lake x=2380 z=0 radius=100 bays=0 level=150; %s",
                 OTHERS[n]);
        ffl_world *world = new_world(*state, 1, nodes);
        for (int x = 2290; x < 2480; x += 30) {
            const spot on = spot_at(world, x, 0);
            assert_true(on.water > 0);
            assert_near(on.height + on.water, 150, 1e-4);
        }
        ffl_world_destroy(world);
    }
}

static void a_lake_with_its_bed_under_the_sea_is_drawn_as_any_other(void **state)
{
    ffl_world *low = new_world(*state, 1, "constant value=6; lake x=0 z=0 radius=150 level=5 depth=12");
    ffl_world *high =
        new_world(*state, 1, "constant value=21; lake x=0 z=0 radius=150 level=20 depth=12");
    uint8_t *a = sample_layer(low, square_cells(0, 0, 1, 1, 4), FFL_LAYER_RELIEF);
    uint8_t *b = sample_layer(high, square_cells(0, 0, 1, 1, 4), FFL_LAYER_RELIEF);
    for (int c = 0; c < 3; c++)
        assert_near(a[c], b[c], 3);
    free(a), free(b);
    ffl_world_destroy(low), ffl_world_destroy(high);
}

static void a_pad_or_lake_with_no_level_takes_that_of_the_water_that_it_is_in(void **state)
{
    ffl_world *bare = new_world(*state, 1, LAND);
    const ffl_window search = window_around(0, 0, 400, 16);
    float *h = sample_heights(bare, search), *w = sample_layer(bare, search, FFL_LAYER_WATER);
    int deepest = 0;
    for (int i = 0; i < 400 * 400; i++) {
        w[i] = h[i] > 0 ? w[i] : 0;
        deepest = w[i] > w[deepest] ? i : deepest;
    }
    assert_true(w[deepest] > 4);
    const int row = deepest / 400;
    const double x = 16.0 * (double)(search.column + deepest % 400),
                 z = 16.0 * (double)(search.row + row);
    for (int is_pad = 0; is_pad < 2; is_pad++) {
        char nodes[300];
        snprintf(nodes, sizeof nodes, LAND "; %s x=%g z=%g radius=8", is_pad ? "pad" : "lake", x, z);
        ffl_world *world = new_world(*state, 1, nodes);
        const spot on = spot_at(world, x, z);
        assert_near(on.height + on.water, h[deepest] + w[deepest] + is_pad, 0.05);
        assert_true((on.water == 0) == is_pad);
        ffl_world_destroy(world);
    }
    ffl_world *sea = new_world(*state, 1, CONE "pad x=5000 z=0 radius=50");
    assert_true(spot_at(sea, 5000, 0).height == 1);
    free(h), free(w);
    ffl_world_destroy(bare), ffl_world_destroy(sea);
}

static void an_outflow_ends_where_it_meets_a_natural_lake(void **state)
{
#define LAKES "landmasses size=9000 land=0.6 height=450 lakes=0.9"
    ffl_world *bare = new_world(*state, 31, LAKES);
    ffl_world *world = new_world(*state, 31, LAKES "; lake x=-2528 z=-2240 radius=60 level=28");
    const ffl_window window = window_around(-2528, -2240, 100, 4);
    float *before = sample_layer(bare, window, FFL_LAYER_WATER),
          *after = sample_layer(world, window, FFL_LAYER_WATER);
    int deep = 0, banked = 0;
    for (int j = 0, n = 0; j < 100; j++)
        for (int i = 0; i < 100; i++, n++)
            if (before[n] > 3 && 4 * hypot(i - 50, j - 50) > 130)
                deep++, banked += after[n] == 0;
    assert_true(deep > 500);
    assert_int_equal(banked, 0);
    free(before), free(after);
    ffl_world_destroy(bare), ffl_world_destroy(world);
}

static void impossible_orders_are_refused_by_name(void **state)
{
    static const char *const CASES[][2] = {
        {CONE "river name=ash points=3000,0,1000,0,",
         "\"ash\": it would have to climb: its last point"},
        {CONE "river name=ash points=-2000,0,3000,0,", "max_cut"},
        {CONE "lake name=mere x=2000 z=0 radius=150 level=260; river name=ash points=2000,900,2000,0,",
         "would have to climb"},
        {CONE "lake name=mere x=2000 z=0 radius=150 level=190; lake x=2100 z=0 radius=150 level=180",
         "move them apart"},
        {CONE "lake name=mere x=2000 z=0 radius=150 level=190; pad x=2000 z=0 radius=20 height=185",
         "cover the pad"},
        {CONE "lake x=2000 z=0 radius=150 bays=0 level=190; pad x=2162 z=0 radius=10 height=185",
         "cover the pad"},
        {CONE "lake x=2000 z=0 radius=1500 level=190; pad x=2012 z=12 radius=3 height=185",
         "cover the pad"},
        {CONE "pad x=2000 z=0 radius=300; lake x=2000 z=0 radius=50", "lay pads round the lake"},
        {CONE "river name=ash points=1500,0,2200,0,2200,200,2000,200,2000,-200,3900,0,",
         "\"ash\": it runs into itself"},
        {CONE "river points=1500,0,2200,0,2000,0,2600,-300,", "runs into itself"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ffl_world *world = new_world(*state, 1, CASES[i][0]);
        const double x = 2000, z = 0;
        float height;
        REFUSED(FFL_ERROR_RECIPE, CASES[i][1],
                ffl_world_points(world, &x, NULL, &z, 1, 2, &height, &error));
        ffl_world_destroy(world);
    }
    ffl_recipe *recipe = new_recipe(*state, 1, CONE "lake name=mere x=0 z=0 radius=9 level=-3");
    ffl_world *world;
    REFUSED(FFL_ERROR_RECIPE, "under the sea", ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
}

static void every_window_and_order_gives_the_same_bits(void **state)
{
    static const char *const NODES = LAND "; lake x=200 z=400 radius=150; pad x=900 z=300 radius=60; "
                                          "river max_cut=900 points=0,-300,600,0,1400,500,";
    ffl_context *fresh = new_context(1, "scalar");
    ffl_world *world = new_world(*state, 1, NODES), *again = new_world(fresh, 1, NODES);
    const ffl_window whole = window_around(700, 100, 240, 4);
    static const ffl_layer LAYERS[] = {FFL_LAYER_FLOW, FFL_LAYER_WATER, FFL_LAYER_HEIGHT};
    for (size_t n = 0; n < COUNT_OF(LAYERS); n++) {
        float *all = sample_layer(world, whole, LAYERS[n]);
        for (int part = 35; part >= 0; part--) {
            const int column = part % 6 * 40, row = part / 6 * 40;
            float *some = sample_layer(
                again, square_cells(whole.column + column, whole.row + row, 40, 40, 4), LAYERS[n]);
            for (int j = 0; j < 40; j++)
                assert_memory_equal(some + j * 40, all + (row + j) * 240 + column, 40 * sizeof *some);
            free(some);
        }
        free(all);
    }
    ffl_world_destroy(world), ffl_world_destroy(again);
    ffl_context_destroy(fresh);
}

static void far_ground_is_as_it_was(void **state)
{
    ffl_world *bare = new_world(*state, 1, LAND);
    ffl_world *world = new_world(*state, 1, LAND "; lake x=2500 z=2500 radius=60");
    const ffl_window window = window_around(-1000, -1000, 300, 8);
    float *before = sample_surface(bare, window), *after = sample_surface(world, window);
    assert_memory_equal(before, after, (size_t)300 * 300 * sizeof *before);
    free(before), free(after);
    ffl_world_destroy(bare), ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lake_stands_at_its_level_on_any_ground),
        cmocka_unit_test(a_lake_has_an_outflow_unless_it_is_told_not_to),
        cmocka_unit_test(a_river_runs_through_its_points_to_the_sea),
        cmocka_unit_test(a_river_that_ends_on_low_land_runs_on_to_the_sea),
        cmocka_unit_test(a_river_that_ends_on_a_hillside_runs_on),
        cmocka_unit_test(a_river_is_as_wide_as_ordered),
        cmocka_unit_test(the_land_beside_a_river_drains_to_it),
        cmocka_unit_test(a_tributary_meets_its_river_at_one_level),
        cmocka_unit_test(a_natural_stream_goes_round_a_pad),
        cmocka_unit_test(the_bed_beyond_a_lake_that_takes_a_stream_is_dry),
        cmocka_unit_test(a_peak_leaves_no_pits),
        cmocka_unit_test(a_pad_stays_level_beside_a_lake_or_a_peak_in_either_order),
        cmocka_unit_test(a_summit_keeps_its_height_whatever_is_built_on_its_side),
        cmocka_unit_test(a_lake_is_not_filled_by_what_is_built_beside_it),
        cmocka_unit_test(a_lake_with_its_bed_under_the_sea_is_drawn_as_any_other),
        cmocka_unit_test(a_pad_or_lake_with_no_level_takes_that_of_the_water_that_it_is_in),
        cmocka_unit_test(an_outflow_ends_where_it_meets_a_natural_lake),
        cmocka_unit_test(impossible_orders_are_refused_by_name),
        cmocka_unit_test(every_window_and_order_gives_the_same_bits),
        cmocka_unit_test(far_ground_is_as_it_was),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
