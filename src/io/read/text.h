/* Text files of numbers, as people save them: in any encoding that has a mark, with any line end. */
#ifndef FFL_IO_READ_TEXT_H
#define FFL_IO_READ_TEXT_H

#include "io/read/notation.h"

typedef struct io_text io_text;

/* Close it whether or not this succeeds. */
ffl_status ffl_io_text_open(const io_input *input, io_text **made, ffl_error *error);
void ffl_io_text_close(void *text);

/* Opens it as the state of a grid whose values are all the words that are left after its header. */
ffl_status ffl_io_text_grid_open(const io_input *input, io_grid *grid, io_text **text,
                                 ffl_error *error);

/* The next line, which the caller may change; NULL at the end. */
ffl_status ffl_io_text_line(io_text *text, char **line, ffl_error *error);

/* The next word, passing over comments that start with #; "" at the end. */
ffl_status ffl_io_text_word(io_text *text, const char **word, ffl_error *error);
void ffl_io_text_put_back(io_text *text);

/* The next word as a value in a header. A count has no fraction, whatever its marks. */
ffl_status ffl_io_text_number(io_text *text, bool is_count, double *value, ffl_error *error);

/* Of the last line or word. */
long long ffl_io_text_line_number(const io_text *text);

/* Whether what has been read so far ends with a whole line. */
bool ffl_io_text_ended_line(const io_text *text);

/* Of the byte after the one that ended the last word, in a file with no byte order mark. */
uint64_t ffl_io_text_offset(const io_text *text);

/* Copies the start of a file as UTF-8 with its ASCII in lower case, for telling its format. False if it
 * is not text. */
bool ffl_io_text_head(const char *head, size_t length, char *plain, size_t size);

#endif
