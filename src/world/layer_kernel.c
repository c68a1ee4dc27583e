#include "world/layer_kernels.h"
#include "world/normal.h"

static void gradients(const float *height, ptrdiff_t stride, int count, const float *weight_x,
                      float weight_z, float *gradient_x, float *gradient_z)
{
    for (int i = 0; i < count; i += FFL_LANES) {
        const float *h = height + i;
        vf_store(gradient_x + i, (vf_load(h + 1) - vf_load(h - 1)) * vf_load(weight_x + i));
        vf_store(gradient_z + i, (vf_load(h + stride) - vf_load(h - stride)) * weight_z);
    }
}

static void flood(const float *height, float sea_level, size_t count, float *water)
{
    for (size_t i = 0; i < count; i += FFL_LANES)
        vf_store(water + i, vf_max(sea_level - vf_load(height + i), vf_load(water + i)));
}

static void normals(const float *gradient_x, const float *gradient_z, int count, void *out)
{
    for (int i = 0; i < count; i += FFL_LANES) {
        direction n = normal_of(vf_load(gradient_x + i), vf_load(gradient_z + i));
        float last[3 * FFL_LANES], *to = (float *)out + 3 * i;
        vf_store_triples(count - i >= FFL_LANES ? to : last, n.east, n.up, n.south);
        if (count - i < FFL_LANES)
            memcpy(to, last, 3 * sizeof(float) * (size_t)(count - i));
    }
}

/* The arctangent on [0, 1] to within 4e-8 (Abramowitz and Stegun, 4.4.49), and its mirror beyond. */
FFL_INLINE vf degrees_of(vf slope)
{
    static const float TERMS[] = {-0.0040540580f, 0.0218612288f, -0.0559098861f, 0.0964200441f,
                                  -0.1390853351f, 0.1994653599f, -0.3332985605f, 0.9999993329f};
    vf x = vf_min(slope, vf_all(1)) / vf_max(slope, vf_all(1)), sum = vf_all(0);
    FFL_UNROLL
    for (int i = 0; i < 8; i++)
        sum = sum * (x * x) + TERMS[i];
    vf degrees = sum * x * 57.29578f;
    return vf_select(vf_less(vf_all(1), slope), 90.0f - degrees, degrees);
}

static void slopes(const float *gradient_x, const float *gradient_z, int count, void *out)
{
    for (int i = 0; i < count; i += FFL_LANES) {
        vf x = vf_load(gradient_x + i), z = vf_load(gradient_z + i);
        vf_store_some((float *)out + i, degrees_of(vf_sqrt(x * x + z * z)), count - i);
    }
}

static void hillshade(const float *gradient_x, const float *gradient_z, int count, void *out)
{
    for (int i = 0; i < count; i += FFL_LANES) {
        direction n = normal_of(vf_load(gradient_x + i), vf_load(gradient_z + i));
        vf light = vf_clamp(0.70710678f * n.up - 0.5f * (n.east + n.south), 0, 1);
        uint8_t last[FFL_LANES], *to = (uint8_t *)out + i;
        vu_store_bytes(count - i >= FFL_LANES ? to : last, (vu)vi_truncate(light * 255.0f + 0.5f));
        if (count - i < FFL_LANES)
            memcpy(to, last, (size_t)(count - i));
    }
}

const ffl_layer_kernels FFL_KERNELS(ffl_layer) = {gradients, flood, normals, slopes, hillshade};
