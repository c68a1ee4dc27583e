#include "rail/main/lattice.h"

/* A line this far above the lowest land around costs twice as much, which draws it to shores and
 * valleys. */
static const float DOUBLE_COST_HEIGHT_M = 150;
static const float SLOPE_COST = 9;
/* Well above a tunnel's cost, since nobody wants to ride through a whole range in the dark. */
static const float DEAREST_LAND = 16.25f;

/* A valley's floor reaches out from its lowest ground, rising this much a cell. For a line along the
 * valleys, ground costs one more at the top of a bluff, and one more again for each step of upland. */
static const float FLOOR_RISE_M = 6, BLUFF_M = 20, UPLAND_M = 45;
static const float SIDE_COST = 9; /* for the slope, but less on the floor of a large river */
/* Ground costs this much more, so many cells from any shore or any river that drains so many. */
static const float INLAND_COST = 2.5f, WATERSIDE_CELLS = 8, GREAT_RIVER_CELLS = 3000;
/* And this much more with no hill in sight: none so high, after so much is taken off for each cell. */
static const float DULL_COST = 1.5f, HILL_M = 60, HILL_FALL_M = 20;
/* So that such a line would follow a level shore for 30 km to save 1 km of bridge. */
static const float OPEN_WATER_COST = 55;

/* A far view has this spacing, and then a close one is taken this far each side of the course. */
enum { FAR_CELLS = 4, NEAR_CELLS = 14 };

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

static void place_column(const ffl_charted *l, int column, ffl_xz *places)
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
    const ffl_charted *l = user;
    const ffl_chart *c = l->chart;
    const bool *is_near = l->is_near ? l->is_near + column * (size_t)c->rows : NULL;
    ffl_xz *places = FFL_SCRATCH(job, ffl_xz, c->rows);
    if (!places)
        return FFL_FAIL_MEMORY(job->error);
    place_column(l, (int)column, places);
    int count = 0;
    for (int row = 0; row < c->rows; row++)
        if (!is_near || is_near[row])
            places[count++] = places[row];
    if (!count)
        return FFL_OK;
    const bool is_far = c->railway->surveys_from_afar && !c->loop && !is_near;
    ffl_soundings s;
    ffl_country country = c->railway->country;
    country.tells_streams = c->railway->keeps_to_valleys;
    FFL_TRY(
        ffl_country_sound_at(job, &country, places, count, is_far ? FAR_CELLS * c->cell : c->cell, &s));
    ffl_trace_point *points = l->points + column * (size_t)c->rows;
    for (int row = 0, n = 0; row < c->rows; row++)
        if (!is_near || is_near[row]) {
            points[row] = (ffl_trace_point){places[n], s.ground[n] + s.water[n], 0, s.wet[n],
                                            s.streams ? s.streams[n] : 0};
            n++;
        }
    return FFL_OK;
}

/* The sum of the rises to either side on both axes, over four cells. */
static float slope_at(const ffl_charted *l, int column, int row)
{
    const int level = row + l->offsets[column];
    const float top = l->points[column * l->chart->rows + row].top;
    float rises = fabsf(ffl_point_near(l, column - 1, level)->top - top) +
                  fabsf(ffl_point_near(l, column + 1, level)->top - top) +
                  fabsf(ffl_point_near(l, column, level - 1)->top - top) +
                  fabsf(ffl_point_near(l, column, level + 1)->top - top);
    return rises / (float)(4 * l->chart->cell);
}

static void price_lowland(const ffl_charted *l)
{
    const ffl_chart *c = l->chart;
    float lowest = INFINITY;
    for (int i = 0; i < c->columns * c->rows; i++)
        lowest = ffl_minf(lowest, l->points[i].top);
    /* A wide cell has valleys that it cannot show. */
    const float blur = ffl_minf(1, 512 / (float)c->cell);
    for (int i = 0; i < c->columns * c->rows; i++) {
        ffl_trace_point *p = &l->points[i];
        float cost = 1 + SLOPE_COST * slope_at(l, i / c->rows, i % c->rows) +
                     (p->top - lowest) * blur / DOUBLE_COST_HEIGHT_M;
        p->cost = p->wet ? FFL_MAIN_TARIFF.over_water : ffl_minf(cost, DEAREST_LAND);
    }
}

/* Lowers each value to the least around, plus `rise` for each cell on the way there. */
static void spread_least(const ffl_charted *l, float *values, float rise)
{
    static const int BEHIND[][2] = {{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}};
    const int count = l->chart->columns * l->chart->rows;
    for (int sense = 1; sense >= -1; sense -= 2)
        for (int n = 0, i = sense > 0 ? 0 : count - 1; n < count; n++, i += sense)
            for (int way = 0; way < 4; way++) {
                int other = ffl_lattice_step(l, i, sense * BEHIND[way][0], sense * BEHIND[way][1]);
                if (other >= 0)
                    values[i] = ffl_minf(values[i], values[other] + rise * (way % 2 ? 1 : 1.414f));
            }
}

/* Not a river, which has a bank for the line. */
static bool is_open_water(const ffl_charted *l, int i)
{
    if (!l->points[i].wet)
        return false;
    int wet = 0;
    for (int n = 0; n < 9; n++)
        wet += ffl_point_near(l, i / l->chart->rows + n / 3 - 1,
                              i % l->chart->rows + l->offsets[i / l->chart->rows] + n % 3 - 1)
                   ->wet;
    return wet > 4 || l->points[i].top <= (float)l->chart->railway->country.sea_level;
}

static ffl_status price_valleys(ffl_job *job, const ffl_charted *l)
{
    const ffl_chart *c = l->chart;
    const int count = c->columns * c->rows;
    float *floors = FFL_SCRATCH(job, float, count), *inland = FFL_SCRATCH(job, float, count);
    float *tops = FFL_SCRATCH(job, float, count); /* negated */
    if (!floors || !inland || !tops)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < count; i++) {
        const ffl_trace_point *p = &l->points[i];
        const float size = p->catchment / (GREAT_RIVER_CELLS * (float)(c->cell * c->cell));
        floors[i] = p->top;
        tops[i] = -p->top;
        inland[i] = is_open_water(l, i) ? 0 : ffl_maxf(1 - sqrtf(sqrtf(size)), 0);
    }
    spread_least(l, floors, FLOOR_RISE_M);
    spread_least(l, tops, HILL_FALL_M);
    spread_least(l, inland, 1 / WATERSIDE_CELLS);
    double lowest, highest;
    ffl_end_heights(c->railway, &lowest, &highest);
    for (int i = 0; i < count; i++) {
        ffl_trace_point *p = &l->points[i];
        p->cost =
            1 + INLAND_COST * inland[i] +
            SIDE_COST * (p->catchment > 0 ? inland[i] : 1) * slope_at(l, i / c->rows, i % c->rows) +
            ffl_minf((p->top - floors[i]) / BLUFF_M, 1) + (p->top - floors[i]) / UPLAND_M;
        p->cost += DULL_COST * ffl_maxf(1 - (-tops[i] - p->top) / HILL_M, 0);
        if (!c->loop && p->top > highest)
            p->cost += c->railway->tariff.tunnel;
        if (is_open_water(l, i))
            p->cost = OPEN_WATER_COST;
    }
    return FFL_OK;
}

ffl_status ffl_survey_lattice(ffl_job *job, ffl_charted *l)
{
    const ffl_chart *c = l->chart;
    l->points = FFL_SCRATCH(job, ffl_trace_point, c->columns * c->rows);
    l->offsets = FFL_SCRATCH(job, int, c->columns);
    if (!l->points || !l->offsets)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_parallel_for(job, (size_t)c->columns, sound_column, l));
    if (c->railway->keeps_to_valleys)
        return price_valleys(job, l);
    price_lowland(l);
    return FFL_OK;
}

ffl_status ffl_survey_near(ffl_job *job, ffl_charted *l, const ffl_traced *course)
{
    const ffl_chart *c = l->chart;
    l->is_near = FFL_SCRATCH(job, bool, c->columns * c->rows);
    if (!l->is_near)
        return FFL_FAIL_MEMORY(job->error);
    memset(l->is_near, 0, (size_t)(c->columns * c->rows) * sizeof *l->is_near);
    for (int n = 0; n < course->count; n++) {
        const ffl_xz cells = xz_scale(xz_sub(course->points[n].at, c->from), 1 / c->cell);
        const int column = (int)(cells.x + 0.5),
                  level_row = (int)ffl_floor(cells.z + 0.5) + c->rows / 2;
        for (int across = -NEAR_CELLS; across <= NEAR_CELLS; across++)
            for (int down = -NEAR_CELLS; down <= NEAR_CELLS; down++) {
                const int near = ffl_lattice_point(l, column + across, level_row + down);
                if (near >= 0)
                    l->is_near[near] = true;
            }
    }
    FFL_TRY(ffl_parallel_for(job, (size_t)c->columns, sound_column, l));
    return price_valleys(job, l);
}
