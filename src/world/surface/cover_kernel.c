/* From a site to climate, biome, materials and colour. Every layer is made from the same `place`, so
 * they agree. The numbers here are the look of the land, and were tuned by eye. */
#include "world/surface/kernels.h"
#include "world/surface/pixel.h"

/* Moisture at the borders between biomes. */
static const float DESERT_BELOW = 0.16f, SCRUB_BELOW = 0.33f, FOREST_ABOVE = 0.57f,
                   RAINFOREST_ABOVE = 0.8f;
/* Degrees above the tree line. */
static const float TAIGA_BELOW = 4.5f, RAINFOREST_WARMTH = 12;
static const float SUNNY_SIDE_DEGREES = 1.1f; /* a steep south face is this much warmer to plants */
static const float BEACH_WIDTH_M = 40;

typedef struct place {
    vf above_sea;
    vf slope;         /* rise over run, as it would be close up */
    vf crest;         /* on a sharp ridge, whose slope measures 0, the slope of its sides */
    vf gully, valley; /* from -1 deep in one to 1 on a ridge */
    vf sunny;         /* from -1 on a steep north face to 1 on a south face */
    vf drift;         /* above 0 where the wind leaves snow */
    vf temperature, moisture;
    vf warmth, damp; /* the same as plants feel them: with shelter, sun and chance */
    vf patches, mottle;
    vf woods; /* above 0 where it is damp enough for forest */
    vf beach, lava, salt;
    vm sea, wet;
} place;

FFL_INLINE vf standing_out(vf height, const ffl_surround *surround, ptrdiff_t at, float gain)
{
    return vf_clamp((height - vf_load(surround->height + at)) * (gain / surround->cell), -1, 1);
}

FFL_INLINE place place_at(const ffl_site *s, ptrdiff_t at)
{
    const ffl_tile *tile = s->tile;
    vf height = vf_load(tile->height + at);
    vf gx = vf_load(tile->gradient_x + at), gz = vf_load(tile->gradient_z + at);
    place p = {.above_sea = height - s->sea_level,
               .slope = vf_sqrt(gx * gx + gz * gz) * s->slope_gain,
               .gully = standing_out(height, &s->gully, at, 4 * s->slope_gain),
               .valley = standing_out(height, &s->valley, at, 3 * s->slope_gain),
               .patches = vf_load(s->patches + at),
               .mottle = vf_load(s->mottle + at)};
    const float *here = tile->height + at;
    vf around = vf_load(here - 1) + vf_load(here + 1) + vf_load(here - tile->stride) +
                vf_load(here + tile->stride);
    p.crest = vf_max((4.0f * height - around) * (0.5f / s->spacing), vf_all(0));
    /* Elevation files record the sea as exactly 0, so ground at sea level counts as sea. */
    p.sea = vm_not(vf_less(vf_all(0), p.above_sea));
    p.wet = p.sea | vf_less(vf_all(0), vf_load(tile->water + at));

    p.temperature = vf_load(s->climate.sea_level_temperature + at) -
                    vf_max(p.above_sea, vf_all(0)) * s->climate.cooling;
    vf waterside = vf_min(vf_load(s->waterside + at) * 2.5f, vf_all(1));
    p.moisture = vf_clamp(vf_load(s->climate.moisture + at) +
                              s->climate.water * (waterside - 0.3f * p.valley - 0.2f * p.gully),
                          0, 1);

    vf sunny = vf_clamp(gz * (-1.3f * s->slope_gain), -1, 1);
    p.sunny = sunny;
    p.drift =
        s->shelter ? vf_load(s->shelter + at) - 0.3f * p.gully - 0.2f * p.valley + 0.25f : vf_all(0);
    p.warmth = p.temperature + SUNNY_SIDE_DEGREES * sunny + 0.7f * p.patches + 0.6f * p.mottle;
    p.damp = p.moisture + 0.05f * p.patches + 0.025f * p.mottle - 0.03f * sunny;
    /* Hillsides are left to trees, and level ground, most of all by rivers, to meadows. More rain than
     * a forest needs adds little, so that wet country still has clearings. */
    vf surplus = p.damp - FOREST_ABOVE, level = slide(0.3f, 0.03f, p.slope);
    p.woods = vf_min(surplus, 0.4f * surplus) + 0.11f * p.patches + 0.03f * p.mottle -
              level * (0.07f + 0.08f * waterside) - 0.03f * p.valley +
              (0.6f * (s->rules->forest - 0.5f) + 0.025f);

    vf lava = s->lava ? vf_load(s->lava + at) : vf_all(0);
    p.lava = slide(0.45f, 0.55f, lava + lava * (1.0f - lava) * (0.55f * p.mottle - 0.6f * p.patches));
    p.salt =
        s->salt ? slide(0.55f, 0.95f, vf_load(s->salt + at) * (1.0f + 0.25f * p.mottle)) : vf_all(0);

    /* Low ground is sand only near the sea, and a wide sample is only partly beach. */
    p.beach = vf_all(0);
    if (s->seaside) {
        float top = s->rules->beach_height, rate = 3 / (top + 0.01f);
        vf reach =
            (1.0f + 0.6f * p.patches + 0.3f * p.mottle) * slide(0, 0.12f, vf_load(s->seaside + at));
        p.beach = vf_clamp((top * reach - vf_max(p.above_sea, vf_all(0))) * rate, 0, 1) *
                  vf_min(vf_all(BEACH_WIDTH_M / s->spacing), vf_all(1));
    }
    return p;
}

/* Gives a material its share of the ground that is still free. */
FFL_INLINE vf take(vf *left, vf share)
{
    vf taken = *left * share;
    *left -= taken;
    return taken;
}

/* Bare ground in and beside rivers and lakes. A stream and its banks are a few metres wide, however
 * wide a sample is. */
FFL_INLINE vf bank_at(const ffl_site *s, ptrdiff_t at, vf mottle)
{
    const float *water = s->tile->water + at;
    ptrdiff_t stride = s->tile->stride;
    vf depth = vf_load(water);
    vf beside =
        vf_load(water - 1) + vf_load(water + 1) + vf_load(water - stride) + vf_load(water + stride);
    float narrow = 1.4f / (1 + s->spacing);
    vf margin = slide(0, 0.3f, beside) + one_if(vf_less(vf_all(0), depth));
    vf bars = s->banks ? vf_load(s->banks + at) * vf_clamp(3.5f + 9.0f * mottle, 0.5f, 12) : vf_all(0);
    return vf_clamp(margin * narrow + slide(0.8f, 2, depth) + bars, 0, 1);
}

/* Snow, rock and loose stone. `soft` widens every border. */
FFL_INLINE void weigh_mountain(const ffl_cover_rules *r, const place *p, float soft, vf bank, vf *left,
                               vf w[FFL_MATERIAL_COUNT])
{
    vf cold = slide(r->tree_line, r->tree_line - 4.5f, p->warmth), arid = slide(0.36f, 0.08f, p->damp);
    vf steep = p->slope * (1 / r->rock_slope) + 0.24f * p->gully + 0.12f * p->mottle;

    /* Snow lingers in gullies, and clings to steeper ground the colder it is. */
    vf chill = r->snow_line - p->warmth - 3.0f * p->gully;
    vf scoured = p->crest * (0.5f / r->rock_slope) + 0.3f * p->patches;
    vf loose = steep + scoured;
    if (r->drifts > 0) {
        /* Shelter decides where snow lies, and chance only frays its edge. */
        vf cooled = r->snow_line - p->temperature - SUNNY_SIDE_DEGREES * p->sunny;
        chill = vf_lerp(chill, cooled + 2.0f * p->drift - 0.8f * p->gully + 0.7f * p->mottle,
                        vf_all(r->drifts));
        vf swept =
            (0.55f * p->slope + 0.5f * p->crest) * (1 / r->rock_slope) - 0.75f * p->drift + 0.45f;
        loose = vf_lerp(loose, swept, vf_all(r->drifts));
    }
    vf slips =
        vf_ramp(1.08f - 0.07f * soft, 1.08f + 0.11f * soft, loose - 0.035f * vf_clamp(chill, 0, 10));
    w[FFL_MATERIAL_SNOW] = take(left, vf_ramp(-0.25f * soft, 0.25f * soft, chill) * (1.0f - slips) *
                                          one_if(vm_not(p->wet)));

    /* Roots hold soil on slopes that are bare where it is cold or dry. */
    vf exposed = steep + 0.34f * vf_max(cold, 0.6f * arid) - 0.12f * slide(-0.05f, 0.1f, p->woods);
    w[FFL_MATERIAL_ROCK] = take(left, vf_ramp(1 - 0.09f * soft, 1 + 0.09f * soft, exposed));
    /* A flow is slabs among clinker. */
    w[FFL_MATERIAL_ROCK] += take(left, p->lava * slide(0, 1.1f, p->mottle));
    vf talus = slide(0.72f, 1.05f, exposed - 0.25f * p->gully) * (0.2f + 0.7f * vf_max(cold, arid));
    vf frost =
        slide(r->snow_line + 4, r->snow_line + 0.5f, p->warmth + 1.5f * p->mottle - 1.5f * p->gully);
    w[FFL_MATERIAL_SCREE] = take(left, vf_max(vf_max(talus, frost), vf_max(0.65f * bank, p->lava)));
}

/* Weights that sum to 1. Each material in turn covers part of what the ones before have left. */
FFL_INLINE void weigh(const ffl_site *s, ptrdiff_t at, const place *p, vf w[FFL_MATERIAL_COUNT])
{
    /* A wide sample holds some of both sides of any border. */
    float soft = 1 + 2.4f * s->spacing / (s->spacing + 14), edge = 0.018f + 0.17f * s->blur;
    vf left = vf_all(1), shore = vf_max(p->beach, one_if(p->sea));
    vf bank = s->tile->world->water.is_wet ? bank_at(s, at, p->mottle) * (1.0f - shore) : vf_all(0);
    vf ballast = s->ballast ? take(&left, vf_load(s->ballast + at)) : vf_all(0);
    weigh_mountain(s->rules, p, soft, bank, &left, w);
    w[FFL_MATERIAL_SCREE] += ballast;

    vf dunes = slide(DESERT_BELOW, 0.04f, p->damp) * slide(0.22f, 0.05f, p->slope);
    w[FFL_MATERIAL_SAND] = take(&left, vf_max(shore, vf_max(dunes, p->salt)));
    w[FFL_MATERIAL_SOIL] =
        take(&left, vf_max(slide(SCRUB_BELOW, 0.1f, p->damp + 0.04f * p->mottle), bank));

    /* Forest climbs highest in gullies, and has a fringe of scrub. */
    vf shelter = p->warmth - s->rules->tree_line - 1.2f * p->gully;
    vf forest = vf_ramp(-edge, edge, p->woods) * slide(-0.5f * soft, 0.5f * soft, shelter);
    if (s->clearing)
        forest *= 1.0f - vf_load(s->clearing + at);
    if (s->marks.plant[FFL_PLANT_NOTHING]) /* a wood that is thinned by half is still a wood */
        forest *= slide(1, 0.5f, vf_load(s->marks.plant[FFL_PLANT_NOTHING] + at));
    w[FFL_MATERIAL_FOREST] = take(&left, forest * slide(DESERT_BELOW, SCRUB_BELOW, p->damp));
    vf fringe = slide(-0.07f, 0.02f, p->woods) * slide(-2.5f, 0, shelter) * 0.45f;
    vf brush = slide(SCRUB_BELOW + 0.1f, SCRUB_BELOW - 0.06f, p->damp - 0.08f * p->mottle);
    w[FFL_MATERIAL_SCRUB] = take(&left, vf_max(fringe, 0.85f * brush));
    w[FFL_MATERIAL_GRASS] = left;
    if (!s->painted)
        return;
    w[FFL_MATERIAL_SCREE] -= ballast; /* which stays on top */
    for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
        w[m] *= 1.0f - vf_load(s->painted + at);
        if (s->marks.paint[m])
            w[m] += vf_load(s->marks.paint[m] + at) * (1.0f - ballast);
    }
    w[FFL_MATERIAL_SCREE] += ballast;
}

FFL_INLINE vi choose(vm mask, ffl_biome biome, vi otherwise)
{
    return vi_select(mask, vi_all((int32_t)biome), otherwise);
}

FFL_INLINE vi biome_of(const ffl_cover_rules *r, const place *p)
{
    vf mild = p->warmth - r->tree_line;
    vm wooded = vf_less(vf_all(0), p->woods);
    vi b = choose(wooded, FFL_BIOME_FOREST, vi_all(FFL_BIOME_GRASSLAND));
    b = choose(wooded & vf_less(mild, vf_all(TAIGA_BELOW)), FFL_BIOME_TAIGA, b);
    b = choose(wooded & vf_less(vf_all(RAINFOREST_WARMTH), mild) &
                   vf_less(vf_all(RAINFOREST_ABOVE), p->damp),
               FFL_BIOME_RAINFOREST, b);
    b = choose(vf_less(p->damp, vf_all(SCRUB_BELOW)), FFL_BIOME_SCRUBLAND, b);
    b = choose(vf_less(p->damp, vf_all(DESERT_BELOW)), FFL_BIOME_DESERT, b);
    b = choose(vf_less(mild, vf_all(0)), FFL_BIOME_TUNDRA, b);
    b = choose(vf_less(vf_all(0.5f), p->beach), FFL_BIOME_BEACH, b);
    b = choose(vf_less(p->warmth, vf_all(r->snow_line)), FFL_BIOME_SNOWFIELD, b);
    return choose(p->sea, FFL_BIOME_SEA, choose(p->wet, FFL_BIOME_FRESH_WATER, b));
}

FFL_INLINE rgb strata_at(const ffl_site *s, ptrdiff_t at, vf slope)
{
    float rate = (float)(FFL_STRATA_ROWS / s->strata->period);
    vf rows = (vf_load(s->tile->height + at) + vf_load(s->strata_shift + at)) * rate;
    vi row = vi_truncate(vf_floor(vf_clamp(rows, -0x1p30f, 0x1p30f))) & (FFL_STRATA_ROWS - 1);
    /* A float's exponent is the logarithm that picks the level. */
    vf spanned = vf_clamp(slope * (1.5f * rate * s->spacing), 1, FFL_STRATA_ROWS);
    vi level = (vi)(vf_bits(spanned) >> 23) - 127;
    const float *table = (const float *)s->strata->blurred;
    return rgb_unpack((vu)vi_truncate(vf_gather(table, level * FFL_STRATA_ROWS + row)));
}

FFL_INLINE rgb tinted(const float colour[3], const float tint[3], vf amount)
{
    const float full[3] = {colour[0] * tint[0], colour[1] * tint[1], colour[2] * tint[2]};
    return rgb_lerp(rgb_all(colour), rgb_all(full), amount);
}

FFL_INLINE rgb colour_of(const ffl_site *s, ptrdiff_t at, const place *p,
                         const vf w[FFL_MATERIAL_COUNT])
{
    static const float STRAW[3] = {1.42f, 1.13f, 1.4f}, NEEDLES[3] = {0.82f, 0.86f, 1.08f};
    static const float SALT[3] = {240, 238, 230};
    const ffl_cover_rules *r = s->rules;
    vf mild = p->warmth - r->tree_line;
    vf parched = vf_max(slide(0.72f, 0.26f, p->damp - 0.13f * p->mottle - 0.06f * p->gully),
                        0.7f * slide(2, -4, mild));
    rgb sum = rgb_scale(tinted(r->colours[FFL_MATERIAL_GRASS], STRAW, parched), w[FFL_MATERIAL_GRASS]);
    vf conifers = slide(TAIGA_BELOW + 5, TAIGA_BELOW - 2, mild - 3.0f * p->mottle);
    sum = rgb_add(sum, tinted(r->colours[FFL_MATERIAL_FOREST], NEEDLES, conifers),
                  w[FFL_MATERIAL_FOREST]);
    sum = rgb_add(sum, rgb_all(r->colours[FFL_MATERIAL_SCRUB]), w[FFL_MATERIAL_SCRUB]);
    vf stain = s->strata->stain * slide(-0.05f, 0.25f, p->slope); /* level ground has drifted over */
    sum = rgb_add(sum, rgb_all(r->colours[FFL_MATERIAL_SOIL]), w[FFL_MATERIAL_SOIL] * (1.0f - stain));
    sum = rgb_add(sum, rgb_all(r->colours[FFL_MATERIAL_SCREE]), w[FFL_MATERIAL_SCREE] * (1.0f - stain));
    vf banded = w[FFL_MATERIAL_ROCK] + stain * (w[FFL_MATERIAL_SOIL] + w[FFL_MATERIAL_SCREE]);
    if (vm_any(vf_less(vf_all(0), banded)))
        sum = rgb_add(sum, strata_at(s, at, p->slope), banded);
    sum = rgb_scale(sum, 1.0f + 0.06f * p->mottle);
    const rgb sand = rgb_all(r->colours[FFL_MATERIAL_SAND]);
    sum = rgb_add(
        sum, s->salt ? rgb_lerp(sand, rgb_all(SALT), p->salt * (0.85f + 0.15f * p->patches)) : sand,
        w[FFL_MATERIAL_SAND]);
    return rgb_add(sum, rgb_all(r->colours[FFL_MATERIAL_SNOW]), w[FFL_MATERIAL_SNOW]);
}

#define EACH_VECTOR(i, site) for (int32_t i = 0; (i) < (site)->tile->window.width; (i) += FFL_LANES)

static void temperature(const ffl_site *site, int j, void *restrict out)
{
    EACH_VECTOR (i, site)
        vf_store((float *)out + i, place_at(site, j * site->tile->stride + i).temperature);
}

static void moisture(const ffl_site *site, int j, void *restrict out)
{
    EACH_VECTOR (i, site)
        vf_store((float *)out + i, place_at(site, j * site->tile->stride + i).moisture);
}

static void biome(const ffl_site *site, int j, void *restrict out)
{
    EACH_VECTOR (i, site) {
        ptrdiff_t at = j * site->tile->stride + i;
        place p = place_at(site, at);
        vu_store_bytes((uint8_t *)out + i, (vu)biome_of(site->rules, &p));
    }
}

/* Rounding the running total, rather than each weight, is what makes the bytes sum to 255. */
static void splat(const ffl_site *site, int j, void *restrict out)
{
    EACH_VECTOR (i, site) {
        ptrdiff_t at = j * site->tile->stride + i;
        place p = place_at(site, at);
        vf w[FFL_MATERIAL_COUNT], total = vf_all(0), first, second;
        weigh(site, at, &p, w);
        vu given = vu_all(0), words[2] = {given, given};
        FFL_UNROLL
        for (int m = 0; m < FFL_MATERIAL_COUNT; m++) {
            total += vf_max(w[m], vf_all(0));
            vu so_far = m + 1 < FFL_MATERIAL_COUNT ? to_byte(total * 255.0f) : vu_all(255);
            words[m / 4] |= (so_far - given) << 8 * (m % 4);
            given = so_far;
        }
        vf_zip(vf_from_bits(words[0]), vf_from_bits(words[1]), &first, &second);
        vu_store((uint32_t *)out + 2 * i, vf_bits(first));
        vu_store((uint32_t *)out + 2 * i + FFL_LANES, vf_bits(second));
    }
}

static void ground(const ffl_site *site, int j, void *restrict out)
{
    EACH_VECTOR (i, site) {
        ptrdiff_t at = j * site->tile->stride + i;
        place p = place_at(site, at);
        vf w[FFL_MATERIAL_COUNT];
        weigh(site, at, &p, w);
        vu_store((uint32_t *)out + i,
                 rgb_pack(colour_of(site, at, &p, w), to_byte(w[FFL_MATERIAL_FOREST] * 255.0f)));
    }
}

static void colour(const ffl_site *site, int j, void *restrict out)
{
    ground(site, j, out);
    EACH_VECTOR (i, site)
        vu_store((uint32_t *)out + i, vu_load((uint32_t *)out + i) | 0xFF000000u);
}

const ffl_cover_kernels FFL_KERNELS(ffl_cover) = {temperature, moisture, biome, splat, colour, ground};
