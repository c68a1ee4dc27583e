#include "system.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#endif

static atomic_int interrupt;

/* Erosion frees and allocates planes level after level, and each page that went back to the system
 * faults in again. The planes of the largest landmasses still go back, so the peak does not rise.
 * Faults are also a fifth of a short command, so the heap starts on huge pages where there are any. */
static void tune_heap(void)
{
#ifdef __GLIBC__
    enum { HUGE_PAGE = 2 << 20, FIRST_BYTES = 14 << 20, KEPT_BYTES = 32 << 20 };
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    char *first = malloc(FIRST_BYTES);
    if (first)
        madvise(first + -(uintptr_t)first % HUGE_PAGE, FIRST_BYTES - HUGE_PAGE, MADV_HUGEPAGE);
    free(first);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

void cli_start_process(int *count, char ***words)
{
    (void)count, (void)words;
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size becomes an ordinary failed write */
    tune_heap();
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
