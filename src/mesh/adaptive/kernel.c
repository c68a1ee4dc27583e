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
 * ties fall the same way for any number of lanes. The row is in the lower half. */
enum { TILE_BITS = 6, TILE_SIDE = 1 << TILE_BITS, PLACE_MASK = TILE_SIDE * TILE_SIDE - 1 };

/* The true error lies between these multiples of the one found, which allow for those lost bits, give
 * or take a doubt. That is one rounding of the plane's terms for each row, and SETUP_ROUNDINGS more. */
#define AT_LEAST (1 - 0x1p-20f)
#define AT_MOST (1 + 0x1.01p-11f)
#define ROUNDING 0x1p-24f
enum { SETUP_ROUNDINGS = 20 };

/* Tall triangles are first read on about this many rows: nearly all fail there, and any far sample
 * serves as the next vertex. */
enum { GLANCE_ROWS = 5 };

/* What a scan needs of a tile's first sample, and how that changes across and down: the triangle's
 * plane above its first corner, and the whole weights of its corners, times TILE_SIDE. */
enum { BASE, PLANE, PLANE_ACROSS, PLANE_DOWN, HEIGHT_TERMS };
enum { AREA, B_FIRST, C_FIRST, B_ACROSS, C_ACROSS, A_DOWN, B_DOWN, C_DOWN, WEIGHT_TERMS };

FFL_INLINE uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The largest error of a tile, with its place. The terms are `apart` from each other. The weight of the
 * first corner also counts the rows, in its low bits. */
FFL_INLINE uint32_t scan(const float *heights, ptrdiff_t stride, int columns, int rows,
                         const float *terms, const int32_t *weights, int apart)
{
    const uint32_t *w = (const uint32_t *)weights;
    vf most = vf_all(0);
    int x = 0;
    do {
        const vu column = (vu)(vi_count() + x);
        vu b = column * w[B_ACROSS * apart] + w[B_FIRST * apart];
        vu c = column * w[C_ACROSS * apart] + w[C_FIRST * apart], a = w[AREA * apart] - b - c;
        vf plane = vf_from_int((vi)column) * terms[PLANE_ACROSS * apart] + terms[PLANE * apart];
        vf best = vf_all(0);
        ptrdiff_t at = x;
        int left = rows;
        do {
            const vf miss = vf_load(heights + at) - terms[BASE * apart] - plane;
            /* Samples outside turn negative or NaN, and both lose. */
            best = vf_max(vf_from_bits((vf_bits(miss) & (0x7FFFFFFFu & ~(uint32_t)PLACE_MASK)) |
                                       ((a | b | c) & (0x80000000u | (TILE_SIDE - 1u)))),
                          best);
            a += w[A_DOWN * apart];
            b += w[B_DOWN * apart];
            c += w[C_DOWN * apart];
            plane += terms[PLANE_DOWN * apart];
            at += stride;
        } while (--left);
        most = vf_max(vf_from_bits(vf_bits(best) | column << TILE_BITS), most);
    } while ((x += FFL_LANES) < columns);
    return bits_of(vf_highest(most));
}

/* ---- One triangle */

typedef struct plane {
    ffl_point a;
    int west, north, east, south;
    int32_t area, b_by_x, b_by_y, c_by_x, c_by_y;
    float base, by_x, by_y;
} plane;

FFL_INLINE ffl_verdict scan_tile(const ffl_patch *patch, const plane *p, int west, int north, int step)
{
    const int x = west - p->a.x, y = north - p->a.y, down = step * TILE_SIDE;
    const float terms[HEIGHT_TERMS] = {p->base, (float)x * p->by_x + (float)y * p->by_y, p->by_x,
                                       p->by_y * (float)step};
    const int32_t weights[WEIGHT_TERMS] = {p->area * TILE_SIDE,
                                           (x * p->b_by_x + y * p->b_by_y) * TILE_SIDE,
                                           (x * p->c_by_x + y * p->c_by_y) * TILE_SIDE,
                                           p->b_by_x * TILE_SIDE,
                                           p->c_by_x * TILE_SIDE,
                                           1 - (p->b_by_y + p->c_by_y) * down,
                                           p->b_by_y * down,
                                           p->c_by_y * down};
    const uint32_t key = scan(patch->heights + north * patch->width + west, patch->width * step,
                              ffl_mini(p->east - west + 1, TILE_SIDE),
                              ffl_mini((p->south - north) / step + 1, TILE_SIDE), terms, weights, 1);
    const uint32_t place = key & PLACE_MASK, miss = key - place;
    ffl_verdict found = {.worst = {(int16_t)(west + (int)(place / TILE_SIDE)),
                                   (int16_t)(north + (int)(place % TILE_SIDE) * step)}};
    memcpy(&found.error, &miss, sizeof miss);
    return found;
}

static ffl_verdict scan_rows(const ffl_patch *patch, const plane *p, int step)
{
    ffl_verdict most = {0, p->a};
    for (int north = p->north + step / 2; north <= p->south; north += TILE_SIDE * step)
        for (int west = p->west; west <= p->east; west += TILE_SIDE) {
            const ffl_verdict found = scan_tile(patch, p, west, north, step);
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
    const int32_t area = ffl_turn(a, b, c);
    if (area == 1)
        return FFL_LITERAL(ffl_verdict){0, a};

    const int32_t b_by_x = c.y - a.y, b_by_y = a.x - c.x, c_by_x = a.y - b.y, c_by_y = b.x - a.x;
    const float base = ffl_patch_height(patch, a), per_area = 1 / (float)area;
    const float rise_b = (ffl_patch_height(patch, b) - base) * per_area,
                rise_c = (ffl_patch_height(patch, c) - base) * per_area;
    const plane p = {a,
                     ffl_mini(a.x, ffl_mini(b.x, c.x)),
                     ffl_mini(a.y, ffl_mini(b.y, c.y)),
                     ffl_maxi(a.x, ffl_maxi(b.x, c.x)),
                     ffl_maxi(a.y, ffl_maxi(b.y, c.y)),
                     area,
                     b_by_x,
                     b_by_y,
                     c_by_x,
                     c_by_y,
                     base,
                     (float)b_by_x * rise_b + (float)c_by_x * rise_c,
                     (float)b_by_y * rise_b + (float)c_by_y * rise_c};
    const int wide = p.east - p.west, tall = p.south - p.north, step = tall / GLANCE_ROWS;
    const float doubt = 2 * ROUNDING * (float)(ffl_mini(tall, TILE_SIDE) + SETUP_ROUNDINGS) *
                        (fabsf(rise_b) + fabsf(rise_c)) * (float)(wide * tall);
    ffl_verdict verdict;
    if (step < 2 && wide < TILE_SIDE) {
        verdict = scan_tile(patch, &p, p.west, p.north, 1);
    } else {
        const plane copy = p; /* so that `p` can stay in registers on the usual path */
        verdict = scan_rows(patch, &copy, ffl_maxi(step, 1));
        if (step > 1 && verdict.error * AT_LEAST - doubt <= patch->limit)
            verdict = scan_rows(patch, &copy, 1);
    }
    const float least = verdict.error * AT_LEAST - doubt, most = verdict.error * AT_MOST + doubt;
    if ((least <= patch->limit) & (most > patch->limit))
        return judge_exactly(patch, a, b, c);
    verdict.error = most;
    return verdict;
}

/* ---- Many triangles, with one in each lane for all but the scans themselves */

/* Scans of one shape are made one after another, so that the ends of their loops are predicted. */
enum { SHAPE_ROWS = 16, SHAPE_COLUMNS = 8, MOST_ACROSS = 3, NO_SCAN = 0, SHAPES = 64, NO_MORE = -1 };

typedef struct scans {
    float terms[HEIGHT_TERMS][FFL_BATCH + FFL_MAX_LANES], doubt[FFL_BATCH];
    int32_t weights[WEIGHT_TERMS][FFL_BATCH + FFL_MAX_LANES];
    int32_t start[FFL_BATCH], step[FFL_BATCH], columns[FFL_BATCH], rows[FFL_BATCH], shape[FFL_BATCH];
    uint32_t origin[FFL_BATCH], key[FFL_BATCH];
} scans;

/* The first and last lines that can hold a sample other than a corner, leaving out the lowest. */
FFL_INLINE void find_span(const vf v[3], vf *first, vf *count, vf *extent)
{
    const vf low = vf_min(v[0], v[1]), high = vf_max(v[0], v[1]);
    const vf least = vf_min(low, v[2]), most = vf_max(high, v[2]);
    *first = least + 1.0f;
    *extent = most - least;
    *count = *extent - vf_min(most - vf_max(low, vf_min(high, v[2])), vf_all(1));
}

FFL_INLINE vi scaled(vf weight)
{
    return (vi)((vu)vi_truncate(weight) << TILE_BITS);
}

/* Products here are whole numbers below 2^24, and so exact. A step of 0 marks a triangle too large. */
FFL_INLINE void prepare_scans(const ffl_patch *patch, const ffl_triangles *t, int i, bool glances,
                              scans *s)
{
    const float width = (float)patch->width;
    vf x[3], y[3], h[3], west, north, columns, rows, wide, tall;
    FFL_UNROLL
    for (int k = 0; k < 3; k++) {
        const vu corner = vu_load(t->corner[k] + i);
        x[k] = vf_from_int((vi)(corner & 0xFFFFu));
        y[k] = vf_from_int((vi)(corner >> 16));
        h[k] = vf_gather(patch->heights, vi_truncate(y[k] * width + x[k]));
    }
    find_span(x, &west, &columns, &wide);
    find_span(y, &north, &rows, &tall);
    const vf b_by_x = y[2] - y[0], b_by_y = x[0] - x[2], c_by_x = y[0] - y[1], c_by_y = x[1] - x[0];
    const vf area = c_by_y * b_by_x - c_by_x * b_by_y, per_area = 1.0f / area, one = vf_all(1);
    const vm is_large = vf_less(vf_all(TILE_SIDE), vf_max(columns, rows));
    const vm is_bare = vf_less(area, vf_all(2)) | vf_less(vf_min(columns, rows), one);
    const vi step = vi_truncate(vf_max(rows * (glances ? 1.01f / GLANCE_ROWS : 0), one));
    const vf down = vf_from_int(step), skipped = vf_from_int((vi)((vu)step >> 1));
    north += skipped;
    rows = (rows - skipped - 1.0f) / down + 1.0f;

    const vf rise_b = (h[1] - h[0]) * per_area, rise_c = (h[2] - h[0]) * per_area;
    const vf by_x = b_by_x * rise_b + c_by_x * rise_c, by_y = b_by_y * rise_b + c_by_y * rise_c;
    const vf east = west - x[0], south = north - y[0];
    vf_store(s->terms[BASE] + i, h[0]);
    vf_store(s->terms[PLANE] + i, east * by_x + south * by_y);
    vf_store(s->terms[PLANE_ACROSS] + i, by_x);
    vf_store(s->terms[PLANE_DOWN] + i, by_y * down);
    vf_store(s->doubt + i, vf_select(is_bare, vf_all(0),
                                     2 * ROUNDING * (rows + (float)SETUP_ROUNDINGS) *
                                         (vf_abs(rise_b) + vf_abs(rise_c)) * (wide * tall)));
    vi_store(s->weights[AREA] + i, scaled(area));
    vi_store(s->weights[B_FIRST] + i, scaled(east * b_by_x + south * b_by_y));
    vi_store(s->weights[C_FIRST] + i, scaled(east * c_by_x + south * c_by_y));
    vi_store(s->weights[B_ACROSS] + i, scaled(b_by_x));
    vi_store(s->weights[C_ACROSS] + i, scaled(c_by_x));
    vi_store(s->weights[A_DOWN] + i, 1 - scaled((b_by_y + c_by_y) * down));
    vi_store(s->weights[B_DOWN] + i, scaled(b_by_y * down));
    vi_store(s->weights[C_DOWN] + i, scaled(c_by_y * down));
    vi_store(s->start + i, vi_truncate(north * width + west));
    vu_store(s->origin + i, (vu)vi_truncate(west) | (vu)vi_truncate(north) << 16);
    vi_store(s->step + i, vi_select(is_large, vi_all(0), step));
    vi_store(s->columns + i, vi_truncate(columns));
    vi_store(s->rows + i, vi_truncate(rows));
    vu_store(s->key + i, vu_all(0));
    const vi across =
        vi_truncate(vf_min((columns - 1.0f) * (1.0f / SHAPE_COLUMNS), vf_all(MOST_ACROSS)));
    vi_store(s->shape + i,
             vi_select(is_bare | is_large, vi_all(NO_SCAN),
                       across * SHAPE_ROWS + vi_truncate(vf_min(rows, vf_all(SHAPE_ROWS - 1)))));
}

static void run_scans(const ffl_patch *patch, int count, scans *s)
{
    int16_t first[SHAPES], next[FFL_BATCH];
    uint64_t shapes = 0;
    memset(first, NO_MORE, sizeof first);
    for (int i = 0; i < count; i++) {
        next[i] = first[s->shape[i]];
        first[s->shape[i]] = (int16_t)i;
        shapes |= (uint64_t)1 << s->shape[i];
    }
    const float *heights = patch->heights;
    const ptrdiff_t width = patch->width;
    const float *terms = (const float *)(const void *)s->terms;
    const int32_t *weights = (const int32_t *)(const void *)s->weights;
    for (shapes &= ~(uint64_t)1; shapes; shapes &= shapes - 1) {
        const int shape = ffl_lowest_bit(shapes);
        if (FFL_LANES == SHAPE_COLUMNS && shape < SHAPE_ROWS)
            for (ptrdiff_t i = first[shape]; i != NO_MORE; i = next[i])
                s->key[i] = scan(heights + s->start[i], width * s->step[i], FFL_LANES, s->rows[i],
                                 terms + i, weights + i, FFL_BATCH + FFL_MAX_LANES);
        else
            for (ptrdiff_t i = first[shape]; i != NO_MORE; i = next[i])
                s->key[i] = scan(heights + s->start[i], width * s->step[i], s->columns[i], s->rows[i],
                                 terms + i, weights + i, FFL_BATCH + FFL_MAX_LANES);
    }
}

/* Returns a bit for each lane that this has not settled. */
FFL_INLINE uint32_t read_scans(const ffl_patch *patch, const scans *s, int i, ffl_triangles *t)
{
    const vu key = vu_load(s->key + i), place = key & (uint32_t)PLACE_MASK;
    const vi step = vi_load(s->step + i);
    const vf error = vf_from_bits(key - place), doubt = vf_load(s->doubt + i);
    const vf limit = vf_all(patch->limit), most = error * AT_MOST + doubt;
    vf_store(t->error + i, most);
    vu_store(t->worst + i, vu_load(s->origin + i) + (place >> TILE_BITS) +
                               ((place & (TILE_SIDE - 1u)) * (vu)step << 16));
    return vm_bits(vm_not(vf_less(limit, error * AT_LEAST - doubt)) &
                   (vf_less(limit, most) | vm_not(vi_equal(step, vi_all(1)))));
}

/* Lists the triangles that passed a glance, and so have no verdict yet. Returns their count. */
static int judge_once(const ffl_patch *patch, ffl_triangles *t, int count, bool glances, scans *s,
                      int16_t *passed)
{
    for (int i = count; i % FFL_LANES; i++)
        for (int k = 0; k < 3; k++)
            t->corner[k][i] = t->corner[k][0];
    for (int i = 0; i < count; i += FFL_LANES)
        prepare_scans(patch, t, i, glances, s);
    run_scans(patch, count, s);
    uint64_t unsettled[FFL_BATCH / 64] = {0};
    for (int i = 0; i < count; i += FFL_LANES)
        unsettled[i / 64] |= (uint64_t)read_scans(patch, s, i, t) << i % 64;

    int passed_count = 0;
    for (int word = 0; word * 64 < count; word++)
        for (uint64_t left = unsettled[word]; left; left &= left - 1) {
            const int i = word * 64 + ffl_lowest_bit(left);
            if (i < count && s->step[i] > 1) {
                passed[passed_count++] = (int16_t)i;
            } else if (i < count) {
                const ffl_verdict verdict = (s->step[i] ? judge_exactly : judge)(
                    patch, ffl_point_of_bits(t->corner[0][i]), ffl_point_of_bits(t->corner[1][i]),
                    ffl_point_of_bits(t->corner[2][i]));
                t->error[i] = verdict.error;
                t->worst[i] = ffl_point_bits(verdict.worst);
            }
        }
    return passed_count;
}

static void judge_many(const ffl_patch *patch, ffl_triangles *triangles, int count, bool glances)
{
    scans s;
    ffl_triangles again;
    int16_t passed[FFL_BATCH];
    count = judge_once(patch, triangles, count, glances, &s, passed);
    if (!count)
        return;
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++)
            again.corner[k][i] = triangles->corner[k][passed[i]];
    judge_once(patch, &again, count, false, &s, passed);
    for (int i = 0; i < count; i++) {
        triangles->error[passed[i]] = again.error[i];
        triangles->worst[passed[i]] = again.worst[i];
    }
}

static int32_t list_vertices(const ffl_patch *patch, ffl_point *list)
{
    enum { RUN = 64 };
    const int32_t *leaving = patch->leaving;
    int32_t count = 0;
    for (int32_t y = 0, width = patch->width; y < patch->height; y++, leaving += width)
        for (int32_t west = 0; west < width; west += RUN) {
            const int run = ffl_mini(width - west, RUN);
            uint64_t bits = 0;
            for (int x = 0; x < run; x += FFL_LANES)
                bits |= (uint64_t)vm_bits(vi_less(vi_all(FFL_NO_EDGE), vi_load(leaving + west + x)))
                        << x;
            for (bits &= UINT64_MAX >> (RUN - run); bits; bits &= bits - 1)
                list[count++] =
                    FFL_LITERAL(ffl_point){(int16_t)(west + ffl_lowest_bit(bits)), (int16_t)y};
        }
    return count;
}

/* As ffl_patch_is_sliver. */
static int32_t list_slivers(const ffl_patch *patch)
{
    const ffl_patch p = *patch;
    int32_t count = 0;
    for (int32_t first = 0; first < p.face_count; first += FFL_BATCH) {
        const int some = ffl_mini(p.face_count - first, FFL_BATCH);
        uint32_t corners[3][FFL_BATCH];
        for (int i = 0; i < some; i++)
            for (int k = 0; k < 3; k++)
                corners[k][i] = ffl_point_bits(p.faces[first + i].corner[k]);
        for (int i = some; i % FFL_LANES; i++)
            corners[0][i] = corners[1][i] = corners[2][i] = 0;
        for (int i = 0; i < some; i += FFL_LANES) {
            vf x[3], y[3], span[3];
            FFL_UNROLL
            for (int k = 0; k < 3; k++) {
                const vu from = vu_load(corners[k] + i), to = vu_load(corners[(k + 1) % 3] + i);
                x[k] = vf_from_int((vi)(to & 0xFFFFu) - (vi)(from & 0xFFFFu));
                y[k] = vf_from_int((vi)(to >> 16) - (vi)(from >> 16));
                span[k] = p.stretch * (x[k] * x[k]) + y[k] * y[k];
            }
            const vf turn = x[0] * y[1] - y[0] * x[1];
            const vm thin = vf_less(turn * turn * p.stretch * vf_min(span[2], vf_min(span[0], span[1])),
                                    FFL_LEAST_SINE_SQUARED * span[0] * span[1] * span[2]);
            for (uint32_t left = vm_bits(thin); left; left &= left - 1) {
                const int32_t face = first + i + ffl_lowest_bit(left);
                if (p.states[face] != FFL_FACE_GONE)
                    p.queue[count++] = face;
            }
        }
    }
    return count;
}

const ffl_adaptive_kernels FFL_KERNELS(ffl_adaptive) = {judge, judge_many, list_vertices, list_slivers};
