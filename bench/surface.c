/* What each surface layer costs on top of the heights under it, and what a prop costs. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512 };

typedef struct layer_run {
    ffl_world *world;
    ffl_layer layer;
    double spacing;
    void *data;
    size_t props;
} layer_run;

static void sample(void *user)
{
    const layer_run *run = user;
    MUST(ffl_world_sample(run->world, &(ffl_window){0, 0, SIDE, SIDE, run->spacing, run->spacing},
                          &(ffl_target){.layer = run->layer, .data = run->data}, 1, NULL, &error));
}

static void scatter(void *user)
{
    layer_run *run = user;
    ffl_scatter area;
    ffl_scatter_init(&area, sizeof area);
    area.east = area.south = 1000;
    MUST(ffl_world_scatter(run->world, &area, NULL, 0, &run->props, NULL, &error));
}

static void report(layer_run *run, ffl_layer layer, double spacing)
{
    run->spacing = spacing;
    run->layer = FFL_LAYER_HEIGHT;
    double heights = bench_best(bench_cpu, sample, run);
    run->layer = layer;
    double extra = (bench_best(bench_cpu, sample, run) - heights) / (SIDE * SIDE);
    char job[64];
    snprintf(job, sizeof job, "%s at %g m, less heights", ffl_layer_get_info(layer)->name, spacing);
    bench_report(job, extra / bench_yardstick(), "yardsticks", NO_TARGET, 0, "%.1f ns a sample",
                 1e9 * extra);
}

BENCH_SUITE("surface", bench_surface)
{
    ffl_context *context = bench_context(1);
    layer_run run = {.world =
                         bench_world(context, 1, (const char *[]){"noise factor=120 offset=24", NULL}),
                     .data = bench_allocate((size_t)SIDE * SIDE * FFL_MATERIAL_COUNT)};
    report(&run, FFL_LAYER_SPLAT, 2);
    report(&run, FFL_LAYER_COLOUR, 2);
    report(&run, FFL_LAYER_COLOUR, 32);
    report(&run, FFL_LAYER_RELIEF, 2);
    report(&run, FFL_LAYER_RELIEF, 32);
    double seconds = bench_best(bench_cpu, scatter, &run);
    bench_report("scatter, a prop", seconds / (double)run.props / bench_yardstick(), "yardsticks",
                 NO_TARGET, 0, "%zu props on 1 km2 in %.1f ms", run.props, 1e3 * seconds);
    ffl_world_destroy(run.world);
    free(run.data);
    ffl_context_destroy(context);
}
