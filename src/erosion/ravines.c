/* Streams run straight down a new face. The few that gather most water notch it as far as its crest,
 * and leave spurs between them that end in facets.  */
#include "erosion/ice.h"

#include <string.h>

static const float RAVINE_KM2 = 0.31f; /* that a ravine drains, in soft rock */
static const float LEAST_CELLS = 4;    /* a catchment needs this many to show as a ravine */
static const float TIP = 0.13f;        /* it fades out above this share of its catchment */
static const float RAVINE_M = 190;     /* the deepest */
static const float DEEPENING = 0.35f;  /* the share of a face's climb that its ravine falls behind */
static const float SIDE_SLOPE = 0.38f; /* against the face */
static const float SIDE_SPREAD = 0.3f;

typedef struct notching {
    const float *soft;

    uint8_t *ways; /* the receivers, as they were */
} notching;

/* While the streams are traced, each hollow is an outlet. That saves a flood. */
static ffl_status open_hollows(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const notching *n = user;
    const int w = band.w, end = ffl_mini(first + (int)box_count(band), (int)box_count(t->box) - w - 1);
    const float *restrict h = t->height;
    uint8_t *restrict way = t->receiver;
    memset((ffl_station *)ffl_plane_in(&t->planes, &ffl_station_plane) + first, 0,
           box_count(band) * sizeof(ffl_station));
    memcpy(n->ways + first, way + first, box_count(band));
    for (int i = ffl_maxi(first, w + 1); i < end; i++) {
        const float north = ffl_minf(ffl_minf(h[i - w - 1], h[i - w]), h[i - w + 1]);
        const float south = ffl_minf(ffl_minf(h[i + w - 1], h[i + w]), h[i + w + 1]);
        const float low = ffl_minf(ffl_minf(north, south), ffl_minf(h[i - 1], h[i + 1]));
        way[i] = ((way[i] != OUTLET) & (low < h[i])) ? 0 : OUTLET;
    }
    return FFL_OK;
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    const notching *n = user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    int *donors;
    FFL_TRY(ffl_main_donors(job, t, b, &donors));
    float *cut = FFL_SCRATCH(job, float, b->count), *stem = FFL_SCRATCH(job, float, b->count);
    if (!cut || !stem)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land);
    const float rate = 1e-6f / (scale * scale * RAVINE_KM2), deepest = RAVINE_M * scale;
    for (int q = 0; q < b->outlets; q++)
        cut[q] = stem[q] = 0;
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], below = b->below[q];
        const float size = rate * b->catchment[q] * n->soft[i];
        stem[q] = donors[below] == q ? ffl_maxf(stem[below], size) : size;
        cut[q] = 0;
        if (stem[q] <= 0.6f)
            continue;
        const float run = cell * cells_to_receiver(t, b, q);
        const float fall = t->height[i] - t->height[b->sample[below]];
        const float power = ffl_ramp(0.6f, 1.6f, stem[q]) * ffl_ramp(0, TIP, size);
        const float own = deepest * ffl_ramp(0.1f, 0.45f, fall / run) * ffl_minf(3 * n->soft[i], 1);
        cut[q] =
            ffl_minf(cut[below] + DEEPENING * fall, power * ffl_maxf(own, cut[below] - 0.3f * run));
        if (cut[q] > 0.03f * cell)
            stations[i] =
                (ffl_station){.level = cut[q],
                              .size = cut[q] / (SIDE_SLOPE * (1 + SIDE_SPREAD * (n->soft[i] - 0.7f)))};
    }
    return ffl_smooth_stations(job, t, b, donors, 0.3f);
}

static void notch_row(const ffl_sweep_row *row, void *user)
{
    float *restrict depth = (float *)user + row->first;
    const float deepest = row->station.level, slope = deepest / row->station.size;
    for (int i = 0; i < row->count; i++)
        depth[i] = ffl_maxf(depth[i], deepest - slope * row->out[i]);
}

static ffl_status notch_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const notching *n = user;
    float *depth = FFL_SCRATCH(job, float, box_count(band));
    if (!depth)
        return FFL_FAIL_MEMORY(job->error);
    memset(depth, 0, box_count(band) * sizeof *depth);
    ffl_sweep(t, band, &(ffl_section){1, 0, notch_row}, depth);
    memcpy(t->receiver + first, n->ways + first, box_count(band));
    for (int i = 0; i < (int)box_count(band); i++)
        t->height[first + i] -= n->ways[first + i] == OUTLET ? 0 : depth[i];
    return FFL_OK;
}

ffl_status ffl_cut_ravines(ffl_job *job, ffl_terrain *t, const float *soft)
{
    const float cell = 1e-3f * cell_size(t->level) / ffl_ice_scale(t->land);
    if (LEAST_CELLS * cell * cell > RAVINE_KM2)
        return FFL_OK;
    notching n = {soft, FFL_SCRATCH(job, uint8_t, box_count(t->box))};
    if (!n.ways)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, open_hollows, &n));
    FFL_TRY(ffl_drain(job, t, set_out, &n));
    return ffl_each_swept_band(job, t, notch_band, &n);
}
