/* A solve touches hundreds of megabytes of fresh memory. In pages of 4 KiB, the faults take a tenth of
 * its time, and its threads wait for each other's. So large blocks ask Linux for large pages. */
#include "base/pages.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

void *ffl_allocate_from_libc(void *user, size_t bytes)
{
    (void)user;
#ifdef MADV_HUGEPAGE
    enum { PAGE = 2 << 20 };
    if (bytes >= PAGE) {
        const size_t paged = (bytes + PAGE / 2) / PAGE * PAGE; /* the last too, if it is half full */
        void *memory;
        if (posix_memalign(&memory, PAGE, paged > bytes ? paged : bytes))
            return NULL;
        madvise(memory, paged, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(bytes);
}

void ffl_release_to_libc(void *user, void *memory, size_t bytes)
{
    (void)user, (void)bytes;
    free(memory);
}
