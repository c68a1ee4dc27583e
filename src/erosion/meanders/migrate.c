/* Each bank retreats by the curvature upstream of it, less that at the spot (Howard and Knutson 1984).
 * So bends grow, lean upstream and travel, until one meets the next and is cut off. */
#include "erosion/meanders/migrate.h"

#include "base/hash.h"
#include "erosion/channels.h"

#include <string.h>

enum { STEPS = 300, TIDY_EVERY = 4, OXBOW_LIFE = 140, SHORTEST_LOOP = 5, LONGEST_LOOP = 90, ROOM = 5 };

/* These are in widths of the river. */
static const float APART = 1.15f;  /* points of the course */
static const float MEMORY = 1.45f; /* how far upstream a bend is felt; meanders are 8 times as long */
static const float NECK = 1.5f;    /* a loop is cut off when its neck is this narrow */
static const float RATE = 0.24f;   /* a step's retreat, at a bend whose radius is one width */

static const float STEEPEST = 0.01f; /* of a river that wanders */

bool ffl_may_wander(const ffl_migration *m, int n)
{
    const ffl_terrain *t = m->t;
    const ffl_river_node *node = &t->nodes[n];
    return !node->is_still && !node->is_start && node->next != n && node->slope < STEEPEST &&
           t->height[node->sample] > t->land->settings.sea_level &&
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

/* Wide rivers are moved as if they were no wider than a cell, to keep their links short. */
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

/* From 1 on the flood plain, through less on terraces, to 0 at a bluff, near still water, or where the
 * ground is too low. */
static float softness(const ffl_migration *m, const ffl_bend *p, float x, float z)
{
    const ffl_terrain *t = m->t;
    const int i = (int)z * t->box.w + (int)x;
    if (m->clearance[i] < 3)
        return 0;
    const float cell = cell_size(t->level), usual = 0.02f * cell + 0.3f * sqrtf(p->width * cell);
    const float bank =
        ffl_bilinear(t->height + i, t->box.w, x - (float)(int)x, z - (float)(int)z) - p->water;
    const float tall = bank / (usual + 1);
    return bank < 0.3f * usual ? 0
                               : 0.55f * ffl_ramp(2.8f, 1.5f, tall) + 0.45f * ffl_ramp(5, 2.5f, tall);
}

static void erode_banks(const ffl_migration *m, const ffl_bend *from, int count, ffl_bend *to)
{
    float felt = 0, last = 0, behind = distance(&from[0], &from[1]);
    to[0] = from[0];
    to[count - 1] = from[count - 1];
    for (int i = 1; i < count - 1; i++) {
        const ffl_bend *a = &from[i - 1], *p = &from[i], *b = &from[i + 1];
        const float width = gauge(p), ahead = distance(p, b), chord = distance(a, b) + 1e-6f;
        const float turn = (p->x - a->x) * (b->z - p->z) - (p->z - a->z) * (b->x - p->x);
        const float bend = ffl_clampf(2 * width * turn / (behind * ahead * chord + 1e-9f), -1, 1);
        felt = ffl_lerp(felt, 0.5f * (bend + last), behind / (MEMORY * width + 0.5f * behind));
        const float push = RATE * width * p->pace * (2.5f * felt - bend) / chord;
        const float east = push * (b->z - a->z), south = -push * (b->x - a->x);
        /* A river may always straighten, which takes it away from what holds it. */
        const float share =
            push * bend < 0 && bend * bend > 0.1f ? 1 : softness(m, p, p->x + east, p->z + south);
        to[i] = *p;
        to[i].x = ffl_clampf(p->x + share * east, 2, (float)(m->t->box.w - 3));
        to[i].z = ffl_clampf(p->z + share * south, 2, (float)(m->t->box.h - 3));
        last = bend;
        behind = ahead;
    }
}

static ffl_status cut_necks(ffl_job *job, const ffl_migration *m, ffl_bend *p, int *count, bool is_late)
{
    int end = 0;
    for (int i = 0; i < *count; i++) {
        p[end++] = p[i];
        const float width = gauge(&p[i]);
        for (int j = i + SHORTEST_LOOP; j < ffl_mini(i + LONGEST_LOOP, *count); j++) {
            const float gap = distance(&p[i], &p[j]) / width - NECK;
            if (gap < 0) {
                if (is_late)
                    FFL_TRY(m->cut_off(job, m->user, p + i + 1, j - i - 1));
                i = j - 1;
                break;
            }
            j += (int)(gap / (1.5f * APART));
        }
    }
    *count = end;
    return FFL_OK;
}

static ffl_bend bend_of(const ffl_migration *m, const int *reach, int length, int n)
{
    const ffl_river_node *node = &m->t->nodes[reach[n]];
    const float width = node->width / cell_size(m->t->level);
    const float inside = (float)ffl_mini(n, length - 1 - n);
    const float loose = ffl_ramp(0, 2 + 3 * width, inside);
    const float dice = ffl_hash_unit(ffl_hash(m->t->land->settings.seed, (uint64_t)node->sample + 400));
    return (ffl_bend){node->channel_x + loose * width * (dice - 0.5f),
                      node->channel_z,
                      (float)n,
                      width,
                      node->water,
                      loose * (0.55f + 0.45f * dice) * ffl_ramp(0, 0.7f, m->sediment[node->sample]) *
                          ffl_ramp(0.012f, 0.003f, node->slope)};
}

ffl_status ffl_migrate(ffl_job *job, const ffl_migration *m, const int *reach, int length,
                       ffl_bend **course, int *count)
{
    float links = (float)length;
    for (int n = 1; n < length; n++) {
        const ffl_bend a = bend_of(m, reach, length, n - 1), b = bend_of(m, reach, length, n);
        links += distance(&a, &b) / (APART * gauge(&b));
    }
    const int room = ROOM * (int)links;
    ffl_bend *p = *course = FFL_SCRATCH(job, ffl_bend, 2 * room);
    ffl_bend *other = FFL_SCRATCH(job, ffl_bend, 2 * room);
    if (!p || !other)
        return FFL_FAIL_MEMORY(job->error);
    for (int n = 0; n < length; n++)
        other[n] = bend_of(m, reach, length, n);
    *count = respace(other, length, p, room);
    for (int step = 0; step<STEPS && * count> 2; step += TIDY_EVERY) {
        for (int n = 0; n < TIDY_EVERY; n += 2) {
            erode_banks(m, p, *count, other);
            erode_banks(m, other, *count, p);
        }
        FFL_TRY(cut_necks(job, m, p, count, step >= STEPS - OXBOW_LIFE));
        memcpy(other, p, (size_t)*count * sizeof *p);
        *count = respace(other, *count, p, step + TIDY_EVERY < STEPS ? room : 2 * room);
    }
    return ffl_job_poll(job);
}
