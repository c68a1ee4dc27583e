/* A world with edits: a shallow copy of the world under them, with one more op on top. */
#include "world/edits/edited.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "farfell/features.h"
#include "world/edits/edits.h"
#include "world/program.h"

/* A layer, mesh or prop depends on edits this many samples away: for its cell, its slope, and the
 * blur of the means. */
static const double REACH_SAMPLES = 3;

typedef struct edited {
    ffl_world world; /* first, so that a pointer to it is a pointer to the whole */
    ffl_op ground;   /* its state is the whole */
    ffl_revision revision;
} edited;

const ffl_sheet *ffl_sheet_of(const ffl_world *world, ffl_sheet_kind kind)
{
    return world->base ? &((const edited *)world)->revision.sheets[kind] : NULL;
}

typedef struct rows {
    float *first;
    size_t stride;
} rows;

static const float *plane_of(const ffl_reading *reading, int plane)
{
    return reading->planes >> plane & 1 ? reading->values[plane] : NULL;
}

static ffl_status shape(void *user, const ffl_reading *reading)
{
    const rows *out = user;
    const float *cover = plane_of(reading, FFL_PLANE_COVER),
                *metres = plane_of(reading, FFL_PLANE_METRES),
                *natural = plane_of(reading, FFL_PLANE_NATURAL);
    for (int j = 0, at = 0; j < reading->height; j++) {
        float *heights = out->first + (size_t)(reading->row + j) * out->stride + reading->column;
        for (int i = 0; i < reading->width; i++, at++) {
            float hidden = (cover ? cover[at] : 0) - (natural ? natural[at] : 0);
            float added = metres ? metres[at] : 0;
            if (hidden != 0 || added != 0)
                heights[i] = heights[i] * (1 - hidden) + added;
        }
    }
    return FFL_OK;
}

static ffl_status evaluate(ffl_job *job, const ffl_op *op, const ffl_domain *domain,
                           const float *const *inputs, float *out)
{
    (void)inputs;
    const edited *e = op->state;
    FFL_TRY(ffl_evaluate(job, e->world.base->height, domain, out));
    return ffl_sheet_read(job, &e->revision.sheets[FFL_GROUND_SHEET], domain, shape,
                          &(rows){out, (size_t)domain->window.width});
}

static ffl_status evaluate_rows(ffl_job *job, const ffl_op *op, const ffl_window *window, float *out,
                                size_t stride)
{
    const edited *e = op->state;
    const ffl_op *under = e->world.base->height;
    FFL_TRY(under->type->evaluate_rows(job, under, window, out, stride));
    return ffl_sheet_read(job, &e->revision.sheets[FFL_GROUND_SHEET], &(ffl_domain){.window = *window},
                          shape, &(rows){out, stride});
}

static const ffl_node_type GROUND = {.info = {"edits", "", 1, false}, .evaluate = evaluate};
static const ffl_node_type GROUND_IN_ROWS = {
    .info = {"edits", "", 1, false}, .evaluate = evaluate, .evaluate_rows = evaluate_rows};

static ffl_status add_ground(edited *e, uint64_t key, ffl_error *error)
{
    ffl_world *world = &e->world;
    const ffl_op *under = world->height;
    ffl_sheet_widen(&e->revision.sheets[FFL_GROUND_SHEET], &world->info.low, &world->info.high);
    e->ground = (ffl_op){.type = under->type->evaluate_rows ? &GROUND_IN_ROWS : &GROUND,
                         .context = world->context,
                         .key = ffl_hash(under->key, key),
                         .low = world->info.low,
                         .high = world->info.high,
                         .extent = under->extent,
                         .state = e};
    world->height = &e->ground;
    return ffl_program_build(&e->ground, 1, error);
}

ffl_status ffl_edits_make_world(const ffl_edits *edits, ffl_world **world, ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_edits_make_world(edits, world, error));
    FFL_NEED(world, error);
    *world = NULL;
    FFL_NEED(edits, error);
    const ffl_world *base = edits->world;
    if (!edits->info.key) {
        ffl_world_retain(base);
        *world = (ffl_world *)base;
        return FFL_OK;
    }
    edited *e = FFL_ALLOC_ZEROED(base->context, edited, 1);
    if (!e)
        return FFL_FAIL_MEMORY(error);
    /* All but the count of sharers, which other threads may be changing. */
    const size_t from = offsetof(ffl_world, context);
    memcpy((char *)e + from, (const char *)base + from, sizeof *base - from);
    ffl_world_retain(base);
    e->world.base = base;
    e->world.info.key = ffl_hash(base->info.key, edits->info.key);
    e->revision = edits->history[edits->current];
    ffl_revision_retain(&e->revision);
    ffl_status status = ffl_sheet_is_empty(&e->revision.sheets[FFL_GROUND_SHEET])
                            ? FFL_OK
                            : add_ground(e, edits->info.key, error);
    if (status == FFL_OK)
        *world = &e->world;
    else
        ffl_edited_world_free(&e->world);
    return status;
}

void ffl_edited_world_free(ffl_world *world)
{
    edited *e = (edited *)world;
    const ffl_world *base = world->base;
    ffl_revision_release(&e->revision);
    ffl_free(base->context, e->ground.program);
    ffl_free(base->context, e);
    ffl_world_release(base);
}

typedef struct painting {
    ffl_job *job;
    const ffl_window *window;
    ffl_marks *marks;
} painting;

static ffl_status paint(void *user, const ffl_reading *reading)
{
    const painting *p = user;
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++)
        if (plane_of(reading, FFL_PLANE_MATERIALS + m))
            FFL_TRY(ffl_marks_need_paint(p->job, p->window, p->marks, (ffl_material)m));
    for (int at = 0; at < reading->width * reading->height; at++) {
        float shares[FFL_MATERIAL_COUNT], total = 0;
        for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
            const float *plane = plane_of(reading, FFL_PLANE_MATERIALS + m);
            total += shares[m] = plane ? ffl_maxf(plane[at], 0) : 0;
        }
        const int to = (reading->row + at / reading->width) * p->window->width + reading->column +
                       at % reading->width;
        const float left = 1 - ffl_minf(total, 1), scale = 1 / ffl_maxf(total, 1);
        for (int m = 0; total > 0 && m < FFL_MATERIAL_COUNT; m++)
            if (p->marks->paint[m])
                p->marks->paint[m][to] = p->marks->paint[m][to] * left + shares[m] * scale;
        for (int n = 0; total > 0 && n < FFL_PLANTINGS; n++)
            if (p->marks->plant[n])
                p->marks->plant[n][to] *= left;
    }
    return FFL_OK;
}

ffl_status ffl_edits_mark(ffl_job *job, const ffl_world *world, const ffl_window *window,
                          ffl_marks *marks)
{
    if (!world->base)
        return FFL_OK;
    return ffl_sheet_read(job, ffl_sheet_of(world, FFL_PAINT_SHEET), &(ffl_domain){.window = *window},
                          paint, &(painting){job, window, marks});
}

static ffl_area grown(const ffl_area *a, double by)
{
    return (ffl_area){a->west - by, a->north - by, a->east + by, a->south + by};
}

/* Dug ground takes its water from lakes and rivers some way off. */
static uint64_t key_of_water_near(const ffl_world *world, const ffl_area *area, double spacing)
{
    const ffl_area wide = grown(area, ffl_water_table_reach(spacing));
    return ffl_world_area_key(ffl_unedited(world), &wide, ffl_water_table_cell(spacing));
}

uint64_t ffl_edits_key_near(const ffl_world *world, const ffl_area *area, double spacing)
{
    if (!world->base)
        return 0;
    const ffl_area near = grown(area, REACH_SAMPLES * spacing);
    uint64_t ground = ffl_sheet_key_in(ffl_sheet_of(world, FFL_GROUND_SHEET), &near);
    return (ground ? ffl_hash(ground, key_of_water_near(world, area, spacing)) : 0) +
           ffl_sheet_key_in(ffl_sheet_of(world, FFL_PAINT_SHEET), &near);
}

bool ffl_worlds_differ(const ffl_world *a, const ffl_world *b, const ffl_area *area, double spacing)
{
    /* Layers need one sample less than props do. */
    const ffl_area near =
        grown(area, ffl_maxd((REACH_SAMPLES - 1) * spacing, REACH_SAMPLES * a->info.spacing));
    for (ffl_sheet_kind s = 0; s < FFL_SHEET_KINDS; s++)
        if (ffl_sheets_differ(ffl_sheet_of(a, s), ffl_sheet_of(b, s), &near))
            return true;
    if (ffl_unedited(a)->info.key == ffl_unedited(b)->info.key)
        return false;
    if (ffl_sheets_differ(ffl_sheet_of(a, FFL_GROUND_SHEET), NULL, &near))
        return key_of_water_near(a, area, spacing) != key_of_water_near(b, area, spacing);
    return ffl_world_area_key(ffl_unedited(a), area, spacing) !=
           ffl_world_area_key(ffl_unedited(b), area, spacing);
}
