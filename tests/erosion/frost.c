/* The planing of faces, on a blunt crease that runs aslant the lattice. */
#include "erosion/slopes.h"
#include "support/support.h"

enum { SIDE = 48, RIM = 12, COUNT = SIDE * SIDE, ROOM = 3 * SIDE };

static const float CELL = 32, BLUNT = 1.5f; /* cells to each side that are rounded off */

static float cells_from_crease(int i)
{
    const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
    return fabsf(0.9f * (float)column + 0.436f * (float)row);
}

/* How far the ground is from two true planes once it is planed, against how far it was. */
static double bluntness_left(float slope, float ice)
{
    static float planes[9][COUNT + 2 * ROOM];
    memset(planes, 0, sizeof planes);
    ffl_sheet s = {.box = {0, 0, SIDE, SIDE}, .count = COUNT, .cell = CELL};
    ffl_slopes p = {.is = {.frost = 1}};
    float *height, *ices, *steepness;
    float **const all[] = {&height,  &ices,     &steepness, &s.goal, &s.next,
                           &s.spare, &p.planed, &p.east,    &p.south};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        *all[i] = planes[i] + ROOM;
    s.planes[GROUND_HEIGHT] = height, p.ice = ices, p.steepness = steepness;
    for (int i = 0; i < COUNT; i++) {
        const float out = cells_from_crease(i), in = fmaxf(BLUNT - out, 0);
        height[i] = 1000 + slope * CELL * (out + in * in / (2 * BLUNT));
        ices[i] = ice, steepness[i] = 1;
    }
    ffl_frost_scalar.plane_faces(&s, &p);
    double before = 0, after = 0;
    for (int row = RIM; row < SIDE - RIM; row++)
        for (int i = row * SIDE + RIM; i < (row + 1) * SIDE - RIM; i++) {
            const double sharp = 1000 + slope * CELL * cells_from_crease(i);
            before += pow(height[i] - sharp, 2);
            after += pow(p.planed[i] - sharp, 2);
        }
    return sqrt(after / before);
}

static void frost_sharpens_crests_and_valleys(void **state)
{
    (void)state;
    assert_between(bluntness_left(-0.6f, 0.2f), 0, 0.7);
    assert_between(bluntness_left(0.6f, 0.2f), 0, 0.7);
    assert_between(bluntness_left(-0.6f, 0), 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(frost_sharpens_crests_and_valleys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
