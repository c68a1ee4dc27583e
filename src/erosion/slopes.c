#include "erosion/slopes.h"

#include "erosion/bearing.h"
#include "erosion/hills.h"
#include "erosion/holds.h"
#include "erosion/runnels.h"
#include "erosion/sheet.h"
#include "erosion/slumps.h"

enum { GULLY_LEVEL = 2, WEAR_STEPS = 5 };

static ffl_weathering weathering_at(int level)
{
    const int column = ffl_maxi(FFL_COARSEST_SOLVE - 1 - level, 0);
#define AT(...) (float)(const double[FFL_COARSEST_SOLVE - FFL_FINEST_LEVEL]){__VA_ARGS__}[column]
    /* clang-format off */
    return (ffl_weathering){
        /* Metres to a cell:    64,    32,    16,     8,     4,     2,     1,   0.5,  0.25 */
        .rejudged  =      AT(    1,   0.8,   0.7,  0.45,     0,     0,     0,     0,     0),
        .shift     =      AT( 0.35,   0.3,  0.22,  0.14,  0.05,     0,     0,  0.14,  0.14),
        .bent      =      AT(    0,     0,     0,  0.25,   0.4,     0,     0,     0,     0),
        .along     =      AT( 0.45,   0.4,   0.3,  0.35,  0.35,  0.45,   0.4,  0.25,  0.25),
        .jag       =      AT(  1.3,   1.3,  0.25,   0.4,     0,     0,     0,     0,     0),
        .rounded   =      AT(  0.1,   0.5,  0.85,  0.95,     1,     0,  0.75,  1.15,  1.15),
        .blur      =      AT(    0,     0,   0.3,   0.6,   0.7,     0,     0,     0,     0),
        .creep     =      AT(    0,   0.1,  0.72,     1,   0.1,     0,     0,     0,     0),
        .settles   = (int)AT(    2,     3,     1,     1,     1,     1,     1,     1,     1),

        .bed       =      AT(  260,   130,    65,    40,    19,    19,    19,    19,    19),
        .ledges    =      AT( 0.45,   0.5,   0.7,   0.4,     0,     0,     0,     0,     0),
        .risers    =      AT(    0,     0,     0,    .4,   1.1,   1.4,     1,   0.4,   0.3),
        .blocks    =      AT( 0.16,  0.22,  0.28,   0.4,  0.42,  0.28,  0.22,  0.25,  0.25),
        .edge      =      AT(  0.2,  0.15,  0.12,  0.15,  0.15,  0.15,  0.15,  0.15,  0.15),

        .buried    =      AT(  0.4,   0.4,   0.6,   0.1,     0,     0,     0,     0,     0),
        .banded    =      AT(  0.9,   0.8,   0.9,   0.1,     0,     0,     0,     0,     0),
        .bared     =      AT(   .8,    .9,    .8,    .4,     0,     0,     0,     0,     0),
        .lumps     =      AT( 0.18,   0.1,  0.08,  0.05,     0,     0,     0,     0,     0),
        .knobs     =      AT(  2.4,     1,   0.3,     0,     0,     0,     0,     0,     0),
        .joints    =      AT(  0.8,     1,     0,     0,     0,     0,     0,     0,     0),

        .frost     =      AT(    1,     1,     1,     0,     0,     0,     0,     0,     0),
        .sparse    =      AT(  1.5,   1.5,   0.3,     0,     0,     0,     0,     0,     0),
        .kept      =      AT(  0.5,     1,     0,     0,     0,     0,     0,     0,     0),
        .aretes    =      AT(    3,  1.5,     0,     0,     0,     0,     0,     0,     0),
        .flutes    =      AT( 0.25, 0.36,     0,     0,     0,     0,     0,     0,     0),
        .seams     =      AT( 0.18,   0.3,     0,     0,     0,     0,     0,     0,     0),
        .traces    =      AT(  0.2,  0.24,     0,     0,     0,     0,     0,     0,     0),

        .grain     =      AT(  0.5,   0.1,     0,     0,  .058,  .024,  .008, 0.005, 0.003),
        .on_flats  =      AT(    0,     0,     0,     0,    .7,    .9,     1,     1,     1),
        .heaved    =      AT(    0,     0,     0,     0,   0.9,   0.6,     0,     0,     0),
        .hummocks  =      AT(    0,     0,     0,     0,  0.33,     0,     0,     0,     0),
        .stones    =      AT(    0,     0,     0,     0,    .3,   .35,    .2,  0.08,     0),
        .streaks   =      AT(    0,     0,     0,     0,  0.13,  0.04,     0,     0,     0),
        .mounds    =      AT(    0,     0,     0,     0,     0,   0.6,  0.25,     0,     0),
        .slumps    =      AT(    0,     0,     0,     0,     1,   0.2,     0,     0,     0),

        .ages      = (int)AT(    7,     9,    12,    10,     0,     0,     0,     0,     0),
        .source    =      AT(11000,  2600,   560,   120,     0,     0,     0,     0,     0),
        .sheet     =      AT(  400,   300,    75,    15,     0,     0,     0,     0,     0),
        .rills     =      AT(    1,     1,   1.3,     2,     3,     0,     0,     0,     0),
        .grown     =      AT(  4.5,   3.5,     4,     6,     0,     0,     0,     0,     0),
        .bite      =      AT( 0.25,  0.13,   0.9,   0.3,     0,     0,     0,     0,     0),
        .graded    =      AT(  0.1,  0.12,  0.12,  0.06,     0,     0,     0,     0,     0),
        .banks     =      AT(    0,  0.05,   0.1,   0.2,     0,     0,     0,     0,     0),
        .swept     =      AT(    1,     1,   0.2,     0,     0,     0,     0,     0,     0),
        .lure      =      AT(  0.4,  0.35,   0.3,   0.1,     0,     0,     0,     0,     0),
        .lift      =      AT(    0,  0.02,  0.07,  0.02,     0,     0,     0,     0,     0),
        .steeper   =      AT( 1.14,   1.1,  1.03,  1.02,     0,     0,     0,     0,     0),
        .spall     =      AT(    0,     0,  0.02,     0,     0,     0,     0,     0,     0),
        .scree     =      AT(    0,     0,     0,     1,     0,     0,     0,     0,     0),

        .tracts    =      AT( -1.2,    -2,  -2.8,   0.6,     0,     0,     0,     0,     0),
        .on_gentle =      AT(  0.5,   0.8,   0.6,     0,     0,     0,     0,     0,     0),
        .on_steep  =      AT( -0.3,   0.1,  0.65,   0.3,     0,     0,     0,     0,     0),
        .on_hard   =      AT(  0.9,   0.9,  0.75,   0.2,     0,     0,     0,     0,     0),
        .on_frost  =      AT( -0.4, -0.05,   0.92,     0,     0,     0,     0,     0,     0),
        .on_ice    =      AT(  0.7,   0.8,   0.9,  0.25,   0.2,     0,     0,     0,     0),

        .feet      =      AT(    0,     0,     0,   1.5,     1,     0,     0,     0,     0),
        .planings  = (int)AT(    0,     0,     0,     4,     2,     0,     0,     0,     0),
        .runnels   = (int)AT(    0,     0,     0,     0,     0,     0,    16,     0,     0),

        .has_gullies = level == GULLY_LEVEL,
    };
    /* clang-format on */
#undef AT
}

static ffl_weathering weathering_of(const ffl_land *land, int level)
{
    ffl_weathering is = weathering_at(level);
    /* A margin over 60 would need one more tile of the level above, and so more pieces. */
    if (ffl_has_narrow_margin(land, level + 1))
        is.ages--;
    return is;
}

static bool is_cut(const ffl_weathering *is)
{
    return is->ages || is->has_gullies;
}

/* A continent has no room in its margins for this. */
static bool is_planed(const ffl_land *land, const ffl_weathering *is)
{
    return is->flutes > 0 && ffl_is_driven(&land->settings.drives.ice) && !ffl_is_continent(land);
}

int ffl_weathering_margin(const ffl_land *land, int level)
{
    const ffl_weathering is = weathering_of(land, level);
    return (is_planed(land, &is) ? FFL_PLANING_RIM + FFL_SCORING_RIM : 0) + 2 + 2 * is.settles +
           is.runnels + (is.planings ? FFL_SPREAD + is.planings : 0) +
           (is.ages ? FFL_SPREAD + 2 * (is.ages - 1) : 0) +
           (is.has_gullies ? FFL_GULLY_ROUNDS + 4 + FFL_GULLY_REACH + WEAR_STEPS : 0);
}

static ffl_status sample_inputs(ffl_job *job, const ffl_land *land, int level, ffl_box box,
                                ffl_slopes *p)
{
    float *soil, *swell = NULL, *ice = NULL, *sway = NULL, *patches = NULL, *outcrops = NULL,
                 *dip = NULL, *knobs = NULL, *steepness = NULL;
    FFL_TRY(ffl_drive_over(job, &land->settings.drives.soil, box, level, &soil));
    if (p->is.shift > 0 || p->is.rejudged > 0)
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SWELL, box, level, &swell));
    if (is_cut(&p->is) || p->is.rejudged > 0) {
        FFL_TRY(ffl_drive_over(job, &land->settings.drives.ice, box, level, &ice));
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_SWELL, box, level + 40, &sway));
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_PATCHES, box, level, &patches));
    }
    if (is_cut(&p->is) && (ffl_has_soaks(land) || ffl_is_driven(&land->settings.drives.volcanoes) ||
                           ffl_is_driven(&land->settings.drives.ice)))
        FFL_TRY(ffl_solved_steepness_over(job, land, box, level, &steepness));
    if (p->is.rejudged > 0) {
        /* Taken as if at a finer level, a noise is that much wider. */
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, level - 4, &outcrops));
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_DIP, box, level - 3, &dip));
    }
    if (p->is.knobs > 0)
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, 3, &knobs));
    p->soil = soil, p->ice = ice, p->swell = swell, p->sway = sway, p->patches = patches;
    p->outcrops = outcrops, p->dip = dip, p->knobs = knobs, p->steepness = steepness;
    return FFL_OK;
}

static ffl_status make_planes(ffl_job *job, ffl_box box, ffl_slopes *p)
{
    const bool ages = p->is.ages > 0, gullies = p->is.has_gullies;
    const struct {
        float **plane;
        bool is_wanted;
    } planes[] = {{&p->fall, true},
                  {&p->hollow, true},
                  {&p->round, true},
                  {&p->way, true},
                  {&p->hard, p->is.rejudged > 0},
                  {&p->yield, ages || gullies},
                  {&p->room, ages || gullies || p->is.planings},
                  {&p->deepest, gullies},
                  {&p->depth, gullies},
                  {&p->base, ages},
                  {&p->bite, ages},
                  {&p->lift, ages},
                  {&p->steepest, ages},
                  {&p->banks, ages},
                  {&p->lure, ages}};
    for (size_t i = 0; i < sizeof planes / sizeof *planes; i++)
        if (planes[i].is_wanted && !(*planes[i].plane = ffl_new_plane(job, box)))
            return FFL_FAIL_MEMORY(job->error);
    return FFL_OK;
}

/* Gives the sheet a rim that takes in the rivers. */
static ffl_status hold_up_rivers(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s)
{
    if (ffl_has_narrow_margin(land, level))
        return FFL_OK;
    float *rim = ffl_new_plane(job, s->box), *holds;
    if (!rim)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_holds_over(job, land, s->box, level, &holds));
    for (int i = 0; i < s->count; i++)
        rim[i] = ffl_maxf(s->rim[i], holds[i]);
    s->rim = rim;
    return FFL_OK;
}

/* Lends the sheet the planed heights, so that its goal is built on those. */
static ffl_status plane_faces(ffl_job *job, ffl_sheet *s, ffl_slopes *p)
{
    if (!(p->planed = ffl_new_plane(job, s->box)) || !(p->east = ffl_new_plane(job, s->box)) ||
        !(p->south = ffl_new_plane(job, s->box)))
        return FFL_FAIL_MEMORY(job->error);
    FFL_PICK_KERNELS(ffl_frost, job->context)->plane_faces(s, p);
    s->planes[GROUND_HEIGHT] = p->planed;
    return FFL_OK;
}

static void cut_gullies(ffl_job *job, ffl_sheet *s, ffl_slopes *p)
{
    const ffl_slope_kernels *k = FFL_PICK_KERNELS(ffl_slope, job->context);
    FFL_PICK_KERNELS(ffl_gully, job->context)->aim(s, p);
    for (int step = 0; step < WEAR_STEPS; step++) {
        k->wear(s, p);
        ffl_take_next(s, GROUND_HEIGHT);
    }
}

ffl_status ffl_weather_slopes(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s)
{
    const double strike = land->settings.strike;
    ffl_slopes p = {.is = weathering_of(land, level),
                    .rugged = 0.4f + 1.2f * land->settings.ruggedness,
                    .river_area = land->river_area,
                    .high = land->high,
                    .level = level,
                    .strike = {(float)ffl_east_of(strike), (float)-ffl_north_of(strike)},
                    .salt = (uint32_t)land->settings.seed};
    if (level == land->solve_level - 1) {
        p.is.rejudged = 1;
        if (level < FFL_COARSEST_SOLVE - 1) /* a fine solve has missed the larger knobs */
            p.is.knobs += 0.5f * weathering_at(level + 1).knobs;
    }
    FFL_TRY(sample_inputs(job, land, level, s->box, &p));
    FFL_TRY(make_planes(job, s->box, &p));
    float *const lake_rim = s->rim; /* waves, which come later, do cut rivers back */
    if (is_cut(&p.is))
        FFL_TRY(hold_up_rivers(job, land, level, s));
    const ffl_slope_kernels *k = FFL_PICK_KERNELS(ffl_slope, job->context);
    const ffl_texture_kernels *textures = FFL_PICK_KERNELS(ffl_texture, job->context);
    float *const ground = s->planes[GROUND_HEIGHT];
    if (is_planed(land, &p.is))
        FFL_TRY(plane_faces(job, s, &p));
    k->aim(s, &p);
    if (p.planed)
        FFL_PICK_KERNELS(ffl_frost, job->context)->score_faces(s, &p);
    textures->break_rock(s, &p);
    if (p.is.joints > 0)
        textures->open_joints(s, &p);
    if (p.is.grain > 0)
        FFL_PICK_KERNELS(ffl_grain, job->context)->roughen(s, &p);
    s->planes[GROUND_HEIGHT] = ground;
    if (p.is.slumps > 0)
        FFL_TRY(ffl_add_slumps(job, land, level, p.is.slumps, p.soil, s));
    for (int step = 0; step < p.is.settles; step++) {
        k->settle(s, &p);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    if (p.is.ages)
        FFL_PICK_KERNELS(ffl_incision, job->context)->incise(s, &p);
    if (p.is.planings)
        FFL_PICK_KERNELS(ffl_foot, job->context)->plane(s, &p);
    if (p.is.has_gullies)
        cut_gullies(job, s, &p);
    if (p.is.runnels)
        FFL_TRY(ffl_cut_runnels(job, land, level, p.is.runnels, s));
    s->rim = lake_rim;
    return FFL_OK;
}
