/* Farfell's core library in one include. Files and presets are in <farfell/io.h>.
 *
 *   recipe --compile--> world --sample(window)--> layers, meshes
 *
 * Lengths are metres. Axes are right-handed: +X east, +Y up, +Z south. Row 0 is the north edge.
 * A sample depends only on recipe, seed, edits, position and spacing: never on the window, the order of
 * calls, caches, threads or the processor. */
#ifndef FARFELL_H
#define FARFELL_H

#include "farfell/adaptive.h"
#include "farfell/context.h"
#include "farfell/edits.h"
#include "farfell/features.h"
#include "farfell/line.h"
#include "farfell/mesh.h"
#include "farfell/orders.h"
#include "farfell/recipe.h"
#include "farfell/stream.h"
#include "farfell/surface.h"
#include "farfell/track.h"
#include "farfell/train.h"
#include "farfell/world.h"

#endif
