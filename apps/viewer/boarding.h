/* Finds where to board, on a thread of its own, as the line may have to be planned first. */
#ifndef VIEWER_BOARDING_H
#define VIEWER_BOARDING_H

#include "station.h"

#include <SDL.h>
#include <stdatomic.h>

typedef struct boarding {
    SDL_Thread *thread; /* NULL while there is no search */
    ffl_world *world;
    double x, z;
    atomic_bool cancelled, done;

    stop found; /* once collected */
    ffl_error error;
} boarding;

bool boarding_start(boarding *b, const ffl_recipe *recipe, double x, double z, ffl_error *error);

/* True once, when the search has ended. */
bool boarding_collect(boarding *b);
void boarding_stop(boarding *b);

#endif
