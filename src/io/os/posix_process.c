#include "io/os/os.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

void ffl_os_machine_name(char name[OS_MAX_MACHINE_NAME])
{
    if (gethostname(name, OS_MAX_MACHINE_NAME) != 0)
        name[0] = '\0';
    name[OS_MAX_MACHINE_NAME - 1] = '\0';
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems write there. */
const char *ffl_os_variable(const char *name, char room[OS_MAX_PATH])
{
    (void)room;
    return getenv(name);
}

void ffl_os_program_path(char path[OS_MAX_PATH])
{
#ifdef __APPLE__
    char started_as[OS_MAX_PATH];
    uint32_t room = sizeof started_as;
    if (_NSGetExecutablePath(started_as, &room) != 0 || !realpath(started_as, path))
        path[0] = '\0';
#else
    ssize_t length = readlink("/proc/self/exe", path, OS_MAX_PATH - 1);
    path[length > 0 ? length : 0] = '\0';
#endif
}

void ffl_os_library_path(char path[OS_MAX_PATH])
{
    static const char anchor = 0;
    Dl_info library = {0};
    snprintf(path, OS_MAX_PATH, "%s", dladdr(&anchor, &library) ? library.dli_fname : "");
}

void *ffl_os_module_symbol(const char *path, const char *symbol, const char **why)
{
    void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    void *found = module ? dlsym(module, symbol) : NULL;
    *why = found ? "" : dlerror();
    return found;
}

/* ---- Threads */

_Static_assert(sizeof(pthread_mutex_t) <= sizeof(os_lock), "an os_lock holds a mutex");

static pthread_mutex_t *mutex_in(os_lock *lock)
{
    return (pthread_mutex_t *)(void *)lock;
}

void ffl_os_lock_init(os_lock *lock)
{
    pthread_mutex_init(mutex_in(lock), NULL);
}

void ffl_os_lock_destroy(os_lock *lock)
{
    pthread_mutex_destroy(mutex_in(lock));
}

void ffl_os_lock(os_lock *lock)
{
    pthread_mutex_lock(mutex_in(lock));
}

void ffl_os_unlock(os_lock *lock)
{
    pthread_mutex_unlock(mutex_in(lock));
}

void ffl_os_once(os_once *once, void (*work)(void))
{
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (atomic_load(once))
        return;
    pthread_mutex_lock(&turn);
    if (!atomic_load(once))
        work();
    atomic_store(once, true);
    pthread_mutex_unlock(&turn);
}
