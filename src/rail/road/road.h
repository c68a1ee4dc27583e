/* The feature "road", which may also be a railway:
 *
 *   road.c   its parameters, its marks and symbol, and the public calls
 *   lines.c  plans its line when that is first needed, to meet the lines before it
 *   bed.c    shapes the ground to all the roads near a window at once */
#ifndef FFL_RAIL_ROAD_ROAD_H
#define FFL_RAIL_ROAD_ROAD_H

#include "rail/itinerary.h"
#include "rail/pieces.h"

/* A road meets the earlier roads, which have met those before them. So that no window needs a whole
 * network, this goes back a fixed way: edition 0 of a line heeds no other, and each later one meets an
 * earlier edition of its neighbours. The last is what is built. */
enum { FFL_EDITIONS = 5 };

/* How far from a line the ground may change. */
#define FFL_ROAD_SLOPES_M 100.0

/* At wider spacings a road is too fine to show in the ground. */
#define FFL_COARSEST_BED_M 64.0

typedef struct ffl_road {
    ffl_itinerary itinerary;
    const struct ffl_railway *main_line; /* if the recipe has it */
    uint64_t keys[FFL_EDITIONS];
} ffl_road;

extern const ffl_feature_type ffl_road_feature;
extern const ffl_node_type ffl_road_node;

/* Sets the keys, and folds the last into the feature's. */
void ffl_road_settle_keys(ffl_feature *feature, const ffl_features *list);

/* Calls `visit` with the road's line, if that comes within the area. A refusal names the feature. */
ffl_status ffl_visit_road(ffl_job *job, const ffl_feature *feature, ffl_area area,
                          ffl_laid_visitor *visit, void *user);

/* Adds the pieces of every road in this one's world. */
ffl_status ffl_add_all_roads(const ffl_feature *feature, ffl_pieces *list);

ffl_status ffl_roads_shape(ffl_job *job, const ffl_feature *feature, const ffl_domain *domain,
                           float *heights);

#endif
