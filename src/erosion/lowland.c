/* Makes low hills of the land that is lifted least. */
#include "erosion/hills.h"

enum { BINS = 512 };

/* The most that the hills of a plain aim for, in metres, and as a share of the relief. */
static const float HILLS_M = 150, HILLS_SHARE = 0.3f;
/* Mountains reach their own height this share of the way from the plain's edge to the highest peak. */
static const float FRONT = 0.3f;

static const float PLAIN_STEEPNESS = 0.006f; /* the most */
static const float FRET = 0.3f;       /* the share of a front by which firm rock stands out from it */
static const float FOOTHILLS = 0.12f; /* their side, half way up a front */
static const float SIDE = 0.118f;     /* of hills of HILLS_M, at a boldness of 1 */
static const float SOFTNESS = -0.15f; /* leaves more of a plain to basins than to massifs */

static float hills_of(const ffl_land *land)
{
    return ffl_minf(HILLS_M, HILLS_SHARE * land->relief);
}

void ffl_keep_lowland_gentle(ffl_terrain *t, int first, int count)
{
    const float rate = 1 / hills_of(t->land);
    for (int i = first; i < first + count; i++) {
        const float size = rate * t->target[i], over = ffl_maxf(size, 1);
        t->steepness[i] =
            ffl_minf(t->steepness[i], PLAIN_STEEPNESS * ffl_maxf(size, 0.1f) * over * over * over);
    }
}

typedef struct census {
    float *rows; /* the highest target of each */
    float highest;
    atomic_int counts[BINS];
} census;

static ffl_status find_highest(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    const census *c = user;
    for (int row = first / band.w; row < first / band.w + band.h; row++) {
        float highest = 0;
        for (int i = row * band.w; i < (row + 1) * band.w; i++)
            if (t->receiver[i] != OUTLET && t->target[i] > highest)
                highest = t->target[i];
        c->rows[row] = highest;
    }
    return FFL_OK;
}

static ffl_status count_targets(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job;
    census *c = user;
    int counts[BINS] = {0};
    for (int i = first; i < first + (int)box_count(band); i++)
        if (t->receiver[i] != OUTLET)
            counts[ffl_clampi((int)(t->target[i] / c->highest * BINS), 0, BINS - 1)]++;
    for (int bin = 0; bin < BINS; bin++)
        if (counts[bin])
            atomic_fetch_add(&c->counts[bin], counts[bin]);
    return FFL_OK;
}

/* The target under which a share of the land lies. */
static float target_at_share(const ffl_terrain *t, const census *c, float share)
{
    int bin = 0;
    float left = share * (float)t->land_count;
    for (; bin < BINS - 1 && left > (float)c->counts[bin]; bin++)
        left -= (float)c->counts[bin];
    return ((float)bin + left / (float)ffl_maxi(c->counts[bin], 1)) * c->highest / BINS;
}

typedef struct front {
    float edge, top; /* the targets at which the plain ends, and mountains have their own height */
    float fret;      /* what a firmness of 1 adds to a target there */
} front;

static ffl_status level_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const front *f = user;
    ffl_hill *hills = (ffl_hill *)ffl_plane_in(&t->planes, &ffl_hill_plane) + first;
    float *target = t->target + first, *firm;
    FFL_TRY(ffl_firmness_over(job, t, band, &firm));
    const float most = hills_of(t->land), rugged = t->land->settings.ruggedness;
    const float bold = (0.14f + rugged * (0.65f + 1.3f * rugged)) * most / HILLS_M;
    for (size_t i = 0; i < box_count(band); i++) {
        const float own = target[i], mountain = ffl_ramp(f->edge, f->top, own + f->fret * firm[i]);
        const float plain = ffl_minf(own, most * (0.45f + 0.55f * ffl_minf(own / f->edge, 1)));
        target[i] = ffl_lerp(plain, own, mountain);
        /* Streams run side by side down a front, and only foothills can part them. */
        const float foothills = FOOTHILLS * most / HILLS_M * 4 * mountain * (1 - mountain);
        ffl_add_hill(t->land, &hills[i], firm[i] + SOFTNESS + 0.5f * mountain,
                     bold * SIDE * (1 - 0.5f * mountain) + foothills);
    }
    return FFL_OK;
}

static ffl_status spread_lowland(ffl_job *job, ffl_terrain *t)
{
    census c = {FFL_SCRATCH(job, float, t->box.h), .highest = 1e-3f};
    if (!c.rows)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_each_band(job, t, find_highest, &c));
    for (int row = 0; row < t->box.h; row++)
        c.highest = ffl_maxf(c.highest, c.rows[row]);
    FFL_TRY(ffl_each_band(job, t, count_targets, &c));
    const float highest = c.highest, edge = target_at_share(t, &c, t->land->settings.lowland) + 1e-3f;
    front f = {edge, edge + FRONT * ffl_maxf(highest - edge, 0.1f * highest),
               FRET * FRONT * ffl_maxf(highest - edge, 0)};
    return ffl_each_band(job, t, level_band, &f);
}

static bool has_lowland(const ffl_land *land)
{
    return land->settings.lowland > 0;
}

const ffl_stage ffl_spread_lowland = {
    .run = spread_lowland,
    .planes = {&ffl_receiver_plane, &ffl_target_plane, &ffl_hill_plane},
    .is_wanted = has_lowland};
