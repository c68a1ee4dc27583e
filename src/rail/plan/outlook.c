/* The search's heuristic: the cheapest way back from the goal if any turn could be made, and heights
 * followed the ground. Steep steps and ground out of the ends' reach are charged as earthworks. */
#include "base/heap.h"
#include "rail/plan/steps.h"

const int8_t FFL_NEIGHBOUR_OFFSETS[FFL_NEIGHBOURS][2] = {
    {1, 0},  {2, 1},   {1, 1},   {1, 2},   {0, 1},  {-1, 2}, {-1, 1}, {-2, 1},
    {-1, 0}, {-2, -1}, {-1, -1}, {-1, -2}, {0, -1}, {1, -2}, {1, -1}, {2, -1}};

/* A line is seldom longer than this many times the straight way. */
static const double WINDING = 1.5;

/* A step that is too steep is seldom alone: the line falls behind the ground for about this far. */
static const double HILLSIDE_M = 200;

typedef struct cell {
    float top, cost;
    bool done;
} cell;

static cell survey_cell(ffl_atlas *atlas, const ffl_quest *q, ffl_xz at, double direct)
{
    /* Ground far from the course is taken for the worst, since most of a leg's time is in making it. */
    const float toll = ffl_full_toll_at(atlas->brief, at);
    if (toll > 0)
        return (cell){(float)q->to.y, atlas->brief->tariff.tunnel + toll, false};
    ffl_terrain t = ffl_atlas_at(atlas, at);
    double winding = ffl_maxd(WINDING, 2 * fabs(q->to.y - q->from.y) / (q->grade * direct));
    double from = winding * q->grade * xz_distance(at, q->from.at),
           to = winding * q->grade * xz_distance(at, q->to.at);
    double y = ffl_clampd(t.top + t.wet * FFL_CLEARANCE_M, ffl_maxd(q->from.y - from, q->to.y - to),
                          ffl_mind(q->from.y + from, q->to.y + to));
    return (cell){t.top, ffl_terrain_cost(&atlas->brief->tariff, &t, y), false};
}

static void spread(ffl_outlook *o, const ffl_tariff *tariff, const ffl_quest *q, cell *cells,
                   ffl_heap *heap)
{
    float lengths[FFL_NEIGHBOURS];
    for (int n = 0; n < FFL_NEIGHBOURS; n++)
        lengths[n] = (float)(q->step * xz_length((ffl_xz){FFL_NEIGHBOUR_OFFSETS[n][0],
                                                          FFL_NEIGHBOUR_OFFSETS[n][1]}));
    const float pile = (float)ffl_maxd(HILLSIDE_M / q->step, 1);
    while (heap->count) {
        int at = ffl_heap_pop(heap), i = at % o->across, j = at / o->across;
        if (cells[at].done)
            continue;
        cells[at].done = true;
        for (int n = 0; n < FFL_NEIGHBOURS; n++) {
            int x = i + FFL_NEIGHBOUR_OFFSETS[n][0], z = j + FFL_NEIGHBOUR_OFFSETS[n][1],
                next = z * o->across + x;
            if (x < 0 || x >= o->across || z < 0 || z >= o->down || cells[next].done)
                continue;
            float excess =
                ffl_maxf(fabsf(cells[next].top - cells[at].top) - (float)q->grade * lengths[n], 0);
            float rate = ffl_maxf(0.5f * (cells[at].cost + cells[next].cost),
                                  ffl_dry_cost(tariff, -excess * pile, 0));
            float cost = o->costs[at] + rate * lengths[n];
            if (cost < o->costs[next]) {
                o->lengths[next] = o->lengths[at] + lengths[n];
                ffl_heap_push(heap, o->costs[next] = cost, next);
            }
        }
    }
}

ffl_status ffl_look_out(ffl_atlas *atlas, const ffl_quest *q, ffl_outlook *o)
{
    ffl_job *job = atlas->job;
    /* The goal is the corner of a cell. */
    int goal_i = (int)((q->to.at.x - q->bounds.west) / q->step) + 1;
    int goal_j = (int)((q->to.at.z - q->bounds.north) / q->step) + 1;
    *o = (ffl_outlook){.corner = {q->to.at.x - goal_i * q->step, q->to.at.z - goal_j * q->step},
                       .rate = 1 / q->step,
                       .across = goal_i + (int)((q->bounds.east - q->to.at.x) / q->step) + 3,
                       .down = goal_j + (int)((q->bounds.south - q->to.at.z) / q->step) + 3};
    int count = o->across * o->down;
    o->costs = FFL_SCRATCH(job, float, count);
    o->lengths = FFL_SCRATCH(job, float, count);
    ffl_mark mark = ffl_scratch_mark(job);
    cell *cells = FFL_SCRATCH(job, cell, count);
    ffl_heap heap = {FFL_SCRATCH(job, uint64_t, count * FFL_NEIGHBOURS / 2 + 1), 0};
    if (!o->costs || !o->lengths || !cells || !heap.entries)
        return FFL_FAIL_MEMORY(job->error);
    double direct = xz_distance(q->from.at, q->to.at) + q->step;
    for (int j = 0, at = 0; j < o->down; j++)
        for (int i = 0; i < o->across; i++, at++) {
            cells[at] = survey_cell(atlas, q, xz_step(o->corner, (ffl_xz){i, j}, q->step), direct);
            o->costs[at] = INFINITY;
            o->lengths[at] = 0;
        }
    FFL_TRY(atlas->status);
    int goal = goal_j * o->across + goal_i;
    ffl_heap_push(&heap, o->costs[goal] = 0, goal);
    spread(o, &atlas->brief->tariff, q, cells, &heap);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

void ffl_outlook_at(const ffl_outlook *o, ffl_xz at, float *cost, float *length)
{
    double x = ffl_clampd((at.x - o->corner.x) * o->rate, 0, o->across - 1.5);
    double z = ffl_clampd((at.z - o->corner.z) * o->rate, 0, o->down - 1.5);
    int i = (int)x, j = (int)z;
    float u = (float)(x - i), v = (float)(z - j);
    *cost = ffl_bilinear(o->costs + j * o->across + i, o->across, u, v);
    *length = ffl_bilinear(o->lengths + j * o->across + i, o->across, u, v);
}
