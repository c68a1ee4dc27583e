/* Chunks and filters are those of the PNG specification, sections 5 and 9. */
#include "io/read/png_whole.h"

#include "io/read/grid.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 24, CHUNK_FRAME = 12, ANCILLARY = 0x20 };
enum { NONE, SUB, UP, AVERAGE, PAETH };

static uint32_t big_endian(const uint8_t *at)
{
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* Moves the data of the IDAT chunks together at the start, and returns its length; or 0. */
static size_t join_chunks(uint8_t *data, size_t bytes)
{
    size_t joined = 0;
    bool in_image = true;
    for (size_t at = 0; bytes - at >= CHUNK_FRAME;) {
        size_t length = big_endian(data + at);
        const uint8_t *name = data + at + 4;
        if (length > bytes - at - CHUNK_FRAME ||
            libdeflate_crc32(0, name, 4 + length) != big_endian(name + 4 + length))
            return 0;
        if (memcmp(name, "IEND", 4) == 0)
            return joined;
        in_image = in_image && memcmp(name, "IDAT", 4) == 0;
        if (!in_image && !(*name & ANCILLARY))
            return 0;
        if (in_image) {
            memmove(data + joined, name + 4, length);
            joined += length;
        }
        at += CHUNK_FRAME + length;
    }
    return 0;
}

/* Whichever of the three is nearest to left + up - corner, with ties in that order. This form has a
 * short chain from `left`, which each pixel must wait for. */
static inline int paeth(int left, int up, int corner)
{
    int low = left < up ? left : up, high = left < up ? up : left;
    int turn = 3 * corner - up - left;
    int unless_high = high <= turn ? low : corner;
    return turn <= low ? high : unless_high;
}

static inline void undo_paeth(uint8_t *restrict row, const uint8_t *restrict above, size_t bytes,
                              size_t step)
{
    int left[8] = {0}, corner[8] = {0};
    for (size_t i = 0; i < bytes; i += step)
        for (size_t k = 0; k < step; k++) {
            left[k] = row[i + k] = (uint8_t)(row[i + k] + paeth(left[k], above[i + k], corner[k]));
            corner[k] = above[i + k];
        }
}

static bool unfilter(int filter, uint8_t *restrict row, const uint8_t *restrict above, size_t bytes,
                     size_t step)
{
    for (size_t i = step; filter == SUB && i < bytes; i++)
        row[i] += row[i - step];
    for (size_t i = 0; filter == UP && i < bytes; i++)
        row[i] += above[i];
    for (size_t i = 0; filter == AVERAGE && i < bytes; i++)
        row[i] += (uint8_t)((above[i] + (i < step ? 0 : row[i - step])) / 2);
    if (filter == PAETH && step == 2) /* 16-bit grey, with the step known to the compiler */
        undo_paeth(row, above, bytes, 2);
    else if (filter == PAETH)
        undo_paeth(row, above, bytes, step);
    return filter <= PAETH;
}

static bool unpack(const io_png_pixels *pixels, uint8_t *rows, size_t bytes)
{
    size_t stored = (size_t)(pixels->end - pixels->start), joined = 0, used = 0;
    uint8_t *data = malloc(stored);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (data && inflater && ffl_io_read_at(pixels->file, pixels->start, data, stored, NULL) == FFL_OK)
        joined = join_chunks(data, stored);
    bool whole = joined && libdeflate_zlib_decompress_ex(inflater, data, joined, rows, bytes, &used,
                                                         NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    free(data);
    return whole && used == joined;
}

uint8_t *ffl_io_read_whole_png(const io_png_pixels *pixels)
{
    size_t stride = pixels->row_bytes + 1;
    if (pixels->height > MOST_BYTES / stride || pixels->end - pixels->start > MOST_BYTES)
        return NULL;
    size_t bytes = stride * pixels->height;
    uint8_t *rows = malloc(bytes + stride);
    bool good = rows && unpack(pixels, rows, bytes);
    const uint8_t *above = good ? memset(rows + bytes, 0, stride) : NULL;
    for (size_t at = 0; good && at < bytes; above = rows + at + 1, at += stride)
        good = unfilter(rows[at], rows + at + 1, above, pixels->row_bytes, pixels->pixel_bytes);
    if (good)
        return rows;
    free(rows);
    return NULL;
}
