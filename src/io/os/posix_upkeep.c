#include "io/os/upkeep.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>

#ifdef __APPLE__
#define CACHES_IN_HOME "Library/Caches"
#else
#define CACHES_IN_HOME ".cache"
#endif

bool ffl_os_cache_folder(char path[OS_MAX_PATH])
{
    const char *own = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (own && ffl_os_is_absolute(own))
        return snprintf(path, OS_MAX_PATH, "%s", own) < OS_MAX_PATH;
    return home && ffl_os_is_absolute(home) &&
           snprintf(path, OS_MAX_PATH, "%s/" CACHES_IN_HOME, home) < OS_MAX_PATH;
}

void ffl_os_touch(int file)
{
    futimens(file, NULL);
}

bool ffl_os_may_grow_to(uint64_t bytes)
{
    struct rlimit most;
    return getrlimit(RLIMIT_FSIZE, &most) != 0 || most.rlim_cur == RLIM_INFINITY ||
           bytes <= most.rlim_cur;
}

void ffl_os_sleep(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}
