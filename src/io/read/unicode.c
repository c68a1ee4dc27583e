#include "io/read/unicode.h"

#include <stdlib.h>

ffl_status ffl_io_to_utf8(const char *bytes, size_t length, char **text, size_t *text_length,
                          ffl_error *error)
{
    io_decoder decoder;
    ffl_status status = ffl_io_decoder_open(&decoder, bytes, length, error);
    *text = status == FFL_OK ? malloc((decoder.from ? IO_TEXT_ROOM(length) : length) + 1) : NULL;
    if (*text) {
        *text_length = ffl_io_decode_text(&decoder, bytes, length, true, *text);
        (*text)[*text_length] = '\0';
    }
    ffl_io_decoder_close(&decoder);
    return status == FFL_OK && !*text ? IO_FAIL_MEMORY(error) : status;
}
