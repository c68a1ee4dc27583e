/* What holds for every basis, seen through the noise node. */
#include "support/support.h"

#include <stdio.h>

static const struct {
    const char *params;
    double steepest; /* a bound on the slope, per cell; 0 if it has steps */
} BASES[] = {
    {"basis=perlin", 4},
    {"basis=simplex", 9},
    {"basis=value", 4},
    {"basis=cellular cell=f1", 2.01},
    {"basis=cellular cell=f2-f1", 4.01},
    {"basis=cellular cell=value", 0},
    {"basis=perlin dimensions=3", 4},
    {"basis=simplex dimensions=3", 9},
};
static const char *const SUMS[] = {"fbm", "ridged", "billow"};

#define EACH_BASIS(b) for (size_t b = 0; (b) < COUNT_OF(BASES); (b)++)

static ffl_world *noise_world(void *context, uint64_t seed, size_t basis, const char *params)
{
    char text[256];
    snprintf(text, sizeof text, "noise %s %s", BASES[basis].params, params);
    return new_world(context, seed, text);
}

static float *noise_in(void *context, uint64_t seed, size_t basis, const char *params,
                       ffl_window window)
{
    ffl_world *world = noise_world(context, seed, basis, params);
    float *values = sample_heights(world, window);
    ffl_world_destroy(world);
    return values;
}

/* Between a[i, j] and b[i + east, j + south], over a square of `side` in rows of `stride`. */
static double correlation(const float *a, const float *b, int side, int stride, int east, int south)
{
    double sum_a = 0, sum_b = 0, aa = 0, bb = 0, ab = 0, n = side * side;
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++) {
            double p = a[j * stride + i], q = b[(j + south) * stride + i + east];
            sum_a += p, sum_b += q, aa += p * p, bb += q * q, ab += p * q;
        }
    return (n * ab - sum_a * sum_b) / sqrt((n * aa - sum_a * sum_a) * (n * bb - sum_b * sum_b));
}

/* The root mean square of the change from each sample to the one `step` on. */
static double roughness(const float *values, int side, int step)
{
    double sum = 0;
    for (int j = 0; j + 1 < side; j++)
        for (int i = 0; i + 1 < side; i++)
            sum += pow(values[j * side + i + step] - values[j * side + i], 2);
    return sqrt(sum) / (side - 1);
}

static void check_points_against_grid(const ffl_world *world, ffl_window w, const float *grid,
                                      uint64_t *dice)
{
    enum { COUNT = 37 };
    double x[COUNT], z[COUNT];
    float expected[COUNT], together[COUNT], alone;
    for (int n = 0; n < COUNT; n++) {
        int i = roll_int(dice, 0, w.width - 1), j = roll_int(dice, 0, w.height - 1);
        x[n] = (double)(w.column + i) * w.spacing_x;
        z[n] = (double)(w.row + j) * w.spacing_z;
        expected[n] = grid[j * w.width + i];
    }
    OK(ffl_world_points(world, x, NULL, z, COUNT, w.spacing_x, together, &error));
    OK(ffl_world_points(world, x, NULL, z, 1, w.spacing_x, &alone, &error));
    assert_memory_equal(together, expected, sizeof expected);
    assert_memory_equal(&alone, expected, sizeof alone);
}

static void grids_and_points_give_the_same_bits_on_every_instruction_set(void **state)
{
    (void)state;
    static const double SPACINGS[] = {0.1, 0.3, 1, 7.7, 64, 333}, REACHES[] = {0, 1e3, 1e9, 1.9e12};
    ffl_context *contexts[SIMD_CAP_COUNT];
    for (int cap = 0; cap < SIMD_CAP_COUNT; cap++)
        contexts[cap] = new_context(1, SIMD_CAPS[cap]);
    uint64_t dice = 1;
    for (int n = 0; n < 240; n++) {
        char params[128];
        snprintf(params, sizeof params, "sum=%s scale=64 octaves=%d lacunarity=%g period=%d factor=9",
                 SUMS[n % 3], roll_int(&dice, 1, 7), roll_int(&dice, 0, 1) ? 2 : 2.3,
                 roll_int(&dice, 0, 2) ? 0 : 200);
        double spacing = SPACINGS[roll_int(&dice, 0, 5)],
               far = REACHES[roll_int(&dice, 0, 3)] / spacing;
        ffl_window w = square_cells((int64_t)roll_real(&dice, -far, far) - 9,
                                    (int64_t)roll_real(&dice, -far, far) - 9, roll_int(&dice, 1, 200),
                                    roll_int(&dice, 1, 24), spacing);
        float *first = noise_in(contexts[0], n, n % COUNT_OF(BASES), params, w);
        for (int cap = 0; cap < SIMD_CAP_COUNT; cap++) {
            ffl_world *world = noise_world(contexts[cap], n, n % COUNT_OF(BASES), params);
            float *grid = sample_heights(world, w);
            assert_memory_equal(grid, first, sizeof *grid * w.width * w.height);
            check_points_against_grid(world, w, grid, &dice);
            free(grid);
            ffl_world_destroy(world);
        }
        free(first);
    }
    for (int cap = 0; cap < SIMD_CAP_COUNT; cap++)
        ffl_context_destroy(contexts[cap]);
}

/* Points in rows, as a warp leaves them, take a kernel that keeps gradients from row to row. */
static void points_give_the_same_bits_in_rows_as_one_at_a_time(void **state)
{
    (void)state;
    enum { MOST = 1500 };
    static const char *const NOISES[] = {"noise", "noise sum=ridged octaves=3",
                                         "noise octaves=18 persistence=1"};
    uint64_t dice = 5;
    for (int n = 0; n < 6 * SIMD_CAP_COUNT; n++) {
        ffl_context *context = new_context(1, SIMD_CAPS[n % SIMD_CAP_COUNT]);
        ffl_world *world = new_world(context, (uint64_t)n, NOISES[n % 3]);
        int width = (int)roll_real(&dice, 16, n % 5 ? 22 : 150), count = MOST - n;
        double x[MOST], z[MOST], step = roll_real(&dice, 0.2, 12), far = n % 7 ? 300 : 1e11;
        double west = roll_real(&dice, -far, far), north = roll_real(&dice, -far, far);
        for (int i = 0; i < count; i++) {
            int column = i % width, row = i / width;
            x[i] = west + step * (column + 2 * sin(0.1 * row));
            z[i] = north + step * (row + sin(0.2 * column));
            /* A point that leaps by whole cells keeps its place within them. */
            if (i > 4 * width && i % 97 == 0)
                (i % 2 ? x : z)[i] += 1024;
        }
        float together[MOST], alone[MOST];
        OK(ffl_world_points(world, x, NULL, z, (size_t)count, 1, together, &error));
        for (int i = 0; i < count; i++)
            OK(ffl_world_points(world, x + i, NULL, z + i, 1, 1, alone + i, &error));
        assert_memory_equal(together, alone, (size_t)count * sizeof *alone);
        ffl_world_destroy(world);
        ffl_context_destroy(context);
    }
}

static void one_octave_stays_within_one_and_uses_most_of_it(void **state)
{
    enum { SIDE = 600 };
    EACH_BASIS (b) {
        float *v =
            noise_in(*state, 3, b, "scale=1 octaves=1", square_cells(-300, -300, SIDE, SIDE, 0.377));
        float low = 0, high = 0;
        for (int i = 0; i < SIDE * SIDE; i++)
            low = fminf(low, v[i]), high = fmaxf(high, v[i]);
        assert_between(low, -1, -0.8);
        assert_between(high, 0.8, 1);
        free(v);
    }
}

/* Each octave is recovered as what it adds to the sum of those before it. */
static void sums_weigh_their_octaves_as_documented(void **state)
{
    enum { SIDE = 128, COUNT = SIDE * SIDE, OCTAVES = 3 };
    ffl_window window = square_cells(-50, -70, SIDE, SIDE, 1);
    EACH_BASIS (b) {
        char params[128];
        float *upto[OCTAVES];
        for (int o = 0; o < OCTAVES; o++) {
            snprintf(params, sizeof params, "scale=40 lacunarity=1.7 persistence=1 octaves=%d", o + 1);
            upto[o] = noise_in(*state, 5, b, params, window);
        }
        for (int sum = 0; sum < 3; sum++) {
            snprintf(params, sizeof params,
                     "scale=40 lacunarity=1.7 persistence=0.6 octaves=3 factor=-7 offset=2 sum=%s",
                     SUMS[sum]);
            float *actual = noise_in(*state, 5, b, params, window);
            for (int i = 0; i < COUNT; i += 7) {
                double expected = 0;
                for (int o = 0; o < OCTAVES; o++) {
                    double n = (o + 1.0) * upto[o][i] - (o ? (double)o * upto[o - 1][i] : 0);
                    expected += pow(0.6, o) * (sum == 0   ? n
                                               : sum == 1 ? 1 - 2 * fabs(n)
                                                          : 2 * fabs(n) - 1);
                }
                assert_near(actual[i], 2 - 7 * expected / (1 + 0.6 + 0.36), 2e-5);
            }
            free(actual);
        }
        for (int o = 0; o < OCTAVES; o++)
            free(upto[o]);
    }
}

static void each_octave_is_finer_by_the_lacunarity(void **state)
{
    enum { SIDE = 512 };
    ffl_window window = square_cells(0, 0, SIDE, SIDE, 1);
    for (int lacunarity = 2; lacunarity <= 3; lacunarity++) {
        char params[64];
        snprintf(params, sizeof params, "scale=30 octaves=2 persistence=1 lacunarity=%d", lacunarity);
        float *first = noise_in(*state, 1, 0, "scale=30 octaves=1", window);
        float *second = noise_in(*state, 1, 0, params, window);
        for (int i = 0; i < SIDE * SIDE; i++)
            second[i] = 2 * second[i] - first[i];
        assert_near(roughness(second, SIDE, 1) / roughness(first, SIDE, 1), lacunarity, 0.25);
        assert_near(correlation(first, second, SIDE, SIDE, 0, 0), 0, 0.05);
        free(first), free(second);
    }
}

static void there_are_no_steps_at_cell_edges_axes_or_the_end_of_a_period(void **state)
{
    enum { SIDE = 400 };
    const double spacing = 1.0 / 64;
    EACH_BASIS (b)
        for (int n = 0; n < 3 && BASES[b].steepest > 0; n++) {
            int64_t first = n == 2 ? (int64_t)(-1e12 / spacing) : -SIDE / 2;
            float *v =
                noise_in(*state, 2, b, n == 1 ? "scale=1 octaves=1 period=3" : "scale=1 octaves=1",
                         square_cells(first, first, SIDE, SIDE, spacing));
            float most = 0;
            for (int i = 0; i < SIDE * (SIDE - 1); i++)
                most = (float)worse(worse(most, fabsf(v[i + SIDE] - v[i])),
                                    i % SIDE ? fabsf(v[i] - v[i - 1]) : 0);
            /* Fitting a period may stretch cells, by up to a sixth here. */
            assert_between(most / spacing, 1, BASES[b].steepest * (n == 1 ? 1.17 : 1));
            free(v);
        }
}

static void a_period_repeats_on_both_axes_and_no_sooner(void **state)
{
    enum { PERIOD = 96, SIDE = 2 * PERIOD };
    EACH_BASIS (b) {
        float *v = noise_in(*state, 4, b, "scale=7 octaves=3 lacunarity=1.9 period=48",
                            square_cells(-PERIOD - 11, -PERIOD + 5, SIDE, SIDE, 0.5));
        for (int j = 0; j < PERIOD; j++) {
            assert_memory_equal(v + j * SIDE, v + j * SIDE + PERIOD, PERIOD * sizeof *v);
            assert_memory_equal(v + j * SIDE, v + (j + PERIOD) * SIDE, SIDE * sizeof *v);
        }
        assert_between(correlation(v, v, PERIOD, SIDE, PERIOD / 2, 0), -0.6, 0.6);
        assert_between(correlation(v, v, PERIOD, SIDE, 0, PERIOD / 2), -0.6, 0.6);
        free(v);
    }
}

static void a_slice_is_the_3d_noise_at_that_height(void **state)
{
    for (size_t b = COUNT_OF(BASES) - 2; b < COUNT_OF(BASES); b++) {
        ffl_world *level = noise_world(*state, 1, b, "scale=9 period=50");
        ffl_world *raised = noise_world(*state, 1, b, "scale=9 period=50 slice=12.5");
        const double x[] = {3, 3, 3}, y[] = {12.5, 62.5, 0}, z[] = {-4, -4, -4};
        float moved[3], sliced;
        OK(ffl_world_points(level, x, y, z, 3, 1, moved, &error));
        OK(ffl_world_points(raised, x, NULL, z, 1, 1, &sliced, &error));
        assert_true(moved[0] == sliced && moved[1] == sliced && moved[2] != sliced);
        ffl_world_destroy(level), ffl_world_destroy(raised);
    }
}

static void slopes_are_alike_in_every_quadrant_far_out_and_for_any_seed(void **state)
{
    enum { SIDE = 192 };
    const struct {
        uint64_t seed;
        int64_t column, row;
    } PLACES[] = {{0, 0, 0},
                  {0, -SIDE, 0},
                  {0, 0, -SIDE},
                  {0, 1000000000, -1000000000},
                  {0, -1000000000000, 1000000000000},
                  {1, 0, 0},
                  {1ull << 48, 0, 0},
                  {UINT64_MAX, 0, 0}};
    EACH_BASIS (b) {
        float *home = noise_in(*state, 9, b, "scale=8 octaves=3", square_cells(0, 0, SIDE, SIDE, 1));
        for (size_t p = 0; p < COUNT_OF(PLACES); p++) {
            float *v = noise_in(*state, PLACES[p].seed, b, "scale=8 octaves=3",
                                square_cells(PLACES[p].column, PLACES[p].row, SIDE, SIDE, 1));
            assert_near(roughness(v, SIDE, 1) / roughness(home, SIDE, 1), 1, 0.08);
            assert_near(roughness(v, SIDE, SIDE) / roughness(home, SIDE, 1), 1, 0.08);
            free(v);
        }
        free(home);
    }
}

static void every_bit_of_the_seed_and_the_salt_gives_unrelated_noise(void **state)
{
    enum { SIDE = 96 };
    ffl_window window = square_cells(-40, -40, SIDE, SIDE, 1.37);
    EACH_BASIS (b) {
        float *plain = noise_in(*state, 0, b, "scale=1 octaves=1", window);
        for (int bit = 0; bit <= 64; bit++) {
            float *v = bit < 64 ? noise_in(*state, 1ull << bit, b, "scale=1 octaves=1", window)
                                : noise_in(*state, 0, b, "scale=1 octaves=1 salt=1", window);
            assert_near(correlation(plain, v, SIDE, SIDE, 0, 0), 0, 0.06);
            free(v);
        }
        free(plain);
    }
}

static void whole_coordinates_are_not_zeros_and_the_axes_are_not_mirrors(void **state)
{
    enum { SIDE = 129, COUNT = SIDE * SIDE };
    EACH_BASIS (b) {
        float *v = noise_in(*state, 0, b, "scale=1 octaves=1", square_cells(-64, -64, SIDE, SIDE, 1));
        float *image = allocate(COUNT, sizeof *image);
        assert_between(roughness(v, SIDE, 1), 0.15, 1);
        for (int mirror = 0; mirror < 4; mirror++) {
            for (int n = 0; n < COUNT; n++) {
                int i = n % SIDE, j = n / SIDE, back = SIDE - 1;
                const int from[] = {j * SIDE + back - i, (back - j) * SIDE + i, COUNT - 1 - n,
                                    i * SIDE + j};
                image[n] = v[from[mirror]];
            }
            assert_near(correlation(v, image, SIDE, SIDE, 0, 0), 0, 0.06);
        }
        free(v), free(image);
    }
}

/* Samples a whole number of cells apart see the same part of different cells, so any likeness between
 * them is the hash's. Chance gives a standard deviation of about 0.01. */
static void cells_are_unrelated_at_any_distance(void **state)
{
    enum { SIDE = 128, NEAR = 16, STRIDE = SIDE + 2 * NEAR, SHARING = 3 };
    EACH_BASIS (b) {
        ffl_world *world = noise_world(*state, 11, b, "scale=1 octaves=1");
        float *v = sample_heights(world, square_cells(0, 0, STRIDE, STRIDE, 1));
        double worst = 0;
        for (int south = 0; south <= NEAR; south++)
            for (int east = south ? -NEAR : 1; east <= NEAR; east++)
                if (abs(east) >= SHARING || south >= SHARING)
                    worst =
                        worse(worst, fabs(correlation(v + NEAR, v + NEAR, SIDE, STRIDE, east, south)));
        for (int n = 0; n < 3 * 16; n++) {
            int64_t shift = INT64_C(32) << n / 3;
            float *other = sample_heights(
                world, square_cells(n % 3 == 1 ? 0 : shift, n % 3 ? shift : 0, STRIDE, SIDE, 1));
            worst = worse(worst, fabs(correlation(v, other, SIDE, STRIDE, 0, 0)));
            free(other);
        }
        if (worst > 0.06)
            fail_msg("%s has a correlation of %.3f between distant cells", BASES[b].params, worst);
        free(v);
        ffl_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grids_and_points_give_the_same_bits_on_every_instruction_set),
        cmocka_unit_test(points_give_the_same_bits_in_rows_as_one_at_a_time),
        cmocka_unit_test(one_octave_stays_within_one_and_uses_most_of_it),
        cmocka_unit_test(sums_weigh_their_octaves_as_documented),
        cmocka_unit_test(each_octave_is_finer_by_the_lacunarity),
        cmocka_unit_test(there_are_no_steps_at_cell_edges_axes_or_the_end_of_a_period),
        cmocka_unit_test(a_period_repeats_on_both_axes_and_no_sooner),
        cmocka_unit_test(a_slice_is_the_3d_noise_at_that_height),
        cmocka_unit_test(slopes_are_alike_in_every_quadrant_far_out_and_for_any_seed),
        cmocka_unit_test(every_bit_of_the_seed_and_the_salt_gives_unrelated_noise),
        cmocka_unit_test(whole_coordinates_are_not_zeros_and_the_axes_are_not_mirrors),
        cmocka_unit_test(cells_are_unrelated_at_any_distance),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
