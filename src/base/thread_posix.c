#include "base/thread.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

void ffl_mutex_init(ffl_mutex *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

void ffl_mutex_destroy(ffl_mutex *mutex)
{
    pthread_mutex_destroy(mutex);
}

/* Locks are held for less time than it takes to fall asleep. */
void ffl_mutex_lock(ffl_mutex *mutex)
{
    for (int tries = 0; tries < 64; tries++, ffl_thread_pause())
        if (pthread_mutex_trylock(mutex) == 0)
            return;
    pthread_mutex_lock(mutex);
}

void ffl_mutex_unlock(ffl_mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void ffl_condition_init(ffl_condition *condition)
{
    pthread_cond_init(condition, NULL);
}

void ffl_condition_destroy(ffl_condition *condition)
{
    pthread_cond_destroy(condition);
}

void ffl_condition_wait(ffl_condition *condition, ffl_mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void ffl_condition_wait_for(ffl_condition *condition, ffl_mutex *mutex, int milliseconds)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    long long nanoseconds = until.tv_nsec + milliseconds * 1000000LL;
    until.tv_sec += (time_t)(nanoseconds / 1000000000);
    until.tv_nsec = (long)(nanoseconds % 1000000000);
    pthread_cond_timedwait(condition, mutex, &until);
}

void ffl_condition_wake_all(ffl_condition *condition)
{
    pthread_cond_broadcast(condition);
}

static void *enter(void *argument)
{
    ffl_thread *thread = argument;
    thread->run(thread->user);
    return NULL;
}

bool ffl_thread_start(ffl_thread *thread, void (*run)(void *user), void *user)
{
    thread->run = run;
    thread->user = user;
    return pthread_create(&thread->handle, NULL, enter, thread) == 0;
}

void ffl_thread_finish(ffl_thread *thread)
{
    if (pthread_equal(thread->handle, pthread_self()))
        pthread_detach(thread->handle);
    else
        pthread_join(thread->handle, NULL);
}

uintptr_t ffl_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

int ffl_core_count(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}
