#include "scenery/layer_colours.h"

#include <math.h>
#include <string.h>

/* Dark blue through green to yellow, ever brighter. */
static const uint8_t RAMP[][3] = {
    {45, 25, 95}, {50, 95, 160}, {35, 155, 145}, {110, 205, 90}, {255, 235, 90}};
/* In the order of ffl_biome and of ffl_material. */
static const uint8_t BIOMES[][3] = {{40, 80, 150},  {80, 160, 220},  {240, 225, 170}, {230, 170, 90},
                                    {175, 160, 85}, {150, 200, 90},  {50, 140, 60},   {10, 100, 70},
                                    {70, 115, 110}, {165, 150, 165}, {250, 250, 250}};
static const uint8_t MATERIALS[][3] = {{110, 220, 70},  {10, 110, 60},   {200, 170, 40},
                                       {160, 80, 40},   {255, 225, 150}, {160, 110, 200},
                                       {100, 100, 110}, {255, 255, 255}};

/* Where a value lies on the ramp. */
static float share_of(ffl_layer layer, float value, const ffl_world_info *world)
{
    switch (layer) {
    case FFL_LAYER_HEIGHT:
        return (float)((value - world->low) / fmax(world->high - world->low, 1e-6));
    case FFL_LAYER_SLOPE:
        return value / 60;
    case FFL_LAYER_WATER:
        return value > 0 ? 0.3f + log10f(1 + value) / 4 : 0;
    case FFL_LAYER_FLOW:
        return (log10f(1 + value) - 3) / 5;
    case FFL_LAYER_TEMPERATURE:
        return (value + 10) / 40;
    case FFL_LAYER_STRATA_SHIFT:
        return 0.5f + value / 10;
    case FFL_LAYER_WEAR:
        return value / (value + 8);
    case FFL_LAYER_DEPOSIT:
        return value / (value + 1.5f);
    default:
        return value;
    }
}

static void ramp(float share, uint8_t colour[3])
{
    const int last = sizeof RAMP / sizeof *RAMP - 1;
    float at = fminf(fmaxf(share, 0), 0.9999f) * (float)last;
    int step = (int)at;
    for (int c = 0; c < 3; c++)
        colour[c] = (uint8_t)(RAMP[step][c] + (RAMP[step + 1][c] - RAMP[step][c]) * (at - (float)step));
}

static uint8_t byte_channel(ffl_layer layer, const uint8_t *value, int channels, int c)
{
    if (layer == FFL_LAYER_BIOME)
        return BIOMES[*value % (sizeof BIOMES / sizeof *BIOMES)][c];
    if (layer != FFL_LAYER_SPLAT)
        return value[c % channels];
    int sum = 0;
    for (size_t m = 0; m < sizeof MATERIALS / sizeof *MATERIALS; m++)
        sum += value[m] * MATERIALS[m][c];
    return (uint8_t)(sum / 255);
}

void colour_layer(ffl_layer layer, const void *values, int count, const ffl_world_info *world,
                  uint8_t (*colours)[4])
{
    const ffl_layer_info *info = ffl_layer_get_info(layer);
    if (layer == FFL_LAYER_COLOUR) {
        memcpy(colours, values, (size_t)count * sizeof *colours);
        return;
    }
    for (int i = 0; i < count; i++) {
        const void *value = (const uint8_t *)values + i * info->bytes;
        const float *number = value;
        if (info->type == FFL_CHANNEL_U8)
            for (int c = 0; c < 3; c++)
                colours[i][c] = byte_channel(layer, value, info->channels, c);
        else if (info->channels == 3)
            for (int c = 0; c < 3; c++)
                colours[i][c] = (uint8_t)(127.5f + 127 * number[c]);
        else
            ramp(share_of(layer, *number, world), colours[i]);
    }
}
