/* An entry is a result's bytes and then a seal, which ties them to their key. The store is trusted with
 * nothing: an entry that is short, long, damaged or another key's counts as missing. */
#include "base/store.h"

#include "base/context.h"
#include "base/hash.h"
#include "base/memory.h"

/* A hash of the sources that make results, so that no other release or build reads this one's. */
static const char CODE[] =
#include "source_hash.inc"
    ;

enum { QUICK_KIB = 64 << 10 };

typedef struct name {
    uint64_t words[2];
    char text[33];
} name;

typedef struct request {
    const ffl_storing *storing;
    const void *user;
} request;

uint64_t ffl_hash_bytes(uint64_t hash, const void *bytes, size_t count)
{
    enum { LANES = 8 };
    uint64_t lanes[LANES], words[LANES];
    for (int i = 0; i < LANES; i++)
        lanes[i] = ffl_hash(hash, (uint64_t)i);
    for (size_t at = 0; at < count; at += sizeof words) {
        if (count - at >= sizeof words)
            memcpy(words, (const char *)bytes + at, sizeof words);
        else
            memcpy(memset(words, 0, sizeof words), (const char *)bytes + at, count - at);
        for (int i = 0; i < LANES; i++)
            lanes[i] = ffl_mix(lanes[i] ^ words[i]);
    }
    for (int i = 0; i < LANES; i++)
        hash = ffl_hash(hash, lanes[i]);
    return ffl_hash(hash, count);
}

/* Results are laid out as this machine's structs, so the key has its word size and byte order too. */
static name name_of(const ffl_cache_key *key)
{
    const uint64_t parts[] = {key->source,      (uint64_t)key->kind, (uint64_t)key->level,
                              (uint64_t)key->x, (uint64_t)key->z,    sizeof(void *)};
    name n = {.text = ""};
    for (int w = 0; w < 2; w++) {
        n.words[w] =
            ffl_hash_bytes(ffl_hash_bytes((uint64_t)w, CODE, sizeof CODE), parts, sizeof parts);
        for (int i = 0; i < 16; i++)
            n.text[16 * w + i] = "0123456789abcdef"[n.words[w] >> 4 * i & 15];
    }
    return n;
}

static uint64_t seal_of(const name *n, const void *result, size_t bytes)
{
    return ffl_hash_bytes(n->words[0], result, bytes) ^ n->words[1];
}

static size_t get(ffl_context *context, const name *n, void *bytes, size_t capacity)
{
    size_t size;
    FFL_CALL_HOST(context->host_mode, size = context->options.store_get(context->options.store_user,
                                                                        n->text, bytes, capacity));
    return size;
}

static void put(ffl_context *context, const name *n, const void *bytes, size_t size)
{
    FFL_CALL_HOST(context->host_mode,
                  context->options.store_put(context->options.store_user, n->text, bytes, size));
}

static bool load(ffl_context *context, const name *n, const ffl_storing *storing, void **result,
                 size_t *bytes)
{
    uint64_t seal = 0;
    const size_t size = get(context, n, NULL, 0);
    char *entry = size > sizeof seal ? ffl_alloc(context, size, 1) : NULL;
    const bool is_whole = entry && get(context, n, entry, size) == size;
    if (is_whole)
        memcpy(&seal, entry + size - sizeof seal, sizeof seal);
    if (!is_whole || seal != seal_of(n, entry, size - sizeof seal)) {
        ffl_free(context, entry);
        return false;
    }
    if (storing->relink)
        storing->relink(entry);
    *result = entry;
    *bytes = size - sizeof seal;
    return true;
}

/* The seal goes in the spare bytes that follow every block. */
static void save(ffl_context *context, const name *n, char *result, size_t bytes)
{
    const uint64_t seal = seal_of(n, result, bytes);
    memcpy(result + bytes, &seal, sizeof seal);
    put(context, n, result, bytes + sizeof seal);
}

static ffl_status claim(ffl_job *job, const name *n)
{
    const ffl_context_options *options = &job->context->options;
    for (;;) {
        bool is_ours;
        FFL_CALL_HOST(job->context->host_mode,
                      is_ours = options->store_claim(options->store_user, n->text));
        if (is_ours)
            return FFL_OK;
        FFL_TRY(ffl_job_poll(job));
    }
}

static bool has_room_for_quick(ffl_context *context, size_t bytes)
{
    ffl_mutex_lock(&context->lock);
    const bool has_room = context->quick_stored_kib < QUICK_KIB;
    context->quick_stored_kib += has_room ? bytes >> 10 : 0;
    ffl_mutex_unlock(&context->lock);
    return has_room;
}

static ffl_status load_or_make(ffl_job *job, const void *user, const ffl_cache_key *key, void **result,
                               size_t *bytes)
{
    const request *r = user;
    ffl_context *context = job->context;
    const name n = name_of(key);
    if (load(context, &n, r->storing, result, bytes))
        return FFL_OK;
    const bool claims = r->storing->is_slow && context->options.store_claim;
    if (claims)
        FFL_TRY(claim(job, &n));
    const bool has_come = claims && load(context, &n, r->storing, result, bytes);
    const ffl_status status = has_come ? FFL_OK : r->storing->make(job, r->user, key, result, bytes);
    if (!has_come && status == FFL_OK && (r->storing->is_slow || has_room_for_quick(context, *bytes)))
        save(context, &n, *result, *bytes);
    else if (claims)
        put(context, &n, NULL, 0);
    return status;
}

ffl_status ffl_cache_get_stored(ffl_job *job, const ffl_cache_key *key, bool is_lasting,
                                const ffl_storing *storing, const void *user, ffl_cached *cached)
{
    if (!is_lasting || !job->context->options.store_get)
        return ffl_cache_get(job, key, storing->make, user, cached);
    return ffl_cache_get(job, key, load_or_make, &(request){storing, user}, cached);
}
