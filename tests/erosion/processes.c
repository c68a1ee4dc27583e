/* Each process makes its landforms, and only where it is told to. */
#include "erosion/survey.h"

enum { SIDE = 400 };

typedef struct ground {
    float *height, *water, *slope;
} ground;

static ground survey(ffl_context *context, const char *nodes, double spacing)
{
    ffl_world *world = new_world(context, 3, nodes);
    const ffl_window window = window_around(0, 0, SIDE, spacing);
    ground g = {sample_heights(world, window), sample_layer(world, window, FFL_LAYER_WATER),
                sample_layer(world, window, FFL_LAYER_SLOPE)};
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_between(g.height[i], ffl_world_get_info(world)->low, ffl_world_get_info(world)->high);
    ffl_world_destroy(world);
    return g;
}

static void forget(ground g)
{
    free(g.height), free(g.water), free(g.slope);
}

/* Of the land above `floor` metres, the share whose slope is from `least` to `most` degrees. */
static double share_sloping(ground g, float floor, float least, float most)
{
    double land = 0, within = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        land += g.height[i] > floor;
        within += g.height[i] > floor && g.slope[i] >= least && g.slope[i] < most;
    }
    assert_true(land > 1000);
    forget(g);
    return within / land;
}

/* The mean size of the second difference, in some columns. */
static double roughness(ground g, int first, int end)
{
    double sum = 0;
    for (int j = 1; j < SIDE - 1; j++)
        for (const float *h = g.height + j * SIDE + first; h < g.height + j * SIDE + end; h++)
            sum += fabsf(h[-SIDE] + h[SIDE] - 2 * h[0]);
    return sum / (end - first);
}

/* One island about the origin. Its node follows, and may use @3 onward for nodes put between. */
#define COAST "radial radius=5200 inside=1 outside=-1; constant value=1;"
#define ISLAND "landmasses size=6400 coast=@1 lakes=0 "

static void soil_smooths_the_slopes_that_it_is_put_on(void **state)
{
#define SOIL_TO(side)                                                                                  \
    COAST "radial x=" side " radius=2000000 inside=5000 outside=-5000;" ISLAND                         \
          "uplift=@2 height=250 rivers=0 soil=@3"
    ground west = survey(*state, SOIL_TO("-1000000"), 1), east = survey(*state, SOIL_TO("1000000"), 1);
    assert_true(roughness(west, 0, 150) < 0.35 * roughness(east, 0, 150));
    assert_true(roughness(east, 250, SIDE) < 0.35 * roughness(west, 250, SIDE));
    forget(west), forget(east);
}

/* The share of the ground whose slope changes by `least` to `most` from one `step` of metres to the
 * next. */
static double share_bending(ground g, int step, float least, float most)
{
    int within = 0;
    for (const float *h = g.height + step * SIDE; h < g.height + SIDE * (SIDE - step); h++) {
        const float bend = fabsf(h[-step * SIDE] + h[step * SIDE] - 2 * h[0]) / (float)step;
        within += bend >= least && bend < most;
    }
    return (double)within / (SIDE * (SIDE - 2 * step));
}

static void steep_soil_is_smooth_but_for_ledges_of_rock(void **state)
{
#define STEEP COAST "landmasses size=26000 coast=@1 uplift=@2 lakes=0 rivers=0 height=1000 "
    ground bare = survey(*state, STEEP, 1), soil = survey(*state, STEEP "soil=0.7", 1);
    assert_true(share_bending(soil, 3, 0, 0.03f) > 1.5 * share_bending(bare, 3, 0, 0.03f));
    assert_true(share_bending(soil, 1, 0.8f, 99) > 2 * share_bending(bare, 1, 0.8f, 99));
    forget(bare), forget(soil);
}

/* Of the sharpest bends in dry ground: the share that are hollows, and the share of those that run
 * nearer to one of the lattice's eight ways than to half way between two. */
static void measure_creases(ground g, float sharp, double *hollows, double *aligned)
{
    double count = 0;
    *hollows = *aligned = 0;
    for (int j = 2; j < SIDE - 2; j++)
        for (const float *h = g.height + j * SIDE + 2; h < g.height + (j + 1) * SIDE - 2; h++) {
            const float xx = h[-2] + h[2] - 2 * h[0], zz = h[-2 * SIDE] + h[2 * SIDE] - 2 * h[0];
            const float xz = h[SIDE + 1] + h[-SIDE - 1] - h[SIDE - 1] - h[1 - SIDE];
            if (h[0] < 5 || fabsf(xx + zz) < sharp)
                continue;
            count++;
            *hollows += xx + zz > 0;
            *aligned += xx + zz > 0 && cosf(4 * atan2f(2 * xz, xx - zz)) > 0;
        }
    assert_true(*hollows > 1000);
    *aligned /= *hollows;
    *hollows /= count;
    forget(g);
}

static void soil_has_sharp_gullies_between_round_spurs_at_any_angle(void **state)
{
    double hollows, aligned;
    measure_creases(
        survey(*state,
               COAST "landmasses size=26000 coast=@1 uplift=@2 lakes=0 rivers=0 height=500 soil=1", 8),
        4, &hollows, &aligned);
    print_message("%.2f of sharp bends are hollows, and %.2f of those are aligned\n", hollows, aligned);
    assert_between(hollows, 0.62, 1);
    assert_between(aligned, 0.4, 0.62);
}

/* Along rivers of 3 to 8 m: how far the depth in the middle strays from its mean, and how much higher
 * the bank is on the outside of a bend than on the inside, 2 m from the water. */
typedef struct banks {
    const ffl_world *world;
    double depths, squares, outer, inner;
    int count, bends, gentle;
} banks;

static void measure_bed(void *user, const ffl_river_point *p, size_t count)
{
    banks *b = user;
    for (size_t i = 1; i + 1 < count && b->count < 400; i++) {
        if (p[i].width < 3 || p[i].width > 8 || p[i].level < 2)
            continue;
        const double east = p[i + 1].x - p[i - 1].x, south = p[i + 1].z - p[i - 1].z,
                     chord = hypot(east, south);
        const double bulge = ((p[i].x - p[i - 1].x) * south - (p[i].z - p[i - 1].z) * east) / chord;
        const double out = copysign(0.5 * p[i].width + 2, bulge) / chord;
        const double x[] = {p[i].x, p[i].x + out * south, p[i].x - out * south};
        const double z[] = {p[i].z, p[i].z - out * east, p[i].z + out * east};
        float bed[3];
        OK(ffl_world_points(b->world, x, NULL, z, 3, 1, bed, &error));
        const double depth = (p[i].level - bed[0]) / sqrtf(p[i].width);
        b->depths += depth, b->squares += depth * depth, b->count++;
        b->gentle += fminf(bed[1], bed[2]) - p[i].level < 0.25f;
        if (fabs(bulge) > 0.03 * chord)
            b->outer += bed[1] - p[i].level, b->inner += bed[2] - p[i].level, b->bends++;
    }
}

static void streams_in_soil_have_pools_bars_and_cut_banks(void **state)
{
#define HILLS                                                                                          \
    "radial radius=9000 inside=1 outside=-1; landmasses size=26000 coast=@1 lakes=0 height=150 "
    double spread[2], lean[2];
    for (int k = 0; k < 2; k++) {
        ffl_world *world = new_world(*state, 3, k ? HILLS "soil=1" : HILLS);
        banks b = {.world = world};
        const ffl_window window = window_around(0, 0, 3000, 2);
        OK(ffl_world_rivers(world, &window, measure_bed, &b, NULL, &error));
        assert_true(b.bends > 30);
        assert_true(b.gentle > b.count / 4); /* or it is a canal */
        spread[k] = sqrt(b.squares * b.count / (b.depths * b.depths) - 1);
        lean[k] = (b.outer - b.inner) / b.bends;
        ffl_world_destroy(world);
    }
    print_message("cut banks stand %.2f m above bars, and %.2f m with no soil\n", lean[1], lean[0]);
    assert_true(spread[1] > 0.15 && spread[1] > 1.5 * spread[0]);
    assert_true(lean[1] > lean[0] + 0.2);
}

static void lowland_is_ground_to_walk_on(void **state)
{
#define WALKED(share)                                                                                  \
    share_sloping(survey(*state, "landmasses size=40000 land=0.5 height=1900 lowland=" share, 256), 0, \
                  0, 10)
    const double none = WALKED("0"), half = WALKED("0.5"), most = WALKED("0.85");
    assert_true(none < 0.4);
    assert_near(half, 0.5, 0.1);
    assert_near(most, 0.85, 0.1);
}

static void a_rugged_lowland_has_deep_valleys_but_gentle_streams(void **state)
{
#define PLAIN(rest)                                                                                    \
    survey(*state,                                                                                     \
           "radial radius=16000 inside=1 outside=-1; constant value=1; landmasses size=51000 "         \
           "coast=@1 uplift=@2 lakes=0 height=500 lowland=1 sediment=0.5 ruggedness=" rest,            \
           64)
    assert_true(share_sloping(PLAIN("0"), 3, 8, 90) < 0.02);
    assert_true(share_sloping(PLAIN("0.8"), 3, 8, 90) > 0.3);
    assert_true(share_sloping(PLAIN("0.8"), 3, 0, 1) > 0.02);
}

static void sediment_makes_flat_floors(void **state)
{
    const double without = share_sloping(survey(*state, COAST ISLAND "height=200", 16), 3, 0, 0.7f);
    const double with =
        share_sloping(survey(*state, COAST ISLAND "height=200 sediment=1", 16), 3, 0, 0.7f);
    assert_true(with > 0.03 && with > 2 * without);
}

typedef struct courses {
    double run, chords; /* of the large rivers, along them and from bend to bend */
    int oxbows;
} courses;

static void measure_course(void *user, const ffl_river_point *p, size_t count)
{
    courses *c = user;
    float widest = 0;
    double run = 0;
    for (size_t i = 1, from = 0; i < count; i++) {
        assert_true(p[i].level <= p[i - 1].level);
        widest = fmaxf(widest, p[i].width);
        run += hypot(p[i].x - p[i - 1].x, p[i].z - p[i - 1].z);
        if (run < 50 * p[i].width)
            continue;
        c->run += p[from].catchment > 1e6 ? run : 0;
        c->chords += p[from].catchment > 1e6 ? hypot(p[i].x - p[from].x, p[i].z - p[from].z) : 0;
        from = i;
        run = 0;
    }
    /* Level, and far wider than its own catchment would make it. */
    c->oxbows += p[0].width == 0 && p[0].level == p[count / 2].level &&
                 widest > 4 * 3e-3f * sqrtf(p[count / 2].catchment);
}

static courses trace(ffl_context *context, const char *nodes)
{
    ffl_world *world = new_world(context, 3, nodes);
    const ffl_window window = window_around(0, 0, 700, 8);
    courses c = {0};
    OK(ffl_world_rivers(world, &window, measure_course, &c, NULL, &error));
    ffl_world_destroy(world);
    return c;
}

static void rivers_on_sediment_meander_and_leave_oxbows(void **state)
{
    const courses plain = trace(*state, COAST ISLAND "height=40");
    const courses loose = trace(*state, COAST ISLAND "height=40 sediment=1");
    assert_true(plain.oxbows == 0 && loose.oxbows > 3);
    assert_true(loose.run / loose.chords > 1.5 &&
                loose.run / loose.chords > 1.15 * plain.run / plain.chords);
}

static void ice_leaves_fjords_and_lakes(void **state)
{
    ground before = survey(*state, COAST ISLAND "uplift=@2 height=250", 16);
    ground after = survey(*state, COAST ISLAND "uplift=@2 height=250 ice=1", 16);
    int drowned = 0, lakes = 0, old_lakes = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        drowned += before.height[i] > 5 && after.height[i] < -10;
        lakes += after.height[i] > 0 && after.water[i] > 2;
        old_lakes += before.height[i] > 0 && before.water[i] > 2;
    }
    assert_true(drowned > 200 && lakes > 20 && old_lakes == 0);
    forget(before), forget(after);
}

static void valley_glaciers_leave_wide_floors_but_no_fjords(void **state)
{
    ground frost = survey(*state, COAST ISLAND "uplift=@2 height=400 ice=0.2", 16);
    ground glaciers = survey(*state, COAST ISLAND "uplift=@2 height=400 ice=0.7", 16);
    int drowned = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        drowned += frost.height[i] > 5 && glaciers.height[i] < -10;
    assert_true(drowned < 20);
    assert_between(share_sloping(glaciers, 3, 0, 10) / share_sloping(frost, 3, 0, 10), 1.5, 100);
}

static void frost_leaves_even_faces(void **state)
{
    ground rivers = survey(*state, COAST ISLAND "uplift=@2 height=400", 8);
    ground frost = survey(*state, COAST ISLAND "uplift=@2 height=400 ice=0.2", 8);
    assert_between(roughness(frost, 0, SIDE) / roughness(rivers, 0, SIDE), 0.2, 0.85);
    forget(rivers);
    assert_true(share_sloping(frost, 3, 22, 45) > 0.6);
}

/* The mean height of the rivers that drain over a tenth of a square kilometre. */
static double river_height(ffl_context *context, const char *nodes)
{
    ffl_world *world = new_world(context, 3, nodes);
    const ffl_window window = window_around(0, 0, SIDE, 16);
    float *height = sample_heights(world, window), *flow = sample_layer(world, window, FFL_LAYER_FLOW);
    double sum = 0, count = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        if (height[i] > 0 && flow[i] > 1e5f)
            sum += height[i], count++;
    free(height), free(flow);
    ffl_world_destroy(world);
    return sum / count;
}

static void frost_buries_no_valley(void **state)
{
    const double before = river_height(*state, COAST ISLAND "uplift=@2 height=250 lowland=0.5");
    const double after = river_height(*state, COAST ISLAND "uplift=@2 height=250 lowland=0.5 ice=0.2");
    assert_between(after / before, 0.2, 1.4); /* foothills lift them a little */
}

static void young_land_is_a_plateau_whose_walls_have_benches(void **state)
{
#define TABLE(rest) survey(*state, COAST ISLAND "uplift=@2 height=60 " rest, 16)
    const double level = share_sloping(TABLE("youth=1"), 50, 0, 4);
    assert_true(level > 0.5 && level > 2 * share_sloping(TABLE(""), 30, 0, 4));
    int benches[2] = {0};
    for (int beds = 0; beds < 2; beds++) {
        ground g = beds ? TABLE("youth=1 beds=1") : TABLE("youth=1");
        for (int i = 0; i < SIDE * SIDE; i++)
            benches[beds] += g.height[i] > 22 && g.height[i] < 36 && g.slope[i] < 10;
        forget(g);
    }
    assert_true(benches[1] > 300 && benches[1] > 2 * benches[0]);

    int sides[2] = {0};
    ground g = survey(*state,
                      COAST "radial x=1000000 radius=2000000 inside=5000 outside=-5000;" ISLAND
                            "uplift=@2 height=60 youth=1 beds=@3",
                      16);
    for (int i = 0; i < SIDE * SIDE; i++)
        sides[i % SIDE >= SIDE / 2] += g.height[i] > 22 && g.height[i] < 36 && g.slope[i] < 10;
    forget(g);
    assert_true(sides[1] > 150 && sides[1] > 2 * sides[0]);
}

/* How much more the land slopes east and west than north and south. */
static double grain(ground g)
{
    double east = 0, south = 0;
    for (int i = 4 * SIDE; i < SIDE * (SIDE - 4); i++)
        if (g.height[i] > 0) {
            east += pow(g.height[i + 4] - g.height[i - 4], 2);
            south += pow(g.height[i + 4 * SIDE] - g.height[i - 4 * SIDE], 2);
        }
    forget(g);
    return east / south;
}

static void folds_and_faults_run_along_the_strike(void **state)
{
#define GRAIN(rest) grain(survey(*state, COAST ISLAND "uplift=@2 height=120 fold_width=600 " rest, 16))
    assert_true(GRAIN("folds=1 strike=0") > 3);
    assert_true(GRAIN("folds=1 strike=90") < 1 / 3.0);
    assert_true(GRAIN("faults=1 strike=180") > 1.3 * GRAIN("faults=1 strike=90"));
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
        cmocka_unit_test(soil_smooths_the_slopes_that_it_is_put_on),
        cmocka_unit_test(steep_soil_is_smooth_but_for_ledges_of_rock),
        cmocka_unit_test(soil_has_sharp_gullies_between_round_spurs_at_any_angle),
        cmocka_unit_test(streams_in_soil_have_pools_bars_and_cut_banks),
        cmocka_unit_test(lowland_is_ground_to_walk_on),
        cmocka_unit_test(a_rugged_lowland_has_deep_valleys_but_gentle_streams),
        cmocka_unit_test(sediment_makes_flat_floors),
        cmocka_unit_test(rivers_on_sediment_meander_and_leave_oxbows),
        cmocka_unit_test(ice_leaves_fjords_and_lakes),
        cmocka_unit_test(valley_glaciers_leave_wide_floors_but_no_fjords),
        cmocka_unit_test(frost_leaves_even_faces),
        cmocka_unit_test(frost_buries_no_valley),
        cmocka_unit_test(young_land_is_a_plateau_whose_walls_have_benches),
        cmocka_unit_test(folds_and_faults_run_along_the_strike),
    };
    return cmocka_run_group_tests(tests, begin, end);
}
