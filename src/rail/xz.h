/* Points, directions and rectangles on the map. */
#ifndef FFL_RAIL_XZ_H
#define FFL_RAIL_XZ_H

#include "base/scalar.h"
#include "farfell/world.h"

#include <stdbool.h>

typedef struct ffl_xz {
    double x, z;
} ffl_xz;

static inline ffl_xz xz_add(ffl_xz a, ffl_xz b)
{
    return (ffl_xz){a.x + b.x, a.z + b.z};
}

static inline ffl_xz xz_sub(ffl_xz a, ffl_xz b)
{
    return (ffl_xz){a.x - b.x, a.z - b.z};
}

static inline ffl_xz xz_scale(ffl_xz a, double factor)
{
    return (ffl_xz){a.x * factor, a.z * factor};
}

/* from + direction * distance */
static inline ffl_xz xz_step(ffl_xz from, ffl_xz direction, double distance)
{
    return xz_add(from, xz_scale(direction, distance));
}

static inline double xz_dot(ffl_xz a, ffl_xz b)
{
    return a.x * b.x + a.z * b.z;
}

/* Positive if `b` points to the left of `a`, seen from above. */
static inline double xz_leftward(ffl_xz a, ffl_xz b)
{
    return a.z * b.x - a.x * b.z;
}

static inline double xz_length(ffl_xz a)
{
    return sqrt(xz_dot(a, a));
}

static inline double xz_distance(ffl_xz a, ffl_xz b)
{
    return xz_length(xz_sub(a, b));
}

/* East, if `a` is nothing. */
static inline ffl_xz xz_unit(ffl_xz a)
{
    double length = xz_length(a);
    return length > 0 ? (ffl_xz){a.x / length, a.z / length} : (ffl_xz){1, 0};
}

static inline ffl_xz xz_right_of(ffl_xz a)
{
    return (ffl_xz){-a.z, a.x};
}

/* `a`, turned to the right by a share of a circle from -1 to 1. A series, as libm's bits vary. */
static inline ffl_xz xz_turned(ffl_xz a, double share)
{
    double angle = 6.283185307179586 * share;
    ffl_xz sum = a;
    for (int n = 1; n < 40; n++) {
        a = xz_scale(xz_right_of(a), angle / n);
        sum = xz_add(sum, a);
    }
    return sum;
}

static inline ffl_area bounds_at(ffl_xz p)
{
    return (ffl_area){p.x, p.z, p.x, p.z};
}

static inline ffl_area bounds_with(ffl_area b, ffl_xz p)
{
    return (ffl_area){ffl_mind(b.west, p.x), ffl_mind(b.north, p.z), ffl_maxd(b.east, p.x),
                      ffl_maxd(b.south, p.z)};
}

static inline ffl_area bounds_joined(ffl_area a, ffl_area b)
{
    return bounds_with(bounds_with(a, (ffl_xz){b.west, b.north}), (ffl_xz){b.east, b.south});
}

static inline ffl_area bounds_grown(ffl_area b, double margin)
{
    return (ffl_area){b.west - margin, b.north - margin, b.east + margin, b.south + margin};
}

/* The same area, measured from `origin`. */
static inline ffl_area bounds_from(ffl_area b, ffl_xz origin)
{
    return (ffl_area){b.west - origin.x, b.north - origin.z, b.east - origin.x, b.south - origin.z};
}

static inline ffl_area bounds_overlap(ffl_area a, ffl_area b)
{
    return (ffl_area){ffl_maxd(a.west, b.west), ffl_maxd(a.north, b.north), ffl_mind(a.east, b.east),
                      ffl_mind(a.south, b.south)};
}

static inline bool bounds_meet(ffl_area a, ffl_area b)
{
    return a.west <= b.east && b.west <= a.east && a.north <= b.south && b.north <= a.south;
}

/* How far `p` is outside; negative inside. */
static inline double bounds_beyond(ffl_area b, ffl_xz p)
{
    return ffl_maxd(ffl_maxd(b.west - p.x, p.x - b.east), ffl_maxd(b.north - p.z, p.z - b.south));
}

#endif
