#include "io/os/upkeep.h"
#include "io/os/windows_paths.h"

void ffl_os_machine_name(char name[OS_MAX_MACHINE_NAME])
{
    DWORD room = OS_MAX_MACHINE_NAME;
    if (!GetComputerNameExA(ComputerNamePhysicalDnsHostname, name, &room))
        name[0] = '\0';
}

/* The C library's getenv gives the system's code page, not UTF-8. */
const char *ffl_os_variable(const char *name, char room[OS_MAX_PATH])
{
    wchar_t wide_name[MAX_PATH], value[OS_MAX_PATH];
    MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, MAX_PATH);
    DWORD length = GetEnvironmentVariableW(wide_name, value, OS_MAX_PATH);
    return length && length < OS_MAX_PATH && ffl_os_narrow(value, room) ? room : NULL;
}

static void find_module_path(HMODULE module, char path[OS_MAX_PATH])
{
    wchar_t wide[OS_MAX_PATH];
    DWORD length = GetModuleFileNameW(module, wide, OS_MAX_PATH);
    path[0] = '\0';
    if (length && length < OS_MAX_PATH)
        ffl_os_narrow(wide, path);
}

void ffl_os_program_path(char path[OS_MAX_PATH])
{
    find_module_path(NULL, path);
}

void ffl_os_library_path(char path[OS_MAX_PATH])
{
    static const wchar_t anchor = 0;
    HMODULE library = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                           GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       &anchor, &library);
    find_module_path(library, path);
}

void *ffl_os_module_symbol(const char *path, const char *symbol, const char **why)
{
    os_wide_path wide;
    HMODULE module = ffl_os_widen(path, &wide)
                         ? LoadLibraryExW(wide.text, NULL, LOAD_WITH_ALTERED_SEARCH_PATH)
                         : NULL;
    union {
        FARPROC function;
        void *data;
    } found = {module ? GetProcAddress(module, symbol) : NULL};
    *why = found.data ? ""
           : module   ? "the module is not Farfell's"
                      : "the module, or a DLL that it needs, is missing";
    return found.data;
}

bool ffl_os_cache_folder(char path[OS_MAX_PATH])
{
    return ffl_os_variable("LOCALAPPDATA", path) && ffl_os_is_absolute(path);
}

bool ffl_os_may_grow_to(uint64_t bytes)
{
    (void)bytes;
    return true;
}

void ffl_os_sleep(int milliseconds)
{
    Sleep((DWORD)milliseconds);
}

/* ---- Threads */

void ffl_os_lock_init(os_lock *lock)
{
    InitializeSRWLock((SRWLOCK *)lock);
}

void ffl_os_lock_destroy(os_lock *lock)
{
    (void)lock;
}

void ffl_os_lock(os_lock *lock)
{
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void ffl_os_unlock(os_lock *lock)
{
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void ffl_os_once(os_once *once, void (*work)(void))
{
    static SRWLOCK turn = SRWLOCK_INIT;
    if (atomic_load(once))
        return;
    AcquireSRWLockExclusive(&turn);
    if (!atomic_load(once))
        work();
    atomic_store(once, true);
    ReleaseSRWLockExclusive(&turn);
}
