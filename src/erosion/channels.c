#include "erosion/channels.h"

#include "erosion/slopes.h"
#include "erosion/stream_beds.h"

static const float MOST_APART = 0.7f; /* cells between bowls */

typedef struct cutting {
    const ffl_land *land;
    ffl_course course;
    ffl_box box;
    float cell;
    int level;
    float *noise; /* NULL until a piece needs it */
    float *surface, *depth, *flow;
    float beside; /* metres to either side of a river that only get its level; 0 to cut it */
} cutting;

/* The bowls of one kind of cut, and how far they can reach beyond a cell. */
typedef struct profile {
    ffl_bowl (*bowl_at)(const cutting *c, ffl_course_point p);
    ffl_bowl (*worked_at)(const ffl_stream_place *at);
    float (*worked_reach)(const ffl_land *land, ffl_course_point p);
    int finer; /* levels by which their noise is finer */
} profile;

static ffl_bowl valley_bowl(const cutting *c, ffl_course_point p)
{
    float flat = HOLDS_A_SAMPLE * c->cell, solve_cell = cell_size(c->land->solve_level);
    const float toe = ffl_is_weathered(c->land) ? ffl_minf(0.35f + 3 * p.slope, 0.9f)
                                                : ffl_clampf(6 * p.slope, 0.06f, 0.7f);
    return (ffl_bowl){.level = (float)p.level,
                      .flat = flat,
                      .plain = ffl_maxf(p.plain, flat),
                      .bank = 2.2f * solve_cell,
                      .toe = toe,
                      .apron = 0.011f,
                      .bays = ffl_minf(FFL_MOST_RAGGED, 0.2f * solve_cell)};
}

static ffl_bowl channel_bowl(const cutting *c, ffl_course_point p)
{
    float solve_cell = cell_size(c->land->solve_level);
    float ragged = ffl_minf(FFL_MOST_RAGGED, 0.3f * p.width), wet = 0.5f * (p.width - ragged);
    float flat = ffl_maxf(wet, HOLDS_A_SAMPLE * c->cell);
    /* A stream much narrower than a cell leaves it dry. */
    float shown = ffl_ramp(0.15f, 0.6f, p.width / c->cell);
    return (ffl_bowl){.level = water_step_below(p.level),
                      .flat = flat,
                      .plain = flat,
                      .bank =
                          ffl_minf(7 + 0.45f * p.width + c->cell + p.slope * solve_cell, solve_cell),
                      .toe = 0.14f + ffl_minf(2 * p.slope, 0.5f),
                      .apron = 0.06f + ffl_minf(p.slope, 0.3f),
                      .ragged = ragged,
                      .bays = ffl_minf(FFL_MOST_RAGGED, 2.5f + 0.6f * p.width),
                      .wet = flat,
                      .depth = shown * 0.32f * sqrtf(p.width),
                      .area = p.area};
}

static ffl_bowl level_bowl(const cutting *c, ffl_course_point p)
{
    const float flat = c->beside + 0.5f * p.width;
    return (ffl_bowl){.level = (float)p.level, .flat = flat, .plain = flat, .bank = 0.01f * c->cell};
}

static ffl_bowl floor_level_bowl(const cutting *c, ffl_course_point p)
{
    return (ffl_bowl){.level = (float)p.level - 0.15f * ffl_stream_scale(c->land), /* room for grain */
                      .flat = HOLDS_A_SAMPLE * c->cell,
                      .plain = ffl_minf(2.5f * c->beside + 20 * ffl_stream_scale(c->land),
                                        1.5f * cell_size(c->land->solve_level)) +
                               ffl_widest_floor(c->land, p),
                      .bank = 0.01f * c->cell,
                      .apron = 0.01f + 0.08f * ffl_ramp(20, 3, p.width) + 1.03f * p.slope};
}

static profile profile_of(const cutting *c)
{
    const bool is_channel = c->course == FFL_COURSE_CHANNEL;
    if (c->beside > 0 && !is_channel)
        return (profile){.bowl_at = floor_level_bowl};
    if (c->beside > 0)
        return (profile){.bowl_at = level_bowl};
    if (!ffl_has_worked_beds(c->land))
        return (profile){.bowl_at = is_channel ? channel_bowl : valley_bowl};
    if (c->course == FFL_COURSE_SWALE)
        return (profile){NULL, ffl_worked_swale, ffl_worked_swale_reach, FFL_FINER_SWALES};
    return is_channel ? (profile){NULL, ffl_worked_channel, ffl_worked_channel_reach, FFL_FINER_BANKS}
                      : (profile){NULL, ffl_worked_valley, ffl_worked_valley_reach, -FFL_WIDER_BAYS};
}

static float reach_at(const cutting *c, const profile *form, ffl_course_point p)
{
    if (!form->bowl_at)
        return form->worked_reach(c->land, p) + c->cell;
    const ffl_bowl bowl = form->bowl_at(c, p);
    return ffl_bowl_reach(&bowl);
}

static ffl_status cut_piece(ffl_job *job, cutting *c, const int64_t origin[2], const ffl_piece *piece,
                            const profile *form)
{
    /* Water may be level from one bowl to the next, so wide ones need only overlap well. */
    double apart = MOST_APART * c->cell, speed = ffl_piece_speed(piece);
    if (c->course == FFL_COURSE_CHANNEL)
        apart = ffl_maxd(ffl_maxd(apart, c->beside),
                         0.08f * ffl_minf(piece->start.width, piece->end.width));
    if (form->worked_at) /* or each would leave a step */
        apart /= 1 + 5 * ffl_minf(piece->control.slope, 0.3f);
    const float widest =
        ffl_maxf(reach_at(c, form, piece->control),
                 ffl_maxf(reach_at(c, form, piece->start), reach_at(c, form, piece->end)));
    double near = (1.25 * widest + ffl_piece_extent(piece)) / c->cell + 2;
    double x = (double)origin[0] + piece->control.x / c->cell,
           z = (double)origin[1] + piece->control.z / c->cell;
    if (x < -near || z < -near || x > c->box.w + near || z > c->box.h + near)
        return FFL_OK;
    if (!c->noise)
        FFL_TRY(ffl_land_noise_over(job, c->land, FFL_NOISE_BANKS, c->box, c->level + form->finer,
                                    &c->noise));
    const ffl_channel_kernels *kernels = FFL_PICK_KERNELS(ffl_channel, job->context);
    const ffl_bowl_site site = {c->box.w, c->box.h, c->cell, c->noise, c->surface, c->depth, c->flow};
    ffl_placed_bowl run[FFL_BOWLS_IN_RUN];
    int count = 0;
    /* The speed is a poor bound on a piece with many bends. Land without those has even steps. */
    const int steps = (int)(speed / apart) + 1;
    const bool is_even = !ffl_is_weathered(c->land);
    ffl_piece_walk walk = {0, 2.0 / steps, ffl_piece_at(piece, 0)};
    for (int step = 0; walk.s < 1; step++) {
        if (is_even)
            walk = (ffl_piece_walk){(double)step / steps, 0, ffl_piece_at(piece, (double)step / steps)};
        else if (step > 0)
            ffl_walk_on(piece, apart, 1.0 / steps, &walk);
        const ffl_course_point p = walk.p;
        ffl_placed_bowl *next = &run[count];
        if (form->bowl_at)
            next->bowl = form->bowl_at(c, p);
        const double at[2] = {p.x / c->cell, p.z / c->cell};
        for (int axis = 0; axis < 2; axis++) {
            next->whole[axis] = (int)(origin[axis] + ffl_floor(at[axis]));
            next->fraction[axis] = (float)(at[axis] - (double)ffl_floor(at[axis]));
        }
        const int outside = ffl_maxi(ffl_maxi(-1 - next->whole[0], next->whole[0] - c->box.w),
                                     ffl_maxi(-1 - next->whole[1], next->whole[1] - c->box.h));
        const bool reaches = outside <= 0 || (float)outside * c->cell < reach_at(c, form, p);
        if (reaches && form->worked_at)
            next->bowl = form->worked_at(&(ffl_stream_place){c->land, piece, walk.s, p, c->cell});
        count += reaches;
        if (count == FFL_BOWLS_IN_RUN || (count > 0 && (walk.s == 1 || !reaches))) {
            kernels->cut(run, count, &site);
            count = 0;
        }
    }
    return FFL_OK;
}

static ffl_status cut_node(ffl_job *job, const ffl_landmass *m, int node, ffl_box near, void *user)
{
    (void)near;
    cutting *c = user;
    const int64_t scale = (int64_t)(cell_size(c->land->solve_level) / c->cell);
    const int64_t origin[2] = {m->box.x * scale - c->box.x, m->box.z * scale - c->box.z};
    const profile form = profile_of(c);
    if (c->beside > 0 && m->nodes[node].is_still)
        return FFL_OK; /* a lake has no banks to hold, and its shore must weather */
    ffl_piece pieces[2];
    for (int i = 0, count = ffl_pieces_of(c->land, m, node, c->course, pieces); i < count; i++)
        FFL_TRY(cut_piece(job, c, origin, &pieces[i], &form));
    return FFL_OK;
}

static ffl_status cut(ffl_job *job, cutting *c, int level, int reach)
{
    ffl_mark mark = ffl_scratch_mark(job);
    c->level = level;
    FFL_TRY(ffl_each_river_node(job, c->land, box_coarser(c->box, c->land->solve_level - level), reach,
                                cut_node, c));
    ffl_scratch_rewind(job, mark);
    return FFL_OK;
}

ffl_status ffl_cut_valleys(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    cutting c = {land, FFL_COURSE_VALLEY, box, cell_size(level), .surface = height};
    return cut(job, &c, level, FFL_VALLEY_REACH);
}

ffl_status ffl_cut_swales(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *height)
{
    cutting c = {land, FFL_COURSE_SWALE, box, cell_size(level), .surface = height};
    return cut(job, &c, level, FFL_CHANNEL_REACH);
}

ffl_status ffl_cut_channels(ffl_job *job, const ffl_land *land, ffl_box box, int level, float *surface,
                            float *depth, float *flow)
{
    /* Ground this coarse has no swales yet, and a bare channel would show in it as a slot. */
    if (ffl_has_worked_beds(land) && level > ffl_swale_level(land))
        FFL_TRY(ffl_cut_swales(job, land, box, level, surface));
    cutting c = {land,           FFL_COURSE_CHANNEL, box, cell_size(level), .surface = surface,
                 .depth = depth, .flow = flow};
    return cut(job, &c, level, FFL_CHANNEL_REACH);
}

static ffl_status levels_over(ffl_job *job, const ffl_land *land, ffl_course course, ffl_box box,
                              int level, float beside, float **levels)
{
    if (!(*levels = FFL_SCRATCH(job, float, box_count(box) + FFL_MAX_LANES)))
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < box_count(box) + FFL_MAX_LANES; i++)
        (*levels)[i] = FFL_NO_RIVER;
    cutting c = {land, course, box, cell_size(level), .surface = *levels, .beside = beside};
    return cut(job, &c, level, FFL_CHANNEL_REACH);
}

ffl_status ffl_river_levels_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                 float beside, float **levels)
{
    return levels_over(job, land, FFL_COURSE_CHANNEL, box, level, beside, levels);
}

ffl_status ffl_floor_levels_over(ffl_job *job, const ffl_land *land, ffl_box box, int level,
                                 float beside, float **levels)
{
    return levels_over(job, land, FFL_COURSE_FLOOR, box, level, beside, levels);
}
