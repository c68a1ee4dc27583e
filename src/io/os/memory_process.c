/* A process with one thread and nothing round it: no variables, modules or folder for caches. */
#include "io/os/upkeep.h"

void ffl_os_machine_name(char name[OS_MAX_MACHINE_NAME])
{
    name[0] = '\0';
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other systems write there. */
const char *ffl_os_variable(const char *name, char room[OS_MAX_PATH])
{
    (void)name, (void)room;
    return NULL;
}

void ffl_os_program_path(char path[OS_MAX_PATH])
{
    path[0] = '\0';
}

void ffl_os_library_path(char path[OS_MAX_PATH])
{
    path[0] = '\0';
}

void *ffl_os_module_symbol(const char *path, const char *symbol, const char **why)
{
    (void)path, (void)symbol;
    *why = "there are no modules here";
    return NULL;
}

/* ---- Threads */

void ffl_os_lock_init(os_lock *lock)
{
    (void)lock;
}

void ffl_os_lock_destroy(os_lock *lock)
{
    (void)lock;
}

void ffl_os_lock(os_lock *lock)
{
    (void)lock;
}

void ffl_os_unlock(os_lock *lock)
{
    (void)lock;
}

void ffl_os_once(os_once *once, void (*work)(void))
{
    if (!atomic_exchange(once, true))
        work();
}

/* ---- Upkeep */

bool ffl_os_cache_folder(char path[OS_MAX_PATH])
{
    path[0] = '\0';
    return false;
}

void ffl_os_touch(int file)
{
    (void)file;
}

bool ffl_os_may_grow_to(uint64_t bytes)
{
    (void)bytes;
    return true;
}

void ffl_os_sleep(int milliseconds)
{
    (void)milliseconds;
}
