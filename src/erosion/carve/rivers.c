/* A river of carved land may swing only as far as the bound lets its channel be cut. */
#include "erosion/carve/solve.h"

enum { TRIES = 4 };

static const float MOST_STRAY = 1.9f; /* cells from the valley's middle; see FFL_NODE_STRAY */

/* Whether water at `level` would lie above the floor of the bound, at a place in cells. */
static bool has_room(const ffl_terrain *t, float x, float z, float level)
{
    const int w = t->box.w, column = ffl_clampi((int)x, 0, w - 2),
              row = ffl_clampi((int)z, 0, t->box.h - 2), i = row * w + column;
    const float u = x - (float)column, v = z - (float)row;
    const float room = ffl_bilinear(t->room + i, w, u, v);
    return level >= ffl_maxf(ffl_bilinear(t->target + i, w, u, v) - 1.1f * room,
                             ffl_bilinear(t->height + i, w, u, v) - 0.5f * room);
}

/* Draws a place back toward another until it has room. */
static void draw_back(const ffl_terrain *t, float *x, float *z, float to_x, float to_z, float level)
{
    for (int n = 1; n <= TRIES && !has_room(t, *x, *z, level); n++) {
        *x = ffl_lerp(*x, to_x, n < TRIES ? 0.4f : 1);
        *z = ffl_lerp(*z, to_z, n < TRIES ? 0.4f : 1);
    }
}

/* Meanders only a few cells long would be a regular zigzag. Such brooks are bent by a noise instead,
 * and larger rivers meander in some reaches and not in others. */
static void bend(const ffl_terrain *t, ffl_river_node *node, float east, float south, float reaches)
{
    const float cell = cell_size(t->level);
    const float meanders = ffl_ramp(0.3f, 1.2f, node->width / cell) * ffl_ramp(-0.3f, 0.4f, reaches);
    const float stray = node->is_start || node->is_still || &t->nodes[node->next] == node
                            ? 0
                            : (1 - meanders) * ffl_minf(0.4f + 5 * node->width / cell, MOST_STRAY) /
                                  (1 + 20 * node->slope);
    node->channel_x =
        ffl_lerp(node->valley_x, node->channel_x, meanders) + stray * ffl_clampf(2 * east, -1, 1);
    node->channel_z =
        ffl_lerp(node->valley_z, node->channel_z, meanders) + stray * ffl_clampf(2 * south, -1, 1);
}

static ffl_status hold_rivers(ffl_job *job, ffl_terrain *t)
{
    static const double CELLS[] = {17, 17, 90}; /* the widths of the noises that `bend` takes */
    const size_t count = ffl_pad_lanes((size_t)t->node_count + 1);
    double *x = FFL_SCRATCH(job, double, count), *z = FFL_SCRATCH(job, double, count);
    float *noise = FFL_SCRATCH(job, float, 3 * count);
    if (!x || !z || !noise)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t k = 0; k < 3; k++) {
        for (size_t n = 0; n < count; n++) {
            const bool is_node = n < (size_t)t->node_count;
            x[n] = is_node ? t->nodes[n].valley_x / CELLS[k] + 1000.0 * (double)k : 0;
            z[n] = is_node ? t->nodes[n].valley_z / CELLS[k] : 0;
        }
        FFL_TRY(ffl_noise_points(job, &t->land->noises[FFL_NOISE_ROLL], x, NULL, z, count,
                                 noise + k * count));
    }
    for (int n = 0; n < t->node_count; n++) {
        ffl_river_node *node = &t->nodes[n];
        const int column = node->sample % t->box.w, row = node->sample / t->box.w;
        if (t->land->settings.only_drains) {
            node->channel_x = node->valley_x;
            node->channel_z = node->valley_z;
        } else {
            bend(t, node, noise[n], noise[count + n], noise[2 * count + n]);
        }
        draw_back(t, &node->valley_x, &node->valley_z, (float)column, (float)row, node->water);
        draw_back(t, &node->channel_x, &node->channel_z, node->valley_x, node->valley_z, node->water);
    }
    return FFL_OK;
}

const ffl_stage ffl_hold_rivers = {.run = hold_rivers,
                                   .planes = {&ffl_height_plane, &ffl_target_plane, &ffl_room_plane,
                                              &ffl_headroom_plane, &ffl_ponded_plane},
                                   .is_wanted = ffl_is_carved};
