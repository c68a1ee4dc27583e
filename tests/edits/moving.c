/* Moving a feature of any type on eroded land changes the keys of all the ground that it changes, and
 * of little else. A stream remakes a chunk exactly when its key changes. */
#include "support/support.h"

#include <stdio.h>

#define ISLAND                                                                                         \
    "radial radius=1500 inside=160 outside=-20; erode source=@1 area=-1600,-1600,1600,1600,; "

enum { CELLS = 16, SPACING = 8, SQUARES = 22 };

static uint64_t hash_of_square(const ffl_world *world, int column, int row)
{
    static const ffl_layer LAYERS[] = {FFL_LAYER_HEIGHT, FFL_LAYER_WATER, FFL_LAYER_FLOW,
                                       FFL_LAYER_SPLAT};
    const ffl_window window = square_cells(column * CELLS, row * CELLS, CELLS + 1, CELLS + 1, SPACING);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++) {
        void *samples = sample_layer(world, window, LAYERS[i]);
        hash = hash_bytes(hash, samples,
                          (size_t)ffl_layer_get_info(LAYERS[i])->bytes * (CELLS + 1) * (CELLS + 1));
        free(samples);
    }
    return hash;
}

/* The features stand in the north-west, and `reach_m` is measured from there. */
static void assert_local(ffl_context *context, double reach_m, const char *type, const char *from,
                         const char *to)
{
    ffl_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        char nodes[400];
        snprintf(nodes, sizeof nodes, ISLAND "pad x=700 z=700 radius=30; %s %s", type, i ? to : from);
        worlds[i] = new_world(context, 3, nodes);
    }
    int changed = 0;
    double farthest = 0;
    for (int n = 0; n < SQUARES * SQUARES; n++) {
        const int column = n % SQUARES - SQUARES / 2, row = n / SQUARES - SQUARES / 2;
        const double side = CELLS * SPACING;
        const ffl_area area = {column * side, row * side, (column + 1) * side, (row + 1) * side};
        const bool is_kept = ffl_world_area_key(worlds[0], &area, SPACING) ==
                             ffl_world_area_key(worlds[1], &area, SPACING);
        const bool differs =
            hash_of_square(worlds[0], column, row) != hash_of_square(worlds[1], column, row);
        if (is_kept && differs)
            fail_msg("a %s changed square %d, %d, which kept its key", type, column, row);
        const double away = hypot(fmax(area.west + 640, 0), fmax(area.north + 640, 0));
        farthest = is_kept ? farthest : fmax(farthest, away);
        changed += differs;
    }
    assert_true(changed > 0);
    assert_between(farthest, 0, reach_m);
    ffl_world_destroy(worlds[0]);
    ffl_world_destroy(worlds[1]);
}

/* What shapes the ground reaches as far as it might turn a stream, and a road as far as it might go. */
static void moving_any_feature_remakes_only_the_ground_near_it(void **context)
{
    assert_local(*context, 1100, "pad radius=40 z=-700", "x=-700", "x=-640");
    assert_local(*context, 200, "paint material=sand radius=40 z=-700", "x=-700", "x=-640");
    assert_local(*context, 1100, "peak radius=90 height=150 z=-700", "x=-700", "x=-640");
    assert_local(*context, 1800, "lake radius=50 z=-700", "x=-700", "x=-640");
    assert_local(*context, 1500, "river width=5", "points=-700,-700,-1200,-1200,",
                 "points=-640,-700,-1200,-1200,");
    assert_local(*context, 2600, "road", "points=-900,-500,-500,-900,", "points=-900,-440,-500,-900,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_any_feature_remakes_only_the_ground_near_it)};
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
