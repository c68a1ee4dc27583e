#include "erosion/points.h"

#include "erosion/sample.h"
#include "erosion/tiles.h"

enum { POINTS_FOR_A_JUMP = 32 }; /* with fewer jumps than one in so many, points are left in order */

/* What a tile costs, in samples solved. */
static const double TILE_WORK = 0.2 * FFL_TILE * FFL_TILE, LAYOUT_WORK = 6.0 * FFL_TILE * FFL_TILE;

typedef struct point {
    int64_t square[2];
    int index;
} point;

/* Sorts as a k-d tree would, cutting at round numbers, and counts the different squares. */
static int group(point *points, int count)
{
    uint64_t differ[2] = {0, 0};
    for (int i = 1; i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            differ[axis] |= (uint64_t)(points[i].square[axis] ^ points[0].square[axis]);
    const int axis = differ[1] > differ[0];
    uint64_t bit = differ[axis];
    if (!bit)
        return 1;
    while (bit & (bit - 1))
        bit &= bit - 1;
    int low = 0;
    for (int i = 0; i < count; i++) {
        point p = points[i];
        points[i] = points[low];
        points[low] = p;
        low += !((uint64_t)p.square[axis] & bit);
    }
    return group(points, low) + group(points + low, count - low);
}

/* `order` may be NULL. Positions need not be valid. */
static ffl_status group_in_squares(ffl_job *job, const double *x, const double *z, int count,
                                   double side, int *order, int *squares)
{
    ffl_mark mark = ffl_scratch_mark(job);
    point *points = FFL_SCRATCH(job, point, count);
    if (!points)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++)
        points[i] = (point){{ffl_floor(ffl_clampd(x[i] / side, -0x1p60, 0x1p60)),
                             ffl_floor(ffl_clampd(z[i] / side, -0x1p60, 0x1p60))},
                            i};
    *squares = group(points, count);
    for (int i = 0; order && i < count; i++)
        order[i] = points[i].index;
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_order_points(ffl_job *job, const double *x, const double *z, int count, double spacing,
                            int **order)
{
    const double side = FFL_TILE * cell_size(ffl_level_for(spacing));
    int jumps = 0, squares;
    for (int i = 1; i < count; i++)
        jumps += (fabs(x[i] - x[i - 1]) > 2 * side) | (fabs(z[i] - z[i - 1]) > 2 * side);
    *order = NULL;
    if (jumps <= count / POINTS_FOR_A_JUMP)
        return FFL_OK;
    *order = FFL_SCRATCH(job, int, count);
    return *order ? group_in_squares(job, x, z, count, side, *order, &squares)
                  : FFL_FAIL_MEMORY(job->error);
}

ffl_status ffl_add_land_work(ffl_job *job, const ffl_land *land, const double *x, const double *z,
                             int count, double spacing, double *work)
{
    const int finest = ffl_level_for(spacing), solved = ffl_maxi(finest, land->solve_level);
    int squares;
    for (int level = finest; level <= solved; level++) {
        FFL_TRY(group_in_squares(job, x, z, count, FFL_TILE * cell_size(level), NULL, &squares));
        *work += squares * TILE_WORK;
    }
    if (solved > land->layout_level || land->settings.geography != &ffl_endless_geography)
        return FFL_OK;
    FFL_TRY(
        group_in_squares(job, x, z, count, FFL_TILE * cell_size(land->layout_level), NULL, &squares));
    *work += squares * LAYOUT_WORK;
    const double cell = cell_size(solved), across = ffl_maxd(land->settings.size / cell, FFL_TILE);
    FFL_TRY(group_in_squares(job, x, z, count, across * cell, NULL, &squares));
    *work += squares * across * across;
    return FFL_OK;
}
