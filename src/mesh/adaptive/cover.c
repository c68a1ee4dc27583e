#include "mesh/adaptive/cover.h"

static bool is_whole(const ffl_cover *cover, int32_t x, int32_t y)
{
    if (x < cover->west || x >= cover->east || y < cover->north || y >= cover->south)
        return false;
    if (!cover->holes)
        return true;
    const uint8_t *at = cover->holes + y * cover->stride + x;
    return !(at[0] | at[1] | at[cover->stride] | at[cover->stride + 1]);
}

ffl_place ffl_cover_place(const ffl_cover *cover, int32_t x, int32_t y)
{
    bool nw = is_whole(cover, x - 1, y - 1), ne = is_whole(cover, x, y - 1);
    bool sw = is_whole(cover, x - 1, y), se = is_whole(cover, x, y);
    if ((nw && se) || (ne && sw))
        return FFL_PLACE_INSIDE;
    return nw || ne || sw || se ? FFL_PLACE_OUTLINE : FFL_PLACE_OFF;
}

bool ffl_cover_near_hole(const ffl_cover *cover, int32_t x, int32_t y)
{
    if (!cover->holes)
        return false;
    int found = 0;
    for (int32_t row = y - 1; row <= y + 1; row++) {
        const uint8_t *at = cover->holes + row * cover->stride + x;
        found |= at[-1] | at[0] | at[1];
    }
    return found != 0;
}

bool ffl_cover_holds(const ffl_cover *cover, int32_t x_sixths, int32_t y_sixths)
{
    int32_t x = (x_sixths + 6) / 6 - 1, y = (y_sixths + 6) / 6 - 1;
    if (is_whole(cover, x, y))
        return true;
    for (int corner = 0; corner < 4; corner++) {
        int32_t east = corner & 1, south = corner >> 1;
        int32_t from_x = east ? 6 * (x + 1) - x_sixths : x_sixths - 6 * x;
        int32_t from_y = south ? 6 * (y + 1) - y_sixths : y_sixths - 6 * y;
        if (from_x + from_y < 6 && is_whole(cover, x + 2 * east - 1, y) &&
            is_whole(cover, x, y + 2 * south - 1))
            return true;
    }
    return false;
}
