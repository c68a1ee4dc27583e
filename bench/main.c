/* usage: farfell-bench [SUITE...]
 * Ends with the targets that were missed, and fails if there are any. */
#include "bench.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(void);
} SUITES[] = {
    {"noise", bench_noise},
    {"mesh", bench_grid_mesh},
    {"erosion", bench_erosion},
    {"surface", bench_surface},
    {"features", bench_features},
    {"png", bench_png},
    {"map-huge", bench_huge_map},
    {"export", bench_export},
    {"growth", bench_growth},
    {"adaptive", bench_adaptive_mesh},
    {"adaptive-huge", bench_huge_adaptive_mesh},
    {"picture", bench_first_picture},
    {"flight", bench_flight},
    {"ride", bench_ride},
};

enum { SUITE_COUNT = sizeof SUITES / sizeof *SUITES };

int main(int argc, char **argv)
{
    bool wanted[SUITE_COUNT] = {0};
    for (int a = 1; a < argc; a++) {
        int s = 0;
        while (s < SUITE_COUNT && strcmp(argv[a], SUITES[s].name) != 0)
            s++;
        if (s == SUITE_COUNT) {
            fprintf(stderr, "farfell-bench: unknown suite '%s'; the suites are:", argv[a]);
            for (s = 0; s < SUITE_COUNT; s++)
                fprintf(stderr, " %s", SUITES[s].name);
            fputc('\n', stderr);
            return 2;
        }
        wanted[s] = true;
    }
    ffl_context *context = bench_context(1);
    printf("Farfell %s, %s. One yardstick is %.1f ns.\n", ffl_version(), ffl_context_get_simd(context),
           1e9 * bench_yardstick());
    ffl_context_destroy(context);
    for (int s = 0; s < SUITE_COUNT; s++)
        if (argc == 1 || wanted[s])
            bench_run_suite(SUITES[s].name, SUITES[s].run);
    return bench_list_misses();
}
