/* The surface of an adaptive mesh: its error, its shapes, its borders and its budget. */
#include "mesh/inspect.h"

static const char *const HILLS = "noise scale=180 octaves=7 factor=100 offset=2000";

static ffl_context *context;

static float dice(int64_t x, int64_t z)
{
    uint64_t state = (uint64_t)x * 1000003u + (uint64_t)z;
    return (float)roll_real(&state, 0, 100);
}

static float flat(int64_t x, int64_t z)
{
    return (void)x, (void)z, 12.5f;
}

static float ramp(int64_t x, int64_t z)
{
    return (float)(3 * x - 7 * z);
}

static float spike(int64_t x, int64_t z)
{
    return x == 101 && z == 77 ? 500 : 0;
}

static float cliff(int64_t x, int64_t z)
{
    return 3 * x + 2 * z > 500 ? 40 : 0;
}

static float checks(int64_t x, int64_t z)
{
    return (float)((x + z) % 2);
}

static float bowl(int64_t x, int64_t z)
{
    return (float)((x - 150) * (x - 150) + (z - 90) * (z - 90)) / 16;
}

/* Whole metres, as in SRTM, so that many errors equal the bound exactly. */
static float stairs(int64_t x, int64_t z)
{
    return floorf(20 * sinf((float)x / 19) * cosf((float)z / 23) + dice(x, z) / 60);
}

/* A few steps of a float high, on top of 8 km. */
static float ripples(int64_t x, int64_t z)
{
    return 8000 + (float)x / 3 + dice(x, z) / 30000;
}

static findings check(const ffl_world *world, ffl_window window, ffl_adaptive_options options)
{
    specimen mesh = make_specimen(world, window, options);
    findings found = inspect_surface(&mesh);
    assert_true(found.area == (double)(window.width - 1) * (window.height - 1));
    free_specimen(&mesh);
    return found;
}

static findings check_shape(shape *height, int width, int rows, double max_error)
{
    ffl_world *world = world_of(context, height);
    findings found = check(world, square_cells(0, 0, width, rows, 1), options_of(max_error, NULL));
    ffl_world_destroy(world);
    return found;
}

static void the_bound_holds_for_any_window_and_effort(void **state)
{
    (void)state;
    ffl_world *world = new_world(context, 1, HILLS);
    uint64_t seed = 1;
    for (int i = 0; i < 30; i++) {
        int most = i < 6 ? 600 : 90;
        ffl_window window = {roll_int(&seed, -9999, 9999), roll_int(&seed, -9999, 9999),
                             roll_int(&seed, 2, most),     roll_int(&seed, 2, most / 2),
                             roll_real(&seed, 0.3, 3),     roll_real(&seed, 0.3, 3)};
        ffl_adaptive_options options =
            options_of(pow(10, roll_real(&seed, i < 6 ? -0.5 : -3, 1)), NULL);
        options.effort = i % 2;
        check(world, window, options);
    }
    check(world, (ffl_window){1000000000, 0, 80, 80, 1000, 0.01}, options_of(0.5, NULL));
    ffl_world_destroy(world);
}

static void the_bound_holds_on_awkward_ground(void **state)
{
    (void)state;
    shape *const shapes[] = {dice, spike, cliff, checks, bowl, stairs, ripples};
    const double bounds[] = {0, 0.001, 1, 30, INFINITY};
    for (size_t s = 0; s < COUNT_OF(shapes); s++)
        for (size_t b = 0; b < COUNT_OF(bounds); b++)
            check_shape(shapes[s], 260, 84, bounds[b]);
}

static void an_error_equal_to_the_bound_is_allowed(void **state)
{
    (void)state;
    assert_int_equal(check_shape(spike, 200, 200, 500).faces, 2);
    assert_true(check_shape(spike, 200, 200, 500 - 1e-9).faces > 2);
}

static void planes_take_two_triangles_a_block(void **state)
{
    (void)state;
    assert_int_equal(check_shape(dice, 2, 2, 0).faces, 2);
    assert_int_equal(check_shape(flat, 257, 257, 0).faces, 2);
    assert_int_equal(check_shape(ramp, 257, 200, 0).faces, 2);
    assert_int_equal(check_shape(flat, 513, 300, 1).faces, 8);
}

static void long_thin_windows_work(void **state)
{
    (void)state;
    check_shape(dice, 20000, 2, 20);
    check_shape(stairs, 3, 20000, 1);
    assert_int_equal(check_shape(flat, FFL_MAX_SIDE, 2, 0).faces, 2 * 4096);
}

static void a_block_can_keep_every_sample(void **state)
{
    (void)state;
    assert_int_equal(check_shape(dice, 257, 257, 0).faces, 2 * 256 * 256);
}

static void under_one_triangle_in_a_hundred_is_a_sliver(void **state)
{
    (void)state;
    ffl_world *world = new_world(context, 2, HILLS);
    const double bounds[] = {0.3, 1, 3, 10};
    for (size_t i = 0; i < 2 * COUNT_OF(bounds); i++) {
        ffl_window window = {0, 0, 513, 400, i % 2 ? 0.5 : 1, 1};
        findings found = check(world, window, options_of(bounds[i / 2], NULL));
        assert_between(100.0 * (double)found.slivers / (double)found.faces, 0, 0.999);
    }
    ffl_world_destroy(world);
    shape *const shapes[] = {spike, cliff, dice};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        findings found = check_shape(shapes[s], 257, 200, 5);
        assert_between(100.0 * (double)found.slivers / (double)found.faces, 0, 0.999);
    }
}

/* Within an error e of this bowl, no triangle with its corners on it is larger than the equilateral one
 * in a circle of radius sqrt(16 e). */
static void meshes_are_near_the_leanest_possible(void **state)
{
    (void)state;
    const double error = 4, fewest = 256.0 * 256 / (0.75 * sqrt(3) * 16 * error);
    ffl_world *world = world_of(context, bowl);
    ffl_adaptive_options options = options_of(error, NULL);
    double normal = (double)check(world, square_cells(0, 0, 257, 257, 1), options).faces;
    options.effort = FFL_EFFORT_HIGH;
    double high = (double)check(world, square_cells(0, 0, 257, 257, 1), options).faces;
    assert_between(normal / fewest, 1, 1.9);
    assert_between(high / normal, 0.5, 0.95);
    ffl_world_destroy(world);
}

/* Each vertex must be loaded once, which is half a load for each triangle. In no order it takes 3. */
static void triangles_come_in_an_order_that_suits_a_vertex_cache(void **state)
{
    (void)state;
    enum { CACHE = 16 };
    ffl_world *world = new_world(context, 2, HILLS);
    specimen mesh = make_specimen(world, square_cells(0, 0, 257, 257, 1), options_of(0.3, NULL));
    size_t *loaded_at = calloc(mesh.info.vertex_count, sizeof *loaded_at), loads = 0;
    for (size_t i = 0; i < 3 * mesh.info.triangle_count; i++) {
        size_t *at = &loaded_at[mesh.triangles[i / 3][i % 3]];
        if (!*at || loads - *at >= CACHE)
            *at = ++loads;
    }
    assert_between((double)loads / (double)mesh.info.triangle_count, 0.5, 1);
    free(loaded_at);
    free_specimen(&mesh);
    ffl_world_destroy(world);
}

static bool lakes(int64_t x, int64_t z)
{
    return sin((double)x / 9) * sin((double)z / 13 + 1) > 0.8;
}

/* The heights of the vertices where coordinate `axis` is `at`, by their other coordinate. */
static size_t trace_border(const specimen *mesh, int axis, int at, float heights[300])
{
    size_t count = 0;
    memset(heights, 0, 300 * sizeof *heights);
    for (size_t i = 0; i < mesh->info.vertex_count; i++)
        if (mesh->samples[i][axis] == at) {
            heights[mesh->samples[i][!axis]] = mesh->positions[i][1];
            count++;
        }
    return count;
}

static void tiles_meshed_apart_share_their_borders(void **state)
{
    (void)state;
    ffl_world *world = new_world(context, 3, HILLS);
    stencil *const is_hole = lakes;
    for (int i = 0; i < 4; i++) {
        int axis = i % 2;
        ffl_window first = {-100, 7, 300, 300, 0.3, 0.3}, second = first;
        *(axis ? &second.row : &second.column) += 299;
        *(axis ? &second.height : &second.width) = 40;
        ffl_adaptive_options options = options_of(0.3, i < 2 ? NULL : &is_hole);
        specimen a = make_specimen(world, first, options);
        options.effort = FFL_EFFORT_HIGH;
        specimen b = make_specimen(world, second, options);
        float ours[300], theirs[300];
        assert_in_range(trace_border(&a, axis, 299, ours), 10, 200);
        trace_border(&b, axis, 0, theirs);
        /* Where a hole lies along one side of the border, only the other has ground to meet. */
        for (int k = 0; i >= 2 && k < 300; k++)
            if (axis ? lakes(k - 100, 305) || lakes(k - 100, 307) || lakes(k - 101, 306) ||
                           lakes(k - 99, 306)
                     : lakes(198, k + 7) || lakes(200, k + 7) || lakes(199, k + 6) || lakes(199, k + 8))
                ours[k] = theirs[k] = 0;
        assert_memory_equal(ours, theirs, sizeof ours);
        free_specimen(&a);
        free_specimen(&b);
    }
    ffl_world_destroy(world);
}

static void a_budget_is_kept_and_nearly_used(void **state)
{
    (void)state;
    ffl_world *world = new_world(context, 4, HILLS);
    const uint64_t budgets[] = {2, 40, 1000, 30000};
    double before = INFINITY;
    for (size_t i = 0; i < COUNT_OF(budgets); i++) {
        ffl_adaptive_options options = options_of(0, NULL);
        options.max_triangles = budgets[i];
        findings found = check(world, square_cells(0, 0, 520, 300, 1), options);
        assert_between((double)found.faces / (double)budgets[i], i == 1 ? 0.8 : 0.97, 1);
        assert_true(found.error < before);
        before = found.error;
    }
    ffl_world_destroy(world);
}

static void a_budget_stops_at_the_error_asked_for(void **state)
{
    (void)state;
    ffl_world *world = new_world(context, 4, HILLS);
    ffl_window window = square_cells(0, 0, 100, 100, 2);
    for (int max_error = 0; max_error < 2; max_error++) {
        ffl_adaptive_options options = options_of(max_error, NULL);
        size_t unlimited = check(world, window, options).faces;
        options.max_triangles = UINT64_MAX;
        findings found = check(world, window, options);
        assert_int_equal(found.faces, unlimited);
        assert_between(found.error, 0, max_error);
        options.max_triangles = unlimited / 2;
        assert_true(check(world, window, options).error > max_error);
    }
    ffl_world_destroy(world);
}

static void a_budget_is_used_where_no_smaller_error_fits(void **state)
{
    (void)state;
    ffl_world *world = world_of(context, checks);
    ffl_adaptive_options options = options_of(0, NULL);
    options.max_triangles = 3000;
    assert_in_range(check(world, square_cells(0, 0, 200, 150, 1), options).faces, 2700, 3000);
    /* Larger blocks, whose trials outgrow their first arrays. */
    options.max_triangles = 23000;
    assert_in_range(check(world, square_cells(0, 0, 1281, 300, 1), options).faces, 20000, 23000);
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bound_holds_for_any_window_and_effort),
        cmocka_unit_test(the_bound_holds_on_awkward_ground),
        cmocka_unit_test(an_error_equal_to_the_bound_is_allowed),
        cmocka_unit_test(planes_take_two_triangles_a_block),
        cmocka_unit_test(long_thin_windows_work),
        cmocka_unit_test(a_block_can_keep_every_sample),
        cmocka_unit_test(under_one_triangle_in_a_hundred_is_a_sliver),
        cmocka_unit_test(meshes_are_near_the_leanest_possible),
        cmocka_unit_test(triangles_come_in_an_order_that_suits_a_vertex_cache),
        cmocka_unit_test(tiles_meshed_apart_share_their_borders),
        cmocka_unit_test(a_budget_is_kept_and_nearly_used),
        cmocka_unit_test(a_budget_stops_at_the_error_asked_for),
        cmocka_unit_test(a_budget_is_used_where_no_smaller_error_fits),
    };
    context = new_context(2, NULL);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    ffl_context_destroy(context);
    return failed;
}
