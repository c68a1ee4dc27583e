/* The sample-by-sample work of the simple nodes. Each may run a vector past `count`. */
#ifndef FFL_WORLD_NODES_KERNELS_H
#define FFL_WORLD_NODES_KERNELS_H

#include "base/simd.h"
#include "farfell/world.h"

typedef struct ffl_node_kernels {
    void (*fill)(float value, size_t count, float *out);
    void (*add)(const float *a, const float *b, size_t count, float *out);
    void (*multiply)(const float *a, const float *b, size_t count, float *out);
    /* The least of a and b if `sign` is 1, and the greatest if it is -1. */
    void (*extreme)(const float *a, const float *b, float sign, float smooth, size_t count, float *out);
    void (*clamp)(const float *in, float low, float high, size_t count, float *out);
    /* The weight of b is (selector - from) * rate, held to [0, 1]. */
    void (*blend)(const float *a, const float *b, const float *selector, float from, float rate,
                  bool smooth, size_t count, float *out);
    void (*terrace)(const float *in, float step, float riser, size_t count, float *out);
    /* Each row is x, 1 / the run to the next x, and the four terms of a cubic over that run. */
    void (*curve)(const float *in, const float *rows, int row_count, size_t count, float *out);
    /* Moves positions by offset + extra, and extra may be NULL. Writes exactly `count`. */
    void (*displace)(const double *from, bool same_for_all, const float *offset, const float *extra,
                     size_t count, double *to);
} ffl_node_kernels;

enum { FFL_CURVE_COLUMNS = 6 };

FFL_DECLARE_KERNELS(ffl_node_kernels, ffl_node);

#endif
