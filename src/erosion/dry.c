#include "erosion/dry.h"

#include "erosion/continents/pieces.h"

void ffl_distance_from_water(const ffl_terrain *t, float *distance)
{
    const float cell = cell_size(t->level);
    /* Above the solve level there are no nodes, and a river shows only if it drains many samples. */
    const float river = t->level == t->land->solve_level
                            ? INFINITY
                            : ffl_maxf(ffl_least_river(t->land), 40 * cell * cell);
    for (size_t i = 0; i < box_count(t->box); i++)
        distance[i] = t->receiver[i] == OUTLET || t->lake[i] || t->catchment[i] >= river ? 0 : 1e9f;
    const ffl_shore *shores = ffl_plane_in(&t->planes, &ffl_shore_plane);
    for (size_t i = 0; shores && i < box_count(t->box); i++) /* no rock shows on a delta */
        distance[i] = shores[i].alluvium == UINT8_MAX ? 0 : distance[i];
    for (int n = 0; n < t->node_count; n++) {
        const ffl_river_node *node = &t->nodes[n];
        if (node->is_dry)
            continue;
        const int column = ffl_clampi((int)(node->channel_x + 0.5f), 0, t->box.w - 1);
        const int row = ffl_clampi((int)(node->channel_z + 0.5f), 0, t->box.h - 1);
        float *here = distance + row * t->box.w + column;
        *here = ffl_minf(*here, -0.5f * node->width);
    }
    ffl_chamfer(t, distance, cell);
}
