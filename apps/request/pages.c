/* A solve touches hundreds of megabytes of fresh memory. In pages of 4 KiB, the faults take a tenth of
 * its time, and its threads wait for each other's. So large blocks ask Linux for large pages. */
#include "pages.h"

#include <stdint.h>
#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef MADV_HUGEPAGE

/* A block starts a little before its first large page, so that writing its header faults none in. */
enum { PAGE = 2 << 20, LEAD = 256 };

static void *allocate(void *user, size_t bytes)
{
    (void)user;
    if (bytes < PAGE)
        return malloc(bytes);
    const size_t paged = (bytes + PAGE / 2) / PAGE * PAGE; /* the last too, if it is half full */
    char *whole = malloc((paged > bytes ? paged : bytes) + PAGE + 2 * LEAD);
    if (!whole)
        return NULL;
    char *pages = whole + 2 * LEAD + (PAGE - ((uintptr_t)whole + 2 * LEAD) % PAGE) % PAGE;
    madvise(pages, paged, MADV_HUGEPAGE);
    void **block = (void *)(pages - LEAD);
    block[-1] = whole;
    return block;
}

static void release(void *user, void *memory, size_t bytes)
{
    (void)user;
    free(bytes < PAGE ? memory : ((void **)memory)[-1]);
}

#endif

void cli_use_huge_pages(ffl_context_options *options)
{
#ifdef MADV_HUGEPAGE
    options->allocate = allocate;
    options->release = release;
#else
    (void)options;
#endif
}

/* Erosion frees and allocates planes level after level, and each page that went back to the system
 * faults in again. The planes of the largest landmasses still go back, so the peak does not rise.
 * Faults are also a fifth of a short command, so the heap starts on huge pages where there are any. */
void cli_tune_heap(void)
{
#ifdef __GLIBC__
    enum { FIRST_BYTES = 14 << 20, KEPT_BYTES = 32 << 20 };
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    char *first = malloc(FIRST_BYTES);
    if (first)
        madvise(first + -(uintptr_t)first % PAGE, FIRST_BYTES - PAGE, MADV_HUGEPAGE);
    free(first);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}
