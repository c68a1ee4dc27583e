/* All that the program says to a person, which goes to standard error, and its answer to Ctrl-C. */
#ifndef FFL_CLI_CONSOLE_H
#define FFL_CLI_CONSOLE_H

#include "request/request.h"
#include "request/system.h"

typedef struct cli_console {
    ffl_monitor monitor;
    ffl_listener listener;
    const cli_request *request;
    bool draws_bar, bar_is_shown;
    const char *after_interrupt; /* what has become of the output, if not nothing */
    double started, drawn;       /* seconds */
} cli_console;

void cli_console_init(cli_console *console, const cli_request *request);

void cli_note(cli_console *console, const char *format, ...) PRINTF_LIKE(2);
void cli_clear_bar(cli_console *console);

/* Says what was done, and how long it took, unless told to be quiet. */
void cli_summarise(cli_console *console, const char *format, ...) PRINTF_LIKE(2);

/* Prints the error, if any, and gives the exit status. After an interrupt it dies of that signal. */
int cli_finish(cli_console *console, ffl_status status, const ffl_error *error);

#endif
