/* Ferns, shrubs and loose stones, which are too small and too many to be the world's props. They follow
 * from a chunk's maps, as grass does. */
#ifndef SCENERY_UNDERGROWTH_H
#define SCENERY_UNDERGROWTH_H

#include "scenery/chunk_maps.h"

typedef struct sprig {
    float position[3]; /* x and z from the chunk's corner */
    float size;
    uint8_t model;      /* of prop_models.h */
    uint8_t turn, tint; /* random */
    uint8_t water_cm;   /* the depth that it stands in */
} sprig;

typedef struct undergrowth {
    sprig *sprigs; /* from malloc */
    size_t count;
} undergrowth;

/* A wide chunk gets less or nothing, as does any chunk when memory is short. */
undergrowth undergrowth_make(const chunk_maps *maps, const ffl_chunk *chunk);

#endif
