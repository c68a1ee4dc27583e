/* A river of carved land may swing only as far as the bound lets its channel be cut. */
#include "erosion/carve/solve.h"

enum { TRIES = 4 };

/* Whether water at `level` would lie above the floor of the bound, at a place in cells. */
static bool has_room(const ffl_terrain *t, float x, float z, float level)
{
    const int w = t->box.w, column = ffl_clampi((int)x, 0, w - 2), row = ffl_clampi((int)z, 0, t->box.h - 2), i = row * w + column;
    const float u = x - (float)column, v = z - (float)row;
    const float room = ffl_bilinear(t->room + i, w, u, v);
    return level >= ffl_maxf(ffl_bilinear(t->target + i, w, u, v) - 1.1f * room, ffl_bilinear(t->height + i, w, u, v) - 0.5f * room);
}

/* Draws a place back toward another until it has room. */
static void draw_back(const ffl_terrain *t, float *x, float *z, float to_x, float to_z, float level)
{
    for (int n = 1; n <= TRIES && !has_room(t, *x, *z, level); n++) {
        *x = ffl_lerp(*x, to_x, n < TRIES ? 0.4f : 1);
        *z = ffl_lerp(*z, to_z, n < TRIES ? 0.4f : 1);
    }
}

static ffl_status hold_rivers(ffl_job *job, ffl_terrain *t)
{
    (void)job;
    for (int n = 0; n < t->node_count; n++) {
        ffl_river_node *node = &t->nodes[n];
        const int column = node->sample % t->box.w, row = node->sample / t->box.w;
        /* A brook that is narrower than a cell would swing in a regular zigzag. */
        const float swing = t->land->settings.only_drains ? 0 : ffl_minf(0.3f + 0.5f * node->width / cell_size(t->level) + 0.01f * cell_size(t->level), 1);
        node->channel_x = ffl_lerp(node->valley_x, node->channel_x, swing);
        node->channel_z = ffl_lerp(node->valley_z, node->channel_z, swing);
        draw_back(t, &node->valley_x, &node->valley_z, (float)column, (float)row, node->water);
        draw_back(t, &node->channel_x, &node->channel_z, node->valley_x, node->valley_z, node->water);
    }
    return FFL_OK;
}

const ffl_stage ffl_hold_rivers = {.run = hold_rivers,
    .planes = {&ffl_height_plane, &ffl_target_plane, &ffl_room_plane, &ffl_ponded_plane},
    .is_wanted = ffl_is_carved};
