/* The ways to fill the hole that a star leaves, as sets of bits. A filling is a triangulation of the
 * rim, and a triple is one of its triangles. Triangles that all turn the right way cannot overlap. */
#ifndef FFL_MESH_ADAPTIVE_FILLINGS_H
#define FFL_MESH_ADAPTIVE_FILLINGS_H

#include "base/simd.h"
#include "mesh/adaptive/star.h"

enum { FFL_MOST_TRIPLES = 56, FFL_MOST_FILLINGS = 64 };

/* For one size of rim. Both lists have the fattest first. An octagon has 132 fillings, and the thinnest
 * are left out. */
typedef struct ffl_fillings {
    int triple_count;
    uint64_t all;
    uint8_t triples[FFL_MOST_TRIPLES][4]; /* three places on the rim, rising */
    uint64_t fillings_with[FFL_MOST_TRIPLES], triples_of[FFL_MOST_FILLINGS];
} ffl_fillings;

void ffl_list_fillings(int size, ffl_fillings *fillings);

enum { FFL_STAR_BATCH = 256 };

/* Points are as ffl_point_bits gives them. */
typedef struct ffl_stars {
    uint32_t centre[FFL_STAR_BATCH], rim[FFL_STAR_MOST][FFL_STAR_BATCH];
    int32_t spoke[FFL_STAR_MOST + 1][FFL_STAR_BATCH];
    int32_t size[FFL_STAR_BATCH];  /* 0 for one that is on the outline or has too many faces */
    uint64_t open[FFL_STAR_BATCH]; /* the fillings that have not been ruled out */
} ffl_stars;

typedef struct ffl_filling_kernels {
    /* Finds the stars round `count` centres. Opens the fillings that have no sliver, and pass within
     * the bound of the centre. `fillings` is indexed by size. */
    void (*open_stars)(const ffl_patch *patch, const ffl_fillings *fillings, ffl_stars *stars,
                       int count);
} ffl_filling_kernels;

FFL_DECLARE_KERNELS(ffl_filling_kernels, ffl_filling);

#endif
