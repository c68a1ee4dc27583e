#include "degrees.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool pass(const char **text, const char *mark)
{
    bool is_there = strncmp(*text, mark, strlen(mark)) == 0;
    *text += is_there ? strlen(mark) : 0;
    return is_there;
}

static void pass_blanks(const char **text)
{
    while (pass(text, " ") || pass(text, "\u00a0"))
        continue;
}

/* With no exponent, since E is east. */
static bool scan_decimal(const char **text, double *value)
{
    char digits[64] = "", *end;
    size_t length = strspn(*text, "0123456789.");
    if (length == 0 || length >= sizeof digits)
        return false;
    *value = strtod(memcpy(digits, *text, length), &end);
    *text += length;
    return !*end;
}

static bool pass_second_mark(const char **text)
{
    return pass(text, "\"") || pass(text, "''") || pass(text, "\u2033") || pass(text, "\u201d");
}

static bool pass_minute_mark(const char **text)
{
    return pass(text, "'") || pass(text, "\u2032") || pass(text, "\u2019");
}

/* Minutes or seconds; 0 if there are none. */
static double scan_sixtieths(const char **text, bool (*pass_mark)(const char **))
{
    const char *at = *text;
    double value;
    pass_blanks(&at);
    if (!scan_decimal(&at, &value) || value >= 60 || !pass_mark(&at))
        return 0;
    *text = at;
    return value;
}

static char scan_hemisphere(const char **text)
{
    pass_blanks(text);
    return **text && strchr("NSEWnsew", **text) ? (char)toupper(*(*text)++) : '\0';
}

static bool scan_angle(const char **text, double *angle, char *hemisphere)
{
    *hemisphere = scan_hemisphere(text);
    pass_blanks(text);
    bool is_negative = pass(text, "-") || pass(text, "\u2212");
    if (!is_negative)
        pass(text, "+");
    if (!scan_decimal(text, angle))
        return false;
    if (pass(text, "\u00b0") || pass(text, "\u00ba")) {
        *angle += scan_sixtieths(text, pass_minute_mark) / 60;
        *angle += scan_sixtieths(text, pass_second_mark) / 3600;
    }
    if (!*hemisphere)
        *hemisphere = scan_hemisphere(text);
    *angle *= is_negative || *hemisphere == 'S' || *hemisphere == 'W' ? -1 : 1;
    pass_blanks(text);
    return !(is_negative && *hemisphere);
}

bool cli_scan_degrees(const char *text, int count, double *degrees, bool *is_marked)
{
    int taken[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        double angle;
        char hemisphere;
        if (i > 0)
            pass(&text, ",");
        if (!scan_angle(&text, &angle, &hemisphere) || (i > 0 && *is_marked != (hemisphere != '\0')))
            return false;
        *is_marked = hemisphere != '\0';
        int axis = *is_marked ? hemisphere == 'N' || hemisphere == 'S' : i % 2;
        if (2 * taken[axis] == count || (*is_marked && fabs(angle) > (axis ? 90 : 360)))
            return false;
        degrees[2 * taken[axis]++ + axis] = angle;
    }
    return !*text;
}
