#include "world/water_survey.h"

enum { SIDE = SURVEY_SIDE, COUNT = SIDE * SIDE };

typedef struct view {
    ffl_window window;
    float *height, *water, *flow;
    uint8_t (*relief)[4];
    /* The range of level of the running water that passes each sample; empty if none does. */
    float least[COUNT], most[COUNT];
    int points, agreeing_points;
} view;

static float top_at(const view *v, int i)
{
    return v->height[i] + v->water[i];
}

static bool is_fresh(const view *v, int i)
{
    return v->water[i] > 0 && top_at(v, i) > 0.01f;
}

static void mark_link(view *v, const ffl_river_point *a, const ffl_river_point *b)
{
    const double cell = v->window.spacing_x, length = hypot(b->x - a->x, b->z - a->z);
    const double reach = (0.8 * fmaxf(a->width, b->width) + length) / cell + 3;
    const double x = b->x / cell - (double)v->window.column, z = b->z / cell - (double)v->window.row;
    for (int j = (int)fmax(z - reach, 0); j <= z + reach && j < SIDE; j++)
        for (int i = (int)fmax(x - reach, 0); i <= x + reach && i < SIDE; i++) {
            v->least[j * SIDE + i] = fminf(v->least[j * SIDE + i], b->level);
            v->most[j * SIDE + i] = fmaxf(v->most[j * SIDE + i], a->level);
        }
}

static void see_line(void *user, const ffl_river_point *points, size_t count)
{
    view *v = user;
    const double cell = v->window.spacing_x;
    for (const ffl_river_point *p = points + 1; p < points + count; p++) {
        assert_true(p->level <= p[-1].level);
        if (!p->in_lake || !p[-1].in_lake)
            mark_link(v, p - 1, p);
        int64_t i = llround(p->x / cell) - v->window.column, j = llround(p->z / cell) - v->window.row;
        if (i < 1 || j < 1 || i >= SIDE - 1 || j >= SIDE - 1 || p->width < cell || p->level < 0.5f ||
            p + 1 == points + count)
            continue;
        bool agrees = false;
        for (int n = 0; n < 9; n++) {
            int at = (int)((j + n / 3 - 1) * SIDE + i + n % 3 - 1);
            agrees |= v->water[at] > 0 &&
                      fabsf(top_at(v, at) - p->level) <= 0.05f + 2 * (p[-1].level - p[1].level) &&
                      v->flow[at] > 0.3f * p->catchment && v->relief[at][2] > v->relief[at][0];
        }
        v->points++;
        v->agreeing_points += agrees;
    }
}

void survey_water(const ffl_world *world, ffl_window window, water_totals *t)
{
    view *v = allocate(1, sizeof *v);
    v->window = window;
    v->height = sample_heights(world, window);
    v->water = sample_layer(world, window, FFL_LAYER_WATER);
    v->flow = sample_layer(world, window, FFL_LAYER_FLOW);
    v->relief = sample_layer(world, window, FFL_LAYER_RELIEF);
    for (int i = 0; i < COUNT; i++) {
        v->least[i] = INFINITY;
        v->most[i] = -INFINITY;
    }
    ffl_window wider =
        square_cells(window.column - 20, window.row - 20, SIDE + 40, SIDE + 40, window.spacing_x);
    OK(ffl_world_rivers(world, &wider, see_line, v, NULL, &error));
    for (int i = SIDE; i < COUNT - SIDE; i++) {
        if (!is_fresh(v, i) || i % SIDE == 0 || i % SIDE == SIDE - 1)
            continue;
        if (v->least[i] <= v->most[i]) {
            t->running++;
            t->stray += top_at(v, i) > v->most[i] + 0.05f;
            bool spills = false;
            for (int n = 0; n < 4; n++) {
                int j = i + (n < 2 ? 1 : SIDE) * (n % 2 ? 1 : -1);
                spills |= v->water[j] == 0 && v->height[j] < fminf(v->least[i], top_at(v, i)) - 0.1f;
            }
            t->spilling += spills;
            continue;
        }
        float lowest = fminf(fminf(top_at(v, i - 1), top_at(v, i + 1)),
                             fminf(top_at(v, i - SIDE), top_at(v, i + SIDE)));
        t->still++;
        t->leaking += top_at(v, i) - lowest > 0.02f;
    }
    t->points += v->points;
    t->agreeing += v->agreeing_points;
    free(v->height), free(v->water), free(v->flow), free(v->relief), free(v);
}
