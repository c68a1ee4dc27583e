#include "faults/sites.h"

#include "support/support.h"

#include <unwind.h>

enum { LATER_VISIT = 7, SLOTS = 1 << 14 };

static struct {
    uint64_t chain, visits;
} sites[SLOTS];
static bool wants_every_fault;

void forget_sites(void)
{
    wants_every_fault = getenv("FARFELL_EVERY_FAULT") != NULL;
    memset(sites, 0, sizeof sites);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *chain)
{
    uintptr_t address = _Unwind_GetIP(frame);
    *(uint64_t *)chain = hash_bytes(*(uint64_t *)chain, &address, sizeof address);
    return _URC_NO_REASON;
}

bool is_site_due(void)
{
    if (wants_every_fault)
        return true;
    uint64_t chain = 0;
    _Unwind_Backtrace(add_frame, &chain);
    size_t slot = (size_t)(roll(&chain) % SLOTS);
    for (int tries = 0; sites[slot].visits && sites[slot].chain != chain; slot = (slot + 1) % SLOTS)
        if (++tries == SLOTS)
            abort();
    sites[slot].chain = chain;
    uint64_t visits = ++sites[slot].visits;
    return visits == 1 || visits == LATER_VISIT;
}
