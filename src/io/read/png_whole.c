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
    if (filter == PAETH)
        undo_paeth(row, above, bytes, step);
    return filter <= PAETH;
}

/* ---- 16-bit grey, many rows at once. A pixel waits for those to its left and above, so each row is
 * set one pixel behind the one above it, and then a whole column is free to go. */

enum { BAND_ROWS = 16, BAND_BYTES = 2 * BAND_ROWS };

typedef struct column {
    uint8_t bytes[2 + BAND_BYTES]; /* the first pixel is from the row above the band */
} column;

static inline uint8_t apart(uint8_t a, uint8_t b)
{
    return (uint8_t)((a > b ? a : b) - (a < b ? a : b));
}

/* `uses` has a mask for each filter and byte. */
static void unfilter_column(uint8_t *restrict to, const uint8_t *restrict last,
                            const uint8_t *restrict before, const uint8_t *restrict uses)
{
    for (size_t i = 0; i < BAND_BYTES; i++) {
        const uint8_t left = last[i + 2], up = last[i], corner = before[i];
        const uint8_t from_left = apart(up, corner), from_up = apart(left, corner);
        const uint8_t from_corner =
            (uint8_t)(apart(from_left, from_up) | -((left < corner) == (up < corner)));
        const uint8_t side = from_left <= from_up ? left : up;
        const uint8_t nearest =
            (from_left < from_up ? from_left : from_up) <= from_corner ? side : corner;
        const uint8_t mean = (uint8_t)((left & up) + ((left ^ up) >> 1));
        to[i + 2] += (uint8_t)((left & uses[SUB * BAND_BYTES + i]) | (up & uses[UP * BAND_BYTES + i]) |
                               (mean & uses[AVERAGE * BAND_BYTES + i]) |
                               (nearest & uses[PAETH * BAND_BYTES + i]));
    }
}

/* `rows` starts at a filter's byte, with the finished row before it. Pixel x of row r goes in column
 * x + r + 1, where the row above the band is row 0. */
static bool unfilter_band(uint8_t *rows, size_t width, column *columns)
{
    const size_t stride = 2 * width + 1;
    uint8_t uses[(PAETH + 1) * BAND_BYTES] = {0};
    for (size_t i = 0; i < BAND_BYTES; i++) {
        if (rows[i / 2 * stride] > PAETH)
            return false;
        uses[rows[i / 2 * stride] * (size_t)BAND_BYTES + i] = UINT8_MAX;
    }
    uint8_t *pixels = rows + 1 - stride;
    for (size_t r = 0; r <= BAND_ROWS; r++)
        for (size_t x = 0; x < width; x++)
            memcpy(columns[x + r + 1].bytes + 2 * r, pixels + r * stride + 2 * x, 2);
    for (column *c = columns + 2; c <= columns + width + BAND_ROWS; c++)
        unfilter_column(c->bytes, c[-1].bytes, c[-2].bytes, uses);
    for (size_t r = 1; r <= BAND_ROWS; r++)
        for (size_t x = 0; x < width; x++)
            memcpy(pixels + r * stride + 2 * x, columns[x + r + 1].bytes + 2 * r, 2);
    return true;
}

/* `zeros` stands for the row above the first. */
static bool unfilter_all(const io_png_pixels *pixels, uint8_t *rows, const uint8_t *zeros)
{
    const size_t stride = pixels->row_bytes + 1, width = pixels->row_bytes / 2;
    column *columns = pixels->pixel_bytes == 2 && pixels->height > BAND_ROWS
                          ? calloc(width + BAND_ROWS + 1, sizeof *columns)
                          : NULL;
    bool good = true;
    for (size_t j = 0, step; good && j < pixels->height; j += step) {
        uint8_t *row = rows + j * stride;
        step = columns && j > 0 && pixels->height - j >= BAND_ROWS ? BAND_ROWS : 1;
        good = step > 1 ? unfilter_band(row, width, columns)
                        : unfilter(*row, row + 1, j ? row + 1 - stride : zeros, pixels->row_bytes,
                                   pixels->pixel_bytes);
    }
    free(columns);
    return good;
}

/* ---- The whole image */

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
    if (rows && unpack(pixels, rows, bytes) &&
        unfilter_all(pixels, rows, memset(rows + bytes, 0, stride)))
        return rows;
    free(rows);
    return NULL;
}
