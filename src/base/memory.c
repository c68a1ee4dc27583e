#include "base/memory.h"

#include "base/context.h"
#include "base/small_memory.h"

#include <string.h>

enum { ALIGNMENT = 64, SPARE = 64 };

/* Sits just before each block. */
typedef struct header {
    void *start;
    size_t bytes;
} header;

void *ffl_alloc(ffl_context *context, size_t count, size_t size)
{
    const size_t extra = sizeof(header) + ALIGNMENT + SPARE;
    if (size && count > (SIZE_MAX / 2 - extra) / size)
        return NULL;
    size_t bytes = count * size + extra;
    char *start = context->options.allocate(context->options.allocator_user, bytes);
    if (!start)
        return NULL;
    char *block = start + sizeof(header);
    block += (ALIGNMENT - (uintptr_t)block % ALIGNMENT) % ALIGNMENT;
    ((header *)(void *)block)[-1] = (header){start, bytes};
    return block;
}

void *ffl_alloc_zeroed(ffl_context *context, size_t count, size_t size)
{
    void *block = ffl_alloc(context, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void ffl_free(ffl_context *context, void *memory)
{
    if (!memory)
        return;
    header h = ((header *)memory)[-1];
    context->options.release(context->options.allocator_user, h.start, h.bytes);
}

void *ffl_grow(ffl_context *context, void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    size_t grown = *capacity + *capacity / 2 + 8;
    grown = grown < needed ? needed : grown;
    void *larger = ffl_alloc(context, grown, size);
    if (!larger)
        return NULL;
    if (array)
        memcpy(larger, array, *capacity * size);
    ffl_free(context, array);
    *capacity = grown;
    return larger;
}

void *ffl_alloc_small(ffl_context *context, size_t bytes)
{
    return context->options.allocate(context->options.allocator_user, bytes);
}

void ffl_free_small(ffl_context *context, void *memory, size_t bytes)
{
    context->options.release(context->options.allocator_user, memory, bytes);
}
