/* Files that live in the program's own memory, for WebAssembly. There is one thread, one disk with no
 * links, and the current folder is the root. */
#include "io/os/os.h"

#include <errno.h>
#include <stdlib.h>

enum { FIRST_FILE = 3, MAX_OPEN = 256 };

typedef struct entry {
    struct entry *next;
    char *path; /* NULL once it is removed, until the last descriptor is closed */
    os_kind kind;
    uint8_t *data;
    size_t bytes, room;
    int openings;
} entry;

static entry root = {.path = "/", .kind = OS_FOLDER};
static entry *opened[MAX_OPEN];

static bool fail(int cause)
{
    errno = cause;
    return false;
}

/* With no dots, and no slash at the end or next to another. */
static void resolve(const char *path, char whole[OS_MAX_PATH])
{
    size_t used = 0;
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            while (used && whole[--used] != '/') {
            }
        } else if (length && !(length == 1 && *path == '.') && used + length + 2 <= OS_MAX_PATH) {
            whole[used++] = '/';
            memcpy(whole + used, path, length);
            used += length;
        }
    }
    whole[0] = '/';
    whole[used ? used : 1] = '\0';
}

static entry *named(const char *path)
{
    char whole[OS_MAX_PATH];
    resolve(path, whole);
    for (entry *e = &root; e; e = e->next)
        if (e->path && strcmp(e->path, whole) == 0)
            return e;
    errno = ENOENT;
    return NULL;
}

static entry *behind(int file)
{
    entry *e = file >= FIRST_FILE && file < MAX_OPEN ? opened[file] : NULL;
    if (!e)
        errno = EBADF;
    return e;
}

static bool set_path(entry *e, const char *path)
{
    char whole[OS_MAX_PATH];
    resolve(path, whole);
    char *copy = strdup(whole);
    if (!copy)
        return false;
    free(e->path);
    e->path = copy;
    return true;
}

static entry *add(const char *path, os_kind kind)
{
    entry *e = !named(path) || fail(EEXIST) ? calloc(1, sizeof *e) : NULL;
    if (!e || !set_path(e, path)) {
        free(e);
        return NULL;
    }
    e->kind = kind;
    e->next = root.next;
    return root.next = e;
}

static void free_if_unused(entry *e)
{
    if (e == &root || e->path || e->openings)
        return;
    entry *before = &root;
    while (before->next != e)
        before = before->next;
    before->next = e->next;
    free(e->data);
    free(e);
}

static int open_entry(entry *e)
{
    for (int file = FIRST_FILE; e && file < MAX_OPEN; file++)
        if (!opened[file]) {
            (opened[file] = e)->openings++;
            return file;
        }
    errno = e ? EMFILE : errno;
    return -1;
}

/* ---- What is there */

static bool describe(const entry *e, os_facts *facts)
{
    *facts =
        e ? (os_facts){e->kind, 0777, e->bytes, .index = (uintptr_t)e} : (os_facts){.kind = OS_MISSING};
    return e;
}

bool ffl_os_path_facts(const char *path, os_facts *facts)
{
    return describe(named(path), facts);
}

bool ffl_os_file_facts(int file, os_facts *facts)
{
    return describe(behind(file), facts);
}

bool ffl_os_name_is_taken(const char *path)
{
    return named(path);
}

bool ffl_os_is_link(const char *path)
{
    (void)path;
    return false;
}

bool ffl_os_may_read(const char *path)
{
    return named(path);
}

bool ffl_os_may_write(const char *path)
{
    return named(path);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char **ffl_os_list_folder(const char *path)
{
    const entry *folder = named(path);
    if (!folder || (folder->kind != OS_FOLDER && !fail(ENOTDIR)))
        return NULL;
    size_t length = folder == &root ? 0 : strlen(folder->path), count = 0;
    for (const entry *e = root.next; e; e = e->next)
        count++;
    char **names = calloc(count + 1, sizeof *names);
    count = 0;
    for (const entry *e = root.next; names && e; e = e->next) {
        if (!e->path || strncmp(e->path, folder->path, length) != 0 ||
            strrchr(e->path, '/') != e->path + length)
            continue;
        if (!(names[count++] = strdup(e->path + length + 1))) {
            while (count)
                free(names[--count]);
            free(names);
            return NULL;
        }
    }
    if (names)
        qsort(names, count, sizeof *names, by_bytes);
    return names;
}

uint64_t ffl_os_free_bytes(int file)
{
    (void)file;
    return UINT64_MAX;
}

/* ---- Reading */

int ffl_os_open(const char *path)
{
    return open_entry(named(path));
}

FILE *ffl_os_open_stream(const char *path)
{
    const entry *e = named(path);
    return e ? fmemopen(e->data, e->bytes, "rb") : NULL;
}

int64_t ffl_os_read_at(int file, uint64_t offset, void *data, size_t bytes)
{
    const entry *e = behind(file);
    if (!e || offset >= e->bytes)
        return e ? 0 : -1;
    bytes = bytes < e->bytes - offset ? bytes : e->bytes - (size_t)offset;
    memcpy(data, e->data + offset, bytes);
    return (int64_t)bytes;
}

bool ffl_os_is_hole(int file, uint64_t offset, uint64_t bytes)
{
    (void)file, (void)offset, (void)bytes;
    return false;
}

bool ffl_os_close(int file)
{
    entry *e = file < 0 ? NULL : behind(file);
    if (e) {
        opened[file] = NULL;
        e->openings--;
        free_if_unused(e);
    }
    return true;
}

bool ffl_os_redirect(int file, int source)
{
    entry *e = behind(source);
    if (!e || !behind(file))
        return false;
    e->openings++;
    ffl_os_close(file);
    opened[file] = e;
    return true;
}

/* ---- Writing */

int ffl_os_create(const char *path, bool is_private)
{
    (void)is_private;
    return open_entry(add(path, OS_FILE));
}

void ffl_os_remove_if_abandoned(const char *path)
{
    const entry *e = named(path);
    if (e && !e->openings)
        ffl_os_remove(path);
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
    return fail(ENOTSUP);
}

int ffl_os_open_device(const char *path)
{
    (void)path;
    errno = ENODEV;
    return -1;
}

bool ffl_os_write(int file, const void *data, size_t bytes)
{
    const entry *e = behind(file);
    return e && ffl_os_write_at(file, e->bytes, data, bytes);
}

bool ffl_os_write_at(int file, uint64_t offset, const void *data, size_t bytes)
{
    entry *e = behind(file);
    if (!e || !bytes)
        return e;
    if (offset + bytes > SIZE_MAX / 2)
        return fail(EFBIG);
    size_t end = (size_t)offset + bytes;
    if (end > e->room) {
        size_t room = end + e->bytes / 2;
        uint8_t *grown = realloc(e->data, room);
        if (!grown)
            return fail(ENOMEM);
        e->data = grown;
        e->room = room;
    }
    if (offset > e->bytes)
        memset(e->data + e->bytes, 0, (size_t)offset - e->bytes);
    memcpy(e->data + offset, data, bytes);
    e->bytes = end > e->bytes ? end : e->bytes;
    return true;
}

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
    return behind(file);
}

bool ffl_os_flush_folder(const char *folder)
{
    return named(folder);
}

/* ---- Names */

bool ffl_os_rename(const char *from, const char *to)
{
    entry *e = named(from), *old = named(to);
    return e && (!old || old == e || ffl_os_remove(to)) && set_path(e, to);
}

bool ffl_os_rename_if_free(const char *from, const char *to)
{
    return named(to) ? fail(EEXIST) : ffl_os_rename(from, to);
}

bool ffl_os_remove(const char *path)
{
    entry *e = named(path);
    if (!e || e->kind == OS_FOLDER)
        return fail(e ? EISDIR : ENOENT);
    free(e->path);
    e->path = NULL;
    free_if_unused(e);
    return true;
}

bool ffl_os_make_folder(const char *path)
{
    const entry *e = named(path);
    return e ? e->kind == OS_FOLDER || fail(EEXIST) : add(path, OS_FOLDER) != NULL;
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
    const entry *e = named(path);
    return e ? strdup(e->path) : NULL;
}

char *ffl_os_follow_links(const char *path)
{
    return strdup(path);
}

const char *ffl_os_temporary_folder(void)
{
    return "/";
}
