/* The upper tiers solve only valleys. So that a far view stands as high as a near one, it is raised by
 * an estimate of the hills within its cells. That is no part of the ground: trunks are handed on as
 * they were solved. */
#include "erosion/continents/pieces.h"

/* Metres by level: for the root of the steepness, the steepness, the sides of hills, and the root of
 * the metres up to the table. They are rounded from least squares fits to near views. High mountains
 * need less, since troughs and slides lower them. */
static const struct {
    float root, steepness, side, table;
} UNSEEN[] = {
    {470, -880, 190, 0}, {200, 0, 530, 2},   {150, 450, 630, 6}, {400, 750, 0, 14},  {500, 700, 0, 20},
    {450, 950, 0, 24},   {350, 1500, 0, 24}, {350, 1800, 0, 24}, {350, 2000, 0, 24},
};

float ffl_unseen_hills(const ffl_terrain *t, const ffl_hill *hills, int i, float catchment)
{
    const int n = t->level - FFL_FINEST_TIER - FFL_TIER_LEVELS;
    const float steepness = ffl_maxf(t->steepness[i], 0);
    const float metres = UNSEEN[n].root * sqrtf(steepness) + UNSEEN[n].steepness * steepness +
                         UNSEEN[n].side * hills[i].side +
                         UNSEEN[n].table * sqrtf(ffl_maxf(t->grades[i].table - t->height[i], 0));
    return ffl_maxf(
        ffl_minf(metres * cell_size(t->level) / sqrtf(catchment), t->land->ceiling - t->height[i]), 0);
}
