#include "io/os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { MAX_LINKS = 40 }; /* as many as Linux follows, which is the most */

/* Passes on the result of a call that takes room on a disk. */
static int settle(int result)
{
    if (result < 0 && errno == EDQUOT)
        errno = ENOSPC;
    return result;
}

/* ---- What is there */

static bool translate(int result, const struct stat *from, os_facts *facts)
{
    *facts = (os_facts){.kind = OS_MISSING};
    if (result != 0)
        return false;
    *facts = (os_facts){S_ISREG(from->st_mode)   ? OS_FILE
                        : S_ISDIR(from->st_mode) ? OS_FOLDER
                                                 : OS_DEVICE,
                        from->st_mode & 0777,
                        (uint64_t)from->st_size,
                        from->st_mtim.tv_sec,
                        (int32_t)from->st_mtim.tv_nsec,
                        (uint64_t)from->st_dev,
                        from->st_ino};
    return true;
}

bool ffl_os_path_facts(const char *path, os_facts *facts)
{
    struct stat found;
    return translate(stat(path, &found), &found, facts);
}

bool ffl_os_file_facts(int file, os_facts *facts)
{
    struct stat found;
    return translate(fstat(file, &found), &found, facts);
}

bool ffl_os_name_is_taken(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0;
}

bool ffl_os_is_link(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0 && S_ISLNK(found.st_mode);
}

bool ffl_os_may_read(const char *path)
{
    return faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) == 0;
}

bool ffl_os_may_write(const char *path)
{
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Each name moves to the start of its entry, which can then be freed as a string. */
char **ffl_os_list_folder(const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, by_bytes);
    if (count < 0)
        return NULL;
    char **names = calloc((size_t)count + 1, sizeof *names);
    for (int i = 0; i < count; i++)
        if (names)
            names[i] = memmove(entries[i], entries[i]->d_name, strlen(entries[i]->d_name) + 1);
        else
            free(entries[i]);
    free(entries);
    return names;
}

uint64_t ffl_os_free_bytes(int file)
{
    struct statvfs disk;
    return fstatvfs(file, &disk) == 0 && disk.f_blocks ? (uint64_t)disk.f_bfree * disk.f_frsize
                                                       : UINT64_MAX;
}

/* ---- Reading */

int ffl_os_open(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

FILE *ffl_os_open_stream(const char *path)
{
    int file = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(path, O_RDONLY | O_CLOEXEC);
    FILE *stream = file < 0 ? NULL : fdopen(file, "rb");
    if (file >= 0 && !stream) {
        close(file);
        errno = ENOMEM;
    }
    return stream;
}

int64_t ffl_os_read_at(int file, uint64_t offset, void *data, size_t bytes)
{
    size_t done = 0;
    while (done < bytes) {
        ssize_t count = pread(file, (char *)data + done, bytes - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return -1;
        done += count < 0 ? 0 : (size_t)count;
    }
    return (int64_t)done;
}

bool ffl_os_is_hole(int file, uint64_t offset, uint64_t bytes)
{
#ifdef SEEK_DATA
    os_facts facts;
    off_t data = lseek(file, (off_t)offset, SEEK_DATA);
    if (data >= 0)
        return (uint64_t)data >= offset + bytes;
    return errno == ENXIO && ffl_os_file_facts(file, &facts) && offset + bytes <= facts.bytes;
#else
    (void)file, (void)offset, (void)bytes;
    return false;
#endif
}

bool ffl_os_close(int file)
{
    return file < 0 || settle(close(file)) == 0;
}

bool ffl_os_redirect(int file, int source)
{
    return dup2(source, file) >= 0 && fcntl(file, F_SETFD, FD_CLOEXEC) == 0;
}

/* ---- Writing */

static bool is_at(int file, const char *path)
{
    os_facts opened, named;
    return ffl_os_file_facts(file, &opened) && ffl_os_path_facts(path, &named) &&
           ffl_os_is_same_file(&opened, &named);
}

/* A new file is locked for as long as it is open, and only the holder of the lock removes its name. On
 * a file system with no locks, nothing counts as abandoned. */
int ffl_os_create(const char *path, bool is_private)
{
    int file = settle(open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, is_private ? 0600 : 0666));
    if (file < 0 || (flock(file, LOCK_EX | LOCK_NB) == 0 ? is_at(file, path) : errno != EWOULDBLOCK))
        return file;
    close(file); /* another process took it for abandoned, before the lock */
    errno = EEXIST;
    return -1;
}

void ffl_os_remove_if_abandoned(const char *path)
{
    int file = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 && is_at(file, path))
        unlink(path);
    ffl_os_close(file);
}

int ffl_os_create_nameless(const char *folder, char alias[OS_ALIAS_BYTES])
{
    int file = -1;
    errno = ENOTSUP;
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        file = open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, 0666);
    if (file >= 0)
        (void)flock(file, LOCK_EX | LOCK_NB);
#else
    (void)folder;
#endif
    snprintf(alias, OS_ALIAS_BYTES, "/proc/self/fd/%d", file);
    return file;
}

bool ffl_os_give_name(const char *alias, const char *path)
{
    return settle(linkat(AT_FDCWD, alias, AT_FDCWD, path, AT_SYMLINK_FOLLOW)) == 0;
}

int ffl_os_open_device(const char *path)
{
    return strcmp(path, "-") == 0 ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_WRONLY | O_CLOEXEC);
}

/* A negative offset appends. */
static bool write_all(int file, int64_t offset, const char *data, size_t bytes)
{
    for (size_t done = 0; done < bytes;) {
        ssize_t count = offset < 0 ? write(file, data + done, bytes - done)
                                   : pwrite(file, data + done, bytes - done, offset + (off_t)done);
        if (count < 0 && errno != EINTR)
            return settle(-1) == 0;
        done += count < 0 ? 0 : (size_t)count;
    }
    return true;
}

bool ffl_os_write(int file, const void *data, size_t bytes)
{
    return write_all(file, -1, data, bytes);
}

bool ffl_os_write_at(int file, uint64_t offset, const void *data, size_t bytes)
{
    return write_all(file, (int64_t)offset, data, bytes);
}

void ffl_os_set_permissions(int file, uint32_t permissions)
{
    (void)fchmod(file, (mode_t)permissions);
}

void ffl_os_start_flush(int file)
{
#ifdef SYNC_FILE_RANGE_WRITE
    (void)sync_file_range(file, 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)file;
#endif
}

bool ffl_os_flush(int file)
{
#ifdef F_FULLFSYNC /* on macOS, fsync stops at the drive's own cache */
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    int result;
    while ((result = fsync(file)) != 0 && errno == EINTR) {
    }
    return settle(result) == 0 || errno == EINVAL || errno == ENOTSUP; /* it has no way to flush */
}

bool ffl_os_flush_folder(const char *folder)
{
    int file = open(folder, O_RDONLY | O_CLOEXEC | O_DIRECTORY);
    if (file < 0)
        return errno == EACCES; /* a drop box, which can be written to but not opened */
    bool is_flushed = ffl_os_flush(file);
    int cause = errno;
    close(file);
    errno = cause;
    return is_flushed;
}

/* ---- Names */

bool ffl_os_rename(const char *from, const char *to)
{
    return settle(rename(from, to)) == 0;
}

bool ffl_os_rename_if_free(const char *from, const char *to)
{
    if (link(from, to) == 0)
        return unlink(from) == 0;
    if (errno != EEXIST && !ffl_os_name_is_taken(to)) /* a file system that has no links */
        return ffl_os_rename(from, to);
    errno = EEXIST;
    return false;
}

bool ffl_os_remove(const char *path)
{
    return unlink(path) == 0;
}

bool ffl_os_make_folder(const char *path)
{
    if (settle(mkdir(path, 0777)) == 0)
        return true;
    int cause = errno;
    os_facts facts;
    ffl_os_path_facts(path, &facts);
    errno = cause;
    return facts.kind == OS_FOLDER;
}

bool ffl_os_is_separator(char letter)
{
    return letter == '/';
}

bool ffl_os_is_absolute(const char *path)
{
    return path[0] == '/';
}

size_t ffl_os_root_bytes(const char *path)
{
    return path[0] == '/';
}

char *ffl_os_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *ffl_os_follow_links(const char *path)
{
    char *target = strdup(path);
    for (int links = 0; target && links < MAX_LINKS; links++) {
        char link[OS_MAX_PATH];
        ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0)
            break;
        const char *slash = link[0] == '/' ? NULL : strrchr(target, '/');
        size_t folder = slash ? (size_t)(slash + 1 - target) : 0;
        char *next = calloc(folder + (size_t)length + 1, 1);
        if (next) {
            memcpy(next, target, folder);
            memcpy(next + folder, link, (size_t)length);
        }
        free(target);
        target = next;
    }
    return target;
}

const char *ffl_os_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}
