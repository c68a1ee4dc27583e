#include "erosion/slides.h"
#include "erosion/stencil.h"

static bool slide(const float *from, const float *falls, int width, float *to)
{
    bool moved = false;
    EACH_VECTOR (i, FFL_SLIDE_RUN) {
        vf h = vf_load(from + i), stands = height_for_fall(from + i, width, vf_load(falls + i));
        moved |= vm_any(vf_less(stands, h));
        vf_store(to + i, vf_min(stands, h));
    }
    return moved;
}

const ffl_slide_kernels FFL_KERNELS(ffl_slide) = {slide};
