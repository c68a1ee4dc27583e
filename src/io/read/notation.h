/* Numbers as people write them: with a decimal point or comma, and marks between thousands. One such as
 * 1,200 reads two ways, and the rest of its file must tell which. */
#ifndef FFL_IO_READ_NOTATION_H
#define FFL_IO_READ_NOTATION_H

#include "io/read/grid.h"

typedef enum io_column { IO_EAST, IO_NORTH, IO_UP, IO_COLUMNS } io_column;

typedef struct io_notation {
    char mark;      /* the decimal mark, or 0 until it is known */
    bool is_stated; /* by the user */
    bool is_first_version;
    bool header_has_commas; /* decimal ones */

    /* Gives ffl_io_read_value the file's numbers from its start, until `mark` is known. */
    ffl_status (*survey)(void *user, ffl_error *error);
    void *user;
    bool is_surveying;
    struct {
        double hundreds; /* the first plain number from 100 to 999 */
        bool has_more_hundreds, has_doubt;
    } columns[IO_COLUMNS];

    long long grouped_line;    /* where `mark` made thousands of a number that reads two ways */
    long long dissenting_line; /* where a number needs the other decimal mark */
} io_notation;

io_notation ffl_io_notation(const io_input *input, ffl_status (*survey)(void *, ffl_error *),
                            void *user);

/* A number in any notation, or NaN for a word such as "nan". If it reads two ways, it has a fraction.
 */
bool ffl_io_parse_value(const char *word, double *value);

/* Whether both marks make a number of it, and not the same one. */
bool ffl_io_reads_two_ways(const char *word);

/* As the file means it. */
ffl_status ffl_io_read_value(io_notation *notation, const char *word, io_column column, long long line,
                             double *value, ffl_error *error);

#endif
