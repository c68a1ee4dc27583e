/* What noise.c asks of each instruction set. Positions arrive wrapped to the period, and padded. */
#ifndef FFL_NOISE_KERNELS_H
#define FFL_NOISE_KERNELS_H

#include "base/simd.h"
#include "noise/noise.h"

typedef struct ffl_noise_strip {
    const double *x, *z; /* of each column and row */
    int width, height;
    float *out;
    size_t stride;
} ffl_noise_strip;

typedef struct ffl_noise_grid_kernels {
    ffl_status (*strip)(ffl_job *job, const ffl_noise *noise, const ffl_noise_strip *strip);
} ffl_noise_grid_kernels;

typedef struct ffl_noise_point_kernels {
    /* `at` is indexed by axis. */
    void (*points)(const ffl_noise *noise, const double *const at[FFL_AXES], size_t count, float *out);
} ffl_noise_point_kernels;

/* Points in rows, each near the one in the row before, as a warp leaves a grid's. */
typedef struct ffl_noise_sheet {
    const double *x, *z;
    size_t width, height; /* the width is at least FFL_MAX_LANES */
    int slow_octaves;     /* how many, from the first, seldom change cell from one row to the next */
} ffl_noise_sheet;

typedef struct ffl_noise_sheet_kernels {
    /* For Perlin noise in 2D, whose every octave doubles the one before. */
    void (*sheet)(const ffl_noise *noise, const ffl_noise_sheet *sheet, float *out);
} ffl_noise_sheet_kernels;

FFL_DECLARE_KERNELS(ffl_noise_grid_kernels, ffl_noise_grid);
FFL_DECLARE_KERNELS(ffl_noise_point_kernels, ffl_noise_point);
FFL_DECLARE_KERNELS(ffl_noise_point_kernels, ffl_noise_solid);
FFL_DECLARE_KERNELS(ffl_noise_sheet_kernels, ffl_noise_sheet);

#endif
