/* Each basis against its textbook definition in double. The random parts (gradients, corner values and
 * feature points) are measured from the noise itself, so nothing here knows the hash. */
#include "base/simd.h"
#include "noise/noise.h"
#include "support/support.h"

enum { TRIES = 300 };

typedef struct octave {
    ffl_context *context;
    ffl_noise noise;
} octave;

/* One octave with cells of 1 m. */
static octave new_octave(void *context, ffl_basis basis)
{
    octave o = {.context = context};
    ffl_noise_settings settings = {
        .basis = basis, .seed = 7, .octaves = 1, .scale = 1, .lacunarity = 2, .factor = 1};
    OK(ffl_noise_init(&o.noise, &settings, &error));
    return o;
}

static double noise_at(const octave *o, const double p[FFL_AXES])
{
    double x[FFL_MAX_LANES] = {p[FFL_AXIS_X]}, y[FFL_MAX_LANES] = {p[FFL_AXIS_Y]};
    double z[FFL_MAX_LANES] = {p[FFL_AXIS_Z]};
    float out[FFL_MAX_LANES];
    ffl_job job;
    ffl_call call;
    ffl_job_begin(&job, &call, o->context, NULL, NULL);
    assert_int_equal(ffl_noise_points(&job, &o->noise, x, y, z, 1, out), FFL_OK);
    ffl_job_end(&job);
    return out[0];
}

static double slope_at(const octave *o, const double p[FFL_AXES], int axis)
{
    const double step = 1e-3;
    double ahead[FFL_AXES] = {p[0], p[1], p[2]}, behind[FFL_AXES] = {p[0], p[1], p[2]};
    ahead[axis] += step;
    behind[axis] -= step;
    return (noise_at(o, ahead) - noise_at(o, behind)) / (2 * step);
}

/* Where lattice line `index` lies, in cells. */
static double line(const octave *o, int axis, double index)
{
    return index - 0.5 - o->noise.octaves[0].offset[axis] * 0x1p-31;
}

/* The plane through a lattice point with the noise's gradient there, at p. */
static double ramp_from(const octave *o, const double corner[FFL_AXES], const double p[FFL_AXES])
{
    double sum = 0;
    for (int axis = 0; axis < FFL_AXES; axis++)
        sum += slope_at(o, corner, axis) * (p[axis] - corner[axis]);
    return sum;
}

static double squared_distance(const double a[FFL_AXES], const double b[FFL_AXES])
{
    return pow(a[0] - b[0], 2) + pow(a[1] - b[1], 2) + pow(a[2] - b[2], 2);
}

/* Perlin and value noise: the corners of a square or cube, under quintic weights. */
static double interpolated(const octave *o, const double p[FFL_AXES])
{
    int axes = o->noise.basis == FFL_BASIS_PERLIN_3D ? 3 : 2;
    double sum = 0;
    for (int i = 0; i < 1 << axes; i++) {
        double corner[FFL_AXES] = {0}, weight = 1;
        for (int axis = 0; axis < axes; axis++) {
            corner[axis] = line(o, axis, floor(p[axis] - line(o, axis, 0)) + (i >> axis & 1));
            double t = 1 - fabs(p[axis] - corner[axis]);
            weight *= 6 * pow(t, 5) - 15 * pow(t, 4) + 10 * pow(t, 3);
        }
        sum += weight *
               (o->noise.basis == FFL_BASIS_VALUE ? noise_at(o, corner) : ramp_from(o, corner, p));
    }
    return sum;
}

/* Simplex noise: a round bump about every lattice point in reach, whichever simplex it belongs to. */
static double bumps(const octave *o, const double p[FFL_AXES])
{
    bool solid = o->noise.basis == FFL_BASIS_SIMPLEX_3D;
    double reach_squared = solid ? 0.5 : 0.75, row_height = sqrt(0.75), sum = 0;
    double skew = solid ? (p[0] + p[1] + p[2]) / 3 : 0;
    for (int i = 0; i < (solid ? 125 : 25); i++) {
        int steps[FFL_AXES] = {i % 5 - 2, i / 5 % 5 - 2, i / 25 - 2};
        double corner[FFL_AXES] = {0};
        if (solid) {
            for (int axis = 0; axis < FFL_AXES; axis++)
                corner[axis] = line(o, axis, floor(p[axis] + skew) + 1 + steps[axis]);
            double unskew = (corner[0] + corner[1] + corner[2]) / 6;
            for (int axis = 0; axis < FFL_AXES; axis++)
                corner[axis] -= unskew;
        } else {
            double row = floor(p[1] / row_height) + 1 + steps[1];
            corner[0] = line(o, 0, floor(p[0]) + 1 + steps[0] - fabs(fmod(row, 2)) / 2);
            corner[1] = line(o, 1, row) * row_height;
        }
        double falloff = 1 - squared_distance(corner, p) / reach_squared;
        if (falloff > 0)
            sum += pow(falloff, 4) * ramp_from(o, corner, p);
    }
    return sum;
}

static void compare(void *context, ffl_basis basis, double (*reference)(const octave *, const double *))
{
    octave o = new_octave(context, basis);
    uint64_t dice = basis;
    for (int i = 0; i < TRIES; i++) {
        double p[FFL_AXES] = {0};
        for (int axis = 0; axis < (basis >= FFL_BASIS_PERLIN_3D ? 3 : 2); axis++)
            p[axis] = roll_real(&dice, -300, 300);
        assert_near(noise_at(&o, p), reference(&o, p), 5e-4);
    }
}

static void perlin_and_value_noise_interpolate_their_corners(void **state)
{
    compare(*state, FFL_BASIS_PERLIN, interpolated);
    compare(*state, FFL_BASIS_PERLIN_3D, interpolated);
    compare(*state, FFL_BASIS_VALUE, interpolated);
}

static void simplex_noise_sums_a_bump_for_each_lattice_point(void **state)
{
    compare(*state, FFL_BASIS_SIMPLEX, bumps);
    compare(*state, FFL_BASIS_SIMPLEX_3D, bumps);
}

/* F1 is a cone about each feature point, so walking down it by its own height ends at the tip. */
static void walk_to_feature(const octave *f1, double p[FFL_AXES])
{
    for (int i = 0; i < 4; i++) {
        double distance = (noise_at(f1, p) + 1) / 2, east = slope_at(f1, p, 0),
               south = slope_at(f1, p, 1);
        double length = hypot(east, south);
        if (distance < 2e-3 || length == 0)
            return;
        p[0] -= distance * east / length;
        p[1] -= distance * south / length;
    }
}

static void cellular_noise_equals_a_search_of_all_feature_points(void **state)
{
    enum { SIDE = 10, STARTS = 8 * SIDE, MOST = 4 * SIDE * SIDE };
    octave f1 = new_octave(*state, FFL_BASIS_CELL_F1), edge = new_octave(*state, FFL_BASIS_CELL_EDGE);
    octave value = new_octave(*state, FFL_BASIS_CELL_VALUE);
    double features[MOST][FFL_AXES];
    int count = 0;
    for (int row = 0; row < STARTS; row++)
        for (int column = 0; column < STARTS; column++) {
            double p[FFL_AXES] = {(column / (double)STARTS - 0.5) * SIDE,
                                  (row / (double)STARTS - 0.5) * SIDE};
            walk_to_feature(&f1, p);
            bool fresh = noise_at(&f1, p) < -1 + 4e-3;
            for (int i = 0; i < count && fresh; i++)
                fresh = squared_distance(features[i], p) > 1e-4;
            if (fresh && count < MOST)
                memcpy(features[count++], p, sizeof p);
        }
    assert_between(count, SIDE * SIDE, (SIDE + 2) * (SIDE + 2));

    uint64_t dice = 1;
    for (int n = 0; n < 5 * TRIES; n++) {
        double p[FFL_AXES] = {roll_real(&dice, -3, 3), roll_real(&dice, -3, 3)}, first = 9, second = 9;
        int nearest = 0;
        for (int i = 0; i < count; i++) {
            double distance = sqrt(squared_distance(features[i], p));
            nearest = distance < first ? i : nearest;
            second = fmin(second, fmax(first, distance));
            first = fmin(first, distance);
        }
        assert_near(noise_at(&f1, p), 2 * fmin(first, 1) - 1, 5e-3);
        assert_near(noise_at(&edge, p), 2 * (fmin(second, 1) - fmin(first, 1)) - 1, 1e-2);
        if (second - first > 1e-2)
            assert_near(noise_at(&value, p), noise_at(&value, features[nearest]), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perlin_and_value_noise_interpolate_their_corners),
        cmocka_unit_test(simplex_noise_sums_a_bump_for_each_lattice_point),
        cmocka_unit_test(cellular_noise_equals_a_search_of_all_feature_points),
    };
    return cmocka_run_group_tests(tests, share_context, destroy_shared_context);
}
