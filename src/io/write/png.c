/* A PNG encoder that compresses strips of rows apart, on many threads, and joins them into one deflate
 * stream. Strips depend only on the image, so the bytes are the same for any thread count. */
#include "io/write/image.h"

#define ZLIB_CONST
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    STRIP_BYTES = 1 << 19,
    TRIAL_ROWS = 6, /* rows of a strip on which each filter is tried */
    CHUNK_HEAD = 8,
    CHUNK_TAIL = 4,
    JOIN_BYTES = 5
};

static const uint8_t ZLIB_HEADER[] = {0x78, 0x01};

typedef enum filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } filter;

typedef struct strip {
    uint8_t *chunk; /* a whole IDAT chunk; NULL if memory ran out */
    size_t chunk_bytes, raw_bytes;
    uint32_t adler;
} strip;

typedef struct encoder {
    size_t row_bytes, pixel_bytes, strip_rows;
    const uint8_t *rows;
    size_t row_count;
    uint8_t *row_above; /* of the band's first */
    strip *strips;
} encoder;

/* ---- Filters */

static inline uint8_t paeth(int16_t left, int16_t above, int16_t corner)
{
    int16_t rise = (int16_t)(above - corner), run = (int16_t)(left - corner),
            both = (int16_t)(rise + run);
    int16_t from_left = rise < 0 ? (int16_t)-rise : rise, from_above = run < 0 ? (int16_t)-run : run;
    int16_t from_corner = both < 0 ? (int16_t)-both : both;
    int16_t other = from_above <= from_corner ? above : corner;
    int16_t from_other = from_above <= from_corner ? from_above : from_corner;
    return (uint8_t)(from_left <= from_other ? left : other);
}

static void filter_row(const encoder *png, size_t index, filter kind, uint8_t *restrict out)
{
    size_t count = png->row_bytes, back = png->pixel_bytes;
    const uint8_t *row = png->rows + index * count, *above = index ? row - count : png->row_above;
    *out++ = (uint8_t)kind;
    for (size_t i = 0; i < back; i++)
        out[i] = (uint8_t)(row[i] - (kind <= FILTER_SUB       ? 0
                                     : kind == FILTER_AVERAGE ? above[i] / 2
                                                              : above[i]));
    switch (kind) {
    case FILTER_NONE:
        memcpy(out, row, count);
        break;
    case FILTER_SUB:
        for (size_t i = back; i < count; i++)
            out[i] = (uint8_t)(row[i] - row[i - back]);
        break;
    case FILTER_UP:
        for (size_t i = back; i < count; i++)
            out[i] = (uint8_t)(row[i] - above[i]);
        break;
    case FILTER_AVERAGE:
        for (size_t i = back; i < count; i++)
            out[i] = (uint8_t)(row[i] - (row[i - back] + above[i]) / 2);
        break;
    case FILTER_PAETH:
        for (size_t i = back; i < count; i++)
            out[i] = (uint8_t)(row[i] - paeth(row[i - back], above[i], above[i - back]));
    }
}

/* Bits that a byte would take with a Huffman code alone, judged from a few rows. */
static double try_filter(const encoder *png, size_t first, size_t count, filter kind, uint8_t *scratch)
{
    uint32_t histogram[256] = {0};
    double total = 0, bits = 0;
    size_t gap = (count + TRIAL_ROWS - 1) / TRIAL_ROWS;
    for (size_t row = gap / 2; row < count; row += gap) {
        filter_row(png, first + row, kind, scratch);
        for (size_t i = 1; i <= png->row_bytes; i++)
            histogram[scratch[i]]++;
        total += (double)png->row_bytes;
    }
    for (int i = 0; i < 256; i++)
        bits += histogram[i] ? histogram[i] * log2(total / histogram[i]) : 0;
    return bits / total;
}

/* Rough ground has no repeats worth a search; smooth ground has, and is quick to search. */
static int choose_level(double bits_per_byte)
{
    return bits_per_byte > 3.6 ? 1 : bits_per_byte > 2.9 ? 4 : 6;
}

/* ---- Joining streams */

/* libdeflate can only end a stream. This turns the end into a pause at a byte boundary: it clears the
 * "final" bit of the last block, and adds an empty stored block. zlib finds the blocks' borders.
 * Returns the new length, or 0 without memory. */
static size_t reopen_stream(uint8_t *stream, size_t bytes, uint8_t *scratch, size_t scratch_bytes)
{
    enum { UNUSED_BITS = 63, IN_LAST_BLOCK = 64, AT_BORDER = 128, STORED_HEADER_BITS = 3 };
    z_stream walk = {.next_in = stream, .avail_in = (uInt)bytes};
    walk.next_out = scratch;
    walk.avail_out = (uInt)scratch_bytes;
    if (inflateInit2(&walk, -MAX_WBITS) != Z_OK)
        return 0;
    size_t start = 0, end = 0;
    while (!end && inflate(&walk, Z_BLOCK) == Z_OK && walk.data_type & AT_BORDER) {
        size_t bit = 8 * walk.total_in - (size_t)(walk.data_type & UNUSED_BITS);
        *(walk.data_type & IN_LAST_BLOCK ? &end : &start) = bit;
    }
    inflateEnd(&walk);
    if (!end)
        return 0;
    stream[start / 8] &= (uint8_t) ~(1u << start % 8);
    size_t length = (end + STORED_HEADER_BITS + 7) / 8;
    stream[bytes] = 0;
    stream[end / 8] &= (uint8_t)((1u << end % 8) - 1);
    static const uint8_t no_bytes[] = {0, 0, 0xff, 0xff};
    memcpy(stream + length, no_bytes, sizeof no_bytes);
    return length + sizeof no_bytes;
}

static void put_big_endian(uint8_t *at, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> (24 - 8 * i));
}

/* Fills in what goes around the data of a chunk, and returns the chunk's length. */
static size_t seal_chunk(uint8_t *chunk, const char *type, size_t bytes)
{
    put_big_endian(chunk, (uint32_t)bytes);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + bytes, libdeflate_crc32(0, chunk + 4, bytes + 4));
    return CHUNK_HEAD + bytes + CHUNK_TAIL;
}

static void compress_strip(strip *result, uint8_t *raw, int level)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor)
        return;
    size_t room = libdeflate_deflate_compress_bound(compressor, result->raw_bytes);
    uint8_t *chunk = malloc(CHUNK_HEAD + room + JOIN_BYTES + CHUNK_TAIL);
    size_t bytes = chunk ? libdeflate_deflate_compress(compressor, raw, result->raw_bytes,
                                                       chunk + CHUNK_HEAD, room)
                         : 0;
    libdeflate_free_compressor(compressor);
    result->adler = libdeflate_adler32(1, raw, result->raw_bytes);
    bytes = bytes ? reopen_stream(chunk + CHUNK_HEAD, bytes, raw, result->raw_bytes + 1) : 0;
    if (!bytes) {
        free(chunk);
        return;
    }
    result->chunk = chunk;
    result->chunk_bytes = seal_chunk(chunk, "IDAT", bytes);
}

static void encode_strip(void *user, size_t index)
{
    const encoder *png = user;
    size_t first = index * png->strip_rows, left = png->row_count - first, line = png->row_bytes + 1;
    size_t count = left < png->strip_rows ? left : png->strip_rows;
    png->strips[index] = (strip){.raw_bytes = count * line};
    uint8_t *raw = malloc(count * line + 1);
    if (!raw)
        return;
    filter best = FILTER_NONE;
    double fewest_bits = INFINITY;
    for (filter kind = FILTER_NONE; kind <= FILTER_PAETH; kind++) {
        double bits = try_filter(png, first, count, kind, raw);
        best = bits < fewest_bits ? kind : best;
        fewest_bits = fmin(bits, fewest_bits);
    }
    for (size_t row = 0; row < count; row++)
        filter_row(png, first + row, best, raw + row * line);
    compress_strip(&png->strips[index], raw, choose_level(fewest_bits));
    free(raw);
}

/* ---- The file */

static ffl_status write_chunk(io_output *output, const char *type, const uint8_t *data, size_t bytes)
{
    uint8_t chunk[32];
    memcpy(chunk + CHUNK_HEAD, data, bytes);
    return ffl_io_output_write(output, chunk, seal_chunk(chunk, type, bytes));
}

static ffl_status write_header(const io_image *image, io_output *output)
{
    static const uint8_t colour_types[] = {0, 0, 4, 2, 6};
    size_t sample_bytes = ffl_io_sample_bytes(image->sample);
    uint8_t header[13] = {[8] = sample_bytes == 2 ? 16 : 8,
                          colour_types[sample_bytes == 3 ? 3 : image->channels]};
    put_big_endian(header, (uint32_t)image->width);
    put_big_endian(header + 4, (uint32_t)image->height);
    IO_TRY(ffl_io_output_write(output, "\x89PNG\r\n\x1a\n", 8));
    IO_TRY(write_chunk(output, "IHDR", header, sizeof header));
    return write_chunk(output, "IDAT", ZLIB_HEADER, sizeof ZLIB_HEADER);
}

/* It is known by a first IDAT chunk that holds the zlib header alone, straight after IHDR. */
bool ffl_io_is_own_rgba_png(const char *path)
{
    enum { DEPTH_AT = 24, DATA_AT = 33, DATA_BYTES = CHUNK_HEAD + sizeof ZLIB_HEADER + CHUNK_TAIL };
    uint8_t head[DATA_AT + DATA_BYTES], expected[DATA_BYTES];
    memcpy(expected + CHUNK_HEAD, ZLIB_HEADER, sizeof ZLIB_HEADER);
    seal_chunk(expected, "IDAT", sizeof ZLIB_HEADER);
    int file = ffl_os_open(path);
    bool is_read = file >= 0 && ffl_os_read_at(file, 0, head, sizeof head) == sizeof head;
    ffl_os_close(file);
    return is_read && head[DEPTH_AT] == 8 && head[DEPTH_AT + 1] == 6 &&
           memcmp(head + DATA_AT, expected, sizeof expected) == 0;
}

static ffl_status write_band(encoder *png, ffl_context *context, uint32_t *adler, io_output *output)
{
    size_t count = (png->row_count * png->row_bytes + STRIP_BYTES - 1) / STRIP_BYTES;
    png->strip_rows = (png->row_count + count - 1) / count;
    count = (png->row_count + png->strip_rows - 1) / png->strip_rows;
    png->strips = calloc(count, sizeof *png->strips);
    if (!png->strips)
        return IO_FAIL_MEMORY(output->error);
    ffl_context_run(context, count, encode_strip, png);
    ffl_status status = FFL_OK;
    for (size_t i = 0; i < count; i++) {
        const strip *done = &png->strips[i];
        if (status == FFL_OK)
            status = done->chunk ? ffl_io_output_write(output, done->chunk, done->chunk_bytes)
                                 : IO_FAIL_MEMORY(output->error);
        *adler = (uint32_t)adler32_combine(*adler, done->adler, (z_off_t)done->raw_bytes);
        free(done->chunk);
    }
    free(png->strips);
    memcpy(png->row_above, png->rows + (png->row_count - 1) * png->row_bytes, png->row_bytes);
    return status;
}

static ffl_status write_file(encoder *png, io_image *image, io_output *output)
{
    IO_TRY(write_header(image, output));
    uint32_t adler = 1;
    for (int32_t row = 0, count; row < image->height; row += count) {
        IO_TRY(image->next(image, &png->rows, &count));
        png->row_count = (size_t)count;
        IO_TRY(write_band(png, image->context, &adler, output));
    }
    uint8_t ending[9] = {1, 0, 0, 0xff, 0xff}; /* an empty final block */
    put_big_endian(ending + 5, adler);
    IO_TRY(write_chunk(output, "IDAT", ending, sizeof ending));
    return write_chunk(output, "IEND", ending, 0);
}

ffl_status ffl_io_write_png(io_image *image, io_output *output)
{
    encoder png = {.row_bytes = image->row_bytes,
                   .pixel_bytes = image->row_bytes / (size_t)image->width,
                   .row_above = calloc(image->row_bytes, 1)};
    ffl_status status = png.row_above ? write_file(&png, image, output) : IO_FAIL_MEMORY(output->error);
    free(png.row_above);
    return status;
}
