/* Which ground of one block the mesh covers, given the caller's holes.
 *
 * A cell is whole if its four corners are in the window and are not holes. Where two whole cells meet
 * only at a corner, or make a notch, the half cell between them is covered too. That turns a staircase
 * into a straight diagonal, and it means that the outline never touches itself, so walls built on it
 * give every edge exactly two faces. Coordinates are the block's own. */
#ifndef FFL_MESH_ADAPTIVE_COVER_H
#define FFL_MESH_ADAPTIVE_COVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Samples of the mask on each side of a block: enough to know the cells just outside it. */
enum { FFL_COVER_APRON = 2 };

typedef struct ffl_cover {
    const uint8_t *holes; /* points at sample (0, 0); NULL if there are none */
    ptrdiff_t stride;
    int32_t west, north, east, south; /* the window's outermost samples */
} ffl_cover;

typedef enum ffl_place { FFL_PLACE_OFF, FFL_PLACE_OUTLINE, FFL_PLACE_INSIDE } ffl_place;

ffl_place ffl_cover_place(const ffl_cover *cover, int32_t x, int32_t y);

/* Whether a sample or one of its eight neighbours is a hole. This does not depend on the window. */
bool ffl_cover_near_hole(const ffl_cover *cover, int32_t x, int32_t y);

/* Whether the point (x / 6, y / 6), which is not on the outline, is covered. */
bool ffl_cover_holds(const ffl_cover *cover, int32_t x_sixths, int32_t y_sixths);

#endif
