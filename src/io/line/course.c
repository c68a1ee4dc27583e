#include "io/line/course.h"

#include <math.h>

static const double SURVEY_STEP = 2; /* metres between the points that a summary looks at */

double ffl_io_on_line(const io_part *part, double distance)
{
    double along = distance - part->start;
    return part->is_backward ? ffl_line_get_info(part->line)->length - along : along;
}

double ffl_io_on_course(const io_part *part, double distance)
{
    return part->start +
           (part->is_backward ? ffl_line_get_info(part->line)->length - distance : distance);
}

bool ffl_io_part_stretch(const io_part *part, size_t index, ffl_stretch *stretch)
{
    const ffl_line_info *info = ffl_line_get_info(part->line);
    if (index >= info->stretch_count)
        return false;
    const ffl_stretch *own =
        &info->stretches[part->is_backward ? info->stretch_count - 1 - index : index];
    double from = ffl_io_on_course(part, own->start), to = ffl_io_on_course(part, own->end);
    *stretch = (ffl_stretch){fmin(from, to), fmin(fmax(from, to), part->end), own->structure, 0};
    return stretch->start < stretch->end;
}

/* Shares are kept as metres until the walk is over. */
static void survey(io_course *course, const io_part *part, bool is_whole)
{
    ffl_line_summary *summary = &course->summary;
    const ffl_line_info *info = ffl_line_get_info(part->line);
    ffl_stretch stretch;
    for (size_t i = 0; ffl_io_part_stretch(part, i, &stretch); i++)
        summary->shares[stretch.structure] += stretch.end - stretch.start;
    int64_t steps = (int64_t)ceil((part->end - part->start) / SURVEY_STEP);
    double step = (part->end - part->start) / (double)steps;
    for (int64_t i = 0; i < steps; i++) {
        ffl_line_point at;
        ffl_line_at(part->line, ffl_io_on_line(part, part->start + ((double)i + 0.5) * step), &at);
        summary->on_land += at.water > 0 ? 0 : step;
        summary->steepest_grade = fmax(summary->steepest_grade, fabs(at.grade));
        if (at.structure == FFL_STRUCTURE_BRIDGE)
            course->tallest_bridge = fmax(course->tallest_bridge, at.y - at.ground - at.water);
        if (at.curvature != 0)
            summary->tightest_radius = fmin(summary->tightest_radius, 1 / fabs(at.curvature));
    }
    if (is_whole) {
        summary->steepest_grade = fmax(summary->steepest_grade, info->steepest_grade);
        summary->tightest_radius = fmin(summary->tightest_radius, info->tightest_radius);
    }
    summary->length = part->end;
}

/* Planning a leg takes a while, and must not move the progress bar back and forth. */
static ffl_status open_line(const io_course *course, int64_t index, double done, const ffl_line **line)
{
    const ffl_write_line_options *options = &course->options;
    *line = options->line;
    if (*line)
        return FFL_OK;
    io_step step;
    ffl_line *leg;
    IO_TRY(ffl_world_leg(course->world, options->west ? options->leg - 1 - index : options->leg + index,
                         &leg, ffl_io_step(&step, course->monitor, done, done), course->error));
    *line = leg;
    return FFL_OK;
}

ffl_status ffl_io_course_first_line(const io_course *course, const ffl_line **line)
{
    return open_line(course, 0, 0, line);
}

void ffl_io_course_release(const io_course *course, const ffl_line *line)
{
    if (line != course->options.line)
        ffl_line_destroy((ffl_line *)line);
}

ffl_status ffl_io_walk(io_course *course, ffl_status (*visit)(void *user, const io_part *part),
                       void *user)
{
    ffl_line_summary *summary = &course->summary;
    double length = course->options.length;
    *summary = (ffl_line_summary){.tightest_radius = INFINITY};
    io_part part = {.is_backward = course->options.west};
    for (int64_t index = 0; !part.is_last; index++) {
        part.start = part.end;
        IO_TRY(ffl_io_poll(course->monitor, part.start / length, course->error));
        IO_TRY(open_line(course, index, part.start / length, &part.line));
        double whole_end = part.start + ffl_line_get_info(part.line)->length;
        part.end = fmin(whole_end, length);
        part.is_last = part.end == length;
        survey(course, &part, part.end == whole_end);
        ffl_status status = visit ? visit(user, &part) : FFL_OK;
        ffl_io_course_release(course, part.line);
        IO_TRY(status);
    }
    summary->on_land /= length;
    for (size_t i = 0; i < IO_COUNT(summary->shares); i++)
        summary->shares[i] /= length;
    return FFL_OK;
}
