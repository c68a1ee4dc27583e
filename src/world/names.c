#include "world/names.h"

#include "base/error.h"
#include "base/scalar.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 48 };

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c == '-' || c == ' ' ? '_' : c;
}

/* Edits from a to b, where swapping two neighbours is one edit and letter case is none. */
static int distance(const char *a, int a_length, const char *b, int b_length)
{
    int edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            int best = ffl_mini(ffl_mini(edits[i - 1][j], edits[i][j - 1]) + 1,
                                edits[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                folded(a[i - 2]) == folded(b[j - 1]))
                best = ffl_mini(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[a_length][b_length];
}

const char *ffl_nearest_name(const char *typed, const char *const *names)
{
    if (!typed || !names || !*typed || strlen(typed) > LONGEST_NAME)
        return NULL;
    int length = (int)strlen(typed), least = 2 + length / 4;
    const char *nearest = NULL;
    for (; *names; names++) {
        if (strlen(*names) > LONGEST_NAME)
            continue;
        int edits = distance(typed, length, *names, (int)strlen(*names));
        /* A name cut short is as good a guess as any misspelling. */
        if (length >= 3 && strncmp(typed, *names, (size_t)length) == 0)
            edits = ffl_mini(edits, 1);
        if (edits < least && edits < length) {
            least = edits;
            nearest = *names;
        }
    }
    return nearest;
}

ffl_status ffl_fail_unknown(ffl_error *error, const char *field, const char *what, const char *typed,
                            const char *const *names)
{
    const char *nearest = ffl_nearest_name(typed, names);
    if (nearest)
        return FFL_FAIL(error, FFL_ERROR_RECIPE, field, "unknown %s '%.64s'; did you mean '%s'?", what,
                        typed, nearest);
    char all[640] = "";
    for (size_t used = 0; *names && used < sizeof all; names++)
        used += (size_t)snprintf(all + used, sizeof all - used, "%s%s", used ? ", " : "", *names);
    return FFL_FAIL(error, FFL_ERROR_RECIPE, field, "unknown %s '%.64s'; use one of: %s", what, typed,
                    all);
}
