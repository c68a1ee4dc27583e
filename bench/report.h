/* What the benchmarks print, and their record of missed targets. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

_Noreturn void bench_fail(const char *message);

/* Runs a suite in a process of its own. A child's peak memory starts from what its parent holds, so
 * the heap that one suite leaves would hide the next one's figures. */
void bench_run_suite(const char *name, void (*suite)(void));

/* One line of a suite's report. `ratio` meets the target if it is on the stated side of it. */
typedef enum bench_side { AT_LEAST, AT_MOST, NO_TARGET } bench_side;
void bench_report(const char *job, double ratio, const char *unit, bench_side side, double target,
                  const char *detail_format, ...) __attribute__((format(printf, 6, 7)));
void bench_skip(const char *job, const char *why);

/* Prints what the suites skipped and missed since the last call. Returns the exit status, which is 1
 * if they missed a target. */
int bench_list_misses(void);

#endif
