/* As much of cmocka as the golden programs need. A failure ends the program. */
#ifndef TESTS_CROSS_CMOCKA_H
#define TESTS_CROSS_CMOCKA_H

#include <stdio.h>
#include <stdlib.h>

#define fail_msg(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(1))
#define assert_true(claim) ((claim) ? (void)0 : fail_msg("%s:%d: not %s", __FILE__, __LINE__, #claim))
#define assert_int_equal(a, b) assert_true((a) == (b))
#define assert_null(pointer) assert_true(!(pointer))

#endif
