/* All that the file library asks of the operating system. Nothing outside this folder includes a system
 * header that standard C lacks, so a port is one more file for each of the files here.
 *
 * Paths are UTF-8. A file is a descriptor, or -1 for none, and is not inherited by other programs. A
 * call that fails returns false, -1 or NULL and sets errno; a disk over its quota gives ENOSPC. Strings
 * that are returned belong to the caller. */
#ifndef FFL_IO_OS_OS_H
#define FFL_IO_OS_OS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { OS_MAX_PATH = 4096, OS_STANDARD_INPUT = 0, OS_STANDARD_OUTPUT = 1 };

#ifdef _WIN32
/* Windows' C library has no words, or misleading ones, for some causes. */
const char *ffl_os_describe(int cause);
#define strerror ffl_os_describe
#endif

/* ---- What is there */

typedef enum os_kind { OS_MISSING, OS_FILE, OS_FOLDER, OS_DEVICE /* or a pipe */ } os_kind;

typedef struct os_facts {
    os_kind kind;
    uint32_t permissions;
    uint64_t bytes;
    int64_t modified_s; /* since 1970 */
    int32_t modified_ns;
    uint64_t volume, index; /* the same for every name of one file */
} os_facts;

/* Links are followed. After a failure the kind is OS_MISSING and the rest is 0. */
bool ffl_os_path_facts(const char *path, os_facts *facts);
bool ffl_os_file_facts(int file, os_facts *facts);

static inline bool ffl_os_is_same_file(const os_facts *a, const os_facts *b)
{
    return a->kind != OS_MISSING && a->kind == b->kind && a->volume == b->volume &&
           a->index == b->index;
}

static inline bool ffl_os_exists(const char *path)
{
    os_facts facts;
    return ffl_os_path_facts(path, &facts);
}

/* Whether both are names of one ordinary file. Either may be NULL. */
static inline bool ffl_os_name_same_file(const char *path, const char *other)
{
    os_facts a, b;
    return path && other && ffl_os_path_facts(path, &a) && a.kind == OS_FILE &&
           ffl_os_path_facts(other, &b) && ffl_os_is_same_file(&a, &b);
}

/* By anything, even a link that leads nowhere. */
bool ffl_os_name_is_taken(const char *path);
bool ffl_os_is_link(const char *path);
bool ffl_os_may_read(const char *path);
bool ffl_os_may_write(const char *path);

/* The names in it, in the order of their bytes and ending with NULL. The list is the caller's too. */
char **ffl_os_list_folder(const char *path);

/* On the disk that holds the file. UINT64_MAX if that is not known. */
uint64_t ffl_os_free_bytes(int file);

/* ---- Reading */

/* Never waits, so look at the kind before reading. */
int ffl_os_open(const char *path);

/* For reading once through, from a pipe too. "-" is standard input. Close it with fclose. */
FILE *ffl_os_open_stream(const char *path);

/* Gives fewer than `bytes` only at the end of the file. Threads may share the file. */
int64_t ffl_os_read_at(int file, uint64_t offset, void *data, size_t bytes);

/* Whether that run of a sparse file was never written. False where that cannot be known. */
bool ffl_os_is_hole(int file, uint64_t offset, uint64_t bytes);

/* Takes -1 too. Fails only if something that was written is lost. */
bool ffl_os_close(int file);

/* Makes the open `file` stand for what `source` does. Both are still to be closed. */
bool ffl_os_redirect(int file, int source);

/* ---- Writing. Files for users are written through io/output.h. */

/* For reading and writing. Fails with EEXIST if the name is taken. */
int ffl_os_create(const char *path, bool is_private);

/* Removes a file that either create call made, unless a process of this machine still has it open. */
void ffl_os_remove_if_abandoned(const char *path);

/* A file in `folder` that vanishes when it is closed, unless it was given a name. Other libraries can
 * open it as `alias`. Many systems have no such thing. */
enum { OS_ALIAS_BYTES = 32 };
int ffl_os_create_nameless(const char *folder, char alias[OS_ALIAS_BYTES]);
bool ffl_os_give_name(const char *alias, const char *path);

/* For writing only. "-" is standard output. */
int ffl_os_open_device(const char *path);

/* All of it or a failure. */
bool ffl_os_write(int file, const void *data, size_t bytes);
bool ffl_os_write_at(int file, uint64_t offset, const void *data, size_t bytes);

/* Some file systems have none, which is no failure. */
void ffl_os_set_permissions(int file, uint32_t permissions);

/* Sets the disk to work on what was written so far, so that a later flush has less to wait for. */
void ffl_os_start_flush(int file);

/* These return when the file's bytes, or the folder's names, would outlast a power cut. */
bool ffl_os_flush(int file);
bool ffl_os_flush_folder(const char *folder);

/* ---- Names */

/* In one step, replacing any file at `to`. */
bool ffl_os_rename(const char *from, const char *to);

/* The same, but fails with EEXIST if `to` is taken. */
bool ffl_os_rename_if_free(const char *from, const char *to);

bool ffl_os_remove(const char *path);

/* A folder that is there already is no failure. Its parent must exist. */
bool ffl_os_make_folder(const char *path);

/* Whether the letter parts a folder from a name. '/' always does. */
bool ffl_os_is_separator(char letter);
bool ffl_os_is_absolute(const char *path);

/* How much of the path says where it starts from, such as "/", "C:" or "//server/share/". */
size_t ffl_os_root_bytes(const char *path);

/* The absolute path of something that exists, with no links or dots, and parted by '/'. */
char *ffl_os_real_path(const char *path);

/* Where a chain of links at `path` ends, even if nothing is there; else a copy of `path`. */
char *ffl_os_follow_links(const char *path);

const char *ffl_os_temporary_folder(void);

/* ---- The process */

enum { OS_MAX_MACHINE_NAME = 256 };
void ffl_os_machine_name(char name[OS_MAX_MACHINE_NAME]);

/* An environment variable that holds a path, perhaps in `room`. NULL if it is not set. */
const char *ffl_os_variable(const char *name, char room[OS_MAX_PATH]);

/* The running program's file, and the one that holds this library. Empty if not known. */
void ffl_os_program_path(char path[OS_MAX_PATH]);
void ffl_os_library_path(char path[OS_MAX_PATH]);

/* Loads a module for good and finds a symbol in it. After a failure `*why` is the system's message,
 * which lasts until this thread's next call. */
void *ffl_os_module_symbol(const char *path, const char *symbol, const char **why);

/* ---- Threads. The context's pool starts them. */

/* It must not move between its init and its destroy. */
typedef struct os_lock {
    uint64_t room[8];
} os_lock;

void ffl_os_lock_init(os_lock *lock);
void ffl_os_lock_destroy(os_lock *lock);
void ffl_os_lock(os_lock *lock);
void ffl_os_unlock(os_lock *lock);

/* Static, and so zero at first. */
typedef atomic_bool os_once;

/* Returns when `work`, which may not call this, has run on some thread. */
void ffl_os_once(os_once *once, void (*work)(void));

#endif
