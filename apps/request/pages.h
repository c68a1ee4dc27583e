/* The programs' allocator. */
#ifndef REQUEST_PAGES_H
#define REQUEST_PAGES_H

#include <farfell/context.h>

/* Changes nothing on a system that has none. */
void cli_use_huge_pages(ffl_context_options *options);

#endif
