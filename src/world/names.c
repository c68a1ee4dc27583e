#include "world/names.h"

#include "base/error.h"
#include "shared/spelling.h"

#include <stdio.h>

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
