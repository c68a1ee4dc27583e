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

#endif
