/* The benchmark harness. Each suite measures its jobs beside a peer in the same run, and reports the
 * ratio against its target. A suite is defined with BENCH_SUITE. */
#ifndef BENCH_H
#define BENCH_H

#include "farfell/farfell.h"
#include "report.h"

/* Runs a call that takes `&error` as its last argument, and exits with its message if it fails. */
#define MUST(...)                                                                                      \
    do {                                                                                               \
        ffl_error error = {0};                                                                         \
        if ((__VA_ARGS__) != FFL_OK)                                                                   \
            bench_fail(error.message);                                                                 \
    } while (0)

/* Zeroed, with every page touched, aligned to 64 bytes. Free it with free. */
void *bench_allocate(size_t bytes);

ffl_context *bench_context(int threads);

/* Adds a node from text such as "noise basis=simplex scale=64 source=@1", and makes it the height. */
void bench_add_node(ffl_recipe *recipe, const char *text);

/* A world of the nodes in `nodes`, which ends with NULL. */
ffl_world *bench_world(ffl_context *context, uint64_t seed, const char *const *nodes);

/* A world of a square heightmap, which is node 1, and then of `node` unless that is NULL. */
ffl_world *bench_raster_world(ffl_context *context, const float *heights, int side, double spacing,
                              const char *node);

/* Seconds: on the wall, and of this process's processor time. */
double bench_wall(void);
double bench_cpu(void);

/* The least time that run(user) takes on `clock`, over several runs and at least a third of a second.
 */
double bench_best(double (*clock)(void), void (*run)(void *user), void *user);

typedef struct bench_usage {
    double wall, cpu, mebibytes;
} bench_usage;

/* Runs a program, with its standard output thrown away. `arguments` ends with NULL. */
bench_usage bench_process(const char *const *arguments);

/* Processor seconds for one sample of 8-octave stb_perlin_fbm_noise3. */
double bench_yardstick(void);

/* Starts the definition of a suite, which is listed before `main` runs. */
#define BENCH_SUITE(name, function)                                                                    \
    static void function(void);                                                                        \
    __attribute__((constructor)) static void list_##function(void)                                     \
    {                                                                                                  \
        bench_add_suite(name, function);                                                               \
    }                                                                                                  \
    static void function(void)

void bench_add_suite(const char *name, void (*run)(void));

#endif
