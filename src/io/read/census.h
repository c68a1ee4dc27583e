/* The range of a file's stored values, and which of them are voids. */
#ifndef FFL_IO_READ_CENSUS_H
#define FFL_IO_READ_CENSUS_H

#include "io/read/scale.h"

#include <math.h>

#define IO_MAX_STORED 1e9f

enum { IO_MARKS = 4, IO_SUSPECTS = 16 };

/* Stored values that stand for a void; NaN where there are fewer. */
typedef struct io_marks {
    float sure[IO_MARKS];
    float suspects[IO_SUSPECTS]; /* only if they lie far from all other values */
} io_marks;

typedef struct io_census {
    io_marks marks;
    float lowest, highest; /* of values that are no mark; infinite while there are none */
    uint64_t sure[IO_MARKS], suspects[IO_SUSPECTS], not_numbers, too_large;
    float last_large;
    bool large_vary; /* so they are no mark */
} io_census;

typedef struct io_verdict {
    float lowest, highest; /* of what is no void; all beyond them is */
    uint64_t voids;
    float undeclared;       /* a mark that was found although nothing names it, or NaN */
    bool rests_on_suspects; /* more values might show a suspect to be a height */
} io_verdict;

/* Those that the file declares, and the usual ones. */
io_marks ffl_io_own_marks(const io_grid *grid, const io_hints *hints);

/* Just these, of which there are up to IO_MARKS. */
io_marks ffl_io_given_marks(const float *values, size_t count);

io_census ffl_io_census_start(const io_marks *marks);
void ffl_io_census_add(io_census *census, const float *values, size_t count);
void ffl_io_census_add_copies(io_census *census, float value, uint64_t copies);
io_verdict ffl_io_census_verdict(const io_census *census, const io_grid *grid);

static inline bool ffl_io_is_void(float value, const io_marks *marks, float lowest, float highest)
{
    const float *sure = marks->sure;
    return !((value >= lowest) & (value <= highest)) | (value == sure[0]) | (value == sure[1]) |
           (value == sure[2]) | (value == sure[3]);
}

/* If not, a value is void only when it is outside the range, which is quicker to test. */
static inline bool ffl_io_has_mark_within(const io_marks *marks, float lowest, float highest)
{
    bool has_mark = false;
    for (size_t i = 0; i < IO_MARKS; i++)
        has_mark |= (marks->sure[i] >= lowest) & (marks->sure[i] <= highest);
    return has_mark;
}

#endif
