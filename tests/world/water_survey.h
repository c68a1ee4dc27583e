/* Measures whether a world's water is in order, from its public layers and lines alone. */
#ifndef TESTS_WORLD_WATER_SURVEY_H
#define TESTS_WORLD_WATER_SURVEY_H

#include "support/support.h"

enum { SURVEY_SIDE = 200 };

typedef struct water_totals {
    int still, leaking, running, stray, spilling, points, agreeing;
} water_totals;

/* Water that no river runs through has no neighbour lower than itself, wet or dry. Water that one does
 * run through is no higher than that river. The window has SURVEY_SIDE samples a side. */
void survey_water(const ffl_world *world, ffl_window window, water_totals *t);

#endif
