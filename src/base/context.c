#include "base/context.h"

#include "base/memory.h"
#include "base/pool.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024 };

static const ffl_context_options DEFAULTS = {.size = sizeof DEFAULTS, .cache_bytes = 256u << 20};

const char *ffl_version(void)
{
    return FFL_VERSION;
}

void ffl_context_options_init(ffl_context_options *options, size_t size)
{
    ffl_sized_init(options, size, &DEFAULTS, sizeof DEFAULTS);
}

static void *allocate_from_libc(void *user, size_t bytes)
{
    (void)user;
    return malloc(bytes);
}

static void release_to_libc(void *user, void *memory, size_t bytes)
{
    (void)user, (void)bytes;
    free(memory);
}

static ffl_status settle_options(ffl_context_options *options, ffl_error *error)
{
    if (!options->allocate != !options->release)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "allocate",
                        "give both allocate and release, or neither");
    if (!options->store_get != !options->store_put || (options->store_claim && !options->store_get))
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "store_get",
                        "a store needs both store_get and store_put");
    if (options->threads > MAX_THREADS)
        return FFL_FAIL(error, FFL_ERROR_LIMIT, "threads", "%u threads asked for; the limit is %d",
                        (unsigned)options->threads, MAX_THREADS);
#ifdef FFL_NO_THREADS
    if (options->submit)
        return FFL_FAIL(error, FFL_ERROR_ARGUMENT, "submit",
                        "this Farfell was built without threads, so it cannot use a job system");
#endif
    if (!options->allocate) {
        options->allocate = allocate_from_libc;
        options->release = release_to_libc;
    }
    if (!options->threads)
        options->threads = (uint32_t)ffl_core_count();
    return FFL_OK;
}

ffl_status ffl_context_create(const ffl_context_options *options, ffl_context **context,
                              ffl_error *error)
{
    FFL_NEED(context, error);
    *context = NULL;
    ffl_context_options settled = DEFAULTS;
    if (options)
        FFL_TRY(ffl_sized_read(&settled, sizeof settled, options, "ffl_context_options", error));
    FFL_TRY(settle_options(&settled, error));
    ffl_simd simd;
    FFL_TRY(ffl_simd_choose(settled.simd ? settled.simd : getenv("FARFELL_SIMD"), &simd, error));

    ffl_context *made = settled.allocate(settled.allocator_user, sizeof *made);
    if (!made)
        return FFL_FAIL_MEMORY(error);
    memset(made, 0, sizeof *made);
    made->options = settled;
    made->simd = simd;
    made->host_mode = ffl_float_swap(FFL_FLOAT_DEFAULT);
    ffl_float_swap(made->host_mode);
    atomic_init(&made->users, 1);
    atomic_init(&made->holds, 1);
    atomic_init(&made->serial, 0);
    atomic_init(&made->news, 0);
    ffl_mutex_init(&made->lock);
    ffl_condition_init(&made->has_work);
    ffl_condition_init(&made->changed);
    if (!ffl_pool_start(made)) {
        ffl_context_destroy(made);
        return FFL_FAIL_MEMORY(error);
    }
    *context = made;
    return FFL_OK;
}

ffl_context *ffl_context_retain(ffl_context *context)
{
    atomic_fetch_add(&context->users, 1);
    return context;
}

void ffl_context_destroy(ffl_context *context)
{
    if (!context || atomic_fetch_sub(&context->users, 1) > 1)
        return;
    ffl_pool_stop(context);
    ffl_context_let_go(context);
}

void ffl_context_let_go(ffl_context *context)
{
    if (atomic_fetch_sub(&context->holds, 1) > 1)
        return;
    ffl_cache_free(context);
    ffl_arenas_free(context);
    ffl_free(context, context->workers);
    ffl_condition_destroy(&context->changed);
    ffl_condition_destroy(&context->has_work);
    ffl_mutex_destroy(&context->lock);
    context->options.release(context->options.allocator_user, context, sizeof *context);
}

uint32_t ffl_context_serial(ffl_context *context)
{
    return atomic_fetch_add(&context->serial, 1);
}

ffl_float_mode ffl_host_float_mode(const ffl_context *context)
{
    return context->host_mode;
}

ffl_simd ffl_context_simd_level(const ffl_context *context)
{
    return context->simd;
}

const char *ffl_context_get_simd(const ffl_context *context)
{
    return ffl_simd_name(context ? context->simd : FFL_SIMD_SCALAR);
}
