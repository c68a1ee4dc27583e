/* Short ways to make edits, for the tests. */
#ifndef TESTS_EDITS_DIGGING_H
#define TESTS_EDITS_DIGGING_H

#include "support/support.h"

#define HILLS "noise factor=60 scale=300 octaves=7 offset=150"

ffl_edits *new_edits(const ffl_world *world);
ffl_edit edit_of(ffl_edit_kind kind, double x, double z, double radius, double height);
void apply(ffl_edits *edits, ffl_edit edit);

/* Of any kind, within `spread` of the origin, with a radius from 1 m to `widest`. */
ffl_edit random_edit(uint64_t *dice, double spread, double widest);

ffl_world *world_of(const ffl_edits *edits);
float height_at(const ffl_world *world, double x, double z, double spacing);

/* Of the heights, splat weights and water, with the edits as they are. */
uint64_t hash_of_ground(const ffl_edits *edits, ffl_window window);

/* Free it with free. */
uint8_t *saved(const ffl_edits *edits, size_t *size);

#endif
