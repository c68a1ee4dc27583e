#include "base/cache.h"

#include "base/context.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/pool.h"

enum {
    FIRST_BUCKETS = 256,
    ENTRY_BYTES = 384, /* what an entry costs beside its result, with both blocks' padding */
    POLL_MS = 10       /* how often a waiting thread asks its monitor */
};

typedef enum entry_state { MAKING, READY, FAILED } entry_state;

typedef struct ffl_cache_entry {
    ffl_cache_key key;
    struct ffl_cache_entry *chain;         /* in its bucket */
    struct ffl_cache_entry *older, *newer; /* while nobody uses it */
    void *data;
    size_t bytes;
    int users;
    entry_state state;
} entry;

/* Everything static here runs with the context locked. */

static entry **bucket_of(const ffl_context *context, const ffl_cache_key *key)
{
    uint64_t hash = ffl_hash(key->source, (uint64_t)(uint32_t)key->kind << 32 | (uint32_t)key->level);
    hash = ffl_hash(ffl_hash(hash, (uint64_t)key->x), (uint64_t)key->z);
    return &context->buckets[hash & (context->bucket_count - 1)];
}

static entry **find(const ffl_context *context, const ffl_cache_key *key)
{
    entry **link = bucket_of(context, key);
    for (; *link; link = &(*link)->chain) {
        const ffl_cache_key *k = &(*link)->key;
        if (k->source == key->source && k->kind == key->kind && k->level == key->level &&
            k->x == key->x && k->z == key->z)
            break;
    }
    return link;
}

static bool make_room_in_table(ffl_context *context)
{
    if (context->entry_count < context->bucket_count)
        return true;
    entry **old = context->buckets;
    size_t old_count = context->bucket_count, count = old_count ? 2 * old_count : FIRST_BUCKETS;
    entry **buckets = ffl_alloc_zeroed(context, count, sizeof(void *));
    if (!buckets)
        return false;
    context->buckets = buckets;
    context->bucket_count = count;
    for (size_t i = 0; i < old_count; i++)
        while (old[i]) {
            entry *e = old[i], **bucket = bucket_of(context, &e->key);
            old[i] = e->chain;
            e->chain = *bucket;
            *bucket = e;
        }
    ffl_free(context, old);
    return true;
}

static void leave_table(ffl_context *context, entry *e)
{
    *find(context, &e->key) = e->chain;
    context->entry_count--;
}

static void leave_queue(ffl_context *context, entry *e)
{
    *(e->older ? &e->older->newer : &context->oldest) = e->newer;
    *(e->newer ? &e->newer->older : &context->newest) = e->older;
}

static void evict_down_to(ffl_context *context, uint64_t budget)
{
    for (entry *e = context->oldest, *next; e && context->cached_bytes > budget; e = next) {
        next = e->newer;
        leave_queue(context, e);
        leave_table(context, e);
        context->cached_bytes -= e->bytes + ENTRY_BYTES;
        ffl_free(context, e->data);
        ffl_free(context, e);
    }
}

static void stop_using(ffl_context *context, entry *e)
{
    if (--e->users)
        return;
    if (e->state == FAILED) {
        ffl_free(context, e);
        return;
    }
    e->older = context->newest;
    e->newer = NULL;
    *(e->older ? &e->older->newer : &context->oldest) = e;
    context->newest = e;
    evict_down_to(context, context->options.cache_bytes);
}

static ffl_status make_entry(ffl_job *job, const ffl_cache_key *key, ffl_cache_maker *make,
                             const void *user, entry **made)
{
    ffl_context *context = job->context;
    entry *e = FFL_ALLOC_ZEROED(context, entry, 1);
    if (!e)
        return FFL_FAIL_MEMORY(job->error);
    e->key = *key;
    e->users = 1;
    *find(context, key) = e;
    context->entry_count++;
    ffl_mutex_unlock(&context->lock);

    ffl_scope scope = {e, job->scope};
    ffl_mark mark = ffl_scratch_mark(job);
    job->scope = &scope;
    ffl_status status = make(job, user, key, &e->data, &e->bytes);
    job->scope = scope.outer;
    ffl_scratch_rewind(job, mark);

    ffl_mutex_lock(&context->lock);
    if (e->users > 1)
        ffl_condition_wake_all(&context->changed);
    if (status != FFL_OK) {
        e->state = FAILED;
        leave_table(context, e);
        stop_using(context, e);
        return status;
    }
    e->state = READY;
    context->cached_bytes += e->bytes + ENTRY_BYTES;
    evict_down_to(context, context->options.cache_bytes);
    *made = e;
    return FFL_OK;
}

static ffl_status wait_for(ffl_job *job, entry *e)
{
    ffl_context *context = job->context;
    ffl_status status = FFL_OK;
    while (e->state == MAKING && status == FFL_OK) {
        if (!ffl_pool_help(job, e))
            ffl_condition_wait_for(&context->changed, &context->lock, POLL_MS);
        ffl_mutex_unlock(&context->lock);
        status = ffl_job_poll(job);
        ffl_mutex_lock(&context->lock);
    }
    return status;
}

/* If the thread that is making a result fails or is cancelled, those who waited try for themselves. */
static ffl_status get(ffl_job *job, const ffl_cache_key *key, ffl_cache_maker *make, const void *user,
                      entry **got)
{
    ffl_context *context = job->context;
    for (;;) {
        if (!make_room_in_table(context))
            return FFL_FAIL_MEMORY(job->error);
        entry *e = *find(context, key);
        if (!e)
            return make_entry(job, key, make, user, got);
        if (e->users++ == 0)
            leave_queue(context, e);
        ffl_status status = wait_for(job, e);
        if (status == FFL_OK && e->state == READY) {
            *got = e;
            return FFL_OK;
        }
        stop_using(context, e);
        FFL_TRY(status);
    }
}

ffl_status ffl_cache_get(ffl_job *job, const ffl_cache_key *key, ffl_cache_maker *make,
                         const void *user, ffl_cached *cached)
{
    entry *e = NULL;
    ffl_mutex_lock(&job->context->lock);
    ffl_status status = get(job, key, make, user, &e);
    ffl_mutex_unlock(&job->context->lock);
    *cached = (ffl_cached){e ? e->data : NULL, e};
    return status;
}

void ffl_cache_reserve(ffl_context *context, uint64_t bytes)
{
    ffl_mutex_lock(&context->lock);
    if (context->options.cache_bytes < bytes)
        context->options.cache_bytes = bytes;
    ffl_mutex_unlock(&context->lock);
}

void ffl_cache_release(ffl_context *context, ffl_cached *cached)
{
    if (!cached->entry)
        return;
    ffl_mutex_lock(&context->lock);
    stop_using(context, cached->entry);
    ffl_mutex_unlock(&context->lock);
    *cached = (ffl_cached){0};
}

void ffl_cache_free(ffl_context *context)
{
    evict_down_to(context, 0);
    ffl_free(context, context->buckets);
}
