/* Soil at the refined levels: it lies where the slope can hold it, hides the rock's detail there, and
 * creeps. */
#include "erosion/stencil.h"
#include "erosion/stream_power.h"

/* How far the neighbours are above a sample, on average. */
FFL_INLINE vf hollow_at(const float *at, int width)
{
    vf h = vf_load(at), sides = vf_all(0), corners = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++)
        *(way < WAY_SE ? &sides : &corners) += beside(at, way, width) - h;
    return 0.125f * sides + 0.0625f * corners;
}

/* 1 in the bed of a hollow, where the water of this many metres of slope has gathered. */
FFL_INLINE vf gathered_at(const ffl_sheet *s, int i)
{
    return vf_ramp(120, 1000, vf_load(s->planes[GROUND_AREA] + i) * (1 / s->cell));
}

/* Only falls count, so a sharp crest is as bare as its faces, and a gully holds soil. */
FFL_INLINE vf fall_at(const ffl_sheet *s, int i)
{
    const float *at = s->planes[GROUND_HEIGHT] + i;
    const int w = s->box.w;
    vf h = vf_load(at);
    vf east = vf_max(h - vf_min(vf_load(at + 2), vf_load(at - 2)), vf_all(0));
    vf south = vf_max(h - vf_min(vf_load(at + 2 * w), vf_load(at - 2 * w)), vf_all(0));
    return vf_sqrt(east * east + south * south) * (0.5f / s->cell);
}

/* Creep rounds the crests and fills the hollows, but water keeps the beds of those sharp. */
FFL_INLINE vf crept(vf hollow, vf gathered)
{
    return hollow * vf_select(vf_less(hollow, vf_all(0)), vf_all(1.2f), 0.7f - 0.5f * gathered);
}

static void bury_detail(ffl_sheet *s, const float *outcrops, float shows_through)
{
    const int w = s->box.w;
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf soil = vf_load(s->cover + i), h = vf_load(at), rough = vf_load(s->goal + i);
        vf slope = fall_at(s, i);
        vf strain = slope * (1.0f + 0.7f * vf_load(outcrops + i)) / (FFL_STEEPEST_SOIL * soil + 0.01f);
        vf cover = vf_ramp(0, 0.15f, soil) * (1.0f - vf_ramp(0.8f, 1.15f, strain));
        /* The detail fades with the slope, faster than the swales of gentle hills do. Level ground is
         * silt, and has few. */
        vf shown = shows_through *
                   (0.3f + 2.0f * vf_ramp(0.005f, 0.04f, slope) - 1.3f * vf_ramp(0.05f, 0.3f, slope));
        vf buried = vf_lerp(h + hollow_at(at, w), rough, shown);
        vf_store_some(s->cover + i, cover, s->count - i);
        vf_store(s->goal + i, vf_lerp(rough, buried, cover));
    }
}

static void aim_for_swales(ffl_sheet *s)
{
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf h = vf_load(at), fall = h - lowest_around(at, s->box.w);
        /* Water on a gentle slope has no power, and a crease there would only show the lattice. */
        vf gathered = gathered_at(s, i) * vf_ramp(s->sea_level, s->sea_level + 2, h) *
                      vf_ramp(0.03f * s->cell, 0.3f * s->cell, fall);
        vf cut = 0.13f * gathered * fall;
        vf_store(s->goal + i,
                 h + vf_load(s->cover + i) * (crept(hollow_at(at, s->box.w), gathered) - cut));
    }
}

/* How far to move ground at this height in the beds, which are `thick` metres each, so that a hard bed
 * becomes a step. Most beds are soft, and make none. */
FFL_INLINE vf ledge_at(vf height, float thick, uint32_t salt)
{
    vf beds = height * (1 / thick), whole = vf_floor(beds), part = 2.0f * (beds - whole) - 1.0f;
    vu dice = dice_at(vf_bits(whole + 0x1.8p23f), vu_all(0), salt);
    vf hard = vf_ramp(130, 220, vf_from_int((vi)(dice & 255u))), away = 1.0f - vf_abs(part);
    return (0.9f * thick) * hard * part * away * away;
}

static void aim_for_outcrops(ffl_sheet *s, const ffl_outcrops *outcrops)
{
    const ffl_outcrops o = *outcrops;
    const float cell = s->cell;
    EACH_VECTOR (i, s->count) {
        const float *at = s->planes[GROUND_HEIGHT] + i;
        vf h = vf_load(at), hollow = hollow_at(at, s->box.w), slope = fall_at(s, i);
        vf thin = 1.0f - vf_load(s->cover + i), gathered = gathered_at(s, i),
           patch = vf_load(o.patch_noise + i);
        vf lumps = vf_load(o.lump_noise + i), crags = vf_load(o.crag_noise + i) + 0.45f;
        vf strain = slope * (1.0f + 0.9f * patch) * (1.0f - 0.45f * gathered) /
                    vf_max(FFL_STEEPEST_SOIL * (1.0f - thin), vf_all(0.75f));
        vf in_beds = h + o.dip * vf_load(o.dip_noise + i) + 16.0f * patch + (1.6f * cell) * crags;
        vf ledges = o.thick_beds * ledge_at(in_beds, 19, o.salt) +
                    o.thin_beds * ledge_at(in_beds, 5.3f, o.salt + 1);
        vf held = vf_min(slope, vf_all(s->talus));
        vf soil = 0.7f * crept(hollow, 1.3f * gathered) +
                  (o.hummocks * cell) * (0.52f + 1.7f * thin * thin * thin) * (held + 0.15f) *
                      (lumps * vf_max(1.0f + 2.2f * patch, vf_all(0.25f)));
        vf rock = 0.3f * hollow + cell * held * (o.crags * crags + 0.14f * lumps);
        vf_store(s->goal + i, h + vf_lerp(soil, rock, vf_ramp(0.8f, 1.15f, strain)) +
                                  ledges * vf_ramp(0.6f, 0.9f, strain) *
                                      vf_ramp(-0.1f, 0.2f, patch + 0.25f * crags) *
                                      vf_ramp(0.15f, 0.35f, slope));
    }
}

const ffl_soil_kernels FFL_KERNELS(ffl_soil) = {bury_detail, aim_for_swales, aim_for_outcrops};
