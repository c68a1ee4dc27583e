/* For small things kept in great numbers, where the padding of ffl_alloc would outweigh them. */
#ifndef FFL_BASE_SMALL_MEMORY_H
#define FFL_BASE_SMALL_MEMORY_H

#include "farfell/context.h"

/* Aligned as by malloc, with no spare bytes. NULL when out of memory. */
void *ffl_alloc_small(ffl_context *context, size_t bytes);
void ffl_free_small(ffl_context *context, void *memory, size_t bytes);

#endif
