#include "io/os/upkeep.h"
#include "io/os/windows_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

enum { MOST_BYTES_A_CALL = 1 << 24 };

static HANDLE handle_of(int file)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives the handle as an integer. */
    return file < 0 ? NULL : (HANDLE)_get_osfhandle(file);
}

/* Takes over the handle, which may be NULL. */
static int descriptor_of(HANDLE handle)
{
    int file = handle ? _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT) : -1;
    if (handle && file < 0)
        CloseHandle(handle);
    return file;
}

static HANDLE open_path(const char *path, DWORD access)
{
    os_wide_path wide;
    return ffl_os_widen(path, &wide) ? ffl_os_open_handle(&wide, access, 0) : NULL;
}

static int copy_of_standard(int file)
{
    HANDLE copy = NULL, self = GetCurrentProcess();
    if (!DuplicateHandle(self, handle_of(file), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
        ffl_os_fail();
    return descriptor_of(copy);
}

/* ---- What is there */

static bool handle_facts(HANDLE handle, os_facts *facts)
{
    static const int64_t TICKS_A_SECOND = 10000000, SECONDS_TO_1970 = 11644473600;
    BY_HANDLE_FILE_INFORMATION found;
    DWORD type = GetFileType(handle);
    *facts = (os_facts){.kind = OS_MISSING};
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
        *facts = (os_facts){.kind = OS_DEVICE, .index = (uintptr_t)handle};
        return true;
    }
    if (!GetFileInformationByHandle(handle, &found))
        return ffl_os_fail();
    int64_t ticks =
        (int64_t)found.ftLastWriteTime.dwHighDateTime << 32 | found.ftLastWriteTime.dwLowDateTime;
    *facts = (os_facts){found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE,
                        found.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666,
                        (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
                        ticks / TICKS_A_SECOND - SECONDS_TO_1970,
                        (int32_t)(ticks % TICKS_A_SECOND * 100),
                        found.dwVolumeSerialNumber,
                        (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow};
    return true;
}

/* Some network drives number no file. Without this, all their files would be taken for one. */
static void number_by_name(HANDLE handle, os_facts *facts)
{
    os_wide_path name;
    DWORD length = GetFinalPathNameByHandleW(handle, name.text, OS_MAX_PATH, VOLUME_NAME_NONE);
    for (DWORD i = 0; i < length && length < OS_MAX_PATH; i++)
        facts->index = (facts->index ^ name.text[i]) * 0x100000001b3;
}

static bool find_facts(HANDLE handle, os_facts *facts)
{
    if (!handle_facts(handle, facts))
        return false;
    if (facts->index == 0 || facts->index == UINT64_MAX)
        number_by_name(handle, facts);
    return true;
}

bool ffl_os_path_facts(const char *path, os_facts *facts)
{
    os_wide_path wide;
    *facts = (os_facts){.kind = OS_MISSING};
    if (!ffl_os_widen(path, &wide))
        return false;
    /* To open a pipe for a look would use it up. */
    if (wcsncmp(wide.text, L"\\\\.\\", 4) == 0 && wide.text[4] && wide.text[5] != ':') {
        facts->kind = OS_DEVICE;
        return true;
    }
    HANDLE handle = ffl_os_open_handle(&wide, FILE_READ_ATTRIBUTES, 0);
    if (!handle)
        return false;
    bool is_found = find_facts(handle, facts);
    CloseHandle(handle);
    return is_found;
}

bool ffl_os_file_facts(int file, os_facts *facts)
{
    return find_facts(handle_of(file), facts);
}

bool ffl_os_name_is_taken(const char *path)
{
    os_wide_path wide;
    return ffl_os_widen(path, &wide) && GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES;
}

/* Not every reparse point is a link: a file in a cloud folder has one too. */
bool ffl_os_is_link(const char *path)
{
    os_wide_path wide;
    FILE_ATTRIBUTE_TAG_INFO found;
    HANDLE handle = ffl_os_widen(path, &wide)
                        ? ffl_os_open_handle(&wide, FILE_READ_ATTRIBUTES, FILE_FLAG_OPEN_REPARSE_POINT)
                        : NULL;
    if (!handle)
        return false;
    bool is_link = GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &found, sizeof found) &&
                   found.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                   IsReparseTagNameSurrogate(found.ReparseTag);
    CloseHandle(handle);
    return is_link;
}

static bool allows(const char *path, DWORD access)
{
    HANDLE handle = open_path(path, access);
    return handle && CloseHandle(handle);
}

bool ffl_os_may_read(const char *path)
{
    return allows(path, FILE_READ_DATA);
}

/* To be replaced, a file must be free to go. A program that has it open can forbid that. */
bool ffl_os_may_write(const char *path)
{
    return allows(path, FILE_WRITE_DATA | DELETE);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Leaves room for one more. */
static bool add_name(char ***names, size_t *count, const wchar_t *wide)
{
    char name[OS_MAX_PATH];
    if ((*count & (*count - 1)) == 0) {
        char **larger = realloc(*names, (2 * *count + 2) * sizeof *larger);
        if (!larger)
            return false;
        *names = larger;
    }
    char *copy = ffl_os_narrow(wide, name) ? _strdup(name) : NULL;
    if (!copy)
        return false;
    (*names)[(*count)++] = copy;
    return true;
}

char **ffl_os_list_folder(const char *path)
{
    os_wide_path pattern;
    WIN32_FIND_DATAW entry;
    char text[OS_MAX_PATH + 2];
    snprintf(text, sizeof text, "%s%s*", path, path[ffl_os_root_bytes(path)] ? "/" : "");
    if (!ffl_os_widen(text, &pattern))
        return NULL;
    HANDLE search = FindFirstFileW(pattern.text, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        bool is_empty_drive = GetLastError() == ERROR_FILE_NOT_FOUND;
        return is_empty_drive || ffl_os_fail() ? calloc(1, sizeof(char *)) : NULL;
    }
    char **names = NULL;
    size_t count = 0;
    bool is_added;
    do
        is_added = add_name(&names, &count, entry.cFileName);
    while (is_added && FindNextFileW(search, &entry));
    bool is_whole = is_added && (GetLastError() == ERROR_NO_MORE_FILES || ffl_os_fail());
    FindClose(search);
    if (!is_whole) {
        while (count)
            free(names[--count]);
        free(names);
        return NULL;
    }
    qsort(names, count, sizeof *names, by_bytes);
    names[count] = NULL;
    return names;
}

uint64_t ffl_os_free_bytes(int file)
{
    os_wide_path path;
    ULARGE_INTEGER room;
    DWORD length = GetFinalPathNameByHandleW(handle_of(file), path.text, OS_MAX_PATH, 0);
    wchar_t *last = length && length < OS_MAX_PATH ? wcsrchr(path.text, '\\') : NULL;
    if (!last)
        return UINT64_MAX;
    last[1] = '\0';
    return GetDiskFreeSpaceExW(path.text, &room, NULL, NULL) ? room.QuadPart : UINT64_MAX;
}

/* ---- Reading */

int ffl_os_open(const char *path)
{
    return descriptor_of(open_path(path, GENERIC_READ));
}

FILE *ffl_os_open_stream(const char *path)
{
    int file = strcmp(path, "-") == 0 ? copy_of_standard(OS_STANDARD_INPUT) : ffl_os_open(path);
    FILE *stream = file < 0 ? NULL : _fdopen(file, "rb");
    if (file >= 0 && !stream) {
        _close(file);
        errno = ENOMEM;
    }
    return stream;
}

static OVERLAPPED place_at(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static DWORD share_of(size_t bytes)
{
    return bytes < MOST_BYTES_A_CALL ? (DWORD)bytes : MOST_BYTES_A_CALL;
}

int64_t ffl_os_read_at(int file, uint64_t offset, void *data, size_t bytes)
{
    size_t done = 0;
    for (DWORD count = 1; done < bytes && count; done += count) {
        OVERLAPPED place = place_at(offset + done);
        count = 0;
        if (!ReadFile(handle_of(file), (char *)data + done, share_of(bytes - done), &count, &place) &&
            GetLastError() != ERROR_HANDLE_EOF) {
            ffl_os_fail();
            return -1;
        }
    }
    return (int64_t)done;
}

bool ffl_os_is_hole(int file, uint64_t offset, uint64_t bytes)
{
    (void)file, (void)offset, (void)bytes;
    return false;
}

bool ffl_os_close(int file)
{
    return file < 0 || _close(file) == 0;
}

bool ffl_os_redirect(int file, int source)
{
    return _dup2(source, file) == 0 && SetHandleInformation(handle_of(file), HANDLE_FLAG_INHERIT, 0);
}

/* ---- Writing */

/* The temporary folder is the user's own, so what is there is private already. */
int ffl_os_create(const char *path, bool is_private)
{
    os_wide_path wide;
    if (!ffl_os_widen(path, &wide))
        return -1;
    HANDLE handle = CreateFileW(
        wide.text, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
        NULL, CREATE_NEW, is_private ? FILE_ATTRIBUTE_TEMPORARY : FILE_ATTRIBUTE_NORMAL, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        return descriptor_of(handle);
    ffl_os_fail();
    /* A file that was removed keeps its name, and refuses everything, until it is closed. */
    if (errno == EACCES && (GetFileAttributesW(wide.text) != INVALID_FILE_ATTRIBUTES ||
                            GetLastError() == ERROR_ACCESS_DENIED))
        errno = EEXIST;
    return -1;
}

/* Nobody else has it open if it can be opened without sharing. */
void ffl_os_remove_if_abandoned(const char *path)
{
    os_wide_path wide;
    if (!ffl_os_widen(path, &wide))
        return;
    HANDLE handle = CreateFileW(wide.text, GENERIC_READ | DELETE, 0, NULL, OPEN_EXISTING,
                                FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
}

int ffl_os_create_nameless(const char *folder, char alias[OS_ALIAS_BYTES])
{
    (void)folder;
    alias[0] = '\0';
    errno = ENOTSUP;
    return -1;
}

bool ffl_os_give_name(const char *alias, const char *path)
{
    (void)alias, (void)path;
    errno = ENOTSUP;
    return false;
}

int ffl_os_open_device(const char *path)
{
    os_facts facts;
    if (strcmp(path, "-") == 0)
        return copy_of_standard(OS_STANDARD_OUTPUT);
    if (ffl_os_path_facts(path, &facts) && facts.kind == OS_FOLDER) {
        errno = EISDIR;
        return -1;
    }
    return descriptor_of(open_path(path, GENERIC_WRITE));
}

/* The offset UINT64_MAX appends, wherever a read has left the file's own position. */
bool ffl_os_write_at(int file, uint64_t offset, const void *data, size_t bytes)
{
    HANDLE handle = handle_of(file);
    bool has_places = GetFileType(handle) == FILE_TYPE_DISK;
    DWORD count;
    for (size_t done = 0; done < bytes; done += count) {
        OVERLAPPED place = place_at(offset == UINT64_MAX ? offset : offset + done);
        if (!WriteFile(handle, (const char *)data + done, share_of(bytes - done), &count,
                       has_places ? &place : NULL))
            return ffl_os_fail();
    }
    return true;
}

bool ffl_os_write(int file, const void *data, size_t bytes)
{
    return ffl_os_write_at(file, UINT64_MAX, data, bytes);
}

/* A file's access list passes to its successor in ffl_os_rename. */
void ffl_os_set_permissions(int file, uint32_t permissions)
{
    (void)file, (void)permissions;
}

void ffl_os_start_flush(int file)
{
    (void)file;
}

bool ffl_os_flush(int file)
{
    return FlushFileBuffers(handle_of(file)) || GetLastError() == ERROR_INVALID_FUNCTION ||
           GetLastError() == ERROR_NOT_SUPPORTED || ffl_os_fail();
}

/* Only some file systems let a folder be flushed. */
bool ffl_os_flush_folder(const char *folder)
{
    HANDLE handle = open_path(folder, FILE_APPEND_DATA);
    if (handle) {
        FlushFileBuffers(handle);
        CloseHandle(handle);
    }
    return true;
}

void ffl_os_touch(int file)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    HANDLE handle = ReOpenFile(handle_of(file), FILE_WRITE_ATTRIBUTES,
                               FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    if (handle != INVALID_HANDLE_VALUE) {
        SetFileTime(handle, NULL, NULL, &now);
        CloseHandle(handle);
    }
}
