/* A loop that was lately cut off is an oxbow: a short, wide river with level water, which a narrow tie
 * channel joins to the nearest river. Any other old course is a scar: a dry valley that leads to one.
 * So both drain as any river does. */
#include "erosion/meanders/remains.h"

#include "base/hash.h"
#include "erosion/stream_levels.h"

#include <string.h>

enum { SHORTEST_OXBOW = 8, SHORTEST_SCAR = 5 }; /* in nodes */

static const float NARROWEST = 0.21f;  /* cells; what a smaller river leaves soon silts up */
static const float OXBOW_LIFE = 0.9f;  /* as a share of the time for which rivers wander */
static const float SCAR_WIDTHS = 2.2f; /* of its river, to either side of a scar */
static const float TIE_WIDTH = 0.05f;  /* of the oxbow's */

static float room_for(const ffl_bend *p)
{
    return 1.7f * p->width + 0.25f;
}

/* Marks the points of a loop that lie too near a node of the draft, from `first` on. */
static void mark_taken(const ffl_draft *d, int first, const ffl_bend *loop, int count, bool *is_taken)
{
    float reach = 0;
    for (int i = 0; i < count; i++)
        reach = ffl_maxf(reach, ffl_maxf(fabsf(loop[i].x - loop->x), fabsf(loop[i].z - loop->z)) +
                                    room_for(&loop[i]));
    for (const ffl_river_node *node = d->nodes + first; node < d->nodes + d->count; node++) {
        if (ffl_maxf(fabsf(node->channel_x - loop->x), fabsf(node->channel_z - loop->z)) > reach)
            continue;
        for (int i = 0; i < count; i++) {
            const float east = node->channel_x - loop[i].x, south = node->channel_z - loop[i].z;
            is_taken[i] |= east * east + south * south < room_for(&loop[i]) * room_for(&loop[i]);
        }
    }
}

/* What is left of a loop is its longest part that no river or younger oxbow has taken. Those of its own
 * stem are in the draft, from `younger` on. */
static ffl_status lay_oxbow(ffl_job *job, ffl_draft *d, int younger, const ffl_bend *loop, int count)
{
    const ffl_network *net = d->net;
    const ffl_terrain *t = net->t;
    bool *is_taken = FFL_SCRATCH(job, bool, count);
    if (!is_taken)
        return FFL_FAIL_MEMORY(job->error);
    memset(is_taken, 0, (size_t)count * sizeof *is_taken);
    if (younger < d->count)
        mark_taken(d, younger, loop, count, is_taken);
    int length = 0, last = 0;
    for (int i = 0, run = 0; i < count; i++) {
        const bool is_left = !is_taken[i] && ffl_network_nearest(net, loop[i].x, loop[i].z,
                                                                 room_for(&loop[i]), NULL) < 0;
        run = is_left ? run + 1 : 0;
        last = run > length ? i : last;
        length = ffl_maxi(length, run);
    }
    if (length < SHORTEST_OXBOW || loop[last].width < NARROWEST)
        return FFL_OK;
    ffl_river_node node = {.is_free = true, .water = loop[0].water, .area = t->land->river_area};
    const int target = ffl_network_nearest(net, loop[last].x, loop[last].z, FFL_SEARCH_CELLS, &node);
    if (target < 0)
        return FFL_OK;
    const ffl_bend *first = &loop[last - length + 1];
    const float east = loop[last].x - first->x, south = loop[last].z - first->z;
    /* The straight limb of a loop is the first to silt up. */
    if (sqrtf(east * east + south * south) > 0.8f * (float)length * ffl_minf(first->width, 1))
        return FFL_OK;
    const float width = loop[last].width * cell_size(t->level);
    /* A larger river has since swept over the mouth of the stream that left it. */
    if (net->laid[target].node.width > 1.8f * width)
        return FFL_OK;
    node.water = net->laid[target].node.water;
    node.floor = net->laid[target].node.floor;
    for (int i = 0; i < length; i++) {
        const float share = (float)i / (float)(length - 1);
        const ffl_bend *p = &first[i];
        node.plain = 1.2f * width;
        node.width = width * ffl_maxf(sqrtf(3.6f * share * (1 - share)), TIE_WIDTH);
        FFL_TRY(ffl_draft_add_at(job, d, node, p->x, p->z));
    }
    d->nodes[d->stem].is_start = true;
    return ffl_draft_join(job, d, target);
}

/* The river has cut down since it left this part of a course, so the older, the higher it lies. */
static ffl_status lay_scar(ffl_job *job, ffl_draft *d, const ffl_bend *scar, int count, float age)
{
    const ffl_terrain *t = d->net->t;
    const ffl_bend *last = &scar[count - 1];
    const float cell = cell_size(t->level);
    ffl_river_node node = {
        .is_free = true, .is_dry = true, .water = INFINITY, .area = t->land->river_area};
    const int target = ffl_network_nearest(d->net, last->x, last->z, 3 + room_for(last), &node);
    if (target < 0)
        return FFL_OK;
    const ffl_river_node *river = &d->net->laid[target].node;
    const uint64_t dice = ffl_hash_double(t->land->settings.seed, last->water + age);
    const float ground = t->height[(int)(last->z + 0.5f) * t->box.w + (int)(last->x + 0.5f)];
    const float sunk =
        ffl_clampf(ground - river->floor, 0, 1.3f * ffl_belt_depth(t) * sqrtf(river->width));
    node.water = river->water;
    node.floor = river->floor + sunk * (0.2f + 0.6f * age + 0.2f * ffl_hash_unit(dice));
    /* No more nodes are needed than show its bends. */
    for (int stride = last->width < 0.4f ? 2 : 1, i = (count - 1) % stride; i < count; i += stride) {
        const float share = (float)i / (float)count;
        node.width = 0.3f * scar[i].width * cell;
        node.plain = cell * ffl_minf(scar[i].width, 1) * 4 * SCAR_WIDTHS * share * (1 - share) *
                     (0.3f + 1.7f * ffl_hash_unit(dice << 24));
        node.plain *=
            0.3f + 0.7f * ffl_openness(t, (int)scar[i].z * t->box.w + (int)scar[i].x, node.water);
        FFL_TRY(ffl_draft_add_at(job, d, node, scar[i].x, scar[i].z));
    }
    d->nodes[d->stem].is_start = true;
    return ffl_draft_join(job, d, target);
}

/* Lays each part of an old course that lies clear of the rivers. */
static ffl_status lay_scars_of(ffl_job *job, ffl_draft *d, const ffl_bend *course, int count, float age)
{
    for (int i = 0, run = 0; i <= count; i++, run++) {
        const ffl_bend *p = &course[i];
        if (i < count && p->width > NARROWEST &&
            ffl_network_nearest(d->net, p->x, p->z, 0.7f * room_for(p), NULL) < 0)
            continue;
        if (run >= SHORTEST_SCAR)
            FFL_TRY(lay_scar(job, d, p - run, run, age));
        run = -1;
    }
    return FFL_OK;
}

ffl_status ffl_lay_oxbows(ffl_job *job, ffl_draft *draft, const ffl_reach *reaches)
{
    const int younger = draft->count;
    for (const ffl_reach *reach = reaches; reach && reach->length; reach++)
        for (size_t n = reach->past_count; n-- > 0;) {
            const ffl_old_course *old = &reach->past[n];
            if (old->is_loop && old->age < OXBOW_LIFE)
                FFL_TRY(lay_oxbow(job, draft, younger, reach->bends + old->first, old->count));
        }
    return FFL_OK;
}

ffl_status ffl_lay_scars(ffl_job *job, ffl_draft *draft, const ffl_reach *reaches)
{
    for (const ffl_reach *reach = reaches; reach && reach->length; reach++)
        for (size_t n = 0; n < reach->past_count; n++) {
            const ffl_old_course *old = &reach->past[n];
            FFL_TRY(lay_scars_of(job, draft, reach->bends + old->first, old->count, old->age));
        }
    return FFL_OK;
}
