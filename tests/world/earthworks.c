/* Pads, peaks and paint do what was ordered, exactly, however they are sampled. */
#include "support/support.h"

#include <stdio.h>

#define HILLS "noise scale=900 octaves=7 factor=200 offset=220;"
#define WOODS "noise scale=900 factor=20 offset=200; surface woods=1; climate moisture=0.9;"
#define WOODS_ON "; world surface=@2 climate=@3"

static const char *const FORMS[] = {"mountain", "hill", "mesa", "volcano"};

static float height_at(const ffl_world *world, double x, double z, double spacing)
{
    float height;
    OK(ffl_world_points(world, &x, NULL, &z, 1, spacing, &height, &error));
    return height;
}

static double away(const ffl_window *w, int index, double x, double z)
{
    int column = index % w->width, row = index / w->width;
    return hypot((double)(w->column + column) * w->spacing_x - x,
                 (double)(w->row + row) * w->spacing_z - z);
}

/* Counts by kind those within a circle. */
static void count_props(const ffl_world *world, double x, double z, double radius, int counts[4])
{
    enum { MOST = 20000 };
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.west = x - radius, area.north = z - radius, area.east = x + radius, area.south = z + radius;
    ffl_prop *props = allocate(MOST, sizeof *props);
    size_t count;
    OK(ffl_world_scatter(world, &area, props, MOST, &count, NULL, &error));
    memset(counts, 0, 4 * sizeof *counts);
    for (size_t i = 0; i < count; i++)
        counts[props[i].kind] += hypot(props[i].x - x, props[i].z - z) <= radius;
    free(props);
}

static int all_props(const ffl_world *world, double x, double z, double radius)
{
    int counts[4];
    count_props(world, x, z, radius, counts);
    return counts[0] + counts[1] + counts[2] + counts[3];
}

static int weight_at(const ffl_world *world, int64_t x, int64_t z, ffl_material material)
{
    uint8_t *splat = sample_layer(world, square_cells(x, z, 1, 1, 1), FFL_LAYER_SPLAT);
    int weight = splat[material];
    free(splat);
    return weight;
}

/* ---- Pads */

static void a_pad_is_level_and_its_banks_end_within_their_reach(void **state)
{
    ffl_world *bare = new_world(*state, 1, HILLS "world");
    ffl_world *world = new_world(*state, 1, HILLS "pad x=10 z=-20 radius=100 height=130.3 bank=250");
    for (int step = 1; step < 40; step *= 3) {
        const double spacing = 2.5 * step;
        int half = (int)(400 / spacing);
        ffl_window w = square_cells(-half, -half, 2 * half, 2 * half, spacing);
        float *h = sample_heights(world, w), *g = sample_heights(bare, w);
        for (int i = 1; i < w.width * w.height; i++) {
            double r = away(&w, i, 10, -20);
            assert_between(h[i], fminf(g[i], 130.3f), fmaxf(g[i], 130.3f));
            if (r <= 100 || r >= 350)
                assert_near(h[i], r <= 100 ? 130.3f : g[i], 0);
            if (i % w.width) /* no wall at either edge */
                assert_near(h[i], h[i - 1], fabsf(g[i] - g[i - 1]) + 1.2 * spacing);
        }
        free(h);
        free(g);
    }
    ffl_world_destroy(world);
    ffl_world_destroy(bare);
}

/* Each is a pit 20 m deep in a plain. */
static void a_bank_is_even_at_a_given_slope_and_otherwise_has_a_soft_uneven_foot(void **state)
{
    ffl_world *even =
        new_world(*state, 1, "constant value=30; pad x=0 z=0 radius=300 height=10 slope=0.5");
    ffl_world *natural = new_world(*state, 1, "constant value=30; pad x=0 z=0 radius=300 height=10");
    float low = INFINITY, high = -INFINITY;
    for (int n = 0; n < 63; n++) {
        const double east = cos(0.1 * n), south = sin(0.1 * n);
        assert_near(height_at(even, 325 * east, 325 * south, 1) -
                        height_at(even, 315 * east, 315 * south, 1),
                    0.5 * 10, 1);
        assert_between(height_at(natural, 325 * east, 325 * south, 1), 10, 12);
        const float h = height_at(natural, 400 * east, 400 * south, 1);
        low = fminf(low, h), high = fmaxf(high, h);
    }
    assert_between(high - low, 5, 20);
    ffl_world_destroy(even);
    ffl_world_destroy(natural);
}

static void a_pad_with_no_height_balances_cut_and_fill(void **state)
{
    ffl_world *bare = new_world(*state, 1, HILLS "world");
    ffl_world *world =
        new_world(*state, 1, HILLS "pad points=0,0,200,0,200,200,0,200,; pad x=50 z=50 radius=9");
    float *g = sample_heights(bare, square_cells(0, 0, 101, 101, 2));
    double sum = 0;
    for (int i = 0; i < 101 * 101; i++)
        sum += g[i];
    float level = height_at(world, 150, 150, 1);
    assert_near(level, sum / (101 * 101), 0.3);
    assert_near(height_at(world, 1, 199, 64), level, 0);
    assert_near(height_at(world, 50, 50, 2), level, 0); /* the small one stands on the large */
    free(g);
    ffl_world_destroy(world);
    ffl_world_destroy(bare);
}

static void a_pads_banks_spare_its_neighbours(void **state)
{
    ffl_world *world = new_world(
        *state, 1, HILLS "pad x=0 z=0 radius=15 height=200; pad x=40 z=0 radius=15 height=210");
    for (int x = -15; x <= 15; x++) {
        assert_near(height_at(world, x, 0, 1), 200, 0);
        assert_near(height_at(world, 40 + x, 0, 1), 210, 0);
    }
    for (int x = 15; x < 25; x++)
        assert_near(height_at(world, x + 1, 0, 1), height_at(world, x, 0, 1), 3);
    ffl_world_destroy(world);
}

static void a_pads_material_frays_onto_natural_banks_but_not_onto_a_neighbour(void **state)
{
    ffl_world *natural =
        new_world(*state, 1,
                  "constant value=30; pad x=0 z=-130 radius=28 material=rock; pad x=0 z=0 "
                  "radius=100 material=sand");
    ffl_world *even =
        new_world(*state, 1, "constant value=30; pad x=0 z=0 radius=100 material=sand slope=1");
    int frayed = 0;
    for (int n = 0; n < 60; n++) {
        const double east = sin(0.105 * n), south = -cos(0.105 * n);
        const int64_t x = llround(112 * east), z = llround(112 * south);
        frayed += weight_at(natural, x, z, FFL_MATERIAL_SAND) > 128;
        assert_int_equal(weight_at(even, x, z, FFL_MATERIAL_SAND), 0);
        assert_int_equal(weight_at(natural, llround(98 * east), llround(98 * south), FFL_MATERIAL_SAND),
                         255);
        assert_int_equal(
            weight_at(natural, llround(142 * east), llround(142 * south), FFL_MATERIAL_SAND), 0);
    }
    assert_between(frayed, 10, 50);
    assert_int_equal(weight_at(natural, 0, -104, FFL_MATERIAL_ROCK), 255);
    ffl_world_destroy(natural);
    ffl_world_destroy(even);
}

static void no_prop_stands_on_a_pad_whatever_is_planted(void **state)
{
    ffl_world *world = new_world(
        *state, 1,
        WOODS "pad x=0 z=0 radius=90 material=forest; paint x=0 z=0 radius=200 props=trees" WOODS_ON);
    assert_int_equal(all_props(world, 0, 0, 90), 0);
    assert_between(all_props(world, 0, 0, 100), 50, 200);
    ffl_world_destroy(world);
}

/* ---- Peaks */

static void a_peak_tops_out_at_its_height_and_has_gullies(void **state)
{
    for (int round = 0; round < 8; round++) {
        char nodes[200];
        bool has_crater = round % 4 == 3;
        snprintf(nodes, sizeof nodes, HILLS "peak form=%s height=900.7 x=0 z=0 %s", FORMS[round % 4],
                 round < 4 ? "radius=1500" : "points=-1400,-900,1500,-1200,1100,1400,-1200,1000,");
        ffl_world *world = new_world(*state, (uint64_t)round, nodes),
                  *bare = new_world(*state, (uint64_t)round, HILLS "world");
        ffl_window w = square_cells(-130, -130, 261, 261, 12);
        float *h = sample_heights(world, w), *g = sample_heights(bare, w), top = 0;
        for (int i = 0; i < w.width * w.height; i++) {
            top = fmaxf(top, h[i]);
            assert_between(h[i], g[i], away(&w, i, 0, 0) < (round < 4 ? 1500 : 1930) ? 900.7f : g[i]);
        }
        assert_near(top, 900.7f, 0);
        for (double spacing = 0.25; !has_crater && spacing < 1000; spacing *= 7)
            assert_near(height_at(world, 0, 0, spacing), 900.7f, 0);
        if (has_crater)
            assert_between(height_at(world, 0, 0, 4), 750, 850);

        /* A walk round the flank goes up and down many times, by metres. */
        int turns = 0;
        double heading = 1, extreme = height_at(world, 700, 0, 4);
        for (int step = 1; step < 1000; step++) {
            double x = 700 * cos(step * 0.006283), z = 700 * sin(step * 0.006283);
            double change = (height_at(world, x, z, 4) - extreme) * heading;
            extreme += change > 0 || change < -2 ? change * heading : 0;
            turns += change < -2;
            heading *= change < -2 ? -1 : 1;
        }
        assert_between(turns, 12, 200);
        free(h);
        free(g);
        ffl_world_destroy(world);
        ffl_world_destroy(bare);
    }
}

static void peaks_that_overlap_keep_their_summits_and_craters(void **state)
{
    ffl_world *world = new_world(
        *state, 3,
        HILLS "peak x=0 z=0 radius=2000 height=1000; peak x=1100 z=0 radius=2000 height=1100;"
              "peak x=0 z=2500 radius=2000 height=900 form=volcano crater=300 crater_depth=250");
    assert_near(height_at(world, 0, 0, 2), 1000, 0);
    assert_near(height_at(world, 1100, 0, 2), 1100, 0);
    assert_near(height_at(world, 20, 2520, 2), 650, 0);
    ffl_world_destroy(world);
}

/* ---- Paint */

static void paint_covers_clears_and_plants(void **state)
{
    ffl_world *bare = new_world(*state, 1, WOODS "world surface=@2 climate=@3");
    ffl_world *world = new_world(
        *state, 1,
        WOODS
        "paint x=0 z=0 radius=200 props=none; paint x=0 z=100 radius=60 props=bushes;"
        "paint x=0 z=-100 radius=50 material=snow; paint x=0 z=-100 radius=20 material=sand mask=0.2;"
        "paint x=600 z=0 radius=200 props=none mask=0.5; paint x=0 z=600 radius=200 "
        "props=none" WOODS_ON);
    assert_between(all_props(bare, 0, 600, 200), 1000, 3000);
    assert_int_equal(all_props(world, 0, 600, 200), 0);
    assert_int_equal(weight_at(world, 0, 600, FFL_MATERIAL_FOREST), 0);
    assert_between(all_props(world, 600, 0, 200) / (double)all_props(bare, 600, 0, 200), 0.45, 0.55);
    int counts[4];
    count_props(world, 0, 100, 58, counts);
    assert_between(counts[FFL_PROP_BUSH], 100, 160);
    assert_int_equal(counts[FFL_PROP_BROADLEAF] + counts[FFL_PROP_CONIFER] + counts[FFL_PROP_ROCK], 0);
    assert_int_equal(weight_at(world, 49, -100, FFL_MATERIAL_SNOW), 255);
    assert_int_equal(weight_at(world, 51, -100, FFL_MATERIAL_SNOW), 0);
    assert_int_equal(weight_at(world, 0, -100, FFL_MATERIAL_SAND), 51);
    assert_int_equal(weight_at(world, 0, -100, FFL_MATERIAL_SNOW), 204);
    assert_near(height_at(world, 0, 0, 2), height_at(bare, 0, 0, 2), 0);
    ffl_world_destroy(world);
    ffl_world_destroy(bare);
}

static void a_painted_picture_ends_at_its_edge(void **state)
{
    ffl_recipe *recipe =
        new_recipe(*state, 1, "heightmap;" HILLS "paint mask=@1 material=snow name=drift");
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = 2;
    raster.spacing_x = raster.spacing_z = 10;
    raster.heights = (const float[]){0, 255, 0.2f, 1};
    OK(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    ffl_world *world;
    OK(ffl_world_create(recipe, &world, &error));
    uint8_t mask[6];
    OK(ffl_world_named_mask(world, "drift", &(ffl_window){0, 0, 3, 2, 10, 10}, mask, NULL, &error));
    assert_memory_equal(mask, ((uint8_t[]){0, 255, 0, 51, 255, 0}), sizeof mask);
    assert_int_equal(weight_at(world, 10, 0, FFL_MATERIAL_SNOW), 255);
    assert_int_equal(weight_at(world, 30, 0, FFL_MATERIAL_SNOW), 0);
    assert_int_equal(ffl_world_get_info(world)->extent.width, 0);
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
}

/* ---- All of them */

#define MIXED                                                                                          \
    HILLS "peak x=300 z=200 radius=700 height=700 form=volcano; peak "                                 \
          "points=-900,0,-200,-300,-100,700, height=600;"                                              \
          "pad x=0 z=0 radius=80 name=camp material=soil; pad points=100,-300,300,-200,500,-400, "     \
          "width=30 name=camp;"                                                                        \
          "paint mask=@1 x=-200 z=0 radius=300 soft=90 props=rocks name=field;"

static void windows_points_and_processors_agree_to_the_bit(void **state)
{
    enum { SIDE = 200, PART = 37 };
    ffl_world *world = new_world(*state, 7, MIXED "world");
    ffl_window w = {-SIDE / 2, -SIDE / 2, SIDE, SIDE, 7.3, 7.3};
    float *whole = sample_heights(world, w);
    uint64_t *splat = sample_layer(world, w, FFL_LAYER_SPLAT), dice = 1;
    for (int cap = 0; cap < SIMD_CAP_COUNT; cap++) {
        ffl_context *context = new_context(1, SIMD_CAPS[cap]);
        ffl_world *again = new_world(context, 7, MIXED "world");
        for (int round = 0; round < 6; round++) {
            int left = roll_int(&dice, 0, SIDE - PART), top = roll_int(&dice, 0, SIDE - PART);
            ffl_window part = square_cells(w.column + left, w.row + top, PART, PART, 7.3);
            float *h = sample_heights(again, part);
            uint64_t *s = sample_layer(again, part, FFL_LAYER_SPLAT);
            for (int j = 0; j < PART; j++) {
                size_t at = (size_t)(top + j) * SIDE + (size_t)left;
                assert_memory_equal(h + j * PART, whole + at, PART * sizeof *h);
                assert_memory_equal(s + j * PART, splat + at, PART * sizeof *s);
                assert_near(
                    height_at(again, (double)part.column * 7.3, (double)(part.row + j) * 7.3, 7.3),
                    whole[at], 0);
            }
            free(h);
            free(s);
        }
        ffl_world_destroy(again);
        ffl_context_destroy(context);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_between(whole[i], ffl_world_get_info(world)->low, ffl_world_get_info(world)->high);
    free(whole);
    free(splat);
    ffl_world_destroy(world);
}

static void any_order_is_refused_or_stays_within_the_worlds_bounds(void **state)
{
    static const char *const TYPES[] = {"pad",
                                        "pad height=-3 bank=0",
                                        "pad slope=100",
                                        "pad height=1e6 slope=0.01",
                                        "peak height=1e6 rugged=2",
                                        "peak height=500 form=hill",
                                        "peak height=421 form=mesa rugged=0",
                                        "peak height=430 form=volcano",
                                        "peak height=900 form=volcano crater=0.01 crater_depth=1e6"};
    uint64_t dice = 4;
    int built = 0;
    for (int round = 0; round < 300; round++) {
        double size = pow(10, roll_real(&dice, -1.9, 5.9)), at = round % 3 ? 0 : 1.9e12;
        ffl_recipe *recipe = new_recipe(*state, (uint64_t)round, HILLS "world");
        for (int n = 0; n < 2; n++) {
            ffl_node node = add_node(recipe, TYPES[roll_int(&dice, 0, COUNT_OF(TYPES) - 1)]);
            double points[10];
            for (int i = 0; i < 10; i++)
                points[i] = at + roll_real(&dice, -size, size);
            size_t count = (size_t)roll_int(&dice, 0, 1) * 8 + 2;
            OK(ffl_recipe_set_list(recipe, node, "points", points, count, &error));
            if (count == 2)
                OK(ffl_recipe_set_number(recipe, node, "radius", size, &error));
        }
        ffl_world *world;
        float heights[24 * 24];
        double spacing = fmax(size / 6, 0.001);
        int64_t first = (int64_t)(at / spacing) - 12;
        ffl_status status = ffl_world_create(recipe, &world, NULL);
        if (status == FFL_OK)
            status = ffl_world_sample(world, &(ffl_window){first, first, 24, 24, spacing, spacing},
                                      &(ffl_target){.data = heights}, 1, NULL, NULL);
        assert_true(status == FFL_OK || status == FFL_ERROR_RECIPE);
        for (int i = 0; status == FFL_OK && i < 24 * 24; i++)
            assert_between(heights[i], ffl_world_get_info(world)->low, ffl_world_get_info(world)->high);
        built += status == FFL_OK;
        ffl_world_destroy(world);
        ffl_recipe_destroy(recipe);
    }
    assert_between(built, 200, 300);
}

static void features_are_listed_and_have_masks(void **state)
{
    enum { SIDE = 300 };
    ffl_world *world = new_world(*state, 7, MIXED "world");
    const ffl_feature_info *camp = ffl_world_get_feature(world, 2);
    assert_string_equal(camp->name, "camp");
    assert_string_equal(camp->type->name, "pad");
    assert_true(camp->node == 4 && camp->place.east == 80 && camp->area.east == 240);
    assert_null(ffl_world_get_feature(world, 5));
    static uint8_t masks[3][SIDE * SIDE];
    ffl_window w = square_cells(-SIDE / 2, -SIDE / 2, SIDE, SIDE, 4);
    OK(ffl_world_feature_mask(world, 2, &w, masks[0], NULL, &error));
    OK(ffl_world_feature_mask(world, 3, &w, masks[1], NULL, &error));
    OK(ffl_world_named_mask(world, "camp", &w, masks[2], NULL, &error));
    double areas[2] = {0};
    for (int i = 0; i < SIDE * SIDE; i++) {
        assert_int_equal(masks[2][i], masks[0][i] + masks[1][i]);
        areas[0] += masks[0][i] * 16 / 255.0;
        areas[1] += masks[1][i] * 16 / 255.0;
    }
    assert_near(areas[0], 3.14159 * 80 * 80, 20);
    assert_near(areas[1], 30 * (224 + 283) + 3.14159 * 15 * 15, 300);
    REFUSED(FFL_ERROR_ARGUMENT, "\"cmp\"",
            ffl_world_named_mask(world, "cmp", &w, masks[0], NULL, &error));
    REFUSED(FFL_ERROR_ARGUMENT, "has 5", ffl_world_feature_mask(world, 5, &w, masks[0], NULL, &error));
    ffl_world_destroy(world);
}

static void an_area_keeps_its_key_only_while_it_keeps_its_layers(void **state)
{
    static const char *const MOVES[][2] = {
        {"peak x=0 z=0 radius=400 height=600", "peak x=0 z=0 radius=400 height=900"},
        {"pad x=0 z=0 radius=300 height=9; pad x=310 z=0 radius=100 bank=900",
         "pad x=0 z=0 radius=300 height=19; pad x=310 z=0 radius=100 bank=900"},
        {"paint x=0 z=0 radius=99 material=sand; paint x=9 z=0 radius=99 material=snow",
         "paint x=9 z=0 radius=99 material=snow; paint x=0 z=0 radius=99 material=sand"}};
    for (size_t m = 0; m < COUNT_OF(MOVES); m++) {
        ffl_world *worlds[2];
        char nodes[200];
        for (int i = 0; i < 2; i++) {
            snprintf(nodes, sizeof nodes, HILLS "%s", MOVES[m][i]);
            worlds[i] = new_world(*state, 1, nodes);
        }
        assert_true(ffl_world_get_info(worlds[0])->key != ffl_world_get_info(worlds[1])->key);
        int kept = 0, changed = 0;
        for (int x = 0; x < 2048; x += 64) {
            ffl_area area = {x, 0, x + 60, 60};
            void *a = sample_layer(worlds[0], square_cells(x / 4, 0, 16, 16, 4), FFL_LAYER_COLOUR);
            void *b = sample_layer(worlds[1], square_cells(x / 4, 0, 16, 16, 4), FFL_LAYER_COLOUR);
            bool is_kept =
                ffl_world_area_key(worlds[0], &area, 4) == ffl_world_area_key(worlds[1], &area, 4);
            bool differs = memcmp(a, b, 16 * 16 * 4) != 0;
            assert_false(is_kept && differs);
            kept += is_kept;
            changed += differs;
            free(a);
            free(b);
        }
        assert_true(kept >= 8 && changed >= 2);
        ffl_world_destroy(worlds[0]);
        ffl_world_destroy(worlds[1]);
    }
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    ffl_status status = FFL_ERROR_MEMORY;
    (void)state;
    for (long n = 1; status == FFL_ERROR_MEMORY; n++) {
        ledger books = {0};
        ffl_context_options options = options_with_ledger(&books, 1);
        ffl_context *context;
        OK(ffl_context_create(&options, &context, &error));
        ffl_recipe *recipe = new_recipe(context, 7, MIXED "world"), *copy;
        ffl_world *world = NULL;
        uint8_t pixels[4 * 4 * 4];
        books.fail_at = books.calls + n;
        status = ffl_recipe_copy(recipe, &copy, NULL);
        if (status == FFL_OK)
            status = ffl_world_create(copy, &world, NULL);
        if (status == FFL_OK)
            status = ffl_world_sample(world, &(ffl_window){-2, -2, 4, 4, 100, 100},
                                      &(ffl_target){.layer = FFL_LAYER_COLOUR, .data = pixels}, 1, NULL,
                                      NULL);
        ffl_world_destroy(world);
        ffl_recipe_destroy(copy);
        ffl_recipe_destroy(recipe);
        ffl_context_destroy(context);
        assert_int_equal(books.live_bytes, 0);
    }
    assert_int_equal(status, FFL_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_is_level_and_its_banks_end_within_their_reach),
        cmocka_unit_test(a_pad_with_no_height_balances_cut_and_fill),
        cmocka_unit_test(a_bank_is_even_at_a_given_slope_and_otherwise_has_a_soft_uneven_foot),
        cmocka_unit_test(a_pads_banks_spare_its_neighbours),
        cmocka_unit_test(a_pads_material_frays_onto_natural_banks_but_not_onto_a_neighbour),
        cmocka_unit_test(no_prop_stands_on_a_pad_whatever_is_planted),
        cmocka_unit_test(a_peak_tops_out_at_its_height_and_has_gullies),
        cmocka_unit_test(peaks_that_overlap_keep_their_summits_and_craters),
        cmocka_unit_test(paint_covers_clears_and_plants),
        cmocka_unit_test(a_painted_picture_ends_at_its_edge),
        cmocka_unit_test(windows_points_and_processors_agree_to_the_bit),
        cmocka_unit_test(any_order_is_refused_or_stays_within_the_worlds_bounds),
        cmocka_unit_test(features_are_listed_and_have_masks),
        cmocka_unit_test(an_area_keeps_its_key_only_while_it_keeps_its_layers),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
