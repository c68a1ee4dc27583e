/* Runoff, creep and scree on plain shapes. */
#include "base/hash.h"
#include "erosion/slopes.h"
#include "support/support.h"

enum { SIDE = 112, MIDDLE = SIDE / 2, RIM = 32, COUNT = SIDE * SIDE, ROOM = 3 * SIDE, PLANES = 32 };

static const float CELL = 8;

/* Ground that falls to the north: by `gentle` as far as the middle row, and by `steep` above it. */
static float ground_at(int row, float gentle, float steep)
{
    return 200 + CELL * (float)(row - MIDDLE) * (row < MIDDLE ? gentle : steep);
}

/* Scattered blocks. Those of a row are of one height, but for a few that are twice as tall, and the
 * rows pass through the height at which scree starts. */
static float block_at(int i)
{
    const int row = i / SIDE;
    const float dice = ffl_hash_unit(ffl_hash(3, (uint64_t)i));
    return CELL * (float)row / SIDE * (float)((dice < 0.4f) + (dice < 0.04f));
}

/* The heights last until the next call. */
static const float *weather_with(const ffl_incision_kernels *kernels, ffl_weathering is, float gentle,
                                 float steep, bool has_blocks)
{
    static float planes[PLANES][COUNT + 2 * ROOM];
    memset(planes, 0, sizeof planes);
    int used = 0;
#define PLANE (planes[used++] + ROOM)
    ffl_sheet s = {.box = {0, 0, SIDE, SIDE}, .count = COUNT, .cell = CELL, .deep = -10};
    ffl_slopes p = {.is = is, .river_area = 1e7f, .high = 1e4f};
    float *soil = PLANE;
    float **const all[] = {s.planes, s.planes + 1, s.planes + 2, s.planes + 3, &s.rim,
                           &s.goal,  &s.next,      &s.spare,     &p.fall,      &p.hollow,
                           &p.round, &p.hard,      &p.yield,     &p.room,      &p.base,
                           &p.bite,  &p.steepest,  &p.lift,      &p.banks,     &p.lure};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        *all[i] = PLANE;
    p.soil = soil;
    p.ice = p.swell = p.sway = p.patches = p.outcrops = PLANE;
    for (int i = 0; i < COUNT; i++) {
        const int row = i / SIDE;
        soil[i] = 1;
        s.planes[GROUND_HEIGHT][i] = ground_at(row, gentle, steep) + (has_blocks ? block_at(i) : 0);
        s.planes[GROUND_STRAIN][i] = row < MIDDLE - 2 ? gentle : steep;
        s.planes[GROUND_AREA][i] = CELL * CELL * (float)(SIDE - row);
        s.planes[GROUND_LAKE][i] = s.rim[i] = FFL_NO_LAKE;
    }
    ffl_slope_scalar.aim(&s, &p);
    kernels->incise(&s, &p);
    return s.planes[GROUND_HEIGHT];
}

static const float *weather(ffl_weathering is, float gentle, float steep)
{
    const float *height = weather_with(&ffl_incision_scalar, is, gentle, steep, false);
    for (int z = RIM; z < SIDE - RIM; z++)
        for (const float *h = height + z * SIDE + RIM; h < height + (z + 1) * SIDE - RIM; h++) {
            int lower = 0;
            for (int way = 0; way < WAYS; way++)
                lower += h[way_offset(way, SIDE)] < *h;
            assert_true(lower > 0);
        }
    return height;
}

static const ffl_weathering CREEP = {.rounded = 1,
                                     .creep = 0.4f,
                                     .ages = 12,
                                     .source = 400,
                                     .sheet = 150,
                                     .rills = 1,
                                     .grown = 2,
                                     .graded = 0.1f,
                                     .lure = 0.4f,
                                     .steeper = 1.1f};

static float relief_along(const float *height, int row)
{
    float low = INFINITY, high = -INFINITY;
    for (int x = RIM; x < SIDE - RIM; x++)
        low = fminf(low, height[row * SIDE + x]), high = fmaxf(high, height[row * SIDE + x]);
    return high - low;
}

static void runoff_parts_an_even_slope_into_valleys_that_drain(void **state)
{
    (void)state;
    ffl_weathering is = CREEP;
    assert_between(relief_along(weather(is, 0.3f, 0.3f), MIDDLE), 0, 0.01);
    is.bite = 0.35f, is.lift = 0.04f;
    assert_between(relief_along(weather(is, 0.3f, 0.3f), MIDDLE), 3, 20);
}

static void scree_heaps_at_the_foot_of_a_cliff_and_no_further(void **state)
{
    (void)state;
    const int foot = MIDDLE * SIDE + MIDDLE, far = foot - 16 * SIDE;
    ffl_weathering is = CREEP;
    is.rounded = 0;
    assert_near(weather(is, 0.2f, 1.6f)[foot], 200, 0.01);
    is.scree = 1;
    const float *height = weather(is, 0.2f, 1.6f);
    assert_between(height[foot] - 200, 2, 15);
    assert_between((height[foot] - height[foot - SIDE]) / CELL, 0.4, 0.8);
    assert_near(height[far], ground_at(MIDDLE - 16, 0.2f, 1.6f), 0.01);
}

/* A vector with no steep ground in it skips the scree, so a sample must not gain by a steep neighbour.
 */
static void scree_is_the_same_at_every_vector_width(void **state)
{
    (void)state;
    static float first[COUNT];
    ffl_weathering is = CREEP;
    is.rounded = 0;
    memcpy(first, weather_with(&ffl_incision_scalar, is, 0.02f, 0.02f, true), sizeof first);
    is.scree = 1;
    const float *height = weather_with(&ffl_incision_scalar, is, 0.02f, 0.02f, true);
    assert_memory_not_equal(height + RIM * SIDE, first + RIM * SIDE,
                            (SIDE - 2 * RIM) * SIDE * sizeof *first);
    memcpy(first, height, sizeof first);
    for (int cap = 0; cap < SIMD_CAP_COUNT; cap++) {
        ffl_context *context = new_context(1, SIMD_CAPS[cap]);
        height = weather_with(FFL_PICK_KERNELS(ffl_incision, context), is, 0.02f, 0.02f, true);
        for (int i = RIM * SIDE + RIM; i < (SIDE - RIM) * SIDE; i += SIDE)
            assert_memory_equal(height + i, first + i, (SIDE - 2 * RIM) * sizeof *first);
        ffl_context_destroy(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runoff_parts_an_even_slope_into_valleys_that_drain),
        cmocka_unit_test(scree_heaps_at_the_foot_of_a_cliff_and_no_further),
        cmocka_unit_test(scree_is_the_same_at_every_vector_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
