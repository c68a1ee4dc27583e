/* What the readers share. The GDAL module is built with this file too. */
#include "io/read/grid.h"

#include "io/os/os.h"
#include "io/path.h"

#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

ffl_status ffl_io_files_add(io_files *files, const char *path, ffl_error *error)
{
    if (files->count == files->capacity) {
        size_t capacity = 2 * files->capacity + 4;
        char **paths = realloc(files->paths, capacity * sizeof *paths);
        if (!paths)
            return IO_FAIL_MEMORY(error);
        files->paths = paths;
        files->capacity = capacity;
    }
    files->paths[files->count] = strdup(path);
    if (!files->paths[files->count])
        return IO_FAIL_MEMORY(error);
    files->count++;
    return FFL_OK;
}

/* GDAL is given relative paths with "./" in front. */
static const char *undotted(const char *path)
{
    while (path[0] == '.' && path[1] == '/')
        path += 2;
    return path;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(undotted(*(char *const *)a), undotted(*(char *const *)b));
}

void ffl_io_files_tidy(io_files *files)
{
    char **paths = files->paths;
    size_t kept = 1;
    qsort(paths + 1, files->count - 1, sizeof *paths, by_name);
    for (size_t i = 1; i < files->count; i++) {
        if (by_name(&paths[i], &paths[0]) != 0 && by_name(&paths[i], &paths[kept - 1]) != 0)
            paths[kept++] = paths[i];
        else
            free(paths[i]);
    }
    files->count = kept;
}

void ffl_io_files_free(io_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        free(files->paths[i]);
    free(files->paths);
}

ffl_status ffl_io_grid_size(io_grid *grid, double width, double height, ffl_error *error)
{
    if (!(width >= 1 && height >= 1))
        return IO_FAIL(error, FFL_ERROR_FORMAT, "its size is %.0f x %.0f, so it holds no samples",
                       width, height);
    if (width > FFL_MAX_SIDE || height > FFL_MAX_SIDE)
        return IO_FAIL(error, FFL_ERROR_LIMIT, "its size is %.0f x %.0f; the limit is %d on a side",
                       width, height, FFL_MAX_SIDE);
    grid->width = (int32_t)width;
    grid->height = (int32_t)height;
    return FFL_OK;
}

ffl_status ffl_io_pick_channel(const io_input *input, int count, bool last_is_alpha, int *channel,
                               ffl_error *error)
{
    if (input->packed && count < 3)
        return IO_FAIL(
            error, FFL_ERROR_FORMAT,
            "it does not have the 8-bit red, green and blue that `encoding` reads heights from");
    if (input->variable)
        return IO_FAIL(
            error, FFL_ERROR_ARGUMENT,
            "`channel` must be red, green, blue, alpha or a band's number from 1, not \"%s\"",
            input->variable);
    if (input->wants_alpha && !last_is_alpha)
        return IO_FAIL(error, FFL_ERROR_FORMAT, "it has no alpha channel; give another `channel`");
    if (!input->wants_alpha && input->channel > count)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "it has %d channel%s, so no channel %d; give another `channel`", count,
                       count == 1 ? "" : "s", (int)input->channel);
    *channel = input->wants_alpha ? count - 1 : input->channel ? input->channel - 1 : 0;
    return FFL_OK;
}

ffl_status ffl_io_read_at(int file, uint64_t offset, void *data, size_t bytes, ffl_error *error)
{
    int64_t count = ffl_os_read_at(file, offset, data, bytes);
    if (count < 0)
        return IO_FAIL(error, FFL_ERROR_IO, "cannot read it: %s", strerror(errno));
    if ((size_t)count < bytes)
        return IO_FAIL(error, FFL_ERROR_FORMAT,
                       "the file is cut short, or truncated: it ends after %llu bytes",
                       (unsigned long long)(offset + (uint64_t)count));
    return FFL_OK;
}

float ffl_io_to_float(double value)
{
    return value > FLT_MAX ? FLT_MAX : value < -FLT_MAX ? -FLT_MAX : (float)value;
}

ffl_status ffl_io_assume_wgs84(io_crs *crs, ffl_error *error)
{
    *crs = (io_crs){strdup("EPSG:4326"),
                    "WGS 84",
                    .is_angular = true,
                    .holds_depths = crs->holds_depths,
                    .unit = 1,
                    .height_unit = crs->height_unit,
                    .equator_radius = 6378137,
                    .flattening = 1 / 298.257223563};
    return crs->text ? FFL_OK : IO_FAIL_MEMORY(error);
}

double ffl_io_unit_named(const char *name)
{
    static const struct {
        const char *names;
        double metres;
    } UNITS[] = {
        {"m metre metres meter meters", 1},
        {"ft foot feet international_foot international_feet", IO_FOOT},
        {"us-ft us-feet usft ftus foot_us us_ft us_survey_foot us_survey_feet", IO_SURVEY_FOOT},
        {"km kilometre kilometres kilometer kilometers", 1000},
        {"dm decimetre decimetres decimeter decimeters", 0.1},
        {"cm centimetre centimetres centimeter centimeters", 0.01},
        {"mm millimetre millimetres millimeter millimeters", 0.001},
        {"yd yard yards", 3 * IO_FOOT},
        {"fathom fathoms", 6 * IO_FOOT}};
    char word[32];
    snprintf(word, sizeof word, "%s", name);
    for (char *space = word; (space = strchr(space, ' '));)
        *space = '_';
    for (size_t i = 0; i < IO_COUNT(UNITS); i++)
        if (ffl_io_is_among(word, UNITS[i].names))
            return UNITS[i].metres;
    return 0;
}
