/* Contexts, structs that carry their size, error text and scratch memory. */
#include "base/job.h"
#include "base/memory.h"
#include "support/support.h"

static void bad_options_are_refused(void **state)
{
    (void)state;
    ledger books = {0};
    ffl_context *context;
    ffl_context_options options = {0};
    REFUSED(FFL_ERROR_ARGUMENT, "ffl_context_options_init",
            ffl_context_create(&options, &context, &error));
    options = options_with_ledger(&books, 1025);
    REFUSED(FFL_ERROR_LIMIT, "1024", ffl_context_create(&options, &context, &error));
    options.threads = 1;
    options.simd = "mmx";
    REFUSED(FFL_ERROR_ARGUMENT, "'mmx'", ffl_context_create(&options, &context, &error));
    options.release = NULL;
    REFUSED(FFL_ERROR_ARGUMENT, "both", ffl_context_create(&options, &context, &error));
    assert_null(context);
    assert_int_equal(ffl_context_create(NULL, NULL, NULL), FFL_ERROR_ARGUMENT);
}

static void callers_built_against_older_and_newer_headers_work(void **state)
{
    (void)state;
    ffl_context *context;
    ffl_context_options older;
    memset(&older, 0xEE, sizeof older);
    ffl_context_options_init(&older, offsetof(ffl_context_options, allocate));
    assert_int_equal(((unsigned char *)&older)[older.size], 0xEE);
    OK(ffl_context_create(&older, &context, &error));
    ffl_context_destroy(context);

    struct {
        ffl_context_options known;
        uint64_t added;
    } newer = {.added = 1};
    ffl_context_options_init(&newer.known, sizeof newer);
    OK(ffl_context_create(&newer.known, &context, &error));
    ffl_context_destroy(context);
    newer.added = 1;
    REFUSED(FFL_ERROR_VERSION, "newer", ffl_context_create(&newer.known, &context, &error));
}

static const char *simd_under(const char *option)
{
    ffl_context *context = new_context(1, option);
    const char *name = ffl_context_get_simd(context);
    ffl_context_destroy(context);
    return name;
}

static void the_environment_caps_the_instruction_set_unless_an_option_does(void **state)
{
    (void)state;
    unsetenv("FARFELL_SIMD");
    const char *best = simd_under(NULL);
#if defined(__x86_64__) && defined(__GNUC__)
    assert_string_equal(simd_under("sse2"), "sse2");
    assert_string_equal(simd_under("avx2"), __builtin_cpu_supports("avx2") ? "avx2" : "sse2");
#endif
    setenv("FARFELL_SIMD", "scalar", 1);
    assert_string_equal(simd_under(NULL), "scalar");
    assert_string_equal(simd_under("avx512"), best);
    unsetenv("FARFELL_SIMD");
}

static void an_error_is_one_line_of_utf8_whatever_went_into_it(void **state)
{
    (void)state;
    ffl_error error;
    ffl_error_set(&error, FFL_ERROR_RECIPE, "h\xC3\xB6he \xE5\xB1\xB1 \xF0\x9F\x8F\x94",
                  "a\nb\t\x1B[2J %.4s'", "\xE5\xB1\xB1\xE5\xB1\xB1");
    assert_string_equal(error.field, "h\xC3\xB6he \xE5\xB1\xB1 \xF0\x9F\x8F\x94");
    assert_string_equal(error.message, "a?b??[2J \xE5\xB1\xB1?'");
    ffl_error_set(&error, FFL_ERROR_RECIPE, "h\xF6he \xC0\xAF",
                  "\xED\xA0\x80 \xE0\x80\x80 \xF4\x90\x80\x80");
    assert_string_equal(error.field, "h?he ??");
    assert_string_equal(error.message, "??? ??? ????");
}

static void scratch_blocks_are_aligned_apart_and_reused(void **state)
{
    (void)state;
    enum { BLOCKS = 40, SPARE = 64 };
    ledger books = {0};
    ffl_context_options options = options_with_ledger(&books, 1);
    ffl_context *context;
    OK(ffl_context_create(&options, &context, &error));
    long calls[2];
    for (int round = 0; round < 2; round++) {
        ffl_job job;
        ffl_call call;
        ffl_job_begin(&job, &call, context, NULL, NULL);
        uint8_t *blocks[BLOCKS];
        size_t sizes[BLOCKS];
        uint64_t dice = 1;
        for (int i = 0; i < BLOCKS; i++) {
            sizes[i] = i == 20 ? 5 << 20 : (size_t)roll_int(&dice, 0, 1 << i / 2);
            blocks[i] = memset(ffl_scratch(&job, sizes[i]), i, sizes[i] + SPARE);
            assert_int_equal((uintptr_t)blocks[i] % 64, 0);
        }
        for (int i = 0; i < BLOCKS; i++)
            assert_true(blocks[i][0] == i && blocks[i][sizes[i] + SPARE - 1] == i);
        assert_null(ffl_scratch(&job, SIZE_MAX - 8));
        ffl_job_end(&job);
        calls[round] = atomic_load(&books.calls);
    }
    assert_int_equal(calls[1], calls[0]);
    assert_null(ffl_alloc(context, SIZE_MAX / 8 + 2, 8));
    ffl_context_destroy(context);
    assert_int_equal(atomic_load(&books.live_bytes), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(callers_built_against_older_and_newer_headers_work),
        cmocka_unit_test(the_environment_caps_the_instruction_set_unless_an_option_does),
        cmocka_unit_test(an_error_is_one_line_of_utf8_whatever_went_into_it),
        cmocka_unit_test(scratch_blocks_are_aligned_apart_and_reused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
