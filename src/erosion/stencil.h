/* A sample and its eight neighbours, a vector at a time. For kernel files. */
#ifndef FFL_EROSION_STENCIL_H
#define FFL_EROSION_STENCIL_H

#include "base/wide.h"
#include "erosion/refine_kernels.h"

#define EACH_VECTOR(i, count) for (int32_t i = 0; (i) < (count); (i) += FFL_LANES)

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
