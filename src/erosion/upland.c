#include "erosion/upland.h"

enum { MOST_PASSES = 40, RAVINE_ROUNDS = 2 };

static const float NO_LIMIT = 1e6f;      /* as the rise of a wall */
static const float BEVEL_CELLS = 1.7f;   /* the old surface is smoothed over this, to each side */
static const float MOST_BEVEL = 0.2f;    /* of the lift */
static const float DALES = 0.28f;        /* the depth of shallow valleys on top, over `ravines` */
static const float DALE_KM2 = 0.6f;      /* the catchment at which they have half of that */
static const float CAPROCK_CELLS = 800;  /* a stream must drain about this many to break a hard rim */
static const float RILL_CELLS = 1.5f;    /* a ravine needs the square of this for its catchment */
static const float RAVINE_SIDES = 1.25f; /* over the slope of the wall that they are cut in */
static const float CLIFF = 2.9f; /* the steepest that beds stand, over the slope of an even wall */

const ffl_plane ffl_upland_plane = {sizeof(ffl_upland), .stays = true};

static const ffl_plane RISE = {sizeof(float), .kept = false}; /* of a wall, in a cell */
static const ffl_plane OLD = {sizeof(float), .kept = false};  /* the land in balance */
static const ffl_plane SPARE = {sizeof(float), .kept = false};

/* A wall is always steeper than the hillsides that were there before it. */
static ffl_status find_rises(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    float *rise = ffl_plane_in(&t->planes, &RISE), *old = ffl_plane_in(&t->planes, &OLD);
    float *spare = ffl_plane_in(&t->planes, &SPARE);
    const float cell = cell_size(t->level), steepest = 1.2f * t->land->talus;
    for (int i = first; i < first + (int)box_count(band); i++) {
        const float wall = uplands[i].wall, hillside = ffl_minf(4 * t->steepness[i], steepest);
        const bool stands = t->receiver[i] == OUTLET || uplands[i].depth == 0;
        rise[i] = stands ? NO_LIMIT : cell * sqrtf(wall * wall + hillside * hillside);
        old[i] = spare[i] = t->height[i];
    }
    return FFL_OK;
}

static float top_of(const ffl_upland *u, float old, float bevelled, float km2)
{
    const float most = MOST_BEVEL * u->lift;
    const float dale = ffl_minf(DALES * u->ravines * km2 / (km2 + DALE_KM2), most);
    return old + u->lift + ffl_clampf(bevelled - old, -most, most) - dale;
}

/* A stream saws through whatever rises across it. */
static void saw_through(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    const float *old = ffl_plane_in(&t->planes, &OLD);
    const float ceiling = t->land->base + t->land->ceiling;
    float *tops = user;
    for (int q = b->count - 1; q >= b->outlets; q--) {
        const int i = b->sample[q];
        float top = ffl_minf(top_of(&uplands[i], old[i], tops[i], 1e-6f * b->catchment[q]), ceiling);
        for (int way = 0; way < WAYS; way++) {
            const int above = i + way_offset(way, t->box.w);
            if (t->receiver[above] != OUTLET && (t->receiver[above] & WAY_MASK) == (way ^ 1))
                top = ffl_minf(top, tops[above] - 0.3f * (old[above] - old[i]));
        }
        tops[i] = ffl_maxf(top, old[i]);
    }
}

static void cut_back(ffl_terrain *t, const ffl_basins *b, void *user)
{
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    const float *old = ffl_plane_in(&t->planes, &OLD), *tops = user, cell = cell_size(t->level);
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q], next = b->sample[b->below[q]];
        const float run = cell * cells_to_receiver(t, b, q), below = t->height[next];
        const float level = below + (old[i] - old[next]), room = ffl_maxf(tops[i] - level, 0);
        const float held =
            CAPROCK_CELLS * uplands[i].hard * cell_size(2 * t->land->solve_level) / b->catchment[q];
        const float young = run * uplands[i].keen * (1 + held) * 1e6f / b->catchment[q];
        /* It eases toward the top, so that its valley tapers to a head. */
        const float cut = ffl_minf(level + young * room / (young + room + 1e-6f), tops[i]);
        t->height[i] = ffl_maxf(cut, below + t->land->slack * cell * least_slope(below));
    }
}

static ffl_status cut_streams(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *user)
{
    (void)user;
    float *tops = ffl_plane_in(&t->planes, &SPARE); /* each in place of its bevelled height */
    FFL_TRY(ffl_walk(job, t, b, FFL_DOWNSTREAM, saw_through, tops));
    return ffl_walk(job, t, b, FFL_UPSTREAM, cut_back, tops);
}

typedef struct pass {
    const float *from;
    float *to, times;
} pass;

/* The two outermost rows are outlets, and so are the ends of each row. */
static ffl_status retreat_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    const pass *p = user;
    const float *rise = ffl_plane_in(&t->planes, &RISE);
    const int end = first + (int)box_count(band), rim = 2 * band.w;
    const int from = ffl_clampi(rim, first, end),
              to = ffl_clampi((int)box_count(t->box) - rim, from, end);
    for (int i = first; i < from; i++)
        p->to[i] = p->from[i];
    FFL_PICK_KERNELS(ffl_wall, job->context)
        ->retreat(p->from + from, rise + from, p->times, band.w, to - from, p->to + from);
    for (int i = to; i < end; i++)
        p->to[i] = p->from[i];
    return FFL_OK;
}

/* The furthest that a wall may have to fall back. */
static float widest_wall(const ffl_land *land)
{
    const ffl_land_settings *s = &land->settings;
    const float canyon = 4 * ffl_clampf(s->drives.youth.high, 0, 1) * land->relief;
    return ffl_maxf(canyon, ffl_minf(500, land->relief));
}

static ffl_status retreat(ffl_job *job, ffl_terrain *t, float times, int most)
{
    float *spare = ffl_plane_in(&t->planes, &SPARE);
    const int passes =
        (int)(ffl_minf(widest_wall(t->land) / cell_size(t->level), (float)most) / times) + 1;
    for (int done = 0; done < passes; done += 2) {
        FFL_TRY(ffl_each_band(job, t, retreat_band, &(pass){t->height, spare, times}));
        FFL_TRY(ffl_each_band(job, t, retreat_band, &(pass){spare, t->height, times}));
    }
    return FFL_OK;
}

/* One implicit step of stream power (Braun and Willett 2013), for a share of the `ravines`. */
static ffl_status notch_steps(ffl_job *job, ffl_terrain *t, const ffl_basins *b, void *share)
{
    (void)job;
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    const float cell = cell_size(t->level), rate = 1e-3f * *(const float *)share;
    for (int q = b->outlets; q < b->count; q++) {
        const int i = b->sample[q];
        const float run = cell * cells_to_receiver(t, b, q), below = t->height[b->sample[b->below[q]]];
        const float root = ffl_clampf(sqrtf(b->catchment[q]) - RILL_CELLS * cell, 0, 3000);
        const float reach = rate * uplands[i].ravines * root;
        const float cut = ffl_lerp(t->height[i], below, reach / (reach + run));
        t->height[i] = ffl_minf(t->height[i], ffl_maxf(cut, below + 1.5f * run * least_slope(below)));
    }
    return FFL_OK;
}

static ffl_status cut_upland(ffl_job *job, ffl_terrain *t)
{
    float *bevelled = ffl_plane_in(&t->planes, &SPARE), share = 1.0f / RAVINE_ROUNDS;
    FFL_TRY(ffl_blur_plane(job, t, bevelled, BEVEL_CELLS * cell_size(t->level)));
    FFL_TRY(ffl_drain(job, t, cut_streams, NULL));
    FFL_TRY(retreat(job, t, 1, MOST_PASSES));
    for (int round = 0; round < RAVINE_ROUNDS; round++)
        FFL_TRY(ffl_drain_in_parts(job, t, notch_steps, &share));
    return retreat(job, t, RAVINE_SIDES, 4);
}

/* Finer levels would wear the sides of the valleys down to the slopes of the land in balance. */
static ffl_status hold_band(ffl_job *job, ffl_terrain *t, ffl_box band, int first, void *user)
{
    (void)job, (void)user;
    const ffl_upland *uplands = ffl_plane_in(&t->planes, &ffl_upland_plane);
    const float rate = 1 / cell_size(t->level);
    for (int i = first; i < first + (int)box_count(band); i++) {
        if (t->receiver[i] == OUTLET)
            continue;
        float step = 0;
        for (int way = 0; way < WAY_SE; way++)
            step = ffl_maxf(step, fabsf(t->height[i] - t->height[i + way_offset(way, band.w)]));
        const float slope = rate * ffl_minf(step, uplands[i].depth);
        t->steepness[i] = ffl_maxf(t->steepness[i], ffl_minf(slope * (0.9f + 0.4f * slope), 2));
    }
    return FFL_OK;
}

/* Streams leave `step_walls` in slots one sample wide. */
static ffl_status settle_walls(ffl_job *job, ffl_terrain *t)
{
    if (ffl_step_walls.is_wanted(t->land)) {
        FFL_TRY(retreat(job, t, CLIFF, MOST_PASSES));
        FFL_TRY(ffl_drain_in_parts(job, t, notch_steps, &(float){1.3f}));
        FFL_TRY(retreat(job, t, CLIFF, 4));
    }
    return ffl_each_band(job, t, hold_band, NULL);
}

static bool has_upland(const ffl_land *land)
{
    return ffl_is_driven(&land->settings.drives.youth);
}

const ffl_stage ffl_cut_upland = {.each_band = find_rises,
                                  .run = cut_upland,
                                  .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                             &ffl_steepness_plane, &ffl_upland_plane, &RISE, &SPARE,
                                             &OLD},
                                  .is_wanted = has_upland};

const ffl_stage ffl_settle_walls = {.run = settle_walls,
                                    .planes = {&ffl_height_plane, &ffl_receiver_plane,
                                               &ffl_steepness_plane, &ffl_upland_plane, &RISE, &SPARE},
                                    .is_wanted = has_upland};
