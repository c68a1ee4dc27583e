/* Moves the shown squares towards the wanted ones, without ever moving the surface in a jump. */
#ifndef FFL_CHUNKS_MORPH_H
#define FFL_CHUNKS_MORPH_H

#include "chunks/tree.h"

/* Moves corners by up to `amount` of their whole way, then splits and merges what may, and removes
 * what is neither wanted nor shown. Returns whether the tree is still on its way. */
bool ffl_morph_step(ffl_tree *tree, float amount);

#endif
