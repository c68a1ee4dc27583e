/* Numbers to and from text, with a decimal point whatever the locale. */
#ifndef FFL_TEXT_NUMBER_H
#define FFL_TEXT_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* False unless all of `text` is one finite number. */
bool ffl_number_parse(const char *text, double *value);

/* False unless all of `text` is a whole number that fits, such as 7, 0x7 or 7e3. */
bool ffl_number_parse_seed(const char *text, uint64_t *value);

typedef struct text_numeral {
    char text[40];
} text_numeral;

text_numeral ffl_number_rounded(double value, int digits);

/* The fewest digits that read back as the same double. */
text_numeral ffl_number_exact(double value);

#endif
