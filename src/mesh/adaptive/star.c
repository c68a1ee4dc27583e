#include "base/bits.h"
#include "mesh/adaptive/kernels.h"

#include <string.h>

const uint8_t FFL_CAP_SHAPES[FFL_STAR_MOST + 1][8][2] = {
    [3] = {{1, 2}},
    [4] = {{1, 2}},
    [5] = {{1, 3}, {1, 2}},
    [6] = {{2, 4}, {1, 3}, {1, 4}, {1, 2}},
    [7] = {{2, 4}, {1, 4}, {1, 3}, {1, 5}, {1, 2}},
    [8] = {{2, 5}, {2, 4}, {1, 4}, {1, 5}, {1, 3}, {1, 6}, {1, 2}},
};

enum { UNKNOWN = -1, IMPOSSIBLE = -2 };

/* The search for a triangulation of a star's rim, by dynamic programming. Pocket (i, j) is the polygon
 * of the rim's vertices from i round to j. Triangles that all turn the right way cannot overlap. */
typedef struct search {
    ffl_patch *patch;
    const ffl_star *star;
    int used;                                   /* of the star's faces */
    int16_t apex[FFL_STAR_MOST][FFL_STAR_MOST]; /* of the triangle on each pocket's mouth */
    float error[FFL_STAR_MOST][FFL_STAR_MOST];
} search;

static inline int round_rim(const ffl_star *star, int i)
{
    return i < star->count ? i : i - star->count;
}

static inline bool fits(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c, float *error)
{
    *error = patch->kernels->judge(patch, a, b, c).error;
    return *error <= patch->limit;
}

static inline void set_fitting(ffl_patch *patch, int32_t face, float error)
{
    patch->states[face] = FFL_FACE_FITS;
    patch->faces[face].verdict.error = error;
    for (int k = 0; k < 3; k++)
        patch->leaving[ffl_patch_index(patch, patch->faces[face].corner[k])] = 4 * face + k;
}

static bool search_pocket(search *s, int i, int j);

static inline bool can_fill(search *s, int i, int j)
{
    return round_rim(s->star, i + 1) == j || search_pocket(s, i, j);
}

static bool search_pocket(search *s, int i, int j)
{
    if (s->apex[i][j] != UNKNOWN)
        return s->apex[i][j] != IMPOSSIBLE;
    const ffl_point *rim = s->star->rim;
    for (int k = round_rim(s->star, i + 1); k != j; k = round_rim(s->star, k + 1))
        if (!ffl_patch_is_sliver(s->patch, rim[i], rim[k], rim[j]) && can_fill(s, i, k) &&
            can_fill(s, k, j) && fits(s->patch, rim[i], rim[k], rim[j], &s->error[i][j])) {
            s->apex[i][j] = (int16_t)k;
            return true;
        }
    s->apex[i][j] = IMPOSSIBLE;
    return false;
}

/* Makes the faces of a pocket, and returns the edge from j to i. */
static int32_t fill(search *s, int i, int j)
{
    const ffl_star *star = s->star;
    if (round_rim(star, i + 1) == j)
        return star->past[i];
    int32_t face = star->spoke[s->used++] >> 2, k = s->apex[i][j];
    ffl_point *corner = s->patch->faces[face].corner;
    corner[0] = star->rim[i];
    corner[1] = star->rim[k];
    corner[2] = star->rim[j];
    set_fitting(s->patch, face, s->error[i][j]);
    ffl_patch_join(s->patch, 4 * face, fill(s, i, k));
    ffl_patch_join(s->patch, 4 * face + 1, fill(s, k, j));
    return 4 * face + 2;
}

/* The centre is the sample most likely to be too far, so the search starts with the triangle over it.
 */
bool ffl_star_remove(ffl_patch *patch, const ffl_star *star)
{
    uint64_t caps = patch->kernels->find_caps(patch, star);
    if (!caps)
        return false;
    search s;
    s.patch = patch;
    s.star = star;
    s.used = 0;
    memset(s.apex, UNKNOWN, sizeof s.apex);
    for (; caps; caps &= caps - 1) {
        int bit = ffl_lowest_bit(caps), i = bit % 8;
        const uint8_t *shape = FFL_CAP_SHAPES[star->count][bit / 8];
        int j = round_rim(star, i + shape[0]), k = round_rim(star, i + shape[1]);
        float error;
        if (!can_fill(&s, i, j) || !can_fill(&s, j, k) || !can_fill(&s, k, i) ||
            !fits(patch, star->rim[i], star->rim[j], star->rim[k], &error))
            continue;
        s.apex[i][k] = (int16_t)j;
        s.error[i][k] = error;
        int32_t mouth = fill(&s, i, k);
        ffl_patch_join(patch, mouth, fill(&s, k, i));
        patch->states[star->spoke[s.used] >> 2] = FFL_FACE_GONE;
        patch->states[star->spoke[s.used + 1] >> 2] = FFL_FACE_GONE;
        patch->leaving[ffl_patch_index(patch, star->centre)] = FFL_NO_EDGE;
        return true;
    }
    return false;
}

bool ffl_star_move(ffl_patch *patch, ffl_star *star, ffl_point to)
{
    bool spoilt = false;
    for (int i = 0; i < star->count; i++)
        spoilt |= ffl_patch_is_sliver(patch, star->rim[i], star->rim[i + 1], to);
    if (spoilt)
        return false;
    float errors[FFL_STAR_MOST];
    for (int i = 0; i < star->count; i++)
        if (!fits(patch, star->rim[i], star->rim[i + 1], to, &errors[i]))
            return false;
    patch->leaving[ffl_patch_index(patch, star->centre)] = FFL_NO_EDGE;
    for (int i = 0; i < star->count; i++) {
        patch->faces[star->spoke[i] >> 2].corner[star->spoke[i] & 3] = to;
        set_fitting(patch, star->spoke[i] >> 2, errors[i]);
    }
    star->centre = to;
    return true;
}

bool ffl_star_flip(ffl_patch *patch, const ffl_star *star, int spoke)
{
    ffl_point before = star->rim[(spoke ? spoke : star->count) - 1], after = star->rim[spoke + 1];
    ffl_point end = star->rim[spoke];
    float inner, outer;
    if (ffl_patch_is_sliver(patch, star->centre, before, after) ||
        ffl_patch_is_sliver(patch, before, end, after) || !fits(patch, before, end, after, &outer) ||
        !fits(patch, star->centre, before, after, &inner))
        return false;
    int32_t edge = star->spoke[spoke], twin = ffl_patch_twin(patch, edge);
    ffl_patch_flip(patch, edge);
    set_fitting(patch, edge >> 2, inner);
    set_fitting(patch, twin >> 2, outer);
    return true;
}
