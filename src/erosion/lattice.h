/* Boxes of samples on one level, and the steps between neighbours. */
#ifndef FFL_EROSION_LATTICE_H
#define FFL_EROSION_LATTICE_H

#include "base/scalar.h"
#include "base/simd.h"
#include "erosion/land.h"

typedef struct ffl_box {
    int64_t x, z;
    int w, h;
} ffl_box;

static inline size_t box_count(ffl_box b)
{
    return (size_t)b.w * (size_t)b.h;
}

static inline ptrdiff_t box_index(ffl_box b, int64_t x, int64_t z)
{
    return (ptrdiff_t)((z - b.z) * b.w + (x - b.x));
}

static inline ffl_box box_grown(ffl_box b, int by)
{
    return FFL_LITERAL(ffl_box){b.x - by, b.z - by, b.w + 2 * by, b.h + 2 * by};
}

/* Its width or height is 0 or less if there is none. */
static inline ffl_box box_overlap(ffl_box a, ffl_box b)
{
    int64_t x = ffl_maxl(a.x, b.x), z = ffl_maxl(a.z, b.z);
    return FFL_LITERAL(ffl_box){x, z, (int)ffl_maxl(0, ffl_minl(a.x + a.w, b.x + b.w) - x),
                                (int)ffl_maxl(0, ffl_minl(a.z + a.h, b.z + b.h) - z)};
}

/* The samples, `levels` levels up, that surround the box. */
static inline ffl_box box_coarser(ffl_box b, int levels)
{
    int64_t step = (int64_t)1 << levels, x = ffl_floor_div(b.x, step), z = ffl_floor_div(b.z, step);
    return FFL_LITERAL(ffl_box){x, z, (int)(ffl_floor_div(b.x + b.w - 1, step) - x) + 2,
                                (int)(ffl_floor_div(b.z + b.h - 1, step) - z) + 2};
}

static inline float cell_size(int level)
{
    return level >= 0 ? (float)((int64_t)1 << level) : 1 / (float)(1 << -level);
}

/* The finest level whose cells are at least this wide. */
static inline int level_of_at_least(double metres)
{
    int level = 0;
    while (cell_size(level) < metres)
        level++;
    return level;
}

static inline ffl_window box_window(ffl_box b, int level)
{
    return FFL_LITERAL(ffl_window){b.x, b.z, b.w, b.h, cell_size(level), cell_size(level)};
}

/* The eight ways out of a sample: the four sides, then the corners. way ^ 1 is the way back. */
enum { WAY_E, WAY_W, WAY_S, WAY_N, WAY_SE, WAY_NW, WAY_NE, WAY_SW, WAYS, WAY_NONE = WAYS };

static inline int way_x(int way)
{
    static const int8_t X[WAYS] = {1, -1, 0, 0, 1, -1, 1, -1};
    return X[way];
}

static inline int way_z(int way)
{
    static const int8_t Z[WAYS] = {0, 0, 1, -1, 1, -1, -1, 1};
    return Z[way];
}

static inline int way_offset(int way, int width)
{
    return way_z(way) * width + way_x(way);
}

static inline float way_length(int way)
{
    return way < WAY_SE ? 1 : 1.41421356f;
}

/* The least slope of dry land is FFL_LEAST_SLOPE + |height| * FFL_LEAST_SLOPE_GAIN. It grows with
 * height so that, at the finest level, the drop over one cell is still several steps of a float. */
#define FFL_LEAST_SLOPE 4e-4f
#define FFL_LEAST_SLOPE_GAIN 2.5e-6f

static inline float least_slope(float height)
{
    return FFL_LEAST_SLOPE + fabsf(height) * FFL_LEAST_SLOPE_GAIN;
}

/* The slope that a `soil` of 1 covers. */
#define FFL_STEEPEST_SOIL 1.2f

/* Water surfaces and beds are multiples of this, so that bed + depth is exactly the surface. */
#define FFL_WATER_STEP 0x1p-9f

static inline float water_step_below(double height)
{
    return (float)((double)ffl_floor(height / FFL_WATER_STEP) * FFL_WATER_STEP);
}

/* The lake level where there is no lake. */
#define FFL_NO_LAKE (-1e9f)

/* One of the land's noises over a box, in scratch memory. */
ffl_status ffl_land_noise_over(ffl_job *job, const ffl_land *land, ffl_land_noise noise, ffl_box box,
                               int level, float **values);

/* One of FFL_LAND_DRIVES over a box, held between 0 and 1, in scratch memory. */
ffl_status ffl_drive_over(ffl_job *job, const ffl_field *drive, ffl_box box, int level, float **values);

#endif
