/* Snow above the snow line gathers down the valleys, and melts below it. The ice grinds each valley's
 * floor wider and deeper the more there is. So a side valley hangs above its trunk, and the head of
 * each is a cirque. A valley with too little ice keeps the narrow floor of its stream. */
#include "erosion/ice.h"

#include <string.h>

static const float STREAM_KM2 = 0.5f; /* smaller valleys are lost in the faces */
static const float RELIC_STREAMS = 1; /* times as much more is needed on a relic of the old land */
static const float FJORD_KM2 = 45;
static const float SHEET_STREAMS = 3;
static const float FILLED_SLOPE = 0.1f;
static const float SHEET_GRADE = 4.5f;
static const float GRADE_RELIEF_M = 3000;
static const float GRADE = 3;
static const float STREAM_TIP = 0.2f; /* a stream is followed up to this share of that */
static const float GLACIER_KM2 = 2;   /* of snow that makes a glacier */
static const float MELT = 0.5f;       /* the most below the snow line, against 1 for snow far above */
static const float MELTING_M = 200;   /* the width over which a glacier under 1 km2 melts */
/* Under 1 km2, and growing as about the fourth root of that. */
static const float HALF_WIDTH_M = 100;
static const float DEPTH_M = 60;
static const float SHEET_WIDTH = 1.1f; /* the shares of those that a sheet adds */
static const float SHEET_DEPTH = 0.2f;
static const float WIDTH_SPREAD = 0.8f; /* from hard rock to soft */
static const float BACKED_UP_M = 1500;  /* a trunk's ice fills this much of its main valley above */
static const float FLOOR_SLOPE = 0.09f; /* the steepest, away from its steps */
static const float MOST_STEP = 1.5f;    /* in depths: how far a floor may sink to stay that gentle */
static const float GORGE_SHARE = 0.6f;  /* of a trough's depth, that a side stream has since cut down */
static const float GORGE_M = 600;
static const float LOWEST_SHARE = 0.8f; /* of a floor's height, that a valley glacier may grind away */
/* In depths: how far below the sea a fjord lies, and the most that is cut to get it there. */
static const float FJORD_DEPTH = 6;

static const float DELTA = 2; /* floors this near to the sea's level are silted toward it */
static const float FJORD_CUT = 7;
static const float BURIED = 0.07f; /* the depth of gravel in a trough, against its half width */
static const float FOOT_SLOPE = 0.75f;
static const float TERRACE_M = 24;
static const float DISH = 0.022f; /* the rise of a floor to its edge, against its half width */
static const float STRAIGHT_CELLS = 2;
static const float STIFFNESS = 1.4f;

typedef struct trough {
    const ffl_terrain *t;
    const float *uneven;
    float *bed, *floor, *fill, *axis;
} trough;

/* Compilers widen this loop only if what it writes are parameters. */
static void grind_run(const ffl_sweep_row *row, const trough *to, float *restrict bed,
                      float *restrict floor, float *restrict fill, float *restrict axis)
{
    const float size = row->station.size, level = row->station.level, reach = row->reach;
    const float cell = cell_size(to->t->level),
                rate = 1 / cell, *restrict uneven = to->uneven + row->first;
    const float deep = 2 * BURIED * size * size / (size + 0.15f * reach),
                thinning = deep / (reach - size);
    const float terrace =
        TERRACE_M * ffl_ice_scale(to->t->land) * ffl_ramp(1.5f * cell, 3.5f * cell, size);
    const float dish = DISH / (size + 0.05f * reach);
    const float unbounded = size > 0.7f * cell ? 0 : INFINITY;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i], far = out < reach ? 0 : INFINITY;
        const float inland =
            ffl_maxf(out - size * ffl_maxf(0.35f - 0.9f * uneven[i], 0.1f) - 0.5f * cell, 0);
        const float left =
            terrace * ffl_clampf(0.8f + 2 * uneven[i], 0, 1.8f) * ffl_minf(rate * inland, 1);
        const float gravel = level + dish * out * out + left + far;
        bed[i] = ffl_minf(bed[i], gravel + FOOT_SLOPE * ffl_maxf(out - size, 0));
        floor[i] = ffl_minf(floor[i], gravel);
        fill[i] = ffl_maxf(fill[i], ffl_minf(thinning * (reach - out), deep));
        axis[i] = ffl_minf(axis[i], out + unbounded + far);
    }
}

static void grind_row(const ffl_sweep_row *row, void *user)
{
    const trough *to = user;
    const int first = row->first;
    grind_run(row, to, to->bed + first, to->floor + first, to->fill + first, to->axis + first);
}

static ffl_section section_of(const ffl_terrain *t)
{
    return (ffl_section){1.4f, 1.6f * cell_size(t->level), grind_row};
}

void ffl_sweep_troughs(const ffl_terrain *t, ffl_box band, const float *uneven, float *heights,
                       const ffl_mountains *m)
{
    const ffl_section section = section_of(t);
    const int64_t first = (band.z - t->box.z) * band.w;
    trough to = {t, uneven, heights, m->floor + first, m->fill + first, m->axis + first};
    for (size_t i = 0; i < box_count(band); i++) {
        to.floor[i] = t->land->high;
        to.axis[i] = INFINITY;
        to.fill[i] = 0;
    }
    ffl_sweep(t, band, &section, &to);
}

/* From -MELT to 1. The snow line is at the peaks for no ice, and at the sea for the most. */
static float snow_at(const ffl_terrain *t, int i, float ice)
{
    const float above = (t->height[i] - t->land->base) / t->land->snow_span - 0.8f * (1 - ice);
    return ffl_clampf(ffl_minf(5 * above + 0.4f * ice, 10 * ice - MELT), -MELT, 1);
}

/* The km2 of snow that pass each entry as ice. */
static void gather_ice(ffl_terrain *t, const ffl_basins *b, void *user)
{
    float *flux = user;
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    const float cells = cell_size(t->level) / ffl_ice_scale(t->land), km2 = 1e-6f * cells * cells;
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const int i = b->sample[q];
        const float snow = snow_at(t, i, ice[i]);
        const float width = snow < 0 && flux[q] > 0 ? MELTING_M * sqrtf(sqrtf(flux[q])) / cells : 1;
        flux[q] = ffl_maxf(flux[q] + km2 * snow * ffl_maxf(width, 1), 0);
        /* A trunk's ice may have come from beyond the piece, from ground far above it. */
        if (ffl_is_trunk(t, i)) {
            const float fed = ffl_minf(t->steepness[i], 0.2f);
            const float above = snow_at(t, i, ice[i] + fed * ffl_minf(4 * ice[i], 1));
            flux[q] = ffl_minf(1e-6f * b->catchment[q], 900) * ffl_ramp(-0.3f, 0.9f, above) * 5 * fed;
        }
        /* A continent's plains are only scoured. */
        flux[q] *= t->trunks ? ffl_ramp(0.02f, 0.09f, t->steepness[i]) : 1;
        flux[b->below[q]] += flux[q];
    }
}

typedef struct grading {
    int *donors;
    float *flux, *sunk;
    float *eased; /* how far the valley is lowered to make it gentle */
    float *stem;  /* the km2 at the mouth of an entry's stream */
} grading;

static void sink_floors(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const grading *g = user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    const int *donors = g->donors;
    float *flux = g->flux, *sunk = g->sunk, *stem = g->stem, *eased = g->eased;
    const ffl_section section = section_of(t);
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land);
    const float shore = ffl_maxf(t->land->base, t->land->settings.sea_level) + 8 * scale;
    const float tall = ffl_clampf(t->land->relief / (GRADE_RELIEF_M * scale), 0.5f, 1.1f),
                grade = GRADE * tall * tall * tall * tall;
    const float largest = ffl_largest_station(t, &section);
    const float unit_depth = DEPTH_M * ffl_minf(t->land->relief / 1800, scale);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], below = b->below[q];
        ffl_station *s = &stations[i];
        const bool runs_on = donors[below] == q && below >= b->mouths;
        const float soft = s->level, km2 = 1e-6f * b->catchment[q] / (scale * scale);
        const float sheet = ffl_sheet_share(ice[i]);
        const float hard = ffl_maxf(1 - 1.1f * soft, 0.3f);
        stem[q] = runs_on ? stem[below] : km2;
        const float relic = s->size,
                    least = STREAM_KM2 * ffl_lerp(0.4f, hard, ffl_glacier_share(ice[i])) * hard *
                            (1 + (RELIC_STREAMS + SHEET_STREAMS * sheet) * relic * relic);
        s->size = 0;
        if (stem[q] < least || km2 < (STREAM_TIP + 0.3f * sheet) * least || ice[i] <= 0)
            continue;
        /* A valley needs a way out. */
        const ffl_station *next = &stations[b->sample[below]];
        if (next->size == 0 && below >= b->mouths && ice[b->sample[below]] > 0)
            continue;
        const float run = cell * cells_to_receiver(t, b, q);
        const float fall = t->height[i] - t->height[b->sample[below]];
        const float steepest = ffl_lerp(grade, SHEET_GRADE, sheet) * hard /
                                   (km2 * (1 + sheet * km2 * km2 / (FJORD_KM2 * FJORD_KM2))) +
                               0.008f - 0.006f * sheet;
        eased[q] =
            t->trunks ? 0 : ffl_maxf(eased[below] + ffl_frost_share(ice[i]) * fall - run * steepest, 0);
        eased[q] = ffl_minf(eased[q], eased[below] + 0.9f * fall);
        const float height =
            t->height[i] -
            ffl_maxf(eased[q], t->trunks ? 0 : ffl_summit_loss(t->land, t->height[i], ice[i], relic));
        const float backed_up = BACKED_UP_M * scale * ffl_maxf(1 + 1.5f * soft, 0.1f);
        flux[q] = ffl_maxf(flux[q], runs_on ? flux[below] * backed_up / (backed_up + run) : 0);
        const float iced = ffl_ramp(0.5f, 1.2f, flux[q] / (GLACIER_KM2 * hard * (1 - 0.4f * sheet))) *
                           ffl_frost_share(ice[i]);
        const float root = sqrtf(sqrtf(flux[q])) * iced;
        const float depth = unit_depth * (1 + SHEET_DEPTH * sheet * (0.25f + ffl_ramp(1, 3, root)));
        const float gorge = runs_on ? GORGE_M * scale / (GORGE_M * scale + run) : GORGE_SHARE;
        sunk[q] = ffl_maxf(depth * root * (0.85f + 0.55f * soft), (1 - iced) * gorge * sunk[below]);
        /* Soft rock is ground to a level floor, and hard rock is left as a step. */
        const float climb = fall - eased[q] + eased[below] + sunk[below] -
                            run * FLOOR_SLOPE * ffl_maxf(1 - 2 * soft, -0.1f);
        if (runs_on)
            sunk[q] = ffl_clampf(climb, sunk[q], sunk[q] + root * MOST_STEP * unit_depth);
        /* Only a sheet grinds below the sea, and its largest streams do so far inland. */
        const float above = height - (ffl_lerp(shore, t->land->base, sheet)),
                    fjord = sheet * FJORD_DEPTH * unit_depth * (1 + 0.4f * soft);
        const float room = ffl_lerp(LOWEST_SHARE, 1, sheet) * above + fjord;
        if (!t->trunks)
            sunk[q] += sheet * ffl_ramp(2.7f, 4.1f, root) * ffl_minf(room, FJORD_CUT * unit_depth);
        sunk[q] = ffl_minf(sunk[q], ffl_maxf(room, 0));
        /* A trunk is the floor of its trough already. */
        sunk[q] = ffl_is_trunk(t, i) ? 0 : sunk[q];
        const float grown =
            ffl_lerp(root * (1.35f - 0.02f * root), SHEET_WIDTH * root * (1 + 0.1f * root), sheet);
        const float size =
            HALF_WIDTH_M * scale * grown * (1 + WIDTH_SPREAD * (1 - 0.4f * sheet) * soft);
        const float dry = above - sunk[q], silted = t->trunks ? 0 : sheet * iced * DELTA * unit_depth;
        s->level = height - sunk[q] - dry * silted * silted / (dry * dry + silted * silted + 1e-6f);
        /* Gravel has since filled most basins, but for the softest of the large. */
        const float basin = ffl_maxf(sheet * ffl_ramp(0.8f, 2, root),
                                     ffl_ramp(0.55f, 0.85f, soft) * ffl_ramp(1.5f, 2.5f, root));
        if (next->size > 0 && !t->trunks)
            s->level = ffl_maxf(s->level, next->level + run * (ffl_minf(FILLED_SLOPE / (1 + sqrtf(km2)),
                                                                        0.5f * fall / run) -
                                                               0.15f * basin));
        s->size = ffl_clampf(
            size,
            cell * (0.01f + 0.68f * ffl_ramp(0.15f * run, 0.04f * run,
                                             s->level - (next->size > 0 ? next->level : s->level))),
            largest);
    }
}

ffl_status ffl_set_out_glaciers(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    grading g = {NULL, FFL_SCRATCH(job, float, b->count), FFL_SCRATCH(job, float, b->count),
                 FFL_SCRATCH(job, float, b->count), FFL_SCRATCH(job, float, b->count)};
    if (!g.flux || !g.sunk || !g.eased || !g.stem)
        return FFL_FAIL_MEMORY(job->error);
    memset(g.eased, 0, (size_t)b->count * sizeof *g.eased);
    memset(g.flux, 0, (size_t)b->count * sizeof *g.flux);
    memset(g.sunk, 0, (size_t)b->count * sizeof *g.sunk);
    FFL_TRY(ffl_main_donors(job, t, b, &g.donors));
    FFL_TRY(ffl_walk(job, t, b, FFL_DOWNSTREAM, gather_ice, g.flux));
    FFL_TRY(ffl_walk(job, t, b, FFL_UPSTREAM, sink_floors, &g));
    return ffl_straighten_stations(job, t, b, g.donors, STIFFNESS, STRAIGHT_CELLS);
}
