/* The one way that the file library reports failures, notes and progress. */
#ifndef FFL_IO_REPORT_H
#define FFL_IO_REPORT_H

#include "farfell/io.h"
#include "shared/printable.h"
#include "shared/sized.h"
#include "text/report.h"

#include <errno.h>

#define IO_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define IO_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Puts the place of a failure, and ": ", before its message. */
void ffl_io_locate(ffl_error *error, const char *format, ...) IO_PRINTF(2);

void ffl_io_note(const ffl_listener *listener, const char *format, ...) IO_PRINTF(2);

#define IO_FAIL TEXT_FAIL
#define IO_FAIL_MEMORY TEXT_FAIL_MEMORY
#define IO_TRY TEXT_TRY
#define IO_NEED TEXT_NEED

/* The status for an errno. */
#define IO_STATUS_OF(cause) ((cause) == ENOMEM ? FFL_ERROR_MEMORY : FFL_ERROR_IO)

/* Adds `word` to a list in `text`, after ", " unless it is the first. A full list is cut short. */
void ffl_io_list_add(char *text, size_t size, const char *word);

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
