/* Gives the rivers of flood plains courses that they have made themselves. Their tributaries are cut
 * short or led on to meet them, and the loops that they cut off stay as oxbow lakes.
 *
 * An oxbow is a short, wide river with level water, which a narrow tie channel joins to the nearest
 * river. So it drains as any channel does. */
#include "base/memory.h"
#include "erosion/continents/pieces.h"
#include "erosion/meanders/migrate.h"
#include "erosion/meanders/network.h"

#include <string.h>

enum { SHORTEST_REACH = 8, SHORTEST_OXBOW = 8, BELT_POINTS = 6 }; /* in nodes */

static const float WIDEST_BELT = 1.6f; /* cells from the channel to the middle of its low ground */
static const float SEARCH_CELLS = 14;
static const float TIE_WIDTH = 0.05f; /* of the oxbow's */

static const ffl_plane SEDIMENT = {sizeof(float), .kept = false};
static const ffl_plane CLEARANCE = {sizeof(float), .kept = false};
static const ffl_plane HOMES = {sizeof(int), .kept = false};

typedef struct shifting {
    ffl_network net;
    ffl_migration migration;
    int *stand_in; /* for each old node, a new one on its way down whose water is no higher */
    /* The old nodes, a stem at a time. A stem runs from a spring down to a mouth, or to the last node
     * before a larger river, and comes after the stem that it joins. */
    int *stems, *stem_starts, stem_count;
    ffl_reach *reaches; /* the parts of stems that wander, in the same order */
    int reach_count, reaches_laid;
} shifting;

/* A bend leaves low ground on its inner side, the more the further it has swung. So the valley runs
 * inside the bends, and is just wide enough to hold the channel. */
static void place_belt(const ffl_terrain *t, const ffl_bend *course, int count, int i,
                       ffl_river_node *node)
{
    const int around = ffl_mini(BELT_POINTS, ffl_mini(i, count - 1 - i));
    float east = 0, south = 0;
    for (int n = i - around; n <= i + around; n++) {
        east += (course[n].x - course[i].x) / (float)(2 * around + 1);
        south += (course[n].z - course[i].z) / (float)(2 * around + 1);
    }
    const float inside = sqrtf(east * east + south * south),
                kept = 1 / ffl_maxf(inside / WIDEST_BELT, 1);
    node->valley_x += kept * east;
    node->valley_z += kept * south;
    node->plain = (kept * inside + 0.8f * ffl_minf(course[i].width, 1)) * cell_size(t->level);
}

static ffl_status lay_reach(ffl_job *job, shifting *s, const ffl_reach *wandered)
{
    const ffl_terrain *t = s->net.t;
    const ffl_bend *course = wandered->course;
    const int *reach = wandered->nodes, length = wandered->length, count = wandered->count;
    int placed = 0;
    for (const ffl_bend *p = course; p < course + count; p++) {
        const int n = ffl_mini((int)p->along, length - 2);
        ffl_river_node node = t->nodes[reach[n]];
        node.is_free = true;
        node.water = p->water;
        node.floor = ffl_lerp(node.floor, t->nodes[reach[n + 1]].floor, p->along - (float)n);
        node.width = p->width * cell_size(t->level);
        for (; placed < length && (t->nodes[reach[placed]].water >= p->water); placed++)
            s->stand_in[reach[placed]] = s->net.count;
        FFL_TRY(ffl_network_add_at(job, &s->net, node, p->x, p->z));
        place_belt(t, course, count, (int)(p - course), &s->net.laid[s->net.count - 1].node);
    }
    return FFL_OK;
}

static ffl_status lay_stem(ffl_job *job, shifting *s, const int *stem, int length)
{
    ffl_network *net = &s->net;
    const ffl_river_node *old = net->t->nodes, *end = &old[stem[length - 1]];
    for (int i = 0; i < length;) {
        if (s->reaches_laid < s->reach_count && s->reaches[s->reaches_laid].nodes == stem + i) {
            FFL_TRY(lay_reach(job, s, &s->reaches[s->reaches_laid]));
            i += s->reaches[s->reaches_laid++].length;
            continue;
        }
        s->stand_in[stem[i]] = net->count;
        FFL_TRY(ffl_network_add(job, net, old[stem[i++]]));
    }
    int target = end->next == stem[length - 1] ? -1 : s->stand_in[end->next];
    if (target >= 0 && net->laid[target].node.sample != old[end->next].sample) {
        const int near = ffl_network_nearest(net, end->channel_x, end->channel_z, SEARCH_CELLS, end);
        target = near >= 0 ? near : target;
    }
    FFL_TRY(ffl_network_join(job, net, target));
    /* What was cut off may have lain lower than the river that the stem now joins. */
    for (int i = 0, joined = net->laid[net->count - 1].node.next; i < length; i++) {
        if (s->stand_in[stem[i]] < net->count)
            continue;
        while (net->laid[joined].node.water > old[stem[i]].water &&
               net->laid[joined].node.next != joined)
            joined = net->laid[joined].node.next;
        s->stand_in[stem[i]] = joined;
    }
    return FFL_OK;
}

static void find_reaches(shifting *s, const int *stem, int length)
{
    for (int i = 0, loose = 0; i <= length; i++, loose++) {
        if (i < length && ffl_may_wander(&s->migration, stem[i]))
            continue;
        if (loose >= SHORTEST_REACH)
            s->reaches[s->reach_count++] = (ffl_reach){.nodes = stem + i - loose, .length = loose};
        loose = -1;
    }
}

static ffl_status find_stems(ffl_job *job, shifting *s)
{
    const ffl_river_node *old = s->net.t->nodes;
    const int count = s->net.t->node_count;
    int *ends = FFL_SCRATCH(job, int, count), *stem = FFL_SCRATCH(job, int, count), queued = 0;
    int *joiner = FFL_SCRATCH(job, int, count), *sibling = FFL_SCRATCH(job, int, count);
    s->stand_in = FFL_SCRATCH(job, int, count);
    s->stems = FFL_SCRATCH(job, int, count);
    s->stem_starts = FFL_SCRATCH(job, int, count + 1);
    s->reaches = FFL_SCRATCH(job, ffl_reach, count / SHORTEST_REACH);
    if (!ends || !stem || !joiner || !sibling || !s->stand_in || !s->stems || !s->stem_starts ||
        !s->reaches)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < count; n++)
        joiner[n] = -1;
    for (int n = 0; n < count; n++) {
        if (old[n].next == n) {
            ends[queued++] = n;
        } else if (!old[n].is_main) {
            sibling[n] = joiner[old[n].next];
            joiner[old[n].next] = n;
        }
    }
    s->stem_starts[0] = 0;
    for (int q = 0; q < queued; q++) {
        int first = count;
        for (int n = ends[q], below = -1; n != below; below = n, n = old[n].above) {
            stem[--first] = n;
            for (int side = joiner[n]; side >= 0; side = sibling[side])
                ends[queued++] = side;
        }
        int *listed =
            memcpy(s->stems + s->stem_starts[q], stem + first, (size_t)(count - first) * sizeof *stem);
        s->stem_starts[q + 1] = s->stem_starts[q] + count - first;
        find_reaches(s, listed, count - first);
    }
    s->stem_count = queued;
    return FFL_OK;
}

/* What is left of a loop is its longest part that no river or younger oxbow has taken. */
static ffl_status lay_oxbow(ffl_job *job, ffl_network *net, const ffl_bend *loop, int count)
{
    const ffl_terrain *t = net->t;
    int length = 0, last = 0;
    for (int i = 0, run = 0; i < count; i++) {
        const float room = 1.7f * loop[i].width + 0.25f;
        run = ffl_network_nearest(net, loop[i].x, loop[i].z, room, NULL) < 0 ? run + 1 : 0;
        last = run > length ? i : last;
        length = ffl_maxi(length, run);
    }
    ffl_river_node node = {.is_free = true, .water = loop[0].water, .area = t->land->river_area};
    const int target = ffl_network_nearest(net, loop[last].x, loop[last].z, SEARCH_CELLS, &node);
    if (length < SHORTEST_OXBOW || target < 0)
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
        FFL_TRY(ffl_network_add_at(job, net, node, p->x, p->z));
    }
    net->laid[net->stem].node.is_start = true;
    return ffl_network_join(job, net, target);
}

static ffl_status migrate_reach(ffl_job *job, void *user, size_t i)
{
    const shifting *s = user;
    return ffl_migrate(job, &s->migration, &s->reaches[i]);
}

static ffl_status lay_all(ffl_job *job, shifting *s)
{
    FFL_TRY(find_stems(job, s));
    FFL_TRY(ffl_parallel_for(job, (size_t)s->reach_count, migrate_reach, s));
    for (const int *start = s->stem_starts; start < s->stem_starts + s->stem_count; start++)
        FFL_TRY(lay_stem(job, s, s->stems + start[0], start[1] - start[0]));
    for (int n = s->reach_count - 1; n >= 0; n--) {
        const ffl_bend *loops = s->reaches[n].loops;
        for (size_t end = s->reaches[n].loop_count, first; end > 0; end = first) {
            for (first = end - 1; first > 0 && loops[first - 1].width > 0;)
                first--;
            FFL_TRY(lay_oxbow(job, &s->net, loops + first, (int)(end - 1 - first)));
        }
    }
    return ffl_network_keep(job, &s->net);
}

static ffl_status survey(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *sediment = ffl_plane_in(&t->planes, &SEDIMENT), *amount;
    float *clearance = ffl_plane_in(&t->planes, &CLEARANCE);
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.sediment, band, t->level, &amount));
    for (int i = first; i < first + (int)box_count(band); i++) {
        sediment[i] = amount[i - first];
        clearance[i] = t->lake[i] || t->receiver[i] == OUTLET ? 0 : SEARCH_CELLS;
        /* On a continent, rivers keep to their piece, and further from lakes. */
        if (t->trunks && (t->lake[i] || ffl_trunk_freedom(t, i) == 0))
            clearance[i] = t->lake[i] ? -3 : ffl_minf(clearance[i], 2);
    }
    return FFL_OK;
}

static ffl_status shift_rivers(ffl_job *job, ffl_terrain *t)
{
    float *clearance = ffl_plane_in(&t->planes, &CLEARANCE);
    const float *sediment = ffl_plane_in(&t->planes, &SEDIMENT);
    int *homes = ffl_plane_in(&t->planes, &HOMES);
    ffl_chamfer(t, clearance, 1);
    shifting s = {.net = {.t = t, .homes = homes}};
    s.migration = (ffl_migration){t, clearance, sediment};
    const ffl_status status = lay_all(job, &s);
    ffl_free(job->context, s.net.laid);
    for (int n = 0; n < s.reach_count; n++) {
        ffl_free(job->context, s.reaches[n].course);
        ffl_free(job->context, s.reaches[n].loops);
    }
    return status;
}

const ffl_stage ffl_shift_rivers = {
    .each_band = survey,
    .run = shift_rivers,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_lake_plane, &SEDIMENT, &CLEARANCE, &HOMES},
    .is_wanted = ffl_has_sediment};
