/* The parts of a step along a bearing, from 0 to 360 degrees, by arithmetic alone. */
#ifndef FFL_EROSION_BEARING_H
#define FFL_EROSION_BEARING_H

/* Takes bearings from -90 too. */
static inline double ffl_east_of(double degrees)
{
    const double folded = degrees > 270 ? degrees - 360 : degrees > 90 ? 180 - degrees : degrees;
    const double a = folded * 0.017453292519943295, a2 = a * a;
    return a * (1 - a2 / 6 * (1 - a2 / 20 * (1 - a2 / 42 * (1 - a2 / 72))));
}

static inline double ffl_north_of(double degrees)
{
    return ffl_east_of(degrees > 180 ? degrees - 270 : 90 - degrees);
}

#endif
