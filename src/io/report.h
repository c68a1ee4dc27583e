/* The one way that the file library reports failures, notes and progress. */
#ifndef FFL_IO_REPORT_H
#define FFL_IO_REPORT_H

#include "farfell/io.h"
#include "shared/printable.h"
#include "shared/sized.h"

#include <errno.h>

#define IO_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define IO_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Fills `error`, which may be NULL. Whatever the arguments hold, the message is one line of UTF-8. */
void ffl_io_error(ffl_error *error, ffl_status status, const char *format, ...) IO_PRINTF(3);

/* Puts the place of a failure, and ": ", before its message. */
void ffl_io_locate(ffl_error *error, const char *format, ...) IO_PRINTF(2);

void ffl_io_note(const ffl_listener *listener, const char *format, ...) IO_PRINTF(2);

/* Fills `error` and is `status`. A macro, so that analysers see which status comes back. */
#define IO_FAIL(error, status, ...) (ffl_io_error(error, status, __VA_ARGS__), (status))
#define IO_FAIL_MEMORY(error) IO_FAIL(error, FFL_ERROR_MEMORY, "out of memory")

/* The status for an errno. */
#define IO_STATUS_OF(cause) ((cause) == ENOMEM ? FFL_ERROR_MEMORY : FFL_ERROR_IO)

#define IO_TRY(call)                                                                                   \
    do {                                                                                               \
        ffl_status outcome_ = (call);                                                                  \
        if (outcome_ != FFL_OK)                                                                        \
            return outcome_;                                                                           \
    } while (0)

#define IO_NEED(pointer, error)                                                                        \
    do {                                                                                               \
        if (!(pointer))                                                                                \
            return IO_FAIL(error, FFL_ERROR_ARGUMENT, "%s is NULL", #pointer);                         \
    } while (0)

/* Adds `word` to a list in `text`, after ", " unless it is the first. A full list is cut short. */
void ffl_io_list_add(char *text, size_t size, const char *word);

/* As ffl_sized_copy, with a message. `theirs` may be NULL. */
ffl_status ffl_io_options_take(void *ours, size_t our_size, const void *theirs, ffl_error *error);

/* Shows one step of a long job, the share `from` to `to` of it, to the monitor of the whole. */
typedef struct io_step {
    ffl_monitor monitor; /* for the step's own call */
    const ffl_monitor *whole;
    double from, to;
} io_step;

const ffl_monitor *ffl_io_step(io_step *step, const ffl_monitor *whole, double from, double to);

/* Reports progress, and fails if the monitor cancels. */
ffl_status ffl_io_poll(const ffl_monitor *monitor, double done, ffl_error *error);

#endif
