/* Renames, removes and makes folders. */
#include "io/os/windows_paths.h"

#include <aclapi.h>
#include <errno.h>
#include <wchar.h>

/* So that a private file stays private when it is replaced. */
static void pass_on_access(os_wide_path *old, os_wide_path *successor)
{
    PACL list;
    PSECURITY_DESCRIPTOR security;
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    DWORD revision;
    if (GetNamedSecurityInfoW(old->text, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &list,
                              NULL, &security) != ERROR_SUCCESS)
        return;
    GetSecurityDescriptorControl(security, &control, &revision);
    SetNamedSecurityInfoW(successor->text, SE_FILE_OBJECT,
                          DACL_SECURITY_INFORMATION |
                              (control & SE_DACL_PROTECTED ? PROTECTED_DACL_SECURITY_INFORMATION
                                                           : UNPROTECTED_DACL_SECURITY_INFORMATION),
                          NULL, NULL, list, NULL);
    LocalFree(security);
}

/* On NTFS this replaces even a file that is being read, whose readers keep the old one. MinGW's headers
 * lack its names. */
static bool rename_as_posix(const os_wide_path *from, const os_wide_path *to)
{
    enum { FILE_RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD name_bytes;
        os_wide_path name;
    } request = {REPLACE_IF_EXISTS | POSIX_SEMANTICS, NULL, (DWORD)(wcslen(to->text) * sizeof(wchar_t)),
                 *to};
    HANDLE handle = ffl_os_open_handle(from, DELETE, FILE_FLAG_OPEN_REPARSE_POINT);
    if (!handle)
        return false;
    bool is_renamed = SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)FILE_RENAME_INFO_EX,
                                                 &request, sizeof request);
    CloseHandle(handle);
    return is_renamed;
}

bool ffl_os_rename(const char *from, const char *to)
{
    os_wide_path source, target;
    if (!ffl_os_widen(from, &source) || !ffl_os_widen(to, &target))
        return false;
    pass_on_access(&target, &source);
    for (int tries = 0;;) {
        if (MoveFileExW(source.text, target.text, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
            return true;
        if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION)
            return ffl_os_fail();
        if (rename_as_posix(&source, &target))
            return true;
        if (!ffl_os_wait_for_others(&tries))
            break;
    }
    /* Windows denies access to a target that is open, whatever its permissions. */
    if (ffl_os_may_write(to) || errno != EACCES)
        errno = errno == ENOENT ? EACCES : EBUSY;
    return false;
}

bool ffl_os_rename_if_free(const char *from, const char *to)
{
    os_wide_path source, target;
    if (!ffl_os_widen(from, &source) || !ffl_os_widen(to, &target))
        return false;
    for (int tries = 0; !MoveFileExW(source.text, target.text, MOVEFILE_WRITE_THROUGH);)
        if (GetLastError() != ERROR_SHARING_VIOLATION || !ffl_os_wait_for_others(&tries))
            return ffl_os_fail();
    return true;
}

bool ffl_os_remove(const char *path)
{
    os_wide_path wide;
    if (!ffl_os_widen(path, &wide))
        return false;
    for (int tries = 0; !DeleteFileW(wide.text);)
        if (GetLastError() != ERROR_SHARING_VIOLATION || !ffl_os_wait_for_others(&tries))
            return ffl_os_fail();
    return true;
}

bool ffl_os_make_folder(const char *path)
{
    os_wide_path wide;
    if (!ffl_os_widen(path, &wide))
        return false;
    if (CreateDirectoryW(wide.text, NULL))
        return true;
    DWORD code = GetLastError();
    os_facts facts;
    ffl_os_path_facts(path, &facts);
    SetLastError(code);
    return facts.kind == OS_FOLDER || ffl_os_fail();
}
