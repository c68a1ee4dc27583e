#include "rail/line.h"

#include "base/context.h"
#include "base/float_mode.h"
#include "base/memory.h"

#include <string.h>

/* Cant is this many metres times the curvature, up to the most: 150 mm across standard gauge. */
static const struct {
    double rate, most;
} CANT[] = {[FFL_WAY_RAIL] = {30, 0.1}, [FFL_WAY_ROAD] = {5, 0.06}};

const char *ffl_structure_name(ffl_structure structure)
{
    static const char *const NAMES[] = {"at_grade", "cutting", "embankment", "bridge", "tunnel"};
    return (size_t)structure < sizeof NAMES / sizeof *NAMES ? NAMES[structure] : NULL;
}

const ffl_track_info *ffl_track_get_info(ffl_way way)
{
    static const ffl_track_info sizes[] = {
        [FFL_WAY_RAIL] = {.gauge = 1.435, .bore_radius = 3, .bore_wall = 3.4, .lining = 0.5},
        [FFL_WAY_ROAD] = {.gauge = 7, .bore_radius = 4.4, .bore_wall = 2.6, .lining = 0.5}};
    return (unsigned)way < sizeof sizes / sizeof *sizes ? &sizes[way] : NULL;
}

const ffl_track_info *ffl_line_get_track(const ffl_line *line)
{
    return line ? &line->track : NULL;
}

static ffl_stretch *stretches_of(ffl_line *line)
{
    return (ffl_stretch *)(void *)(line->pegs + line->peg_count);
}

static void measure(ffl_line *line)
{
    ffl_area bounds = bounds_at(line->origin);
    double steepest = 0, sharpest = 0;
    for (int i = 1; i < line->peg_count; i++) {
        const ffl_peg *peg = &line->pegs[i];
        bounds = bounds_with(bounds, xz_add(line->origin, peg->at));
        steepest = ffl_maxd(steepest, fabs(peg->y - peg[-1].y) / line->step);
        sharpest = ffl_maxd(sharpest, fabsf(peg->curvature));
    }
    line->info.steepest_grade = steepest;
    line->info.tightest_radius = sharpest > 1e-9 ? 1 / sharpest : INFINITY;
    line->info.bounds = bounds;
}

ffl_status ffl_line_make(ffl_job *job, const ffl_line *head, const ffl_peg *pegs,
                         const uint8_t *structures, ffl_line **line)
{
    size_t count = 1, peg_bytes = (size_t)head->peg_count * sizeof *pegs;
    for (int i = 1; i + 1 < head->peg_count; i++)
        count += structures[i] != structures[i - 1];
    size_t bytes = sizeof *head + peg_bytes + count * sizeof(ffl_stretch);
    ffl_line *made = *line = ffl_alloc(job->context, bytes, 1);
    if (!made)
        return FFL_FAIL_MEMORY(job->error);
    *made = *head;
    made->bytes = bytes;
    memcpy(made->pegs, pegs, peg_bytes);
    ffl_stretch *stretch = stretches_of(made);
    made->info.stretches = stretch;
    made->info.stretch_count = count;
    *stretch = (ffl_stretch){.structure = structures[0]};
    for (int i = 1; i + 1 < head->peg_count; i++)
        if (structures[i] != structures[i - 1]) {
            stretch++->end = i * head->step;
            *stretch = (ffl_stretch){.start = i * head->step, .structure = structures[i]};
        }
    stretch->end = head->info.length;
    measure(made);
    return FFL_OK;
}

void ffl_line_relink(void *line)
{
    ((ffl_line *)line)->info.stretches = stretches_of(line);
}

ffl_status ffl_line_copy(ffl_job *job, const ffl_line *line, ffl_line **copy)
{
    ffl_line *made = *copy = ffl_alloc(job->context, line->bytes, 1);
    if (!made)
        return FFL_FAIL_MEMORY(job->error);
    memcpy(made, line, line->bytes);
    ffl_line_relink(made);
    return FFL_OK;
}

ffl_status ffl_line_hand_out(ffl_job *job, const ffl_line *line, ffl_line **copy)
{
    FFL_TRY(ffl_line_copy(job, line, copy));
    (*copy)->context = ffl_context_retain(job->context);
    return FFL_OK;
}

void ffl_line_destroy(ffl_line *line)
{
    if (!line)
        return;
    ffl_context *context = line->context;
    ffl_free(context, line);
    ffl_context_destroy(context);
}

const ffl_line_info *ffl_line_get_info(const ffl_line *line)
{
    return line ? &line->info : NULL;
}

static int32_t structure_at(const ffl_line_info *info, double distance)
{
    size_t low = 0, high = info->stretch_count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (distance < info->stretches[middle].end)
            high = middle;
        else
            low = middle + 1;
    }
    return info->stretches[low].structure;
}

static double between(double a, double b, double t)
{
    return a * (1 - t) + b * t;
}

void ffl_line_at(const ffl_line *line, double distance, ffl_line_point *point)
{
    FFL_VOID_IN_DEFAULT_MODE(ffl_line_at(line, distance, point));
    if (!line || !point)
        return;
    distance = ffl_clampd(distance, 0, line->info.length);
    int i = ffl_mini((int)(distance / line->step), line->peg_count - 2);
    double t = distance < line->info.length ? ffl_mind(distance / line->step - i, 1) : 1;
    const ffl_peg *a = &line->pegs[i], *b = a + 1;
    /* The chord, and the arc's rise from it. */
    ffl_xz at = {between(a->at.x, b->at.x, t), between(a->at.z, b->at.z, t)};
    at = xz_step(at, xz_sub(a->heading, b->heading), 0.5 * line->step * t * (1 - t));
    ffl_xz heading = xz_unit(
        (ffl_xz){between(a->heading.x, b->heading.x, t), between(a->heading.z, b->heading.z, t)});
    double curvature = between(a->curvature, b->curvature, t), most = CANT[line->info.way].most;
    *point = (ffl_line_point){.x = line->origin.x + at.x,
                              .y = between(a->y, b->y, t),
                              .z = line->origin.z + at.z,
                              .heading_x = heading.x,
                              .heading_z = heading.z,
                              .grade = between(a->grade, b->grade, t),
                              .curvature = curvature,
                              .cant = ffl_clampd(curvature * CANT[line->info.way].rate, -most, most),
                              .ground = between(a->ground, b->ground, t),
                              .water = between(a->water, b->water, t),
                              .structure = structure_at(&line->info, distance)};
}
