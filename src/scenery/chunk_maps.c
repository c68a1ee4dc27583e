#include "scenery/chunk_maps.h"

#include "scenery/currents.h"
#include "scenery/layer_colours.h"

#include <farfell/surface.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SAMPLE_BYTES = 16, HORIZON_SPACING = 1024 };

/* Less than half floats hold. */
static const float DEEPEST_WATER = 30000;
static const double FINEST_WITHOUT_CHANNELS = 32;
/* Far off, a river is drawn a sample wide while it is truly this share of one. */
static const double THINNEST_RIVER = 0.25;
/* Turns the bend of the ground, as a change of slope, into the range of a byte about 128. */
static const float HOLLOWNESS_GAIN = 170;

/* A window one sample wider all round than the maps. */
typedef struct samples {
    ffl_window window;
    float *heights, *water, *flow, *shifts;
    uint8_t *splat, *layer;
} samples;

void chunk_maps_free(chunk_maps *maps)
{
    free(maps->shape);
    maps->shape = NULL;
}

void chunk_maps_move(chunk_maps *maps, void *block)
{
    const size_t texels = (size_t)maps->side * (size_t)maps->side;
    maps->shape = block;
    if (!block)
        return;
    maps->cover = (uint8_t(*)[4])(maps->shape + texels);
    maps->strata_shifts = (float *)(maps->cover + COVER_LAYERS * texels);
}

static float depth_of_river(float width)
{
    return 0.32f * sqrtf(width);
}

static void draw_river(void *user, const ffl_river_point *points, size_t count)
{
    const samples *s = user;
    const ffl_window *w = &s->window;
    for (const ffl_river_point *p = points + 1; p < points + count; p++) {
        if (p->in_lake || p->width < THINNEST_RIVER * w->spacing_x)
            continue;
        double east = (p->x - p[-1].x) / w->spacing_x, south = (p->z - p[-1].z) / w->spacing_z;
        double radius = fmax(0.5 * p->width / w->spacing_x, 0.71);
        for (int step = 0, steps = (int)(3 * hypot(east, south)) + 1; step <= steps; step++) {
            double x = p[-1].x / w->spacing_x - (double)w->column + east * step / steps;
            double z = p[-1].z / w->spacing_z - (double)w->row + south * step / steps;
            for (int j = (int)fmax(z - radius, 0); j <= z + radius && j < w->height; j++)
                for (int i = (int)fmax(x - radius, 0); i <= x + radius && i < w->width; i++)
                    if (hypot(i - x, j - z) < radius)
                        s->water[j * w->width + i] =
                            fmaxf(s->water[j * w->width + i], depth_of_river(p->width));
        }
    }
}

/* Coarse ground has no channels. A wide river there is a film, which would be drawn as clear as glass,
 * and a narrower one is only a line. Both get the depth that they have close up. */
static ffl_status deepen_rivers(const ffl_world *world, samples *s, const ffl_monitor *monitor,
                                ffl_error *error)
{
    const ffl_target flow = {.layer = FFL_LAYER_FLOW, .data = s->flow};
    ffl_status status = ffl_world_sample(world, &s->window, &flow, 1, monitor, error);
    for (int i = 0; status == FFL_OK && i < s->window.width * s->window.height; i++) {
        float width = 3e-3f * sqrtf(s->flow[i]);
        if (s->water[i] > 0 && width > THINNEST_RIVER * s->window.spacing_x)
            s->water[i] = fmaxf(s->water[i], depth_of_river(width));
    }
    return status == FFL_OK ? ffl_world_rivers(world, &s->window, draw_river, s, monitor, error)
                            : status;
}

/* On dry land beside water, minus the height of the bank: filtering then crosses 0 at the true shore.
 */
static float signed_depth(const samples *s, int at)
{
    if (s->water[at] > 0)
        return fminf(s->water[at], DEEPEST_WATER);
    float cell = (float)s->window.spacing_x, depth = -fminf(cell * 4, DEEPEST_WATER);
    for (int i = 0; i < 9; i++) {
        int beside = at + (i / 3 - 1) * s->window.width + i % 3 - 1;
        if (s->water[beside] > 0) {
            float bank = s->heights[beside] + s->water[beside] - s->heights[at];
            /* A river's level falls along it, so ground beside it can be lower and yet dry. */
            depth = fmaxf(depth, bank < 0 ? bank : -s->water[beside]);
        }
    }
    return depth;
}

static void fill(chunk_maps *maps, const samples *s, const ffl_world *world, float low, int layer)
{
    int side = maps->side, stride = s->window.width, texels = side * side;
    float per_x = (float)(0.5 / s->window.spacing_x), per_z = (float)(0.5 / s->window.spacing_z);
    int layer_bytes = ffl_layer_get_info((ffl_layer)layer)->bytes;
    for (int j = 0; j < side; j++) {
        int at = (j + 1) * stride + 1, t = j * side;
        colour_layer((ffl_layer)layer, s->layer + at * layer_bytes, side, ffl_world_get_info(world),
                     maps->cover + COLOUR_LAYER * texels + t);
        for (int i = 0; i < side; i++, at++, t++) {
            const float *h = &s->heights[at];
            float dx = (h[1] - h[-1]) * per_x, dz = (h[stride] - h[-stride]) * per_z;
            float up = 1 / sqrtf(1 + dx * dx + dz * dz);
            float bend = (h[1] + h[-1] - 2 * *h) * per_x + (h[stride] + h[-stride] - 2 * *h) * per_z;
            maps->shape[t][0] = -dx * up;
            maps->shape[t][1] = -dz * up;
            maps->shape[t][2] = signed_depth(s, at);
            maps->shape[t][3] = *h - low;
            memcpy(maps->cover[t], &s->splat[8 * at], 4);
            memcpy(maps->cover[texels + t], &s->splat[8 * at + 4], 4);
            bend *= HOLLOWNESS_GAIN * up;
            maps->cover[COLOUR_LAYER * texels + t][3] = (uint8_t)(bend < -128  ? 0
                                                                  : bend > 127 ? 255
                                                                               : bend + 128);
            maps->has_grass |=
                (s->splat[8 * at + FFL_MATERIAL_GRASS] | s->splat[8 * at + FFL_MATERIAL_SCRUB]) != 0;
        }
    }
}

static void fill_shifts(chunk_maps *maps, const samples *s, int cells, int detail)
{
    for (int v = 0; v < (cells + 3) * (cells + 3); v++) {
        int i = v % (cells + 3), j = v / (cells + 3);
        i -= (i > 0) + (i == cells + 2);
        j -= (j > 0) + (j == cells + 2);
        maps->strata_shifts[v] = s->shifts[(j * detail + 1) * s->window.width + i * detail + 1];
    }
}

/* No maps are finer than the finest level's mesh. Nothing is drawn until the coarsest chunks are there,
 * and each halving of their texels would triple that time; the rugged ones are soon divided anyway. */
int chunk_maps_detail(const ffl_world *world, const ffl_chunk *chunk, int wanted)
{
    const double spacing = chunk->window.spacing_x;
    int most = 1 << chunk->level;
    if (!ffl_world_get_info(world)->extent.width && spacing >= HORIZON_SPACING)
        most = chunk->high - chunk->low > spacing / 2 ? 1 : 2;
    return wanted < most ? wanted : most;
}

ffl_status chunk_maps_make(chunk_maps *maps, const ffl_world *world, const ffl_chunk *chunk, int detail,
                           int layer, const ffl_monitor *monitor, ffl_error *error)
{
    const ffl_window *mesh = &chunk->window;
    int side = (mesh->width - 1) * detail + 1;
    size_t texels = (size_t)side * side, count = (size_t)(side + 2) * (side + 2);
    samples s = {.window = {mesh->column * detail - 1, mesh->row * detail - 1, side + 2, side + 2,
                            mesh->spacing_x / detail, mesh->spacing_z / detail},
                 .heights =
                     malloc(count * (4 * sizeof(float) + FFL_MATERIAL_COUNT + LARGEST_SAMPLE_BYTES))};
    *maps = (chunk_maps){.side = side,
                         .bytes = texels * (sizeof *maps->shape + COVER_LAYERS * sizeof *maps->cover) +
                                  (size_t)chunk->vertex_count * sizeof(float)};
    chunk_maps_move(maps, malloc(maps->bytes));
    if (!s.heights || !maps->shape) {
        free(s.heights);
        *error = (ffl_error){FFL_ERROR_MEMORY, FFL_NO_NODE, "", "out of memory"};
        return FFL_ERROR_MEMORY;
    }
    s.water = s.heights + count;
    s.flow = s.water + count;
    s.shifts = s.flow + count;
    s.splat = (uint8_t *)(s.shifts + count);
    s.layer = s.splat + count * FFL_MATERIAL_COUNT;

    const ffl_target targets[] = {{.layer = FFL_LAYER_HEIGHT, .data = s.heights},
                                  {.layer = FFL_LAYER_WATER, .data = s.water},
                                  {.layer = FFL_LAYER_STRATA_SHIFT, .data = s.shifts},
                                  {.layer = FFL_LAYER_SPLAT, .data = s.splat},
                                  {.layer = layer, .data = s.layer}};
    ffl_status status =
        ffl_world_sample(world, &s.window, targets, sizeof targets / sizeof *targets, monitor, error);
    if (status == FFL_OK && s.window.spacing_x >= FINEST_WITHOUT_CHANNELS)
        status = deepen_rivers(world, &s, monitor, error);
    if (status == FFL_OK) {
        fill(maps, &s, world, chunk->low, layer);
        fill_shifts(maps, &s, mesh->width - 1, detail);
        /* Without channels, a river has the slope of the hillside that it is drawn on. */
        const bool has_channels = s.window.spacing_x < FINEST_WITHOUT_CHANNELS;
        maps->has_stream = currents_find(&s.window, s.heights, has_channels ? s.water : NULL,
                                         maps->cover + STREAM_LAYER * texels);
    }
    free(s.heights);
    return status;
}
