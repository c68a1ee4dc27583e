/* Most triangles are a few samples wide, so more than eight lanes would only load more cache lines. */
#if FFL_LANES > 8
#undef FFL_LANES
#define FFL_LANES 8
#endif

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

FFL_INLINE ffl_verdict scan_tile(const ffl_patch *patch, const plane *p, int west, int north, int east,
                                 int south, int step)
{
    const int b_by_x = p->c.y - p->a.y, b_by_y = p->a.x - p->c.x;
    const int c_by_x = p->a.y - p->b.y, c_by_y = p->b.x - p->a.x;
    const float b_down = (float)(b_by_y * step), c_down = (float)(c_by_y * step);
    const float b_first = (float)((west - p->a.x) * b_by_x + (north - p->a.y) * b_by_y);
    const float c_first = (float)((west - p->a.x) * c_by_x + (north - p->a.y) * c_by_y);
    const ptrdiff_t stride = patch->width * step;
    vf most = vf_all(0);
    for (int x = 0; x <= east - west; x += FFL_LANES) {
        vu place = (vu)(vi_count() + x);
        vf weight_b = vf_from_int((vi)place) * (float)b_by_x + b_first;
        vf weight_c = vf_from_int((vi)place) * (float)c_by_x + c_first;
        ptrdiff_t at = north * patch->width + west + x;
        for (int y = north; y <= south; y += step, at += stride) {
            vf miss = (vf_load(patch->heights + at) - p->base) * p->area -
                      (weight_b * p->rise_b + weight_c * p->rise_c);
            vu signs = vf_bits(weight_b) | vf_bits(weight_c) | vf_bits(p->area - weight_b - weight_c);
            vu key = (vf_bits(miss) & (0x7FFFFFFFu & ~(uint32_t)PLACE_MASK)) | place;
            /* Samples outside turn negative or NaN, and both lose. */
            most = vf_max(vf_from_bits(key | (signs & 0x80000000u)), most);
            weight_b += b_down;
            weight_c += c_down;
            place += TILE_SIDE;
        }
    }
    uint32_t key = bits_of(vf_highest(most)), place = key & PLACE_MASK, miss = key - place;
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

const ffl_adaptive_kernels FFL_KERNELS(ffl_adaptive) = {judge, find_caps};
