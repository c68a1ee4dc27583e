/* Least recently used out first is the worst order for work that goes round more results than fit: each
 * is thrown out just before it is needed, and a landmass would be solved again for every tile. So
 * results that are in use are held, past the budget if need be.
 *
 * Use is told from history. Time here is `demand`: the bytes of the results that were made for callers,
 * leaving out those that their sources made along the way. An evicted result leaves a ghost. If it is
 * made again, and little was demanded since its last use compared with what it cost, it gets a lease of
 * several such gaps, which each use renews. A lease that was too short is followed by a much longer
 * one, so a result is made only a few times. Large results are too dear to make even twice: the latest
 * few of each source are held on trial, for as long as calls keep using them. */
#include "base/cache.h"

#include "base/context.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/pool.h"

enum {
    FIRST_BUCKETS = 256,
    ENTRY_BYTES = 416, /* what an entry costs beside its result, with both blocks' padding */
    POLL_MS = 10       /* how often a waiting thread asks its monitor */
};

enum {
    GHOSTS = 1024,
    WORTH = 64, /* a result is held over gaps of up to this many times its cost */
    GAPS_IN_LEASE = 4,
    LEAST_LEASE = 4 << 20, /* some twenty tiles */
    MOST_DEMAND = 1 << 18, /* for one result, so that a large one does not end all leases */
    LARGE_BYTES = 1 << 20,
    MOST_ON_TRIAL = 4, /* times a source's largest, for the landmasses that meet in a tile */
    TRIAL_CALLS = 2,
    FAVOURED_EIGHTHS = 5 /* of the budget */
};

typedef struct ffl_cache_ghost {
    uint64_t hash, used, until; /* it gives up its place to a ghost that is worth keeping for longer */
} ghost;

typedef enum entry_state { MAKING, READY, FAILED } entry_state;

typedef struct ffl_cache_entry {
    ffl_cache_key key;
    struct ffl_cache_entry *chain;         /* in its bucket */
    struct ffl_cache_entry *older, *newer; /* while nobody uses it */
    void *data;
    size_t bytes;
    uint64_t cost;  /* its bytes, and the cost of all that had to be made for it */
    uint64_t used;  /* the demand when it was last released */
    uint64_t lease; /* it is held until this much more has been demanded */
    uint64_t call;  /* the count of making calls when it was last released */
    bool on_trial, is_favoured;
    int users;
    entry_state state;
} entry;

/* Everything static here runs with the context locked. */

static uint64_t hash_of(const ffl_cache_key *key)
{
    uint64_t hash = ffl_hash(key->source, (uint64_t)(uint32_t)key->kind << 32 | (uint32_t)key->level);
    return ffl_hash(ffl_hash(hash, (uint64_t)key->x), (uint64_t)key->z);
}

static entry **bucket_of(const ffl_context *context, const ffl_cache_key *key)
{
    return &context->buckets[hash_of(key) & (context->bucket_count - 1)];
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
    if (!context->ghosts)
        context->ghosts = FFL_ALLOC_ZEROED(context, ghost, GHOSTS);
    if (!context->ghosts)
        return false;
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

static ffl_cache_queue *queue_of(ffl_context *context, const entry *e)
{
    return e->lease || e->on_trial ? &context->held
           : e->is_favoured        ? &context->favoured
                                   : &context->idle;
}

static void join_queue(ffl_context *context, entry *e)
{
    ffl_cache_queue *queue = queue_of(context, e);
    e->older = queue->newest;
    e->newer = NULL;
    *(e->older ? &e->older->newer : &queue->oldest) = e;
    queue->newest = e;
    queue->bytes += e->bytes + ENTRY_BYTES;
}

static void leave_queue(ffl_cache_queue *queue, entry *e)
{
    *(e->older ? &e->older->newer : &queue->oldest) = e->newer;
    *(e->newer ? &e->newer->older : &queue->newest) = e->older;
    queue->bytes -= e->bytes + ENTRY_BYTES;
}

static void evict_oldest(ffl_context *context, ffl_cache_queue *queue)
{
    entry *e = queue->oldest;
    ghost left = {hash_of(&e->key), e->used, e->used + WORTH * e->cost};
    if (context->ghosts[left.hash % GHOSTS].until <= left.until)
        context->ghosts[left.hash % GHOSTS] = left;
    leave_queue(queue, e);
    leave_table(context, e);
    context->cached_bytes -= e->bytes + ENTRY_BYTES;
    ffl_free(context, e->data);
    ffl_free(context, e);
}

static void keep_to_budget(ffl_context *context)
{
    const uint64_t budget = context->options.cache_bytes;
    while (context->cached_bytes > budget &&
           context->idle.bytes + context->favoured.bytes > context->reserved_bytes) {
        const bool has_too_many = context->favoured.bytes > budget / 8 * FAVOURED_EIGHTHS &&
                                  context->favoured.bytes > context->reserved_bytes / 2;
        evict_oldest(context,
                     has_too_many || !context->idle.oldest ? &context->favoured : &context->idle);
    }
}

/* For a result that is needed `gap` after its last use. */
static void extend_lease(entry *e, uint64_t gap)
{
    if (gap <= WORTH * e->cost && e->lease < LEAST_LEASE + GAPS_IN_LEASE * gap)
        e->lease = LEAST_LEASE + GAPS_IN_LEASE * gap;
}

static size_t bytes_on_trial(const entry *e, uint64_t source)
{
    return e->on_trial && e->key.source == source ? e->bytes : 0;
}

static void end_lapsed_holds(ffl_context *context, const entry *made)
{
    const uint64_t source = made->key.source;
    uint64_t newer = bytes_on_trial(made, source), largest = newer;
    for (const entry *e = context->held.newest; e; e = e->older)
        largest = largest > bytes_on_trial(e, source) ? largest : bytes_on_trial(e, source);
    for (entry *e = context->held.newest, *next; e; e = next) {
        next = e->older;
        newer += bytes_on_trial(e, source);
        if (context->making_calls - e->call > TRIAL_CALLS ||
            (e->key.source == source && newer > MOST_ON_TRIAL * largest))
            e->on_trial = false;
        if (context->demand - e->used > e->lease)
            e->lease = 0;
        if (queue_of(context, e) != &context->held) {
            leave_queue(&context->held, e);
            join_queue(context, e);
        }
    }
}

/* Counts a result that has just been made, and was asked for when the demand was `asked`. */
static void admit(ffl_job *job, entry *e, uint64_t asked)
{
    ffl_context *context = job->context;
    const ffl_scope *outer = job->scope;
    while (outer && !outer->entry)
        outer = outer->outer;
    e->cost += e->bytes;
    if (outer)
        outer->entry->cost += e->cost;
    if (!outer || outer->entry->key.source != e->key.source)
        context->demand += e->bytes < MOST_DEMAND ? e->bytes : MOST_DEMAND;
    context->making_calls += !job->call->has_made;
    job->call->has_made = true;

    uint64_t hash = hash_of(&e->key);
    ghost *former = &context->ghosts[hash % GHOSTS];
    if (former->hash == hash) {
        extend_lease(e, asked - former->used);
        *former = (ghost){0};
    }
    e->on_trial = e->bytes >= LARGE_BYTES;
    context->cached_bytes += e->bytes + ENTRY_BYTES;
    end_lapsed_holds(context, e);
    keep_to_budget(context);
}

static void stop_using(ffl_context *context, entry *e)
{
    if (--e->users)
        return;
    if (e->state == FAILED) {
        ffl_free(context, e);
        return;
    }
    e->used = context->demand;
    e->call = context->making_calls;
    join_queue(context, e);
    keep_to_budget(context);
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
    const uint64_t asked = context->demand;
    ffl_mutex_unlock(&context->lock);

    ffl_scope scope = {e, job->scope, e};
    ffl_mark mark = ffl_scratch_mark(job);
    job->scope = &scope;
    ffl_status status = make(job, user, key, &e->data, &e->bytes);
    job->scope = scope.outer;
    ffl_scratch_rewind(job, mark);

    ffl_mutex_lock(&context->lock);
    if (e->users > 1)
        ffl_pool_tell_of_change(context);
    if (status != FFL_OK) {
        e->state = FAILED;
        leave_table(context, e);
        stop_using(context, e);
        return status;
    }
    e->state = READY;
    admit(job, e, asked);
    *made = e;
    return FFL_OK;
}

static ffl_status wait_for(ffl_job *job, entry *e)
{
    ffl_context *context = job->context;
    ffl_status status = FFL_OK;
    while (e->state == MAKING && status == FFL_OK) {
        if (!ffl_pool_skip_ahead(job) && !ffl_pool_help(job, e) && !ffl_pool_linger(context))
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
        if (e->users++ == 0) {
            leave_queue(queue_of(context, e), e);
            if (e->lease)
                extend_lease(e, context->demand - e->used);
        }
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

bool ffl_cache_holds(ffl_context *context, const ffl_cache_key *key)
{
    ffl_mutex_lock(&context->lock);
    const bool holds = context->bucket_count && *find(context, key);
    ffl_mutex_unlock(&context->lock);
    return holds;
}

void ffl_cache_favour(ffl_context *context, const ffl_cached *cached)
{
    ffl_mutex_lock(&context->lock);
    cached->entry->is_favoured = true;
    ffl_mutex_unlock(&context->lock);
}

void ffl_cache_reserve(ffl_context *context, uint64_t bytes)
{
    ffl_mutex_lock(&context->lock);
    if (context->reserved_bytes < bytes)
        context->reserved_bytes = bytes;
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
    while (context->favoured.oldest)
        evict_oldest(context, &context->favoured);
    while (context->idle.oldest || context->held.oldest)
        evict_oldest(context, context->idle.oldest ? &context->idle : &context->held);
    ffl_free(context, context->ghosts);
    ffl_free(context, context->buckets);
}
