/* What waves make of a coast. */
#include "erosion/survey.h"

enum { SIDE = 720, COUNT = SIDE * SIDE };

/* One island about the origin, which the window holds at 8 m. */
#define ISLAND(rest)                                                                                   \
    "radial radius=5000 inside=1 outside=-1; noise scale=700 octaves=3 factor=0.5; add a=@1 b=@2;"     \
    "constant value=1; radial x=-1000000 radius=2000000 inside=5000 outside=-5000;"                    \
    "landmasses size=6400 coast=@3 uplift=@4 lakes=0 rivers=0 cliffs=0 " rest

static float *island(const char *nodes)
{
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, 3, nodes);
    float *heights = sample_heights(world, window_around(0, 0, SIDE, 8));
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return heights;
}

static bool is_shore(const float *h)
{
    return h[0] > 0 && (h[-1] <= 0 || h[1] <= 0 || h[-SIDE] <= 0 || h[SIDE] <= 0);
}

typedef struct change {
    int lost[2], gained[2]; /* samples of land, in the west and in the east */
} change;

static change compare(const float *before, const float *after)
{
    change c = {0};
    for (int i = 0; i < COUNT; i++) {
        c.lost[i % SIDE > SIDE / 2] += before[i] > 0 && after[i] <= 0;
        c.gained[i % SIDE > SIDE / 2] += before[i] <= 0 && after[i] > 0;
    }
    return c;
}

/* The share of the shore that has ground over 20 m high within 16 m. */
static double share_cliffed(const float *heights)
{
    double shore = 0, cliffed = 0;
    for (const float *h = heights + 3 * SIDE; h < heights + COUNT - 3 * SIDE; h++) {
        shore += is_shore(h);
        cliffed += is_shore(h) && fmaxf(fmaxf(h[-2], h[2]), fmaxf(h[-2 * SIDE], h[2 * SIDE])) > 20;
    }
    return cliffed / shore;
}

static void waves_cut_cliffs_most_where_they_come_from(void **state)
{
    (void)state;
    float *calm = island(ISLAND("height=500")), *west = island(ISLAND("height=500 waves=1 swell=270")),
          *east = island(ISLAND("height=500 waves=1 swell=90"));
    const change from_west = compare(calm, west), from_east = compare(calm, east);
    assert_true(from_west.lost[0] > 1.5 * from_east.lost[0] &&
                from_east.lost[1] > 1.5 * from_west.lost[1]);
    assert_true(share_cliffed(west) > 0.1 && share_cliffed(west) > 3 * share_cliffed(calm));
    free(calm), free(west), free(east);
}

static void waves_lay_sand_on_a_low_coast_only_where_they_are_told_to(void **state)
{
    (void)state;
    float *calm = island(ISLAND("height=30")), *half = island(ISLAND("height=30 waves=@5"));
    const change c = compare(calm, half);
    assert_true(c.gained[0] > 1000 && c.gained[1] + c.lost[1] < 0.05 * c.gained[0]);
    free(calm), free(half);
}

/* Dry samples over 6 m high with sea all round them, 24 m away. */
static int count_stacks(const char *nodes)
{
    ffl_context *context = new_context(2, NULL);
    ffl_world *world = new_world(context, 3, nodes);
    ffl_window wide = window_around(0, 0, 100, 128);
    OK(ffl_world_find_window(world, &wide, NULL, &error));
    float *coarse = sample_heights(world, wide);
    int stacks = 0, places = 0;
    for (int i = 1; i < 100 * 100 && places < 40; i++) {
        if (i % 100 == 0 || coarse[i - 1] > 0 || coarse[i] < 20)
            continue;
        places++;
        const int row = i / 100;
        float *near = sample_heights(world, window_around(128.0 * (double)(wide.column + i % 100),
                                                          128.0 * (double)(wide.row + row), 100, 4));
        for (int n = 600; n < 9400; n++) {
            bool is_ringed = near[n] > 6 && n % 100 > 5 && n % 100 < 94;
            for (int k = -6; k <= 6 && is_ringed; k++)
                is_ringed = fmaxf(fmaxf(near[n - 600 + k], near[n + 600 + k]),
                                  fmaxf(near[n - 6 + 100 * k], near[n + 6 + 100 * k])) < 1;
            stacks += is_ringed;
        }
        free(near);
    }
    free(coarse);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return stacks;
}

static void stacks_stand_off_the_cliffs(void **state)
{
    (void)state;
#define STEEP "constant value=1; landmasses size=26000 land=0.2 height=1200 uplift=@1 cliffs=0 "
    const int without = count_stacks(STEEP), with = count_stacks(STEEP "waves=1");
    print_message("%d samples of stacks, and %d with no waves\n", with, without);
    assert_true(with > 30 && with > 5 * without);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waves_cut_cliffs_most_where_they_come_from),
        cmocka_unit_test(waves_lay_sand_on_a_low_coast_only_where_they_are_told_to),
        cmocka_unit_test(stacks_stand_off_the_cliffs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
