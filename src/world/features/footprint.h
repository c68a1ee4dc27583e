/* Where a feature is: a circle, a polygon, or a strip along a smooth line. Every answer follows from
 * the position alone, so windows and points agree to the bit. */
#ifndef FFL_WORLD_FEATURES_FOOTPRINT_H
#define FFL_WORLD_FEATURES_FOOTPRINT_H

#include "base/simd.h"
#include "world/swath.h"

typedef enum ffl_footprint_form {
    FFL_FOOTPRINT_CIRCLE,
    FFL_FOOTPRINT_POLYGON,
    FFL_FOOTPRINT_LINE
} ffl_footprint_form;

typedef struct ffl_corner {
    double x, z;
    double along; /* metres from the first */
} ffl_corner;

typedef struct ffl_footprint {
    ffl_footprint_form form;
    double x, z;   /* a circle's centre; otherwise the middle of the bounds */
    double radius; /* of a circle; half a line's width; 0 for a polygon */
    ffl_area bounds;
    /* The recipe's points as x, z, x, z, ..., less any that repeat the one before. */
    double *points;
    size_t point_count;
    /* A polygon's, with the first again at the end; or those of the short chords of a line's curve,
     * which passes through each point. A circle has none. */
    ffl_corner *corners;
    size_t corner_count;
    ffl_area *boxes; /* a tree over the sides */
} ffl_footprint;

ffl_footprint ffl_footprint_circle(double x, double z, double radius);

/* A polygon, or a line with this `radius`. Fails if there are too few distinct points. Free the place
 * either way. */
ffl_status ffl_footprint_through(ffl_context *context, ffl_footprint_form form, const double *points,
                                 size_t point_count, double radius, ffl_footprint *place,
                                 ffl_error *error);
void ffl_footprint_free(ffl_context *context, ffl_footprint *place);

/* The nearest point of a polygon's outline or a line's middle, or a circle's centre. */
typedef struct ffl_nearest {
    double x, z;
    double distance;
    double along; /* metres from the first corner */
    size_t side;  /* it lies between this corner and the next */
} ffl_nearest;

/* False if it is farther than `limit`, which makes the search quick. */
bool ffl_footprint_nearest(const ffl_footprint *place, double x, double z, double limit,
                           ffl_nearest *nearest);

/* Metres past the place's edge, negative within it, and held to `limit` either way. */
double ffl_footprint_distance(const ffl_footprint *place, double x, double z, double limit);

static inline ffl_area ffl_area_grown(ffl_area a, double by)
{
    return FFL_LITERAL(ffl_area){a.west - by, a.north - by, a.east + by, a.south + by};
}

static inline ffl_area ffl_area_joined(ffl_area a, ffl_area b)
{
    return FFL_LITERAL(ffl_area){ffl_mind(a.west, b.west), ffl_mind(a.north, b.north),
                                 ffl_maxd(a.east, b.east), ffl_maxd(a.south, b.south)};
}

static inline bool ffl_areas_meet(ffl_area a, ffl_area b)
{
    return a.west <= b.east && b.west <= a.east && a.north <= b.south && b.north <= a.south;
}

static inline double ffl_area_span(ffl_area a)
{
    return ffl_maxd(a.east - a.west, a.south - a.north);
}

/* The samples of a domain that lie in an area:
 *     for (ffl_samples s = ffl_samples_in(domain, area); ffl_samples_next(&s);) heights[s.index] = ...
 */
typedef struct ffl_samples {
    size_t index;
    double x, z;

    const ffl_domain *domain;
    ffl_area area;
    int first_column, end_column, end_row;
    int column, row;
} ffl_samples;

ffl_samples ffl_samples_in(const ffl_domain *domain, ffl_area area);

static inline bool ffl_samples_next(ffl_samples *s)
{
    const ffl_domain *d = s->domain;
    const ffl_window *w = &d->window;
    for (; s->row < s->end_row; s->row++, s->column = s->first_column)
        while (s->column < s->end_column) {
            int i = s->column++;
            s->x = d->x ? d->x[i] : ((double)w->column + i) * w->spacing_x;
            s->z = d->x ? d->z[i] : (double)(w->row + s->row) * w->spacing_z;
            s->index = (size_t)s->row * (size_t)w->width + (size_t)i;
            if (s->x >= s->area.west && s->x <= s->area.east && s->z >= s->area.north &&
                s->z <= s->area.south)
                return true;
        }
    return false;
}

#endif
