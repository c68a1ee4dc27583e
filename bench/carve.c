/* Carving an elevation model into a landscape, from cold. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

enum { RUNS = 3, SOURCE_SIDE = 1201, SIDE = 4033 };

/* Mountains in whole metres, as a survey would give them. */
static float *make_model(double pixel)
{
    static const char *const ALPS[] = {"noise scale=6000 octaves=8 factor=1500 offset=1600", NULL};
    ffl_context *context = bench_context(1);
    ffl_world *world = bench_world(context, 1, ALPS);
    float *heights = bench_allocate(sizeof(float) * SOURCE_SIDE * SOURCE_SIDE);
    const ffl_window all = {0, 0, SOURCE_SIDE, SOURCE_SIDE, pixel, pixel};
    MUST(ffl_world_sample(world, &all, &(ffl_target){.data = heights}, 1, NULL, &error));
    for (int i = 0; i < SOURCE_SIDE * SOURCE_SIDE; i++)
        heights[i] = roundf(heights[i]);
    ffl_world_destroy(world);
    ffl_context_destroy(context);
    return heights;
}

static double time_cold(const float *model, double pixel, float *out)
{
    const double start = bench_cpu();
    ffl_context *context = bench_context(1);
    ffl_recipe *recipe;
    ffl_world *world;
    MUST(ffl_recipe_create(context, &recipe, &error));
    bench_add_node(recipe, "heightmap");
    ffl_raster raster;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = SOURCE_SIDE;
    raster.spacing_x = raster.spacing_z = pixel;
    raster.heights = model;
    MUST(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    bench_add_node(recipe, "carve source=@1");
    MUST(ffl_world_create(recipe, &world, &error));
    const int64_t corner = (int64_t)(pixel * SOURCE_SIDE - SIDE) / 2;
    MUST(ffl_world_sample(world, &(ffl_window){corner, corner, SIDE, SIDE, 1, 1},
                          &(ffl_target){.data = out}, 1, NULL, &error));
    ffl_world_destroy(world);
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return bench_cpu() - start;
}

BENCH_SUITE("carve", bench_carve)
{
    static const struct {
        const char *name;
        double pixel;
    } JOBS[] = {{"4033 x 4033 at 1 m, within 1201 x 1201 at 30 m", 30},
                {"4033 x 4033 at 1 m, from all of 1201 x 1201", 3.36}};
    float *out = bench_allocate(sizeof(float) * SIDE * SIDE);
    for (size_t n = 0; n < sizeof JOBS / sizeof *JOBS; n++) {
        float *model = make_model(JOBS[n].pixel);
        double least = INFINITY;
        for (int run = 0; run < RUNS; run++)
            least = fmin(least, time_cold(model, JOBS[n].pixel, out));
        bench_report(JOBS[n].name, least / SIDE / SIDE / bench_yardstick(), "yardsticks", AT_MOST, 2,
                     "%.2f s", least);
        free(model);
    }
    free(out);
}
