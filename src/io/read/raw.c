/* Formats whose samples lie in rows with nothing between: raw files, binary PGM and SRTM tiles. */
#include "io/os/os.h"
#include "io/path.h"
#include "io/read/raw_layout.h"
#include "io/read/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { READ_BYTES = 1 << 16, SRTM_VOID = -32768 };

typedef struct raw_reader {
    int file;
    uint64_t start;
    io_sample sample;
    bool is_swapped; /* its floats are big-endian */
} raw_reader;

static ffl_status read_run(const raw_reader *reader, uint64_t first, size_t count, float *values,
                           ffl_error *error)
{
    uint8_t buffer[READ_BYTES];
    size_t bytes = ffl_io_sample_bytes(reader->sample), most = READ_BYTES / bytes;
    for (size_t done = 0; done < count; done += most) {
        size_t batch = count - done < most ? count - done : most;
        IO_TRY(ffl_io_read_at(reader->file, reader->start + (first + done) * bytes, buffer,
                              batch * bytes, error));
        if (reader->is_swapped)
            ffl_io_swap_floats(buffer, batch);
        ffl_io_decode(reader->sample, buffer, bytes, batch, values + done);
    }
    return FFL_OK;
}

static bool is_blank(io_grid *grid, const ffl_window *part, float *value)
{
    const raw_reader *reader = grid->state;
    uint64_t row_bytes = (uint64_t)grid->width * ffl_io_sample_bytes(reader->sample);
    *value = 0;
    return ffl_os_is_hole(reader->file, reader->start + (uint64_t)part->row * row_bytes,
                          (uint64_t)part->height * row_bytes);
}

static ffl_status read_values(io_grid *grid, const ffl_window *part, float *values, ffl_error *error)
{
    size_t width = (size_t)part->width;
    uint64_t first = (uint64_t)(part->row * grid->width + part->column);
    if (is_blank(grid, part, values)) {
        memset(values, 0, width * (size_t)part->height * sizeof *values);
        return FFL_OK;
    }
    if (part->width == grid->width)
        return read_run(grid->state, first, width * (size_t)part->height, values, error);
    for (size_t j = 0; j < (size_t)part->height; j++)
        IO_TRY(
            read_run(grid->state, first + j * (uint64_t)grid->width, width, values + j * width, error));
    return FFL_OK;
}

static ffl_status start_reading(const io_input *input, uint64_t start, io_sample sample, io_grid *grid,
                                ffl_error *error)
{
    int channel;
    IO_TRY(ffl_io_pick_channel(input, 1, false, &channel, error));
    raw_reader *reader = grid->state = malloc(sizeof *reader);
    if (!reader)
        return IO_FAIL_MEMORY(error);
    *reader = (raw_reader){input->file, start, sample, false};
    grid->close = free;
    grid->read = read_values;
    grid->is_blank = is_blank;
    grid->is_thread_safe = true;
    grid->is_whole = sample != IO_F32;
    grid->white = grid->max_unsigned = ffl_io_sample_white(sample);
    return FFL_OK;
}

ffl_status ffl_io_open_raw(const io_input *input, io_grid *grid, ffl_error *error)
{
    io_raw_layout layout;
    IO_TRY(ffl_io_find_raw_layout(input, &layout, error));
    snprintf(grid->format, sizeof grid->format, "raw, %s%s", ffl_io_sample_name(layout.sample),
             layout.is_swapped ? ", big-endian" : "");
    IO_TRY(ffl_io_grid_size(grid, (double)layout.width, (double)layout.height, error));
    IO_TRY(start_reading(input, 0, layout.sample, grid, error));
    ((raw_reader *)grid->state)->is_swapped = layout.is_swapped;
    return FFL_OK;
}

/* ---- SRTM */

/* A name such as N42E001 gives the south-west sample. */
bool ffl_io_find_hgt_corner(const char *name, double *latitude, double *longitude)
{
    static const char shape[] = "N00E000";
    for (; strlen(name) >= sizeof shape - 1; name++) {
        bool fits = strchr("NSns", name[0]) && strchr("EWew", name[3]);
        for (size_t i = 0; shape[i]; i++)
            fits = fits && (shape[i] != '0' || isdigit((unsigned char)name[i]));
        if (!fits)
            continue;
        *latitude = (strchr("Ss", name[0]) ? -1 : 1) * (10 * (name[1] - '0') + name[2] - '0');
        *longitude = (strchr("Ww", name[3]) ? -1 : 1) *
                     (100 * (name[4] - '0') + 10 * (name[5] - '0') + name[6] - '0');
        return *latitude >= -90 && *latitude < 90;
    }
    return false;
}

bool ffl_io_is_named_as_hgt(const io_input *input)
{
    double latitude, longitude;
    uint64_t side = ffl_io_square_side(input->bytes, IO_I16BE);
    return (side == 1201 || side == 3601) && ffl_io_find_hgt_corner(input->name, &latitude, &longitude);
}

ffl_status ffl_io_open_hgt(const io_input *input, io_grid *grid, ffl_error *error)
{
    enum {
        POLAR_WIDTH = 1801,
        POLAR_HEIGHT = 3601
    }; /* beyond 50 degrees, some tiles are half as dense */
    bool is_polar = input->bytes == 2ull * POLAR_WIDTH * POLAR_HEIGHT;
    double side = (double)ffl_io_square_side(input->bytes, IO_I16BE), latitude, longitude;
    if (side < 2 && !is_polar)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its length, %llu bytes, is not that of an SRTM tile of 1201 or 3601 samples a "
                       "side; it may be "
                       "cut short",
                       (unsigned long long)input->bytes);
    IO_TRY(
        ffl_io_grid_size(grid, is_polar ? POLAR_WIDTH : side, is_polar ? POLAR_HEIGHT : side, error));
    snprintf(grid->format, sizeof grid->format, "SRTM tile");
    grid->has_nodata = true;
    grid->nodata = SRTM_VOID;
    double across = 1.0 / (grid->width - 1), down = 1.0 / (grid->height - 1);
    if (ffl_io_find_hgt_corner(ffl_io_file_name(input->name), &latitude, &longitude)) {
        memcpy(grid->transform,
               (double[]){longitude - across / 2, across, 0, latitude + 1 + down / 2, 0, -down},
               sizeof grid->transform);
        grid->has_transform = true;
        IO_TRY(ffl_io_assume_wgs84(&grid->crs, error));
    } else {
        grid->needs_pixel_size =
            "an SRTM tile's name, such as N42E001, gives its latitude and so the width of its cells";
    }
    return start_reading(input, 0, IO_I16BE, grid, error);
}

/* ---- PGM */

bool ffl_io_is_pgm(const char *head, size_t length)
{
    return length > 3 && head[0] == 'P' && (head[1] == '5' || head[1] == '2') &&
           isspace((unsigned char)head[2]) &&
           (isspace((unsigned char)head[3]) || isdigit((unsigned char)head[3]) || head[3] == '#');
}

ffl_status ffl_io_open_pgm(const io_input *input, io_grid *grid, ffl_error *error)
{
    io_text *text;
    IO_TRY(ffl_io_text_grid_open(input, grid, &text, error));
    const char *magic;
    IO_TRY(ffl_io_text_word(text, &magic, error));
    bool is_binary = strcmp(magic, "P5") == 0;
    if (!is_binary && strcmp(magic, "P2") != 0)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "not a PGM file: it does not start with P5 or P2");
    double header[3];
    for (size_t i = 0; i < IO_COUNT(header); i++) {
        IO_TRY(ffl_io_text_number(text, false, &header[i], error));
        if (header[i] != floor(header[i]) || (i == 2 && (header[i] < 1 || header[i] > UINT16_MAX)))
            return IO_FAIL(error, FFL_ERROR_FORMAT,
                           "its header must be width, height and a white from 1 to 65535");
    }
    IO_TRY(ffl_io_grid_size(grid, header[0], header[1], error));
    io_sample sample = header[2] > UINT8_MAX ? IO_U16BE : IO_U8;
    uint64_t start = ffl_io_text_offset(text), samples = (uint64_t)grid->width * (uint64_t)grid->height;
    uint64_t needed = start + samples * (is_binary ? ffl_io_sample_bytes(sample) : 1);
    if (needed > input->bytes)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "the file is cut short: %llu bytes cannot hold %d x %d pixels",
                       (unsigned long long)input->bytes, (int)grid->width, (int)grid->height);
    if (is_binary) {
        grid->close(text);
        grid->state = NULL;
        grid->in_order = false;
        /* A header that was written with Windows line ends has one more byte. */
        char ending[2];
        IO_TRY(ffl_io_read_at(input->file, start - 1, ending, sizeof ending, error));
        start += needed + 1 == input->bytes && memcmp(ending, "\r\n", 2) == 0;
        IO_TRY(start_reading(input, start, sample, grid, error));
    }
    snprintf(grid->format, sizeof grid->format, "PGM, %d-bit", sample == IO_U8 ? 8 : 16);
    grid->white = grid->max_unsigned = header[2];
    grid->is_whole = true;
    return FFL_OK;
}
