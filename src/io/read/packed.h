/* Tells heights that are packed in red, green and blue from a picture in colour. */
#ifndef FFL_IO_READ_PACKED_H
#define FFL_IO_READ_PACKED_H

#include "io/read/grid.h"

/* Reads the input, which has 8-bit colours, through. `*encoding` is IO_NO_SAMPLE for a picture whose
 * red is its heights. One whose red alone is flat is refused, unless the user has said what black and
 * white are. */
ffl_status ffl_io_find_encoding(const io_input *input, bool has_range, io_sample *encoding,
                                ffl_error *error);

#endif
