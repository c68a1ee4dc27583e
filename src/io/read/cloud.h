/* Point clouds: points are gathered in a temporary file, and a smooth surface through them is read as a
 * grid. Memory does not grow with their number. */
#ifndef FFL_IO_READ_CLOUD_H
#define FFL_IO_READ_CLOUD_H

#include "io/output.h"
#include "io/read/grid.h"

#include <math.h>

/* What a point may be used for. */
typedef enum io_point_kind {
    IO_GROUND,
    IO_WATER,    /* its surface, which stands for the ground unless the bed was surveyed too */
    IO_UNSORTED, /* used if no point is known to be ground */
    IO_ALOFT,    /* plants, buildings and returns before the last: used if there is nothing else */
    IO_NOISE,
    IO_POINT_KINDS
} io_point_kind;

typedef struct io_point {
    double at[2]; /* east and north */
    float height; /* NaN for a void */
    uint32_t line : 29, kind : 3;
} io_point;

typedef struct io_box {
    double low[2], high[2];
} io_box;

#define IO_EMPTY_BOX ((io_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

static inline void ffl_io_box_add(io_box *box, const double at[2])
{
    for (int axis = 0; axis < 2; axis++) {
        box->low[axis] = at[axis] < box->low[axis] ? at[axis] : box->low[axis];
        box->high[axis] = at[axis] > box->high[axis] ? at[axis] : box->high[axis];
    }
}

/* Starts as all zeros. Free it in any case. */
typedef struct io_cloud {
    uint64_t count, counts[IO_POINT_KINDS]; /* of the points that were kept */
    bool has_bed;                           /* some of the ground lies under water */
    bool is_pool;                           /* of other clouds, and has only the points that count */
    bool is_scan; /* its points are measurements with noise, where in a survey each one matters */

    io_output spool; /* holds the full blocks, if there are any */
    io_box *boxes;   /* around each of those */
    size_t block_count;
    io_point *last, *spare; /* the block that is being filled, and room to read one */
} io_cloud;

/* The kind of a point of that ASPRS class. The newer classes meant other things before LAS 1.4. */
io_point_kind ffl_io_cloud_classify(io_cloud *cloud, int class_number, bool has_new_classes,
                                    bool is_last_return);

ffl_status ffl_io_cloud_add(io_cloud *cloud, io_point point, ffl_error *error);

/* The kinds of point that make its ground, with a bit for each. */
unsigned ffl_io_cloud_kinds(const io_cloud *cloud);

/* Adds those points of `part` to a pool. */
ffl_status ffl_io_cloud_pour(const io_cloud *part, io_cloud *pool, ffl_error *error);

void ffl_io_cloud_free(io_cloud *cloud);

/* Gives the points in their order, a block at a time. Blocks that miss `near` are passed over, unless
 * it is NULL. */
typedef ffl_status io_point_visitor(void *user, const io_point *points, size_t count, ffl_error *error);
ffl_status ffl_io_cloud_visit(const io_cloud *cloud, const io_box *near, io_point_visitor *visit,
                              void *user, ffl_error *error);

/* Opens the grid. `grid->format` must already name the file's format, and gets more words. */
ffl_status ffl_io_cloud_to_grid(const io_cloud *cloud, const io_input *input, io_grid *grid,
                                ffl_error *error);

/* ---- The steps of that */

/* Which points count, and the nodes of their grid. Node (i, j) is at (first + (i, j)) * spacing, so j
 * runs north. */
typedef struct io_cloud_plan {
    unsigned kinds; /* a bit for each */
    double nodata;  /* NaN if none was given */
    io_box trusted; /* points outside are strays */
    uint64_t used, strays;
    float lowest, highest;

    double spacing, first[2];
    double nodes_a_point; /* along an axis: over 1 if the grid is finer than the points */
    int32_t size[2];
    bool is_dense; /* so a point that all around it gainsay is wrong */
} io_cloud_plan;

static inline bool ffl_io_plan_uses(const io_cloud_plan *plan, const io_point *point)
{
    float z = point->height;
    const io_box *box = &plan->trusted;
    bool is_void = isnan(plan->nodata) ? z == -9999 || z == -32767 || z == -32768 || z == -99999
                                       : z == (float)plan->nodata;
    return plan->kinds >> point->kind & 1 && fabsf(z) <= 1e9f && !is_void &&
           point->at[0] >= box->low[0] && point->at[0] <= box->high[0] && point->at[1] >= box->low[1] &&
           point->at[1] <= box->high[1];
}

ffl_status ffl_io_plan_cloud(const io_cloud *cloud, const io_input *input, io_cloud_plan *plan,
                             ffl_error *error);

/* Writes a float for each node to the start of an open spool, south row first. */
ffl_status ffl_io_fit_cloud(const io_cloud *cloud, const io_cloud_plan *plan, io_output *heights,
                            ffl_error *error);

#endif
