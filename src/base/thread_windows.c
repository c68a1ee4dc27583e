#include "base/thread.h"

#include <process.h>
#include <windows.h>

void ffl_mutex_init(ffl_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void ffl_mutex_destroy(ffl_mutex *mutex)
{
    (void)mutex;
}

void ffl_mutex_lock(ffl_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void ffl_mutex_unlock(ffl_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void ffl_condition_init(ffl_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void ffl_condition_destroy(ffl_condition *condition)
{
    (void)condition;
}

void ffl_condition_wait(ffl_condition *condition, ffl_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void ffl_condition_wait_for(ffl_condition *condition, ffl_mutex *mutex, int milliseconds)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, (DWORD)milliseconds,
                              0);
}

void ffl_condition_wake_all(ffl_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall enter(void *argument)
{
    ffl_thread *thread = argument;
    thread->run(thread->user);
    return 0;
}

bool ffl_thread_start(ffl_thread *thread, void (*run)(void *user), void *user)
{
    thread->run = run;
    thread->user = user;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Windows returns the handle as an integer. */
    thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->handle != NULL;
}

void ffl_thread_finish(ffl_thread *thread)
{
    if (GetThreadId(thread->handle) != GetCurrentThreadId())
        WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

uintptr_t ffl_thread_id(void)
{
    return GetCurrentThreadId();
}

int ffl_core_count(void)
{
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return (int)info.dwNumberOfProcessors;
}
