/* The samples of a domain that lie in a rectangle around a straight segment: the one means by which
 * stamps and features reach the ground. A sample is in or out, and gets its distances, by its own
 * position alone, so tiles, points and whole windows agree to the bit. */
#ifndef FFL_WORLD_SWATH_H
#define FFL_WORLD_SWATH_H

#include "base/scalar.h"
#include "world/node.h"

typedef struct ffl_segment {
    double x, z;
    double east, south; /* a unit vector; east if the length is 0 */
    double length;
} ffl_segment;

ffl_segment ffl_segment_between(double from_x, double from_z, double to_x, double to_z);

/* The bounds of a domain's samples. */
ffl_area ffl_domain_area(const ffl_domain *domain);

typedef struct ffl_swath {
    /* After each call to `next`: the sample, and its place from the segment's start. */
    size_t index;
    double along, across;

    const ffl_domain *domain;
    const ffl_segment *segment;
    double beside, beyond;
    int first_column, end_column, end_row;
    int column, row;
} ffl_swath;

/* The rectangle reaches `beside` metres to each side of the segment, and `beyond` past each end. */
ffl_swath ffl_swath_of(const ffl_domain *domain, const ffl_segment *segment, double beside,
                       double beyond);

static inline bool ffl_swath_next(ffl_swath *s)
{
    const ffl_domain *d = s->domain;
    const ffl_window *w = &d->window;
    const ffl_segment *g = s->segment;
    for (; s->row < s->end_row; s->row++, s->column = s->first_column)
        while (s->column < s->end_column) {
            int i = s->column++;
            double x = (d->x ? d->x[i] : ((double)w->column + i) * w->spacing_x) - g->x;
            double z = (d->x ? d->z[i] : (double)(w->row + s->row) * w->spacing_z) - g->z;
            s->along = x * g->east + z * g->south;
            s->across = z * g->east - x * g->south;
            if (s->along < -s->beyond || s->along > g->length + s->beyond ||
                fabs(s->across) > s->beside)
                continue;
            s->index = (size_t)s->row * (size_t)w->width + (size_t)i;
            return true;
        }
    return false;
}

/* From the sample to the nearest point of the segment. */
static inline double ffl_swath_distance(const ffl_swath *s)
{
    double past = s->along - ffl_clampd(s->along, 0, s->segment->length);
    return sqrt(past * past + s->across * s->across);
}

#endif
