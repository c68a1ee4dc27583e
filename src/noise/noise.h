/* Fractal noise on grids and at points, with the same bits either way. */
#ifndef FFL_NOISE_NOISE_H
#define FFL_NOISE_NOISE_H

#include "base/job.h"
#include "farfell/world.h"

enum { FFL_MAX_OCTAVES = 20 };

typedef enum ffl_basis {
    FFL_BASIS_PERLIN,
    FFL_BASIS_SIMPLEX,
    FFL_BASIS_VALUE,
    FFL_BASIS_CELL_F1,
    FFL_BASIS_CELL_EDGE, /* F2 - F1 */
    FFL_BASIS_CELL_VALUE,
    FFL_BASIS_PERLIN_3D,
    FFL_BASIS_SIMPLEX_3D
} ffl_basis;

typedef enum ffl_sum { FFL_SUM_FBM, FFL_SUM_RIDGED, FFL_SUM_BILLOW } ffl_sum;

typedef struct ffl_noise_settings {
    ffl_basis basis;
    ffl_sum sum;
    uint64_t seed;
    int octaves;
    double scale, lacunarity, persistence;
    double factor, offset; /* result = noise in [-1, 1] * factor + offset */
    double period;         /* 0 for none */
} ffl_noise_settings;

enum { FFL_AXIS_X, FFL_AXIS_Z, FFL_AXIS_Y, FFL_AXES };

/* A lattice line's key is its number times its axis's stride, plus the octave's own key. That last
 * term is kept for the lines from 1 before to 2 after a cell, which saves the kernels an addition. */
enum { FFL_FIRST_KEY_STEP = -1, FFL_KEY_STEPS = 4 };

static inline uint32_t ffl_key_stride(int axis)
{
    return axis == FFL_AXIS_X ? 0x9E3779B1u : axis == FFL_AXIS_Z ? 0x6C8E9CF5u : 0xB5297A4Du;
}

/* A position is split once, in double, into a cell and a 31-bit fraction. An octave of exactly twice
 * the frequency of the one before reads the same split one bit further down, at no cost in doubles. */
typedef struct ffl_octave {
    double frequency[FFL_AXES]; /* cells a metre, if `doublings` is 0 */
    uint32_t doublings;         /* since the last split */
    uint32_t fraction_bits, fraction_mask;
    float fraction_unit;
    uint32_t offset[FFL_AXES]; /* moves the lattice, so that octaves do not share their zeros */
    uint32_t key[FFL_AXES][FFL_KEY_STEPS];
    int32_t period[FFL_AXES]; /* in cells; 0 for none */
    float amplitude;
} ffl_octave;

typedef struct ffl_noise {
    ffl_basis basis;
    bool folded; /* sums magnitudes: ridged and billow */
    int octave_count;
    float gain, bias; /* result = sum * gain + bias */
    double period;
    ffl_octave octaves[FFL_MAX_OCTAVES];
} ffl_noise;

/* Fails, naming a setting, if a cell would be under 1 mm or a period over 2^27 cells. */
ffl_status ffl_noise_init(ffl_noise *noise, const ffl_noise_settings *settings, ffl_error *error);

/* 2D bases only. Rows are `stride` floats apart; nothing is written outside them. */
ffl_status ffl_noise_grid(ffl_job *job, const ffl_noise *noise, const ffl_window *window, float *out,
                          size_t stride);

/* Positions are readable, and `out` writable, to the next multiple of 16. 2D bases ignore `y`. */
ffl_status ffl_noise_points(ffl_job *job, const ffl_noise *noise, const double *x, const double *y,
                            const double *z, size_t count, float *out);

#endif
