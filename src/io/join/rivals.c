#include "io/join/rivals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 8, MOST_COLUMNS = 1024 };

/* In metres, on average. A copy in another format or a second survey stays within it. */
static const double MOST_DIFFERENCE = 1;

static int compare_grids(const io_source *a, const io_source *b)
{
    const double keys[][2] = {{a->transform[0], b->transform[0]},
                              {a->transform[3], b->transform[3]},
                              {a->transform[1], b->transform[1]},
                              {a->width, b->width},
                              {a->height, b->height}};
    for (size_t k = 0; k < IO_COUNT(keys); k++)
        if (keys[k][0] != keys[k][1])
            return keys[k][0] < keys[k][1] ? -1 : 1;
    return 0;
}

static int by_grid_then_order(const void *one, const void *other)
{
    const io_source *a = *(io_source *const *)one, *b = *(io_source *const *)other;
    int order = compare_grids(a, b);
    return order ? order : (a > b) - (a < b);
}

static ffl_status check_pair(io_sources *sources, io_source *a, io_source *b, ffl_error *error)
{
    float ours[MOST_COLUMNS], theirs[MOST_COLUMNS];
    int32_t width = a->width < MOST_COLUMNS ? a->width : MOST_COLUMNS;
    double sum = 0, count = 0;
    for (int64_t j = 0; j < ROWS; j++) {
        ffl_window row = {
            (a->width - width) * j / (ROWS - 1), a->height * (2 * j + 1) / ROWS / 2, width, 1, 1, 1};
        IO_TRY(ffl_io_source_read(sources, a, &row, ours, error));
        IO_TRY(ffl_io_source_read(sources, b, &row, theirs, error));
        for (int32_t i = 0; i < width; i++) {
            double difference = fabs((double)ours[i] - theirs[i]);
            sum += isnan(difference) ? 0 : difference;
            count += !isnan(difference);
        }
    }
    if (sum <= MOST_DIFFERENCE * count)
        return FFL_OK;
    return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                   "%s and %s cover the same cells with other values; name the files that hold the "
                   "heights, in place of their folder",
                   a->path, b->path);
}

ffl_status ffl_io_refuse_rivals(io_sources *sources, ffl_error *error)
{
    io_source **found = malloc(sources->count * sizeof(io_source *));
    if (!found)
        return IO_FAIL_MEMORY(error);
    size_t count = 0;
    for (io_source *source = sources->all; source < sources->all + sources->count; source++)
        if (source->is_wanted && !source->is_named)
            found[count++] = source;
    qsort(found, count, sizeof(io_source *), by_grid_then_order);
    ffl_status status = FFL_OK;
    for (size_t i = 1; status == FFL_OK && i < count; i++)
        if (compare_grids(found[i - 1], found[i]) == 0 &&
            ffl_io_is_same_crs(ffl_io_crs_of(found[i - 1]), ffl_io_crs_of(found[i])))
            status = check_pair(sources, found[i - 1], found[i], error);
    free(found);
    return status;
}
