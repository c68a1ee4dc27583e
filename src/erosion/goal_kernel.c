/* What the land should look like. Goals are free to make pits: the moves toward them never do. */
#include "erosion/stencil.h"
#include "erosion/stream_power.h"

/* 1 where the land is lifted enough to keep sharp crests, and 0 in the lowlands. */
FFL_INLINE vf mountain_share(const ffl_sheet *s, int i)
{
    return vf_ramp(0.03f, 0.17f, vf_load(s->planes[GROUND_STEEPNESS] + i));
}

static void aim_for_balance(ffl_sheet *s, float rate, float river_area)
{
    const float *height = s->planes[GROUND_HEIGHT];
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i), area = vf_load(s->planes[GROUND_AREA] + i);
        vf slope = stable_slope(vf_load(s->planes[GROUND_STEEPNESS] + i), 4.0f * area + 1.0f, s->talus);
        /* The solve has fixed the rivers' levels, and the sea does not erode. */
        vf pull = rate * (1.0f - vf_ramp(0.15f * river_area, 0.5f * river_area, area)) *
                  vf_ramp(s->deep, s->sea_level, h);
        vf_store(s->goal + i, vf_lerp(h, height_for_fall(height + i, s->box.w, s->cell * slope), pull));
    }
}

/* Soil creeps on gentle land, and rounds it. */
static void aim_for_creep(ffl_sheet *s)
{
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf h = vf_load(at), hollow = vf_all(0);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++)
            hollow += (beside(at, way, s->box.w) - h) * (way < WAY_SE ? 0.18f : 0.07f);
        vf soft = 1.0f - mountain_share(s, i) *
                             vf_select(vf_less(hollow, vf_all(0)), vf_all(1), vf_all(0.75f));
        vf_store(s->goal + i, h + soft * hollow);
    }
}

enum { RIB_SHIFT = 3, RIB_SPAN = 1 << RIB_SHIFT };

/* The waves of the four lattice points around each lane. They hold for RIB_SPAN rows. */
typedef struct rib_cell {
    vf rate[4], phase[4], across[2], weight[2];
} rib_cell;

FFL_INLINE void enter_rib_cell(rib_cell *c, vu x, uint32_t z, uint32_t salt)
{
    c->across[0] = vf_from_int((vi)(x & (RIB_SPAN - 1u)));
    c->across[1] = c->across[0] - (float)RIB_SPAN;
    c->weight[1] = vf_ramp(0, RIB_SPAN, c->across[0]);
    c->weight[0] = 1.0f - c->weight[1];
    FFL_UNROLL
    for (uint32_t corner = 0; corner < 4; corner++) {
        vu dice = dice_at((x + corner % 2 * RIB_SPAN) >> RIB_SHIFT,
                          vu_all((z + corner / 2 * RIB_SPAN) >> RIB_SHIFT), salt);
        c->rate[corner] = (0.75f + vf_from_int((vi)(dice & 255u)) * (0.5f / 255)) * (1 / 7.5f);
        c->phase[corner] = vf_from_int((vi)(dice >> 16)) * 0x1p-16f;
    }
}

/* Ribs that run along the slope: 0 on a sharp crest, 1 in a round furrow. Four nearby lattice points
 * each send out a wave across the slope, and the phase of their sum is used (Tricard et al. 2019). */
FFL_INLINE void sum_waves(const rib_cell *c, uint32_t z, vf east, vf south, vf sums[2])
{
    vf v = vf_all((float)(z % RIB_SPAN)), weight_v = vf_ramp(0, RIB_SPAN, v), cosine = vf_all(0),
       sine = vf_all(0);
    FFL_UNROLL
    for (int corner = 0; corner < 4; corner++) {
        int dx = corner % 2, dz = corner / 2;
        vf turns = (c->across[dx] * south - (v - (float)(dz * RIB_SPAN)) * east) * c->rate[corner] +
                   c->phase[corner];
        vf weight = c->weight[dx] * (dz ? weight_v : 1.0f - weight_v);
        cosine += weight * wave(turns + 0.25f);
        sine += weight * wave(turns);
    }
    sums[0] = cosine, sums[1] = sine;
}

FFL_INLINE vf rib_of(vf cosine, vf sine)
{
    vf length = vf_sqrt(cosine * cosine + sine * sine + 1e-9f);
    vf rib = vf_sqrt(vf_max(0.5f - 0.5f * cosine / length, vf_all(0)));
    return vf_lerp(vf_all(0.6f), rib, vf_min(2.5f * length, vf_all(1)));
}

/* A vector's detail, in parts that each have a loop, since one long chain of roots and divisions would
 * leave the processor waiting. */
typedef struct detail_parts {
    vf east, south, slope, hollow, mountain, fall, short_of, change, gullies, waves[2];
} detail_parts;

FFL_INLINE void measure_ground(const ffl_sheet *s, int i, detail_parts *parts)
{
    const int w = s->box.w;
    const float cell = s->cell, *at = s->planes[GROUND_HEIGHT] + i;
    vf h = vf_load(at), near[WAYS], sides = vf_all(0), corners = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++) {
        near[way] = beside(at, way, w) - h;
        *(way < WAY_SE ? &sides : &corners) += near[way];
    }
    vf falling = near[WAY_SE] - near[WAY_NW], rising = near[WAY_NE] - near[WAY_SW];
    vf east = (vf_load(at + 2) - vf_load(at - 2) + falling + rising) * (0.125f / cell);
    vf south = (vf_load(at + 2 * w) - vf_load(at - 2 * w) + falling - rising) * (0.125f / cell);
    parts->east = east;
    parts->south = south;
    parts->slope = vf_sqrt(east * east + south * south + 1e-12f);
    parts->hollow = (2.0f * sides + corners) * (1.0f / 16);
    parts->mountain = mountain_share(s, i);
    parts->fall = cell * hillside_slope(vf_load(s->planes[GROUND_STEEPNESS] + i), s->talus);
}

FFL_INLINE void measure_crest(const ffl_sheet *s, int i, detail_parts *parts)
{
    const float *at = s->planes[GROUND_HEIGHT] + i;
    parts->short_of = vf_all(0);
    if (vm_any(vf_less(vf_all(0), parts->mountain)))
        parts->short_of = vf_max(height_for_fall(at, s->box.w, parts->fall) - vf_load(at), vf_all(0));
}

FFL_INLINE void shape_detail(const ffl_sheet *s, const ffl_detail *d, int i, detail_parts *parts)
{
    const float cell = s->cell;
    const vf slope = parts->slope, hollow = parts->hollow, mountain = parts->mountain;
    vf held = vf_min(slope, vf_all(s->talus)), patch = vf_load(d->patch_noise + i);
    vf bare = vf_ramp(0.7f, 1.15f, slope - 0.7f * patch);
    vf crest = vf_max(0.0f - hollow, vf_all(0)) * mountain;
    vf change = d->soften * (hollow + crest) * (1.0f - 0.6f * bare) +
                vf_min(parts->short_of, d->sharpen * crest);
    change += d->swell * cell * (held * (2.0f - mountain) + 0.02f) * vf_load(d->swell_noise + i);
    parts->change = change + d->crags * cell * bare * (vf_load(d->crag_noise + i) + 0.45f);
    parts->gullies =
        d->gullies * cell * held * vf_ramp(-0.05f, 0.3f, slope) * vf_ramp(-0.45f, 0.3f, patch);
    parts->east = parts->east / slope;
    parts->south = parts->south / slope;
}

static void aim_for_detail(ffl_sheet *sheet, const ffl_detail *detail)
{
    const ffl_sheet s = *sheet;
    const ffl_detail d = *detail;
    const int w = s.box.w;
    for (int top = 0, rows; top < s.box.h; top += rows) {
        const uint32_t z = (uint32_t)s.box.z + (uint32_t)top;
        rows = ffl_mini(RIB_SPAN - (int)(z % RIB_SPAN), s.box.h - top);
        EACH_VECTOR (column, w) {
            const int first = top * w + column;
            detail_parts parts[RIB_SPAN];
            rib_cell cell;
            enter_rib_cell(&cell, (vu)vi_count() + ((uint32_t)s.box.x + (uint32_t)column), z, s.salt);
            for (int row = 0; row < rows; row++)
                measure_ground(&s, first + row * w, &parts[row]);
            for (int row = 0; row < rows; row++)
                measure_crest(&s, first + row * w, &parts[row]);
            for (int row = 0; row < rows; row++)
                shape_detail(&s, &d, first + row * w, &parts[row]);
            for (int row = 0; row < rows; row++)
                sum_waves(&cell, z + (uint32_t)row, parts[row].east, parts[row].south,
                          parts[row].waves);
            for (int row = 0; row < rows; row++) {
                detail_parts p = parts[row];
                if (d.gullies != 0)
                    p.change += p.gullies * (0.55f - rib_of(p.waves[0], p.waves[1]));
                const int i = first + row * w;
                vf_store_some(s.goal + i, vf_load(s.planes[GROUND_HEIGHT] + i) + p.change, w - column);
            }
        }
    }
}

/* Cells from the shore, as far as `steps` of them. Next to the sea it comes from the slope, so that
 * the shore lies between samples. */
static const float *distance_inland(ffl_sheet *s, int steps)
{
    const float *height = s->planes[GROUND_HEIGHT];
    float *distance = s->spare, *next = s->next;
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(height + i) - s->sea_level,
           low = lowest_around(height + i, s->box.w) - s->sea_level;
        vf near = vf_max(1.2f * h / (h - low + 1e-3f), vf_all(0));
        vf_store(distance + i, vf_select(vf_less(h, vf_all(0)), vf_all(0),
                                         vf_select(vf_less(low, vf_all(0)), near, vf_all(99))));
    }
    for (int step = 1; step < steps; step++) {
        EACH_VECTOR (i, s->count)
            vf_store(next + i,
                     vf_min(vf_load(distance + i), height_for_fall(distance + i, s->box.w, vf_all(1))));
        float *old = distance;
        distance = next;
        next = old;
    }
    return distance;
}

/* Waves plane a strip of the land down to a beach. What is left standing behind it is a cliff, as high
 * as the land was steep. */
static void aim_for_shore(ffl_sheet *s, const float *surf, float cliffs, int steps)
{
    const float beach_slope = 0.045f, *distance = distance_inland(s, steps);
    EACH_VECTOR (i, s->count) {
        vf h = vf_load(s->planes[GROUND_HEIGHT] + i), inland = vf_load(distance + i);
        vf strip =
            ((float)steps - 1.2f) * vf_ramp(-0.3f, 0.25f, vf_load(surf + i) + 0.8f * (cliffs - 0.5f));
        /* On a steep coast the sea comes right up to the foot, and the face is sheerer. */
        vf bold = vf_ramp(0.12f, 0.4f, (h - s->sea_level) / (s->cell * (inland + 0.5f)));
        vf beach = s->sea_level + (inland - (0.35f + 0.6f * bold) * strip) * (beach_slope * s->cell);
        vf behind = (inland - strip + 0.3f) / (1.1f - 0.4f * bold);
        vf_store(s->goal + i, vf_lerp(beach, h, vf_ramp(-1, 1, behind)));
    }
}

const ffl_goal_kernels FFL_KERNELS(ffl_goal) = {aim_for_balance, aim_for_creep, aim_for_detail,
                                                aim_for_shore};
