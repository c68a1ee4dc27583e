/* A level below the solve level: its parent subdivided, then eroded and weathered within a margin. */
#include "erosion/channels.h"
#include "erosion/facets.h"
#include "erosion/sheet.h"
#include "erosion/slopes.h"
#include "erosion/stream_beds.h"
#include "erosion/waves/waves.h"

enum { DETAIL_STEPS = 2 };

/* The work at one level, in the order that it is done. */
typedef struct plan {
    int facets; /* their margin, or 0 */
    bool valleys;
    bool swales;    /* along streams */
    int weathering; /* its margin, or 0 on land that only rivers have cut, which gets detail instead */
    bool detail_first, detail_last; /* before erosion, or after */
    ffl_detail detail;
    int erosion_steps;
    int creep_steps;
    int shore_steps;
    int flow_steps;
} plan;

static plan plan_for(const ffl_land *land, int level)
{
    const int depth = land->solve_level - level;
    const float rugged = 0.4f + 1.2f * land->settings.ruggedness;
    plan p = {.valleys = depth == 2, .shore_steps = depth == 2 && land->settings.cliffs > 0 ? 5 : 0};
    if (ffl_is_weathered(land)) {
        p.facets = ffl_facet_margin(land, level);
        p.weathering = ffl_weathering_margin(land, level);
        p.swales = ffl_has_worked_beds(land) && level == ffl_swale_level(land);
        p.flow_steps = 1;
        return p;
    }
    p.flow_steps = depth > 1;
    if (depth == 1) {
        p.detail = (ffl_detail){.soften = 0.3f, .sharpen = 1, .swell = 0.55f, .gullies = rugged * 0.6f};
        p.erosion_steps = 4;
        p.detail_first = true;
        return p;
    }
    /* Ribs fade toward the finest levels, where they would look combed; broken rock takes over. */
    float fade = level >= 3 ? 1 : level == 2 ? 0.6f : level == 1 ? 0.35f : 0.2f;
    p.detail = (ffl_detail){.soften = 0.8f,
                            .sharpen = 1,
                            .gullies = rugged * fade * 1.5f,
                            .swell = 0.1f + 0.15f * fade,
                            .crags = rugged * 0.9f};
    p.creep_steps = depth <= 3;
    p.erosion_steps = depth == 2 ? 2 : 0;
    p.detail_last = true;
    return p;
}

/* How far in from a sheet's edge the plan spoils it. */
static int margin_of(const plan *p)
{
    return p->facets + (p->weathering ? p->weathering : 2 * DETAIL_STEPS) + 3 * p->erosion_steps +
           2 * p->creep_steps + 2 * p->shore_steps + 2 * p->flow_steps;
}

static void approach_detail(ffl_job *job, ffl_sheet *s)
{
    for (int step = 0; step < DETAIL_STEPS; step++) {
        FFL_PICK_KERNELS(ffl_refine, job->context)->approach(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
}

static ffl_status add_detail(ffl_job *job, const ffl_land *land, int level, const plan *p, ffl_sheet *s)
{
    float *swell, *crags, *patches;
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SWELL, s->box, level, &swell));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_CRAGS, s->box, level, &crags));
    FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, s->box, level, &patches));
    ffl_detail detail = p->detail;
    detail.swell_noise = swell;
    detail.crag_noise = crags;
    detail.patch_noise = patches;
    FFL_PICK_KERNELS(ffl_goal, job->context)->aim_for_detail(s, &detail);
    approach_detail(job, s);
    return FFL_OK;
}

static ffl_status follow_plan(ffl_job *job, const ffl_land *land, int level, const plan *p,
                              ffl_sheet *s)
{
    const ffl_refine_kernels *k = FFL_PICK_KERNELS(ffl_refine, job->context);
    const ffl_goal_kernels *goals = FFL_PICK_KERNELS(ffl_goal, job->context);
    k->find_rims(s);
    if (p->facets)
        FFL_TRY(ffl_cut_facets(job, land, level, s));
    if (p->valleys)
        FFL_TRY(ffl_cut_valleys(job, land, s->box, level, s->planes[GROUND_HEIGHT]));
    if (p->swales)
        FFL_TRY(ffl_cut_swales(job, land, s->box, level, s->planes[GROUND_HEIGHT]));
    if (p->weathering)
        FFL_TRY(ffl_weather_slopes(job, land, level, s));
    if (p->detail_first)
        FFL_TRY(add_detail(job, land, level, p, s));
    for (int step = 0; step < p->erosion_steps; step++) {
        k->pass_flow(s);
        ffl_take_next(s, GROUND_AREA);
        goals->aim_for_balance(s, 0.6f, land->river_area);
        k->lower(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    for (int step = 0; step < p->creep_steps; step++) {
        goals->aim_for_creep(s);
        k->approach(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    if (p->detail_last)
        FFL_TRY(add_detail(job, land, level, p, s));
    if (p->shore_steps) {
        float *surf;
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SURF, s->box, level, &surf));
        goals->aim_for_shore(s, surf, land->settings.cliffs, p->shore_steps);
    }
    for (int step = 0; step < p->shore_steps; step++) {
        k->lower(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    FFL_TRY(ffl_undercut_cliffs(job, land, level, s));
    for (int step = 0; step < p->flow_steps; step++) {
        k->pass_flow(s);
        ffl_take_next(s, GROUND_AREA);
    }
    return FFL_OK;
}

ffl_status ffl_refine_ground(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes)
{
    plan p = plan_for(land, level);
    if (!planes[GROUND_AREA])
        p.flow_steps = 0; /* they come last, and change no height */
    ffl_sheet parent, sheet;
    FFL_TRY(ffl_begin_sheet(job, land, box, level, margin_of(&p) + 2 * ffl_undercut_steps(land, level),
                            &parent, &sheet));
    FFL_TRY(follow_plan(job, land, level, &p, &sheet));
    for (int plane = 0; plane < GROUND_PLANES; plane++)
        ffl_copy_box(sheet.planes[plane], sheet.box, planes[plane], box, (size_t)box.w);
    return FFL_OK;
}
