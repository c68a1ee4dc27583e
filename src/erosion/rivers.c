/* Turns the solved tree of ways into rivers: a level, a width and a meandering course for each node. */
#include "base/hash.h"
#include "base/memory.h"
#include "erosion/continents/pieces.h"

#include <string.h>

static const float WIDTH_AT_KM2 = 3, WIDEST = 160;
static const float MEANDER_WIDTHS = 13; /* a meander's length, in widths of its river */
static const float MOST_SWING = 2.2f;   /* cells to either side of the valley's middle */

enum { SMOOTHING_ROUNDS = 8, NODES_IN_RUN = 1024 };

/* Whether a river runs through each sample. */
static const ffl_plane MARKS = {sizeof(uint8_t), .kept = false};

typedef struct tracing {
    ffl_terrain *t;
    ffl_river_node *nodes;
    int count;
    int *samples; /* each node's */
    int *order;   /* each node after the one that it flows to */
    float *spare; /* two for each node */
    int round;    /* of smoothing */
    void (*step)(const struct tracing *r, int n);
} tracing;

static ffl_status step_run(ffl_job *job, void *user, size_t run)
{
    (void)job;
    const tracing *r = user;
    for (int n = (int)run * NODES_IN_RUN, end = ffl_mini(n + NODES_IN_RUN, r->count); n < end; n++)
        r->step(r, n);
    return FFL_OK;
}

/* For steps that may be taken in any order. */
static ffl_status each_node(ffl_job *job, tracing *r, void (*step)(const tracing *r, int n))
{
    r->step = step;
    return ffl_parallel_for(job, (size_t)(r->count + NODES_IN_RUN - 1) / NODES_IN_RUN, step_run, r);
}

static int node_of(const tracing *r, int sample)
{
    int low = 0, high = r->count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (r->samples[middle] < sample)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Catchments grow downstream, so these marks run on down to the coast. */
static ffl_status mark_large(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    uint8_t *restrict marks = (uint8_t *)ffl_plane_in(&t->planes, &MARKS) + first;
    const float *restrict catchment = t->catchment + first;
    const float least = t->land->settings.rivers > 0 ? t->land->river_area : INFINITY;
    for (size_t i = 0; i < box_count(band); i++)
        marks[i] = catchment[i] >= least;
    for (size_t i = 0; t->trunks && i < box_count(band); i++)
        marks[i] |= t->receiver[first + i] >= WAY_TRUNK;
    return FFL_OK;
}

/* The first marked sample from `i` on, or else the count. */
static int next_marked(const ffl_terrain *t, const uint8_t *marks, int i)
{
    const uint8_t *found = memchr(marks + i, 1, box_count(t->box) - (size_t)i);
    return found ? (int)(found - marks) : (int)box_count(t->box);
}

/* Adds the rivers out of lakes, and the mouths, and counts all marks. */
static int finish_marks(const ffl_terrain *t, uint8_t *marks)
{
    int count = (int)box_count(t->box), marked = 0;
    for (const int *sink = t->lake_sinks; *sink; sink++)
        for (int i = *sink; !marks[i]; i = receiver_of(t, i))
            marks[i] = 1;
    for (int i = next_marked(t, marks, 0); i < count; i = next_marked(t, marks, i + 1)) {
        int below = receiver_of(t, i);
        marked += 1 + (below < i && !marks[below]);
        marks[below] = 1;
    }
    return marked;
}

static void begin_node(const tracing *r, int n)
{
    const ffl_terrain *t = r->t;
    const int i = r->samples[n], column = i % t->box.w, row = i / t->box.w;
    r->nodes[n] = (ffl_river_node){.sample = i,
                                   .next = node_of(r, receiver_of(t, i)),
                                   .above = n,
                                   .is_still = t->lake[i] != 0,
                                   .valley_x = (float)column,
                                   .valley_z = (float)row,
                                   .area = t->catchment[i]};
    if (!ffl_is_trunk(t, i))
        return;
    r->nodes[n].is_trunk = true;
    r->nodes[n].is_gate = ffl_trunk_freedom(t, i) == 0;
    r->nodes[n].valley_x += (float)t->trunks[i].east / FFL_TRUNK_STEPS;
    r->nodes[n].valley_z += (float)t->trunks[i].south / FFL_TRUNK_STEPS;
}

static void link_nodes(tracing *r)
{
    for (int n = 0; n < r->count; n++) {
        int next = r->nodes[n].next;
        if (next != n &&
            (r->nodes[next].above == next || r->nodes[n].area > r->nodes[r->nodes[next].above].area))
            r->nodes[next].above = n;
    }
    for (int n = 0; n < r->count; n++) {
        ffl_river_node *node = &r->nodes[n];
        node->is_start = r->nodes[n].above == n;
        node->is_main = r->nodes[node->next].above == n;
        if (node->next == n)
            node->area = r->nodes[r->nodes[n].above].area;
    }
    for (const int *sink = r->t->lake_sinks; *sink; sink++)
        r->nodes[node_of(r, *sink)].is_start = true;
}

/* Follows each river down to one that is listed already, and lists that stretch backwards. */
static void order_nodes(tracing *r)
{
    float *listed = memset(r->spare, 0, (size_t)r->count * sizeof *listed);
    for (int n = 0, end = 0; n < r->count; n++) {
        int length = 0;
        for (int m = n; listed[m] == 0; m = r->nodes[m].next, length++)
            listed[m] = 1;
        end += length;
        for (int m = n, i = 1; i <= length; m = r->nodes[m].next, i++)
            r->order[end - i] = m;
    }
}

float ffl_lake_within_reach(const ffl_terrain *t, int sample)
{
    const int reach = FFL_VALLEY_REACH + FFL_NODE_STRAY + 3, w = t->box.w;
    ffl_box near = box_overlap(box_grown((ffl_box){sample % w, sample / w, 1, 1}, reach),
                               (ffl_box){0, 0, w, t->box.h});
    float level = FFL_NO_LAKE;
    for (int64_t z = near.z; z < near.z + near.h; z++) {
        const uint16_t *row = t->lake + z * w + near.x;
        uint16_t any = 0;
        for (int i = 0; i < near.w; i++)
            any |= row[i];
        for (int i = 0; any && i < near.w; i++)
            level = ffl_maxf(level, t->lake_levels[row[i]]);
    }
    return level;
}

static void set_water(tracing *r, ffl_river_node *node)
{
    const ffl_terrain *t = r->t;
    const ffl_river_node *next = &r->nodes[node->next];
    const float cell = cell_size(t->level), ground = t->height[node->sample];
    float beyond = ffl_maxf(node->area - 0.8f * t->land->river_area, 0.02f * t->land->river_area);
    node->width = ffl_minf(WIDTH_AT_KM2 * sqrtf(beyond * 1e-6f), ffl_minf(WIDEST, 2 * cell));
    if (node->is_trunk) { /* whose level must not depend on where the piece ends */
        node->width = ffl_great_river_width(node->width, node->area);
        node->water = ground - 0.02f * cell - 0.3f * sqrtf(node->width);
        node->water = next == node ? node->water : ffl_maxf(node->water, next->water);
        node->slope = ffl_lerp((ground - t->height[next->sample]) / cell, next->slope,
                               node->is_main ? 0.7f : 0.3f);
        return;
    }
    const float deepest = t->room ? 0.12f * t->room[node->sample] : INFINITY;
    if (next == node) {
        node->water = water_step_below(ground - ffl_minf(0.02f * cell, deepest));
        return;
    }
    if (node->is_still) {
        node->water = r->t->lake_levels[r->t->lake[node->sample]] = water_step_below(next->water);
        return;
    }
    /* Steep streams lie deeper, to stay under what finer levels do to their valleys. */
    float fall = ground - t->height[next->sample];
    float depth = 0.02f * cell + 0.3f * sqrtf(node->width) + (node->is_start ? 0.05f : 0.25f) * fall;
    node->water = ffl_maxf(ground - ffl_minf(depth, deepest),
                           next->water + (t->room ? 0 : 0.25f * cell * FFL_LEAST_SLOPE));
    node->slope = ffl_lerp(fall / cell, next->slope, node->is_main ? 0.7f : 0.3f);
}

/* Near a lake the floor is held above it. That only means that no valley is cut there. */
static void set_floor(const tracing *r, int n)
{
    ffl_river_node *node = &r->nodes[n];
    const float cell = cell_size(r->t->level);
    node->floor = node->water + ffl_minf(0.3f, 0.01f * cell) + 0.22f * sqrtf(node->width);
    if (r->t->lake_count > 1 && !node->is_trunk)
        node->floor = ffl_maxf(node->floor, ffl_lake_within_reach(r->t, node->sample) + 0.1f);
}

static bool is_pinned(const tracing *r, int n)
{
    return r->nodes[n].is_start || r->nodes[n].next == n || r->nodes[n].is_gate;
}

/* Rounds off the lattice's corners: a little for brooks, and more the wider the river. */
static void smooth_valley(const tracing *r, int n)
{
    const ffl_river_node *at = &r->nodes[n], *a = &r->nodes[at->above], *b = &r->nodes[at->next];
    const float cell = cell_size(r->t->level);
    float pull =
        is_pinned(r, n) ? 0 : 0.25f * ffl_clampf(0.8f + 14 * at->width / cell - (float)r->round, 0, 1);
    r->spare[2 * n] = at->valley_x + pull * (a->valley_x + b->valley_x - 2 * at->valley_x);
    r->spare[2 * n + 1] = at->valley_z + pull * (a->valley_z + b->valley_z - 2 * at->valley_z);
}

static void move_valley(const tracing *r, int n)
{
    const int column = r->samples[n] % r->t->box.w, row = r->samples[n] / r->t->box.w;
    const float most = FFL_NODE_STRAY - MOST_SWING;
    r->nodes[n].valley_x = ffl_clampf(r->spare[2 * n], (float)column - most, (float)column + most);
    r->nodes[n].valley_z = ffl_clampf(r->spare[2 * n + 1], (float)row - most, (float)row + most);
}

/* Close to sin(2 pi turns). */
static float wave(float turns)
{
    float t = 2 * (turns - floorf(turns)) - 1;
    return -4 * t * (1 - fabsf(t));
}

/* Smooth dice along a river, from 0 to 1. */
static float drift(uint64_t seed, float turns)
{
    int64_t whole = ffl_floor(turns);
    return ffl_lerp(ffl_hash_unit(ffl_hash_cell(seed, whole, 0)),
                    ffl_hash_unit(ffl_hash_cell(seed, whole + 1, 0)),
                    ffl_ramp(0, 1, turns - (float)whole));
}

/* From the node below: makes the floor fall, and counts in `spare` the meanders from the river's end.
 */
static void climb_to(const tracing *r, int n)
{
    ffl_river_node *node = &r->nodes[n];
    const float cell = cell_size(r->t->level), below = r->nodes[node->next].floor;
    const uint64_t seed = r->t->land->settings.seed;
    if (node->next != n)
        node->floor =
            ffl_maxf(node->floor, below + (node->is_trunk ? 0 : 3 * cell * least_slope(below)));
    float length = ffl_maxf(MEANDER_WIDTHS * node->width / cell, 4.4f), *turns = r->spare;
    turns[n] = node->is_main && node->next != n
                   ? turns[node->next] + (0.65f + 0.7f * drift(seed, 1.3f * turns[node->next])) / length
                   : 512 * ffl_hash_unit(ffl_hash(seed, (uint64_t)node->sample));
}

/* Swings the channel from side to side of its valley, and at twice the rate along it, which opens the
 * bends into loops. Steep rivers run straight. */
static void meander(const tracing *r, int n)
{
    ffl_river_node *node = &r->nodes[n];
    const ffl_river_node *above = &r->nodes[r->nodes[node->above].above];
    const ffl_river_node *below = &r->nodes[r->nodes[node->next].next];
    const float cell = cell_size(r->t->level);
    const uint64_t seed = r->t->land->settings.seed;
    const float *turns = r->spare;
    float swing = ffl_minf(0.42f * MEANDER_WIDTHS * (node->width + 1) / cell, 0.9f * MOST_SWING);
    swing /= 1 + 35 * node->slope;
    node->plain = ffl_minf(0.8f * swing * cell + 0.9f * node->width, (FFL_VALLEY_REACH - 2.5f) * cell);
    swing *= is_pinned(r, n) || node->is_still ? 0 : 0.35f + 0.65f * drift(seed + 1, 0.7f * turns[n]);
    const float freedom = node->is_trunk ? ffl_trunk_freedom(r->t, node->sample) : 1;
    swing *= freedom;
    float dx = below->valley_x - above->valley_x, dz = below->valley_z - above->valley_z;
    float scale = swing / (sqrtf(dx * dx + dz * dz) + 0.01f);
    float across = scale * wave(turns[n]), along = 0.38f * scale * wave(2 * turns[n]);
    /* Pools and narrows. */
    node->width *= freedom > 0 ? 0.8f + 0.4f * drift(seed + 2, 2.3f * turns[n]) : 1;
    node->channel_x = node->valley_x + along * dx - across * dz;
    node->channel_z = node->valley_z + along * dz + across * dx;
}

/* Also lowers each lake's level to that of the river that leaves it. */
static ffl_status trace_rivers(ffl_job *job, ffl_terrain *t)
{
    uint8_t *marks = ffl_plane_in(&t->planes, &MARKS);
    int count = t->node_count = finish_marks(t, marks);
    t->nodes = FFL_ALLOC(job->context, ffl_river_node, count);
    tracing r = {t,
                 t->nodes,
                 count,
                 FFL_SCRATCH(job, int, count),
                 FFL_SCRATCH(job, int, count),
                 .spare = FFL_SCRATCH(job, float, 2 * count)};
    if (!r.nodes || !r.samples || !r.order || !r.spare)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < count; n++)
        r.samples[n] = next_marked(t, marks, n ? r.samples[n - 1] + 1 : 0);
    FFL_TRY(each_node(job, &r, begin_node));
    link_nodes(&r);
    order_nodes(&r);
    for (int q = 0; q < count; q++)
        set_water(&r, &r.nodes[r.order[q]]);
    for (; r.round < SMOOTHING_ROUNDS; r.round++) {
        FFL_TRY(each_node(job, &r, smooth_valley));
        FFL_TRY(each_node(job, &r, move_valley));
    }
    FFL_TRY(each_node(job, &r, set_floor));
    for (int q = 0; q < count; q++)
        climb_to(&r, r.order[q]);
    return each_node(job, &r, meander);
}

const ffl_stage ffl_trace_rivers = {
    .each_band = mark_large,
    .run = trace_rivers,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_catchment_plane, &ffl_lake_plane, &MARKS}};
