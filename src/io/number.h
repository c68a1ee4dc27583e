/* Numbers to and from text, with a decimal point whatever the locale. */
#ifndef FFL_IO_NUMBER_H
#define FFL_IO_NUMBER_H

#include "text/number.h"

/* As ffl_number_parse, but quick enough for a file of millions. */
bool ffl_io_parse_number(const char *text, double *value);

/* Seven digits, for a message. */
text_numeral ffl_io_rounded(double value);

/* Writes at most IO_FLOAT_CHARS that read back as the same float, and returns their end. Several
 * times as quick as printf. */
enum { IO_FLOAT_CHARS = 24 };
char *ffl_io_put_float(char *at, float value);
char *ffl_io_put_whole(char *at, uint64_t value);

/* With so many decimals, and 18 digits at most in all. */
char *ffl_io_put_fixed(char *at, double value, int decimals);

#endif
