/* Errors, progress, and the context that owns memory, threads and caches.
 *
 * Rules for the whole API:
 * - A call that can fail returns a status and, if `error` is not NULL, describes the failure there.
 *   A `monitor` may always be NULL too; any other pointer only where its comment says so.
 * - A struct that starts with `size` must be filled by its init call, given sizeof the struct, before
 *   you set its fields. It may grow at the end in later releases, with defaults that change nothing.
 * - A struct that "may grow" is the library's: read it through the pointer, and never copy or index it.
 *   All other structs are frozen.
 * - No struct has hidden padding or a field whose size depends on compiler flags. A flag is an int32_t
 *   of 0 or 1, and an enum's value is held in an int32_t. Leave `reserved` fields 0.
 * - Later releases may add values to any enum.
 * - A call keeps no pointer that it is given, but callbacks and their `user`, unless it says so.
 *   Callbacks must return: no longjmp or exception may pass through Farfell.
 * - A thread's floating-point mode (rounding, flush-to-zero) changes no result, and is left as it was.
 *   Monitors, visitors, `submit` and a stream's callbacks run in the mode of the context's creator, and
 *   callbacks whose answers shape results run in the default mode. The allocator must not change it.
 * - Text is UTF-8. Destroy calls accept NULL. */
#ifndef FARFELL_CONTEXT_H
#define FARFELL_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Users of the Windows DLL may define FFL_SHARED, as CMake's farfell::core_shared does, to save a jump
 * in each call. A build system with its own export macro may define FFL_API as that. */
#ifndef FFL_API
#if defined(_WIN32) && defined(FFL_SHARED)
#define FFL_API __declspec(dllimport)
#elif !defined(_WIN32) && defined(__GNUC__) && (defined(FFL_SHARED) || defined(FFL_BUILDING_SHARED))
#define FFL_API __attribute__((visibility("default")))
#else
#define FFL_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define FFL_VERSION "1.1.0"
#define FFL_VERSION_NUMBER 10100 /* major * 10000 + minor * 100 + patch, for #if */

/* The FFL_VERSION that the library was built with. */
FFL_API const char *ffl_version(void);

typedef enum ffl_status {
    FFL_OK = 0,
    FFL_ERROR_ARGUMENT,  /* a NULL, a number out of range, or options that contradict each other */
    FFL_ERROR_RECIPE,    /* an unknown name, a bad value, a missing input or a cycle */
    FFL_ERROR_LIMIT,     /* past one of the stated limits */
    FFL_ERROR_VERSION,   /* made by a newer Farfell */
    FFL_ERROR_MEMORY,    /* the allocator returned NULL */
    FFL_ERROR_CANCELLED, /* a monitor asked to stop */
    FFL_ERROR_IO,        /* a file could not be opened, read or written */
    FFL_ERROR_FORMAT     /* a file's content is damaged or not understood */
} ffl_status;

typedef struct ffl_error {
    int32_t status;    /* the ffl_status that the call returned */
    int32_t node;      /* the recipe node at fault, or -1 */
    char field[64];    /* the argument, struct field or parameter at fault, or "" */
    char message[952]; /* one line of UTF-8 for a person: the cause and, if known, the remedy */
} ffl_error;

/* Messages and notes mention a parameter, which is a recipe's key or a field of an options struct, in
 * backquotes: "it has no header; give `raw_size`". Two that go together are one mention: `low,high`.
 * A program with its own names for them, such as options or labels, can show those instead. */
typedef struct ffl_message_parts {
    char field[64];       /* the first parameter that is mentioned, or "" */
    uint32_t fact_length; /* bytes before the "; " that starts the advice about it, or all of them */
    uint32_t reserved;
} ffl_message_parts;

FFL_API void ffl_message_split(const char *message, ffl_message_parts *parts);

/* Copies `message` to `text`, of `size` bytes, with what `name` returns in place of each mention. It
 * gets the words between the backquotes, and returns NULL to leave a mention as it is. */
FFL_API void ffl_message_rename(const char *message, const char *(*name)(void *user, const char *words),
                                void *user, char *text, size_t size);

/* Watches a long call. `report` gets the share done, 0 to 1, and returns false to cancel. It is
 * called often, from any thread that works on the call, but never from two at once. A cancelled call
 * returns FFL_ERROR_CANCELLED and leaves its output undefined. */
typedef struct ffl_monitor {
    bool (*report)(void *user, double done);
    void *user;
} ffl_monitor;

typedef struct ffl_context_options {
    uint32_t size;
    /* Threads that may work on one call, counting the caller. Default 0: one for each core. */
    uint32_t threads;
    /* Budget for results kept between calls, such as eroded landmasses. Results that the work keeps
     * coming back to stay even if they exceed it, and erosion always has 32 MiB beside those. It
     * changes speed, never results. Default 256 MiB. */
    uint64_t cache_bytes;

    /* Your allocator: both or neither. Called from any thread. `allocate` returns memory aligned as
     * malloc's, or NULL. `release` gets the size that was asked for. */
    void *(*allocate)(void *user, size_t bytes);
    void (*release)(void *user, void *memory, size_t bytes);
    void *allocator_user;

    /* Your job system, in place of Farfell's own threads: call run(job) exactly once, on any thread,
     * later or before returning. Farfell never waits for a job that has not started, so a busy system
     * only makes calls slower. The context's memory is released after its last job has run. */
    void (*submit)(void *user, void (*run)(void *job), void *job);
    void *submit_user;

    /* Caps the instruction set: "scalar", "sse2", "avx2", "avx512", "neon" or "wasm". Default NULL:
     * the FARFELL_SIMD environment variable, or else the best that the processor has. */
    const char *simd;

    /* A store that keeps slow results, such as eroded land, for later processes: both or neither.
     * Called from any thread, with keys of 32 hexadecimal digits. `store_get` returns the size of an
     * entry, or 0 if there is none, and copies it if `capacity` is enough. `store_put` replaces one.
     * The store may lose or damage any entry, which only costs time. <farfell/disk_cache.h> has one
     * that is a folder. */
    size_t (*store_get)(void *user, const char *key, void *bytes, size_t capacity);
    void (*store_put)(void *user, const char *key, const void *bytes, size_t size);
    /* Optional, for processes that share a store, so that only one makes each slow result. It returns
     * false, after a short wait, while another has the key, and is then called again. After true comes
     * one `store_put` of that key, with a `size` of 0 if there is nothing to store. */
    bool (*store_claim)(void *user, const char *key);
    void *store_user;
} ffl_context_options;

FFL_API void ffl_context_options_init(ffl_context_options *options, size_t size);

/* Owns the allocator, the threads and the cache. Shared by recipes and worlds, and safe to use from
 * many threads. */
typedef struct ffl_context ffl_context;

/* `options` may be NULL for the defaults. */
FFL_API ffl_status ffl_context_create(const ffl_context_options *options, ffl_context **context,
                                      ffl_error *error);

/* Recipes and worlds keep their context alive, so the order of destroy calls does not matter. */
FFL_API void ffl_context_destroy(ffl_context *context);

/* The name of the instruction set in use, as `simd` takes it. */
FFL_API const char *ffl_context_get_simd(const ffl_context *context);

/* Calls run(user, i) once for each i below `count` on the context's threads, the calling one among
 * them, and returns when all are done. `run` may call into Farfell. */
FFL_API void ffl_context_run(ffl_context *context, size_t count, void (*run)(void *user, size_t i),
                             void *user);

#ifdef __cplusplus
}
#endif

#endif
