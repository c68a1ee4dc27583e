/* What each kind of edit does to the ground, at every spacing. */
#include "digging.h"

static double weight_of(const ffl_edit *e, double x, double z)
{
    double t = (1 - hypot(x - e->x, z - e->z) / e->radius) / (1 - e->core);
    t = fmin(fmax(t, 0), 1);
    return e->strength * t * t * (3 - 2 * t);
}

static void small_brushes_match_plain_arithmetic(void **context)
{
    ffl_world *base = new_world(*context, 1, HILLS);
    ffl_edits *edits = new_edits(base);
    const ffl_window w = square_cells(-40, -40, 81, 81, 0.5);
    float *natural = sample_heights(base, w), *expected = sample_heights(base, w);
    uint64_t dice = 1;
    for (int n = 0; n < 200; n++) {
        ffl_edit e = random_edit(&dice, 20, 15);
        if (e.kind == FFL_EDIT_SMOOTH)
            continue;
        apply(edits, e);
        for (int i = 0; i < 81 * 81; i++) {
            double goal = e.kind == FFL_EDIT_RAISE     ? expected[i] + e.height
                          : e.kind == FFL_EDIT_LOWER   ? expected[i] - e.height
                          : e.kind == FFL_EDIT_FLATTEN ? e.height
                          : e.kind == FFL_EDIT_RESTORE ? natural[i]
                                                       : expected[i];
            int column = i % 81 - 40, row = i / 81 - 40;
            expected[i] += (float)(weight_of(&e, column * 0.5, row * 0.5) * (goal - expected[i]));
        }
    }
    ffl_world *world = world_of(edits);
    float *heights = sample_heights(world, w);
    for (int i = 0; i < 81 * 81; i++)
        assert_near(heights[i], expected[i], 0.006);
    free(heights);
    free(expected);
    free(natural);
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

/* Over earlier edits of all sizes, so that the order of fine and coarse layers is put to the test. */
static void a_brush_of_any_size_is_whole_in_its_core_and_nothing_outside(void **context)
{
    ffl_world *base = new_world(*context, 2, HILLS);
    ffl_edits *edits = new_edits(base);
    uint64_t dice = 2;
    for (int n = 0; n < 150; n++) {
        ffl_edit e = random_edit(&dice, 60, 600);
        e.strength = 1;
        e.core = roll_real(&dice, 0, 0.9);
        ffl_world *before = world_of(edits);
        apply(edits, e);
        ffl_world *after = world_of(edits);
        for (int k = 0; k < 200; k++) {
            double reach = k % 2 ? 1.2 * e.radius : 70, from = k % 2;
            double x = round(from * e.x + roll_real(&dice, -reach, reach)),
                   z = round(from * e.z + roll_real(&dice, -reach, reach));
            double away = hypot(x - e.x, z - e.z) / e.radius, was = height_at(before, x, z, 1);
            double is = height_at(after, x, z, 1);
            const ffl_world_info *info = ffl_world_get_info(after);
            assert_between(is, info->low, info->high);
            if (away > 1.1 || e.kind == FFL_EDIT_PAINT)
                assert_true(is == was);
            else if (away > 1)
                assert_near(is, was, 0.05);
            else if (away < e.core && e.kind == FFL_EDIT_FLATTEN)
                assert_near(is, e.height, 0.02);
            else if (away < e.core && e.kind == FFL_EDIT_RESTORE)
                assert_near(is, height_at(base, x, z, 1), 0.02);
            else if (away < e.core && e.kind != FFL_EDIT_SMOOTH)
                assert_near(is - was, e.kind == FFL_EDIT_RAISE ? e.height : -e.height, 0.02);
        }
        ffl_world_destroy(before);
        ffl_world_destroy(after);
    }
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

static void windows_and_points_agree_to_the_bit_at_every_spacing(void **context)
{
    ffl_world *base = new_world(*context, 3, HILLS);
    ffl_edits *edits = new_edits(base);
    uint64_t dice = 3;
    for (int n = 0; n < 200; n++)
        apply(edits, random_edit(&dice, 150, 400));
    ffl_world *world = world_of(edits);
    const double spacings[] = {0.07, 0.5, 1, 1.99, 2, 3.3, 8, 31, 100};
    for (size_t s = 0; s < COUNT_OF(spacings); s++) {
        ffl_window whole = {-70, -50, 150, 100, spacings[s], spacings[s] * (s % 3 ? 1 : 0.7)},
                   part = whole;
        part.column += 37;
        part.row += 11;
        part.width = part.height = 45;
        for (ffl_layer layer = 0; ffl_layer_get_info(layer); layer++) {
            size_t bytes = (size_t)ffl_layer_get_info(layer)->bytes;
            char *all = sample_layer(world, whole, layer), *some = sample_layer(world, part, layer);
            for (int j = 0; j < 45; j++)
                assert_memory_equal(some + j * 45 * bytes, all + ((j + 11) * 150 + 37) * bytes,
                                    45 * bytes);
            free(all);
            free(some);
        }
        float *heights = sample_heights(world, whole);
        for (int i = 0; s % 3 && i < 150 * 100; i += 7) {
            int column = i % 150 - 70, row = i / 150 - 50;
            assert_true(heights[i] ==
                        height_at(world, column * spacings[s], row * spacings[s], spacings[s]));
        }
        free(heights);
    }
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

static void small_edits_add_up_at_coarse_spacings(void **context)
{
    ffl_world *base = new_world(*context, 4, HILLS);
    ffl_edits *edits = new_edits(base);
    for (int j = -12; j <= 12; j++)
        for (int i = -12; i <= 12; i++) {
            ffl_edit e = edit_of(FFL_EDIT_FLATTEN, 1000 + 8 * i, 8 * j, 10, 12.25);
            e.core = 0.7;
            apply(edits, e);
        }
    ffl_world *world = world_of(edits);
    for (int level = -3; level <= 6; level++)
        assert_true(height_at(world, 1000, 0, ldexp(1, level)) == 12.25f);
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

static double roughness(const ffl_world *world, double spacing)
{
    float *h = sample_heights(world, square_cells(-8, 0, 17, 1, spacing));
    double sum = 0;
    for (int i = 1; i < 16; i++)
        sum += fabs(h[i - 1] - 2.0 * h[i] + h[i + 1]);
    free(h);
    return sum;
}

static void smoothing_takes_out_bumps_and_leaves_a_slope(void **context)
{
    for (int radius = 8; radius < 1000; radius *= 8) {
        ffl_world *base = new_world(*context, 5, "noise factor=60 scale=2000 octaves=13");
        ffl_world *cone = new_world(*context, 5, "constant value=0");
        ffl_edits *edits = new_edits(base), *slope = new_edits(cone);
        ffl_edit e = edit_of(FFL_EDIT_SMOOTH, 0, 0, radius, 0);
        e.core = 0.5;
        apply(edits, edit_of(FFL_EDIT_RAISE, 0, 0, radius / 8.0, radius / 4.0));
        ffl_world *before = world_of(edits);
        apply(edits, e);
        ffl_world *after = world_of(edits);
        assert_true(roughness(after, radius / 16.0) < 0.1 * roughness(before, radius / 16.0));

        /* Halfway up a wide hill, the ground is all but a plane. */
        ffl_edit hill = edit_of(FFL_EDIT_RAISE, 50 * radius, 0, 100 * radius, 30 * radius);
        hill.core = 0;
        apply(slope, hill);
        ffl_world *plane = world_of(slope);
        for (int n = 0; n < 10; n++)
            apply(slope, e);
        ffl_world *smoothed = world_of(slope);
        for (int i = -4; i <= 4; i++)
            assert_near(height_at(smoothed, i * radius / 8.0, 0, 1),
                        height_at(plane, i * radius / 8.0, 0, 1), 0.002 * radius);
        ffl_world *worlds[] = {base, cone, before, after, plane, smoothed};
        for (size_t i = 0; i < COUNT_OF(worlds); i++)
            ffl_world_destroy(worlds[i]);
        ffl_edits_destroy(edits);
        ffl_edits_destroy(slope);
    }
}

static size_t props_round_origin(const ffl_world *world, ffl_prop *props)
{
    ffl_scatter area;
    size_t count;
    ffl_scatter_init(&area, sizeof area);
    area.west = area.north = -40;
    area.east = area.south = 40;
    OK(ffl_world_scatter(world, &area, props, 400, &count, NULL, &error));
    return count;
}

static void probes_rays_meshes_and_props_see_the_edits(void **context)
{
    ffl_world *base = new_world(*context, 6, HILLS);
    ffl_edits *edits = new_edits(base);
    ffl_edit e = edit_of(FFL_EDIT_FLATTEN, 0, 0, 100, 500); /* above all of the world's range */
    e.core = 0.7;
    e.material = FFL_MATERIAL_FOREST;
    apply(edits, e);
    ffl_world *world = world_of(edits);
    assert_between(ffl_world_get_info(world)->high, 500, 501);
    const ffl_lattice lattice = {.spacing_x = 1, .spacing_z = 1};
    ffl_hit hit;
    OK(ffl_world_probe(world, &lattice, 3.3, 4.4, &hit, &error));
    assert_near(hit.position[1], 500, 1e-9);
    OK(ffl_world_raycast(world, &lattice, (double[]){0, 600, 0}, (double[]){0, -1, 0}, 1e3, &hit,
                         &error));
    assert_near(hit.distance, 100, 1e-9);
    float positions[4][3];
    ffl_mesh mesh;
    ffl_mesh_init(&mesh, sizeof mesh);
    mesh.positions.data = positions;
    OK(ffl_mesh_grid(world, &(ffl_window){0, 0, 2, 2, 4, 4}, &mesh, NULL, &error));
    assert_true(positions[3][1] == 500);
    static ffl_prop props[400];
    size_t count = props_round_origin(world, props);
    assert_true(count > 100);
    for (size_t i = 0; i < count; i++)
        assert_true(props[i].y == 500);
    ffl_world_destroy(world);

    e.kind = FFL_EDIT_PAINT;
    e.material = FFL_MATERIAL_SNOW;
    apply(edits, e);
    world = world_of(edits);
    assert_int_equal(props_round_origin(world, props), 0);
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

static int weight_at_origin(const ffl_edits *edits, ffl_material material)
{
    ffl_world *world = world_of(edits);
    uint8_t *splat = sample_layer(world, square_cells(0, 0, 1, 1, 1), FFL_LAYER_SPLAT);
    int weight = splat[material];
    free(splat);
    ffl_world_destroy(world);
    return weight;
}

static void later_paint_lies_on_top_whatever_its_size(void **context)
{
    ffl_world *base = new_world(*context, 7, HILLS);
    ffl_edits *edits = new_edits(base);
    const uint64_t natural = hash_of_ground(edits, square_cells(-1, -1, 3, 3, 1));
    const double radii[] = {3, 400, 30, 2000, 2};
    for (int n = 0; n < 5; n++) {
        ffl_edit e = edit_of(FFL_EDIT_PAINT, 0, 0, radii[n], 0);
        e.material = n;
        e.strength = n % 2 ? 0.6 : 1;
        apply(edits, e);
        assert_near(weight_at_origin(edits, (ffl_material)n), 255 * e.strength, 1);
        if (n % 2)
            assert_near(weight_at_origin(edits, (ffl_material)(n - 1)), 255 * 0.4, 1);
    }
    apply(edits, edit_of(FFL_EDIT_RESTORE, 0, 0, 12, 0));
    assert_int_equal(hash_of_ground(edits, square_cells(-1, -1, 3, 3, 1)), natural);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

static void edits_work_at_the_limits_and_are_refused_past_them(void **context)
{
    ffl_world *base = new_world(*context, 8, "constant value=0");
    ffl_edits *edits = new_edits(base);
    apply(edits, edit_of(FFL_EDIT_LOWER, -1.9e12, 1.9e12, 4, 3));
    for (int n = 0; n < 3; n++)
        apply(edits, edit_of(FFL_EDIT_RAISE, 0, 0, FFL_MAX_EDIT_RADIUS, FFL_MAX_EDIT_HEIGHT));
    ffl_world *world = world_of(edits);
    assert_true(height_at(world, -1.9e12, 1.9e12, 1) == -3);
    assert_true(height_at(world, 0, 0, 1) == FFL_MAX_EDIT_HEIGHT);
    assert_true(height_at(world, 0, 0, FFL_MAX_SPACING) > 0);
    const uint64_t key = ffl_edits_get_info(edits)->key;
    const struct {
        ffl_edit edit;
        const char *field;
    } bad[] = {{edit_of(FFL_EDIT_RAISE, NAN, 0, 4, 1), "`x`"},
               {edit_of(FFL_EDIT_RAISE, 0, 3e12, 4, 1), "`z`"},
               {edit_of(FFL_EDIT_RAISE, 0, 0, 0.1, 1), "`radius`"},
               {edit_of(FFL_EDIT_RAISE, 0, 0, 4, INFINITY), "`height`"},
               {edit_of(FFL_EDIT_PAINT, 0, 0, 4, 1), "`material`"},
               {edit_of((ffl_edit_kind)6, 0, 0, 4, 1), "`kind`"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        REFUSED(FFL_ERROR_ARGUMENT, bad[i].field, ffl_edits_apply(edits, &bad[i].edit, &error));
    assert_int_equal(ffl_edits_get_info(edits)->key, key);
    ffl_world_destroy(world);
    ffl_edits_destroy(edits);
    ffl_world_destroy(base);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_brushes_match_plain_arithmetic),
        cmocka_unit_test(a_brush_of_any_size_is_whole_in_its_core_and_nothing_outside),
        cmocka_unit_test(windows_and_points_agree_to_the_bit_at_every_spacing),
        cmocka_unit_test(small_edits_add_up_at_coarse_spacings),
        cmocka_unit_test(smoothing_takes_out_bumps_and_leaves_a_slope),
        cmocka_unit_test(probes_rays_meshes_and_props_see_the_edits),
        cmocka_unit_test(later_paint_lies_on_top_whatever_its_size),
        cmocka_unit_test(edits_work_at_the_limits_and_are_refused_past_them),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
