#include "io/read/unicode.h"

#include <string.h>
#include <unicode/ucnv.h>

enum { LONGEST_MARK = 5 };

ffl_status ffl_io_decoder_open(io_decoder *decoder, const char *head, size_t length, ffl_error *error)
{
    UErrorCode fault = U_ZERO_ERROR;
    *decoder = (io_decoder){.pivot_read = decoder->pivot, .pivot_written = decoder->pivot};
    const char *encoding = ucnv_detectUnicodeSignature(
        head, length < LONGEST_MARK ? (int32_t)length : LONGEST_MARK, &decoder->mark_bytes, &fault);
    if (!encoding)
        return FFL_OK;
    decoder->from = ucnv_open(encoding, &fault);
    decoder->to = ucnv_open("UTF-8", &fault);
    if (fault == U_MEMORY_ALLOCATION_ERROR)
        return IO_FAIL_MEMORY(error);
    return U_SUCCESS(fault)
               ? FFL_OK
               : IO_FAIL(error, FFL_ERROR_FORMAT, "it is in %s; save it as UTF-8", encoding);
}

void ffl_io_decoder_close(io_decoder *decoder)
{
    ucnv_close(decoder->from);
    ucnv_close(decoder->to);
}

size_t ffl_io_decode_text(io_decoder *decoder, const char *bytes, size_t length, bool is_last,
                          char *text)
{
    if (!decoder->from) {
        memcpy(text, bytes, length);
        return length;
    }
    UErrorCode fault = U_ZERO_ERROR; /* what cannot be decoded becomes U+FFFD */
    const char *source = bytes + decoder->mark_bytes;
    char *end = text;
    decoder->mark_bytes = 0;
    ucnv_convertEx(decoder->to, decoder->from, &end, text + IO_TEXT_ROOM(length), &source,
                   bytes + length, decoder->pivot, &decoder->pivot_read, &decoder->pivot_written,
                   decoder->pivot + IO_COUNT(decoder->pivot), false, (UBool)is_last, &fault);
    return (size_t)(end - text);
}
