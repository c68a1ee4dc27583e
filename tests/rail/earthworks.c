/* What a railway in the recipe does to the world's layers. */
#include "rail/surveyor.h"

#define LAND "landmasses size=20000 land=0.55 height=1300 rivers=0.9"

typedef struct site {
    ffl_world *natural, *built;
    ffl_line *line;
    const ffl_line_info *info;
} site;

static int build(void **state)
{
    ffl_context *context = new_context(2, NULL);
    site *s = *state = allocate(1, sizeof *s);
    s->natural = new_world(context, 3, LAND);
    s->built = new_world(context, 3, "railway; " LAND "; world railway=@1");
    s->line = new_leg(s->built, 1);
    s->info = ffl_line_get_info(s->line);
    ffl_context_destroy(context);
    return 0;
}

static int demolish(void **state)
{
    site *s = *state;
    ffl_line_destroy(s->line);
    ffl_world_destroy(s->natural);
    ffl_world_destroy(s->built);
    free(s);
    return 0;
}

static ffl_window around(const ffl_line_point *p, int side, double spacing)
{
    return square_cells((int64_t)floor(p->x / spacing) - (side - 1) / 2,
                        (int64_t)floor(p->z / spacing) - (side - 1) / 2, side, side, spacing);
}

/* The middle of the longest stretch that has the structure. */
static ffl_line_point amid(const site *s, ffl_structure structure)
{
    ffl_stretch best = {0};
    for (const ffl_stretch *t = s->info->stretches; t < s->info->stretches + s->info->stretch_count;
         t++)
        if (t->structure == (int32_t)structure && t->end - t->start > best.end - best.start)
            best = *t;
    assert_true(best.end > best.start);
    return point_at(s->line, 0.5 * (best.start + best.end));
}

/* No triangle, on either diagonal, is higher than the highest corner of its cell. */
static void check_clear(const site *s, double distance, double spacing)
{
    ffl_line_point p = point_at(s->line, distance);
    for (int side = -1; side <= 1 && p.structure != FFL_STRUCTURE_TUNNEL; side += 2) {
        ffl_line_point edge = {.x = p.x - 2 * side * p.heading_z, .z = p.z + 2 * side * p.heading_x};
        ffl_window cell = around(&edge, 2, spacing);
        float *corners = sample_heights(s->built, cell);
        for (int i = 0; i < 4; i++)
            assert_between(corners[i] - p.y, -INFINITY, -0.65 + 0.035 * 1.42 * spacing);
        free(corners);
    }
}

static void the_ground_never_comes_through_the_track(void **state)
{
    const site *s = *state;
    const double spacings[] = {1, 2.7, 4, 16};
    for (size_t i = 0; i < COUNT_OF(spacings); i++) {
        for (int n = 0; n * 23.0 < s->info->length; n++)
            check_clear(s, n * 23.0, spacings[i]);
        for (size_t n = 1; n < s->info->stretch_count; n++)
            for (int side = -1; side <= 1; side += 2)
                check_clear(s, s->info->stretches[n].start + 0.01 * side, spacings[i]);
    }
}

static void the_track_rests_on_ballast_but_for_bridges_and_tunnels(void **state)
{
    const site *s = *state;
    for (int structure = 0; structure <= FFL_STRUCTURE_TUNNEL; structure++) {
        ffl_line_point p = amid(s, (ffl_structure)structure);
        ffl_window spot = around(&p, 1, 1);
        float *built = sample_heights(s->built, spot), *natural = sample_heights(s->natural, spot);
        uint8_t *splat = sample_layer(s->built, spot, FFL_LAYER_SPLAT);
        if (structure < FFL_STRUCTURE_BRIDGE) {
            assert_near(*built, p.y - s->info->bed_depth, 0.07);
            assert_int_equal(splat[FFL_MATERIAL_SCREE], 255);
        } else {
            assert_true(*built == *natural);
        }
        free(built);
        free(natural);
        free(splat);
    }
}

static void no_embankment_dams_a_river(void **state)
{
    enum { SIDE = 61 };
    const site *s = *state;
    int wet = 0;
    for (int n = 0; n * 50.0 < s->info->length; n++) {
        ffl_line_point p = point_at(s->line, n * 50.0);
        ffl_window w = around(&p, SIDE, 2);
        float *built = sample_heights(s->built, w), *natural = sample_heights(s->natural, w);
        float *water = sample_layer(s->natural, w, FFL_LAYER_WATER);
        for (int i = 0; i < SIDE * SIDE; i++)
            if (water[i] > 0 && natural[i] > 0) {
                assert_true(built[i] <= natural[i]);
                wet++;
            }
        free(built);
        free(natural);
        free(water);
    }
    assert_true(wet > 500);
}

static void check_tiles(const ffl_world *world, ffl_window w, ffl_layer layer, uint64_t *dice)
{
    size_t bytes = (size_t)ffl_layer_get_info(layer)->bytes;
    uint8_t *whole = sample_layer(world, w, layer);
    for (int n = 0; n < 6; n++) {
        int i = roll_int(dice, 0, w.width - 1), j = roll_int(dice, 0, w.height - 1);
        ffl_window part = square_cells(w.column + i, w.row + j, roll_int(dice, 1, w.width - i),
                                       roll_int(dice, 1, w.height - j), w.spacing_x);
        uint8_t *tile = sample_layer(world, part, layer);
        for (int row = 0; row < part.height; row++)
            assert_memory_equal(tile + bytes * row * part.width,
                                whole + bytes * ((j + row) * w.width + i), bytes * (size_t)part.width);
        free(tile);
    }
    free(whole);
}

static void tiles_and_points_agree_to_the_bit(void **state)
{
    enum { SIDE = 90, COUNT = SIDE * SIDE };
    const site *s = *state;
    uint64_t dice = 1;
    double *x = allocate(COUNT, sizeof *x), *z = allocate(COUNT, sizeof *z);
    float *points = allocate(COUNT, sizeof *points);
    for (int structure = 0; structure <= FFL_STRUCTURE_TUNNEL; structure++) {
        ffl_line_point p = amid(s, (ffl_structure)structure);
        ffl_window w = around(&p, SIDE, structure % 2 ? 1.3 : 8);
        check_tiles(s->built, w, FFL_LAYER_HEIGHT, &dice);
        check_tiles(s->built, w, FFL_LAYER_SPLAT, &dice);
        check_tiles(s->built, w, FFL_LAYER_RELIEF, &dice);
        for (int i = 0; i < COUNT; i++) {
            int64_t column = w.column + i % SIDE, row = w.row + i / SIDE;
            x[i] = (double)column * w.spacing_x;
            z[i] = (double)row * w.spacing_z;
        }
        OK(ffl_world_points(s->built, x, NULL, z, COUNT, w.spacing_x, points, &error));
        float *grid = sample_heights(s->built, w);
        assert_memory_equal(points, grid, COUNT * sizeof *grid);
        free(grid);
    }
    free(x);
    free(z);
    free(points);
}

static int props_on_the_line(const site *s, const ffl_world *world, double spacing)
{
    int found = 0;
    for (int n = 0; n * 40.0 < s->info->length; n++) {
        ffl_line_point p = point_at(s->line, n * 40.0);
        ffl_scatter area;
        ffl_scatter_init(&area, sizeof area);
        area.west = p.x - 6;
        area.east = p.x + 6;
        area.north = p.z - 6;
        area.south = p.z + 6;
        area.spacing = spacing;
        size_t count;
        OK(ffl_world_scatter(world, &area, NULL, 0, &count, NULL, &error));
        found += p.structure == FFL_STRUCTURE_TUNNEL ? 0 : (int)count;
    }
    return found;
}

static void trees_keep_clear(void **state)
{
    const site *s = *state;
    assert_true(props_on_the_line(s, s->natural, 0) > 30);
    assert_int_equal(props_on_the_line(s, s->built, 0), 0);
    assert_int_equal(props_on_the_line(s, s->built, 32), 0);
}

static void relief_draws_the_line_and_leaves_the_rest(void **state)
{
    const site *s = *state;
    ffl_line_point p = amid(s, FFL_STRUCTURE_BRIDGE);
    for (int far = 0; far < 2; far++, p.z += 30000) {
        ffl_window w = around(&p, 2, 16);
        uint8_t *built = sample_layer(s->built, w, FFL_LAYER_RELIEF);
        uint8_t *natural = sample_layer(s->natural, w, FFL_LAYER_RELIEF);
        int darkest = 255;
        for (int i = 0; i < 4; i++)
            darkest = built[4 * i + 1] < darkest ? built[4 * i + 1] : darkest;
        assert_true(far ? memcmp(built, natural, 16) == 0 : darkest < 40);
        free(built);
        free(natural);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_never_comes_through_the_track),
        cmocka_unit_test(the_track_rests_on_ballast_but_for_bridges_and_tunnels),
        cmocka_unit_test(no_embankment_dams_a_river),
        cmocka_unit_test(tiles_and_points_agree_to_the_bit),
        cmocka_unit_test(trees_keep_clear),
        cmocka_unit_test(relief_draws_the_line_and_leaves_the_rest),
    };
    return cmocka_run_group_tests(tests, build, demolish);
}
