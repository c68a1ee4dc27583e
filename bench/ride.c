/* How fast one thread lays the main line of `islands`, and a scripted 1000 km ride along it.
 *
 * The ride runs on a simulated clock, as the flight does: the one worker's results are held back until
 * the clock has caught up with the time that it spent on them. */
#include "worker.h"

#include "farfell/io.h"

#include <math.h>
#include <stdlib.h>

enum { TIMED_LEGS = 8 };

static const double RIDE = 1000e3, TOP_SPEED = 300 / 3.6, FRAME = 1.0 / 60;

static ffl_world *islands(ffl_context *context, double max_grade)
{
    ffl_recipe *recipe;
    ffl_world *world;
    ffl_node railway;
    MUST(ffl_recipe_open(context, "islands", NULL, &recipe, &error));
    MUST(ffl_recipe_add(recipe, "railway", &railway, &error));
    MUST(ffl_recipe_set_number(recipe, railway, "max_grade", max_grade, &error));
    MUST(ffl_recipe_connect(recipe, FFL_ROOT, "railway", railway, &error));
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

/* Seconds for the legs, whose length goes in `metres`. */
static double lay(ffl_context *context, double max_grade, double *metres)
{
    ffl_world *world = islands(context, max_grade);
    double start = bench_cpu();
    *metres = 0;
    for (int leg = 0; leg < TIMED_LEGS; leg++) {
        ffl_line *line;
        MUST(ffl_world_leg(world, leg, &line, NULL, &error));
        *metres += ffl_line_get_info(line)->length;
        ffl_line_destroy(line);
    }
    ffl_world_destroy(world);
    return bench_cpu() - start;
}

/* A railway with another grade shares the solved landmasses, and no plan. */
static void time_laying(void)
{
    ffl_context *context = bench_context(1);
    double metres, cold = lay(context, 0.034, &metres);
    bench_report("laying track, erosion included", metres / cold / TOP_SPEED, "x 300 km/h", NO_TARGET,
                 0, "%.0f km in %.1f s", metres / 1000, cold);
    double warm = lay(context, 0.035, &metres);
    bench_report("laying track, landmasses solved", metres / warm / TOP_SPEED, "x 300 km/h", AT_LEAST,
                 100, "%.0f km in %.1f s", metres / 1000, warm);
    ffl_context_destroy(context);
}

/* The farthest that any bogie is from its place on the line. */
static double derailment(const ffl_train *train, const ffl_train_options *o, const ffl_train_state *s)
{
    double worst = 0;
    for (size_t i = 0; i < 2 * s->vehicle_count; i++) {
        size_t vehicle = i / 2;
        const double *at = s->vehicles[vehicle].bogies[i % 2].position;
        double behind =
            ((double)vehicle + 0.5) * o->vehicle_length + (i % 2 ? 0.5 : -0.5) * o->bogie_spacing;
        ffl_line_point p;
        if (!ffl_train_look(train, -behind, &p))
            return INFINITY;
        worst = fmax(worst, hypot(hypot(at[0] - p.x, at[2] - p.z), at[1] - p.y));
    }
    return worst;
}

static void ride(bench_worker *r, const ffl_world *world)
{
    ffl_train_options options;
    ffl_train_controls controls;
    ffl_train_options_init(&options, sizeof options);
    ffl_train_controls_init(&controls, sizeof controls);
    controls.throttle = 1;
    ffl_train *train;
    const ffl_train_state *s;
    MUST(ffl_train_create(world, &options, &train, &error));
    MUST(ffl_train_finish(train, NULL, &s, &error));

    size_t frames = 0, held = 0, first_half_peak = 0;
    double debt = 0, updating = 0, off_rails = 0, end_of_track = 0, least_margin = INFINITY;
    while (s->travelled < RIDE) {
        double start = bench_cpu();
        MUST(ffl_train_update(train, &controls, FRAME, &s, &error));
        updating += bench_cpu() - start;
        /* Track counts only once the worker would have been done with it. */
        debt = fmax(debt - FRAME, 0);
        if (debt == 0) {
            end_of_track = s->travelled + s->laid[0];
            debt = r->run ? bench_work(r) : 0;
        }
        least_margin = fmin(least_margin, end_of_track - s->travelled);
        held += s->held || end_of_track - s->travelled < s->speed * s->speed / (2 * options.braking);
        off_rails = fmax(off_rails, derailment(train, &options, s));
        first_half_peak = s->travelled < RIDE / 2 ? r->peak_bytes : first_half_peak;
        frames++;
    }
    bench_report("ride, frames short of track", (double)held, "frames", AT_MOST, 0,
                 "1000 km at a mean %.0f km/h; never less than %.1f km laid ahead",
                 3.6 * RIDE / ((double)frames * FRAME), least_margin / 1000);
    bench_report("ride, bogies off the line", 1000 * off_rails, "mm", AT_MOST, 1,
                 "an update takes %.1f us", 1e6 * updating / (double)frames);
    bench_report("ride, peak memory", (double)r->peak_bytes / (double)first_half_peak, "x first half's",
                 AT_MOST, 1.1, "%.0f MiB", (double)r->peak_bytes / (1 << 20));
    ffl_train_destroy(train);
}

BENCH_SUITE("ride", bench_ride)
{
    time_laying();
    bench_worker r = {0};
    ffl_context *context = bench_worker_context(&r);
    ffl_world *world = islands(context, 0.035);
    ride(&r, world);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    bench_work(&r);
}
