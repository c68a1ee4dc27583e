/* The origin is where people first look, so the plates are slid until it lies in the foothills of a
 * range, with a wide plain beside it and the ocean beyond. */
#include "base/memory.h"
#include "erosion/continents/regions.h"
#include "erosion/tiles.h"

/* The search has cells of this size, and a view is twice VIEW of them across. */
static const double CELL_M = 100e3;
enum { SIDE = 72, VIEW = 5, STEPS = 48 };

static const float FOOTHILLS = 0.3f; /* the strength of the range at the origin */

typedef struct spot {
    float land, range, plain, plateau;
    bool is_basin;
} spot;

static spot spot_of(const ffl_belts *b)
{
    const float land = b->buoyancy > 0.015f;
    return (spot){land, land * ffl_ramp(0.35f, 0.9f, b->range),
                  land * ffl_ramp(0.2f, 0.05f, b->range + b->plateau) * (0.6f + 0.4f * b->foreland),
                  ffl_ramp(0.25f, 0.5f, b->plateau), false};
}

/* Of the view around a spot. Each share counts up to what makes a good picture. */
static float score(const spot *middle)
{
    spot mean = {0};
    const float each = 1.0f / ((2 * VIEW + 1) * (2 * VIEW + 1));
    for (int j = -VIEW; j <= VIEW; j++)
        for (const spot *s = middle + j * SIDE - VIEW; s <= middle + j * SIDE + VIEW; s++)
            mean = (spot){mean.land + each * s->land, mean.range + each * s->range,
                          mean.plain + each * s->plain, mean.plateau + each * s->plateau,
                          mean.is_basin || s->is_basin};
    return 5 * ffl_minf(mean.range, 0.18f) + 2 * ffl_minf(mean.plain, 0.4f) -
           3 * fabsf(mean.land - 0.87f) - mean.plateau - (float)mean.is_basin;
}

static ffl_status survey(ffl_job *job, const ffl_continents *c, double *x, double *z, size_t count,
                         ffl_belts *belts)
{
    float *noises = FFL_SCRATCH(job, float, FFL_REGION_STRIPES *ffl_pad_lanes(count));
    return noises ? ffl_move_plates(job, c, x, z, count, noises, belts) : FFL_FAIL_MEMORY(job->error);
}

static ffl_status search(ffl_job *job, const ffl_continents *c, ffl_home *home)
{
    enum { COUNT = SIDE * SIDE };
    double *x = FFL_SCRATCH(job, double, 2 * COUNT), *z = x ? x + COUNT : NULL;
    ffl_belts *belts = FFL_SCRATCH(job, ffl_belts, COUNT);
    spot *spots = FFL_SCRATCH(job, spot, COUNT);
    if (!x || !belts || !spots)
        return FFL_FAIL_MEMORY(job->error);
    for (int i = 0; i < COUNT; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE - SIDE / 2;
        x[i] = column * CELL_M;
        z[i] = row * CELL_M;
    }
    FFL_TRY(survey(job, c, x, z, COUNT, belts));
    ffl_inland_sea *seas;
    int sea_count;
    FFL_TRY(ffl_seas_from(job, c, (ffl_home){0, 0}, (ffl_area){x[0], z[0], -x[0], -z[0]}, &seas,
                          &sea_count));
    for (int i = 0; i < COUNT; i++) {
        spots[i] = spot_of(&belts[i]);
        spots[i].is_basin = ffl_sea_around(seas, sea_count, x[i], z[i]) != NULL;
    }
    /* From a low spot to the highest beside it. */
    int from = COUNT / 2 + SIDE / 2, to = from;
    float best = -INFINITY;
    for (int j = VIEW; j < SIDE - VIEW; j++)
        for (int i = j * SIDE + VIEW; i < (j + 1) * SIDE - VIEW; i++) {
            if (belts[i].buoyancy < 0.05f || belts[i].range >= FOOTHILLS)
                continue;
            int high = i;
            for (int way = 0; way < WAYS; way++)
                high = spots[i + way_offset(way, SIDE)].range > spots[high].range
                           ? i + way_offset(way, SIDE)
                           : high;
            const float worth = score(spots + i) + spots[high].range - 2 * belts[i].plateau;
            if (worth > best) {
                best = worth;
                from = i;
                to = high;
            }
        }
    const ffl_home low = {x[from], z[from]}, high = {x[to], z[to]};
    for (int n = 0; n < STEPS; n++) {
        x[n] = low.x + (high.x - low.x) * n / STEPS;
        z[n] = low.z + (high.z - low.z) * n / STEPS;
    }
    FFL_TRY(survey(job, c, x, z, STEPS, belts));
    int n = 0;
    while (n < STEPS - 1 && belts[n].range < FOOTHILLS)
        n++;
    *home = (ffl_home){x[n], z[n]};
    return FFL_OK;
}

static ffl_status make_home(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                            size_t *bytes)
{
    (void)key;
    ffl_home home;
    FFL_TRY(search(job, user, &home));
    ffl_home *kept = *result = ffl_alloc(job->context, 1, *bytes = sizeof home);
    if (!kept)
        return FFL_FAIL_MEMORY(job->error);
    *kept = home;
    return FFL_OK;
}

ffl_status ffl_find_home(ffl_job *job, const ffl_continents *continents, ffl_home *home)
{
    const ffl_cache_key key = {continents->land->settings.key, FFL_CACHED_REGIONS, 0, 0, 0};
    ffl_cached cached;
    FFL_TRY(ffl_cache_get(job, &key, make_home, continents, &cached));
    ffl_cache_favour(job->context, &cached);
    *home = *(const ffl_home *)cached.data;
    ffl_cache_release(job->context, &cached);
    return FFL_OK;
}
