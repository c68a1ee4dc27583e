/* The allocator of a context that is given none. */
#ifndef FFL_BASE_PAGES_H
#define FFL_BASE_PAGES_H

#include <stddef.h>

void *ffl_allocate_from_libc(void *user, size_t bytes);
void ffl_release_to_libc(void *user, void *memory, size_t bytes);

#endif
