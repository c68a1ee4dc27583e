/* The same land in a second process, from a disk cache of this suite's own. */
#include "farfell/disk_cache.h"
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { RUNS = 3 };

static double time_map(const char *cache, const char *preset, const char *spacing)
{
    setenv("FARFELL_CACHE", cache, 1);
    return bench_process((const char *[]){FARFELL_PROGRAM, "map", preset, "--spacing", spacing,
                                          "--threads", "1", "--format", "r32", "--quiet", "-o", "-",
                                          NULL})
        .cpu;
}

static void measure(const char *job, const char *preset, const char *spacing)
{
    char folder[] = "/tmp/farfell-cache-XXXXXX";
    ffl_disk_cache *cache;
    const ffl_disk_cache_info *info;
    if (!mkdtemp(folder))
        bench_fail("cannot make a temporary folder");
    MUST(ffl_disk_cache_open(folder, 0, &cache, &error));
    double without = INFINITY, first = INFINITY, second = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        without = fmin(without, time_map("off", preset, spacing));
        first = fmin(first, time_map(folder, preset, spacing));
        second = fmin(second, time_map(folder, preset, spacing));
        MUST(ffl_disk_cache_measure(cache, &info, &error));
        MUST(ffl_disk_cache_clear(cache, &error));
    }
    bench_report(job, first / second, "x the first", AT_LEAST, 10,
                 "%.3f against %.2f s; %.2f s with no cache; %.0f MB", second, first, without,
                 1e-6 * (double)info->bytes);
    ffl_disk_cache_destroy(cache);
    rmdir(folder);
}

BENCH_SUITE("cache", bench_disk_cache)
{
    measure("A second map of islands at 32 m", "islands", "32");
    measure("A second map of alpine at 2 m", "alpine", "2");
    measure("A second map of continents at 128 m", "continents", "128");
}
