/* What the programs, and not the libraries, ask of the operating system. Files are in io/os/os.h. */
#ifndef REQUEST_SYSTEM_H
#define REQUEST_SYSTEM_H

#include <stdbool.h>

/* The first call of main. Makes the arguments UTF-8, and the standard streams plain bytes. */
void cli_start_process(int *count, char ***words);

/* Whether standard error is a terminal that takes escape codes. */
bool cli_has_terminal(void);

/* In seconds, on a clock that is never set. */
double cli_now(void);

/* From here on, a first Ctrl-C or request to end is only remembered, so that the work can be
 * cancelled and temporary files removed. A second ends the process. */
void cli_catch_interrupts(void);
bool cli_was_interrupted(void);

/* Ends the process as the interrupt would have, so that a shell's loop stops too. */
void cli_end_by_interrupt(void);

/* Hands over to the program `words[0]`, and ends as that does. Returns, with errno set, only if it
 * cannot be started. */
void cli_become(char **words);

#endif
