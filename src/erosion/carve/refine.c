/* A level of carved land below the solve level: its parent subdivided, led back to the source's own
 * finer shapes, and then weathered and gullied within a margin. */
#include "erosion/carve/kernels.h"

#include "erosion/carve/source.h"
#include "erosion/geography.h"
#include "erosion/sheet.h"

#include <string.h>

enum { APPROACH_STEPS = 2, FLOW_RIM = 3, GOAL_RIM = 2 };

static const double FINEST_SHAPES =
    0.3; /* in a heightmap's cells: finer levels have nothing to learn from it */

typedef struct refining {
    const ffl_land *land;
    const ffl_refine_kernels *steps;
    const ffl_carve_kernels *carve;
    int level;
    ffl_sheet sheet;
    ffl_carving carving;
    float *pulls[4];
} refining;

static void approach_goal(refining *r)
{
    r->carve->bound_goal(&r->sheet, &r->carving, r->sheet.goal, NULL);
    for (int step = 0; step < APPROACH_STEPS; step++) {
        r->steps->approach(&r->sheet);
        ffl_take_next(&r->sheet, GROUND_HEIGHT);
    }
}

static ffl_status read_bound(ffl_job *job, refining *r)
{
    const ffl_sheet *s = &r->sheet;
    ffl_survey survey;
    FFL_TRY(ffl_survey_source(job, r->land, &survey));
    float *source = ffl_new_plane(job, s->box), *floor = ffl_new_plane(job, s->box);
    if (!source || !floor)
        return FFL_FAIL_MEMORY(job->error);
    r->carving = (ffl_carving){survey.depth,
                               survey.step,
                               survey.valleys,
                               r->land->settings.ruggedness,
                               r->land->settings.sediment,
                               r->land->river_area,
                               source,
                               .floor = floor};
    FFL_TRY(ffl_read_source(job, r->land, &(ffl_places){.window = box_window(s->box, r->level)}, source,
                            floor));
    for (int i = 0; i < s->count; i++)
        floor[i] = source[i] - FFL_REFINE_SHARE * floor[i];
    return FFL_OK;
}

/* Spoils the parent. */
static ffl_status follow_source(ffl_job *job, refining *r, ffl_sheet *parent)
{
    ffl_sheet *s = &r->sheet, coarse = *s;
    FFL_TRY(r->land->settings.geography->surround(job, r->land, parent->box, r->level + 1,
                                                  parent->planes[GROUND_HEIGHT]));
    for (int plane = 0; plane < GROUND_PLANES; plane++)
        coarse.planes[plane] = plane == GROUND_HEIGHT ? s->goal : s->next;
    r->steps->subdivide(parent, &coarse);
    r->carve->aim_for_source(s, &r->carving);
    approach_goal(r);
    memcpy(s->goal, s->planes[GROUND_HEIGHT], (size_t)s->count * sizeof(float));
    return FFL_OK;
}

static ffl_status weather(ffl_job *job, refining *r)
{
    enum { APART = 13 }; /* rows: the same noise, this far on, does for another */
    ffl_carving *c = &r->carving;
    const ffl_box box = r->sheet.box;
    FFL_TRY(ffl_land_noise_over(job, r->land, FFL_NOISE_SWELL,
                                (ffl_box){box.x, box.z, box.w, box.h + APART}, r->level, &c->swell));
    c->sway = c->swell + APART * box.w;
    FFL_TRY(ffl_land_noise_over(job, r->land, FFL_NOISE_CRAGS, box, r->level, &c->crags));
    FFL_TRY(ffl_land_noise_over(job, r->land, FFL_NOISE_PATCHES, box, r->level, &c->patches));
    FFL_TRY(ffl_land_noise_over(job, r->land, FFL_NOISE_ROCK, box, r->level, &c->rock));
    r->carve->aim_for_weather(&r->sheet, c);
    float *weathered = r->sheet.next;
    r->sheet.next = r->sheet.goal;
    r->sheet.goal = weathered;
    approach_goal(r);
    return FFL_OK;
}

static ffl_status cut_gullies(ffl_job *job, refining *r, int rounds)
{
    ffl_sheet *s = &r->sheet;
    ffl_carving *c = &r->carving;
    const size_t bytes = (size_t)s->count * sizeof(float);
    float *uncut = ffl_new_plane(job, s->box), *change = ffl_new_plane(job, s->box);
    c->most = ffl_new_plane(job, s->box);
    c->head = ffl_new_plane(job, s->box);
    if (!uncut || !change || !c->most || !c->head)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(uncut, s->planes[GROUND_HEIGHT], bytes);
    memset(change, 0, bytes);
    r->carve->size_gullies(s, c);
    for (int round = 0; round < rounds; round++) {
        r->carve->pass_flow_twice(s, r->pulls);
        r->carve->cut_gullies(s, c, change, s->spare);
        r->carve->cut_gullies(s, c, s->spare, change);
        r->carve->bound_goal(s, c, uncut, change);
        r->steps->lower(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    return FFL_OK;
}

ffl_status ffl_refine_carved(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                             float *const *planes)
{
    refining r = {land, FFL_PICK_KERNELS(ffl_refine, job->context),
                  FFL_PICK_KERNELS(ffl_carve, job->context), .level = level};
    const bool erodes = !land->settings.only_drains;
    const int rounds = erodes ? ffl_clampi(level + 1, 1, 3) : 0;
    /* Where gullies are few and shallow, the flow that cut them will do for the next level. */
    const bool flows_last = rounds != 1;
    const ffl_window *cells = &land->settings.cells;
    const bool has_more =
        !land->settings.is_raster ||
        cell_size(level) > FINEST_SHAPES * ffl_mind(cells->spacing_x, cells->spacing_z);
    const int margin = (has_more ? 2 * APPROACH_STEPS : GOAL_RIM) + erodes * 2 * APPROACH_STEPS +
                       rounds * (FLOW_RIM + 2) + flows_last * FLOW_RIM;
    ffl_sheet parent, *s = &r.sheet;
    FFL_TRY(ffl_begin_sheet(job, land, box, level, margin, &parent, s));
    for (int k = 0; k < 4; k++)
        if (!(r.pulls[k] = ffl_new_plane(job, s->box)))
            return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(read_bound(job, &r));
    r.steps->find_rims(s);
    if (has_more) {
        FFL_TRY(follow_source(job, &r, &parent));
    } else {
        memcpy(s->goal, r.carving.source, (size_t)s->count * sizeof(float));
        r.carve->aim_for_source(s, &r.carving);
    }
    if (erodes) {
        FFL_TRY(weather(job, &r));
        FFL_TRY(cut_gullies(job, &r, rounds));
    }
    if (flows_last)
        r.carve->pass_flow_twice(s, r.pulls);
    for (int plane = 0; plane < GROUND_PLANES; plane++)
        ffl_copy_box(s->planes[plane], s->box, planes[plane], box, (size_t)box.w);
    return FFL_OK;
}
