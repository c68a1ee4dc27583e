/* Packed heights count as an odometer does: where red goes up by one, green falls back. In a picture,
 * green goes with red or takes no notice of it. The two encodings use different reds for the heights of
 * Earth, so no file fits both. */
#include "io/read/packed.h"

#include "io/read/store.h"

enum { RED = 1 << 16, GREEN = 1 << 8, PLAIN_CARRY = -32 };

typedef struct colours {
    int32_t lowest, highest; /* but for black, which marks voids */
    double carries, carry;   /* how often red goes up by one, and the sum of green's steps there */
} colours;

static void compare(colours *seen, int32_t here, float neighbour)
{
    int32_t there = neighbour > 0 ? (int32_t)neighbour : here, rise = here / RED - there / RED;
    if (rise != 1 && rise != -1)
        return;
    int32_t green_step = here % RED / GREEN - there % RED / GREEN;
    seen->carries++;
    seen->carry += rise * green_step;
}

static ffl_status look_at_band(void *user, const float *values, const ffl_window *band)
{
    colours *seen = user;
    for (int32_t j = 0; j < band->height; j++)
        for (int32_t i = 0; i < band->width; i++, values++) {
            if (!(*values > 0))
                continue;
            int32_t here = (int32_t)*values;
            seen->lowest = here < seen->lowest ? here : seen->lowest;
            seen->highest = here > seen->highest ? here : seen->highest;
            compare(seen, here, i ? values[-1] : 0);
            compare(seen, here, j ? values[-band->width] : 0);
        }
    return FFL_OK;
}

ffl_status ffl_io_find_encoding(const io_input *input, bool has_range, io_sample *encoding,
                                ffl_error *error)
{
    io_input packed = *input;
    packed.packed = true;
    io_store store;
    ffl_io_store_init(&store);
    colours seen = {.lowest = INT32_MAX};
    ffl_status status = ffl_io_store_open(&store, packed, error);
    if (status == FFL_OK)
        status = ffl_io_store_stream(&store, look_at_band, &seen, error);
    ffl_io_store_close(&store);
    IO_TRY(status);
    bool has_one_red = seen.lowest / RED == seen.highest / RED;
    *encoding = IO_NO_SAMPLE;
    /* With no red at all, it might as well be a picture in green or blue. */
    bool counts = has_one_red ? seen.highest >= RED : seen.carry < PLAIN_CARRY * seen.carries;
    for (io_sample kind = IO_TERRAIN_RGB; counts && kind <= IO_TERRARIUM; kind++)
        *encoding = ffl_io_is_plausible(kind, seen.lowest, seen.highest) ? kind : *encoding;
    if (has_one_red && !has_range && !*encoding && seen.lowest < seen.highest)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "its red is the same everywhere, so its heights are in its other colours; give "
                       "`channel`, or `encoding` if they are packed");
    return FFL_OK;
}
