/* Snow that lies high on a face, most of all on its shaded side, digs a bowl with a steep back wall.
 * Bowls that bite into a crest from both sides leave it scalloped, with horns between them. */
#include "base/hash.h"
#include "erosion/ice.h"

#include <string.h>

static const float APART_M = 1000; /* on average, where all is in their favour */
static const float BOWL_M = 760;   /* of a floor */
static const float SUNK = 0.4f;    /* the most that a floor's middle is sunk, against its size */
static const float LIP = 0.6f;     /* from its middle to its lip, in those */
static const float TILT = 0.2f;    /* the share of the face's slope that a floor keeps */
static const float BACK_SLOPE = 1.1f;
static const float SHADE = 0.6f;
static const float UNEVEN = 0.22f;

typedef struct digging {
    const float *uneven, *ground;
    float *height;
} digging;

void ffl_set_out_cirques(ffl_terrain *t, ffl_box band, int first, const float *snow)
{
    ffl_station *stations = ffl_plane_in(&t->planes, &ffl_station_plane);
    const float cell = cell_size(t->level), scale = ffl_ice_scale(t->land), *h = t->height;
    const float chance = cell * cell / (APART_M * APART_M * scale * scale);
    const uint64_t seed = ffl_hash(t->land->settings.seed, 910);
    const int w = band.w;
    memset(stations + first, 0, box_count(band) * sizeof *stations);
    for (int i = first; BOWL_M * scale > cell && i < first + (int)box_count(band); i++) {
        if (snow[i - first] <= 0)
            continue;
        const uint64_t dice = ffl_mix(seed + (uint32_t)(t->first_dice + (uint32_t)i));
        if (ffl_hash_unit(dice) > chance * snow[i - first])
            continue;
        const float east = (h[i - 2] - h[i + 2]) / (4 * cell);
        const float north = (h[i + 2 * w] - h[i - 2 * w]) / (4 * cell);
        const float slope = sqrtf(east * east + north * north + 1e-9f);
        const float hollow = h[i - 2] + h[i + 2] + h[i - 2 * w] + h[i + 2 * w] - 4 * h[i];
        const float shade = 1 + SHADE * (0.8f * north + 0.6f * east) / slope;
        const float size = BOWL_M * scale * (0.5f + 0.55f * shade * ffl_hash_unit(ffl_mix(dice))) *
                           ffl_ramp(-0.9f * cell, -0.1f * cell, hollow) * ffl_ramp(0.1f, 0.35f, slope);
        if (size < 0.5f * BOWL_M * scale)
            continue;
        /* The floor is level with its lip, so the bowl is open on that side. */
        const float cells = LIP * size / (cell * slope);
        const int x = ffl_clampi(i % w + (int)ffl_floor(cells * east + 0.5f), 0, w - 1);
        const int z = ffl_clampi(i / w - (int)ffl_floor(cells * north + 0.5f), 0, t->box.h - 1);
        const float lip = h[z * w + x];
        if (h[i] - lip > 0.2f * LIP * size)
            stations[i] = (ffl_station){.level = ffl_maxf(lip, h[i] - SUNK * size), .size = size};
    }
}

/* The back wall steepens without end toward the reach, so that the bowl ends with no seam. */
static void dig_row(const ffl_sweep_row *row, void *user)
{
    const digging *d = user;
    const float *restrict uneven = d->uneven + row->first, *restrict ground = d->ground + row->first;
    float *restrict height = d->height + row->first;
    const float size = row->station.size, level = row->station.level, reach = row->reach;
    for (int i = 0; i < row->count; i++) {
        const float out = row->out[i] * (1 + UNEVEN * uneven[i]) / size, bowl = ffl_minf(out, 1.3f);
        const float far = ffl_maxf(row->out[i] - 0.7f * reach, 0);
        const float rise = size * (0.15f * bowl * bowl * bowl + BACK_SLOPE * (out - bowl)) +
                           far * far / ffl_maxf(reach - row->out[i], 1e-3f);
        height[i] = ffl_minf(height[i], ffl_lerp(level + rise, ground[i], TILT));
    }
}

void ffl_sweep_cirques(const ffl_terrain *t, ffl_box band, const float *uneven, float *heights)
{
    ffl_sweep(t, band, &(ffl_section){4, 0, dig_row},
              &(digging){uneven, t->height + (band.z - t->box.z) * band.w, heights});
}
