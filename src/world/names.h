/* Messages for names that are not known. */
#ifndef FFL_WORLD_NAMES_H
#define FFL_WORLD_NAMES_H

#include "farfell/recipe.h"

/* Fails with "unknown <what> '<typed>'", then the nearest of `names` or, failing that, all of them. */
ffl_status ffl_fail_unknown(ffl_error *error, const char *field, const char *what, const char *typed,
                            const char *const *names);

#endif
