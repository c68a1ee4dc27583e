#include "mesh/adaptive/star.h"

#include "mesh/adaptive/kernels.h"

static inline bool fits(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c, float *error)
{
    *error = patch->kernels->judge(patch, a, b, c).error;
    return *error <= patch->limit;
}

static inline void set_fitting(ffl_patch *patch, int32_t face, float error)
{
    patch->states[face] = FFL_FACE_FITS;
    patch->faces[face].verdict.error = error;
    for (int k = 0; k < 3; k++)
        patch->leaving[ffl_patch_index(patch, patch->faces[face].corner[k])] = 4 * face + k;
}

bool ffl_star_move(ffl_patch *patch, ffl_star *star, ffl_point to)
{
    bool spoilt = false;
    for (int i = 0; i < star->count; i++)
        spoilt |= ffl_patch_is_sliver(patch, star->rim[i], star->rim[i + 1], to);
    if (spoilt)
        return false;
    float errors[FFL_STAR_MOST];
    for (int i = 0; i < star->count; i++)
        if (!fits(patch, star->rim[i], star->rim[i + 1], to, &errors[i]))
            return false;
    patch->leaving[ffl_patch_index(patch, star->centre)] = FFL_NO_EDGE;
    for (int i = 0; i < star->count; i++) {
        patch->faces[star->spoke[i] >> 2].corner[star->spoke[i] & 3] = to;
        set_fitting(patch, star->spoke[i] >> 2, errors[i]);
    }
    star->centre = to;
    return true;
}

bool ffl_star_flip(ffl_patch *patch, const ffl_star *star, int spoke)
{
    ffl_point before = star->rim[(spoke ? spoke : star->count) - 1], after = star->rim[spoke + 1];
    ffl_point end = star->rim[spoke];
    float inner, outer;
    if (ffl_patch_is_sliver(patch, star->centre, before, after) ||
        ffl_patch_is_sliver(patch, before, end, after) || !fits(patch, before, end, after, &outer) ||
        !fits(patch, star->centre, before, after, &inner))
        return false;
    int32_t edge = star->spoke[spoke], twin = ffl_patch_twin(patch, edge);
    ffl_patch_flip(patch, edge);
    set_fitting(patch, edge >> 2, inner);
    set_fitting(patch, twin >> 2, outer);
    return true;
}
