/* ISO C cannot choose a locale for one call, so the point is swapped for the locale's and back. */
#include "text/number.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 1100 }; /* holds any double written out in full */

/* Unlike localeconv, this is safe beside other threads. */
static text_numeral local_point(void)
{
    text_numeral half, point = {""};
    int length = snprintf(half.text, sizeof half.text, "%.1f", 0.5);
    memcpy(point.text, half.text + 1, (size_t)length - 2);
    return point;
}

bool ffl_number_parse(const char *text, double *value)
{
    char *end;
    *value = strtod(text, &end);
    if (end != text && *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0')
        return isfinite(*value);
    text_numeral point = local_point();
    size_t whole = strcspn(text, ".");
    if (strlen(text) > LONGEST_NUMBER || (strcmp(point.text, ".") != 0 && strstr(text, point.text)))
        return false;
    char local[LONGEST_NUMBER + sizeof point];
    snprintf(local, sizeof local, "%.*s%s%s", (int)whole, text, text[whole] ? point.text : "",
             text[whole] ? text + whole + 1 : "");
    *value = strtod(local, &end);
    return end != local && *end == '\0' && isfinite(*value);
}

bool ffl_number_parse_seed(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, text[0] == '0' && (text[1] == 'x' || text[1] == 'X') ? 16 : 10);
    if (text[0] >= '0' && text[0] <= '9' && *end == '\0')
        return errno == 0;
    double number; /* such as 1e3; only while no two whole numbers read the same */
    if (!ffl_number_parse(text, &number) || number < 0 || number >= 0x1p53 || number != floor(number))
        return false;
    *value = (uint64_t)number;
    return true;
}

text_numeral ffl_number_rounded(double value, int digits)
{
    text_numeral numeral, point = local_point();
    snprintf(numeral.text, sizeof numeral.text, "%.*g", digits, value);
    char *at = strstr(numeral.text, point.text);
    if (at) {
        const char *fraction = at + strlen(point.text);
        memmove(at + 1, fraction, strlen(fraction) + 1);
        *at = '.';
    }
    return numeral;
}

text_numeral ffl_number_exact(double value)
{
    enum { ALWAYS_ENOUGH = 17 };
    for (int digits = DBL_DIG;; digits++) {
        text_numeral numeral = ffl_number_rounded(value, digits);
        double read;
        if (digits == ALWAYS_ENOUGH || (ffl_number_parse(numeral.text, &read) && read == value))
            return numeral;
    }
}
