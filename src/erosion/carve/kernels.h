/* The steps of carving, which the solve and the finer levels share. As in refine_kernels.h, each treats
 * its planes as one long row, and spoils a rim of known depth.
 *
 * Each level cuts V-shaped gullies a few cells wide where its flow gathers. The next level's flow then
 * runs down their sides and cuts smaller ones, which is what makes them branch. */
#ifndef FFL_EROSION_CARVE_KERNELS_H
#define FFL_EROSION_CARVE_KERNELS_H

#include "erosion/refine_kernels.h"

/* Planes of `count` samples, `width` to a line, with a line and a vector of room at either end. */
typedef struct ffl_gullies {
    int count, width;
    float cell;
    float depth; /* of the whole bound */
    float ruggedness;
    float *most; /* the deepest that this level cuts */
    float *head; /* the square root of the cells that must drain to a gully's head */
} ffl_gullies;

/* What `size_gullies` reads. `hardness` and `patches` are noises; `sediment` may be NULL. */
typedef struct ffl_gully_ground {
    const float *height, *floor, *sediment, *hardness, *patches;
} ffl_gully_ground;

/* The weathering of one fine level. All are noises. */
typedef struct ffl_weather {
    const float *swell, *crags, *patches;
    float ruggedness;
} ffl_weather;

typedef struct ffl_carve_kernels {
    /* Rim 1. Sets `most` and `head`. */
    void (*size_gullies)(const ffl_gullies *gullies, const ffl_gully_ground *ground);
    /* Rim 1. Moves the cut toward what the catchment asks for, and widens it by a cell, into `next`. */
    void (*cut_gullies)(const ffl_gullies *gullies, const float *area, const float *cut, float *next);
    /* Rim 2. Sets the sheet's goal: soil is rounded, and bare rock broken. */
    void (*aim_for_weather)(ffl_sheet *sheet, const ffl_weather *weather);
} ffl_carve_kernels;

FFL_DECLARE_KERNELS(ffl_carve_kernels, ffl_carve);

#endif
