/* What a ride on each preset's main line is like, and how long its first leg takes. */
#include "bench.h"

#include "farfell/io.h"

#include <math.h>
#include <stdio.h>

enum { FIRST_SEED = 5201, SEEDS = 2 };
enum { GROUND, BRIDGE, SEA_BRIDGE, TUNNEL, KINDS };
enum {
    FLOOR_SIDE = 9,
    FLOOR_STEPS = 25
}; /* the floor is the lowest of these samples, each 25th step */

static const double STEP_M = 20, RIDES_M[] = {30e3, 100e3}, FLOOR_CELL_M = 256;

typedef struct tally {
    double steps[2][KINDS]; /* in each ride */
    double least_ground;    /* the share in the worst short ride */
    double over_floor, floors;
    double first_leg; /* seconds, at the worst */
} tally;

static int kind_of(const ffl_line_point *p, double sea_level)
{
    if (p->structure == FFL_STRUCTURE_BRIDGE)
        return p->ground <= sea_level ? SEA_BRIDGE : BRIDGE;
    return p->structure == FFL_STRUCTURE_TUNNEL ? TUNNEL : GROUND;
}

/* The lowest ground or sea within 1 km on each axis. */
static double floor_near(const ffl_world *world, const ffl_line_point *p)
{
    const ffl_window around = {llround(p->x / FLOOR_CELL_M) - FLOOR_SIDE / 2,
                               llround(p->z / FLOOR_CELL_M) - FLOOR_SIDE / 2,
                               FLOOR_SIDE,
                               FLOOR_SIDE,
                               FLOOR_CELL_M,
                               FLOOR_CELL_M};
    float heights[FLOOR_SIDE * FLOOR_SIDE], lowest = INFINITY;
    MUST(ffl_world_sample(world, &around, &(ffl_target){.data = heights}, 1, NULL, &error));
    for (int i = 0; i < FLOOR_SIDE * FLOOR_SIDE; i++)
        lowest = fminf(lowest, heights[i]);
    return fmax(lowest, ffl_world_get_info(world)->sea_level);
}

static void add_ride(tally *t, const ffl_world *world)
{
    const double start = bench_cpu(), had = t->steps[0][GROUND];
    for (int leg = 0, step = 0; step * STEP_M < RIDES_M[1]; leg++) {
        ffl_line *line;
        MUST(ffl_world_leg(world, leg, &line, NULL, &error));
        t->first_leg = leg ? t->first_leg : fmax(t->first_leg, bench_cpu() - start);
        for (int n = 0; n * STEP_M < ffl_line_get_info(line)->length; n++, step++) {
            ffl_line_point p;
            ffl_line_at(line, n * STEP_M, &p);
            const int kind = kind_of(&p, ffl_world_get_info(world)->sea_level);
            for (int ride = 0; ride < 2; ride++)
                t->steps[ride][kind] += step * STEP_M < RIDES_M[ride];
            if (step % FLOOR_STEPS == 0 && kind != SEA_BRIDGE && step * STEP_M < RIDES_M[1]) {
                t->over_floor += fmax(p.y - floor_near(world, &p), 0);
                t->floors++;
            }
        }
        ffl_line_destroy(line);
    }
    t->least_ground = fmin(t->least_ground, (t->steps[0][GROUND] - had) * STEP_M / RIDES_M[0]);
}

static void ride_preset(const char *preset)
{
    tally t = {.least_ground = 1};
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        ffl_context *context = bench_context(1);
        ffl_recipe *recipe;
        ffl_world *world;
        MUST(ffl_recipe_open(context, preset, NULL, &recipe, &error));
        ffl_recipe_set_seed(recipe, seed);
        MUST(ffl_world_create(recipe, &world, &error));
        add_ride(&t, world);
        ffl_world_destroy(world);
        ffl_recipe_destroy(recipe);
        ffl_context_destroy(context);
    }
    char job[64];
    for (int ride = 0; ride < 2; ride++) {
        const double *steps = t.steps[ride], percent = 100 * STEP_M / (SEEDS * RIDES_M[ride]);
        snprintf(job, sizeof job, "%s, %.0f km: on the ground", preset, RIDES_M[ride] / 1000);
        bench_report(job, percent * steps[GROUND], "%", AT_LEAST, 50,
                     "bridges %.0f%%, sea bridges %.0f%%, tunnels %.0f%%", percent * steps[BRIDGE],
                     percent * steps[SEA_BRIDGE], percent * steps[TUNNEL]);
    }
    snprintf(job, sizeof job, "%s: over the valley floor", preset);
    bench_report(job, t.over_floor / t.floors, "m", NO_TARGET, 0,
                 "at worst, %.0f%% of 30 km on the ground, and leg 0 in %.1f s", 100 * t.least_ground,
                 t.first_leg);
}

BENCH_SUITE("main_line", bench_main_line)
{
    static const char *const PRESETS[] = {"islands",  "alpine",   "fjords",    "canyons",
                                          "badlands", "dunes",    "folds",     "volcanic",
                                          "karst",    "lowlands", "continents"};
    for (size_t i = 0; i < sizeof PRESETS / sizeof *PRESETS; i++)
        ride_preset(PRESETS[i]);
}
