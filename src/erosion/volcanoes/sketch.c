/* Volcanoes from too far off for a solve. They are found as the solve finds them, but on the likeness
 * of the coasts, so each is within a few samples of where it will stand. */
#include "erosion/volcanoes/vents.h"

#include <string.h>

enum { LEVELS = 3 }; /* above the layout's; beyond those a volcano is narrower than a sample */

/* In radii of the largest: a square of sites, a flank, and the way from a site to the sea. */
static const float MARGIN = 3.6f;

static void raise_cone(const ffl_terrain *t, const ffl_volcano *v, ffl_box box, int level,
                       float *height)
{
    const double cell = cell_size(level);
    const double x = (double)t->box.x * cell_size(t->level) + v->x,
                 z = (double)t->box.z * cell_size(t->level) + v->z;
    const ffl_box near =
        box_overlap(box, box_grown((ffl_box){ffl_floor(x / cell), ffl_floor(z / cell), 2, 2},
                                   (int)(v->radius / cell)));
    for (int64_t row = near.z; row < near.z + near.h; row++)
        for (int64_t column = near.x; column < near.x + near.w; column++) {
            const float east = (float)((double)column * cell - x),
                        south = (float)((double)row * cell - z);
            const float out = ffl_clampf(sqrtf(east * east + south * south) / v->radius,
                                         v->form == FFL_VOLCANO_CALDERA ? v->crater / v->radius : 0, 1);
            float fall, *at = height + box_index(box, column, row);
            if (*at > 0)
                *at = ffl_maxf(*at, v->base + v->height * ffl_volcano_profile(v->form, out, &fall));
        }
}

ffl_status ffl_sketch_volcanoes(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                float *height)
{
    const float largest = ffl_largest_volcano(land), cell = cell_size(land->layout_level + 1);
    const int finer = level - land->layout_level - 1, scale = 1 << ffl_mini(finer, LEVELS);
    if (finer >= LEVELS || largest > 2.5 * land->settings.size)
        return FFL_OK;
    ffl_terrain t = {.land = land, .level = land->layout_level + 1};
    t.box = box_grown((ffl_box){box.x * scale, box.z * scale, box.w * scale, box.h * scale},
                      (int)(MARGIN * largest / cell) + 2);
    const size_t count = box_count(t.box);
    float *inland = FFL_SCRATCH(job, float, count);
    t.height = FFL_SCRATCH(job, float, count);
    if (!inland || !t.height)
        return FFL_FAIL_MEMORY(job->error);
    memset(t.height, 0, count * sizeof *t.height);
    FFL_TRY(ffl_layout_crust(job, land, t.box, t.level, inland));
    for (size_t i = 0; i < count; i++)
        inland[i] = inland[i] > 0.05f ? largest : 0;
    ffl_chamfer(&t, inland, cell);
    for (size_t i = 0; i < count; i++)
        inland[i] = ffl_maxf(inland[i] - 0.5f * cell, 0);
    ffl_volcano *volcanoes;
    int found;
    FFL_TRY(ffl_find_volcanoes(job, &t, inland, &volcanoes, &found));
    for (int n = 0; n < found; n++)
        raise_cone(&t, &volcanoes[n], box, level, height);
    return FFL_OK;
}
