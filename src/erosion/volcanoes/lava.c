#include "erosion/volcanoes/lava.h"

#include "erosion/landmass.h"

#include <string.h>

const ffl_plane ffl_lava_plane = {sizeof(uint8_t), .kept = true};

typedef struct reading {
    ffl_box box;
    float *values;
    bool is_found;
} reading;

static ffl_status read_lava(ffl_job *job, const ffl_landmass *m, ffl_landmass_name name, void *user)
{
    (void)job, (void)name;
    reading *r = user;
    const uint8_t *plane = ffl_plane_in(&m->planes, &ffl_lava_plane);
    const ffl_box both = box_overlap(r->box, m->box);
    for (int64_t z = both.z; plane && z < both.z + both.h; z++)
        for (int64_t x = both.x; x < both.x + both.w; x++) {
            const uint8_t own = plane[box_index(m->box, x, z)];
            if (own) {
                r->values[box_index(r->box, x, z)] = (float)own / 255;
                r->is_found = true;
            }
        }
    return FFL_OK;
}

ffl_status ffl_lava_over(ffl_job *job, const ffl_land *land, ffl_box box, int level, float **lava)
{
    *lava = NULL;
    if (level > land->layout_level)
        return FFL_OK;
    float *values = FFL_SCRATCH(job, float, box_count(box));
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    memset(values, 0, box_count(box) * sizeof *values);
    reading r = {box, values, false};
    FFL_TRY(ffl_each_landmass_near(job, land, box, level, read_lava, &r));
    *lava = r.is_found ? values : NULL;
    return FFL_OK;
}
