/* FastNoise2, loaded through its C interface from the shared library that FARFELL_FASTNOISE2 names. */
#ifndef BENCH_FASTNOISE_H
#define BENCH_FASTNOISE_H

#include <stdbool.h>

/* Returns false if the variable is not set. */
bool fastnoise_open(void);

typedef struct fastnoise_job {
    const char *basis, *fractal; /* node names; no fractal for one octave */
    float scale;
    float warp; /* distance of one octave of warp, or 0 */
} fastnoise_job;

/* Side x side samples: a grid at 1 m if `x` is NULL, or else as many points in 3D. */
typedef struct fastnoise_samples {
    int side;
    const float *x, *y, *z;
} fastnoise_samples;

/* Processor seconds to fill those samples, at 8 octaves if there is a fractal. */
double fastnoise_time(const fastnoise_job *job, const fastnoise_samples *at, float *out);

#endif
