/* libfarfell_io: a folder as the store of a context, so that land is solved once and not in every
 * process. It changes speed, never results. See docs/cache.md. */
#ifndef FARFELL_DISK_CACHE_H
#define FARFELL_DISK_CACHE_H

#include "farfell/context.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Threads, contexts and processes may share one folder. */
typedef struct ffl_disk_cache ffl_disk_cache;

/* A NULL `folder` is FARFELL_CACHE, or else "farfell" in the user's cache folder. A `limit` of 0 bytes
 * is FARFELL_CACHE_MB, or else 2,000 MB. `*cache` is NULL if the environment turns the cache off. The
 * folder is made when it is first needed; one that cannot be used only costs time, and is no failure.
 */
FFL_API ffl_status ffl_disk_cache_open(const char *folder, uint64_t limit, ffl_disk_cache **cache,
                                       ffl_error *error);

/* After every context that uses it, and all that was made with those, has been destroyed. */
FFL_API void ffl_disk_cache_destroy(ffl_disk_cache *cache);

/* Sets the options' store. With a NULL `cache` it does nothing. */
FFL_API void ffl_disk_cache_attach(ffl_disk_cache *cache, ffl_context_options *options);

/* Owned by the cache, and valid until it is next measured; may grow. */
typedef struct ffl_disk_cache_info {
    uint64_t entries, bytes, limit;
    const char *folder;
} ffl_disk_cache_info;

FFL_API ffl_status ffl_disk_cache_measure(ffl_disk_cache *cache, const ffl_disk_cache_info **info,
                                          ffl_error *error);

/* Removes the entries, and no other file. */
FFL_API ffl_status ffl_disk_cache_clear(ffl_disk_cache *cache, ffl_error *error);

#ifdef __cplusplus
}
#endif

#endif
