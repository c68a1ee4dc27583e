/* The shaded map: the ground's colour under a warm sun and a blue sky, and water over it. */
#include "noise/lattice.h"
#include "world/normal.h"
#include "world/surface/kernels.h"
#include "world/surface/pixel.h"

/* Towards the sun: north-west, and 34 degrees up. */
static const float SUN_LEVEL = 0.5862f, SUN_UP = 0.5592f;
/* In linear light. Together they leave open, level ground about its own colour. */
static const float SUNLIGHT[3] = {1.38f, 1.34f, 1.18f}, SKYLIGHT[3] = {0.3f, 0.37f, 0.5f};

static const float LAGOON[3] = {92, 178, 184}, SHELF[3] = {44, 118, 160}, ABYSS[3] = {16, 46, 88};
static const float STREAM[3] = {82, 150, 190}, LAKE[3] = {34, 96, 132}, SURF[3] = {226, 240, 238};
/* Depths at which each colour has half replaced the one before. */
static const float LAGOON_M = 0.7f, SHELF_M = 14, ABYSS_M = 110, LAKE_M = 5;
static const float UNSOUNDED_M = 45; /* how deep the sea looks where a file records it as level */

static const float MOST_RIVER_GAIN = 4;
static const float RIVER_WIDTH = 3e-3f; /* metres, over the root of the catchment in square metres */

static const float THREAD[3] = {92, 160, 208}; /* brighter than a stream, to be seen one sample wide */

/* One channel under linear light, with highlights that roll off towards white. */
FFL_INLINE vf expose(vf ground, vf light)
{
    const float knee = 215, white = 2 * 255 - knee;
    vf value = ground * vf_sqrt(light);
    vf over = vf_clamp(value - knee, 0, white - knee);
    return vf_min(value, vf_all(white)) - over * over * (0.5f / (white - knee));
}

FFL_INLINE vf saturate(vf v, float half)
{
    return v / (v + half);
}

/* About 1 on open ground, less in hollows that see little sky, and a little more on ridges. */
FFL_INLINE vf openness(const ffl_site *s, const ffl_scene *scene, ptrdiff_t at, vf height)
{
    vf near = (height - vf_load(scene->near.height + at)) * (1.2f / scene->near.cell);
    vf far = (height - vf_load(scene->far.height + at)) * (1.8f / scene->far.cell);
    vf rise = (near + far) * s->slope_gain;
    return 1.0f + 0.55f * rise / (0.7f + vf_abs(rise));
}

FFL_INLINE rgb lit(const ffl_site *s, rgb ground, vf gx, vf gz, vf slope, vf open, vf clear)
{
    /* Gentle slopes are steepened most, so that plains can be read and mountains do not go black. */
    vf gain = s->slope_gain * (0.66f + 0.36f * s->slope_gain / (0.22f + slope * s->slope_gain));
    direction n = normal_of(gx * gain, gz * gain);
    vf facing = SUN_UP * n.up - SUN_LEVEL * (n.east + n.south);
    /* The sun fades out past the edge of the shadow, so that shaded slopes keep their form. */
    vf sun = 0.5f * (facing + vf_sqrt(facing * facing + 0.03f)) * (0.45f + 0.55f * open) * clear;
    /* The sky is brightest in the north-east, which shows the ridges that run towards the sun. */
    vf sky = (0.35f + 0.65f * n.up + 0.16f * n.east - 0.22f * n.south) * open;
    ground =
        rgb_scale(ground, 1.0f - 0.12f * slide(110, 245, ground.b)); /* so that snow keeps its form */
    return FFL_LITERAL(rgb){expose(ground.r, sun * SUNLIGHT[0] + sky * SKYLIGHT[0]),
                            expose(ground.g, sun * SUNLIGHT[1] + sky * SKYLIGHT[1]),
                            expose(ground.b, sun * SUNLIGHT[2] + sky * SKYLIGHT[2])};
}

/* 1 under a river or lake. */
FFL_INLINE vf fresh_at(const ffl_site *s, ptrdiff_t at)
{
    return one_if(vf_less(vf_max(s->sea_level - vf_load(s->tile->height + at), vf_all(0)),
                          vf_load(s->tile->water + at)));
}

/* A river narrower than a sample is drawn more faintly the narrower it is: from its water where the
 * ground has a channel for it, which is a sample wide at least, and else from its catchment alone. */
FFL_INLINE rgb under_fresh_water(const ffl_site *s, const ffl_scene *scene, ptrdiff_t at, rgb land)
{
    ptrdiff_t stride = s->tile->stride;
    vf around =
        fresh_at(s, at - 1) + fresh_at(s, at + 1) + fresh_at(s, at - stride) + fresh_at(s, at + stride);
    vf here = fresh_at(s, at), depth = vf_load(s->tile->water + at) * here;
    vf flow = vf_load(s->tile->flow + at), samples = vf_sqrt(flow) * (RIVER_WIDTH / s->spacing);
    vf channel = (0.72f * here + 0.07f * around) *
                 vf_max(vf_sqrt(slide(0, 0.6f, samples)), slide(2, 4, around + depth * 0.5f));
    if (scene->flow) {
        flow = vf_load(scene->flow + at);
        /* From far off, every sample drains enough for a river, so only the great ones show. */
        const float gain = ffl_minf(s->slope_gain * s->slope_gain, MOST_RIVER_GAIN);
        vf seen = vf_sqrt(flow) * (RIVER_WIDTH * gain / s->spacing);
        vm river = vf_less(vf_all(0), flow);
        land =
            rgb_lerp(land, rgb_all(THREAD), vf_sqrt(slide(0.06f, 0.36f, seen)) * 0.9f * one_if(river));
    }
    /* Where a river is many samples wide, its shallows show the bed, and it can be as dark as it is. */
    vf wide = slide(2, 8, samples);
    channel *= 1.0f - wide * (0.8f - 0.8f * saturate(depth, 0.15f));
    return rgb_lerp(
        land, rgb_lerp(rgb_all(STREAM), rgb_all(LAKE), saturate(depth * (1.0f + 9.0f * wide), LAKE_M)),
        channel);
}

FFL_INLINE rgb under_sea(const ffl_site *s, rgb land, vf depth, vf gx, vf gz, vf slope)
{
    vm level = vm_not(vf_less(vf_all(0), vf_abs(depth)));
    vf offshore = depth / (slope * s->spacing + 1e-6f); /* in samples */
    vf cover = vf_select(level, vf_all(1), vf_clamp(offshore + 0.5f, 0, 1));
    depth = vf_select(level, vf_all(UNSOUNDED_M), vf_max(depth, vf_all(0)));
    rgb water = rgb_lerp(land, rgb_all(LAGOON), 0.3f + 0.7f * saturate(depth, LAGOON_M));
    water = rgb_lerp(water, rgb_all(SHELF), saturate(depth, SHELF_M));
    water = rgb_lerp(water, rgb_all(ABYSS), saturate(depth, ABYSS_M));
    vf bed = vf_clamp((gx + gz) * s->slope_gain, -0.6f, 0.6f); /* the bed's shape shows a little */
    water = rgb_scale(water, 1.0f + 0.16f * bed);
    water =
        rgb_lerp(water, rgb_all(SURF),
                 0.45f * slide(1.8f, 0.3f,
                               vf_select(level & vf_less(slope, vf_all(1e-6f)), vf_all(2), offshore)));
    return rgb_lerp(land, water, cover);
}

FFL_INLINE vf metres_along(const ffl_disc_axis *axis, vi samples)
{
    return axis->offset + vf_from_int(samples - axis->start) * axis->step;
}

/* 1 inside and 0 outside. Squared distance does as well as distance, so near the edge. */
FFL_INLINE vf disc_cover(const ffl_disc *disc, vf squared)
{
    float outer = disc->radius + 0.5f * disc->edge;
    return vf_clamp((outer * outer - squared) * (0.5f / (outer * disc->edge)), 0, 1);
}

static void shadow(const ffl_disc *restrict disc, ffl_canopy *restrict canopy)
{
    for (int i = disc->x.first; i < disc->x.end; i += FFL_LANES) {
        vf x = metres_along(&disc->x, vi_count() + i);
        for (int j = disc->z.first; j < disc->z.end; j++) {
            vf z = metres_along(&disc->z, vi_all(j));
            float *to = canopy[j].shadow + i;
            vf_store(to, vf_max(vf_load(to), disc_cover(disc, x * x + z * z)));
        }
    }
}

static void crown(const ffl_disc *restrict disc, const float colour[3], float height,
                  ffl_canopy *restrict canopy)
{
    const rgb plain = rgb_all(colour);
    const float unit = 1 / (disc->radius + 0.5f * disc->edge);
    for (int i = disc->x.first; i < disc->x.end; i += FFL_LANES) {
        vf x = metres_along(&disc->x, vi_count() + i);
        for (int j = disc->z.first; j < disc->z.end; j++) {
            vf z = metres_along(&disc->z, vi_all(j)), squared = x * x + z * z;
            vf cover = disc_cover(disc, squared), dome = 1.0f - squared * (unit * unit);
            rgb shaded = rgb_scale(plain, 0.84f + 0.3f * dome - (x + z) * (0.25f * unit));
            vi top = (vi)rgb_pack(shaded, to_byte((dome + 1.0f) * (60 * height)));
            ffl_canopy *row = &canopy[j];
            vi old = vi_load(row->crown + i);
            vi_store(row->crown + i,
                     vi_select(vf_less(vf_all(0), cover) & vi_less(old, top), top, old));
            vf_store(row->cover + i, vf_max(vf_load(row->cover + i), cover));
        }
    }
}

FFL_INLINE rgb with_trees(const ffl_site *s, const ffl_scene *scene, int i, int j, vu pixel)
{
    rgb ground = rgb_unpack(pixel);
    if (scene->canopy) {
        const ffl_canopy *row = &scene->canopy[j];
        vf shade = vf_load(row->shadow + i);
        ground = FFL_LITERAL(rgb){ground.r * (1.0f - 0.42f * shade), ground.g * (1.0f - 0.36f * shade),
                                  ground.b * (1.0f - 0.2f * shade)};
        return rgb_lerp(ground, rgb_unpack((vu)vi_load(row->crown + i)), vf_load(row->cover + i));
    }
    const ffl_window *w = &s->tile->window;
    vu dice = full_hash(((vu)vi_count() + (uint32_t)(w->column + i)) * 0x9E3779B1u +
                        (uint32_t)(w->row + j) * 0x6C8E9CF5u);
    vf speckle = byte_of(dice, 3) - byte_of(dice, 2);
    return rgb_scale(ground, 1.0f + speckle * byte_of(pixel, 3) * (0.5f / (255 * 255) * scene->grain));
}

static void light(const ffl_site *s, const ffl_scene *scene, int j, uint32_t *restrict pixels)
{
    const ffl_tile *tile = s->tile;
    for (int i = 0; i < tile->window.width; i += FFL_LANES) {
        ptrdiff_t at = j * tile->stride + i;
        vf height = vf_load(tile->height + at), depth = s->sea_level - height;
        vf gx = vf_load(tile->gradient_x + at), gz = vf_load(tile->gradient_z + at);
        vf slope = vf_sqrt(gx * gx + gz * gz);
        rgb colour = with_trees(s, scene, i, j, vu_load(pixels + i));
        vf buried = (vf_load(scene->shadow_top + at) - height) * (s->slope_gain / scene->near.cell);
        colour = lit(s, colour, gx, gz, slope, openness(s, scene, at, height),
                     1.0f - 0.8f * vf_ramp(-0.2f, 0.9f, buried));
        if (tile->world->water.is_wet) {
            colour = under_fresh_water(s, scene, at, colour);
            /* A lake that stands over the sea is no part of it, however low its bed. */
            vm is_lake = vf_less(vf_max(depth + 0.5f, vf_all(0)), vf_load(tile->water + at));
            depth = vf_select(is_lake, vf_all(-1e9f), depth);
        }
        if (vm_any(vf_less(slope * -s->spacing - 1e-6f, depth)))
            colour = under_sea(s, colour, depth, gx, gz, slope);
        vu_store(pixels + i, rgb_pack(colour, vu_all(255)));
    }
}

const ffl_relief_kernels FFL_KERNELS(ffl_relief) = {shadow, crown, light};
