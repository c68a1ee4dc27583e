/* The summary that ends a run of the benchmarks, on suites with made-up results. */
#include "report.h"

#include "support/support.h"

#include <stdio.h>
#include <unistd.h>

static void meets(void)
{
    bench_report("fast", 5, "x", AT_LEAST, 5, "-");
    bench_report("lean", 1, "MB", AT_MOST, 2, "-");
    bench_report("free", 0, "s", NO_TARGET, 9, "-");
    bench_skip("absent", "no peer");
}

static void misses(void)
{
    bench_report("slow", 4, "x", AT_LEAST, 5, "-");
    bench_report("fat", 3, "MB", AT_MOST, 2, "-");
    bench_report("broken", NAN, "x", AT_MOST, 2, "-");
}

static void check_run(void (*first)(void), int status, const char *ending)
{
    FILE *file = tmpfile();
    int screen = dup(STDOUT_FILENO);
    assert_true(file && screen >= 0 && fflush(stdout) == 0 && dup2(fileno(file), STDOUT_FILENO) >= 0);
    bench_run_suite("one", first);
    bench_run_suite("two", meets);
    int found = bench_list_misses();
    assert_true(fflush(stdout) == 0 && dup2(screen, STDOUT_FILENO) >= 0 && close(screen) == 0);
    char text[512] = "";
    assert_int_equal(fseek(file, -(long)strlen(ending), SEEK_END), 0);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(ending));
    fclose(file);
    assert_string_equal(text, ending);
    assert_int_equal(found, status);
}

static void a_run_ends_with_its_misses_and_fails(void **state)
{
    (void)state;
    check_run(misses, 1,
              "Not measured:\n  [two] absent\n\nMissed targets:\n  [one] slow: 4 x, against >= 5\n"
              "  [one] fat: 3 MB, against <= 2\n  [one] broken: nan x, against <= 2\n");
}

static void a_run_with_no_miss_passes(void **state)
{
    (void)state;
    check_run(meets, 0, "  [one] absent\n  [two] absent\n\nEvery target that was measured is met.\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_ends_with_its_misses_and_fails),
                                       cmocka_unit_test(a_run_with_no_miss_passes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
