/* A piece takes its coast and its trunks from the tier above. Both are bent by one warp, and each
 * sample's result depends only on where it is, so every piece that has the sample agrees on it. */
#ifndef FFL_EROSION_CONTINENTS_LAYING_H
#define FFL_EROSION_CONTINENTS_LAYING_H

#include "erosion/continents/pieces.h"

/* In cells of the tier above. */
#define FFL_WARP 1.25f
enum { FFL_LAYING_RIM = 7 }; /* no link has any effect from further outside the piece */

enum { FFL_MOST_CORNERS = 4 };

/* From one sample of the tier above to the next. One that ends in the sea goes on a little. */
typedef struct ffl_link {
    double x[FFL_MOST_CORNERS], z[FFL_MOST_CORNERS]; /* in its cells */
    int corners;
    bool is_mouth;
    float lobe; /* for an arm of a delta: the cells of land that it has built to either side */
    float top, bottom;
    float first_area, area;
    float wet;           /* the share of its catchment that runs off */
    ffl_river_lake lake; /* that it starts in; or else the level is FFL_NO_LAKE */
    bool leaves_lake, is_offshore;
} ffl_link;

typedef struct ffl_laying {
    ffl_terrain *t;
    int scale;          /* cells in one of the tier above */
    ffl_box above, box; /* in each kind of cell; both have a rim */
    float *old_coast, *old_alluvium;
    ffl_link *links;
    int link_count;
    float *coast, *alluvium, *drowned, *sediment;
    float *fray; /* the noise of the shore */
    uint16_t *pools;
    float *banks, *estuaries; /* cells into what must be land, and into what must be sea */
    ffl_inland_sea *seas;
    int sea_count;
} ffl_laying;

/* Each tier reads the noises somewhere else. */
static inline int64_t ffl_noise_shift(const ffl_laying *l)
{
    return 100003 * (int64_t)ffl_tier_of(l->t->level);
}

/* Fills the old planes and the links, in scratch memory, from the pieces of a level. */
ffl_status ffl_read_links(ffl_job *job, ffl_laying *l, int level);

/* These fill `coast`, and the second `alluvium` too. */
ffl_status ffl_draw_first_coast(ffl_job *job, ffl_laying *l);
ffl_status ffl_refine_coast(ffl_job *job, ffl_laying *l);

#endif
