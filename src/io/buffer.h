/* A stream that writes to memory, and knows if it ever ran out. */
#ifndef FFL_IO_BUFFER_H
#define FFL_IO_BUFFER_H

#include <stdbool.h>
#include <stdio.h>

/* It must not move while it is open. */
typedef struct io_buffer {
    FILE *file;
    char *text; /* once closed, with a zero after it; free it even after a failure */
    size_t bytes, capacity;
} io_buffer;

/* Both return false if memory ran out. Close only what was opened. */
bool ffl_io_buffer_open(io_buffer *buffer);
bool ffl_io_buffer_close(io_buffer *buffer);

#endif
