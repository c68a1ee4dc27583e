/* Holes, skirts and solids. */
#include "mesh/inspect.h"

static ffl_context *context;
static ffl_world *hills;

static double dice(int64_t x, int64_t z)
{
    uint64_t state = (uint64_t)x * 1000003u + (uint64_t)z;
    return roll_real(&state, 0, 1);
}

static bool round_island(int64_t x, int64_t z)
{
    int64_t squared = (x - 140) * (x - 140) + (z - 130) * (z - 130);
    return squared > 125 * 125 || squared < 20 * 20;
}

static bool specks(int64_t x, int64_t z)
{
    return dice(x, z) < 0.01;
}

static bool lace(int64_t x, int64_t z)
{
    return dice(x, z) < 0.25;
}

/* Whole cells here meet only at their corners. */
static bool pinches(int64_t x, int64_t z)
{
    return (x + z) % 4 == 0 && (x - z) % 4 == 0;
}

/* Edges of holes along, and just beside, the borders between blocks at 140 and 130. */
static bool on_the_seams(int64_t x, int64_t z)
{
    return (x > 138 + z / 20 % 4 && x < 170 && z % 20 < 15) ||
           (z < 129 + x / 20 % 4 && z > 99 && x % 20 < 9);
}

static bool everywhere(int64_t x, int64_t z)
{
    return (void)x, (void)z, true;
}

static stencil *const STENCILS[] = {NULL, round_island, specks, lace, pinches, on_the_seams};
static const ffl_window FOUR_BLOCKS = {0, 0, 281, 261, 0.7, 1.1};

static void assert_solid(const specimen *mesh)
{
    findings top = inspect_surface(mesh);
    assert_int_equal(count_open_edges(mesh), 0);
    double volume = 0;
    for (size_t t = 0; t < mesh->info.triangle_count; t++) {
        const float *a = mesh->positions[mesh->triangles[t][0]];
        const float *b = mesh->positions[mesh->triangles[t][1]];
        const float *c = mesh->positions[mesh->triangles[t][2]];
        for (int i = 0, j = 1, k = 2; i < 3; i++, j = k, k = i - 1)
            volume += a[i] * ((double)b[j] * c[k] - (double)b[k] * c[j]) / 6;
    }
    assert_near(volume, top.volume, 1e-4 * top.volume + 1e-6);
}

static void solids_are_watertight_with_any_holes(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(STENCILS); i++) {
        ffl_adaptive_options options = options_of(0.5, &STENCILS[i]);
        options.base = 3;
        options.effort = (int32_t)(i % 2);
        specimen mesh = make_specimen(hills, FOUR_BLOCKS, options);
        assert_true(mesh.info.triangle_count > 1000);
        assert_solid(&mesh);
        free_specimen(&mesh);
    }
}

static void small_solids_are_watertight_wherever_the_holes_fall(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 600; i++) {
        ffl_window window =
            square_cells(roll_int(&seed, 0, 9999), i, roll_int(&seed, 2, 9), roll_int(&seed, 2, 9), 1);
        if (i % 20 == 0)
            window.width += 256;
        ffl_adaptive_options options = options_of(i % 3 ? 100 : 0.1, &STENCILS[3]);
        options.base = 1;
        specimen mesh = make_specimen(hills, window, options);
        assert_solid(&mesh);
        free_specimen(&mesh);
    }
}

static void the_floor_lies_a_base_under_the_lowest_vertex(void **state)
{
    (void)state;
    ffl_adaptive_options options = options_of(1, NULL);
    specimen open = make_specimen(hills, FOUR_BLOCKS, options);
    options.base = 25;
    specimen solid = make_specimen(hills, FOUR_BLOCKS, options);
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < solid.info.vertex_count; i++) {
        low = fmin(low, solid.positions[i][1]);
        high = fmax(high, solid.positions[i][1]);
    }
    assert_true(solid.info.low == low && solid.info.high == high);
    assert_near(low, open.info.low - 25, 1e-3);
    assert_true(solid.info.triangle_count < open.info.triangle_count + 4 * count_open_edges(&open));
    free_specimen(&open);
    free_specimen(&solid);
}

static void a_base_thinner_than_a_float_can_tell_is_still_solid(void **state)
{
    (void)state;
    ffl_world *plateau = new_world(context, 0, "constant value=8000");
    ffl_adaptive_options options = options_of(1, &STENCILS[1]);
    options.base = 1e-7;
    specimen mesh = make_specimen(plateau, FOUR_BLOCKS, options);
    assert_int_equal(count_open_edges(&mesh), 0);
    free_specimen(&mesh);
    ffl_world_destroy(plateau);
}

static void skirts_hang_from_every_open_edge(void **state)
{
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        ffl_adaptive_options options = options_of(1, &STENCILS[i]);
        specimen bare = make_specimen(hills, FOUR_BLOCKS, options);
        options.skirt = 4;
        specimen mesh = make_specimen(hills, FOUR_BLOCKS, options);
        size_t outline = count_open_edges(&bare), lowered = 0;
        assert_int_equal(inspect_surface(&mesh).faces, inspect_surface(&bare).faces);
        assert_int_equal(mesh.info.triangle_count, bare.info.triangle_count + 2 * outline);
        assert_int_equal(count_open_edges(&mesh), outline);
        for (size_t v = 0; v < mesh.info.vertex_count; v++) {
            float ground = mesh.heights[mesh.samples[v][1] * FOUR_BLOCKS.width + mesh.samples[v][0]];
            lowered += mesh.positions[v][1] == ground - 4;
            assert_true(mesh.positions[v][1] >= mesh.info.low);
        }
        assert_int_equal(lowered, outline);
        free_specimen(&bare);
        free_specimen(&mesh);
    }
}

static void rims_of_holes_make_few_slivers(void **state)
{
    (void)state;
    specimen mesh = make_specimen(hills, FOUR_BLOCKS, options_of(5, &STENCILS[1]));
    findings found = inspect_surface(&mesh);
    assert_between(100.0 * (double)found.slivers / (double)found.faces, 0, 0.999);
    free_specimen(&mesh);
}

static void a_budget_counts_walls_and_floor(void **state)
{
    (void)state;
    ffl_adaptive_options options = options_of(0, &STENCILS[1]);
    options.base = 2;
    options.max_triangles = 9000;
    specimen mesh = make_specimen(hills, FOUR_BLOCKS, options);
    assert_in_range(mesh.info.triangle_count, 8700, 9000);
    assert_solid(&mesh);
    free_specimen(&mesh);

    ffl_adaptive *adaptive;
    options = options_of(0, NULL);
    options.base = 2;
    options.max_triangles = 11;
    REFUSED(FFL_ERROR_LIMIT, "has 12",
            ffl_adaptive_create(hills, &FOUR_BLOCKS, &options, NULL, &adaptive, &error));
}

static void a_window_of_holes_gives_an_empty_mesh(void **state)
{
    (void)state;
    stencil *const is_hole = everywhere;
    ffl_adaptive_options options = options_of(0, &is_hole);
    options.base = 1;
    for (options.max_triangles = 0; options.max_triangles < 2; options.max_triangles++) {
        specimen mesh = make_specimen(hills, FOUR_BLOCKS, options);
        assert_memory_equal(&mesh.info, &(ffl_adaptive_info){0}, sizeof mesh.info);
        free_specimen(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_watertight_with_any_holes),
        cmocka_unit_test(small_solids_are_watertight_wherever_the_holes_fall),
        cmocka_unit_test(the_floor_lies_a_base_under_the_lowest_vertex),
        cmocka_unit_test(a_base_thinner_than_a_float_can_tell_is_still_solid),
        cmocka_unit_test(skirts_hang_from_every_open_edge),
        cmocka_unit_test(rims_of_holes_make_few_slivers),
        cmocka_unit_test(a_budget_counts_walls_and_floor),
        cmocka_unit_test(a_window_of_holes_gives_an_empty_mesh),
    };
    context = new_context(2, NULL);
    hills = new_world(context, 1, "noise scale=120 octaves=6 factor=60 offset=300");
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ffl_world_destroy(hills);
    ffl_context_destroy(context);
    return failed;
}
