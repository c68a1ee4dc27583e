/* Text files of numbers, as people save them: any line end, a byte order mark, UTF-8 or UTF-16. */
#ifndef FFL_IO_READ_TEXT_H
#define FFL_IO_READ_TEXT_H

#include "io/read/grid.h"

typedef struct io_text io_text;

/* Close it with free(). */
ffl_status ffl_io_text_open(const io_input *input, io_text **made, ffl_error *error);

/* Opens it as the state of a grid whose values are all the words that are left after its header. */
ffl_status ffl_io_text_grid_open(const io_input *input, io_grid *grid, io_text **text,
                                 ffl_error *error);

/* The next line, which the caller may change; NULL at the end. */
ffl_status ffl_io_text_line(io_text *text, char **line, ffl_error *error);

/* The next word, passing over comments that start with #; "" at the end. */
ffl_status ffl_io_text_word(io_text *text, const char **word, ffl_error *error);
void ffl_io_text_put_back(io_text *text);

/* The next word as a value. */
ffl_status ffl_io_text_number(io_text *text, double *value, ffl_error *error);

/* A number with a decimal point or comma, or NaN for a word such as "nan". */
bool ffl_io_parse_value(const char *word, double *value);

/* Of the last line or word. */
long long ffl_io_text_line_number(const io_text *text);

/* Whether what has been read so far ends with a whole line. */
bool ffl_io_text_ended_line(const io_text *text);

/* Of the byte after the one that ended the last word. */
uint64_t ffl_io_text_offset(const io_text *text);

/* Copies the start of a file as plain lower-case ASCII, for telling its format. False if it is not
 * text. */
bool ffl_io_text_head(const char *head, size_t length, char *plain, size_t size);

#endif
