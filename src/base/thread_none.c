/* A build without threads: nothing is shared, so there is nothing to lock or wait for. */
#include "base/thread.h"

#define NOTHING(name, object)                                                                          \
    void name(ffl_##object *(object))                                                                  \
    {                                                                                                  \
        (void)(object);                                                                                \
    }

NOTHING(ffl_mutex_init, mutex)
NOTHING(ffl_mutex_destroy, mutex)
NOTHING(ffl_mutex_lock, mutex)
NOTHING(ffl_mutex_unlock, mutex)
NOTHING(ffl_condition_init, condition)
NOTHING(ffl_condition_destroy, condition)
NOTHING(ffl_condition_wake_all, condition)
NOTHING(ffl_thread_finish, thread)

void ffl_condition_wait(ffl_condition *condition, ffl_mutex *mutex)
{
    (void)condition, (void)mutex;
}

void ffl_condition_wait_for(ffl_condition *condition, ffl_mutex *mutex, int milliseconds)
{
    (void)condition, (void)mutex, (void)milliseconds;
}

bool ffl_thread_start(ffl_thread *thread, void (*run)(void *user), void *user)
{
    (void)thread, (void)run, (void)user;
    return false;
}

uintptr_t ffl_thread_id(void)
{
    return 1;
}

int ffl_core_count(void)
{
    return 1;
}
