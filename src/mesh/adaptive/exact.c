/* The slow and sure comparison of a triangle with its samples, for when floats are too close to call.
 */
#include "base/scalar.h"
#include "mesh/adaptive/kernels.h"

double ffl_exact_error(const ffl_patch *patch, ffl_point a, ffl_point b, ffl_point c, bool inner_only,
                       ffl_point *worst)
{
    int west = ffl_maxi(ffl_mini(a.x, ffl_mini(b.x, c.x)), inner_only);
    int north = ffl_maxi(ffl_mini(a.y, ffl_mini(b.y, c.y)), inner_only);
    int east = ffl_mini(ffl_maxi(a.x, ffl_maxi(b.x, c.x)), patch->width - 1 - inner_only);
    int south = ffl_mini(ffl_maxi(a.y, ffl_maxi(b.y, c.y)), patch->height - 1 - inner_only);
    int32_t area = ffl_turn(a, b, c);
    double base = ffl_patch_height(patch, a), most = 0;
    double rise_b = ffl_patch_height(patch, b) - base, rise_c = ffl_patch_height(patch, c) - base;
    *worst = a;
    for (int y = north; y <= south; y++)
        for (int x = west; x <= east; x++) {
            ffl_point p = {(int16_t)x, (int16_t)y};
            int32_t weight_b = ffl_turn(c, a, p), weight_c = ffl_turn(a, b, p);
            if ((weight_b | weight_c | (area - weight_b - weight_c)) < 0)
                continue;
            double miss = fabs((ffl_patch_height(patch, p) - base) * area -
                               (weight_b * rise_b + weight_c * rise_c));
            if (miss > most) {
                most = miss;
                *worst = p;
            }
        }
    return most / area;
}
