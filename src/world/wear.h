/* The layers that show what carving did. Both are 0 on ground that no carve node made. */
#ifndef FFL_WORLD_WEAR_H
#define FFL_WORLD_WEAR_H

#include "world/tile.h"

ffl_layer_writer ffl_write_wear, ffl_write_deposit;

#endif
