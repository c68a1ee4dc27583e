/* A course as CSV. */
#include "io/line/course.h"
#include "io/number.h"

#include <math.h>

enum { DECIMALS = 4, BUFFER_BYTES = 1 << 15, ROW_BYTES = 512 };
static const double ROW_STEP = 10;

typedef struct table {
    const io_course *course;
    io_output *output;
    int64_t row, steps;
    char *at, buffer[BUFFER_BYTES];
} table;

static ffl_status flush(table *text)
{
    size_t bytes = (size_t)(text->at - text->buffer);
    text->at = text->buffer;
    return ffl_io_output_write(text->output, text->buffer, bytes);
}

static void put(table *text, const char *words)
{
    while (*words)
        *text->at++ = *words++;
}

static ffl_status put_rows(void *user, const io_part *part)
{
    table *text = user;
    for (; text->row <= text->steps; text->row++) {
        double distance = text->course->options.length * (double)text->row / (double)text->steps;
        if (distance >= part->end && !part->is_last)
            break;
        ffl_line_point at;
        ffl_line_at(part->line, ffl_io_on_line(part, distance), &at);
        if (text->at + ROW_BYTES > text->buffer + BUFFER_BYTES)
            IO_TRY(flush(text));
        const double columns[] = {distance, at.x, at.y, at.z, at.ground};
        for (size_t k = 0; k < IO_COUNT(columns); k++) {
            text->at = ffl_io_put_fixed(text->at, columns[k], DECIMALS);
            put(text, ",");
        }
        put(text, ffl_structure_name((ffl_structure)at.structure));
        put(text, "\n");
    }
    return FFL_OK;
}

ffl_status ffl_io_write_line_csv(io_course *course, io_output *output)
{
    table text = {course, output, .steps = llround(fmax(course->options.length / ROW_STEP, 1))};
    text.at = text.buffer;
    put(&text, "distance,x,y,z,ground,structure\n");
    IO_TRY(ffl_io_walk(course, put_rows, &text));
    return flush(&text);
}
