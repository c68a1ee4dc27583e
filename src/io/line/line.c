/* ffl_write_line: checks the options, and joins a course to a format. */
#include "io/formats.h"
#include "io/inputs.h"
#include "io/number.h"
#include "shared/float_mode.h"

#include <math.h>

static const double LEAST_LENGTH = 1, MOST_LENGTH = 1e8;
static const int64_t MOST_LEG = 1000000000;

/* Metres of track in a GLB: as far as each detail is the default, and the most, which is under 1 GB. */
static const struct {
    const char *name;
    double usual, most;
} DETAILS[] = {[FFL_TRACK_NEAR] = {"near", 25e3, 200e3},
               [FFL_TRACK_MIDDLE] = {"middle", 200e3, 1000e3},
               [FFL_TRACK_FAR] = {"far", INFINITY, 4000e3}};

static const ffl_write_line_options DEFAULT_OPTIONS = {.size = sizeof(ffl_write_line_options),
                                                       .detail = -1};

void ffl_write_line_options_init(ffl_write_line_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULT_OPTIONS, sizeof DEFAULT_OPTIONS);
}

static ffl_status settle_length(io_course *course)
{
    ffl_write_line_options *options = &course->options;
    if (options->line && (options->length != 0 || options->leg || options->west))
        return IO_FAIL(course->error, FFL_ERROR_ARGUMENT,
                       "a line is written whole; `length`, `leg` and `west` are for the main line");
    if (options->leg < -MOST_LEG || options->leg > MOST_LEG)
        return IO_FAIL(course->error, FFL_ERROR_ARGUMENT, "leg %lld is past the end of the world",
                       (long long)options->leg);
    if (options->length != 0)
        return options->length >= LEAST_LENGTH && options->length <= MOST_LENGTH
                   ? FFL_OK
                   : IO_FAIL(course->error, FFL_ERROR_ARGUMENT, "the length must be from 1 to 1e8 m");
    const ffl_line *line;
    IO_TRY(ffl_io_course_first_line(course, &line));
    options->length = ffl_line_get_info(line)->length;
    ffl_io_course_release(course, line);
    return FFL_OK;
}

static ffl_status settle_track(io_course *course)
{
    ffl_write_line_options *options = &course->options;
    if (options->detail < -1 || options->detail > FFL_TRACK_FAR)
        return IO_FAIL(course->error, FFL_ERROR_ARGUMENT,
                       "`detail` is %d, which is not an ffl_track_detail", (int)options->detail);
    if (!(fabs(options->origin_x) <= FFL_MAX_POSITION && fabs(options->origin_z) <= FFL_MAX_POSITION))
        return IO_FAIL(course->error, FFL_ERROR_ARGUMENT,
                       "the origin must be within 2e12 m on each axis");
    if (options->detail < 0)
        for (options->detail = 0; options->length > DETAILS[options->detail].usual;)
            options->detail++;
    if (options->length <= DETAILS[options->detail].most)
        return FFL_OK;
    return IO_FAIL(course->error, FFL_ERROR_LIMIT,
                   "a GLB holds at most %s km of track at %s detail, not %s km; give %s",
                   ffl_io_rounded(DETAILS[options->detail].most / 1000).text,
                   DETAILS[options->detail].name, ffl_io_rounded(options->length / 1000).text,
                   options->detail == FFL_TRACK_FAR ? "a shorter `length`" : "a coarser `detail`");
}

static ffl_status write_to(io_course *course, const io_format *format, io_output *output)
{
    IO_TRY(settle_length(course));
    if (format->write_mesh)
        IO_TRY(settle_track(course));
    else if (course->options.detail != DEFAULT_OPTIONS.detail)
        return IO_FAIL(course->error, FFL_ERROR_ARGUMENT, "`detail` is for a glb, not %s",
                       format->name);
    IO_TRY(format->write_line(course, output));
    IO_TRY(ffl_io_poll(course->monitor, 1, course->error));
    return ffl_io_output_commit(output, 1);
}

static ffl_status write_file(io_course *course, const char *path)
{
    const io_format *format;
    IO_TRY(ffl_io_format_to_write(course->options.format, path, IO_LINE, &format, course->error));
    IO_TRY(ffl_io_check_world(course->world, course->options.place, path, course->error));
    io_output output;
    ffl_status status = ffl_io_output_open(&output, path, IO_STREAM, course->error);
    if (status == FFL_OK)
        status = write_to(course, format, &output);
    ffl_io_output_close(&output);
    return status;
}

ffl_status ffl_write_line(const ffl_world *world, const char *path,
                          const ffl_write_line_options *options, const ffl_monitor *monitor,
                          ffl_error *error)
{
    FFL_IN_DEFAULT_MODE(ffl_status, ffl_write_line(world, path, options, monitor, error));
    io_course course = {world, DEFAULT_OPTIONS, .monitor = monitor, .error = error};
    IO_TRY(ffl_text_take_options(&course.options, sizeof course.options, options, error));
    if (!course.options.line)
        IO_NEED(world, error);
    if (path) {
        IO_TRY(write_file(&course, path));
    } else {
        IO_TRY(settle_length(&course));
        IO_TRY(ffl_io_walk(&course, NULL, NULL));
    }
    if (course.options.summary)
        *course.options.summary = course.summary;
    if (course.options.tallest_bridge)
        *course.options.tallest_bridge = course.tallest_bridge;
    return FFL_OK;
}
