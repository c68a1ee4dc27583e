/* A chunk as three Images, made on a worker. shaders/chunk.gdshaderinc reads them. */
#ifndef GODOT_CHUNK_IMAGES_H
#define GODOT_CHUNK_IMAGES_H

#include "variant.h"

#include <farfell/stream.h>

/* Makes a Dictionary of the images "vertices", "shape" and "cover", and of the chunk's place and
 * contents. `detail` is the texels to a cell in the last two. */
ffl_status chunk_images_make(const ffl_world *world, const ffl_chunk *chunk, int detail, variant *made,
                             const ffl_monitor *monitor, ffl_error *error);

#endif
