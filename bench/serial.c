/* The share of a cold solve that no number of cores can shorten: its longest chain of steps that wait
 * for each other, over all its work. The linker sends the library's parallel loops and cache look-ups
 * through here. One thread does everything, while a second clock runs as if each item of a loop had a
 * core to itself. Each run is a process of its own, so that it pays for all its page faults. Steps come
 * in the same order in every run, and each counts with its least processor time. */
#include "bench.h"

#include "base/cache.h"
#include "farfell/io.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 3, MOST_STEPS = 1 << 20, MOST_RESULTS = 1 << 14, CORES = 16, LOOKS = 2000 };

typedef struct result {
    const void *entry;
    double ready, chain; /* when it was made, and how long that took, both on the second clock */
} result;

typedef struct clocks {
    ffl_window window;
    double last, work, chain;
    double reading; /* the time that a look at the clock takes, which is no part of the work */
    int steps, results;
    float least[MOST_STEPS];
    result made[MOST_RESULTS];
} clocks;

static clocks *running; /* NULL in all other suites */

static void end_step(void)
{
    const double now = bench_cpu();
    if (running->steps == MOST_STEPS || running->results == MOST_RESULTS)
        bench_fail("the solve has too many steps to record");
    float *least = &running->least[running->steps++];
    *least = fminf(*least > 0 ? *least : INFINITY,
                   (float)fmax(now - running->last - running->reading, 1e-9));
    running->last = now;
    running->work += *least;
    running->chain += *least;
}

typedef struct loop {
    ffl_task *run;
    void *user;
    double start, end;
} loop;

static ffl_status run_item(ffl_job *job, void *user, size_t i)
{
    loop *l = user;
    running->chain = l->start;
    const ffl_status status = l->run(job, l->user, i);
    end_step();
    l->end = fmax(l->end, running->chain);
    return status;
}

typedef struct making {
    ffl_cache_maker *make;
    const void *user;
    bool *is_made;
} making;

static ffl_status make_result(ffl_job *job, const void *user, const ffl_cache_key *key, void **data,
                              size_t *bytes)
{
    const making *m = user;
    *m->is_made = true;
    return m->make(job, m->user, key, data, bytes);
}

typedef ffl_status looper(ffl_job *job, size_t count, ffl_task *run, void *user);
typedef ffl_status getter(ffl_job *job, const ffl_cache_key *key, ffl_cache_maker *make,
                          const void *user, ffl_cached *cached);
looper real_loop __asm__("__real_ffl_parallel_for"), timed_loop __asm__("__wrap_ffl_parallel_for");
looper real_gets __asm__("__real_ffl_parallel_gets"), timed_gets __asm__("__wrap_ffl_parallel_gets");
getter real_get __asm__("__real_ffl_cache_get"), timed_get __asm__("__wrap_ffl_cache_get");

ffl_status timed_loop(ffl_job *job, size_t count, ffl_task *run, void *user)
{
    if (!running)
        return real_loop(job, count, run, user);
    end_step();
    loop l = {run, user, running->chain, running->chain};
    const ffl_status status = real_loop(job, count, run_item, &l);
    running->chain = l.end;
    return status;
}

ffl_status timed_gets(ffl_job *job, size_t count, ffl_task *run, void *user)
{
    return (running ? timed_loop : real_gets)(job, count, run, user);
}

ffl_status timed_get(ffl_job *job, const ffl_cache_key *key, ffl_cache_maker *make, const void *user,
                     ffl_cached *cached)
{
    if (!running)
        return real_get(job, key, make, user, cached);
    end_step();
    const double asked = running->chain;
    bool is_made = false;
    const ffl_status status = real_get(job, key, make_result, &(making){make, user, &is_made}, cached);
    if (is_made) {
        end_step();
        running->made[running->results++] =
            (result){cached->entry, running->chain, running->chain - asked};
        return status;
    }
    /* This item waits for the result or, if it would have come first, makes it. */
    int n = running->results - 1;
    while (n >= 0 && running->made[n].entry != cached->entry)
        n--;
    if (n >= 0)
        running->chain = fmax(asked, fmin(running->made[n].ready, asked + running->made[n].chain));
    return status;
}

static ffl_world *open_cold(const char *preset)
{
    ffl_context *context = bench_context(1);
    ffl_recipe *recipe;
    ffl_world *world;
    MUST(ffl_recipe_open(context, preset, NULL, &recipe, &error));
    MUST(ffl_world_create(recipe, &world, &error));
    ffl_recipe_destroy(recipe);
    ffl_context_destroy(context);
    return world;
}

static void find_window(const char *preset, clocks *c)
{
    MUST(ffl_world_find_window(open_cold(preset), &c->window, NULL, &error));
}

static void time_solve(const char *preset, clocks *c)
{
    float *out = bench_allocate((size_t)c->window.width * (size_t)c->window.height * sizeof *out);
    ffl_world *world = open_cold(preset);
    c->work = c->chain = c->steps = c->results = 0;
    const double start = bench_cpu();
    for (int look = 0; look < LOOKS; look++)
        c->last = bench_cpu();
    c->reading = fmin(c->reading > 0 ? c->reading : INFINITY, (c->last - start) / LOOKS);
    running = c;
    MUST(ffl_world_sample(world, &c->window, &(ffl_target){.data = out}, 1, NULL, &error));
    end_step();
    free(out);
}

static void run_apart(void (*run)(const char *preset, clocks *c), const char *preset, clocks *c)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        run(preset, c);
        _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || status)
        bench_fail("a solve failed");
}

/* The window is the one that `farfell map` chooses. */
static void measure(const char *preset)
{
    clocks *c = mmap(NULL, sizeof *c, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (c == MAP_FAILED)
        bench_fail("out of memory");
    run_apart(find_window, preset, c);
    for (int run = 0; run < RUNS; run++)
        run_apart(time_solve, preset, c);
    const double share = c->chain / c->work;
    bench_report(preset, 100 * share, "% serial", AT_MOST, 4,
                 "%.3f of %.2f s, which allows %.1f x on %d cores", c->chain, c->work,
                 1 / (share + (1 - share) / CORES), CORES);
    munmap(c, sizeof *c);
}

BENCH_SUITE("serial", bench_serial)
{
    static const char *const PRESETS[] = {"islands", "fjords", "lowlands", "canyons"};
    for (size_t i = 0; i < sizeof PRESETS / sizeof *PRESETS; i++)
        measure(PRESETS[i]);
}
