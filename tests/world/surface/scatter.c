/* Props: the same in any rectangles, on dry ground, evenly spread, and suited to the land. */
#include "support/support.h"

#define HILLS "noise scale=300 octaves=5 factor=90 offset=12"
#define WOODED(degrees)                                                                                \
    "constant value=50; climate variety=0 moisture=1 temperature=" #degrees                            \
    "; surface woods=1; world climate=@2 surface=@3"

typedef struct props {
    ffl_prop *at;
    size_t count;
} props;

static ffl_world *world_on(int threads, const char *simd, const char *nodes)
{
    ffl_context *context = new_context(threads, simd);
    ffl_world *world = new_world(context, 6, nodes);
    ffl_context_destroy(context);
    return world;
}

static ffl_scatter square(double west, double north, double side)
{
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.west = west;
    area.north = north;
    area.east = west + side;
    area.south = north + side;
    return area;
}

static int by_place(const void *left, const void *right)
{
    const ffl_prop *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->z > b->z) - (a->z < b->z);
}

/* From west to east. */
static props find(const ffl_world *world, ffl_scatter area)
{
    props found;
    size_t again;
    OK(ffl_world_scatter(world, &area, NULL, 0, &found.count, NULL, &error));
    found.at = allocate(found.count, sizeof *found.at);
    OK(ffl_world_scatter(world, &area, found.at, found.count, &again, NULL, &error));
    assert_int_equal(again, found.count);
    qsort(found.at, found.count, sizeof *found.at, by_place);
    return found;
}

/* The area's props are exactly those of `all` that lie in it and rank below its share. */
static void check_part(const ffl_world *world, props all, ffl_scatter area)
{
    props part = find(world, area);
    size_t count = 0;
    for (const ffl_prop *p = all.at; p < all.at + all.count; p++)
        if (p->x >= area.west && p->x < area.east && p->z >= area.north && p->z < area.south &&
            p->rank < area.share) {
            assert_true(count < part.count);
            assert_memory_equal(p, &part.at[count++], sizeof *p);
        }
    assert_int_equal(count, part.count);
    free(part.at);
}

static void any_rectangle_and_share_on_any_processor_agrees_with_the_whole(void **state)
{
    (void)state;
    const double corners[] = {-400, -1e9, 1e12};
    uint64_t dice = 4;
    ffl_world *world = world_on(1, NULL, HILLS);
    for (size_t n = 0; n < COUNT_OF(corners); n++) {
        props all = find(world, square(corners[n], corners[n], 800));
        assert_true(all.count > 100);
        for (int cap = 0; cap < SIMD_CAP_COUNT; cap++) {
            ffl_world *twin = world_on(1 + cap, SIMD_CAPS[cap], HILLS);
            ffl_scatter area = square(corners[n] + roll_real(&dice, 0, 400),
                                      corners[n] + roll_real(&dice, 0, 400), roll_real(&dice, 1, 400));
            check_part(twin, all, area);
            area = square(corners[n], corners[n], 800);
            area.share = cap % 2 ? 0.3 : 0.005;
            check_part(twin, all, area);
            /* A prop on the west or north side is in, and one on the east or south side is out. */
            const ffl_prop *p = &all.at[all.count / 2];
            area = square(corners[n], corners[n], 800);
            *(cap == 0   ? &area.west
              : cap == 1 ? &area.east
              : cap == 2 ? &area.north
                         : &area.south) = cap < 2 ? p->x : p->z;
            check_part(twin, all, area);
            ffl_world_destroy(twin);
        }
        free(all.at);
    }
    ffl_world_destroy(world);
}

static void props_stand_on_dry_ground_at_the_spacing_asked_for(void **state)
{
    (void)state;
    ffl_world *world = world_on(
        2, NULL, HILLS "; climate moisture=0.7 variety=0; world climate=@2 spacing=1.5 sea_level=8");
    for (int coarse = 0; coarse < 2; coarse++) {
        ffl_scatter area = square(-500, -500, 1000);
        area.spacing = coarse ? 16 : 0;
        ffl_lattice lattice = {.spacing_x = coarse ? 16 : 1.5, .spacing_z = coarse ? 16 : 1.5};
        props all = find(world, area);
        int kinds[4] = {0};
        for (const ffl_prop *p = all.at; p < all.at + all.count; p++) {
            ffl_hit hit;
            OK(ffl_world_probe(world, &lattice, p->x, p->z, &hit, &error));
            assert_near(p->y, hit.position[1], 1e-4);
            assert_between(p->y, 8, 102);
            assert_between(hit.face_normal[1], 0.6, 1);
            assert_between(p->turn, 0, 6.2832);
            assert_between(p->size, 0.5, 20);
            assert_in_range(p->kind, 0, 3);
            kinds[p->kind]++;
        }
        assert_true(kinds[FFL_PROP_BROADLEAF] > 1000 && kinds[FFL_PROP_BUSH] > 10 &&
                    kinds[FFL_PROP_ROCK] > 0);
        free(all.at);
    }
    ffl_world_destroy(world);
}

static void nothing_stands_in_a_river_or_lake(void **state)
{
    (void)state;
    ffl_world *world = world_on(
        2, NULL,
        "radial radius=1500 inside=150 outside=-20; erode source=@1 area=-2000,-2000,2000,2000, "
        "lakes=1 rivers=1; scatter bushes=10 rocks=10; world scatter=@3 spacing=4");
    ffl_window w = square_cells(-300, -300, 601, 601, 4);
    float *water = sample_layer(world, w, FFL_LAYER_WATER), *heights = sample_heights(world, w);
    int fresh = 0;
    for (int i = 0; i < 601 * 601; i++)
        fresh += water[i] > 0 && heights[i] > 0;
    props all = find(world, square(-1200, -1200, 2400));
    assert_true(fresh > 500 && all.count > 5000);
    for (const ffl_prop *p = all.at; p < all.at + all.count; p++) {
        const float *corner = water + (int)(p->z / 4 + 300) * 601 + (int)(p->x / 4 + 300);
        assert_near(corner[0] + corner[1] + corner[601] + corner[602], 0, 0);
    }
    free(all.at);
    free(water);
    free(heights);
    ffl_world_destroy(world);
}

static void a_forest_has_no_clumps_or_gaps_even_when_thinned(void **state)
{
    (void)state;
    ffl_world *world = world_on(1, NULL, WOODED(15));
    for (int thinning = 1; thinning <= 4; thinning *= 4) {
        double cell = 7.0 * thinning;
        ffl_scatter area = square(-40 * cell, -40 * cell, 80 * cell);
        area.share = 1.0 / (thinning * thinning);
        props all = find(world, area);
        int counts[10][10] = {{0}};
        for (size_t i = 0; i < all.count; i++) {
            const ffl_prop *p = &all.at[i];
            counts[(int)((p->x - area.west) / (8 * cell))][(int)((p->z - area.north) / (8 * cell))]++;
            for (size_t k = i + 1; k < all.count && all.at[k].x < p->x + 2; k++)
                assert_between(hypot(all.at[k].x - p->x, all.at[k].z - p->z), 7 / 4.0, INFINITY);
        }
        /* Chance alone would give counts from about 40 to 80. */
        for (int i = 0; i < 100; i++)
            assert_in_range(counts[i / 10][i % 10], 51, 69);
        free(all.at);
    }
    ffl_world_destroy(world);
}

static double share_of(const char *nodes, ffl_prop_kind kind)
{
    ffl_world *world = world_on(1, NULL, nodes);
    props all = find(world, square(0, 0, 700));
    double count = 0;
    for (size_t i = 0; i < all.count; i++)
        count += all.at[i].kind == (int32_t)kind;
    free(all.at);
    ffl_world_destroy(world);
    return count / (100 * 100);
}

static void climate_and_recipe_choose_the_kinds(void **state)
{
    (void)state;
    assert_between(share_of(WOODED(22), FFL_PROP_BROADLEAF), 0.85, 1);
    assert_between(share_of(WOODED(7), FFL_PROP_CONIFER), 0.85, 1);
    assert_near(share_of(WOODED(0), FFL_PROP_CONIFER), 0, 0);
    assert_near(share_of("constant value=50; climate variety=0 moisture=0; world climate=@2",
                         FFL_PROP_BROADLEAF),
                0, 0);
    assert_near(share_of(WOODED(22) "; scatter trees=0.5; world scatter=@4", FFL_PROP_BROADLEAF), 0.46,
                0.03);
}

static void a_short_buffer_is_filled_and_bad_areas_are_refused(void **state)
{
    (void)state;
    ffl_world *world = world_on(1, NULL, WOODED(15));
    ffl_scatter area = square(0, 0, 100);
    ffl_prop few[4] = {[3].size = -1};
    size_t count;
    OK(ffl_world_scatter(world, &area, few, 3, &count, NULL, &error));
    assert_true(count > 100 && few[2].size > 0 && few[3].size == -1);
    REFUSED(FFL_ERROR_ARGUMENT, "props",
            ffl_world_scatter(world, &area, NULL, 3, &count, NULL, &error));
    area.share = 1.5;
    REFUSED(FFL_ERROR_ARGUMENT, "share", ffl_world_scatter(world, &area, few, 3, &count, NULL, &error));
    area = square(0, 0, 100);
    area.spacing = -1;
    REFUSED(FFL_ERROR_ARGUMENT, "spacing",
            ffl_world_scatter(world, &area, few, 3, &count, NULL, &error));
    const struct {
        ffl_scatter area;
        ffl_status status;
        const char *words;
    } cases[] = {{square(0, 0, -1), FFL_ERROR_ARGUMENT, "west"},
                 {square(NAN, 0, 1), FFL_ERROR_ARGUMENT, "west"},
                 {square(0, 0, INFINITY), FFL_ERROR_LIMIT, "origin"},
                 {square(0, 0, 1e6), FFL_ERROR_LIMIT, "in parts"}};
    for (size_t n = 0; n < COUNT_OF(cases); n++)
        REFUSED(cases[n].status, cases[n].words,
                ffl_world_scatter(world, &cases[n].area, few, 3, &count, NULL, &error));
    ffl_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_rectangle_and_share_on_any_processor_agrees_with_the_whole),
        cmocka_unit_test(props_stand_on_dry_ground_at_the_spacing_asked_for),
        cmocka_unit_test(nothing_stands_in_a_river_or_lake),
        cmocka_unit_test(a_forest_has_no_clumps_or_gaps_even_when_thinned),
        cmocka_unit_test(climate_and_recipe_choose_the_kinds),
        cmocka_unit_test(a_short_buffer_is_filled_and_bad_areas_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
