/* Land that has had frost and glaciers. Rivers first cut it into ranges along the strike. Ice then
 * grinds their large valleys into troughs, above which frost leaves faces and crests. A trough that is
 * ground below the sea is a fjord, and one that is ground deeper than its way out holds a lake. */
#include "erosion/ice.h"

#include "erosion/continents/pieces.h"

#include <string.h>

static const float STRIKE_VALLEYS = 0.7f; /* the share of its height that a belt of soft rock lacks */
static const float FOOTHILLS = 1;         /* and that hard rock adds at the foot of a range */
static const float RELICS = 0.4f;         /* more leaves more of the land as rivers cut it */
static const float WORN_FROM = 0.25f;     /* of the relief: ground above this is worn down */
static const float WORN = 0.7f;           /* by up to this share */
static const float SWAY_M = 700;          /* by which ice swings from side to side of the old valley */
static const float SILL_SLOPE = 0.12f;    /* from a fjord's mouth down into it */

const ffl_plane ffl_ice_plane = {sizeof(float), .stays = true};
const ffl_plane ffl_slumped_plane = {sizeof(float), .kept = false};
/* The depth of the hollows that the ice left, which are filled while other stages need land that
 * drains. */
static const ffl_plane GROUND_DOWN = {sizeof(float), .kept = false};
/* See ffl_mountains. */
static const ffl_plane RELIC = {sizeof(float), .kept = false};

static ffl_status lay_ice(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    float *ice;
    FFL_TRY(ffl_drive_over(job, &t->land->settings.drives.ice, band, t->level, &ice));
    memcpy((float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first, ice,
           box_count(band) * sizeof *ice);
    if (t->trunks) /* a continent has ranges of its own */
        return FFL_OK;
    float *ranges, *hills;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_RANGES, &ranges));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_UPLAND, &hills));
    float *target = t->target + first;
    const float rate = 1 / t->land->relief;
    for (size_t i = 0; i < box_count(band); i++) {
        const float foot =
            ffl_ramp(0.04f, 0.085f, rate * target[i]) * ffl_ramp(0.4f, 0.1f, rate * target[i]);
        const float belt = STRIKE_VALLEYS * (0.3f - ffl_ramp(0.1f, -0.6f, ranges[i]));
        target[i] *=
            1 + ffl_frost_share(ice[i]) *
                    (belt + FOOTHILLS * foot * ffl_ramp(-0.05f, 0.4f, hills[i] + 0.3f * ranges[i]));
    }
    return FFL_OK;
}

float ffl_summit_loss(const ffl_land *land, float height, float ice, float relic)
{
    const float over = ffl_maxf(height - land->base - WORN_FROM * land->snow_span, 0);
    return WORN *
           (0.6f * ffl_frost_share(ice) + 0.22f * ffl_glacier_share(ice) +
            0.18f * ffl_sheet_share(ice)) *
           (0.5f + 0.5f * relic) * over * over / (over + 0.12f * land->snow_span);
}

static ffl_status read_rock(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float *ice = (const float *)ffl_plane_in(&t->planes, &ffl_ice_plane) + first;
    float *relic = (float *)ffl_plane_in(&t->planes, &RELIC) + first, *soft, *relics;
    FFL_TRY(ffl_land_noise_over(job, t->land, FFL_NOISE_BASINS, band, t->level, &soft));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_RELICS, &relics));
    float *slumped = (float *)ffl_plane_in(&t->planes, &ffl_slumped_plane) + first;
    for (size_t i = 0; i < box_count(band); i++) {
        slumped[i] = ffl_ramp(-0.05f, 0.55f, relics[i] + 0.25f * (1 - ffl_glacier_share(ice[i]))) *
                     (1 - ffl_sheet_share(ice[i]));
        relic[i] = ffl_ramp(-0.45f, 0.3f, RELICS + relics[i] - 0.3f * ffl_glacier_share(ice[i]));
        stations[first + i] =
            (ffl_station){.level = soft[i], .size = t->receiver[first + i] == OUTLET ? 0 : relic[i]};
    }
    /* A continent's troughs must keep to its trunks. */
    if (t->trunks || ffl_glacier_share(t->land->settings.drives.ice.high) == 0)
        return FFL_OK;
    const float most = ffl_minf(SWAY_M * ffl_ice_scale(t->land) / cell_size(t->level), 6);
    float *east, *south;
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_SWAY_EAST, &east));
    FFL_TRY(ffl_rock_over(job, t, band, FFL_ROCK_SWAY_SOUTH, &south));
    for (size_t i = 0; i < box_count(band); i++) {
        /* A mouth stays where it is, or its trough could stop short of the sea. */
        const float here = t->receiver[first + i] == OUTLET ? 0 : ice[i];
        const float cells = most * here * ffl_glacier_share(here);
        stations[first + i].east = cells * east[i];
        stations[first + i].south = cells * south[i];
    }
    return FFL_OK;
}

typedef struct drowning {
    uint8_t *is_low; /* land that the sea would cover */
    float *rows;     /* how far the lowest of each row lies under that */
    float deepest;
    float *depth; /* to which a sill lets a fjord sink */
} drowning;

static ffl_status find_low_land(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const drowning *d = user;
    const float top = t->land->deep - 1;
    for (int row = first / band.w; row < first / band.w + band.h; row++) {
        const float *restrict height = t->height + row * band.w;
        const uint8_t *restrict way = t->receiver + row * band.w;
        uint8_t *restrict is_low = d->is_low + row * band.w;
        for (int i = 0; i < band.w; i++)
            is_low[i] = (way[i] != OUTLET) & (height[i] < top);
        d->rows[row] = 0;
        for (const uint8_t *at = is_low; (at = memchr(at, 1, (size_t)(is_low + band.w - at))); at++)
            d->rows[row] = ffl_maxf(d->rows[row], top - height[at - is_low]);
    }
    return FFL_OK;
}

static ffl_status begin_sills(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const drowning d = *(const drowning *)user;
    for (int i = first; i < first + (int)box_count(band); i++)
        d.depth[i] = t->receiver[i] == OUTLET ? 0 : d.deepest;
    return FFL_OK;
}

static bool is_beside_sea(const ffl_terrain *t, int i)
{
    bool found = false;
    for (int way = 0; way < WAY_SE; way++) {
        const int j = i + way_offset(way, t->box.w);
        found |= t->receiver[j] == OUTLET && t->height[j] <= t->land->deep;
    }
    return found;
}

/* Lets the sea into what now lies below it. */
static ffl_status drown_fjords(ffl_job *job, ffl_terrain *t)
{
    const size_t count = box_count(t->box);
    drowning d = {FFL_SCRATCH(job, uint8_t, count), FFL_SCRATCH(job, float, t->box.h), 0,
                  FFL_SCRATCH(job, float, count)};
    int *stack = FFL_SCRATCH(job, int, t->land_count);
    if (!d.is_low || !d.rows || !d.depth || !stack)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, find_low_land, &d));
    for (int row = 0; row < t->box.h; row++)
        d.deepest = ffl_clampf(d.rows[row] + 1, d.deepest, t->land->abyss);
    FFL_TRY(ffl_each_band(job, t, begin_sills, &d));
    FFL_TRY(ffl_chamfer_nearby(job, t, d.depth, SILL_SLOPE * cell_size(t->level)));
    for (const uint8_t *at = d.is_low; (at = memchr(at, 1, (size_t)(d.is_low + count - at))); at++) {
        int end = 0;
        if (is_beside_sea(t, (int)(at - d.is_low)))
            d.is_low[stack[end++] = (int)(at - d.is_low)] = 0;
        while (end) {
            const int i = stack[--end];
            t->height[i] = ffl_maxf(t->height[i], t->land->deep - 1 - d.depth[i]);
            t->receiver[i] = OUTLET;
            t->land_count--;
            for (int way = 0; way < WAY_SE; way++)
                if (d.is_low[i + way_offset(way, t->box.w)])
                    d.is_low[stack[end++] = i + way_offset(way, t->box.w)] = 0;
        }
    }
    return FFL_OK;
}

/* Also keeps all land above the bed of the sea. */
static ffl_status note_ground(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *ground)
{
    (void)job;
    const float least = t->trunks ? -INFINITY : t->land->base;
    for (int i = first; i < first + (int)box_count(band); i++)
        ((float *)ground)[i] = t->height[i] =
            ffl_maxf(t->height[i], t->receiver[i] == OUTLET ? -INFINITY : least);
    return FFL_OK;
}

static ffl_status note_fill(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    float *ground = user;
    for (int i = first; i < first + (int)box_count(band); i++)
        ground[i] = t->height[i] - ground[i];
    return FFL_OK;
}

static ffl_status grind_troughs(ffl_job *job, ffl_terrain *t)
{
    const ffl_mark mark = ffl_scratch_mark(job);
    float *ground = ffl_plane_in(&t->planes, &GROUND_DOWN);
    ffl_mountains m = {.slope = ground,
                       .relic = ffl_plane_in(&t->planes, &RELIC),
                       .slumped = ffl_plane_in(&t->planes, &ffl_slumped_plane),
                       .fans = FFL_SCRATCH(job, ffl_fan, box_count(t->box))};
    if (!m.fans)
        return FFL_FAIL_MEMORY(job->error);
    float **const planes[] = {&m.hard, &m.snow, &m.beds, &m.falls, &m.floor, &m.fill, &m.axis};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (!(*planes[i] = FFL_SCRATCH(job, float, box_count(t->box))))
            return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_raise_faces(job, t, &m));
    FFL_TRY(ffl_cut_ravines(job, t, &m));
    FFL_TRY(ffl_weather_crests(job, t, &m));
    FFL_TRY(ffl_heap_fans(job, t, m.fans));
    ffl_scratch_rewind(job, mark);
    if (!t->trunks)
        FFL_TRY(drown_fjords(job, t));
    else /* here, or the spurs that it leaves would melt */
        FFL_TRY(ffl_sink_trunks(job, t));
    FFL_TRY(ffl_each_band(job, t, note_ground, ground));
    FFL_TRY(ffl_fill_hollows.run(job, t));
    return ffl_each_band(job, t, note_fill, ground);
}

/* A lake's bed stays well above the sea, since it sinks again when its river cuts down. */
static ffl_status empty_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const float *depth = ffl_plane_in(&t->planes, &GROUND_DOWN);
    const float lowest = ffl_maxf(t->land->settings.sea_level, t->land->base) +
                         0.12f * cell_size(t->land->solve_level) + 1;
    for (int i = first; i < first + (int)box_count(band); i++) {
        const float room = 0.8f * ffl_maxf(t->height[i] - lowest, 0);
        t->height[i] -= depth[i] * room / sqrtf(depth[i] * depth[i] + room * room + 1e-6f);
    }
    return FFL_OK;
}

static bool has_ice(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.ice);
}

const ffl_stage ffl_lay_ice = {.each_band = lay_ice,
                               .planes = {&ffl_ice_plane, &ffl_receiver_plane, &ffl_target_plane},
                               .is_wanted = has_ice};

const ffl_stage ffl_grind_troughs = {
    .each_band = read_rock,
    .each_basin = ffl_set_out_glaciers,
    .run = grind_troughs,
    .planes = {&ffl_height_plane, &ffl_receiver_plane, &ffl_steepness_plane, &ffl_station_plane,
               &ffl_ice_plane, &GROUND_DOWN, &ffl_slumped_plane, &RELIC},
    .is_wanted = has_ice,
    .follows_trunks = true};

const ffl_stage ffl_melt_ice = {
    .each_band = empty_band, .planes = {&ffl_height_plane, &GROUND_DOWN}, .is_wanted = has_ice};
