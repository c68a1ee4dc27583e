/* A river on a flood plain has sunk a belt into it, and its tributaries cut down to meet that. Within
 * the floor, a stream is a gully in one reach and is nearly silted up in the next. */
#include "erosion/stream_levels.h"

#include "base/hash.h"
#include "erosion/hills.h"
#include "erosion/stream_beds.h"

static const float BELT_DEPTH = 1.15f;  /* metres, times the root of the river's width */
static const float FILLED_DEPTH = 1.6f; /* the same among hills, whose valleys are full of gravel */
static const float HANDED_UP = 0.86f;   /* the share of a river's depth that the node above keeps */
static const float FILL_HANDED_UP = 0.95f;
static const float SHORE = 1.4f;      /* cells by which finer levels may move a lake's rim */
static const float LEAST_ROOM = 0.4f; /* cells */

float ffl_measure_room(const ffl_terrain *t, ffl_river_node *node, float stray)
{
    const int w = t->box.w, column = node->sample % w, row = node->sample / w;
    const float cell = cell_size(t->level), kept = SHORE + stray, far = FFL_VALLEY_REACH + kept;
    const ffl_box near =
        box_overlap(box_grown((ffl_box){column, row, 1, 1}, (int)far), (ffl_box){0, 0, w, t->box.h});
    float nearest = far * far, level = FFL_NO_LAKE;
    for (int z = (int)near.z; t->lake_count > 1 && z < near.z + near.h; z++)
        for (int x = (int)near.x; x < near.x + near.w; x++) {
            if (!t->lake[z * w + x])
                continue;
            const float apart = (float)((x - column) * (x - column) + (z - row) * (z - row));
            nearest = ffl_minf(nearest, apart);
            if (apart < (kept + LEAST_ROOM) * (kept + LEAST_ROOM))
                level = ffl_maxf(level, t->lake_levels[t->lake[z * w + x]]);
        }
    node->room = cell * ffl_maxf(sqrtf(nearest) - kept, LEAST_ROOM);
    return level;
}

float ffl_belt_depth(const ffl_terrain *t)
{
    return ffl_has_fill(t->land) ? FILLED_DEPTH : BELT_DEPTH;
}

void ffl_incise(const ffl_terrain *t, ffl_river_node *node, const ffl_river_node *next)
{
    const ffl_land *land = t->land;
    const float cell = cell_size(t->level), scale = ffl_stream_scale(land), root = sqrtf(node->width);
    const float ground = t->height[node->sample], below = t->height[next->sample];
    const float fall = ground - below, dry = ground - land->settings.sea_level;
    const float grown = ffl_ramp(0.8f, 2.2f, node->area / land->river_area);
    /* Steep streams lie deeper, to stay under what finer levels do to their valleys. */
    float depth = 0.012f * cell * ffl_ramp(0.003f, 0.03f, fall / cell) +
                  (node->is_start ? 0.04f : 0.08f + 0.06f * grown) * fall;
    float belt = ffl_has_sediment(land) ? ffl_belt_depth(t) * sqrtf(scale) * root * grown : 0;
    if (!next->is_still && next->next != node->next)
        belt = ffl_maxf(belt, (ffl_has_fill(land) ? FILL_HANDED_UP : HANDED_UP) *
                                  (below - next->floor) * (0.7f + 0.3f * grown));
    /* A tributary is down before its mouth, since its river may swing to meet it early. */
    if (!node->is_main && !next->is_still)
        belt = ffl_maxf(belt, ffl_minf(0.8f * (ground - next->floor), below - next->floor + 4 * scale));
    /* A deep cut would empty a lake, or let the sea far up the river. */
    belt *= ffl_ramp(1, FFL_VALLEY_REACH, node->room / cell);
    depth = ffl_maxf(depth, ffl_minf(belt, (ffl_has_fill(land) ? 0.7f : 0.45f) * dry));

    const float dice =
        ffl_hash_unit(ffl_hash_cell(land->settings.seed + 530, t->box.x + node->sample % t->box.w,
                                    t->box.z + node->sample / t->box.w));
    const float least = scale * 0.1f + 0.08f * root, uneven = 1 / (1 + 0.05f * node->width);
    const float banks = least + 0.9f * scale * ffl_ramp(6, 22, node->width) +
                        (0.3f * scale + 0.3f * ffl_minf(root, 2.6f)) * (0.15f + 0.85f * grown) *
                            ffl_lerp(1, 3.5f * dice * dice, uneven) +
                        0.03f * ffl_minf(fall, 0.4f * cell) * grown;
    /* The sea silts up what it has drowned. */
    const float kept = ffl_ramp(-0.5f - 0.02f * node->width, 0.3f, dry);
    const float sunk = (depth + banks) * kept;
    node->water = ffl_maxf(ground - sunk, next->water + 0.25f * cell * FFL_LEAST_SLOPE);
    node->floor = ffl_maxf(ground - depth * kept, node->water + least);
}
