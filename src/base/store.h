/* Cached results that outlast the process, in the store that the host may have given the context. */
#ifndef FFL_BASE_STORE_H
#define FFL_BASE_STORE_H

#include "base/cache.h"

typedef struct ffl_storing {
    ffl_cache_maker *make;
    /* A slow result is always stored, and is made by one process at a time. Quick ones are stored only
     * until the context has written its fill of them, so that a long flight does not wear the disk. */
    bool is_slow;
    /* Mends the pointers in a result that another process made. NULL if it has none. */
    void (*relink)(void *result);
} ffl_storing;

/* As ffl_cache_get, but looks in the store before making the result, and puts it there afterwards.
 * `is_lasting` says that the key comes from content alone; without it, the store is left out. */
ffl_status ffl_cache_get_stored(ffl_job *job, const ffl_cache_key *key, bool is_lasting,
                                const ffl_storing *storing, const void *user, ffl_cached *cached);

/* A quick hash of many bytes. It differs between little-endian and big-endian machines. */
uint64_t ffl_hash_bytes(uint64_t hash, const void *bytes, size_t count);

#endif
