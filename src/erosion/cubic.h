/* Reading a plane between its samples. */
#ifndef FFL_EROSION_CUBIC_H
#define FFL_EROSION_CUBIC_H

/* Catmull-Rom, from p[0] to p[1]. It also reads p[-1] and p[2]. */
static inline float ffl_cubic(const float *p, float u)
{
    const float a = p[-1], b = p[0], c = p[1], d = p[2];
    return b + 0.5f * u * (c - a + u * (2 * a - 5 * b + 4 * c - d + u * (3 * (b - c) + d - a)));
}

#endif
