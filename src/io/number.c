#include "io/number.h"

#include <math.h>
#include <string.h>

/* Each is exact in a double. */
static const double POWERS_OF_TEN[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
enum { EXACT_DIGITS = 15 };

/* Most numbers in a grid file are a few digits and a point: one exact division rounds those rightly. */
static bool parse_short(const char *text, double *value)
{
    bool negative = *text == '-';
    uint64_t whole = 0;
    int digits = 0, before_point = -1;
    for (const char *at = text + negative; *at; at++) {
        if (*at == '.' && before_point < 0)
            before_point = digits;
        else if (*at >= '0' && *at <= '9' && digits++ < EXACT_DIGITS)
            whole = whole * 10 + (uint64_t)(*at - '0');
        else
            return false;
    }
    double magnitude = (double)whole / POWERS_OF_TEN[before_point < 0 ? 0 : digits - before_point];
    *value = negative ? -magnitude : magnitude;
    return digits > 0;
}

bool ffl_io_parse_number(const char *text, double *value)
{
    return parse_short(text, value) || ffl_number_parse(text, value);
}

text_numeral ffl_io_rounded(double value)
{
    return ffl_number_rounded(value, 7);
}

static char *put_digits(char *at, uint64_t value, int decimals)
{
    char reversed[24];
    int count = 0;
    for (; value || count <= decimals; value /= 10)
        reversed[count++] = (char)('0' + value % 10);
    while (count--) {
        *at++ = reversed[count];
        if (count == decimals && count > 0)
            *at++ = '.';
    }
    return at;
}

char *ffl_io_put_whole(char *at, uint64_t value)
{
    return put_digits(at, value, 0);
}

char *ffl_io_put_fixed(char *at, double value, int decimals)
{
    /* In two parts, since the product of a large value would be rounded. */
    double whole = floor(fabs(value)), scale = POWERS_OF_TEN[decimals];
    uint64_t digits =
        (uint64_t)whole * (uint64_t)scale + (uint64_t)llround((fabs(value) - whole) * scale);
    if (value < 0 && digits)
        *at++ = '-';
    return put_digits(at, digits, decimals);
}

char *ffl_io_put_float(char *at, float value)
{
    double magnitude = fabs((double)value);
    for (int decimals = 0; magnitude < 1e9 && decimals <= EXACT_DIGITS; decimals++) {
        uint64_t whole = (uint64_t)(magnitude * POWERS_OF_TEN[decimals] + 0.5);
        /* Both neighbours must round to the float, or a reader that rounds once might differ. */
        double read = (double)whole / POWERS_OF_TEN[decimals];
        if ((float)(read * (1 - 1e-15)) != magnitude || (float)(read * (1 + 1e-15)) != magnitude)
            continue;
        if (value < 0)
            *at++ = '-';
        return put_digits(at, whole, decimals);
    }
    text_numeral numeral = ffl_number_rounded(value, 9);
    size_t length = strlen(numeral.text);
    return (char *)memcpy(at, numeral.text, length + 1) + length;
}
