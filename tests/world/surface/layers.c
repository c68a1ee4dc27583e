/* The surface layers: the same bytes however they are asked for, and land that makes sense. */
#include "support/support.h"

#include <stdio.h>

static const ffl_layer LAYERS[] = {FFL_LAYER_COLOUR,      FFL_LAYER_RELIEF,      FFL_LAYER_BIOME,
                                   FFL_LAYER_SPLAT,       FFL_LAYER_TEMPERATURE, FFL_LAYER_MOISTURE,
                                   FFL_LAYER_STRATA_SHIFT};

/* Sea, cliffs, snow, desert and forest, all within a few hundred metres. */
#define VARIED                                                                                         \
    "noise scale=170 octaves=1 factor=0.9 offset=0.5 salt=1; noise scale=150 octaves=4 factor=110 "    \
    "offset=30;"                                                                                       \
    "climate moisture=@1 cooling=330 temperature=19 reach=600; world climate=@3"

static void assert_part_of(const uint8_t *whole, ffl_window w, const uint8_t *part, ffl_window p,
                           size_t bytes)
{
    for (int j = 0; j < p.height; j++)
        assert_memory_equal(part + j * p.width * bytes,
                            whole + ((p.row - w.row + j) * w.width + p.column - w.column) * bytes,
                            p.width * bytes);
}

static void check_pieces(const char *nodes, const ffl_window *windows, size_t count,
                         uint64_t least_cache)
{
    ffl_context *plain = new_context(1, NULL), *others[SIMD_CAP_COUNT];
    ffl_world *world = new_world(plain, 5, nodes), *twins[SIMD_CAP_COUNT];
    for (int cap = 0; cap < SIMD_CAP_COUNT; cap++) {
        ffl_context_options options;
        ffl_context_options_init(&options, sizeof options);
        options.simd = SIMD_CAPS[cap];
        options.threads = 1 + (uint32_t)cap;
        options.cache_bytes = cap == 2 ? least_cache : options.cache_bytes;
        OK(ffl_context_create(&options, &others[cap], &error));
        twins[cap] = new_world(others[cap], 5, nodes);
    }
    uint64_t dice = 1;
    for (size_t n = 0; n < count * COUNT_OF(LAYERS); n++) {
        ffl_window w = windows[n / COUNT_OF(LAYERS)];
        ffl_layer layer = LAYERS[n % COUNT_OF(LAYERS)];
        uint8_t *whole = sample_layer(world, w, layer);
        for (int piece = 0; piece < 2 * SIMD_CAP_COUNT; piece++) {
            ffl_window p = w;
            p.width = roll_int(&dice, 1, piece < SIMD_CAP_COUNT ? w.width : 3);
            p.height = roll_int(&dice, 1, w.height);
            p.column += roll_int(&dice, 0, w.width - p.width);
            p.row += roll_int(&dice, 0, w.height - p.height);
            uint8_t *part = sample_layer(twins[piece % SIMD_CAP_COUNT], p, layer);
            assert_part_of(whole, w, part, p, (size_t)ffl_layer_get_info(layer)->bytes);
            free(part);
        }
        free(whole);
    }
    for (int cap = 0; cap < SIMD_CAP_COUNT; cap++) {
        ffl_world_destroy(twins[cap]);
        ffl_context_destroy(others[cap]);
    }
    ffl_world_destroy(world);
    ffl_context_destroy(plain);
}

static void any_piece_on_any_processor_equals_the_whole(void **state)
{
    (void)state;
    const ffl_window windows[] = {square_cells(-150, -70, 290, 170, 2),
                                  square_cells(-80, -80, 160, 160, 0.3),
                                  square_cells(-100, 40, 200, 50, 7),
                                  {-20, -90, 170, 60, 1.1, 0.37},
                                  square_cells(-90, -9, 180, 30, 900),
                                  square_cells(-1000000000, 999999900, 170, 90, 1),
                                  square_cells(499999999900, -500000000000, 170, 40, 2),
                                  square_cells(-9, -9, 20, 20, FFL_MAX_SPACING),
                                  square_cells(-9, -9, 20, 20, FFL_MIN_SPACING)};
    check_pieces(VARIED, windows, COUNT_OF(windows), 1);
}

static ffl_world *world_of(const char *nodes)
{
    ffl_context *context = new_context(1, NULL);
    ffl_world *world = new_world(context, 3, nodes);
    ffl_context_destroy(context);
    return world;
}

#define ISLAND                                                                                         \
    "radial radius=2500 inside=500 outside=-60; erode source=@1 area=-3000,-3000,3000,3000, lakes=0 "

static void pieces_of_eroded_land_equal_the_whole(void **state)
{
    (void)state;
    const ffl_window windows[] = {square_cells(-90, -60, 180, 120, 32),
                                  {-85, -50, 170, 100, 45, 33},
                                  square_cells(100, -40, 170, 80, 8),
                                  square_cells(800, -200, 60, 400, 2)};
    check_pieces(ISLAND, windows, COUNT_OF(windows), 64 << 20);
}

static bool is_blue(const uint8_t *pixel)
{
    return pixel[2] > pixel[0] + 25 && pixel[2] > pixel[1];
}

static void rivers_show_and_wet_their_valleys_at_any_spacing(void **state)
{
    (void)state;
    ffl_world *world = world_of("radial radius=8000 inside=700 outside=-60; erode source=@1 "
                                "area=-8500,-8500,8500,8500, lakes=0");
    float *flow = sample_layer(world, square_cells(-200, -200, 400, 400, 32), FFL_LAYER_FLOW);
    float *heights = sample_heights(world, square_cells(-200, -200, 400, 400, 32));
    int largest = 0;
    for (int i = 0; i < 400 * 400; i++)
        largest = heights[i] > 20 && (heights[largest] <= 20 || flow[i] > flow[largest]) ? i : largest;
    int column = largest % 400 - 200, row = largest / 400 - 200;
    const double spacings[] = {1, 4, 16, 32, 45};
    for (size_t n = 0; n < COUNT_OF(spacings); n++) {
        double s = spacings[n];
        /* Moisture varies over about four samples, so the window has to hold several times that. */
        int side = (int)fmax(300 / s, 24), blue = 0;
        ffl_window w = square_cells((int64_t)(column * 32 / s) - side / 2,
                                    (int64_t)(row * 32 / s) - side / 2, side, side, s);
        uint8_t(*pixels)[4] = sample_layer(world, w, FFL_LAYER_RELIEF);
        float *moisture = sample_layer(world, w, FFL_LAYER_MOISTURE),
              *ground = sample_heights(world, w);
        double sums[2] = {0};
        int land = 0;
        for (int i = 0; i < side * side; i++) {
            bool river = ground[i] > 1 && is_blue(pixels[i]);
            blue += river;
            land += !river;
            sums[river] += moisture[i];
        }
        assert_in_range(blue, side / 2, side * side / 2);
        assert_true(sums[1] / blue > sums[0] / land);
        free(pixels);
        free(moisture);
        free(ground);
    }
    free(flow);
    free(heights);
    ffl_world_destroy(world);
}

static void splat_sums_to_255_and_uses_every_material(void **state)
{
    (void)state;
    ffl_world *world = world_of(VARIED);
    int most[FFL_MATERIAL_COUNT] = {0};
    const double spacings[] = {0.1, 3, 40, 5000};
    for (size_t n = 0; n < COUNT_OF(spacings); n++) {
        uint8_t(*splat)[FFL_MATERIAL_COUNT] =
            sample_layer(world, square_cells(-200, -200, 400, 400, spacings[n]), FFL_LAYER_SPLAT);
        for (int i = 0; i < 400 * 400; i++) {
            int sum = 0;
            for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
                sum += splat[i][m];
                most[m] = splat[i][m] > most[m] ? splat[i][m] : most[m];
            }
            assert_int_equal(sum, 255);
        }
        free(splat);
    }
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
        assert_in_range(most[m], 128, 255);
    ffl_world_destroy(world);
}

/* The mean of one channel over a square of 64 x 64 samples around (x, z). */
static double mean_around(const ffl_world *world, ffl_layer layer, int channel, double x, double z,
                          double spacing)
{
    const ffl_layer_info *info = ffl_layer_get_info(layer);
    void *data = sample_layer(
        world, square_cells((int64_t)(x / spacing) - 32, (int64_t)(z / spacing) - 32, 64, 64, spacing),
        layer);
    double sum = 0;
    for (int i = channel; i < 64 * 64 * info->channels; i += info->channels)
        sum += info->type == FFL_CHANNEL_F32 ? ((float *)data)[i] : (float)((uint8_t *)data)[i];
    free(data);
    return sum / (64 * 64);
}

#define MOUNTAIN "radial radius=8000 inside=2000 outside=50; climate variety=0 "

static void the_lee_side_is_drier_whichever_way_the_wind_blows(void **state)
{
    (void)state;
    const struct {
        const char *nodes;
        double x, z; /* upwind of the peak */
    } winds[] = {{MOUNTAIN "; world climate=@2", -5000, 0},
                 {MOUNTAIN "wind=0; world climate=@2", 0, -5000},
                 {MOUNTAIN "wind=135; world climate=@2", 3500, 3500}};
    for (size_t n = 0; n < COUNT_OF(winds); n++) {
        ffl_world *world = world_of(winds[n].nodes);
        double x = winds[n].x, z = winds[n].z;
        for (int spacing = 2; spacing <= 32; spacing *= 16)
            assert_between(mean_around(world, FFL_LAYER_MOISTURE, 0, x, z, spacing) -
                               mean_around(world, FFL_LAYER_MOISTURE, 0, -x, -z, spacing),
                           0.2, 1);
        assert_near(mean_around(world, FFL_LAYER_MOISTURE, 0, z, -x, 8),
                    mean_around(world, FFL_LAYER_MOISTURE, 0, -z, x, 8), 0.02);
        assert_true(mean_around(world, FFL_LAYER_SPLAT, FFL_MATERIAL_FOREST, x, z, 32) >
                    100 + mean_around(world, FFL_LAYER_SPLAT, FFL_MATERIAL_FOREST, -x, -z, 32));
        ffl_world_destroy(world);
    }
    ffl_world *calm = world_of(MOUNTAIN "rain_shadow=0; world climate=@2");
    assert_near(mean_around(calm, FFL_LAYER_MOISTURE, 0, -5000, 0, 8),
                mean_around(calm, FFL_LAYER_MOISTURE, 0, 5000, 0, 8), 0.01);
    ffl_world_destroy(calm);
}

static void a_coast_is_moister_than_the_interior(void **state)
{
    (void)state;
    ffl_world *world = world_of(
        "radial radius=60000 plateau=0.95 inside=20 outside=-20; climate variety=0; world climate=@2");
    assert_between(mean_around(world, FFL_LAYER_MOISTURE, 0, -57500, 0, 8) -
                       mean_around(world, FFL_LAYER_MOISTURE, 0, 0, 0, 8),
                   0.05, 0.2);
    ffl_world_destroy(world);
}

static void temperature_falls_with_height_above_the_sea(void **state)
{
    (void)state;
    ffl_world *world = world_of("noise factor=900; climate variety=0 temperature=21 cooling=10; world "
                                "climate=@2 sea_level=-40");
    ffl_window w = square_cells(-30, -30, 60, 60, 11);
    float *heights = sample_heights(world, w), *degrees = sample_layer(world, w, FFL_LAYER_TEMPERATURE);
    for (int i = 0; i < 60 * 60; i++)
        assert_near(degrees[i], 21 - fmax(heights[i] + 40.0, 0) / 100, 1e-4);
    free(heights);
    free(degrees);
    ffl_world_destroy(world);
}

#define PLAIN(climate) "constant value=100; climate variety=0 cooling=0 " climate "; world climate=@2"

static void each_climate_has_its_biome_and_material(void **state)
{
    (void)state;
    const struct {
        const char *nodes, *biome, *material;
    } cases[] = {{PLAIN("temperature=25 moisture=0"), "desert", "sand"},
                 {PLAIN("temperature=20 moisture=0.26"), "scrubland", "scrub"},
                 {PLAIN("temperature=14 moisture=0.45"), "grassland", "grass"},
                 {PLAIN("temperature=14 moisture=0.8"), "forest", "forest"},
                 {PLAIN("temperature=26 moisture=1"), "rainforest", "forest"},
                 {PLAIN("temperature=6.5 moisture=0.8"), "taiga", "forest"},
                 {PLAIN("temperature=2 moisture=0.6"), "tundra", "grass"},
                 {PLAIN("temperature=-9 moisture=0.6"), "snowfield", "snow"},
                 {"constant value=-30", "sea", "sand"},
                 {"constant value=0", "sea", "sand"}};
    for (size_t n = 0; n < COUNT_OF(cases); n++) {
        ffl_world *world = world_of(cases[n].nodes);
        uint8_t *biomes = sample_layer(world, square_cells(0, 0, 64, 64, 50), FFL_LAYER_BIOME);
        int matches = 0, best = 0;
        for (int i = 0; i < 64 * 64; i++)
            matches += strcmp(ffl_biome_name((ffl_biome)biomes[i]), cases[n].biome) == 0;
        assert_in_range(matches, 64 * 48, 64 * 64);
        for (int m = 1; m < FFL_MATERIAL_COUNT; m++)
            if (mean_around(world, FFL_LAYER_SPLAT, m, 0, 0, 50) >
                mean_around(world, FFL_LAYER_SPLAT, best, 0, 0, 50))
                best = m;
        assert_string_equal(ffl_material_name((ffl_material)best), cases[n].material);
        free(biomes);
        ffl_world_destroy(world);
    }
    assert_null(ffl_biome_name((ffl_biome)(FFL_BIOME_SNOWFIELD + 1)));
    assert_null(ffl_material_name((ffl_material)FFL_MATERIAL_COUNT));
}

static void a_far_view_has_about_the_materials_of_a_near_one(void **state)
{
    (void)state;
    ffl_world *world = world_of("radial radius=4000 inside=1500 outside=-60; erode source=@1 "
                                "area=-4500,-4500,4500,4500,; climate cooling=14; world climate=@3");
    double shares[2][FFL_MATERIAL_COUNT] = {{0}};
    for (int far = 0; far < 2; far++) {
        int side = far ? 96 : 768;
        uint8_t *splat = sample_layer(
            world, square_cells(-side / 2, -side / 2, side, side, far ? 64 : 8), FFL_LAYER_SPLAT);
        for (int i = 0; i < side * side * FFL_MATERIAL_COUNT; i++)
            shares[far][i % FFL_MATERIAL_COUNT] += splat[i] / (255.0 * side * side);
        free(splat);
    }
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
        assert_near(shares[1][m], shares[0][m], 0.06);
    ffl_world_destroy(world);
}

static void cliffs_are_rock_and_beaches_lie_by_the_sea(void **state)
{
    (void)state;
    ffl_world *world = world_of("noise scale=300 octaves=3 factor=260");
    ffl_window w = square_cells(-200, -200, 400, 400, 2);
    float *heights = sample_heights(world, w), *slopes = sample_layer(world, w, FFL_LAYER_SLOPE);
    uint8_t(*splat)[FFL_MATERIAL_COUNT] = sample_layer(world, w, FFL_LAYER_SPLAT);
    uint8_t *biomes = sample_layer(world, w, FFL_LAYER_BIOME);
    int cliffs = 0, flats = 0, beaches = 0;
    for (int i = 0; i < 400 * 400; i++) {
        assert_int_equal(biomes[i] == FFL_BIOME_SEA, heights[i] <= 0);
        if (slopes[i] > 58 && ++cliffs)
            assert_in_range(splat[i][FFL_MATERIAL_ROCK], 240, 255);
        if (slopes[i] < 20 && ++flats)
            assert_int_equal(splat[i][FFL_MATERIAL_ROCK], 0);
        if (biomes[i] == FFL_BIOME_BEACH && ++beaches)
            assert_between(heights[i], 0, 7);
    }
    assert_true(cliffs > 100 && flats > 100 && beaches > 100);
    free(heights);
    free(slopes);
    free(splat);
    free(biomes);
    ffl_world_destroy(world);
}

#define RIDGES                                                                                         \
    "noise scale=500 octaves=4 factor=260 offset=400; climate temperature=2 variety=0 wind=%d; "

static void drifted_snow_lies_in_gullies_and_on_lee_slopes(void **state)
{
    (void)state;
    enum { SIDE = 200, ARM = 6 };
    ffl_context *context = new_context(1, NULL);
    const ffl_window w = square_cells(0, 0, SIDE, SIDE, 8);
    char nodes[200];
    for (int wind = 90; wind < 360; wind += 180) {
        snprintf(nodes, sizeof nodes,
                 RIDGES "surface drifts=1; add a=@1 b=0; world climate=@2 surface=@3", wind);
        ffl_world *world = new_world(context, 3, nodes);
        float *h = sample_heights(world, w);
        uint8_t(*splat)[FFL_MATERIAL_COUNT] = sample_layer(world, w, FFL_LAYER_SPLAT);
        enum { GULLY, RIB, LEE, WINDWARD, KINDS };
        double snow[KINDS] = {0}, count[KINDS] = {0};
        for (int at = ARM * SIDE; at < (SIDE - ARM) * SIDE; at++) {
            if (at % SIDE < ARM || at % SIDE >= SIDE - ARM)
                continue;
            const float east = h[at + ARM] - h[at - ARM],
                        south = h[at + ARM * SIDE] - h[at - ARM * SIDE];
            const int aside = fabsf(east) > fabsf(south) ? ARM * SIDE : ARM;
            const float bend = h[at + aside] + h[at - aside] - 2 * h[at],
                        upwind = wind == 90 ? east : -east;
            const bool is[KINDS] = {bend > 8, bend<-8, upwind> 30, upwind < -30};
            for (int k = 0; k < KINDS; k++) {
                snow[k] += is[k] * splat[at][FFL_MATERIAL_SNOW] / 255.0;
                count[k] += is[k];
            }
        }
        assert_between(snow[GULLY] / count[GULLY] - snow[RIB] / count[RIB], 0.5, 1);
        assert_between(snow[LEE] / count[LEE] - snow[WINDWARD] / count[WINDWARD], 0.2, 1);
        free(h), free(splat);
        ffl_world_destroy(world);
    }
    ffl_context_destroy(context);
    const ffl_window windows[] = {square_cells(-90, -60, 180, 40, 8), {-85, 50, 170, 30, 45, 33}};
    check_pieces(nodes, windows, COUNT_OF(windows), 1);
}

#define VOLCANO                                                                                        \
    "radial radius=2400 inside=1 outside=-1; constant value=0.05; "                                    \
    "landmasses size=3200 coast=@1 uplift=@2 lakes=0 height=220 volcanoes=1"

/* The share of the ground from `low` to `high` that is rock or scree. */
static double bare_share(ffl_context *context, const char *nodes, float low, float high)
{
    ffl_world *world = new_world(context, 1, nodes);
    const ffl_window w = square_cells(-80, -80, 160, 160, 16);
    float *h = sample_heights(world, w);
    uint8_t(*splat)[FFL_MATERIAL_COUNT] = sample_layer(world, w, FFL_LAYER_SPLAT);
    double bare = 0, count = 0;
    for (int at = 0; at < w.width * w.height; at++)
        if (h[at] >= low && h[at] <= high) {
            bare += (splat[at][FFL_MATERIAL_ROCK] + splat[at][FFL_MATERIAL_SCREE]) / 255.0;
            count++;
        }
    free(h), free(splat);
    ffl_world_destroy(world);
    return bare / count;
}

static void young_lava_is_bare_unless_other_ground_hides_it(void **state)
{
    (void)state;
    ffl_context *context = new_context(1, NULL);
    assert_between(bare_share(context, VOLCANO, 120, INFINITY), 0.7, 1);
    assert_between(bare_share(context, VOLCANO, 5, 50), 0.02, 0.4);
    assert_between(bare_share(context, VOLCANO "; add a=@3 b=10", 130, INFINITY), 0.7, 1);
    assert_between(bare_share(context, VOLCANO "; blur source=@3 radius=12", 120, INFINITY), 0.7, 1);
    assert_between(bare_share(context, VOLCANO "; warp source=@3 distance=30 x=300", 120, INFINITY),
                   0.7, 1);
    assert_between(bare_share(context, VOLCANO "; warp source=@3; max a=@4 b=300", 0, INFINITY), 0,
                   0.001);
    assert_between(bare_share(context, VOLCANO "; max a=@3 b=300", 0, INFINITY), 0, 0.001);
    ffl_context_destroy(context);
    const ffl_window window = square_cells(-75, -20, 150, 40, 16);
    check_pieces(VOLCANO, &window, 1, 64 << 20);
}

static void colours_come_from_the_recipe(void **state)
{
    (void)state;
    ffl_world *world = world_of("constant value=9000; surface snow=200,10,30,; world surface=@2");
    assert_memory_equal(ffl_world_get_surface(world)->colours[FFL_MATERIAL_SNOW],
                        ((uint8_t[]){200, 10, 30, 255}), 4);
    for (int c = 0; c < 4; c++)
        assert_near(mean_around(world, FFL_LAYER_COLOUR, c, 0, 0, 5),
                    ffl_world_get_surface(world)->colours[FFL_MATERIAL_SNOW][c], 0);
    ffl_world_destroy(world);
}

static void relief_is_lit_from_the_north_west_and_deep_sea_is_dark(void **state)
{
    (void)state;
    ffl_world *world = world_of(
        "radial radius=4000 inside=1200 outside=-300; climate temperature=-30; world climate=@2");
    assert_true(mean_around(world, FFL_LAYER_RELIEF, 1, -1200, -1200, 4) >
                50 + mean_around(world, FFL_LAYER_RELIEF, 1, 1200, 1200, 4));
    double deep = mean_around(world, FFL_LAYER_RELIEF, 1, 6000, 0, 4);
    assert_true(mean_around(world, FFL_LAYER_RELIEF, 2, 6000, 0, 4) > 30 + deep);
    ffl_world_destroy(world);
    world = world_of("constant value=-3");
    assert_true(mean_around(world, FFL_LAYER_RELIEF, 1, 0, 0, 4) > 50 + deep);
    ffl_world_destroy(world);
}

/* Each number of each section at its least or its most, by the dice. */
static void extreme_rules_still_give_whole_splats_and_known_biomes(void **state)
{
    (void)state;
    static const char *const SECTIONS[] = {"climate", "surface", "strata", "scatter"};
    ffl_context *context = new_context(1, NULL);
    uint64_t dice = 7;
    for (int round = 0; round < 40; round++) {
        ffl_recipe *recipe = new_recipe(context, 1,
                                        round % 4 ? "noise factor=90; ledges source=@1"
                                                  : "noise factor=9e8; ledges source=@1");
        for (size_t n = 0; n < COUNT_OF(SECTIONS); n++) {
            ffl_node node = add_node(recipe, SECTIONS[n]);
            OK(ffl_recipe_connect(recipe, FFL_ROOT, SECTIONS[n], node, &error));
            const ffl_param_info *p;
            for (size_t i = 0; (p = ffl_param_at(ffl_recipe_get_type(recipe, node), i)); i++)
                if ((p->kind == FFL_PARAM_NUMBER || p->kind == FFL_PARAM_INPUT) && roll(&dice) % 3)
                    OK(ffl_recipe_set_number(recipe, node, p->name, roll(&dice) % 2 ? p->low : p->high,
                                             &error));
        }
        ffl_world *world;
        OK(ffl_world_create(recipe, &world, &error));
        ffl_window w =
            square_cells(-9, -9, 19, 19,
                         (const double[]){FFL_MIN_SPACING, 0.05, 2, 250, FFL_MAX_SPACING}[round % 5]);
        uint8_t(*splat)[FFL_MATERIAL_COUNT] = sample_layer(world, w, FFL_LAYER_SPLAT);
        uint8_t *biomes = sample_layer(world, w, FFL_LAYER_BIOME);
        float *moisture = sample_layer(world, w, FFL_LAYER_MOISTURE);
        for (int i = 0; i < 19 * 19; i++) {
            int sum = 0;
            for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
                sum += splat[i][m];
            assert_int_equal(sum, 255);
            assert_non_null(ffl_biome_name((ffl_biome)biomes[i]));
            assert_between(moisture[i], 0, 1);
        }
        free(sample_layer(world, w, FFL_LAYER_RELIEF));
        free(splat);
        free(biomes);
        free(moisture);
        ffl_world_destroy(world);
        ffl_recipe_destroy(recipe);
    }
    ffl_context_destroy(context);
}

static void running_out_of_memory_is_an_error_and_a_warm_context_allocates_nothing(void **state)
{
    (void)state;
    static uint8_t pixels[40][40][4];
    ffl_window w = square_cells(-20, -20, 40, 40, 1);
    ffl_target target = {.layer = FFL_LAYER_RELIEF, .data = pixels};
    ffl_status status = FFL_ERROR_MEMORY;
    for (long nth = 1; status != FFL_OK; nth++) {
        ledger books = {0};
        ffl_context_options options = options_with_ledger(&books, 1);
        ffl_context *context;
        OK(ffl_context_create(&options, &context, &error));
        ffl_world *world = new_world(context, 1, VARIED);
        books.fail_at = books.calls + nth;
        status = ffl_world_sample(world, &w, &target, 1, NULL, NULL);
        assert_true(status == FFL_ERROR_MEMORY || (status == FFL_OK && nth > 1));
        books.fail_at = 0;
        OK(ffl_world_sample(world, &w, &target, 1, NULL, &error));
        long calls = books.calls;
        OK(ffl_world_sample(world, &w, &target, 1, NULL, &error));
        assert_int_equal(books.calls, calls);
        ffl_world_destroy(world);
        ffl_context_destroy(context);
        assert_int_equal(books.live_bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_piece_on_any_processor_equals_the_whole),
        cmocka_unit_test(pieces_of_eroded_land_equal_the_whole),
        cmocka_unit_test(rivers_show_and_wet_their_valleys_at_any_spacing),
        cmocka_unit_test(splat_sums_to_255_and_uses_every_material),
        cmocka_unit_test(the_lee_side_is_drier_whichever_way_the_wind_blows),
        cmocka_unit_test(a_coast_is_moister_than_the_interior),
        cmocka_unit_test(temperature_falls_with_height_above_the_sea),
        cmocka_unit_test(each_climate_has_its_biome_and_material),
        cmocka_unit_test(a_far_view_has_about_the_materials_of_a_near_one),
        cmocka_unit_test(cliffs_are_rock_and_beaches_lie_by_the_sea),
        cmocka_unit_test(drifted_snow_lies_in_gullies_and_on_lee_slopes),
        cmocka_unit_test(young_lava_is_bare_unless_other_ground_hides_it),
        cmocka_unit_test(colours_come_from_the_recipe),
        cmocka_unit_test(relief_is_lit_from_the_north_west_and_deep_sea_is_dark),
        cmocka_unit_test(extreme_rules_still_give_whole_splats_and_known_biomes),
        cmocka_unit_test(running_out_of_memory_is_an_error_and_a_warm_context_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
