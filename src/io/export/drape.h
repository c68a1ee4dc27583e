/* A picture in place of the ground's own colours, which stay where it does not reach. */
#ifndef FFL_IO_EXPORT_DRAPE_H
#define FFL_IO_EXPORT_DRAPE_H

#include "io/export/piece.h"

/* Over the tile's layer of colours. Uses its shaded map as scratch. */
ffl_status ffl_io_drape_colours(io_tile *tile);

/* Gives an RGB texture that lies as the piece's own does, but is as fine as the picture allows. The
 * caller frees it, whether or not this succeeds. */
ffl_status ffl_io_drape_piece(const io_piece *piece, uint8_t **pixels, int32_t *side);

#endif
