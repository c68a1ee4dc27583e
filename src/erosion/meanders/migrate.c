/* A river's banks retreat, so its bends grow, lean upstream and travel, until one meets the next and is
 * cut off. */
#include "erosion/meanders/migrate.h"

#include "base/hash.h"
#include "base/memory.h"
#include "erosion/channels.h"
#include "erosion/hills.h"
#include "erosion/meanders/banks.h"
#include "erosion/meanders/network.h"
#include "erosion/stream_levels.h"
#include "erosion/wave.h"

#include <string.h>

enum { STEPS = 300, TIDY_EVERY = 4, COURSE_EVERY = 72, ROOM = 5, ROUNDINGS = 20 };

static const float APART = 1.15f; /* widths of the river between points of the course */
static const float SWING = 1.1f,
                   SWING_NODES = 9;  /* of the old bends in a fill: their size and length */
static const float STEEPEST = 0.01f; /* of a river that wanders */

bool ffl_may_wander(const ffl_migration *m, int n)
{
    const ffl_terrain *t = m->t;
    const ffl_river_node *node = &t->nodes[n];
    return !node->is_still && !node->is_gate && !node->is_start && node->next != n &&
           node->slope < STEEPEST && t->height[node->sample] > t->land->settings.sea_level &&
           node->area >= ffl_least_wandering_area(t->land) && m->sediment[node->sample] > 0;
}

static float distance(const ffl_bend *a, const ffl_bend *b)
{
    return sqrtf((a->x - b->x) * (a->x - b->x) + (a->z - b->z) * (a->z - b->z));
}

static ffl_bend between(const ffl_bend *a, const ffl_bend *b, float t)
{
    return (ffl_bend){ffl_lerp(a->x, b->x, t),
                      ffl_lerp(a->z, b->z, t),
                      ffl_lerp(a->along, b->along, t),
                      ffl_lerp(a->width, b->width, t),
                      ffl_clampf(ffl_lerp(a->water, b->water, t), b->water, a->water),
                      ffl_lerp(a->pace, b->pace, t)};
}

static float gauge(const ffl_bend *p)
{
    return ffl_minf(p->width, 1);
}

/* Drops points that crowd, and halves long links while there is room. Returns the new count. */
static int respace(const ffl_bend *from, int count, ffl_bend *to, int room)
{
    int end = 1;
    to[0] = from[0];
    for (int i = 1; i < count; i++) {
        const ffl_bend last = to[end - 1];
        const float links = distance(&last, &from[i]) / (APART * gauge(&from[i]));
        if (links < 0.65f && i < count - 1)
            continue;
        const int parts =
            links < 1.45f ? 1 : ffl_mini((int)(links + 0.6f), room - end - (count - i) + 1);
        for (int part = 1; part < parts; part++)
            to[end++] = between(&last, &from[i], (float)part / (float)parts);
        to[end++] = from[i];
    }
    return end;
}

/* A course starts as straight links between nodes, whose corners a slow river would keep. This rounds
 * them over about half a cell, however close its points are. */
static void round_corners(ffl_bend *p, int count)
{
    for (int pass = 0; pass < ROUNDINGS; pass++) {
        ffl_bend before = p[0];
        for (int i = 1; i < count - 1; i++) {
            const ffl_bend at = p[i];
            const float close = ffl_minf(0.17f / gauge(&at), 1), pull = 0.25f * close * close;
            p[i].x += pull * ((before.x - at.x) + (p[i + 1].x - at.x));
            p[i].z += pull * ((before.z - at.z) + (p[i + 1].z - at.z));
            before = at;
        }
    }
}

static bool make_banks(ffl_job *job, const ffl_migration *m, int most, ffl_banks *b)
{
    const ffl_terrain *t = m->t;
    *b = (ffl_banks){.height = t->height,
                     .clearance = m->clearance,
                     .sediment = m->sediment,
                     .columns = t->box.w,
                     .rows = t->box.h,
                     .cell = cell_size(t->level),
                     .belt = ffl_belt_depth(t)};
    float **const arrays[] = {&b->x,    &b->z,      &b->width,    &b->water,    &b->pace, &b->bend,
                              &b->felt, &b->memory, &b->across_x, &b->across_z, &b->chord};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        if (!(*arrays[i] = FFL_SCRATCH(job, float, most + FFL_BANKS_PADDING)))
            return false;
        memset(*arrays[i], 0, (size_t)(most + FFL_BANKS_PADDING) * sizeof(float));
    }
    return true;
}

static void erode_banks(const ffl_bank_kernels *kernels, ffl_banks *b, ffl_bend *p, int count)
{
    b->count = count;
    for (int i = 0; i < count; i++) {
        b->x[i] = p[i].x;
        b->z[i] = p[i].z;
        b->width[i] = p[i].width;
        b->water[i] = p[i].water;
        b->pace[i] = p[i].pace;
    }
    for (int step = 0; step < TIDY_EVERY; step++)
        kernels->erode(b);
    for (int i = 0; i < count; i++) {
        p[i].x = b->x[i];
        p[i].z = b->z[i];
    }
}

static ffl_status remember(ffl_job *job, ffl_reach *reach, const ffl_bend *from, ffl_old_course old)
{
    old.first = reach->bend_count;
    ffl_bend *bends = ffl_grow(job->context, reach->bends, &reach->bend_capacity,
                               old.first + (size_t)old.count, sizeof *bends);
    if (!bends)
        return FFL_FAIL_MEMORY(job->error);
    reach->bends = bends;
    ffl_old_course *past =
        ffl_grow(job->context, reach->past, &reach->past_capacity, reach->past_count + 1, sizeof old);
    if (!past)
        return FFL_FAIL_MEMORY(job->error);
    reach->past = past;
    memcpy(bends + old.first, from, (size_t)old.count * sizeof *bends);
    reach->bend_count += (size_t)old.count;
    past[reach->past_count++] = old;
    return FFL_OK;
}

/* The point that closes a loop with point `i`, or else the next. */
static int across_neck(const ffl_bend *p, int count, int i)
{
    for (int j = i + FFL_SHORTEST_LOOP; j < ffl_mini(i + FFL_LONGEST_LOOP, count); j++) {
        const float gap = distance(&p[i], &p[j]) / gauge(&p[i]) - FFL_NECK;
        if (gap < 0)
            return j;
        j += (int)(gap / (1.5f * APART));
    }
    return i + 1;
}

/* Copies the course without its loops, which the reach gets. */
static ffl_status cut_necks(ffl_job *job, const ffl_bend *p, const float *near, int *count,
                            ffl_bend *to, ffl_reach *reach, float age)
{
    int end = 0;
    for (int i = 0, next; i < *count; i = next) {
        to[end++] = p[i];
        next = near[i] > 0 ? across_neck(p, *count, i) : i + 1;
        if (next > i + 1)
            FFL_TRY(remember(job, reach, p + i + 1, (ffl_old_course){0, next - i - 1, age, true}));
    }
    *count = end;
    return FFL_OK;
}

/* A great river would loop too tightly for its width, and the arms of a delta hardly wander. */
static float trunk_pace(const ffl_river_node *node, float width)
{
    return (1 - 0.5f * ffl_ramp(1, 2.5f, width)) * (0.35f + 0.65f * ffl_ramp(0, 6, node->water));
}

float ffl_openness(const ffl_terrain *t, int sample, float water)
{
    float highest = water;
    for (int way = 0; way < WAYS; way++)
        highest = ffl_maxf(highest, t->height[ffl_clampi(sample + 2 * way_offset(way, t->box.w), 0,
                                                         (int)box_count(t->box) - 1)]);
    return ffl_ramp(0.9f, 0.35f, (highest - water) / cell_size(t->level));
}

/* On top of its fill, a river once swung in bends far wider than it makes now. They are in cells. */
static float swing_of(const ffl_migration *m, const int *reach, int n)
{
    const ffl_river_node *node = &m->t->nodes[reach[n]];
    if (!ffl_has_fill(m->t->land))
        return 0;
    const float turns = (float)(n + reach[0] % 97) / SWING_NODES;
    return SWING * ffl_openness(m->t, node->sample, node->water) *
           ffl_ramp(5, FFL_SEARCH_CELLS, m->clearance[node->sample]) *
           ffl_wave(turns + 0.3f * ffl_wave(0.43f * turns)) * (0.65f + 0.35f * ffl_wave(0.27f * turns));
}

static ffl_bend bend_of(const ffl_migration *m, const int *reach, int length, int n)
{
    const ffl_river_node *node = &m->t->nodes[reach[n]];
    const float width = node->width / cell_size(m->t->level);
    const float inside = (float)ffl_mini(n, length - 1 - n);
    const float loose = ffl_ramp(0, 2 + 3 * width, inside);
    const float dice = ffl_hash_unit(ffl_hash(m->t->land->settings.seed, (uint64_t)node->sample + 400));
    const ffl_river_node *a = &m->t->nodes[reach[ffl_maxi(n - 2, 0)]],
                         *b = &m->t->nodes[reach[ffl_mini(n + 2, length - 1)]];
    const float east = b->valley_x - a->valley_x, south = b->valley_z - a->valley_z;
    const float aside =
        swing_of(m, reach, n) * ffl_ramp(0, 4, inside) / (sqrtf(east * east + south * south) + 0.5f);
    return (ffl_bend){node->channel_x + loose * width * (dice - 0.5f) - aside * south,
                      node->channel_z + aside * east,
                      (float)n,
                      width,
                      node->water,
                      loose * (0.6f + 0.6f * dice) * (0.15f + 0.85f * ffl_ramp(0.15f, 0.45f, width)) *
                          (node->is_trunk ? trunk_pace(node, width) : 1) *
                          ffl_ramp(0.012f, 0.003f, node->slope)};
}

ffl_status ffl_migrate(ffl_job *job, const ffl_migration *m, ffl_reach *reach)
{
    const int *nodes = reach->nodes, length = reach->length;
    float links = (float)length;
    for (int n = 1; n < length; n++) {
        const ffl_bend a = bend_of(m, nodes, length, n - 1), b = bend_of(m, nodes, length, n);
        links += distance(&a, &b) / (APART * gauge(&b));
    }
    const int room = ROOM * (int)links;
    ffl_bend *p = FFL_SCRATCH(job, ffl_bend, 2 * room), *other = FFL_SCRATCH(job, ffl_bend, 2 * room);
    float *near = FFL_SCRATCH(job, float, room);
    ffl_banks banks;
    if (!p || !other || !near || !make_banks(job, m, room, &banks))
        return FFL_FAIL_MEMORY(job->error);
    const ffl_bank_kernels *kernels = FFL_PICK_KERNELS(ffl_bank, job->context);
    for (int n = 0; n < length; n++)
        other[n] = bend_of(m, nodes, length, n);
    int count = respace(other, length, p, room);
    round_corners(p, count);
    for (int step = 0; count > 2 && step < STEPS; step += TIDY_EVERY) {
        const float age = 1 - (float)step / STEPS;
        if (step % COURSE_EVERY == TIDY_EVERY)
            FFL_TRY(remember(job, reach, p, (ffl_old_course){0, count, age, false}));
        erode_banks(kernels, &banks, p, count);
        kernels->find_necks(&banks, near);
        FFL_TRY(cut_necks(job, p, near, &count, other, reach, age));
        count = respace(other, count, p, step + TIDY_EVERY < STEPS ? room : 2 * room);
    }
    reach->course = FFL_ALLOC(job->context, ffl_bend, count);
    if (!reach->course)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(reach->course, p, (size_t)count * sizeof *p);
    reach->count = count;
    return FFL_OK;
}
