/* Most triangles are a few samples wide, so more than eight lanes would only load more cache lines. */
#if FFL_LANES > 8
#undef FFL_LANES
#define FFL_LANES 8
#endif

#include "base/bits.h"
#include "base/scalar.h"
#include "base/wide.h"
#include "mesh/adaptive/kernels.h"

#include <float.h>

/* A sample's place in a tile replaces the low bits of its error, so that one maximum finds both, and
 * ties fall the same way for any number of lanes. */
enum { TILE_BITS = 6, TILE_SIDE = 1 << TILE_BITS, PLACE_MASK = TILE_SIDE * TILE_SIDE - 1 };

/* The true error lies between these multiples of the one found, which allow for those lost bits and for
 * rounding, give or take ROUNDING for each metre that the triangle rises. */
#define AT_LEAST (1 - 0x1p-20f)
#define AT_MOST (1 + 0x1.01p-11f)
#define ROUNDING 0x1p-21f

/* Tall triangles are first read on about this many rows: nearly all fail there, and any far sample
 * serves as the next vertex. */
enum { GLANCE_ROWS = 6 };

/* The weights of the corners are whole numbers that sum to `area`, so they are exact. Errors are left
 * multiplied by `area`, which makes a sample on the plane give exactly zero. */
typedef struct plane {
    ffl_point a, b, c;
    int west, north, east, south;
    float area, base, rise_b, rise_c;
} plane;

FFL_INLINE uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The weights of corners b and c at a tile's first sample, and how they change across and down it. */
enum { B_FIRST, C_FIRST, B_ACROSS, C_ACROSS, B_DOWN, C_DOWN, AREA, BASE, RISE_B, RISE_C, TERMS };

/* The largest error of a tile, with its place. The terms are `apart` floats from each other. */
FFL_INLINE uint32_t scan(const float *heights, ptrdiff_t stride, int columns, int rows,
                         const float *terms, int apart)
{
    const float area = terms[AREA * apart], base = terms[BASE * apart];
    const float rise_b = terms[RISE_B * apart], rise_c = terms[RISE_C * apart];
    vf most = vf_all(0);
    int x = 0;
    do {
        vu place = (vu)(vi_count() + x);
        vf weight_b = vf_from_int((vi)place) * terms[B_ACROSS * apart] + terms[B_FIRST * apart];
        vf weight_c = vf_from_int((vi)place) * terms[C_ACROSS * apart] + terms[C_FIRST * apart];
        ptrdiff_t at = x;
        int left = rows;
        do {
            vf miss = (vf_load(heights + at) - base) * area - (weight_b * rise_b + weight_c * rise_c);
            vu signs = vf_bits(weight_b) | vf_bits(weight_c) | vf_bits(area - weight_b - weight_c);
            vu key = (vf_bits(miss) & (0x7FFFFFFFu & ~(uint32_t)PLACE_MASK)) | place;
            /* Samples outside turn negative or NaN, and both lose. */
            most = vf_max(vf_from_bits(key | (signs & 0x80000000u)), most);
            weight_b += terms[B_DOWN * apart];
            weight_c += terms[C_DOWN * apart];
            place += TILE_SIDE;
            at += stride;
        } while (--left);
    } while ((x += FFL_LANES) < columns);
    return bits_of(vf_highest(most));
}

FFL_INLINE ffl_verdict scan_tile(const ffl_patch *patch, const plane *p, int west, int north, int east,
                                 int south, int step)
{
    const int b_by_x = p->c.y - p->a.y, b_by_y = p->a.x - p->c.x;
    const int c_by_x = p->a.y - p->b.y, c_by_y = p->b.x - p->a.x;
    const float terms[TERMS] = {(float)((west - p->a.x) * b_by_x + (north - p->a.y) * b_by_y),
                                (float)((west - p->a.x) * c_by_x + (north - p->a.y) * c_by_y),
                                (float)b_by_x,
                                (float)c_by_x,
                                (float)(b_by_y * step),
                                (float)(c_by_y * step),
                                p->area,
                                p->base,
                                p->rise_b,
                                p->rise_c};
    const uint32_t key = scan(patch->heights + north * patch->width + west, patch->width * step,
                              east - west + 1, (south - north) / step + 1, terms, 1);
    const uint32_t place = key & PLACE_MASK, miss = key - place;
    ffl_verdict found = {.worst = {(int16_t)(west + (int)(place % TILE_SIDE)),
                                   (int16_t)(north + (int)(place / TILE_SIDE) * step)}};
    memcpy(&found.error, &miss, sizeof miss);
    return found;
}

static ffl_verdict scan_rows(const ffl_patch *patch, const plane *p, int step)
{
    ffl_verdict most = {0, p->a};
    for (int north = p->north + step / 2; north <= p->south; north += TILE_SIDE * step)
        for (int west = p->west; west <= p->east; west += TILE_SIDE) {
            ffl_verdict found =
                scan_tile(patch, p, west, north, ffl_mini(p->east, west + TILE_SIDE - 1),
                          ffl_mini(p->south, north + (TILE_SIDE - 1) * step), step);
            if (found.error > most.error)
                most = found;
        }
    return most;
}

static ffl_verdict judge_exactly(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c)
{
    ffl_verdict verdict;
    double error = ffl_exact_error(patch, a, b, c, true, &verdict.worst);
    verdict.error = error <= patch->bound ? patch->limit : patch->limit * AT_MOST + FLT_MIN;
    return verdict;
}

static ffl_verdict judge(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c)
{
    /* By Pick's theorem, the smallest triangles hold no sample but their corners. */
    int32_t area = ffl_turn(a, b, c);
    if (area == 1)
        return FFL_LITERAL(ffl_verdict){0, a};

    float base = ffl_patch_height(patch, a);
    const plane p = {a,
                     b,
                     c,
                     ffl_mini(a.x, ffl_mini(b.x, c.x)),
                     ffl_mini(a.y, ffl_mini(b.y, c.y)),
                     ffl_maxi(a.x, ffl_maxi(b.x, c.x)),
                     ffl_maxi(a.y, ffl_maxi(b.y, c.y)),
                     (float)area,
                     base,
                     ffl_patch_height(patch, b) - base,
                     ffl_patch_height(patch, c) - base};
    float per_area = 1 / p.area, doubt = ROUNDING * (fabsf(p.rise_b) + fabsf(p.rise_c));
    ffl_verdict verdict;
    if (p.south - p.north < 2 * GLANCE_ROWS && p.east - p.west < TILE_SIDE) {
        verdict = scan_tile(patch, &p, p.west, p.north, p.east, p.south, 1);
    } else {
        const plane copy = p; /* so that `p` can stay in registers on the usual path */
        verdict = scan_rows(patch, &copy, ffl_maxi(1, (p.south - p.north) / GLANCE_ROWS));
        if (verdict.error * per_area * AT_LEAST - doubt <= patch->limit)
            verdict = scan_rows(patch, &copy, 1);
    }
    float least = verdict.error * per_area * AT_LEAST - doubt,
          most = verdict.error * per_area * AT_MOST + doubt;
    if ((least <= patch->limit) & (most > patch->limit))
        return judge_exactly(patch, a, b, c);
    verdict.error = most;
    return verdict;
}

FFL_INLINE vi least_of(const vi v[3])
{
    return vi_truncate(vf_min(vf_from_int(v[0]), vf_min(vf_from_int(v[1]), vf_from_int(v[2]))));
}

FFL_INLINE vi most_of(const vi v[3])
{
    return vi_truncate(vf_max(vf_from_int(v[0]), vf_max(vf_from_int(v[1]), vf_from_int(v[2]))));
}

/* As `judge`, with a face in each lane for all but the scan itself. Large and doubtful ones go there.
 */
FFL_INLINE void judge_lanes(const ffl_patch *patch, const int32_t *faces)
{
    uint32_t corners[3][FFL_LANES], keys[FFL_LANES] = {0};
    FFL_UNROLL
    for (int i = 0; i < FFL_LANES; i++)
        for (int k = 0; k < 3; k++) {
            const ffl_point at = patch->faces[faces[i]].corner[k];
            corners[k][i] = (uint32_t)(uint16_t)at.x | (uint32_t)(uint16_t)at.y << 16;
        }
    vi x[3], y[3];
    vf h[3];
    FFL_UNROLL
    for (int k = 0; k < 3; k++) {
        x[k] = (vi)(vu_load(corners[k]) & 0xFFFFu);
        y[k] = (vi)(vu_load(corners[k]) >> 16);
        h[k] = vf_gather(patch->heights, y[k] * patch->width + x[k]);
    }
    const vi west = least_of(x), north = least_of(y);
    const vi columns = most_of(x) - west + 1, rows = most_of(y) - north + 1;
    const vi b_by_x = y[2] - y[0], b_by_y = x[0] - x[2], c_by_x = y[0] - y[1], c_by_y = x[1] - x[0];
    const vi turn = c_by_y * b_by_x - c_by_x * b_by_y;
    const vf area = vf_from_int(turn), rise_b = h[1] - h[0], rise_c = h[2] - h[0];
    const vf each[TERMS] = {vf_from_int((west - x[0]) * b_by_x + (north - y[0]) * b_by_y),
                            vf_from_int((west - x[0]) * c_by_x + (north - y[0]) * c_by_y),
                            vf_from_int(b_by_x),
                            vf_from_int(c_by_x),
                            vf_from_int(b_by_y),
                            vf_from_int(c_by_y),
                            area,
                            h[0],
                            rise_b,
                            rise_c};
    float terms[TERMS * FFL_LANES], errors[FFL_LANES];
    int32_t starts[FFL_LANES], widths[FFL_LANES], depths[FFL_LANES];
    FFL_UNROLL
    for (int k = 0; k < TERMS; k++)
        vf_store(terms + k * FFL_LANES, each[k]);
    vi_store(starts, north * patch->width + west);
    vi_store(widths, columns);
    vi_store(depths, rows);
    const vm is_bare = vi_equal(turn, vi_all(1));
    const vm is_large = vi_less(vi_all(2 * GLANCE_ROWS), rows) | vi_less(vi_all(TILE_SIDE), columns);
    for (uint32_t left = vm_bits(vm_not(is_bare | is_large)); left; left &= left - 1) {
        const int i = ffl_lowest_bit(left);
        keys[i] =
            scan(patch->heights + starts[i], patch->width, widths[i], depths[i], terms + i, FFL_LANES);
    }

    const vu place = vu_load(keys) & (uint32_t)PLACE_MASK;
    const vf error = vf_from_bits(vu_load(keys) - place) * (1.0f / area);
    const vf doubt = ROUNDING * (vf_abs(rise_b) + vf_abs(rise_c)), most = error * AT_MOST + doubt;
    const vf limit = vf_all(patch->limit);
    const vm is_doubtful = vm_not(vf_less(limit, error * AT_LEAST - doubt)) & vf_less(limit, most);
    const vu worst = ((vu)west + (place & (TILE_SIDE - 1u))) | ((vu)north + (place >> TILE_BITS)) << 16;
    vf_store(errors, vf_select(is_bare, vf_all(0), most));
    vu_store(keys, vu_select(is_bare, vu_load(corners[0]), worst));
    const uint32_t unsettled = vm_bits((is_large | is_doubtful) & vm_not(is_bare));
    for (int i = 0; i < FFL_LANES; i++) {
        ffl_face *f = &patch->faces[faces[i]];
        f->verdict.error = errors[i];
        f->verdict.worst =
            FFL_LITERAL(ffl_point){(int16_t)(keys[i] & 0xFFFF), (int16_t)(keys[i] >> 16)};
        if (unsettled >> i & 1)
            f->verdict = judge(patch, f->corner[0], f->corner[1], f->corner[2]);
    }
}

static void judge_faces(const ffl_patch *patch, const int32_t *faces, int32_t count)
{
    int32_t i = 0;
    for (; FFL_LANES > 1 && i + FFL_LANES <= count; i += FFL_LANES)
        judge_lanes(patch, faces + i);
    for (; i < count; i++) {
        ffl_face *f = &patch->faces[faces[i]];
        f->verdict = judge(patch, f->corner[0], f->corner[1], f->corner[2]);
    }
}

/* Each lane starts from a different vertex of the rim. Positions are taken from the centre, so their
 * cross products are the weights of the centre in the triangle. */
static uint64_t find_caps(const ffl_patch *patch, const ffl_star *star)
{
    const int count = star->count;
    float x[2 * FFL_STAR_MOST] = {0}, y[2 * FFL_STAR_MOST] = {0}, h[2 * FFL_STAR_MOST] = {0};
    float base = ffl_patch_height(patch, star->centre);
    for (int i = 0; i < count; i++) {
        x[i] = x[i + count] = (float)(star->rim[i].x - star->centre.x);
        y[i] = y[i + count] = (float)(star->rim[i].y - star->centre.y);
        h[i] = h[i + count] = ffl_patch_height(patch, star->rim[i]) - base;
    }
    const float stretch = patch->stretch;
    uint64_t caps = 0;
    for (int s = 0; FFL_CAP_SHAPES[count][s][0]; s++) {
        int b = FFL_CAP_SHAPES[count][s][0], c = FFL_CAP_SHAPES[count][s][1];
        int starts = 3 * b == count && c == 2 * b ? b : count;
        uint32_t refused = 0;
        for (int i = 0; i < (FFL_LANES < FFL_STAR_MOST ? starts : 1); i += FFL_LANES) {
            vf ax = vf_load(x + i), bx = vf_load(x + i + b), cx = vf_load(x + i + c);
            vf ay = vf_load(y + i), by = vf_load(y + i + b), cy = vf_load(y + i + c);
            vf wa = bx * cy - by * cx, wb = cx * ay - cy * ax, wc = ax * by - ay * bx;
            vf area = wa + wb + wc;
            vf miss = vf_abs(wa * vf_load(h + i) + wb * vf_load(h + i + b) + wc * vf_load(h + i + c));
            vf ab = (bx - ax) * (bx - ax) * stretch + (by - ay) * (by - ay);
            vf bc = (cx - bx) * (cx - bx) * stretch + (cy - by) * (cy - by);
            vf ca = (ax - cx) * (ax - cx) * stretch + (ay - cy) * (ay - cy);
            vm thin = vf_less(area * area * stretch * vf_min(ab, vf_min(bc, ca)),
                              FFL_LEAST_SINE_SQUARED * ab * bc * ca);
            vm beside = vf_less(vf_min(wa, vf_min(wb, wc)), vf_all(0));
            refused |= vm_bits(thin | beside | vf_less(area * patch->limit, miss)) << i;
        }
        caps |= (uint64_t)(~refused & ((1u << starts) - 1)) << 8 * s;
    }
    return caps;
}

const ffl_adaptive_kernels FFL_KERNELS(ffl_adaptive) = {judge, judge_faces, find_caps};
