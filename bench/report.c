#include "report.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Lines for the summary, in files because the suites' processes write them. */
static FILE *skipped, *missed;
static const char *suite_name;

void bench_fail(const char *message)
{
    fprintf(stderr, "farfell-bench: %s\n", message);
    exit(2);
}

void bench_run_suite(const char *name, void (*suite)(void))
{
    if (!missed && (!(missed = tmpfile()) || !(skipped = tmpfile())))
        bench_fail("no temporary file could be made");
    suite_name = name;
    printf("\n[%s]\n", name);
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        suite();
        exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        bench_fail("a suite failed");
}

void bench_report(const char *job, double ratio, const char *unit, bench_side side, double target,
                  const char *detail_format, ...)
{
    char goal[32] = "";
    if (side != NO_TARGET) {
        const char *sign = side == AT_LEAST ? ">=" : "<=";
        bool met = side == AT_LEAST ? ratio >= target : ratio <= target;
        snprintf(goal, sizeof goal, "%s %g %s", sign, target, met ? "met" : "MISSED");
        if (!met)
            fprintf(missed, "  [%s] %s: %.3g %s, against %s %g\n", suite_name, job, ratio, unit, sign,
                    target);
    }
    printf("%-40s %8.3g %-16s %-16s ", job, ratio, unit, goal);
    va_list arguments;
    va_start(arguments, detail_format);
    vprintf(detail_format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}

void bench_skip(const char *job, const char *why)
{
    printf("%-40s skipped: %s\n", job, why);
    fprintf(skipped, "  [%s] %s\n", suite_name, job);
}

/* Prints a record under its heading, unless it is empty, and closes it. Returns whether it had lines.
 */
static bool print_record(const char *heading, FILE **record)
{
    if (!*record)
        return false;
    rewind(*record);
    bool any = false;
    for (char line[256]; fgets(line, sizeof line, *record); any = true)
        printf("%s%s", any ? "" : heading, line);
    fclose(*record);
    *record = NULL;
    return any;
}

int bench_list_misses(void)
{
    print_record("\nNot measured:\n", &skipped);
    if (print_record("\nMissed targets:\n", &missed))
        return 1;
    puts("\nEvery target that was measured is met.");
    return 0;
}
