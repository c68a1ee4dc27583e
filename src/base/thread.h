/* Threads, locks and conditions over POSIX or Windows. With FFL_NO_THREADS they do nothing. */
#ifndef FFL_BASE_THREAD_H
#define FFL_BASE_THREAD_H

#include <stdbool.h>
#include <stdint.h>

#if defined(FFL_NO_THREADS) || defined(_WIN32)
/* Windows' slim locks, conditions and handles are each one pointer. */
typedef void *ffl_mutex;
typedef void *ffl_condition;
typedef void *ffl_thread_handle;
#else
#include <pthread.h>
typedef pthread_mutex_t ffl_mutex;
typedef pthread_cond_t ffl_condition;
typedef pthread_t ffl_thread_handle;
#endif

typedef struct ffl_thread {
    ffl_thread_handle handle;
    void (*run)(void *user);
    void *user;
} ffl_thread;

void ffl_mutex_init(ffl_mutex *mutex);
void ffl_mutex_destroy(ffl_mutex *mutex);
void ffl_mutex_lock(ffl_mutex *mutex);
void ffl_mutex_unlock(ffl_mutex *mutex);

void ffl_condition_init(ffl_condition *condition);
void ffl_condition_destroy(ffl_condition *condition);
void ffl_condition_wait(ffl_condition *condition, ffl_mutex *mutex);
void ffl_condition_wait_for(ffl_condition *condition, ffl_mutex *mutex, int milliseconds);
void ffl_condition_wake_all(ffl_condition *condition);

/* `thread` must stay where it is until `run` has begun. Returns false if no thread can be had. */
bool ffl_thread_start(ffl_thread *thread, void (*run)(void *user), void *user);

/* Waits for the thread to end or, if it is the calling one, lets it go. */
void ffl_thread_finish(ffl_thread *thread);

/* For a loop that waits for another thread: some tens of cycles, in which the core does little. */
static inline void ffl_thread_pause(void)
{
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
    __builtin_ia32_pause();
#else
    for (volatile int n = 0; n < 16; n = n + 1)
        continue;
#endif
}

/* Tells the calling thread from all others that are running; never 0. */
uintptr_t ffl_thread_id(void);

/* The cores that this process may use. */
int ffl_core_count(void);

#endif
