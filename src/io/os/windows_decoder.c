/* UTF-32 and either order of UTF-16 are gathered as Windows' own UTF-16, which it turns into UTF-8. */
#include "io/os/windows_paths.h"
#include "io/read/unicode.h"

enum { REPLACEMENT = 0xfffd, LAST_CHARACTER = 0x10ffff };

typedef struct encoding {
    const char *mark;
    int unit_bytes;
    bool is_big_endian;
} encoding;

static encoding encodings[] = {{"\xff\xfe\0\0", 4, false},
                               {"\0\0\xfe\xff", 4, true},
                               {"\xff\xfe", 2, false},
                               {"\xfe\xff", 2, true}};

ffl_status ffl_io_decoder_open(io_decoder *decoder, const char *head, size_t length, ffl_error *error)
{
    (void)error;
    *decoder = (io_decoder){.pivot_written = decoder->pivot};
    if (length >= 3 && memcmp(head, "\xef\xbb\xbf", 3) == 0)
        decoder->mark_bytes = 3;
    for (encoding *e = encodings; !decoder->mark_bytes && e < encodings + IO_COUNT(encodings); e++)
        if (length >= (size_t)e->unit_bytes && memcmp(head, e->mark, (size_t)e->unit_bytes) == 0) {
            decoder->from = e;
            decoder->mark_bytes = e->unit_bytes;
        }
    return FFL_OK;
}

void ffl_io_decoder_close(io_decoder *decoder)
{
    (void)decoder;
}

static void gather(io_decoder *decoder, const encoding *from)
{
    uint32_t unit = 0;
    for (int i = 0; i < from->unit_bytes; i++)
        unit = unit << 8 | decoder->held[from->is_big_endian ? i : from->unit_bytes - 1 - i];
    decoder->held_bytes = 0;
    if (unit > LAST_CHARACTER)
        unit = REPLACEMENT;
    if (unit > UINT16_MAX) {
        *decoder->pivot_written++ = (uint16_t)(HIGH_SURROGATE_START + ((unit - 0x10000) >> 10));
        unit = LOW_SURROGATE_START + (unit & 0x3ff);
    }
    *decoder->pivot_written++ = (uint16_t)unit;
}

/* The first half of a pair waits for its second. */
static char *pour(io_decoder *decoder, bool is_last, char *text)
{
    int count = (int)(decoder->pivot_written - decoder->pivot);
    int kept = count && !is_last && IS_HIGH_SURROGATE(decoder->pivot[count - 1]);
    if (count > kept)
        text +=
            WideCharToMultiByte(CP_UTF8, 0, decoder->pivot, count - kept, text, 3 * count, NULL, NULL);
    decoder->pivot[0] = decoder->pivot[kept ? count - 1 : 0];
    decoder->pivot_written = decoder->pivot + kept;
    return text;
}

size_t ffl_io_decode_text(io_decoder *decoder, const char *bytes, size_t length, bool is_last,
                          char *text)
{
    const encoding *from = decoder->from;
    size_t first = (size_t)decoder->mark_bytes;
    decoder->mark_bytes = 0;
    if (!from) {
        memcpy(text, bytes + first, length - first);
        return length - first;
    }
    char *end = text;
    for (size_t i = first; i < length; i++) {
        decoder->held[decoder->held_bytes++] = (uint8_t)bytes[i];
        if (decoder->held_bytes == from->unit_bytes)
            gather(decoder, from);
        if (decoder->pivot_written + 2 > decoder->pivot + IO_COUNT(decoder->pivot))
            end = pour(decoder, false, end);
    }
    if (is_last && decoder->held_bytes)
        *decoder->pivot_written++ = REPLACEMENT;
    return (size_t)(pour(decoder, is_last, end) - text);
}
