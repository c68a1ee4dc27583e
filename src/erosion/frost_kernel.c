/* Frost wears a face back parallel to itself. So faces are planes, which meet in knife edges and in the
 * sharp lines of valleys. What falls down them leaves flutes, and beds and joints show as thin lines.
 */
#include "erosion/slope_parts.h"

static const float FLAT =
    0.012f; /* the squared changes of slope, up to which a cell is part of a face */
static const float LEAST_CREST = 0.02f, MOST_CREST = 0.06f; /* the bulge of one, in cells */
static const float BED_LENGTH = 8, BED_WIDTH = 1.9f, JOINT_LENGTH = 4.5f,
                   JOINT_WIDTH = 2.2f; /* cells */
static const float BED_LEAN = 0.5f;    /* cells that a bed shifts, for each of height */

FFL_INLINE vf unlike(const float *at, int w)
{
    vf sum = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAY_SE; way++) {
        const vf step = beside(at, way, w) - vf_load(at);
        sum += step * step;
    }
    return sum;
}

/* Rim 2. Each cell takes the tilt of the flattest cells around it, so a face spreads to its crease. */
static void spread_faces(const ffl_sheet *s, const float *east, const float *south, float *new_east,
                         float *new_south)
{
    const int w = s->box.w, count = s->count;
    const float per_bend = 1 / (FLAT * s->cell * s->cell);
    float *weights = s->spare;
    EACH_VECTOR (i, count) {
        const vf bend = 1.0f + per_bend * (unlike(east + i, w) + unlike(south + i, w));
        vf_store(weights + i, 1.0f / (bend * bend) + 1e-20f);
    }
    EACH_VECTOR (i, count) {
        vf sum = 2.25f * vf_load(weights + i), x = sum * vf_load(east + i),
           z = sum * vf_load(south + i);
        FFL_UNROLL
        for (int way = 0; way < WAYS; way++) {
            const vf weight = (way < WAY_SE ? 1.5f : 1) * beside(weights + i, way, w);
            sum += weight;
            x += weight * beside(east + i, way, w);
            z += weight * beside(south + i, way, w);
        }
        vf_store(new_east + i, x / sum);
        vf_store(new_south + i, z / sum);
    }
}

/* How far a blur would move a sample. */
FFL_INLINE vf blur_step(const float *at, int w)
{
    vf sides = vf_all(0), corners = vf_all(0);
    FFL_UNROLL
    for (int way = 0; way < WAYS; way++)
        *(way < WAY_SE ? &sides : &corners) += beside(at, way, w) - vf_load(at);
    return 0.125f * sides + 0.0625f * corners;
}

static void plane_faces(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    const int w = s.box.w;
    const float *height = s.planes[GROUND_HEIGHT];
    EACH_VECTOR (i, s.count) { /* the cell to the south-east of each sample */
        const float *at = height + i;
        const vf falling = vf_load(at + w + 1) - vf_load(at),
                 rising = vf_load(at + 1) - vf_load(at + w);
        vf_store(p.east + i, 0.5f * (falling + rising));
        vf_store(p.south + i, 0.5f * (falling - rising));
    }
    spread_faces(&s, p.east, p.south, s.goal, s.next);
    spread_faces(&s, s.goal, s.next, p.east, p.south);
    /* How far each sample must move to fit the tilts of its four cells, if its neighbours stay. */
    float *pull = s.spare;
    EACH_VECTOR (i, s.count) {
        const float *x = p.east + i, *z = p.south + i;
        const vf bend = (vf_load(x - 1) - vf_load(x)) + (vf_load(x - w - 1) - vf_load(x - w)) +
                        (vf_load(z - w) - vf_load(z)) + (vf_load(z - w - 1) - vf_load(z - 1));
        vf_store(pull + i, 0.125f * bend + blur_step(height + i, w));
    }
    /* They do not stay, so that is repeated. Strides of 4.2, 1.8 and 1 do the work of seven steps. */
    EACH_VECTOR (i, s.count)
        vf_store(s.goal + i,
                 (4.2f + 1.8f) * vf_load(pull + i) + (4.2f * 1.8f) * blur_step(pull + i, w));
    EACH_VECTOR (i, s.count) {
        const vf moved = vf_load(s.goal + i) + vf_load(pull + i) + blur_step(s.goal + i, w);
        const vf bulge = 0.0f - blur_step(height + i, w);
        const vf crest = vf_clamp(bulge - LEAST_CREST * s.cell, 0, MOST_CREST * s.cell) *
                         vf_ramp(0.9f, 1.4f, vf_load(p.steepness + i));
        const vf kept = p.is.kept * vf_min(bulge, vf_all(MOST_CREST * s.cell));
        vf_store(p.planed + i,
                 vf_load(height + i) +
                     frost_at(&p, i) *
                         vf_lerp(vf_select(vf_less(vf_all(0), bulge), -1.0f * bulge, 0.5f * moved),
                                 moved + kept + p.is.aretes * crest,
                                 vf_ramp(0.6f, 0.95f, vf_load(p.steepness + i))));
    }
}

FFL_INLINE vf read_between(const ffl_sheet *s, const float *plane, int i, vf east, vf south)
{
    const int w = s->box.w;
    const vf x = vf_floor(east), z = vf_floor(south), u = east - x;
    vi at = vi_count() + i + vi_truncate(x) + vi_truncate(z) * w;
    at = vi_select(vi_less(at, vi_all(0)) | vi_less(vi_all(s->count), at), vi_all(0), at);
    return vf_lerp(vf_lerp(vf_gather(plane, at), vf_gather(plane + 1, at), u),
                   vf_lerp(vf_gather(plane + w, at), vf_gather(plane + w + 1, at), u), south - z);
}

/* Noise that is smeared up and down the slope, in `next`. Rim 7. */
static void smear_noise(const ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    for (int row = 0; row < s.box.h; row++)
        EACH_VECTOR (column, s.box.w) {
            const int i = row * s.box.w + column;
            const vu dice = dice_at(columns_of(&s, column), vu_all(row_of(&s, row)), s.salt + 9);
            vf_store(s.spare + i, signed_byte(dice, 0) + 0.6f * vf_load(p.sway + i));
        }
    EACH_VECTOR (i, s.count) {
        vf east, south;
        rise_at(&s, i, &east, &south);
        const vf rate = 1.0f / (vf_sqrt(east * east + south * south) + 0.03f * s.cell);
        vf_store(p.east + i, east * rate);
        vf_store(p.south + i, south * rate);
    }
    for (int pass = 0; pass < 3; pass++) {
        const float *from = pass % 2 ? s.next : s.spare, stride = 0.74f * (float)(1 << pass);
        float *to = pass % 2 ? s.spare : s.next;
        EACH_VECTOR (i, s.count) {
            const vf east = stride * vf_load(p.east + i), south = stride * vf_load(p.south + i);
            vf_store(to + i, read_between(&s, from, i, east, south) +
                                 read_between(&s, from, i, 0.0f - east, 0.0f - south));
        }
    }
}

/* Thin lines that run one way, each of which swells and fades along its length. `bent` is in cells. */
FFL_INLINE vf lines_at(vu x, uint32_t z, float east, float south, float length, float width, vf bent,
                       uint32_t salt)
{
    const vu u = x * in_blocks(east, length) + z * in_blocks(south, length);
    const vu v = z * in_blocks(east, width) - x * in_blocks(south, width) +
                 ((vu)vi_truncate(bent * (256 / width)) << 8);
    vf sides[2];
    FFL_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        const vu line = (v + (side << 16)) >> 16, along = u + line * 40503u;
        const vf a = signed_byte(dice_at(along >> 16, line, salt), 0),
                 b = signed_byte(dice_at((along + 65536u) >> 16, line, salt), 0);
        sides[side] = vf_lerp(a * vf_abs(a), b * vf_abs(b), part_of(along));
    }
    return vf_lerp(sides[0], sides[1], part_of(v));
}

FFL_INLINE vf traces_at(const ffl_sheet *s, const ffl_slopes *p, int i, vu x, uint32_t z)
{
    const float east = p->strike[0], south = p->strike[1];
    const vf patch = vf_load(p->patches + i), outcrop = vf_load(p->outcrops + i),
             dip = vf_load(p->dip + i);
    const vf folded =
        (BED_LEAN * vf_load(s->planes[GROUND_HEIGHT] + i) + 1200.0f * dip) * (1 / s->cell);
    const vf beds = lines_at(x, z, east, south, BED_LENGTH, BED_WIDTH,
                             folded + 5.0f * patch + 1.1f * vf_load(p->swell + i), s->salt + 10);
    const vf joints = lines_at(
        x, z, 0.34f * east - 0.94f * south, 0.34f * south + 0.94f * east, JOINT_LENGTH, JOINT_WIDTH,
        6.0f * patch + 9.0f * outcrop + 0.7f * vf_load(p->sway + i), s->salt + 11);
    const vf bedded = 0.6f * vf_ramp(-0.3f, 0.3f, dip - outcrop);
    return (0.6f + bedded) * beds + (1.0f - bedded) * joints;
}

static void score_faces(ffl_sheet *sheet, const ffl_slopes *slopes)
{
    const ffl_sheet s = *sheet;
    const ffl_slopes p = *slopes;
    smear_noise(&s, &p);
    for (int row = 0; row < s.box.h; row++)
        EACH_VECTOR (column, s.box.w) {
            const int i = row * s.box.w + column;
            const vf slope = vf_load(p.fall + i) * (1 / s.cell), patch = vf_load(p.patches + i),
                     steepness = vf_load(p.steepness + i), plain = vf_ramp(-0.5f, 0.9f, steepness);
            const vf flutes = p.is.flutes * vf_ramp(0.3f, 0.8f, slope) *
                              vf_clamp(0.6f + 2.2f * (patch - vf_load(p.outcrops + i)), 0.15f, 1.3f) *
                              vf_min(slope, vf_all(1)) *
                              (0.3f + 0.3f * plain + 0.7f * vf_ramp(0.6f, 1.2f, steepness)) *
                              vf_load(s.next + i);
            const vf bare = (p.is.seams * (0.55f + 0.45f * vf_ramp(0.6f, 1, steepness)) +
                             p.is.traces * vf_ramp(1, 1.8f, steepness)) *
                            (1.0f - 0.45f * vf_ramp(0.45f, 0.85f, slope)) *
                            vf_ramp(0.01f, 0.15f, slope) * vf_clamp(1.0f - 1.2f * patch, 0.5f, 1.4f) *
                            vf_ramp(0.6f * s.cell, 0.1f * s.cell, vf_load(p.hollow + i));
            const vf cells =
                flutes + bare * traces_at(&s, &p, i, columns_of(&s, column), row_of(&s, row));
            vf_store_some(s.goal + i, vf_load(s.goal + i) + s.cell * frost_at(&p, i) * cells,
                          s.box.w - column);
        }
}

const ffl_frost_kernels FFL_KERNELS(ffl_frost) = {plane_faces, score_faces};
