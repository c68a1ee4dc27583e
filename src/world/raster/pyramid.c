/* Coarse views of a finite plane. Each axis has its own level, since cells need not be square. A level
 * is made from one up to three finer, so the chain is short and little is redone after an eviction. */
#include "base/scalar.h"
#include "world/raster/plane.h"

enum {
    LEVELS_IN_STEP = 3,
    MIN_LEVEL_CELLS = 2,
    /* A level's tile covers about this many of the finest cells, so that a few coarse samples read
       little. */
    TILE_SPAN = 256,
    MIN_TILE_SIDE = 8
};
_Static_assert(1 << LEVELS_IN_STEP <= FFL_MAX_STRETCH, "a step must fit the filter");

/* A spacing this near to a level's own is that level's, but for rounding. */
static const double SAME_SPACING = 1e-6;
/* How far past its last sample a level may be asked: at 1, that sample would have no weight. */
static const double MAX_OVERHANG = 0.99;

static ffl_plane_maker reduce;

static ffl_plane level_of(const ffl_plane *finest, const int level[2])
{
    if (!level[0] && !level[1])
        return *finest;
    int side = ffl_maxi(TILE_SPAN >> ffl_maxi(level[0], level[1]), MIN_TILE_SIDE);
    ffl_plane plane = {finest->op,           reduce, .tile_side = side, FFL_PLANE_REDUCED,
                       {level[0], level[1]}, finest};
    for (int axis = 0; axis < 2; axis++)
        plane.size[axis] = ((finest->size[axis] - 1) >> level[axis]) + 1;
    return plane;
}

static ffl_status reduce(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out)
{
    int level[2],
        base = (ffl_maxi(plane->level[0], plane->level[1]) - 1) / LEVELS_IN_STEP * LEVELS_IN_STEP;
    ffl_filter filter = {.kernel = FFL_CATMULL_ROM};
    for (int axis = 0; axis < 2; axis++) {
        level[axis] = ffl_mini(plane->level[axis], base);
        double ratio = 1 << (plane->level[axis] - level[axis]);
        filter.axes[axis] =
            (struct ffl_filter_axis){1 / ratio, 0, (double)plane->size[axis] * ratio, ratio};
    }
    ffl_plane source = level_of(plane->finer, level);
    return ffl_plane_resample(job, &source, &filter,
                              &(ffl_domain){.window = {rect.x, rect.z, rect.width, rect.height, 1, 1}},
                              out);
}

/* `first`, `count` and `cell` are the finest plane's. Returns the level. */
static int choose_level(int64_t first, int64_t count, double cell, double spacing,
                        struct ffl_filter_axis *along)
{
    int level = 0;
    double ratio = spacing / cell, span = 1;
    while (ratio > 2 - SAME_SPACING && (count - 1) >> (level + 1) >= MIN_LEVEL_CELLS) {
        /* Each level holds a little aliasing near its finest waves, which a filter of less than twice
         * its cell would let through. */
        if (ratio > 2 + 2 * SAME_SPACING && ratio < 4 - 2 * SAME_SPACING)
            break;
        ratio /= 2;
        span *= 2;
        level++;
    }
    along->cell = cell * span;
    along->first = (double)first / span;
    along->last = ffl_mind((double)(count - 1) / span, (double)((count - 1) >> level) + MAX_OVERHANG);
    along->stretch = ratio < 1 + SAME_SPACING ? 1 : ffl_mind(ratio, FFL_MAX_STRETCH);
    return level;
}

ffl_status ffl_plane_sample(ffl_job *job, const ffl_plane *plane, ffl_kernel kernel,
                            const ffl_domain *domain, float *out)
{
    const ffl_window *extent = &plane->op->extent, *asked = &domain->window;
    ffl_filter filter = {.kernel = kernel};
    int level[2] = {choose_level(extent->column, extent->width, extent->spacing_x, asked->spacing_x,
                                 &filter.axes[0]),
                    choose_level(extent->row, extent->height, extent->spacing_z, asked->spacing_z,
                                 &filter.axes[1])};
    ffl_plane source = level_of(plane, level);
    return ffl_plane_resample(job, &source, &filter, domain, out);
}
