/* The sides of a young valley fall back from its stream, to even slopes. */
#include "erosion/stencil.h"
#include "erosion/upland.h"

static void retreat(const float *before, const float *rise, float times, int width, int count,
                    float *after)
{
    EACH_VECTOR (i, count) {
        const vf most = height_for_fall(before + i, width, times * vf_load(rise + i));
        vf_store_some(after + i, vf_min(vf_load(before + i), most), count - i);
    }
}

const ffl_wall_kernels FFL_KERNELS(ffl_wall) = {retreat};
