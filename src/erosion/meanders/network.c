#include "erosion/meanders/network.h"

#include "base/hash.h"
#include "base/memory.h"

static const float TOUCHING = 0.8f; /* cells; no link steps over a river by more than this */

ffl_status ffl_network_add(ffl_job *job, ffl_network *net, ffl_river_node node)
{
    ffl_laid_node *laid =
        ffl_grow(job->context, net->laid, &net->capacity, (size_t)net->count + 1, sizeof *laid);
    if (!laid)
        return FFL_FAIL_MEMORY(job->error);
    net->laid = laid;
    laid[net->count++].node = node;
    return FFL_OK;
}

ffl_status ffl_network_add_at(ffl_job *job, ffl_network *net, ffl_river_node node, float x, float z)
{
    const ffl_terrain *t = net->t;
    node.valley_x = node.channel_x = x;
    node.valley_z = node.channel_z = z;
    node.sample = (int)(ffl_floor(z + 0.5f) * t->box.w + ffl_floor(x + 0.5f));
    node.is_start = node.is_still = node.is_gate = false;
    node.floor = ffl_maxf(node.floor, t->land->settings.sea_level + (node.is_free ? 1 : -INFINITY));
    if (t->lake_count > 1 && !node.is_trunk)
        node.floor = ffl_maxf(node.floor, ffl_lake_within_reach(t, node.sample) + 0.1f);
    return ffl_network_add(job, net, node);
}

static float distance_to(const ffl_river_node *node, float x, float z)
{
    const float east = node->channel_x - x, south = node->channel_z - z;
    return sqrtf(east * east + south * south);
}

/* A river that has wandered joins only another, since those have their valleys cut together. */
static bool may_join(const ffl_river_node *from, const ffl_river_node *to)
{
    return to->water <= from->water && to->area > from->area && !to->is_start && !to->is_still &&
           (to->is_free || (!from->is_free && to->is_main));
}

int ffl_network_nearest(const ffl_network *net, float x, float z, float radius,
                        const ffl_river_node *from)
{
    const ffl_box box = net->t->box;
    const ffl_box near = box_overlap(
        box_grown((ffl_box){ffl_floor(x + 0.5f), ffl_floor(z + 0.5f), 1, 1}, (int)radius + 1),
        (ffl_box){0, 0, box.w, box.h});
    int best = -1;
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++)
            for (int n = net->homes[row * box.w + column] - 1; n >= 0; n = net->laid[n].housemate) {
                const ffl_river_node *node = &net->laid[n].node;
                const float apart = distance_to(node, x, z);
                if (apart < radius && (!from || may_join(from, node))) {
                    radius = apart;
                    best = n;
                }
            }
    return best;
}

/* Adds nodes about a cell apart, on a wavering line. */
static ffl_status lead_to(ffl_job *job, ffl_network *net, int target)
{
    const ffl_river_node from = net->laid[net->count - 1].node, to = net->laid[target].node;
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
        FFL_TRY(ffl_network_add_at(job, net, node, ffl_clampf(x, 1, (float)(net->t->box.w - 2)),
                                   ffl_clampf(z, 1, (float)(net->t->box.h - 2))));
    }
    return FFL_OK;
}

/* A stem keeps its lakes, and the node below each. */
static int end_at_first_river(ffl_network *net, int target)
{
    int first = net->count;
    while (first > net->stem + 1 && !net->laid[first - 1].node.is_still &&
           !net->laid[first - 1].node.is_gate)
        first--;
    for (int n = first; n < net->count; n++) {
        const ffl_river_node *node = &net->laid[n].node;
        const int met = ffl_network_nearest(net, node->channel_x, node->channel_z, TOUCHING, node);
        if (met >= 0) {
            net->count = n + 1;
            return met;
        }
    }
    return target;
}

ffl_status ffl_network_join(ffl_job *job, ffl_network *net, int target)
{
    if (target >= 0 && net->laid[target].node.is_free)
        FFL_TRY(lead_to(job, net, target));
    else if (target >= 0 &&
             distance_to(&net->laid[target].node, net->laid[net->count - 1].node.valley_x,
                         net->laid[net->count - 1].node.valley_z) > FFL_NODE_STRAY)
        FFL_TRY(lead_to(job, net, target));
    if (target >= 0)
        target = end_at_first_river(net, target);
    const float cell = cell_size(net->t->level);
    for (int n = net->count - 1; n >= net->stem; n--) {
        ffl_river_node *node = &net->laid[n].node;
        node->is_main = n < net->count - 1;
        node->next = node->is_main ? n + 1 : target >= 0 ? target : n;
        node->above = ffl_maxi(n - 1, net->stem);
        const ffl_river_node *next = &net->laid[node->next].node;
        const float east = next->valley_x - node->valley_x, south = next->valley_z - node->valley_z;
        const float run = cell * (sqrtf(east * east + south * south) + 0.05f);
        const float gradient = node->is_trunk ? 0 : node->is_free ? 0.5f : 1.5f;
        if (next != node)
            node->floor =
                ffl_maxf(node->floor, next->floor + gradient * run * least_slope(next->floor));
        net->laid[n].housemate = net->homes[node->sample] - 1;
        net->homes[node->sample] = n + 1;
    }
    net->stem = net->count;
    return FFL_OK;
}

ffl_status ffl_network_keep(ffl_job *job, ffl_network *net)
{
    ffl_terrain *t = net->t;
    int *places = FFL_SCRATCH(job, int, net->count), end = 0;
    ffl_river_node *nodes = places ? FFL_ALLOC(job->context, ffl_river_node, net->count) : NULL;
    if (!nodes)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < box_count(t->box); i++)
        for (int n = net->homes[i] - 1; n >= 0; n = net->laid[n].housemate)
            places[n] = end++;
    for (int n = 0; n < net->count; n++) {
        ffl_river_node *node = &nodes[places[n]];
        *node = net->laid[n].node;
        node->next = places[node->next];
        node->above = places[node->above];
    }
    ffl_free(job->context, t->nodes);
    t->nodes = nodes;
    t->node_count = net->count;
    return FFL_OK;
}
