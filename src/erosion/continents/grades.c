/* The balance of a continent's rivers. Under its table a river is steeper: a small stream falls over
 * the edge, and a great river through a long canyon. */
#include "erosion/continents/pieces.h"
#include "erosion/drainage.h"

enum { RUN = 256 };

/* Smaller streams stay steep, so that the land between large valleys stands up as massifs. */
static const float EASED_KM2 = 28;
/* Side streams cut back too, and ease toward the top, so that a valley branches and tapers. */
static const float KEEN = 0.008f, HARD_KEEN = 0.009f, HEAD_KM2 = 0.15f;
static const float HASTE =
    2.5f; /* times their own slope more, which keeps the valleys of a range high */
static const float MEAN_WALL = 0.33f; /* to which the finest tier will cut a canyon back */
static const float FJORD_SHARE =
    0.25f; /* of its fall from the table that a river keeps under the sea */

/* For a run of entries, in metres over the step to each one's receiver. */
typedef struct rises {
    float run[RUN], table[RUN], ease[RUN], wall[RUN], floor[RUN];
    float eased[RUN], young[RUN];
    float keen[RUN]; /* times the root of the metres that are left to the top */
    float top[RUN];  /* over land->base */
} rises;

/* This has no branch and reads no scattered sample, so compilers widen it. */
static void find_rises(const float *restrict slope, const float *restrict catchment, float steepest,
                       int count, rises *restrict r)
{
    for (int n = 0; n < count; n++) {
        const float km2 = 1e-6f * catchment[n], table = r->table[n], large = km2 / (km2 + 6);
        r->eased[n] = r->run[n] * slope[n] * (1 - r->ease[n] * km2 / (km2 + EASED_KM2));
        r->young[n] =
            r->run[n] * ffl_minf(7 / km2 + 0.0012f + 2.4e-6f * table, ffl_minf(r->wall[n], steepest));
        r->keen[n] = r->run[n] * (KEEN + HARD_KEEN * r->wall[n]) / sqrtf(km2 + HEAD_KM2);
        /* Even on top, streams have sunk a little, which gathers them into valleys. */
        r->top[n] = table - ffl_minf(0.3f * table, 50 + 0.05f * table) *
                                (0.35f * large + 0.65f * km2 / (km2 + 300));
    }
}

void ffl_grade_rivers(const ffl_terrain *t, const ffl_basins *b, float estuary, const float *slope,
                      float *balanced)
{
    const float cell = cell_size(t->level), base = t->land->base, sea = t->land->settings.sea_level;
    rises r;
    for (int first = b->outlets; first < b->count; first += RUN) {
        const int count = ffl_mini(RUN, b->count - first);
        for (int n = 0; n < count; n++) {
            const ffl_grade *grade = &t->grades[b->sample[first + n]];
            r.run[n] = cell * cells_to_receiver(t, b, first + n);
            r.table[n] = grade->table;
            r.ease[n] = grade->ease;
            r.wall[n] = grade->wall;
            r.floor[n] = grade->floor;
        }
        find_rises(slope + first, b->catchment + first, ffl_is_upper(t->land) ? MEAN_WALL : INFINITY,
                   count, &r);
        for (int n = 0; n < count; n++) {
            const float below = balanced[b->below[first + n]];
            const float left = sqrtf(ffl_maxf(base + r.top[n] - below, 0));
            const float young = ffl_minf(r.young[n], r.keen[n] * left + HASTE * r.eased[n]) *
                                (below < base ? FJORD_SHARE : 1);
            const float height = ffl_maxf(below + r.eased[n], ffl_minf(below + young, base + r.top[n]));
            balanced[first + n] =
                ffl_maxf(ffl_maxf(height, r.floor[n]), ffl_minf(below + r.run[n] * estuary, sea));
        }
    }
}
