/* Fills voids with a membrane stretched from their rims: a cascadic multigrid.
 * A level starts from the filled level above it, and relaxes a fixed number of times. A sweep
 * carries influence one cell, so a margin of as many cells makes any rectangle exact. */
#include "base/float_mode.h"
#include "base/scalar.h"
#include "world/raster/plane.h"

#include <string.h>

enum {
    SWEEPS = 24,
    MEANS_SIDE = 32, /* small, so that a small void reads little of a large file */
    /* A tile of this level is made straight from the raster. What lies between would flood the cache
       when a void is wide, and push out the coarse tiles, each of which costs a long read. */
    STREAMED_LEVEL = 5
};

/* Richardson's second-order step: near 2 it reaches farthest, near 1 it damps ripples soonest. */
static const float MOMENTUM = 1.65f;

static ffl_rect grown(const ffl_plane *plane, ffl_rect rect, int margin)
{
    int64_t x = ffl_maxl(rect.x - margin, 0), z = ffl_maxl(rect.z - margin, 0);
    return (ffl_rect){x, z, (int)(ffl_minl(rect.x + rect.width + margin, plane->size[0]) - x),
                      (int)(ffl_minl(rect.z + rect.height + margin, plane->size[1]) - z)};
}

/* Whether the raster knows that a rectangle of a level has no data, without reading it. */
static bool is_known_void(const ffl_plane *plane, ffl_rect rect)
{
    const ffl_raster *raster = &plane->op->attachment->raster;
    if (!raster->is_void || raster->heights)
        return false;
    int level = plane->level[0];
    int64_t x = rect.x << level, z = rect.z << level;
    ffl_window part = {x,
                       z,
                       (int32_t)ffl_minl((int64_t)rect.width << level, raster->width - x),
                       (int32_t)ffl_minl((int64_t)rect.height << level, raster->height - z),
                       raster->spacing_x,
                       raster->spacing_z};
    bool is_void;
    FFL_CALL_HOST(FFL_FLOAT_DEFAULT, is_void = raster->is_void(raster->user, &part));
    return is_void;
}

static ffl_status read_uncached(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    ffl_plane chain[STREAMED_LEVEL];
    for (int i = 0; i < STREAMED_LEVEL; i++, plane = plane->finer) {
        chain[i] = *plane;
        chain[i].tile_side = 0;
        chain[i].finer = i + 1 < STREAMED_LEVEL ? &chain[i + 1] : NULL;
    }
    return ffl_plane_read(job, chain, rect, out);
}

/* Each cell is the mean of those of its four children that have data. */
static ffl_status make_means(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    if (plane->level[0] >= STREAMED_LEVEL && is_known_void(plane, rect)) {
        for (int i = 0; i < rect.width * rect.height; i++)
            out[i] = NAN;
        return FFL_OK;
    }
    ffl_rect below =
        grown(plane->finer, (ffl_rect){2 * rect.x, 2 * rect.z, 2 * rect.width, 2 * rect.height}, 0);
    float *children = FFL_SCRATCH(job, float, below.width *below.height);
    if (!children)
        return FFL_FAIL_MEMORY(job->error);
    bool is_streamed = plane->level[0] == STREAMED_LEVEL && !plane->op->attachment->raster.heights;
    FFL_TRY((is_streamed ? read_uncached : ffl_plane_read)(job, plane->finer, below, children));
    for (int j = 0; j < rect.height; j++)
        for (int i = 0; i < rect.width; i++) {
            float sum = 0, count = 0;
            for (int k = 0; k < 4; k++) {
                float child = children[ffl_mini(2 * j + k / 2, below.height - 1) * below.width +
                                       ffl_mini(2 * i + k % 2, below.width - 1)];
                sum += isnan(child) ? 0 : child;
                count += isnan(child) ? 0 : 1;
            }
            *out++ = count > 0 ? sum / count : NAN;
        }
    return FFL_OK;
}

/* The smallest rectangle around the voids; width 0 if there are none. */
static ffl_rect find_voids(const float *values, ffl_rect rect)
{
    int west = rect.width, east = -1, north = rect.height, south = -1;
    for (int j = 0; j < rect.height; j++)
        for (int i = 0; i < rect.width; i++)
            if (isnan(*values++)) {
                west = ffl_mini(west, i);
                east = ffl_maxi(east, i);
                north = ffl_mini(north, j);
                south = j;
            }
    return (ffl_rect){rect.x + west, rect.z + north, ffl_maxi(east - west + 1, 0), south - north + 1};
}

/* The two coarse cells around a fine one, nearer first, counted from `first`. */
static void find_parents(int64_t fine, int64_t first, int count, int parents[2])
{
    parents[0] = (int)(fine / 2 - first);
    parents[1] = ffl_clampi(parents[0] + (fine % 2 ? 1 : -1), 0, count - 1);
}

static ffl_status fill(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out);

static ffl_status guess_from_above(ffl_job *job, const ffl_plane *plane, ffl_rect rect,
                                   const float *known, float *guess)
{
    int level = plane->level[0] + 1;
    ffl_plane means = {
        plane->op,  make_means,      {(plane->size[0] + 1) / 2, (plane->size[1] + 1) / 2},
        MEANS_SIDE, FFL_PLANE_MEANS, {level, level},
        plane};
    ffl_rect above =
        grown(&means, (ffl_rect){rect.x / 2, rect.z / 2, rect.width / 2 + 1, rect.height / 2 + 1}, 1);
    float *coarse = FFL_SCRATCH(job, float, above.width *above.height);
    if (!coarse)
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(fill(job, &means, above, coarse));
    for (int j = 0; j < rect.height; j++) {
        int rows[2], columns[2];
        find_parents(rect.z + j, above.z, above.height, rows);
        const float *near = coarse + rows[0] * above.width, *far = coarse + rows[1] * above.width;
        for (int i = 0; i < rect.width; i++, known++) {
            find_parents(rect.x + i, above.x, above.width, columns);
            *guess++ = !isnan(*known)
                           ? *known
                           : ffl_lerp(ffl_lerp(near[columns[0]], near[columns[1]], 0.25f),
                                      ffl_lerp(far[columns[0]], far[columns[1]], 0.25f), 0.25f);
        }
    }
    return FFL_OK;
}

static inline float relaxed(float known, float before, float west, float east, float north, float south)
{
    float moved = before + MOMENTUM * (0.25f * ((west + east) + (north + south)) - before);
    return isnan(known) ? moved : known;
}

/* `other` holds the values before `now`, and gets those after. Edges are free. */
static void sweep(const float *known, const float *now, float *restrict other, int width, int height)
{
    for (int j = 0; j < height; j++, known += width, now += width, other += width) {
        const float *north = j > 0 ? now - width : now, *south = j + 1 < height ? now + width : now;
        int last = width - 1;
        other[0] = relaxed(known[0], other[0], now[0], now[last > 0], north[0], south[0]);
        for (int i = 1; i < last; i++)
            other[i] = relaxed(known[i], other[i], now[i - 1], now[i + 1], north[i], south[i]);
        if (last > 0)
            other[last] =
                relaxed(known[last], other[last], now[last - 1], now[last], north[last], south[last]);
    }
}

static ffl_status fill(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    FFL_TRY(ffl_plane_read(job, plane, rect, out));
    ffl_rect voids = find_voids(out, rect);
    if (!voids.width)
        return FFL_OK;
    ffl_rect work = grown(plane, voids, SWEEPS);
    int count = work.width * work.height;
    float *known = FFL_SCRATCH(job, float, count);
    float *turns[2] = {FFL_SCRATCH(job, float, count), FFL_SCRATCH(job, float, count)};
    if (!known || !turns[0] || !turns[1])
        return FFL_FAIL_MEMORY(job->error);
    FFL_TRY(ffl_plane_read(job, plane, work, known));
    if (plane->size[0] * plane->size[1] == 1) { /* nothing has data */
        float sea = (float)ffl_clampd(0, plane->op->low, plane->op->high);
        for (int i = 0; i < count; i++)
            turns[0][i] = isnan(known[i]) ? sea : known[i];
    } else {
        FFL_TRY(guess_from_above(job, plane, work, known, turns[0]));
    }
    memcpy(turns[1], turns[0], (size_t)count * sizeof(float));
    for (int turn = 0; turn < SWEEPS; turn++)
        sweep(known, turns[turn % 2], turns[1 - turn % 2], work.width, work.height);
    for (int64_t z = voids.z; z < voids.z + voids.height; z++)
        memcpy(out + (z - rect.z) * rect.width + (voids.x - rect.x),
               turns[SWEEPS % 2] + (z - work.z) * work.width + (voids.x - work.x),
               (size_t)voids.width * sizeof(float));
    return FFL_OK;
}

ffl_status ffl_fill_voids(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    return fill(job, plane->finer, rect, out);
}
