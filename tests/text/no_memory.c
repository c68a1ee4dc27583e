/* Fails each allocation of a read and a save in turn. The linker sends them through here. */
#include "farfell/text.h"
#include "support/support.h"

static long until_failure;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define FAILING(name, parameters, arguments)                                                           \
    void *__real_##name parameters;                                                                    \
    void *__wrap_##name parameters;                                                                    \
    void *__wrap_##name parameters                                                                     \
    {                                                                                                  \
        return --until_failure == 0 ? NULL : __real_##name arguments;                                  \
    }
FAILING(malloc, (size_t bytes), (bytes))
FAILING(calloc, (size_t count, size_t bytes), (count, bytes))
FAILING(realloc, (void *old, size_t bytes), (old, bytes))
/* NOLINTEND(bugprone-reserved-identifier) */

static const char BASE[] = "height: {type: add, a: &a {type: noise, name: n}, b: *a}\n";
static const char NOW[] = "seed: 2 # new\nheight: {type: add, a: &a {type: noise, name: n}, b: *a}\n";

static ffl_status read_and_save(ffl_context *context, bool in_full, char *text, size_t size)
{
    ffl_open_options reading;
    ffl_open_options_init(&reading, sizeof reading);
    reading.unchecked = 1;
    reading.settings = (const char *[]){"height.a={type: curve, source: n}", "curve.points=0,1,2,3",
                                        "features.+={type: paint, mask: n, file: [a, b]}", "paint.x=1"};
    reading.setting_count = 4;
    ffl_print_options saving;
    ffl_print_options_init(&saving, sizeof saving);
    saving.original = NOW;
    saving.original_length = strlen(NOW);
    saving.base = BASE;
    saving.base_length = strlen(BASE);
    ffl_recipe *recipe;
    size_t length;
    ffl_status status = ffl_recipe_read(context, BASE, strlen(BASE), &reading, &recipe, NULL);
    if (status == FFL_OK)
        status = ffl_recipe_print(recipe, in_full ? NULL : &saving, text, size, &length, NULL);
    ffl_recipe_destroy(recipe);
    return status;
}

static void the_text_is_whole_or_the_call_fails(void **state)
{
    (void)state;
    static char expected[16384], text[sizeof expected];
    ffl_context *context = new_context(1, NULL);
    for (int in_full = 0; in_full < 2; in_full++) {
        until_failure = 0;
        assert_int_equal(read_and_save(context, in_full, expected, sizeof expected), FFL_OK);
        long count = -until_failure;
        assert_true(count > 50);
        for (long nth = 1; nth <= count; nth++) {
            until_failure = nth;
            ffl_status status = read_and_save(context, in_full, text, sizeof text);
            if (status != FFL_ERROR_MEMORY && (status != FFL_OK || strcmp(text, expected) != 0))
                fail_msg("allocation %ld gave status %d and:\n%s", nth, status, text);
        }
    }
    ffl_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_text_is_whole_or_the_call_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
