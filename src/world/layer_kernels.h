/* Rows of the layers that follow from height alone. Inputs may be read a vector past their end. */
#ifndef FFL_WORLD_LAYER_KERNELS_H
#define FFL_WORLD_LAYER_KERNELS_H

#include "base/simd.h"

/* Writes exactly `count` samples. */
typedef void ffl_gradient_layer(const float *gradient_x, const float *gradient_z, int count, void *out);

typedef struct ffl_layer_kernels {
    /* These two may also write a vector past the end. */
    void (*gradients)(const float *height, ptrdiff_t stride, int count, const float *weight_x,
                      float weight_z, float *gradient_x, float *gradient_z);
    void (*flood)(const float *height, float sea_level, size_t count, float *water);
    ffl_gradient_layer *normals, *slopes, *hillshade;
} ffl_layer_kernels;

FFL_DECLARE_KERNELS(ffl_layer_kernels, ffl_layer);

#endif
