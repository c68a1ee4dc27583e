/* A sample and its eight neighbours, a vector at a time. For kernel files. */
#ifndef FFL_EROSION_STENCIL_H
#define FFL_EROSION_STENCIL_H

#include "base/wide.h"
#include "erosion/refine_kernels.h"

#define EACH_VECTOR(i, count) for (int32_t i = 0; (i) < (count); (i) += FFL_LANES)

/* Places on the world's lattice, for dice. */
FFL_INLINE vu columns_of(const ffl_sheet *s, int column)
{
    return (vu)vi_count() + ((uint32_t)s->box.x + (uint32_t)column);
}

FFL_INLINE uint32_t row_of(const ffl_sheet *s, int row)
{
    return (uint32_t)s->box.z + (uint32_t)row;
}

/* Close to sin(2 pi turns). */
FFL_INLINE vf wave(vf turns)
{
    vf t = turns - (turns + 0x1.8p23f - 0x1.8p23f);
    return t * (8.0f - 16.0f * vf_abs(t));
}

FFL_INLINE vf beside(const float *at, int way, int width)
{
    return vf_load(at + way_offset(way, width));
}

FFL_INLINE vf lowest_around(const float *at, int width)
{
    vf low = beside(at, 0, width);
    FFL_UNROLL
    for (int way = 1; way < WAYS; way++)
        low = vf_min(low, beside(at, way, width));
    return low;
}

FFL_INLINE vf least_drop(vf height, float cell)
{
    return cell * FFL_LEAST_SLOPE + vf_abs(height) * (cell * FFL_LEAST_SLOPE_GAIN);
}

/* The height from which the steepest way down, in any direction, falls `fall` in a cell. Solving this
 * over the eight facets around a sample makes round cones and straight crests, at any angle. */
FFL_INLINE vf height_for_fall(const float *at, int w, vf fall)
{
    static const int CORNERS[4][2] = {
        {WAY_SE, WAY_NE}, {WAY_NW, WAY_SW}, {WAY_SE, WAY_SW}, {WAY_NW, WAY_NE}};
    vf best = vf_all(INFINITY);
    FFL_UNROLL
    for (int way = 0; way < WAY_SE; way++) {
        vf side = beside(at, way, w),
           corner = vf_min(beside(at, CORNERS[way][0], w), beside(at, CORNERS[way][1], w));
        vf spent = vf_min(vf_max(side - corner, vf_all(0)), 0.70710678f * fall);
        best = vf_min(best,
                      vf_min(side + vf_sqrt(fall * fall - spent * spent), corner + 1.41421356f * fall));
    }
    return best;
}

#endif
