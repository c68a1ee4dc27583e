/* Wide rivers at the levels that have no channels. */
#include "erosion/channels.h"
#include "erosion/courses.h"

typedef struct painting {
    const ffl_land *land;
    ffl_box box;
    int level;
    float *depth;
} painting;

/* The centre is in cells from the landmass's first sample, which is sample `origin` of the level. */
static void paint_disc(const painting *p, const int64_t origin[2], double x, double z, float radius,
                       float area)
{
    ffl_box disc = {origin[0] + ffl_floor(x), origin[1] + ffl_floor(z), 1, 1};
    disc = box_overlap(box_grown(disc, (int)radius + 1), p->box);
    for (int64_t row = disc.z; row < disc.z + disc.h; row++)
        for (int64_t column = disc.x; column < disc.x + disc.w; column++) {
            double east = (double)(column - origin[0]) - x, south = (double)(row - origin[1]) - z;
            float *depth = &p->depth[box_index(p->box, column, row)];
            if (*depth <= 0 && east * east + south * south < radius * radius)
                *depth = ffl_minf(*depth, -area);
        }
}

static ffl_status paint_node(ffl_job *job, const ffl_landmass *m, int node, ffl_box near, void *user)
{
    (void)job, (void)near;
    const painting *p = user;
    const ffl_river_node *at = &m->nodes[node];
    /* An oxbow lake is wide, but drains next to nothing. */
    if (at->area < ffl_least_shown_area(p->level) && !(at->is_free && at->width > cell_size(p->level)))
        return FFL_OK;
    const float cell = cell_size(p->level);
    const int64_t scale = (int64_t)1 << (p->land->solve_level - p->level);
    const int64_t origin[2] = {m->box.x * scale, m->box.z * scale};
    ffl_piece pieces[2];
    for (int i = 0, count = ffl_pieces_of(p->land, m, node, FFL_COURSE_CHANNEL, pieces); i < count; i++)
        for (int step = 0, steps = (int)(3 * ffl_piece_speed(&pieces[i]) / cell) + 1; step <= steps;
             step++) {
            ffl_course_point on = ffl_piece_at(&pieces[i], (double)step / steps);
            paint_disc(p, origin, on.x / cell, on.z / cell,
                       ffl_maxf(0.5f * on.width / cell, HOLDS_A_SAMPLE), on.area);
        }
    return FFL_OK;
}

ffl_status ffl_paint_films(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *depth)
{
    return ffl_each_river_node(job, land, box_coarser(box, land->solve_level - level),
                               FFL_CHANNEL_REACH, paint_node, &(painting){land, box, level, depth});
}
