/* Measuring whole processes. */
#include "bench.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

bench_usage bench_process(const char *const *arguments)
{
    double start = bench_wall();
    pid_t child = fork();
    if (child == 0) {
        int sink = open("/dev/null", O_WRONLY);
        if (sink >= 0 && dup2(sink, STDOUT_FILENO) >= 0)
            execv(arguments[0], (char *const *)arguments);
        perror(arguments[0]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        bench_fail("a program that was being measured failed");
    return (bench_usage){bench_wall() - start, seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime),
                         (double)usage.ru_maxrss / 1024};
}
