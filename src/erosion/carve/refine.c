/* A level of carved land below the solve level: its parent subdivided, led back to the source's own
 * finer shapes, and then gullied and weathered within a margin. */
#include "erosion/carve/kernels.h"
#include "erosion/carve/source.h"
#include "erosion/channels.h"
#include "erosion/geography.h"
#include "erosion/sheet.h"

#include <string.h>

enum { FOLLOW_STEPS = 2, FLOW_STEPS = 2 };

typedef struct refining {
    const ffl_land *land;
    const ffl_refine_kernels *steps;
    const ffl_carve_kernels *carve;
    ffl_survey survey;
    int level;
    ffl_sheet sheet;
    float *source, *floor, *ceiling, *patches;
} refining;

static void approach_within_bound(refining *r, int steps)
{
    ffl_sheet *s = &r->sheet;
    for (int i = 0; i < s->count; i++)
        s->goal[i] = ffl_clampf(s->goal[i], r->floor[i], r->ceiling[i]);
    for (int step = 0; step < steps; step++) {
        r->steps->approach(s);
        ffl_take_next(s, GROUND_HEIGHT);
    }
}

static ffl_status read_bound(ffl_job *job, refining *r)
{
    const ffl_sheet *s = &r->sheet;
    r->source = ffl_new_plane(job, s->box);
    r->floor = ffl_new_plane(job, s->box);
    r->ceiling = ffl_new_plane(job, s->box);
    if (!r->source || !r->floor || !r->ceiling)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_read_source(job, r->land, &(ffl_places){.window = box_window(s->box, r->level)},
                            r->source, r->floor));
    for (int i = 0; i < s->count; i++) {
        const float room = FFL_REFINE_SHARE * r->floor[i];
        r->floor[i] = r->source[i] - room;
        r->ceiling[i] = r->source[i] + room;
    }
    return FFL_OK;
}

/* Aims for what the source has at this level and not at the one above. Small differences are the
 * rounding of its heights or the seams between its cells, and are left out. */
static ffl_status follow_source(ffl_job *job, refining *r, ffl_sheet *parent)
{
    ffl_sheet *s = &r->sheet, coarse = *s;
    const ffl_mark mark = ffl_scratch_mark(job);
    float *above;
    FFL_TRY(ffl_field_over(job, &r->land->settings.source, parent->box, r->level + 1, &above));
    memcpy(parent->planes[GROUND_HEIGHT], above, (size_t)parent->count * sizeof *above);
    for (int plane = 0; plane < GROUND_PLANES; plane++)
        coarse.planes[plane] = plane == GROUND_HEIGHT ? s->goal : s->next;
    r->steps->subdivide(parent, &coarse);
    const float small = 0.6f * r->survey.step + 0.03f * s->cell, *height = s->planes[GROUND_HEIGHT];
    for (int i = 0; i < s->count; i++) {
        const float missing = r->source[i] - s->goal[i];
        const float covered = ffl_minf(s->planes[GROUND_SEDIMENT][i] + small, 4 * s->cell + small);
        s->goal[i] = height[i] + missing - ffl_clampf(missing, -covered, covered);
    }
    approach_within_bound(r, FOLLOW_STEPS);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

static ffl_status weather(ffl_job *job, refining *r)
{
    float *swell, *crags;
    FFL_TRY(ffl_land_noise_over(job, r->land, FFL_NOISE_SWELL, r->sheet.box, r->level, &swell));
    FFL_TRY(ffl_land_noise_over(job, r->land, FFL_NOISE_CRAGS, r->sheet.box, r->level, &crags));
    r->carve->aim_for_weather(&r->sheet,
                              &(ffl_weather){swell, crags, r->patches, r->land->settings.ruggedness});
    approach_within_bound(r, 2);
    return FFL_OK;
}

static void pass_flow(refining *r)
{
    for (int step = 0; step < FLOW_STEPS; step++) {
        r->steps->pass_flow(&r->sheet);
        ffl_take_next(&r->sheet, GROUND_AREA);
    }
}

static ffl_status cut_gullies(ffl_job *job, refining *r, int rounds)
{
    ffl_sheet *s = &r->sheet;
    const size_t bytes = (size_t)s->count * sizeof(float);
    const ffl_gullies g = {s->count,
                           s->box.w,
                           s->cell,
                           r->survey.depth,
                           r->land->settings.ruggedness,
                           ffl_new_plane(job, s->box),
                           ffl_new_plane(job, s->box)};
    float *uncut = r->source, *cut = ffl_new_plane(job, s->box), *next = ffl_new_plane(job, s->box),
          *hardness;
    if (!g.most || !g.head || !cut || !next)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_land_noise_over(job, r->land, FFL_NOISE_PATCHES, s->box, r->level + 32, &hardness));
    memcpy(uncut, s->planes[GROUND_HEIGHT], bytes);
    memset(cut, 0, bytes);
    r->carve->size_gullies(
        &g, &(ffl_gully_ground){uncut, r->floor, s->planes[GROUND_SEDIMENT], hardness, r->patches});
    /* The solve has fixed the rivers' levels, and the sea does not erode. */
    const float river = r->land->river_area;
    for (int i = 0; i < s->count; i++)
        g.most[i] *=
            ffl_clampf(1 - 4 * s->planes[GROUND_AREA][i] / river, 0, 1) * (uncut[i] > s->sea_level);
    for (int round = 0; round < rounds; round++) {
        pass_flow(r);
        r->carve->cut_gullies(&g, s->planes[GROUND_AREA], cut, next);
        r->carve->cut_gullies(&g, s->planes[GROUND_AREA], next, cut);
        for (int i = 0; i < s->count; i++)
            s->goal[i] = ffl_maxf(uncut[i] + cut[i], r->floor[i]);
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
    const int rounds = !erodes ? 0 : level >= 1 ? (int)3 : level == 0 ? 2 : 1;
    const int margin = 2 * FOLLOW_STEPS + 5 + 1 + rounds * (FLOW_STEPS + 3) + FLOW_STEPS + 1;
    ffl_sheet parent, *s = &r.sheet;
    FFL_TRY(ffl_survey_source(job, land, &r.survey));
    FFL_TRY(ffl_begin_sheet(job, land, box, level, margin, &parent, s));
    FFL_TRY(read_bound(job, &r));
    r.steps->find_rims(s);
    FFL_TRY(follow_source(job, &r, &parent));
    if (erodes) {
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, s->box, level, &r.patches));
        FFL_TRY(weather(job, &r));
        FFL_TRY(cut_gullies(job, &r, rounds));
    }
    pass_flow(&r);
    for (int plane = 0; plane < GROUND_PLANES; plane++)
        ffl_copy_box(s->planes[plane], s->box, planes[plane], box, (size_t)box.w);
    return FFL_OK;
}
