/* Tectonics. Plates are the cells around scattered points, each with a drift and a buoyancy. Where two
 * meet they raise a belt, whose kind follows from how they move and which of them floats. */
#ifndef FFL_EROSION_CONTINENTS_PLATES_H
#define FFL_EROSION_CONTINENTS_PLATES_H

#include "erosion/lattice.h"

typedef struct ffl_plates {
    uint64_t seed;
    double size; /* metres from one plate's middle to the next */
    float rise;  /* added to the buoyancy of all plates */
    bool is_old; /* these stopped long ago, and have left only worn ranges */
} ffl_plates;

/* What the plates do at one place. Most run from 0 to 1. */
typedef struct ffl_belts {
    float buoyancy; /* above 0 where the crust is that of a continent */
    float range, plateau, foreland, rift, trench;
    float folds, faults, volcanoes;
    float blocks; /* crust that is stretched into ranges and basins */
    /* Metres along and across the edge that matters most, how much it matters, and how much the next
     * one does. */
    float along, across, lead, second;
} ffl_belts;

/* Adds to the belts of each point. `swell` is a noise that strengthens and weakens them. */
void ffl_raise_belts(const ffl_plates *plates, const double *x, const double *z, const float *swell,
                     size_t count, ffl_belts *belts);

typedef struct ffl_plate {
    double x, z; /* its middle */
    float east, south, buoyancy;
    uint64_t dice;
} ffl_plate;

/* Each square of side `size` holds the middle of one plate. */
ffl_plate ffl_plate_in(const ffl_plates *plates, int64_t column, int64_t row);

#endif
