/* Stands between a test program and the C library, to make one allocation or one write go wrong. The
 * libraries that libfarfell_io uses allocate through here too. For one thread only. */
#ifndef TESTS_FAULTS_TRAPS_H
#define TESTS_FAULTS_TRAPS_H

#include "faults/sites.h"
#include "support/support.h"

typedef enum fault {
    NO_FAULT,
    NO_MEMORY, /* for one allocation */
    CANCELLED, /* by TRAPPED_MONITOR */
    DISK_FULL, /* part of the way through a write, and from then on */
    KILLED     /* part of the way through a write */
} fault;

extern const ffl_monitor TRAPPED_MONITOR;

/* Numbers each chance of this fault from now on, from 1, and takes the `nth`. If that is 0 it takes
 * none, and lists those that is_site_due chooses. */
void set_trap(fault kind, long nth);
void clear_trap(void);

/* The last list, which ends with 0. */
const long *listed_chances(void);

/* As malloc, but never trapped. */
void *allocate_untrapped(size_t bytes);

#endif
