/* The names of an export's files, and where its tiles lie. */
#include "io/export/globe/pyramid.h"
#include "io/export/masks.h"
#include "io/export/rails.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

/* ---- Names */

io_name ffl_io_name(const char *format, ...)
{
    io_name name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name.text, sizeof name.text, format, arguments);
    va_end(arguments);
    return name;
}

io_name ffl_io_tile_name(const io_export *job, int32_t index)
{
    if (job->pyramid)
        return ffl_io_block_name(job->pyramid, index);
    int32_t column = index % job->options.columns, row = index / job->options.columns;
    return job->target->axes == FFL_AXES_UNITY
               ? ffl_io_name("%d_%d", (int)column, (int)(job->options.rows - 1 - row))
               : ffl_io_name("x%d_y%d", (int)column, (int)row);
}

io_name ffl_io_tile_file(const char *pattern, const char *tile_name)
{
    int before = (int)strcspn(pattern, "*");
    return ffl_io_name("%.*s%s%s", before, pattern, tile_name,
                       pattern + before + (pattern[before] == '*'));
}

io_name ffl_io_own_file(const io_tile *tile, const char *pattern)
{
    return ffl_io_tile_file(pattern, ffl_io_tile_name(tile->job, tile->index).text);
}

io_name ffl_io_export_file(const io_export *job, int32_t index)
{
    if (job->pyramid) /* its names are numbers */
        return (io_name){""};
    int32_t masks = 0;
    while (job->has_masks && ffl_io_mask_file(masks).text[0])
        masks++;
    if (index < masks)
        return ffl_io_mask_file(index);
    index -= masks;
    const char *shared[5] = {IO_THUMBNAIL_FILE, IO_RIVERS_FILE};
    int32_t count = 2;
    if (job->options.props > 0)
        shared[count++] = IO_PROPS_FILE;
    if (job->has_railway)
        shared[count++] = IO_RAILS_FILE;
    if (ffl_world_count_roads(job->world))
        shared[count++] = IO_ROADS_FILE;
    return index < count ? ffl_io_name("%s", shared[index]) : job->target->file(job, index - count);
}

/* ---- Places */

ffl_window ffl_io_tile_square(const io_tile *tile, int32_t west, int32_t north, int32_t cells)
{
    const ffl_window *whole = &tile->window;
    return (ffl_window){whole->column + west, whole->row + north, cells + 1, cells + 1,
                        whole->spacing_x,     whole->spacing_z};
}

/* Tiles start at the origin, unless they would then pass the engine's limit. */
static double samples_before_origin(const io_export *job, int32_t tiles)
{
    int32_t room = job->target->most_tiles / 2;
    return room && tiles > room ? (double)(tiles - room) * job->step : 0;
}

void ffl_io_export_place(const io_export *job, double east, double height, double south, double *out)
{
    if (job->globe) { /* to a millimetre, since machines differ in the last bits of a sine */
        double place[] = {east, height, south};
        ffl_io_globe_bend(job->globe, place, NULL);
        east = round(1000 * place[0]) / 1000;
        height = round(1000 * place[1]) / 1000;
        south = round(1000 * place[2]) / 1000;
    }
    east -= samples_before_origin(job, job->options.columns) * job->first_tile.spacing_x;
    south -= samples_before_origin(job, job->options.rows) * job->first_tile.spacing_z;
    double length = (double)job->options.rows * job->step * job->first_tile.spacing_z;
    const double places[][3] = {[FFL_AXES_GLTF] = {east, height, south},
                                [FFL_AXES_UNITY] = {east, height, length - south},
                                [FFL_AXES_UNREAL] = {100 * east, 100 * south, 100 * height},
                                [FFL_AXES_Z_UP] = {east, 0 - south, height}};
    memcpy(out, places[job->target->axes], sizeof places[0]);
}

void ffl_io_tile_position(const io_export *job, int32_t column, int32_t row, double *out)
{
    const ffl_export_options *options = &job->options;
    double height = 0;
    if (job->target->axes == FFL_AXES_UNREAL) /* the actor's height is that of the value 32768 */
        height = options->low + (options->high - options->low) * 32768 / UINT16_MAX;
    if (job->target->axes == FFL_AXES_UNITY) { /* a terrain rises from its south-west corner */
        height = options->low;
        row++;
    }
    ffl_io_export_place(job, (double)column * job->step * job->first_tile.spacing_x, height,
                        (double)row * job->step * job->first_tile.spacing_z, out);
}
