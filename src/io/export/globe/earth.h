/* The ellipsoid of WGS 84, and vectors from the Earth's centre. */
#ifndef FFL_IO_EXPORT_EARTH_H
#define FFL_IO_EXPORT_EARTH_H

#include <math.h>
#include <stdint.h>

#define IO_EQUATOR_RADIUS 6378137.0
#define IO_POLE_RADIUS 6356752.314245179
#define IO_RADIAN (M_PI / 180) /* in a degree */

static inline double io_dot(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void io_cross(const double *a, const double *b, double *out)
{
    for (int k = 0; k < 3; k++)
        out[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

/* Returns the length that it had. */
static inline double io_normalize(double *vector)
{
    double length = sqrt(io_dot(vector, vector));
    for (int k = 0; length > 0 && k < 3; k++)
        vector[k] /= length;
    return length;
}

/* Takes from `vector` what lies along the unit vector `up`, and makes the rest a unit vector. */
static inline void io_make_level(double *vector, const double *up)
{
    double rise = io_dot(vector, up);
    for (int k = 0; k < 3; k++)
        vector[k] -= rise * up[k];
    io_normalize(vector);
}

/* The place so high above the ellipsoid, where its normal is `up`. */
static inline void io_over_ellipsoid(const double *up, double height, double *place)
{
    const double flat = IO_POLE_RADIUS * IO_POLE_RADIUS / (IO_EQUATOR_RADIUS * IO_EQUATOR_RADIUS);
    double radius = IO_EQUATOR_RADIUS / sqrt(1 - (1 - flat) * up[2] * up[2]);
    for (int k = 0; k < 3; k++)
        place[k] = ((k == 2 ? flat : 1) * radius + height) * up[k];
}

/* How far the ground bulges over a straight line of `cells` cells, at sample `index` on it. */
static inline double io_bulge(int32_t index, int32_t cells, double spacing)
{
    return (double)index * (cells - index) * spacing * spacing / (2 * IO_EQUATOR_RADIUS);
}

#endif
