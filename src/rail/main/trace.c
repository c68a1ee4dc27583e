#include "rail/main/trace.h"

/* A line this far above the lowest land around costs twice as much, which draws it to shores and
 * valleys. */
static const float DOUBLE_COST_HEIGHT_M = 150;
static const float SLOPE_COST = 9;
/* Well above a tunnel's cost, since nobody wants to ride through a whole range in the dark. */
static const float DEAREST_LAND = 16.25f;

ffl_xz ffl_loop_at(const ffl_railway *r, double round, double out)
{
    ffl_xz way = xz_turned((ffl_xz){0, -1}, round);
    return xz_step(r->centre, (ffl_xz){way.x * r->radii.x, way.z * r->radii.z}, out);
}

ffl_xz ffl_loop_forward(const ffl_railway *r, double round)
{
    ffl_xz way = xz_turned((ffl_xz){1, 0}, round);
    return xz_unit((ffl_xz){way.x * r->radii.x, way.z * r->radii.z});
}

/* `slope` is the sum of the rises to either side on both axes, over four cells. */
static float cost_of(float above_lowest, float slope, bool wet)
{
    if (wet)
        return FFL_MAIN_TARIFF.over_water;
    return ffl_minf(1 + SLOPE_COST * slope + above_lowest / DOUBLE_COST_HEIGHT_M, DEAREST_LAND);
}

typedef struct lattice {
    const ffl_chart *chart;
    ffl_trace_point *points; /* column after column */
    int *offsets;            /* of each column's rows, from the first's */
} lattice;

static void place_column(const lattice *l, int column, ffl_xz *places)
{
    const ffl_chart *c = l->chart;
    double along = (double)column / (c->columns - 1);
    l->offsets[column] = c->loop ? 0 : (int)ffl_floor((c->to.z - c->from.z) * along / c->cell + 0.5);
    ffl_xz rim = c->loop ? ffl_loop_at(c->railway, column + 1 < c->columns ? along : 0, 1) : c->to;
    for (int row = 0; row < c->rows; row++) {
        int aside = row - c->rows / 2;
        double out = FFL_LOOP_MIDDLE + FFL_LOOP_SPREAD * c->railway->freedom * 2 * aside / c->rows;
        places[row] = c->loop ? xz_step(c->railway->centre, xz_sub(rim, c->railway->centre), out)
                              : xz_step(c->from, (ffl_xz){column, l->offsets[column] + aside}, c->cell);
    }
}

static ffl_status sound_column(ffl_job *job, void *user, size_t column)
{
    const lattice *l = user;
    const ffl_chart *c = l->chart;
    ffl_xz *places = FFL_SCRATCH(job, ffl_xz, c->rows);
    if (!places)
        return FFL_FAIL_MEMORY(job->error);
    place_column(l, (int)column, places);
    ffl_soundings s;
    FFL_TRY(ffl_country_sound_at(job, &c->railway->country, places, c->rows, c->cell, &s));
    for (int row = 0; row < c->rows; row++)
        l->points[column * (size_t)c->rows + (size_t)row] =
            (ffl_trace_point){places[row], s.ground[row] + s.water[row], 0, s.wet[row]};
    return FFL_OK;
}

static const ffl_trace_point *point_near(const lattice *l, int column, int level_row)
{
    column = ffl_clampi(column, 0, l->chart->columns - 1);
    return &l->points[column * l->chart->rows +
                      ffl_clampi(level_row - l->offsets[column], 0, l->chart->rows - 1)];
}

static ffl_status survey(ffl_job *job, lattice *l)
{
    const ffl_chart *c = l->chart;
    l->points = FFL_SCRATCH(job, ffl_trace_point, c->columns * c->rows);
    l->offsets = FFL_SCRATCH(job, int, c->columns);
    if (!l->points || !l->offsets)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_parallel_for(job, (size_t)c->columns, sound_column, l));
    float lowest = INFINITY;
    for (int i = 0; i < c->columns * c->rows; i++)
        lowest = ffl_minf(lowest, l->points[i].top);
    for (int column = 0; column < c->columns; column++)
        for (int row = 0; row < c->rows; row++) {
            ffl_trace_point *p = &l->points[column * c->rows + row];
            int level = row + l->offsets[column];
            float rises = fabsf(point_near(l, column - 1, level)->top - p->top) +
                          fabsf(point_near(l, column + 1, level)->top - p->top) +
                          fabsf(point_near(l, column, level - 1)->top - p->top) +
                          fabsf(point_near(l, column, level + 1)->top - p->top);
            /* A wide cell has valleys that it cannot show. */
            float blur = ffl_minf(1, 512 / (float)c->cell);
            p->cost = cost_of((p->top - lowest) * blur, rises / (float)(4 * c->cell), p->wet);
        }
    return FFL_OK;
}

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

ffl_status ffl_trace(ffl_job *job, const ffl_chart *c, ffl_trace_point *points)
{
    ffl_mark mark = ffl_scratch_mark(job);
    lattice l = {.chart = c};
    FFL_TRY(survey(job, &l));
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
    ffl_chart chart = {railway, 2 * (across + AROUND) + 1, 2 * (down + AROUND) + 1, cell, 0, west, west,
                       false};
    ffl_mark mark = ffl_scratch_mark(job);
    lattice l = {.chart = &chart};
    FFL_TRY(survey(job, &l));
    float least = INFINITY;
    for (int i = -across; i <= across; i++)
        for (int j = -down; j <= down; j++) {
            const ffl_trace_point *p = point_near(&l, across + AROUND + i, down + AROUND + j);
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
