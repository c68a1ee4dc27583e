/* What the kernels of weathering share: kinds of ground, from 0 to 1, and measures. */
#ifndef FFL_EROSION_SLOPE_PARTS_H
#define FFL_EROSION_SLOPE_PARTS_H

#include "erosion/slopes.h"
#include "erosion/stencil.h"
#include "erosion/stream_power.h"

FFL_INLINE void rise_at(const ffl_sheet *s, int i, vf *east, vf *south)
{
    const float *at = s->planes[GROUND_HEIGHT] + i;
    *east = 0.25f * (vf_load(at + 2) - vf_load(at - 2));
    *south = 0.25f * (vf_load(at + 2 * s->box.w) - vf_load(at - 2 * s->box.w));
}

/* A step of one sample, in 65536ths of a block. */
FFL_INLINE uint32_t in_blocks(float cells, float size)
{
    return (uint32_t)(int32_t)(65536 * cells / size);
}

FFL_INLINE vf part_of(vu blocks)
{
    return vf_from_int((vi)(blocks & 65535u)) * 0x1p-16f;
}

FFL_INLINE vf rock_share(vf strain)
{
    return vf_clamp(2.0f * (strain - 0.92f), 0, 1);
}

/* Ice leaves a low steepness where it has run over the ground, and frost a high one on bare crags. */
FFL_INLINE vf scoured_at(const ffl_slopes *p, int i)
{
    if (!p->steepness)
        return vf_all(0);
    const vf ice = vf_load(p->ice + i), steepness = vf_load(p->steepness + i);
    return vf_ramp(0.7f, 0.9f, ice) * vf_ramp(0.5f, 0.13f, steepness) +
           vf_ramp(0.05f, 0.2f, ice) * vf_ramp(1, 2, steepness);
}

FFL_INLINE vf frost_at(const ffl_slopes *p, int i)
{
    return p->is.frost > 0 ? p->is.frost * vf_ramp(0.02f, 0.2f, vf_load(p->ice + i)) : vf_all(0);
}

/* How far frost has left a face even, as it does but on crags. */
FFL_INLINE vf even_at(const ffl_slopes *p, int i)
{
    return p->steepness ? frost_at(p, i) * vf_ramp(1.9f, 0.9f, vf_load(p->steepness + i)) : vf_all(0);
}

/* How far to move ground at this height in the beds, so that a hard bed becomes a step. Most beds are
 * soft, and make none. */
FFL_INLINE vf ledge_at(vf height, float thick, uint32_t salt, vf *hardness)
{
    vf beds = height * (1 / thick), whole = vf_floor(beds), part = 2.0f * (beds - whole) - 1.0f;
    vu dice = dice_at(vf_bits(whole + 0x1.8p23f), vu_all(0), salt);
    vf hard = vf_ramp(130, 220, vf_from_int((vi)(dice & 255u))), away = 1.0f - vf_abs(part);
    *hardness = hard * away;
    return (0.9f * thick) * hard * part * away * away;
}

/* Rain cuts rills where the soil is thin or gone. */
FFL_INLINE vf bare_at(const ffl_sheet *s, const ffl_slopes *p, int i)
{
    const vf strain = vf_load(s->planes[GROUND_STRAIN] + i);
    return vf_max(vf_ramp(0.6f, 1.1f, strain),
                  vf_ramp(0.7f, 0.2f, vf_load(p->soil + i)) * vf_ramp(0.1f, 0.4f, strain));
}

/* The steepness is from 0 to -1 on lava and ash, as they soak up more rain. */
FFL_INLINE vf runoff_at(const ffl_slopes *p, int i)
{
    if (!p->steepness)
        return vf_all(1);
    return vf_clamp(1.0f + vf_load(p->steepness + i), 0, 1) *
           (1.0f - p->is.on_ice * (1.0f - 0.5f * frost_at(p, i)) * scoured_at(p, i));
}

static const float SPREAD_SUM = 4.79f * 4.79f;

/* Blurs a plane in place, to FFL_SPREAD cells, and multiplies it by SPREAD_SUM. */
static inline void spread(const ffl_sheet *s, float *plane, float *spare)
{
    static const float WEIGHTS[FFL_SPREAD + 1] = {1, 0.88f, 0.6f, 0.3f, 0.1f, 0.015f};
    const int first = FFL_SPREAD * s->box.w;
    EACH_VECTOR (i, s->count) {
        vf sum = vf_load(plane + i);
        FFL_UNROLL
        for (int n = 1; n <= FFL_SPREAD; n++)
            sum += WEIGHTS[n] * (vf_load(plane + i - n) + vf_load(plane + i + n));
        vf_store(spare + i, sum);
    }
    EACH_VECTOR (j, s->count - 2 * first) {
        const float *at = spare + first + j;
        vf sum = vf_load(at);
        FFL_UNROLL
        for (int n = 1; n <= FFL_SPREAD; n++)
            sum += WEIGHTS[n] * (vf_load(at - n * s->box.w) + vf_load(at + n * s->box.w));
        vf_store(plane + first + j, sum);
    }
}

#endif
