/* What the tests share: cmocka, seeded dice, short ways to make worlds, and an allocator that counts
 * and can fail. The helpers fail the running test rather than return an error. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "farfell/farfell.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* From now on, OK makes its calls in this mode of float_mode.h, and checks that they leave it set. */
void call_in_float_mode(uint32_t mode);
void begin_call(void);
void end_call(const char *call);

/* Runs a call that takes `&error` as its last argument, and fails the test with its message. */
#define OK(...)                                                                                        \
    do {                                                                                               \
        ffl_error error = {0};                                                                         \
        begin_call();                                                                                  \
        ffl_status ok_status = (__VA_ARGS__);                                                          \
        end_call(#__VA_ARGS__);                                                                        \
        if (ok_status != FFL_OK) {                                                                     \
            fail_msg("%s", error.message);                                                             \
            abort();                                                                                   \
        }                                                                                              \
    } while (0)

/* Runs such a call, which must fail with this status and with `words` in its message. */
#define REFUSED(expected, words, ...)                                                                  \
    do {                                                                                               \
        ffl_error error = {0};                                                                         \
        assert_int_equal((__VA_ARGS__), expected);                                                     \
        assert_int_equal(error.status, expected);                                                      \
        if (!strstr(error.message, words))                                                             \
            fail_msg("\"%s\" does not mention \"%s\"", error.message, words);                          \
    } while (0)

#define assert_near(actual, expected, tolerance)                                                       \
    assert_between(actual, (double)(expected) - (tolerance), (double)(expected) + (tolerance))
#define assert_between(actual, low, high) check_between(actual, low, high, #actual, __FILE__, __LINE__)
void check_between(double actual, double low, double high, const char *what, const char *file,
                   int line);

/* As fmax, but a NaN stays, so that the worst of many errors cannot hide one. */
static inline double worse(double a, double b)
{
    return a > b || a != a ? a : b;
}

/* Each is a valid cap on any machine. */
enum { SIMD_CAP_COUNT = 4 };
extern const char *const SIMD_CAPS[SIMD_CAP_COUNT];

/* `simd` may be NULL. */
ffl_context *new_context(int threads, const char *simd);

/* A group's set-up and tear-down that give each test a context of two threads as its state. */
int share_context(void **state);
int destroy_shared_context(void **state);

/* Adds a node from text such as "noise basis=simplex scale=64". A value "@3" connects node 3, and
 * "1,2,3," is a list. */
ffl_node add_node(ffl_recipe *recipe, const char *text);
void set_params(ffl_recipe *recipe, ffl_node node, const char *text);

/* Nodes as for add_node, separated by ';' and numbered from 1. The last is the height, except that a
 * final "world ..." sets parameters of the root. */
ffl_recipe *new_recipe(ffl_context *context, uint64_t seed, const char *nodes);
ffl_world *new_world(ffl_context *context, uint64_t seed, const char *nodes);

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t size);

/* Packed samples; free them with free. */
void *sample_layer(const ffl_world *world, ffl_window window, ffl_layer layer);
float *sample_heights(const ffl_world *world, ffl_window window);

/* A window with one spacing for both axes. */
ffl_window square_cells(int64_t column, int64_t row, int width, int height, double spacing);

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t count);

/* Seeded dice: `state` is any number to start with. */
uint64_t roll(uint64_t *state);
int roll_int(uint64_t *state, int low, int high);
double roll_real(uint64_t *state, double low, double high);

typedef struct ledger {
    atomic_long calls; /* to allocate, so far */
    atomic_long live_bytes, peak_bytes;
    atomic_long fail_at; /* the call, counted from 1, that gets NULL; 0 for none */
} ledger;

/* Default options, but for an allocator that keeps `books`. */
ffl_context_options options_with_ledger(ledger *books, int threads);

#endif
