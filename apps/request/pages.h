/* How the programs get their memory. */
#ifndef REQUEST_PAGES_H
#define REQUEST_PAGES_H

#include <farfell/context.h>

/* Changes nothing on a system that has none. */
void cli_use_huge_pages(ffl_context_options *options);

/* Call it once, at the start. */
void cli_tune_heap(void);

#endif
