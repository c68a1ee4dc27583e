/* Any layer's values as colours. */
#ifndef SCENERY_LAYER_COLOURS_H
#define SCENERY_LAYER_COLOURS_H

#include <farfell/world.h>

/* Writes sRGB to the first three bytes of each colour. */
void colour_layer(ffl_layer layer, const void *values, int count, const ffl_world_info *world,
                  uint8_t (*colours)[4]);

#endif
