#include "bench.h"
#include "request/pages.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *bench_allocate(size_t bytes)
{
    void *memory = aligned_alloc(64, (bytes + 63) / 64 * 64);
    if (!memory)
        bench_fail("out of memory");
    return memset(memory, 0, bytes);
}

ffl_context *bench_context(int threads)
{
    ffl_context_options options;
    ffl_context_options_init(&options, sizeof options);
    options.threads = (uint32_t)threads;
    ffl_context *context;
    cli_use_huge_pages(&options);
    MUST(ffl_context_create(&options, &context, &error));
    return context;
}

void bench_add_node(ffl_recipe *recipe, const char *text)
{
    char name[64], value[64], *end;
    int used;
    ffl_node node;
    if (sscanf(text, "%63s%n", name, &used) != 1)
        bench_fail("a node has no type");
    MUST(ffl_recipe_add(recipe, name, &node, &error));
    for (text += used; sscanf(text, " %63[^=]=%63s%n", name, value, &used) == 2; text += used) {
        double number = strtod(value + (*value == '@'), &end);
        MUST(*value == '@' ? ffl_recipe_connect(recipe, node, name, (ffl_node)number, &error)
             : *end        ? ffl_recipe_set_text(recipe, node, name, value, &error)
                           : ffl_recipe_set_number(recipe, node, name, number, &error));
    }
    MUST(ffl_recipe_connect(recipe, FFL_ROOT, "height", node, &error));
}

ffl_world *bench_world(ffl_context *context, uint64_t seed, const char *const *nodes)
{
    ffl_recipe *recipe;
    ffl_world *world;
    MUST(ffl_recipe_create(context, &recipe, &error));
    ffl_recipe_set_seed(recipe, seed);
    for (; *nodes; nodes++)
        bench_add_node(recipe, *nodes);
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

ffl_world *bench_raster_world(ffl_context *context, const float *heights, int side, double spacing,
                              const char *node)
{
    ffl_recipe *recipe;
    ffl_raster raster;
    ffl_world *world;
    ffl_raster_init(&raster, sizeof raster);
    raster.width = raster.height = side;
    raster.spacing_x = raster.spacing_z = spacing;
    raster.heights = heights;
    MUST(ffl_recipe_create(context, &recipe, &error));
    bench_add_node(recipe, "heightmap");
    MUST(ffl_recipe_set_raster(recipe, 1, &raster, &error));
    if (node)
        bench_add_node(recipe, node);
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    return world;
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double bench_wall(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

double bench_cpu(void)
{
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID);
}

double bench_best(double (*clock)(void), void (*run)(void *user), void *user)
{
    double best = 1e30, began = bench_wall();
    for (int runs = 0; runs < 4 || bench_wall() - began < 0.34; runs++) {
        double start = clock();
        run(user);
        double took = clock() - start;
        best = took < best ? took : best;
    }
    return best;
}
