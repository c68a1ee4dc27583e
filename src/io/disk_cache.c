/* An entry is the file KEY.ffl. It is written as KEY.part and then renamed, so no reader sees half of
 * one. The writer holds a lock on the part, which is also its claim to make that entry: the system
 * drops the lock if the writer dies. Nothing is flushed, as the core's checksum catches what a power
 * cut leaves. */
#include "farfell/disk_cache.h"

#include "io/number.h"
#include "io/os/upkeep.h"
#include "io/path.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { KEY_LETTERS = 32, MOST_CLAIMS = 256, WAIT_MS = 20 };

static const double DEFAULT_MB = 2000, MOST_MB = 1e9;
/* A claim older than this may be that of a process that has been suspended. */
static const double STALE_CLAIM_SECONDS = 30;
/* The cache never takes the last of a disk. */
static const uint64_t SPARED_BYTES = (uint64_t)256 << 20;
/* The folder is trimmed at a process's first write, and again after each such share of the limit. */
enum { TRIMS_IN_LIMIT = 16 };

typedef struct entry_path {
    char text[OS_MAX_PATH];
} entry_path;

struct ffl_disk_cache {
    char *folder;
    ffl_disk_cache_info info;
    os_lock lock;  /* guards what follows */
    uint64_t room; /* bytes that may be written before the next trim */
    int claim_count;
    struct claim {
        char key[KEY_LETTERS];
        int file;
    } claims[MOST_CLAIMS];
};

static entry_path path_of(const ffl_disk_cache *cache, const char *name, const char *ending)
{
    entry_path path;
    snprintf(path.text, sizeof path.text, "%s/%s%s", cache->folder, name, ending);
    return path;
}

/* ---- What the folder holds */

typedef struct listing {
    const ffl_disk_cache *cache;
    struct listed {
        char key[KEY_LETTERS + 1];
        double used;
        uint64_t bytes;
    } * entries;
    size_t count, capacity;
    uint64_t bytes;
} listing;

/* The folder may be one that the user keeps other things in, so only our own names count. */
static bool list_entry(listing *l, const char *name)
{
    os_facts facts;
    if (strspn(name, "0123456789abcdef") != KEY_LETTERS)
        return true;
    if (strcmp(name + KEY_LETTERS, ".part") == 0)
        ffl_os_remove_if_abandoned(path_of(l->cache, name, "").text);
    if (strcmp(name + KEY_LETTERS, ".ffl") != 0 ||
        !ffl_os_path_facts(path_of(l->cache, name, "").text, &facts) || facts.kind != OS_FILE)
        return true;
    if (l->count == l->capacity) {
        struct listed *larger = realloc(l->entries, (2 * l->capacity + 256) * sizeof *larger);
        if (!larger)
            return false;
        l->entries = larger;
        l->capacity = 2 * l->capacity + 256;
    }
    struct listed *entry = &l->entries[l->count++];
    *entry = (struct listed){.used = (double)facts.modified_s + 1e-9 * facts.modified_ns,
                             .bytes = facts.bytes};
    memcpy(entry->key, name, KEY_LETTERS);
    l->bytes += facts.bytes;
    return true;
}

static int least_recent_first(const void *a, const void *b)
{
    const double first = ((const struct listed *)a)->used, second = ((const struct listed *)b)->used;
    return (first > second) - (first < second);
}

/* Removes the least recently used entries until the rest take no more than `bytes`, and describes those
 * in `left`. Fails, with errno set, if the folder cannot be read or an entry cannot be removed. */
static bool trim(const ffl_disk_cache *cache, uint64_t bytes, ffl_disk_cache_info *left)
{
    listing l = {.cache = cache};
    char **names = ffl_os_list_folder(cache->folder);
    int cause = names || errno == ENOENT ? 0 : errno;
    for (char **name = names; name && *name; name++) {
        cause = list_entry(&l, *name) ? cause : ENOMEM;
        free(*name);
    }
    free(names);
    if (l.bytes > bytes)
        qsort(l.entries, l.count, sizeof *l.entries, least_recent_first);
    left->entries = l.count;
    for (size_t i = 0; i < l.count && (l.bytes > bytes || !bytes); i++) {
        if (ffl_os_remove(path_of(cache, l.entries[i].key, ".ffl").text) || errno == ENOENT) {
            l.bytes -= l.entries[i].bytes;
            left->entries--;
        } else {
            cause = errno;
        }
    }
    left->bytes = l.bytes;
    free(l.entries);
    errno = cause;
    return !cause;
}

static bool make_room(ffl_disk_cache *cache, uint64_t bytes)
{
    const uint64_t limit = cache->info.limit;
    const uint64_t wanted = bytes > limit / TRIMS_IN_LIMIT ? bytes : limit / TRIMS_IN_LIMIT;
    ffl_disk_cache_info left;
    ffl_os_lock(&cache->lock);
    if (bytes > cache->room && bytes <= limit) {
        trim(cache, limit - wanted, &left);
        cache->room = left.bytes <= limit - wanted ? wanted : 0;
    }
    const bool fits = bytes <= cache->room;
    cache->room -= fits ? bytes : 0;
    ffl_os_unlock(&cache->lock);
    return fits;
}

/* ---- The hooks */

static size_t get_entry(void *user, const char *key, void *bytes, size_t capacity)
{
    const ffl_disk_cache *cache = user;
    const int file = ffl_os_open(path_of(cache, key, ".ffl").text);
    os_facts facts;
    size_t size = file >= 0 && ffl_os_file_facts(file, &facts) && facts.kind == OS_FILE &&
                          facts.bytes <= cache->info.limit
                      ? (size_t)facts.bytes
                      : 0;
    if (size && size <= capacity) {
        size = ffl_os_read_at(file, 0, bytes, size) == (int64_t)size ? size : 0;
        ffl_os_touch(file);
    }
    ffl_os_close(file);
    return size;
}

static void make_folders(const char *folder)
{
    entry_path path;
    for (size_t end = 1; end <= strlen(folder); end++)
        if (!folder[end] || ffl_os_is_separator(folder[end])) {
            snprintf(path.text, sizeof path.text, "%.*s", (int)end, folder);
            ffl_os_make_folder(path.text);
        }
}

/* Fails with EEXIST if a living process has it. */
static int create_part(const ffl_disk_cache *cache, const char *key)
{
    const entry_path path = path_of(cache, key, ".part");
    const int file = ffl_os_create(path.text, false);
    if (file >= 0)
        return file;
    if (errno == ENOENT)
        make_folders(cache->folder);
    else
        ffl_os_remove_if_abandoned(path.text);
    return ffl_os_create(path.text, false);
}

/* A piece of a continent is claimed before the many that it needs, which may take long. */
static void renew_claims(ffl_disk_cache *cache)
{
    ffl_os_lock(&cache->lock);
    for (int i = 0; i < cache->claim_count; i++)
        ffl_os_touch(cache->claims[i].file);
    ffl_os_unlock(&cache->lock);
}

static bool claim_entry(void *user, const char *key)
{
    ffl_disk_cache *cache = user;
    renew_claims(cache);
    const int file = create_part(cache, key);
    os_facts part;
    if (file < 0) {
        if (errno != EEXIST ||
            (ffl_os_path_facts(path_of(cache, key, ".part").text, &part)
                 ? fabs((double)time(NULL) - (double)part.modified_s) > STALE_CLAIM_SECONDS
                 : ffl_os_name_is_taken(path_of(cache, key, ".part").text)))
            return true;
        ffl_os_sleep(WAIT_MS);
        return false;
    }
    ffl_os_lock(&cache->lock);
    const bool is_kept = cache->claim_count < MOST_CLAIMS;
    if (is_kept) {
        struct claim *claim = &cache->claims[cache->claim_count++];
        memcpy(claim->key, key, KEY_LETTERS);
        claim->file = file;
    }
    ffl_os_unlock(&cache->lock);
    if (!is_kept)
        ffl_os_close(file);
    return true;
}

/* -1 if there is no such claim. */
static int take_claimed_part(ffl_disk_cache *cache, const char *key)
{
    int file = -1;
    ffl_os_lock(&cache->lock);
    for (int i = 0; i < cache->claim_count && file < 0; i++)
        if (memcmp(cache->claims[i].key, key, KEY_LETTERS) == 0) {
            file = cache->claims[i].file;
            cache->claims[i] = cache->claims[--cache->claim_count];
        }
    ffl_os_unlock(&cache->lock);
    return file;
}

static void put_entry(void *user, const char *key, const void *bytes, size_t size)
{
    ffl_disk_cache *cache = user;
    int file = take_claimed_part(cache, key);
    if (file < 0 && size)
        file = create_part(cache, key);
    if (file < 0)
        return;
    const entry_path part = path_of(cache, key, ".part");
    if (!(size && ffl_os_free_bytes(file) >= size + SPARED_BYTES && ffl_os_may_grow_to(size) &&
          make_room(cache, size) && ffl_os_write(file, bytes, size) &&
          ffl_os_rename(part.text, path_of(cache, key, ".ffl").text)))
        ffl_os_remove(part.text);
    ffl_os_close(file);
}

/* ---- The public calls */

static ffl_status find_limit(uint64_t *limit, ffl_error *error)
{
    const char *text = getenv("FARFELL_CACHE_MB");
    double megabytes = DEFAULT_MB;
    if (text && *text &&
        !(ffl_io_parse_number(text, &megabytes) && megabytes >= 0 && megabytes <= MOST_MB))
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "FARFELL_CACHE_MB is \"%.40s\"; it must be a number of megabytes, such as 500",
                       text);
    *limit = (uint64_t)(megabytes * 1e6);
    return FFL_OK;
}

ffl_status ffl_disk_cache_open(const char *folder, uint64_t limit, ffl_disk_cache **cache,
                               ffl_error *error)
{
    IO_NEED(cache, error);
    *cache = NULL;
    char caches[OS_MAX_PATH] = "", room[OS_MAX_PATH];
    if (!folder) {
        folder = ffl_os_variable("FARFELL_CACHE", room);
        if (folder && *folder ? ffl_io_is_among(folder, "off no none false 0")
                              : !ffl_os_cache_folder(caches))
            return FFL_OK;
    }
    if (!limit)
        IO_TRY(find_limit(&limit, error));
    const char *start = *caches ? caches : folder;
    if (!start || !*start || strlen(start) > OS_MAX_PATH - 2 * KEY_LETTERS)
        return IO_FAIL(error, FFL_ERROR_ARGUMENT,
                       "the name of the cache's folder is empty or too long");
    ffl_disk_cache *made = calloc(1, sizeof *made);
    char *path = ffl_io_print("%s%s", start, *caches ? "/farfell" : "");
    if (!made || !path) {
        free(made);
        free(path);
        return IO_FAIL_MEMORY(error);
    }
    made->folder = path;
    made->info = (ffl_disk_cache_info){.limit = limit, .folder = path};
    ffl_os_lock_init(&made->lock);
    *cache = made;
    return FFL_OK;
}

void ffl_disk_cache_destroy(ffl_disk_cache *cache)
{
    if (!cache)
        return;
    ffl_os_lock_destroy(&cache->lock);
    free(cache->folder);
    free(cache);
}

void ffl_disk_cache_attach(ffl_disk_cache *cache, ffl_context_options *options)
{
    if (!cache || !options ||
        options->size < offsetof(ffl_context_options, store_user) + sizeof(void *))
        return;
    options->store_get = get_entry;
    options->store_put = put_entry;
    options->store_claim = claim_entry;
    options->store_user = cache;
}

ffl_status ffl_disk_cache_measure(ffl_disk_cache *cache, const ffl_disk_cache_info **info,
                                  ffl_error *error)
{
    IO_NEED(cache, error);
    IO_NEED(info, error);
    *info = &cache->info;
    if (!trim(cache, UINT64_MAX, &cache->info))
        return IO_FAIL(error, IO_STATUS_OF(errno), "cannot read the cache, %s: %s", cache->folder,
                       strerror(errno));
    return FFL_OK;
}

ffl_status ffl_disk_cache_clear(ffl_disk_cache *cache, ffl_error *error)
{
    IO_NEED(cache, error);
    ffl_disk_cache_info left;
    if (!trim(cache, 0, &left))
        return IO_FAIL(error, IO_STATUS_OF(errno), "cannot clear the cache, %s: %s", cache->folder,
                       strerror(errno));
    return FFL_OK;
}
