/* The patterns in the rock that frost and ice bring out. */
#include "base/hash.h"
#include "erosion/bearing.h"
#include "erosion/ice.h"

#include <string.h>

static const double JOINT_LENGTH = 5; /* against its width */

static ffl_status make_noise(ffl_job *job, const ffl_terrain *t, int which, ffl_noise *noise)
{
    static const struct {
        ffl_basis basis;
        int octaves;
        double scale, persistence;
    } SHAPES[] = {[FFL_ROCK_HARDNESS] = {FFL_BASIS_SIMPLEX, 3, 14000, 0.65},
                  [FFL_ROCK_STRENGTH] = {FFL_BASIS_PERLIN, 6, 8000, 0.8},
                  [FFL_ROCK_BEDS] = {FFL_BASIS_SIMPLEX, 4, 20000, 0.45},
                  [FFL_ROCK_UPLAND] = {FFL_BASIS_PERLIN, 3, 3800, 0.45},
                  [FFL_ROCK_KNOBS] = {FFL_BASIS_SIMPLEX, 3, 1200, 0.6},
                  [FFL_ROCK_FRET_EAST] = {FFL_BASIS_SIMPLEX, 2, 1300, 0.6},
                  [FFL_ROCK_FRET_SOUTH] = {FFL_BASIS_SIMPLEX, 2, 1300, 0.6},
                  [FFL_ROCK_SWAY_EAST] = {FFL_BASIS_SIMPLEX, 1, 8000, 0},
                  [FFL_ROCK_SWAY_SOUTH] = {FFL_BASIS_SIMPLEX, 1, 8000, 0},
                  [FFL_ROCK_NOISES] = {FFL_BASIS_SIMPLEX, 2, 1300, 0.5}}; /* joints */
    const ffl_noise_settings settings = {.basis = SHAPES[which].basis,
                                         .seed =
                                             ffl_hash(t->land->settings.seed, 900 + (uint64_t)which),
                                         .octaves = SHAPES[which].octaves,
                                         .scale = SHAPES[which].scale * ffl_ice_scale(t->land),
                                         .lacunarity = 2,
                                         .persistence = SHAPES[which].persistence,
                                         .factor = 1};
    return ffl_noise_init(noise, &settings, job->error);
}

/* The part of a band that has land in it or beside it. Its width is 0 if there is none. */
static ffl_box near_land(const ffl_terrain *t, ffl_box band)
{
    const int top = (int)(band.z - t->box.z);
    int west = band.w, east = 0;
    for (int row = ffl_maxi(top - 1, 0); row < ffl_mini(top + band.h + 1, t->box.h); row++) {
        const uint8_t *way = t->receiver + row * band.w;
        int first = 0, end = band.w;
        while (first < west && way[first] == OUTLET)
            first++;
        while (end > east && way[end - 1] == OUTLET)
            end--;
        west = first, east = end;
    }
    return (ffl_box){band.x + west - 1, band.z, east > west ? east - west + 2 : 0, band.h};
}

ffl_status ffl_rock_over(ffl_job *job, const ffl_terrain *t, ffl_box band, ffl_rock_noise which,
                         float **values)
{
    const ffl_box used = near_land(t, band);
    const ffl_window window = box_window(used, t->level);
    ffl_noise noise;
    FFL_TRY(make_noise(job, t, which, &noise));
    if (!(*values = FFL_SCRATCH(job, float, box_count(band))))
        return FFL_FAIL_MEMORY(job->error);
    memset(*values, 0, box_count(band) * sizeof **values);
    return used.w ? ffl_noise_grid(job, &noise, &window, *values + (used.x - band.x), (size_t)band.w)
                  : FFL_OK;
}

/* One set runs along the strike, and a sparser one across it. Each is the tops of a stretched noise. */
ffl_status ffl_joints_over(ffl_job *job, const ffl_terrain *t, ffl_box band, float *depth)
{
    const size_t room = ffl_pad_lanes((size_t)band.w);
    double *x = FFL_SCRATCH(job, double, room), *z = FFL_SCRATCH(job, double, room);
    float *lines = FFL_SCRATCH(job, float, room);
    if (!x || !z || !lines)
        return FFL_FAIL_MEMORY(job->error);
    ffl_noise noise;
    FFL_TRY(make_noise(job, t, FFL_ROCK_NOISES, &noise));
    for (int set = 0; set < 2; set++) {
        const float strike = t->land->settings.strike;
        const float bearing = set ? strike + (strike < 110 ? 70.0f : -110.0f) : strike;
        const double step = cell_size(t->level) / (1.0 + set);
        const double east = step * ffl_east_of(bearing), north = step * ffl_north_of(bearing);
        for (int j = 0; j < band.h; j++) {
            const double west = (double)band.x, row = (double)(band.z + j);
            for (int i = 0; i < (int)room; i++) {
                x[i] = ((west + i) * east - row * north) * (1 / JOINT_LENGTH);
                z[i] = (west + i) * north + row * east;
            }
            FFL_TRY(ffl_noise_points(job, &noise, x, NULL, z, (size_t)band.w, lines));
            for (int i = 0; i < band.w; i++) {
                const float within = ffl_maxf(lines[i] - 0.16f, 0);
                depth[j * band.w + i] = ffl_maxf(depth[j * band.w + i], 3 * within * within);
            }
        }
    }
    return FFL_OK;
}
