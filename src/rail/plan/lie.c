/* Dijkstra's algorithm from the goal, coarse to fine, each pass within a corridor round the last one's
 * way. Besides a step to a neighbour, a cell can be left by a straight bridge or tunnel. */
#include "rail/plan/lie.h"

#include "base/heap.h"
#include "base/memory.h"

enum {
    PAGE = 16,
    PAGE_CELLS = PAGE * PAGE,
    CELLS_ACROSS = 160, /* the bounds, in the first pass */
    FINER = 4,          /* from one pass to the next */
    LONGEST_SPAN = 32,  /* of a bridge or tunnel, in steps */
    HEAP_ENTRIES = 3    /* for each cell */
};

/* For each metre of winding: its hairpins, on a gentle slope, and more on a steep one. */
static const float WINDING_COST = 0.4f;

typedef struct ffl_lie_cell {
    float top;  /* the resting height */
    float rate; /* the cost of a metre there; 0 outside the bounds */
    float cost; /* to the goal, from any height between the next two */
    float low, high;
    float winding; /* the cost of a metre of height that has to be wound away */
    /* The height that the way from here winds down, or up if negative. A line that has already got so
     * far is spared that winding. */
    float owed;
    int32_t next; /* on the way */
    bool done;
} cell;

typedef struct survey {
    const ffl_brief *brief;
    const ffl_quest *quest;
    ffl_lie *lie;
    int32_t *places; /* of each page in the lie's table */
    int count;       /* of cells */
    float slack;     /* how far a line on the ground may be from it */
    ffl_heap heap;
} survey;

/* -1 if there is none. */
static int cell_at(const ffl_lie *lie, int i, int j)
{
    if (i < 0 || j < 0 || i >= lie->across * PAGE || j >= lie->down * PAGE)
        return -1;
    int page = lie->pages[j / PAGE * lie->across + i / PAGE];
    int at = (page - 1) * PAGE_CELLS + j % PAGE * PAGE + i % PAGE;
    return page && lie->cells[at].rate > 0 ? at : -1;
}

static int cell_near(const ffl_lie *lie, ffl_xz at)
{
    return cell_at(lie, (int)((at.x - lie->corner.x) / lie->cell + 0.5),
                   (int)((at.z - lie->corner.z) / lie->cell + 0.5));
}

static int column_of(const survey *s, int at)
{
    return s->places[at / PAGE_CELLS] % s->lie->across * PAGE + at % PAGE;
}

static int row_of(const survey *s, int at)
{
    return s->places[at / PAGE_CELLS] / s->lie->across * PAGE + at % PAGE_CELLS / PAGE;
}

static ffl_xz place_of(const survey *s, int at)
{
    return xz_step(s->lie->corner, (ffl_xz){column_of(s, at), row_of(s, at)}, s->lie->cell);
}

/* Keeps the pages at and around each point of `corridor`, or all if it is empty. */
static ffl_status choose_pages(ffl_job *job, survey *s, const ffl_path *corridor)
{
    ffl_lie *lie = s->lie;
    const int total = lie->across * lie->down;
    lie->pages = FFL_SCRATCH(job, int32_t, total);
    s->places = FFL_SCRATCH(job, int32_t, total);
    if (!lie->pages || !s->places)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < total; i++)
        lie->pages[i] = !corridor->count;
    for (size_t n = 0; n < corridor->count; n++) {
        ffl_xz at = xz_scale(xz_sub(corridor->points[n].at, lie->corner), 1 / (PAGE * lie->cell));
        for (int j = ffl_maxi((int)at.z - 1, 0); j < ffl_mini((int)at.z + 2, lie->down); j++)
            for (int i = ffl_maxi((int)at.x - 1, 0); i < ffl_mini((int)at.x + 2, lie->across); i++)
                lie->pages[j * lie->across + i] = 1;
    }
    int kept = 0;
    for (int i = 0; i < total; i++)
        if (lie->pages[i]) {
            s->places[kept++] = i;
            lie->pages[i] = kept;
        }
    s->count = kept * PAGE_CELLS;
    lie->cells = FFL_SCRATCH(job, cell, s->count);
    return lie->cells ? FFL_OK : FFL_FAIL_MEMORY(job->error);
}

static ffl_status read_ground(ffl_job *job, const survey *s)
{
    const double width = s->lie->cell;
    ffl_atlas atlas;
    ffl_status status = ffl_atlas_open(&atlas, job, s->brief, s->quest->bounds, width);
    for (int at = 0; status == FFL_OK && at < s->count; at++) {
        cell *c = &s->lie->cells[at];
        *c = (cell){.cost = INFINITY, .next = -1};
        if (bounds_beyond(s->quest->bounds, place_of(s, at)) > 1.01 * width)
            continue;
        ffl_terrain t = ffl_atlas_at(&atlas, place_of(s, at));
        c->top = (float)ffl_resting_height(s->brief, &t);
        c->rate = ffl_terrain_cost(&s->brief->tariff, &t, c->top);
        c->winding = (c->rate - t.toll + WINDING_COST * (1 + 2 * ffl_minf(t.slope_squared, 2))) /
                     (float)s->quest->grade;
        status = atlas.status;
    }
    ffl_atlas_close(&atlas);
    return status;
}

/* A line arrives at cell `to` at any height from `low` to `high`, and winds if that misses the ground.
 */
static void reach(survey *s, int from, int to, float cost, float low, float high)
{
    const cell *old = &s->lie->cells[from];
    cell *c = &s->lie->cells[to];
    float under = c->top - s->slack - high, over = low - c->top - s->slack;
    float gap = under > 0 ? under : over > 0 ? -over : 0;
    cost += fabsf(gap) * 0.5f * (old->winding + c->winding);
    if (c->done || cost >= c->cost)
        return;
    c->cost = cost;
    c->low = ffl_clampf(low, c->top - s->slack, c->top + s->slack);
    c->high = ffl_clampf(high, c->top - s->slack, c->top + s->slack);
    c->owed = gap == 0 ? 0.5f * old->owed : gap * old->owed > 0 ? old->owed + gap : gap;
    c->next = from;
    if (s->heap.count == HEAP_ENTRIES * s->count) {
        s->heap.count = 0;
        for (int at = 0; at < s->count; at++)
            if (!s->lie->cells[at].done && s->lie->cells[at].cost < INFINITY)
                ffl_heap_push(&s->heap, s->lie->cells[at].cost, at);
    }
    ffl_heap_push(&s->heap, cost, to);
}

/* To the next cell in one direction, and straight on from there for as long as the ground is missed. */
static void leave(survey *s, int from, int i, int j, const int8_t offset[2])
{
    const cell *cells = s->lie->cells, *start = &cells[from];
    const float length = (float)(s->lie->cell * xz_length((ffl_xz){offset[0], offset[1]}));
    const float rise = (float)s->quest->grade * length;
    float cost = start->cost, rate = start->rate, low = start->low, high = start->high, missed = 0;
    for (int n = 1; n <= LONGEST_SPAN; n++) {
        int at = cell_at(s->lie, i + n * offset[0], j + n * offset[1]);
        if (at < 0)
            return;
        low -= rise;
        high += rise;
        float above = ffl_clampf(cells[at].top, low, high) - cells[at].top;
        bool landed = fabsf(above) <= s->slack || above * missed < 0;
        if (n == 1 || landed)
            reach(s, from, at, cost + length * 0.5f * (rate + cells[at].rate), low, high);
        if (landed || above > s->brief->tariff.deck)
            return;
        float next = ffl_maxf(cells[at].rate, ffl_dry_cost(&s->brief->tariff, above, 0));
        cost += length * 0.5f * (rate + next);
        rate = next;
        missed = above;
    }
}

static ffl_status spread(ffl_job *job, survey *s)
{
    ffl_mark mark = ffl_scratch_mark(job);
    s->heap = (ffl_heap){FFL_SCRATCH(job, uint64_t, HEAP_ENTRIES * s->count), 0};
    if (!s->heap.entries)
        return FFL_FAIL_MEMORY(job->error);
    int goal = cell_near(s->lie, s->quest->to.at);
    cell *cells = s->lie->cells;
    cells[goal].low = cells[goal].high = (float)s->quest->to.y;
    ffl_heap_push(&s->heap, cells[goal].cost = 0, goal);
    for (int turns = 0; s->heap.count; turns++) {
        if (turns % 4096 == 0)
            FFL_TRY(ffl_job_poll(job));
        int at = ffl_heap_pop(&s->heap);
        if (cells[at].done)
            continue;
        cells[at].done = true;
        for (int n = 0, i = column_of(s, at), j = row_of(s, at); n < FFL_NEIGHBOURS; n++)
            leave(s, at, i, j, FFL_NEIGHBOUR_OFFSETS[n]);
    }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

/* Places no more than a few cells apart, from the start to the goal. */
static ffl_status follow(ffl_job *job, const survey *s, ffl_path *way)
{
    way->count = 0;
    FFL_TRY(ffl_path_add(job, way, s->quest->from));
    for (int at = cell_near(s->lie, s->quest->from.at); s->lie->cells[at].next >= 0;
         at = s->lie->cells[at].next) {
        ffl_xz from = place_of(s, at), step = xz_sub(place_of(s, s->lie->cells[at].next), from);
        int parts = (int)(xz_length(step) / s->lie->cell);
        for (int n = 0; n <= parts; n++)
            FFL_TRY(ffl_path_add(job, way, (ffl_waypoint){xz_step(from, step, n / (parts + 1.0)), 0}));
    }
    return ffl_path_add(job, way, s->quest->to);
}

static ffl_status pass(ffl_job *job, survey *s, double width, const ffl_path *corridor)
{
    const ffl_quest *q = s->quest;
    /* The goal is at a cell, and there are cells beyond each edge of the bounds. */
    ffl_xz goal = {floor((q->to.at.x - q->bounds.west) / width) + 1,
                   floor((q->to.at.z - q->bounds.north) / width) + 1};
    ffl_xz corner = xz_step(q->to.at, goal, -width);
    *s->lie = (ffl_lie){.corner = corner,
                        .cell = width,
                        .across = (int)((q->bounds.east - corner.x) / width + 1) / PAGE + 1,
                        .down = (int)((q->bounds.south - corner.z) / width + 1) / PAGE + 1};
    s->slack = (float)ffl_clampd(width / 12, 3, 8);
    FFL_TRY(choose_pages(job, s, corridor));
    FFL_TRY(read_ground(job, s));
    return spread(job, s);
}

static ffl_status each_pass(ffl_job *job, survey *s, ffl_path *corridor)
{
    const ffl_area *b = &s->quest->bounds;
    const double finest = s->quest->step;
    double width = ffl_maxd(b->east - b->west, b->south - b->north) / CELLS_ACROSS;
    const ffl_mark mark = ffl_scratch_mark(job);
    while (width > 1.5 * finest) {
        FFL_TRY(pass(job, s, width, corridor));
        FFL_TRY(follow(job, s, corridor));
        ffl_scratch_rewind(job, mark);
        width /= FINER;
    }
    return pass(job, s, finest, corridor);
}

ffl_status ffl_survey_lie(ffl_job *job, const ffl_brief *brief, const ffl_quest *quest, ffl_lie *lie)
{
    ffl_path corridor = {0};
    ffl_status status =
        each_pass(job, &(survey){.brief = brief, .quest = quest, .lie = lie}, &corridor);
    ffl_free(job->context, corridor.points);
    return status;
}

static float cost_from(const cell *c, float y)
{
    float off = y - ffl_clampf(y, c->low, c->high);
    float height = off * c->owed < 0 ? fabsf(off + c->owed) - fabsf(c->owed) : fabsf(off);
    return c->cost + c->winding * height;
}

bool ffl_lie_at(const ffl_lie *lie, ffl_xz at, const double *heights, int count, float *costs)
{
    double x = (at.x - lie->corner.x) / lie->cell, z = (at.z - lie->corner.z) / lie->cell;
    int i = (int)x, j = (int)z;
    const cell *corners[4];
    for (int n = 0; n < 4; n++) {
        int found = cell_at(lie, i + n % 2, j + n / 2);
        if (found < 0 || !lie->cells[found].done)
            return false;
        corners[n] = &lie->cells[found];
    }
    for (int h = 0; h < count; h++) {
        float from[4];
        for (int n = 0; n < 4; n++)
            from[n] = cost_from(corners[n], (float)heights[h]);
        costs[h] = ffl_maxf(ffl_bilinear(from, 2, (float)(x - i), (float)(z - j)), 0);
    }
    return true;
}
