/* The upper tiers solve only valleys. So that a far view stands as high as a near one, it is raised by
 * an estimate of the hills within its cells. That is no part of the ground: trunks are handed on as
 * they were solved. */
#include "erosion/continents/pieces.h"

/* Metres for the root of the steepness, the steepness, and the sides of hills, by level. They are least
 * squares fits to near views. High mountains need less, since troughs and slides lower them. */
static const struct {
    float root, steepness, side;
} UNSEEN[] = {
    {600, -1050, 150}, {600, -500, 150}, {550, 200, 150}, {500, 1000, 0}, {500, 1500, 0},
    {500, 1900, 0},    {500, 2100, 0},   {500, 2300, 0},  {500, 2500, 0},
};

float ffl_unseen_hills(const ffl_terrain *t, const ffl_hill *hills, int i, float catchment)
{
    const int n = t->level - FFL_FINEST_TIER - FFL_TIER_LEVELS;
    const float steepness = ffl_maxf(t->steepness[i], 0);
    const float metres = UNSEEN[n].root * sqrtf(steepness) + UNSEEN[n].steepness * steepness +
                         UNSEEN[n].side * hills[i].side;
    return ffl_maxf(
        ffl_minf(metres * cell_size(t->level) / sqrtf(catchment), t->land->ceiling - t->height[i]), 0);
}
