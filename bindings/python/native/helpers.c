/* The two things that the Python package needs done without the interpreter's lock. */
#include "farfell/line.h"

#include <stdatomic.h>

/* As Watch in _abi.py. */
typedef struct watch {
    _Atomic int32_t thousandths, is_cancelled;
} watch;

FFL_API bool ffl_python_report(void *user, double done);
FFL_API void ffl_python_line_points(const ffl_line *line, const double *distances, size_t count,
                                    ffl_line_point *points);

bool ffl_python_report(void *user, double done)
{
    watch *w = user;
    atomic_store(&w->thousandths, (int32_t)(1000 * done));
    return !atomic_load(&w->is_cancelled);
}

void ffl_python_line_points(const ffl_line *line, const double *distances, size_t count,
                            ffl_line_point *points)
{
    for (size_t i = 0; i < count; i++)
        ffl_line_at(line, distances[i], &points[i]);
}
