#include "rail/main/trace.h"

static float step_cost(const ffl_chart *c, const ffl_trace_point *a, const ffl_trace_point *b)
{
    float length = (float)xz_distance(a->at, b->at);
    float excess = fabsf(a->top - b->top) - (float)c->railway->standard.max_grade * length;
    float rate = ffl_maxf(0.5f * (a->cost + b->cost),
                          ffl_dry_cost(&FFL_MAIN_TARIFF, -ffl_maxf(excess, 0) * 128 / length, 0));
    return rate * length;
}

/* The lattice knows few headings, and would leave a dog-leg in the middle of a strait. */
static void straighten_crossings(ffl_trace_point *points, int count)
{
    for (int shore = 0, next; shore + 1 < count; shore = next) {
        for (next = shore + 1; next + 1 < count && points[next].wet;)
            next++;
        ffl_xz way = xz_sub(points[next].at, points[shore].at);
        for (int i = shore + 1; i < next; i++)
            points[i].at.z = points[shore].at.z + way.z * (i - shore) / (next - shore);
    }
}

ffl_status ffl_trace(ffl_job *job, const ffl_chart *c, ffl_traced *course)
{
    ffl_trace_point *points = FFL_SCRATCH(job, ffl_trace_point, c->columns);
    if (!points)
        return FFL_FAIL_MEMORY(job->error);
    *course = (ffl_traced){points, c->columns};
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_charted l = {.chart = c};
    FFL_TRY(ffl_survey_lattice(job, &l));
    float *totals = FFL_SCRATCH(job, float, c->columns * c->rows);
    int16_t *befores = FFL_SCRATCH(job, int16_t, c->columns * c->rows);
    if (!totals || !befores)
        return FFL_FAIL_MEMORY(job->error);
    int tied = c->rows / 2;
    for (int row = 0; c->loop && row < c->rows; row++)
        tied = l.points[row].cost < l.points[tied].cost ? row : tied;
    for (int row = 0; row < c->rows; row++)
        totals[row] = row == tied ? 0 : INFINITY;
    for (int column = 1; column < c->columns; column++)
        for (int row = 0, at = column * c->rows; row < c->rows; row++, at++) {
            int level = row + l.offsets[column] - l.offsets[column - 1];
            totals[at] = INFINITY;
            befores[at] = (int16_t)row;
            for (int before = ffl_maxi(level - c->swerve, 0);
                 before <= ffl_mini(level + c->swerve, c->rows - 1); before++) {
                int from = (column - 1) * c->rows + before;
                float total = totals[from] + step_cost(c, &l.points[from], &l.points[at]);
                if (total < totals[at]) {
                    totals[at] = total;
                    befores[at] = (int16_t)before;
                }
            }
        }
    for (int column = c->columns - 1, row = tied; column >= 0; column--) {
        points[column] = l.points[column * c->rows + row];
        row = column ? befores[column * c->rows + row] : 0;
    }
    if (c->swerve > 1)
        straighten_crossings(points, c->columns);
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_find_lowland(ffl_job *job, const ffl_railway *railway, ffl_xz near, ffl_xz reach,
                            double cell, ffl_trace_point *best)
{
    enum { AROUND = 2 }; /* a place is judged with its neighbours, so that a lone rock is no lowland */
    int across = (int)(reach.x / cell), down = (int)(reach.z / cell);
    ffl_xz west = {near.x - (across + AROUND) * cell, near.z};
    ffl_chart chart = {
        railway,      2 * (across + AROUND) + 1, 2 * (down + AROUND) + 1, cell, 0, west, west,
        .loop = false};
    ffl_mark mark = ffl_scratch_mark(job);
    ffl_charted l = {.chart = &chart};
    FFL_TRY(ffl_survey_lattice(job, &l));
    float least = INFINITY;
    for (int i = -across; i <= across; i++)
        for (int j = -down; j <= down; j++) {
            const ffl_trace_point *p = ffl_point_near(&l, across + AROUND + i, down + AROUND + j);
            float cost = p->cost + (float)(i * i + j * j) / (float)(across * across + down * down);
            for (int n = -AROUND; n <= AROUND; n++)
                cost += 0.1f * (p[n].cost + 2 * p[n * chart.rows].cost);
            if (cost < least) {
                least = cost;
                *best = *p;
            }
        }
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}
