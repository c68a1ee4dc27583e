/* Turns the solved tree of ways into rivers: a level, a width and a meandering course for each node. */
#include "base/hash.h"
#include "base/memory.h"
#include "erosion/continents/pieces.h"
#include "erosion/stream_beds.h"
#include "erosion/stream_levels.h"
#include "erosion/upland.h"
#include "erosion/wave.h"

#include <string.h>

static const float WIDTH_AT_KM2 = 3, WIDEST = 160;
static const float MEANDER_WIDTHS = 13; /* a meander's length, in widths of its river */
static const float MOST_SWING = 2.2f;   /* cells to either side of the valley's middle */

enum { SMOOTHING_ROUNDS = 8, NODES_IN_RUN = 1024, BRANCHES_IN_RUN = 16 };

static const float MAIN_CELLS = 4096; /* of catchment; threads share the rivers that are smaller */

/* Whether a river runs through each sample. */
static const ffl_plane MARKS = {sizeof(uint8_t), .kept = false};

typedef struct tracing {
    ffl_terrain *t;
    ffl_river_node *nodes;
    int count;
    int *samples;   /* each node's */
    int *row_nodes; /* the first of each row, and then their count */
    /* For each node: the one that it flows to, the first that flows to it, and the next that flows
     * where it does. The last two end with -1. */
    int *nexts, *donors, *siblings;
    /* The nodes of the main rivers, each after the one that it flows to, and then the last node of
     * each branch that joins them. */
    int *order, main_count, branch_count;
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
    const int row = sample / r->t->box.w;
    int low = r->row_nodes[row], high = r->row_nodes[row + 1] - 1;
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
        marks[i] |= t->receiver[first + i] >= WAY_TRUNK && catchment[i] >= FFL_LEAST_WET_TRUNK;
    return FFL_OK;
}

/* The first marked sample from `i` on, or else `end`. */
static int next_marked(const uint8_t *marks, int i, int end)
{
    const uint8_t *found = memchr(marks + i, 1, (size_t)(end - i));
    return found ? (int)(found - marks) : end;
}

/* Marks on to the mouth. Whichever thread comes first, the same samples are marked in the end. */
static void mark_from(const ffl_terrain *t, atomic_uchar *marks, int i)
{
    for (; !atomic_load_explicit(&marks[i], memory_order_relaxed); i = receiver_of(t, i))
        atomic_store_explicit(&marks[i], 1, memory_order_relaxed);
}

static ffl_status mark_mouths(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    atomic_uchar *marks = ffl_plane_in(&t->planes, &MARKS);
    for (int i = first; i < first + (int)box_count(band); i++)
        if (atomic_load_explicit(&marks[i], memory_order_relaxed))
            mark_from(t, marks, receiver_of(t, i));
    return FFL_OK;
}

static ffl_status count_marks(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *counts)
{
    (void)job;
    const uint8_t *marks = ffl_plane_in(&t->planes, &MARKS);
    for (int row = first / band.w; row < first / band.w + band.h; row++) {
        int count = 0;
        for (int i = row * band.w; i < (row + 1) * band.w; i++)
            count += marks[i];
        ((int *)counts)[row] = count;
    }
    return FFL_OK;
}

static ffl_status list_marks(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const tracing *r = user;
    const uint8_t *marks = ffl_plane_in(&t->planes, &MARKS);
    const int end = first + (int)box_count(band);
    int *sample = r->samples + r->row_nodes[first / band.w];
    for (int i = next_marked(marks, first, end); i < end; i = next_marked(marks, i + 1, end))
        *sample++ = i;
    return FFL_OK;
}

static void begin_node(const tracing *r, int n)
{
    const ffl_terrain *t = r->t;
    const int i = r->samples[n], column = i % t->box.w, row = i / t->box.w;
    r->nexts[n] = node_of(r, receiver_of(t, i));
    r->donors[n] = -1;
    r->nodes[n] = (ffl_river_node){.sample = i,
                                   .next = r->nexts[n],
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

static void find_above(const tracing *r, int n)
{
    ffl_river_node *node = &r->nodes[n];
    for (int m = r->donors[n]; m >= 0; m = r->siblings[m])
        if (node->above == n || r->nodes[m].area > r->nodes[node->above].area)
            node->above = m;
    r->nodes[n].is_start = node->above == n;
    if (r->nexts[n] == n)
        node->area = r->nodes[node->above].area;
    if (node->above != n || r->nexts[n] == n)
        r->nodes[node->above].is_main = true;
}

static ffl_status link_nodes(ffl_job *job, tracing *r)
{
    for (int n = r->count - 1; n >= 0; n--) {
        const int next = r->nexts[n];
        if (next == n) {
            r->order[r->main_count++] = n;
        } else {
            r->siblings[n] = r->donors[next];
            r->donors[next] = n;
        }
    }
    FFL_TRY(each_node(job, r, find_above));
    for (const int *sink = r->t->lake_sinks; *sink; sink++)
        r->nodes[node_of(r, *sink)].is_start = true;
    /* The lakes on a continent's trunks tie branches together. */
    const float least = r->t->trunks ? 0 : MAIN_CELLS * cell_size(2 * r->t->level);
    for (int q = 0; q < r->main_count; q++)
        for (int m = r->donors[r->order[q]]; m >= 0; m = r->siblings[m])
            r->order[r->nodes[m].area >= least ? r->main_count++ : r->count - ++r->branch_count] = m;
    return FFL_OK;
}

static ffl_status climb_branches(ffl_job *job, void *user, size_t run)
{
    (void)job;
    const tracing *r = user;
    const int first = r->count - r->branch_count + (int)run * BRANCHES_IN_RUN;
    for (int q = first; q < ffl_mini(first + BRANCHES_IN_RUN, r->count); q++)
        for (int n = r->order[q], foot = n; n >= 0;) {
            r->step(r, n);
            int up = r->donors[n];
            for (; up < 0 && n != foot; n = r->nexts[n])
                up = r->siblings[n];
            n = up;
        }
    return FFL_OK;
}

/* For steps that need the node below to be done. */
static ffl_status each_node_upstream(ffl_job *job, tracing *r, void (*step)(const tracing *r, int n))
{
    for (int q = 0; q < r->main_count; q++)
        step(r, r->order[q]);
    r->step = step;
    return ffl_parallel_for(job, (size_t)(r->branch_count + BRANCHES_IN_RUN - 1) / BRANCHES_IN_RUN,
                            climb_branches, r);
}

/* The highest lake whose shore a valley around this sample could cut into, or FFL_NO_LAKE. */
static float lake_within_reach(const ffl_terrain *t, int sample)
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

static bool is_incised(const ffl_terrain *t)
{
    return ffl_has_worked_beds(t->land) && !t->room;
}

static void measure_room(const tracing *r, int n)
{
    ffl_river_node *node = &r->nodes[n];
    ffl_measure_room(r->t, node, FFL_NODE_STRAY - MOST_SWING);
    node->floor = r->t->height[node->sample];
}

static void set_water(const tracing *r, int n)
{
    ffl_river_node *node = &r->nodes[n];
    const ffl_terrain *t = r->t;
    const ffl_river_node *next = &r->nodes[node->next];
    const float cell = cell_size(t->level), ground = t->height[node->sample];
    float beyond = ffl_maxf(node->area - 0.8f * t->land->river_area, 0.02f * t->land->river_area);
    node->width = ffl_minf(WIDTH_AT_KM2 * sqrtf(beyond * 1e-6f), ffl_minf(WIDEST, 2 * cell));
    if (node->is_trunk) { /* whose level must not depend on where the piece ends */
        node->width = ffl_great_river_width(node->width, node->area);
        node->water = ground - ffl_trunk_depth(node->area);
        node->water = next == node ? node->water : ffl_maxf(node->water, next->water);
        node->water = node->is_still ? t->lake_levels[t->lake[node->sample]] : node->water;
        const float fall = node->is_still || next->is_still ? 0 : ground - t->height[next->sample];
        node->slope = ffl_lerp(fall / cell, next->slope, node->is_main ? 0.7f : 0.3f);
        return;
    }
    const float deepest = t->room ? 0.12f * t->room[node->sample] : INFINITY;
    if (next == node) {
        node->water = water_step_below(ground - ffl_minf(0.02f * cell, deepest));
        return;
    }
    if (node->is_still) {
        node->water = water_step_below(next->water);
        if (t->lake_levels[t->lake[node->sample]] != node->water) /* only at the way out */
            t->lake_levels[t->lake[node->sample]] = node->water;
        return;
    }
    float fall = ground - t->height[next->sample];
    if (is_incised(t)) {
        ffl_incise(t, node, next);
    } else {
        /* Steep streams lie deeper, to stay under what finer levels do to their valleys. */
        float depth =
            0.02f * cell + 0.3f * sqrtf(node->width) + (node->is_start ? 0.05f : 0.25f) * fall;
        node->water = ffl_maxf(ground - ffl_minf(depth, deepest),
                               next->water + (t->room ? 0 : 0.25f * cell * FFL_LEAST_SLOPE));
    }
    node->slope = ffl_lerp(fall / cell, next->slope, node->is_main ? 0.7f : 0.3f);
}

/* Near a lake the floor is held above it. That only means that no valley is cut there. */
static void set_floor(const tracing *r, int n)
{
    ffl_river_node *node = &r->nodes[n];
    const float cell = cell_size(r->t->level);
    const bool is_worked = ffl_has_worked_beds(r->t->land);
    /* A bowl's flat middle reaches downstream, so it cuts a steep valley lower than its level. */
    if (is_incised(r->t) && !node->is_trunk && !node->is_still && node->next != n)
        node->sag = 0.17f * cell * node->slope;
    else
        node->floor = node->water + ffl_minf(0.3f, 0.01f * cell) + 0.22f * sqrtf(node->width);
    if (node->is_trunk)
        node->room = FFL_VALLEY_REACH * cell;
    else if (!is_worked && r->t->lake_count > 1)
        node->floor = ffl_maxf(node->floor, lake_within_reach(r->t, node->sample) + 0.1f);
    else if (is_worked && node->room < cell)
        node->floor =
            ffl_maxf(node->floor, ffl_measure_room(r->t, node, FFL_NODE_STRAY - MOST_SWING) + 0.1f);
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
    /* A floor that climbed faster than its flood plain would come out above it. */
    const float gradient = ffl_has_worked_beds(r->t->land) ? 0.7f : 3;
    if (node->next != n)
        node->floor =
            ffl_maxf(node->floor, below + (node->is_trunk ? 0 : gradient * cell * least_slope(below)));
    ffl_keep_sag_falling(node, &r->nodes[node->next]);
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
    swing /= 1 + 35 * node->slope + 4 * ffl_hardness_at(r->t, node->sample);
    node->plain = ffl_minf(0.8f * swing * cell + 0.9f * node->width, (FFL_VALLEY_REACH - 2.5f) * cell);
    swing *= is_pinned(r, n) || node->is_still ? 0 : 0.35f + 0.65f * drift(seed + 1, 0.7f * turns[n]);
    /* In loose ground most reaches are nearly straight, until the river wanders by itself. */
    if (ffl_has_worked_beds(r->t->land))
        swing *= 0.15f + 0.75f * ffl_ramp(0.3f, 0.9f, drift(seed + 3, 0.9f * turns[n]));
    const float freedom = node->is_trunk ? ffl_trunk_freedom(r->t, node->sample) : 1;
    swing *= freedom;
    float dx = below->valley_x - above->valley_x, dz = below->valley_z - above->valley_z;
    float scale = swing / (sqrtf(dx * dx + dz * dz) + 0.01f);
    float across = scale * ffl_wave(turns[n]), along = 0.38f * scale * ffl_wave(2 * turns[n]);
    /* Pools and narrows. */
    node->width *= freedom > 0 ? 0.8f + 0.4f * drift(seed + 2, 2.3f * turns[n]) : 1;
    node->channel_x = node->valley_x + along * dx - across * dz;
    node->channel_z = node->valley_z + along * dz + across * dx;
}

/* Also lowers each lake's level to that of the river that leaves it. */
static ffl_status trace_rivers(ffl_job *job, ffl_terrain *t)
{
    tracing r = {t, .row_nodes = FFL_SCRATCH(job, int, t->box.h + 1)};
    if (!r.row_nodes)
        return FFL_FAIL_MEMORY(job->error);
    for (const int *sink = t->lake_sinks; *sink; sink++)
        mark_from(t, ffl_plane_in(&t->planes, &MARKS), *sink);
    FFL_TRY(ffl_each_band(job, t, mark_mouths, NULL));
    FFL_TRY(ffl_each_band(job, t, count_marks, r.row_nodes + 1));
    r.row_nodes[0] = 0;
    for (int row = 0; row < t->box.h; row++)
        r.row_nodes[row + 1] += r.row_nodes[row];
    r.count = t->node_count = r.row_nodes[t->box.h];
    r.nodes = t->nodes = FFL_ALLOC(job->context, ffl_river_node, r.count);
    r.spare = FFL_SCRATCH(job, float, 2 * r.count);
    int **const lists[] = {&r.samples, &r.nexts, &r.donors, &r.siblings, &r.order};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        if (!(*lists[i] = FFL_SCRATCH(job, int, r.count)) || !r.nodes || !r.spare)
            return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, list_marks, &r));
    FFL_TRY(each_node(job, &r, begin_node));
    FFL_TRY(link_nodes(job, &r));
    /* A piece with no soil of its own may be refined as a continent that has some. */
    if (ffl_has_worked_beds(t->land) || ffl_is_continent(t->land))
        FFL_TRY(each_node(job, &r, measure_room));
    FFL_TRY(each_node_upstream(job, &r, set_water));
    for (; r.round < SMOOTHING_ROUNDS; r.round++) {
        FFL_TRY(each_node(job, &r, smooth_valley));
        FFL_TRY(each_node(job, &r, move_valley));
    }
    FFL_TRY(each_node(job, &r, set_floor));
    FFL_TRY(each_node_upstream(job, &r, climb_to));
    return each_node(job, &r, meander);
}

const ffl_stage ffl_trace_rivers = {
    .each_band = mark_large,
    .run = trace_rivers,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_catchment_plane, &ffl_lake_plane, &MARKS}};
