/* Text is decoded by the C library's iconv. */
#include "io/read/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

ffl_status ffl_io_decoder_open(io_decoder *decoder, const char *head, size_t length, ffl_error *error)
{
    static const struct {
        const char *name, *mark;
        int32_t bytes;
    } encodings[] = {{"UTF-32LE", "\xff\xfe\0\0", 4},
                     {"UTF-32BE", "\0\0\xfe\xff", 4},
                     {"UTF-16LE", "\xff\xfe", 2},
                     {"UTF-16BE", "\xfe\xff", 2},
                     {"UTF-8", "\xef\xbb\xbf", 3}};
    (void)error;
    *decoder = (io_decoder){0};
    for (size_t i = 0; i < IO_COUNT(encodings) && !decoder->from; i++)
        if (length >= (size_t)encodings[i].bytes &&
            memcmp(head, encodings[i].mark, (size_t)encodings[i].bytes) == 0) {
            decoder->from = iconv_open("UTF-8", encodings[i].name); /* which allocates nothing */
            decoder->mark_bytes = encodings[i].bytes;
        }
    return FFL_OK;
}

void ffl_io_decoder_close(io_decoder *decoder)
{
    if (decoder->from)
        iconv_close(decoder->from);
}

/* A byte at a time, so that a character may span two calls. What cannot be decoded becomes "?". */
size_t ffl_io_decode_text(io_decoder *decoder, const char *bytes, size_t length, bool is_last,
                          char *text)
{
    if (!decoder->from) {
        memcpy(text, bytes, length);
        return length;
    }
    char *end = text;
    size_t room = IO_TEXT_ROOM(length);
    for (size_t i = (size_t)decoder->mark_bytes; i < length; i++) {
        decoder->held[decoder->held_bytes++] = (uint8_t)bytes[i];
        char *from = (char *)decoder->held;
        size_t left = decoder->held_bytes;
        bool is_done = iconv(decoder->from, &from, &left, &end, &room) != (size_t)-1;
        if (!is_done && errno == EINVAL && left < sizeof decoder->held && !(is_last && i + 1 == length))
            continue;
        if (!is_done)
            *end++ = '?', room--;
        decoder->held_bytes = 0;
    }
    decoder->mark_bytes = 0;
    return (size_t)(end - text);
}
