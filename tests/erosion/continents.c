/* Continents are solved in pieces, and must not show it. */
#include "erosion/survey.h"

/* Four pieces of the finest tier meet here, in hills. */
static const double CORNER[2] = {-409600, -1130496};
static const float HIGHEST_M = 1.25f * 6500;

static ffl_context *context;
static ffl_world *world;

static int open_world(void **state)
{
    (void)state;
    context = new_context(2, NULL);
    world = new_world(context, 2, "continents karst=0 volcanoes=0");
    return 0;
}

static int close_world(void **state)
{
    (void)state;
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return 0;
}

enum { MOST_POINTS = 1 << 17 };

typedef struct lines {
    ffl_river_point points[MOST_POINTS];
    bool is_end[MOST_POINTS];
    size_t count;
} lines;

static void keep_line(void *user, const ffl_river_point *points, size_t count)
{
    lines *all = user;
    assert_true(all->count + count <= MOST_POINTS);
    for (size_t i = 0; i < count; i++, all->count++) {
        assert_true(i == 0 || points[i].level <= points[i - 1].level);
        all->points[all->count] = points[i];
        all->is_end[all->count] = i == count - 1;
    }
}

static lines *lines_in(ffl_window window)
{
    lines *all = allocate(1, sizeof *all);
    OK(ffl_world_rivers(world, &window, keep_line, all, NULL, &error));
    return all;
}

static double apart(const ffl_river_point *a, const ffl_river_point *b)
{
    return hypot(a->x - b->x, a->z - b->z);
}

static void land_drains_where_four_pieces_meet(void **state)
{
    (void)state;
    for (int spacing = 16; spacing > 0; spacing /= 4) {
        const int side = spacing == 16 ? 640 : 300;
        float *surface = sample_surface(world, window_around(CORNER[0], CORNER[1], side, spacing));
        assert_int_equal(count_trapped(surface, side, side), 0);
        free(surface);
    }
}

/* How much rougher a row or column of steps is than those two to either side. */
static double roughness(const float *heights, int side, int axis, int line)
{
    double steps[3] = {0};
    const int across = axis ? side : 1, along = axis ? 1 : side;
    for (int k = 0; k < 3; k++)
        for (int n = 0; n < side; n++) {
            const float *h = heights + (line + 2 * k - 2) * across + n * along;
            steps[k] += fabsf(h[across] - h[0]);
        }
    return 2 * steps[1] / (steps[0] + steps[2]);
}

/* A seam would lie on the border of a core, or in the last samples of a margin, 64 from it. */
static void no_border_shows_as_a_step_in_mountains(void **state)
{
    (void)state;
    enum { SIDE = 192 };
    static const int LINES[] = {32, 33, 34, 35, 95, 155, 156, 157, 158};
    float *heights = sample_heights(world, window_around(-344064, -1490944, SIDE, 128));
    for (int axis = 0; axis < 2; axis++)
        for (size_t n = 0; n < COUNT_OF(LINES); n++)
            assert_between(roughness(heights, SIDE, axis, LINES[n]), 0.75, 1.3);
    free(heights);
}

static void rivers_go_on_from_one_piece_to_the_next(void **state)
{
    (void)state;
    lines *all = lines_in(window_around(CORNER[0], CORNER[1], 160, 128));
    int handed_over = 0;
    for (size_t i = 0; i < all->count; i++) {
        const ffl_river_point *end = &all->points[i];
        const double east = fabs(end->x - CORNER[0]), south = fabs(end->z - CORNER[1]);
        if (!all->is_end[i] || fmax(east, south) > 70 * 128)
            continue;
        bool goes_on = false;
        for (size_t j = 0; j < all->count; j++)
            goes_on |= !all->is_end[j] && apart(end, &all->points[j]) < 0.01 &&
                       all->points[j].level <= end->level;
        if (!goes_on)
            fail_msg("a river ends at %.0f, %.0f", end->x, end->z);
        handed_over += fmin(east, south) < 200 && end->catchment > 5e6;
    }
    assert_true(handed_over >= 3);
    free(all);
}

static void a_far_view_has_the_rivers_and_coasts_of_a_near_one(void **state)
{
    (void)state;
    lines *far = lines_in(window_around(-900e3, 1080e3, 24, 8192));
    const ffl_river_point *great = far->points;
    for (size_t i = 0; i < far->count; i++)
        great = far->points[i].catchment >= great->catchment ? &far->points[i] : great;
    assert_true(great->catchment > 2e11);
    const ffl_river_point *whole = great - 2; /* above its delta */
    enum { SIDE = 20, FINE = 8 * SIDE };
    const ffl_window wide = window_around(great->x, great->z, SIDE, 8192);
    const ffl_window close = square_cells(8 * wide.column, 8 * wide.row, FINE, FINE, 1024);
    lines *near = lines_in(close);
    double nearest = INFINITY;
    int mouths = 0;
    float *coarse = sample_heights(world, wide), *fine = sample_heights(world, close);
    for (size_t i = 0; i < near->count; i++) {
        const ffl_river_point *p = &near->points[i];
        if (p->catchment > 0.9 * great->catchment)
            nearest = fmin(nearest, apart(p, whole));
        mouths += near->is_end[i] && p->level < 1 && p->catchment > 0.03 * great->catchment;
    }
    assert_between(nearest, 0, 8192);
    assert_true(mouths >= 2); /* a delta */
    int same = 0, sea = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        same += (coarse[i] > 0) == (fine[8 * (i / SIDE * FINE + i % SIDE)] > 0);
        sea += coarse[i] <= 0;
    }
    assert_between(sea, 0.15 * SIDE * SIDE, 0.85 * SIDE * SIDE);
    assert_between(same, 0.92 * SIDE * SIDE, SIDE * SIDE);
    free(far), free(near), free(coarse), free(fine);
}

static void a_tile_on_a_border_is_the_same_on_its_own(void **state)
{
    (void)state;
    const ffl_window tile = window_around(-1048576, 0, 16, 8192);
    float *whole = sample_heights(world, square_cells(tile.column - 8, tile.row, 64, 16, 8192));
    ffl_context *other = new_context(1, NULL);
    ffl_world *again = new_world(other, 2, "continents karst=0 volcanoes=0");
    float *alone = sample_heights(again, tile);
    for (int row = 0; row < 16; row++)
        assert_memory_equal(alone + 16 * row, whole + 64 * row + 8, 16 * sizeof *alone);
    assert_true(alone[0] > 0);
    free(whole), free(alone);
    ffl_world_destroy(again);
    ffl_context_destroy(other);
}

/* Land with no stream would leave the next tier with no outlet. */
static void with_no_ocean_all_land_has_streams_and_some_is_inland_sea(void **state)
{
    (void)state;
    enum { SIDE = 120, BLOCK = 12 };
    ffl_world *dry = new_world(context, 4, "continents land=1");
    for (int spacing = 65536; spacing > 4096; spacing /= 8) {
        const ffl_window window = window_around(0, 0, SIDE, spacing);
        float *height = sample_heights(dry, window), *flow = sample_layer(dry, window, FFL_LAYER_FLOW),
              *water = sample_layer(dry, window, FFL_LAYER_WATER);
        bool drains[SIDE / BLOCK][SIDE / BLOCK] = {{false}};
        int wet = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            assert_between(height[i], 0, HIGHEST_M);
            wet += water[i] > 0;
            drains[i / SIDE / BLOCK][i % SIDE / BLOCK] |=
                water[i] > 0 || flow[i] > 4.0 * spacing * spacing;
        }
        for (int n = 0; n < SIDE / BLOCK * (SIDE / BLOCK); n++)
            assert_true(drains[n / (SIDE / BLOCK)][n % (SIDE / BLOCK)]);
        assert_true(wet > 0 || spacing < 65536);
        free(height), free(flow), free(water);
    }
    ffl_world_destroy(dry);
}

static float share_over(const char *nodes, float least)
{
    enum { SIDE = 100 };
    ffl_world *traits = new_world(context, 11, nodes);
    float *values = sample_heights(traits, window_around(0, 0, SIDE, 131072)), share = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        share += (float)(values[i] > least) / (SIDE * SIDE);
    free(values);
    ffl_world_destroy(traits);
    return share;
}

static void landscapes_follow_from_plates_and_climate(void **state)
{
    (void)state;
    assert_between(share_over("continents; region of=@1 trait=inland", 0), 0.3, 0.65);
    assert_between(share_over("continents; region of=@1 trait=uplift", 0.3f), 0.03, 0.3);
    assert_between(share_over("continents tectonics=0; region of=@1 trait=uplift", 0), 0, 0);
    assert_between(share_over("continents; region of=@1 trait=volcanoes", 0.2f), 0.01, 0.2);
    assert_between(share_over("continents variety=0 temperature=0; region of=@1 trait=ice", 0.5f), 0.9,
                   1.01);
    assert_between(share_over("continents variety=0 temperature=30; region of=@1 trait=ice", 0.5f), 0,
                   0);
    assert_between(share_over("continents moisture=0.8; region of=@1 trait=karst", 0.2f), 0.02, 0.3);
    assert_between(share_over("continents variety=0 moisture=0.1; region of=@1 trait=karst", 0), 0, 0);
}

static void a_region_needs_a_continent(void **state)
{
    (void)state;
    ffl_recipe *recipe = new_recipe(context, 1, "noise; region of=@1");
    ffl_world *none;
    ffl_error why;
    assert_int_equal(ffl_world_create(recipe, &none, &why), FFL_ERROR_RECIPE);
    assert_non_null(strstr(why.message, "continents"));
    ffl_recipe_destroy(recipe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(land_drains_where_four_pieces_meet),
        cmocka_unit_test(no_border_shows_as_a_step_in_mountains),
        cmocka_unit_test(rivers_go_on_from_one_piece_to_the_next),
        cmocka_unit_test(a_far_view_has_the_rivers_and_coasts_of_a_near_one),
        cmocka_unit_test(a_tile_on_a_border_is_the_same_on_its_own),
        cmocka_unit_test(with_no_ocean_all_land_has_streams_and_some_is_inland_sea),
        cmocka_unit_test(landscapes_follow_from_plates_and_climate),
        cmocka_unit_test(a_region_needs_a_continent),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
