/* Gives the rivers of flood plains courses that they have made themselves. Their tributaries are cut
 * short or led on to meet them, and what they leave stays as oxbow lakes and scars. */
#include "base/memory.h"
#include "erosion/channels.h"
#include "erosion/continents/pieces.h"
#include "erosion/hills.h"
#include "erosion/meanders/remains.h"
#include "erosion/meanders/stems.h"
#include "erosion/wave.h"

#include <string.h>

enum { SHORTEST_REACH = 8, BELT_POINTS = 6 }; /* in nodes */
enum { DRAFTS = 64 };

static const float BOTTOM = 1.4f,
                   BOTTOM_NODES = 7;   /* in a fill: cells to either side, and their length */
static const float WIDEST_BELT = 1.6f; /* cells from the channel to the middle of its low ground */
/* In widths of the river, or some forty meanders. It then runs straight a while, and another thread can
 * take the next reach. */
static const float LONGEST_REACH = 450;

static const ffl_plane SEDIMENT = {sizeof(float), .kept = false};
static const ffl_plane CLEARANCE = {sizeof(float), .kept = false};
static const ffl_plane HOMES = {sizeof(atomic_int), .kept = false};

typedef struct shifting {
    ffl_network net;
    ffl_migration migration;
    int *stand_in; /* for each old node, a new one on its way down whose water is no higher */
    ffl_stems stems;
    /* For each stem: the parts that wander, and then one of no length; or NULL. Its nodes follow. */
    ffl_reach **reaches;
    atomic_size_t bends; /* in all their courses and loops */
} shifting;

/* A bend leaves low ground on its inner side, the more the further it has swung. So the valley runs
 * inside the bends, and is just wide enough to hold the channel. */
static void place_belt(const ffl_terrain *t, const ffl_bend *course, int count, int i,
                       ffl_river_node *node)
{
    const int around =
        ffl_mini(course[i].width < 0.35f ? 2 * BELT_POINTS : BELT_POINTS, ffl_mini(i, count - 1 - i));
    float east = 0, south = 0;
    for (int n = i - around; n <= i + around; n++) {
        east += (course[n].x - course[i].x) / (float)(2 * around + 1);
        south += (course[n].z - course[i].z) / (float)(2 * around + 1);
    }
    const float inside = sqrtf(east * east + south * south),
                kept = 1 / ffl_maxf(inside / WIDEST_BELT, 1);
    node->valley_x += kept * east;
    node->valley_z += kept * south;
    /* It swells into a bottom in one reach, and pinches in the next. */
    const float turns = course[i].along / BOTTOM_NODES + 0.01f * course->x;
    const float swell = ffl_ramp(-0.3f, 1.3f, 0.6f * ffl_wave(turns) + 0.7f * ffl_wave(0.38f * turns));
    const float bottom = ffl_has_fill(t->land)
                             ? 0.15f + BOTTOM * swell * ffl_openness(t, node->sample, node->water)
                             : 0.5f;
    node->plain =
        (ffl_maxf(kept * inside, bottom) + 0.8f * ffl_minf(course[i].width, 1)) * cell_size(t->level);
}

static ffl_status lay_reach(ffl_job *job, const shifting *s, ffl_draft *d, const ffl_reach *wandered)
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
        /* It is uneven by turns of about 10 and 27 widths. */
        const float turns = (float)(p - course) / 9,
                    loose = ffl_minf(p->pace * 4, 1) / ffl_maxf(p->width, 1);
        node.width = p->width * cell_size(t->level) *
                     (1 + loose * (0.12f * ffl_wave(turns + 0.3f * ffl_wave(0.23f * turns)) +
                                   0.17f * ffl_wave(0.37f * turns)));
        for (; placed < length && (t->nodes[reach[placed]].water >= p->water); placed++)
            s->stand_in[reach[placed]] = s->net.count + d->count;
        FFL_TRY(ffl_draft_add_at(job, d, node, p->x, p->z));
        place_belt(t, course, count, (int)(p - course), &d->nodes[d->count - 1]);
    }
    return FFL_OK;
}

static ffl_status lay_stem(ffl_job *job, const shifting *s, ffl_draft *d, int number)
{
    const ffl_network *net = &s->net;
    int length;
    const int *stem = ffl_stem_nodes(job, net->t, s->stems.ends[number], &length);
    if (!stem)
        return FFL_FAIL_MEMORY(job->error);
    const ffl_river_node *old = net->t->nodes, *end = &old[stem[length - 1]];
    const ffl_reach *reach = s->reaches[number];
    for (int i = 0; i < length;) {
        if (reach && reach->length && reach->nodes[0] == stem[i]) {
            FFL_TRY(lay_reach(job, s, d, reach));
            i += reach++->length;
            continue;
        }
        s->stand_in[stem[i]] = net->count + d->count;
        FFL_TRY(ffl_draft_add(job, d, old[stem[i++]]));
    }
    int target = end->next == stem[length - 1] ? -1 : s->stand_in[end->next];
    if (target >= 0 && net->laid[target].node.sample != old[end->next].sample) {
        const int near =
            ffl_network_nearest(net, end->channel_x, end->channel_z, FFL_SEARCH_CELLS, end);
        target = near >= 0 ? near : target;
    }
    FFL_TRY(ffl_draft_join(job, d, target));
    /* What was cut off may have lain lower than the river that the stem now joins. */
    for (int i = 0, joined = d->nodes[d->count - 1].next; i < length; i++) {
        if (s->stand_in[stem[i]] < net->count + d->count)
            continue;
        while (net->laid[joined].node.water > old[stem[i]].water &&
               net->laid[joined].node.next != joined)
            joined = net->laid[joined].node.next;
        s->stand_in[stem[i]] = joined;
    }
    return FFL_OK;
}

/* Counts them, and lists them unless `reaches` is NULL. */
static int find_reaches(const shifting *s, const int *stem, int length, ffl_reach *reaches)
{
    const ffl_terrain *t = s->net.t;
    float widths = 0;
    int count = 0;
    for (int i = 0, loose = 0; i <= length; i++, loose++) {
        if (i < length && widths < LONGEST_REACH && ffl_may_wander(&s->migration, stem[i])) {
            widths += ffl_maxf(cell_size(t->level) / t->nodes[stem[i]].width, 1);
            continue;
        }
        widths = 0;
        if (loose >= SHORTEST_REACH && reaches)
            reaches[count] = (ffl_reach){.nodes = stem + i - loose, .length = loose};
        count += loose >= SHORTEST_REACH;
        loose = -1;
    }
    return count;
}

typedef struct wandering {
    shifting *s;
    ffl_reach *reaches;
} wandering;

static ffl_status migrate_reach(ffl_job *job, void *user, size_t i)
{
    const wandering *w = user;
    FFL_TRY(ffl_migrate(job, &w->s->migration, &w->reaches[i]));
    atomic_fetch_add(&w->s->bends, (size_t)w->reaches[i].count + w->reaches[i].bend_count / 2);
    return FFL_OK;
}

static ffl_status migrate_stem(ffl_job *job, void *user, size_t number)
{
    shifting *s = user;
    int length;
    const int *stem = ffl_stem_nodes(job, s->net.t, s->stems.ends[number], &length);
    if (!stem)
        return FFL_FAIL_MEMORY(job->error);
    const size_t count = (size_t)find_reaches(s, stem, length, NULL),
                 bytes = (size_t)length * sizeof *stem;
    if (!count)
        return FFL_OK;
    ffl_reach *reaches = s->reaches[number] =
        ffl_alloc_zeroed(job->context, 1, (count + 1) * sizeof *reaches + bytes);
    if (!reaches)
        return FFL_FAIL_MEMORY(job->error);
    find_reaches(s, memcpy(reaches + count + 1, stem, bytes), length, reaches);
    return ffl_parallel_for(job, count, migrate_reach, &(wandering){s, reaches});
}

static ffl_status lay_oxbows(ffl_job *job, const shifting *s, ffl_draft *d, int number)
{
    return ffl_lay_oxbows(job, d, s->reaches[number]);
}

static ffl_status lay_scars(ffl_job *job, const shifting *s, ffl_draft *d, int number)
{
    return ffl_lay_scars(job, d, s->reaches[number]);
}

typedef ffl_status stem_layer(ffl_job *job, const shifting *s, ffl_draft *d, int number);

/* The stems of one generation, which are shared out evenly among the drafts. */
typedef struct generation {
    const shifting *s;
    stem_layer *lay;
    int first, count, draft_count;
    int old_count; /* of the network's nodes */
    ffl_draft *drafts;
} generation;

static int first_stem(const generation *g, size_t draft)
{
    return g->first + (int)((int64_t)g->count * (int64_t)draft / g->draft_count);
}

static ffl_status lay_draft(ffl_job *job, void *user, size_t i)
{
    const generation *g = user;
    const ffl_mark mark = ffl_scratch_mark(job);
    ffl_draft draft = g->drafts[i]; /* off the cache lines of the others */
    ffl_status status = FFL_OK;
    for (int n = first_stem(g, i), end = first_stem(g, i + 1); n < end && status == FFL_OK; n++) {
        status = g->lay(job, g->s, &draft, n);
        ffl_scratch_rewind(job, mark);
    }
    g->drafts[i] = draft;
    return status;
}

static ffl_status renumber_stand_ins(ffl_job *job, void *user, size_t i)
{
    (void)job;
    const generation *g = user;
    const shifting *s = g->s;
    for (int number = first_stem(g, i); number < first_stem(g, i + 1); number++)
        for (int n = s->stems.ends[number], below = -1; n != below;
             below = n, n = s->net.t->nodes[n].above)
            s->stand_in[n] += s->stand_in[n] < g->old_count ? 0 : g->drafts[i].moved;
    return FFL_OK;
}

static ffl_status lay_generation(ffl_job *job, shifting *s, int first, int end, stem_layer *lay,
                                 ffl_draft *drafts)
{
    const int count = end - first;
    generation g = {s, lay, first, count, ffl_mini(count, DRAFTS), s->net.count, drafts};
    for (int i = 0; i < g.draft_count; i++)
        drafts[i].count = drafts[i].stem = 0;
    FFL_TRY(ffl_parallel_for(job, (size_t)g.draft_count, lay_draft, &g));
    FFL_TRY(ffl_network_add(job, &s->net, drafts, (size_t)g.draft_count));
    return ffl_parallel_for(job, lay == lay_stem ? (size_t)g.draft_count : 0, renumber_stand_ins, &g);
}

static ffl_status lay_all(ffl_job *job, shifting *s, ffl_draft *drafts)
{
    ffl_network *net = &s->net;
    /* Those that may wander are in the first generations. */
    const int *starts = s->stems.starts;
    int large = s->stems.count;
    while (large > 0 &&
           net->t->nodes[s->stems.ends[large - 1]].area < ffl_least_wandering_area(net->t->land))
        large--;
    FFL_TRY(ffl_parallel_for(job, (size_t)large, migrate_stem, s));
    net->capacity = (size_t)net->t->node_count * 9 / 8 + atomic_load(&s->bends);
    if (!(net->laid = FFL_ALLOC(job->context, ffl_laid_node, net->capacity)))
        return FFL_FAIL_MEMORY(job->error);
    for (int number = 0; number < s->stems.generations; number++)
        FFL_TRY(lay_generation(job, s, starts[number], starts[number + 1], lay_stem, drafts));
    for (int number = s->stems.generations - 1; number >= 0; number--)
        FFL_TRY(lay_generation(job, s, starts[number], starts[number + 1], lay_oxbows, drafts));
    FFL_TRY(lay_generation(job, s, 0, large, lay_scars, drafts));
    return ffl_network_keep(job, net);
}

static ffl_status survey(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *sediment = ffl_plane_in(&t->planes, &SEDIMENT), *amount, *tracts, *plugs;
    float *clearance = ffl_plane_in(&t->planes, &CLEARANCE);
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.sediment, band, t->level, &amount));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_PATCHES, band, t->level, &tracts));
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_SWELL, band, t->level, &plugs));
    for (int i = first; i < first + (int)box_count(band); i++) {
        /* Firm tracts hold a river nearly straight, and plugs of clay put elbows in its bends. */
        sediment[i] = ffl_ramp(0, 0.7f, amount[i - first]) *
                      (0.35f + 0.65f * ffl_ramp(-0.2f, 0.25f, tracts[i - first])) *
                      (0.15f + 0.85f * ffl_ramp(-0.6f, 0.2f, plugs[i - first]));
        clearance[i] = t->lake[i] || t->receiver[i] == OUTLET ? 0 : FFL_SEARCH_CELLS;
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
    FFL_TRY(ffl_chamfer_nearby(job, t, clearance, 1));
    shifting s = {.net = {.t = t,
                          .homes = ffl_plane_in(&t->planes, &HOMES),
                          .row_ends = FFL_SCRATCH(job, atomic_int, t->box.h + 1)},
                  .migration = {t, clearance, sediment},
                  .stand_in = FFL_SCRATCH(job, int, t->node_count)};
    FFL_TRY(ffl_find_stems(job, t, &s.stems));
    s.reaches = ffl_scratch(job, (size_t)s.stems.count * sizeof(void *));
    if (!s.net.row_ends || !s.stand_in || !s.reaches)
        return FFL_FAIL_MEMORY(job->error);
    for (int row = 0; row <= t->box.h; row++)
        atomic_init(&s.net.row_ends[row], 0);
    for (int n = 0; n < s.stems.count; n++)
        s.reaches[n] = NULL;
    ffl_draft drafts[DRAFTS];
    for (int i = 0; i < DRAFTS; i++)
        drafts[i] = (ffl_draft){.net = &s.net};

    const ffl_status status = lay_all(job, &s, drafts);
    for (int i = 0; i < DRAFTS; i++)
        ffl_free(job->context, drafts[i].nodes);
    ffl_free(job->context, s.net.laid);
    for (int n = 0; n < s.stems.count; n++) {
        for (ffl_reach *reach = s.reaches[n]; reach && reach->length; reach++) {
            ffl_free(job->context, reach->course);
            ffl_free(job->context, reach->bends);
            ffl_free(job->context, reach->past);
        }
        ffl_free(job->context, s.reaches[n]);
    }
    return status;
}

const ffl_stage ffl_shift_rivers = {
    .each_band = survey,
    .run = shift_rivers,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_lake_plane, &SEDIMENT, &CLEARANCE, &HOMES},
    .is_wanted = ffl_has_sediment};
