/* A block's fixed vertices. Each side is simplified on its own, as a curve, so blocks and tiles agree
 * on it without meeting. */
#include "base/scalar.h"
#include "mesh/adaptive/steps.h"

/* A short segment means fine detail, so the next ones grow by about this factor, and no faster. */
enum { GRADE = 5 };

/* The farthest sample, up to `last`, that one segment from `first` can reach. Each sample on the way
 * narrows the range of slopes that pass near enough to it. */
static int reach(const float *heights, ptrdiff_t stride, int first, int last, double tolerance)
{
    double least = -HUGE_VAL, most = HUGE_VAL;
    int farthest = first + 1;
    for (int i = first + 1; i <= last && least <= most; i++) {
        double rise = (double)heights[i * stride] - heights[first * stride], run = i - first;
        if (rise / run >= least && rise / run <= most)
            farthest = i;
        least = ffl_maxd(least, (rise - tolerance) / run);
        most = ffl_mind(most, (rise + tolerance) / run);
    }
    return farthest;
}

static void pin(ffl_pins *pins, const ffl_cover *cover, int x, int y)
{
    if (ffl_cover_place(cover, x, y) != FFL_PLACE_OFF)
        pins->points[pins->count++] = (ffl_point){(int16_t)x, (int16_t)y};
}

static int next_mark(const uint8_t *marks, int at)
{
    while (!marks[++at])
        continue;
    return at;
}

/* Splits segments that are far longer than the one beside them. Returns whether it did. */
static bool grade(uint8_t *marks, int end)
{
    bool changed = false;
    for (int before = 0, at = next_mark(marks, 0), after; at < end; before = at, at = after) {
        after = next_mark(marks, at);
        int shorter = ffl_mini(at - before, after - at), longer = after - before - shorter;
        if (longer > 2 * GRADE * shorter) {
            marks[at + GRADE * (at - before == shorter ? shorter : -shorter)] = 1;
            changed = true;
        }
    }
    return changed;
}

/* All but the two ends of the side that runs south, or else east, from (x, y). */
static void pin_side(const ffl_patch *patch, const ffl_cover *cover, int x, int y, bool south,
                     ffl_side side, ffl_pins *pins)
{
    const float *heights = patch->heights + y * patch->width + x;
    int dx = !south, dy = south, end = (south ? patch->height : patch->width) - 1;
    double tolerance = side.share * patch->bound;
    uint8_t marks[FFL_PATCH_MAX_CELLS + 1] = {0};
    for (int at = 1; at < end; at++)
        marks[at] =
            (side.splits && side.splits[at]) || ffl_cover_near_hole(cover, x + dx * at, y + dy * at);
    marks[end] = 1;
    do {
        for (int at = 0; at < end; marks[at] = 1)
            at = reach(heights, south ? patch->width : 1, at, next_mark(marks, at), tolerance);
    } while (grade(marks, end));
    for (int at = next_mark(marks, 0); at < end; at = next_mark(marks, at))
        pin(pins, cover, x + dx * at, y + dy * at);
}

ffl_status ffl_choose_pins(const ffl_patch *patch, const ffl_cover *cover, const ffl_side *sides,
                           ffl_pins *pins)
{
    int east = patch->width - 1, south = patch->height - 1;
    int most = cover->holes ? patch->width * patch->height : 2 * (east + south);
    *pins = (ffl_pins){FFL_SCRATCH(patch->job, ffl_point, most), 0};
    if (!pins->points)
        return FFL_FAIL_MEMORY(patch->job->error);
    for (int corner = 0; corner < 4; corner++)
        pin(pins, cover, corner & 1 ? east : 0, corner & 2 ? south : 0);
    pin_side(patch, cover, 0, 0, false, sides[0], pins);
    pin_side(patch, cover, east, 0, true, sides[1], pins);
    pin_side(patch, cover, 0, south, false, sides[2], pins);
    pin_side(patch, cover, 0, 0, true, sides[3], pins);
    for (int y = 1; cover->holes && y < south; y++)
        for (int x = 1; x < east; x++)
            if (ffl_cover_place(cover, x, y) == FFL_PLACE_OUTLINE)
                pin(pins, cover, x, y);
    return FFL_OK;
}

/* The rim of a hole is made of cells' sides and diagonals, and no other vertex is in or on the circle
 * round any of them. So it is among the Delaunay edges, and each face is all covered or all hole. */
static void cut_holes(ffl_patch *patch, const ffl_cover *cover)
{
    for (int32_t face = 0; face < patch->face_count; face++) {
        const ffl_point *c = patch->faces[face].corner;
        if (ffl_cover_holds(cover, 2 * (c[0].x + c[1].x + c[2].x), 2 * (c[0].y + c[1].y + c[2].y)))
            continue;
        patch->states[face] = FFL_FACE_GONE;
        for (int k = 0; k < 3; k++)
            if (patch->faces[face].twin[k] != FFL_NO_EDGE)
                ffl_patch_join(patch, patch->faces[face].twin[k], FFL_NO_EDGE);
    }
}

ffl_status ffl_span_pins(ffl_patch *patch, const ffl_cover *cover, const ffl_pins *pins)
{
    FFL_TRY(ffl_patch_reset(patch));
    int32_t step = 1, face = 0;
    while (2 * step <= pins->count)
        step *= 2;
    /* From coarse to fine: points added in order along a line would each flip most edges. */
    for (; step > 0; step /= 2) {
        for (int32_t i = step - 1; i < pins->count; i += 2 * step) {
            ffl_point p = pins->points[i];
            if (p.x % (patch->width - 1) == 0 && p.y % (patch->height - 1) == 0)
                continue;
            face = ffl_patch_locate(patch, face, p);
            FFL_TRY(ffl_patch_insert(patch, face, p));
        }
        FFL_TRY(ffl_job_poll(patch->job));
    }
    if (cover->holes)
        cut_holes(patch, cover);
    return FFL_OK;
}
