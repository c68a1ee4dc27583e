/* Esri's ASCII grid: lines of key and value, then the heights, north row first. */
#include "io/path.h"
#include "io/read/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COLUMNS, ROWS, WEST, SOUTH, WEST_CENTRE, SOUTH_CENTRE, CELL, CELL_X, CELL_Y, NODATA, KEYS };

static const char *const KEY_NAMES[KEYS] = {"ncols",
                                            "nrows",
                                            "xllcorner",
                                            "yllcorner",
                                            "xllcenter xllcentre",
                                            "yllcenter yllcentre",
                                            "cellsize",
                                            "dx xdim",
                                            "dy ydim",
                                            "nodata_value nodata"};

bool ffl_io_is_ascii_grid(const char *head, size_t length)
{
    char plain[512];
    const char *key =
        ffl_io_text_head(head, length, plain, sizeof plain) ? strstr(plain, "ncols") : NULL;
    /* Other formats have the same keys, with a sign after each. */
    return key && strstr(plain, "nrows") && key[strspn(key, "ncols \t")] != '=';
}

static ffl_status read_header(io_text *text, double *values, ffl_error *error)
{
    bool seen[KEYS] = {false};
    for (;;) {
        const char *word;
        double first_height;
        IO_TRY(ffl_io_text_word(text, &word, error));
        int key = 0;
        while (key < KEYS && !ffl_io_is_among(word, KEY_NAMES[key]))
            key++;
        if (key == KEYS && (!*word || ffl_io_parse_value(word, &first_height)))
            break;
        if (key == KEYS || seen[key])
            return IO_FAIL(
                error, FFL_ERROR_FORMAT, "line %lld: \"%.40s\" is %s", ffl_io_text_line_number(text),
                word, key < KEYS ? "repeated" : "neither a number nor a key of an ASCII grid's header");
        seen[key] = true;
        IO_TRY(ffl_io_text_number(text, key <= ROWS, &values[key], error));
    }
    ffl_io_text_put_back(text);
    return FFL_OK;
}

static double first_given(double preferred, double other)
{
    return isnan(preferred) ? other : preferred;
}

ffl_status ffl_io_open_ascii_grid(const io_input *input, io_grid *grid, ffl_error *error)
{
    io_text *text;
    double header[KEYS];
    for (int key = 0; key < KEYS; key++)
        header[key] = NAN;
    IO_TRY(ffl_io_text_grid_open(input, grid, &text, error));
    IO_TRY(read_header(text, header, error));
    double across = first_given(header[CELL_X], header[CELL]),
           down = first_given(header[CELL_Y], header[CELL]);
    if (header[COLUMNS] != floor(header[COLUMNS]) || header[ROWS] != floor(header[ROWS]) ||
        !(across > 0 && down > 0))
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "an ASCII grid's header needs whole ncols and nrows, and a cellsize above 0");
    IO_TRY(ffl_io_grid_size(grid, header[COLUMNS], header[ROWS], error));
    if (header[COLUMNS] * header[ROWS] > (double)input->bytes)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "the file is cut short: %llu bytes cannot hold %d x %d values",
                       (unsigned long long)input->bytes, (int)grid->width, (int)grid->height);
    double west = first_given(header[WEST], first_given(header[WEST_CENTRE] - across / 2, 0));
    double south = first_given(header[SOUTH], first_given(header[SOUTH_CENTRE] - down / 2, 0));
    memcpy(grid->transform, (double[]){west, across, 0, south + grid->height * down, 0, -down},
           sizeof grid->transform);
    grid->has_transform = true;
    grid->has_nodata = !isnan(header[NODATA]);
    grid->nodata = header[NODATA];
    snprintf(grid->format, sizeof grid->format, "ASCII grid");
    return FFL_OK;
}
