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

/* Processor seconds to fill side x side samples, at 8 octaves if there is a fractal. */
double fastnoise_time(const fastnoise_job *job, int side, float *out);

#endif
