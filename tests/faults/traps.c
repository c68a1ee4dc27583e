/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
#include "faults/traps.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/types.h>

enum { MOST_CHANCES = 1 << 16 };

static struct {
    fault kind;
    long nth, seen;
    long listed[MOST_CHANCES];
    size_t listed_count;
} trap;

void set_trap(fault kind, long nth)
{
    if (!nth)
        trap.listed[trap.listed_count = 0] = 0;
    trap.nth = nth;
    trap.seen = 0;
    trap.kind = kind;
}

void clear_trap(void)
{
    trap.kind = NO_FAULT;
}

const long *listed_chances(void)
{
    return trap.listed;
}

/* The allocator is called before the sanitizers are ready. */
#define UNSANITIZED __attribute__((no_sanitize("address", "undefined")))

UNSANITIZED static bool springs(fault kind)
{
    if (trap.kind != kind)
        return false;
    trap.seen++;
    if (!trap.nth && is_site_due()) {
        if (trap.listed_count + 1 == MOST_CHANCES)
            abort();
        trap.listed[trap.listed_count++] = trap.seen;
        trap.listed[trap.listed_count] = 0;
    }
    return trap.nth && (kind == NO_MEMORY ? trap.seen == trap.nth : trap.seen >= trap.nth);
}

static bool report(void *user, double done)
{
    (void)user, (void)done;
    return !springs(CANCELLED);
}

const ffl_monitor TRAPPED_MONITOR = {report, NULL};

/* ---- Memory: these take the place of glibc's own, or AddressSanitizer's, and call on to them. */

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define BEHIND(name) __interceptor_##name
#endif
#endif
#ifndef BEHIND
#define BEHIND(name) __libc_##name
#endif

void *BEHIND(malloc)(size_t bytes);
void *BEHIND(calloc)(size_t count, size_t size);
void *BEHIND(realloc)(void *memory, size_t bytes);

UNSANITIZED static bool lacks_memory(void)
{
    if (!springs(NO_MEMORY))
        return false;
    errno = ENOMEM;
    return true;
}

void *allocate_untrapped(size_t bytes)
{
    return BEHIND(malloc)(bytes);
}

#define EXPORTED UNSANITIZED __attribute__((visibility("default")))

EXPORTED void *malloc(size_t bytes)
{
    return lacks_memory() ? NULL : BEHIND(malloc)(bytes);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    return lacks_memory() ? NULL : BEHIND(calloc)(count, size);
}

EXPORTED void *realloc(void *memory, size_t bytes)
{
    return lacks_memory() ? NULL : BEHIND(realloc)(memory, bytes);
}

/* ---- The disk: the linker's --wrap sends the library's calls here. */

ssize_t __real_write(int file, const void *data, size_t bytes);
ssize_t __wrap_write(int file, const void *data, size_t bytes);
ssize_t __real_pwrite64(int file, const void *data, size_t bytes, int64_t offset);
ssize_t __wrap_pwrite64(int file, const void *data, size_t bytes, int64_t offset);
int __real_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags);
int __wrap_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags);
int __real_mkdir(const char *path, mode_t mode);
int __wrap_mkdir(const char *path, mode_t mode);
int __wrap_fsync(int file);

static int fail_for_space(void)
{
    errno = ENOSPC;
    return -1;
}

/* A negative offset appends. */
static ssize_t write_some(int file, const void *data, size_t bytes, int64_t offset)
{
    bool is_full = springs(DISK_FULL), dies = springs(KILLED);
    if (is_full && (trap.seen > trap.nth || bytes < 2))
        return fail_for_space();
    bytes /= is_full || dies ? 2 : 1;
    ssize_t written =
        offset < 0 ? __real_write(file, data, bytes) : __real_pwrite64(file, data, bytes, offset);
    if (dies)
        raise(SIGKILL);
    return written;
}

ssize_t __wrap_write(int file, const void *data, size_t bytes)
{
    return write_some(file, data, bytes, -1);
}

ssize_t __wrap_pwrite64(int file, const void *data, size_t bytes, int64_t offset)
{
    return write_some(file, data, bytes, offset);
}

int __wrap_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return springs(DISK_FULL) ? fail_for_space()
                              : __real_linkat(from_folder, from, to_folder, to, flags);
}

/* A network's disk may be found full only now. These tests cut no power, so nothing need be flushed. */
int __wrap_fsync(int file)
{
    struct stat facts;
    return fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && springs(DISK_FULL) ? fail_for_space()
                                                                                    : 0;
}

int __wrap_mkdir(const char *path, mode_t mode)
{
    return springs(DISK_FULL) ? fail_for_space() : __real_mkdir(path, mode);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
