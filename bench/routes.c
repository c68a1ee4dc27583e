/* How closely routes keep to the ground: between random places in mountains, and up cones. */
#include "bench.h"

#include "farfell/io.h"

#include <math.h>
#include <stdio.h>

enum { PAIRS = 10, WAYS = 2 };

static const double NEAR_M = 8, STEP_M = 5;
static const char *const WAY_NAMES[WAYS] = {[FFL_WAY_RAIL] = "rail", [FFL_WAY_ROAD] = "road"};
static const double HIGHEST_DECK_M[WAYS] = {[FFL_WAY_RAIL] = 120, [FFL_WAY_ROAD] = 60};

typedef struct tally {
    int laid, refused;
    double length, near, least_share, tallest, seconds;
} tally;

static void add_route(tally *t, const ffl_world *world, ffl_way way, const double ends[4])
{
    ffl_route_options options;
    ffl_route_options_init(&options, sizeof options);
    options.way = way;
    options.from_x = ends[0], options.from_z = ends[1], options.to_x = ends[2], options.to_z = ends[3];
    ffl_line *line;
    ffl_error refusal;
    const double start = bench_cpu();
    const ffl_status status = ffl_world_route(world, &options, &line, NULL, &refusal);
    t->seconds += bench_cpu() - start;
    if (status == FFL_ERROR_LIMIT) {
        t->refused++;
        return;
    }
    if (status != FFL_OK)
        bench_fail(refusal.message);
    double length = 0, near = 0;
    for (int n = 0; n * STEP_M < ffl_line_get_info(line)->length; n++) {
        ffl_line_point p;
        ffl_line_at(line, n * STEP_M, &p);
        length += STEP_M;
        near += fabs(p.y - p.ground) <= NEAR_M ? STEP_M : 0;
        t->tallest = fmax(t->tallest, p.y - p.ground - p.water);
    }
    ffl_line_destroy(line);
    t->least_share = t->laid++ ? fmin(t->least_share, near / length) : near / length;
    t->length += length;
    t->near += near;
}

static void report(const char *land, ffl_way way, const tally *t)
{
    char job[64];
    snprintf(job, sizeof job, "%s, %s: tallest deck", land, WAY_NAMES[way]);
    bench_report(job, t->tallest, "m", AT_MOST, HIGHEST_DECK_M[way],
                 "%d laid and %d refused; %.2f s each", t->laid, t->refused,
                 t->seconds / (t->laid + t->refused));
    snprintf(job, sizeof job, "%s, %s: within 8 m", land, WAY_NAMES[way]);
    bench_report(job, 100 * t->near / t->length, "%", way == FFL_WAY_ROAD ? AT_LEAST : NO_TARGET, 85,
                 "of %.0f km; %.0f%% of the worst", t->length / 1000, 100 * t->least_share);
}

static double roll(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) * 0x1p-53;
}

/* Two places on land in the window, 2 to 6 km apart, of which one is at least 500 m high. */
static void choose_ends(const ffl_world *world, const ffl_window *w, uint64_t *dice, double ends[4])
{
    for (float heights[2] = {0, 0}; fminf(heights[0], heights[1]) < 5 || heights[1] < 500;) {
        const double apart = 2000 + 4000 * roll(dice), angle = 2 * M_PI * roll(dice);
        ends[0] = ((double)w->column + roll(dice) * w->width) * w->spacing_x;
        ends[1] = ((double)w->row + roll(dice) * w->height) * w->spacing_z;
        ends[2] = ends[0] + apart * cos(angle);
        ends[3] = ends[1] + apart * sin(angle);
        MUST(ffl_world_points(world, (double[]){ends[0], ends[2]}, NULL, (double[]){ends[1], ends[3]},
                              2, 64, heights, &error));
    }
}

static void sweep(ffl_context *context, const char *preset)
{
    tally sums[WAYS] = {0};
    for (uint64_t seed = 4101; seed <= 4102; seed++) {
        ffl_recipe *recipe;
        ffl_world *world;
        ffl_window window = {0};
        MUST(ffl_recipe_open(context, preset, NULL, &recipe, &error));
        ffl_recipe_set_seed(recipe, seed);
        MUST(ffl_world_create(recipe, &world, &error));
        MUST(ffl_world_find_window(world, &window, NULL, &error));
        uint64_t dice = seed;
        for (int n = 0; n < PAIRS; n++) {
            double ends[4];
            choose_ends(world, &window, &dice, ends);
            for (int way = 0; way < WAYS; way++)
                add_route(&sums[way], world, (ffl_way)way, ends);
        }
        ffl_world_destroy(world);
        ffl_recipe_destroy(recipe);
    }
    for (int way = 0; way < WAYS; way++)
        report(preset, (ffl_way)way, &sums[way]);
}

/* From the plain to the very top of cones 600 m high, whose mean slopes are from 17 to 63 degrees. */
static void climb_cones(ffl_context *context)
{
    static const double RADII[] = {2000, 1000, 600, 300};
    tally sums = {0};
    for (size_t i = 0; i < sizeof RADII / sizeof *RADII; i++) {
        char cone[64];
        snprintf(cone, sizeof cone, "radial radius=%g inside=610 outside=10", RADII[i]);
        ffl_world *world = bench_world(context, 1, (const char *[]){cone, NULL});
        add_route(&sums, world, FFL_WAY_ROAD, (double[]){RADII[i] + 200, 0, 0, 0});
        ffl_world_destroy(world);
    }
    report("cones", FFL_WAY_ROAD, &sums);
}

BENCH_SUITE("routes", bench_routes)
{
    ffl_context *context = bench_context(1);
    climb_cones(context);
    sweep(context, "alpine");
    sweep(context, "islands");
    ffl_context_destroy(context);
}
