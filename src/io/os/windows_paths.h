/* Paths and errors as Windows has them, for the other Windows files of this folder. */
#ifndef FFL_IO_OS_WINDOWS_PATHS_H
#define FFL_IO_OS_WINDOWS_PATHS_H

#include "io/os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* A path as the system takes it, at any length. */
typedef struct os_wide_path {
    wchar_t text[OS_MAX_PATH + 8];
} os_wide_path;

bool ffl_os_widen(const char *path, os_wide_path *wide);

/* Gives the path that people know: no \\?\ before it, and '/' between its parts. */
bool ffl_os_narrow(const wchar_t *wide, char path[OS_MAX_PATH]);

/* Sets errno from the thread's last error, and returns false. */
bool ffl_os_fail(void);

/* Virus scanners and indexers hold a new file for a moment. Waits a little, unless `*tries` have been
 * enough. The last error is kept. */
bool ffl_os_wait_for_others(int *tries);

/* Opens a file or folder that exists, and lets others do anything with it. NULL after a failure. */
HANDLE ffl_os_open_handle(const os_wide_path *path, DWORD access, DWORD flags);

#endif
