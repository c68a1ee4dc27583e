/* Numbers to and from text, with a decimal point whatever the locale. */
#ifndef FFL_IO_NUMBER_H
#define FFL_IO_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* False unless all of `text` is one finite number. */
bool ffl_io_parse_number(const char *text, double *value);

/* False unless all of `text` is a whole number that fits, such as 7, 0x7 or 7e3. */
bool ffl_io_parse_seed(const char *text, uint64_t *value);

typedef struct io_numeral {
    char text[32];
} io_numeral;

/* The fewest digits that read back as the same double. */
io_numeral ffl_io_exact(double value);

/* Seven digits, for a message. */
io_numeral ffl_io_rounded(double value);

/* Writes at most IO_FLOAT_CHARS that read back as the same float, and returns their end. Several
 * times as quick as printf. */
enum { IO_FLOAT_CHARS = 24 };
char *ffl_io_put_float(char *at, float value);
char *ffl_io_put_whole(char *at, uint64_t value);

/* With so many decimals, and 18 digits at most in all. */
char *ffl_io_put_fixed(char *at, double value, int decimals);

#endif
