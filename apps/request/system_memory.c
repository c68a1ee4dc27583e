/* For WebAssembly, whose host reads the progress bar, and ends the program to interrupt it. */
#include "system.h"

#include <errno.h>
#include <time.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems write there. */
void cli_start_process(int *count, char ***words)
{
    (void)count, (void)words;
}

bool cli_has_terminal(void)
{
    return true;
}

double cli_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void cli_catch_interrupts(void)
{
}

bool cli_was_interrupted(void)
{
    return false;
}

void cli_end_by_interrupt(void)
{
}

void cli_become(char **words)
{
    (void)words;
    errno = ENOSYS;
}
