/* usage: farfell-bench [SUITE...]
 * Ends with the targets that were missed, and fails if there are any. */
#include "bench.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SUITES = 64 };

static struct {
    const char *name;
    void (*run)(void);
} suites[MOST_SUITES];
static int suite_count;

void bench_add_suite(const char *name, void (*run)(void))
{
    assert(suite_count < MOST_SUITES);
    suites[suite_count].name = name;
    suites[suite_count++].run = run;
}

int main(int argc, char **argv)
{
    setenv("FARFELL_CACHE", "off", 1); /* "from cold" must be so, and the user's cache is left alone */
    bool wanted[MOST_SUITES] = {0};
    for (int a = 1; a < argc; a++) {
        int s = 0;
        while (s < suite_count && strcmp(argv[a], suites[s].name) != 0)
            s++;
        if (s == suite_count) {
            fprintf(stderr, "farfell-bench: unknown suite '%s'; the suites are:", argv[a]);
            for (s = 0; s < suite_count; s++)
                fprintf(stderr, " %s", suites[s].name);
            fputc('\n', stderr);
            return 2;
        }
        wanted[s] = true;
    }
    ffl_context *context = bench_context(1);
    printf("Farfell %s, %s. One yardstick is %.1f ns.\n", ffl_version(), ffl_context_get_simd(context),
           1e9 * bench_yardstick());
    ffl_context_destroy(context);
    for (int s = 0; s < suite_count; s++)
        if (argc == 1 || wanted[s])
            bench_run_suite(suites[s].name, suites[s].run);
    return bench_list_misses();
}
