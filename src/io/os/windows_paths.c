#include "io/os/windows_paths.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

enum { MOST_TRIES = 20, TRY_MS = 50 };
enum { DISK_QUOTA_EXCEEDED = 1295 }; /* which MinGW's headers lack */
/* A longer path needs the prefix \\?\, behind which NUL and CON are no longer devices. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 16 };

/* ---- Errors */

static int errno_of(DWORD code)
{
    switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_NOT_READY:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
    case DISK_QUOTA_EXCEEDED:
        return ENOSPC;
    case ERROR_FILE_TOO_LARGE:
        return EFBIG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_CANT_RESOLVE_FILENAME:
        return ELOOP;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    default:
        return EIO;
    }
}

bool ffl_os_fail(void)
{
    errno = errno_of(GetLastError());
    return false;
}

#undef strerror
const char *ffl_os_describe(int cause)
{
    return cause == EBUSY          ? "Another program has it open"
           : cause == EILSEQ       ? "Windows allows no such name"
           : cause == ENAMETOOLONG ? "File name too long"
           : cause == ELOOP        ? "Too many levels of symbolic links"
           : cause == ENOMEM       ? "Cannot allocate memory"
                                   : strerror(cause);
}

bool ffl_os_wait_for_others(int *tries)
{
    if (++*tries > MOST_TRIES)
        return false;
    DWORD code = GetLastError();
    Sleep(TRY_MS);
    SetLastError(code);
    return true;
}

/* ---- Paths */

/* Of the \\?\ before a drive's letter, if there is one. */
static int drive_prefix_length(const wchar_t *path)
{
    return wcsncmp(path, L"\\\\?\\", 4) == 0 && path[4] && path[5] == ':' ? 4 : 0;
}

bool ffl_os_widen(const char *path, os_wide_path *wide)
{
    wchar_t given[OS_MAX_PATH], full[OS_MAX_PATH];
    errno = ENOENT;
    if (!*path)
        return false;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, OS_MAX_PATH))
        return ffl_os_fail();
    DWORD length = GetFullPathNameW(given + drive_prefix_length(given), OS_MAX_PATH, full, NULL);
    if (length >= OS_MAX_PATH)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (!length || length >= OS_MAX_PATH)
        return ffl_os_fail();
    bool is_shared = full[0] == '\\', has_prefix = is_shared && (full[2] == '?' || full[2] == '.');
    bool is_extended = length > LONGEST_PLAIN_PATH && !has_prefix;
    const wchar_t *prefix = !is_extended ? L"" : is_shared ? L"\\\\?\\UNC" : L"\\\\?\\";
    size_t start = wcslen(prefix), skipped = is_extended && is_shared;
    wmemcpy(wide->text, prefix, start);
    wmemcpy(wide->text + start, full + skipped, length - skipped + 1);
    errno = 0;
    return true;
}

bool ffl_os_narrow(const wchar_t *wide, char path[OS_MAX_PATH])
{
    bool is_shared = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
    wide += is_shared ? 6 : drive_prefix_length(wide);
    if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, OS_MAX_PATH, NULL, NULL)) {
        path[0] = '\0';
        return ffl_os_fail();
    }
    if (is_shared)
        path[0] = '/'; /* over the last letter of UNC */
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    return true;
}

HANDLE ffl_os_open_handle(const os_wide_path *path, DWORD access, DWORD flags)
{
    HANDLE handle;
    int tries = 0;
    do
        handle = CreateFileW(path->text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                             NULL, OPEN_EXISTING, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    while (handle == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION &&
           ffl_os_wait_for_others(&tries));
    if (handle != INVALID_HANDLE_VALUE)
        return handle;
    ffl_os_fail();
    return NULL;
}

bool ffl_os_is_separator(char letter)
{
    return letter == '/' || letter == '\\';
}

size_t ffl_os_root_bytes(const char *path)
{
    const char *at = path;
    if (ffl_os_is_separator(at[0]) && ffl_os_is_separator(at[1])) {
        /* \\server\share and \\?\C: have two parts, and \\?\UNC\server\share has four. */
        int parts = at[2] == '?' && at[3] && _strnicmp(at + 4, "UNC", 3) == 0 ? 4 : 2;
        for (at++; parts > 0 && *at; parts--)
            at += 1 + strcspn(at + 1, "/\\");
    } else if ((at[0] | ' ') >= 'a' && (at[0] | ' ') <= 'z' && at[1] == ':') {
        at += 2;
    }
    return (size_t)(at - path) + ffl_os_is_separator(*at);
}

/* C:name and \name count, since no folder can be put before them. */
bool ffl_os_is_absolute(const char *path)
{
    return ffl_os_root_bytes(path) > 0;
}

char *ffl_os_real_path(const char *path)
{
    os_wide_path wide, real;
    char narrow[OS_MAX_PATH];
    HANDLE handle = ffl_os_widen(path, &wide) ? ffl_os_open_handle(&wide, 0, 0) : NULL;
    if (!handle)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(handle, real.text, OS_MAX_PATH, 0);
    CloseHandle(handle);
    /* Some RAM disks and cloud drives cannot say. */
    bool is_known = length && length < OS_MAX_PATH;
    return ffl_os_narrow(is_known ? real.text : wide.text, narrow) ? _strdup(narrow) : NULL;
}

/* Unlike elsewhere, a link that leads nowhere is taken for the end. */
char *ffl_os_follow_links(const char *path)
{
    char *target = ffl_os_is_link(path) ? ffl_os_real_path(path) : NULL;
    return target ? target : _strdup(path);
}

static char temporary_folder[OS_MAX_PATH];

static void find_temporary_folder(void)
{
    wchar_t wide[MAX_PATH + 2];
    if (GetTempPathW(MAX_PATH + 2, wide))
        ffl_os_narrow(wide, temporary_folder);
}

const char *ffl_os_temporary_folder(void)
{
    static os_once once;
    ffl_os_once(&once, find_temporary_folder);
    return temporary_folder;
}
