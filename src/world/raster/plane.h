/* A plane is a lattice of values that can be read by rectangle, and resampled at any position. Each
 * value follows from its place alone, so how a plane is cut into rectangles changes no bit. */
#ifndef FFL_WORLD_RASTER_PLANE_H
#define FFL_WORLD_RASTER_PLANE_H

#include "world/node.h"

typedef struct ffl_rect {
    int64_t x, z;
    int width, height;
} ffl_rect;

typedef struct ffl_plane ffl_plane;

/* Writes the values of `rect`, packed, in memory with room for a vector to run over. */
typedef ffl_status ffl_plane_maker(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out);

/* What tells one node's planes apart in the cache. */
typedef enum ffl_plane_kind {
    FFL_PLANE_OWN,
    FFL_PLANE_FILLED,
    FFL_PLANE_MEANS,
    FFL_PLANE_REDUCED
} ffl_plane_kind;

struct ffl_plane {
    const ffl_op *op;
    ffl_plane_maker *make;
    int64_t size[2]; /* across and down, from 0; both 0 if the plane is endless */
    int tile_side;   /* of what is kept in the cache; 0 to make each rectangle anew */
    ffl_plane_kind kind;
    int level[2];           /* its cells are 2^level of the finest plane's */
    const ffl_plane *finer; /* for the maker */
};

/* `rect` lies within the plane. Scratch memory is rewound. */
ffl_status ffl_plane_read(ffl_job *job, const ffl_plane *plane, ffl_rect rect, float *out);

typedef enum ffl_kernel { FFL_CATMULL_ROM, FFL_TENT, FFL_B_SPLINE } ffl_kernel;

enum { FFL_MAX_STRETCH = 8 };

/* Position p falls on cell p / cell - first, held to `last` and 0 unless the plane is endless. */
typedef struct ffl_filter {
    ffl_kernel kernel;
    struct ffl_filter_axis {
        double cell, first, last;
        double stretch; /* of the kernel, in cells: from 1 to FFL_MAX_STRETCH */
    } axes[2];
} ffl_filter;

/* Grids and points give the same bits. Values are held to the range of the plane's op. */
ffl_status ffl_plane_resample(ffl_job *job, const ffl_plane *plane, const ffl_filter *filter,
                              const ffl_domain *domain, float *out);

/* Resamples a plane that lies on its op's extent at the domain's spacing, however coarse, without
 * aliasing and in bounded time a sample. */
ffl_status ffl_plane_sample(ffl_job *job, const ffl_plane *plane, ffl_kernel kernel,
                            const ffl_domain *domain, float *out);

/* A maker that gives its `finer` plane, of the same size, with each NaN replaced smoothly. */
ffl_plane_maker ffl_fill_voids;

#endif
