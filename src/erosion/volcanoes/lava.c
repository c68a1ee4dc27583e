#include "erosion/volcanoes/lava.h"

#include "erosion/landmass.h"
#include "erosion/plane_at.h"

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

static ffl_status lava_over(ffl_job *job, const ffl_land *land, ffl_box box, int level, float **lava)
{
    *lava = NULL;
    float *values = FFL_SCRATCH(job, float, box_count(box));
    if (!values)
        return FFL_FAIL_MEMORY(job->error);
    memset(values, 0, box_count(box) * sizeof *values);
    reading r = {box, values, false};
    FFL_TRY(ffl_each_landmass_near(job, land, box, level, read_lava, &r));
    *lava = r.is_found ? values : NULL;
    return FFL_OK;
}

ffl_status ffl_lava_at(ffl_job *job, const ffl_land *land, const ffl_places *at, float **lava)
{
    const ffl_window *w = &at->window;
    const int level = ffl_maxi(ffl_level_for(w->spacing_x), land->solve_level);
    *lava = NULL;
    if (level > land->layout_level)
        return FFL_OK;
    if (!at->x && w->spacing_x == cell_size(level) && w->spacing_z == cell_size(level))
        return lava_over(job, land, (ffl_box){w->column, w->row, w->width, w->height}, level, lava);
    const size_t count = (size_t)w->width * (size_t)w->height;
    double *x = FFL_SCRATCH(job, double, count), *z = FFL_SCRATCH(job, double, count);
    if (!x || !z || !(*lava = FFL_SCRATCH(job, float, count)))
        return FFL_FAIL_MEMORY(job->error);
    for (int j = 0, n = 0; j < w->height; j++)
        for (int i = 0; i < w->width; i++, n++) {
            x[n] = at->x ? at->x[n] : (double)(w->column + i) * w->spacing_x;
            z[n] = at->x ? at->z[n] : (double)(w->row + j) * w->spacing_z;
        }
    return ffl_plane_at(job, land, lava_over, x, z, count, level, *lava);
}
