/* What the waterworks ask of a `river` feature. */
#ifndef FFL_WORLD_FEATURES_RIVER_H
#define FFL_WORLD_FEATURES_RIVER_H

#include "world/features/feature.h"

/* The state of one. */
typedef struct ffl_river_order {
    const ffl_features *list;
    float width, meander, max_cut;
    bool may_climb; /* its mouth may lie on higher ground than its spring */
    float valley;   /* the most that it lowers the ground to each side */
    float side;     /* the longest of its side valleys, or 0 */
} ffl_river_order;

bool ffl_is_ordered_river(const ffl_feature *feature);

#endif
