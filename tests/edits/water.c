/* Lakes and rivers in and beside edited ground. */
#include "digging.h"

enum { SIDE = 500, CELL = 8 };

typedef struct land {
    ffl_world *world;
    ffl_window window;
    float *heights, *water;
} land;

typedef struct spot {
    double x, z;
    float ground, surface;
} spot;

static spot spot_at(const ffl_world *world, double x, double z)
{
    const ffl_window w = square_cells((int64_t)x, (int64_t)z, 1, 1, 1);
    float *height = sample_heights(world, w), *water = sample_layer(world, w, FFL_LAYER_WATER);
    spot s = {x, z, *height, *height + *water};
    free(height);
    free(water);
    return s;
}

static int survey_land(void **state)
{
    static land l;
    ffl_context *context = new_context(2, NULL);
    l.world = new_world(context, 3,
                        "noise factor=260 scale=1500 octaves=3 offset=320; "
                        "carve source=@1 depth=12 area=-2000,-2000,2000,2000,");
    l.window = square_cells(-SIDE / 2, -SIDE / 2, SIDE, SIDE, CELL);
    l.heights = sample_heights(l.world, l.window);
    l.water = sample_layer(l.world, l.window, FFL_LAYER_WATER);
    ffl_context_destroy(context);
    *state = &l;
    return 0;
}

static int free_land(void **state)
{
    land *l = *state;
    free(l->heights);
    free(l->water);
    ffl_world_destroy(l->world);
    return 0;
}

/* The first dry sample to the east of the deepest lake's deepest. */
static spot find_shore(const land *l, spot *deepest)
{
    int best = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        best = l->water[i] > l->water[best] && l->heights[i] > 0 ? i : best;
    const int column = best % SIDE - SIDE / 2, row = best / SIDE - SIDE / 2;
    spot s = *deepest = spot_at(l->world, column * CELL, row * CELL);
    assert_true(s.surface > s.ground + 3);
    while (s.surface > s.ground)
        s = spot_at(l->world, s.x + 4, s.z);
    return s;
}

static void a_lake_keeps_its_level_over_a_pit_and_round_an_island(void **state)
{
    const land *l = *state;
    spot lake;
    find_shore(l, &lake);
    ffl_edits *edits = new_edits(l->world);
    apply(edits, edit_of(FFL_EDIT_LOWER, lake.x, lake.z, 10, 5));
    ffl_world *world = world_of(edits);
    assert_near(spot_at(world, lake.x, lake.z).ground, lake.ground - 5, 1e-3);
    assert_near(spot_at(world, lake.x, lake.z).surface, lake.surface, 1e-3);
    ffl_world_destroy(world);
    apply(edits, edit_of(FFL_EDIT_FLATTEN, lake.x, lake.z, 12, lake.surface + 2));
    world = world_of(edits);
    for (int i = 0; i < 14; i++) {
        spot s = spot_at(world, lake.x + i, lake.z);
        assert_near(s.surface, fmaxf(s.ground, lake.surface), 1e-3);
    }
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
}

static void a_canal_from_a_lake_fills_to_its_level(void **state)
{
    const land *l = *state;
    spot lake, shore = find_shore(l, &lake);
    ffl_edits *edits = new_edits(l->world);
    for (int i = 120; i >= -8; i -= 4) /* dug towards the lake */
        apply(edits, edit_of(FFL_EDIT_FLATTEN, shore.x + i, shore.z, 9, lake.surface - 3));
    ffl_world *world = world_of(edits);
    for (int i = -8; i < 120; i += 3)
        for (int j = -10; j <= 10; j += 2) {
            spot s = spot_at(world, shore.x + i, shore.z + j);
            assert_near(s.surface, fmaxf(s.ground, lake.surface), 0.01);
        }
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
}

/* In planes of 17 x 17 samples. */
static bool is_wall(const float *heights, const float *water, int i)
{
    const int beside[] = {i - (i % 17 > 0), i + (i % 17 < 16), i - 17, i + 17};
    for (int k = 0; k < 4 && water[i] > 1.5f; k++)
        if (heights[i] + water[i] > heights[beside[k]] + water[beside[k]] + 1.5f)
            return true;
    return false;
}

/* Craters all over the land: most stay dry, none spills, and no water stands in a wall. */
static void craters_hold_water_only_beside_water(void **state)
{
    const land *l = *state;
    ffl_edits *edits = new_edits(l->world);
    uint64_t dice = 1;
    int far = 0, far_and_wet = 0, near = 0, walls = 0;
    for (int n = 0; n < 150; n++) {
        int at = 0;
        do
            at = roll_int(&dice, 20, SIDE - 20) * SIDE + roll_int(&dice, 20, SIDE - 20);
        while (n % 3 == 0 && !(l->water[at] > 0 && l->water[at + 1] == 0));
        const int x = (at % SIDE - SIDE / 2) * CELL, z = (at / SIDE - SIDE / 2) * CELL;
        const ffl_window w = square_cells(x - 8, z - 8, 17, 17, 1);
        apply(edits, edit_of(FFL_EDIT_LOWER, x, z, 6, 3));
        ffl_world *world = world_of(edits);
        float *h = sample_heights(world, w), *water = sample_layer(world, w, FFL_LAYER_WATER);
        float *h0 = sample_heights(l->world, w), *water0 = sample_layer(l->world, w, FFL_LAYER_WATER);
        bool was_wet = false, is_wet = false, has_wall = false, had_wall = false;
        for (int i = 17; i < 17 * 16; i++) {
            was_wet |= water0[i] > 0;
            is_wet |= water[i] > 0;
            assert_true(h[i] + water[i] <= h0[i] + water0[i] + 1e-3);
            if (h[i] == h0[i])
                assert_true(water[i] == water0[i]);
            has_wall |= is_wall(h, water, i);
            had_wall |= is_wall(h0, water0, i);
        }
        near += was_wet;
        far += !was_wet;
        far_and_wet += !was_wet && is_wet;
        walls += has_wall && !had_wall;
        float *planes[] = {h, water, h0, water0};
        for (int i = 0; i < 4; i++)
            free(planes[i]);
        ffl_world_destroy(world);
        ffl_edits_undo(edits);
    }
    assert_true(near >= 40 && far >= 50);
    assert_between(far_and_wet, 0, far / 5.0);
    assert_int_equal(walls, 0);
    ffl_edits_destroy(edits);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lake_keeps_its_level_over_a_pit_and_round_an_island),
        cmocka_unit_test(a_canal_from_a_lake_fills_to_its_level),
        cmocka_unit_test(craters_hold_water_only_beside_water),
    };
    return cmocka_run_group_tests(tests, survey_land, free_land);
}
