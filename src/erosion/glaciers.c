/* Snow above the snow line gathers down the valleys, and melts below it. The ice grinds each valley's
 * floor wider and deeper the more there is. So a side valley hangs above its trunk, and the head of
 * each is a cirque. A valley with too little ice keeps the narrow floor of its stream. */
#include "base/hash.h"
#include "erosion/ice.h"

#include <string.h>

static const float STREAM_KM2 = 0.9f; /* smaller valleys are lost in the faces */
static const float SLUMPED = 4; /* and ones this many times larger again, where the rock has slumped */
static const float GLACIAL = 2.6f;     /* or this many, among valley glaciers */
static const float STREAM_TIP = 0.15f; /* a stream is followed up to this share of that */
static const float GLACIER_KM2 = 2;    /* of snow that makes a glacier */
static const float MELT = 0.5f;        /* the most below the snow line, against 1 for snow far above */
static const float MELTING_M = 200;    /* the width over which a glacier under 1 km2 melts */
static const float BACKED_UP_M = 1500; /* a trunk's ice fills this much of its main valley above */

/* A valley's slope times its km2 is at most this, so large ones are sunk and small ones hang. */
static const float GRADE = 1.9f;
static const float GRADE_RELIEF_M = 2700; /* lower land has much gentler valleys */
static const float SHEET_GRADE = 4.5f;
static const float FJORD_KM2 = 45; /* under a sheet, larger valleys are almost level */

/* These grow with the snow: the depth as the fourth root of its km2, and the width faster, so that a
 * small glacier leaves a V. */
static const float HALF_WIDTH_M = 135;
static const float DEPTH_M = 60;
static const float SHEET_DEPTH = 0.2f;  /* the share of that which a sheet adds */
static const float WIDTH_SPREAD = 0.8f; /* from hard rock to soft */
static const float FLOOR_SLOPE = 0.09f; /* the steepest, away from its steps */
static const float FILLED_SLOPE = 0.1f; /* the gentlest, which falls as the root of the km2 */
static const float MOST_STEP = 1.5f;    /* in depths: how far a floor may sink to stay gentle */
static const float GORGE_SHARE = 0.6f;  /* of a trough's depth, that a side stream has since cut down */
static const float GORGE_M = 600;
static const float LOWEST_SHARE = 0.8f; /* of a floor's height, that a valley glacier may grind away */
/* In depths: how far below the sea a fjord lies, and the most that is cut to get it there. */
static const float FJORD_DEPTH = 6;
static const float FJORD_CUT = 7;
static const float SILTED = 2; /* floors this near to the sea's level are silted toward it */

static const float STIFFNESS = 1.4f; /* see ffl_straighten_stations */
static const float STRAIGHT_CELLS = 2;

/* A valley follows one joint and then another, and pinches where it crosses a bar of hard rock. A
 * glacier wears much of that away, which leaves a trough that can be seen along. */
static const float LEG_M = 520;    /* the mean length between two turns, for a narrow one */
static const float DOGLEG_M = 210; /* the furthest that it strays */
static const float VEER = 0.5f;    /* and the most, for each metre along it */
static const float GORGE = 0.1f, BASIN = 1.65f; /* its least and most width, against the usual */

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

/* One entry of a valley that stays. */
typedef struct reach {
    int q, below;
    bool runs_on;    /* it is the main stream of the one below */
    float run, fall; /* to that one */
    float km2;       /* as on land of full scale */
    float ice, sheet, relic;
    float soft, hard; /* the rock, from -1 to 1, and as a factor around 1 */
    float root;       /* the fourth, of the km2 of snow that pass as ice */
    float iced;       /* from 0 for a stream to 1 for a glacier */
} reach;

/* Its height once it is no steeper than its size allows. A continent grades its own rivers. */
static float ease(const ffl_terrain *t, const grading *g, const reach *r, float height)
{
    if (t->trunks)
        return height;
    const float tall =
        ffl_clampf(t->land->relief / (GRADE_RELIEF_M * ffl_ice_scale(t->land)), 0.5f, 1.1f);
    const float grade = ffl_lerp(GRADE * tall * tall * tall * tall, SHEET_GRADE, r->sheet) * r->hard;
    const float fjord = r->km2 / FJORD_KM2, before = g->eased[r->below];
    const float steepest =
        grade / (r->km2 * (1 + r->sheet * fjord * fjord)) + 0.008f - 0.006f * r->sheet;
    g->eased[r->q] =
        ffl_minf(ffl_maxf(before + ffl_frost_share(r->ice) * r->fall - r->run * steepest, 0),
                 before + 0.9f * r->fall);
    return height - ffl_maxf(g->eased[r->q], ffl_summit_loss(t->land, height, r->ice, r->relic));
}

/* The level to which its ice grinds it from there. */
static float grind(const ffl_terrain *t, const grading *g, const reach *r, float height)
{
    const float scale = ffl_ice_scale(t->land), sheet = r->sheet, before = g->sunk[r->below];
    const float unit = DEPTH_M * ffl_minf(t->land->relief / 1800, scale);
    const float depth = unit * (1 + SHEET_DEPTH * sheet * (0.25f + ffl_ramp(1, 3, r->root)));
    const float gorge = r->runs_on ? GORGE_M * scale / (GORGE_M * scale + r->run) : GORGE_SHARE;
    float sunk = ffl_maxf(depth * r->root * (0.85f + 0.55f * r->soft), (1 - r->iced) * gorge * before);
    /* Soft rock is ground to a level floor, and hard rock is left as a step. */
    const float climb = r->fall - g->eased[r->q] + g->eased[r->below] + before -
                        r->run * FLOOR_SLOPE * ffl_maxf(1 - 2 * r->soft, -0.1f);
    if (r->runs_on)
        sunk = ffl_clampf(climb, sunk, sunk + r->root * MOST_STEP * unit);
    /* Only a sheet grinds below the sea, and its largest streams do so far inland. */
    const float shore = ffl_maxf(t->land->base, t->land->settings.sea_level) + 8 * scale;
    const float above = height - ffl_lerp(shore, t->land->base, sheet);
    const float room =
        ffl_lerp(LOWEST_SHARE, 1, sheet) * above + sheet * FJORD_DEPTH * unit * (1 + 0.4f * r->soft);
    if (!t->trunks)
        sunk += sheet * ffl_ramp(2.7f, 4.1f, r->root) * ffl_minf(room, FJORD_CUT * unit);
    sunk = g->sunk[r->q] = ffl_minf(sunk, ffl_maxf(room, 0));
    const float dry = above - sunk, silted = t->trunks ? 0 : sheet * r->iced * SILTED * unit;
    return height - sunk - dry * silted * silted / (dry * dry + silted * silted + 1e-6f);
}

/* Gravel has since filled most basins, but for the softest of the large. */
static float least_climb(const reach *r)
{
    const float basin = ffl_maxf(r->sheet * ffl_ramp(0.8f, 2, r->root),
                                 ffl_ramp(0.55f, 0.85f, r->soft) * ffl_ramp(1.5f, 2.5f, r->root));
    return ffl_minf(r->run * FILLED_SLOPE / (1 + sqrtf(r->km2)), 0.5f * r->fall) -
           0.15f * r->run * basin;
}

static void sink_floors(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const grading *g = user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    const float *slumped = ffl_plane_in(&t->planes, &ffl_slumped_plane);
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land),
                widest = ffl_widest_trough(t);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], below = b->below[q], j = b->sample[below];
        ffl_station *s = &stations[i];
        const ffl_station *next = &stations[j];
        const bool runs_on = g->donors[below] == q && below >= b->mouths;
        const float soft = s->level, relic = s->size, km2 = 1e-6f * b->catchment[q] / (scale * scale);
        s->size = 0;
        /* A valley needs a way out. */
        if (ice[i] <= 0 || (next->size == 0 && below >= b->mouths && ice[j] > 0))
            continue;
        const float sheet = ffl_sheet_share(ice[i]), hard = ffl_maxf(1 - 1.1f * soft, 0.3f);
        const float least =
            STREAM_KM2 * ffl_lerp(1.8f, ffl_lerp(GLACIAL, 1, sheet) * hard, ffl_glacier_share(ice[i])) *
            hard * (1 + (1 + 1.5f * sheet) * relic * relic + SLUMPED * slumped[i]);
        g->stem[q] = runs_on && ice[j] > 0 ? g->stem[below] : km2;
        if (g->stem[q] < least || km2 < (STREAM_TIP + 0.3f * sheet) * least)
            continue;
        const float run = cell * cells_to_receiver(t, b, q);
        const float backed_up = BACKED_UP_M * scale * ffl_maxf(1 + 1.5f * soft, 0.1f);
        const float flux = g->flux[q] =
            ffl_maxf(g->flux[q], runs_on ? g->flux[below] * backed_up / (backed_up + run) : 0);
        const float iced = ffl_ramp(0.5f, 1.2f, flux / (GLACIER_KM2 * hard * (1 - 0.4f * sheet))) *
                           ffl_ramp(0.2f, 0.4f, ice[i]);
        const float root = sqrtf(sqrtf(flux)) * iced;
        const reach r = {q,    below,  runs_on, run,   t->height[i] - t->height[j],
                         km2,  ice[i], sheet,   relic, soft,
                         hard, root,   iced};
        /* A trunk is the floor of its trough already. */
        s->level = ffl_is_trunk(t, i) ? t->height[i] : grind(t, g, &r, ease(t, g, &r, t->height[i]));
        if (next->size > 0 && !t->trunks)
            s->level = ffl_maxf(s->level, next->level + least_climb(&r));
        const float size = HALF_WIDTH_M * scale * root *
                           ffl_lerp(2 * ffl_ramp(0.6f, 3.4f, root), 0.82f + 0.082f * root, sheet) *
                           (1 + WIDTH_SPREAD * (1 - 0.4f * sheet) * soft);
        /* The samples beside a gentle stream would dam it, if it had no floor. */
        const float gentle =
            next->size > 0 ? ffl_ramp(0.1f * run, 0.03f * run, s->level - next->level) : 1;
        s->size = ffl_clampf(size, cell * (0.01f + 0.35f * gentle), widest);
    }
}

typedef struct leg {
    float at[3], aim[3]; /* cells east and south, and a factor on the width */
} leg;

static void kink_valleys(ffl_terrain *t, const ffl_basins *b, void *user)
{
    leg *legs = user;
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float *ice = ffl_plane_in(&t->planes, &ffl_ice_plane);
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land),
                widest = ffl_widest_trough(t);
    const uint64_t seed = ffl_hash(t->land->settings.seed, 910);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], below = b->below[q];
        ffl_station *s = &stations[i];
        if (s->size == 0)
            continue;
        const bool joins = below >= b->mouths && stations[b->sample[below]].size > 0;
        leg *l = &legs[q];
        *l = joins ? legs[below] : (leg){{0, 0, 1}, {0, 0, 1}};
        const float worn = ffl_glacier_share(ice[i]);
        const float length = LEG_M * (1 + 0.7f * worn) * scale + 1.2f * s->size;
        const uint64_t dice = ffl_mix(seed + (uint32_t)i), more = ffl_mix(dice);
        if (ffl_hash_unit(dice) * length < cell) {
            const float stray =
                2 * (DOGLEG_M * scale + 0.4f * s->size) * ffl_lerp(0.45f, 0.55f, worn) / cell;
            l->aim[0] = stray * (ffl_hash_unit(dice << 24) - 0.5f);
            l->aim[1] = stray * (ffl_hash_unit(more) - 0.5f);
            l->aim[2] = ffl_lerp(GORGE + 0.25f * worn + 0.4f * ffl_ramp(cell, 3 * cell, s->size), BASIN,
                                 ffl_hash_unit(more << 24));
        }
        for (int k = 0; k < 3; k++) {
            const float most = k < 2 ? VEER * (1 - 0.4f * worn) : 3 * cell / length;
            l->at[k] += ffl_clampf(l->aim[k] - l->at[k], -most, most);
        }
        s->east = ffl_clampf(s->east + l->at[0], -FFL_MOST_STATION_STRAY, FFL_MOST_STATION_STRAY);
        s->south = ffl_clampf(s->south + l->at[1], -FFL_MOST_STATION_STRAY, FFL_MOST_STATION_STRAY);
        s->size = ffl_clampf(s->size * l->at[2], ffl_minf(s->size, 0.4f * cell), widest);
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
    FFL_TRY(ffl_straighten_stations(job, t, b, g.donors, STIFFNESS, STRAIGHT_CELLS));
    if (t->trunks) /* a continent's troughs must keep to those */
        return FFL_OK;
    leg *legs = FFL_SCRATCH(job, leg, b->count);
    return legs ? ffl_walk(job, t, b, FFL_UPSTREAM, kink_valleys, legs) : FFL_FAIL_MEMORY(job->error);
}
