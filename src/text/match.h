/* Which feature of one recipe is which of another. */
#ifndef FFL_TEXT_MATCH_H
#define FFL_TEXT_MATCH_H

#include "farfell/features.h"

#define TEXT_UNMATCHED SIZE_MAX

/* Places in the two lists. Partners have one type. */
typedef struct text_match {
    size_t old_count, new_count;
    size_t *new_of, *old_of; /* one block: free the first */
} text_match;

/* With `in_order`, a feature that has changed places with others has no partner. False without memory.
 */
bool ffl_match_features(const ffl_recipe *before, const ffl_recipe *after, bool in_order,
                        text_match *match);

#endif
