/* Cuts a way out of each hollow where the bound allows (after Lindsay 2016), and floods the rest.
 *
 * A flood from the outlets, lowest ground first, gives each sample a way back over the lowest pass.
 * Where the floor of the bound along that way is low enough, a pit's height is carried down it. */
#include "erosion/carve/solve.h"

#include <string.h>

#ifdef __GNUC__
#define PREFETCH(address) __builtin_prefetch(address, 1)
#else
#define PREFETCH(address) ((void)(address))
#endif

enum { WORD = 64, MOST_BUCKETS = WORD * WORD * WORD, POLL_SAMPLES = 1 << 16, UNSEEN = 255 };

/* A pit may be filled by this share of its room, to meet the cut. */
static const float FILLED_SHARE = 0.25f;

static const float LEAST_SILT = 1.6f, NOISY_SILT = 24; /* its slope, in least slopes */

const ffl_plane ffl_ponded_plane = {sizeof(uint8_t), .kept = false};

/* Samples by buckets of height, first come first served within one. Three tiers of bits find the
 * lowest. */
typedef struct queue {
    int *next;
    struct bucket {
        int first, last;
    } * buckets;
    uint64_t top, middle[WORD], bottom[WORD * WORD];
    float lowest, rate, highest_bucket;
} queue;

static int lowest_bit(uint64_t word)
{
    const float alone = (float)(word & (0 - word));
    uint32_t bits;
    memcpy(&bits, &alone, sizeof bits);
    return (int)(bits >> 23) - 127;
}

static void push(queue *q, int i, float height)
{
    const int b = (int)ffl_clampf((height - q->lowest) * q->rate, 0, q->highest_bucket);
    const uint64_t bit = (uint64_t)1 << b % WORD;
    *(q->bottom[b / WORD] & bit ? &q->next[q->buckets[b].last] : &q->buckets[b].first) = i;
    q->buckets[b].last = i;
    q->bottom[b / WORD] |= bit;
    q->middle[b / WORD / WORD] |= (uint64_t)1 << b / WORD % WORD;
    q->top |= (uint64_t)1 << b / WORD / WORD;
}

static int lowest_bucket(const queue *q)
{
    const int high = lowest_bit(q->top), word = high * WORD + lowest_bit(q->middle[high]);
    return word * WORD + lowest_bit(q->bottom[word]);
}

static int pop(queue *q)
{
    const int b = lowest_bucket(q), word = b / WORD, high = word / WORD, i = q->buckets[b].first;
    if (i != q->buckets[b].last)
        q->buckets[b].first = q->next[i];
    else if (!(q->bottom[word] &= q->bottom[word] - 1) && !(q->middle[high] &= q->middle[high] - 1))
        q->top &= q->top - 1;
    return i;
}

typedef struct breach {
    ffl_terrain *t;
    uint8_t *back; /* by sample: the way by which the flood came */
    int *order;    /* of the land, as it was reached */
    int offsets[WAYS];
} breach;

/* Silt rises least where the noise is 0, so rivers wind across it along those lines. */
static void silt_up(ffl_terrain *t, int i, float below, float run, const float *noise)
{
    if (t->height[i] > below + run * (LEAST_SILT + NOISY_SILT) * least_slope(below))
        return;
    const bool is_dry = !(t->receiver[i] & WAY_FIXED);
    const float top =
        is_dry ? ffl_just_above(t, i, below,
                                run * (LEAST_SILT + NOISY_SILT * ffl_minf(noise[i] * noise[i], 1)))
               : below;
    if (top <= t->height[i])
        return;
    /* A lake's bed rises with it, or the new shore would stand on a wall. */
    if (!is_dry)
        ((float *)ffl_plane_in(&t->planes, &ffl_uncut_plane))[i] += top - t->height[i];
    t->steepness[i] += top - t->height[i];
    t->height[i] = top;
}

/* With `noise`, it also silts up what it floods, and needs finer buckets to feel so slight a slope. */
static ffl_status flood(ffl_job *job, ffl_terrain *t, const float *noise, breach *b)
{
    const int w = t->box.w, count = (int)box_count(t->box),
              buckets = ffl_mini(4 * count, noise ? MOST_BUCKETS : MOST_BUCKETS / 8);
    *b = (breach){t, FFL_SCRATCH(job, uint8_t, count), FFL_SCRATCH(job, int, t->land_count + 1), {0}};
    for (int way = 0; way < WAYS; way++)
        b->offsets[way] = way_offset(way, w);
    const ffl_mark mark = ffl_scratch_mark(job);
    queue *q = FFL_SCRATCH(job, queue, 1);
    int *links = FFL_SCRATCH(job, int, count), reached = 0;
    struct bucket *ends = FFL_SCRATCH(job, struct bucket, buckets);
    if (!b->back || !b->order || !q || !links || !ends)
        return FFL_FAIL_MEMORY(job->error);
    memset(q, 0, sizeof *q);
    q->next = links;
    q->buckets = ends;
    q->lowest = ffl_maxf(t->land->low, t->land->deep);
    q->rate = (float)buckets / (t->land->high - q->lowest + 1e-3f);
    q->highest_bucket = (float)(buckets - 1);
    for (int i = 0; i < count; i++)
        b->back[i] = t->receiver[i] == OUTLET ? OUTLET : UNSEEN;
    for (int i = w + 1; i < count - w - 1; i++) {
        const uint8_t *at = b->back + i;
        if (*at == OUTLET && (at[-w - 1] | at[-w] | at[1 - w] | at[-1] | at[1] | at[w - 1] | at[w] |
                              at[w + 1]) == UNSEEN)
            push(q, i, t->height[i]);
    }
    for (int turn = 0; q->top; turn++) {
        if (turn % POLL_SAMPLES == 0)
            FFL_TRY(ffl_job_poll(job));
        const int i = pop(q);
        if (q->top) {
            const int coming = q->buckets[lowest_bucket(q)].first;
            for (int at = coming - w; at <= coming + w; at += w) {
                PREFETCH(b->back + at);
                PREFETCH(t->height + at);
                PREFETCH(links + at);
            }
        }
        uint64_t open = 0;
        for (int way = 0; way < WAYS; way++)
            open |= (uint64_t)(b->back[i + b->offsets[way]] >> 7) << way;
        for (; open; open &= open - 1) {
            const int way = lowest_bit(open), j = i + b->offsets[way];
            b->back[j] = (uint8_t)(way ^ 1);
            b->order[reached++] = j;
            if (noise)
                silt_up(t, j, t->height[i], cell_size(t->level) * way_length(way), noise);
            push(q, j, t->height[j]);
        }
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* Cells wider than the source's blur a gorge into a dam. A cut through such a dam is no real cut, so it
 * may pass the bound, by about the fall across a cell. */
static float blur_at(const breach *b, int i)
{
    const float *source = b->t->target + i;
    float most = 0;
    for (int way = 0; way < WAYS; way++)
        most = ffl_maxf(most, source[b->offsets[way]] - *source);
    return most;
}

static bool is_pit(const breach *b, const float *height, int i)
{
    for (int way = 0; way < WAYS; way++)
        if (height[i + b->offsets[way]] < height[i])
            return false;
    return true;
}

static void cut_ways_out(const breach *b, float *least, uint8_t *is_cut)
{
    ffl_terrain *t = b->t;
    const float cell = cell_size(t->level);
    const bool is_blurred = t->level > t->land->solve_level || t->land->settings.only_drains;
    for (int i = 0, count = (int)box_count(t->box); i < count; i++) {
        least[i] = t->receiver[i] == OUTLET ? t->height[i]
                                            : ffl_floor_of(t, i) - (is_blurred ? blur_at(b, i) : 0);
        is_cut[i] = t->receiver[i] != OUTLET && is_pit(b, t->height, i);
    }
    for (int n = 0; n < t->land_count; n++) {
        const int i = b->order[n];
        least[i] = ffl_maxf(least[i], least[i + b->offsets[b->back[i]]]);
    }
    for (int n = t->land_count - 1; n >= 0; n--) {
        const int i = b->order[n], j = i + b->offsets[b->back[i]];
        if (!is_cut[i])
            continue;
        is_cut[i] = least[i] <= ffl_maxf(t->height[i], t->target[i] + FILLED_SHARE * t->headroom[i]);
        const float wanted = ffl_maxf(t->height[i] - 1.5f * cell * least_slope(t->height[i]), least[j]);
        if (is_cut[i] && wanted < t->height[j]) {
            t->height[j] = wanted;
            is_cut[j] = 1;
        }
    }
}

/* What is still no higher than its way out lies under water. */
static void fill_the_rest(const breach *b)
{
    ffl_terrain *t = b->t;
    for (int n = 0; n < t->land_count; n++) {
        const int i = b->order[n], j = i + b->offsets[b->back[i]];
        if (t->height[i] > t->height[j])
            continue;
        t->height[i] = t->height[j];
        t->receiver[i] = b->back[i] | WAY_FIXED;
    }
}

static ffl_status breach_hollows(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    breach b;
    FFL_TRY(flood(job, t, NULL, &b));
    float *least = FFL_SCRATCH(job, float, count);
    uint8_t *is_cut = FFL_SCRATCH(job, uint8_t, count);
    if (!least || !is_cut)
        return FFL_FAIL_MEMORY(job->error);
    cut_ways_out(&b, least, is_cut);
    fill_the_rest(&b);
    return FFL_OK;
}

const ffl_stage ffl_breach_hollows = {
    .run = breach_hollows,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_target_plane, &ffl_room_plane},
    .is_wanted = ffl_is_carved};

ffl_status ffl_silt_hollows(ffl_job *job, ffl_terrain *t, const float *noise)
{
    breach b;
    return flood(job, t, noise, &b);
}

/* Takes the water off again, for the next level or for the lakes, and notes what this level wore away.
 */
static ffl_status empty_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const float *uncut = ffl_plane_in(&t->planes, &ffl_uncut_plane);
    float *worn = ffl_plane_in(&t->planes, &ffl_worn_plane);
    uint8_t *ponded = ffl_plane_in(&t->planes, &ffl_ponded_plane);
    for (int i = first, end = first + (int)box_count(band); i < end; i++) {
        if (t->receiver[i] & WAY_FIXED) {
            ponded[i] =
                t->height[i] > ffl_maxf(t->target[i], uncut[i]) + 1.1f * FILLED_SHARE * t->headroom[i];
            t->height[i] = ffl_minf(t->height[i], uncut[i]);
            t->receiver[i] &= WAY_MASK;
        }
        worn[i] += t->receiver[i] == OUTLET ? 0 : t->height[i] - uncut[i];
    }
    return FFL_OK;
}

const ffl_stage ffl_empty_hollows = {
    .each_band = empty_band,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_target_plane, &ffl_room_plane,
               &ffl_uncut_plane, &ffl_worn_plane, &ffl_ponded_plane, &ffl_headroom_plane},
    .is_wanted = ffl_is_carved};
