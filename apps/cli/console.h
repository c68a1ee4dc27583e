/* All that the program says to a person, which goes to standard error, and its answer to Ctrl-C. */
#ifndef FFL_CLI_CONSOLE_H
#define FFL_CLI_CONSOLE_H

#include "farfell/io.h"

#define CLI_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

void cli_error(ffl_error *error, ffl_status status, const char *format, ...) CLI_PRINTF(3);

/* Fills `error` and is `status`. FFL_ERROR_ARGUMENT is bad usage. */
#define CLI_FAIL(error, status, ...) (cli_error(error, status, __VA_ARGS__), (status))
#define CLI_MISUSE(error, ...) CLI_FAIL(error, FFL_ERROR_ARGUMENT, __VA_ARGS__)

#define CLI_TRY(call)                                                                                  \
    do {                                                                                               \
        ffl_status result_ = (call);                                                                   \
        if (result_ != FFL_OK)                                                                         \
            return result_;                                                                            \
    } while (0)

typedef struct cli_console {
    ffl_monitor monitor;
    ffl_listener listener;
    bool quiet, draws_bar, bar_is_shown;
    const char *advice_taken[2];  /* options that were given; notes that only offer them are dropped */
    const char *advice_of_no_use; /* offers an option that the command lacks; notes end before it */
    const char *after_interrupt;  /* what has become of the output, if not nothing */
    double started, drawn;        /* seconds */
} cli_console;

void cli_console_init(cli_console *console, bool quiet);

/* From now on the first Ctrl-C cancels through the monitor, so that temporary files are removed. */
void cli_catch_interrupts(void);

void cli_note(cli_console *console, const char *format, ...) CLI_PRINTF(2);
void cli_clear_bar(cli_console *console);

/* Says what was done, and how long it took, unless told to be quiet. */
void cli_summarise(cli_console *console, const char *format, ...) CLI_PRINTF(2);

/* Prints the error, if any, and gives the exit status. After an interrupt it dies of that signal. */
int cli_finish(cli_console *console, ffl_status status, const ffl_error *error);

#endif
