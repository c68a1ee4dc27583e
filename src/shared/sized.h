/* Structs that start with their size, so that caller and library may be of different releases. */
#ifndef FFL_SHARED_SIZED_H
#define FFL_SHARED_SIZED_H

#include "farfell/context.h"

#include <string.h>

/* Copies as much of `defaults` as the caller's struct holds. */
static inline void ffl_sized_init(void *theirs, size_t their_size, const void *defaults,
                                  size_t our_size)
{
    uint32_t size = (uint32_t)their_size;
    if (!theirs || their_size < sizeof size)
        return;
    memset(theirs, 0, their_size);
    memcpy(theirs, defaults, their_size < our_size ? their_size : our_size);
    memcpy(theirs, &size, sizeof size);
}

/* Copies the caller's struct over `ours`, which holds the defaults. Gives FFL_ERROR_ARGUMENT if no init
 * call filled it, and FFL_ERROR_VERSION if it uses a field that this library lacks. */
static inline ffl_status ffl_sized_copy(void *ours, size_t our_size, const void *theirs)
{
    enum { SMALLEST = 8, LARGEST = 4096 };
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    if (size < SMALLEST || size > LARGEST || size % 4)
        return FFL_ERROR_ARGUMENT;
    /* Init clears fields that this library does not know, so one that is set was set on purpose. */
    for (size_t i = our_size; i < size; i++)
        if (((const unsigned char *)theirs)[i])
            return FFL_ERROR_VERSION;
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return FFL_OK;
}

#endif
