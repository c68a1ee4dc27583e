/* A job's life, its monitor and its scratch memory. */
#include "base/job.h"

#include "base/context.h"
#include "base/memory.h"

enum {
    ALIGNMENT = 64,
    BLOCK_BYTES = 2 << 20, /* enough for most tiles, so most jobs use one block */
    KEPT_BYTES = 24 << 20  /* an idle arena gives back what it holds beyond this */
};

typedef struct ffl_arena_block {
    struct ffl_arena_block *next;
    size_t capacity; /* its bytes follow, from the next multiple of ALIGNMENT */
} block;

typedef struct ffl_arena {
    struct ffl_arena *next_idle;
    block *first;
    ffl_mark top; /* no block: nothing is in use */
} arena;

void ffl_job_begin(ffl_job *job, ffl_call *call, ffl_context *context, const ffl_monitor *monitor,
                   ffl_error *error)
{
    call->monitor = monitor ? *monitor : (ffl_monitor){0};
    atomic_init(&call->stopped, false);
    atomic_init(&call->reporting, false);
    atomic_init(&call->done, 0);
    call->total = 0;
    call->wants_only_heights = call->has_made = false;
    *job = (ffl_job){.context = context, .call = call, .error = error};
}

static void free_blocks(ffl_context *context, block **link)
{
    while (*link) {
        block *next = (*link)->next;
        ffl_free(context, *link);
        *link = next;
    }
}

void ffl_job_end(ffl_job *job)
{
    arena *a = job->arena;
    if (!a)
        return;
    block **link = &a->first;
    for (size_t kept = 0; *link && kept + (*link)->capacity <= KEPT_BYTES; link = &(*link)->next)
        kept += (*link)->capacity;
    free_blocks(job->context, link);
    a->top = (ffl_mark){0};
    job->arena = NULL;

    ffl_mutex_lock(&job->context->lock);
    a->next_idle = job->context->idle_arenas;
    job->context->idle_arenas = a;
    ffl_mutex_unlock(&job->context->lock);
}

void ffl_arenas_free(ffl_context *context)
{
    while (context->idle_arenas) {
        arena *a = context->idle_arenas;
        context->idle_arenas = a->next_idle;
        free_blocks(context, &a->first);
        ffl_free(context, a);
    }
}

ffl_status ffl_job_poll(ffl_job *job)
{
    ffl_call *call = job->call;
    if (call->monitor.report && !atomic_exchange(&call->reporting, true)) {
        double done = call->total ? (double)atomic_load(&call->done) / (double)call->total : 0;
        done = done < 1 ? done : 1;
        bool go_on = !atomic_load(&call->stopped);
        if (go_on)
            FFL_CALL_HOST(job->context->host_mode,
                          go_on = call->monitor.report(call->monitor.user, done));
        if (!go_on)
            atomic_store(&call->stopped, true);
        atomic_store(&call->reporting, false);
    }
    if (atomic_load(&call->stopped))
        return FFL_FAIL(job->error, FFL_ERROR_CANCELLED, "", "cancelled");
    return FFL_OK;
}

static arena *take_arena(ffl_context *context)
{
    ffl_mutex_lock(&context->lock);
    arena *a = context->idle_arenas;
    if (a)
        context->idle_arenas = a->next_idle;
    ffl_mutex_unlock(&context->lock);
    return a ? a : FFL_ALLOC_ZEROED(context, arena, 1);
}

/* Moves on to the next block, first replacing it if it is too small. */
static bool advance(ffl_context *context, arena *a, size_t bytes)
{
    block **link = a->top.block ? &a->top.block->next : &a->first;
    if (!*link || (*link)->capacity < bytes) {
        size_t capacity = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        block *larger = ffl_alloc(context, 1, ALIGNMENT + capacity);
        if (!larger)
            return false;
        *larger = (block){*link ? (*link)->next : NULL, capacity};
        ffl_free(context, *link);
        *link = larger;
    }
    a->top = (ffl_mark){*link, 0};
    return true;
}

void *ffl_scratch(ffl_job *job, size_t bytes)
{
    if (!job->arena)
        job->arena = take_arena(job->context);
    arena *a = job->arena;
    if (!a || bytes > SIZE_MAX / 4)
        return NULL;
    bytes = (bytes + 2 * ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if ((!a->top.block || a->top.block->capacity - a->top.used < bytes) &&
        !advance(job->context, a, bytes))
        return NULL;
    char *memory = (char *)a->top.block + ALIGNMENT + a->top.used;
    a->top.used += bytes;
    return memory;
}

ffl_mark ffl_scratch_mark(const ffl_job *job)
{
    return job->arena ? job->arena->top : (ffl_mark){0};
}

void ffl_scratch_rewind(ffl_job *job, ffl_mark mark)
{
    if (job->arena)
        job->arena->top = mark;
}
