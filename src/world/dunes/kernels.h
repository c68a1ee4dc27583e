/* Dunes are made in two steps. Their forms are smooth fields, which are dear, but can be worked out on
 * a coarse lattice. Sand is then heaped where those fields cut each other, which gives crests that are
 * sharp at any spacing. Lengths are in widths of a dune, and x runs downwind. */
#ifndef FFL_WORLD_DUNES_KERNELS_H
#define FFL_WORLD_DUNES_KERNELS_H

#include "base/simd.h"

#include <stdint.h>

/* No sand lies deeper than this. */
#define FFL_DEEPEST_SAND 1.55f

/* The slope of a slip face: 32.6 degrees. */
#define FFL_REPOSE 0.64f

enum { FFL_DUNE_ARMS = 3, FFL_DUNE_SPURS = 2 };

/* A crest is two fields: its height, and how far its side has fallen, which changes sign across it. So
 * is a ridge: the heights of its back and of its slip face. A form that is absent has only zeros. */
enum {
    FFL_DUNE_PLINTH,
    FFL_DUNE_BARCHANS, /* how plentiful they are */
    FFL_DUNE_SPINE,    /* crests */
    FFL_DUNE_ARM = FFL_DUNE_SPINE + 2,
    FFL_DUNE_SPUR = FFL_DUNE_ARM + 2 * FFL_DUNE_ARMS,
    FFL_DUNE_RIDGE = FFL_DUNE_SPUR + 2 * FFL_DUNE_SPURS, /* ridges */
    FFL_DUNE_CROSSING = FFL_DUNE_RIDGE + 2,
    FFL_DUNE_WAVE = FFL_DUNE_CROSSING + 2,
    FFL_DUNE_BANK = FFL_DUNE_WAVE + 2,
    FFL_DUNE_WAVELET = FFL_DUNE_BANK + 2, /* a phasor, whose square is as large as they are high */
    FFL_DUNE_FIELDS = FFL_DUNE_WAVELET + 2
};

/* Each field is a plane, `stride` floats after the one before. */
typedef struct ffl_dune_fields {
    float *values;
    size_t stride;
    uint32_t present; /* a bit for each that is not all zeros; the others are not to be read */
} ffl_dune_fields;

/* All these read and write to the next multiple of 16. */
typedef struct ffl_dune_form_kernels {
    /* Forms that are too small for the `spacing` of the samples are smoothed to their mean depth. */
    void (*shape)(const double *x, const double *z, const float *sand, const float *shifting,
                  float spacing, uint32_t salt, size_t count, ffl_dune_fields *out);
} ffl_dune_form_kernels;

/* Along one axis, each sample lies `t` of the way from the second to the third of four nodes. */
typedef struct ffl_dune_axis {
    int32_t *first;
    float *t;
} ffl_dune_axis;

typedef struct ffl_dune_heap_kernels {
    /* From a row of nodes to a row of samples. */
    void (*spread_across)(const float *nodes, ffl_dune_axis across, size_t count, float *out);
    /* From four such rows, `stride` apart. */
    void (*spread_down)(const float *rows, size_t stride, float t, size_t count, float *out);
    /* Both at once, with the same bits, from nodes in rows of `width`. */
    void (*spread_to_points)(const float *nodes, int width, ffl_dune_axis across, ffl_dune_axis down,
                             size_t count, float *out);
    /* `x` and `z` are read only if barchans are present. */
    void (*heap)(const ffl_dune_fields *fields, const double *x, const double *z, uint32_t salt,
                 size_t count, float *depth);
    /* Sand thins to nothing over `shore` metres above the sea. */
    void (*lay)(const float *ground, const float *depth, float width, float sea, float shore,
                size_t count, float *out);
} ffl_dune_heap_kernels;

FFL_DECLARE_KERNELS(ffl_dune_form_kernels, ffl_dune_form);
FFL_DECLARE_KERNELS(ffl_dune_heap_kernels, ffl_dune_heap);

#endif
