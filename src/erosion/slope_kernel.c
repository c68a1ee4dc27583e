#include "erosion/slopes.h"
#include "erosion/stencil.h"
#include "erosion/stream_power.h"

/* How far the neighbours are above a sample, on average. */
FFL_INLINE vf hollow_at(const float *at, int width)
{
    vf h = vf_load(at), sides = vf_all(0), corners = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++)
        *(way < WAY_SE ? &sides : &corners) += beside(at, way, width) - h;
    return 0.1667f * sides + 0.0417f * corners;
}

/* The lie of the ground around a sample, in metres to a cell. */
typedef struct lie {
    vf east, south; /* the rise */
    vf fall;   /* only falls count, so a sharp crest is as steep as its faces, and a gully is gentle */
    vf hollow; /* how far the ground two cells away is above it */
    vf crease; /* from here to where the faces on either side would meet */
    vf along;  /* the bend along that crease */
} lie;

FFL_INLINE lie lie_at(const float *at, int w)
{
    const vf h = vf_load(at);
    vf falls[2], rises[2], hollow = vf_all(0), crease = vf_all(0), weights = vf_all(1e-20f), bends[4];
    FFL_UNROLL
    for (int line = 0; line < 4; line++) {
        const int step = way_offset(2 * line, w);
        vf a = vf_load(at + step) - h, b = vf_load(at - step) - h;
        vf far_a = vf_load(at + 2 * step) - h, far_b = vf_load(at - 2 * step) - h;
        vf from_a = 2.0f * a - far_a, from_b = 2.0f * b - far_b;
        bends[line] = (a + b) * (line < 2 ? 1 : 0.5f);
        vf weight = bends[line] * bends[line];
        crease += (weight * (line < 2 ? 1 : 0.6f)) * (vf_max(vf_min(from_a, from_b), vf_all(0)) +
                                                      vf_min(vf_max(from_a, from_b), vf_all(0)));
        weights += weight;
        if (line < 2) {
            falls[line] = vf_min(vf_min(far_a, far_b), vf_all(0));
            rises[line] = 0.25f * (far_a - far_b);
            hollow += 0.25f * (far_a + far_b);
        }
    }
    vf mean = 0.25f * (bends[0] + bends[1] + bends[2] + bends[3]), u = bends[0] - bends[1],
       v = bends[2] - bends[3];
    vf spread = 0.5f * vf_sqrt(u * u + v * v);
    return FFL_LITERAL(lie){
        rises[0], rises[1],         0.5f * vf_sqrt(falls[0] * falls[0] + falls[1] * falls[1]),
        hollow,   crease / weights, mean - vf_min(vf_max(mean, 0.0f - spread), spread)};
}

/* How much higher the ground is at a point less than a cell away. */
FFL_INLINE vf shifted(const float *at, int w, vf east, vf south)
{
    const vf h = vf_load(at);
    return vf_abs(east) * (vf_select(vf_less(east, vf_all(0)), vf_load(at - 1), vf_load(at + 1)) - h) +
           vf_abs(south) * (vf_select(vf_less(south, vf_all(0)), vf_load(at - w), vf_load(at + w)) - h);
}

FFL_INLINE vf ledge_at(vf height, float thick, uint32_t salt, vf *hardness)
{
    vf beds = height * (1 / thick), whole = vf_floor(beds), part = 2.0f * (beds - whole) - 1.0f;
    vu dice = dice_at(vf_bits(whole + 0x1.8p23f), vu_all(0), salt);
    vf hard = vf_ramp(130, 220, vf_from_int((vi)(dice & 255u))), away = 1.0f - vf_abs(part);
    *hardness = hard * away;
    return (0.9f * thick) * hard * part * away * away;
}

/* Joints part rock into blocks, each with a flatter top than the slope, and a tilt and a height of its
 * own. */
FFL_INLINE vf blocks_at(const ffl_slopes *p, vu x, uint32_t z, uint32_t salt, const lie *l, vf held)
{
    const float east = p->strike[0], south = p->strike[1], length = p->is.length, width = p->is.across;
    const vu u = x * (uint32_t)(int32_t)(65536 * east / length) +
                 z * (uint32_t)(int32_t)(65536 * south / length);
    const vu v =
        z * (uint32_t)(int32_t)(65536 * east / width) - x * (uint32_t)(int32_t)(65536 * south / width);
    const vf in_u = vf_from_int((vi)(u & 65535u)) * 0x1p-16f,
             in_v = vf_from_int((vi)(v & 65535u)) * 0x1p-16f;
    const vf rise_u = (l->east * east + l->south * south) * (-p->is.tread * length),
             rise_v = (l->south * east - l->east * south) * (-p->is.tread * width);
    vf far[4], top[4], nearest = vf_all(9);
    FFL_UNROLL
    for (uint32_t c = 0; c < 4; c++) {
        vu dice = dice_at((u + (c % 2 << 16)) >> 16, (v + (c / 2 << 16)) >> 16, salt);
        vf du = in_u - (float)(c % 2), dv = in_v - (float)(c / 2);
        vf a = signed_byte(dice, 0), b = signed_byte(dice, 1), tilt = signed_byte(dice, 2),
           up = signed_byte(dice, 3);
        vf ju = du + 0.33f * a, jv = dv + 0.33f * b;
        far[c] = ju * ju + jv * jv;
        nearest = vf_min(nearest, far[c]);
        top[c] =
            (ju * rise_u + jv * rise_v) * (1.0f + tilt) + held * (up + 2.0f * (ju * b + jv * a * tilt));
    }
    vf sum = vf_all(0), weights = vf_all(0);
    FFL_UNROLL
    for (int c = 0; c < 4; c++) {
        vf weight = vf_max(nearest + p->is.edge - far[c], vf_all(0));
        sum += weight * top[c];
        weights += weight;
    }
    return sum / weights;
}

static void aim(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const int w = s.box.w;
    const float *height = s.planes[GROUND_HEIGHT], cell = s.cell;
    for (int row = 0; row < s.box.h; row++)
        EACH_VECTOR (column, w) {
            const int i = row * w + column;
            const vu x = (vu)vi_count() + ((uint32_t)s.box.x + (uint32_t)column);
            const uint32_t z = (uint32_t)s.box.z + (uint32_t)row;
            const lie l = lie_at(height + i, w);
            vf h = vf_load(height + i), slope = l.fall * (1 / cell);
            vf soil = vf_load(p.soil + i), ice = vf_load(p.ice + i), patch = vf_load(p.patches + i),
               outcrop = vf_load(p.outcrops + i);
            vf mountain = vf_ramp(0.05f, 0.25f, vf_load(s.planes[GROUND_STEEPNESS] + i));
            vf held = vf_min(l.fall, vf_all(s.talus * cell));
            vf hard, ledge = ledge_at(h + 1500.0f * vf_load(p.dip + i) + (0.6f * p.is.bed) * outcrop +
                                          3.0f * cell * patch,
                                      p.is.bed, p.salt, &hard);
            vf strain = (slope - vf_clamp(l.hollow * (p.is.convex / cell), -0.1f, 0.3f)) *
                        (1.0f + 1.0f * outcrop - 0.5f * patch + 0.35f * hard) / (0.2f + 0.9f * vf_sqrt(soil));
            vf rock = vf_ramp(0.85f, 1.25f, strain + p.is.scour * ice * vf_ramp(-0.1f, 0.3f, outcrop));
            vf round = vf_ramp(0, 0.6f, soil) *
                       (1.0f - vf_ramp(0.3f, 0.75f, slope) * p.is.a * mountain) * (1.0f - rock);
            vf change = p.is.sharpen * l.crease *
                        vf_select(vf_less(vf_all(0), l.crease), 1.0f - round, vf_all(p.is.crease));
            change += (p.is.b * (1.0f - 0.6f * rock)) * l.along;
            vf swell = p.is.swell * (1.0f - 0.4f * vf_ramp(0.2f, 0.6f, slope));
            vf east = swell * vf_load(p.swell + i), south = swell * vf_load(p.sway + i);
            change +=
                shifted(height + i, w, east, south) - p.is.plane * (east * l.east + south * l.south);
            if (vm_any(vf_less(vf_all(0), rock)))
                change += rock * (p.rugged * p.is.crags * blocks_at(&p, x, z, s.salt, &l, held) +
                                  p.is.ledges * ledge);
            vu dice = dice_at(x, vu_all(z), s.salt + 1);
            change += p.is.grain * (0.5f + vf_min(slope, vf_all(1))) *
                      vf_clamp(1.0f - 1.5f * patch, 0.4f, 2) *
                      (signed_byte(dice, 0) + signed_byte(dice, 1));
            vf_store(s.goal + i, h + change);
            vf easy = vf_clamp(1.0f + 2.2f * patch, 0.25f, 3);
            vf_store(p.yield + i,
                     easy * easy *
                         vf_ramp(0.002f, 0.03f, slope + 0.5f * vf_abs(l.hollow) * (1 / cell)) *
                         (1.0f - p.is.steep * vf_ramp(0.15f, 0.5f, slope)) *
                         (1 / (p.is.head * cell * cell)));
            vf full = cell * vf_min(p.is.most + p.is.deep * slope, vf_all(p.is.cap)) *
                      vf_ramp(s.deep, s.sea_level, h) * (1.0f - p.is.iced * ice);
            vf_store(p.deepest + i, vf_max(full - p.is.c * vf_max(l.hollow, vf_all(0)), p.is.d * full));
            vf_store(p.creep + i, round);
        }
}

/* Each sample picks a lower neighbour to keep, and a bar between their two heights, which neither may
 * cross. It picks those that least hinder the goal. */
static void settle(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const float *height = s.planes[GROUND_HEIGHT];
    float *ways = slopes->way;
    const int w = s.box.w;
    EACH_VECTOR (i, s.count) {
        vf h = vf_load(height + i), low = lowest_around(height + i, w),
           gap = 0.5f * least_drop(h, s.cell);
        vf highest = vf_max(h - 1.2f * gap, low), best = vf_all(1e30f), kept = low;
        vi best_way = vi_all(WAY_NONE);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++) {
            vf there = beside(height + i, way, w), goal = beside(s.goal + i, way, w);
            vm better = vf_less(goal, best) & vm_not(vf_less(highest, there));
            best = vf_select(better, goal, best);
            kept = vf_select(better, there, kept);
            best_way = vi_select(better, vi_all(way), best_way);
        }
        vf slack = vf_max(0.35f * (h - kept) - gap, vf_all(0)), middle = 0.5f * (h + kept);
        vf bar = vf_min(vf_max(0.5f * (best + vf_load(s.goal + i)), middle - slack), middle + slack);
        vm drains = vf_less(low, h);
        vf_store(s.spare + i, vf_select(drains, bar, h));
        vf_store(ways + i, vf_from_bits((vu)vi_select(drains, best_way, vi_all(WAY_NONE))));
    }
    EACH_VECTOR (i, s.count) {
        vf h = vf_load(height + i), gap = 0.5f * least_drop(h, s.cell), most = vf_all(1e9f);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++) {
            vi theirs = (vi)vf_bits(beside(ways + i, way, w));
            vm binds = vi_equal(theirs, vi_all(way ^ 1)) | vi_equal(theirs, vi_all(WAY_NONE));
            most = vf_select(binds, vf_min(most, beside(s.spare + i, way, w)), most);
        }
        most = vf_select(vi_equal((vi)vf_bits(vf_load(ways + i)), vi_all(WAY_NONE)), h,
                         vf_max(h, most - gap));
        most = vf_select(vf_less(vf_all(s.deep), h), most, vf_min(most, vf_all(s.deep)));
        vf least = vf_min(h, vf_max(vf_load(s.spare + i) + gap, vf_load(s.rim + i)));
        vf_store(s.next + i, vf_min(vf_max(vf_load(s.goal + i), least), most));
    }
}

static void wear(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const float *height = s.planes[GROUND_HEIGHT], *creep = slopes->creep, rate = slopes->is.creep;
    EACH_VECTOR (i, s.count) {
        vf h = vf_load(height + i);
        vf goal =
            vf_min(vf_load(s.goal + i), h + rate * vf_load(creep + i) * hollow_at(height + i, s.box.w));
        vf least =
            vf_max(lowest_around(height + i, s.box.w) + least_drop(h, s.cell), vf_load(s.rim + i));
        vf_store(s.next + i, vf_min(h, vf_max(goal, least)));
    }
}

const ffl_slope_kernels FFL_KERNELS(ffl_slope) = {aim, settle, wear};
