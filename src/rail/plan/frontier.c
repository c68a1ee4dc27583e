#include "rail/plan/frontier.h"

#include "base/hash.h"

enum { SHARPEST_TURN = 3 }; /* in headings */

static const double SPARE_RADIUS = 1.15; /* leaves room to ease into curves */

static double turning_step(const ffl_standard *standard)
{
    return SPARE_RADIUS * standard->min_radius * (6.2831853 / FFL_HEADINGS);
}

double ffl_finest_step(const ffl_standard *standard)
{
    return ffl_maxd(turning_step(standard), 24);
}

ffl_status ffl_frontier_open(ffl_job *job, const ffl_standard *standard, const ffl_quest *q,
                             double storey, ffl_frontier *f)
{
    *f = (ffl_frontier){.quest = q,
                        .turn = (int)ffl_clampd(q->step / turning_step(standard), 1, SHARPEST_TURN),
                        .storey = storey};
    f->states = FFL_SCRATCH(job, ffl_state, q->effort);
    f->slots = FFL_SCRATCH(job, int32_t, 2 * q->effort);
    f->open.entries = FFL_SCRATCH(job, uint64_t, 2 * q->effort);
    if (!f->states || !f->slots || !f->open.entries)
        return FFL_FAIL_MEMORY(job->error);
    bool any = xz_dot(q->from_heading, q->from_heading) == 0;
    ffl_xz first = any ? xz_unit(xz_sub(q->to.at, q->from.at)) : q->from_heading;
    for (int i = 0; i < FFL_HEADINGS; i++)
        f->headings[i] = xz_turned(first, (double)i / FFL_HEADINGS);
    ffl_frontier_restart(f, (ffl_state){.point = q->from, .heading = any ? -1 : 0});
    return FFL_OK;
}

void ffl_frontier_restart(ffl_frontier *f, ffl_state first)
{
    memset(f->slots, 0, 2 * (size_t)f->quest->effort * sizeof *f->slots);
    f->states[0] = (ffl_state){
        .point = first.point, .outlook = first.outlook, .before = -1, .heading = first.heading};
    f->count = 1;
    f->open.count = 0;
    ffl_heap_push(&f->open, 0, 0);
}

static uint64_t key_of(const ffl_frontier *f, const ffl_state *next)
{
    const ffl_quest *q = f->quest;
    double rate = 1.25 / q->step;
    uint64_t column = (uint64_t)((next->point.at.x - q->bounds.west) * rate);
    uint64_t row = (uint64_t)((next->point.at.z - q->bounds.north) * rate);
    uint64_t storey = (uint64_t)ffl_floor((next->point.y - q->from.y) / f->storey + 0.5);
    return storey << 36 | row << 20 | column << 4 | (uint64_t)next->heading;
}

void ffl_frontier_offer(ffl_frontier *f, ffl_state *next, float haste)
{
    next->key = key_of(f, next);
    uint32_t mask = 2 * (uint32_t)f->quest->effort - 1, at = (uint32_t)ffl_mix(next->key) & mask;
    while (f->slots[at] && f->states[f->slots[at] - 1].key != next->key)
        at = (at + 1) & mask;
    if (f->slots[at]) {
        const ffl_state *rival = &f->states[f->slots[at] - 1];
        if (rival->closed || rival->cost + rival->outlook <= next->cost + next->outlook)
            return;
    } else {
        f->slots[at] = ++f->count;
    }
    f->states[f->slots[at] - 1] = *next;
    ffl_heap_push(&f->open, next->cost + haste * next->outlook, f->slots[at] - 1);
}

ffl_status ffl_frontier_retrace(ffl_job *job, const ffl_frontier *f, int last, ffl_path *path)
{
    size_t first = path->count;
    for (int at = last; at > 0; at = f->states[at].before)
        FFL_TRY(ffl_path_add(job, path, f->states[at].point));
    ffl_path_reverse(path, first);
    return FFL_OK;
}
