#include "scenery/currents.h"

#include "scenery/chunk_maps.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { EAST, SOUTH, NEARNESS, STILL = 128 };

/* Keeps the fit defined where the wet samples lie in one line. */
static const float FIT_DAMPING = 0.02f;
/* A surface that falls less than this stands still. */
static const float LEAST_FALL = 2e-5f;

/* Fits a plane to the water's level at a wet sample and its wet neighbours. The pace is the fourth root
 * of the fall, so that a byte holds both a lazy river and a cascade. */
static bool find_current(const ffl_window *w, const float *height, const float *water, uint8_t texel[4])
{
    const float level = *height + *water;
    float xx = FIT_DAMPING, zz = FIT_DAMPING, xz = 0, x_rise = 0, z_rise = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            const int at = j * w->width + i;
            if (water[at] <= 0)
                continue;
            const float x = (float)i, z = (float)j, rise = height[at] + water[at] - level;
            xx += x * x, zz += z * z, xz += x * z;
            x_rise += x * rise, z_rise += z * rise;
        }
    const float scale = -1 / (xx * zz - xz * xz);
    const float east = (zz * x_rise - xz * z_rise) * scale / (float)w->spacing_x,
                south = (xx * z_rise - xz * x_rise) * scale / (float)w->spacing_z;
    /* The level of a lake is a sum, which is rounded. */
    const float rounding = 2 * FLT_EPSILON * (fabsf(*height) + *water) / (float)w->spacing_x;
    const float fall = sqrtf(east * east + south * south);
    if (fall < LEAST_FALL + rounding)
        return false;
    const float gain = 127 * sqrtf(sqrtf(fminf(fall, 1))) / fall;
    texel[EAST] = (uint8_t)(STILL + 0.5f + east * gain);
    texel[SOUTH] = (uint8_t)(STILL + 0.5f + south * gain);
    texel[NEARNESS] = 255;
    return true;
}

/* A texel that is nearer to the stream than this one is told so, and hands its current on. */
static void inherit(uint8_t texel[4], const uint8_t from[4], int loss)
{
    if (from[NEARNESS] - loss <= texel[NEARNESS])
        return;
    memcpy(texel, from, 4);
    texel[NEARNESS] = (uint8_t)(from[NEARNESS] - loss);
}

/* A chamfer sweep, forwards for a `way` of 1 and backwards for -1. The nearest bank always inherits, or
 * filtering would slow the water at its edge. */
static void sweep(uint8_t (*texels)[4], int columns, int rows, int way, double spacing)
{
    const int straight = (int)fmin(255 * spacing / STREAM_MARGIN_M, 253),
              diagonal = (int)fmin(1.4 * straight, 254);
    for (int j = way > 0 ? 0 : rows - 1; j >= 0 && j < rows; j += way)
        for (int i = way > 0 ? 0 : columns - 1; i >= 0 && i < columns; i += way) {
            uint8_t(*own)[4] = &texels[j * columns + i];
            if (i - way >= 0 && i - way < columns)
                inherit(*own, own[-way], straight);
            for (int k = -1; k <= 1 && j - way >= 0 && j - way < rows; k++)
                if (i + k >= 0 && i + k < columns)
                    inherit(*own, own[k - way * columns], k ? diagonal : straight);
        }
}

bool currents_find(const ffl_window *window, const float *heights, const float *water,
                   uint8_t (*texels)[4])
{
    const int columns = window->width - 2, rows = window->height - 2;
    bool runs = false;
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            const int at = (j + 1) * window->width + i + 1;
            uint8_t *texel = memcpy(texels[j * columns + i], (uint8_t[4]){STILL, STILL}, 4);
            if (water && water[at] > 0)
                runs |= find_current(window, heights + at, water + at, texel);
        }
    for (int way = 1; runs && way >= -1; way -= 2)
        sweep(texels, columns, rows, way, window->spacing_x);
    return runs;
}
