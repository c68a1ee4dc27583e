/* What ffl_write_line writes: one line, or a run of the main line's legs, walked part by part so that
 * only one leg is in hand at a time. */
#ifndef FFL_IO_LINE_COURSE_H
#define FFL_IO_LINE_COURSE_H

#include "io/output.h"

typedef struct io_course {
    const ffl_world *world;
    ffl_write_line_options options; /* with the length and the detail settled */
    ffl_line_summary summary;       /* of the parts walked so far */
    double tallest_bridge;
    const ffl_monitor *monitor;
    ffl_error *error;
} io_course;

/* The piece of a course that lies on one line. */
typedef struct io_part {
    const ffl_line *line;
    double start, end; /* metres along the course */
    bool is_backward;  /* it starts at the line's end */
    bool is_last;
} io_part;

/* From a distance along the course to one along the part's line, and back. */
double ffl_io_on_line(const io_part *part, double distance);
double ffl_io_on_course(const io_part *part, double distance);

/* The part's `index`th stretch in the order of the course, in the course's distances. False past the
 * last. */
bool ffl_io_part_stretch(const io_part *part, size_t index, ffl_stretch *stretch);

/* The line that the course starts on. Give it to ffl_io_course_release. */
ffl_status ffl_io_course_first_line(const io_course *course, const ffl_line **line);
void ffl_io_course_release(const io_course *course, const ffl_line *line);

/* Visits each part in order, and fills the summary. `visit` may be NULL. */
ffl_status ffl_io_walk(io_course *course, ffl_status (*visit)(void *user, const io_part *part),
                       void *user);

/* ---- The formats */

ffl_status ffl_io_write_line_csv(io_course *course, io_output *output);
ffl_status ffl_io_write_line_geojson(io_course *course, io_output *output);
ffl_status ffl_io_write_line_glb(io_course *course, io_output *output);

#endif
