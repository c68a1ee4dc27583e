/* What the Python package needs done without the interpreter's lock. */
#include "farfell/line.h"

#include <signal.h>
#include <stdatomic.h>

/* As Watch in _abi.py. */
typedef struct watch {
    _Atomic int32_t thousandths, is_cancelled;
} watch;

FFL_API bool ffl_python_report(void *user, double done);
FFL_API void ffl_python_line_points(const ffl_line *line, const double *distances, size_t count,
                                    ffl_line_point *points);
FFL_API bool ffl_python_is_calm(void *user, double done);
FFL_API void ffl_python_hear_ctrl_c(void);
FFL_API void ffl_python_stop_hearing(void);

/* Only Python's main thread hears Ctrl-C. Python's own handler still gets the signal. */
static struct sigaction pythons;
static atomic_bool is_hearing, was_interrupted;

static void on_ctrl_c(int number)
{
    was_interrupted = true;
    pythons.sa_handler(number);
}

void ffl_python_hear_ctrl_c(void)
{
    was_interrupted = false;
    if (is_hearing || sigaction(SIGINT, NULL, &pythons) != 0 || pythons.sa_flags & SA_SIGINFO ||
        pythons.sa_handler == SIG_DFL || pythons.sa_handler == SIG_IGN)
        return;
    struct sigaction own = pythons;
    own.sa_handler = on_ctrl_c;
    is_hearing = sigaction(SIGINT, &own, NULL) == 0;
}

void ffl_python_stop_hearing(void)
{
    if (atomic_exchange(&is_hearing, false))
        sigaction(SIGINT, &pythons, NULL);
}

bool ffl_python_is_calm(void *user, double done)
{
    (void)user, (void)done;
    return !was_interrupted;
}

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
