/* The steps of a solve that threads share, each against a plain version or its defining property. */
#include "base/hash.h"
#include "erosion/drainage.h"
#include "erosion/facets.h"
#include "erosion/karst/karst.h"
#include "erosion/slides.h"
#include "erosion/stages.h"
#include "erosion/volcanoes/lava.h"
#include "support/support.h"

enum { WIDE = 203, TALL = 170, COUNT = WIDE * TALL };

typedef struct bench {
    ffl_context *context;
    ffl_job job;
    ffl_call call;
    ffl_land land;
    ffl_terrain t;
    float before[COUNT], height[COUNT], steepness[COUNT];
    uint8_t receiver[COUNT];
} bench;

typedef enum shape { ROUGH_SLOPE, NESTED_BOWLS, STEPPED_FLATS, SHAPES } shape;

static float ground_of(shape kind, int x, int z)
{
    const float dice = ffl_hash_unit(ffl_hash_cell(5, x, z));
    const float bowls = sinf(0.05f * (float)x) * sinf(0.04f * (float)z) +
                        0.3f * sinf(0.31f * (float)x) * sinf(0.23f * (float)z);
    return kind == ROUGH_SLOPE    ? 0.4f * (float)z - 20 + 3 * dice
           : kind == NESTED_BOWLS ? 30 * bowls + dice
                                  : floorf(3 * bowls);
}

/* All but a few outlets are high, so that water has far to go. */
static bench *new_bench(shape kind, int threads)
{
    bench *b = calloc(1, sizeof *b);
    b->context = new_context(threads, NULL);
    ffl_job_begin(&b->job, &b->call, b->context, NULL, NULL);
    b->land.slack = b->land.talus = 1;
    b->t = (ffl_terrain){.land = &b->land,
                         .box = {0, 0, WIDE, TALL},
                         .level = 5,
                         .height = b->height,
                         .steepness = b->steepness,
                         .receiver = b->receiver};
    for (int i = 0; i < COUNT; i++) {
        const int x = i % WIDE, z = i / WIDE;
        const bool is_rim = x < 2 || z < 2 || x >= WIDE - 2 || z >= TALL - 2;
        b->before[i] = b->height[i] = is_rim && (z > 1 || x % 90 > 3) ? 200 : ground_of(kind, x, z);
        b->steepness[i] = 0.01f + ffl_hash_unit(ffl_hash(6, (uint64_t)i));
        b->receiver[i] = is_rim ? OUTLET : 0;
        b->t.land_count += !is_rim;
    }
    return b;
}

static void end_bench(bench *b)
{
    ffl_job_end(&b->job);
    ffl_context_destroy(b->context);
    free(b);
}

static float lowest_beside(const float *height, int i)
{
    float low = INFINITY;
    for (int way = 0; way < WAYS; way++)
        low = fminf(low, height[i + way_offset(way, WIDE)]);
    return low;
}

static void hollows_are_raised_until_they_drain_and_no_further(void **state)
{
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        bench *b = new_bench(kind, 1), *shared = new_bench(kind, 4);
        OK(ffl_fill_hollows.run(&b->job, &b->t));
        OK(ffl_fill_hollows.run(&shared->job, &shared->t));
        assert_memory_equal(b->height, shared->height, sizeof b->height);
        int raised = 0;
        for (int i = 0; i < COUNT; i++) {
            if (b->receiver[i] == OUTLET) {
                assert_true(b->height[i] == b->before[i]);
                continue;
            }
            const float low = lowest_beside(b->height, i);
            const float slopes = (b->height[i] - low) / (32 * least_slope(low));
            assert_true(b->height[i] >= b->before[i] && slopes > 1.49f);
            assert_true(b->height[i] == b->before[i] || slopes < 4.51f);
            raised += b->height[i] > b->before[i];
        }
        assert_true(raised > 2000);
        end_bench(b), end_bench(shared);
    }
}

/* Planchon and Darboux: covers the land with water, and lets it run off. */
static float *plain_lakes(const bench *b)
{
    float *water = malloc(COUNT * sizeof *water);
    for (int i = 0; i < COUNT; i++)
        water[i] = b->receiver[i] == OUTLET ? b->before[i] : INFINITY;
    for (int sweep = 0, changes = 1; changes; sweep++) {
        changes = 0;
        for (int n = 0; n < COUNT; n++) {
            const int i = sweep % 2 ? COUNT - 1 - n : n;
            if (water[i] == b->before[i])
                continue;
            const float level = fmaxf(b->before[i], lowest_beside(water, i));
            changes += level < water[i];
            water[i] = fminf(level, water[i]);
        }
    }
    return water;
}

static void a_pit_slides_into_a_round_cone(void **state)
{
    (void)state;
    bench *b = new_bench(ROUGH_SLOPE, 3);
    for (int i = 0; i < COUNT; i++) {
        b->height[i] = i == TALL / 2 * WIDE + WIDE / 2 ? 0 : 400;
        b->steepness[i] = b->receiver[i] == OUTLET ? FFL_NEVER_SLIDES : 20;
    }
    assert_int_equal(ffl_slide(&b->job, &b->t, b->height, b->steepness, 32 * 30), FFL_OK);
    for (int i = 0; i < COUNT; i++) {
        const int east = i % WIDE - WIDE / 2, south = i / WIDE - TALL / 2;
        const double cone = fmin(20 * hypot(east, south), 400);
        assert_true(b->height[i] >= cone - 0.01 && b->height[i] <= 1.05 * cone);
    }
    end_bench(b);
}

static ffl_status note_catchments(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *areas)
{
    (void)job, (void)t;
    for (int q = b->outlets; q < b->count; q++)
        ((float *)areas)[b->sample[q]] = b->catchment[q];
    return FFL_OK;
}

static void lakes_stand_at_their_spills_and_all_water_leaves(void **state)
{
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        bench *b = new_bench(kind, 3);
        int *spill = calloc(COUNT, sizeof *spill);
        float *expected = plain_lakes(b), *areas = calloc(COUNT, sizeof *areas);
        OK(ffl_fill_level(&b->job, &b->t, spill));
        OK(ffl_drain(&b->job, &b->t, note_catchments, areas));
        for (int i = 0; i < COUNT; i++) {
            assert_true(b->height[i] == expected[i]);
            float area = 32 * 32;
            for (int way = 0; b->receiver[i] != OUTLET && way < WAYS; way++)
                area += receiver_of(&b->t, i + way_offset(way, WIDE)) == i
                            ? areas[i + way_offset(way, WIDE)]
                            : 0;
            assert_true(b->receiver[i] == OUTLET || areas[i] == area);
            assert_true(b->height[i] == b->before[i] || b->height[spill[i]] == b->height[i]);
        }
        free(spill), free(expected), free(areas);
        end_bench(b);
    }
}

typedef struct climb {
    float heights[COUNT];
    atomic_int largest;
} climb;

static ffl_status climb_rivers(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    climb *c = user;
    float *slope = ffl_stable_slopes(job, t, b), *height = ffl_carried(job, b);
    for (int q = 0; q < b->mouths; q++)
        height[q] = 0;
    for (int q = b->outlets; q < b->count; q++)
        c->heights[b->sample[q]] = height[q] = height[b->below[q]] + slope[q];
    for (int old = 0; b->count > old && !atomic_compare_exchange_weak(&c->largest, &old, b->count);)
        continue;
    return FFL_OK;
}

static void count_upstream(ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)t;
    float *counts = user;
    for (int q = b->count - 1; q >= b->outlets; q--)
        counts[b->below[q]] += counts[q] + 1;
}

static void count_downstream(ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)t;
    float *counts = user;
    for (int q = b->outlets; q < b->count; q++)
        counts[q] = counts[b->below[q]] + 1;
}

static ffl_status walk_both_ways(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *wrong)
{
    float *counts = calloc((size_t)b->count, sizeof *counts);
    int faults = ffl_walk(job, t, b, FFL_DOWNSTREAM, count_upstream, counts) != FFL_OK;
    for (int q = 0; q < b->count; q++)
        faults += (counts[q] + 1) * 32 * 32 != b->catchment[q];
    faults += ffl_walk(job, t, b, FFL_UPSTREAM, count_downstream, counts) != FFL_OK;
    for (int q = b->outlets; q < b->count; q++)
        faults += counts[q] != counts[b->below[q]] + 1;
    atomic_fetch_add((atomic_int *)wrong, faults);
    free(counts);
    return FFL_OK;
}

static void a_basin_in_parts_has_the_bits_of_the_whole(void **state)
{
    (void)state;
    bench *b = new_bench(ROUGH_SLOPE, 4);
    climb *whole = calloc(2, sizeof *whole), *parted = whole + 1;
    OK(ffl_fill_hollows.run(&b->job, &b->t));
    OK(ffl_drain(&b->job, &b->t, climb_rivers, whole));
    OK(ffl_drain_in_parts(&b->job, &b->t, climb_rivers, parted));
    assert_memory_equal(whole->heights, parted->heights, sizeof whole->heights);
    for (int i = 0; i < COUNT; i++)
        assert_true(b->receiver[i] == OUTLET ||
                    whole->heights[i] > whole->heights[receiver_of(&b->t, i)]);
    assert_true(whole->largest > COUNT / 2 && parted->largest < whole->largest / 4);
    atomic_int wrong = 0;
    OK(ffl_drain(&b->job, &b->t, walk_both_ways, &wrong));
    assert_int_equal(wrong, 0);
    free(whole);
    end_bench(b);
}

static void a_chamfer_in_strips_has_the_bits_of_the_whole(void **state)
{
    (void)state;
    bench *b = new_bench(ROUGH_SLOPE, 4);
    for (int rarity = 10; rarity < 20000; rarity *= 6) {
        for (int i = 0; i < COUNT; i++)
            b->before[i] = b->height[i] =
                ffl_hash(7, (uint64_t)i) % (uint64_t)rarity ? 1e9f : b->steepness[i];
        ffl_chamfer(&b->t, b->before, 0.3f);
        OK(ffl_chamfer_nearby(&b->job, &b->t, b->height, 0.3f));
        assert_true(b->height[COUNT / 2 + WIDE / 2] < 100);
        assert_memory_equal(b->height, b->before, sizeof b->height);
    }
    end_bench(b);
}

/* Lava and the slabs that ice leaves both have a steepness below 0. */
static void lava_buries_limestone_and_icy_slabs_do_not(void **state)
{
    (void)state;
    static ffl_limestone rock[COUNT];
    static uint8_t pores[COUNT];
    static uint16_t lakes[COUNT];
    static float catchments[COUNT];
    bench *b = new_bench(ROUGH_SLOPE, 1);
    b->land.solve_level = b->t.level;
    b->t.lake = lakes;
    b->t.catchment = catchments;
    b->t.planes = (ffl_planes){2, {&ffl_limestone_plane, &ffl_pores_plane}, {rock, pores}};
    enum { PLAIN, SLAB, LAVA, KINDS };
    for (int i = 0; i < COUNT; i++) {
        rock[i].amount = 1;
        pores[i] = i % KINDS == LAVA ? 128 : 0;
        b->steepness[i] = i % KINDS == PLAIN ? 1 : -0.5f;
    }
    OK(ffl_find_tower_room.run(&b->job, &b->t));
    for (int i = 0; i < COUNT; i++)
        assert_near(rock[i].amount, i % KINDS != LAVA, 0);
    end_bench(b);
}

static void a_vale_is_the_lowest_of_the_cones_on_its_stream(void **state)
{
    (void)state;
    enum { SIDE = 35, MIDDLE = 17, ROOM = SIDE * SIDE + FFL_MAX_LANES, CONES = 200 };
    static const float STILL[ROOM];
    const ffl_vale v = {.column = MIDDLE,
                        .row = MIDDLE,
                        .start = {0.1f, -0.2f},
                        .along = {0.6f, 0.8f},
                        .length = 1.2f,
                        .level = 100,
                        .fall = 20,
                        .side = 45};
    for (int set = 0; set < SIMD_CAP_COUNT; set++) {
        ffl_context *context = new_context(1, SIMD_CAPS[set]);
        float ground[ROOM];
        for (int i = 0; i < ROOM; i++)
            ground[i] = 1e4f;
        FFL_PICK_KERNELS(ffl_facet, context)
            ->cut(&v, &(ffl_vale_site){SIDE, SIDE, 0.25f, STILL, STILL, ground});
        int near = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            const int column = i % SIDE - MIDDLE, row = i / SIDE - MIDDLE;
            double lowest = INFINITY, out = 0;
            for (int k = 0; k <= CONES; k++) {
                const double down = (double)v.length * k / CONES;
                const double far = hypot(0.25 * column - v.start[0] - down * v.along[0],
                                         0.25 * row - v.start[1] - down * v.along[1]);
                if (v.level - v.fall * down + v.side * far < lowest)
                    lowest = v.level - v.fall * down + v.side * far, out = far;
            }
            near += out < 1;
            assert_between(ground[i], out > FFL_VALE_REACH + 0.01 ? 1e4 : lowest - 0.2,
                           out < 1 ? lowest + 0.01 : 1e4);
        }
        assert_true(near > 50);
        ffl_context_destroy(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hollows_are_raised_until_they_drain_and_no_further),
        cmocka_unit_test(a_pit_slides_into_a_round_cone),
        cmocka_unit_test(lakes_stand_at_their_spills_and_all_water_leaves),
        cmocka_unit_test(a_basin_in_parts_has_the_bits_of_the_whole),
        cmocka_unit_test(a_chamfer_in_strips_has_the_bits_of_the_whole),
        cmocka_unit_test(a_vale_is_the_lowest_of_the_cones_on_its_stream),
        cmocka_unit_test(lava_buries_limestone_and_icy_slabs_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
