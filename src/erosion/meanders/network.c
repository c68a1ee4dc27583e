#include "erosion/meanders/network.h"

#include "base/hash.h"
#include "base/memory.h"
#include "erosion/stream_levels.h"

static const float TOUCHING = 0.8f; /* cells; no link steps over a river by more than this */

enum { NODES_IN_RUN = 2048 };

ffl_status ffl_draft_add(ffl_job *job, ffl_draft *d, ffl_river_node node)
{
    ffl_river_node *nodes =
        ffl_grow(job->context, d->nodes, &d->capacity, (size_t)d->count + 1, sizeof *nodes);
    if (!nodes)
        return FFL_FAIL_MEMORY(job->error);
    d->nodes = nodes;
    nodes[d->count++] = node;
    return FFL_OK;
}

ffl_status ffl_draft_add_at(ffl_job *job, ffl_draft *d, ffl_river_node node, float x, float z)
{
    const ffl_terrain *t = d->net->t;
    node.valley_x = node.channel_x = x;
    node.valley_z = node.channel_z = z;
    node.sample = (int)(ffl_floor(z + 0.5f) * t->box.w + ffl_floor(x + 0.5f));
    node.is_start = node.is_still = node.is_gate = false;
    node.floor = ffl_maxf(node.floor, t->land->settings.sea_level + (node.is_free ? 1 : -INFINITY));
    if (!node.is_trunk)
        node.floor = ffl_maxf(node.floor, ffl_measure_room(t, &node, 1.6f) + 0.1f);
    return ffl_draft_add(job, d, node);
}

static float distance_to(const ffl_river_node *node, float x, float z)
{
    const float east = node->channel_x - x, south = node->channel_z - z;
    return sqrtf(east * east + south * south);
}

/* A river that has wandered joins only another, but a dry course ends at any stream. */
static bool may_join(const ffl_river_node *from, const ffl_river_node *to)
{
    return to->water <= from->water && to->area > from->area && !to->is_start && !to->is_still &&
           (to->is_free || ((!from->is_free || from->is_dry) && to->is_main));
}

static int first_at(const ffl_network *net, int64_t sample)
{
    return atomic_load_explicit(&net->homes[sample], memory_order_relaxed) - 1;
}

/* Housemates are in no fixed order, so of equals the lowest number is taken. */
static int nearest_within(const ffl_network *net, float x, float z, float radius,
                          const ffl_river_node *from)
{
    const ffl_box box = net->t->box;
    const ffl_box near = box_overlap(
        box_grown((ffl_box){ffl_floor(x + 0.5f), ffl_floor(z + 0.5f), 1, 1}, (int)radius + 1),
        (ffl_box){0, 0, box.w, box.h});
    float least = radius * radius;
    int best = -1;
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++)
            for (int n = first_at(net, row * box.w + column); n >= 0; n = net->laid[n].housemate) {
                const ffl_river_node *node = &net->laid[n].node;
                const float east = node->channel_x - x, south = node->channel_z - z;
                const float apart = east * east + south * south;
                if (apart <= least && (apart < least || n < best) && (!from || may_join(from, node))) {
                    least = apart;
                    best = n;
                }
            }
    return best;
}

int ffl_network_nearest(const ffl_network *net, float x, float z, float radius,
                        const ffl_river_node *from)
{
    static const float LIKELY = 2.9f;
    const int best = radius > LIKELY ? nearest_within(net, x, z, LIKELY, from) : -1;
    return best < 0 ? nearest_within(net, x, z, radius, from) : best;
}

/* Adds nodes about a cell apart, on a wavering line. */
static ffl_status lead_to(ffl_job *job, ffl_draft *d, int target)
{
    const ffl_network *net = d->net;
    const ffl_river_node from = d->nodes[d->count - 1], to = net->laid[target].node;
    const float length = distance_to(&to, from.channel_x, from.channel_z);
    const int links = (int)length + 1;
    const float east = to.channel_x - from.channel_x, south = to.channel_z - from.channel_z;
    float aside = 0;
    for (int n = 1; n < links && length > 1.5f; n++) {
        const float share = (float)n / (float)links;
        const uint64_t dice = ffl_hash_cell(net->t->land->settings.seed, from.sample, n);
        aside = 0.6f * aside + (ffl_hash_unit(dice) - 0.5f) / length;
        ffl_river_node node = from;
        node.is_free = false;
        node.water = ffl_clampf(ffl_lerp(from.water, to.water, share), to.water, from.water);
        node.floor = ffl_lerp(from.floor, to.floor, share);
        const float x = from.channel_x + share * east - aside * south;
        const float z = from.channel_z + share * south + aside * east;
        FFL_TRY(ffl_draft_add_at(job, d, node, ffl_clampf(x, 1, (float)(net->t->box.w - 2)),
                                 ffl_clampf(z, 1, (float)(net->t->box.h - 2))));
    }
    return FFL_OK;
}

/* A stem keeps its lakes, and the node below each. */
static int end_at_first_river(ffl_draft *d, int target)
{
    int first = d->count;
    while (first > d->stem + 1 && !d->nodes[first - 1].is_still && !d->nodes[first - 1].is_gate)
        first--;
    for (int n = first; n < d->count; n++) {
        const ffl_river_node *node = &d->nodes[n];
        const int met = ffl_network_nearest(d->net, node->channel_x, node->channel_z, TOUCHING, node);
        if (met >= 0) {
            d->count = n + 1;
            return met;
        }
    }
    return target;
}

ffl_status ffl_draft_join(ffl_job *job, ffl_draft *d, int target)
{
    const ffl_network *net = d->net;
    if (target >= 0) {
        const ffl_river_node *to = &net->laid[target].node, *end = &d->nodes[d->count - 1];
        if (to->is_free || distance_to(to, end->valley_x, end->valley_z) > FFL_NODE_STRAY)
            FFL_TRY(lead_to(job, d, target));
        target = end_at_first_river(d, target);
    }
    const float cell = cell_size(net->t->level);
    for (int n = d->count - 1; n >= d->stem; n--) {
        ffl_river_node *node = &d->nodes[n];
        node->is_main = n < d->count - 1;
        node->next = node->is_main || target < 0 ? net->count + n + node->is_main : target;
        node->above = net->count + ffl_maxi(n - 1, d->stem);
        const ffl_river_node *next = node->is_main ? node + 1
                                     : target < 0  ? node
                                                   : &net->laid[target].node;
        const float east = next->valley_x - node->valley_x, south = next->valley_z - node->valley_z;
        const float run = cell * (sqrtf(east * east + south * south) + 0.05f);
        const float gradient = node->is_trunk ? 0 : 0.4f;
        if (next != node)
            node->floor =
                ffl_maxf(node->floor, next->floor + gradient * run * least_slope(next->floor));
        ffl_keep_sag_falling(node, next);
    }
    d->stem = d->count;
    return FFL_OK;
}

static ffl_status add_draft(ffl_job *job, void *drafts, size_t i)
{
    (void)job;
    const ffl_draft *d = (const ffl_draft *)drafts + i;
    const ffl_network *net = d->net;
    for (int k = 0, n = net->count + d->moved; k < d->count; k++, n++) {
        ffl_river_node *node = &net->laid[n].node;
        *node = d->nodes[k];
        node->next += node->next < net->count ? 0 : d->moved;
        node->above += d->moved;
        net->laid[n].housemate = atomic_exchange(&net->homes[node->sample], n + 1) - 1;
        atomic_fetch_add(&net->row_ends[node->sample / net->t->box.w + 1], 1);
    }
    return FFL_OK;
}

ffl_status ffl_network_add(ffl_job *job, ffl_network *net, ffl_draft *drafts, size_t count)
{
    int added = 0;
    for (size_t i = 0; i < count; added += drafts[i++].count)
        drafts[i].moved = added;
    ffl_laid_node *laid = ffl_grow(job->context, net->laid, &net->capacity,
                                   (size_t)net->count + (size_t)added, sizeof *laid);
    if (!laid)
        return FFL_FAIL_MEMORY(job->error);
    net->laid = laid;
    FFL_TRY(ffl_parallel_for(job, count, add_draft, drafts));
    net->count += added;
    return FFL_OK;
}

typedef struct keeping {
    const ffl_network *net;
    int *places;
} keeping;

/* In order of sample, and within one from the last that was laid. */
static ffl_status place_nodes(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)t;
    const keeping *k = user;
    const ffl_laid_node *laid = k->net->laid;
    for (int i = first, end = k->net->row_ends[first / band.w]; i < first + (int)box_count(band); i++)
        for (int n = first_at(k->net, i), start = end; n >= 0; n = laid[n].housemate, end++) {
            int place = start;
            for (int m = first_at(k->net, i); m >= 0; m = laid[m].housemate)
                place += m > n;
            k->places[n] = place;
        }
    return FFL_OK;
}

static ffl_status move_nodes(ffl_job *job, void *user, size_t run)
{
    (void)job;
    const keeping *k = user;
    const int first = (int)run * NODES_IN_RUN;
    for (int n = first; n < ffl_mini(first + NODES_IN_RUN, k->net->count); n++) {
        ffl_river_node node = k->net->laid[n].node;
        node.next = k->places[node.next];
        node.above = k->places[node.above];
        k->net->t->nodes[k->places[n]] = node;
    }
    return FFL_OK;
}

ffl_status ffl_network_keep(ffl_job *job, ffl_network *net)
{
    ffl_terrain *t = net->t;
    keeping k = {net, FFL_SCRATCH(job, int, net->count)};
    ffl_free(job->context, t->nodes);
    t->nodes = FFL_ALLOC(job->context, ffl_river_node, net->count);
    t->node_count = net->count;
    if (!k.places || !t->nodes)
        return FFL_FAIL_MEMORY(job->error);
    for (int row = 0; row < t->box.h; row++)
        net->row_ends[row + 1] += net->row_ends[row];
    FFL_TRY(ffl_each_band(job, t, place_nodes, &k));
    return ffl_parallel_for(job, (size_t)(net->count + NODES_IN_RUN - 1) / NODES_IN_RUN, move_nodes,
                            &k);
}
