#include "erosion/strike.h"

#include "erosion/bearing.h"
#include "erosion/continents/regions.h"

static ffl_status make_room(ffl_job *job, ffl_box band, ffl_frame *f)
{
    const size_t count = box_count(band), room = ffl_pad_lanes(count);
    double *all = FFL_SCRATCH(job, double, 4 * room);
    if (!all)
        return FFL_FAIL_MEMORY(job->error);
    *f = (ffl_frame){count, all, all + room, all + 2 * room, all + 3 * room};
    for (size_t i = count; i < room; i++)
        f->along[i] = f->across[i] = 0;
    return FFL_OK;
}

/* A continent's grain follows the edges of its plates. */
ffl_status ffl_new_frame(ffl_job *job, const ffl_terrain *t, ffl_box band, float unit_m, ffl_frame *f)
{
    if (!ffl_is_continent(t->land))
        return ffl_new_straight_frame(job, t, band, unit_m, f);
    float *along, *across;
    FFL_TRY(make_room(job, band, f));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_ALONG, band, t->level, &along));
    FFL_TRY(ffl_trait_over(job, t->land, FFL_TRAIT_ACROSS, band, t->level, &across));
    for (size_t i = 0; i < f->count; i++) {
        f->along[i] = along[i] / unit_m;
        f->across[i] = across[i] / unit_m;
    }
    return FFL_OK;
}

ffl_status ffl_new_straight_frame(ffl_job *job, const ffl_terrain *t, ffl_box band, float unit_m,
                                  ffl_frame *f)
{
    const ffl_land_settings *s = &t->land->settings;
    FFL_TRY(make_room(job, band, f));
    const double rate = cell_size(t->level) / (double)unit_m;
    const double east = rate * ffl_east_of(s->strike), north = rate * ffl_north_of(s->strike);
    for (int j = 0; j < band.h; j++)
        for (int i = 0; i < band.w; i++) {
            const double column = (double)band.x + i, row = (double)band.z + j;
            f->along[j * band.w + i] = column * east - row * north;
            f->across[j * band.w + i] = column * north + row * east;
        }
    return FFL_OK;
}

ffl_status ffl_stretched(ffl_job *job, const ffl_terrain *t, const ffl_frame *f, ffl_pattern p,
                         float **values)
{
    const ffl_own_noise own = {p.basis, 500 + p.salt, p.octaves, 1, p.persistence, 1};
    ffl_noise noise;
    FFL_TRY(ffl_make_own_noise(t->land, own, &noise, job->error));
    *values = FFL_SCRATCH(job, float, ffl_pad_lanes(f->count));
    if (!*values)
        return FFL_FAIL_MEMORY(job->error);
    for (size_t i = 0; i < ffl_pad_lanes(f->count); i++) {
        f->x[i] = f->along[i] / p.length;
        f->z[i] = f->across[i] / p.width;
    }
    return ffl_noise_points(job, &noise, f->x, NULL, f->z, f->count, *values);
}
