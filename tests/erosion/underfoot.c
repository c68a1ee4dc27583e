/* The small forms of soil, each found as the change from one spacing to the next. */
#include "erosion/survey.h"

enum { SIDE = 320, FINE = 2 * SIDE };

#define HILLS                                                                                          \
    "radial radius=5200 inside=1 outside=-1; constant value=1;"                                        \
    "landmasses size=26000 coast=@1 uplift=@2 lakes=0 rivers=0 height=400 soil=1"

/* Counts the places that half the spacing makes lower by `depth`: those within two samples of a
 * catchment of `wet` square metres, and the rest. */
static void count_cuts(ffl_context *context, double spacing, float depth, float wet, int counts[2])
{
    ffl_world *world = new_world(context, 3, HILLS);
    const ffl_window window = window_around(2048, 0, SIDE, spacing);
    float *coarse = sample_heights(world, window), *flow = sample_layer(world, window, FFL_LAYER_FLOW),
          *fine = sample_heights(world, window_around(2048, 0, FINE, spacing / 2));
    counts[0] = counts[1] = 0;
    for (int z = 2; z < SIDE - 2; z++)
        for (int x = 2; x < SIDE - 2; x++) {
            if (fine[2 * z * FINE + 2 * x] > coarse[z * SIDE + x] - depth)
                continue;
            float most = 0;
            for (int n = 0; n < 25; n++)
                most = fmaxf(most, flow[(z + n / 5 - 2) * SIDE + x + n % 5 - 2]);
            counts[most < wet]++;
        }
    print_message("%d beside water, and %d away from it\n", counts[0], counts[1]);
    free(coarse), free(flow), free(fine);
    ffl_world_destroy(world);
}

static void runnels_are_cut_only_where_water_gathers(void **state)
{
    int counts[2];
    count_cuts(*state, 2, 0.35f, 1000, counts);
    assert_true(counts[0] > 150);
    assert_true(counts[1] < counts[0] / 10);
}

static void slumps_scar_a_few_open_slopes(void **state)
{
    int counts[2];
    count_cuts(*state, 4, 0.5f, 1000, counts);
    assert_between(counts[1], 30, 0.01 * SIDE * SIDE);
}

static int begin(void **state)
{
    *state = new_context(2, NULL);
    return 0;
}

static int end(void **state)
{
    ffl_context_destroy(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runnels_are_cut_only_where_water_gathers),
        cmocka_unit_test(slumps_scar_a_few_open_slopes),
    };
    return cmocka_run_group_tests(tests, begin, end);
}
