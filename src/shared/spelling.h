/* Guesses what a misspelt name stands for. */
#ifndef FFL_SHARED_SPELLING_H
#define FFL_SHARED_SPELLING_H

#include <string.h>

enum { FFL_LONGEST_NAME = 48 };

static inline int ffl_fewer(int a, int b)
{
    return a < b ? a : b;
}

static inline int ffl_folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c == '-' || c == ' ' ? '_' : c;
}

/* Edits from a to b, where swapping two neighbours is one edit and letter case is none. */
static inline int ffl_edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int edits[FFL_LONGEST_NAME + 1][FFL_LONGEST_NAME + 1];
    for (int i = 0; i <= a_length; i++)
        for (int j = 0; j <= b_length; j++) {
            if (!i || !j) {
                edits[i][j] = i + j;
                continue;
            }
            int best = ffl_fewer(ffl_fewer(edits[i - 1][j], edits[i][j - 1]) + 1,
                                 edits[i - 1][j - 1] + (ffl_folded(a[i - 1]) != ffl_folded(b[j - 1])));
            if (i > 1 && j > 1 && ffl_folded(a[i - 1]) == ffl_folded(b[j - 2]) &&
                ffl_folded(a[i - 2]) == ffl_folded(b[j - 1]))
                best = ffl_fewer(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    return edits[a_length][b_length];
}

/* The one of `names` (which ends with NULL) that `typed` most likely misspells, or NULL. */
static inline const char *ffl_nearest_name(const char *typed, const char *const *names)
{
    if (!typed || !names || !*typed || strlen(typed) > FFL_LONGEST_NAME)
        return NULL;
    int length = (int)strlen(typed), least = 2 + length / 4;
    const char *nearest = NULL;
    for (; *names; names++) {
        if (strlen(*names) > FFL_LONGEST_NAME)
            continue;
        int edits = ffl_edit_distance(typed, length, *names, (int)strlen(*names));
        /* A name cut short is as good a guess as any misspelling. */
        if (length >= 3 && strncmp(typed, *names, (size_t)length) == 0)
            edits = ffl_fewer(edits, 1);
        if (edits < least && edits < length) {
            least = edits;
            nearest = *names;
        }
    }
    return nearest;
}

#endif
