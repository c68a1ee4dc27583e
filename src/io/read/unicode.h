/* The one place where the bytes of a file become text. A byte order mark names the encoding, and
 * without one the bytes are UTF-8 already. */
#ifndef FFL_IO_READ_UNICODE_H
#define FFL_IO_READ_UNICODE_H

#include "io/report.h"

/* Room for the UTF-8 that so many bytes can give. */
#define IO_TEXT_ROOM(bytes) (4 * (bytes) + 16)

/* For a file that is read piece by piece. It must not move while it is open. Its calls are in io/os. */
typedef struct io_decoder {
    void *from, *to;    /* the system's converters; NULL if none is needed */
    int32_t mark_bytes; /* still to be passed over */
    uint16_t pivot[256], *pivot_read, *pivot_written;
    uint8_t held[4], held_bytes; /* the start of a character, where the system does not keep it */
} io_decoder;

/* `head` is the start of the file. Close it whether or not this succeeds. */
ffl_status ffl_io_decoder_open(io_decoder *decoder, const char *head, size_t length, ffl_error *error);
void ffl_io_decoder_close(io_decoder *decoder);

/* Takes the file's next bytes, from its first on, and returns how many it wrote to `text`. */
size_t ffl_io_decode_text(io_decoder *decoder, const char *bytes, size_t length, bool is_last,
                          char *text);

/* A whole file of less than 512 MiB. The caller frees `*text`, which ends with a zero. */
ffl_status ffl_io_to_utf8(const char *bytes, size_t length, char **text, size_t *text_length,
                          ffl_error *error);

#endif
