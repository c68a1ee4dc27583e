#include "erosion/volcanoes/lava.h"

#include "erosion/landmass.h"

#include <string.h>

const ffl_plane ffl_lava_plane = {sizeof(uint8_t), .kept = true};

ffl_status ffl_lava_over(ffl_job *job, const ffl_land *land, ffl_box box, int level, float **lava)
{
    *lava = NULL;
    if (level > land->layout_level)
        return FFL_OK;
    float *values = FFL_SCRATCH(job, float, box_count(box));
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    memset(values, 0, box_count(box) * sizeof *values);
    ffl_landmass_name *names;
    int count;
    FFL_TRY(ffl_landmasses_near(job, land, box, level, &names, &count));
    for (int i = 0; i < count; i++) {
        ffl_cached cached;
        FFL_TRY(ffl_landmass_get(job, land, names[i], level, &cached));
        const ffl_landmass *m = cached.data;
        const uint8_t *plane = ffl_plane_in(&m->planes, &ffl_lava_plane);
        const ffl_box both = box_overlap(box, m->box);
        for (int64_t z = both.z; plane && z < both.z + both.h; z++)
            for (int64_t x = both.x; x < both.x + both.w; x++) {
                const uint8_t own = plane[box_index(m->box, x, z)];
                if (own) {
                    values[box_index(box, x, z)] = (float)own / 255;
                    *lava = values;
                }
            }
        ffl_cache_release(job->context, &cached);
    }
    return FFL_OK;
}
