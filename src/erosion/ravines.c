/* Streams run straight down a new face. The few that gather most water notch it as far as its crest,
 * and leave spurs between them that end in facets.  */
#include "base/hash.h"
#include "erosion/ice.h"

#include <string.h>

typedef struct order {
    float km2;     /* that a full ravine drains */
    float depth;   /* its metres, in soft rock */
    float side;    /* the slope of its sides, against the face that it cuts */
    float longest; /* metres of those */
} order;

/* The second notches the sides of the first, if the cells are small enough to show it. */
static const order ORDERS[] = {{0.31f, 220, 1.2f, 1300}, {0.062f, 110, 1.04f, 400}};

static const float LEAST_CELLS = 4;  /* a catchment needs this many to show as a ravine */
static const float LEAST = 0.05f;    /* it ends at this share of its catchment */
static const float TIP = 0.25f;      /* and begins to fade at this */
static const float DEEPENING = 0.6f; /* the share of a face's climb that its ravine falls behind */
/* The wall of a trough is younger, and ravines have only begun to cut it. So they hang above it. */
static const float HUNG_DEEPENING = 0.28f;
static const float WALL = 35; /* its height, against the depth of its gravel */
static const float TALLEST_WALL_M = 550;
/* Snow widens the head of a ravine into a cirque. Two that meet leave a thin crest between them. */
static const float CIRQUE_M = 120; /* its depth */
static const float BOWL = 3.3f;    /* the radius of its round floor, against that */
static const float WIDEST_BOWL_M = 480;
static const float OVERDEEPENING = 0.75f; /* more DEEPENING in the largest, which so hold tarns */
static const float SHADE = 0.45f;         /* the share by which one that faces north-east is deeper */
static const float GRAVEL = 0.6f;         /* see ffl_find_fans */
static const float HARD_SPARED = 0.3f;    /* the shares of their depth that ravines lack in hard rock */
static const float SHEET_SPARED = 0.35f;  /* and under a sheet */
static const float DIP_SPARED = 1.5f;     /* and for each unit of the beds' dip down their face */
static const float STRAIGHT = 1.2f;       /* the cells over which one bends */

typedef struct notching {
    ffl_mountains m;
    uint8_t *ways; /* the receivers, as they were */
    const order *order;
    bool is_last;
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
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    for (int i = first; i < first + (int)box_count(band); i++)
        n->m.fans[i].radius =
            way[i] == OUTLET ? 0
                             : ffl_frost_share(ice[i]) * GRAVEL * (1 - 0.8f * ffl_sheet_share(ice[i]));
    return FFL_OK;
}

static float height_at(const ffl_terrain *t, int i, ffl_station s)
{
    const float east = ffl_floor(s.east), south = ffl_floor(s.south);
    return ffl_bilinear(t->height + i + (int)south * t->box.w + (int)east, t->box.w, s.east - east,
                        s.south - south);
}

/* From -1, where the ground faces the afternoon sun, to 1. */
static float shade_at(const ffl_terrain *t, int i)
{
    const float *h = t->height + i, east = h[-1] - h[1], north = h[t->box.w] - h[-t->box.w];
    return (0.8f * north + 0.6f * east) / sqrtf(east * east + north * north + 1e-6f);
}

static ffl_status set_out(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    const notching *n = user;
    const ffl_mountains m = n->m;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    int *donors;
    FFL_TRY(ffl_main_donors(job, t, b, &donors));
    float *cut = FFL_SCRATCH(job, float, b->count), *stem = FFL_SCRATCH(job, float, b->count);
    float *wall = FFL_SCRATCH(job, float, b->count);
    if (!cut || !stem || !wall)
        return FFL_FAIL_MEMORY(job->error);
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land);
    const float rate = 1e-6f / (scale * scale * n->order->km2), deepest = n->order->depth * scale;
    const bool is_first = n->order == ORDERS;
    const uint64_t seed = ffl_hash(t->land->settings.seed, 920);
    for (int q = 0; q < b->outlets; q++)
        cut[q] = stem[q] = wall[q] = 0;
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], below = b->below[q];
        const float size = rate * b->catchment[q];
        cut[q] = stem[q] = 0;
        if (size < LEAST)
            continue;
        const float fall = t->height[i] - t->height[b->sample[below]];
        wall[q] = ffl_maxf(wall[below] - fall, ffl_minf(WALL * m.fill[i], TALLEST_WALL_M * scale) *
                                                   ffl_glacier_share(ice[i]));
        const float hung = ffl_ramp(0, 200 * scale, wall[q]);
        /* Some streams have found a weak line in the rock. */
        const float luck = ffl_hash_unit(ffl_mix(seed + (uint32_t)(t->first_dice + (uint32_t)i)));
        const bool runs_on = donors[below] == q && cut[below] > 0;
        stem[q] = runs_on ? stem[below] : (0.3f + 1.3f * luck * luck) * ffl_ramp(0.3f, 1.5f, size);
        if (stem[q] == 0)
            continue;
        const float run = cell * cells_to_receiver(t, b, q);
        const float soft =
            ffl_mountain_share(m.slope[i], ice[i]) * (1 - 0.5f * m.slumped[i]) *
            (1 - HARD_SPARED * m.hard[i]) *
            ffl_clampf(1 - DIP_SPARED * (m.beds[i] - m.beds[b->sample[below]]) / run, 0.15f, 1.3f) *
            (1 - SHEET_SPARED * ffl_sheet_share(ice[i])) *
            (is_first
                 ? 1
                 : (1 - m.snow[i]) * (1 - 0.5f * m.slumped[i]) * ffl_ramp(0.15f, 0.5f, fall / run));
        const float snow = is_first ? m.snow[i] * (1 - hung) : 0;
        const float full = ffl_lerp(
            deepest * stem[q] * soft * sqrtf(sqrtf(ffl_minf(size, 8))) * ffl_ramp(LEAST, TIP, size),
            CIRQUE_M * scale * (1 + SHADE * shade_at(t, i)) * ffl_minf(0.5f + stem[q], 2.5f * stem[q]) *
                ffl_ramp(0.25f, 0.6f, size),
            snow);
        const float head = ffl_lerp(0.25f, 1, snow);
        cut[q] = ffl_minf(cut[below] +
                              ffl_lerp(DEEPENING + OVERDEEPENING * snow * ffl_ramp(0.5f, 1.3f, stem[q]),
                                       HUNG_DEEPENING * stem[q] * stem[q], hung) *
                                  fall,
                          ffl_maxf(full * ffl_ramp(0.01f, 0.3f, fall / run), cut[below] - head * run));
        if (cut[q] > 0.03f * cell)
            stations[i] = (ffl_station){
                .level = cut[q], .size = 1 + snow * ffl_minf(BOWL * cut[q], WIDEST_BOWL_M * scale)};
    }
    FFL_TRY(ffl_straighten_stations(job, t, b, donors, 0, STRAIGHT));
    for (int q = b->outlets; q < b->count; q++) {
        ffl_station *s = &stations[b->sample[q]];
        if (s->size > 0)
            s->level = ffl_minf(height_at(t, b->sample[q], *s), t->height[b->sample[q]] + 0.2f * cell) -
                       s->level;
    }
    return n->is_last ? ffl_find_fans(job, t, b, donors, m.axis, m.fans) : FFL_OK;
}

typedef struct notch {
    float *bed;
    const float *falls;
    float rate; /* cells to a metre */
} notch;

/* A station's size is the radius of its round floor. */
static void notch_row(const ffl_sweep_row *row, void *user)
{
    const notch *n = user;
    float *restrict bed = n->bed + row->first;
    const float *restrict falls = n->falls + row->first;
    const float level = row->station.level, size = row->station.size, curve = 0.5f / size,
                rate = n->rate;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i], in = ffl_minf(out, size);
        bed[i] = ffl_minf(bed[i], level + ffl_minf(rate * falls[i], 2) * (curve * in * in + out - in));
    }
}

static ffl_status notch_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const notching *n = user;
    const float cell = cell_size(t->level);
    float *bed = FFL_SCRATCH(job, float, box_count(band)), *height = t->height + first,
          *falls = n->m.falls + first;
    if (!bed)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(bed, height, box_count(band) * sizeof *bed);
    for (int i = 0; i < (int)box_count(band); i++)
        falls[i] *= n->order->side;
    ffl_sweep(t, band, &(ffl_section){1, 0.9f * cell, notch_row}, &(notch){bed, falls, 1 / cell});
    memcpy(t->receiver + first, n->ways + first, box_count(band));
    for (int i = 0; i < (int)box_count(band); i++)
        height[i] = n->ways[first + i] == OUTLET ? height[i] : bed[i];
    return FFL_OK;
}

static bool shows(const ffl_terrain *t, const order *o)
{
    const float cell = 1e-3f * cell_size(t->level) / ffl_ice_scale(t->land);
    return o < ORDERS + sizeof ORDERS / sizeof *ORDERS && LEAST_CELLS * cell * cell <= o->km2;
}

ffl_status ffl_cut_ravines(ffl_job *job, ffl_terrain *t, const ffl_mountains *m)
{
    if (!shows(t, ORDERS)) {
        memset(m->fans, 0, box_count(t->box) * sizeof *m->fans);
        return FFL_OK;
    }
    notching n = {*m, FFL_SCRATCH(job, uint8_t, box_count(t->box)), ORDERS, false};
    if (!n.ways)
        return FFL_FAIL_MEMORY(job->error);
    for (; !n.is_last; n.order++) {
        n.is_last = !shows(t, n.order + 1);
        FFL_TRY(ffl_each_band(job, t, open_hollows, &n));
        FFL_TRY(ffl_drain(job, t, set_out, &n));
        FFL_TRY(ffl_each_swept_band(job, t, notch_band, &n));
        FFL_TRY(ffl_slide_faces(job, t, m, n.order->longest));
    }
    return FFL_OK;
}
