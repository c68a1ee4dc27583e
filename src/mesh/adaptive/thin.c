/* Greedy insertion cannot take back an early choice, and leaves about two vertices in five that later
 * ones have made needless. */
#include "mesh/adaptive/star.h"
#include "mesh/adaptive/steps.h"

enum { VERTICES_PER_POLL = 1 << 16 };

ffl_status ffl_thin(ffl_patch *patch, ffl_point *list)
{
    ffl_patch_map_vertices(patch);
    int32_t count = ffl_patch_list_vertices(patch, list);
    for (int32_t i = 0; i < count; i++) {
        ffl_star star;
        if (ffl_star_gather(patch, list[i], &star))
            ffl_star_remove(patch, &star);
        if (i % VERTICES_PER_POLL == 0)
            FFL_TRY(ffl_job_poll(patch->job));
    }
    return FFL_OK;
}
