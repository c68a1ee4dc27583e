#include "erosion/slopes.h"

#include "erosion/bearing.h"
#include "erosion/holds.h"
#include "erosion/sheet.h"

static ffl_weathering weathering_at(int level)
{
    const int column = ffl_maxi(FFL_COARSEST_SOLVE - 1 - level, 0);
#define AT(...) (float)(const double[FFL_COARSEST_SOLVE - FFL_FINEST_LEVEL]){__VA_ARGS__}[column]
    /* clang-format off */
    return (ffl_weathering){
        /* Metres to a cell:      64,    32,    16,     8,     4,     2,     1,   0.5,  0.25 */
        .rejudged    =      AT(    1,    .8,    .7,   .45,     0,     0,     0,     0,     0),
        .shift       =      AT(  .35,    .3,   .15,    .1,   .05,     0,     0,  0.14,  0.14),
        .along       =      AT(  .45,    .4,    .3,   .35,  0.35,  0.45,   0.4,  0.25,  0.25),
        .jag         =      AT(  1.3,   1.3,   .25,    .4,     0,     0,     0,     0,     0),
        .rounded     =      AT(   .1,    .5,   .85,   .95,     1,     0,  0.75,  1.15,  1.15),
        .creep       =      AT(    0,    .1,   .48,    .9,    .1,     0,     0,     0,     0),
        .settles     = (int)AT(    2,     3,     1,     1,     1,     1,     1,     1,     1),
        .bed         =      AT(  260,   130,    65,    40,    19,    19,    19,    19,    19),
        .ledges      =      AT(  .45,    .5,    .7,    .4,     0,     0,     0,     0,     0),
        .blocks      =      AT(  .16,   .22,   .28,    .4,   .42,   .28,   .22,   .25,   .25),
        .edge        =      AT(   .2,   .15,   .12,  0.15,  0.15,  0.15,  0.15,  0.15,  0.15),
        .buried      =      AT(   .4,    .4,    .6,    .1,     0,     0,     0,     0,     0),
        .lumps       =      AT(  .18,    .1,   .08,   .05,     0,     0,     0,     0,     0),
        .joints      =      AT(   .8,     1,     0,     0,     0,     0,     0,     0,     0),
        .grain       =      AT(   .5,    .1,     0,     0,   .06,  .025,  .009,  .005,  .003),
        .on_flats    =      AT(    0,     0,     0,     0,   .45,   .75,     1,     1,     1),
        .ages        = (int)AT(    7,     9,    11,    12,     0,     0,     0,     0,     0),
        .rounds      = (int)AT(    0,     0,     0,     0,     6,     0,     0,     0,     0),
        .steps       = (int)AT(    0,     0,     0,     0,     5,     0,     0,     0,     0),
        .head        =      AT(    0,     0,     0,     0,   100,     0,     0,     0,     0),
        .crowded     =      AT(    0,     0,     0,     0,     5,     0,     0,     0,     0),
        .rills       =      AT(    1,     1,   1.3,     2,     3,     0,     0,     0,     0),
        .patchy      =      AT(    0,     0,     0,     0,    .6,     0,     0,     0,     0),
        .on_steep    =      AT(  -.3,    .1,   .75,    .3,     0,     0,     0,     0,     0),
        .on_hard     =      AT(   .9,    .9,   .75,    .2,     0,     0,     0,     0,     0),
        .on_ice      =      AT(   .7,    .8,    .9,   .25,   0.2,     0,     0,     0,     0),
        .depth       =      AT(    0,     0,     0,     0,    .7,     0,     0,     0,     0),
        .width       =      AT(    0,     0,     0,     0,   2.4,     0,     0,     0,     0),
        .blunt       =      AT(    0,     0,     0,     0,     0,     0,     0,     0,     0),
        .source      =      AT(11000,  2600,   450,   650,     0,     0,     0,     0,     0),
        .sheet       =      AT(  400,   300,   130,   150,     0,     0,     0,     0,     0),
        .grown       =      AT(  4.5,   3.5,   1.6,   2.5,     0,     0,     0,     0,     0),
        .bite        =      AT(  .25,   .13,   .36,    .3,     0,     0,     0,     0,     0),
        .graded      =      AT(   .1,   .12,   .12,    .1,     0,     0,     0,     0,     0),
        .steeper     =      AT( 1.14,   1.1,  1.08,  1.05,     0,     0,     0,     0,     0),
        .lure        =      AT(   .4,   .35,    .3,    .1,     0,     0,     0,     0,     0),
        .blur        =      AT(    0,     0,    .5,    .7,    .4,     0,     0,     0,     0),
        .lift        =      AT(    0,   .02,   .07,  .035,     0,     0,     0,     0,     0),
        .fill        =      AT(    0,     0,     0,     0,   2.2,     0,     0,     0,     0),
        .scree       =      AT(    0,     0,    .7,     1,     0,     0,     0,     0,     0),
        .stones      =      AT(    0,     0,     0,     0,    .3,    .3,   .15,   .08,     0),
        .tracks      =      AT(    0,     0,     0,     0,   .08,   .13,     0,     0,     0),
        .streaks     =      AT(    0,     0,     0,     0,     0,   .04,     0,     0,     0),
        .banks       =      AT(    0,   .05,    .3,   .45,     0,     0,     0,     0,     0),
        .risers      =      AT(    0,     0,     0,    .6,   1.8,   1.8,     1,    .4,    .3),
        .spall       =      AT(    0,     0,   .02,     0,     0,     0,     0,     0,     0),
        .tracts      =      AT( -1.2,    -2,  -2.4,    .6,     0,     0,     0,     0,     0),
        .hummocks    =      AT(    0,     0,     0,     0,   .36,     0,     0,     0,     0),
        .on_gentle   =      AT(   .5,    .7,    .6,     0,     0,     0,     0,     0,     0),
        .banded      =      AT(   .9,    .8,    .9,    .1,     0,     0,     0,     0,     0),
        .bared       =      AT(   .8,   .85,    .7,    .3,     0,     0,     0,     0,     0),
        .knobs       =      AT(  2.4,     1,    .3,     0,     0,     0,     0,     0,     0),
    };
    /* clang-format on */
#undef AT
}

static bool is_cut(const ffl_weathering *is)
{
    return is->ages || is->rounds;
}

int ffl_weathering_margin(int level)
{
    const ffl_weathering is = weathering_at(level);
    return 2 + 2 * is.settles + (is.ages ? FFL_SPREAD + 2 * (is.ages - 1) : 0) +
           (is.rounds ? is.rounds + ffl_maxi(4 + ffl_gully_reach(&is), 1 + FFL_SPREAD) + is.steps : 0);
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
    if (is_cut(&p->is) &&
        (ffl_is_driven(&land->settings.drives.volcanoes) || ffl_is_driven(&land->settings.drives.ice)))
        FFL_TRY(ffl_solved_steepness_over(job, land, box, level, &steepness));
    if (p->is.rejudged > 0) {
        /* Taken as if at a finer level, a noise is that much wider. */
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, level - 4, &outcrops));
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_DIP, box, level - 3, &dip));
    }
    if (p->is.knobs > 0)
        FFL_TRY(ffl_land_noise_over(job, land, FFL_NOISE_OUTCROPS, box, 3, &knobs));
    p->knobs = knobs, p->soil = soil, p->ice = ice, p->swell = swell, p->sway = sway,
    p->patches = patches;
    p->outcrops = outcrops, p->dip = dip, p->steepness = steepness;
    return FFL_OK;
}

static ffl_status make_planes(ffl_job *job, ffl_box box, ffl_slopes *p)
{
    float **const planes[] = {&p->fall,  &p->hollow,   &p->round, &p->way,   &p->hard,
                              &p->yield, &p->deepest,  &p->room,  &p->depth, &p->bite,
                              &p->lift,  &p->steepest, &p->lure};
    const size_t count = is_cut(&p->is) ? sizeof planes / sizeof *planes : 4 + (p->is.rejudged > 0);
    for (size_t i = 0; i < count; i++) {
        *planes[i] = ffl_new_plane(job, box);
        if (!*planes[i])
            return FFL_FAIL_MEMORY(job->error);
    }
    return FFL_OK;
}

/* Gives the sheet a rim that takes in the rivers. */
static ffl_status hold_up_rivers(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s)
{
    if (ffl_is_continent(land) && level == land->solve_level - 1)
        return FFL_OK; /* so wide a sheet would need the rivers of more pieces */
    float *rim = ffl_new_plane(job, s->box), *holds;
    if (!rim)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_holds_over(job, land, s->box, level, &holds));
    for (int i = 0; i < s->count; i++)
        rim[i] = ffl_maxf(s->rim[i], holds[i]);
    s->rim = rim;
    return FFL_OK;
}

ffl_status ffl_weather_slopes(ffl_job *job, const ffl_land *land, int level, ffl_sheet *s)
{
    const double strike = land->settings.strike;
    ffl_slopes p = {.is = weathering_at(level),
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
    k->aim(s, &p);

    textures->break_rock(s, &p);
    if (p.is.joints > 0)
        textures->open_joints(s, &p);

    if (p.is.grain > 0)
        textures->roughen_soil(s, &p);
    for (int step = 0; step < p.is.settles; step++) {
        k->settle(s, &p);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    if (p.is.ages)
        FFL_PICK_KERNELS(ffl_incision, job->context)->incise(s, &p);
    if (p.is.rounds)
        FFL_PICK_KERNELS(ffl_gully, job->context)->aim(s, &p);
    if (p.is.fill > 0)
        k->fill(s, &p);
    for (int step = 0; step < p.is.steps; step++) {
        k->wear(s, &p);
        ffl_take_next(s, GROUND_HEIGHT);
    }
    s->rim = lake_rim;
    return FFL_OK;
}
