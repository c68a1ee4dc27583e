/* Distances to a feature's place, against a search of every side. */
#include "support/support.h"

#include "world/features/footprint.h"
#include "world/features/index.h"

#include "base/memory.h"

enum { POINTS = 40 };

static double plain_distance(const ffl_footprint *place, double x, double z)
{
    double least = INFINITY, winding = 0;
    for (const ffl_corner *c = place->corners; c + 1 < place->corners + place->corner_count; c++) {
        double ax = c->x - x, az = c->z - z, bx = c[1].x - x, bz = c[1].z - z;
        double length = hypot(bx - ax, bz - az), cross = ax * bz - az * bx;
        bool is_beside = (bx - ax) * ax + (bz - az) * az < 0 && (bx - ax) * bx + (bz - az) * bz > 0;
        least = fmin(least, is_beside ? fabs(cross) / length : fmin(hypot(ax, az), hypot(bx, bz)));
        winding += atan2(cross, ax * bx + az * bz);
    }
    if (place->form == FFL_FOOTPRINT_LINE)
        return least - place->radius;
    return lround(winding / 6.283185307179586) % 2 ? -least : least;
}

static void distances_are_those_of_a_plain_search(void **state)
{
    uint64_t dice = 1;
    for (int round = 0; round < 60; round++) {
        double points[2 * POINTS] = {0};
        size_t count = (size_t)roll_int(&dice, 3, POINTS);
        for (size_t i = 0; i < 2 * count; i++)
            points[i] = roll_real(&dice, -500, 500);
        ffl_footprint place;
        OK(ffl_footprint_through(*state, round % 2 ? FFL_FOOTPRINT_LINE : FFL_FOOTPRINT_POLYGON, points,
                                 count, round % 2 ? 7 : 0, &place, &error));
        for (size_t i = 0; i < count; i++)
            assert_near(ffl_footprint_distance(&place, points[2 * i], points[2 * i + 1], 50),
                        -place.radius, 1e-9);
        for (int i = 0; i < 100; i++) {
            double x = roll_real(&dice, -700, 700), z = roll_real(&dice, -700, 700),
                   limit = roll_real(&dice, 1, 300);
            assert_near(ffl_footprint_distance(&place, x, z, limit),
                        fmax(-limit, fmin(plain_distance(&place, x, z), limit)), 1e-6);
        }
        ffl_footprint_free(*state, &place);
    }
}

static void a_line_has_no_corner_at_its_points(void **state)
{
    const double points[] = {0, 0, 300, 0, 300, 0, 300, 300, 700, 400};
    ffl_footprint line;
    OK(ffl_footprint_through(*state, FFL_FOOTPRINT_LINE, points, 5, 0, &line, &error));
    assert_int_equal(line.point_count, 4);
    for (const ffl_corner *c = line.corners; c + 2 < line.corners + line.corner_count; c++)
        assert_near(atan2(c[2].z - c[1].z, c[2].x - c[1].x), atan2(c[1].z - c->z, c[1].x - c->x), 0.2);
    ffl_footprint_free(*state, &line);
}

static void expect_next(void *user, size_t number)
{
    size_t *next = user;
    assert_int_equal(number, *next);
    *next += 2;
}

static void a_visit_is_in_order_however_many_are_found(void **state)
{
    enum { COUNT = 5000 };
    ffl_area *areas = allocate(COUNT, sizeof *areas);
    uint64_t dice = 2;
    for (int i = 0; i < COUNT; i++) {
        double x = roll_real(&dice, 0, 100) + 200 * (i % 2), z = roll_real(&dice, 0, 100);
        areas[i] = (ffl_area){x, z, x + 1, z + 1};
    }
    ffl_area_index index;
    OK(ffl_area_index_build(*state, areas, sizeof *areas, COUNT, &index, &error));
    size_t next = 0;
    ffl_area_index_visit(&index, (ffl_area){0, 0, 150, 150}, expect_next, &next);
    assert_int_equal(next, COUNT);
    ffl_free(*state, index.entries);
    free(areas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distances_are_those_of_a_plain_search),
        cmocka_unit_test(a_line_has_no_corner_at_its_points),
        cmocka_unit_test(a_visit_is_in_order_however_many_are_found),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
