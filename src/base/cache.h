/* Results kept between calls, within the context's budget, least recently used out first. Those that
 * work keeps coming back to are held past the budget. A result must follow from its key alone, so that
 * eviction changes nothing but speed. */
#ifndef FFL_BASE_CACHE_H
#define FFL_BASE_CACHE_H

#include "base/job.h"

typedef struct ffl_cache_key {
    uint64_t source;     /* the hash of the subgraph behind the result */
    int32_t kind, level; /* the source's own way to tell its results apart */
    int64_t x, z;
} ffl_cache_key;

/* Makes a result as one block from ffl_alloc, and gives its size. */
typedef ffl_status ffl_cache_maker(ffl_job *job, const void *user, const ffl_cache_key *key,
                                   void **result, size_t *bytes);

typedef struct ffl_cached {
    const void *data;
    struct ffl_cache_entry *entry;
} ffl_cached;

/* Finds or makes a result, which stays valid until it is released. If another thread is making it,
 * this one helps with that work rather than repeating it. A maker may ask for other results, so long
 * as no result needs itself. */
ffl_status ffl_cache_get(ffl_job *job, const ffl_cache_key *key, ffl_cache_maker *make,
                         const void *user, ffl_cached *cached);

/* Whether a result is there, or being made. It may be gone a moment later. */
bool ffl_cache_holds(ffl_context *context, const ffl_cache_key *key);

/* For a result that is small but dear, and is needed only now and then. Others are thrown out first,
 * for as long as those like it take up no more than most of the budget. */
void ffl_cache_favour(ffl_context *context, const ffl_cached *cached);

/* Leaves at least `bytes` for results that are not held, whatever the budget. */
void ffl_cache_reserve(ffl_context *context, uint64_t bytes);

/* Clears `cached`. Does nothing if it is already clear. */
void ffl_cache_release(ffl_context *context, ffl_cached *cached);

#endif
