/* The one path to the context's allocator, for memory that is large or outlives a call. */
#ifndef FFL_BASE_MEMORY_H
#define FFL_BASE_MEMORY_H

#include "farfell/context.h"

/* Aligned to 64 bytes and followed by 64 spare ones, like scratch memory. NULL when out of memory,
 * or if count * size overflows. */
void *ffl_alloc(ffl_context *context, size_t count, size_t size);
void *ffl_alloc_zeroed(ffl_context *context, size_t count, size_t size);
void ffl_free(ffl_context *context, void *memory);

#define FFL_ALLOC(context, type, count) ((type *)ffl_alloc(context, (size_t)(count), sizeof(type)))
#define FFL_ALLOC_ZEROED(context, type, count)                                                         \
    ((type *)ffl_alloc_zeroed(context, (size_t)(count), sizeof(type)))

/* Returns `array`, or a larger copy of it, with room for `needed` items, and updates `capacity`.
 * Returns NULL when out of memory, and then leaves the array as it was. */
void *ffl_grow(ffl_context *context, void *array, size_t *capacity, size_t needed, size_t size);

#endif
