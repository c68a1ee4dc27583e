/* Volcanoes and karst make their landforms, and the sinks that they make hold no river. */
#include "erosion/survey.h"

enum { SIDE = 400, COUNT = SIDE * SIDE };

#define COAST "radial radius=9000 inside=1 outside=-1; constant value=0.05;"
#define ISLAND COAST "landmasses size=12800 coast=@1 lakes=0 "
#define VOLCANIC ISLAND "uplift=@2 height=900 volcanoes=1"
#define PLAIN ISLAND "height=40 soil=1 sediment=0.7 "

static int highest(const float *h)
{
    int top = 0;
    for (int i = 0; i < COUNT; i++)
        top = h[i] > h[top] ? i : top;
    return top;
}

static int count_pits(const float *h)
{
    int pits = 0;
    for (int j = 1; j < SIDE - 1; j++)
        for (int i = j * SIDE + 1; i < (j + 1) * SIDE - 1; i++) {
            bool is_pit = h[i] > 0;
            for (int k = 0; k < 9; k++)
                is_pit &= k == 4 || h[i] < h[i + (k / 3 - 1) * SIDE + k % 3 - 1];
            pits += is_pit;
        }
    return pits;
}

/* The mean height of a ring round a sample. */
static double ring(const float *h, int middle, double radius)
{
    double sum = 0;
    for (int k = 0; k < 64; k++)
        sum += h[middle + lround(radius * sin(k * 0.0981748)) * SIDE +
                 lround(radius * cos(k * 0.0981748))];
    return sum / 64;
}

static void a_cone_steepens_to_a_dry_crater_and_is_the_same_from_afar(void **state)
{
    ffl_world *world = new_world(*state, 2, VOLCANIC);
    const ffl_window window = window_around(0, 0, SIDE, 32);
    float *h = sample_surface(world, window),
          *far = sample_heights(world, window_around(0, 0, SIDE, 128));
    const int top = highest(h), far_top = highest(far);
    assert_between(h[top], 500, ffl_world_get_info(world)->high);
    const double upper = (ring(h, top, 10) - ring(h, top, 20)) / 320,
                 lower = (ring(h, top, 50) - ring(h, top, 60)) / 320;
    assert_between(upper, 0.35, 0.7);
    assert_between(lower, 0.05, 0.6 * upper);
    assert_near(far[far_top], h[top], 0.08 * h[top]);
    assert_true(abs(4 * (far_top % SIDE - SIDE / 2) - (top % SIDE - SIDE / 2)) <= 12);
    assert_true(abs(4 * (far_top / SIDE - SIDE / 2) - (top / SIDE - SIDE / 2)) <= 12);

    const int column = top % SIDE, row = top / SIDE;
    /* At 1024 m nothing is solved. */
    float *sketch = sample_heights(world, window_around(32.0 * (double)(window.column + column),
                                                        32.0 * (double)(window.row + row), 5, 1024)),
          peak = 0;
    for (int i = 0; i < 25; i++)
        peak = fmaxf(peak, sketch[i]);
    assert_between(peak, 0.5 * h[top], 1.2 * h[top]);
    free(sketch);
    float *summit = sample_surface(world, window_around(32.0 * (double)(window.column + column),
                                                        32.0 * (double)(window.row + row), 80, 8));
    assert_between(count_trapped(summit, 80, 80) * 64, 1e4, 1e5);
    free(h), free(far), free(summit);
    ffl_world_destroy(world);
}

static void karst_has_sinkholes_first_and_then_towers_at_every_spacing(void **state)
{
    const char *const NODES[] = {PLAIN "karst=0", PLAIN "karst=0.25", PLAIN "karst=1"};
    int pits[3];
    float tops[3];
    for (int k = 0; k < 3; k++) {
        ffl_world *world = new_world(*state, 1, NODES[k]);
        const ffl_window window = window_around(0, 0, SIDE, 16);
        float *h = sample_surface(world, window);
        const int top = highest(h), column = top % SIDE, row = top / SIDE;
        pits[k] = count_pits(h);
        tops[k] = h[top];
        float *close = sample_heights(
            world, square_cells(16 * (window.column + column), 16 * (window.row + row), 1, 1, 1));
        assert_near(*close, h[top], 6);
        assert_true(h[top] <= ffl_world_get_info(world)->high);
        free(h), free(close);
        ffl_world_destroy(world);
    }
    assert_int_equal(pits[0], 0);
    assert_true(pits[1] > 50 && tops[1] < 60);
    assert_between(tops[2], 250, 600);
}

static double mean_height(const ffl_world *world, int side, double spacing)
{
    float *h = sample_heights(world, square_cells(-side / 2, -side / 2, side, side, spacing));
    double sum = 0;
    for (int i = 0; i < side * side; i++)
        sum += h[i];
    free(h);
    return sum / (side * side);
}

/* The layout's spacing is 512 m. */
static void from_afar_towers_show_as_the_height_that_they_add(void **state)
{
#define WIDE_PLAIN                                                                                     \
    "radial radius=22000 inside=1 outside=-1; landmasses size=25600 coast=@1 lakes=0 height=40 "
    ffl_world *karst = new_world(*state, 1, WIDE_PLAIN "karst=1"),
              *plain = new_world(*state, 1, WIDE_PLAIN "karst=0");
    const double near = mean_height(karst, 112, 128) - mean_height(plain, 112, 128);
    assert_between(near, 20, 300);
    for (int spacing = 512; spacing <= 1024; spacing *= 2) {
        const int side = 112 * 128 / spacing;
        assert_near(mean_height(karst, side, spacing) - mean_height(plain, side, spacing), near,
                    0.2 * near);
    }
    ffl_world_destroy(karst);
    ffl_world_destroy(plain);
}

/* Of all the slope that towers add from afar, the share that lies east and west. */
static double share_east_and_west(ffl_context *context, const char *nodes)
{
    enum { FAR = 48 };
    ffl_world *world = new_world(context, 1, nodes);
    float *h = sample_heights(world, window_around(0, 0, FAR, 512));
    double east = 0, south = 0;
    for (int j = 0; j < FAR - 1; j++)
        for (const float *at = h + j * FAR; at < h + (j + 1) * FAR - 1; at++) {
            east += fabsf(at[1] - *at);
            south += fabsf(at[FAR] - *at);
        }
    free(h);
    ffl_world_destroy(world);
    return east / (east + south);
}

static void limestone_lies_in_belts_along_the_strike(void **state)
{
    assert_between(share_east_and_west(*state, WIDE_PLAIN "karst=1 strike=0"), 0.58, 1);
    assert_between(share_east_and_west(*state, WIDE_PLAIN "karst=1 strike=90"), 0, 0.42);
}

static void the_default_window_can_be_put_on_towers_rather_than_the_peak(void **state)
{
    ffl_world *world = new_world(
        *state, 1,
        COAST
        "radial x=-2000 radius=2500 plateau=0.7;"
        "landmasses size=12800 coast=@1 lakes=0 height=40 karst=@3;"
        "radial x=2500 radius=1500 inside=900; add a=@4 b=@5; world view_size=4096 view_on=towers");
    ffl_window window = {0};
    OK(ffl_world_find_window(world, &window, NULL, &error));
    assert_near(((double)window.column + 0.5 * window.width) * window.spacing_x, -2000, 1500);
    ffl_world_destroy(world);
}

/* Water runs on from every wet sample to the sea or the border, by a path that never climbs. */
static void assert_rivers_drain(ffl_context *context, uint64_t seed, const char *nodes)
{
    enum { WIDE = 640 };
    ffl_world *world = new_world(context, seed, nodes);
    const ffl_window window = window_around(0, 0, WIDE, 16);
    float *h = sample_surface(world, window), *water = sample_layer(world, window, FFL_LAYER_WATER);
    int *reached = allocate(WIDE * WIDE, sizeof *reached), count = 0, wet = 0;
    bool *drains = allocate(WIDE * WIDE, sizeof *drains);
    for (int i = 0; i < WIDE * WIDE; i++)
        if (h[i] <= 0 || i % WIDE == 0 || i % WIDE == WIDE - 1 || i < WIDE || i >= WIDE * (WIDE - 1))
            drains[reached[count++] = i] = true;
    for (int n = 0; n < count; n++)
        for (int k = 0; k < 9; k++) {
            const int i = reached[n] + (k / 3 - 1) * WIDE + k % 3 - 1;
            if (i >= 0 && i < WIDE * WIDE && !drains[i] && h[i] >= h[reached[n]])
                drains[reached[count++] = i] = true;
        }
    for (int i = 0; i < WIDE * WIDE; i++) {
        wet += water[i] > 0 && h[i] > 0;
        assert_true(drains[i] || water[i] == 0);
    }
    assert_true(wet > 20 && count < WIDE * WIDE);
    free(h), free(water), free(reached), free(drains);
    ffl_world_destroy(world);
}

static void no_river_or_lake_lies_in_a_sink(void **state)
{
    for (uint64_t seed = 1; seed <= 2; seed++)
        assert_rivers_drain(*state, seed, VOLCANIC " rivers=0.8");
    assert_rivers_drain(*state, 1, PLAIN "karst=1 rivers=0.8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cone_steepens_to_a_dry_crater_and_is_the_same_from_afar),
        cmocka_unit_test(karst_has_sinkholes_first_and_then_towers_at_every_spacing),
        cmocka_unit_test(from_afar_towers_show_as_the_height_that_they_add),
        cmocka_unit_test(limestone_lies_in_belts_along_the_strike),
        cmocka_unit_test(the_default_window_can_be_put_on_towers_rather_than_the_peak),
        cmocka_unit_test(no_river_or_lake_lies_in_a_sink),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
