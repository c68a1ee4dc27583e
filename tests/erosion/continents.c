/* Continents are solved in pieces, and must not show it. */
#include "erosion/continents/pieces.h"
#include "erosion/landmass.h"
#include "erosion/stream_beds.h"
#include "erosion/survey.h"
#include "world/world.h"

#include <stdio.h>

/* Four pieces of the finest tier meet here, in the foothills beside the origin. */
enum { CORE = 192, CORE_M = 128 * CORE };
static const double CORNER[2] = {0.5 * CORE_M, 0.5 * CORE_M};
static const float HIGHEST_M = 1.25f * 6500;

static ffl_context *context;
static ffl_world *world;

static int open_world(void **state)
{
    (void)state;
    context = new_context(1, NULL);
    world = new_world(context, 2, "continents");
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

/* Karst and craters are dry sinks, so where they may be, only water must find a way out. */
static void assert_drains(const ffl_world *land, ffl_window window, bool has_sinks)
{
    float *surface = sample_surface(land, window), *water = sample_layer(land, window, FFL_LAYER_WATER);
    if (count_trapped_water(surface, has_sinks ? water : NULL, window.width, window.height))
        fail_msg("trapped in the window at %.0f, %.0f", (double)window.column * window.spacing_x,
                 (double)window.row * window.spacing_z);
    free(surface), free(water);
}

static void land_drains_where_four_pieces_meet(void **state)
{
    (void)state;
    for (int spacing = 16; spacing > 0; spacing /= 4)
        assert_drains(world, window_around(CORNER[0], CORNER[1], spacing == 16 ? 640 : 300, spacing),
                      false);
}

/* The corner of the finest pieces near the origin at which a trait is strongest. */
static void find_corner(const char *trait, float least, double at[2])
{
    enum { SIDE = 97 };
    char nodes[64];
    snprintf(nodes, sizeof nodes, "continents; region of=@1 trait=%s", trait);
    ffl_world *traits = new_world(context, 2, nodes);
    const ffl_window window = window_around(0, 0, SIDE, CORE_M);
    float *values = sample_heights(traits, window), *heights = sample_heights(world, window), best = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        if (values[i] > best && heights[i] > 100) {
            const int64_t row = window.row + i / SIDE;
            best = values[i];
            at[0] = ((double)(window.column + i % SIDE) + 0.5) * CORE_M;
            at[1] = ((double)row + 0.5) * CORE_M;
        }
    assert_true(best >= least);
    free(values), free(heights);
    ffl_world_destroy(traits);
}

static void water_drains_at_corners_in_karst_and_among_volcanoes(void **state)
{
    (void)state;
    for (int n = 0; n < 2; n++) {
        double at[2] = {0, 0};
        find_corner(n ? "karst" : "volcanoes", 0.2f, at);
        assert_drains(world, window_around(at[0], at[1], 400, 16), true);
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

/* At 1024 m the same ground stands as high on the whole, and has the same ridges and valleys. */
static void assert_far_view_matches(const float *near, const double at[2], int side)
{
    const int count = side / 8 * (side / 8);
    float *far = sample_heights(world, window_around(at[0], at[1], side / 8, 1024));
    double mean = 0, squares = 0, bias = 0, errors = 0;
    for (int i = 0; i < count; i++) {
        const double height = near[8 * (i / (side / 8) * side + i % (side / 8))];
        mean += height / count;
        squares += height * height / count;
        bias += (far[i] - height) / count;
        errors += (far[i] - height) * (far[i] - height) / count;
    }
    assert_between(bias, -0.1 * mean, 0.1 * mean);
    assert_between(errors, 1, 0.6 * (squares - mean * mean));
    free(far);
}

/* A seam would lie on the border of a core, or where a piece's reach ends, 38 samples from it. */
static void no_border_shows_as_a_step_in_mountains(void **state)
{
    (void)state;
    enum { SIDE = 192 };
    static const int LINES[] = {95 - 38, 95, 95 + 38};
    double at[2] = {0, 0};
    find_corner("uplift", 0.8f, at);
    float *heights = sample_heights(world, window_around(at[0], at[1], SIDE, 128));
    assert_far_view_matches(heights, at, SIDE);
    for (int axis = 0; axis < 2; axis++)
        for (size_t n = 0; n < COUNT_OF(LINES); n++)
            assert_between(roughness(heights, SIDE, axis, LINES[n]), 0.75, 1.3);
    /* A trough that is cut past a trunk must not leave it on a wall. */
    for (int i = SIDE; i < SIDE * (SIDE - 1); i++)
        if (heights[i] - fmaxf(heights[i - SIDE], heights[i + SIDE]) > 250)
            fail_msg("a wall %d, %d from the corner at %.0f, %.0f", i % SIDE - SIDE / 2,
                     i / SIDE - SIDE / 2, at[0], at[1]);
    free(heights);
}

static void rivers_go_on_from_one_piece_to_the_next(void **state)
{
    (void)state;
    lines *all = lines_in(window_around(CORNER[0], CORNER[1], 128, 128));
    int handed_over = 0;
    for (size_t i = 0; i < all->count; i++) {
        const ffl_river_point *end = &all->points[i];
        const double east = fabs(end->x - CORNER[0]), south = fabs(end->z - CORNER[1]);
        if (!all->is_end[i] || fmax(east, south) > 54 * 128)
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
    lines *far = lines_in(window_around(0, 0, 280, 8192));
    const ffl_river_point *great = far->points;
    for (size_t i = 0; i < far->count; i++)
        if (far->is_end[i] && far->points[i].level <= 0 && far->points[i].catchment >= great->catchment)
            great = &far->points[i];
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
    const ffl_window tile = window_around(-8192.0 * CORE / 2, 0, 16, 8192);
    float *whole = sample_heights(world, square_cells(tile.column - 8, tile.row, 64, 16, 8192));
    ffl_context *other = new_context(2, NULL);
    ffl_world *again = new_world(other, 2, "continents");
    float *alone = sample_heights(again, tile);
    for (int row = 0; row < 16; row++)
        assert_memory_equal(alone + 16 * row, whole + 64 * row + 8, 16 * sizeof *alone);
    assert_true(alone[0] != alone[1]);
    free(whole), free(alone);
    ffl_world_destroy(again);
    ffl_context_destroy(other);
}

/* Land with no stream would leave the next tier with no outlet. */
static void with_no_ocean_all_land_has_streams_and_some_is_inland_sea(void **state)
{
    (void)state;
    enum { SIDE = 120, BLOCK = 12 };
    ffl_world *dry = new_world(context, 4, "continents land=1 moisture=1");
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

/* Moves `at` to the sample of a lake that has most water within `reach`, and returns its level. */
static float centre_on_lake(double at[2], int side, int spacing, int reach)
{
    const ffl_window w = window_around(at[0], at[1], side, spacing);
    float *heights = sample_heights(world, w), *water = sample_layer(world, w, FFL_LAYER_WATER);
    float level = 0;
    for (int row = reach, most = 0; row < side - reach; row++)
        for (int i = row * side + reach; i < (row + 1) * side - reach; i++) {
            int wet = 0;
            for (int down = -reach; heights[i] > 0 && water[i] > 0 && down <= reach; down++)
                for (int j = i + down * side - reach; j <= i + down * side + reach; j++)
                    wet += heights[j] + water[j] == heights[i] + water[i];
            if (wet <= most)
                continue;
            most = wet;
            level = heights[i] + water[i];
            at[0] = (double)(w.column + i % side) * spacing;
            at[1] = (double)(w.row + row) * spacing;
        }
    assert_true(level > 0);
    free(heights), free(water);
    return level;
}

static void a_lake_on_a_large_river_is_level_at_every_spacing(void **state)
{
    (void)state;
    enum { NEAR = 96 };
    double at[2] = {0, 0};
    const float level = centre_on_lake(at, 150, 8192, 1);
    assert_true(centre_on_lake(at, 32, 1024, 4) == level);
    ffl_world *lifted = new_world(context, 2, "continents; noise scale=40000 factor=3; add a=@1 b=@2");
    for (int spacing = 1024; spacing >= 16; spacing /= 8) {
        const ffl_window near = window_around(at[0], at[1], spacing > 128 ? 6 : NEAR / 2, spacing);
        float *surface = sample_surface(world, near), *raised = sample_surface(lifted, near);
        for (int n = 0; n < near.width * near.height; n++)
            assert_true(surface[n] == level && fabsf(raised[n] - raised[0]) < 0.001f);
        free(surface), free(raised);
    }
    ffl_world_destroy(lifted);
}

static void a_river_leaves_such_a_lake(void **state)
{
    (void)state;
    enum { SIDE = 360 };
    lines *far = lines_in(window_around(100e3, 100e3, 280, 1024));
    size_t last = 0;
    for (size_t i = 1; i + 1 < far->count; i++)
        if (far->points[i].in_lake && !far->is_end[i] && !far->points[i + 1].in_lake &&
            (!last || far->points[i].catchment > far->points[last].catchment))
            last = i;
    const ffl_river_point *out = &far->points[last];
    assert_true(last && out->catchment > 4e7);
    const ffl_window near = window_around(out->x, out->z, SIDE, 16);
    float *surface = sample_surface(world, near), *water = sample_layer(world, near, FFL_LAYER_WATER);
    int in_lake = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        const bool is_lake = surface[i] == out->level && water[i] > 0;
        in_lake += is_lake;
        water[i] = is_lake;
        if (i < SIDE || i >= SIDE * (SIDE - 1) || (i + 1) % SIDE < 2)
            surface[i] = surface[i] < out->level ? surface[i] : INFINITY; /* the only ways out */
    }
    /* Other arms of the lake may join this one outside the window. */
    assert_true(in_lake - count_trapped_water(surface, water, SIDE, SIDE) > 1000);
    free(far), free(surface), free(water);
}

#define DRIEST "continents moisture=0.1 variety=0"

static void a_desert_has_valleys_but_no_streams(void **state)
{
    (void)state;
    enum { SIDE = 250 };
    const ffl_window window = window_around(0, 0, SIDE, 8);
    ffl_world *desert = new_world(context, 2, DRIEST);
    float *dry = sample_layer(desert, window, FFL_LAYER_WATER);
    float *wet = sample_layer(world, window, FFL_LAYER_WATER);
    int streams = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_true(dry[i] == 0);
        streams += wet[i] > 0;
    }
    assert_true(streams > 100);
    assert_drains(desert, window, false);
    free(dry), free(wet);
    ffl_world_destroy(desert);
}

#define DESERT "continents moisture=0.19 variety=0 temperature=25"

static void sand_keeps_off_a_river_that_crosses_it(void **state)
{
    (void)state;
    enum { SIDE = 160, COUNT = SIDE * SIDE };
    ffl_world *land = new_world(context, 1, DESERT),
              *erg = new_world(context, 1, DESERT "; region of=@1 trait=sand");
    double at[2] = {0, 0};
    for (int spacing = 8192; spacing >= 1024; spacing /= 8) {
        const int side = spacing == 8192 ? SIDE : SIDE / 2;
        const ffl_window w = window_around(at[0], at[1], side, spacing);
        float *sand = sample_heights(erg, w), *flow = sample_layer(land, w, FFL_LAYER_FLOW),
              *water = sample_layer(land, w, FFL_LAYER_WATER);
        float best = 0;
        int wet = 0, sandy = 0;
        for (int i = 3 * side; i < side * (side - 3); i++) {
            const bool is_wet = water[i] > 0 || flow[i] > 50.0f * (float)(spacing * spacing);
            assert_true(!is_wet || sand[i] == 0);
            wet += is_wet;
            sandy += sand[i] > 0.05f;
            /* The largest river with sand on both sides, of those too small for a plain. */
            const float score =
                (flow[i] < 3e8f ? flow[i] : 0) * sand[i - 3 * side] * sand[i + 3 * side];
            const int row = i / side;
            if (score > best)
                at[0] = (double)(w.column + i % side) * spacing,
                at[1] = (double)(w.row + row) * spacing;
            best = fmaxf(best, score);
        }
        assert_true(sandy > 100 && wet > 20);
        free(sand), free(flow), free(water);
    }
    ffl_world_destroy(land);
    ffl_world_destroy(erg);
}

/* Moves `at` to the middle of the widest pan around it. */
static void centre_on_pan(const ffl_world *pans, double at[2], int side, int spacing)
{
    const ffl_window w = window_around(at[0], at[1], side, spacing);
    float *salt = sample_heights(pans, w), most = 0;
    for (int i = 2 * side; i < side * (side - 2); i++) {
        const float around =
            salt[i] * (1 + salt[i - 2] + salt[i + 2] + salt[i - 2 * side] + salt[i + 2 * side]);
        const int row = i / side;
        if (around > most)
            at[0] = (double)(w.column + i % side) * spacing, at[1] = (double)(w.row + row) * spacing;
        most = fmaxf(around, most);
    }
    assert_true(most > 1);
    free(salt);
}

static void a_desert_has_dry_level_pans_of_salt(void **state)
{
    (void)state;
    enum { NEAR = 40 };
    ffl_world *desert = new_world(context, 2, DRIEST),
              *pans = new_world(context, 2, DRIEST "; region of=@1 trait=salt");
    double at[2] = {0, 0};
    centre_on_pan(pans, at, 100, 8192);
    centre_on_pan(pans, at, 32, 1024);
    float *far = sample_heights(desert, window_around(at[0], at[1], 1, 1024));
    const ffl_window near = window_around(at[0], at[1], NEAR, 16);
    float *ground = sample_heights(desert, near), *water = sample_layer(desert, near, FFL_LAYER_WATER),
          *crust = sample_heights(pans, near);
    for (int i = 0; i < NEAR * NEAR; i++) {
        assert_between(ground[i], *far - 0.25, *far + 0.25);
        assert_true(water[i] == 0 && crust[i] > 0.9f);
    }
    free(far), free(ground), free(water), free(crust);
    ffl_world_destroy(desert);
    ffl_world_destroy(pans);
}

static void the_origin_is_mild_and_between_a_range_and_a_plain(void **state)
{
    (void)state;
    enum { SIDE = 33, MIDDLE = SIDE * SIDE / 2 };
    const ffl_window view = window_around(0, 0, SIDE, 32768);
    static const struct {
        const char *nodes;
        float low, high; /* at the origin */
    } TRAITS[] = {{"continents; region of=@1 trait=temperature", 11, 19},
                  {"continents; region of=@1 trait=moisture", 0.45f, 0.8f},
                  {"continents; region of=@1 trait=inland", 50e3f, 1e7f},
                  {"continents; region of=@1 trait=uplift", 0.1f, 0.7f}};
    for (uint64_t seed = 20; seed < 24; seed++)
        for (size_t n = 0; n < COUNT_OF(TRAITS); n++) {
            ffl_world *traits = new_world(context, seed, TRAITS[n].nodes);
            float *values = sample_heights(traits, view);
            assert_between(values[MIDDLE], TRAITS[n].low, TRAITS[n].high);
            int high = 0, low = 0;
            for (int i = 0; i < SIDE * SIDE; i++) {
                high += values[i] > 0.5f;
                low += values[i] < 0.1f;
            }
            assert_true(n + 1 < COUNT_OF(TRAITS) ||
                        (high > 0.06 * SIDE * SIDE && low > 0.24 * SIDE * SIDE));
            free(values);
            ffl_world_destroy(traits);
        }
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
    assert_between(share_over("continents; region of=@1 trait=folds", 0.2f), 0.02, 0.3);
    const float ranges = share_over("continents; region of=@1 trait=uplift", 0.3f);
    assert_between(share_over("continents variety=0 temperature=0; region of=@1 trait=ice", 0.5f),
                   ranges, 0.5);
    assert_between(share_over("continents variety=0 temperature=30; region of=@1 trait=ice", 0.5f), 0,
                   0);
    assert_between(share_over("continents moisture=0.8; region of=@1 trait=karst", 0.2f), 0.02, 0.3);
    assert_between(share_over("continents variety=0 moisture=0.1; region of=@1 trait=karst", 0), 0, 0);
}

/* Finer levels cut a valley as wide as its stream has room for, going by the whole continent's
 * settings. A piece is solved with only the processes that it has itself. The origin is always on land.
 */
static void streams_have_room_for_valleys_on_a_piece_with_no_loose_ground(void **state)
{
    (void)state;
    ffl_world *bare = new_world(
        context, 2, "radial x=9e6 radius=1e5; continents soil=@1 sediment=@1 variety=0 moisture=0.8");
    const ffl_land *land = bare->natural->state;
    assert_true(ffl_has_worked_beds(land));
    ffl_job job;
    ffl_call call;
    ffl_cached piece;
    ffl_job_begin(&job, &call, context, NULL, NULL);
    OK(ffl_landmass_get(&job, land, (ffl_landmass_name){0}, FFL_FINEST_TIER, &piece));
    const ffl_landmass *m = piece.data;
    const int count = m->row_nodes[m->box.h];
    assert_true(count > 100);
    for (int n = 0; n < count; n++)
        assert_true(m->nodes[n].room > 0);
    ffl_cache_release(context, &piece);
    ffl_job_end(&job);
    ffl_world_destroy(bare);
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
        cmocka_unit_test(water_drains_at_corners_in_karst_and_among_volcanoes),
        cmocka_unit_test(a_lake_on_a_large_river_is_level_at_every_spacing),
        cmocka_unit_test(a_river_leaves_such_a_lake),
        cmocka_unit_test(a_desert_has_valleys_but_no_streams),
        cmocka_unit_test(a_desert_has_dry_level_pans_of_salt),
        cmocka_unit_test(sand_keeps_off_a_river_that_crosses_it),
        cmocka_unit_test(the_origin_is_mild_and_between_a_range_and_a_plain),
        cmocka_unit_test(no_border_shows_as_a_step_in_mountains),
        cmocka_unit_test(rivers_go_on_from_one_piece_to_the_next),
        cmocka_unit_test(a_far_view_has_the_rivers_and_coasts_of_a_near_one),
        cmocka_unit_test(a_tile_on_a_border_is_the_same_on_its_own),
        cmocka_unit_test(with_no_ocean_all_land_has_streams_and_some_is_inland_sea),
        cmocka_unit_test(landscapes_follow_from_plates_and_climate),
        cmocka_unit_test(streams_have_room_for_valleys_on_a_piece_with_no_loose_ground),
        cmocka_unit_test(a_region_needs_a_continent),
    };
    return cmocka_run_group_tests(tests, open_world, close_world);
}
