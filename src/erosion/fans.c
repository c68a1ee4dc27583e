/* Where a steep stream runs out onto flat ground or into water, it drops its gravel as a cone. The cone
 * grows back up the stream, until its apex meets the bed. */
#include "erosion/fans.h"

#include "base/hash.h"
#include "erosion/ice.h"

static const float RADIUS_M = 650;  /* of a fan under 1 km2 of catchment, from the foot of the slope */
static const float FEEDING_M = 900; /* the length of stream whose slope feeds a fan */
static const float AHEAD_M = 250;   /* and whose slope must be gentle below it */
static const float LEAST_LUCK = 0.2f; /* some streams bring little gravel */
static const float DELTA = 0.7f;      /* the most radius in the sea, against that on land */
static const float LARGER = 2.5f;     /* a fan must not dam a stream of this many times its catchment */
static const float ROOM = 0.8f;       /* so it covers at most this share of the way there */
static const float LOBES = 0.22f;     /* the share by which its radius varies */
static const float RISE_M = 150;      /* from toe to apex, of the very largest */
static const float HALF_RISE_M = 520; /* the radius of one that rises half as much */

static const ffl_plane FANS = {sizeof(ffl_fan), .kept = false};

static float slope_of_fan(const ffl_land *land, float radius)
{
    const float scale = ffl_ice_scale(land);
    return RISE_M * scale / (radius + HALF_RISE_M * scale);
}

typedef struct heaping {
    const ffl_land *land;
    const float *ground, *lobes;
    float *cone;
} heaping;

/* The cone runs on past its radius, and thins out even where the ground falls away. Under the sea it
 * plunges instead. */
static void heap_row(const ffl_sweep_row *row, void *user)
{
    const heaping *h = user;
    const float *restrict ground = h->ground + row->first, *restrict lobes = h->lobes + row->first;
    float *restrict cone = h->cone + row->first;
    const float radius = row->station.size, level = row->station.level, reach = row->reach;
    const float rise = radius * slope_of_fan(h->land, radius), shore = h->land->deep;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i] / radius * (1 + LOBES * lobes[i]),
                    left = ffl_maxf(1 - row->out[i] / reach, 0);
        const float top = level - rise * out * (1.15f - 0.15f * out), far = ffl_maxf(0.35f - left, 0);
        const float most = ffl_maxf(ground[i], shore) + 1.4f * rise * left;
        cone[i] = ffl_maxf(cone[i], ffl_minf(top, most) - radius * far * far * far / (left + 1e-6f));
    }
}

static const ffl_section CONE = {1.7f, 0, heap_row};

typedef struct feeding {
    const int *donors;
    const float *room;
    ffl_fan *fans;
    float *slope; /* and then its mean over the stream below */
    float
        *fed; /* its mean over the stream above; and then the radius of the fan that buries the entry */
    float *depth; /* of that fan */
    int *mouth;   /* the sample where the entry's stream ends, or joins a larger one */
} feeding;

static float fall_of(const ffl_terrain *t, const ffl_basins *b, int q)
{
    const float shore = t->trunks ? -INFINITY : t->land->deep;
    return ffl_maxf(t->height[b->sample[q]], shore) -
           ffl_maxf(t->height[b->sample[b->below[q]]], shore);
}

static void feed(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const feeding f = *(const feeding *)user;
    const float cell = cell_size(t->level), rate = cell / (cell + FEEDING_M * ffl_ice_scale(t->land));
    for (int q = b->count - 1; q >= b->outlets; q--) {
        f.slope[q] = fall_of(t, b, q) / (cell * cells_to_receiver(t, b, q));
        f.fed[q] = f.donors[q] == q ? 0 : ffl_lerp(f.fed[f.donors[q]], f.slope[q], rate);
    }
}

static float metres_between(const ffl_terrain *t, int i, int j)
{
    const int w = t->box.w, east = j % w - i % w, south = j / w - i / w;
    return cell_size(t->level) * sqrtf((float)(east * east + south * south));
}

static void find_apexes(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const feeding f = *(const feeding *)user;
    const float cell = cell_size(t->level), largest = ffl_largest_station(t, &CONE);
    const float scale = ffl_ice_scale(t->land), rate = cell / (cell + AHEAD_M * scale);
    const uint64_t seed = ffl_hash(t->land->settings.seed, 930);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], below = b->below[q];
        const float fed = f.fed[q], gravel = f.fans[i].radius, ahead = f.slope[below];
        f.slope[q] = ffl_lerp(ahead, f.slope[q], rate);
        f.fans[i].radius = f.depth[q] = f.fed[q] = 0;
        f.mouth[q] = below >= b->mouths && b->catchment[below] < LARGER * b->catchment[q]
                         ? f.mouth[below]
                         : b->sample[below];
        if (b->catchment[q] < 8 * cell * cell)
            continue;
        float radius = 0, depth = 0;
        if (f.donors[below] == q && f.depth[below] > 0)
            radius = f.fed[below], depth = f.depth[below];
        if (ahead < 0.5f * fed && (t->trunks || t->height[i] > t->land->deep)) {
            const float luck =
                ffl_hash_unit(ffl_mix(seed + (uint32_t)(t->first_dice + (uint32_t)f.mouth[q])));
            const bool is_drowned = !t->trunks && t->height[b->sample[below]] < t->land->deep;
            const float room = ffl_minf(metres_between(t, b->sample[below], f.mouth[q]),
                                        f.room ? f.room[b->sample[below]] : INFINITY);
            const float full = RADIUS_M * sqrtf(gravel * scale * sqrtf(1e-6f * b->catchment[q])) *
                               (LEAST_LUCK + luck * luck) * (is_drowned ? DELTA * luck : 1);
            const float slope = slope_of_fan(t->land, full);
            const float wanted =
                full * ffl_ramp(0.5f * slope, 2 * slope, fed) * ffl_ramp(slope, 0.4f * slope, ahead);
            const float own = ffl_minf(wanted, ROOM * room);
            if (own * slope_of_fan(t->land, own) > depth)
                radius = own, depth = own * slope_of_fan(t->land, own);
        }
        if (radius < 1.2f * cell)
            continue;
        const float run = cell * cells_to_receiver(t, b, q);
        radius += 0.7f * run;
        depth += 0.7f * run * slope_of_fan(t->land, radius) - fall_of(t, b, q);
        if (depth > 0 && radius < largest)
            f.fed[q] = radius, f.depth[q] = depth;
        else
            f.fans[i] = (ffl_fan){ffl_minf(radius, largest), t->height[i] + ffl_minf(depth, 0)};
    }
}

ffl_status ffl_find_fans(ffl_job *job, ffl_terrain *t, const ffl_basins *b, const int *donors,
                         const float *room, ffl_fan *fans)
{
    feeding f = {donors,
                 room,
                 fans,
                 FFL_SCRATCH(job, float, b->count),
                 FFL_SCRATCH(job, float, b->count),
                 FFL_SCRATCH(job, float, b->count),
                 FFL_SCRATCH(job, int, b->count)};
    if (!f.slope || !f.fed || !f.depth || !f.mouth)
        return FFL_FAIL_MEMORY(job->error);
    for (int q = 0; q < b->outlets; q++)
        f.slope[q] = f.depth[q] = 0;
    FFL_TRY(ffl_walk(job, t, b, FFL_DOWNSTREAM, feed, &f));
    return ffl_walk(job, t, b, FFL_UPSTREAM, find_apexes, &f);
}

static ffl_status set_out_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const ffl_fan *fans = user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    for (int i = first; i < first + (int)box_count(band); i++)
        stations[i] = (ffl_station){.level = fans[i].level, .size = fans[i].radius};
    return FFL_OK;
}

static ffl_status heap_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *cone = FFL_SCRATCH(job, float, box_count(band)), *height = t->height + first;
    if (!cone)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < box_count(band); i++)
        cone[i] = height[i];
    float *lobes;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_LOBES, &lobes));
    ffl_sweep(t, band, &CONE, &(heaping){t->land, height, lobes, cone});
    for (size_t i = 0; i < box_count(band); i++)
        if (t->receiver[first + i] != OUTLET)
            height[i] = cone[i];
    return FFL_OK;
}

ffl_status ffl_heap_fans(ffl_job *job, ffl_terrain *t, ffl_fan *fans)
{
    FFL_TRY(ffl_each_band(job, t, set_out_band, fans));
    return ffl_each_swept_band(job, t, heap_band, NULL);
}

/* Land with frost has its fans already. */
static ffl_status weigh_gravel(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_fan *fans = (ffl_fan *)ffl_plane_in(&t->planes, &FANS) + first;
    float *sediment, *ice;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.sediment, band, t->level, &sediment));
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.ice, band, t->level, &ice));
    for (size_t i = 0; i < box_count(band); i++)
        fans[i].radius =
            t->receiver[first + i] == OUTLET ? 0 : sediment[i] * (1 - ffl_frost_share(ice[i]));
    return FFL_OK;
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    int *donors;
    FFL_TRY(ffl_main_donors(job, t, b, &donors));
    return ffl_find_fans(job, t, b, donors, NULL, ffl_plane_in(&t->planes, &FANS));
}

static ffl_status build_fans(ffl_job *job, ffl_terrain *t)
{
    FFL_TRY(ffl_heap_fans(job, t, ffl_plane_in(&t->planes, &FANS)));
    return ffl_fill_hollows.run(job, t);
}

static bool lacks_fans(const ffl_land *land)
{
    return ffl_has_sediment(land) && ffl_frost_share(land->settings.drives.ice.low) < 1;
}

const ffl_stage ffl_build_fans = {
    .each_band = weigh_gravel,
    .each_basin = set_out,
    .run = build_fans,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_station_plane, &FANS},
    .is_wanted = lacks_fans};
