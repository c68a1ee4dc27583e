/* What keeping a cache folder asks of the operating system. The rules are those of os.h. */
#ifndef FFL_IO_OS_UPKEEP_H
#define FFL_IO_OS_UPKEEP_H

#include "io/os/os.h"

/* Where the system has this user's programs keep their caches. False if it has no such place. */
bool ffl_os_cache_folder(char path[OS_MAX_PATH]);

/* Sets an open file's time of last change to now, if that is allowed. */
void ffl_os_touch(int file);

/* False if writing a file of this size would end the process. */
bool ffl_os_may_grow_to(uint64_t bytes);

void ffl_os_sleep(int milliseconds);

#endif
