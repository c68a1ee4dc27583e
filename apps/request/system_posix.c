#include "system.h"

#include "pages.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

static atomic_int interrupt;

void cli_start_process(int *count, char ***words)
{
    (void)count, (void)words;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size becomes an ordinary failed write */
    cli_tune_heap();
}

bool cli_has_terminal(void)
{
    return isatty(STDERR_FILENO);
}

double cli_now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void remember_signal(int number)
{
    atomic_store(&interrupt, number);
}

void cli_catch_interrupts(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++) {
        struct sigaction once = {.sa_handler = remember_signal, .sa_flags = (int)SA_RESETHAND}, before;
        sigemptyset(&once.sa_mask);
        if (sigaction(numbers[i], NULL, &before) == 0 &&
            before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(numbers[i], &once, NULL);
    }
}

bool cli_was_interrupted(void)
{
    return atomic_load(&interrupt) != 0;
}

void cli_end_by_interrupt(void)
{
    raise(atomic_load(&interrupt));
}

void cli_become(char **words)
{
    execvp(words[0], words);
}
