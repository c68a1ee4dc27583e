/* Carved ground keeps to its source, and drains. */
#include "erosion/survey.h"

#include <stdio.h>

enum { SIDE = 289, CELL = 8, WIDTH = (SIDE - 1) * CELL };

typedef double shape(double x, double z);

static double ramp(double from, double to, double at)
{
    const double t = fmin(fmax((at - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* Two peaks with a pass at 1150,600; a plateau at 600,1650; and a crater at 1700,1650. */
static double blockout(double x, double z)
{
    const double crater = hypot(x - 1700, z - 1650);
    return 40 + 330 * (ramp(560, 0, hypot(x - 750, z - 600)) + ramp(560, 0, hypot(x - 1550, z - 600))) +
           120 * ramp(400, 350, hypot(x - 600, z - 1650)) + 200 * ramp(520, 190, crater) -
           130 * ramp(190, 70, crater);
}

/* Falls to the south, along x = 1000. It has a shallow dam, and behind a tall one a hollow. */
static double valley(double x, double z)
{
    return 100 - 0.01 * z + 60 * ramp(300, 0, z) + 0.2 * fabs(x - 1000) +
           3 * ramp(60, 0, fabs(z - 1800)) + 40 * ramp(100, 0, fabs(z - 700));
}

/* The first of `nodes` is a heightmap, which gets the shape. */
static ffl_world *world_on(ffl_context *context, shape *height, const char *nodes)
{
    float *heights = allocate(SIDE * SIDE, sizeof *heights);
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            heights[j * SIDE + i] = (float)height(i * CELL, j * CELL);
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SIDE;
    raster.spacing_x = raster.spacing_z = CELL;
    raster.heights = heights;
    ffl_recipe *recipe = new_recipe(context, 5, nodes);
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    free(heights);
    return world;
}

static const ffl_window WHOLE = {0, 0, WIDTH / 4 + 1, WIDTH / 4 + 1, 4, 4};

typedef struct summary {
    double least, most, rms;
} summary;

/* Of a layer, less the heights of `source` if there is one. */
static summary summarise(const ffl_world *world, ffl_layer layer, const ffl_world *source,
                         ffl_window window)
{
    float *values = sample_layer(world, window, layer),
          *less = source ? sample_heights(source, window) : NULL;
    const int count = window.width * window.height;
    summary s = {INFINITY, -INFINITY, 0};
    for (int i = 0; i < count; i++) {
        const double value = (double)values[i] - (less ? less[i] : 0);
        s = (summary){-worse(-s.least, -value), worse(s.most, value), s.rms + value * value / count};
    }
    s.rms = sqrt(s.rms);
    free(values), free(less);
    return s;
}

static double moved(const ffl_world *world, const ffl_world *source, ffl_window window)
{
    const summary s = summarise(world, FFL_LAYER_HEIGHT, source, window);
    return worse(-s.least, s.most);
}

static void no_sample_of_any_source_moves_further_than_depth(void **state)
{
    static const char *const SOURCES[] = {"basis=simplex", "sum=ridged", "basis=cellular cell=value",
                                          "basis=cellular"};
    uint64_t dice = 1;
    for (int n = 0; n < 12; n++) {
        const double depth = n ? 0.02 * pow(2, roll_real(&dice, 0, 12)) : 0,
                     relief = roll_real(&dice, 2, 150);
        const double west = n % 3 ? roll_real(&dice, -1e7, 1e7) : -100,
                     wide = roll_real(&dice, 40, 250);
        char source[200], carved[500];
        snprintf(source, sizeof source, "noise %s scale=%d octaves=%d factor=%g offset=%g",
                 SOURCES[n % 4], roll_int(&dice, 30, 300), roll_int(&dice, 1, 5), relief,
                 n % 5 ? 0.3 * relief : 6000);
        snprintf(carved, sizeof carved,
                 "%s; carve source=@1 depth=%.17g area=%.17g,0,%.17g,150, ruggedness=%d sediment=%g "
                 "rivers=%g",
                 source, depth, west, west + wide, n % 2, n % 3 * 0.5, roll_real(&dice, 0, 1));
        ffl_world *before = new_world(*state, (uint64_t)n, source),
                  *after = new_world(*state, (uint64_t)n, carved);
        double most = 0;
        for (int k = 0; k < 9; k++) {
            ffl_window window =
                window_around(west + roll_real(&dice, 0, wide), roll_real(&dice, 0, 150), 48,
                              0.125 * (1 << k) * (roll(&dice) % 2 ? 1 : roll_real(&dice, 1, 2)));
            most = worse(most, moved(after, before, window));
        }
        assert_between(most, n % 5 == 0 ? 0.1 * fmin(depth, 1) : 0, depth);
        ffl_world_destroy(before), ffl_world_destroy(after);
    }
}

static void the_default_is_bold_on_blobs_and_light_on_real_valleys(void **state)
{
    ffl_world *blobs = world_on(*state, blockout, "heightmap");
    ffl_world *carved = world_on(*state, blockout, "heightmap; carve source=@1");
    assert_between(moved(carved, blobs, WHOLE), 30, 60);
    ffl_world_destroy(blobs), ffl_world_destroy(carved);

#define ERODED "radial radius=1500 inside=400 outside=5; erode source=@1 area=-1500,-1500,1500,1500,"
    ffl_world *valleys = new_world(*state, 1, ERODED);
    carved = new_world(*state, 1, ERODED "; carve source=@2");
    assert_between(moved(carved, valleys, window_around(0, 0, 300, 4)), 1, 20);
    ffl_world_destroy(valleys), ffl_world_destroy(carved);
}

static void plateaus_craters_passes_and_cliffs_survive(void **state)
{
    ffl_world *world = world_on(*state, blockout, "heightmap; carve source=@1");
    const summary top = summarise(world, FFL_LAYER_HEIGHT, NULL, window_around(600, 1650, 80, 4));
    assert_between(top.rms, 150, 161);
    float *slopes = sample_layer(world, window_around(600, 1650, 80, 4), FFL_LAYER_SLOPE);
    int level = 0;
    for (int i = 0; i < 80 * 80; i++)
        level += slopes[i] < 6;
    assert_between(level, 0.75 * 80 * 80, 80 * 80);
    free(slopes);
    assert_between(summarise(world, FFL_LAYER_WATER, NULL, window_around(1700, 1650, 10, 4)).least, 40,
                   130);
    const double pass = blockout(1150, 600);
    assert_between(
        summarise(world, FFL_LAYER_HEIGHT, NULL, square_cells(1150 / 4, 100, 1, 100, 4)).most,
        pass - 30, pass + 10);
    int cliffs = 0;
    for (int n = 0; n < 24; n++) {
        const ffl_window rim =
            window_around(600 + 375 * cos(n * 0.2618), 1650 + 375 * sin(n * 0.2618), 12, 4);
        cliffs += summarise(world, FFL_LAYER_SLOPE, NULL, rim).most > 60;
    }
    assert_between(cliffs, 21, 24);
    ffl_world_destroy(world);
}

/* A square island with a low coast at 400 and 1900, and an islet at 200,1150. */
static double square_island(double x, double z)
{
    const double in = 750 - fmax(fabs(x - 1150), fabs(z - 1150)), islet = 50 - hypot(x - 200, z - 1150);
    return fmax(in > 0 ? fmin(0.15 * in, 80) : fmax(0.05 * in, -15), fmin(0.1 * islet, 3));
}

/* The least and the most z at which the land starts, along the north coast. */
static summary north_coast(const ffl_world *world)
{
    enum { WIDE = 300, DEEP = 200 };
    float *h = sample_heights(world, square_cells(550 / 4, 0, WIDE, DEEP, 4));
    summary s = {INFINITY, -INFINITY, 0};
    for (int i = 0; i < WIDE; i++) {
        int j = 0;
        while (j < DEEP && h[j * WIDE + i] <= 0)
            j++;
        s = (summary){fmin(s.least, 4 * j), fmax(s.most, 4 * j), 0};
    }
    free(h);
    return s;
}

static void a_drawn_coast_gets_coves_and_headlands_within_the_bound(void **state)
{
    ffl_world *source = world_on(*state, square_island, "heightmap");
    ffl_world *world = world_on(*state, square_island, "heightmap; carve source=@1 depth=25");
    ffl_world *kept = world_on(*state, square_island, "heightmap; carve source=@1 depth=25 outlines=0");
    assert_between(north_coast(world).least, 250, 360);
    assert_between(north_coast(world).most, 430, 550);
    assert_between(north_coast(kept).least, 392, 412);
    assert_between(north_coast(kept).most, 392, 412);
    assert_between(moved(world, source, WHOLE), 10, 25);
    assert_true(summarise(world, FFL_LAYER_HEIGHT, NULL, window_around(200, 1150, 2, 4)).least > 0);
    assert_true(summarise(world, FFL_LAYER_HEIGHT, NULL, square_cells(55, 250, 45, 75, 4)).least < 0);
    float *surface = sample_surface(world, WHOLE);
    assert_int_equal(count_trapped(surface, WHOLE.width, WHOLE.height), 0);
    free(surface);
    ffl_world_destroy(source), ffl_world_destroy(world), ffl_world_destroy(kept);
}

static void the_coast_of_land_with_valleys_stays_where_it_is(void **state)
{
#define ISLE "radial radius=1400 inside=400 outside=-30; erode source=@1 area=-1500,-1500,1500,1500,"
    ffl_world *real = new_world(*state, 1, ISLE);
    ffl_world *carved = new_world(*state, 1, ISLE "; carve source=@2 depth=30");
    const ffl_window window = window_around(0, 0, 750, 4);
    float *before = sample_heights(real, window), *after = sample_heights(carved, window);
    int sea = 0, changed = 0;
    for (int i = 0; i < 750 * 750; i++) {
        sea += before[i] <= 0;
        changed += (before[i] > 0) != (after[i] > 0);
    }
    assert_true(sea > 50000);
    assert_between(changed, 0, 0.005 * sea);
    free(before), free(after);
    ffl_world_destroy(real), ffl_world_destroy(carved);
}

/* Level at 150 m, with a straight wall down to 50 m at x = 1800. */
static double tableland(double x, double z)
{
    (void)z;
    return 50 + 100 * ramp(1830, 1790, x);
}

static void a_plateau_gets_shallow_valleys_and_its_wall_a_broken_brink(void **state)
{
    ffl_world *world = world_on(*state, tableland, "heightmap; carve source=@1 depth=30");
    const summary top = summarise(world, FFL_LAYER_HEIGHT, NULL, window_around(900, 1150, 300, 4));
    assert_between(top.most - top.least, 6, 20);
    assert_between(top.rms, 140, 151);
    const summary brink =
                      summarise(world, FFL_LAYER_HEIGHT, NULL, square_cells(1760 / 4, 50, 1, 480, 4)),
                  foot =
                      summarise(world, FFL_LAYER_HEIGHT, NULL, square_cells(1848 / 4, 50, 1, 480, 4));
    assert_between(brink.most - brink.least, 18, 40);
    assert_between(foot.most - foot.least, 12, 50);
    ffl_world_destroy(world);
}

static void protected_ground_is_held_still(void **state)
{
    ffl_world *source = world_on(*state, blockout, "heightmap");
    ffl_world *world = world_on(*state, blockout,
                                "heightmap; radial x=750 z=850 radius=300 plateau=0.5 inside=1 "
                                "outside=0; carve source=@1 protect=@2 depth=30");
    ffl_world *half = world_on(*state, blockout, "heightmap; carve source=@1 protect=0.75 depth=30");
    for (int level = 0; level < 6; level++)
        assert_true(moved(world, source, window_around(750, 850, 20, 0.3 * (1 << level))) == 0);
    assert_between(moved(world, source, window_around(1550, 850, 100, 4)), 15, 30);
    assert_between(moved(half, source, WHOLE), 4, 7.5);
    ffl_world_destroy(source), ffl_world_destroy(world), ffl_world_destroy(half);
}

static void only_the_area_is_carved(void **state)
{
#define HILLS "noise scale=300 octaves=2 factor=80 offset=200"
    ffl_world *source = new_world(*state, 2, HILLS);
    ffl_world *world = new_world(*state, 2, HILLS "; carve source=@1 area=0,0,400,300,");
    assert_between(moved(world, source, square_cells(0, 0, 200, 150, 2)), 3, 10);
    assert_true(moved(world, source, square_cells(-50, -50, 51, 250, 2)) == 0);
    assert_true(moved(world, source, square_cells(-50, 300, 500, 50, 1)) == 0);
    assert_between(moved(world, source, square_cells(0, 0, 2, 300, 1)), 0, 0.5);
    ffl_world_destroy(source), ffl_world_destroy(world);
}

static void every_level_adds_detail(void **state)
{
    ffl_world *world = world_on(*state, blockout, "heightmap; carve source=@1");
    for (int level = 0; level < 4; level++) {
        /* What a sample has that a cubic through its neighbours lacks; 0 for plain interpolation. */
        enum { COUNT = 128 };
        const double cell = 0.25 * (1 << level);
        float *h = sample_heights(world, window_around(750, 880, COUNT, cell));
        double sum = 0;
        for (int j = 0; j < COUNT; j++)
            for (int i = 3; i < COUNT - 3; i++) {
                const float *at = h + j * COUNT + i;
                sum += fabs(*at - 0.5625 * (at[-1] + at[1]) + 0.0625 * (at[-3] + at[3]));
            }
        assert_between(sum / (COUNT * COUNT) / cell, 0.01, 0.5);
        free(h);
    }
    ffl_world_destroy(world);
}

static double cone(double x, double z)
{
    return 20 + fmax(500 - 0.45 * hypot(x - 0.5 * WIDTH, z - 0.5 * WIDTH), 0);
}

/* A cone faces every way alike, so slopes that favour the lattice's eight ways would stand out. */
static void slopes_do_not_favour_the_grid(void **state)
{
    enum { COUNT = 500 };
    ffl_world *world = world_on(*state, cone, "heightmap; carve source=@1");
    for (int cell = 2; cell <= 4; cell *= 2) {
        float *h = sample_heights(world, window_around(0.5 * WIDTH, 0.5 * WIDTH, COUNT, cell));
        double four = 0, eight = 0, samples = 0;
        for (int j = 1; j < COUNT - 1; j++)
            for (int i = 1; i < COUNT - 1; i++) {
                const float *at = h + j * COUNT + i;
                const double way = atan2f(at[COUNT] - at[-COUNT], at[1] - at[-1]);
                if (hypot(i - 0.5 * COUNT, j - 0.5 * COUNT) < 0.5 * COUNT)
                    four += cos(4 * way), eight += cos(8 * way), samples++;
            }
        assert_near(four / samples, 0, 0.06);
        assert_near(eight / samples, 0, 0.06);
        free(h);
    }
    ffl_world_destroy(world);
}

static void carved_ground_drains(void **state)
{
    ffl_world *world = world_on(*state, blockout, "heightmap; carve source=@1");
    uint64_t dice = 3;
    for (int n = 0; n < 15; n++) {
        double at[2];
        assert_true(find_place(world, window_around(1150, 1150, 180, 8), FFL_LAYER_FLOW,
                               n % 2 ? 0 : 5e4f, &dice, at));
        const ffl_window window = n ? window_around(at[0], at[1], 160, 0.25 * (1 << n % 5)) : WHOLE;
        float *surface = sample_surface(world, window);
        assert_int_equal(count_trapped(surface, window.width, window.height), 0);
        free(surface);
    }
    ffl_world_destroy(world);
}

static void check_valley(const ffl_world *world)
{
    const ffl_window mouth = square_cells(1000 / 4 - 12, 2200 / 4, 25, 1, 4);
    assert_between(summarise(world, FFL_LAYER_FLOW, NULL, mouth).most, 0.6 * WIDTH * WIDTH,
                   1.2 * WIDTH * WIDTH);
    assert_between(summarise(world, FFL_LAYER_WATER, NULL, mouth).most, 0.01, 3);
    assert_between(summarise(world, FFL_LAYER_WATER, NULL, window_around(1000, 500, 4, 4)).least, 2,
                   40);
    assert_true(summarise(world, FFL_LAYER_WATER, NULL, window_around(1900, 1200, 4, 4)).least == 0);
}

static void rivers_keep_to_valleys_breach_low_dams_and_pond_behind_tall_ones(void **state)
{
    ffl_world *world = world_on(*state, valley, "heightmap; carve source=@1 depth=8 sediment=0");
    check_valley(world);
    /* The river runs through the low dam, under the height of the ground behind it. */
    assert_between(summarise(world, FFL_LAYER_HEIGHT, NULL, square_cells(230, 450, 40, 1, 4)).least, 75,
                   valley(1000, 1740));
    ffl_world_destroy(world);
}

static void a_plain_heightmap_has_flow_and_water(void **state)
{
    ffl_world *world = world_on(*state, valley, "heightmap");
    check_valley(world);
    ffl_world_destroy(world);
}

static void rain_does_not_flood_a_pad_that_is_cut_into_a_plain_heightmap(void **state)
{
    ffl_world *bare = world_on(*state, valley, "heightmap");
    ffl_world *world = world_on(*state, valley, "heightmap; pad x=1000 z=1300 radius=60 height=70");
    const ffl_window on = window_around(1000, 1300, 40, 2), far = window_around(1000, 500, 40, 2);
    assert_true(summarise(bare, FFL_LAYER_WATER, NULL, on).most > 0);
    assert_true(summarise(world, FFL_LAYER_WATER, NULL, on).most == 0);
    assert_true(summarise(world, FFL_LAYER_WATER, NULL, far).most > 1);
    ffl_world_destroy(bare), ffl_world_destroy(world);
}

static void runoff_goes_round_a_pad_on_a_plain_heightmap(void **state)
{
    ffl_world *world = world_on(*state, valley, "heightmap; pad x=1000 z=1300 radius=60 height=92");
    for (int z = 1220; z <= 1380; z += 20) {
        const ffl_window across = square_cells(850, z, 300, 1, 1);
        assert_true(summarise(world, FFL_LAYER_WATER, NULL, across).most > 0);
        assert_true(summarise(world, FFL_LAYER_FLOW, NULL, across).most > 1e6);
    }
    const ffl_window on = window_around(1000, 1300, 80, 1);
    assert_true(summarise(world, FFL_LAYER_WATER, NULL, on).most == 0);
    assert_true(summarise(world, FFL_LAYER_FLOW, NULL, on).most < 100);
    ffl_world_destroy(world);
}

static void a_stream_runs_on_over_the_bed_of_a_lake_that_a_pad_has_lowered(void **state)
{
#define PONDED "heightmap; carve source=@1 depth=8 sediment=0"
    ffl_world *bare = world_on(*state, valley, PONDED);
    ffl_world *world = world_on(*state, valley, PONDED "; pad x=1000 z=700 radius=90 height=100");
    /* The lake lies across x = 1000, from its west shore to its east, where streams come in. */
    const ffl_window lake = square_cells(700 / 2, 200 / 2, 300, 200, 2);
    float *before = sample_layer(bare, lake, FFL_LAYER_WATER),
          *after = sample_layer(world, lake, FFL_LAYER_WATER),
          *flow = sample_layer(world, lake, FFL_LAYER_FLOW);
    int bared = 0, running = 0;
    for (int i = 0; i < 300 * 200; i++) {
        bared += before[i] > 2 && after[i] == 0;
        running += before[i] > 2 && after[i] > 0 && after[i] < 0.5f && flow[i] > 4e4f;
    }
    assert_true(bared > 3000);
    assert_true(running > 40);
    free(before), free(after), free(flow);
    ffl_world_destroy(bare), ffl_world_destroy(world);
}

static double hillside(double x, double z)
{
    return 300 - 0.1 * z + 20 * sin(x / 200);
}

static void no_deep_hollow_is_left_behind_a_peak(void **state)
{
    ffl_world *world =
        world_on(*state, hillside,
                 "heightmap; carve source=@1 depth=30; peak x=1150 z=1150 radius=350 height=380");
    enum { COUNT = 240 };
    float *h = sample_surface(world, window_around(1150, 1150, COUNT, 4)),
          *level = allocate(COUNT * COUNT, sizeof *level);
    for (int i = 0; i < COUNT * COUNT; i++)
        level[i] = i < COUNT || i >= COUNT * (COUNT - 1) || (i + 1) % COUNT < 2 ? h[i] : INFINITY;
    for (bool falls = true; falls;) {
        falls = false;
        for (int n = 0; n < 2 * COUNT * COUNT; n++) {
            const int i = n < COUNT * COUNT ? n : 2 * COUNT * COUNT - 1 - n;
            for (int k = 0; k < 9 && level[i] > h[i]; k++) {
                const float beside = fmaxf(level[i + (k / 3 - 1) * COUNT + k % 3 - 1], h[i]);
                falls |= beside < level[i];
                level[i] = fminf(level[i], beside);
            }
        }
    }
    double held = 0;
    for (int i = 0; i < COUNT * COUNT; i++)
        held += 16 * (level[i] - h[i]);
    assert_between(held, 0, 1000);
    free(h), free(level);
    ffl_world_destroy(world);
}

static void wear_and_deposit_account_for_the_change(void **state)
{
    ffl_world *source = world_on(*state, blockout, "heightmap");
    ffl_world *world = world_on(*state, blockout, "heightmap; carve source=@1");
    const ffl_window window = window_around(900, 1200, 200, 5);
    float *before = sample_heights(source, window), *after = sample_heights(world, window);
    float *wear = sample_layer(world, window, FFL_LAYER_WEAR),
          *deposit = sample_layer(world, window, FFL_LAYER_DEPOSIT);
    int worn = 0, buried = 0;
    for (int i = 0; i < 200 * 200; i++) {
        assert_true(wear[i] >= 0 && deposit[i] >= 0);
        assert_near(before[i] - wear[i] + deposit[i], after[i], 1e-3);
        worn += wear[i] > 5, buried += deposit[i] > 1;
    }
    assert_between(worn, 4000, 36000);
    assert_between(buried, 2000, 24000);
    assert_true(summarise(source, FFL_LAYER_WEAR, NULL, window).most == 0);
    free(before), free(after), free(wear), free(deposit);
    ffl_world_destroy(source), ffl_world_destroy(world);
}

static void impossible_orders_are_refused(void **state)
{
    static const struct {
        const char *settings, *words;
        ffl_status status;
    } CASES[] = {{"", "`area`", FFL_ERROR_RECIPE},
                 {"area=100,0,0,100,", "west below east", FFL_ERROR_RECIPE},
                 {"area=0,0,100,100, depth=-0.5", "`depth`", FFL_ERROR_RECIPE},
                 {"area=0,0,10,100,", "sides from", FFL_ERROR_LIMIT},
                 {"area=0,0,1e7,1e7,", "sides from", FFL_ERROR_LIMIT}};
    for (size_t n = 0; n < COUNT_OF(CASES); n++) {
        char nodes[200];
        snprintf(nodes, sizeof nodes, HILLS "; carve source=@1 %s", CASES[n].settings);
        ffl_recipe *recipe = new_recipe(*state, 1, nodes);
        ffl_world *world;
        REFUSED(CASES[n].status, CASES[n].words, ffl_world_create(recipe, &world, &error));
        ffl_recipe_destroy(recipe);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_sample_of_any_source_moves_further_than_depth),
        cmocka_unit_test(the_default_is_bold_on_blobs_and_light_on_real_valleys),
        cmocka_unit_test(plateaus_craters_passes_and_cliffs_survive),
        cmocka_unit_test(a_drawn_coast_gets_coves_and_headlands_within_the_bound),
        cmocka_unit_test(the_coast_of_land_with_valleys_stays_where_it_is),
        cmocka_unit_test(a_plateau_gets_shallow_valleys_and_its_wall_a_broken_brink),
        cmocka_unit_test(protected_ground_is_held_still),
        cmocka_unit_test(only_the_area_is_carved),
        cmocka_unit_test(every_level_adds_detail),
        cmocka_unit_test(slopes_do_not_favour_the_grid),
        cmocka_unit_test(carved_ground_drains),
        cmocka_unit_test(rivers_keep_to_valleys_breach_low_dams_and_pond_behind_tall_ones),
        cmocka_unit_test(a_plain_heightmap_has_flow_and_water),
        cmocka_unit_test(rain_does_not_flood_a_pad_that_is_cut_into_a_plain_heightmap),
        cmocka_unit_test(runoff_goes_round_a_pad_on_a_plain_heightmap),
        cmocka_unit_test(a_stream_runs_on_over_the_bed_of_a_lake_that_a_pad_has_lowered),
        cmocka_unit_test(no_deep_hollow_is_left_behind_a_peak),
        cmocka_unit_test(wear_and_deposit_account_for_the_change),
        cmocka_unit_test(impossible_orders_are_refused),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
